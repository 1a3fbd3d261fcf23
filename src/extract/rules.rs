//! The vocabulary of `queries/`, and the tables that find a node's rule by its kind.

use super::Syntax;
use crate::facts::{DeclFlags, DeclKind, ParameterFlags, SiteRole};
use crate::syntax::{Captures, Grammar, NodeId, Pattern, SourceTree, parse_patterns};

/// What a node is: the capture on a pattern's root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Define(DeclKind),
    Declaration,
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
    Return,
    Block,
    Branch,
    Name,
    Member,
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

fn role_named(label: &str) -> Option<Role> {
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
        "return" => Return,
        "block" => Block,
        "branch" => Branch,
        "use" => Name,
        "member" => Member,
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
    /// `@_anything`: not walked.
    Ignored,
    /// `@check.anything`: only there for a predicate, and walked as usual.
    Checked,
}

fn part_named(name: &str) -> Option<Part> {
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
        _ if name.starts_with('_') => Ignored,
        _ if name.starts_with("check") => Checked,
        _ => return None,
    })
}

bitflags::bitflags! {
    /// Switches of a rule, set like [`DeclFlags`] and [`ParameterFlags`].
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Options: u32 {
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
        /// A keyword names a field of the expected type; a parameter also declares a field.
        const FIELD = 1 << 5;
        /// The name is not an edge.
        const QUIET = 1 << 6;
        /// A call's children are the fields of its one argument, as in JSX.
        const PROPS = 1 << 7;
        /// A call runs the constructor of what it names, as `super(...)` does.
        const CHAINED = 1 << 8;
        /// The member is a function, although it is not called here.
        const CALLABLE = 1 << 9;
        /// The variable takes its value from the enclosing `@match`.
        const SUBJECT = 1 << 10;
        /// The variable is a local even at the top of a file.
        const LOCAL = 1 << 11;
        /// Embedded code declares into the scope around it.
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
        /// The callee is a member of the type that the context expects.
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
    }
}

pub struct Rule {
    pub pattern: Pattern<Part>,
    pub role: Role,
    pub is_type: bool,
    pub flags: DeclFlags,
    pub parameter_flags: ParameterFlags,
    pub options: Options,
    /// A fixed name: of a declaration, a prelude type or function, or a module.
    pub name: &'static str,
    /// Steps that are applied to the value: `a` is a member, `a()` a call of it, `a?` the member
    /// if there is one, `()` a call, `a|b` whichever is known, and `*` the items of a collection.
    pub via: &'static str,
}

impl Rule {
    fn new(pattern: Pattern<Part>, is_type: bool) -> Result<Self, String> {
        let role = role_named(pattern.label).ok_or(format!("unknown role @{}", pattern.label))?;
        let (mut flags, mut parameter_flags, mut options) =
            <(DeclFlags, ParameterFlags, Options)>::default();
        let (mut name, mut via) = ("", "");
        for &(key, value) in &pattern.properties {
            let constant = key.to_ascii_uppercase();
            if let Some(flag) = DeclFlags::from_name(&constant) {
                flags |= flag;
            } else if let Some(flag) = ParameterFlags::from_name(&constant) {
                parameter_flags |= flag;
            } else if let Some(option) = Options::from_name(&constant) {
                options |= option;
            } else {
                match key {
                    "name" => name = value,
                    "via" => via = value,
                    _ => return Err(format!("unknown property {key}")),
                }
            }
        }
        Ok(Self { pattern, role, is_type, flags, parameter_flags, options, name, via })
    }
}

/// A rule with the nodes that it captured.
#[derive(Clone)]
pub struct Match<'r> {
    pub rule: &'r Rule,
    pub node: NodeId,
    pub captures: Captures<Part>,
}

impl Match<'_> {
    pub fn get(&self, part: Part) -> Option<NodeId> {
        self.all(part).next()
    }

    pub fn all(&self, part: Part) -> impl Iterator<Item = NodeId> {
        self.captures.iter().filter(move |capture| capture.0 == part).map(|capture| capture.1)
    }

    pub fn has(&self, option: Options) -> bool {
        self.rule.options.contains(option)
    }
}

#[derive(Clone, Copy)]
pub enum Table {
    Code,
    Types,
    Bindings,
    Tests,
    Layout,
}

pub struct Rules {
    pub grammar: Grammar,
    pub rules: Vec<Rule>,
    /// For each node kind and each [`Table`], the rules to try in order.
    by_kind: Vec<[Vec<u16>; 5]>,
}

impl Rules {
    pub fn compile(syntax: &Syntax) -> Result<Self, String> {
        let language = (syntax.grammar)();
        let mut by_kind = vec![<[Vec<u16>; 5]>::default(); language.node_kind_count()];
        let mut rules = Vec::new();
        let code = syntax.code_queries.iter().map(|&text| (text, false));
        for (text, is_type) in code.chain([(syntax.type_query, true)]) {
            for pattern in parse_patterns(&language, text, part_named)? {
                let rule = Rule::new(pattern, is_type)?;
                let table = match rule.role {
                    Role::Test(_) => Table::Tests,
                    Role::Bind(_) => Table::Bindings,
                    Role::Layout(_) => Table::Layout,
                    _ if is_type => Table::Types,
                    _ => Table::Code,
                };
                for kind in rule.pattern.root.kinds() {
                    by_kind[usize::from(kind)][table as usize].push(rules.len() as u16);
                }
                rules.push(rule);
            }
        }
        Ok(Self { grammar: Grammar::new(language), rules, by_kind })
    }

    #[inline]
    pub fn find(&self, table: Table, tree: &SourceTree, node: NodeId) -> Option<Match<'_>> {
        let candidates = &self.by_kind.get(usize::from(tree.kind(node)))?[table as usize];
        candidates.iter().find_map(|&index| {
            let rule = &self.rules[usize::from(index)];
            Some(Match { rule, node, captures: rule.pattern.captures_at(tree, node)? })
        })
    }
}
