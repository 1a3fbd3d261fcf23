//! MyBatis's mappers. Each statement overrides the method of its name in the mapper's interface.

mod modules;
mod translation;

use super::java::{self, JAVA};
use crate::base::paths;
use crate::extract::{Conventions, Syntax};
use crate::lang::Language;
use crate::lang::behaviour::Behaviour;
use crate::lang::detect::{Claim, Odds};
use crate::link::policy::{Semantics, TopLevel};
use crate::syntax::Reading;
use modules::Modules;

pub static MYBATIS: Language = Language {
    claim: Some(Claim { by_path: odds_of, by_text: |text, _| translation::is_mapper(text) }),
    host: Some(&JAVA),
    ..Language::new("mybatis", &[], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_java::LANGUAGE.into(),
    &[include_str!("../../../../queries/mybatis/code.scm")],
    include_str!("../../../../queries/mybatis/types.scm"),
    Conventions { reading: Reading::Translated(translation::translate), ..Conventions::DEFAULT },
);

static SEMANTICS: Semantics = Semantics {
    top_level: TopLevel::Packages { family: "jvm" },
    ..Semantics::new(&Modules, || &java::PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;

/// Only XML on the class path, or with a telling word in its path, is opened at all.
fn odds_of(path: &str) -> Odds {
    const FOLDERS: [&str; 3] = ["resources", "java", "kotlin"];
    const WORDS: [&str; 6] = ["mapper", "mapping", "mybatis", "sql", "dao", "repository"];
    if !path.ends_with(".xml") || paths::file_name(path) == "pom.xml" {
        return Odds::None;
    }
    let path = path.to_ascii_lowercase();
    let is_possible = path.split('/').any(|folder| FOLDERS.contains(&folder))
        || WORDS.iter().any(|word| path.contains(word));
    if is_possible { Odds::Possible } else { Odds::None }
}
