//! Which of a project's test tasks run by default, for runners whose flags say what is compiled.

use std::sync::Arc;

use super::{Tree, tasks};
use crate::base::paths;
use crate::runners::Suite;
use crate::runners::scripts::{Step, is_expanded};

/// A task of one of these names is how the project runs all that it means to run.
const COMPLETE: &[&str] = &["test", "tests"];

/// These run none of the tests that are meant here.
const HARMLESS: &[&str] = &["echo", "printf", "mkdir", "rm", "cp", "npm", "pnpm", "yarn", "pytest"];

/// The ways in which a project starts a runner, each with what else its ecosystem reads from it.
pub struct TaskSuites<T> {
    /// The usual ones come first.
    pub tasks: Vec<(Arc<Suite>, T)>,
    /// The runner as it is.
    pub plain: (Arc<Suite>, T),
}

impl<T> TaskSuites<T> {
    /// From the nearest task runner, in the plain suite's folder or above, with a step that `read` knows.
    pub fn read(
        tree: &dyn Tree,
        plain: (Suite, T),
        read: &dyn Fn(&Step) -> Option<(Suite, T)>,
    ) -> Self {
        let is_of_interest = |step: &Step| read(step).is_some() || may_hide_tests(step);
        let (steps, hidden): (Vec<_>, Vec<_>) = paths::upwards(&plain.0.folder)
            .map(|folder| tasks::test_steps(tree, folder, &is_of_interest))
            .map(|steps| steps.into_iter().partition(|(_, step)| read(step).is_some()))
            .find(|(steps, _): &(Vec<_>, _)| !steps.is_empty())
            .unwrap_or_default();
        let names = || steps.iter().map(|(name, _)| name.as_str());
        let usual = (names().find(|name| COMPLETE.contains(name)))
            .or(names().find(|name| name.contains("unit")));
        let mut tasks = Vec::from_iter(steps.iter().filter_map(|(name, step)| {
            let (suite, more) = read(step)?;
            let environment = [step.environment.clone(), suite.environment].concat();
            let suite = Suite { name: name.clone(), environment, ..suite };
            let suite = match usual == Some(name) {
                true => suite,
                false => suite.on_request(name, &format!("is run only by the task `{name}`")),
            };
            Some((Arc::new(suite), more))
        }));
        tasks.sort_by_key(|task| task.0.opt_in.is_some());
        let mut suite = plain.0;
        let is_complete =
            |name: &&str| COMPLETE.contains(name) && hidden.iter().all(|step| step.0 != *name);
        if let Some(name) = usual.filter(is_complete) {
            let (own, why) =
                (suite.name.clone(), format!("is not among what the task `{name}` runs"));
            suite = suite.on_request(&own, &why);
        } else if usual.is_some() {
            // Left to itself it would run the task's tests again.
            suite.targets = None;
        }
        Self { tasks, plain: (suite.into(), plain.1) }
    }

    /// The one on which a suite with further flags builds.
    pub fn usual(&self) -> &(Arc<Suite>, T) {
        self.tasks.first().filter(|task| task.0.opt_in.is_none()).unwrap_or(&self.plain)
    }

    /// Those that take a file, the ones that run by default first.
    pub fn taking(&self, takes: impl Fn(&T) -> bool) -> Vec<&(Arc<Suite>, T)> {
        let mut found: Vec<_> = self.tasks.iter().filter(|task| takes(&task.1)).collect();
        if found.iter().all(|task| task.0.opt_in.is_some()) && takes(&self.plain.1) {
            found.push(&self.plain);
            found.sort_by_key(|task| task.0.opt_in.is_some());
        }
        found
    }
}

/// Whether it may run more tests in a way that is not understood, such as through a script.
fn may_hide_tests(step: &Step) -> bool {
    let words = || step.words.iter().filter(|word| !word.starts_with('-'));
    let is_plain = match &step.words[..] {
        [program, verb, ..] if matches!(program.as_str(), "go" | "cargo") => verb == "test",
        [program, ..] => HARMLESS.contains(&program.as_str()),
        [] => true,
    };
    !is_plain && words().any(|word| word.contains("test") || word.ends_with(".sh"))
}

/// The words, with one `$_` for each `$(...)` or pair of backticks that was split among them.
pub fn without_substitutions(words: &[String]) -> Vec<String> {
    let (mut kept, mut closer) = (Vec::new(), None);
    for word in words {
        if let Some(end) = closer {
            closer = closer.filter(|_| !word.contains(end));
            continue;
        } else if word.matches('`').count() % 2 == 1 {
            closer = Some('`');
        } else if is_expanded(word) && word.contains("$(") && !word.contains(')') {
            closer = Some(')');
        }
        kept.push(if closer.is_some() { "$_".to_owned() } else { word.clone() });
    }
    kept
}
