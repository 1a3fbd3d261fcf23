//! The suites of a Ruby project: its Rake tasks, `.rspec`, and Rails.

use std::sync::Arc;

use super::rakefile::{self, Kind, Task, Value};
use super::{APPLICATION, HELPERS, SUPPORT_FOLDERS};
use crate::base::paths;
use crate::lang::testing::scope::{Claim, Pattern, Scope};
use crate::lang::testing::{Tree, files};
use crate::runners::scripts::{Options, Syntax};
use crate::runners::{Line, Runner, Suite, line};

pub const RAKEFILES: &[&str] = &["Rakefile", "rakefile", "Rakefile.rb", "rakefile.rb"];
const RSPEC: Syntax = Syntax {
    valued: "-r --require -I -P --pattern --exclude-pattern --default-path -t --tag -f --format -o --out -O --options",
    lists: "",
    switches: "-b --backtrace -w --warnings --color --colour --no-* --force-color --fail-fast",
    dropped: "-P --pattern --exclude-pattern -o --out -f --format",
};

/// A suite, with the files that it takes.
pub struct Run {
    pub suite: Arc<Suite>,
    pub scope: Scope,
    /// The files that it loads before the tests.
    pub setup: Vec<String>,
}

pub struct Project {
    pub tasks: Vec<Run>,
    /// For what no task takes.
    pub rspec: Run,
    /// That one takes some file.
    pub has_specs: bool,
    /// Under Rails, its runner.
    pub minitest: Arc<Suite>,
}

/// Bundler hides every gem that the Gemfile does not bring in, so it must bring in the runner.
fn launcher(tree: &dyn Tree, folder: &str) -> Line {
    let Some(root) = tree.nearest_from(folder, &["Gemfile"]) else { return Line::new() };
    let specs = tree.below(root).iter().filter(|path| path.ends_with(".gemspec")).cloned();
    let files = ["Gemfile", "Gemfile.lock"].map(|name| paths::join(root, name));
    let texts: Vec<_> =
        files.into_iter().chain(specs).filter_map(|path| tree.read(&path)).collect();
    let marks = ["minitest", "maxitest", "test-unit", "rspec", "rails", "active", "eval"];
    let has_runner = texts.iter().any(|text| marks.iter().any(|mark| text.contains(mark)));
    line(if has_runner { &["bundle", "exec"] } else { &[] })
}

/// The files that `require` finds for these names.
fn required<'n>(
    tree: &dyn Tree,
    folder: &str,
    libs: &[String],
    names: impl Iterator<Item = &'n str>,
) -> Line {
    let places = names.flat_map(|name| {
        let file = format!("{}.rb", name.trim_end_matches(".rb"));
        let homes = libs.iter().map(String::as_str).chain(["."]);
        homes.map(move |lib| paths::join(&paths::join(folder, lib), &file))
    });
    places.filter(|path| tree.has(path)).collect()
}

fn split(texts: &[String]) -> Line {
    texts.iter().flat_map(|text| shlex::split(text).unwrap_or_default()).collect()
}

impl Project {
    pub fn read(tree: &dyn Tree, folder: &str) -> Self {
        let (at, launcher) = (|name| paths::join(folder, name), launcher(tree, folder));
        let plain = |runner| Suite { launcher: launcher.clone(), ..Suite::new(runner, folder) };
        let is_rails = tree.has(&at("bin/rails")) && tree.has(&at(APPLICATION));
        let more = tree.within(folder, &["rakelib", "tasks", "lib/tasks"]);
        let files = RAKEFILES
            .iter()
            .map(|name| at(name))
            .chain(more.into_iter().filter(|path| path.ends_with(".rake")));
        let source = files.filter_map(|path| tree.read(&path)).collect::<Vec<_>>().join("\n");
        let tasks = rakefile::tasks(&source);
        let tasks = tasks.iter().filter(|task| !is_rails || task.kind == Kind::Rspec).map(|task| {
            let mut run = match task.kind {
                Kind::Rspec => rspec(tree, plain(Runner::Rspec), Some(task)),
                _ => minitest(tree, plain(Runner::Minitest), task),
            };
            let suite = Arc::make_mut(&mut run.suite);
            suite.name.clone_from(&task.name);
            suite.environment = rakefile::variables(&source);
            suite.opt_in =
                (!task.is_usual).then(|| format!("is run only by the task `{}`", task.name));
            run
        });
        let tasks = tasks.collect();
        let rspec = rspec(tree, plain(Runner::Rspec), None);
        Self {
            tasks,
            has_specs: tree
                .below(folder)
                .iter()
                .any(|path| rspec.scope.claim(path) == Claim::Takes),
            rspec,
            minitest: if is_rails {
                Suite::new(Runner::Rails, folder)
            } else {
                plain(Runner::Minitest)
            }
            .into(),
        }
    }
}

fn minitest(tree: &dyn Tree, plain: Suite, task: &Task) -> Run {
    let (folder, is_rake) = (&plain.folder, task.kind == Kind::Rake);
    let get = |attribute, default: &[&str]| {
        task.get(attribute, default).unwrap_or(Value { texts: line(default), ..Value::default() })
    };
    let lists = match [task.get("pattern", &[]), task.get("test_files", &[])] {
        _ if !is_rake => vec![get("test_globs", &["test/**/test_*.rb", "test/**/*_test.rb"])],
        [None, None] => vec![get("pattern", &["test/test*.rb"])],
        lists => lists.into_iter().flatten().collect(),
    };
    let mut scope = Scope::within(folder);
    let globs = lists.iter().flat_map(|list| &list.texts).map(|glob| Pattern::glob(folder, glob));
    let is_open = lists.iter().any(|list| list.is_open || list.texts.is_empty());
    scope.require(globs.chain(is_open.then_some(None)));
    scope.exclude(
        lists.iter().flat_map(|list| &list.excluded).map(|glob| Pattern::glob(folder, glob)),
    );

    let mut libs = get("libs", if is_rake { &["lib"] } else { &["lib", "test", "."] });
    libs.texts.extend(line(if libs.is_open { &["test", "spec"] } else { &[] }));
    let mut command = line(&["ruby"]);
    command.extend(libs.texts.iter().map(|lib| format!("-I{lib}")));
    command.extend(split(&get("ruby_opts", &[]).texts));
    let framework = get("framework", if is_rake { &[] } else { &["require \"minitest/autorun\""] });
    let mut code = [get("test_prelude", &[]).texts, framework.texts].concat();
    // The task loads the helpers that its pattern happens to match, so no test has to.
    let is_helper = |path: &&String| {
        let is_support = paths::folder(path).split('/').any(|name| SUPPORT_FOLDERS.contains(&name));
        (HELPERS.contains(&paths::file_name(path)) || (is_support && !files::has_test_name(path)))
            && path.ends_with(".rb")
            && scope.claim(path) >= Claim::MayTake
    };
    let mut setup: Line = tree.below(folder).iter().filter(is_helper).cloned().collect();
    code.extend(setup.iter().map(|path| {
        let file = paths::relative(path, folder);
        format!("require './{}'", file.replace('\\', r"\\").replace('\'', r"\'"))
    }));
    let names = code
        .iter()
        .flat_map(|code| code.split(['"', '\'']))
        .chain(command.iter().map(|word| word.trim_start_matches("-r")));
    setup.extend(required(tree, folder, &libs.texts, names));
    command.extend(code.into_iter().flat_map(|code| ["-e".to_owned(), code]));
    let options = split(&get(if is_rake { "options" } else { "extra_args" }, &[]).texts);
    command.extend((!options.is_empty()).then(|| "--".to_owned()).into_iter().chain(options));
    Run { suite: Suite { command, ..plain.clone() }.into(), scope, setup }
}

fn rspec(tree: &dyn Tree, plain: Suite, task: Option<&Task>) -> Run {
    let folder = &plain.folder;
    let get = |attribute| task.and_then(|task| task.get(attribute, &[]));
    let written = tree.read(&paths::join(folder, ".rspec")).unwrap_or("").lines();
    let written =
        split(&line(&Vec::from_iter(written.filter(|line| !line.trim_start().starts_with('#')))));
    let given = split(&get("rspec_opts").unwrap_or_default().texts);
    let is_path = |word: &str| tree.has_entry(&paths::join(folder, word));
    let own = Options::parse(&given, &RSPEC, &is_path);
    let all = Options::parse(&[written, given].concat(), &RSPEC, &is_path);
    let home = all.values("--default-path").last().unwrap_or("spec");
    // A pattern is from the working folder or from the default path, and may be several.
    let patterns = |attribute, option, default: Option<&str>| -> Vec<Option<Pattern>> {
        let value = get(attribute).unwrap_or_else(|| Value {
            texts: line(all.values(option).last().or(default).as_slice()),
            ..Value::default()
        });
        let globs = value.texts.iter().flat_map(|text| {
            let glob = if text.contains(',') && !text.contains('{') {
                text.split(',').collect()
            } else {
                vec![text.as_str()]
            };
            glob.into_iter().map(str::trim)
        });
        let is_from_top = |glob: &str| get(attribute).is_some() || !glob.starts_with("**");
        let starts = globs.flat_map(|glob| {
            let below = Pattern::glob(&paths::join(folder, home), glob);
            [below].into_iter().chain(is_from_top(glob).then(|| Pattern::glob(folder, glob)))
        });
        starts.chain(value.is_open.then_some(None)).collect()
    };
    let mut scope = Scope::within(folder);
    let mut globs = patterns("pattern", "-P --pattern", Some("**/*_spec.rb"));
    globs.extend(
        all.targets.iter().map(|target| Pattern::glob(folder, &format!("{target}/**/*_spec.rb"))),
    );
    scope.require(globs);
    scope.exclude(patterns("exclude_pattern", "--exclude-pattern", None));
    let taken = get("pattern").unwrap_or_default().excluded;
    scope.exclude(taken.iter().map(|glob| Pattern::glob(folder, glob)));
    let libs = line(&Vec::from_iter(all.values("-I").chain(["lib", home])));
    let setup = required(tree, folder, &libs, all.values("-r --require"));
    let suite = Suite {
        command: plain.command.iter().cloned().chain(own.kept()).collect(),
        targets: plain.targets.clone().filter(|_| task.is_none()),
        // With a pattern that starts with a folder, RSpec adds its matches to the files that it is given.
        partial_options: line(if all.has("-P --pattern") {
            &["--pattern=**/*_spec.rb"]
        } else {
            &[]
        }),
        ..plain.clone()
    };
    Run { suite: suite.into(), scope, setup }
}
