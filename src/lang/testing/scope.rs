//! The files that a runner's settings take, as far as they can be read.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::base::paths;

/// The packages of a workspace repeat the same few patterns, which are slow to compile.
static COMPILED: LazyLock<Mutex<FxHashMap<String, Option<Arc<Regex>>>>> =
    LazyLock::new(Mutex::default);
const MAX_COMPILED: usize = 512;

/// From the weakest claim on a file to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    None,
    /// The settings name it as one to leave out.
    LeavesOut,
    /// Only a part of the settings that could not be read might take it.
    MayTakeAny,
    /// It is taken, unless a part that could not be read says otherwise.
    MayTake,
    Takes,
}

/// Matches paths below a folder.
#[derive(Clone)]
pub struct Pattern {
    folder: String,
    /// It is shown the path from that folder, with a slash before it.
    regex: Arc<Regex>,
}

impl Pattern {
    /// `None` for what the regex crate lacks, such as look-ahead.
    pub fn regex(folder: &str, source: &str) -> Option<Self> {
        let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
        let known = compiled().get(source).cloned();
        let regex = known.unwrap_or_else(|| {
            // Other threads go on meanwhile.
            let (regex, mut compiled) = (Regex::new(source).ok().map(Arc::new), compiled());
            if compiled.len() > MAX_COMPILED {
                compiled.clear();
            }
            compiled.entry(source.to_owned()).or_insert(regex).clone()
        });
        Some(Self { folder: folder.to_owned(), regex: regex? })
    }

    /// A glob with braces and extended groups, from `folder` or, after a slash, from the root. One
    /// that matches a folder matches all that is in it.
    pub fn glob(folder: &str, glob: &str) -> Option<Self> {
        let fixed = glob.split('/').take_while(|part| !part.contains(['*', '?', '[', '{', '(']));
        let length = fixed.map(|part| part.len() + 1).sum::<usize>().min(glob.len());
        let (fixed, rest) = glob.split_at(length);
        let source =
            if rest.is_empty() { String::new() } else { format!("^/{}(/|$)", translate(rest)?) };
        Self::regex(&place(folder, fixed), &source)
    }

    pub fn matches(&self, path: &str) -> bool {
        match self.folder.as_str() {
            "" => self.regex.is_match(&format!("/{path}")),
            folder => path.strip_prefix(folder).is_some_and(|rest| {
                (rest.is_empty() || rest.starts_with('/')) && self.regex.is_match(rest)
            }),
        }
    }
}

/// A path from `folder` or, after a slash, from the root of the repository.
pub fn place(folder: &str, written: &str) -> String {
    paths::join(if written.starts_with('/') { "" } else { folder }, written)
}

/// globset lacks the groups, such as `?(c|m)`, that the defaults of JavaScript's runners are written in.
fn translate(mut glob: &str) -> Option<String> {
    let (mut source, mut closers) = (String::new(), Vec::new());
    glob = glob.trim_end_matches('/');
    while let Some(letter) = glob.chars().next() {
        let after = &glob[letter.len_utf8()..];
        let (piece, rest): (&str, &str) = match letter {
            '!' if after.starts_with('(') => return None,
            '?' | '*' | '+' | '@' if after.starts_with('(') => {
                closers.push(format!("){}", letter.to_string().replace('@', "")));
                ("(", &after[1..])
            }
            '(' | '{' => {
                closers.push(")".to_owned());
                ("(", after)
            }
            ')' | '}' if !closers.is_empty() => (&closers.pop()?, after),
            '|' | ',' if !closers.is_empty() => ("|", after),
            '*' if glob.starts_with("**/") => ("(.*/)?", &glob[3..]),
            '*' if glob == "**" => (".*", ""),
            '*' => ("[^/]*", after),
            '?' => ("[^/]", after),
            '[' if let Some((class, rest)) = after.split_once(']') => {
                (&format!("[{}]", class.replacen('!', "^", 1).replace('[', r"\[")), rest)
            }
            '\\' if let Some(next) = after.chars().next() => {
                (&regex::escape(&next.to_string()), &after[next.len_utf8()..])
            }
            _ => (&regex::escape(&letter.to_string()), after),
        };
        source += piece;
        glob = rest;
    }
    Some(source)
}

/// A pattern that is `None` could not be read.
#[derive(Clone, Default)]
pub struct Scope {
    /// A file must match one pattern of each list.
    required: Vec<Vec<Option<Pattern>>>,
    excluded: Vec<Option<Pattern>>,
}

impl Scope {
    pub fn within(folder: &str) -> Self {
        let mut scope = Self::default();
        scope.require([Pattern::regex(folder, "")]);
        scope
    }

    /// An empty list asks for nothing.
    pub fn require(&mut self, any: impl IntoIterator<Item = Option<Pattern>>) {
        self.required.extend(Some(Vec::from_iter(any)).filter(|any| !any.is_empty()));
    }

    pub fn exclude(&mut self, patterns: impl IntoIterator<Item = Option<Pattern>>) {
        self.excluded.extend(patterns);
    }

    pub fn claim(&self, path: &str) -> Claim {
        let matches = |any: &[Option<Pattern>]| any.iter().flatten().any(|one| one.matches(path));
        let has_unread = |any: &[Option<Pattern>]| any.iter().any(Option::is_none);
        let mut claim = if has_unread(&self.excluded) { Claim::MayTake } else { Claim::Takes };
        for any in self.required.iter().filter(|any| !matches(any)) {
            if !has_unread(any) {
                return Claim::None;
            }
            claim = Claim::MayTakeAny;
        }
        if matches(&self.excluded) { Claim::LeavesOut } else { claim }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_are_read_as_the_runners_read_them() {
        for (glob, yes, no) in [
            ("**/?(*.)+(spec|test).?([mc])[jt]s?(x)", "web/a/b.spec.mts", "web/a/bspec.ts"),
            ("./src/**/*.{test,spec}.ts", "web/src/a.test.ts", "web/lib/a.test.ts"),
            ("../e2e", "e2e/a/b.js", "e2e2/b.js"),
            ("/test/*.js", "test/a.js", "test/a/b.js"),
            ("test/a.js", "web/test/a.js", "web/test/a.jsx"),
            ("**/dist/**", "web/dist/a.js", "dist/a.js"),
        ] {
            let pattern = Pattern::glob("web", glob).unwrap();
            assert!(pattern.matches(yes) && !pattern.matches(no), "{glob}");
        }
        assert!(Pattern::glob("", "!(a).js").is_none());
    }
}
