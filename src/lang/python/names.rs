//! Names in strings: `shop.views.index`, or `shop.views:index` with the module set apart.

use super::django;
use super::resolver::resolve;
use crate::base::paths;
use crate::facts::HOLE;
use crate::link::{DeclRef, Linker, Lookup, NamesInStrings, Resolution, SourceFile, Ty};

pub const NAMES_IN_STRINGS: NamesInStrings = NamesInStrings { lookup, files };

/// An entry point has its label before an equals sign.
fn lookup<'a>(linker: &mut Linker<'a>, scope: DeclRef<'a>, text: &'a str) -> Lookup<'a> {
    let (file, path) = (scope.file, text.rsplit('=').next().unwrap_or(text).trim());
    if let Some(name) = path.strip_prefix(django::SETTINGS).and_then(|it| it.strip_prefix('.')) {
        return django::setting(linker, file, name).or_else(|| Lookup::Unknown);
    }
    let top = path.split(['.', ':']).next().unwrap_or_default();
    if path.is_empty()
        || (!top.is_empty()
            && matches!(resolve(&mut linker.reader, file, top), Resolution::External(_)))
    {
        return Lookup::Unknown;
    }
    let longest = path.find(':').unwrap_or(path.len());
    let shorter = path[..longest].rmatch_indices('.').map(|(end, _)| end);
    for end in [longest].into_iter().chain(shorter.filter(|_| longest == path.len())) {
        if end > 0
            && let Resolution::Module { path: found, .. } =
                resolve(&mut linker.reader, file, &path[..end])
            && let Some(module) = linker.reader.file(&found)
        {
            let names: Vec<_> = path[end..].split(['.', ':']).filter(|it| !it.is_empty()).collect();
            return linker.members_along(file, Lookup::Value(Ty::Module(module.root())), &names);
        }
    }
    Lookup::Unknown
}

fn files<'a>(linker: &mut Linker<'a>, file: &'a SourceFile, text: &str) -> Option<String> {
    let known = text.split(HOLE).next().unwrap_or_default();
    let (package, rest) = text.split_at(known.rfind('.').map_or(0, |dot| dot + 1));
    // A package that is only dots is relative, and keeps them all.
    let package =
        package.strip_suffix('.').filter(|it| it.ends_with(|end| end != '.')).unwrap_or(package);
    let rest = rest.replace('.', "/");
    if package.is_empty() {
        // Any package may have it, but it must be something that is spelled out.
        return rest.ends_with(char::is_alphanumeric).then(|| modules(&rest));
    }
    let folder = match resolve(&mut linker.reader, file, package) {
        Resolution::Module { path, .. } => path.strip_suffix("__init__.py")?.to_owned(),
        Resolution::Package { name, .. } => name,
        _ => return None,
    };
    Some(modules(&format!("/{}", paths::join(&folder, &rest))))
}

fn modules(path: &str) -> String {
    format!("{path}{{.py,/__init__.py}}")
}
