//! A Cargo workspace: its members, and how its project starts `cargo test`.

use std::sync::OnceLock;

use globset::GlobBuilder;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::features::{self, Crate, Crates, Features, Request};
use super::package::Target;
use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::task_suites::{TaskSuites, without_substitutions};
use crate::lang::{formats, strings};
use crate::runners::scripts::{Options, Step, Syntax, is_expanded};
use crate::runners::{Line, Runner, Suite, line};

const PACKAGE_FLAGS: &str = "-p --package --workspace --all --exclude";
const TARGET_FLAGS: &str = "--lib --bin* --test --tests --example* --bench* --all-targets --doc";
const SYNTAX: Syntax = Syntax {
    valued: "-p --package --exclude --bin --test --example --bench -F --features --manifest-path \
             --target --target-dir --config -E --filterset --filter-expr",
    lists: "",
    switches: "--workspace --all --lib --bins --tests --examples --benches --all-* --doc -r --no-run \
               --no-default-features --no-fail-fast --no-capture \
               --release -q --quiet -v* --verbose --locked --offline --frozen --fail-fast --nocapture",
    // What chooses packages, targets and features is spelled anew.
    dropped: "-p --package --workspace --all --exclude --lib --bin* --test --tests --example* \
              --bench* --all-targets --doc -F --features --manifest-path --no-tests --partition",
};
/// The options of a test program that take the next word.
const VALUED_LATE: &[&str] =
    &["--skip", "--test-threads", "--color", "--format", "--logfile", "-Z"];

pub struct Workspace {
    pub folder: String,
    pub members: Vec<usize>,
    pub suites: TaskSuites<Build>,
    /// The names that the lockfile has more than once, each with the version that is a member.
    pub versions: FxHashMap<String, String>,
}

/// One run of `cargo test`.
pub struct Build {
    tested: Vec<usize>,
    request: Request,
    /// The flags that choose targets. Empty for those of a plain run.
    targets: Line,
    /// It may be for another machine.
    is_foreign: bool,
    features: OnceLock<Features>,
    /// By tested package.
    companions: OnceLock<FxHashMap<usize, Vec<usize>>>,
}

impl Build {
    pub fn new(tested: Vec<usize>, request: Request, targets: Line, is_foreign: bool) -> Self {
        Self {
            tested,
            request,
            targets,
            is_foreign,
            features: OnceLock::new(),
            companions: OnceLock::new(),
        }
    }

    pub fn tests(&self, package: usize) -> bool {
        self.tested.contains(&package)
    }

    pub fn runs(&self, target: &Target) -> bool {
        let takes = |flag: &String| match flag.as_str() {
            "--all-targets" => target.is_tested || target.kind != "test",
            "--tests" => target.is_tested,
            "--bins" | "--examples" => flag[2..].starts_with(target.kind),
            "--benches" => matches!(target.kind, "lib" | "bin" | "bench"),
            _ => matches(flag, &target.flag()),
        };
        if self.targets.is_empty() { target.is_tested } else { self.targets.iter().any(takes) }
    }

    pub fn runs_doctests(&self) -> bool {
        self.targets.iter().all(|flag| flag == "--doc")
    }

    /// The value of a `cfg` in the package's tests.
    pub fn value(&self, crates: &Crates, package: usize, name: &str) -> Option<bool> {
        match name.strip_prefix("feature=") {
            Some(feature) => Some(crates.is_on(self.features(crates), package, feature)),
            None if matches!(name, "test" | "true" | "false") => Some(name != "false"),
            None => features::of_platform(name).filter(|_| !self.is_foreign),
        }
    }

    fn features(&self, crates: &Crates) -> &Features {
        self.features.get_or_init(|| crates.resolve(&self.tested, &self.request))
    }

    /// The packages to name, so that this one is built as it is in the whole run.
    pub fn companions(&self, crates: &Crates, package: usize) -> &[usize] {
        let find = || {
            let alone = self.tested.iter().map(|&one| (one, crates.resolve(&[one], &self.request)));
            let alone: Vec<_> = alone.collect();
            let of = |&one: &usize| (one, crates.companions(one, self.features(crates), &alone));
            self.tested.iter().map(of).collect()
        };
        self.companions.get_or_init(find).get(&package).map_or(&[], Vec::as_slice)
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    pattern == text
        || pattern.contains(['*', '?', '['])
            && (GlobBuilder::new(pattern).literal_separator(true).build())
                .is_ok_and(|glob| glob.compile_matcher().is_match(text))
}

/// The packages whose folders a list of the workspace's names.
fn listed(crates: &Crates, folder: &str, list: &Value) -> Vec<usize> {
    let mut globs = globset::GlobSetBuilder::new();
    for pattern in strings(list) {
        let pattern = paths::join(&globset::escape(folder), pattern);
        if let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() {
            globs.add(glob);
        }
    }
    let globs = globs.build().unwrap_or_default();
    (0..crates.packages.len()).filter(|&one| globs.is_match(&crates.packages[one].folder)).collect()
}

pub fn excludes(folder: &str, manifest: &Value, package: &str) -> bool {
    let is_in = |list: &str| {
        strings(&manifest["workspace"][list]).any(|entry| {
            let entry = paths::join(folder, entry);
            entry == package || (list == "exclude" && paths::is_inside(package, &entry))
        })
    };
    package != folder && is_in("exclude") && !is_in("members")
}

/// `default-members` is often there for `cargo run`, while CI tests every member.
fn ci_tests_all(tree: &dyn Tree) -> bool {
    let files = tree.within("", &[".github", ".circleci"]);
    let files = files
        .iter()
        .map(String::as_str)
        .chain([".gitlab-ci.yml"])
        .filter(|path| path.ends_with("ml"));
    files.filter_map(|path| tree.read(path)).any(|text| {
        text.replace("\\\n", " ").lines().any(|line| {
            let has =
                |wanted: [&str; 2]| line.split_whitespace().any(|word| wanted.contains(&word));
            line.contains("cargo") && has(["test", "nextest"]) && has(["--workspace", "--all"])
        })
    })
}

impl Workspace {
    /// `own` is the package in the same folder.
    pub fn read(
        tree: &dyn Tree,
        crates: &Crates,
        folder: &str,
        manifest: &Value,
        own: Option<usize>,
    ) -> Self {
        let table = &manifest["workspace"];
        let is_excluded = |one: usize| excludes(folder, manifest, &crates.packages[one].folder);
        let mut members = listed(crates, folder, &table["members"]);
        members.retain(|&one| !is_excluded(one) && Some(one) != own);
        members.extend(own);
        // What a member depends on by its path is one too.
        let mut next = if table.is_null() { members.len() } else { 0 };
        while let Some(&member) = members.get(next) {
            next += 1;
            for dependency in &crates.dependencies[member] {
                if let Crate::Local(one) = dependency.to
                    && !members.contains(&one)
                    && !is_excluded(one)
                    && paths::is_inside(&crates.packages[one].folder, folder)
                    && crates.packages[one].manifest.get("workspace").is_none()
                {
                    members.push(one);
                }
            }
        }
        let mut defaults = table.get("default-members").map(|list| listed(crates, folder, list));
        defaults.iter_mut().for_each(|list| list.retain(|one| members.contains(one)));
        let bare = defaults.clone().or(own.map(|one| vec![one])).unwrap_or(members.clone());
        let usual = defaults.filter(|_| !ci_tests_all(tree)).unwrap_or(members.clone());
        let settings =
            tree.above(&paths::join(folder, "_"), &[".cargo/config.toml", ".cargo/config"]);
        let mut settings = settings.iter().filter_map(|path| formats::toml(tree.read(path)?).ok());
        let is_foreign = settings.any(|settings| settings["build"].get("target").is_some());
        let targets = line(if usual.len() > bare.len() { &["--workspace"] } else { &[] });
        let plain = Suite { targets: Some(targets), ..Suite::new(Runner::Cargo, folder) };
        let build = Build::new(usual, Request::default(), Line::new(), is_foreign);
        let reader = StepReader { crates, folder, members: &members, bare: &bare, is_foreign };
        let suites = TaskSuites::read(tree, (plain, build), &|step| reader.read(step));
        let versions = ambiguous(tree, crates, folder, &members);
        Self { folder: folder.to_owned(), members, suites, versions }
    }
}

/// `--package` refuses a name that a dependency from a registry has too.
fn ambiguous(
    tree: &dyn Tree,
    crates: &Crates,
    folder: &str,
    members: &[usize],
) -> FxHashMap<String, String> {
    let lock = tree.read(&paths::join(folder, "Cargo.lock")).unwrap_or("");
    let (mut local, mut external) = (FxHashMap::default(), Vec::new());
    for entry in lock.split("[[package]]").skip(1) {
        let mut values = entry.split('"').skip(1).step_by(2);
        match (values.next(), values.next()) {
            (Some(name), _) if entry.contains("\nsource = ") => external.push(name),
            (Some(name), Some(version)) => drop(local.insert(name, version)),
            _ => {}
        }
    }
    let names = members.iter().map(|&one| crates.packages[one].name.as_str());
    let names = names.filter(|name| external.contains(name));
    names.filter_map(|name| Some((name.to_owned(), (*local.get(name)?).to_owned()))).collect()
}

struct StepReader<'a> {
    crates: &'a Crates,
    folder: &'a str,
    members: &'a [usize],
    /// The packages of a run that names none.
    bare: &'a [usize],
    is_foreign: bool,
}

impl StepReader<'_> {
    /// `None` unless the step tests members of this workspace.
    fn read(&self, step: &Step) -> Option<(Suite, Build)> {
        let mut words = without_substitutions(&step.words);
        let toolchain =
            words.get(1).is_some_and(|word| word.starts_with('+')).then(|| words.remove(1));
        let names: Vec<_> = words.iter().map(|word| paths::file_name(word)).collect();
        let (runner, start) = match names[..] {
            ["cargo", "test" | "t", ..] => (Runner::Cargo, 2),
            ["cargo", "nextest", "run" | "r", ..] => (Runner::Nextest, 3),
            _ => return None,
        };
        let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
        let options = Options::parse(&words[start..end], &SYNTAX, &|_| false);
        let manifest = options.values("--manifest-path").next().map_or("", paths::folder);
        let from = paths::join(&step.folder, manifest);
        let member = self.members.iter().find(|&&one| self.crates.packages[one].folder == from);
        let here = if from == self.folder { self.bare } else { std::slice::from_ref(member?) };
        if options.has("--no-run") {
            return None;
        }
        let name = |one: usize| self.crates.packages[one].name.as_str();
        let is_named = |flags, one: usize| {
            options
                .values(flags)
                .any(|spec| matches(spec.split('@').next().unwrap_or(spec), name(one)))
        };
        let is_all =
            options.has("--workspace --all") || options.values(PACKAGE_FLAGS).any(is_expanded);
        let mut tested = self.members.to_vec();
        tested.retain(|&one| match () {
            () if is_all => !is_named("--exclude", one),
            () if options.has("-p --package") => is_named("-p --package", one),
            () => here.contains(&one),
        });
        tested.first()?;
        let mut targets = Line::new();
        for flag in
            ["--lib", "--bins", "--tests", "--examples", "--benches", "--all-targets", "--doc"]
        {
            targets.extend(options.has(flag).then(|| flag.to_owned()));
        }
        for flag in ["--bin", "--test", "--example", "--bench"] {
            targets.extend(options.values(flag).map(|name| format!("{flag}={name}")));
        }
        if options.values(TARGET_FLAGS).any(is_expanded)
            || (runner == Runner::Nextest && targets.is_empty())
        {
            targets = line(&["--tests"]);
        }
        let named = options.values("-F --features").flat_map(|list| list.split([',', ' ']));
        let request = Request {
            named: named
                .filter(|one| !one.is_empty() && !one.starts_with('-') && !is_expanded(one))
                .map(str::to_owned)
                .collect(),
            all: options.has("--all-features"),
            no_default: options.has("--no-default-features"),
        };
        let mut command = line(runner.command());
        command.extend(options.kept());
        command.extend(
            (!request.named.is_empty()).then(|| format!("--features={}", request.named.join(","))),
        );
        let late = options.targets.iter().chain(words.iter().skip(end + 1));
        let late: Line = late.filter(|word| !is_expanded(word)).cloned().collect();
        let is_filter = |at: usize| {
            !late[at].starts_with('-') && (at == 0 || !VALUED_LATE.contains(&late[at - 1].as_str()))
        };
        let deselects = (0..late.len())
            .any(|at| is_filter(at) || ["--ignored", "--exact"].contains(&late[at].as_str()));
        command.extend((!late.is_empty()).then(|| "--".to_owned()).into_iter().chain(late));
        let packages = match tested.len() {
            _ if tested.iter().all(|one| self.bare.contains(one))
                && tested.len() == self.bare.len() =>
            {
                Line::new()
            }
            count if count == self.members.len() => line(&["--workspace"]),
            _ => tested.iter().map(|&one| format!("--package={}", name(one))).collect(),
        };
        let toolchain = toolchain.filter(|name| !is_expanded(name));
        let suite = Suite {
            environment: Line::from_iter(
                toolchain.map(|name| format!("RUSTUP_TOOLCHAIN={}", &name[1..])),
            ),
            command,
            targets: Some([packages, targets.clone()].concat()),
            deselects,
            ..Suite::new(runner, self.folder)
        };
        Some((
            suite,
            Build::new(tested, request, targets, self.is_foreign || options.has("--target")),
        ))
    }
}
