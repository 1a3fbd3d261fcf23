//! Finds a bracket or a quote that lacks its partner. Counting says that there is one, and
//! indentation says which. Strings and comments are told apart only roughly, and the same in
//! every language: a wrong guess merely gives a text that parses no better.

use super::{Mending, blank};

/// More than this is no half-typed line.
const MOST_STRAYS: usize = 4;
/// Nobody edits a larger file by hand, and each reading costs a parse.
const LARGEST_TEXT: usize = 512 << 10;
const OPENERS: &[u8] = b"([{";
const CLOSERS: &[u8] = b")]}";

#[derive(Clone, Copy)]
struct Bracket {
    offset: usize,
    kind: usize,
    opens: bool,
    /// That of its line.
    indent: usize,
    starts_line: bool,
}

/// The text without the lines of the strays, and without just the strays.
pub fn mend(text: &str) -> Option<Mending> {
    // The branches of a condition may each open what only one of them closes.
    if text.len() > LARGEST_TEXT || text.contains("\n#else") {
        return None;
    }
    let (brackets, open_quotes) = scan(text.as_bytes());
    // Two are more likely the ends of a string of several lines.
    let mut strays = if open_quotes.len() == 1 { open_quotes } else { strays(&brackets) };
    strays.sort_unstable();
    let first = *strays.first().filter(|_| strays.len() <= MOST_STRAYS)?;
    let mut texts = [text.to_owned(), text.to_owned()];
    for offset in strays {
        let start = text[..offset].rfind('\n').map_or(0, |end| end + 1);
        let end = text[offset..].find('\n').map_or(text.len(), |length| offset + length);
        texts[0].replace_range(start..end, &blank(&text[start..end]));
        texts[1].replace_range(offset..=offset, " ");
    }
    let line = text[..first].matches('\n').count() as u32 + 1;
    Some(Mending { line, texts, is_certain: false })
}

/// The brackets outside strings and comments, and the quotes that their line does not close.
fn scan(text: &[u8]) -> (Vec<Bracket>, Vec<usize>) {
    let (mut brackets, mut open_quotes) = (Vec::new(), Vec::new());
    let (mut offset, mut line_start, mut indent) = (0, 0, None);
    while let Some(&byte) = text.get(offset) {
        let rest = &text[offset..];
        let through = |skip: usize, end: &[u8]| {
            memchr::memmem::find(&rest[skip..], end).map_or(rest.len(), |at| skip + at + end.len())
        };
        let starts_line = indent.is_none();
        if !byte.is_ascii_whitespace() {
            indent.get_or_insert(offset - line_start);
        }
        offset += match rest {
            [b'\n', ..] => {
                (line_start, indent) = (offset + 1, None);
                1
            }
            [b'/', b'/', ..] | [b'#', b' ', ..] => {
                memchr::memchr(b'\n', rest).unwrap_or(rest.len())
            }
            [b'/', b'*', ..] => through(2, b"*/"),
            [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => through(3, &rest[..3]),
            [b'`', ..] => through(1, b"`"),
            // A lifetime.
            [b'\'', ..] if matches!(text[..offset].last(), Some(b'&' | b'<')) => 1,
            [b'"' | b'\'', ..] => string_length(rest).unwrap_or_else(|| {
                open_quotes.extend((byte == b'"').then_some(offset));
                1
            }),
            _ => {
                let opened = OPENERS.iter().position(|&opener| opener == byte);
                let kind = opened.or_else(|| CLOSERS.iter().position(|&closer| closer == byte));
                let (opens, indent) = (opened.is_some(), indent.unwrap_or(0));
                brackets.extend(kind.map(|kind| Bracket {
                    offset,
                    kind,
                    opens,
                    indent,
                    starts_line,
                }));
                1
            }
        };
    }
    (brackets, open_quotes)
}

/// With both quotes, if it ends on its line.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut length = 1;
    loop {
        match *text.get(length)? {
            b'\n' => return None,
            b'\\' => length += 2,
            byte if byte == text[0] => return Some(length + 1),
            _ => length += 1,
        }
    }
}

/// For each kind, as many offsets as it has brackets too many.
fn strays(brackets: &[Bracket]) -> Vec<usize> {
    let of_kind = |kind| {
        let own: Vec<_> = brackets.iter().filter(|bracket| bracket.kind == kind).copied().collect();
        strays_of_one_kind(&own)
    };
    (0..OPENERS.len()).flat_map(of_kind).collect()
}

fn strays_of_one_kind(brackets: &[Bracket]) -> Vec<usize> {
    let mut excess: isize = brackets.iter().map(|bracket| if bracket.opens { 1 } else { -1 }).sum();
    let (mut open, mut strays) = (Vec::<Bracket>::new(), Vec::new());
    for &bracket in brackets {
        // A closer at the start of a line belongs to an opener whose line is as deep.
        while excess > 0
            && !bracket.opens
            && bracket.starts_line
            && open.iter().rev().take(MOST_STRAYS + 1).any(|outer| outer.indent == bracket.indent)
            && let Some(inner) = open.pop_if(|inner| inner.indent > bracket.indent)
        {
            strays.push(inner.offset);
            excess -= 1;
        }
        let is_too_deep = |opener: &Bracket| bracket.starts_line && bracket.indent > opener.indent;
        if bracket.opens {
            open.push(bracket);
        } else if excess < 0 && open.last().is_none_or(is_too_deep) {
            strays.push(bracket.offset);
            excess += 1;
        } else {
            open.pop();
        }
    }
    strays.extend(open.iter().rev().take(excess.max(0) as usize).map(|opener| opener.offset));
    strays
}
