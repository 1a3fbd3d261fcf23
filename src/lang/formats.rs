//! Reads the formats that project files are written in. An error says why a text is not valid.

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use yaml_rust2::parser::Parser;
use yaml_rust2::scanner::TScalarStyle;
use yaml_rust2::{Event, Yaml};

/// A project file is a few levels deep. What is kept of it is stored as JSON, and read back by a
/// parser that stops at 128.
const MAX_DEPTH: usize = 64;
/// About the bytes that YAML's anchors and aliases may copy.
const MAX_COPIED: usize = 16 << 20;
const TOO_DEEP: &str = "it is nested too deeply";

/// Comments and trailing commas are allowed.
pub fn json(text: &str) -> Result<Value, String> {
    fn depth(value: &Value) -> usize {
        let items = value.as_array().into_iter().flatten();
        let members = value.as_object().into_iter().flat_map(Map::values);
        items.chain(members).map(|inner| depth(inner) + 1).max().unwrap_or(0)
    }
    let value = jsonc_parser::parse_to_serde_value(text, &Default::default());
    let value = value.map_err(|error| error.to_string())?;
    if depth(&value) > MAX_DEPTH { Err(TOO_DEEP.into()) } else { Ok(value) }
}

pub fn toml(text: &str) -> Result<Value, String> {
    toml::from_str(text).map_err(|error| error.message().to_owned())
}

/// Its sections as objects of strings, as Python's tools read them.
pub fn ini(text: &str) -> Result<Value, String> {
    let mut parser = configparser::ini::Ini::new_cs();
    parser.set_multiline(true);
    parser.set_inline_comment_symbols(Some(&[]));
    serde_json::to_value(parser.read(text.to_owned())?).map_err(|error| error.to_string())
}

/// Its first document. A number is its text.
pub fn yaml(text: &str) -> Result<Value, String> {
    YamlReader::read(text, None)
}

/// `None` also if it has more than one document, since those are not read.
pub fn only_yaml(text: &str) -> Option<Value> {
    let mut reader = YamlReader::new(text, None);
    let value = reader.node(0).ok()?.unwrap_or_default();
    loop {
        match reader.parser.next_token().ok()?.0 {
            Event::DocumentEnd => {}
            Event::StreamEnd => return Some(value),
            _ => return None,
        }
    }
}

/// The value of one key at the top. What follows it is not read, and so need not be valid: pub and
/// pnpm accept indentation that the standard forbids.
pub fn yaml_member(text: &str, key: &str) -> Result<Value, String> {
    Ok(YamlReader::read(text, Some(key))?.get_mut(key).map(Value::take).unwrap_or_default())
}

/// Builds values from the parser's events. The crate's own loader sets no limit to depth, or to
/// what aliases copy, so a few lines could fill the memory.
struct YamlReader<'t> {
    parser: Parser<std::str::Chars<'t>>,
    last_key: Option<&'t str>,
    /// Each with its size.
    anchors: FxHashMap<usize, (Value, usize)>,
    /// That of all values so far.
    size: usize,
    copied: usize,
}

impl<'t> YamlReader<'t> {
    fn new(text: &'t str, last_key: Option<&'t str>) -> Self {
        let (parser, anchors) = (Parser::new_from_str(text), FxHashMap::default());
        Self { parser, last_key, anchors, size: 0, copied: 0 }
    }

    fn read(text: &'t str, last_key: Option<&'t str>) -> Result<Value, String> {
        Ok(Self::new(text, last_key).node(0)?.unwrap_or_default())
    }

    /// `None` at the end of a list or a mapping.
    fn node(&mut self, depth: usize) -> Result<Option<Value>, String> {
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP.into());
        }
        let start = self.size;
        self.size += size_of::<Value>();
        let (value, anchor) = match self.parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::StreamStart | Event::DocumentStart => return self.node(depth),
            Event::Scalar(text, style, anchor, _) => {
                self.size += text.len();
                match (style == TScalarStyle::Plain).then(|| Yaml::from_str(&text)) {
                    Some(Yaml::Boolean(truth)) => (truth.into(), anchor),
                    Some(Yaml::Null) => (Value::Null, anchor),
                    _ => (text.into(), anchor),
                }
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (Value::Array(items.collect::<Result<_, _>>()?), anchor)
            }
            Event::MappingStart(anchor, _) => {
                let mut members = Map::new();
                while let Some(key) = self.node(depth + 1)? {
                    let value = self.node(depth + 1)?;
                    members.extend(key.as_str().map(str::to_owned).zip(value));
                    if depth == 0 && self.last_key.is_some_and(|last| key == last) {
                        break;
                    }
                }
                (members.into(), anchor)
            }
            Event::Alias(anchor) => {
                let (value, size) = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.size += size;
                self.count_copy(size)?;
                return Ok(Some(value));
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.count_copy(self.size - start)?;
            self.anchors.insert(anchor, (value.clone(), self.size - start));
        }
        Ok(Some(value))
    }

    fn count_copy(&mut self, size: usize) -> Result<(), String> {
        self.copied += size;
        if self.copied > MAX_COPIED { Err("its aliases stand for too much".into()) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn yaml_may_have_ampersands_and_aliases() {
        let text = "about: R & D # no\r\nbase: &base [a, 'true', true, 1.10, ~]\r\nown: *base\r\n";
        let list = json!(["a", "true", true, "1.10", null]);
        assert_eq!(yaml(text), Ok(json!({ "about": "R & D", "base": list, "own": list })));
        assert_eq!(yaml("# nothing\n"), Ok(Value::Null));
        assert!(yaml("a: 1\nb: [\n").unwrap_err().contains("line 3"));
    }

    #[test]
    fn a_member_is_found_whatever_follows_it() {
        let text = "deep: { name: no }\nname: shop\nlist:\n- a\nabout: \"one\ntwo\"\n";
        assert_eq!(yaml_member(text, "name"), Ok(json!("shop")));
        assert_eq!(yaml_member(text, "list"), Ok(json!(["a"])));
        assert!(yaml_member(text, "absent").is_err());
        assert_eq!(yaml_member("- a", "absent"), Ok(Value::Null));
    }

    #[test]
    fn what_would_fill_the_stack_or_the_memory_is_refused() {
        let doubling = (1..99).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
        let doubling: String = ["k0: &a0 x\n".to_owned()].into_iter().chain(doubling).collect();
        assert!(yaml(&doubling).unwrap_err().contains("aliases"));
        assert_eq!(yaml(&"- ".repeat(100_000)), Err(TOO_DEEP.into()));
        assert_eq!(json(&("[".repeat(99) + &"]".repeat(99))), Err(TOO_DEEP.into()));
        assert!(json(&format!("{{\"brackets\": \"{}\"}}", "[".repeat(99))).is_ok());
    }

    #[test]
    fn an_ini_value_goes_on_over_indented_lines_and_past_comments() {
        let text =
            "[other]\r\nkey = no\r\n[tool:pytest]\r\nkey = a\r\n# no\r\n  b: c=d\r\nnext = d\r\n";
        let value = &ini(text).unwrap()["tool:pytest"]["key"];
        assert_eq!(Vec::from_iter(value.as_str().unwrap().split_whitespace()), ["a", "b:", "c=d"]);
    }
}
