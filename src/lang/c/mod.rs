//! C, C++ and Objective-C, which share their headers and call each other.
//!
//! No preprocessor runs, so every branch of an `#if` is read. What a source file defines without
//! `static` is in sight everywhere, and what a header defines is in sight where it is included.

#[cfg(feature = "cpp")]
pub mod cpp;
mod detect;
mod includes;
mod macros;
#[cfg(feature = "objc")]
pub mod objc;
pub mod testing;
pub mod vendoring;

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::extract::{Conventions, Syntax};
use crate::facts::{DeclFlags, DeclKind};
use crate::lang::behaviour::Behaviour;
use crate::lang::detect::SharedExtension;
use crate::link::policy::{Imports, ModuleRules, Semantics, StandIn, TopLevel};
use crate::link::{DeclRef, Inclusion, Key, Linker, Reader, Resolution, SourceFile};
use crate::syntax::Reading;

use super::{Language, distance_outside_tests, load_prelude};
use crate::base::paths;

const CODE: &str = include_str!("../../../queries/c/code.scm");
static LIBRARY: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("../../../queries/c/builtins.txt").split_whitespace().collect());

pub static C: Language = Language {
    shared_extension: Some(SharedExtension {
        extension: "h",
        language_of: detect::language_of_header,
    }),
    ..Language::new("c", &["c", "h"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_c::LANGUAGE.into(),
    &[CODE],
    include_str!("../../../queries/c/types.scm"),
    Conventions {
        reading: Reading::Respelled(macros::blank),
        is_public_name: |_| true,
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| load_prelude(&C, ""));

static SEMANTICS: Semantics = Semantics {
    top_level: TopLevel::Global { family: "c", imports: Imports::Containers },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour::DEFAULT;

/// Added to a distance for each step down in how sure it is that a declaration is the one meant.
const TIER: u32 = 2_000;

fn is_header(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| {
        ending.starts_with(['h', 'H']) || ["inl", "ipp", "tpp"].contains(&ending)
    })
}

#[cfg(feature = "objc")]
fn is_objc(file: &SourceFile) -> bool {
    file.follows(&objc::SEMANTICS)
}

#[cfg(not(feature = "objc"))]
fn is_objc(_file: &SourceFile) -> bool {
    false
}

struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        if specifier.is_empty() {
            Resolution::package("")
        } else {
            includes::resolve(reader, from, specifier)
        }
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        if is_header(&file.path) {
            add(includes::key(&file.path), 0);
        }
    }

    fn is_shared(&self, decl: DeclRef) -> bool {
        is_header(&decl.file.path)
            || (matches!(decl.kind(), DeclKind::Function | DeclKind::Variable)
                && !decl.has(DeclFlags::PRIVATE))
    }

    fn distance<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        let (unit, home) = (linker.linked_file(), decl.file);
        if std::ptr::eq(file, home) {
            return Some(0);
        }
        let is_member = decl.parent().kind() == DeclKind::Impl;
        let is_standard = || !is_member && LIBRARY.contains(decl.name());
        let distance = || distance_outside_tests(unit, home);
        if !is_header(&home.path) {
            // A copy of a library function is for the program that it stands in.
            let is_beside = paths::folder(&unit.path) == paths::folder(&home.path);
            let stem = home.path.rsplit_once('.').map_or("", |(stem, _)| stem);
            let is_announced = linker.inclusion(&[stem, ".h"].concat()) == Inclusion::Included;
            let tier = if is_announced { TIER } else { 2 * TIER };
            return distance()
                .filter(|_| is_announced || is_beside || !is_standard())
                .map(|distance| tier + distance);
        }
        // A header can rely on what its includer has seen, and Objective-C on a prefix header.
        let may_be_seen = is_header(&unit.path) || is_objc(unit);
        match linker.inclusion(&home.path) {
            Inclusion::Included => Some(unit.distance_to(home)),
            Inclusion::Not if !may_be_seen => None,
            _ => distance().filter(|_| !is_standard()).map(|distance| 2 * TIER + distance),
        }
    }

    /// Objective-C's setters and instance variables stand for properties, and each `init` gives the object.
    fn stand_in(&self, class: DeclRef, name: &str) -> Option<StandIn> {
        let name = Some(name).filter(|_| is_objc(class.file))?;
        if let Some(property) = name.strip_prefix("set").and_then(|rest| rest.strip_suffix(':')) {
            let mut letters = property.chars();
            return Some(StandIn::Member(format!(
                "{}{}",
                letters.next()?.to_lowercase(),
                letters.as_str()
            )));
        }
        name.strip_prefix('_')
            .or(name.starts_with("init").then_some("__initialise"))
            .map(|name| StandIn::Member(name.to_owned()))
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        matches!(module, "std" | "absl" | "boost").then_some(name.into())
    }
}
