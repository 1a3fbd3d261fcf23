//! Writes a mapper as a class for the patterns to match, with a method for each element that has an id:
//!
//! ```text
//! class namespace implements the.Namespace {
//!     select id() { full.ResultType _x; return alias; refid(fragment); }
//! }
//! ```

use std::ops::Range;

use roxmltree::{Attribute, Document, Node, ParsingOptions};

use crate::syntax::{ParseFailure, Translation};

const TYPE_ATTRIBUTES: [&str; 6] =
    ["type", "resultType", "parameterType", "javaType", "ofType", "typeHandler"];
const ID_ATTRIBUTES: [&str; 4] = ["refid", "resultMap", "extends", "select"];
/// The parser of XML takes a frame of the stack for each level.
const MAX_DEPTH: usize = 500;

/// Whether the first element is a mapper with a namespace.
pub fn is_mapper(text: &str) -> bool {
    let first = tags(text).find(|tag| tag.starts_with(char::is_alphabetic));
    let attributes = first.and_then(|tag| tag.strip_prefix("mapper"));
    attributes.is_some_and(|it| it.starts_with(char::is_whitespace) && it.contains("namespace"))
}

pub fn translate(source: &str) -> Result<Translation, ParseFailure> {
    if is_too_deep(source) {
        return Err(ParseFailure::TooDeep);
    }
    let mut writer = Writer { source, translation: Translation::default() };
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    match Document::parse_with_options(source, options) {
        Ok(document) => writer.mapper(document.root_element()),
        // As a syntax error.
        Err(_) => writer.translation.write("}"),
    }
    Ok(writer.translation)
}

/// The text of each tag between its angle brackets, but for those in comments and character data.
fn tags(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (_, rest) = text.split_once('<')?;
        let end = match rest {
            _ if rest.starts_with("!--") => "-->",
            _ if rest.starts_with("![CDATA[") => "]]>",
            _ => ">",
        };
        let (tag, rest) = rest.split_once(end)?;
        text = rest;
        Some(tag)
    })
}

fn is_too_deep(source: &str) -> bool {
    let mut depth = 0_usize;
    tags(source).any(|tag| {
        // A `/>` may stand inside the value of an attribute.
        let is_outside = |quote| tag.matches(quote).count().is_multiple_of(2);
        let is_empty = tag.ends_with('/') && is_outside('"') && is_outside('\'');
        if tag.starts_with('/') {
            depth = depth.saturating_sub(1);
        } else if !tag.starts_with(['!', '?']) && !is_empty {
            depth += 1;
        }
        depth > MAX_DEPTH
    })
}

struct Writer<'s> {
    source: &'s str,
    translation: Translation,
}

impl Writer<'_> {
    fn mapper(&mut self, mapper: Node) {
        let Some(namespace) = self.value_of(mapper, "namespace") else { return };
        self.translation.write("class ");
        self.word(namespace.clone());
        self.translation.write(" implements ");
        self.class_name(namespace);
        self.translation.write("{");
        mapper.children().for_each(|element| self.member(element));
        self.translation.write("}");
    }

    fn member(&mut self, element: Node) {
        let Some(id) = self.value_of(element, "id") else { return };
        let Range { start, end } = element.range();
        self.word(start + 1..start + 1 + element.tag_name().name().len());
        self.translation.write(" ");
        self.word(id);
        self.translation.write("()");
        let content = element.first_child().map_or(end, |child| child.range().start);
        self.sign("{", content);
        for attribute in element.descendants().flat_map(|inner| inner.attributes()) {
            self.attribute(attribute);
        }
        self.sign("}", end);
    }

    fn attribute(&mut self, attribute: Attribute) {
        if TYPE_ATTRIBUTES.contains(&attribute.name()) {
            let Some(name) = self.pieces(attribute.range_value(), &[]).pop() else { return };
            if attribute.value().contains('.') {
                self.class_name(name);
                self.translation.write(" _x;");
            } else {
                self.translation.write("return ");
                self.word(name);
                self.translation.write(";");
            }
        } else if ID_ATTRIBUTES.contains(&attribute.name()) {
            for id in self.pieces(attribute.range_value(), &[',']) {
                self.word(attribute.range_qname());
                self.translation.write("(");
                self.word(id);
                self.translation.write(");");
            }
        }
    }

    fn value_of(&self, element: Node, name: &str) -> Option<Range<usize>> {
        self.pieces(element.attribute_node(name)?.range_value(), &[]).pop()
    }

    /// The parts between the separators, trimmed, that are not empty.
    fn pieces(&self, range: Range<usize>, separators: &[char]) -> Vec<Range<usize>> {
        let parts = self.source.get(range).unwrap_or_default().split(separators).map(str::trim);
        let place = |part: &str| {
            let start = part.as_ptr().addr() - self.source.as_ptr().addr();
            start..start + part.len()
        };
        parts.filter(|part| !part.is_empty()).map(place).collect()
    }

    fn class_name(&mut self, name: Range<usize>) {
        for (index, segment) in self.pieces(name, &['.', '$']).into_iter().enumerate() {
            self.translation.write(if index == 0 { "" } else { "." });
            self.word(segment);
        }
    }

    /// An identifier that has the text of that piece, whatever signs are in it.
    fn word(&mut self, piece: Range<usize>) {
        if self.source.get(piece.clone()).is_some() {
            self.translation
                .stand_in(&"x".repeat(piece.len()), piece.start as u32..piece.end as u32);
        }
    }

    /// In the place of the `>` that ends at `end`.
    fn sign(&mut self, sign: &str, end: usize) {
        if self.source.get(..end).is_some_and(|text| text.ends_with('>')) {
            self.translation.stand_in(sign, end as u32 - 1..end as u32);
        } else {
            self.translation.write(sign);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{MAX_DEPTH, is_mapper, translate};

    #[test]
    fn only_a_mapper_at_the_root_counts() {
        assert!(is_mapper("<?xml?><!-- <a> --><!DOCTYPE mapper><mapper\r\nnamespace='a.B'/>"));
        assert!(!is_mapper("<configuration><mapper namespace='a.B'/></configuration>"));
        assert!(!is_mapper("<mapper type='glob'/>") && !is_mapper("<mapper namespace"));
    }

    #[test]
    fn deep_nesting_is_refused() {
        assert!(translate(&"<a>".repeat(MAX_DEPTH + 1)).is_err());
        assert!(translate(&"<a b='/>'>".repeat(MAX_DEPTH + 1)).is_err());
        assert!(translate(&"<a/>".repeat(MAX_DEPTH + 1)).is_ok());
    }
}
