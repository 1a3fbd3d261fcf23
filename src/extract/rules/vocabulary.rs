//! The words that `queries/` may use: roles and parts.

use super::FrameworkRole;
use crate::facts::{ClueKind, DeclKind, SiteRole, Usage};

/// What a node is: the capture on a pattern's root. [`role_named`] has the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Declares `@name`.
    Define(DeclKind),
    /// A statement around declarations, whose modifiers and type they share.
    Declaration,
    /// Its declarations belong to the one around it, and get its flags.
    Section,
    /// A getter or a setter of a property.
    Accessor,
    /// Sets flags on the declaration that it stands in or before.
    Modifier,
    /// A decorator, an annotation or an attribute of the next declaration.
    Decorator,
    /// Binds `@pattern`, with a `@type` and a default `@value`.
    Parameter,
    /// Its `@type` is a base of the type around it.
    Base(SiteRole),
    /// A `where` clause.
    Bound,
    /// The fields of a tuple struct.
    PositionalFields,
    /// A docstring.
    Doc,
    /// The package that the file is a part of.
    Package,
    /// Binds `@pattern` to `@value`, or to what `via` finds in that.
    Variable,
    /// Gives a name or a member a new `@value`.
    Assign,
    /// Says that each `@name` is not a local.
    Outer,
    /// A case of a type switch, in whose body the subject has that type.
    Narrow,
    /// An `if`, a ternary or an `&&`, whose `@condition` holds in its `@body`.
    Conditional,
    /// A part of a condition.
    Test(TestRole),
    /// Its `@value` is the subject of the patterns inside it, and it is worth any `@item`.
    Match,
    /// In its `@body`, a bare name can be a member of each `@value`.
    With,
    /// `if let name = value, ...`
    Unwrapping,
    /// Its `@value` is a result of the function.
    Return,
    /// Passes values to the block that a method was given.
    Yield,
    /// A scope.
    Block,
    /// A scope that may not run.
    Branch,
    /// The use of a name.
    Name,
    /// `@name` of `@object`.
    Member,
    /// A path of names.
    Qualified,
    /// Its children are types.
    TypeArguments,
    /// The parameter of a lambda that names none.
    Placeholder,
    /// The names in text that is no code by itself, such as the body of a macro.
    Words,
    /// The instance on which a method is called.
    This,
    /// The same, as one of its bases.
    Super,
    /// Calls `@callee`, or `@name` of `@object`, with `@arguments`.
    Call,
    /// Applies the operator `@name` to its `@object` and each `@item`.
    Operator,
    /// A struct literal.
    Construct,
    /// An argument or a field with a `@name` and a `@value`.
    Keyword,
    /// `{ name }` in an object literal.
    Shorthand,
    /// Passes the items of its `@value`.
    Spread,
    /// Is worth its `@type`, `@value` or `@item`, or what `via` finds in that.
    Value,
    /// Type arguments on a type or a function.
    Applied,
    /// An index that is written as a number.
    Element,
    /// A type as a value.
    ClassOf,
    /// An instance of a prelude type, made of each `@item`.
    Builtin,
    /// A call of a prelude function that stands for an operator or a macro.
    Intrinsic,
    /// Holds each `@item` at its place.
    Tuple,
    /// Is worth any `@item`.
    Union,
    /// `null` and its like.
    Nothing,
    /// Is not walked.
    Skip,
    /// Text that is parsed again as code.
    Embedded,
    Import(ImportRole),
    /// A part of a pattern that takes a value apart.
    Bind(BindRole),
    Layout(Layout),
    Framework(FrameworkRole),
    Text(TextRole),
    Run(RunRole),
    Result(ResultRole),
    /// Says something of the file's tests. Its text is the rule's `name`, or with `text` its own.
    Clue(ClueKind),
    Path(PathRole),
}

/// How a node makes the path of a file: its `@item`s with slashes between them, or as its
/// `template` says. A `@module` among them stands for the folder of that package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathRole {
    /// The path is its value.
    Build,
    /// It is worth any of them.
    Either,
    /// It opens the file there.
    Read,
    /// It goes through the files that fit.
    List,
    /// A directive whose further words are paths beside its file.
    Embed,
}

/// What a node does with the result of the call that is its `@item`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultRole {
    /// Waits for it, as for a promise.
    Awaited,
    Dropped,
    /// Hands it on whole, however many values it has.
    Forwarded,
    /// The same, as the results of its function, whose number is fixed.
    Returned,
    /// Takes one value for each `@name`, or for each child of the `@pattern`.
    Taken,
}

/// What a node does when it runs, beside its role as code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunRole {
    /// Its children run from top to bottom when the file is loaded.
    Statements,
    /// One of those that only a program or a type checker reads.
    Script,
    /// One that says how the file is to be read.
    Directive,
    /// One that concerns only annotations.
    TypeDirective,
    /// Keeps later patterns from the node.
    Inert,
    /// Does so with each `@item`, and with all in its `@body`. The result of its `@callee` is called.
    Use(Usage),
    /// Runs the function `@body` where it stands.
    AtOnce,
    /// Changes its `@object`, or gives the variable `@name` another value.
    Write,
    /// Calls `@callee` for an effect.
    Discard,
    /// Applies `@callee` to a declaration.
    Decorate,
    /// Calls something that has no name, or each `@item`.
    CallValue,
    /// Reads the member of `@object` whose name is the text `@path`.
    Compute,
    /// The same, and calls it.
    Dispatch,
    /// Goes through the members of `@object`.
    Enumerate,
    /// Wants the names that start with `@path`, if its function goes through members.
    Prefix,
    /// Makes a table of all that its file declares.
    Own,
    /// The folder of the package `@object`, or of its own.
    Folder,
    /// The classes that derive from `@object`.
    Heirs,
    /// The documentation of `@object`, or of its file.
    Doc,
    /// Sets some documentation, so what its function reads of that, it only copies.
    SetDoc,
    /// Every word in it may be a use.
    Words,
    /// No word in it is one.
    Prose,
}

/// How a node spells a string, beside its role as code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextRole {
    /// Each `@label` as it is written and each `@item` by its value, in a row or as its `template`
    /// says. With neither, it is a literal.
    Joined,
    /// Its `@path`, with an `@item` for each `%s` or `{}`.
    Format,
    /// Any of its `@item`s.
    Either,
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
    /// Imports that start with `@name` lead to the path that the strings in `@value` spell.
    PathAlias,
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
        "operator" => Operator,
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
        "import.alias" => Import(ImportRole::PathAlias),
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
        "route.action" => Framework(FrameworkRole::Action),
        "route.group" => Framework(FrameworkRole::Group),
        "route.router" => Framework(FrameworkRole::Router),
        "route.mount" => Framework(FrameworkRole::Mount),
        "event.listener" => Framework(FrameworkRole::Listener),
        "event.emit" => Framework(FrameworkRole::Emit),
        "hand_over" => Framework(FrameworkRole::HandOver),
        "channel.send" => Framework(FrameworkRole::Send),
        "channel.serve" => Framework(FrameworkRole::Serve),
        "generate" => Framework(FrameworkRole::Generate),
        "named" => Framework(FrameworkRole::Named),
        "contract.implementation" => Framework(FrameworkRole::Implementation),
        "string" => Text(TextRole::Joined),
        "string.format" => Text(TextRole::Format),
        "string.either" => Text(TextRole::Either),
        "path.build" => Path(PathRole::Build),
        "path.either" => Path(PathRole::Either),
        "path.read" => Path(PathRole::Read),
        "path.list" => Path(PathRole::List),
        "path.embed" => Path(PathRole::Embed),
        "run.statements" => Run(RunRole::Statements),
        "run.script" => Run(RunRole::Script),
        "run.directive" => Run(RunRole::Directive),
        "run.type_directive" => Run(RunRole::TypeDirective),
        "run.inert" => Run(RunRole::Inert),
        "run.passed" => Run(RunRole::Use(Usage::Passed)),
        "run.returned" => Run(RunRole::Use(Usage::Returned)),
        "run.inspected" => Run(RunRole::Use(Usage::Inspected)),
        "run.type" => Run(RunRole::Use(Usage::Type)),
        "run.listed" => Run(RunRole::Use(Usage::Listed)),
        "run.stored" => Run(RunRole::Use(Usage::Stored)),
        "run.at_once" => Run(RunRole::AtOnce),
        "run.member" => Run(RunRole::Use(Usage::Member)),
        "run.write" => Run(RunRole::Write),
        "run.discard" => Run(RunRole::Discard),
        "run.decorate" => Run(RunRole::Decorate),
        "run.call_value" => Run(RunRole::CallValue),
        "run.compute" => Run(RunRole::Compute),
        "run.dispatch" => Run(RunRole::Dispatch),
        "run.enumerate" => Run(RunRole::Enumerate),
        "run.prefix" => Run(RunRole::Prefix),
        "run.own" => Run(RunRole::Own),
        "run.folder" => Run(RunRole::Folder),
        "run.heirs" => Run(RunRole::Heirs),
        "run.doc" => Run(RunRole::Doc),
        "run.set_doc" => Run(RunRole::SetDoc),
        "run.words" => Run(RunRole::Words),
        "run.prose" => Run(RunRole::Prose),
        "result.awaited" => Result(ResultRole::Awaited),
        "result.dropped" => Result(ResultRole::Dropped),
        "result.forwarded" => Result(ResultRole::Forwarded),
        "result.returned" => Result(ResultRole::Returned),
        "result.taken" => Result(ResultRole::Taken),
        "clue.tests" => Clue(ClueKind::Tests),
        "clue.shared_setup" => Clue(ClueKind::SharedSetup),
        "clue.runs_whole" => Clue(ClueKind::RunsWhole),
        "clue.searches" => Clue(ClueKind::Searches),
        "clue.conditional" => Clue(ClueKind::Conditional),
        "clue.output" => Clue(ClueKind::Output),
        "clue.directive" => Clue(ClueKind::Directive),
        "clue.runner" => Clue(ClueKind::Runner),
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
    /// Text that counts as it is written, not by its value.
    Label,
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
        "label" => Label,
        _ if name.starts_with('_') => Ignored,
        _ if name.starts_with("check") => Checked,
        _ => return None,
    })
}
