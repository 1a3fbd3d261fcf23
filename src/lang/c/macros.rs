//! Blanks what only a preprocessor could read: macros that stand for attributes, and conditions
//! that cut through a statement.

use std::ops::Range;

use super::patches::{self, Words, is_name};
use crate::lang::conditionals::{self, Directive, Stretch};

/// The attributes of system code, which are not written in capitals.
const ATTRIBUTES: &[&str] = &[
    "__init",
    "__exit",
    "__initdata",
    "__initconst",
    "__user",
    "__iomem",
    "__rcu",
    "__percpu",
    "__force",
    "__must_check",
    "__maybe_unused",
    "__always_unused",
    "__always_inline",
    "__read_mostly",
    "__ro_after_init",
    "__packed",
    "__weak",
    "__cold",
    "__sched",
    "__kindof",
    "__deprecated",
    "__nullable",
    "__nonnull",
    "asmlinkage",
    "noinline",
    "notrace",
];
/// Apple's attributes, which also stand inside enums.
const AVAILABILITY: &[&str] = &[
    "API_AVAILABLE",
    "API_UNAVAILABLE",
    "API_DEPRECATED",
    "NS_SWIFT_",
    "NS_DEPRECATED",
    "NS_AVAILABLE",
    "NS_ENUM_DEPRECATED",
];
const ENUM_MACROS: &[&str] =
    &["NS_ENUM", "NS_OPTIONS", "NS_ERROR_ENUM", "NS_CLOSED_ENUM", "CF_ENUM"];
const TYPE_WORDS: &[&str] = &[
    "int", "char", "long", "short", "unsigned", "void", "bool", "const", "double", "float",
    "struct", "class", "enum", "union", "operator",
];

/// Keeps every offset. Bodies and initialisers are left alone but for [`ATTRIBUTES`].
pub fn blank(source: &str) -> String {
    let (mut tokens, mut text) = (tokens(source), source.as_bytes().to_vec());
    for part in conditionals::irregular_parts(directives(source, &tokens)) {
        conditionals::erase(&mut text, part);
    }
    patches::apply(source, &tokens, &mut text);
    tokens.retain(|token| !matches!(text[token.start], b' ' | b'#'));
    let words = Words { source, tokens: &tokens };
    let word = |index: usize| words.get(index);
    let mut erase = |range: Range<usize>| conditionals::erase(&mut text, range);
    let after_brackets = |open: usize| words.closing(open).map_or(open, |close| close + 1);
    // The tokens of the declaration so far, and how deep in a body the scan is.
    let (mut head, mut depth, mut index) = (Vec::<&str>::new(), 0u32, 0);
    let mut enums = Vec::new();
    while index < tokens.len() {
        let own = word(index);
        let mut next = index + 1;
        match own {
            "{" if depth > 0 || !holds_declarations(&head) => depth += 1,
            "}" if depth > 0 => {
                depth -= 1;
                head.clear();
            }
            _ if own.starts_with(['_', 'a', 'n']) && ATTRIBUTES.contains(&own) => {
                erase(tokens[index].clone())
            }
            _ if own.starts_with(['A', 'N'])
                && AVAILABILITY.iter().any(|start| own.starts_with(start)) =>
            {
                next = after_brackets(next);
                erase(tokens[index].start..tokens[next - 1].end);
            }
            _ if depth > 0 => {}
            ";" | "{" | "}" | "@end" => head.clear(),
            ":" if matches!(head[..], ["public" | "private" | "protected"]) => head.clear(),
            _ if ENUM_MACROS.contains(&own) && word(next) == "(" && head == ["typedef"] => {
                next = after_brackets(next).max(next + 1);
                erase(tokens[index - 1].start..tokens[next - 2].start);
                erase(tokens[next - 1].clone());
                enums.push(tokens[index - 1].start);
                head = vec!["enum"];
            }
            _ if is_shouted(own) && !head.contains(&"=") => {
                let end = after_brackets(next);
                let starts_line = |at: usize| {
                    at == 0
                        || tokens.get(at).is_none_or(|token| {
                            source[tokens[at - 1].end..token.start].contains('\n')
                        })
                };
                if is_attribute(
                    &head,
                    own,
                    end > next,
                    [word(end), word(end + 1), word(end + 2)],
                    starts_line(index) && starts_line(end),
                ) {
                    erase(tokens[index].start..tokens[end - 1].end);
                    next = end;
                } else {
                    // A macro that opens a body reads as a function, unless it is given a string.
                    let has_text = end > next + 1
                        && source[tokens[next].end..tokens[end - 1].start].contains('"');
                    if head.is_empty() && has_text && word(end) == "{" {
                        erase(tokens[next].end..tokens[end - 1].start);
                    }
                    head.push(own);
                }
            }
            _ => head.push(own),
        }
        // The header of an Objective-C class ends with its line.
        let ends_line = tokens
            .get(next)
            .is_some_and(|token| source[tokens[next - 1].end..token.start].contains('\n'));
        if ends_line
            && head.first().is_some_and(|first| first.starts_with('@') && *first != "@property")
            || head.len() > 400
        {
            head.clear();
        }
        index = next;
    }
    enums.into_iter().for_each(|start| text[start..start + 4].copy_from_slice(b"enum"));
    String::from_utf8(text).unwrap_or_else(|_| source.to_owned())
}

fn directives<'s>(
    source: &'s str,
    tokens: &'s [Range<usize>],
) -> impl Iterator<Item = (Stretch, Directive, Range<usize>)> + 's {
    let mut code = Stretch::default();
    tokens.iter().filter_map(move |token| {
        let text = &source[token.clone()];
        let Some(line) = text.strip_prefix('#').map(str::trim) else {
            let first = text.as_bytes()[0];
            code.balance +=
                i32::from(matches!(first, b'{' | b'(')) - i32::from(matches!(first, b'}' | b')'));
            // A macro can be a statement with no semicolon.
            code.last = if text == "@end"
                || (is_shouted(text) && text.contains('_') && matches!(code.last, 0 | b';' | b'}'))
            {
                b';'
            } else {
                first
            };
            return None;
        };
        let directive = match line {
            "if 0" => Directive::IfNever,
            _ if line.starts_with("if") => Directive::If,
            _ if line.starts_with("el") => Directive::Else,
            _ if line.starts_with("endif") => Directive::End,
            _ => return None,
        };
        Some((std::mem::take(&mut code), directive, token.clone()))
    })
}

fn holds_declarations(head: &[&str]) -> bool {
    let has = |words: &[&str]| head.iter().any(|word| words.contains(word));
    let is_type = has(&["struct", "class", "union", "namespace", "extern", "@interface"]);
    is_type && !has(&["(", "enum"]) && (!has(&["="]) || has(&["template"]))
}

/// `rest` is what follows the macro and its arguments.
fn is_attribute(
    head: &[&str],
    name: &str,
    has_arguments: bool,
    rest: [&str; 3],
    is_alone: bool,
) -> bool {
    let is_long = name.contains('_');
    let ends_declarator =
        matches!(rest[0], ";" | "{" | "=" | "," | ":" | "override") || is_shouted(rest[0]);
    match head {
        [.., "class" | "struct"] => {
            is_name(rest[0]) && rest[0] != "final" && matches!(rest[1], "{" | ":" | "final")
        }
        []
        | ["static" | "extern" | "inline" | "virtual" | "explicit"]
        | ["static", "inline"]
        | [.., ">"]
            if head.last() != Some(&">") || head[0] == "template" =>
        {
            let is_before_type = is_name(rest[0])
                && (is_name(rest[1])
                    || matches!(rest[1], "*" | "&" | "<")
                    || rest[1] == ":" && rest[2] == ":" && is_long);
            let is_marker = is_alone
                && is_long
                && head.is_empty()
                && rest[1] != "("
                && !matches!(rest[0], "{" | ";" | "*" | ",");
            (is_before_type && (is_long || !has_arguments))
                || (is_marker && (!has_arguments || rest[0].starts_with('@')))
        }
        [.., ")" | "]"] | [.., ")", "const" | "noexcept" | "override"] => {
            ends_declarator && is_long
        }
        // `int count GUARDED_BY(lock);`, but not `static int MAIN(void) {`.
        [.., before, last] => {
            let follows_name = is_name(last)
                && !TYPE_WORDS.contains(last)
                && (is_name(before) || matches!(*before, "*" | "&" | ">" | ")"));
            let is_qualifier = [
                "static",
                "extern",
                "inline",
                "const",
                "typedef",
                "struct",
                "enum",
                "union",
                "constexpr",
                "virtual",
                "volatile",
            ]
            .contains(before)
                && !matches!(head, [.., "*", "const", _]);
            let is_before_name = !has_arguments
                && is_name(last)
                && is_name(rest[0])
                && rest[1] == "("
                && !is_qualifier;
            is_long
                && ((follows_name && !is_qualifier && ends_declarator)
                    || (is_before_name && TYPE_WORDS.contains(last)))
        }
        [only] => {
            !has_arguments
                && is_name(only)
                && *only != "typedef"
                && *only != "const"
                && is_name(rest[0])
                && rest[1] == "("
        }
        [] => false,
    }
}

pub(super) fn is_shouted(word: &str) -> bool {
    word.len() > 2
        && word.trim_start_matches('_').starts_with(|letter: char| letter.is_ascii_uppercase())
        && !word.bytes().any(|letter| letter.is_ascii_lowercase())
}

/// Words, marks and whole directives, without comments and literals.
pub fn tokens(source: &str) -> Vec<Range<usize>> {
    let (bytes, mut tokens, mut at) = (source.as_bytes(), Vec::new(), 0);
    let is_letter = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let line_end = |mut at: usize, quote: u8| {
        while at < bytes.len() && bytes[at] != b'\n' && bytes[at] != quote {
            at += if bytes[at..].starts_with(b"\\\r\n") {
                3
            } else {
                1 + usize::from(bytes[at] == b'\\')
            };
        }
        at + 1
    };
    while let Some(&byte) = bytes.get(at) {
        at = match (byte, bytes.get(at + 1)) {
            (b'/', Some(b'*')) => memchr::memmem::find(&bytes[at + 2..], b"*/")
                .map_or(bytes.len(), |end| at + end + 4),
            (b'/', Some(b'/')) => line_end(at, b'\n'),
            (b'#', _) => {
                let end = (line_end(at, b'\n') - 1).min(bytes.len());
                // A comment that starts on the line may go on below it.
                let open = memchr::memmem::rfind(&bytes[at..end], b"/*")
                    .filter(|&open| memchr::memmem::find(&bytes[at + open..end], b"*/").is_none());
                let end = open.map_or(end, |open| at + open);
                tokens.push(at..end);
                end
            }
            (b'"' | b'\'', _) => line_end(at + 1, byte),
            _ if byte.is_ascii_whitespace() => at + 1,
            _ => {
                let rest = bytes[at + 1..]
                    .iter()
                    .take_while(|&&next| (is_letter(byte) || byte == b'@') && is_letter(next));
                let end = at + 1 + rest.count();
                if source.is_char_boundary(at) {
                    tokens.push(at..end);
                }
                end
            }
        };
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::blank;

    fn words(source: &str) -> String {
        let blanked = blank(source);
        assert_eq!(blanked.len(), source.len());
        blanked.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn attributes_go() {
        assert_eq!(words("class KIT_API Pool : Base {};"), "class Pool : Base {};");
        assert_eq!(words("KIT_API Status Open(int a) LOCKS_HELD(mu);"), "Status Open(int a) ;");
        assert_eq!(words("struct A { int count GUARDED_BY(mu); };"), "struct A { int count ; };");
        assert_eq!(words("static int __init start(void) {}"), "static int start(void) {}");
        assert_eq!(words("typedef NS_ENUM(int, Kind) { A };"), "enum Kind { A };");
    }

    #[test]
    fn a_condition_inside_a_statement_keeps_one_branch() {
        assert_eq!(words("#if A\nint f(int a) {\n#else\nint f() {\n#endif\n}"), "int f(int a) { }");
        assert_eq!(
            words("int a[] = { 1,\n#if A\n2,\n#else\n3,\n#endif\n};"),
            "int a[] = { 1, 2, 3, };"
        );
        assert_eq!(
            words("#if A\nint a;\n#else\nint b;\n#endif"),
            "#if A int a; #else int b; #endif"
        );
    }

    #[test]
    fn names_types_and_calls_stay() {
        for code in [
            "static const int MAX_SIZE = 1;",
            "FILE *open(DWORD mode);",
            "void f() { if (a) CHECK_OK(b); }",
            "TEST_F(A, B) { }",
            "struct RGB_T pixel;",
        ] {
            assert_eq!(words(code), code);
        }
    }
}
