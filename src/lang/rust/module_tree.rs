//! Which file a `mod` declaration loads, and so where a file hangs in its crate.

use xxhash_rust::xxh3::xxh3_64;

use crate::base::paths;
use crate::facts::DeclKind;
use crate::link::Limit;
use crate::link::{DeclRef, Key, Reader, SourceFile};

const MAX_DEPTH: Limit = Limit::new(64, "modules above a file");

/// A `mod name;` as the extractor spells it: `mod:inline/name`, then `=file` for a `#[path]`.
struct Declaration<'s> {
    inline: &'s str,
    name: &'s str,
    file: Option<&'s str>,
}

impl<'s> Declaration<'s> {
    fn parse(specifier: &'s str) -> Option<Self> {
        let text = specifier.strip_prefix("mod:")?;
        let (path, file) =
            text.split_once('=').map_or((text, None), |(path, file)| (path, Some(file)));
        Some(Self { inline: paths::folder(path), name: paths::file_name(path), file })
    }

    /// Whether `from` owns its folder is not always plain from its name: a crate root and a file
    /// loaded by `#[path]` do. Valid code has only one of the candidates.
    fn candidates(&self, from: &str) -> Vec<String> {
        let mut folders = vec![children_folder(from), paths::folder(from)];
        folders.dedup();
        if self.file.is_some() && self.inline.is_empty() {
            folders = vec![paths::folder(from)];
        }
        let files = self.file.map_or_else(
            || vec![format!("{}.rs", self.name), format!("{}/mod.rs", self.name)],
            |file| vec![file.to_owned()],
        );
        folders
            .iter()
            .flat_map(|folder| {
                files.iter().map(|file| paths::join(&paths::join(folder, self.inline), file))
            })
            .collect()
    }
}

/// The folder in which the submodules of a file are.
pub fn children_folder(path: &str) -> &str {
    match paths::file_name(path) {
        "mod.rs" | "lib.rs" | "main.rs" | "build.rs" => paths::folder(path),
        _ => path.strip_suffix(".rs").unwrap_or(path),
    }
}

fn claim_key(path: &str) -> Key {
    Key::provided(
        "rust module",
        path.strip_suffix("/mod.rs").or(path.strip_suffix(".rs")).unwrap_or(path),
    )
}

fn specifiers(file: &SourceFile) -> impl Iterator<Item = &str> {
    file.facts.specifiers.iter().map(|&specifier| file.facts.name(specifier))
}

pub fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    for specifier in specifiers(file) {
        let candidates =
            Declaration::parse(specifier).map(|declaration| declaration.candidates(&file.path));
        candidates
            .iter()
            .flatten()
            .for_each(|path| add(claim_key(path), xxh3_64(specifier.as_bytes())));
    }
}

pub fn child<'a>(
    reader: &mut Reader<'a>,
    from: &SourceFile,
    specifier: &str,
) -> Option<&'a SourceFile> {
    Declaration::parse(specifier)?
        .candidates(&from.path)
        .iter()
        .filter(|&path| *path != from.path)
        .find_map(|path| reader.file(path))
}

/// The module that declares `file`. Of several, a library comes first.
pub fn parent<'a>(reader: &mut Reader<'a>, file: &SourceFile) -> Option<DeclRef<'a>> {
    let mut claimants = reader.providers(claim_key(&file.path));
    claimants.sort_by_key(|claimant| {
        (
            std::cmp::Reverse(paths::closeness(&claimant.path, &file.path)),
            !claimant.path.ends_with("lib.rs"),
        )
    });
    let declared = claimants.into_iter().find_map(|claimant| {
        let mut claims: Vec<_> = specifiers(claimant)
            .filter(|specifier| {
                Declaration::parse(specifier).is_some_and(|declaration| {
                    declaration.candidates(&claimant.path).contains(&file.path)
                })
            })
            .collect();
        claims.sort_unstable();
        let specifier = claims.into_iter().find(|specifier| {
            child(reader, claimant, specifier).is_some_and(|child| child.path == file.path)
        })?;
        let mut inline =
            Declaration::parse(specifier)?.inline.split('/').filter(|name| !name.is_empty());
        inline.try_fold(claimant.root(), |module, name| {
            reader
                .children_named(module, name)
                .into_iter()
                .find(|decl| decl.kind() == DeclKind::Module)
        })
    });
    declared.or_else(|| generating_parent(reader, file))
}

/// A module that calls macros may declare the files in its folder through them.
pub fn generated_child<'a>(
    reader: &mut Reader<'a>,
    module: DeclRef<'a>,
    name: &str,
) -> Option<&'a SourceFile> {
    let may_exist = module.kind() == DeclKind::File
        && !name.starts_with(char::is_uppercase)
        && reader.is_open(module);
    let path = paths::join(children_folder(&module.file.path), name);
    [".rs", "/mod.rs"]
        .into_iter()
        .filter(|_| may_exist)
        .find_map(|suffix| reader.file(&[&path, suffix].concat()))
        .filter(|child| child.path != module.file.path)
}

fn generating_parent<'a>(reader: &mut Reader<'a>, file: &SourceFile) -> Option<DeclRef<'a>> {
    if matches!(paths::file_name(&file.path), "lib.rs" | "main.rs") {
        return None;
    }
    let folder = paths::folder(children_folder(&file.path));
    let candidates = ["mod.rs", "lib.rs", "main.rs"].map(|name| paths::join(folder, name));
    let parent = candidates
        .iter()
        .chain([&format!("{folder}.rs")])
        .find_map(|path| reader.file(path))?
        .root();
    reader.is_open(parent).then_some(parent)
}

pub fn crate_root<'a>(reader: &mut Reader<'a>, file: &'a SourceFile) -> &'a SourceFile {
    let mut top = file;
    for depth in 1.. {
        if !reader.allows(MAX_DEPTH, depth) {
            break;
        }
        let Some(parent) = parent(reader, top) else { break };
        top = parent.file;
    }
    // A module that only a macro declares still belongs to the library around it.
    let is_root = matches!(paths::file_name(&top.path), "lib.rs" | "main.rs")
        || paths::file_name(paths::folder(&top.path)) == "bin";
    let sources = paths::ancestors(&top.path).find(|folder| {
        matches!(paths::file_name(folder), "src" | "tests" | "examples" | "benches")
    });
    let library = sources
        .filter(|folder| !is_root && paths::file_name(folder) == "src")
        .and_then(|folder| reader.file(&paths::join(folder, "lib.rs")));
    library.unwrap_or(top)
}
