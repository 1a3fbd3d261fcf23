//! Which of the mentions that fit a file count as reading it. That depends on what the file is:
//! people's documents and source files lie in many a folder that is handed on for another reason.

use super::mentions::{Mention, MentionKind};
use crate::base::paths;
use crate::facts::path_pattern::Fit;
use crate::lang::formats;
use crate::lang::testing::packages::members;
use crate::lang::testing::{HasFacts, files};
use crate::query::affected::module::Module;
use crate::query::affected::nodes::Node;
use crate::query::affected::program::Program;

/// Those that settings look for in a manifest, whether or not it has them.
const COMMON_FIELDS: &str = "exports main dependencies peerDependencies";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Document,
    /// Any other file that is not code.
    Data,
    /// A source file among the tests which has none itself.
    Input,
    Source,
}

/// A changed file.
pub struct Target<'a> {
    pub path: &'a str,
    pub nature: Nature,
    pub project: &'a str,
    /// The folder of tests or of their data that it lies in.
    pub test_folder: Option<&'a str>,
    pub fields: Option<&'a Fields>,
}

/// Those at the top of a JSON file.
#[derive(Default)]
pub struct Fields {
    changed: Vec<String>,
    same: Vec<String>,
}

impl Fields {
    pub fn between(versions: [Option<&str>; 2]) -> Self {
        let [Some(old), Some(new)] = versions.map(|text| formats::json(text?).ok()) else {
            return Self::default();
        };
        let names = members(&old).chain(members(&new)).map(|member| member.0.as_str());
        let names = names.chain(COMMON_FIELDS.split(' ')).map(str::to_owned);
        let (same, changed) = names.partition(|name| old[name] == new[name]);
        Self { changed, same }
    }

    /// A runner's settings hand nothing on to other code, so they name what they take.
    fn are_idle_for(&self, reader: &Module) -> bool {
        let is_named = |field: &String| reader.facts().names.find(field).is_some();
        files::is_project_file(reader.path())
            && self.same.iter().any(is_named)
            && !self.changed.iter().any(is_named)
    }
}

impl Target<'_> {
    /// Its path without the extension.
    pub fn stem(&self) -> &str {
        let extension = files::extension(self.path);
        let stem = self.path.strip_suffix(extension).and_then(|rest| rest.strip_suffix('.'));
        stem.filter(|stem| !paths::file_name(stem).is_empty()).unwrap_or(self.path)
    }

    /// `None` if the mention does not count, or else whether it spells the file and not a folder.
    pub fn read_by(&self, program: &Program, mention: &Mention) -> Option<bool> {
        let pattern = &mention.pattern;
        if mention.module.path() == self.path
            || self.fields.is_some_and(|fields| fields.are_idle_for(mention.module))
        {
            return None;
        } else if pattern.is_unknown() {
            return (self.nature == Nature::Data && self.is_in_reach_of(mention)).then_some(false);
        }
        let fits = pattern.fits(self.path);
        let counted = fits.iter().filter(|fit| self.counts(program, mention, fit));
        let by_stem =
            || self.goes_by_stem(mention) && pattern.fits(self.stem()).iter().any(|it| it.is_whole);
        let is_named = || by_stem() || self.goes_by_name(mention);
        counted.map(|fit| fit.is_whole).max().or_else(|| is_named().then_some(true))
    }

    /// Whether a path that tells nothing of its folder may lead here. The product's code finds the
    /// data of tests only where those tell it to look.
    fn is_in_reach_of(&self, mention: &Mention) -> bool {
        let reader = mention.module.path();
        paths::is_inside(reader, self.project)
            && match self.test_folder {
                Some(_) => is_test_code(mention),
                None => !self.is_aside(),
            }
    }

    /// An address or an alias may have other folders than the file, and a path may start above the root.
    fn goes_by_name(&self, mention: &Mention) -> bool {
        let spelled = &mention.pattern.0;
        self.nature == Nature::Data
            && mention.pattern.fixed_part().is_none()
            && paths::file_name(spelled) == paths::file_name(self.path)
            && (files::is_served(self.path)
                || spelled.ends_with(self.path)
                || spelled.starts_with('@'))
    }

    /// Imports, views and the fixtures of databases are named without their extension.
    fn goes_by_stem(&self, mention: &Mention) -> bool {
        self.nature == Nature::Data
            && mention.pattern.is_exact()
            && match mention.kind {
                MentionKind::Import => {
                    mention.pattern.fixed_part().is_some() || files::extension(self.path) == "json"
                }
                _ if files::is_fixture(self.path) => is_test_code(mention),
                _ => {
                    files::is_view(self.path)
                        && paths::is_inside(mention.module.path(), self.project)
                }
            }
    }

    fn counts(&self, program: &Program, mention: &Mention, fit: &Fit) -> bool {
        let (pattern, reader) = (&mention.pattern, mention.module.path());
        let (is_listing, fixed) = (mention.kind == MentionKind::Listing, pattern.fixed_part());
        let is_named = fit.is_whole && pattern.is_exact();
        // As with the root of the repository, from which code finds its way to anything.
        let surrounds = fixed.is_some_and(|it| paths::is_inside(reader, it)) && !is_listing;
        match (self.nature, mention.kind) {
            (Nature::Input | Nature::Source, MentionKind::Import) => false,
            (_, MentionKind::Import) => fit.is_whole,
            (Nature::Source, _) => {
                let is_shown = fixed.is_some_and(files::is_for_show) && !surrounds;
                is_test_code(mention) && fixed.is_some() && (is_listing || is_shown)
            }
            (Nature::Input, _) if fixed.is_none() && !is_test_code(mention) => false,
            // A tool's own project is not where the product of another looks for a file by its name.
            _ if fixed.is_none()
                && !pattern.0.contains('/')
                && files::is_aside(self.path)
                && !self.is_near(reader)
                && !is_test_code(mention) =>
            {
                false
            }
            _ if is_named => true,
            // Settings tell where the projects below them are.
            _ if files::is_project_file(reader)
                && !self.is_near(reader)
                && !pattern.fits(self.project).is_empty() =>
            {
                false
            }
            (Nature::Document, MentionKind::Word) => false,
            // It would have to be a folder where the tests are run.
            (_, MentionKind::Word) => {
                let is_own = mention.module.ecosystem.has_folder_packages
                    && fit.base == paths::folder(reader);
                (is_own || ["", self.project].contains(&fit.base))
                    && Self::may_be_word(program, &paths::join(fit.base, &pattern.0))
                    && (is_test_code(mention) || !self.is_aside())
            }
            // The product finds what it does without only by a path that tells it apart.
            (Nature::Data, _) if self.is_aside() && fixed.is_none() && !is_test_code(mention) => {
                !pattern.is_vague() && fit.is_whole
            }
            (Nature::Document, _) if pattern.is_vague() => {
                is_test_code(mention)
                    && self.is_near(reader)
                    && (is_listing || pattern.0.contains('/'))
            }
            (Nature::Document, _) if fixed.is_none() => paths::is_inside(reader, fit.base),
            (Nature::Document, _) => !surrounds || (fit.is_whole && pattern.has_known_ending()),
            (Nature::Input, _) if pattern.is_vague() => is_listing && self.is_near(reader),
            (Nature::Input, _) if surrounds => fixed.is_some_and(|folder| {
                folder != paths::folder(self.path)
                    && self.test_folder.is_some_and(|tests| paths::is_within(folder, tests))
            }),
            _ if pattern.is_vague() => {
                self.is_near(reader) && (self.test_folder.is_none() || is_test_code(mention))
            }
            _ => true,
        }
    }

    /// Whether a lone word that is the name of the folder is likely to be meant for it.
    pub fn may_be_word(program: &Program, folder: &str) -> bool {
        files::is_fixture(&paths::join(folder, "file")) || !program.has_own_code(folder, None)
    }

    fn is_aside(&self) -> bool {
        self.test_folder.is_none() && files::is_aside(paths::relative(self.path, self.project))
    }

    fn is_near(&self, reader: &str) -> bool {
        paths::is_inside(reader, self.project)
    }
}

pub fn is_test_code(mention: &Mention) -> bool {
    let (module, path) = (mention.module, mention.module.path());
    files::is_in_test_folder(path)
        || files::has_test_name(path)
        || matches!(mention.node, Node::Symbol(_, index) if module.symbol(index).is_test_code())
}
