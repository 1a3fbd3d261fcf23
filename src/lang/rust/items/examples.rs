//! The examples in documentation that rustdoc compiles.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::tokens::{Leaf, Token, Tokens};
use crate::facts::{Examples, identifier_words};

/// What the words after a fence may be for rustdoc to compile the block.
const RUST_FENCES: &[&str] =
    &["rust", "no_run", "should_panic", "compile_fail", "test_harness", "standalone_crate"];
/// The name after one of these is the example's own.
const DECLARING: &[&str] = &["fn", "let", "mut", "struct", "enum", "mod"];

pub fn of(tokens: Tokens) -> Option<Examples> {
    let comments = comments(tokens);
    let examples: Vec<_> = comments.iter().flat_map(|comment| in_page(comment)).collect();
    examples.first()?;
    // An example may be on an item that is not compiled, or in the rules of a macro.
    let may_hide = |(leaf, mut rest): (Leaf, Tokens)| match (leaf, rest.next()) {
        (Leaf::Word("cfg"), Some(Token::Group(_, inner))) => !inner.eq([Token::Word("test")]),
        (Leaf::Word(word), _) => word == "macro_rules" || word.contains("cfg"),
        _ => false,
    };
    Some(Examples {
        hash: examples.iter().fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash)),
        names: names_in(&examples).join(" "),
        is_certain: comments.iter().any(|comment| comment.contains("```"))
            && !tokens.tails().any(may_hide),
    })
}

/// Sorted.
pub fn names_in(examples: &[String]) -> Vec<&str> {
    let mut names = Vec::new();
    for example in examples {
        let words = || identifier_words(example);
        let pairs = [""].into_iter().chain(words()).zip(words());
        names.extend(pairs.filter(|pair| !DECLARING.contains(&pair.0)).map(|pair| pair.1));
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// The files that are included in the documentation.
pub fn pages(tokens: Tokens) -> Vec<String> {
    let call = |(leaf, mut rest): (Leaf, Tokens)| {
        let includes = leaf == Leaf::Word("doctest")
            || (leaf == Leaf::Word("doc")
                && rest.next() == Some(Token::Mark(b'='))
                && rest.next() == Some(Token::Word("include_str")));
        Some(includes.then(|| rest.arguments())??.texts().last()?.to_owned())
    };
    tokens.tails().filter_map(call).collect()
}

/// The text of each example: what follows its fence, and its lines but for comments.
pub fn in_page(page: &str) -> Vec<String> {
    let (mut examples, mut open) = (Vec::new(), None);
    let may_have_any = ["```", "~~~", "    ", "\t"].iter().any(|mark| page.contains(mark));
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

/// The Markdown of each item that has documentation, from its comments and attributes.
fn comments(tokens: Tokens) -> Vec<String> {
    let (mut comments, mut lines) = (Vec::new(), Vec::<String>::new());
    // A fence in `cfg_attr` is often followed by another for the opposite case.
    let mut fence = None::<String>;
    let mut tails = tokens.tails().chain([(Leaf::Close, tokens)]);
    while let Some((leaf, rest)) = tails.next() {
        if let Leaf::Doc(comment) = leaf {
            lines.extend(fence.take().into_iter().chain(lines_of(comment).map(str::to_owned)));
        } else if let Some(inner) = (leaf == Leaf::Mark(b'#')).then(|| rest.attribute()).flatten() {
            for text in inner.tails().filter_map(doc_text) {
                if text.contains("```") && inner.leaves().next() != Some(Leaf::Word("doc")) {
                    fence = fence.filter(|first| is_rust_fence(first)).or(Some(text));
                } else {
                    lines.extend(
                        fence.take().into_iter().chain(text.split('\n').map(str::to_owned)),
                    );
                }
            }
            tails.find(|tail| matches!(tail.0, Leaf::Open(..)));
            tails.nth(inner.leaves().count());
        } else if !lines.is_empty() {
            // As rustdoc does, take off the indentation that all lines share.
            let filled = lines.iter().filter(|line| !line.trim_ascii().is_empty());
            let shared = filled.map(|line| line.len() - line.trim_ascii_start().len()).min();
            let page =
                lines.iter().flat_map(|it| [it.get(shared.unwrap_or(0)..).unwrap_or(""), "\n"]);
            comments.push(page.collect());
            (lines, fence) = Default::default();
        }
    }
    comments
}

/// Without the marks of the comment.
fn lines_of(comment: &str) -> impl Iterator<Item = &str> {
    let (is_block, text) = (comment.starts_with("/*"), comment.get(3..).unwrap_or(""));
    let text = if is_block { text.trim_end_matches("*/") } else { text.trim_end_matches('\n') };
    text.split('\n').map(move |line| {
        let starred = line.trim_ascii_start().strip_prefix('*').filter(|_| is_block);
        starred.unwrap_or(line).trim_end_matches('\r')
    })
}

/// That of `doc = "…"`, or the strings of `doc = concat!(…)`.
fn doc_text((leaf, mut rest): (Leaf, Tokens)) -> Option<String> {
    let text: String = match (leaf, rest.next()?, rest.next()?) {
        (Leaf::Word("doc"), Token::Mark(b'='), Token::Text(text)) => text.to_owned(),
        (Leaf::Word("doc"), Token::Mark(b'='), Token::Word("concat")) => {
            rest.arguments()?.texts().collect()
        }
        _ => return None,
    };
    Some(text.replace("\\n", "\n").replace('\r', ""))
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
    use super::{comments, in_page};
    use crate::lang::rust::RUST;
    use crate::lang::rust::items::tokens::Leaves;

    fn examples(source: &str) -> Vec<String> {
        let leaves = Leaves::of(&RUST.syntax.parse(source).unwrap());
        let comments = comments(leaves.tokens());
        comments
            .iter()
            .flat_map(|it| in_page(it))
            .map(|example| example.replace('\n', " ").trim().to_owned())
            .collect()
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
