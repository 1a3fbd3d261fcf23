//! The words that `queries/` may use: roles, parts and options.

use super::FrameworkRole;
use crate::facts::{DeclKind, SiteRole};

/// What a node is: the capture on a pattern's root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Define(DeclKind),
    Declaration,
    Section,
    Accessor,
    Modifier,
    Decorator,
    Parameter,
    Base(SiteRole),
    Bound,
    PositionalFields,
    Doc,
    Package,
    Variable,
    Assign,
    Outer,
    Narrow,
    Conditional,
    Test(TestRole),
    Match,
    With,
    Unwrapping,
    Return,
    Yield,
    Block,
    Branch,
    Name,
    Member,
    Qualified,
    TypeArguments,
    Placeholder,
    Words,
    This,
    Super,
    Call,
    Construct,
    Keyword,
    Shorthand,
    Spread,
    Value,
    Applied,
    Element,
    ClassOf,
    Builtin,
    Intrinsic,
    Tuple,
    Union,
    Nothing,
    Skip,
    Embedded,
    Import(ImportRole),
    Bind(BindRole),
    Layout(Layout),
    Framework(FrameworkRole),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportRole {
    From,
    /// Each item is a path to import, unless it has a role of its own.
    Paths,
    /// Each item is a module to import whole.
    Modules,
    Name,
    Whole,
    All,
    Submodule,
    Export,
    PublicNames,
    CurrentModule,
    ParentModule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindRole {
    Name,
    Sequence,
    Member,
    Variant,
    Wrapped,
}

/// What a condition says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestRole {
    /// That `@name` has a `@type`, or passes the guard `@callee`.
    Is,
    Not,
    And,
    Or,
    Same,
}

/// How a node counts towards a token hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Ignore,
    /// Only its named children count, as with redundant parentheses.
    Transparent,
    /// Its text counts exactly.
    Verbatim,
    /// Its words count, but not the spaces between them.
    Prose,
    /// Its text counts exactly, but for the quotes around it.
    Unquoted,
    /// Tokens with no grammar: all count, but for a comma before a closing bracket.
    Tokens,
}

pub fn role_named(label: &str) -> Option<Role> {
    use Role::*;
    Some(match label {
        "define.module" => Define(DeclKind::Module),
        "define.class" => Define(DeclKind::Class),
        "define.struct" => Define(DeclKind::Struct),
        "define.interface" => Define(DeclKind::Interface),
        "define.enum" => Define(DeclKind::Enum),
        "define.newtype" => Define(DeclKind::NewType),
        "define.type" => Define(DeclKind::TypeAlias),
        "define.record" => Define(DeclKind::Record),
        "define.impl" => Define(DeclKind::Impl),
        "define.generic" => Define(DeclKind::Generic),
        "define.function" => Define(DeclKind::Function),
        "define.variable" => Define(DeclKind::Variable),
        "define.macro" => Define(DeclKind::Macro),
        "define.test" => Define(DeclKind::Test),
        "declaration" => Declaration,
        "section" => Section,
        "accessor" => Accessor,
        "modifier" => Modifier,
        "decorator" => Decorator,
        "parameter" => Parameter,
        "extends" => Base(SiteRole::Extends),
        "implements" => Base(SiteRole::Implements),
        "bound" => Bound,
        "positional_fields" => PositionalFields,
        "doc" => Doc,
        "package" => Package,
        "variable" => Variable,
        "assign" => Assign,
        "outer" => Outer,
        "narrow" => Narrow,
        "conditional" => Conditional,
        "test.is" => Test(TestRole::Is),
        "test.not" => Test(TestRole::Not),
        "test.and" => Test(TestRole::And),
        "test.or" => Test(TestRole::Or),
        "test.same" => Test(TestRole::Same),
        "match" => Match,
        "with" => With,
        "unwrapping" => Unwrapping,
        "return" => Return,
        "yield" => Yield,
        "block" => Block,
        "branch" => Branch,
        "use" => Name,
        "member" => Member,
        "qualified" => Qualified,
        "type_list" => TypeArguments,
        "placeholder" => Placeholder,
        "words" => Words,
        "this" => This,
        "super" => Super,
        "call" => Call,
        "construct" => Construct,
        "keyword" => Keyword,
        "shorthand" => Shorthand,
        "spread" => Spread,
        "forward" => Value,
        "applied" => Applied,
        "element" => Element,
        "class_of" => ClassOf,
        "builtin" => Builtin,
        "intrinsic" => Intrinsic,
        "tuple" => Tuple,
        "union" => Union,
        "nothing" => Nothing,
        "skip" => Skip,
        "embedded" => Embedded,
        "import" => Import(ImportRole::From),
        "import.paths" => Import(ImportRole::Paths),
        "import.modules" => Import(ImportRole::Modules),
        "import.name" => Import(ImportRole::Name),
        "import.whole" => Import(ImportRole::Whole),
        "import.all" => Import(ImportRole::All),
        "import.submodule" => Import(ImportRole::Submodule),
        "export" => Import(ImportRole::Export),
        "export.names" => Import(ImportRole::PublicNames),
        "module.current" => Import(ImportRole::CurrentModule),
        "module.parent" => Import(ImportRole::ParentModule),
        "bind.name" => Bind(BindRole::Name),
        "bind.sequence" => Bind(BindRole::Sequence),
        "bind.member" => Bind(BindRole::Member),
        "bind.variant" => Bind(BindRole::Variant),
        "bind.wrapped" => Bind(BindRole::Wrapped),
        "route" => Framework(FrameworkRole::Route),
        "route.resource" => Framework(FrameworkRole::Resource),
        "route.group" => Framework(FrameworkRole::Group),
        "route.router" => Framework(FrameworkRole::Router),
        "route.mount" => Framework(FrameworkRole::Mount),
        "event.listener" => Framework(FrameworkRole::Listener),
        "event.emit" => Framework(FrameworkRole::Emit),
        "layout.ignore" => Layout(self::Layout::Ignore),
        "layout.transparent" => Layout(self::Layout::Transparent),
        "layout.verbatim" => Layout(self::Layout::Verbatim),
        "layout.prose" => Layout(self::Layout::Prose),
        "layout.unquoted" => Layout(self::Layout::Unquoted),
        "layout.tokens" => Layout(self::Layout::Tokens),
        _ => return None,
    })
}

/// A capture below the root. A captured node is left to its rule; the other children are walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Name,
    Alias,
    Source,
    Pattern,
    Type,
    Value,
    Body,
    /// A value or a type, whichever the root is.
    Item,
    Object,
    Path,
    Callee,
    Arguments,
    TypeArguments,
    Parameters,
    Results,
    Receiver,
    Trait,
    Condition,
    /// The anonymous function or class that a declaration gives its name to.
    Definition,
    Generic,
    /// A closure after a call's parentheses, or a further list of parameters.
    Trailing,
    /// The type that a function extends.
    Extended,
    /// What is left out: of an import, or of a resource's routes.
    Except,
    /// The only actions that a resource has.
    Only,
    /// An HTTP method.
    Method,
    /// A string that names a handler, and the class that has it.
    Action,
    Controller,
    /// A string that names a module of routes, or a namespace of controllers.
    Module,
    /// The name of an event.
    Event,
    /// `@_anything`: not walked.
    Ignored,
    /// `@check.anything`: only there for a predicate, and walked as usual.
    Checked,
}

pub fn part_named(name: &str) -> Option<Part> {
    use Part::*;
    Some(match name {
        "name" => Name,
        "alias" => Alias,
        "source" => Source,
        "pattern" => Pattern,
        "type" => Type,
        "value" => Value,
        "body" => Body,
        "item" => Item,
        "object" => Object,
        "path" => Path,
        "callee" => Callee,
        "arguments" => Arguments,
        "type_arguments" => TypeArguments,
        "parameters" => Parameters,
        "results" => Results,
        "receiver" => Receiver,
        "trait" => Trait,
        "condition" => Condition,
        "definition" => Definition,
        "generic" => Generic,
        "trailing" => Trailing,
        "extended" => Extended,
        "except" => Except,
        "only" => Only,
        "method" => Method,
        "action" => Action,
        "controller" => Controller,
        "module" => Module,
        "event" => Event,
        _ if name.starts_with('_') => Ignored,
        _ if name.starts_with("check") => Checked,
        _ => return None,
    })
}

bitflags::bitflags! {
    /// Switches of a rule, set like `DeclFlags` and `ParameterFlags`.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Options: u64 {
        /// The node opens a scope for locals.
        const SCOPED = 1;
        /// A block is worth its last expression.
        const TAIL = 1 << 1;
        /// The declaration is no symbol.
        const HIDDEN = 1 << 2;
        /// The declaration is no symbol if it belongs to a literal inside a function.
        const MINOR = 1 << 3;
        /// Each item is a type argument of its own, instead of all being merged into one.
        const EACH = 1 << 4;
        /// The keyword names a field of the expected type.
        const FIELD = 1 << 5;
        /// The name is not an edge.
        const QUIET = 1 << 6;
        /// A call's children are the fields of its one argument, as in JSX.
        const PROPS = 1 << 7;
        /// The call runs the constructor of what it names, as `super(...)` does.
        const CHAINED = 1 << 8;
        /// The member is a function, although it is not called here.
        const CALLABLE = 1 << 9;
        /// The variable's value, or the object of a member or a call, is that of the `@match` around.
        const SUBJECT = 1 << 10;
        /// The variable is a local even at the top of a file, the name can only be that of a
        /// local, or the import is not passed on.
        const LOCAL = 1 << 11;
        /// The embedded code declares into the scope around it.
        const INLINE = 1 << 12;
        /// A parameter list takes only keyword arguments after this.
        const ENDS_POSITIONAL = 1 << 13;
        /// The function has a `this` that is not that of the class around it.
        const OWN_THIS = 1 << 14;
        /// Its `@branch` is an alternative to those of the statement around it.
        const CLAUSE = 1 << 15;
        /// An import's path starts at the root of all packages.
        const ROOTED = 1 << 16;
        /// As a member of an object literal, the function has that literal as `this`.
        const BINDS_THIS = 1 << 17;
        /// The node is a string, which may hold a name.
        const TEXT = 1 << 18;
        /// The member or the callee is one of the type that the context expects.
        const CONTEXTUAL = 1 << 19;
        /// Only a type checker reads it, so it does not run when the file is loaded.
        const ERASED = 1 << 20;
        /// What the condition binds is in sight only where it holds.
        const CONFINED = 1 << 21;
        /// The statement leaves the function.
        const EXITS = 1 << 22;
        /// The statement leaves one round of a loop.
        const JUMPS = 1 << 23;
        /// A constant without a value has the type of the one before.
        const REPEATS = 1 << 24;
        /// Inside a macro call, `{NAME}` in the string uses that name.
        const FORMATS = 1 << 25;
        /// The member is one of the instances of the class in whose body it stands.
        const OF_INSTANCES = 1 << 26;
        /// The modifier applies to the declarations that follow it.
        const STICKY = 1 << 27;
        /// These bases are searched after the others.
        const FALLBACK = 1 << 28;
        /// The names are the words of one selector.
        const SELECTOR = 1 << 29;
        /// The member, the callee or the parameter is one of `this`.
        const OF_THIS = 1 << 30;
        /// The declaration of a variable runs its type's constructor.
        const CONSTRUCTS = 1 << 31;
        /// The lambda has the receiver that its context gives it.
        const RECEIVES = 1 << 32;
        /// The member is assigned, and so has `=` after its name.
        const WRITES = 1 << 33;
        /// The package is a part of the one before.
        const NESTED = 1 << 34;
        /// Declarations in its header, such as nested routines, see its parameters.
        const PARAMETERS_FIRST = 1 << 35;
        /// The test holds where the name does not have the type.
        const NEGATED = 1 << 36;
        /// The name stands where only a protocol can, although a class may have it too.
        const PROTOCOL = 1 << 37;
        /// The name of the declaration is also read as its type.
        const NAMED_AFTER_TYPE = 1 << 38;
        /// Several patterns each take one element of the value.
        const UNPACKS = 1 << 39;
        /// The node is the source of the import, and also becomes a name for it.
        const BARE = 1 << 40;
        /// The parameter or the assignment also declares a field.
        const DECLARES_FIELD = 1 << 41;
        /// The name means its own spelling in Pascal case, as `rep-counter` does `RepCounter`.
        const PASCAL_CASE = 1 << 42;
        /// The member or the callee is that of the base class.
        const OF_SUPER = 1 << 43;
        /// The `@match` is worth the value that it inspects.
        const CASCADE = 1 << 44;
        /// The type's members stand beside its header, with no node around them.
        const BODILESS = 1 << 45;
        /// The pattern only wraps a name, as `*name` and `name[]` do.
        const DECLARATOR = 1 << 46;
        /// The `@value` is expected to have the type of the `@item`.
        const LIKE_ITEM = 1 << 47;
        /// The cases of the `@match` are a function of its subject.
        const LAMBDA = 1 << 48;
        /// Each variable reads the member of `this` whose name is its own after the `prefix`.
        const READERS = 1 << 49;
        /// An object or a callee that starts with a dot starts at the type that the node should have.
        const PASSES_CONTEXT = 1 << 50;
        /// The record has a `this` and a scope of its own, which a literal has not.
        const ANONYMOUS_CLASS = 1 << 51;
        /// The word means the current module only in a path, and in an import the path before it.
        const PATH_ONLY = 1 << 52;
    }
}
