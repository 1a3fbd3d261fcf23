//! What a Razor file has in sight by where it stands: its imports, its code-behind and components.

use super::{CLASS, is_component, is_razor, stem, views};
use crate::base::paths;
use crate::facts::{DeclKind, Space};
use crate::lang::csharp::modules::{FAMILY, project_of};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, SourceFile, Ty};

/// The files whose directives count in this one too, the nearest first.
pub fn imports_of<'a>(reader: &mut Reader<'a>, file: &SourceFile) -> Vec<&'a SourceFile> {
    let name = if is_component(&file.path) { "_Imports.razor" } else { "_ViewImports.cshtml" };
    let places = paths::ancestors(&file.path).map(|folder| paths::join(folder, name));
    places.filter(|path| *path != file.path).filter_map(|path| reader.file(&path)).collect()
}

pub(super) fn class_of<'a>(reader: &mut Reader<'a>, file: &'a SourceFile) -> Option<DeclRef<'a>> {
    reader.named(file, CLASS).first().copied()
}

/// The other part of a component, or the model of a page.
fn class_behind<'a>(reader: &mut Reader<'a>, file: &SourceFile) -> Option<DeclRef<'a>> {
    let behind = reader.file(&[&file.path, ".cs"].concat())?;
    let name = [stem(&file.path), if is_component(&file.path) { "" } else { "Model" }].concat();
    reader.named(behind, &name).into_iter().find(|decl| decl.kind().is_class())
}

/// A file is in the namespace of its code-behind.
pub fn namespace_of<'a>(reader: &mut Reader<'a>, file: &SourceFile) -> Option<&'a str> {
    let class = class_behind(reader, file)?;
    let is_enclosed = class.parent().kind() == DeclKind::Module;
    Some(if is_enclosed { class.parent().name() } else { reader.package(class.file) })
}

pub fn ambient<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    name: &'a str,
    space: Space,
) -> Lookup<'a> {
    let reader = &mut linker.reader;
    let mut parts = Vec::new();
    if is_razor(&file.path) {
        parts.extend(is_component(&file.path).then(|| class_behind(reader, file)).flatten());
        for imports in imports_of(reader, file) {
            parts.extend(class_of(reader, imports));
        }
    } else if let Some(markup) = file.path.strip_suffix(".cs").filter(|path| is_component(path)) {
        parts.extend(reader.file(markup).and_then(|markup| class_of(reader, markup)));
    } else {
        return Lookup::Missing;
    }
    for part in parts {
        let member = linker.member(file, Ty::Instance(part, &[]), name, space);
        if member.decls().iter().any(|decl| !decl.file.is_prelude()) {
            return member;
        }
    }
    if space == Space::Callee || !name.starts_with(char::is_uppercase) {
        return Lookup::Missing;
    }
    let reader = &mut linker.reader;
    let class = type_above(reader, file, name).or_else(|| {
        let component = *views::components(reader, file, name).first()?;
        class_of(reader, component)
    });
    linker.found(class.as_slice()).inferred()
}

/// Its namespace follows its folders, so it sees the types in those of its project.
fn type_above<'a>(reader: &mut Reader<'a>, file: &SourceFile, name: &str) -> Option<DeclRef<'a>> {
    let mut files = reader.providers(Key::provided(FAMILY, name));
    files.retain(|other| {
        is_razor(&file.path) && paths::is_inside(&file.path, paths::folder(&other.path))
    });
    let project = files.first().and_then(|_| project_of(reader, &file.path));
    files.retain(|other| paths::is_inside(&other.path, paths::folder(project.unwrap_or_default())));
    let nearest = paths::nearest(&file.path, files, |other| &other.path)?;
    let is_type = |decl: &DeclRef| decl.kind().is_class() && decl.parent().kind().is_module();
    reader.named(nearest, name).into_iter().find(is_type)
}
