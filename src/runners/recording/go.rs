//! Records one file's tests with what `go test` offers: a cover profile, and the log of opened
//! files that it keeps for its own cache.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Output};
use std::sync::Arc;

use super::trace::{DeedKind, FAILED, Outcome, Part, Trace, untraced};
use super::{Job, Recorder};
use crate::base::error::Result;
use crate::base::paths;
use crate::runners::{TestCommand, from_folder, line};

/// It is measured too, as nothing else tells that a test has started a program.
const STARTS_PROGRAMS: &str = "os/exec";
/// The test program's own code for fuzzing imports that too, which does not count.
const PACKAGE_LINE: &str = r#"{{.ImportPath}}{{"\t"}}{{.Dir}}{{if ne .ImportPath "internal/fuzz"}}
{{- range .Imports}}{{if eq . "os/exec"}}{{"\n"}}os/exec{{end}}{{end}}{{end}}"#;

/// For the folder of a test, those that it is built with: their folders, by their import paths.
pub type Packages = BTreeMap<String, BTreeMap<String, String>>;

impl Recorder {
    pub(super) fn run_go(&mut self, job: &Job, folder: &Path) -> Result<(ExitStatus, Outcome)> {
        let home = paths::folder(&job.tests[0]);
        if !self.packages.contains_key(home) {
            self.packages.insert(home.to_owned(), self.built_with(job, home)?);
        }
        let (packages, profile, log) =
            (&self.packages[home], folder.join("profile"), folder.join("opened"));
        let mut command = job.command.clone();
        let measured = Vec::from_iter(packages.keys().map(String::as_str)).join(",");
        let options = [
            &format!("-coverprofile={}", profile.display()),
            &format!("-coverpkg={measured}"),
            "-count=1",
            "-v",
        ];
        let end = command.arguments.iter().position(|word| word == "-args");
        let end = end.unwrap_or(command.arguments.len());
        command.arguments.splice(end..end, line(&options));
        command.arguments.push(format!("-test.testlogfile={}", log.display()));

        let Output { status, stdout, stderr } = command.output(&self.root)?;
        let report = String::from_utf8_lossy(&stdout);
        let verdict = report.lines().rfind(|line| line.starts_with("ok  \t")).unwrap_or_default();
        let verdict = verdict.split("\tcoverage:").next().unwrap_or_default();
        let shown = if status.success() { &format!("{verdict}\n") } else { &*report };
        let _ = io::stderr().write_all(&stderr);
        let _ = match self.is_aside {
            true => io::stderr().write_all(shown.as_bytes()),
            false => io::stdout().write_all(shown.as_bytes()),
        };
        let trace = || {
            let text = |file| fs::read_to_string(file).map_err(|_| "left no profile".to_owned());
            let mut part = read_profile(&text(&profile)?, packages)?;
            self.add_opened(&text(&log)?, home, &mut part);
            let skips = report.lines().filter_map(|line| line.trim().strip_prefix("--- SKIP: "));
            let skipped = skips.filter_map(|name| name.split(['/', ' ']).next());
            let seconds = verdict.rsplit('\t').next().and_then(|it| it.split('s').next());
            let seconds = seconds.and_then(|it| it.parse::<f64>().ok());
            Ok(Trace {
                parts: vec![Arc::new(part)],
                skipped: skipped.map(str::to_owned).collect(),
                millis: seconds.map(|it| (it * 1e3) as u32),
                ..Trace::default()
            })
        };
        Ok((status, if status.success() { trace() } else { Err(FAILED.to_owned()) }))
    }

    fn built_with(&self, job: &Job, home: &str) -> Result<BTreeMap<String, String>> {
        let (suite, words) = (&job.suite, &job.command.arguments);
        let tags = words.iter().zip(&words[1..]).flat_map(|(word, next)| match word.as_str() {
            "-tags" | "--tags" => Some(format!("-tags={next}")),
            _ => word.trim_start_matches('-').starts_with("tags=").then(|| word.clone()),
        });
        let list = line(&["go", "list", "-e", "-test", "-deps", "-f", PACKAGE_LINE]);
        let start = [line(&["env"]), suite.environment.clone(), list].concat();
        let words = start.into_iter().chain(tags).chain([from_folder(&suite.folder, home)]);
        let listed = TestCommand::new(&suite.folder, words.collect()).output(&self.root)?.stdout;
        let package = |line: &str| {
            let Some((name, folder)) = line.split_once('\t') else {
                return (line == STARTS_PROGRAMS).then(|| (line.to_owned(), String::new()));
            };
            // One that is built anew for the tests of another has that one's name after its own.
            let name = name.split(' ').next().unwrap_or(name);
            let is_plain = !name.ends_with(".test") && !name.ends_with("_test");
            Some((name.to_owned(), self.inside(folder.into()).filter(|_| is_plain)?))
        };
        let listed = String::from_utf8_lossy(&listed);
        Ok(listed.lines().filter_map(package).filter(|it| !it.1.starts_with("vendor/")).collect())
    }

    fn inside(&self, path: PathBuf) -> Option<String> {
        let real = dunce::canonicalize(&path).unwrap_or(path);
        Some(paths::join("", &real.strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/")))
    }

    fn add_opened(&self, log: &str, home: &str, part: &mut Part) {
        let mut here = self.root.join(home);
        for (verb, name) in log.lines().filter_map(|line| line.split_once(' ')) {
            let file = here.join(name);
            let kind = match verb {
                "open" if file.is_dir() => DeedKind::Listed,
                "open" | "stat" => DeedKind::Opened,
                "chdir" => {
                    here = file;
                    continue;
                }
                _ => continue,
            };
            self.inside(file).into_iter().for_each(|path| part.add(kind, &path));
        }
    }
}

/// A line is `PACKAGE/FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT`.
fn read_profile(
    text: &str,
    packages: &BTreeMap<String, String>,
) -> std::result::Result<Part, String> {
    let mut part = Part::default();
    for (file, block) in text.lines().skip(1).filter_map(|line| line.rsplit_once(':')) {
        let (package, has_run) = (paths::folder(file), !block.ends_with(" 0"));
        if package == STARTS_PROGRAMS && has_run {
            return Err(untraced("a program"));
        }
        let Some(folder) = packages.get(package).filter(|_| package != STARTS_PROGRAMS) else {
            continue;
        };
        let path = paths::join(folder, paths::file_name(file));
        let line = block.split('.').next().and_then(|line| line.parse().ok());
        line.filter(|_| has_run).into_iter().for_each(|line| part.add(DeedKind::Ran(line), &path));
        part.seen.insert(path);
    }
    Ok(part)
}
