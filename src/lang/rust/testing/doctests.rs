//! The examples in documentation that rustdoc compiles.

use crate::base::paths;
use crate::lang::testing::Tree;
use crate::lang::testing::text::{bracketed, occurrences};

/// What the words after a fence may be for rustdoc to compile the block.
const RUST_FENCES: &[&str] =
    &["rust", "no_run", "should_panic", "compile_fail", "test_harness", "standalone_crate"];

/// The pages that the file includes in its documentation. `package` is its package's folder.
pub fn pages<'t>(tree: &'t dyn Tree, package: &str, path: &str, source: &str) -> Vec<&'t str> {
    let is_in_doc = |rest: &&str| {
        let before = source[..source.len() - rest.len()].trim_end();
        before.strip_suffix('=').is_some_and(|before| before.trim_end().ends_with("doc"))
    };
    let calls = occurrences(source, "include_str!")
        .filter(is_in_doc)
        .chain(occurrences(source, "doctest!"));
    let names = calls.filter_map(|call| bracketed(call).rsplit('"').nth(1));
    // A name that starts with a slash follows `env!("CARGO_MANIFEST_DIR")`.
    let place = |name: &str| {
        paths::join(if name.starts_with('/') { package } else { paths::folder(path) }, name)
    };
    names.filter_map(|name| tree.read(&place(name))).collect()
}

/// The lines of the examples in a file's comments, each block's fence first.
pub fn in_comments(source: &str) -> Vec<&str> {
    if !["```", "~~~", "/     ", "!     ", "/**", "/*!"].iter().any(|mark| source.contains(mark)) {
        return Vec::new();
    }
    let mut in_block = false;
    let text = |line| {
        let line = str::trim_ascii_start(line);
        let opens = ["/*!", "/**"].iter().find_map(|start| line.strip_prefix(start));
        in_block = (in_block || opens.is_some()) && !line.contains("*/");
        let comment = line.strip_prefix("///").or_else(|| line.strip_prefix("//!"));
        let inside = opens.or(line.strip_prefix('*')).unwrap_or(line);
        comment.or(in_block.then_some(inside)).map(|text| text.strip_prefix(' ').unwrap_or(text))
    };
    code(source.lines().map(text))
}

pub fn in_page(page: &str) -> Vec<&str> {
    code(page.lines().map(Some))
}

/// `None` stands for a line between two pieces of Markdown.
fn code<'s>(lines: impl Iterator<Item = Option<&'s str>>) -> Vec<&'s str> {
    let (mut found, mut fence) = (Vec::new(), None::<(&str, bool)>);
    let (mut may_indent, mut in_list) = (false, false);
    for line in lines {
        let Some(line) = line else {
            (may_indent, in_list) = (false, false);
            continue;
        };
        let text = line.trim_ascii();
        let info = text.trim_start_matches(['`', '~']);
        let marks = &text[..text.len() - info.len()];
        match fence {
            Some((opening, _)) if marks.starts_with(opening) => fence = None,
            Some((_, is_rust)) => {
                found.extend((is_rust && !text.starts_with("//")).then_some(text))
            }
            None if marks.len() >= 3 && !info.contains("``") => {
                fence = Some((marks, is_rust_fence(info)));
                found.extend(is_rust_fence(info).then_some(info));
            }
            None if text.is_empty() => may_indent = !in_list,
            None if may_indent && line.starts_with("    ") => found.push(text),
            None => {
                // In a list, indented lines go on with the item.
                let marker = text
                    .split(' ')
                    .next()
                    .unwrap_or("")
                    .trim_start_matches(|digit: char| digit.is_ascii_digit());
                in_list = matches!(marker, "-" | "*" | "+" | "." | ")")
                    || (in_list && line.starts_with(' '));
                may_indent = false;
            }
        }
    }
    found
}

fn is_rust_fence(info: &str) -> bool {
    info.split([',', ' ', '`']).filter(|word| !word.is_empty()).all(|word| {
        RUST_FENCES.contains(&word)
            || word.starts_with("edition")
            || word.starts_with("ignore-")
            || word.starts_with('E')
    })
}
