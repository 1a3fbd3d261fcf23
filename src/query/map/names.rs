//! Names each cluster after the folders and files that hold most of it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::base::paths;
use crate::lang::LANGUAGES;

const MAX_ANCHORS: usize = 3;
/// A folder stands for a cluster that has this share of its lines, so never for two.
const OWNED: f64 = 0.7;
/// A further folder or file is named only if it holds this share of the cluster.
const NOTABLE: f64 = 0.08;
/// Parts of a path that say where code is kept, not what it does. Each language has some more.
const BLAND: &[&str] = &["src", "source", "sources", "lib", "main", "packages"];

/// The paths that stand for a cluster, largest first. `files` has the path and the lines of each.
pub fn anchors<'f>(files: &[(&'f str, usize)], cluster: &[usize]) -> Vec<&'f str> {
    let lines_below = |files: &mut dyn Iterator<Item = &(&'f str, usize)>| {
        let mut below = BTreeMap::<&str, usize>::new();
        for &(path, lines) in files {
            paths::ancestors(path)
                .chain([path])
                .for_each(|path| *below.entry(path).or_default() += lines);
        }
        below
    };
    let all = lines_below(&mut files.iter());
    let own = lines_below(&mut cluster.iter().map(|&file| &files[file]));
    let is_owned = |path: &str| !path.is_empty() && own[path] as f64 >= OWNED * all[path] as f64;
    let mut candidates: Vec<_> = own.keys().copied().filter(|path| is_owned(path)).collect();
    // Of folders that hold the same, the innermost says most, but a file adds nothing to its folder.
    let is_file = |path: &str| cluster.iter().any(|&file| files[file].0 == path);
    candidates.sort_by_cached_key(|path| (Reverse(own[path]), is_file(path), Reverse(path.len())));
    let mut anchors: Vec<&str> = Vec::new();
    for path in candidates {
        let is_notable = anchors.is_empty() || own[path] as f64 >= NOTABLE * own[""] as f64;
        let overlaps =
            |other: &&str| paths::is_inside(path, other) || paths::is_inside(other, path);
        if anchors.len() < MAX_ANCHORS && is_notable && !anchors.iter().any(overlaps) {
            anchors.push(path);
        }
    }
    anchors
}

/// A name for each cluster, from the shortest ends of its anchors that no other anchor has.
pub fn names(anchors: &[Vec<&str>]) -> Vec<String> {
    let all: Vec<_> = anchors.iter().flatten().map(|&path| (path, telling_parts(path))).collect();
    let label = |&path: &&str| {
        let parts = telling_parts(path);
        let mut ends = (0..parts.len()).rev().map(|start| &parts[start..]);
        let is_shared = |end: &[&str]| {
            all.iter().any(|(other, own)| {
                *other != path
                    && own.ends_with(end)
                    && (end.len() < parts.len() || own.len() == end.len())
            })
        };
        ends.find(|end| !is_shared(end)).map_or_else(|| path.to_owned(), |end| end.join("/"))
    };
    anchors.iter().map(|own| own.iter().map(label).collect::<Vec<_>>().join(", ")).collect()
}

fn telling_parts(path: &str) -> Vec<&str> {
    let mut parts: Vec<_> = path.split('/').collect();
    if let Some(last) = parts.last_mut() {
        *last = last
            .rsplit_once('.')
            .map(|(stem, _)| stem)
            .filter(|stem| !stem.is_empty())
            .unwrap_or(last);
    }
    let bland = || BLAND.iter().chain(LANGUAGES.iter().flat_map(|it| it.behaviour.layout_names));
    parts.retain(|part| !bland().any(|bland| bland.eq_ignore_ascii_case(part)));
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_short_and_distinct() {
        let anchors =
            [vec!["web/src/utils", "web/src/cart/index.x"], vec!["api/src/utils.x"], vec!["src"]];
        assert_eq!(super::names(&anchors), ["web/utils, cart", "api/utils", "src"]);
    }
}
