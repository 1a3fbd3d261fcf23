//! Writes out the calls of macros that stand in the place of items.

use rustc_hash::FxHashMap;

use super::item::is_hidden;
use super::rules::{self, after_item, tree};
use crate::base::error::Result;
use crate::lang::api::Definitions;
use crate::lang::api::code::{self, Code, Lexicon};

/// Calls in what other calls give.
const MAX_DEPTH: usize = 32;
/// The bytes that the macros of one file may write, counted at each depth.
const BUDGET: usize = 2 << 20;

pub fn expand(source: &str, elsewhere: Definitions) -> Result<String> {
    Expander { elsewhere, known: FxHashMap::default(), budget: BUDGET }.expand(source, 0)
}

struct Expander<'d> {
    elsewhere: Definitions<'d>,
    /// By name, the latest definition.
    known: FxHashMap<String, Option<String>>,
    budget: usize,
}

impl Expander<'_> {
    fn expand(&mut self, source: &str, depth: usize) -> Result<String> {
        let code = Code::new(source, Lexicon::Lifetimes);
        let (mut rest, mut text, mut copied) = (code.tokens(), String::new(), 0);
        let mut starts_item = true;
        while let [first, following @ ..] = rest {
            let mut call = rest;
            while let [_, "::", inner @ ..] = call {
                call = inner;
            }
            (rest, starts_item) = match call {
                ["macro_rules", "!", name, body @ ..] => {
                    let after = tree(body).1;
                    let definition = code.span(&call[..call.len() - after.len()]);
                    self.known.insert((*name).to_owned(), Some(definition.to_owned()));
                    (after, true)
                }
                ["fn", name, ..] if code::is_word(name) => (after_item(call), true),
                [name, "!", "(" | "[" | "{", ..]
                    if starts_item && let Some(items) = self.items(&code, name, call, depth)? =>
                {
                    let after = after_item(call);
                    let written = code.span(&rest[..rest.len() - after.len()]);
                    let start = code.offset_of(written);
                    text.extend([&source[copied..start], &items]);
                    copied = start + written.len();
                    (after, true)
                }
                _ => (following, matches!(*first, ";" | "{" | "}" | "]")),
            };
        }
        Ok(text + &source[copied..])
    }

    /// `None` for a call that is left as it is.
    fn items(
        &mut self,
        code: &Code,
        name: &str,
        call: &[&str],
        depth: usize,
    ) -> Result<Option<String>> {
        if !self.known.contains_key(name) {
            self.known.insert(name.to_owned(), (self.elsewhere)(name)?);
        }
        let Some(definition) = &self.known[name] else { return Ok(None) };
        // An attribute that hides the call would only hide the first of its items.
        if depth == MAX_DEPTH || self.budget == 0 || is_hidden(code, code.offset_of(name)) {
            return Ok(None);
        }
        let items = rules::apply(definition, code.span(tree(&call[2..]).0));
        // The names that `paste!` joins would be misread.
        let Some(items) = items.filter(|items| !items.contains("[<")) else { return Ok(None) };
        self.budget = self.budget.saturating_sub(items.len() + definition.len());
        self.expand(&items, depth + 1).map(Some)
    }
}
