//! Reads a crate from its root, following `mod`, for the names, strings and paths in its code.
//!
//! Paths are read from tokens and not from the syntax tree, so those in macros and attributes count
//! too. Comments and code that is compiled only for tests are left out.

use std::collections::BTreeMap;
use std::fmt;

use tree_sitter::{Node, Parser};

pub type Path = Vec<String>;

#[derive(Default)]
pub struct Crate {
    /// The `mod` items of the root that have files of their own.
    pub top_level: Vec<Token>,
    pub tokens: Vec<Token>,
    /// Each path that starts at `crate`, `self` or `super`, with where it is written.
    paths: Vec<(Token, Path)>,
    /// What each name stands for that the root imports, or gives to an inline module.
    reexports: BTreeMap<String, Vec<Path>>,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Name,
    String,
    Other,
}

#[derive(Clone)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub module: Path,
}

impl Crate {
    /// `source` gives the text of a file, by its path from the package's folder.
    pub fn read(source: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut code = Self::default();
        code.read_file(source, "src/lib.rs", &[]);
        let mut rest = &code.tokens[..];
        while let Some(first) = rest.first() {
            let mut leaves = Vec::new();
            rest = read_path(rest, Path::new(), &mut leaves);
            for Leaf { path, end, binds } in leaves {
                let module = &first.place.module;
                if first.place.file != "src/lib.rs" {
                    code.paths.extend(resolve(module, &path).map(|path| (end.clone(), path)));
                } else {
                    let name = module.first().unwrap_or(binds).clone();
                    let path = resolve(module, &path).unwrap_or(path);
                    code.reexports.entry(name).or_default().push(path);
                }
            }
        }
        code
    }

    /// Each use of a top-level module, by its name, also through the root's re-exports. A glob of
    /// the root uses them all.
    pub fn uses(&self) -> Vec<(&Place, &str)> {
        let mut uses = Vec::new();
        for (token, path) in &self.paths {
            let Some(name) = path.first() else { continue };
            let sources = self.reexports.get(name).into_iter().flatten();
            let leads_to = |module: &str| {
                [module, "*"].contains(&name.as_str())
                    || sources.clone().any(|source| source.first().is_some_and(|top| top == module))
            };
            let modules = self.top_level.iter().map(|module| module.text.as_str());
            uses.extend(modules.filter(|module| leads_to(module)).map(|to| (&token.place, to)));
        }
        uses
    }

    fn read_file(
        &mut self,
        source: &dyn Fn(&str) -> Option<String>,
        file: &str,
        module: &[String],
    ) {
        let text = source(file).unwrap_or_else(|| panic!("cannot read {file}"));
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_rust::LANGUAGE.into()).unwrap();
        let tree = parser.parse(&text, None).unwrap();
        self.read_node(&File { source, path: file, text: &text }, tree.root_node(), module);
    }

    fn read_node(&mut self, file: &File, node: Node, module: &[String]) {
        let kind = match node.kind() {
            "line_comment" | "block_comment" => return,
            "mod_item" => return self.read_module(file, node, module),
            "string_literal" | "raw_string_literal" => TokenKind::String,
            _ if node.child_count() > 0 => return self.read_children(file, node, module),
            "crate" | "self" | "super" | "metavariable" => TokenKind::Name,
            kind if kind.ends_with("identifier") => TokenKind::Name,
            _ => TokenKind::Other,
        };
        self.tokens.push(file.token(kind, node, module));
    }

    fn read_children(&mut self, file: &File, parent: Node, module: &[String]) {
        let mut is_for_tests = false;
        for node in parent.children(&mut parent.walk()) {
            let is_attribute = node.kind() == "attribute_item";
            is_for_tests |=
                is_attribute && FOR_TESTS.iter().any(|a| file.text(node).starts_with(a));
            if !is_for_tests {
                self.read_node(file, node, module);
            }
            is_for_tests &= is_attribute || node.is_extra();
        }
    }

    fn read_module(&mut self, file: &File, item: Node, parent: &[String]) {
        let name = file.token(TokenKind::Name, item.child_by_field_name("name").unwrap(), parent);
        let module = [parent, std::slice::from_ref(&name.text)].concat();
        self.tokens.push(name.clone());
        if let Some(body) = item.child_by_field_name("body") {
            return self.read_node(file, body, &module);
        }
        self.top_level.extend(parent.is_empty().then_some(name));
        let stem = format!("src/{}", module.join("/"));
        let ending = if (file.source)(&format!("{stem}.rs")).is_some() { ".rs" } else { "/mod.rs" };
        self.read_file(file.source, &(stem + ending), &module);
    }
}

/// How the attributes start of what no build of the product holds.
const FOR_TESTS: &[&str] =
    &["#[test]", "#[cfg(test)]", "#[cfg(all(test,", "#[cfg(any(test, fuzzing))]"];

struct File<'a> {
    source: &'a dyn Fn(&str) -> Option<String>,
    path: &'a str,
    text: &'a str,
}

impl File<'_> {
    fn text(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }

    fn token(&self, kind: TokenKind, node: Node, module: &[String]) -> Token {
        let line = node.start_position().row + 1;
        let place = Place { file: self.path.to_owned(), line, module: module.to_vec() };
        Token { kind, text: self.text(node).to_owned(), place }
    }
}

/// One of the paths that a `use` tree stands for.
struct Leaf<'a> {
    path: Path,
    end: &'a Token,
    binds: &'a String,
}

/// Reads the path or the tree of paths that the tokens start with, or else one token, and returns
/// the rest.
fn read_path<'a>(tokens: &'a [Token], mut path: Path, leaves: &mut Vec<Leaf<'a>>) -> &'a [Token] {
    let [first, rest @ ..] = tokens else { return tokens };
    if first.text == "{" && !path.is_empty() {
        let mut rest = rest;
        while rest.first().is_some_and(|token| token.text != "}") {
            rest = read_path(rest, path.clone(), leaves);
        }
        return rest.get(1..).unwrap_or_default();
    }
    if first.kind != TokenKind::Name && (first.text != "*" || path.is_empty()) {
        return rest;
    }
    path.push(first.text.clone());
    let (binds, rest) = match rest {
        [next, after, ..] if next.text == "::" && after.text != "<" => {
            return read_path(&rest[1..], path, leaves);
        }
        [next, alias, rest @ ..] if next.text == "as" => (&alias.text, rest),
        _ => (&first.text, rest),
    };
    leaves.push(Leaf { path, end: first, binds });
    rest
}

/// The same path from the crate's root, if it starts with a keyword that says where it is from.
fn resolve(module: &[String], path: &[String]) -> Option<Path> {
    let (first, rest) = path.split_first()?;
    let start = match first.as_str() {
        "crate" | "$crate" => &[],
        "self" => module,
        "super" => module.split_last()?.1,
        _ => return None,
    };
    resolve(start, rest).or_else(|| Some([start, rest].concat()))
}

impl Place {
    /// The top-level module that it is in. That of the root is empty.
    pub fn layer(&self) -> &str {
        self.module.first().map_or("", String::as_str)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.file, self.line)
    }
}
