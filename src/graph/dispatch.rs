//! Follows edges the way that a running program does: through overrides and constructors.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::lazy::edges::Edge;
use super::{Graph, SymbolRef};
use crate::base::error::Result;
use crate::facts::{DeclFlags, SymbolKind};
use crate::link::{Confidence, EdgeKind};

/// One edge that a walk took.
#[derive(Clone, Copy)]
pub struct Step<'g> {
    pub edge: Edge<'g>,
    /// The symbol that the walk came from.
    pub previous: SymbolRef<'g>,
    /// What the site names, if that is not `previous` but a method that it overrides, or its class.
    pub through: Option<SymbolRef<'g>>,
    pub depth: usize,
}

pub struct Walk<'g> {
    /// Nearest first. A symbol has one step for each of its sites at the least depth.
    pub steps: Vec<Step<'g>>,
    /// The symbols at the last depth, whose own edges were not looked at.
    pub frontier: Vec<SymbolRef<'g>>,
}

/// Breadth first. `seen` holds what must not be listed, and a file is never walked through.
pub fn walk<'g>(
    start: Vec<SymbolRef<'g>>,
    mut seen: FxHashSet<SymbolRef<'g>>,
    max_depth: Option<usize>,
    neighbours: impl Fn(SymbolRef<'g>) -> Result<Vec<Step<'g>>> + Sync,
) -> Result<Walk<'g>> {
    let (mut steps, mut frontier) = (Vec::new(), start);
    let mut expanded: FxHashSet<_> = frontier.iter().copied().collect();
    for depth in 1..=max_depth.unwrap_or(usize::MAX) {
        let found: Vec<Vec<Step>> =
            frontier.par_iter().map(|&symbol| neighbours(symbol)).collect::<Result<_>>()?;
        let mut level: Vec<Step> = found
            .into_iter()
            .flatten()
            .filter(|step| !seen.contains(&step.edge.other))
            .map(|step| Step { depth, ..step })
            .collect();
        level.sort_by_key(|step| {
            (step.edge.other, step.edge.line, step.edge.confidence, step.edge.kind)
        });
        level.dedup_by_key(|step| (step.edge.other, step.edge.line));
        seen.extend(level.iter().map(|step| step.edge.other));
        frontier = level
            .iter()
            .map(|step| step.edge.other)
            .filter(|&symbol| !symbol.is_file() && expanded.insert(symbol))
            .collect();
        steps.extend(level);
        if frontier.is_empty() {
            break;
        }
    }
    Ok(Walk { steps, frontier })
}

impl Graph<'_> {
    /// The sites at which `symbol` may run or is used.
    pub fn uses<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
        let step = |edge, through| Step { edge, previous: symbol, through, depth: 1 };
        let is_use = |edge: &Edge| edge.kind != EdgeKind::Overrides;
        let mut steps: Vec<_> = self
            .incoming(symbol)?
            .into_iter()
            .filter(is_use)
            .map(|edge| step(edge, None))
            .collect();
        let indirect = |edge: Edge<'g>, through| {
            step(
                Edge { confidence: edge.confidence.max(Confidence::Inferred), ..edge },
                Some(through),
            )
        };
        for overridden in self.overridden(symbol)? {
            // `super.run()` in another override reaches the base method, and never this one.
            let is_super_call = |edge: &Edge| {
                edge.confidence == Confidence::Exact && edge.other.name() == symbol.name()
            };
            let dispatched = self
                .incoming(overridden)?
                .into_iter()
                .filter(|edge| is_use(edge) && !is_super_call(edge));
            steps.extend(dispatched.map(|edge| indirect(edge, overridden)));
        }
        if symbol.has(DeclFlags::CONSTRUCTOR) {
            steps.extend(self.constructions(symbol)?);
        }
        Ok(steps)
    }

    /// The sites that construct the class of `member`, or a subclass that runs it too.
    fn constructions<'g>(&'g self, member: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
        let mut steps = Vec::new();
        for class in self.classes_built_by(member)? {
            let least =
                if class == member.parent() { Confidence::Exact } else { Confidence::Inferred };
            let calls =
                self.incoming(class)?.into_iter().filter(|edge| edge.kind == EdgeKind::Calls);
            let edges = calls.map(|edge| Edge { confidence: edge.confidence.max(least), ..edge });
            steps.extend(edges.map(|edge| Step {
                edge,
                previous: member,
                through: Some(class),
                depth: 1,
            }));
        }
        Ok(steps)
    }

    /// What a change to `symbol` reaches in one step: its uses, and whatever hands it out unnamed,
    /// such as the object literal or the function that it is a method in.
    pub fn dependents<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<Step<'g>>> {
        let mut steps = self.uses(symbol)?;
        let holder = symbol.parent();
        if symbol.kind() == SymbolKind::Field
            && holder.kind() == SymbolKind::Class
            && symbol.outline().body_hash != 0
            && !symbol.has(DeclFlags::STATIC)
            && symbol.file.language.behaviour.initialises_fields_per_instance()
        {
            steps.extend(self.constructions(symbol)?);
        }
        if symbol.kind() == SymbolKind::Method
            && !holder.kind().is_type()
            && !matches!(holder.kind(), SymbolKind::File | SymbolKind::Module)
        {
            let edge = Edge {
                kind: EdgeKind::References,
                other: holder,
                path: symbol.path(),
                line: symbol.outline().line,
                name: symbol.name(),
                confidence: Confidence::Exact,
            };
            steps.push(Step { edge, previous: symbol, through: None, depth: 1 });
        }
        Ok(steps)
    }

    /// Every method that `method` overrides, directly or not.
    pub fn overridden<'g>(&'g self, method: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
        let mut chain = vec![method];
        let mut next = 0;
        while let Some(&current) = chain
            .get(next)
            .filter(|_| matches!(method.kind(), SymbolKind::Method | SymbolKind::Field))
        {
            for edge in self.outgoing_where(current, |kind| kind == EdgeKind::Overrides)? {
                if !chain.contains(&edge.other) {
                    chain.push(edge.other);
                }
            }
            next += 1;
        }
        Ok(chain.split_off(1))
    }

    /// The class of a constructor, and the subclasses that run it without naming it.
    fn classes_built_by<'g>(&'g self, constructor: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
        let runs_implicitly = constructor.file.language.behaviour.always_runs_base_constructor()
            || !constructor.has(DeclFlags::CONSTRUCTOR);
        let mut classes = vec![constructor.parent()];
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            for edge in
                self.incoming(class)?.into_iter().filter(|edge| edge.kind == EdgeKind::Extends)
            {
                let inherits = runs_implicitly
                    || !edge.other.children().any(|member| member.has(DeclFlags::CONSTRUCTOR));
                if inherits && !classes.contains(&edge.other) {
                    classes.push(edge.other);
                }
            }
            next += 1;
        }
        Ok(classes)
    }

    /// A symbol with everything inside it, and the methods that other places declare for it.
    pub fn with_members<'g>(&'g self, symbol: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
        let mut members: Vec<_> = [symbol].into_iter().chain(symbol.descendants()).collect();
        members.extend(self.detached_members(symbol)?);
        Ok(members)
    }

    /// The members of a type that stand outside it, in `impl` blocks or with a receiver clause.
    pub fn detached_members<'g>(&'g self, owner: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
        let mut members = Vec::new();
        if !owner.kind().is_type() || !owner.file.language.behaviour.has_detached_members() {
            return Ok(members);
        }
        let mut files: Vec<_> = self.incoming(owner)?.iter().map(|edge| edge.other.file).collect();
        files.dedup_by_key(|file| &file.path);
        let is_member = |symbol: &SymbolRef| {
            !symbol.parent().kind().is_type() && symbol.key().owner_name() == Some(owner.name())
        };
        for file in files {
            // A file that declares a type of the same name means its own.
            if std::ptr::eq(file, owner.file)
                || !file
                    .symbols()
                    .any(|symbol| symbol.kind().is_type() && symbol.name() == owner.name())
            {
                members.extend(file.symbols().filter(is_member));
            }
        }
        members.sort_unstable();
        members.dedup();
        Ok(members)
    }
}
