//! What the page can ask. These are for the page alone, and may change with it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::error::{Error, Result};
use crate::git::{Repository, Revision, Sides};
use crate::project::{Project, Range};
use crate::query::abbreviate;
use crate::render::diff::html::Patched;

const REFERENCES: usize = 100;
const COMMITS: usize = 30;

#[derive(Deserialize)]
pub struct Question {
    /// `None` is the working tree.
    rev: Option<String>,
    #[serde(flatten)]
    topic: Topic,
}

#[derive(Deserialize)]
#[serde(tag = "about", rename_all = "lowercase")]
enum Topic {
    Repository,
    Search { query: String, limit: usize },
    Symbol { id: String },
    Map { path: Option<String> },
    Flows { limit: usize },
    Flow { id: String, limit: usize },
    Diff { base: Option<String>, from_merge_base: bool },
}

impl Question {
    /// As JSON.
    pub fn answer(&self, project: &Project) -> Result<String> {
        let rev = self.rev.as_deref();
        let snapshot = || project.snapshot_without_copies(rev);
        match &self.topic {
            Topic::Repository => encode(&repository(project.repository())?),
            Topic::Search { query, limit } => encode(&snapshot()?.search(query, &[], *limit)?),
            Topic::Symbol { id } => encode(&snapshot()?.surroundings(id)?),
            Topic::Map { path } => encode(&snapshot()?.map(path.as_deref())?),
            Topic::Flows { limit } => encode(&snapshot()?.flows(&[], *limit)?),
            Topic::Flow { id, limit } => encode(&snapshot()?.flow(id, *limit)?),
            Topic::Diff { base, from_merge_base } => {
                let range = range(project.repository(), base.as_deref(), rev, *from_merge_base)?;
                let comparison = project.compare_without_copies(Range::Revisions(&range))?;
                let (answer, patches) = comparison.diff_with_patches(&[])?;
                encode(&Patched::new(&answer, &patches, project.repository()))
            }
        }
    }
}

/// Without a base, the working tree or a commit stands for what it has changed.
fn range(
    repository: &Repository,
    base: Option<&str>,
    rev: Option<&str>,
    from_merge_base: bool,
) -> Result<String> {
    let rev = rev.or(repository.work_dir().is_none().then_some("HEAD"));
    let new = rev.map_or_else(|| repository.head(), |rev| repository.resolve(rev))?;
    let is_first = |commit| repository.log().commit(commit).map(|it| it.parents.is_empty());
    let old = match (base.map(|base| repository.resolve(base)).transpose()?, new.commit) {
        (Some(Revision { commit: Some(base), .. }), Some(new)) if from_merge_base => {
            repository.merge_base(base, new)?
        }
        (Some(base), _) => base,
        _ if rev.is_none() => new,
        (None, Some(new)) if !is_first(new)? => repository.resolve(&format!("{new}^"))?,
        _ => repository.empty_revision(),
    };
    Ok(Sides { old, new: rev.map(|_| new) }.to_string())
}

/// Its name, and the revisions to offer, each with a word on what it is.
fn repository(repository: &Repository) -> Result<serde_json::Value> {
    let log = repository.log();
    let head = repository.head()?.commit;
    let earlier = head.map(|head| repository.ancestors(head, COMMITS)).unwrap_or_default();
    let commits = head.into_iter().chain(earlier.iter().filter_map(|revision| revision.commit));
    let commits = commits.filter_map(|id| Some((abbreviate(id), log.commit(id).ok()?.subject)));
    let names =
        repository.reference_names(REFERENCES).into_iter().map(|name| (name, String::new()));
    let root = repository.work_dir().unwrap_or(repository.common_dir());
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    Ok(json!({
        "name": root.file_name().map(|name| name.to_string_lossy()),
        "is_bare": repository.work_dir().is_none(),
        "revisions": commits.chain(names).collect::<Vec<_>>(),
    }))
}

fn encode(answer: &impl Serialize) -> Result<String> {
    serde_json::to_string(answer).map_err(Error::unexpected)
}
