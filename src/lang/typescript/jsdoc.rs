//! The types after `@type`, `@param` and `@returns` in JSDoc's comments.

use crate::extract::{Documented, DocumentedType};

/// The comments that import a type are looked for in so many bytes at the top of a file.
const HEAD: usize = 8 * 1024;

pub fn types(comment: &str, subject: Documented, source: &str) -> Vec<DocumentedType> {
    let (tag, name) = match subject {
        Documented::Variable => ("type", None),
        Documented::Parameter(name @ Some(_)) => ("param", name),
        Documented::Result => ("return", None),
        Documented::Parameter(None) | Documented::Generics => return Vec::new(),
    };
    let found = tags(comment)
        .find(|it| it.tag.trim_end_matches('s') == tag && name.is_none_or(|name| name == it.name));
    let head = &source[..source.floor_char_boundary(HEAD)];
    let alternatives = found.into_iter().flat_map(|found| found.written.split('|'));
    alternatives.filter_map(|text| alternative(text, head)).collect()
}

/// `@tag {written} name rest`
struct Tag<'c> {
    tag: &'c str,
    written: &'c str,
    name: &'c str,
    rest: &'c str,
}

fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    text.lines().filter_map(|line| {
        let (tag, rest) = line.split_once('@')?.1.split_once('{')?;
        let (written, rest) = rest.split_once('}')?;
        let rest = rest.trim_start_matches([' ', '[']);
        let name = rest.split(|letter| !is_letter(letter)).next()?;
        Some(Tag { tag: tag.trim_end(), written, name, rest })
    })
}

fn alternative(text: &str, head: &str) -> Option<DocumentedType> {
    let text = text.trim_matches([' ', '?', '!', '=']);
    let promised = inside("Promise", text);
    let text = promised.unwrap_or(text);
    let item = inside("Array", text).or(text.strip_suffix("[]"));
    let collection = item.map(|_| "Array");
    let item = item.unwrap_or(text).split('<').next()?;
    let (module, path) = match in_module(item).or_else(|| imported(item, head)) {
        Some((module, path)) => (Some(module.to_owned()), path),
        None => (None, item),
    };
    let is_class = path.chars().all(|letter| is_letter(letter) || letter == '.')
        && (module.is_some() || path.contains(char::is_uppercase));
    is_class.then(|| DocumentedType {
        class: Some(path.to_owned()),
        module,
        collection,
        is_promised: promised.is_some(),
        is_class: false,
    })
}

/// `Array<Item>` or `Array.<Item>`
fn inside<'t>(wrapper: &str, text: &'t str) -> Option<&'t str> {
    text.strip_prefix(wrapper)?.trim_start_matches('.').strip_prefix('<')?.strip_suffix('>')
}

/// `import("./cart").Cart`, or with no name the module's default export.
fn in_module(text: &str) -> Option<(&str, &str)> {
    let (module, rest) = text.strip_prefix("import(")?.split_once(')')?;
    Some((module.trim_matches(['"', '\'']), rest.strip_prefix('.').unwrap_or("default")))
}

/// Where an `@import` or a `@typedef` takes that name from.
fn imported<'s>(name: &'s str, head: &'s str) -> Option<(&'s str, &'s str)> {
    if !name.starts_with(char::is_uppercase) {
        return None;
    }
    tags(head).find_map(|it| match it.tag {
        "typedef" if it.name == name => in_module(it.written.trim()),
        "import" if it.written.split(',').any(|listed| listed.trim() == name) => {
            Some((it.rest.split(['"', '\'']).nth(1)?, name))
        }
        _ => None,
    })
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_$".contains(letter)
}
