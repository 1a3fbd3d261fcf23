//! Turns one blob into its [`Facts`] and [`Outline`]. It sees no path and no other blob.
//!
//! A language's queries give each kind of syntax node a role, such as `@call` or
//! `@define.function`, and name its parts. One walk ([`lowering`]) acts on those roles. Then
//! locals are resolved ([`scopes`]), symbols get keys and token hashes ([`outline`], [`tokens`]),
//! and whatever no name leads to is dropped ([`compact`]). `docs/languages.md` lists the roles.

mod compact;
mod declarations;
mod expressions;
mod frameworks;
mod lowering;
mod outline;
mod rules;

use std::sync::OnceLock;

use crate::facts::{Facts, Outline};
use crate::syntax::{ParseFailure, Reading, Repair, SourceTree};
pub use expressions::pascal_case;
pub use frameworks::SpelledHandler;
use lowering::Lowering;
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

/// The rules of a language that a pattern cannot express.
#[derive(Clone, Copy)]
pub struct Conventions {
    /// A local hides outer names in all of its scope, also above its declaration.
    pub hoists_locals: bool,
    /// A class body is a scope for the code directly in it, and a variable can hold a type.
    pub classes_are_code: bool,
    /// A call never names a local variable.
    pub calls_skip_locals: bool,
    /// The first parameter of a method is the instance, whatever it is called.
    pub first_parameter_is_receiver: bool,
    /// A named function without a written result type returns what its body does.
    pub infers_results: bool,
    /// Functions of one name are told apart by the types of their parameters.
    pub overloads: bool,
    /// The choice of a callee can depend on the types of the arguments.
    pub keeps_arguments: bool,
    /// The results of a call that is the only argument fill as many parameters.
    pub spreads_results: bool,
    /// The prelude's type for what an `async` function returns, if `await` has to undo it.
    pub promise: Option<&'static str>,
    /// The steps from a collection to its items, as in a `via` property.
    pub item: &'static str,
    /// Derived traits that are the language's own and give a type nothing to link to.
    pub plain_derives: &'static [&'static str],
    pub reading: Reading,
    pub repair: Option<Repair>,
    /// A type gets members outside its body, and they see its others.
    pub has_open_types: bool,
    /// A call of a local that is no function goes to the function of that name.
    pub calls_pass_locals: bool,
    /// A name in a class method and one in an instance method mean different members.
    pub scopes_by_method: bool,
    /// Types of one name are told apart by the number of their type parameters.
    pub overloads_types: bool,
    /// A field can override another.
    pub overrides_fields: bool,
    /// `.a.b()` starts at the type that its context expects.
    pub chains_implicitly: bool,
    /// A store into a member of `this` declares it also in a method that was assigned to a table.
    pub extends_tables: bool,
    pub ignores_case: bool,
    /// The local that holds a function's result.
    pub result_name: Option<&'static str>,
    /// Comments give types with `@var`, `@param` and `@return`. An array is this prelude type.
    pub documented_array: Option<&'static str>,
    /// From the strings that name the handler of a route to its dotted path.
    pub handler_path: fn(&SpelledHandler) -> Option<String>,
    /// Which declarations are public by their name alone.
    pub is_public_name: fn(&str) -> bool,
}

impl Conventions {
    pub const DEFAULT: Self = Self {
        hoists_locals: false,
        classes_are_code: false,
        calls_skip_locals: false,
        first_parameter_is_receiver: false,
        infers_results: false,
        overloads: false,
        keeps_arguments: false,
        spreads_results: false,
        promise: None,
        plain_derives: &[],
        reading: Reading::Plain,
        repair: None,
        has_open_types: false,
        calls_pass_locals: false,
        scopes_by_method: false,
        overloads_types: false,
        overrides_fields: false,
        chains_implicitly: false,
        extends_tables: false,
        ignores_case: false,
        result_name: None,
        documented_array: None,
        handler_path: |_| None,
        item: "__item()",
        is_public_name: |_| false,
    };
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
        lowering.resolve_locals();
        lowering.apply_assignments();
        lowering.mount_passed_routers();
        let outline = lowering.outline();
        Ok((compact::compact(lowering), outline))
    }

    fn rules(&self) -> &Rules {
        self.rules
            .get_or_init(|| Rules::compile(self).expect("a test compiles every built-in query"))
    }
}
