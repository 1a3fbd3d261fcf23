//! What an edit to the imports of a file changes: the users of the names, and what is loaded.

use std::collections::{BTreeMap, BTreeSet};

use super::module::Module;
use super::nodes::{Aspect, Node};
use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::paths;
use crate::facts::{
    Decl, DeclFlags, DeclKind, Expr, Facts, STAR, SiteRole, UNNAMED_IMPORT, Usage, identifier_words,
};
use crate::lang::testing::{HasFacts, files};
use crate::link::{EdgeKind, Key, Link, MarkKind, Outcome};

/// One file in the old revision and in the new.
pub type Versions<'p, 'g> = [(&'p Program<'g>, &'p Module<'g>); 2];

pub fn seed(versions @ [(earlier, old), (program, module)]: Versions, seeds: &mut Seeds) {
    let (were, are) = (bindings(old.facts()), bindings(module.facts()));
    let names = were.keys().chain(are.keys()).copied();
    let mut changed: BTreeSet<_> = names.filter(|name| were.get(name) != are.get(name)).collect();
    let cause = Cause::own("has changed imports");
    // With no name to go by, the change may be to what every name in the file means.
    if (changed.is_empty() && !module.has_known_effects()) || changed.contains(STAR) {
        return seeds.add_file(module, &cause);
    }
    // A package goes by a name of its own choice, which as a rule is in its path. Its users have
    // changed themselves, unless it takes the place of another.
    if changed.remove(UNNAMED_IMPORT) {
        let [lost, gained] = [(old, module), (module, old)].map(|(own, other)| {
            let is_only_there = |it: &&str| other.code().specifiers().all(|known| known != *it);
            Vec::from_iter(own.code().specifiers().filter(is_only_there))
        });
        let is_foreign = |it: &&str| !(module.ecosystem.is_standard)(it);
        if !lost.is_empty() && !gained.is_empty() && lost.iter().chain(&gained).any(is_foreign) {
            seeds.add_symbols(module, &cause);
        }
        let words = lost.into_iter().chain(gained).flat_map(identifier_words);
        seed_users(module, &words.collect(), seeds);
    }
    let used = seed_users(module, &changed, seeds);
    // A trait is imported for its methods, and a macro may use any name where it is called.
    let was_used = |name| {
        old.facts().sites.iter().any(|it| is_use(it.role) && old.facts().name(it.name) == name)
    };
    let was_unnamed = |alias: &Decl| {
        let name = old.facts().name(alias.name);
        alias.kind == DeclKind::Alias
            && !alias.flags.contains(DeclFlags::EXPORTED)
            && !matches!(old.facts().expr(alias.value), Expr::Module(_))
            && changed.contains(name)
            && !was_used(name)
    };
    if module.ecosystem.has_macros && old.facts().decls.iter().any(was_unnamed) {
        seeds.add_symbols(module, &cause);
    }
    // A name that the file does not use itself is there for others.
    if changed.iter().any(|name| are.contains_key(name) && !used.contains(name)) {
        seeds.add(module.aspect(Aspect::Whole), &cause);
    }
    // Other files may take from this one what it only imports.
    for &name in changed.iter().filter(|name| were.contains_key(*name)) {
        seed_patchers(program, module, name, seeds);
        for user in program.readers([Key::name(module.path(), name)]) {
            let own = bindings(user.facts());
            let is_alias = |paths: &BTreeSet<String>| {
                paths.iter().any(|it| it.rsplit('.').next() == Some(name))
            };
            let aliases = own.iter().filter(|(_, paths)| is_alias(paths)).map(|(alias, _)| *alias);
            seed_users(user, &aliases.chain([name]).collect(), seeds);
            if has_dead_import(user) {
                seeds.add(user.root(), &Cause::own("needs a name that was removed"));
            }
        }
    }
    if module.has_known_effects() && old.has_known_effects() {
        let change = loading_change(versions).into_iter();
        change.for_each(|words| seeds.add(module.root(), &Cause::own(&words)));
    } else if module.ecosystem.imports_run_code {
        let [were, are] = [old, module].map(|it| own_imports([earlier, program], it));
        if were != are || changed.contains("_") || has_dead_import(module) {
            seeds.add(module.root(), &cause);
        }
    }
}

/// The specifiers that are loaded because of this file. Where a package is loaded as one, those
/// that another of its files has in both revisions are not.
pub fn own_imports<'m>(revisions: [&Program; 2], module: &'m Module) -> Vec<&'m str> {
    let (rules, folder) = (module.ecosystem, paths::folder(module.path()));
    let mut own = Vec::from_iter(module.code().specifiers().filter(|it| !(rules.is_standard)(it)));
    let is_in_tests = |path| files::has_test_name(path);
    let peers = revisions[0].sources(folder).map(|source| source.1.path.as_str()).filter(|&path| {
        paths::folder(path) == folder
            && path != module.path()
            && (is_in_tests(module.path()) || !is_in_tests(path))
    });
    for path in peers.take_while(|_| rules.has_folder_packages) {
        let [Some(one), Some(other)] = revisions.map(|it| it.module(path)) else { continue };
        let has = |peer: &Module, specifier| peer.code().specifiers().any(|it| it == specifier);
        own.retain(|&specifier| !(has(one, specifier) && has(other, specifier)));
    }
    // A blank import is there for its effect.
    own.extend(bindings(module.facts()).keys().filter(|&&name| name == "_"));
    own
}

/// The code that asks the module for a name by a string.
fn seed_patchers<'g>(program: &Program<'g>, module: &Module<'g>, name: &str, seeds: &mut Seeds) {
    for user in program.readers(Key::texts(name).take(1)) {
        for mark in user.marks_about(MarkKind::Stored, module.file.root()) {
            let mut texts =
                user.links().links.edges.iter().filter(|it| it.outcome == Outcome::Text);
            if texts.any(|it| it.from == mark.from && user.name(it.name) == name) {
                seeds.add(user.marker(mark), &Cause::own("names a changed import"));
            }
        }
    }
}

/// Returns those of the names that the file uses.
fn seed_users<'n>(
    module: &Module,
    names: &BTreeSet<&'n str>,
    seeds: &mut Seeds,
) -> BTreeSet<&'n str> {
    let (facts, cause, mut used) =
        (module.facts(), Cause::own("uses a changed import"), BTreeSet::new());
    for site in facts.sites.iter().filter(|site| is_use(site.role)) {
        if let Some(&name) = names.get(facts.name(site.name)) {
            let owner = module.symbol_of(site.owner);
            match site.is_eager || site.line <= owner.outline().line {
                true => seeds.add(module.owner(owner, site.line), &cause),
                false => seeds.add_body(module.owner(owner, site.line), &cause),
            }
            used.insert(name);
        }
    }
    used
}

fn is_use(role: SiteRole) -> bool {
    !matches!(role, SiteRole::Import | SiteRole::ImportedName | SiteRole::Keyword | SiteRole::Text)
}

fn has_dead_import(module: &Module) -> bool {
    let mut links = module.links().links.edges.iter();
    links.any(|it| it.kind == EdgeKind::Imports && it.outcome == Outcome::Missing && it.is_eager)
}

/// What each imported name stands for.
fn bindings(facts: &Facts) -> BTreeMap<&str, BTreeSet<String>> {
    let mut bindings = BTreeMap::<_, BTreeSet<_>>::new();
    for alias in facts.decls.iter().filter(|decl| decl.kind == DeclKind::Alias) {
        let path = facts.dotted_path(alias.value).unwrap_or_default();
        bindings.entry(facts.name(alias.name)).or_default().insert(path);
    }
    bindings
}

/// What loading a file loads, directly or not.
#[derive(Default)]
struct Loaded<'g> {
    files: BTreeSet<&'g str>,
    /// The dependencies, by the first part of their paths.
    packages: BTreeSet<&'g str>,
}

fn imported<'p, 'g>(program: &'p Program<'g>, module: &'p Module<'g>) -> Vec<&'p Module<'g>> {
    let is_loaded = |it: &&Link| {
        it.kind == EdgeKind::Imports
            && it.outcome.is_resolved()
            && it.is_eager
            && !module.is_script_line(it.line)
    };
    let links = module.leaving(module.file.root()).filter(is_loaded);
    let mut found: Vec<_> = links.filter_map(|it| Some(program.end(module, it.to)?.0)).collect();
    found.dedup_by_key(|module| module.id);
    found
}

fn loaded<'g>((program, start): (&Program<'g>, &Module<'g>)) -> Loaded<'g> {
    let (mut all, mut pending) = (Loaded::default(), vec![start]);
    while let Some(module) = pending.pop() {
        if !all.files.insert(module.path()) {
            continue;
        }
        pending.extend(imported(program, module));
        let around = program.conventions(module.family).loads(module.path());
        pending.extend(around.iter().filter_map(|path| program.module(path)));
        let marks = module.marks(MarkKind::Import).iter();
        for mark in marks.filter(|mark| mark.is_eager && !module.is_script_line(mark.line)) {
            let path = module.name(mark.name);
            // A style sheet or a picture of the project's own does nothing to a test.
            let is_asset = path.starts_with('.')
                && program.tree.has(&paths::join(paths::folder(module.path()), path));
            if !(module.ecosystem.is_standard)(path) && !is_asset {
                let is_package = !path.starts_with(['.', '@']);
                all.packages.extend(if is_package {
                    path.split(['.', '/']).next()
                } else {
                    Some(path)
                });
            }
        }
    }
    all
}

/// Whether loading the file does anything that those who do not use it can notice.
pub fn acts_on_import<'g>(program: &Program<'g>, module: &Module<'g>) -> bool {
    let statements = (0..module.statements().len() as u32).map(|it| Node::Statement(module.id, it));
    let symbols = (1..module.symbols().len() as u32).map(|symbol| module.node(symbol));
    let mut classes = module.file.symbols().filter(|it| it.kind().is_type());
    !module.has_known_effects()
        || classes.any(|class| program.is_sought_as_heir((module, class)))
        || statements.chain(symbols).map(|node| program.effects(module, node)).any(|effects| {
            effects.is_outside
                || effects.places.iter().any(|place| place.module() != Some(module.id))
        })
}

/// How loading the file differs for those who use nothing of it. It completes "it ...".
pub fn loading_change(versions @ [(earlier, old), (program, module)]: Versions) -> Option<String> {
    let [before, after] = versions.map(loaded);
    let acts = |program: &Program, path: &str| {
        program.module(path).is_some_and(|it| acts_on_import(program, it))
    };
    let [were, are] = versions.map(|(program, module)| {
        let (mut seen, all) = (BTreeSet::new(), imported(program, module).into_iter());
        Vec::from_iter(all.map(|it| it.path()).filter(|&path| seen.insert(path)))
    });
    // What a file finds in one that is still being loaded depends on the order.
    let packages = program.conventions(module.family).loads(module.path());
    let closes_a_cycle = |path: &&&str| {
        let is_back = |other| imported(program, other).iter().any(|back| back.id == module.id);
        !were.contains(path)
            && !packages.iter().any(|package| package == **path)
            && program.module(path).is_some_and(is_back)
    };
    let [old_order, new_order] = [(&were, &are), (&are, &were)].map(|(own, others)| {
        Vec::from_iter(own.iter().filter(|path| others.contains(path) && acts(program, path)))
    });
    Some(if has_dead_import(module) && !has_dead_import(old) {
        "imports something that is not there".to_owned()
    } else if let Some(path) = are.iter().find(closes_a_cycle) {
        format!("now imports {path}, which imports it")
    } else if let Some(package) = after.packages.difference(&before.packages).next() {
        format!("now loads the dependency `{package}`")
    } else if let Some(path) = after.files.difference(&before.files).find(|it| acts(program, it)) {
        format!("now loads {path}, which acts on import")
    } else if let Some(path) = before.files.difference(&after.files).find(|it| acts(earlier, it)) {
        format!("no longer loads {path}, which acts on import")
    } else if old_order != new_order || imported_for_effect(old) != imported_for_effect(module) {
        "has changed the imports that are there for an effect".to_owned()
    } else {
        return None;
    })
}

/// The specifiers of the dependencies that a file loads and takes nothing from, in order.
fn imported_for_effect<'m>(module: &'m Module) -> Vec<&'m str> {
    let facts = module.facts();
    let is_used = |specifier: &str| {
        let takes = |alias: &&Decl| match *facts.expr(facts.root_of(alias.value)) {
            Expr::Module(index) => facts.name(facts.specifiers[index as usize]) == specifier,
            _ => false,
        };
        let mut aliases = facts.decls.iter().filter(|it| it.kind == DeclKind::Alias).filter(takes);
        aliases.next().is_some()
    };
    let sites = facts
        .sites
        .iter()
        .filter(|it| it.role == SiteRole::Import && it.is_eager && it.usage != Usage::Type);
    let is_foreign = |specifier: &&str| {
        module.marks(MarkKind::Import).iter().any(|mark| module.name(mark.name) == *specifier)
            && !(module.ecosystem.is_standard)(specifier)
    };
    let is_bound =
        |it: &str| is_used(it) || (module.ecosystem.class_bodies_run && it.contains('.'));
    sites.map(|site| facts.name(site.name)).filter(is_foreign).filter(|it| !is_bound(it)).collect()
}
