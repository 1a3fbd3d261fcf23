//! What a language tells the linker.

use std::borrow::Cow;

use super::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile};
use crate::facts::Space;

pub struct Semantics {
    pub modules: &'static dyn ModuleRules,
    /// The standard types that carry others, declared in the language itself.
    pub prelude: fn() -> &'static SourceFile,
    pub linearization: Linearization,
    /// The prelude type whose members everything has.
    pub root_type: Option<&'static str>,
    /// The prelude type that a tuple behaves as.
    pub sequence_type: &'static str,
    /// The member that gives an item of anything but a tuple. Without it the first item of a
    /// single value is that value.
    pub element_member: Option<&'static str>,
    /// The member that makes an instance callable.
    pub call_member: &'static str,
    /// The member that runs on construction. Empty if it is named like its class.
    pub constructor: &'static str,
    /// The member that answers for all the members that a class lacks.
    pub catch_all_member: Option<&'static str>,
    /// The prelude type whose members are tried last, for those that common macros add.
    pub generated_type: Option<&'static str>,
    /// The words that need no import and that the prelude leaves out.
    pub builtins: &'static str,
    /// The names of the types of literals, in groups that never fit one another.
    pub scalars: &'static [&'static [&'static str]],
    pub primitives: &'static [Primitive],
    /// External types that say nothing of a value.
    pub any_types: &'static [&'static str],
    /// External classes that make the attributes of a subclass its instances.
    pub enum_bases: &'static [&'static str],
    /// External classes that make the fields of a subclass the items of a tuple.
    pub tuple_bases: &'static [&'static str],
    /// A class's generics are the type variables that its bases mention, and a function's are those in its signature.
    pub has_free_generics: bool,
    /// The suffix of files that only declare, so that all they hold is exported.
    pub declaration_suffix: Option<&'static str>,
    /// A bare name can be a member of the class around it.
    pub members_are_in_scope: bool,
    /// An inline module does not see the names around it.
    pub modules_are_closed: bool,
    /// Only what is marked as exported can be imported.
    pub has_explicit_exports: bool,
    /// A type, a value and a method of one name never stand in for each other.
    pub has_separate_namespaces: bool,
    /// Methods of one name add up along the inheritance chain, and arguments choose among them.
    pub has_overloads: bool,
    /// Methods come from `impl` blocks and traits, and look through `Deref`.
    pub has_traits: bool,
    /// A type implements an interface by having its methods.
    pub has_implicit_interfaces: bool,
    /// A function or a variable gets methods by assignment, in its own file.
    pub has_expandos: bool,
    /// An interface with one method can be given as a lambda.
    pub has_functional_interfaces: bool,
    /// An import names a declaration rather than a file.
    pub imports_by_name: bool,
}

impl Semantics {
    pub const fn new(
        modules: &'static dyn ModuleRules,
        prelude: fn() -> &'static SourceFile,
    ) -> Self {
        Self {
            modules,
            prelude,
            linearization: Linearization::ClassesFirst,
            root_type: None,
            sequence_type: "",
            element_member: None,
            call_member: "__call",
            constructor: "",
            catch_all_member: None,
            generated_type: None,
            builtins: "",
            scalars: &[],
            primitives: &[],
            any_types: &[],
            enum_bases: &[],
            tuple_bases: &[],
            has_free_generics: false,
            declaration_suffix: None,
            members_are_in_scope: false,
            modules_are_closed: false,
            has_explicit_exports: false,
            has_separate_namespaces: false,
            has_overloads: false,
            has_traits: false,
            has_implicit_interfaces: false,
            has_expandos: false,
            has_functional_interfaces: false,
            imports_by_name: false,
        }
    }
}

/// The order in which a type's ancestors are searched for a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linearization {
    /// The chain of base classes, then the interfaces, nearest first.
    ClassesFirst,
    /// Nearest first.
    Shallowest,
    /// Python's method resolution order.
    C3,
}

/// A built-in value type, for choosing among overloads.
pub struct Primitive {
    pub name: &'static str,
    /// The prelude class that holds one.
    pub boxed: &'static str,
    /// The primitives that it converts to unasked, nearest first.
    pub widens_to: &'static [&'static str],
}

/// Where imports lead and which names are in sight. Everything is read through the given reader
/// or linker, so that each look-up is recorded.
pub trait ModuleRules: Sync {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution;

    /// The keys under which other files can find this one, each with a hash of anything more
    /// that they will then assume.
    fn provide(&self, _file: &SourceFile, _add: &mut dyn FnMut(Key, u64)) {}

    /// A name that the file does not declare, before its star imports are tried.
    fn sibling<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        _name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        Lookup::Missing
    }

    /// A name that nothing else in the file explains, before the prelude is tried.
    fn ambient<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        _name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        Lookup::Missing
    }

    /// A member of a module that the module's own code does not declare.
    fn implicit_member<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _module: DeclRef<'a>,
        _name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        Lookup::Missing
    }

    /// A member of a [`Resolution::Package`], as seen from `file`.
    fn package_member<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        _package: &'a str,
        _name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        Lookup::Missing
    }

    /// The fixture that a test runner passes to a parameter of `function`.
    fn fixture<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _function: DeclRef<'a>,
        _name: &'a str,
    ) -> Lookup<'a> {
        Lookup::Missing
    }

    /// Whether a star import in `importer` also brings in what `module` does not export.
    fn sees_private(&self, _importer: DeclRef, _module: DeclRef) -> bool {
        false
    }

    /// Whether a call with the wrong number of arguments is an error in this file.
    fn checks_arity(&self, _file: &SourceFile) -> bool {
        true
    }

    /// The name under which the prelude may declare a member of an external module.
    fn prelude_name<'a>(&self, _module: &str, _name: &'a str) -> Option<Cow<'a, str>> {
        None
    }

    /// The part of the repository in which other files can add methods to this file's types.
    fn extension_scope<'a>(&self, _file: &'a SourceFile) -> Option<&'a str> {
        None
    }
}
