//! Lua. A module is what its file returns, and a table gets methods by assignment.

mod modules;
pub mod testing;
pub mod vendoring;

use std::sync::LazyLock;

use crate::extract::{AddedMembers, Conventions, Namesakes, Results, Syntax};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Packaging, Typing};
use crate::lang::{Language, prelude_in, typescript};
use crate::link::SourceFile;
use crate::link::policy::{
    Callable, Calls, Checks, Construction, ForeignValues, Members, Semantics, Standard, TopLevel,
    Types,
};
use modules::Modules;

pub static LUA: Language = Language {
    interpreters: &["lua", "luajit"],
    ..Language::new("lua", &["lua"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_lua::LANGUAGE.into(),
    &[include_str!("../../../queries/lua/code.scm")],
    "",
    Conventions {
        mentions: Mentions::Words,
        loaders: &["require", "dofile", "loadfile"],
        added_members: AddedMembers::Assigned,
        namesakes: Namesakes::OneImplementation,
        results: Results::Inferred,
        item: "__index",
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| {
    prelude_in(&typescript::PLAIN, &SEMANTICS, include_str!("../../../queries/lua/prelude.d.ts"))
});

const BUILTINS: &str = include_str!("../../../queries/lua/builtins.txt");

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        sequence: Some("Array"),
        catch_all_member: Some("__index"),
        builtins: Some(BUILTINS),
        ..Standard::NONE
    },
    top_level: TopLevel::Exports { declaration_suffix: None },
    members: Members::Assigned,
    construction: Construction::Initialiser("new"),
    calls: Calls { callable: Callable::Operator("__call"), ..Calls::DEFAULT },
    types: Types { foreign_values: ForeignValues::Untyped { is_standard }, ..Types::DEFAULT },
    checks: Checks { hold_in: |_| false, ..Checks::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

fn is_standard(path: &str) -> bool {
    let first = path.split('.').next();
    BUILTINS.split_ascii_whitespace().any(|name| Some(name) == first)
}

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,
    packaging: Packaging::Exporting,
    is_public_unmarked: |_| true,
    definers: &["setmetatable", "rawset", "_G"],
    ..Behaviour::DEFAULT
};
