//! The strings that may name the inputs of a build, or a program to start.

use super::is_listed;
use super::macros::sorted;
use super::tokens::{Leaf, Token, Tokens};
use crate::base::paths;
use crate::facts::NamedPath;

const MAX_LENGTH: usize = 200;
/// Code with one of these words may look for files.
const SEARCHING: &str = "read_dir WalkDir glob";
/// Code with one of these may start a program by its name.
const STARTING: &str = "Command cargo_bin cargo_bin_cmd current_exe CargoBuild cmd get_test_bin";

/// Empty unless the file looks like a build script or a part of one.
pub fn paths(tokens: Tokens) -> Vec<NamedPath> {
    let is_sign = |(leaf, mut rest): (Leaf, Tokens)| match leaf {
        Leaf::Word("fn") => rest.next() == Some(Token::Word("main")),
        Leaf::Word(word) => is_listed(SEARCHING, word),
        Leaf::Text(text) => {
            text.starts_with("cargo:") || matches!(text, "OUT_DIR" | "CARGO_MANIFEST_DIR")
        }
        _ => false,
    };
    let mut found = Vec::new();
    if tokens.tails().any(is_sign) {
        let mut tails = tokens.tails();
        while let Some((leaf, rest)) = tails.next() {
            match leaf {
                Leaf::Text(text) => found.extend(named(text)),
                Leaf::Word(word @ ("join" | "new" | "from")) => {
                    let (text, after) = joined(rest, word == "join");
                    let passed = rest.before(after).leaves().count();
                    tails.by_ref().take(passed).for_each(drop);
                    found.extend(named(&text));
                }
                _ => {}
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The path that a call with a string and a chain of `.join("…")` spell, and what follows those.
fn joined(mut rest: Tokens<'_>, has_base: bool) -> (String, Tokens<'_>) {
    let (mut parts, mut after) = (Vec::from_iter(has_base.then_some("")), rest);
    while let Some(Token::Group(b'(', inner)) = rest.next()
        && let [Token::Text(part)] = Vec::from_iter(inner.take(2))[..]
    {
        parts.push(part);
        after = rest;
        if (rest.next(), rest.next()) != (Some(Token::Mark(b'.')), Some(Token::Word("join"))) {
            break;
        }
    }
    (parts.join("/"), after)
}

fn named(text: &str) -> Option<NamedPath> {
    let directive = text.strip_prefix("cargo:").map(|rest| rest.trim_start_matches(':'));
    let watched = directive.and_then(|rest| rest.strip_prefix("rerun-if-changed="));
    let written = watched.unwrap_or(text).trim_end_matches("\\n");
    // The holes of a format string.
    let mut pieces = written.split('{');
    let first = pieces.next().unwrap_or("").to_owned();
    let mut path =
        pieces.fold(first, |path, piece| path + "*" + piece.split_once('}').map_or("", |it| it.1));
    if let Some(below) = path.strip_prefix("*/") {
        path = format!("/{below}");
    }
    let is_path = path.len() <= MAX_LENGTH && !path.is_empty() && !path.contains(['\n', ':', '=']);
    let says_enough = path.contains(char::is_alphanumeric) || path == ".";
    (watched.is_some() || (is_path && says_enough))
        .then(|| NamedPath { text: path, is_watched: watched.is_some() })
}

/// The last parts of the strings in the functions that also have a word for starting.
pub fn programs(tokens: Tokens) -> Vec<String> {
    let starts = |leaf| matches!(leaf, Leaf::Word(word) if is_listed(STARTING, word));
    if !tokens.leaves().any(starts) {
        return Vec::new();
    }
    let functions = tokens.tails().filter(|tail| tail.0 == Leaf::Word("fn"));
    let bodies = functions.filter_map(|(_, mut rest)| {
        match rest.find(|it| matches!(it, Token::Group(b'{', _) | Token::Mark(b';')))? {
            Token::Group(_, body) => Some(body),
            _ => None,
        }
    });
    let texts = bodies.filter(|body| body.leaves().any(starts)).flat_map(Tokens::texts);
    let is_name = |text: &&str| {
        text.len() <= MAX_LENGTH
            && text.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it))
    };
    sorted(texts.map(paths::file_name).filter(is_name))
}

#[cfg(test)]
mod tests {
    use crate::lang::rust::{RUST, items};

    #[test]
    fn the_paths_of_a_script_are_put_together() {
        let source = r#"fn main() {
            println!("cargo::rerun-if-changed=proto/{name}.proto");
            println!("cargo:rustc-cfg=fast");
            read(root.join("src").join("a.json"), Path::new("data").join(name), format!("{root}/b/"));
        }"#;
        let found = items::read(&RUST.syntax.parse(source).unwrap()).0.paths;
        assert_eq!(
            Vec::from_iter(found.iter().map(|path| (path.text.as_str(), path.is_watched))),
            [("/b/", false), ("/src/a.json", false), ("data", false), ("proto/*.proto", true)]
        );
    }
}
