//! A small project with a history, and the answers that an untroubled store gives about it.

use std::process::Command;
use std::sync::OnceLock;

use crate::support::{Repo, Run, json, succeed};

pub const FILES: u64 = MODULES as u64 + 1;
const MODULES: usize = 24;
const COMMITS: usize = 5;

const QUESTIONS: [&[&str]; 6] = [
    &["export"],
    &["export", "--rev", "HEAD~2"],
    &["export", "--rev", "HEAD~4"],
    &["impact", "step_0_0", "--rev", "HEAD~1", "--json"],
    &["diff", "HEAD~3..HEAD", "--json"],
    &["affected", "HEAD~1", "--json"],
];

/// Each commit after the first edits one module.
pub struct Sample {
    pub repo: Repo,
}

impl Sample {
    pub fn new() -> Self {
        let repo = Repo::new();
        (0..MODULES).for_each(|number| repo.write(&format!("m{number}.py"), module(number, 0)));
        let test = "from m9 import step_9_0\n\ndef test_step():\n    assert step_9_0(1)\n";
        repo.commit(&[("test_steps.py", test)]);
        let sample = Self { repo };
        (1..COMMITS).for_each(|number| sample.commit_edit(number));
        sample
    }

    pub fn commit_edit(&self, number: usize) {
        let edited = number % MODULES;
        self.repo.commit(&[(&format!("m{edited}.py"), &module(edited, number))]);
    }

    /// With an uncommitted edit, as [`Self::check`] expects.
    pub fn dirty() -> Self {
        let sample = Self::new();
        sample.repo.write("m7.py", module(7, 99));
        sample
    }

    /// revgraph with the store of that name.
    pub fn on(&self, store: &str, arguments: &[&str]) -> Command {
        let mut command = self.repo.revgraph();
        command.env("REVGRAPH_STORE", self.repo.beside(store)).args(arguments);
        command
    }

    /// The blobs that indexing a revision has to parse, and the files that it has to link.
    pub fn work(&self, store: &str, revision: &str) -> (u64, u64) {
        let indexed = json(&mut self.on(store, &["index", revision]));
        (indexed["parsed"].as_u64().unwrap(), indexed["linked"].as_u64().unwrap())
    }

    pub fn question(&self, store: &str, number: u64) -> Command {
        self.on(store, QUESTIONS[number as usize % QUESTIONS.len()])
    }

    /// Asks one of the questions, and returns the warnings.
    #[track_caller]
    pub fn check(&self, store: &str, number: u64) -> String {
        assert_right(self.question(store, number).output().unwrap().into(), number)
    }
}

#[track_caller]
pub fn assert_right(run: Run, number: u64) -> String {
    static ANSWERS: OnceLock<Vec<String>> = OnceLock::new();
    let answers = ANSWERS.get_or_init(|| {
        let sample = Sample::dirty();
        let answer = |number| succeed(&mut sample.question(&format!("{number}"), number)).stdout;
        (0..QUESTIONS.len() as u64).map(answer).collect()
    });
    let expected = &answers[number as usize % QUESTIONS.len()];
    assert!(expected.contains("step_"), "{expected}");
    assert_eq!(run.status, 0, "round {number}: {}", run.stderr);
    assert!(run.stdout == *expected, "round {number}: a wrong answer:\n{}", run.stdout);
    assert!(run.stderr.lines().all(|line| line.starts_with("warning: ")), "{}", run.stderr);
    run.stderr
}

fn module(number: usize, edition: usize) -> String {
    let (before, mut random) = (number.saturating_sub(1), fastrand::Rng::with_seed(number as u64));
    let mut text = format!("import m{before}\n");
    for step in 0..6 {
        // Names that do not compress give the store some bulk.
        let name = format!("{:x}", random.u128(..));
        let callee = if step == 0 { edition % 6 } else { step };
        text += &format!(
            "\ndef step_{number}_{step}(n):\n    return m{before}.step_{before}_{callee}(n.f{name})\n"
        );
    }
    text + &format!("\nEDITION = {edition}\n")
}
