//! The examples in documentation that rustdoc compiles.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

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

/// The examples in a file's comments.
pub fn in_comments(source: &str) -> impl Iterator<Item = String> {
    let may_have_any = has_any(source, &["```", "~~~", "/     ", "!     ", "/**", "/*!"]);
    let mut lines = if may_have_any { source } else { "" }.lines().map(str::trim_ascii_start);
    let comments = std::iter::from_fn(move || next_comment(&mut lines));
    comments.flat_map(|comment| in_page(&comment))
}

/// The text of each example: what follows its fence, and its lines but for comments.
pub fn in_page(page: &str) -> Vec<String> {
    let (mut examples, mut open) = (Vec::new(), None);
    let may_have_any = has_any(page, &["```", "~~~", "    ", "\t"]);
    for event in may_have_any.then(|| Parser::new(page)).into_iter().flatten() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)), _) => {
                open = Some("\n".to_owned());
            }
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = is_rust_fence(&info).then(|| format!("{info}\n"));
            }
            (Event::Text(text), Some(example)) => {
                let code = text.lines().map(str::trim_ascii).filter(|line| !line.starts_with("//"));
                example.extend(code.flat_map(|line| [line, "\n"]));
            }
            (Event::End(TagEnd::CodeBlock), _) => examples.extend(open.take()),
            _ => {}
        }
    }
    examples
}

/// The Markdown of the next item that has documentation, from its comments and attributes.
fn next_comment<'s>(lines: &mut impl Iterator<Item = &'s str>) -> Option<String> {
    let (mut texts, mut in_block, mut brackets) = (Vec::new(), false, 0usize);
    // A fence in `cfg_attr` is often followed by another for the opposite case.
    let mut fence = None;
    for line in lines {
        let opens = ["/*!", "/**"].iter().find_map(|start| line.strip_prefix(start));
        let comment = line.strip_prefix("///").filter(|text| !text.starts_with('/'));
        if in_block || opens.is_some() {
            in_block = !line.contains("*/");
            let text = in_block.then(|| opens.or(line.strip_prefix('*')).unwrap_or(line));
            texts.extend(fence.take().into_iter().chain(text));
        } else if let Some(text) = comment.or(line.strip_prefix("//!")) {
            texts.extend(fence.take().into_iter().chain([text]));
        } else if brackets > 0 || line.starts_with('#') {
            brackets += line.matches('[').count();
            brackets = brackets.saturating_sub(line.matches(']').count());
            match doc_text(line) {
                Some(text) if text.contains("```") && !line.starts_with("#[doc") => {
                    fence = fence.filter(|first| is_rust_fence(first)).or(Some(text));
                }
                Some(text) => texts.extend(fence.take().into_iter().chain([text])),
                None => {}
            }
        } else if !(texts.is_empty() || line.is_empty() || line.starts_with("//")) {
            break;
        }
    }
    // As rustdoc does, take off the indentation that all lines share.
    let indents = texts.iter().filter(|text| !text.trim_ascii().is_empty());
    let shared = indents.map(|text| text.len() - text.trim_ascii_start().len()).min().unwrap_or(0);
    let page = texts.iter().flat_map(|text| [text.get(shared..).unwrap_or(""), "\n"]);
    (!texts.is_empty()).then(|| page.collect())
}

/// That of `doc = "…"` in a line of an attribute.
fn doc_text(line: &str) -> Option<&str> {
    let (before, _) = line.rsplit_once('"')?;
    Some(before.split_once("doc = \"")?.1)
}

/// With these marks it is several times quicker than `str::contains`.
fn has_any(text: &str, marks: &[&'static str]) -> bool {
    marks.iter().any(|mark| occurrences(text, mark).next().is_some())
}

fn is_rust_fence(info: &str) -> bool {
    info.split([',', ' ', '`']).filter(|word| !word.is_empty()).all(|word| {
        RUST_FENCES.contains(&word)
            || word.starts_with("edition")
            || word.starts_with("ignore-")
            || word.starts_with('E')
    })
}

#[cfg(test)]
mod tests {
    use super::in_comments;

    fn examples(source: &str) -> Vec<String> {
        in_comments(source).map(|example| example.replace('\n', " ").trim().to_owned()).collect()
    }

    #[test]
    fn an_example_is_a_block_of_rust_wherever_markdown_has_one() {
        for (markdown, expected) in [
            ("```no_run\n// why\na();\n```\n```text\nb\n```", &["no_run a();"][..]),
            ("Text\n    that goes on.\n\n    a();", &["a();"]),
            ("# Examples\n    a();", &["a();"]),
            ("- An item\n\n    that goes on:\n\n      a();", &["a();"]),
            ("> ```\n> a();\n> ```", &["a();"]),
            ("- ```\n  a();\n  ```\n\nText.", &["a();"]),
            ("````text\n```\nb\n```\n````", &[]),
        ] {
            let source: String = markdown.lines().map(|line| format!("/// {line}\r\n")).collect();
            assert_eq!(examples(&source), expected, "{markdown}");
        }
    }

    #[test]
    fn attributes_may_hold_the_fences() {
        let source = r#"#[cfg_attr(miri, doc = " ```ignore")] // why
            #[cfg_attr(not(miri), doc = "```")]
            /// a();
            /// ```
            /// Text.
            #[doc = "```"]
            #[doc = "b();"]
            #[doc = "```"]
            fn a() {}"#;
        assert_eq!(examples(source), ["a();", "b();"]);
    }

    #[test]
    fn a_block_goes_on_past_attributes_and_ends_with_its_comment() {
        let source = "/// ```\n#[cfg_attr(\n  unix,\n  inline\n)]\n/// a();\n/// ```\nfn a() {}\n\
            /// ```text\nfn b() {}\n/** Text.\n * ```\n * c();\n * ```\n */\nfn c() {}\n";
        assert_eq!(examples(source), ["a();", "c();"]);
    }
}
