//! `.revgraph.toml`.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::architecture::{self, ArchitectureRule};
use super::suites::{SuiteSettings, WrittenSuite};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::git::LARGEST_FILE;
use crate::lang::{Claims, LANGUAGES, Language, ManifestFormat};
use crate::syntax::decode;

pub const SETTINGS_PATH: &str = ".revgraph.toml";
pub(in crate::snapshot) const DEFAULT_MAX_FILE_SIZE: u64 = 4 << 20;

type Patterns = Vec<Spanned<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    include: Patterns,
    exclude: Patterns,
    extensions: BTreeMap<String, Spanned<String>>,
    max_file_size: Option<u64>,
    tests: WrittenTests,
    rule: Vec<architecture::WrittenRule>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenTests {
    include: Patterns,
    exclude: Patterns,
    select_all: Patterns,
    select_none: Patterns,
    rule: Vec<WrittenRule>,
    suite: Vec<WrittenSuite>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRule {
    changed: Patterns,
    select: Patterns,
}

/// What the `[tests]` table adds to test selection.
#[derive(Default)]
pub struct TestSettings {
    /// Files that are tests, and files that are not, whatever a runner's conventions say.
    pub include: GlobSet,
    pub exclude: GlobSet,
    /// Paths whose change selects every test, and paths whose change selects none.
    pub select_all: GlobSet,
    pub select_none: GlobSet,
    /// Changed paths, and the tests that they select.
    pub rules: Vec<(GlobSet, GlobSet)>,
    pub suites: Vec<SuiteSettings>,
}

impl TestSettings {
    /// Whether a runner that searches by itself would miss what they say of the tests.
    pub fn chooses_files(&self) -> bool {
        !(self.include.is_empty() && self.exclude.is_empty() && self.suites.is_empty())
    }
}

pub struct Settings {
    include: GlobSet,
    exclude: GlobSet,
    extensions: Vec<(String, &'static Language)>,
    pub max_file_size: u64,
    pub tests: TestSettings,
    pub rules: Vec<ArchitectureRule>,
}

#[derive(Clone, Copy)]
pub enum FileKind {
    Source(&'static Language),
    /// A file without an extension, whose first line may name a language.
    Script,
    /// A file that is data or prose, unless its text bears out the claim of a language.
    Claimed,
    Manifest(&'static ManifestFormat),
}

impl Settings {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let invalid = |problem: String| {
            Error::new(ErrorKind::Settings, format!("{SETTINGS_PATH}{problem}"))
                .with_hint("correct the file; docs/settings.md lists its keys")
        };
        let text = decode(bytes).ok_or_else(|| invalid(" is not text".into()))?;
        let line_of = |offset: Option<usize>| {
            offset.map_or(String::new(), |offset| {
                format!(":{}", text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1)
            })
        };
        let written: Written = toml::from_str(&text).map_err(|error| {
            let line = line_of(error.span().map(|span| span.start));
            invalid(format!("{line}: {}", error.message())).with_source(error)
        })?;
        let at = |span: std::ops::Range<usize>, problem: String| {
            invalid(format!("{}: {problem}", line_of(Some(span.start))))
        };
        let mut extensions = Vec::new();
        for (extension, name) in &written.extensions {
            let known =
                || LANGUAGES.iter().map(|language| language.name).collect::<Vec<_>>().join(", ");
            let language = Language::named(name.get_ref()).ok_or_else(|| {
                at(name.span(), format!("unknown language `{name}`; there are {}", known()))
            })?;
            extensions.push((format!(".{}", extension.trim_start_matches('.')), language));
        }
        // `.spec.ts` comes before `.ts`.
        extensions.sort_by_key(|(extension, _)| std::cmp::Reverse(extension.len()));
        let globs = |patterns: &Patterns| {
            let plain: Vec<_> = patterns.iter().map(|pattern| pattern.get_ref().clone()).collect();
            let is_at_fault = |pattern: &&Spanned<String>| {
                glob_set(std::slice::from_ref(pattern.get_ref())).is_err()
            };
            glob_set(&plain).map_err(|error| {
                let pattern = patterns.iter().find(is_at_fault).or(patterns.first());
                at(pattern.map_or(0..0, Spanned::span), error.to_string()).with_source(error)
            })
        };
        let max_file_size =
            written.max_file_size.unwrap_or(DEFAULT_MAX_FILE_SIZE).min(LARGEST_FILE);
        let rules = written.tests.rule.iter();
        let tests = TestSettings {
            include: globs(&written.tests.include)?,
            exclude: globs(&written.tests.exclude)?,
            select_all: globs(&written.tests.select_all)?,
            select_none: globs(&written.tests.select_none)?,
            rules: rules
                .map(|rule| Ok((globs(&rule.changed)?, globs(&rule.select)?)))
                .collect::<Result<_>>()?,
            suites: (written.tests.suite.iter())
                .map(|suite| {
                    suite.checked(globs(&suite.files)?).map_err(|(span, problem)| at(span, problem))
                })
                .collect::<Result<_>>()?,
        };
        let rules = written
            .rule
            .iter()
            .map(|rule| rule.checked().map_err(|(span, problem)| at(span, problem)));
        Ok(Self {
            tests,
            rules: rules.collect::<Result<_>>()?,
            include: globs(&written.include)?,
            exclude: globs(&written.exclude)?,
            extensions,
            max_file_size,
        })
    }

    /// What the file is by its name, whether or not it is excluded.
    pub fn kind_of(&self, path: &str) -> Option<FileKind> {
        let mapped = self
            .extensions
            .iter()
            .find(|(extension, _)| path.ends_with(extension))
            .map(|&(_, language)| language);
        if !paths::file_name(path).contains('.') {
            return Some(FileKind::Script);
        }
        let language = mapped.or_else(|| Language::for_path(path));
        language
            .map(FileKind::Source)
            .or_else(|| ManifestFormat::for_path(path).map(FileKind::Manifest))
            .or_else(|| (!Claims::on(path).is_empty()).then_some(FileKind::Claimed))
    }

    pub(in crate::snapshot) fn is_excluded(&self, path: &str) -> bool {
        !self.exclude.is_empty() && self.exclude.is_match(path)
    }

    /// Whether `include` takes it in although something would leave it out.
    pub fn is_included(&self, path: &str) -> bool {
        !self.include.is_empty() && self.include.is_match(path)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            include: GlobSet::empty(),
            exclude: GlobSet::empty(),
            extensions: Vec::new(),
            max_file_size: DEFAULT_MAX_FILE_SIZE,
            tests: TestSettings::default(),
            rules: Vec::new(),
        }
    }
}

impl Settings {
    /// Globs from the command line, read as those of the settings are.
    pub fn globs(patterns: &[String]) -> Result<GlobSet> {
        glob_set(patterns).map_err(|error| {
            Error::new(ErrorKind::Usage, error.to_string())
                .with_source(error)
                .with_hint("write it as in .gitignore, such as 'e2e/**/*.spec.ts'")
        })
    }
}

/// As in `.gitignore`: a pattern without a slash matches at any depth, and a folder takes in its files.
pub fn glob_set(patterns: &[String]) -> std::result::Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        GlobBuilder::new(pattern).build()?;
        let pattern = pattern.trim_end_matches('/');
        let prefix = if pattern.contains('/') { "" } else { "**/" };
        let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
        for suffix in ["", "/**"] {
            set.add(
                GlobBuilder::new(&format!("{prefix}{pattern}{suffix}"))
                    .literal_separator(true)
                    .build()?,
            );
        }
    }
    set.build()
}
