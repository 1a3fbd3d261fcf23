//! The walk over a syntax tree: its state, and the dispatch from a node's role to its handler.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Conventions;

use super::declarations::definitions::Draft;
use super::declarations::modifiers::Modifiers;
use super::frameworks::{FrameworkState, Texts};
use super::locals::assignments::Assignment;
use super::locals::scopes::{ScopeKind, Scopes};
use super::outline::tokens::TokenSinks;
use super::rules::{ImportRole, Match, Options, Part, Role, Rules, Table};
use super::runtime::RuntimeState;
use crate::facts::{Case, Literal, Usage};
use crate::facts::{
    Decl, DeclFlags, DeclId, Detail, Expr, ExprId, NameId, NamesBuilder, Site, SiteRole, Space,
};
use crate::syntax::{NodeId, ParseFailure, SourceTree};

/// After a syntax error a node may be its own part, and its rule would be applied for ever.
const MAX_REENTRIES: u8 = 2;

pub struct Lowering<'a> {
    pub tree: SourceTree<'a>,
    pub rules: &'a Rules,
    pub conventions: Conventions,

    pub names: NamesBuilder<'a>,
    pub package: NameId,
    pub decls: Vec<Decl>,
    /// Beside each declaration, what only the outline needs.
    pub drafts: Vec<Draft>,
    pub details: FxHashMap<DeclId, Detail>,
    /// One entry for each occurrence. Compaction merges equal ones.
    pub exprs: Vec<Expr>,
    pub specifiers: FxHashMap<NameId, u32>,
    pub sites: Vec<Site>,
    pub implicit_sites: Vec<Site>,
    pub literals: Vec<Literal>,
    pub scopes: Scopes,
    pub sinks: TokenSinks,
    pub assignments: Vec<Assignment>,
    /// For a function and a position, the union that takes what the file passes there.
    pub argument_slots: FxHashMap<(DeclId, usize), ExprId>,
    /// The names that a module lists as public, if it has such a list.
    pub public_names: Option<Vec<NameId>>,

    pub frame: Frame,
    /// What has been seen of the declaration that is about to come.
    pub modifiers: Modifiers,
    /// The module that the import being read takes its names from.
    pub import_source: ExprId,
    /// What the innermost `@match` inspects, and the name it goes by.
    pub subject: (ExprId, Option<NodeId>),
    /// Members such as `self.item` whose type a condition has settled, by their text.
    pub narrowed_members: Vec<(&'a str, ExprId)>,
    pub last_constant_type: ExprId,
    /// What a `@placeholder` stands for in the argument being read, and whether one has been seen.
    pub placeholder: (ExprId, bool),
    /// The member of its expected type that the argument being read starts with, if it does.
    pub implicit_member: Option<NameId>,
    pub frameworks: FrameworkState<'a>,
    pub texts: Texts,
    pub runtime: RuntimeState<'a>,
    /// How many times the code being read has been parsed again.
    pub embedding: u32,
    /// The node whose rule is being applied, and how many of the rules around that are its own.
    reentries: (NodeId, u8),
    pub failure: Option<ParseFailure>,
}

/// The declaration that the walk is in.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub decl: DeclId,
    /// The innermost symbol.
    pub owner: DeclId,
    /// Where the linker starts to look for a name that no local binds.
    pub lookup_scope: DeclId,
    /// What `this` is an instance of.
    pub this: Option<DeclId>,
    pub is_static: bool,
    pub in_header: bool,
    pub in_function: bool,
    /// Unlike `in_function`, this leaves out decorators and default values.
    pub in_body: bool,
    /// What a `@section` or a sticky modifier gives the declarations directly in `decl`.
    pub section: DeclFlags,
    /// The type that those declarations extend.
    pub extended: ExprId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Value,
    Type,
    /// The left side of `a::b`, or of `a.B` in a type.
    Path,
}

/// What the parent of a node wants from it.
#[derive(Clone, Copy)]
pub struct Want {
    pub mode: Mode,
    pub space: Space,
    /// The type that the context gives it, from which a lambda's parameters get theirs.
    pub expected: ExprId,
}

impl Want {
    pub const VALUE: Self = Self::expecting(ExprId::ABSENT);
    pub const TYPE: Self = Self { mode: Mode::Type, space: Space::Type, expected: ExprId::ABSENT };
    pub const PATH: Self = Self { mode: Mode::Path, ..Self::TYPE };

    pub const fn expecting(expected: ExprId) -> Self {
        Self { mode: Mode::Value, space: Space::Value, expected }
    }
}

impl<'a> Lowering<'a> {
    pub fn new(tree: SourceTree<'a>, rules: &'a Rules, conventions: Conventions) -> Self {
        let mut exprs = Vec::with_capacity(tree.len() / 2);
        exprs.extend([Expr::Unknown, Expr::Unknown]);
        Self {
            tree,
            rules,
            conventions,
            names: NamesBuilder::default(),
            package: NameId::EMPTY,
            decls: Vec::new(),
            drafts: Vec::new(),
            details: FxHashMap::default(),
            exprs,
            specifiers: FxHashMap::default(),
            sites: Vec::new(),
            implicit_sites: Vec::new(),
            literals: Vec::new(),
            scopes: Scopes::new(),
            sinks: TokenSinks::default(),
            assignments: Vec::new(),
            argument_slots: FxHashMap::default(),
            public_names: None,
            frame: Frame::default(),
            modifiers: Modifiers::default(),
            import_source: ExprId::ABSENT,
            subject: (ExprId::UNKNOWN, None),
            narrowed_members: Vec::new(),
            last_constant_type: ExprId::ABSENT,
            placeholder: (ExprId::ABSENT, false),
            implicit_member: None,
            frameworks: FrameworkState::default(),
            texts: Texts::default(),
            runtime: RuntimeState::default(),
            embedding: 0,
            reentries: (NodeId::ROOT, 0),
            failure: None,
        }
    }

    pub fn lower_file(&mut self) -> Result<(), ParseFailure> {
        self.declare_file();
        self.lower_children(NodeId::ROOT, Want::VALUE);
        self.failure.map_or(Ok(()), Err)
    }

    /// Records what `node` declares and uses, and returns what it is worth.
    pub fn lower(&mut self, node: NodeId, want: Want) -> ExprId {
        let found = self.find_rule(node, want);
        self.lower_found(node, found, want)
    }

    pub fn lower_part(&mut self, found: &Match, part: Part, want: Want) -> ExprId {
        found.get(part).map_or(ExprId::ABSENT, |node| self.lower(node, want))
    }

    #[inline]
    pub fn find_rule(&self, node: NodeId, want: Want) -> Option<Match<'a>> {
        let (first, second) = match want.mode {
            Mode::Type => (Table::Types, Table::Code),
            Mode::Value | Mode::Path => (Table::Code, Table::Types),
        };
        self.rules
            .find(first, &self.tree, node)
            .or_else(|| self.rules.find(second, &self.tree, node))
    }

    #[inline]
    fn lower_found(&mut self, node: NodeId, found: Option<Match<'a>>, want: Want) -> ExprId {
        let value = if self.rules.has_any(Table::Framework, &self.tree, node)
            || !self.frameworks.is_idle()
        {
            self.lower_in_framework(node, found, want)
        } else {
            self.lower_code(node, found, want)
        };
        self.note_value(node, value)
    }

    pub fn lower_code(&mut self, node: NodeId, found: Option<Match<'a>>, want: Want) -> ExprId {
        let Some(found) = found else {
            // In a type, a node without a rule is decoration, such as `&` or parentheses.
            return match want.mode {
                Mode::Type => self.lower_children(node, want).or(ExprId::UNKNOWN),
                Mode::Value | Mode::Path => {
                    self.lower_children(node, Want::VALUE);
                    ExprId::UNKNOWN
                }
            };
        };
        let outer_scope = found.has(Options::SCOPED).then(|| self.scopes.enter(ScopeKind::Block));
        if found.has(Options::FORMATS) && self.embedding > 0 {
            self.note_format_arguments(node);
        }
        if found.has(Options::TEXT) {
            self.note_text(node);
        }
        let in_body = self.frame.in_body;
        self.frame.in_body |= found.has(Options::ERASED);
        let outer = self.reentries;
        self.reentries = (node, if outer.0 == node { outer.1 + 1 } else { 0 });
        let value = if self.reentries.1 > MAX_REENTRIES {
            ExprId::UNKNOWN
        } else {
            self.apply(&found, if found.rule.is_type { Want::TYPE } else { want })
        };
        self.reentries = outer;
        self.frame.in_body = in_body;
        if let Some(outer_scope) = outer_scope {
            self.scopes.leave(outer_scope);
        }
        if found.rule.is_type && want.mode == Mode::Path { self.class_of(value) } else { value }
    }

    fn apply(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        match found.rule.role {
            Role::Define(kind) => return self.define(found, kind, want),
            Role::Variable => return self.variable(found, want),
            Role::Assign => return self.assign(found),
            Role::Conditional => return self.conditional(found, want),
            Role::Match => return self.match_on(found, want),
            Role::With => return self.with_receiver(found),
            Role::Unwrapping => self.unwrapping(found),
            Role::Qualified => return self.qualified(found, want),
            Role::Placeholder => return self.use_placeholder(),
            Role::Words => self.words(found),
            Role::TypeArguments => drop(self.lower_list(Some(found.node), Want::TYPE)),
            Role::Section => self.section(found),
            Role::Accessor => self.accessor(found),
            Role::Block => return self.block(found, want),
            Role::Branch => return self.branch(found, want),
            Role::Name => return self.name_use(found, want),
            Role::Member => return self.member(found, want),
            Role::This => return self.this_use(found, want),
            Role::Super => return self.super_instance(found),
            Role::Call => return self.call(found, want),
            Role::Operator => return self.operator(found),
            Role::Construct => return self.construct(found, want),
            Role::Keyword => return self.keyword(found, want),
            Role::Shorthand => return self.shorthand(found),
            Role::Spread => return self.spread(found),
            Role::Value => return self.forward(found, want),
            Role::Applied => return self.applied(found, want),
            Role::Element => return self.element(found),
            Role::ClassOf => return self.class_literal(found),
            Role::Builtin | Role::Intrinsic | Role::Tuple | Role::Union => {
                return self.compound(found, want);
            }
            Role::Nothing => return self.push(Expr::Nothing),
            Role::Embedded => return self.embedded(found, want),
            Role::Import(ImportRole::CurrentModule) if self.is_plain_name(found, want) => {
                return self.name_use(found, want);
            }
            Role::Import(role) => return self.import(found, role),
            Role::Declaration => self.declaration(found),
            Role::Modifier | Role::Decorator => self.modifier(found),
            Role::Parameter => self.lower_rest(found, Want::VALUE),
            Role::Base(role) => self.base(found, role),
            Role::Bound => self.bound(found),
            Role::PositionalFields => self.positional_fields(found),
            Role::Doc => self.doc(found),
            Role::Package => self.package_clause(found),
            Role::Outer => self.outer(found),
            Role::Narrow => return self.narrow(found),
            Role::Yield => return self.yield_to_block(found, want),
            Role::Return => self.return_value(found),
            Role::Skip
            | Role::Test(_)
            | Role::Bind(_)
            | Role::Layout(_)
            | Role::Framework(_)
            | Role::Run(_)
            | Role::Result(_)
            | Role::Clue(_)
            | Role::Path(_)
            | Role::Text(_) => {}
        }
        ExprId::ABSENT
    }

    /// Returns the value of the last child that has one.
    pub fn lower_children(&mut self, node: NodeId, want: Want) -> ExprId {
        self.walk(node, &[], want)
    }

    /// Lowers the children that the rule did not capture.
    pub fn lower_rest(&mut self, found: &Match, want: Want) {
        let mut captured = smallvec::SmallVec::<[NodeId; 6]>::new();
        for &(part, node) in &found.captures {
            if part != Part::Checked {
                captured.push(node);
            }
        }
        captured.sort_unstable();
        self.walk(found.node, &captured, want);
    }

    /// `captured` is sorted: a table of data can have a million items.
    pub fn walk(&mut self, node: NodeId, captured: &[NodeId], want: Want) -> ExprId {
        let mut last = ExprId::ABSENT;
        let decorators_before = self.modifiers.decorators.len();
        let mut next = self.tree.first_child(node);
        while let Some(child) = next {
            next = self.tree.next_sibling(child);
            let taken = captured.get(captured.partition_point(|&inner| inner < child));
            if let Some(&inner) = taken.filter(|&&inner| self.tree.contains(child, inner)) {
                if inner != child {
                    self.walk(child, captured, want);
                }
                continue;
            }
            let found = self.find_rule(child, want);
            if found.is_none() && self.tree.is_leaf(child) {
                continue;
            }
            let role = found.as_ref().map(|found| found.rule.role);
            if role == Some(Role::Decorator) && !self.frame.in_header {
                self.modifiers.decorators.push(child);
                continue;
            }
            last = self.lower_found(child, found, want).or(last);
            if role != Some(Role::Modifier) {
                self.lower_stray_decorators(decorators_before);
            }
        }
        last
    }

    pub fn push(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId::new(self.exprs.len() - 1)
    }

    pub fn add_site(&mut self, role: SiteRole, node: NodeId, name: NameId, expr: ExprId) {
        let (line, column) = self.tree.position(self.tree.range(node).start);
        let sites = if role.is_implicit() { &mut self.implicit_sites } else { &mut self.sites };
        sites.push(Site {
            role,
            owner: self.frame.owner,
            is_eager: !self.frame.in_body,
            usage: Usage::Plain,
            line,
            column,
            name,
            expr,
        });
    }

    /// The text of a name, without the quotes or the escape that it may be written with.
    pub fn name_text(&self, node: NodeId) -> &'a str {
        let text = self.tree.text(node);
        match text.as_bytes() {
            [first @ (b'"' | b'\'' | b'`'), .., last] if first == last => &text[1..text.len() - 1],
            [b'<', first, .., b'>'] if first.is_ascii_alphanumeric() => &text[1..text.len() - 1],
            [b'r', b'#', ..] => &text[2..],
            [b':', first, ..] if *first != b':' => &text[1..],
            _ => text,
        }
    }

    pub fn intern(&mut self, node: NodeId) -> NameId {
        self.names.intern(self.name_text(node))
    }

    /// The name that the rule fixes, or else the text of that part.
    pub fn name_of(&mut self, found: &Match, part: Part) -> NameId {
        if found.has(Options::SELECTOR) {
            let joined = self.selector(found, part);
            return self.names.intern(joined);
        }
        let name = match (found.get(part), found.rule.name) {
            (Some(node), "") => self.name_text(node),
            (_, fixed) => fixed,
        };
        // `operator ==` is `operator==`.
        match name.strip_prefix("operator ").filter(|sign| !sign.contains(char::is_alphabetic)) {
            Some(_) => self.names.intern(name.replace(' ', "")),
            None => self.names.intern(Cow::Borrowed(name)),
        }
    }

    /// Where case does not count, one spelling stands for all.
    pub fn local_name(&mut self, name: NameId) -> NameId {
        if self.conventions.case == Case::Ignored {
            self.names.intern(self.names.get(name).to_ascii_lowercase())
        } else {
            name
        }
    }

    pub fn current(&mut self) -> &mut Decl {
        &mut self.decls[self.frame.decl.index()]
    }
}
