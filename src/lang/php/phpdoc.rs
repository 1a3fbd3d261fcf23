//! The types after `@var`, `@param`, `@return` and `@template` in a doc comment.

use crate::extract::{Documented, DocumentedType};

pub fn types(comment: &str, subject: Documented, _source: &str) -> Vec<DocumentedType> {
    let (tag, name) = match subject {
        Documented::Variable => ("@var", None),
        Documented::Parameter(name) => ("@param", name),
        Documented::Result => ("@return", None),
        Documented::Generics => {
            let names =
                comment.split("@template ").skip(1).filter_map(|it| it.split_whitespace().next());
            return names.filter_map(alternative).collect();
        }
    };
    let names_subject = |line: &&str| {
        name.is_none() || line.split_whitespace().any(|word| word.strip_prefix('$') == name)
    };
    let mut lines = comment.lines().filter_map(|line| Some(line.split_once(tag)?.1));
    let line = lines.find(names_subject).unwrap_or_default().replace(", ", ",");
    let written = line.split_whitespace().next().unwrap_or_default();
    if written.contains('<') {
        Vec::from_iter(alternative(written))
    } else {
        written.split('|').filter_map(alternative).collect()
    }
}

/// Only a class or a list of one says more than the code does.
fn alternative(text: &str) -> Option<DocumentedType> {
    let text = text.trim_start_matches('?');
    if let Some(class) = text.strip_prefix("class-string<").and_then(|it| it.strip_suffix('>')) {
        return Some(DocumentedType { is_class: true, ..alternative(class)? });
    }
    let is_list = ["array<", "list<", "iterable<"].iter().any(|head| text.starts_with(head));
    let item = text
        .strip_suffix("[]")
        .or_else(|| text.rsplit(['<', ',']).next()?.strip_suffix('>').filter(|_| is_list));
    let name = item.unwrap_or_else(|| text.split('<').next().unwrap_or(text));
    let is_class = name.trim_start_matches('\\').starts_with(char::is_uppercase)
        && name.chars().all(|letter| letter.is_alphanumeric() || "_\\".contains(letter));
    let class = match name {
        "self" | "static" | "$this" => None,
        _ if is_class => Some(name.replace('\\', ".")),
        _ => return None,
    };
    Some(DocumentedType { class, collection: item.map(|_| "Array"), ..Default::default() })
}
