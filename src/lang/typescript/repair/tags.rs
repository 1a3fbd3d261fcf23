//! A tagged template with type arguments, which the grammar takes for comparisons or an error.

use std::ops::Range;

use tree_sitter::Node;

use crate::syntax::Translation;

/// What looks like type arguments between a tag and a template, up to the backtick.
pub fn type_arguments(source: &str, root: Node) -> Vec<Range<usize>> {
    let (mut open, mut found) = (Vec::new(), Vec::<Range<usize>>::new());
    let mut looked_at = 0;
    for offset in memchr::memchr2_iter(b'<', b'>', source.as_bytes()) {
        if source[offset..].starts_with('<') {
            open.push(offset);
            continue;
        } else if source[..offset].ends_with('=') {
            continue;
        }
        let (start, after) = (open.pop(), source[offset + 1..].trim_start());
        let Some(start) = start.filter(|&start| start >= looked_at && after.starts_with('`'))
        else {
            continue;
        };
        looked_at = offset;
        let ends_a_tag = |last: char| last.is_alphanumeric() || "_$)]!".contains(last);
        if source[..start].trim_end().ends_with(ends_a_tag)
            && may_be_types(&source[start + 1..offset])
            && !is_markup_or_cast(root, start)
        {
            found.push(start..source.len() - after.len());
        }
    }
    found
}

fn may_be_types(text: &str) -> bool {
    let count = |brackets: [char; 3]| text.matches(brackets).count();
    let is_closing_tag = text.starts_with('/') && !text[1..].starts_with(['/', '*']);
    !is_closing_tag && count(['(', '[', '{']) == count([')', ']', '}'])
}

fn is_markup_or_cast(root: Node, offset: usize) -> bool {
    let bracket = root.descendant_for_byte_range(offset, offset + 1);
    let whole = bracket.and_then(|bracket| bracket.parent()?.parent());
    whole.is_some_and(|whole| {
        matches!(whole.kind(), "jsx_element" | "type_assertion") && !whole.has_error()
    })
}

/// The templates that do follow these places.
pub fn templates(type_arguments: &[Range<usize>], root: Node) -> Vec<Range<usize>> {
    let template = |&Range { end, .. }: &Range<usize>| {
        let template = root.descendant_for_byte_range(end, end + 1)?.parent()?;
        (template.kind() == "template_string" && template.start_byte() == end)
            .then(|| template.byte_range())
    };
    type_arguments.iter().filter_map(template).collect()
}

/// Puts each template in the parentheses of a call. It is spread, as a tag gets any number of
/// arguments.
pub fn as_calls(text: &str, templates: &[Range<usize>]) -> Translation {
    let ends =
        templates.iter().flat_map(|template| [(template.start, "(..."), (template.end, ")")]);
    let mut additions: Vec<_> = ends.collect();
    additions.sort_by_key(|&(offset, _)| offset);
    let (mut translation, mut copied) = (Translation::default(), 0);
    for (offset, code) in additions.into_iter().chain([(text.len(), "")]) {
        translation.copy(text, copied as u32..offset as u32);
        translation.write(code);
        copied = offset;
    }
    translation
}
