//! `check`: the edges that a `[[rule]]` of the settings denies.

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Answer;
use super::answers::{Problem, Violation};
use super::lookup::inventory::problem;
use crate::base::error::Result;
use crate::facts::{DeclKind, Expr, SiteRole, Space};
use crate::graph::{File, Graph, SymbolRef};
use crate::link::{EdgeKind, Outcome};
use crate::snapshot::{ArchitectureRule, Skip};

/// What a revision does against its rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// How many rules there are.
    pub rules: usize,
    /// In the order of their places.
    pub violations: Vec<Violation>,
    /// Source files that a rule applies to, and that could not be read or linked.
    pub unanalysed: Vec<Problem>,
}

/// An edge that a rule denies.
pub(super) struct Breach<'g> {
    owner: SymbolRef<'g>,
    line: u32,
    kind: EdgeKind,
    pub target: Target<'g>,
    /// Its index in the settings.
    pub rule: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Target<'g> {
    Symbol(SymbolRef<'g>),
    Package(String),
}

pub fn check(graph: &Graph) -> Result<Answer<Check>> {
    let (rules, mut entries) = (graph.filter()?.settings.rules, graph.index.all_files()?);
    let is_idle = |rule: &&ArchitectureRule| {
        let has = |test: &dyn Fn(&str) -> bool| entries.iter().any(|entry| test(&entry.path));
        !has(&|path| rule.applies_to(path))
            || !(rule.deny.has_packages() || has(&|path| rule.deny.paths.is_match(path)))
    };
    let idle: Vec<_> = rules.iter().filter(is_idle).collect();
    entries.retain(|entry| {
        entry.language().is_some() && rules.iter().any(|rule| rule.applies_to(&entry.path))
    });
    let mut violations = Vec::new();
    for file in graph.open_all(&entries)? {
        violations.extend(breaches(graph, file, &rules)?.iter().map(|it| it.describe(&rules)));
    }
    let unread = entries.iter().filter(|entry| entry.skip().is_some_and(Skip::is_gap));
    let body =
        Check { rules: rules.len(), violations, unanalysed: unread.filter_map(problem).collect() };
    let mut answer = Answer::of(graph, body);
    for rule in idle {
        answer.note(format!(
            "the rule from {} can find nothing, as its `from` or its `deny` matches no source file",
            rule.title
        ));
    }
    Ok(answer)
}

/// Sorted by line.
pub(super) fn breaches<'g>(
    graph: &'g Graph,
    file: &'g File,
    rules: &[ArchitectureRule],
) -> Result<Vec<Breach<'g>>> {
    let mut all = Vec::new();
    for (index, rule) in rules.iter().enumerate().filter(|it| it.1.applies_to(&file.path)) {
        add_edges(graph, file, (index, rule), &mut all)?;
        if rule.deny.has_packages() {
            add_packages(graph, file, (index, rule), &mut all)?;
        }
    }
    all.sort_by_key(|breach| breach.line);
    let mut seen = FxHashSet::default();
    all.retain(|it| seen.insert((it.owner, it.kind, it.target.clone(), it.rule)));
    Ok(all)
}

fn add_edges<'g>(
    graph: &'g Graph,
    file: &'g File,
    (index, rule): (usize, &ArchitectureRule),
    all: &mut Vec<Breach<'g>>,
) -> Result<()> {
    let links = graph.links(file)?;
    let resolved = || links.links.edges.iter().filter(|link| link.outcome.is_resolved());
    let path_of = |end| links.place(end, &file.path).0;
    let imports = resolved().filter(|link| link.kind == EdgeKind::Imports);
    let imported: FxHashSet<_> = imports.map(|link| path_of(link.to)).collect();
    let has_facade = imported
        .iter()
        .any(|path| rule.allow.paths.is_match(path) && rule.deny.paths.is_match(path));
    for link in resolved() {
        let path = path_of(link.to);
        // What an allowed file passes on is allowed, and so is a member of a value that others hand over.
        let is_direct = imported.contains(path) || (link.outcome == Outcome::Exact && !has_facade);
        if is_direct
            && path != file.path
            && rule.deny.paths.is_match(path)
            && !rule.allow.paths.is_match(path)
        {
            let owner = graph
                .symbol_at(file, link.from)?
                .filter(|it| it.path() == file.path)
                .unwrap_or(file.root());
            all.extend(graph.symbol_at(file, link.to)?.map(|target| Breach {
                owner,
                line: link.line,
                kind: link.kind,
                target: Target::Symbol(target),
                rule: index,
            }));
        }
    }
    Ok(())
}

fn add_packages<'g>(
    graph: &'g Graph,
    file: &'g File,
    (index, rule): (usize, &ArchitectureRule),
    all: &mut Vec<Breach<'g>>,
) -> Result<()> {
    let (facts, mut lines) = (graph.facts(file)?, FxHashSet::default());
    let aliases = facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias);
    let bound: FxHashSet<_> = aliases.map(|alias| alias.name).collect();
    // The longest path of a line comes last, and it decides whether `allow` holds.
    for site in facts.sites.iter().rev() {
        let named = match *facts.expr(site.expr) {
            Expr::Call { callee, .. } => callee,
            _ => site.expr,
        };
        // A full name needs no import.
        let is_full_name = matches!(*facts.expr(facts.root_of(named)), Expr::Name { name, space: Space::Type, .. }
            if !bound.contains(&name) && facts.root_of(named) != named);
        let is_import = matches!(site.role, SiteRole::Import | SiteRole::ImportedName);
        let Some(path) = facts.dotted_path(named).filter(|_| is_import || is_full_name) else {
            continue;
        };
        if rule.deny.has_package(&path) && lines.insert(site.line) && !rule.allow.has_package(&path)
        {
            let owner =
                file.symbol(facts.key(facts.decl(site.owner)).as_str()).unwrap_or(file.root());
            let kind = if is_import { EdgeKind::Imports } else { EdgeKind::References };
            all.push(Breach {
                owner,
                line: site.line,
                kind,
                target: Target::Package(path),
                rule: index,
            });
        }
    }
    Ok(())
}

impl Breach<'_> {
    pub(super) fn describe(&self, rules: &[ArchitectureRule]) -> Violation {
        Violation {
            symbol: self.owner.into(),
            path: self.owner.path().to_owned(),
            line: self.line,
            kind: self.kind,
            to: match &self.target {
                Target::Symbol(symbol) => symbol.id(),
                Target::Package(name) => format!("package:{name}"),
            },
            reason: rules[self.rule].reason.clone(),
        }
    }
}
