//! Finds the tags that name another template, and writes each as a statement for the query to match.

use crate::syntax::Translation;

/// Tags whose content is no Liquid. Only that of the first two is no part of the template.
const OPAQUE: &[&str] = &["comment", "doc", "raw", "schema", "javascript", "stylesheet"];

pub fn translate(source: &str) -> Translation {
    let mut translation = Translation::default();
    let (mut at, mut opaque) = (0, None);
    while let Some(open) = source[at..].find("{%").map(|offset| at + offset) {
        let end = source[open + 2..].find("%}").map_or(source.len(), |offset| open + 2 + offset);
        let is_comment =
            |opaque: Option<&str>| opaque.is_some_and(|tag| OPAQUE[..2].contains(&tag));
        if !is_comment(opaque) {
            translation.note_rest(&source[at..open]);
        }
        let content = source[open + 2..end].trim_matches(['-', ' ', '\t', '\r', '\n']);
        // A `liquid` tag holds one tag on each line.
        let tags: Vec<_> = content
            .strip_prefix("liquid")
            .map_or(vec![content], |lines| lines.lines().map(str::trim).collect());
        for tag in tags {
            let word = tag
                .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .next()
                .unwrap_or_default();
            let was_comment = is_comment(opaque);
            match opaque {
                Some(open) => opaque = opaque.filter(|_| word.strip_prefix("end") != Some(open)),
                None if OPAQUE.contains(&word) => opaque = Some(word),
                None => add_tag(&mut translation, source, word, tag),
            }
            if !was_comment && !is_comment(opaque) && !tag.starts_with('#') {
                translation.note_rest(tag);
            }
        }
        at = (end + 2).min(source.len());
    }
    translation.note_rest(&source[at..]);
    translation
}

fn add_tag(translation: &mut Translation, source: &str, word: &str, tag: &str) {
    let (before, after, rest) = match word {
        "render" | "include" => ("import ", ";", &tag[word.len()..]),
        "section" => ("throw ", ";", &tag[word.len()..]),
        "layout" => ("return ", ";", &tag[word.len()..]),
        "content_for" => ("(", ");", tag.split_once("type:").map_or("", |(_, rest)| rest)),
        _ => return,
    };
    let rest = rest.trim_start();
    let quote = rest.chars().next().filter(|quote| matches!(quote, '"' | '\''));
    let Some(length) = quote
        .and_then(|quote| rest[1..].find(quote))
        .filter(|&length| !rest[..length + 1].contains(['\n', '\\']))
    else {
        return;
    };
    let start = (rest.as_ptr().addr() - source.as_ptr().addr()) as u32;
    translation.write(before);
    translation.copy(source, start..start + length as u32 + 2);
    translation.write(after);
}
