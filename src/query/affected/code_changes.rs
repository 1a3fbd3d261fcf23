//! From the differences between two versions of source files to seeds, in either version's graph.

use std::collections::{BTreeMap, BTreeSet};

use super::program::{Aspect, Module, Program};
use super::seeds::{Cause, Seeds};
use super::uses::runs_on_load;
use crate::base::error::Result;
use crate::facts::{
    DeclFlags, DeclKind, Expr, ExprId, Facts, NameId, STAR, SiteRole, SymbolKind, UNNAMED_IMPORT,
};
use crate::graph::{File, Graph, SymbolRef};
use crate::link::{EdgeKind, Outcome};
use crate::query::diff::changes::{Differences, SymbolChange};

pub struct CodeChanges<'a, 'g> {
    pub old: &'g Graph<'g>,
    pub new: &'g Graph<'g>,
    pub differences: &'a Differences<'g>,
    /// Whether a change at this path counts.
    pub counts: &'a (dyn Fn(&str) -> bool + Sync),
}

/// The two sides of a change. A symbol that has moved or has a new name is gone and is new.
fn sides<'g>(change: &SymbolChange<'g>) -> (Option<SymbolRef<'g>>, Option<SymbolRef<'g>>, bool) {
    let is_same = change.old.zip(change.new).is_some_and(|(old, new)| {
        old.path() == new.path() && old.qualified_name() == new.qualified_name()
    });
    (change.old, change.new, is_same)
}

impl<'g> CodeChanges<'_, 'g> {
    /// The symbols that only the old revision has.
    pub fn removed(&self) -> impl Iterator<Item = SymbolRef<'g>> {
        let gone = self
            .differences
            .changes
            .iter()
            .map(sides)
            .filter_map(|(old, _, is_same)| old.filter(|_| !is_same));
        gone.filter(|symbol| (self.counts)(symbol.path()))
    }

    pub fn seed_old(&self, program: &Program, seeds: &mut Seeds) {
        self.removed().for_each(|symbol| {
            seed_symbol(program, symbol, true, &Cause::own("was removed"), seeds)
        });
    }

    pub fn seed_new(&self, program: &Program, seeds: &mut Seeds) -> Result<()> {
        for (old, new, is_same) in self.differences.changes.iter().map(sides) {
            let Some(new) = new.filter(|new| (self.counts)(new.path())) else { continue };
            let Some(old) = old.filter(|_| is_same) else {
                seed_symbol(program, new, true, &Cause::own("was added"), seeds);
                continue;
            };
            let Some(module) = program.module(new.path()) else { continue };
            let has_new_header = old.outline().signature_hash != new.outline().signature_hash;
            let has_new_body = old.outline().body_hash != new.outline().body_hash;
            if new.is_file() && has_new_header {
                self.seed_imports(module, old.file, seeds)?;
            }
            if has_new_body || !new.is_file() {
                let words = if new.is_file() { "has changed top-level code" } else { "changed" };
                seed_symbol(
                    program,
                    new,
                    has_new_header || !new.kind().is_callable(),
                    &Cause::own(words),
                    seeds,
                );
            }
        }
        for site in &self.differences.retargets {
            let Some(module) = program.module(site.symbol.path()) else { continue };
            let rules = module.ecosystem;
            // A package gains and loses files without its importers loading anything else.
            let is_idle = site.kind == EdgeKind::Imports
                && (!rules.imports_run_code || rules.has_folder_packages);
            if !is_idle && (self.counts)(site.target.0) {
                seed_symbol(
                    program,
                    site.symbol,
                    false,
                    &Cause::own("now refers to something else"),
                    seeds,
                );
            }
        }
        let removed: BTreeSet<_> = self.removed().map(SymbolRef::name).collect();
        for module in program.modules.iter().filter(|_| !removed.is_empty()) {
            let missing = module
                .links
                .edges
                .iter()
                .filter(|link| link.outcome == Outcome::Missing && link.is_eager);
            if missing.into_iter().any(|link| removed.contains(module.links.names.get(link.name))) {
                seeds.add(module.root(), &Cause::own("needs a name that was removed"));
            }
        }
        // What a function held is gone with no trace in the function's own tokens.
        for symbol in self.removed().filter(|symbol| {
            !matches!(symbol.parent().kind(), SymbolKind::File | SymbolKind::Module)
        }) {
            let holder = program
                .module(symbol.path())
                .and_then(|module| module.file.symbol(symbol.parent().key().as_str()));
            let holder = holder
                .filter(|holder| !holder.kind().is_type())
                .and_then(|holder| program.node(holder));
            holder.into_iter().for_each(|node| seeds.add(node, &Cause::own("changed")));
        }
        Ok(())
    }

    /// What token hashes are blind to: directives, examples, and the order of declarations.
    pub fn seed_text(&self, program: &Program, module: &Module, seeds: &mut Seeds) -> Result<()> {
        let Some(old) = self.old.file(module.path())?.filter(|old| old.blob != module.file.blob)
        else {
            return Ok(());
        };
        let (before, after) =
            (self.old.source(old)?, program.tree.read(module.path()).unwrap_or(""));
        let rules = module.ecosystem;
        if rules.directives_in(&before) != rules.directives_in(after) {
            let cause = Cause::own("has a changed directive");
            if module.tests.is_some() {
                seeds.add_tests(module, &cause)
            } else {
                seeds.add_file(module, &cause)
            }
        }
        let examples =
            |source| program.conventions(module).map(|own| own.examples(module.path(), source));
        if examples(&before) != examples(after) {
            seeds.add(module.aspect(Aspect::Examples), &Cause::own("has a changed example"));
        }
        let is_value = |symbol: &SymbolRef| {
            matches!(symbol.kind(), SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Field)
                && !symbol.has(DeclFlags::ASSIGNED)
        };
        // Only a constant's place can be its value, so only there does a newcomer displace others.
        let in_order = |file: &'_ File, other: &File| -> Vec<u32> {
            let is_counted = |symbol: &SymbolRef| {
                other.symbol(symbol.key().as_str()).is_some()
                    || (rules.has_folder_packages && symbol.kind() == SymbolKind::Constant)
            };
            file.symbols().filter(is_value).filter(is_counted).map(SymbolRef::index).collect()
        };
        let (were, are) = (in_order(old, module.file), in_order(module.file, old));
        for (position, symbol) in
            are.iter().filter_map(|&index| module.file.symbols().nth(index as usize)).enumerate()
        {
            if were
                .get(position)
                .is_none_or(|&was| old.outline.symbols[was as usize].key() != symbol.key())
            {
                seed_symbol(program, symbol, false, &Cause::own("changed its place"), seeds);
            }
        }
        Ok(())
    }

    /// An import can lead to another package without any link changing.
    fn seed_imports(&self, module: &Module, old: &File, seeds: &mut Seeds) -> Result<()> {
        let (before, after) = (self.old.facts(old)?, self.new.facts(module.file)?);
        let (were, are) = (bindings(&before), bindings(&after));
        let changed: BTreeSet<_> = were
            .keys()
            .chain(are.keys())
            .copied()
            .filter(|name| were.get(name) != are.get(name))
            .collect();
        let cause = Cause::own("has changed imports");
        // With no name to go by, the change may be to what every name in the file means.
        if changed.is_empty() || changed.contains(STAR) || changed.contains(UNNAMED_IMPORT) {
            seeds.add_file(module, &cause);
            return Ok(());
        }
        let is_use = |role| {
            !matches!(
                role,
                SiteRole::Import | SiteRole::ImportedName | SiteRole::Keyword | SiteRole::Text
            )
        };
        for site in after
            .sites
            .iter()
            .filter(|site| is_use(site.role) && changed.contains(after.name(site.name)))
        {
            let owner = module.file.symbol(after.key(after.decl(site.owner)).as_str());
            seeds.add(
                module.node(owner.map_or(0, SymbolRef::index)),
                &Cause::own("uses a changed import"),
            );
        }
        let specifiers = |facts: &Facts| {
            facts.specifiers.iter().map(|&id| facts.name(id).to_owned()).collect::<Vec<_>>()
        };
        let is_dead = |link: &crate::link::Link| {
            link.kind == EdgeKind::Imports && link.outcome == Outcome::Missing
        };
        let loads_differently =
            specifiers(&before) != specifiers(&after) || module.links.edges.iter().any(is_dead);
        // Other files may take from this one what it only imports.
        let is_handed_on = changed.iter().any(|name| {
            were.contains_key(name)
                && (are.contains_key(name)
                    || before.decls.iter().any(|decl| {
                        before.name(decl.name) == *name && decl.flags.contains(DeclFlags::EXPORTED)
                    }))
        });
        let may_fail = module.ecosystem.class_bodies_run
            && changed.iter().any(|name| !were.contains_key(name));
        if (module.ecosystem.imports_run_code && loads_differently) || is_handed_on || may_fail {
            seeds.add(module.root(), &cause);
        }
        Ok(())
    }
}

/// With `is_header`, the change may be in a part that runs when the file is loaded.
fn seed_symbol(
    program: &Program,
    symbol: SymbolRef,
    is_header: bool,
    cause: &Cause,
    seeds: &mut Seeds,
) {
    let Some(module) = program.module(symbol.path()) else { return };
    seeds.add(module.node(symbol.index()), cause);
    let lines = symbol.outline().lines();
    if !is_header
        || symbol.is_file()
        || !runs_on_load(module, symbol)
        || module.is_script_line(*lines.start())
    {
        return;
    }
    let sites =
        module.facts.sites.iter().filter(|site| site.is_eager && lines.contains(&site.line));
    let mut effects = sites.filter(|site| site.role == SiteRole::Call);
    let is_test_code = symbol.has(DeclFlags::FIXTURE | DeclFlags::INJECTED | DeclFlags::TEST);
    if !is_test_code && effects.any(|site| module.symbol_of(site.owner) == symbol.index()) {
        seeds.add(
            module.root(),
            &Cause::own(&format!("runs `{}` on import, which {}", symbol.name(), cause.words)),
        );
    }
}

/// What each imported name stands for.
fn bindings(facts: &Facts) -> BTreeMap<&str, BTreeSet<String>> {
    let mut bindings = BTreeMap::<_, BTreeSet<_>>::new();
    for alias in facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias) {
        bindings.entry(facts.name(alias.name)).or_default().insert(spelling(facts, alias.value));
    }
    bindings
}

fn spelling(facts: &Facts, mut expr: ExprId) -> String {
    let mut parts = Vec::new();
    while let Expr::Member { of, name, .. } = *facts.expr(expr) {
        parts.push(facts.name(name));
        expr = of;
    }
    parts.push(facts.name(match *facts.expr(expr) {
        Expr::Module(index) => facts.specifiers[index as usize],
        Expr::Name { name, .. } => name,
        _ => NameId::EMPTY,
    }));
    parts.join(" ")
}
