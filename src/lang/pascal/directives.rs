//! Blanks what the grammar rejects: conditions that cut through a statement, and class modifiers.

use std::ops::Range;

use crate::lang::conditionals::{self, Directive, Stretch};

pub fn blank(source: &str) -> String {
    let (lower, mut text) = (source.to_ascii_lowercase(), source.as_bytes().to_vec());
    let (mut directives, mut code, mut at, mut previous) = (Vec::new(), Stretch::default(), 0, "");
    while let Some(rest) = lower.get(at..).filter(|rest| !rest.is_empty()) {
        let until =
            |end: &str| rest[1..].find(end).map_or(rest.len(), |offset| offset + 1 + end.len());
        let length = match rest.as_bytes() {
            [b'{', ..] => until("}"),
            [b'(', b'*', ..] => until("*)"),
            [b'/', b'/', ..] => until("\n"),
            [b'\'', ..] => until("'").min(until("\n")),
            _ => rest
                .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .unwrap_or(rest.len())
                .max(rest.chars().next().map_or(1, char::len_utf8)),
        };
        let (token, range): (_, Range<usize>) = (&rest[..length], at..at + length);
        at += length;
        if let Some(directive) = directive(token) {
            // The grammar takes a directive for a comment, at best.
            conditionals::erase(&mut text, range.clone());
            directives.push((std::mem::take(&mut code), directive, range));
        } else if !token.starts_with(['{', ' ', '\t', '\r', '\n'])
            && !token.starts_with("(*")
            && !token.starts_with("//")
        {
            if previous == "class" && matches!(token, "sealed" | "abstract") {
                conditionals::erase(&mut text, range);
            }
            code.balance +=
                i32::from(matches!(token, "(" | "begin" | "try" | "case" | "asm" | "record"))
                    - i32::from(matches!(token, ")" | "end"));
            let opens_list = matches!(
                token,
                "begin"
                    | "interface"
                    | "implementation"
                    | "type"
                    | "var"
                    | "const"
                    | "public"
                    | "private"
                    | "protected"
            );
            (code.last, previous) = (if opens_list { b';' } else { token.as_bytes()[0] }, token);
        }
    }
    for part in conditionals::irregular_parts(directives) {
        conditionals::erase(&mut text, part);
    }
    String::from_utf8(text).unwrap_or_else(|_| source.to_owned())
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

#[cfg(test)]
mod tests {
    #[test]
    fn one_branch_of_a_split_statement_stays() {
        let blanked =
            super::blank("uses {$IFDEF FPC}A{$ELSE}B{$ENDIF}; type T = class sealed(U) end;");
        assert_eq!(
            blanked.split_whitespace().collect::<Vec<_>>().join(" "),
            "uses A ; type T = class (U) end;"
        );
    }
}
