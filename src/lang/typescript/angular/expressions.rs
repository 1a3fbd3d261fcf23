//! Writes an expression of a template as TypeScript, as far as its names and its type go.

use crate::lang::templates::code::{Code, Kind, Token, text_at};

/// A value of which nothing is known.
pub const UNKNOWN: &str = "new.target";
/// What goes before the name of a pipe. `queries/typescript/angular.scm` gives it its meaning.
const PIPES: &str = "(yield import.meta).";
/// A longer expression is left out, and so is what lies deeper in one.
const MAX_TOKENS: usize = 600;
const MAX_DEPTH: usize = 24;
const LITERALS: &[&str] = &["true", "false", "null", "undefined"];
/// The words that join operands, in an expression or in the header of a block.
const OPERATORS: &[&str] = &["typeof", "void", "in", "instanceof", "then", "else", "trackBy"];

pub fn write(code: &mut Code, tokens: &[Token]) {
    pipeline(code, tokens, if tokens.len() > MAX_TOKENS { 0 } else { MAX_DEPTH });
}

/// The parts between the separators that stand outside all brackets.
pub fn split<'t, 's>(tokens: &'t [Token<'s>], separators: &[&str]) -> Vec<&'t [Token<'s>]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += step(token);
        depth <= 0 && separators.contains(&token.text)
    };
    tokens.split(is_separator).collect()
}

fn step(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// What is inside the bracket that the tokens start with, and what follows it.
fn bracketed<'t, 's>(tokens: &'t [Token<'s>]) -> (&'t [Token<'s>], &'t [Token<'s>]) {
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth += step(token);
        depth == 0
    });
    close.map_or((&tokens[1..], &[]), |close| (&tokens[1..close], &tokens[close + 1..]))
}

/// `a | f:b` is written as `f(a, b)`.
fn pipeline(code: &mut Code, tokens: &[Token], depth: usize) {
    let Some(depth) = depth.checked_sub(1) else { return code.write(UNKNOWN) };
    let parts = split(tokens, &["|"]);
    let (&[_, .., pipe], Some(&name)) = (&parts[..], parts[parts.len() - 1].first()) else {
        return operands(code, tokens, depth);
    };
    let input = &tokens[..tokens.len() - pipe.len() - 1];
    if name.text == "async" {
        code.write("(await ");
        pipeline(code, input, depth);
        return code.write(")");
    }
    // The first is its class, and the second the method that runs.
    code.name(&format!("({PIPES}"), name.range(), ",");
    code.name(PIPES, name.range(), "(");
    pipeline(code, input, depth);
    for argument in split(&pipe[1..], &[":"]).into_iter().skip(1) {
        code.write(",");
        operands(code, argument, depth);
    }
    code.write("))");
}

/// Only a lone operand, or a choice between some, keeps its type.
fn operands(code: &mut Code, mut tokens: &[Token], depth: usize) {
    let choices = split(tokens, &["??", "||"]);
    if choices.len() > 1 {
        for (index, choice) in choices.into_iter().enumerate() {
            code.write(if index == 0 { "(" } else { "||" });
            operands(code, choice, depth);
        }
        return code.write(")");
    }
    // A sequence is worth its last item, as `a && b` and `a ? b : c` may be.
    code.write("(0");
    while let Some(first) = tokens.first() {
        let is_operator = match first.kind {
            Kind::Word => OPERATORS.contains(&first.text),
            Kind::Sign => step(first) <= 0,
            Kind::Number | Kind::String => false,
        };
        if is_operator {
            tokens = &tokens[1..];
        } else {
            code.write(",");
            tokens = chain(code, tokens, depth);
        }
    }
    code.write(")");
}

/// Writes an operand with its members, calls and indexes, and returns what follows it.
fn chain<'t, 's>(code: &mut Code, tokens: &'t [Token<'s>], depth: usize) -> &'t [Token<'s>] {
    let mut rest = &tokens[1..];
    match (tokens[0], rest) {
        (Token { text: "this", .. }, [Token { text: ".", .. }, name, after @ ..]) => {
            code.name("", name.range(), "");
            rest = after;
        }
        (Token { text: opening @ ("(" | "[" | "{"), .. }, _) => {
            let inside;
            (inside, rest) = bracketed(tokens);
            code.write(if opening == "(" { "(0," } else { "[" });
            list(code, inside, depth);
            code.write(if opening == "(" { ")" } else { "]" });
        }
        (word, _) if word.text.starts_with('$') => code.write(UNKNOWN),
        (word, _) if word.is_word() && !LITERALS.contains(&word.text) => {
            code.name("", word.range(), "");
        }
        (string, _) => code.write(if string.is_string() { "''" } else { "true" }),
    }
    loop {
        rest = match rest {
            [Token { text: "?" | "!", .. }, Token { text: ".", .. }, ..] => &rest[1..],
            [Token { text: ".", .. }, name, after @ ..] if name.is_word() => {
                code.name(".", name.range(), "");
                after
            }
            [Token { text: opening @ ("(" | "["), .. }, ..] => {
                let (inside, after) = bracketed(rest);
                code.write(opening);
                if *opening == "[" || !inside.is_empty() {
                    list(code, inside, depth);
                }
                code.write(if *opening == "(" { ")" } else { "]" });
                after
            }
            _ => return rest,
        };
    }
}

/// The keys of an object are left out.
fn list(code: &mut Code, tokens: &[Token], depth: usize) {
    for (index, item) in split(tokens, &[","]).into_iter().enumerate() {
        code.write(if index == 0 { "" } else { "," });
        pipeline(code, if text_at(item, 1) == ":" { &item[2..] } else { item }, depth);
    }
}
