//! Paths inside a tree: relative, joined with `/`, and empty for the root.

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folders that hold `path`, from its own up to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    upwards(folder(path))
}

/// A folder itself, and then those that hold it.
pub fn upwards(start: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(start), |&current| (!current.is_empty()).then(|| folder(current)))
}

/// Resolves `.` and `..`. A path that leaves the tree keeps its leading `..`, so nothing has it.
pub fn join(base: &str, relative: &str) -> String {
    let mut path = String::with_capacity(base.len() + relative.len() + 8);
    path.push_str(base);
    for segment in relative.split('/') {
        match segment {
            "" | "." => {}
            ".." if !path.is_empty() && file_name(&path) != ".." => {
                path.truncate(folder(&path).len())
            }
            _ => path.extend([if path.is_empty() { "" } else { "/" }, segment]),
        }
    }
    path
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether `path` is `place`, or lies inside it.
pub fn is_within(path: &str, place: &str) -> bool {
    path == place || is_inside(path, place)
}

/// The rest of a path that lies within the folder.
pub fn relative<'p>(path: &'p str, folder: &str) -> &'p str {
    path[folder.len()..].trim_start_matches('/')
}

/// What follows the first folder of that name, at any depth.
pub fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    path.match_indices(folder).find_map(|(start, _)| {
        let is_whole = start == 0 || path[..start].ends_with('/');
        path[start + folder.len()..].strip_prefix('/').filter(|_| is_whole)
    })
}

/// How many leading segments two paths share.
pub fn closeness(one: &str, other: &str) -> usize {
    one.split('/').zip(other.split('/')).take_while(|(a, b)| a == b).count()
}

/// The first of the candidates that are closest to `from`.
pub fn nearest<T>(
    from: &str,
    candidates: impl IntoIterator<Item = T>,
    path: impl Fn(&T) -> &str,
) -> Option<T> {
    candidates
        .into_iter()
        .min_by_key(|candidate| std::cmp::Reverse(closeness(from, path(candidate))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn join_normalises_and_never_folds_an_escape_back_into_the_tree() {
        assert_eq!(join("a/b", "../c/./d.ts"), "a/c/d.ts");
        assert_eq!(join("", "./a/"), "a");
        assert_eq!(join("a", "../../../b"), "../../b");
        assert_eq!(ancestors("a/b/c.ts").collect::<Vec<_>>(), ["a/b", "a", ""]);
    }
}
