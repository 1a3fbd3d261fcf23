//! Ruby. Every class is open, and a constant is in sight whether or not its file was required,
//! as it is with an autoloader.

pub mod erb;
mod modules;
mod rails;
mod reopened;
pub mod testing;
pub mod vendoring;
mod yard;

use std::sync::LazyLock;

use crate::extract::{AddedMembers, BareNames, Comments, Conventions, Results, Syntax, Untyped};
use crate::facts::Mentions;
use crate::lang::behaviour::{Behaviour, Typing};
use crate::lang::{Language, prelude_in, typescript};
use crate::link::SourceFile;
use crate::link::policy::{
    Arity, BaseList, Callable, Calls, Checks, ClassName, Construction, ForeignValues, Imports,
    Inheritance, Linearization, Members, Namespaces, Naming, Overriding, Parts, Privacy, Root,
    Scope, Semantics, Standard, TopLevel, TypeNames, Types,
};
use modules::Modules;

pub static RUBY: Language = Language {
    interpreters: &["ruby", "jruby"],
    ..Language::new("ruby", &["rb", "rake"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

/// The views that are Ruby as a whole.
pub static BUILDER: Language = Language {
    host: Some(&RUBY),
    ..Language::new("builder", &["builder", "jbuilder"], &SYNTAX, &SEMANTICS, &BEHAVIOUR)
};

static SYNTAX: Syntax =
    Syntax::new(|| tree_sitter_ruby::LANGUAGE.into(), QUERIES, TYPES, CONVENTIONS);

const QUERIES: &[&str] = &[
    include_str!("../../../queries/ruby/code.scm"),
    include_str!("../../../queries/ruby/frameworks.scm"),
    include_str!("../../../queries/ruby/rails.scm"),
    include_str!("../../../queries/ruby/active_record.scm"),
    include_str!("../../../queries/ruby/strings.scm"),
    include_str!("../../../queries/ruby/clues.scm"),
];
const TYPES: &str = include_str!("../../../queries/ruby/types.scm");

const CONVENTIONS: Conventions = Conventions {
    mentions: Mentions::Words,
    may_be_runner: |path| matches!(path, "minitest/autorun" | "minitest/spec" | "maxitest/autorun"),
    reflection: &["send", "public_send", "__send__"],
    loaders: &["require", "const_get", "constantize", "safe_constantize"],
    bare_names: BareNames::Messages,
    added_members: AddedMembers::InScope,
    results: Results::Inferred,
    untyped: Untyped::Presumed,
    comments: Comments::Hints,
    documented_types: Some(yard::types),
    handler_path: rails::routes::handler_path,
    route_name: Some(rails::routes::route_name),
    is_public_name: |name| !name.starts_with('@'),
    ..Conventions::DEFAULT
};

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
        arity: Arity::Likely,
        ..Calls::DEFAULT
    },
    types: Types { foreign_values: ForeignValues::Untyped { is_standard }, ..Types::DEFAULT },
    frameworks: rails::FRAMEWORKS,
    checks: Checks { privacy: Privacy::Receiver, gathers_keywords: true, ..Checks::DEFAULT },
    ..Semantics::new(&Modules, || &PRELUDE)
};

/// Whether a constant is one of the standard library, which hands back only what it is given.
fn is_standard(path: &str) -> bool {
    const CONSTANTS: &str = "ARGV Base64 Benchmark BigDecimal CGI CSV Class Comparable Date DateTime \
        Digest Dir ENV ERB Encoding Enumerable Enumerator File FileUtils Float Forwardable IO Integer \
        JSON Kernel Logger Math Module Mutex Net OpenSSL OptionParser Pathname Proc Process Random \
        Range Regexp STDERR STDOUT SecureRandom Set Singleton StringIO StringScanner Symbol Tempfile \
        Time Timeout URI YAML";
    let first = path.split('.').next().unwrap_or(path);
    first.ends_with("Error") || CONSTANTS.split(' ').any(|constant| constant == first)
}

static BEHAVIOUR: Behaviour = Behaviour {
    typing: Typing::Dynamic,
    definers: &[
        "define_method",
        "define_singleton_method",
        "class_eval",
        "module_eval",
        "instance_variable_set",
        "const_set",
        "included",
        "extend",
        "class_methods",
        "method_missing",
    ],
    ..Behaviour::DEFAULT
};
