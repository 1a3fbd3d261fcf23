//! A Go module: the folders that it leaves out, and how its project starts `go test`.

use std::sync::Arc;

use super::constraints::Context;
use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::task_suites::{TaskSuites, without_substitutions};
use crate::runners::scripts::{Step, is_expanded};
use crate::runners::{Line, Runner, Suite, line};

const VALUED: &str = "C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler \
    count covermode coverpkg coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime gccgoflags \
    gcflags installsuffix ldflags list memprofile memprofilerate mod modfile mutexprofile \
    mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout \
    toolexec trace vet";
const SWITCHES: &str = "a asan benchmem buildvcs cover failfast fullpath json linkshared modcacherw \
    msan race short trimpath v work x";
/// These flags set the tag of their name.
const SANITISERS: &[&str] = &["race", "msan", "asan"];
/// With one of these, `go test` does something other than run the tests.
const OTHER_JOBS: &[&str] = &["c", "fuzz", "list", "n"];

pub struct Module {
    pub name: String,
    /// The modules that it requires. `None` in a workspace, where it can use all the others.
    pub required: Option<Vec<String>>,
    pub suites: TaskSuites<Build>,
    /// What the `ignore` directives of `go.mod` name.
    ignored: Vec<String>,
}

/// One run of `go test`.
pub struct Build {
    pub context: Context,
    /// The folders that it names, each with whether those below count. `None` if they are not known.
    packages: Option<Vec<(String, bool)>>,
}

impl Build {
    pub fn takes(&self, folder: &str) -> bool {
        let names = |(start, is_deep): &(String, bool)| {
            start == folder || (*is_deep && paths::is_inside(folder, start))
        };
        self.packages.as_ref().is_none_or(|packages| packages.iter().any(names))
    }
}

/// The first argument of each directive of that name, in a `go.mod` or a `go.work`.
fn directives<'s>(text: &'s str, name: &str) -> Vec<&'s str> {
    let (mut found, mut block) = (Vec::new(), None);
    for line in text.lines().map(|line| line.split("//").next().unwrap_or(line).trim()) {
        if let Some(verb) = line.strip_suffix('(') {
            block = Some(verb.trim());
        } else if line == ")" {
            block = None;
        } else {
            let mut words = block.into_iter().chain(line.split_whitespace());
            let is_wanted = words.next() == Some(name);
            found.extend(
                words.next().filter(|_| is_wanted).map(|word| word.trim_matches(['"', '`'])),
            );
        }
    }
    found
}

impl Module {
    pub fn read(tree: &dyn Tree, folder: &str) -> Self {
        let manifest = paths::join(folder, "go.mod");
        let text = tree.read(&manifest).unwrap_or("");
        let workspace = tree.nearest(&manifest, &["go.work"]);
        let is_used = workspace.is_some_and(|root| {
            let work = tree.read(&paths::join(root, "go.work")).unwrap_or("");
            directives(work, "use").iter().any(|used| paths::join(root, used) == folder)
        });
        // In a workspace, `go` refuses the modules that it does not list.
        let environment = line(if workspace.is_some() && !is_used { &["GOWORK=off"] } else { &[] });
        let plain = Suite { environment, ..Suite::new(Runner::Go, folder) };
        let build = Build { context: Context::new(Vec::new(), &[]), packages: None };
        let name = directives(text, "module").first().copied().unwrap_or("");
        let read = |step: &Step| of_step(tree, step, &plain, name, workspace.filter(|_| is_used));
        Self {
            name: name.to_owned(),
            required: workspace.is_none().then(|| line(&directives(text, "require"))),
            suites: TaskSuites::read(tree, (plain.clone(), build), &read),
            ignored: line(&directives(text, "ignore")),
        }
    }

    /// The import path of the package in one of its folders.
    pub fn package_at(&self, folder: &str) -> String {
        paths::join(&self.name, paths::relative(folder, &self.suites.plain.0.folder))
    }

    /// Whether `./...` passes over the file.
    pub fn leaves_out(&self, path: &str) -> bool {
        let own = format!("./{}", paths::relative(path, &self.suites.plain.0.folder));
        let is_ignored = |ignored: &String| match ignored.starts_with("./") {
            true => paths::is_inside(&own, ignored.trim_end_matches('/')),
            false => own.contains(&format!("/{}/", ignored.trim_matches('/'))),
        };
        // The code of a folder named `vendor` is not vendored, only that below it.
        paths::folder(&own).contains("/vendor/") || self.ignored.iter().any(is_ignored)
    }

    /// The usual suite with more tags.
    pub fn tagged(&self, tags: &[&str]) -> Arc<Suite> {
        let (usual, build) = self.suites.usual();
        let mut suite = Suite { targets: None, ..Suite::clone(usual) };
        let own = build.context.tags.iter().filter(|tag| !SANITISERS.contains(&tag.as_str()));
        let all: Line = own.cloned().chain(line(tags)).collect();
        suite.command.retain(|word| !word.starts_with("-tags="));
        suite.command.insert(2, format!("-tags={}", all.join(",")));
        let name = tags.join(",");
        suite.on_request(&name, &format!("is built only with `-tags {name}`")).into()
    }
}

/// The arguments for `go test`, if the step starts it or a program that only formats its output.
fn arguments(words: &[String]) -> Option<Line> {
    let names: Vec<_> = words.iter().map(|word| paths::file_name(word)).collect();
    let start = match names[..] {
        ["go", "tool" | "run", wrapper, ..] | [wrapper, ..] if wrapper.starts_with("gotestsum") => {
            let rest = words.iter().skip_while(|word| *word != "--").skip(1).cloned();
            return Some(
                Some(Line::from_iter(rest))
                    .filter(|rest| !rest.is_empty())
                    .unwrap_or(line(&["./..."])),
            );
        }
        ["go", "-C", _, "test", ..] => return Some([&words[1..3], &words[4..]].concat()),
        ["go" | "richgo", "test", ..] => 2,
        ["gotest", ..] => 1,
        _ => return None,
    };
    Some(words[start..].to_vec())
}

/// A command line taken apart. Flags are spelled `-name=value`.
#[derive(Default)]
struct Flags {
    own: Line,
    /// These are for the test programs, and must follow the packages.
    late: Line,
    packages: Line,
}

impl Flags {
    fn parse(words: &[String]) -> Option<Self> {
        let (mut flags, mut words) = (Self::default(), words.iter().peekable());
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix('-').map(|rest| rest.trim_start_matches('-')) else {
                flags.packages.push(word.clone());
                continue;
            };
            let flag = flag.trim_start_matches("test.");
            let name = flag.split('=').next().unwrap_or(flag);
            let is_in = |names: &str| names.split(' ').any(|own| own == name);
            if OTHER_JOBS.contains(&name) {
                return None;
            } else if name == "args" {
                flags.late.extend(words.by_ref().cloned());
            } else if is_in(VALUED) && name == flag {
                // A variable that is set in another file leaves no value.
                let takes_any = name.ends_with("flags") || name == "coverpkg";
                let value = words
                    .next_if(|next| takes_any || !(next.starts_with('-') || next.ends_with("...")));
                flags.own.extend(value.map(|value| format!("-{name}={value}")));
            } else if is_in(VALUED) || is_in(SWITCHES) {
                flags.own.push(format!("-{flag}"));
            } else {
                flags.late.push(word.clone());
                flags
                    .late
                    .extend(words.next_if(|next| name == flag && !next.starts_with('-')).cloned());
            }
        }
        Some(flags)
    }

    fn value(&self, start: &str) -> Option<&str> {
        self.own.iter().rev().find_map(|flag| flag.strip_prefix(start))
    }
}

/// `None` unless the step tests packages of the module in the plain suite's folder.
fn of_step(
    tree: &dyn Tree,
    step: &Step,
    plain: &Suite,
    module: &str,
    workspace: Option<&str>,
) -> Option<(Suite, Build)> {
    let flags = Flags::parse(&arguments(&without_substitutions(&step.words))?)?;
    let (home, from) = (&plain.folder, paths::join(&step.folder, flags.value("-C=").unwrap_or("")));
    let owner = |folder: &str| tree.nearest_from(folder, &["go.mod"]).unwrap_or("") == home;
    if !tree.has_entry(&from)
        || !(owner(&from) || workspace.is_some_and(|root| paths::is_within(&from, root)))
    {
        return None;
    }
    let place = |pattern: &String| {
        let start = pattern.trim_end_matches("...").trim_end_matches('/');
        let folder = match start.strip_prefix(module).filter(|_| !module.is_empty()) {
            _ if is_expanded(start) || start.contains("...") || start.ends_with(".go") => None,
            _ if start.starts_with('.') => Some(paths::join(&from, start)),
            rest => rest.map(|rest| paths::join(home, rest)),
        };
        Some((folder?, pattern.ends_with("...")))
    };
    // With none in sight, the packages are usually in a variable that is set elsewhere.
    let written = &flags.packages;
    let mut packages =
        written.iter().map(place).collect::<Option<Vec<_>>>().filter(|found| !found.is_empty());
    // A step in a workspace may be for other modules.
    if let Some(packages) = &mut packages {
        packages.retain(|(folder, is_deep)| {
            owner(folder) || (*is_deep && paths::is_within(home, folder) && !owner(&from))
        });
        packages.first()?;
    }
    let inherited = step.environment.iter().rev().find_map(|one| one.strip_prefix("GOFLAGS="));
    let inherited =
        Flags::parse(&line(&Vec::from_iter(inherited.unwrap_or("").split_whitespace())))?;
    let tags = flags.value("-tags=").or(inherited.value("-tags=")).unwrap_or("");
    let mut tags = line(&Vec::from_iter(
        tags.split([',', ' ']).filter(|tag| !tag.is_empty() && !is_expanded(tag)),
    ));
    let is_kept = |flag: &&String| {
        let name = flag.split('=').next().unwrap_or(flag);
        // Several commands would overwrite one report.
        let is_report = name.starts_with("-cover")
            || name.ends_with("profile")
            || ["-o", "-outputdir", "-trace"].contains(&name);
        !is_report && !is_expanded(flag) && !["-C", "-tags"].contains(&name)
    };
    let mut command = plain.command.clone();
    command.extend((!tags.is_empty()).then(|| format!("-tags={}", tags.join(","))));
    command.extend(flags.own.iter().filter(is_kept).cloned());
    if !flags.late.is_empty() && !flags.late.iter().any(|word| is_expanded(word)) {
        command.extend(["-args".to_owned()].into_iter().chain(flags.late.clone()));
    }
    let sanitisers = line(SANITISERS).into_iter();
    tags.extend(sanitisers.filter(|name| flags.own.contains(&format!("-{name}"))));
    let is_own =
        owner(&from) && packages.as_ref().is_some_and(|found| found.len() == written.len());
    let suite = Suite {
        folder: if owner(&from) { from } else { home.clone() },
        command,
        targets: is_own.then(|| written.clone()),
        ..plain.clone()
    };
    Some((suite, Build { context: Context::new(tags, &step.environment), packages }))
}
