//! Turns one blob into its [`Facts`] and [`Outline`]. It sees no path and no other blob.
//!
//! A language's patterns, compiled into [`rules`], give each kind of syntax node a role, such as
//! `@call` or `@define.function`, and name its parts. Its [`Conventions`] say what no pattern can.
//! One walk ([`lowering`]) hands each role to [`declarations`], [`expressions`] or [`frameworks`].
//! Then [`locals`] are resolved, [`runtime`] notes what the code does, symbols get keys and token
//! hashes ([`outline`]), and whatever no name leads to is dropped ([`compact`]).
//! `docs/languages.md` lists the roles.

mod compact;
mod conventions;
mod declarations;
mod expressions;
mod frameworks;
mod locals;
mod lowering;
mod outline;
mod results;
mod rules;
mod runtime;

use std::sync::OnceLock;

use crate::facts::{Facts, Mentions, Outline};
use crate::syntax::{ParseFailure, SourceTree};
pub use conventions::{
    AddedMembers, Arguments, BareNames, Comments, Conventions, Locals, Namesakes, Overridable,
    Receiver, Results, Untyped,
};
pub use declarations::{Documented, DocumentedType, Expansion};
pub use expressions::pascal_case;
pub use frameworks::{RouteNaming, SpelledHandler, SpelledRoute, singular};
use lowering::Lowering;
pub use outline::clues::Spotted;
pub use results::{Fate, ResultUse, Wanted};
use rules::Rules;

/// What a language tells the extractor.
pub struct Syntax {
    grammar: fn() -> tree_sitter::Language,
    /// Patterns for code, bindings and layout. The first that matches a node decides its role.
    code_queries: &'static [&'static str],
    /// Patterns that come first wherever a type is expected.
    type_query: &'static str,
    conventions: Conventions,
    rules: OnceLock<Rules>,
}

impl Syntax {
    pub const fn new(
        grammar: fn() -> tree_sitter::Language,
        code_queries: &'static [&'static str],
        type_query: &'static str,
        conventions: Conventions,
    ) -> Self {
        Self { grammar, code_queries, type_query, conventions, rules: OnceLock::new() }
    }

    pub fn parse<'a>(&'a self, source: &'a str) -> Result<SourceTree<'a>, ParseFailure> {
        let Conventions { reading, repair, .. } = self.conventions;
        SourceTree::parse(&self.rules().grammar, source, reading, repair)
    }

    /// Needs a stack of [`crate::base::threads::STACK_SIZE`] for deeply nested code.
    pub fn extract(&self, source: &str) -> Result<(Facts, Outline), ParseFailure> {
        let mut lowering = Lowering::new(self.parse(source)?, self.rules(), self.conventions);
        lowering.lower_file()?;
        lowering.declare_expansions();
        lowering.generate_members();
        lowering.match_runtime();
        lowering.resolve_locals();
        lowering.note_assignments();
        lowering.apply_assignments();
        lowering.pass_arguments();
        lowering.mount_passed_routers();
        lowering.settle_texts();
        lowering.settle_notes();
        lowering.note_paths();
        let outline = lowering.outline();
        Ok((compact::compact(lowering), outline))
    }

    pub fn mentions(&self) -> Mentions {
        self.conventions.mentions
    }

    pub fn spells_paths(&self) -> bool {
        self.conventions.spells_paths
    }

    fn rules(&self) -> &Rules {
        self.rules
            .get_or_init(|| Rules::compile(self).expect("a test compiles every built-in query"))
    }
}
