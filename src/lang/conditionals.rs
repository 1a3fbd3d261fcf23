//! Conditional compilation that cuts through a statement, which no grammar can parse.
//!
//! Such a group loses its directives, and all its branches but one unless they can follow each
//! other. A group of whole statements is left to the grammar.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Directive {
    If,
    /// One whose first branch is never compiled.
    IfNever,
    Else,
    End,
}

/// The code between two directives.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    /// Opening brackets less closing ones.
    pub balance: i32,
    /// Its last mark, or zero if it has no code.
    pub last: u8,
}

struct Group {
    is_never: bool,
    starts_inside: bool,
    directives: Vec<Range<usize>>,
    branches: Vec<Stretch>,
}

/// Each directive comes with the code before it. Returns what to blank.
pub fn irregular_parts(
    directives: impl IntoIterator<Item = (Stretch, Directive, Range<usize>)>,
) -> Vec<Range<usize>> {
    let ends_statement = |last: u8| matches!(last, 0 | b';' | b'{' | b'}' | b':');
    let (mut open, mut parts, mut last) = (Vec::<Group>::new(), Vec::new(), 0);
    for (code, directive, range) in directives {
        let add = |open: &mut Vec<Group>, code: Stretch| {
            if let Some(branch) = open.last_mut().and_then(|group| group.branches.last_mut()) {
                *branch = Stretch {
                    balance: branch.balance + code.balance,
                    last: if code.last == 0 { branch.last } else { code.last },
                };
            }
        };
        add(&mut open, code);
        last = if code.last == 0 { last } else { code.last };
        if matches!(directive, Directive::If | Directive::IfNever) {
            open.push(Group {
                is_never: directive == Directive::IfNever,
                starts_inside: !ends_statement(last),
                directives: Vec::new(),
                branches: Vec::new(),
            });
        }
        let Some(group) = open.last_mut() else { continue };
        group.directives.push(range);
        if directive != Directive::End {
            group.branches.push(Stretch::default());
            continue;
        }
        let Some(Group { is_never, starts_inside, directives, branches }) = open.pop() else {
            continue;
        };
        let is_balanced = branches.iter().all(|branch| branch.balance == 0);
        let is_whole = !starts_inside
            && is_balanced
            && branches.iter().all(|branch| ends_statement(branch.last));
        let is_list = is_balanced && branches.iter().all(|branch| matches!(branch.last, 0 | b','));
        let has_code = |&index: &usize| branches[index].last != 0;
        let kept = (usize::from(is_never)..branches.len()).find(has_code).unwrap_or(branches.len());
        for (index, directive) in directives.iter().enumerate().filter(|_| !is_whole) {
            let is_dropped = index != kept && !is_list;
            parts.push(
                directive.start
                    ..directives
                        .get(index + 1)
                        .filter(|_| is_dropped)
                        .map_or(directive.end, |next| next.start),
            );
        }
        let code = branches.get(kept).copied().unwrap_or_default();
        add(&mut open, code);
        last = if code.last == 0 { last } else { code.last };
    }
    parts
}

/// Keeps every offset and line.
pub fn erase(text: &mut [u8], part: Range<usize>) {
    let end = part.end.min(text.len());
    text[part.start.min(end)..end]
        .iter_mut()
        .filter(|byte| **byte != b'\n')
        .for_each(|byte| *byte = b' ');
}
