//! The edits that make loading a file fail, and so break also the tests that use nothing of it.

use std::collections::BTreeSet;

use super::import_changes::Versions;
use super::module::Module;
use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::{paths, words};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, Facts, Site, SiteRole, Space, StatementKind, SymbolKind,
};
use crate::graph::SymbolRef;
use crate::lang::is_folder_entry;
use crate::lang::testing::HasFacts;
use crate::link::Outcome;

pub fn is_in_annotation(facts: &Facts, site: &Site) -> bool {
    matches!(
        facts.expr(site.expr),
        Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. }
    )
}

/// The uses that are evaluated as the file is loaded.
fn eager_uses<'m>(module: &'m Module) -> impl Iterator<Item = &'m Site> {
    let (facts, mut kinds) = (module.facts(), module.statements().iter().map(|it| it.kind));
    let skips_types =
        module.ecosystem.erases_types() || kinds.any(|it| it == StatementKind::TypeDirective);
    facts.sites.iter().filter(move |site| {
        let is_skipped = match site.role {
            SiteRole::Reference => skips_types && is_in_annotation(facts, site),
            role => !matches!(role, SiteRole::Call | SiteRole::Extends),
        };
        site.is_eager && !is_skipped && module.runs_on_load(module.symbol_of(site.owner), site.line)
    })
}

/// Whether the file has given the name a value when it comes to that line. `None` if it never
/// declares it.
fn is_bound(module: &Module, name: &str, line: u32) -> Option<bool> {
    let facts = module.facts();
    let mut aliases = facts.decls.iter().filter(|it| it.kind == DeclKind::Alias);
    if aliases.any(|alias| alias.parent == DeclId::FILE && facts.name(alias.name) == name) {
        let imports = facts.sites.iter().filter(|site| {
            matches!(site.role, SiteRole::Import | SiteRole::ImportedName)
                && site.owner == DeclId::FILE
                && facts.name(site.name) == name
        });
        return Some(imports.map(|site| site.is_eager).max().unwrap_or(true));
    }
    let is_hoisted = |it: SymbolRef| module.ecosystem.erases_types() && it.kind().is_callable();
    let own = module.named(name).filter(|symbol| symbol.parent().is_file());
    own.map(|symbol| *symbol.outline().lines().start() <= line || is_hoisted(symbol)).max()
}

/// The names that it uses on import without having them, of those that either version declares.
fn unbound<'m>(module: &'m Module, other: &Module) -> BTreeSet<&'m str> {
    let facts = module.facts();
    let is_bare = |site: &&Site| match *facts.expr(site.expr) {
        Expr::Call { callee, .. } => matches!(facts.expr(callee), Expr::Name { .. }),
        ref named => matches!(named, Expr::Name { .. }),
    };
    let lacks = |site: &&Site| {
        let (name, mut around) = (facts.name(site.name), module.symbol_of(site.owner).enclosing());
        let is_of_class = |outer: SymbolRef| {
            !outer.is_file() && module.named(name).any(|member| member.parent() == outer)
        };
        let is_lost = || is_bound(other, name, u32::MAX).is_some();
        is_bound(module, name, site.line).map_or_else(is_lost, |is| !is) && !around.any(is_of_class)
    };
    let missing = module.links().links.edges.iter().filter(|it| it.outcome == Outcome::Missing);
    let missing = BTreeSet::from_iter(missing.map(|link| (link.line, link.column)));
    let lacking = eager_uses(module)
        .filter(|site| missing.contains(&(site.line, site.column)) || is_bare(site) && lacks(site));
    lacking.map(|site| facts.name(site.name)).collect()
}

pub fn seed_file([(_, old), (_, module)]: Versions, seeds: &mut Seeds) {
    if module.has_known_effects()
        && let Some(name) = unbound(module, old).difference(&unbound(old, module)).next()
    {
        seeds.add(module.root(), &Cause::own(&format!("uses `{name}` on import, and lacks it")));
    }
}

/// The files that still name a removed symbol on import.
pub fn seed_users<'g>([old, new]: [&Program<'g>; 2], removed: SymbolRef, seeds: &mut Seeds) {
    let Some(home) = old.module(removed.path()).filter(|it| it.has_known_effects()) else { return };
    let (symbol, cause) =
        (home.symbol(removed.index()), Cause::own("needs a name that was removed"));
    for user in old.users((home, symbol)) {
        let Some(now) = new.module(user.path()) else { continue };
        let links =
            || now.links().links.edges.iter().filter(|it| now.name(it.name) == symbol.name());
        let is_stale = |site: &Site| {
            now.facts().name(site.name) == symbol.name()
                && !links().any(|it| it.outcome.is_resolved() && it.line == site.line)
        };
        if user.arriving(symbol).any(|it| it.is_eager) && eager_uses(now).any(is_stale) {
            seeds.add(now.root(), &cause);
        }
    }
}

/// Whether its file may list it among its public names, which an import of everything asks for.
pub fn may_be_listed(module: &Module, symbol: SymbolRef) -> bool {
    module.ecosystem.class_bodies_run
        && symbol.parent().is_file()
        && symbol.has(DeclFlags::EXPORTED)
}

/// Whether making the declaration evaluates something, which may fail.
pub fn is_evaluated(module: &Module, symbol: SymbolRef) -> bool {
    let lines = symbol.outline().lines();
    (symbol.kind() == SymbolKind::Field
        && module.ecosystem.class_bodies_run
        && !symbol.has(DeclFlags::ASSIGNED))
        || eager_uses(module).any(|site| lines.contains(&site.line))
}

/// An import or a declaration that fails breaks all who load the file in the same way. So it is
/// enough that some run, and those are the tests that are named after it.
pub fn seed_own_tests(program: &Program, module: &Module, seeds: &mut Seeds) {
    let subject = |path| {
        let stem = paths::file_name(path).split('.').next().unwrap_or_default();
        let name = if is_folder_entry(stem) { paths::file_name(paths::folder(path)) } else { stem };
        let is_own =
            |word: &String| !matches!(word.as_str(), "test" | "tests" | "unittest" | "spec");
        Vec::from_iter(words::words(name).into_iter().filter(is_own))
    };
    let (own, cause) = (subject(module.path()), Cause::at(module.path(), "may now fail on import"));
    for (test, _) in program.test_files() {
        if test.id != module.id
            && subject(test.path()) == own
            && test.links().links.files().any(|path| path == module.path())
        {
            seeds.add_tests(test, &cause);
        }
    }
}
