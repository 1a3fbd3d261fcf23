//! Where an `#include` leads. The build's search path is not known, so a header is found by the
//! end of its path.

use crate::base::paths;
use crate::link::{Key, Reader, Resolution, SourceFile};

/// How the query marks a name in angle brackets.
const ANGLED: &str = "<";
const SEARCHED_FOLDERS: &[&str] = &["include", "includes", "inc", "uapi", "public", "src"];

pub fn key(path: &str) -> Key {
    Key::provided("header", paths::file_name(path))
}

pub fn resolve<'a>(reader: &mut Reader<'a>, from: &'a SourceFile, specifier: &str) -> Resolution {
    let (wanted, is_angled) =
        specifier.strip_prefix(ANGLED).map_or((specifier, false), |rest| (rest, true));
    if let Some(file) =
        (!is_angled).then(|| reader.file(&paths::join(paths::folder(&from.path), wanted))).flatten()
    {
        return Resolution::file(file);
    }
    let wanted = wanted.trim_start_matches(['.', '/']);
    let is_system = || !wanted.contains('/') && super::LIBRARY.contains(wanted);
    let is_on_path = |path: &&String| {
        let root = path.strip_suffix(wanted).filter(|root| root.is_empty() || root.ends_with('/'));
        root.is_some_and(|root| {
            let is_searched =
                SEARCHED_FOLDERS.contains(&paths::file_name(root.trim_end_matches('/')));
            !is_angled
                || (!is_system()
                    && (wanted.contains('/') || is_searched || from.path.starts_with(root)))
        })
    };
    // `<Kit/Header.h>` is a header anywhere in a framework.
    let framework =
        wanted.split_once('/').map(|(name, _)| name).filter(|_| is_angled && super::is_objc(from));
    let is_in_framework = |path: &&String| {
        paths::file_name(path) == paths::file_name(wanted)
            && framework.is_some_and(|name| path.split('/').any(|folder| folder == name))
    };
    let headers = reader.provider_paths(key(wanted));
    let rank = |path: &&String| (std::cmp::Reverse(paths::closeness(&from.path, path)), path.len());
    let found = headers
        .iter()
        .filter(|path| **path != from.path)
        .filter(|path| is_on_path(path) || is_in_framework(path))
        .min_by_key(rank);
    match found.and_then(|path| reader.provider(path)) {
        Some(file) => Resolution::file(file),
        None if is_angled || !super::is_header(wanted) => Resolution::External(wanted.into()),
        None => Resolution::Missing,
    }
}
