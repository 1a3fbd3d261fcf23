//! The names of revisions: those to choose from, those that a slip may have meant, and a commit's own.

use std::cmp::Reverse;

use super::revisions::uses_reftable;
use super::{CommitId, Repository};

const GROUPS: [&str; 3] = ["refs/heads/", "refs/remotes/", "refs/tags/"];
const SUGGESTIONS: usize = 3;

impl Repository {
    /// Up to `limit` each of the branches, the remote branches and the tags. It is a convenience, so
    /// what cannot be read is left out.
    pub(crate) fn reference_names(&self, limit: usize) -> Vec<String> {
        let (repo, mut names) = (self.local(), Vec::new());
        if uses_reftable(&repo) {
            let listed = |group| self.listed_by_git(&[group]).into_iter().take(limit);
            return GROUPS.into_iter().flat_map(listed).collect();
        }
        let Ok(references) = repo.references() else { return names };
        for group in [references.local_branches(), references.remote_branches(), references.tags()]
        {
            let group = group.into_iter().flatten().flatten().take(limit);
            names.extend(group.map(|reference| reference.name().shorten().to_string()));
        }
        names
    }

    /// A branch or a tag that leads to a commit: the current branch if it does.
    pub(crate) fn name_of(&self, commit: CommitId) -> Option<String> {
        let at = format!("--points-at={commit}");
        let arguments = [&["--sort=refname", "--sort=-HEAD", &at][..], &GROUPS].concat();
        self.listed_by_git(&arguments).into_iter().find(|name| !name.ends_with("/HEAD"))
    }

    /// For a revision that is not known, a hint with the names that are nearly the same.
    pub(crate) fn near_revisions(&self, spec: &str) -> Option<String> {
        let steps = [spec.find(['~', '^']), spec.find("@{")].into_iter().flatten().min();
        let (typed, steps) = spec.split_at(steps.unwrap_or(spec.len()));
        let names = [vec!["HEAD".to_owned()], self.reference_names(usize::MAX)].concat();
        let mut near: Vec<_> =
            names.iter().filter_map(|name| Some((slips(typed, name)?, name))).collect();
        let least = near.iter().map(|&(slips, _)| slips).min()?;
        // Then it is the steps that lead nowhere.
        if names.iter().any(|name| name == typed) {
            return None;
        }
        near.retain(|&(slips, _)| slips == least);
        let shared =
            |name: &str| name.bytes().zip(typed.bytes()).take_while(|(a, b)| a == b).count();
        near.sort_by_key(|&(_, name)| Reverse((shared(name), name)));
        let offers = near.iter().take(SUGGESTIONS).map(|(_, name)| format!("`{name}{steps}`"));
        Some(format!("perhaps you mean {}", offers.collect::<Vec<_>>().join(" or ")))
    }

    fn listed_by_git(&self, arguments: &[&str]) -> Vec<String> {
        let command = [&["for-each-ref", "--format=%(refname:lstrip=2)"], arguments].concat();
        let listed = self.ask_git(&command).ok().flatten().unwrap_or_default();
        String::from_utf8_lossy(&listed).lines().map(str::to_owned).collect()
    }
}

/// The slips that lead from what was typed to a name, if they are few. Leaving out the remote or
/// another prefix is one.
fn slips(typed: &str, name: &str) -> Option<usize> {
    let (typed, name) = (typed.to_lowercase(), name.to_lowercase());
    let allowed = (typed.len() / 3).min(2);
    let distance = |name: &str| {
        let is_near = name.len().abs_diff(typed.len()) <= allowed;
        is_near.then(|| strsim::osa_distance(&typed, name)).filter(|&slips| slips <= allowed)
    };
    let endings = name.match_indices('/').filter_map(|(at, _)| distance(&name[at + 1..]));
    endings.map(|slips| slips + 1).chain(distance(&name)).min()
}
