//! Ruby. Every class is open, and a constant is in sight whether or not its file was required,
//! as it is with an autoloader.

pub mod testing;
pub mod vendoring;

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::extract::{
    AddedMembers, BareNames, Conventions, Results, SpelledHandler, Syntax, pascal_case,
};
use crate::facts::{DeclFlags, Space};
use crate::lang::behaviour::{BaseConstructor, Behaviour, Conformance, Typing};
use crate::link::policy::{
    BaseList, Callable, Calls, ClassName, Construction, Imports, Inheritance, Linearization,
    Members, ModuleRules, Namespaces, Naming, Overriding, Parts, Root, Scope, Semantics, StandIn,
    Standard, TopLevel, TypeNames,
};
use crate::link::{DeclRef, Key, Linker, Reader, Resolution, SourceFile, Ty};

use super::{Language, distance_outside_tests, prelude_in, typescript};
use crate::base::paths;

pub static RUBY: Language = Language {
    interpreters: &["ruby", "jruby"],
    ..Language::new("ruby", &["rb", "rake"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax = Syntax::new(
    || tree_sitter_ruby::LANGUAGE.into(),
    &[
        include_str!("../../../queries/ruby/code.scm"),
        include_str!("../../../queries/ruby/frameworks.scm"),
    ],
    include_str!("../../../queries/ruby/types.scm"),
    Conventions {
        bare_names: BareNames::Messages,
        added_members: AddedMembers::InScope,
        results: Results::Inferred,
        handler_path,
        is_public_name: |name| !name.starts_with('@'),
        ..Conventions::DEFAULT
    },
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| {
    prelude_in(&typescript::PLAIN, &SEMANTICS, include_str!("../../../queries/ruby/prelude.d.ts"))
});

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        root: Some(Root::OfAll("Object")),
        sequence: Some("Array"),
        element_member: Some("[]"),
        catch_all_member: Some("method_missing"),
        builtins: Some(include_str!("../../../queries/ruby/builtins.txt")),
        ..Standard::NONE
    },
    top_level: TopLevel::Global { family: "ruby", imports: Imports::Containers },
    scope: Scope::Messages,
    namespaces: Namespaces::Overlapping(TypeNames::Values),
    members: Members::Open(Parts::Extensions),
    class_name: ClassName::Object,
    construction: Construction::Initialiser("initialize"),
    inheritance: Inheritance {
        order: Linearization::LastFirst,
        bases: BaseList::Mixed,
        overriding: Overriding::Unrestricted,
    },
    calls: Calls {
        naming: Naming::CallsAlways,
        callable: Callable::Operator("call"),
        ..Calls::DEFAULT
    },
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,
    conformance: Conformance::Reopened,
    base_constructor: BaseConstructor::Inherited,
    ..Behaviour::DEFAULT
};

/// The folders that gems and test runners put on the load path.
const LOAD_PATH: &[&str] = &["", "lib", "test", "spec", "app"];

/// Rails: `Admin.UsersController.show` for `admin/users#show`.
fn handler_path(handler: &SpelledHandler) -> Option<String> {
    let of_resource = || Some((handler.resource.as_deref()?, handler.action));
    let (controller, action) = handler.action.split_once('#').or_else(of_resource)?;
    let folders = handler.modules.iter().chain([&controller]).flat_map(|path| path.split('/'));
    let modules: Vec<_> = folders.map(pascal_case).collect();
    Some(format!("{}Controller.{action}", modules.join(".")))
}

fn feature_key(path: &str) -> Key {
    Key::provided("ruby feature", paths::file_name(path))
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
            return Resolution::package("");
        }
        let wanted = [specifier.trim_end_matches(".rb"), ".rb"].concat();
        if wanted.starts_with('.') {
            return reader
                .file(&paths::join(paths::folder(&from.path), &wanted))
                .map_or(Resolution::Missing, Resolution::file);
        }
        let is_loaded = |path: &&String| {
            let root =
                path.strip_suffix(&wanted).filter(|root| root.is_empty() || root.ends_with('/'));
            root.is_some_and(|root| {
                LOAD_PATH.contains(&paths::file_name(root.trim_end_matches('/')))
            })
        };
        let found = paths::nearest(
            &from.path,
            reader.provider_paths(feature_key(&wanted)).iter().filter(is_loaded),
            |path| path,
        );
        found
            .and_then(|path| reader.provider(path))
            .map_or_else(|| Resolution::External(specifier.into()), Resolution::file)
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        add(feature_key(&file.path), 0);
    }

    /// An attribute is written under the name that it is read by.
    fn stand_in(&self, _class: DeclRef, name: &str) -> Option<StandIn> {
        name.strip_suffix('=')
            .filter(|name| name.ends_with(char::is_alphanumeric))
            .map(|name| StandIn::Member(name.to_owned()))
    }

    /// By custom, a module that is included extends the class with its `ClassMethods`.
    fn implied_base<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        base: Ty<'a>,
    ) -> Option<Ty<'a>> {
        if !matches!(base, Ty::Instance(module, _) if module.has(DeclFlags::MIXIN)) {
            return None;
        }
        let &methods = linker.member(file, base, "ClassMethods", Space::Type).decls().first()?;
        Some(Ty::Instance(methods, &[]))
    }

    fn distance<'a>(
        &self,
        _linker: &mut Linker<'a>,
        file: &'a SourceFile,
        decl: DeclRef<'a>,
    ) -> Option<u32> {
        distance_outside_tests(file, decl.file)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        (module == "ActiveRecord").then(|| [module, name].concat().into())
    }
}
