//! What the graph and the queries ask of a language. None of it decides what is stored.
//!
//! Each language fills in a [`Behaviour`], and callers ask its methods. What the linker has to know
//! too is asked of the [`Language`], whose policies are private so that no query can take one for a
//! sign of something else.

use super::Language;
use crate::facts::SymbolKind;
use crate::link::policy::{Members, TopLevel};

/// The methods that frameworks of any language run on an object that they are given.
const LIFE_CYCLE: &[&str] = &["render", "build", "body", "run"];

pub struct Behaviour {
    pub(super) typing: Typing,
    pub(super) packaging: Packaging,
    pub(super) ambience: Ambience,
    pub(super) variants: Variants,
    pub(super) type_imports: TypeImports,
    /// The words with which code gives a type or a module names that it does not declare.
    pub definers: &'static [&'static str],
    pub(super) field_values: FieldValues,
    pub(super) dispatch: Dispatch,
    /// What its frameworks add to [`LIFE_CYCLE`].
    pub(super) life_cycle: &'static [&'static str],
    /// The names of folders and files that its conventions dictate, and that tell nothing of the code.
    pub layout_names: &'static [&'static str],
    pub(super) is_public_unmarked: fn(member: &str) -> bool,
    pub(super) passes_on: fn(path: &str, specifier: &str) -> bool,
    /// The word for the root of a project in a full name, which no path holds.
    pub root_module: Option<&'static str>,
    /// `None` where too many calls are left unlinked for a missing edge to be a sign of anything.
    pub own_functions: Option<OwnFunctions>,
}

pub(super) enum Typing {
    /// A compiler checks that each member is declared.
    Static,
    /// Objects and modules are tables that are searched when the code runs.
    Dynamic,
}

/// How a call comes to run a function that it does not name.
pub(super) enum Dispatch {
    ByMethods,
    /// Also through a field that holds a pointer to it.
    ByFields,
}

/// How code is divided into the parts that import each other.
pub(super) enum Packaging {
    /// A file is a module that shares only what it exports, and a project is a package.
    Exporting,
    /// The modules of a project form a tree that is compiled as one.
    Tree,
    /// Files or namespaces, which folders group into packages.
    Grouped,
}

/// Which names a file has without importing them.
pub(super) enum Ambience {
    /// Also those that the build or a header provides.
    Configured,
    /// The language's, and those of its own package.
    Fixed,
}

/// What a case of an enum, or a constant in a group, is worth if no value is written.
pub(super) enum Variants {
    Named,
    /// One more than the one before.
    Numbered,
}

/// What becomes of an import whose names are only used as types.
pub(super) enum TypeImports {
    Kept,
    Dropped,
}

/// When the value that a class gives to a field is computed.
pub(super) enum FieldValues {
    PerInstance,
    OncePerClass,
}

/// How to tell that no base type, derive or macro can have provided a function too.
pub struct OwnFunctions {
    /// Whether nothing outside the repository is likely to use the name. `source` is the whole file.
    pub is_own_name: fn(name: &str, kind: SymbolKind, source: &str) -> bool,
    pub decorators: Decorators,
}

pub enum Decorators {
    /// One may make the function something else.
    Replace,
    /// They only say something of it, such as that it overrides another.
    Annotate,
}

impl OwnFunctions {
    /// Without a compiler nothing marks an override, so only a private name is surely its own.
    pub(super) const UNDERSCORED: Self = Self {
        is_own_name: |name, _, _| name.starts_with('_') && !name.ends_with('_'),
        decorators: Decorators::Replace,
    };
}

impl Behaviour {
    pub(super) const DEFAULT: Self = Self {
        typing: Typing::Static,
        packaging: Packaging::Grouped,
        ambience: Ambience::Configured,
        variants: Variants::Named,
        type_imports: TypeImports::Kept,
        definers: &[],
        field_values: FieldValues::PerInstance,
        dispatch: Dispatch::ByMethods,
        life_cycle: &[],
        layout_names: &[],
        is_public_unmarked: |_| false,
        passes_on: |_, _| false,
        root_module: None,
        own_functions: None,
    };

    /// Whether members are looked up only when the code runs. An assignment then creates one, a base
    /// class can call what only its subclasses declare, and a module is passed around as a value.
    pub fn binds_members_late(&self) -> bool {
        matches!(self.typing, Typing::Dynamic)
    }

    /// Whether it takes an ambient declaration to use a name of another file without importing it.
    pub fn must_import_names(&self) -> bool {
        matches!(self.packaging, Packaging::Exporting)
    }

    /// Whether a name that loses its import is surely gone.
    pub fn has_no_ambient_names(&self) -> bool {
        matches!(self.ambience, Ambience::Fixed)
    }

    /// Whether the place of a case among the others is its value.
    pub fn numbers_variants(&self) -> bool {
        matches!(self.variants, Variants::Numbered)
    }

    /// Whether such an import loads nothing, under the usual settings of its compiler.
    pub fn drops_imports_of_types(&self) -> bool {
        matches!(self.type_imports, TypeImports::Dropped)
    }

    /// Whether a package is a project. Otherwise it is a folder.
    pub fn packages_are_projects(&self) -> bool {
        matches!(self.packaging, Packaging::Exporting | Packaging::Tree)
    }

    /// In a tree of modules a child always names its parent, and no harm comes of it.
    pub fn import_cycles_matter(&self) -> bool {
        !matches!(self.packaging, Packaging::Tree)
    }

    /// Whether a function overrides the fields that it is put into.
    pub fn dispatches_by_fields(&self) -> bool {
        matches!(self.dispatch, Dispatch::ByFields)
    }

    /// Whether the initialiser of a field runs whenever its class is constructed.
    pub fn initialises_fields_per_instance(&self) -> bool {
        matches!(self.field_values, FieldValues::PerInstance)
    }

    /// Whether a framework may run a method of that name on an object, such as a component.
    pub fn is_life_cycle(&self, method: &str) -> bool {
        LIFE_CYCLE.contains(&method) || self.life_cycle.contains(&method)
    }

    /// Whether a member of that name is public though nothing says so.
    pub fn is_public_unmarked(&self, member: &str) -> bool {
        (self.is_public_unmarked)(member)
    }

    /// Whether the file at `path` offers its users the names that it imports from `specifier`.
    pub fn passes_on(&self, path: &str, specifier: &str) -> bool {
        (self.passes_on)(path, specifier)
    }
}

/// The questions that the linker has too, and that its policies answer for both.
impl Language {
    /// Whether code in one can name declarations of the other.
    pub fn links_with(&self, other: &Self) -> bool {
        self.host_or_own().semantics.links_with(other.host_or_own().semantics)
    }

    /// Whether code renders its files, each as a whole, and all their text counts.
    pub fn is_template(&self) -> bool {
        self.host.is_some()
    }

    pub(super) fn host_or_own(&self) -> &Self {
        self.host.unwrap_or(self)
    }

    /// Whether its routes only describe those that a program serves.
    pub fn only_describes_routes(&self) -> bool {
        self.semantics.frameworks.only_describes
    }

    /// Whether a method can be declared outside the body of its type.
    pub fn has_detached_members(&self) -> bool {
        matches!(self.semantics.members, Members::Receivers | Members::Traits | Members::Open(_))
    }

    /// Whether another file can say that a type implements an interface.
    pub fn adds_bases_elsewhere(&self) -> bool {
        matches!(self.semantics.members, Members::Open(_) | Members::Traits)
    }

    /// Whether a type implements an interface by having its methods.
    pub fn implements_implicitly(&self) -> bool {
        matches!(self.semantics.members, Members::Receivers)
    }

    /// Whether an import can give methods to a type that it does not name.
    pub fn imports_bring_methods(&self) -> bool {
        matches!(self.semantics.members, Members::Traits)
    }

    /// Whether an import gives the full name of a declaration, which no module can pass on.
    pub fn imports_by_full_name(&self) -> bool {
        matches!(self.semantics.top_level, TopLevel::Global { .. })
    }

    /// Whether a constructor runs even for a subclass that has one of its own.
    pub fn always_runs_base_constructor(&self) -> bool {
        self.semantics.construction.member().is_none()
    }

    /// Whether calling an instance runs its member of that name.
    pub fn is_call_operator(&self, member: &str) -> bool {
        self.semantics.calls.callable.member() == Some(member)
    }
}
