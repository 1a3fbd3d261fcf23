//! Goes through the changed files, and has each one seeded in the way that suits it.

use std::collections::{BTreeMap, BTreeSet};

use super::answers::{AffectedOptions, Granularity};
use super::code_changes::CodeChanges;
use super::data::Fields;
use super::left_out;
use super::nodes::{Aspect, Node};
use super::path_changes::PathChanges;
use super::program::Program;
use super::project_files::ProjectFiles;
use super::recorded::Sight;
use super::seeds::{Cause, Seeds};
use super::site_changes;
use super::unseen::{self, Edit};
use crate::graph::SymbolRef;
use crate::lang::testing::{Ecosystem, files};
use crate::snapshot::Settings;

pub fn seeds_of(
    code: &CodeChanges,
    changed: &BTreeSet<String>,
    options: &AffectedOptions,
    settings: &Settings,
    sight: Sight,
) -> Seeds {
    let program = code.new;
    let (mut seeds, others) =
        (Seeds { sight, ..Seeds::default() }, PathChanges::new(program, settings));
    code.seed_new(&mut seeds);
    site_changes::seed_code(code, &mut seeds);
    let mut edited: BTreeSet<_> =
        code.differences.changes.iter().map(|change| change.symbol().path()).collect();
    edited.extend(code.removed().map(SymbolRef::path));
    let strays = left_out::strays(program, changed);
    let project_files = ProjectFiles::new(code.old, program, !options.assume_changed);
    let mut edits = Vec::new();
    for path in changed {
        seeds.blame(path);
        let (module, before) =
            (program.module(path), program.reading.ok(code.old.graph().file(path)).flatten());
        if module.map(|module| module.file).or(before).is_some_and(|it| it.language.is_template()) {
            module.into_iter().for_each(|module| seeds.add_file(module, &Cause::own("changed")));
            others.seed(path, site_changes::is_site_template(program, path), &mut seeds);
            edits.push(Edit { path, family: None });
            continue;
        }
        if site_changes::seed_file(program, path, &mut seeds) {
            others.seed(path, true, &mut seeds);
            edits.push(Edit { path, family: None });
            continue;
        }
        if module.is_some() || before.is_some() {
            others.data.seed_source(path, &mut seeds);
        }
        let known_seeds = seeds.nodes.len();
        let is_stray = strays.contains(path.as_str());
        let is_skipped = module.is_some_and(|module| module.file.links_hash.is_none());
        let is_broken = module.is_some_and(|module| module.file.outline.syntax_error.is_some());
        let was_broken = before.is_some_and(|file| file.outline.syntax_error.is_some());
        let is_unreadable = program.graph().unreadable.iter().any(|file| file.0 == *path);
        if is_skipped || is_unreadable || (is_broken && !was_broken) {
            if !files::is_document(path) {
                others.seed_unexplained(path, "could not be parsed", &mut seeds);
            }
        } else if let Some(module) = module {
            code.seed_text(path, &mut seeds);
            let is_edited = edited.contains(path.as_str()) || options.assume_changed;
            let was_skipped = before.is_some_and(|file| file.links_hash.is_none());
            // What a grammar cannot parse may have been given to the wrong symbol.
            if options.assume_changed
                || was_skipped
                || (is_edited && (is_broken || options.granularity == Granularity::File))
            {
                seeds.add_file(module, &Cause::own("changed"));
            }
            let may_be_data = is_stray || files::is_fixture(path);
            if !is_edited && !may_be_data && !settings.tests.select_all.is_match(path) {
                // A directive counts as code.
                edits.extend(
                    (seeds.nodes[known_seeds..].iter().any(|node| !matches!(node, Node::Doc(..))))
                        .then_some(Edit { path, family: Some(module.family) }),
                );
                continue;
            }
        }
        if !settings.tests.select_all.is_match(path)
            && !settings.tests.rules.iter().any(|rule| rule.0.is_match(path))
            && let Some(touched) = project_files.seed(path, &mut seeds)
        {
            let former = code.old.tree.read(path).filter(|_| !options.assume_changed);
            let fields = Fields::between([former, program.tree.read(path)]);
            let is_read = others.data.seed_readers(path, &fields, &mut seeds);
            let touched = touched.into_iter().chain(is_read.then_some(path.as_str()));
            edits.extend(touched.map(|path| Edit { path, family: None }));
            continue;
        }
        let family =
            module.map(|module| module.family).or_else(|| Ecosystem::index_of(before?.language));
        others.seed(path, family.is_some() && !is_stray, &mut seeds);
        edits.push(Edit { path, family });
        if let Some(family) = family.filter(|_| {
            options.filter.is_empty() && module.is_none_or(|module| program.tests(module).is_none())
        }) {
            others.seed_other_languages(path, family, &mut seeds);
        }
    }
    seed_scripts(program, changed, &mut seeds);
    site_changes::seed_hidden_tests(program, &edits, &mut seeds);
    unseen::seed(program, &edits, settings, !options.filter.is_empty(), &mut seeds);
    // A file that could not be analysed may use anything in its language.
    let mut families: BTreeMap<_, _> = (seeds.origins.iter().filter(|origin| !origin.1.is_empty()))
        .filter_map(|(path, _)| Some((program.module(path)?.family, path.clone())))
        .collect();
    families.extend(code.removed().filter_map(|symbol| {
        Some((Ecosystem::index_of(symbol.file.language)?, symbol.path().to_owned()))
    }));
    for (id, _, family) in program.sources("").filter(|source| source.1.is_skipped()) {
        let opaque = program.module_by_id(id).filter(|module| module.is_opaque);
        if let Some((module, path)) = opaque.zip(families.get(&family)) {
            seeds.blame(path);
            seeds.add(
                module.root(),
                &Cause::own("could not be analysed, so it may use what changed"),
            );
        }
    }
    seeds
}

/// Whatever a script of the build reads counts as a change to that script.
fn seed_scripts(program: &Program, changed: &BTreeSet<String>, seeds: &mut Seeds) {
    let families: BTreeSet<_> = program.sources("").map(|source| source.2).collect();
    for path in changed {
        let scripts = families.iter().flat_map(|&it| program.conventions(it).scripts_reading(path));
        for script in scripts.filter_map(|script| program.module(script)) {
            seeds.blame(path);
            seeds.add(script.aspect(Aspect::Whole), &Cause::at(path, "changed"));
        }
    }
}
