//! Applies the rules of a `macro_rules!` to the arguments of one call.
//!
//! Tokens stay in one flat list, so a bracket in a rule is matched as any other token is.

use std::collections::BTreeMap;

use crate::lang::api::code::{self, Code, Lexicon};

type Tokens<'t, 's> = &'t [&'s str];
/// A variable, and its turn in each repetition around it.
type Slot<'s> = (&'s str, Vec<usize>);

/// Repetitions inside repetitions.
const MAX_NESTING: usize = 8;
/// The bytes that one call may give.
const MAX_LENGTH: usize = 1 << 20;

/// What the first rule that fits makes of the arguments.
pub fn apply(definition: &str, arguments: &str) -> Option<String> {
    let [definition, call] = &[definition, arguments].map(|it| Code::new(it, Lexicon::Lifetimes));
    let tokens = definition.tokens();
    let keyword = tokens.iter().position(|token| *token == "macro_rules")?;
    let mut rules = tree(tokens.get(keyword + 3..)?).0;
    loop {
        let (pattern, rest) = tree(rules);
        let (template, rest) = tree(rest.strip_prefix(&["=>"])?);
        rules = rest.strip_prefix(&[";"]).unwrap_or(rest);
        let mut matcher = Matcher { call, turns: Vec::new(), found: Vec::new() };
        if matcher.take(pattern, call.tokens()).is_some_and(<[_]>::is_empty) {
            let values = matcher.found.into_iter().collect();
            let mut writer = Writer { definition, values, turns: Vec::new(), text: String::new() };
            return writer.write(template).map(|()| writer.text);
        }
    }
}

/// What the bracket at the start holds, and what follows it. Any other token holds nothing.
pub fn tree<'t, 's>(tokens: Tokens<'t, 's>) -> (Tokens<'t, 's>, Tokens<'t, 's>) {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate() {
        depth += usize::from(matches!(*token, "(" | "[" | "{"));
        depth = depth.saturating_sub(usize::from(is_closing(token)));
        if depth == 0 {
            return (tokens.get(1..at).unwrap_or_default(), &tokens[at + 1..]);
        }
    }
    (&[], &[])
}

fn is_closing(token: &str) -> bool {
    matches!(token, ")" | "]" | "}")
}

/// `$( … ),*`
struct Repetition<'t, 's> {
    body: Tokens<'t, 's>,
    separator: Tokens<'t, 's>,
    operator: &'s str,
    following: Tokens<'t, 's>,
}

impl<'t, 's> Repetition<'t, 's> {
    fn at(tokens: Tokens<'t, 's>) -> Option<Self> {
        let ["$", "(", ..] = tokens else { return None };
        let (body, rest) = tree(&tokens[1..]);
        let at = match rest {
            ["+", "*" | "+", ..] => 1,
            _ => rest.iter().take(3).position(|token| matches!(*token, "*" | "+" | "?"))?,
        };
        Some(Self { body, separator: &rest[..at], operator: rest[at], following: &rest[at + 1..] })
    }
}

struct Matcher<'c, 's> {
    call: &'c Code<'s>,
    turns: Vec<usize>,
    found: Vec<(Slot<'s>, &'s str)>,
}

impl<'s> Matcher<'_, 's> {
    /// What is left of the input once the pattern has had its part.
    fn take<'t>(
        &mut self,
        mut pattern: Tokens<'_, 's>,
        mut input: Tokens<'t, 's>,
    ) -> Option<Tokens<'t, 's>> {
        loop {
            (pattern, input) = match pattern {
                [] => return Some(input),
                _ if let Some(repetition) = Repetition::at(pattern) => {
                    (repetition.following, self.repeat(&repetition, input)?)
                }
                [name, ":", kind, following @ ..] if name.starts_with('$') => {
                    let rest = after_fragment(kind, input)?;
                    let text = self.call.span(&input[..input.len() - rest.len()]);
                    self.found.push(((name, self.turns.clone()), text));
                    (following, rest)
                }
                [token, following @ ..] => (following, input.strip_prefix(&[*token])?),
            };
        }
    }

    fn repeat<'t>(
        &mut self,
        repetition: &Repetition<'_, 's>,
        mut input: Tokens<'t, 's>,
    ) -> Option<Tokens<'t, 's>> {
        let mut turn = 0;
        while self.turns.len() < MAX_NESTING && (turn == 0 || repetition.operator != "?") {
            let separator = if turn == 0 { &[] } else { repetition.separator };
            let known = self.found.len();
            self.turns.push(turn);
            let rest = input.strip_prefix(separator).and_then(|it| self.take(repetition.body, it));
            self.turns.pop();
            let Some(rest) = rest.filter(|rest| rest.len() < input.len()) else {
                self.found.truncate(known);
                break;
            };
            (input, turn) = (rest, turn + 1);
        }
        // Documentation counts as attributes, and is not among the tokens.
        (turn > 0 || repetition.operator != "+" || repetition.body.starts_with(&["#"]))
            .then_some(input)
    }
}

/// A fragment is not parsed. It ends at the first token that may follow one of its kind.
fn after_fragment<'t, 's>(kind: &str, input: Tokens<'t, 's>) -> Option<Tokens<'t, 's>> {
    let first = input.first().copied().filter(|first| !is_closing(first));
    let ends: &[&str] = match (kind, first) {
        ("vis", _) => {
            return Some(match input {
                ["pub", "(", "crate" | "super" | "self" | "in", ..] => tree(&input[1..]).1,
                _ => input.strip_prefix(&["pub"]).unwrap_or(input),
            });
        }
        ("tt", Some(_)) | ("block", Some("{")) => return Some(tree(input).1),
        ("ident", Some(first)) if code::is_word(first) && !first.starts_with(char::is_numeric) => {
            return Some(&input[1..]);
        }
        ("lifetime", Some(first)) if code::is_lifetime(first) => return Some(&input[1..]),
        ("item", Some(_)) => return Some(after_item(input)),
        ("ty" | "path", _) => &[",", ";", "=>", "=", ":", "|", "{", "as", "where"],
        ("pat" | "pat_param", _) => &[",", "=>", "=", "if", "in"],
        ("expr" | "expr_2021" | "stmt" | "meta" | "literal", _) => &[",", ";", "=>"],
        _ => return None,
    };
    let (mut rest, mut angles) = (input, 0_usize);
    while let Some(&token) = rest.first().filter(|token| !is_closing(token)) {
        match token {
            _ if angles == 0 && ends.contains(&token) => break,
            "<" if matches!(kind, "ty" | "path") => angles += 1,
            ">" if matches!(kind, "ty" | "path") && angles == 0 => break,
            ">" => angles = angles.saturating_sub(1),
            _ => {}
        }
        rest = tree(rest).1;
    }
    (rest.len() < input.len()).then_some(rest)
}

/// What follows the first semicolon or pair of braces.
pub fn after_item<'t, 's>(mut tokens: Tokens<'t, 's>) -> Tokens<'t, 's> {
    while let Some(&first) = tokens.first().filter(|first| !is_closing(first)) {
        tokens = tree(tokens).1;
        match first {
            ";" => break,
            "{" => return tokens.strip_prefix(&[";"]).unwrap_or(tokens),
            _ => {}
        }
    }
    tokens
}

struct Writer<'c, 's> {
    definition: &'c Code<'s>,
    values: BTreeMap<Slot<'s>, &'s str>,
    turns: Vec<usize>,
    text: String,
}

impl<'s> Writer<'_, 's> {
    /// `None` if it grows too long.
    fn write(&mut self, mut template: Tokens<'_, 's>) -> Option<()> {
        while let [token, following @ ..] = template {
            if let Some(repetition) = Repetition::at(template) {
                self.repeat(&repetition)?;
                template = repetition.following;
                continue;
            }
            // Marks such as `&&` are two tokens, which must stay together.
            let before = self.definition.before(self.definition.offset_of(token));
            self.text.extend(before.ends_with(char::is_whitespace).then_some(' '));
            self.text.push_str(self.value(token));
            template = following;
        }
        (self.text.len() <= MAX_LENGTH).then_some(())
    }

    fn repeat(&mut self, repetition: &Repetition<'_, 's>) -> Option<()> {
        for turn in 0.. {
            self.turns.push(turn);
            if !repetition.body.iter().any(|token| self.has_turn(token)) {
                break;
            }
            self.text.extend(repetition.separator.iter().copied().filter(|_| turn > 0));
            self.text.push(' ');
            self.write(repetition.body)?;
            self.turns.pop();
        }
        self.turns.pop();
        self.text.push(' ');
        Some(())
    }

    fn has_turn(&self, name: &'s str) -> bool {
        let next = self.values.range((name, self.turns.clone())..).next();
        next.is_some_and(|((found, turns), _)| *found == name && turns.starts_with(&self.turns))
    }

    fn value(&self, token: &'s str) -> &'s str {
        let depths = (0..=self.turns.len()).filter(|_| token.starts_with('$'));
        let mut values = depths.filter_map(|it| self.values.get(&(token, self.turns[..it].into())));
        values.next().copied().unwrap_or(if token == "$crate" { "crate" } else { token })
    }
}
