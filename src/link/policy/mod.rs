//! What a language tells the linker.

use std::borrow::Cow;

use super::{DeclRef, Frameworks, Key, Linker, Lookup, Reader, Resolution, SourceFile};
use crate::facts::{DeclFlags, Space};

pub struct Semantics {
    pub modules: &'static dyn ModuleRules,
    /// The standard types that carry others, declared in the language itself.
    pub prelude: fn() -> &'static SourceFile,
    /// Languages with the same one here can name each other's declarations. Empty for none.
    pub family: &'static str,
    pub frameworks: Frameworks,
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
    /// What a constructor is called where it is written with a keyword.
    pub constructor_keyword: &'static str,
    /// The member that answers for all the members that a class lacks.
    pub catch_all_member: Option<&'static str>,
    /// The prelude type whose members are tried last, for those that common macros add.
    pub generated_type: Option<&'static str>,
    /// The prelude types that have no public members but their own and `container_members`.
    pub containers: &'static [&'static str],
    pub container_members: &'static str,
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
    /// A call that gives type arguments gives them all, which tells overloads apart.
    pub counts_type_arguments: bool,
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
    /// A top-level name is found in whichever file declares it, by the namespaces in sight.
    pub has_namespaces: bool,
    /// Includes paste headers in, so a header's names are in sight only where it is included.
    pub has_includes: bool,
    /// A type gets members and bases from extensions, parts and definitions outside its body.
    pub has_open_types: bool,
    /// A function can be called as a member of a type that does not declare it.
    pub has_extension_functions: bool,
    /// Arguments convert unasked, so overloads are ranked rather than ruled out.
    pub ranks_overloads: bool,
    /// Naming a function calls it.
    pub calls_by_name: bool,
    /// A class and its instances have members of their own, and only constants are found in the
    /// classes around a class.
    pub has_class_objects: bool,
    /// A member with a capital is as likely a method as a type.
    pub capitalises_methods: bool,
    /// A method with a prefix, added to one external class, is taken to serve those whose bases are unknown.
    pub has_categories: bool,
    pub ignores_case: bool,
    /// Calling a type converts to it.
    pub converts_by_call: bool,
    /// An import can stand in the body of a class.
    pub imports_anywhere: bool,
}

impl Semantics {
    pub const fn new(
        modules: &'static dyn ModuleRules,
        prelude: fn() -> &'static SourceFile,
    ) -> Self {
        Self {
            modules,
            prelude,
            family: "",
            frameworks: Frameworks::NONE,
            linearization: Linearization::ClassesFirst,
            root_type: None,
            sequence_type: "",
            element_member: None,
            call_member: "__call",
            constructor: "",
            constructor_keyword: "",
            catch_all_member: None,
            generated_type: None,
            containers: &[],
            container_members: "",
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
            counts_type_arguments: false,
            has_traits: false,
            has_implicit_interfaces: false,
            has_expandos: false,
            has_functional_interfaces: false,
            imports_by_name: false,
            has_namespaces: false,
            has_includes: false,
            has_open_types: false,
            has_extension_functions: false,
            ranks_overloads: false,
            calls_by_name: false,
            has_class_objects: false,
            capitalises_methods: false,
            has_categories: false,
            ignores_case: false,
            converts_by_call: false,
            imports_anywhere: false,
        }
    }

    pub fn links_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (!self.family.is_empty() && self.family == other.family)
    }

    /// A function and a value of one name can coexist, and yet either can be used as the other.
    pub(super) fn has_soft_namespaces(&self) -> bool {
        self.members_are_in_scope && !self.has_separate_namespaces
    }
}

/// The order in which a type's ancestors are searched for a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linearization {
    /// The chain of base classes, then the interfaces, nearest first.
    ClassesFirst,
    /// Nearest first.
    Shallowest,
    /// The base that is written last comes first, as with mixins.
    LastFirst,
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
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        _package: &'a str,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        if file.semantics.has_namespaces {
            linker.in_root_namespace(file, name, space)
        } else {
            Lookup::Missing
        }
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

    /// Whether other files can name this top-level declaration, where there are namespaces.
    fn is_shared(&self, decl: DeclRef) -> bool {
        !decl.has(DeclFlags::PRIVATE)
    }

    /// How far a top-level declaration or a detached member is from `file`, unless it is out of sight.
    fn distance<'a>(
        &self,
        _linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        Some(file.distance_to(decl.file))
    }

    /// Whether an extension function of another file is in sight in `file`.
    fn sees_extension<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> bool {
        linker.sees_namespace_of(file, decl)
    }

    /// The files whose exported star imports count in `file` too.
    fn shared_imports<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
    ) -> Vec<&'a SourceFile> {
        Vec::new()
    }

    /// The namespaces that a project file opens in `file`.
    fn implied_namespaces<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _file: &'a SourceFile,
    ) -> Vec<&'a str> {
        Vec::new()
    }

    /// Another name to try for a member that `class` lacks, such as the property behind a getter.
    fn other_spelling(&self, _class: DeclRef, _name: &str) -> Option<String> {
        None
    }

    /// Whether using the file as a whole renders it.
    fn is_component(&self, _file: &SourceFile) -> bool {
        false
    }

    /// The part of the repository in which other files can add methods to this file's types.
    fn extension_scope<'a>(&self, file: &'a SourceFile) -> Option<&'a str> {
        file.semantics.has_open_types.then_some("")
    }
}
