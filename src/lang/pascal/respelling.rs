//! Spells otherwise what the grammar rejects: conditions that cut through a statement, and a few
//! rare forms. Its recovery from an error would nest the rest of a unit inside one routine.

use std::ops::Range;

use crate::lang::conditionals::{self, Directive, Stretch, erase};

/// In lower case. Comments are no tokens, but directives are.
#[derive(Clone, Copy)]
struct Token<'t> {
    text: &'t str,
    start: usize,
}

impl Token<'_> {
    fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn respell(source: &str) -> String {
    let (lower, mut text) = (source.to_ascii_lowercase(), source.as_bytes().to_vec());
    let mut tokens = scan(&lower);
    settle_conditions(&tokens, &mut text);
    tokens.retain(|token| text[token.start] != b' ');
    let mut index = 1;
    while index < tokens.len() {
        index += respell_form(tokens[index - 1].text, &tokens[index..], &mut text).unwrap_or(1);
    }
    String::from_utf8(text).unwrap_or_else(|_| source.to_owned())
}

fn scan(lower: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(rest) = lower.get(start..).filter(|rest| !rest.is_empty()) {
        let until =
            |end: &str| rest[1..].find(end).map_or(rest.len(), |offset| offset + 1 + end.len());
        let (length, is_token) = match rest.as_bytes() {
            [b'{', ..] => (until("}"), rest.starts_with("{$")),
            [b'(', b'*', ..] => (until("*)"), false),
            [b'/', b'/', ..] => (until("\n"), false),
            [b'\'', ..] => (rest[1..].find(['\'', '\n']).map_or(rest.len(), |end| end + 2), true),
            [space, ..] if space.is_ascii_whitespace() => (1, false),
            _ => {
                let word = rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
                let first = rest.chars().next().map_or(1, char::len_utf8);
                (word.unwrap_or(rest.len()).max(first), true)
            }
        };
        tokens.extend(is_token.then(|| Token { text: &rest[..length], start }));
        start += length;
    }
    tokens
}

fn settle_conditions(tokens: &[Token], text: &mut [u8]) {
    const OPENERS: &[&str] = &["(", "begin", "try", "case", "asm", "record"];
    const LIST_HEADS: &[&str] = &[
        "begin",
        "interface",
        "implementation",
        "type",
        "var",
        "const",
        "public",
        "private",
        "protected",
    ];
    let (mut directives, mut code) = (Vec::new(), Stretch::default());
    for token in tokens {
        if let Some(directive) = directive(token.text) {
            // The grammar takes a directive for a comment, at best.
            erase(text, token.range());
            directives.push((std::mem::take(&mut code), directive, token.range()));
        } else if !token.text.starts_with('{') {
            code.balance += i32::from(OPENERS.contains(&token.text))
                - i32::from(matches!(token.text, ")" | "end"));
            code.last = match token.text {
                word if LIST_HEADS.contains(&word) => b';',
                // A type follows a colon more often than a statement does.
                ":" => b'=',
                other => other.as_bytes()[0],
            };
        }
    }
    conditionals::irregular_parts(directives).into_iter().for_each(|part| erase(text, part));
}

fn directive(token: &str) -> Option<Directive> {
    let word = token.strip_prefix("{$")?;
    let kinds = [
        ("ifend", Directive::End),
        ("endif", Directive::End),
        ("if", Directive::If),
        ("else", Directive::Else),
    ];
    kinds.into_iter().find(|(start, _)| word.starts_with(start)).map(|(_, kind)| kind)
}

/// Respells the form that starts with the first token, and says how many tokens it has.
fn respell_form(previous: &str, tokens: &[Token], text: &mut [u8]) -> Option<usize> {
    let words: [&str; 4] = std::array::from_fn(|at| tokens.get(at).map_or("", |token| token.text));
    let is_string = |word: &str| word.starts_with('\'');
    let (count, instead) = match (previous, words) {
        (".", _) => return None,
        ("class", ["sealed" | "abstract", ..]) => (1, ""),
        ("end", ["experimental" | "deprecated" | "platform", ";", ..]) => (1, ""),
        (_, ["raise", ";" | "end" | "else", ..]) => (1, ""),
        (";", ["static", ";", ..]) | (_, ["is", "nested", ";", _]) => (2, ""),
        (";", ["external", ";", ..]) => (1, "forward"),
        (_, ["property", _, ";", _]) | ("const", ["[", "ref", "]", _]) => (3, ""),
        (_, ["in", path, "," | ";", _]) if is_string(path) => (2, ""),
        (_, [";", ")", ..]) => (1, ""),
        ("=", [included, ";", ..]) if included.starts_with("{$") => (1, "0"),
        ("of", [low, ".", ".", _]) if low.starts_with(|digit: char| digit.is_ascii_digit()) => {
            let is_set = tokens.get(4).is_some_and(|next| next.text == ";");
            (is_set.then_some(4)?, "Byte")
        }
        (_, ["%", ..]) => (1, "$"),
        (":" | "of", ["record", ..] | ["packed", "record", ..]) => match closing_end(tokens) {
            Some(end) => (end + 1, "Nested"),
            None => return Some(tokens.len()),
        },
        ("asm", [first, ..]) if first != "end" => match closing_end(tokens) {
            Some(end) => (end, ""),
            None => return Some(tokens.len()),
        },
        _ => return None,
    };
    let part = tokens[0].start..tokens[count - 1].range().end;
    erase(text, part.clone());
    if let Some(place) = text[part].get_mut(..instead.len()).filter(|at| !at.contains(&b'\n')) {
        place.copy_from_slice(instead.as_bytes());
    }
    Some(count)
}

/// The first `end` that leaves no record open.
fn closing_end(tokens: &[Token]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += i32::from(token.text == "record") - i32::from(token.text == "end");
        token.text == "end" && depth <= 0
    })
}

#[cfg(test)]
mod tests {
    fn respelled(source: &str) -> String {
        super::respell(source).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn one_branch_of_a_split_statement_stays() {
        assert_eq!(respelled("uses {$IFDEF FPC}A{$ELSE}B{$ENDIF};"), "uses A ;");
        assert_eq!(respelled("x: {$IF A}Int32;{$ELSE}PtrInt;{$ENDIF} y"), "x: Int32; y");
    }

    #[test]
    fn rare_forms_become_common_ones() {
        for (rare, common) in [
            ("T = class sealed(U) end;", "T = class (U) end;"),
            ("try Run except Raise; end", "try Run except ; end"),
            ("uses A in 'a.pas', B;", "uses A , B;"),
            ("x: record y: record end; end; z", "x: Nested ; z"),
            ("begin asm jl @@1 end; end", "begin asm end; end"),
            ("; property Count; property Size: T;", "; property Size: T;"),
            ("case x of 0..9: Run end", "case x of 0..9: Run end"),
        ] {
            assert_eq!(respelled(rare), common);
        }
    }
}
