//! GitHub Actions. A job is reduced to what can affect its tests, with the actions and workflows of
//! the repository that it uses written out.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::commands::{Commands, is_idle_name, is_test_name};
use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{is_listed, members, remove};
use crate::lang::{formats, strings};

/// They may use one another in a circle.
const MAX_USES: usize = 1000;
const MAX_DEPTH: usize = 10;
const WITHOUT_EFFECT: &str = "name run-name description author branding permissions concurrency \
    timeout-minutes continue-on-error needs";
const CHANGE_EVENTS: &str = "push pull_request* merge_group workflow_run";
/// These keep or report what a job has done.
const REPORTERS: &str = "actions/cache* swatinem/rust-cache codecov/* coverallsapp/* codspeedhq/* \
    *test-reporter *test-result* *junit-report step-security/harden-runner";
/// These fetch what their inputs say, whichever version of them does it.
const FETCHERS: &str = "actions/* */setup-* */action-setup";
/// The inputs by which an action is given something to run.
const COMMAND_INPUTS: &str = "run command commands cmd script args arguments tasks";

pub fn changes_tests(tree: &dyn Tree, path: &str, old: Value, new: Value) -> Option<bool> {
    let is_called = |root: &Value| root.get("runs").is_some() || starts_on(root, "workflow_call");
    let mut files = vec![path];
    let has_callers = is_called(&old) || is_called(&new);
    let mut reader =
        Reader { tree, commands: Commands::new(tree), files: BTreeMap::new(), left: 0 };
    for other in
        tree.below(".github/workflows").iter().filter(|it| has_callers && super::is_workflow(it))
    {
        files.push(other);
    }
    let [before, after] = [old, new].map(|root| {
        reader.files.insert(path.to_owned(), root);
        let jobs = files.iter().map(|&file| Some((file, reader.jobs_of(file)?)));
        jobs.collect::<Option<BTreeMap<_, _>>>()
    });
    let (before, after) = (before?, after?);
    Some(after.iter().any(|(file, jobs)| {
        jobs.iter().any(|job| {
            let known = &before[file];
            let counted = known.iter().any(|old| old.id == job.id && old.counts);
            let is_same =
                |old: &Job| covers(&old.work, &job.work) && (old.counts || old.id == job.id);
            (job.counts || counted) && !known.iter().any(is_same)
        })
    }))
}

fn starts_on(root: &Value, list: &str) -> bool {
    let mut events = strings(&root["on"]).chain(members(&root["on"]).map(|it| it.0.as_str()));
    events.any(|event| is_listed(list, event))
}

/// Whether the new work is the old, but for runs that its matrix has lost.
fn covers(old: &Value, new: &Value) -> bool {
    let has_fewer_runs = |old: &Value, new: &Value| {
        // Beside other axes, an entry under `include` may add to a run that stays.
        let is_axis =
            |key: &str| key != "exclude" && (key != "include" || members(new).count() == 1);
        members(old).count() == members(new).count()
            && members(new).all(|(key, runs)| match (old[key].as_array(), runs.as_array()) {
                (Some(were), Some(are)) if is_axis(key) => are.iter().all(|it| were.contains(it)),
                _ => old[key] == *runs,
            })
    };
    match (old, new) {
        (Value::Array(were), Value::Array(are)) => {
            were.len() == are.len() && were.iter().zip(are).all(|(was, is)| covers(was, is))
        }
        (Value::Object(were), Value::Object(are)) if were.len() == are.len() => {
            are.iter().all(|(key, is)| match were.get(key) {
                Some(was) if key == "matrix" && is.is_object() => has_fewer_runs(was, is),
                was => was.is_some_and(|was| covers(was, is)),
            })
        }
        _ => old == new,
    }
}

struct Job {
    id: String,
    work: Value,
    /// It may run tests, or makes something for a job that does.
    counts: bool,
    /// It leaves outputs or files for other jobs.
    supplies: bool,
}

struct Reader<'t> {
    tree: &'t dyn Tree,
    commands: Commands<'t>,
    files: BTreeMap<String, Value>,
    left: usize,
}

impl Reader<'_> {
    fn jobs_of(&mut self, path: &str) -> Option<Vec<Job>> {
        self.left = MAX_USES;
        let mut jobs = self.jobs(path, 0)?;
        // Any other does not run for a change, or only as a part of one that does.
        let root = &self.files[path];
        jobs.retain(|_| {
            starts_on(root, CHANGE_EVENTS)
                || (root.get("on").is_none() && root.get("runs").is_none())
        });
        Some(jobs)
    }

    /// An action is one job.
    fn jobs(&mut self, path: &str, depth: usize) -> Option<Vec<Job>> {
        self.left = self.left.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), formats::only_yaml(self.tree.read(path)?)?);
        }
        let mut shared = self.files[path].clone();
        let own = remove(&mut shared, &[], "jobs runs on");
        remove(&mut shared, &[], WITHOUT_EFFECT);
        remove(&mut shared, &["env"], "*CACHE_VERSION");
        let inputs = ["workflow_call", "workflow_dispatch"].map(|event| {
            let inputs = members(&own["on"][event]["inputs"]);
            Value::from_iter(inputs.map(|(name, input)| (name.clone(), input["default"].clone())))
        });
        let action = own.get("runs").map(|runs| ("", runs));
        let written =
            Vec::from_iter(members(&own["jobs"]).map(|it| (it.0.as_str(), it.1)).chain(action));
        let mut jobs = Vec::new();
        for &(id, job) in &written {
            let job = self.job(id, job, depth)?;
            jobs.push(Job { work: json!([shared, inputs, job.work]), ..job });
        }
        let mut pending = Vec::from_iter((0..jobs.len()).filter(|&index| jobs[index].counts));
        let mut seen = pending.clone();
        while let Some(index) = pending.pop() {
            for needed in strings(&written[index].1["needs"]) {
                let found = jobs.iter().position(|job| job.id == needed);
                if let Some(found) = found.filter(|found| !seen.contains(found)) {
                    jobs[found].counts |= jobs[found].supplies;
                    seen.push(found);
                    pending.push(found);
                }
            }
        }
        Some(jobs)
    }

    fn job(&mut self, id: &str, written: &Value, depth: usize) -> Option<Job> {
        let mut work = written.clone();
        remove(&mut work, &[], WITHOUT_EFFECT);
        remove(&mut work, &[], "steps");
        remove(&mut work, &["strategy"], "fail-fast max-parallel");
        let supplies = written.get("outputs").is_some();
        let mut job = Job { id: id.to_owned(), work: Value::Null, counts: false, supplies };
        let mut parts = vec![work];
        if let Some(used) = written["uses"].as_str() {
            job.counts |= !used.starts_with("./") && !is_idle_name(paths::file_name(used));
            parts.extend(self.local(used, &mut job, depth)?);
        }
        let is_named = is_test_name(id) || written["name"].as_str().is_some_and(is_test_name);
        // What follows the last step that may run tests cannot affect them.
        let mut end = job.counts.then_some(parts.len());
        for step in written["steps"].as_array().into_iter().flatten() {
            job.counts =
                is_named && step["run"].as_str().is_some_and(|run| !self.commands.is_idle(run));
            parts.extend(self.step(step, &mut job, depth)?);
            end = job.counts.then_some(parts.len()).or(end);
        }
        job.counts = end.is_some();
        // The steps of an action come before the rest of the job that uses it.
        parts.truncate(end.filter(|_| !job.supplies && !id.is_empty()).unwrap_or(usize::MAX));
        Some(Job { work: parts.into(), ..job })
    }

    /// What counts of it, if anything does.
    fn step(&mut self, written: &Value, job: &mut Job, depth: usize) -> Option<Vec<Value>> {
        let mut step = written.clone();
        remove(&mut step, &[], WITHOUT_EFFECT);
        remove(&mut step, &["with"], "persist-credentials *cache*");
        if let Some(run) = written["run"].as_str() {
            let is_named = written["name"]
                .as_str()
                .is_some_and(|name| name.split(' ').any(|word| word.eq_ignore_ascii_case("tests")));
            job.counts |=
                self.commands.may_run_tests(run) || (is_named && !self.commands.is_idle(run));
            return Some(if self.commands.only_lints(run) { Vec::new() } else { vec![step] });
        }
        let used = written["uses"].as_str().unwrap_or("");
        let action = used.split('@').next().unwrap_or(used).to_lowercase();
        let mut inputs = members(&written["with"]).filter(|it| is_listed(COMMAND_INPUTS, it.0));
        let is_given_tests = !action.starts_with("actions/")
            && inputs.any(|input| {
                strings(input.1).any(|text| {
                    text.split(' ').next().is_some_and(is_test_name)
                        || self.commands.may_run_tests(text)
                })
            });
        job.supplies |= action.ends_with("/upload-artifact");
        if is_listed(REPORTERS, &action) && !is_given_tests {
            return Some(Vec::new());
        }
        job.counts |= is_given_tests || (is_test_name(&action) && !is_listed(FETCHERS, &action));
        if is_listed(FETCHERS, &action) {
            step["uses"] = action.into();
        }
        Some([vec![step], self.local(used, job, depth)?].concat())
    }

    /// The work of an action or a workflow of this repository, which becomes a part of the job.
    fn local(&mut self, used: &str, job: &mut Job, depth: usize) -> Option<Vec<Value>> {
        let Some(place) = used.strip_prefix("./") else { return Some(Vec::new()) };
        let mut candidates =
            ["", "action.yml", "action.yaml"].into_iter().map(|it| paths::join(place, it));
        let Some(path) = candidates.find(|path| self.tree.has(path)) else {
            job.counts |= !is_idle_name(place);
            return Some(Vec::new());
        };
        let mut parts = Vec::new();
        for inner in self.jobs(&path, depth + 1)? {
            job.counts |= inner.counts;
            job.supplies |= inner.supplies;
            parts.extend(
                (inner.counts || inner.supplies || inner.id.is_empty()).then_some(inner.work),
            );
        }
        Some(parts)
    }
}
