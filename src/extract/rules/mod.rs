//! The compiled patterns of `queries/`, and the tables that find a node's rule by its kind.
//!
//! A [`Rule`] is a pattern with a [`Role`], [`Options`] and other properties. At a node it gives a
//! [`Match`], which holds the node's [`Part`]s. [`frameworks`] has the words for routes and events.

#[cfg(test)]
mod conformance;
mod frameworks;
pub mod generation;
mod options;
mod vocabulary;

use std::sync::OnceLock;

use super::Syntax;
use crate::facts::{DeclFlags, ParameterFlags};
use crate::syntax::{
    Captures, Grammar, Lexicon, NodeId, Pattern, Sieve, SourceTree, parse_patterns,
};
pub use frameworks::{FrameworkProperties, FrameworkRole};
pub use options::Options;
pub use vocabulary::{
    BindRole, ImportRole, Layout, Part, PathRole, ResultRole, Role, RunRole, TestRole, TextRole,
};
use vocabulary::{part_named, role_named};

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
    /// The names, with spaces between them, of the parameters of a lambda that lists none, or of
    /// the keys that a literal has unwritten.
    pub implicit: &'static str,
    /// What goes before a name that the rule makes: an import's specifier, or the field of a reader.
    pub prefix: &'static str,
    /// Words, written with spaces between them, that name nothing to link to.
    pub ignored: Vec<&'static str>,
    /// Operators, each followed by the name of its method, with spaces between them all.
    pub methods: Vec<&'static str>,
    pub framework: FrameworkProperties,
}

impl Rule {
    fn new(mut pattern: Pattern<Part>, is_type: bool) -> Result<Self, String> {
        let role =
            role_named(pattern.label).ok_or_else(|| format!("unknown role @{}", pattern.label))?;
        let properties = std::mem::take(&mut pattern.properties);
        let mut rule = Self {
            pattern,
            role,
            is_type,
            flags: DeclFlags::empty(),
            parameter_flags: ParameterFlags::empty(),
            options: Options::empty(),
            name: "",
            via: "",
            implicit: "",
            prefix: "",
            ignored: Vec::new(),
            methods: Vec::new(),
            framework: FrameworkProperties::default(),
        };
        for (key, value) in properties {
            match role {
                Role::Framework(_) | Role::Text(_) | Role::Path(_) => {
                    rule.framework.set(key, value)?
                }
                _ => rule.set(key, value)?,
            }
        }
        Ok(rule)
    }

    fn set(&mut self, key: &str, value: &'static str) -> Result<(), String> {
        let constant = key.to_ascii_uppercase();
        match key {
            "name" => self.name = value,
            "via" => self.via = value,
            "implicit" => self.implicit = value,
            "prefix" => self.prefix = value,
            "ignored" => self.ignored.extend(value.split_whitespace()),
            "methods" => self.methods.extend(value.split_whitespace()),
            _ if let Some(flag) = DeclFlags::from_name(&constant) => self.flags |= flag,
            _ if let Some(flag) = ParameterFlags::from_name(&constant) => {
                self.parameter_flags |= flag
            }
            _ if let Some(option) = Options::from_name(&constant) => self.options |= option,
            _ => return Err(format!("unknown property {key}")),
        }
        Ok(())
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

    /// Puts `node` in the place of a part, which stays unwalked.
    pub fn replace(&mut self, part: Part, node: NodeId) {
        self.captures
            .iter_mut()
            .filter(|capture| capture.0 == part)
            .for_each(|capture| capture.0 = Part::Ignored);
        self.captures.push((part, node));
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
    Framework,
    Texts,
    Runtime,
    Clues,
    Paths,
    Results,
}

const TABLES: usize = Table::Results as usize + 1;

pub struct Rules {
    pub grammar: Grammar,
    pub rules: Vec<Rule>,
    pub has_texts: bool,
    /// For each node kind and each [`Table`].
    by_kind: Vec<[Option<Box<Candidates>>; TABLES]>,
}

/// The indexes of the rules to try, in order.
#[derive(Default)]
struct Candidates {
    indexes: Vec<u16>,
    sieve: OnceLock<Sieve>,
}

impl Rules {
    pub fn compile(syntax: &Syntax) -> Result<Self, String> {
        let language = (syntax.grammar)();
        let mut lexicon = Lexicon::new(language.clone());
        let mut by_kind: Vec<[Option<Box<Candidates>>; TABLES]> = Vec::new();
        by_kind.resize_with(language.node_kind_count(), Default::default);
        let mut rules = Vec::new();
        let code = syntax.code_queries.iter().map(|&text| (text, false));
        for (text, is_type) in code.chain([(syntax.type_query, true)]) {
            for pattern in parse_patterns(&mut lexicon, text, part_named)? {
                let rule = Rule::new(pattern, is_type)?;
                let table = match rule.role {
                    Role::Test(_) => Table::Tests,
                    Role::Bind(_) => Table::Bindings,
                    Role::Layout(_) => Table::Layout,
                    Role::Framework(_) => Table::Framework,
                    Role::Text(_) => Table::Texts,
                    Role::Path(_) => Table::Paths,
                    Role::Run(_) => Table::Runtime,
                    Role::Result(_) => Table::Results,
                    Role::Clue(_) => Table::Clues,
                    _ if is_type => Table::Types,
                    _ => Table::Code,
                };
                for kind in rule.pattern.root.kinds() {
                    let candidates =
                        by_kind[usize::from(kind)][table as usize].get_or_insert_default();
                    candidates.indexes.push(rules.len() as u16);
                }
                rules.push(rule);
            }
        }
        let has_texts = rules.iter().any(|rule| matches!(rule.role, Role::Text(_)));
        Ok(Self { grammar: Grammar::new(language), rules, has_texts, by_kind })
    }

    pub fn role_of(&self, tree: &SourceTree, node: NodeId) -> Option<Role> {
        let found =
            self.find(Table::Code, tree, node).or_else(|| self.find(Table::Types, tree, node));
        found.map(|found| found.rule.role)
    }

    #[inline(always)]
    pub fn find(&self, table: Table, tree: &SourceTree, node: NodeId) -> Option<Match<'_>> {
        self.find_among(self.of_kind(table, tree, node)?, tree, node)
    }

    fn find_among(&self, all: &Candidates, tree: &SourceTree, node: NodeId) -> Option<Match<'_>> {
        let mut captures = Captures::new();
        let mut fitting = |index: u16| {
            let rule = &self.rules[usize::from(index)];
            rule.pattern.matches(tree, node, &mut captures).then_some(rule)
        };
        let rule = match all.indexes[..] {
            [only] => fitting(only),
            _ => self.sifted(all, tree, node).find_map(fitting),
        };
        Some(Match { rule: rule?, node, captures })
    }

    #[inline]
    pub fn has_any(&self, table: Table, tree: &SourceTree, node: NodeId) -> bool {
        self.of_kind(table, tree, node).is_some()
    }

    /// The indexes of the rules that may match at the node.
    #[inline]
    pub fn candidates<'r>(
        &'r self,
        table: Table,
        tree: &SourceTree,
        node: NodeId,
    ) -> Option<impl Iterator<Item = u16> + use<'r>> {
        Some(self.sifted(self.of_kind(table, tree, node)?, tree, node))
    }

    #[inline]
    pub fn try_at(&self, index: u16, tree: &SourceTree, node: NodeId) -> Option<Match<'_>> {
        let (rule, mut captures) = (&self.rules[usize::from(index)], Captures::new());
        rule.pattern.matches(tree, node, &mut captures).then_some(Match { rule, node, captures })
    }

    #[inline]
    fn of_kind(&self, table: Table, tree: &SourceTree, node: NodeId) -> Option<&Candidates> {
        self.by_kind.get(usize::from(tree.kind(node)))?[table as usize].as_deref()
    }

    #[inline]
    fn sifted<'r>(
        &self,
        all: &'r Candidates,
        tree: &SourceTree,
        node: NodeId,
    ) -> impl Iterator<Item = u16> + use<'r> {
        let sieve = all.sieve.get_or_init(|| {
            let roots = all.indexes.iter().map(|&it| &self.rules[usize::from(it)].pattern.root);
            Sieve::new(tree.kind(node), roots)
        });
        sieve.sift(tree, node).map(|position| all.indexes[position])
    }
}
