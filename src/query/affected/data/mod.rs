//! What a file selects that code reads rather than runs.
//!
//! A path to it starts somewhere: in code that spells it, its folder or a pattern that fits
//! ([`mentions`], judged by [`readers`]), in code that opens what it cannot spell, or in another
//! such file ([`includers`]). Or else a tool finds it by convention, which only its kind and its
//! place can tell. That a test names a file never keeps another test from being selected.

mod includers;
mod mentions;
mod readers;

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::answers::Granularity;
use super::edges;
use super::nodes::{Aspect, Breadth, Node};
use super::program::Program;
use super::seeds::{Cause, Seeds};
use crate::base::paths;
use crate::lang::testing::{files, workflows};
use includers::Includers;
use mentions::{Mention, MentionKind, Mentions};
pub use readers::Fields;
use readers::{Nature, Target, is_test_code};

/// With more files of one stem, they are numbered parts rather than an input and its outputs.
const MAX_COMPANIONS: usize = 16;

pub struct DataFiles<'p, 'g> {
    program: &'p Program<'g>,
    mentions: RefCell<Mentions<'p, 'g>>,
    includers: RefCell<Includers<'g>>,
    /// For a project, whether some of its code is in a language whose paths are not followed.
    has_unread_paths: RefCell<FxHashMap<String, bool>>,
}

/// How closely some code says which file it reads.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Exact,
    /// It looks for files of that kind, or in that folder.
    Alike,
    Any,
}

/// What the readers of a file show.
#[derive(Default)]
struct Evidence {
    is_read: bool,
    /// The product's own code spells it, so it is not there for a tool to find.
    is_of_product: bool,
    /// The code of a build or of a runner's settings names it.
    is_of_settings: bool,
}

impl<'p, 'g> DataFiles<'p, 'g> {
    pub fn new(program: &'p Program<'g>) -> Self {
        let (mentions, includers) =
            (Mentions::new(program).into(), Includers::new(program.tree).into());
        Self { program, mentions, includers, has_unread_paths: RefCell::default() }
    }

    /// For a file that is not code. Whether that accounts for all who may read it.
    pub fn seed(&self, path: &str, seeds: &mut Seeds) -> bool {
        let (cause, mut is_explained) = (Cause::at(path, "changed"), true);
        let (mut pending, mut seen) = (vec![path], FxHashSet::from_iter([path]));
        while let Some(inner) = pending.pop() {
            let target = self.target(inner, nature_of(inner));
            if self.seed_snapshot_owners(inner, seeds) {
                continue;
            }
            let evidence = self.seed_mentions(&target, &cause, seeds);
            if files::is_document(inner) {
                continue;
            }
            let outers = self.includers.borrow_mut().of_file(inner, target.project);
            self.seed_settings_above(inner, &cause, seeds);
            match target.test_folder {
                Some(folder) => {
                    let is_found = outers.is_none() || evidence.is_of_settings;
                    self.seed_tests_around(&target, folder, is_found, &cause, seeds);
                }
                None => {
                    let aside = self.aside_folder(&target);
                    let beside = aside.iter().flat_map(|it| self.program.test_files_below(it));
                    beside.for_each(|test| seeds.add_tests(test, &cause));
                    is_explained &= outers.is_some()
                        && !evidence.is_of_settings
                        && (aside.is_some() || evidence.is_of_product || self.is_plain(&target));
                }
            }
            for outer in outers.into_iter().flatten().filter(|outer| seen.insert(outer)) {
                let is_of_build = files::is_project_file(outer) && !files::is_fixture(outer);
                match is_of_build || workflows::is_workflow(outer) {
                    true => is_explained = false,
                    false => pending.push(outer),
                }
            }
        }
        is_explained
    }

    /// Seeds the code that spells the file, or its folder. Whether there is any.
    /// A runner's settings do not count if they take only other `fields` than those that changed.
    pub fn seed_readers(&self, path: &str, fields: &Fields, seeds: &mut Seeds) -> bool {
        let target = Target { fields: Some(fields), ..self.target(path, Nature::Document) };
        self.seed_mentions(&target, &Cause::at(path, "changed"), seeds).is_read
    }

    /// For a source file, which tests may read as text, comments and all.
    pub fn seed_source(&self, path: &str, seeds: &mut Seeds) {
        let has_tests =
            self.program.module(path).is_some_and(|it| self.program.tests(it).is_some());
        let is_input = files::test_folder_of(path).is_some() && !has_tests;
        let target = self.target(path, if is_input { Nature::Input } else { Nature::Source });
        self.seed_mentions(&target, &Cause::at(path, "changed, and may be read as data"), seeds);
    }

    /// Whoever reads settings that name a folder of data may go on to read that.
    fn seed_settings_above(&self, path: &str, cause: &Cause, seeds: &mut Seeds) {
        let holds_data = |folder: &&str| self.program.sources(folder).next().is_none();
        for folder in paths::ancestors(path).take_while(holds_data) {
            for settings in self.includers.borrow_mut().of_folder(folder) {
                self.seed_mentions(&self.target(settings, Nature::Document), cause, seeds);
            }
        }
    }

    fn target<'a>(&self, path: &'a str, nature: Nature) -> Target<'a> {
        let project = self.program.project_around(path);
        // A project that lies in a folder of tests has a product of its own.
        let test_folder = files::test_folder_of(paths::relative(path, project));
        let test_folder = test_folder
            .map(|inner| &path[..path.len() - paths::relative(path, project).len() + inner.len()]);
        Target { path, nature, project, test_folder, fields: None }
    }

    fn seed_mentions(&self, target: &Target, cause: &Cause, seeds: &mut Seeds) -> Evidence {
        let mut evidence = Evidence::default();
        for mention in self.mentions.borrow_mut().near(target) {
            let Some(is_whole) = target.read_by(self.program, &mention) else { continue };
            if mention.kind == MentionKind::Constant
                && !(is_whole && mention.pattern.has_known_ending())
            {
                self.seed_unlinked_users(&mention, target, cause, seeds);
                continue;
            }
            let reading = match &mention.pattern {
                pattern if pattern.is_exact() && is_whole => Reading::Exact,
                pattern if pattern.has_known_ending() => Reading::Alike,
                _ => Reading::Any,
            };
            self.seed_reader(mention.node, reading, target.path, cause, seeds);
            let (pattern, is_settings) =
                (&mention.pattern, files::is_project_file(mention.module.path()));
            let is_named = is_whole && pattern.is_exact();
            let is_sure = match pattern.fixed_part() {
                Some(folder) => is_named || !paths::is_inside(mention.module.path(), folder),
                None => is_named && target.stem() != target.path,
            };
            evidence.is_read = true;
            evidence.is_of_settings |= is_settings && is_named;
            evidence.is_of_product |= is_sure && !is_settings && !is_test_code(&mention);
        }
        evidence
    }

    fn seed_reader(
        &self,
        reader: Node,
        reading: Reading,
        path: &str,
        cause: &Cause,
        seeds: &mut Seeds,
    ) {
        let home = reader.module().and_then(|id| self.program.module_by_id(id));
        // Elsewhere a bundler or a compiler may read it, which no tracer sees.
        let is_traced = home.is_some_and(|home| home.ecosystem.languages.contains(&"python"));
        // It may read another file that only names the changed one.
        let changed = cause.path.as_deref().unwrap_or(path);
        let reading = if changed == path { reading } else { Reading::Any };
        if reading != Reading::Exact
            && is_traced
            && seeds.sight.covers(changed, reading == Reading::Alike)
        {
            return seeds.presume(reader, cause, Some(Vec::from_iter(reader.module())));
        }
        match self.program.symbol_at(reader) {
            // A path in a decorator or a default value is read although the function may never run.
            Some((home, symbol)) if !home.has_header_links(symbol) => seeds.add_body(reader, cause),
            _ => seeds.add(reader, cause),
        }
    }

    /// Those who have a link to a constant say themselves what they do with its folder.
    fn seed_unlinked_users(
        &self,
        constant: &Mention,
        target: &Target,
        cause: &Cause,
        seeds: &mut Seeds,
    ) {
        let (program, module) = (self.program, constant.module);
        let Some((_, symbol)) = program.symbol_at(constant.node) else { return };
        let name = Node::Name(program.name_number(module.family, symbol.name()), Breadth::Any);
        for guess in edges::arriving(program, name, Granularity::default()) {
            let is_guess = matches!(guess.from, Node::Symbol(..) | Node::Statement(..));
            let reader = if is_guess { guess.from } else { continue };
            self.seed_reader(reader, Reading::Any, target.path, cause, seeds);
        }
        // A framework reads its settings from a module that it is given whole. The folder around
        // that is only where other paths start.
        let folder = constant.pattern.fixed_part().filter(|_| constant.pattern.is_exact());
        let is_base = folder.is_some_and(|folder| paths::is_inside(module.path(), folder));
        if program.tests(module).is_none() && !is_base {
            self.seed_reader(module.aspect(Aspect::Whole), Reading::Any, target.path, cause, seeds);
        }
    }

    /// The folder of tools, examples or documents that holds it, which the product does without.
    fn aside_folder(&self, target: &Target) -> Option<String> {
        [target.project, ""].iter().find_map(|&root| {
            let rest = paths::relative(target.path, root);
            let top = paths::join(root, rest.split('/').next().unwrap_or(rest));
            files::is_aside(rest).then_some(top)
        })
    }

    fn is_plain(&self, target: &Target) -> bool {
        files::is_plain_data(paths::relative(target.path, target.project))
            && !self.has_unread_paths(target.project)
    }

    fn has_unread_paths(&self, project: &str) -> bool {
        let is_unread = || {
            let mut sources = self.program.sources(project);
            sources.any(|(_, entry, _)| {
                entry.language().is_some_and(|it| !it.spells_paths() && !it.is_template())
                    && !files::is_aside(paths::relative(&entry.path, project))
                    && files::test_folder_of(&entry.path).is_none()
            })
        };
        *self.has_unread_paths.borrow_mut().entry(project.to_owned()).or_insert_with(is_unread)
    }

    fn seed_snapshot_owners(&self, path: &str, seeds: &mut Seeds) -> bool {
        let program = self.program;
        let owners = files::snapshot_owners(path, program.tree).into_iter();
        let owners = owners.filter_map(|owner| program.module(owner));
        let owners: Vec<_> = owners.filter(|owner| program.tests(owner).is_some()).collect();
        let cause = Cause::at(path, "is its snapshot, and changed");
        owners.iter().for_each(|owner| seeds.add_tests(owner, &cause));
        !owners.is_empty()
    }

    /// An expected output is found from the input of the same stem beside it.
    fn seed_companions(&self, target: &Target, cause: &Cause, seeds: &mut Seeds) {
        let (program, path) = (self.program, target.path);
        let first = paths::file_name(path).split('.').next().unwrap_or_default();
        let start = format!("{}.", paths::join(paths::folder(path), first));
        let beside = program.tree.below(paths::folder(path));
        let beside = beside[beside.partition_point(|it| *it < start)..].iter();
        let companions = beside.take_while(|it| it.starts_with(&start) && !first.is_empty());
        for companion in companions.filter(|it| *it != path).take(MAX_COMPANIONS) {
            let target = Target { path: companion, ..*target };
            for mention in self.mentions.borrow_mut().near(&target) {
                let is_derived =
                    mention.kind == MentionKind::Listing || !mention.pattern.is_exact();
                if (is_derived || program.id_of(companion).is_some())
                    && target.read_by(program, &mention) == Some(true)
                {
                    self.seed_reader(mention.node, Reading::Alike, path, cause, seeds);
                }
            }
        }
    }

    /// The tests that may get a file in their `folder` without a path to it. With `is_found`, all may.
    fn seed_tests_around(
        &self,
        target: &Target,
        folder: &str,
        is_found: bool,
        cause: &Cause,
        seeds: &mut Seeds,
    ) {
        let (program, path) = (self.program, target.path);
        self.seed_companions(target, cause, seeds);
        let is_source = program.id_of(path).is_some() && !files::is_fixture(path);
        let is_found =
            is_found || is_source || files::is_found_by_runner(paths::relative(path, folder));
        // A folder of fixtures has no tests of its own.
        let home = if files::is_in_test_folder(path) { folder } else { target.project };
        let names: Vec<_> = path.split(['/', '.']).collect();
        let cause = Cause { words: "is among its data, and changed".into(), ..cause.clone() };
        for test in program.test_files_below(target.project) {
            let (name, place) = (paths::file_name(test.path()), paths::folder(test.path()));
            let is_namesake = names.contains(&name.split('.').next().unwrap_or(name));
            if (is_namesake && paths::is_inside(path, place))
                || files::test_data_owner(path) == Some(place)
                || (is_found && paths::is_inside(test.path(), home))
                || !test.file.language.spells_paths()
            {
                seeds.add_tests(test, &cause);
            }
        }
    }
}

/// An application reads what it serves, whatever that looks like.
fn nature_of(path: &str) -> Nature {
    match files::is_document(path) && !files::is_served(path) {
        true => Nature::Document,
        false => Nature::Data,
    }
}
