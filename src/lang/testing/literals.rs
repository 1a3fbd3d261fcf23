//! The strings, lists and keys that are written in a settings file, whether that is data or code.
//!
//! Nothing is evaluated, so what stands under a condition or in a call is found as well.

use serde_json::Value;

use crate::syntax::{Grammar, NodeId, Reading, SourceTree};

/// The nodes that give a key or a name its value, in JavaScript, Python and Lua.
const BINDINGS: &[&str] = &[
    "assignment",
    "assignment_expression",
    "assignment_pattern",
    "assignment_statement",
    "field",
    "object_assignment_pattern",
    "pair",
    "variable_declarator",
];

pub enum Written {
    Text(String),
    /// The source of a regular expression.
    Pattern(String),
    /// `key: value` or `key = value`. Of `a.b = value`, the key is `b`.
    Entry(String, Box<Written>),
    /// What starts with a square bracket.
    List(Vec<Written>),
    /// What starts with a brace.
    Table(Vec<Written>),
    Other(Vec<Written>),
}

impl Written {
    pub const NOTHING: Self = Self::Other(Vec::new());

    pub fn of_code(grammar: &Grammar, source: &str) -> Self {
        match SourceTree::parse(grammar, source, Reading::Plain, None) {
            Ok(tree) => Self::Other(parts_of(&tree, NodeId::ROOT)),
            Err(_) => Self::NOTHING,
        }
    }

    pub fn of_data(value: Value) -> Self {
        let entry = |(key, value)| Self::Entry(key, Self::of_data(value).into());
        match value {
            Value::String(text) => Self::Text(text),
            Value::Array(items) => Self::List(items.into_iter().map(Self::of_data).collect()),
            Value::Object(members) => Self::Table(members.into_iter().map(entry).collect()),
            _ => Self::NOTHING,
        }
    }

    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Text(_) | Self::Pattern(_) => &[],
            Self::Entry(_, value) => std::slice::from_ref(value),
            Self::List(parts) | Self::Table(parts) | Self::Other(parts) => parts,
        }
    }

    /// The value of the first of its own parts that has that key.
    pub fn get(&self, wanted: &str) -> Option<&Self> {
        self.parts().iter().filter_map(Self::as_entry).find(|it| it.0 == wanted).map(|it| it.1)
    }

    /// Itself and all in it, in the order of the source.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|next| pending.extend(next.parts().iter().rev()))
        })
    }

    /// At any depth.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.all().filter_map(Self::as_entry)
    }

    /// At any depth, but for keys.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.all().filter_map(Self::as_text)
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    fn as_entry(&self) -> Option<(&str, &Self)> {
        if let Self::Entry(key, value) = self { Some((key, value)) } else { None }
    }

    fn of_node(tree: &SourceTree, node: NodeId) -> Self {
        let (kind, text) = (tree.kind_name(node), tree.text(node));
        let (first, last) = (tree.named_children(node).next(), tree.named_children(node).last());
        match (kind, first.zip(last)) {
            ("string" | "template_string", _) => Self::Text(unquote(tree, node)),
            ("regex", Some((pattern, _))) => Self::Pattern(tree.text(pattern).to_owned()),
            (_, Some((key, value))) if key != value && BINDINGS.contains(&kind) => {
                let key = match Self::of_node(tree, key) {
                    Self::Text(key) => key,
                    _ => tree.text(key).rsplit('.').next().unwrap_or_default().to_owned(),
                };
                Self::Entry(key, Self::of_node(tree, value).into())
            }
            (_, Some((only, _))) if tree.range(only) == tree.range(node) => {
                Self::of_node(tree, only)
            }
            _ if text.starts_with('[') => Self::List(parts_of(tree, node)),
            _ if text.starts_with('{') => Self::Table(parts_of(tree, node)),
            _ => Self::Other(parts_of(tree, node)),
        }
    }
}

fn parts_of(tree: &SourceTree, node: NodeId) -> Vec<Written> {
    tree.named_children(node).map(|child| Written::of_node(tree, child)).collect()
}

/// What lies between the quotes, which are a string's first and last children. A substitution
/// stays as it is written.
fn unquote(tree: &SourceTree, string: NodeId) -> String {
    let Some((open, close)) = tree.first_child(string).zip(tree.children(string).last()) else {
        return String::new();
    };
    let (mut text, mut done) = (String::new(), tree.range(open).end);
    for node in tree.descendants(string).filter(|&node| tree.kind_name(node) == "escape_sequence") {
        let escape = tree.text(node);
        text += tree.slice(done..tree.range(node).start);
        // One that JSON lacks, such as `\'`, stands for its own character.
        let known = serde_json::from_str::<String>(&format!("\"{escape}\""));
        text += known.as_deref().unwrap_or(escape.trim_start_matches('\\'));
        done = tree.range(node).end;
    }
    text + tree.slice(done..tree.range(close).start)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(language: impl Into<tree_sitter::Language>, source: &str) -> Vec<String> {
        let written = Written::of_code(&Grammar::new(language.into()), source);
        let describe = |(key, value): (&str, &Written)| {
            format!("{key}={}", Vec::from_iter(value.strings()).join("+"))
        };
        written.entries().map(describe).collect()
    }

    #[test]
    fn javascript_is_read_past_comments_patterns_and_escapes() {
        let source = r#"x.y = { // a: 'no'
            find: ok && /^a\/'b/, /* c: 1 */ 'd': [f('it\'s', "caf\u00e9\\.js")], e: `${z}/z`, f: '' }"#;
        assert_eq!(
            entries(tree_sitter_typescript::LANGUAGE_TYPESCRIPT, source)[1..],
            ["find=", r"d=it's+café\.js", "e=${z}/z", "f="]
        );
    }

    #[test]
    fn python_has_types_and_texts_over_several_lines() {
        let source = "'''\nno = ['x']\n'''\nyes: list[str] = ['a#b', r'c[1]']  # 'no'\n";
        assert_eq!(entries(tree_sitter_python::LANGUAGE, source), ["yes=a#b+c[1]"]);
    }

    #[test]
    #[cfg(feature = "lua")]
    fn lua_has_long_strings_and_comments() {
        let source =
            "local a = 'x'\nreturn { --[[\n no = 'x' ]] [\"b-c\"] = { [[y]], 'z' }, -- d = 'x'\n}";
        assert_eq!(entries(tree_sitter_lua::LANGUAGE, source), ["a=x", "b-c=y+z"]);
    }
}
