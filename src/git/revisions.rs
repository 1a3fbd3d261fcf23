//! Resolves revisions and walks history.

use std::collections::VecDeque;
use std::fmt;

use gix::ObjectId;
use gix::object::Kind;
use gix::revision::plumbing::Spec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{CommitId, Repository, TreeId, cannot_read, is_range_word};
use crate::base::error::{Error, ErrorKind, Result};

/// A tree, with the commit it came from if there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Revision {
    pub(crate) commit: Option<CommitId>,
    pub(crate) tree: TreeId,
}

impl Revision {
    /// For a question about history.
    pub(crate) fn as_commit(&self) -> Result<CommitId> {
        self.commit.ok_or_else(|| {
            Error::new(ErrorKind::Revision, format!("{self} is a tree, which has no history"))
                .with_hint("name a commit, a branch or a tag")
        })
    }
}

/// The id of the commit, or else of the tree.
impl fmt::Display for Revision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.commit {
            Some(commit) => commit.fmt(formatter),
            None => self.tree.fmt(formatter),
        }
    }
}

impl Repository {
    /// The commit or tree that `spec` names, with tags peeled. A range is refused.
    pub(crate) fn resolve(&self, spec: &str) -> Result<Revision> {
        let repo = self.local();
        match self.object_named(spec)? {
            Some(id) if repo.has_object(id) || id.is_empty_tree() => peel(&repo, id, spec),
            _ if is_range_word(spec) || spec.contains("..") => {
                Err(Error::new(ErrorKind::Revision, format!("`{spec}` is not one revision"))
                    .with_hint("name one branch, tag or commit, not a range"))
            }
            _ => {
                let error = revision_error(
                    &repo,
                    format!("unknown revision `{spec}`"),
                    "name one branch, tag or commit: `git log --oneline --all` lists them",
                );
                let fetch = fetch_command(&repo, spec)
                    .map(|fetch| format!("if the remote has it, run `{fetch}`"));
                let general = fetch.or_else(|| error.hint().map(str::to_owned));
                let hints: Vec<_> = self.near_revisions(spec).into_iter().chain(general).collect();
                Err(error.with_hint(hints.join("; ")))
            }
        }
    }

    /// The id that `spec` stands for just now, for someone who waits for it to move.
    pub(crate) fn tip_of(&self, spec: &str) -> Option<String> {
        self.object_named(spec).ok().flatten().map(|id| id.to_string())
    }

    fn object_named(&self, spec: &str) -> Result<Option<ObjectId>> {
        let repo = self.local();
        if is_range_word(spec) {
            return Ok(None);
        } else if uses_reftable(&repo) {
            return self.ask_git_for(spec);
        }
        let own = || match repo.rev_parse(spec).ok()?.detach() {
            Spec::Include(id) => Some(id),
            _ => None,
        };
        // gix does not know every spelling that git does, and searches messages for plain
        // text where git takes a regular expression.
        let is_search = spec.starts_with(":/") || spec.contains("^{/");
        let of_git = || self.ask_git_for(spec);
        Ok(match is_search {
            true => of_git().unwrap_or_else(|_| own()),
            false => own().or_else(|| of_git().ok().flatten()),
        })
    }

    /// What HEAD points to: the empty tree and no commit before the first commit.
    pub(crate) fn head(&self) -> Result<Revision> {
        let repo = self.local();
        let id = if uses_reftable(&repo) {
            self.ask_git_for("HEAD")?
        } else {
            let head = repo.head().and_then(|mut head| head.try_peel_to_id());
            let id = head.map_err(|cause| cannot_read("HEAD", cause))?;
            id.map(gix::Id::detach)
        };
        match id {
            Some(id) => peel(&repo, id, "HEAD"),
            None => Ok(self.empty_revision()),
        }
    }

    /// The tree with this full id, if the repository has it.
    pub(crate) fn tree_named(&self, id: &str) -> Option<Revision> {
        let (repo, id) = (self.local(), ObjectId::from_hex(id.as_bytes()).ok()?);
        let is_there = id.kind() == repo.object_hash() && repo.has_object(id);
        is_there.then(|| peel(&repo, id, "a tree").ok())?.filter(|it| it.commit.is_none())
    }

    pub(crate) fn is_shallow(&self) -> bool {
        self.local().shallow_commits().is_ok_and(|edge| edge.is_some())
    }

    pub(crate) fn revision_of(&self, commit: CommitId) -> Result<Revision> {
        Ok(read_commit(&self.local(), commit.0)?.0)
    }

    /// The best common ancestor of two commits.
    pub(crate) fn merge_base(&self, a: CommitId, b: CommitId) -> Result<Revision> {
        let repo = self.local();
        let base = repo.merge_base(a.0, b.0);
        match base.map_err(|cause| cannot_read("the history", cause))? {
            Some(base) => Ok(read_commit(&repo, base.detach())?.0),
            None => Err(revision_error(
                &repo,
                format!("{a:.12} and {b:.12} have no common ancestor"),
                "compare them directly, with `A..B`",
            )),
        }
    }

    /// The commits of `git rev-list new --not excluded`, parents before children.
    pub(crate) fn commits_between(
        &self,
        excluded: &[CommitId],
        new: CommitId,
    ) -> Result<Vec<Revision>> {
        let repo = self.local();
        let failed = |cause| cannot_read("the history", cause);
        let mut waiting = FxHashMap::default();
        let hidden = excluded.iter().map(|commit| commit.0);
        for info in repo.rev_walk([new.0]).with_hidden(hidden).all().map_err(failed)? {
            let id = info.map_err(failed)?.id;
            waiting.insert(id, read_commit(&repo, id)?);
        }

        // Commit dates can lie, so order by a depth-first walk.
        enum Step {
            Enter(ObjectId),
            Emit(Revision),
        }
        let mut ordered = Vec::with_capacity(waiting.len());
        let mut steps = vec![Step::Enter(new.0)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Emit(revision) => ordered.push(revision),
                Step::Enter(id) => {
                    if let Some((revision, parents)) = waiting.remove(&id) {
                        steps.push(Step::Emit(revision));
                        steps.extend(parents.into_iter().rev().map(Step::Enter));
                    }
                }
            }
        }
        Ok(ordered)
    }

    /// Up to `limit` ancestors, nearest first and without `commit` itself. Those that cannot be
    /// read, as beyond the edge of a shallow clone, are left out.
    pub(crate) fn ancestors(&self, commit: CommitId, limit: usize) -> Vec<Revision> {
        let repo = self.local();
        let mut ancestors = Vec::new();
        let mut seen = FxHashSet::default();
        let mut queue = VecDeque::from([commit.0]);
        while ancestors.len() < limit
            && let Some(id) = queue.pop_front()
        {
            if let Ok((revision, parents)) = read_commit(&repo, id) {
                ancestors.extend((id != commit.0).then_some(revision));
                queue.extend(parents.into_iter().filter(|parent| seen.insert(*parent)));
            }
        }
        ancestors
    }
}

pub(super) fn uses_reftable(repo: &gix::Repository) -> bool {
    let storage = repo.config_snapshot().string("extensions.refStorage");
    storage.is_some_and(|storage| storage.starts_with(b"reftable"))
}

/// The command that would bring a branch or a commit which this clone may just not have fetched.
fn fetch_command(repo: &gix::Repository, spec: &str) -> Option<String> {
    let remotes: Vec<_> = repo.remote_names().iter().map(ToString::to_string).collect();
    if !spec.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter)) {
        return None;
    }
    let tracking = remotes.iter().find_map(|remote| {
        let branch = spec.strip_prefix(remote.as_str())?.strip_prefix('/')?;
        Some(format!("{remote} {branch}:refs/remotes/{spec}"))
    });
    let source = tracking.or_else(|| {
        let remote = remotes.iter().find(|&remote| remote == "origin").or(remotes.first())?;
        let is_id = ObjectId::from_hex(spec.as_bytes()).is_ok();
        Some(if is_id { format!("{remote} {spec}") } else { format!("{remote} {spec}:{spec}") })
    })?;
    let is_shallow = repo.shallow_commits().is_ok_and(|edge| edge.is_some());
    Some(format!("git fetch {}{source}", if is_shallow { "--unshallow " } else { "" }))
}

fn revision_error(repo: &gix::Repository, message: String, hint: &str) -> Error {
    if repo.shallow_commits().is_ok_and(|edge| edge.is_some()) {
        Error::new(ErrorKind::Revision, format!("{message} in this shallow clone"))
            .with_hint("fetch more history with `git fetch --unshallow`")
    } else {
        Error::new(ErrorKind::Revision, message).with_hint(hint)
    }
}

pub(super) fn peel(repo: &gix::Repository, id: ObjectId, spec: &str) -> Result<Revision> {
    let object = repo
        .find_object(id)
        .and_then(gix::Object::peel_tags_to_end)
        .map_err(|cause| cannot_read(format_args!("`{spec}`"), cause))?;
    match object.kind {
        Kind::Commit => Ok(read_commit(repo, object.id)?.0),
        Kind::Tree => Ok(Revision { commit: None, tree: TreeId(object.id) }),
        Kind::Blob | Kind::Tag => {
            let message = format!("`{spec}` names a file, not a revision");
            Err(Error::new(ErrorKind::Revision, message).with_hint("name a branch, tag or commit"))
        }
    }
}

/// A commit and its parents.
fn read_commit(repo: &gix::Repository, id: ObjectId) -> Result<(Revision, Vec<ObjectId>)> {
    let failed = |cause| cannot_read(format_args!("commit {id}"), cause);
    let commit = repo.find_commit(id).map_err(failed)?;
    let revision = Revision {
        commit: Some(CommitId(id)),
        tree: TreeId(commit.tree_id().map_err(failed)?.detach()),
    };
    Ok((revision, commit.parent_ids().map(gix::Id::detach).collect()))
}

#[cfg(test)]
mod tests {
    use super::super::testing::Sandbox;
    use super::*;

    const HISTORY: &str = "
        echo 1 > a; commit; git tag -a root -m root
        git checkout -b side; echo 1 > b; commit
        git checkout main; echo 2 > a; commit; git merge side -m merge";

    #[test]
    fn history_reads_the_same_in_every_format() {
        for format in ["", "--object-format=sha256", "--ref-format=reftable"] {
            let Some(sandbox) = Sandbox::try_new(format) else {
                continue; // An older git has no reftable.
            };
            let unborn = sandbox.open().head().unwrap();
            assert!(unborn.commit.is_none() && unborn.tree.0.is_empty_tree());

            sandbox.run(HISTORY);
            let repo = sandbox.open();
            let at = |spec| repo.resolve(spec).unwrap();
            let commit = |spec| at(spec).commit.unwrap();
            assert_eq!(commit("root").to_string(), sandbox.run("git rev-parse root^{}"));
            assert_eq!(repo.head().unwrap(), at("main"));
            assert_eq!((at("HEAD^{tree}").commit, at("HEAD^{tree}").tree), (None, at("HEAD").tree));
            assert_eq!(repo.merge_base(commit("side"), commit("main^")).unwrap(), at("root"));
            assert_eq!(
                repo.commits_between(&[commit("root")], commit("main")).unwrap(),
                [at("main^"), at("side"), at("main")]
            );
            assert_eq!(repo.ancestors(commit("main"), 9), [at("main^"), at("side"), at("root")]);
            assert_eq!(repo.ancestors(commit("main"), 1), [at("main^")]);
            assert_eq!(repo.name_of(commit("root")).unwrap(), "root");
            assert_eq!(repo.near_revisions("mian~2").unwrap(), "perhaps you mean `main~2`");
            for bad in [
                "nope",
                "",
                "--all",
                "root..main",
                "^main",
                "side^!",
                "root^!",
                "side^@",
                "main^-",
                "HEAD:a",
                "HEAD~9",
            ] {
                assert_eq!(repo.resolve(bad).unwrap_err().kind(), ErrorKind::Revision, "{bad}");
            }
        }
    }

    #[test]
    fn a_shallow_clone_says_so() {
        let sandbox = Sandbox::new("");
        sandbox.run("for n in 1 2 3 4; do echo $n > a; commit; done");
        sandbox.run("git clone --depth 2 file://$PWD ../shallow");
        let repo = sandbox.open_at("../shallow");
        let error = repo.resolve("HEAD~2").unwrap_err();
        assert_eq!(error.to_string(), "unknown revision `HEAD~2` in this shallow clone");
        let (old, new) = (repo.resolve("HEAD~").unwrap(), repo.head().unwrap());
        assert_eq!(repo.ancestors(new.commit.unwrap(), 9), [old]);
        let between = repo.commits_between(&[old.commit.unwrap()], new.commit.unwrap());
        assert_eq!(between.unwrap(), [new]);
    }
}
