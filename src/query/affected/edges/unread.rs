//! The edges to a file that could not be parsed. The linker knows none of its names, so it finds
//! only the imports that spell its path. With no tree to go by, its text is searched for names.

use super::Edges;
use crate::base::paths;
use crate::facts::identifier_words as words;
use crate::link::Key;
use crate::query::affected::module::Module;
use crate::query::affected::network::Why;
use crate::query::affected::nodes::Arrival;

/// In any language, the word after one of these is a type that the file declares or adds to.
const TYPE_KEYWORDS: &[&str] = &[
    "class",
    "interface",
    "enum",
    "struct",
    "trait",
    "object",
    "record",
    "protocol",
    "module",
    "extension",
    "implementation",
    "impl",
];

impl<'p, 'g> Edges<'p, 'g> {
    pub(super) fn users_of_unread(&mut self, unread: &'p Module<'g>) {
        let (program, rules, path) = (self.program, unread.ecosystem, unread.path());
        let is_found_by_path = rules.is_duck_typed && !unread.goes_by_words();
        if !unread.is_opaque || unread.symbols().len() > 1 || is_found_by_path {
            return;
        }
        let text = program.tree.read(path).unwrap_or("");
        let names =
            text.lines().flat_map(declared_names).chain(paths::file_name(path).split('.').next());
        let keys = names.flat_map(|name| [Key::mention(name), Key::guess(name)]);
        // A package is not found if none of its files could be read.
        let package = Key::loose_imports(paths::file_name(paths::folder(path)));
        let keys = keys.chain(package.filter(|_| rules.has_folder_packages));
        for user in program.readers(keys).into_iter().filter(|user| user.family == unread.family) {
            self.add(Arrival::new(user.root(), Why::MayUse));
        }
    }
}

/// The types on a line, and the function or the value that starts there if it is not indented.
fn declared_names(line: &str) -> impl Iterator<Item = &str> {
    let is_code =
        line.trim_start().starts_with(|first: char| first.is_alphabetic() || first == '@');
    let code = if is_code { line } else { "" };
    let pairs = words(code).zip(words(code).skip(1));
    let types = pairs.filter(|pair| TYPE_KEYWORDS.contains(&pair.0)).map(|pair| pair.1);
    let head = code.split_once(['(', '=', ':']).filter(|_| !code.starts_with([' ', '\t']));
    types.chain(head.and_then(|(head, _)| words(head).last()))
}
