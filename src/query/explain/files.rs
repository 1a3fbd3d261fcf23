//! Which files a revision has, and why the graph lacks one.

use super::answers::{Cause, CauseKind};
use crate::base::error::{Error, ErrorKind, Result};
use crate::graph::Graph;
use crate::lang::Language;
use crate::snapshot::{Content, FileKind, Filter};

/// Every file of the revision, whether or not the graph has it.
pub struct Files<'g> {
    pub graph: &'g Graph<'g>,
    filter: Filter,
    /// Sorted.
    paths: Vec<String>,
}

impl<'g> Files<'g> {
    pub fn of(graph: &'g Graph) -> Result<Self> {
        let tracked = graph.catalog.changes(None, &graph.state)?.into_iter();
        let tracked = tracked.filter_map(|change| change.blob.and(Some(change.path)));
        let mut paths: Vec<_> = tracked.chain(graph.other_dirty.iter().cloned()).collect();
        paths.sort_unstable();
        Ok(Self { graph, filter: graph.filter()?, paths })
    }

    fn has(&self, path: &str) -> bool {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    pub fn named(&self, path: &str) -> Result<String> {
        if let Some(whole) = self.graph.readings_of(path).into_iter().find(|path| self.has(path)) {
            return Ok(whole);
        }
        let file = self.graph.file_named(path, true)?.ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("the revision has no file `{path}`"))
                .with_hint("`revgraph files` lists the indexed ones; symlinks and ignored files are never read")
        })?;
        Ok(file.path.clone())
    }

    /// A file that `language` could use but is left out, and has this name or lies in a folder which has.
    pub fn left_out_named(&self, name: &str, language: &Language) -> Option<&str> {
        let is_namesake = |part: &str| {
            let letters = |text: &str| text.replace(['_', '-'], "").to_lowercase();
            letters(part.split('.').next().unwrap_or(part)) == letters(name)
        };
        let is_left_out = |path: &str| {
            matches!(self.filter.settings.kind_of(path), Some(FileKind::Source(own)) if own.links_with(language))
                && self.filter.exclusion_of(path).is_some()
        };
        let mut paths = self.paths.iter().map(String::as_str);
        paths.find(|path| path.rsplit('/').take(2).any(is_namesake) && is_left_out(path))
    }

    /// Why the graph lacks all or some of what a file of the revision declares.
    pub fn defect(&self, path: &str) -> Result<Option<Cause>> {
        let entry = self.graph.index.file(path)?;
        let reason = match (&entry, entry.as_ref().and_then(|entry| entry.skip())) {
            (_, Some(skip)) => skip.to_string(),
            (Some(entry), _) => match &entry.content {
                Content::Source(source) => {
                    let text = |line| format!("{path} is parsed only in part, from line {line} on");
                    let cause = |line| Cause::new(CauseKind::SyntaxError, text(line));
                    return Ok(source.syntax_error.map(cause));
                }
                _ => "it is a project file".to_owned(),
            },
            (None, _) if !self.has(path) => return Ok(None),
            (None, _) => match self.filter.exclusion_of(path) {
                Some(exclusion) => exclusion.to_string(),
                None => "it is in no language that revgraph reads".to_owned(),
            },
        };
        Ok(Some(Cause::new(CauseKind::NotIndexed, format!("{path} has no edges: {reason}"))))
    }
}
