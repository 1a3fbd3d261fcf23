//! The types after `@param` and `@return` in YARD's comments.

use crate::extract::{Documented, DocumentedType};

pub fn types(comment: &str, subject: Documented, _source: &str) -> Vec<DocumentedType> {
    let (tag, name) = match subject {
        Documented::Parameter(name) => ("@param ", name),
        Documented::Result => ("@return ", None),
        Documented::Variable | Documented::Generics => return Vec::new(),
    };
    // The name stands before the types or after them.
    let listed = comment.lines().find_map(|line| {
        let (before, rest) = line.split_once(tag)?.1.split_once('[')?;
        let (types, after) = rest.split_once(']')?;
        let word = before.split_whitespace().chain(after.split_whitespace()).next();
        (name.is_none() || word == name).then_some(types)
    });
    listed.unwrap_or_default().split(',').filter_map(|text| alternative(text.trim())).collect()
}

fn alternative(text: &str) -> Option<DocumentedType> {
    let item = text.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>'));
    let name = item.unwrap_or(text);
    let is_class = name.trim_start_matches(':').starts_with(char::is_uppercase)
        && name.chars().all(|letter| letter.is_alphanumeric() || "_:".contains(letter));
    is_class.then(|| DocumentedType {
        class: Some(name.replace("::", ".")),
        collection: item.map(|_| "Array"),
        ..Default::default()
    })
}
