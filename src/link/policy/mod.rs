//! What a language tells the linker.
//!
//! [`Semantics`] answers each question on which languages differ with a policy: an enum whose
//! variants are mechanisms, and which the linker matches on where it decides. What takes a search
//! of its own is in [`ModuleRules`], and the names that the linker must know are in [`Standard`].
//!
//! A policy answers its own question and no other. Code that reads one as a sign of something else,
//! or two to tell a language, needs a variant or a policy of its own.

mod calls;
mod checks;
mod dependencies;
mod inheritance;
mod members;
mod module_rules;
mod names;
mod overloads;
mod package_names;
mod standard;
mod types;

use crate::facts::Case;
pub use calls::{Arity, Callable, Calls, Construction, Conversions, Naming, Operators};
pub use checks::{Checks, Decorators, Duties, Privacy, Results};
pub use dependencies::Dependency;
pub use inheritance::{BaseList, Inheritance, Linearization, Overriding};
pub use members::{ClassName, ExtensionFunctions, Members, Parts};
pub use module_rules::{ModuleRules, StandIn};
pub use names::{Imports, Namespaces, Scope, TopLevel, TypeNames};
pub use overloads::{GenericFit, Overloads, Primitive, TypeArguments};
pub use package_names::PackageNames;
pub use standard::{Containers, Root, Standard, intrinsic};
pub use types::{
    Awaiting, Branches, EnumValues, Externals, ForeignValues, Generics, Types, Unpacking,
};

use super::{Frameworks, SourceFile};

pub struct Semantics {
    pub modules: &'static dyn ModuleRules,
    /// The standard types that carry others, declared in the language itself.
    pub prelude: fn() -> &'static SourceFile,
    pub dependencies: &'static [Dependency],
    pub standard: Standard,
    pub top_level: TopLevel,
    pub scope: Scope,
    pub namespaces: Namespaces,
    pub case: Case,
    pub members: Members,
    pub extension_functions: ExtensionFunctions,
    pub class_name: ClassName,
    pub inheritance: Inheritance,
    pub overloads: Overloads,
    pub construction: Construction,
    pub calls: Calls,
    pub types: Types,
    pub checks: Checks,
    pub frameworks: Frameworks,
}

impl Semantics {
    /// A language with the first variant of each policy, which is the plainest.
    pub const fn new(
        modules: &'static dyn ModuleRules,
        prelude: fn() -> &'static SourceFile,
    ) -> Self {
        Self {
            modules,
            prelude,
            dependencies: &[],
            standard: Standard::NONE,
            top_level: TopLevel::Files,
            scope: Scope::Lexical,
            namespaces: Namespaces::Single,
            case: Case::Sensitive,
            members: Members::Declared,
            extension_functions: ExtensionFunctions::None,
            class_name: ClassName::Statics,
            inheritance: Inheritance::DEFAULT,
            overloads: Overloads::InOrder { scalars: &[] },
            construction: Construction::Constructors { keyword: None },
            calls: Calls::DEFAULT,
            types: Types::DEFAULT,
            checks: Checks::DEFAULT,
            frameworks: Frameworks::NONE,
        }
    }

    /// Whether code under one can name declarations under the other.
    pub fn links_with(&self, other: &Self) -> bool {
        let family = self.top_level.family();
        std::ptr::eq(self, other) || (family.is_some() && family == other.top_level.family())
    }
}
