//! The markers that git leaves in a file when a merge conflicts.

use super::{Mending, blank};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Outside,
    Ours,
    Base,
    Theirs,
}

/// The text with both sides of each conflict, and with ours alone.
pub fn mend(text: &str) -> Option<Mending> {
    let (mut both_sides, mut our_side) = (String::new(), String::new());
    let (mut part, mut first) = (Part::Outside, None);
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let next = match (part, line.get(..7).unwrap_or_default()) {
            (Part::Outside, "<<<<<<<") => Part::Ours,
            (Part::Ours, "|||||||") => Part::Base,
            (Part::Ours | Part::Base, "=======") => Part::Theirs,
            (Part::Theirs, ">>>>>>>") => Part::Outside,
            _ => part,
        };
        let is_marker = std::mem::replace(&mut part, next) != next;
        first = first.or(is_marker.then_some(number));
        let is_code = !is_marker && part != Part::Base;
        append(&mut both_sides, line, is_code);
        append(&mut our_side, line, is_code && part != Part::Theirs);
    }
    let line = first.filter(|_| part == Part::Outside)?;
    Some(Mending { line, texts: [both_sides, our_side], is_certain: true })
}

fn append(text: &mut String, line: &str, is_kept: bool) {
    if is_kept { text.push_str(line) } else { text.push_str(&blank(line)) }
}
