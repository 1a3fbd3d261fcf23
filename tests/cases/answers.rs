//! What revgraph says about the repository of a case. Nothing is asked twice.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use revgraph::Project;
use serde_json::Value;

use crate::support::{Commit, LAST_COMMIT, Repo, difference, export, records};

pub struct Answers {
    project: Project,
    repo: Repo,
    commits: Vec<String>,
    graph: Vec<Value>,
    diff: OnceCell<Value>,
    affected: OnceCell<Value>,
    ever_there: OnceCell<BTreeSet<String>>,
}

impl Answers {
    /// Makes the commits and indexes each in turn.
    pub fn about(commits: &[Commit]) -> Self {
        let repo = Repo::new();
        let project = repo.project("store");
        let index = |id: &String| drop(project.index(&[id]).unwrap());
        let commits = commits.iter().map(|commit| commit.make(&repo)).inspect(index).collect();
        let graph = records(&export(&project, Some("HEAD")));
        let (diff, affected, ever_there) = Default::default();
        Self { project, repo, commits, graph, diff, affected, ever_there }
    }

    pub fn difference_from_fresh(&self) -> Option<String> {
        let fresh = export(&self.repo.project("fresh"), Some("HEAD"));
        difference(&export(&self.project, Some("HEAD")), &fresh)
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Value> {
        self.graph.iter().filter(|record| record["type"] == "symbol")
    }

    pub fn edges(&self) -> impl Iterator<Item = &Value> {
        self.graph.iter().filter(|record| record["type"] == "edge")
    }

    /// The rows of one section of the report.
    pub fn diff(&self, section: &str) -> &[Value] {
        self.diff.get_or_init(|| self.ask("diff"))[section].as_array().unwrap()
    }

    pub fn selected_tests(&self) -> &[Value] {
        self.affected.get_or_init(|| self.ask("affected"))["tests"].as_array().unwrap()
    }

    /// Whether some commit has a file or a symbol that is spelt so.
    pub fn was_ever_there(&self, spelling: &str) -> bool {
        let spelt_in = |commit: &String| {
            let graph = records(&export(&self.project, Some(commit)));
            let symbols = graph.iter().filter(|record| record["type"] == "symbol");
            let files = self.repo.git(&["ls-tree", "-rz", "--name-only", commit]);
            let files = files.split_terminator('\0').map(str::to_owned);
            symbols.flat_map(spellings).chain(files).collect::<Vec<_>>()
        };
        let all = self.ever_there.get_or_init(|| self.commits.iter().flat_map(spelt_in).collect());
        all.contains(spelling)
    }

    fn ask(&self, command: &str) -> Value {
        assert!(self.commits.len() > 1, "`{command}` needs a second commit");
        self.repo.json(&[command, LAST_COMMIT])
    }
}

/// Every way in which a case may spell a symbol, the most exact first.
pub fn spellings(symbol: &Value) -> Vec<String> {
    if symbol["kind"] == "file" {
        return vec![text(&symbol["path"]).to_owned()];
    }
    let name = format!("{}#{}", text(&symbol["path"]), text(&symbol["qualified_name"]));
    vec![format!("{name}@{}", symbol["line"]), name]
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
