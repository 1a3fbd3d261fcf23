//! Strings that may name something: a constant, a member, a module or a file.

use std::sync::LazyLock;

use crate::extract::lowering::Lowering;
use crate::facts::{ExprId, SiteRole, Space};
use crate::syntax::NodeId;

/// A longer string is data rather than a name.
const MAX_TEXT: usize = 120;
/// The programs that start a script which is named after them.
const INTERPRETERS: &str = include_str!("../../../queries/interpreters.txt");

impl Lowering<'_> {
    pub fn note_text(&mut self, node: NodeId) {
        let literal = self
            .tree
            .text(node)
            .trim_start_matches(char::is_alphabetic)
            .trim_start_matches([':', '@']);
        let text = literal.trim_matches(['"', '\'', '`', '#']);
        let text = program_in(text).unwrap_or(text);
        let is_glob = text.starts_with('.') && text.contains('*');
        let is_name = |letter: char| {
            letter.is_alphanumeric()
                || "_-./:*@$".contains(letter)
                || (is_glob && "{,}".contains(letter))
        };
        if (2..=MAX_TEXT).contains(&text.len())
            && text.chars().all(is_name)
            && text.contains(char::is_alphabetic)
        {
            let name = self.names.intern(text);
            self.add_site(SiteRole::Text, node, name, ExprId::UNKNOWN);
        }
    }

    /// Only constants matter, since a local is no symbol.
    pub fn note_format_arguments(&mut self, node: NodeId) {
        for piece in self.tree.text(node).split("{{").flat_map(|part| part.split('{').skip(1)) {
            let name = piece.split(['}', ':']).next().unwrap_or_default();
            if name.starts_with(char::is_uppercase)
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
            {
                let name = self.names.intern(name);
                let expr = self.use_name(name, Space::Value);
                self.add_site(SiteRole::Reference, node, name, expr);
            }
        }
    }
}

/// The script or module that a command line such as `node bin/cli.js --help` starts.
fn program_in(text: &str) -> Option<&str> {
    static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| INTERPRETERS.split_whitespace().collect());
    let (_, rest) = text.split_once(' ').filter(|(first, _)| NAMES.contains(first))?;
    let is_preamble = |word: &&str| word.starts_with('-') || *word == "run" || NAMES.contains(word);
    let program = rest.split(' ').find(|word| !is_preamble(word))?;
    (program.contains(['.', '/']) || rest.starts_with("-m ")).then_some(program)
}
