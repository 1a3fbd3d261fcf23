//! Writes a single-file component as TypeScript: its scripts, then the expressions of its markup.

use std::ops::Range;

use super::{
    ANGLE_CASTS, CLIENTS, CONVENTIONS, DEFINITIONS, EXPRESSIONS, IMPORTS, LOADERS, MESSAGES,
    STRINGS, TYPES,
};
use crate::extract::{Conventions, Syntax};
use crate::syntax::{Grammar, NodeId, ParseFailure, Reading, SourceTree, Translation};

const MARKUP: &str = include_str!("../../../queries/typescript/markup.scm");

/// `translate` hands a file to [`Component::translate`].
pub const fn syntax(translate: fn(&str) -> Result<Translation, ParseFailure>) -> Syntax {
    Syntax::new(
        || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        &[
            MARKUP,
            IMPORTS,
            DEFINITIONS,
            EXPRESSIONS,
            ANGLE_CASTS,
            MESSAGES,
            LOADERS,
            CLIENTS,
            STRINGS,
            super::PATHS,
            super::RESULTS,
        ],
        TYPES,
        Conventions { reading: Reading::Translated(translate), ..CONVENTIONS },
    )
}

pub struct Component<'t> {
    pub tree: &'t SourceTree<'t>,
    pub code: Translation,
}

impl<'t> Component<'t> {
    /// `visit` writes one node of the markup, with what is inside it.
    pub fn translate(
        grammar: &Grammar,
        source: &str,
        visit: fn(&mut Component, NodeId),
    ) -> Result<Translation, ParseFailure> {
        let tree = SourceTree::parse(grammar, source, Reading::Plain, None)?;
        let mut component = Component { tree: &tree, code: Translation::default() };
        let (scripts, markup): (Vec<_>, Vec<_>) = tree
            .named_children(NodeId::ROOT)
            .partition(|&node| tree.kind_name(node) == "script_element");
        let has_option = |name: &str| {
            let is_key_in = |options: &str| {
                options.match_indices(name).any(|(start, _)| {
                    let (before, after) = (&options[..start], &options[start + name.len()..]);
                    before.ends_with(|it: char| it.is_whitespace() || matches!(it, '{' | ','))
                        && after.trim_start().starts_with(['(', ':'])
                })
            };
            let texts = scripts.iter().map(|&script| tree.text(script));
            texts.filter_map(|text| text.split_once("export default")).any(|it| is_key_in(it.1))
        };
        let scopes = [
            ("with([])", "setup"),
            ("with({})", "data"),
            ("with(null)", "mixins"),
            ("with(null)", "extends"),
        ]
        .into_iter();
        let scopes: String = scopes.filter(|it| has_option(it.1)).map(|it| it.0).collect();
        for script in scripts
            .into_iter()
            .filter_map(|script| component.child(script, "raw_text"))
            .collect::<Vec<_>>()
        {
            component.copy("", tree.range(script), "\n;");
        }
        // The query gives this statement the members of the component's options.
        component.code.write(&format!("with(0){scopes}{{"));
        for node in markup {
            component.code.note_rest(tree.text(node));
            visit(&mut component, node);
        }
        component.code.write("}");
        Ok(component.code)
    }

    pub fn child(&self, node: NodeId, kind: &str) -> Option<NodeId> {
        self.tree.children(node).find(|&child| self.tree.kind_name(child) == kind)
    }

    pub fn copy(&mut self, before: &str, piece: Range<u32>, after: &str) {
        self.code.write(before);
        self.code.copy(self.tree.source, piece);
        self.code.write(after);
    }

    pub fn expression(&mut self, piece: Range<u32>) {
        if !self.tree.slice(piece.clone()).trim().is_empty() {
            self.copy("([", piece, "\n]);");
        }
    }

    /// What stands before and after the first of these words.
    pub fn split(&self, piece: Range<u32>, words: &[&str]) -> Option<(Range<u32>, Range<u32>)> {
        let text = self.tree.slice(piece.clone());
        let (offset, word) =
            words.iter().filter_map(|word| Some((text.find(word)?, word))).min()?;
        let middle = piece.start + offset as u32;
        Some((piece.start..middle, middle + word.len() as u32..piece.end))
    }

    /// Opens a block in which the patterns are bound: the first to the items of `collection`.
    pub fn open_loop(&mut self, patterns: Range<u32>, collection: Range<u32>) {
        self.copy("for(const[", patterns, "]of ");
        self.copy("+(", collection, ")){");
    }

    /// A tag with a capital or a hyphen is a component. The query spells it as its import does.
    pub fn tag(&mut self, name: NodeId) {
        let text = self.tree.text(name);
        let is_name = text.chars().all(|letter| letter.is_alphanumeric() || "-_.".contains(letter));
        if is_name
            && text.starts_with(char::is_alphabetic)
            && (text.starts_with(char::is_uppercase) || text.contains(['-', '.']))
        {
            self.code.write("~");
            self.code.stand_in(&text.replace('-', "_"), self.tree.range(name));
            self.code.write(";");
        }
    }
}
