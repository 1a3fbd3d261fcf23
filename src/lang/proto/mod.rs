//! Protocol Buffers. A service is an interface, whose methods stand between clients and servers.

mod modules;

use std::sync::LazyLock;

use crate::base::role::{Purpose, Role};
use crate::extract::{Conventions, Syntax};
use crate::lang::behaviour::Behaviour;
use crate::lang::{Language, load_prelude};
use crate::link::policy::{Scope, Semantics};
use crate::link::{Frameworks, Linker, Server, SourceFile};
use modules::Modules;

pub static PROTO: Language = Language::new("proto", &["proto"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_proto::LANGUAGE.into(),
    &[
        include_str!("../../../queries/proto/code.scm"),
        include_str!("../../../queries/proto/frameworks.scm"),
    ],
    "",
    Conventions { is_public_name: |_| true, ..Conventions::DEFAULT },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&PROTO, ""));

static SEMANTICS: Semantics = Semantics {
    scope: Scope::Members,
    frameworks: Frameworks { server_of, ..Frameworks::NONE },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;

/// Google's own files are copied for their options, and bring their services with them.
fn server_of(_: &mut Linker, file: &SourceFile) -> Server {
    let is_copied = file.facts.name(file.facts.package).starts_with("google.")
        || Role::of(&file.path, Purpose::Ranking) == Role::Vendored;
    if is_copied { Server::Foreign } else { Server::Own }
}
