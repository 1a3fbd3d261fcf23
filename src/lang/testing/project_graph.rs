//! Which projects of a build can use which, going by the dependencies that they declare.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// Projects go by their folders. One that was never added can use, and be used by, any.
#[derive(Default)]
pub struct ProjectGraph(FxHashMap<String, Project>);

#[derive(Default)]
struct Project {
    uses: FxHashSet<String>,
    /// Its dependencies could not all be read.
    is_open: bool,
    /// Directly or not. `None` for all.
    in_sight: OnceLock<Option<FxHashSet<String>>>,
}

impl ProjectGraph {
    /// `None` stands for a project that could not be told, and so for any.
    pub fn add<'u>(&mut self, folder: &str, uses: impl IntoIterator<Item = Option<&'u str>>) {
        let project = self.0.entry(folder.to_owned()).or_default();
        for used in uses {
            project.is_open |= used.is_none();
            project.uses.extend(used.map(str::to_owned));
        }
    }

    pub fn has(&self, folder: &str) -> bool {
        self.0.contains_key(folder)
    }

    pub fn may_use(&self, user: &str, used: &str) -> bool {
        let Some(project) = self.0.get(user).filter(|_| self.has(used)) else { return true };
        let in_sight = project.in_sight.get_or_init(|| self.in_sight_of(user));
        in_sight.as_ref().is_none_or(|folders| folders.contains(used))
    }

    fn in_sight_of(&self, user: &str) -> Option<FxHashSet<String>> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![user]);
        while let Some(folder) = pending.pop() {
            if found.insert(folder.to_owned()) {
                let project = self.0.get(folder).filter(|project| !project.is_open)?;
                pending.extend(project.uses.iter().map(String::as_str));
            }
        }
        Some(found)
    }
}
