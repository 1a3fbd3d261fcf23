//! What takes code to answer: the searches that are a language's own.

use std::borrow::Cow;

use super::{PackageNames, TopLevel};
use crate::facts::{DeclFlags, Space};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile, Ty};

/// Where imports lead and which names are in sight. Everything is read through the given reader
/// or linker, so that each look-up is recorded.
pub trait ModuleRules: Sync {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution;

    /// The name, without its extension, of the file that an import of its folder leads to.
    fn folder_entry(&self) -> Option<&'static str> {
        None
    }

    /// Where imports name the packages that a manifest declares.
    fn package_names(&self) -> Option<&'static PackageNames> {
        None
    }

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
        match file.semantics.top_level {
            TopLevel::Global { .. } => linker.in_root_namespace(file, name, space),
            _ => Lookup::Missing,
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

    /// Whether code in `scope` may use the declaration, where modules or packages decide that.
    fn reaches<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _scope: DeclRef<'a>,
        _decl: DeclRef<'a>,
    ) -> Option<bool> {
        None
    }

    /// What the repository puts in the place of a member of something external.
    fn supplied_member<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        _path: &str,
        _name: &'a str,
    ) -> Lookup<'a> {
        Lookup::Missing
    }

    /// The name under which the prelude may declare a member of an external module.
    fn prelude_name<'a>(&self, _module: &str, _name: &'a str) -> Option<Cow<'a, str>> {
        None
    }

    /// Whether other files can name this top-level declaration, under [`TopLevel::Global`].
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

    /// Whether every platform may have a definition of its own, so that many are no sign of a clash.
    fn may_have_variants(&self, _decl: DeclRef) -> bool {
        false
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

    /// What else the name of a member that `class` lacks may mean.
    fn stand_in(&self, _class: DeclRef, _name: &str) -> Option<StandIn> {
        None
    }

    /// A further base that a class in `file` gets by having `base`.
    fn implied_base<'a>(
        &self,
        _linker: &mut Linker<'a>,
        _file: &'a SourceFile,
        _base: Ty<'a>,
    ) -> Option<Ty<'a>> {
        None
    }

    /// Whether using the file as a whole renders it.
    fn is_component(&self, _file: &SourceFile) -> bool {
        false
    }
}

/// What a name means that its class does not declare.
pub enum StandIn {
    /// The member of this name, such as the property behind a getter.
    Member(String),
    /// The one instance of the class.
    Instance,
    /// What a dependency declares under this path, in a module that the repository adds to.
    External(&'static str),
}
