//! The words that `queries/` may use: roles and parts.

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
