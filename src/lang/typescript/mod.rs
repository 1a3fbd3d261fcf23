//! TypeScript and JavaScript. JavaScript is read with the TSX grammar, which also takes JSX and
//! most Flow annotations.

mod conventions;
mod manifests;
#[cfg(any(feature = "svelte", feature = "vue"))]
mod markup;
mod repair;
mod resolver;
#[cfg(feature = "svelte")]
pub mod svelte;
pub mod testing;
pub mod vendoring;
#[cfg(feature = "vue")]
pub mod vue;

use std::borrow::Cow;
use std::sync::LazyLock;

use super::{Language, load_prelude};
use crate::base::paths;
use crate::extract::{Conventions, Locals, Namesakes, Results, Syntax};
use crate::facts::{DeclFlags, DeclKind, GLOBAL_MODULE, Space};
use crate::lang::behaviour::{BaseConstructor, Behaviour, OwnFunctions, Packaging, Typing};
use crate::link::policy::{
    Arity, Awaiting, Callable, Calls, Construction, Members, ModuleRules, Overloads, Semantics,
    Standard, TopLevel, Types,
};
use crate::link::{DeclRef, Key, Linker, Lookup, Reader, Resolution, SourceFile};
pub use manifests::MANIFESTS;

pub static TYPESCRIPT: Language = Language {
    interpreters: &["deno", "bun", "tsx", "ts-node"],
    may_be_minified: true,
    ..Language::new("typescript", &["ts", "mts", "cts"], &PLAIN, &SEMANTICS, &BEHAVIOUR)
};
pub static TSX: Language = Language::new("tsx", &["tsx"], &WITH_JSX, &SEMANTICS, &BEHAVIOUR);
pub static JAVASCRIPT: Language = Language {
    interpreters: &["node", "nodejs"],
    may_be_minified: true,
    ..Language::new("javascript", &["js", "jsx", "mjs", "cjs"], &WITH_JSX, &SEMANTICS, &BEHAVIOUR)
};

const IMPORTS: &str = include_str!("../../../queries/typescript/imports.scm");
const DEFINITIONS: &str = include_str!("../../../queries/typescript/definitions.scm");
const EXPRESSIONS: &str = include_str!("../../../queries/typescript/expressions.scm");
const JSX: &str = include_str!("../../../queries/typescript/jsx.scm");
const ANGLE_CASTS: &str = include_str!("../../../queries/typescript/angle_casts.scm");
const FRAMEWORKS: &str = include_str!("../../../queries/typescript/frameworks.scm");
const TYPES: &str = include_str!("../../../queries/typescript/types.scm");

const CONVENTIONS: Conventions = Conventions {
    locals: Locals::Hoisted,
    namesakes: Namesakes::OneImplementation,
    results: Results::InferredOrPromised("Promise"),
    wildcard: None,
    repair: Some(repair::repair),
    ..Conventions::DEFAULT
};

pub static PLAIN: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    &[IMPORTS, DEFINITIONS, EXPRESSIONS, ANGLE_CASTS, FRAMEWORKS],
    TYPES,
    CONVENTIONS,
);
static WITH_JSX: Syntax = Syntax::new(
    || tree_sitter_typescript::LANGUAGE_TSX.into(),
    &[IMPORTS, DEFINITIONS, EXPRESSIONS, JSX, FRAMEWORKS],
    TYPES,
    CONVENTIONS,
);

static PRELUDE: LazyLock<SourceFile> = LazyLock::new(|| {
    load_prelude(&TYPESCRIPT, include_str!("../../../queries/typescript/prelude.d.ts"))
});

static SEMANTICS: Semantics = Semantics {
    standard: Standard {
        sequence: Some("Array"),
        function: Some("Function"),
        record: Some("Record"),
        element_member: Some("__index"),
        catch_all_member: Some("__index"),
        builtins: Some(include_str!("../../../queries/typescript/builtins.txt")),
        ..Standard::NONE
    },
    top_level: TopLevel::Exports { declaration_suffix: Some(".d.ts") },
    members: Members::Assigned,
    overloads: Overloads::InOrder { scalars: &[&["String"], &["primitive"]] },
    construction: Construction::Initialiser("constructor"),
    calls: Calls {
        callable: Callable::Operator("__call"),
        arity: Arity::UndecoratedIn(is_typed),
        ..Calls::DEFAULT
    },
    types: Types { awaiting: Awaiting::Repeatedly, ..Types::DEFAULT },
    frameworks: conventions::FRAMEWORKS,
    ..Semantics::new(&Modules, || &PRELUDE)
};

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,

    packaging: Packaging::Exporting,
    base_constructor: BaseConstructor::Inherited,
    is_public_unmarked: |member| !member.starts_with('#'),
    own_functions: Some(OwnFunctions::UNDERSCORED),
    layout_names: &["index"],
    ..Behaviour::DEFAULT
};

struct Modules;

impl ModuleRules for Modules {
    fn resolve<'a>(
        &self,
        reader: &mut Reader<'a>,
        from: &'a SourceFile,
        specifier: &str,
    ) -> Resolution {
        resolver::resolve(reader, from, specifier)
    }

    fn folder_entry(&self) -> Option<&'static str> {
        Some("index")
    }

    fn provide(&self, file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
        conventions::provide_auto_imports(file, add);
        let is_script = is_ambient_script(file);
        for decl in file.decls().skip(1).filter(|&decl| is_global(decl, is_script)) {
            add(Key::provided(GLOBAL_MODULE, decl.name()), 0);
        }
    }

    fn ambient<'a>(
        &self,
        linker: &mut Linker<'a>,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        // A global interface of a standard name only adds members, and is found as an extension.
        if PRELUDE.facts.names.find(name).is_some() && name.starts_with(char::is_uppercase) {
            return Lookup::Missing;
        }
        let providers = linker.reader.providers(Key::provided(GLOBAL_MODULE, name));
        let Some(provider) = paths::nearest(&file.path, providers, |provider| &provider.path)
        else {
            return conventions::auto_import(linker, file, name, space);
        };
        let mut decls = linker.reader.named(provider, name);
        decls.retain(|&mut decl| is_global(decl, true));
        linker.follow(&decls, space)
    }

    /// The default import of a CommonJS module is the module itself.
    fn implicit_member<'a>(
        &self,
        linker: &mut Linker<'a>,
        module: DeclRef<'a>,
        name: &'a str,
        _space: Space,
    ) -> Lookup<'a> {
        let is_interop = name == "default"
            && !is_typed(&module.file.path)
            && linker.reader.children_named(module, crate::facts::WHOLE_MODULE).is_empty();
        if is_interop { Lookup::Value(crate::link::Ty::Module(module)) } else { Lookup::Missing }
    }

    fn is_component(&self, file: &SourceFile) -> bool {
        conventions::is_component(&file.path)
    }

    fn prelude_name<'a>(&self, module: &str, name: &'a str) -> Option<Cow<'a, str>> {
        let is_react = matches!(module, "react" | "react.default" | "React");
        let is_known =
            is_react && name != "Ref" || matches!(module, "preact/hooks" | "preact/compat" | "vue");
        is_known.then_some(name.into())
    }
}

fn is_typed(path: &str) -> bool {
    [".ts", ".tsx", ".mts", ".cts"].iter().any(|extension| path.ends_with(extension))
}

/// A declaration file with no import or export declares into the global scope.
fn is_ambient_script(file: &SourceFile) -> bool {
    let is_modular = |decl: DeclRef| {
        decl.parent().kind() == DeclKind::File
            && (decl.kind() == DeclKind::Alias || decl.has(DeclFlags::EXPORTED))
    };
    file.only_declares() && !file.decls().any(is_modular)
}

fn is_global(decl: DeclRef, is_script: bool) -> bool {
    decl.decl().is_symbol()
        && (decl.parent().name() == GLOBAL_MODULE
            || (is_script && decl.parent().kind() == DeclKind::File))
}
