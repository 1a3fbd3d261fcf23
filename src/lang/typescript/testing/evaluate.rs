//! The value of a settings file, as far as it follows from the text without running it.
//!
//! Values are JSON, in which `null` is "not known". A regular expression is its source, and the
//! root of the repository is `/`.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::setup::resolve;
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::scope::place;
use crate::lang::testing::{Tree, files};
use crate::syntax::{Grammar, NodeId, Reading, SourceTree};

/// The key of an object that may have more keys than are known.
const OPEN: &str = "...";
/// Definitions may go round in a circle, or double with each step.
const MAX_DEPTH: usize = 48;
const MAX_STEPS: usize = 20_000;

pub static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()));

/// `None` if the key is known to be absent.
pub fn get<'v>(object: &'v Value, key: &str) -> Option<&'v Value> {
    object.get(key).or((object.is_null() || object.get(OPEN).is_some()).then_some(&Value::Null))
}

/// One string or a list of them, with `None` for each that is not known.
pub fn items(value: &Value) -> impl Iterator<Item = Option<&str>> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().map(Value::as_str)
}

/// As Vite's `mergeConfig` does it: objects in depth, and lists end to end.
pub fn merge(base: Value, over: Value) -> Value {
    match (base, over) {
        (Value::Object(mut base), Value::Object(over)) => {
            for (key, value) in over {
                let value = match base.remove(&key) {
                    Some(known) => merge(known, value),
                    None => value,
                };
                base.insert(key, value);
            }
            base.into()
        }
        (Value::Array(base), Value::Array(over)) => [base, over].concat().into(),
        (Value::Null, Value::Array(known)) | (Value::Array(known), Value::Null) => {
            [known, vec![Value::Null]].concat().into()
        }
        (Value::Null, known @ Value::Object(_)) | (known @ Value::Object(_), Value::Null) => {
            merge(known, json!({ OPEN: null }))
        }
        (_, over) => over,
    }
}

pub struct Evaluator<'t> {
    tree: &'t dyn Tree,
    /// Every file that was read.
    pub files: Vec<String>,
    depth: usize,
    steps: usize,
}

struct Module<'s> {
    path: &'s str,
    syntax: SourceTree<'s>,
}

impl Module<'_> {
    fn field(&self, node: NodeId, name: &str) -> Option<NodeId> {
        let id = GRAMMAR.language.field_id_for_name(name)?.get();
        self.syntax.children(node).find(|&child| self.syntax.field(child) == id)
    }

    fn text_of(&self, node: NodeId, field: &str) -> &str {
        self.field(node, field).map_or("", |child| self.syntax.text(child))
    }

    fn all(&self, kind: &'static str) -> impl Iterator<Item = NodeId> {
        let kind = GRAMMAR.language.id_for_node_kind(kind, true);
        self.syntax.descendants(NodeId::ROOT).filter(move |&node| self.syntax.kind(node) == kind)
    }
}

impl<'t> Evaluator<'t> {
    pub fn new(tree: &'t dyn Tree) -> Self {
        Self { tree, files: Vec::new(), depth: 0, steps: 0 }
    }

    /// What the file exports by default, or holds as data.
    pub fn file(&mut self, path: &str) -> Value {
        self.export(path, "default").unwrap_or_default()
    }

    fn export(&mut self, path: &str, name: &str) -> Option<Value> {
        let source = self.tree.read(path)?;
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.to_owned());
        }
        let member = |whole: Value| if name == "default" { whole } else { whole[name].clone() };
        match files::extension(path) {
            "json" | "jsonc" => return formats::json(source).ok().map(member),
            "yml" | "yaml" => return formats::yaml(source).ok().map(member),
            "toml" => return formats::toml(source).ok(),
            _ => {}
        }
        // Parsing is the most costly step by far.
        self.steps += MAX_STEPS / 100;
        let syntax = SourceTree::parse(&GRAMMAR, source, Reading::Plain, None).ok()?;
        let module = &Module { path, syntax };
        for statement in module.all("export_statement") {
            let is_default = module.syntax.children(statement).any(|word| {
                module.syntax.is_leaf(word) && matches!(module.syntax.text(word), "default" | "=")
            });
            if is_default && name == "default" {
                return self.value(module, module.syntax.named_children(statement).last()?);
            }
            let mut parts = module.syntax.descendants(statement);
            let listed = parts.find(|&part| {
                module.syntax.kind_name(part) == "export_specifier"
                    && module.syntax.text(part).split_whitespace().last() == Some(name)
            });
            if let Some(original) = listed.map(|listed| module.text_of(listed, "name")) {
                return match module.field(statement, "source") {
                    Some(source) => self.import(module, source, original),
                    None => self.variable(module, original),
                };
            }
        }
        match self.variable(module, "module.exports") {
            Some(whole) => Some(member(whole)),
            None => self.variable(module, name),
        }
    }

    fn import(&mut self, module: &Module, source: NodeId, name: &str) -> Option<Value> {
        let specifier = self.value(module, source)?;
        let specifier = specifier.as_str()?;
        if specifier.starts_with("vitest") {
            let exclude = ["**/node_modules/**"];
            let known =
                json!({ "configDefaults": { "exclude": exclude }, "defaultExclude": exclude });
            return known.get(name).cloned();
        }
        let path = place(paths::folder(module.path), specifier);
        let path =
            resolve(self.tree, &path).or_else(|| resolve(self.tree, &format!("{path}.json")));
        self.export(&path.filter(|_| specifier.starts_with(['.', '/']))?, name)
    }

    /// A name is taken to be declared once in its file. Whatever else changes it is not known.
    fn variable(&mut self, module: &Module, name: &str) -> Option<Value> {
        let syntax = &module.syntax;
        let assigned = |wanted| {
            module
                .all("assignment_expression")
                .filter(move |&one| module.text_of(one, "left") == wanted)
        };
        let declared =
            module.all("variable_declarator").filter(|&one| module.text_of(one, "name") == name);
        let values = declared.filter_map(|one| module.field(one, "value"));
        let values: Vec<_> =
            values.chain(assigned(name).filter_map(|one| module.field(one, "right"))).collect();
        let mut value = match values[..] {
            [value] => self.value(module, value)?,
            [] => return self.imported(module, name),
            _ => return None,
        };
        for member in module.all("member_expression") {
            let parent = syntax.parent(member);
            let Some(keys) =
                syntax.text(member).strip_prefix(name).and_then(|rest| rest.strip_prefix('.'))
            else {
                continue;
            };
            let is_set = syntax.kind_name(parent).ends_with("assignment_expression")
                && module.field(parent, "left") == Some(member);
            let keys = keys
                .strip_suffix("push")
                .or(keys.strip_suffix("unshift"))
                .or(is_set.then_some(keys));
            let Some(keys) = keys else { continue };
            let mut changed = &mut value;
            for key in keys.split('.').filter(|key| !key.is_empty()) {
                changed = changed.as_object_mut()?.entry(key).or_insert(json!({}));
            }
            *changed = Value::Null;
        }
        Some(value)
    }

    fn imported(&mut self, module: &Module, name: &str) -> Option<Value> {
        let syntax = &module.syntax;
        let is_it = |&node: &NodeId| syntax.is_leaf(node) && syntax.text(node) == name;
        for statement in module.all("import_statement") {
            let Some(found) = syntax.descendants(statement).find(is_it) else { continue };
            let original =
                Some(module.text_of(syntax.parent(found), "name")).filter(|own| !own.is_empty());
            return self.import(
                module,
                module.field(statement, "source")?,
                original.unwrap_or("default"),
            );
        }
        // `const { name } = require("…")`
        let pattern = module.all("shorthand_property_identifier_pattern").find(is_it)?;
        let whole = module.field(syntax.parent(syntax.parent(pattern)), "value")?;
        self.value(module, whole)?.get(name).cloned()
    }

    fn value(&mut self, module: &Module, node: NodeId) -> Option<Value> {
        self.steps += 1;
        if self.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            return None;
        }
        self.depth += 1;
        let value = self.unbounded(module, node);
        self.depth -= 1;
        value.filter(|value| !value.is_null())
    }

    fn unbounded(&mut self, module: &Module, node: NodeId) -> Option<Value> {
        let (syntax, folder) = (&module.syntax, paths::folder(module.path));
        let (text, first) = (syntax.text(node), syntax.named_children(node).next());
        Some(match syntax.kind_name(node) {
            _ if matches!(text, "__dirname" | "import.meta.dirname") => format!("/{folder}").into(),
            _ if matches!(text, "__filename" | "import.meta.url") => {
                format!("/{}", module.path).into()
            }
            "true" | "false" => (text == "true").into(),
            "string_fragment" => text.into(),
            "escape_sequence" => text.get(1..)?.into(),
            "regex" => module.text_of(node, "pattern").into(),
            "binary_expression" if module.text_of(node, "operator") != "+" => return None,
            "string" | "template_string" | "binary_expression" => {
                let parts = syntax
                    .named_children(node)
                    .map(|part| Some(self.value(module, part)?.as_str()?.to_owned()));
                parts.collect::<Option<String>>()?.into()
            }
            "identifier" | "shorthand_property_identifier" => self.variable(module, text)?,
            "member_expression" => {
                self.value(module, first?)?.get(module.text_of(node, "property"))?.clone()
            }
            "as_expression"
            | "satisfies_expression"
            | "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "template_substitution"
            | "spread_element" => self.value(module, first?)?,
            "arrow_function" | "function_expression" | "function_declaration" => {
                self.value(module, module.field(node, "body")?)?
            }
            "statement_block" => {
                let returns = syntax
                    .descendants(node)
                    .filter(|&one| syntax.kind_name(one) == "return_statement");
                let [only] = returns.collect::<Vec<_>>()[..] else { return None };
                self.value(module, syntax.named_children(only).next()?)?
            }
            "array" => {
                let mut items = Vec::new();
                for item in syntax.named_children(node) {
                    match self.value(module, item).unwrap_or_default() {
                        Value::Array(more) if syntax.kind_name(item) == "spread_element" => {
                            items.extend(more)
                        }
                        value => items.push(value),
                    }
                }
                items.into()
            }
            "object" => self.object(module, node).into(),
            "call_expression" | "new_expression" => self.call(module, node)?,
            _ => return None,
        })
    }

    fn object(&mut self, module: &Module, node: NodeId) -> Map<String, Value> {
        let mut object = Map::new();
        for entry in module.syntax.named_children(node) {
            let value = self.value(module, module.field(entry, "value").unwrap_or(entry));
            let key = module.field(entry, "key").or(module.field(entry, "name")).unwrap_or(entry);
            match (module.syntax.kind_name(key), value.unwrap_or_default()) {
                ("spread_element", Value::Object(more)) => object.extend(more),
                ("spread_element" | "computed_property_name", _) => {
                    object.extend([(OPEN.into(), Value::Null)])
                }
                (_, value) => object
                    .extend([(module.syntax.text(key).trim_matches(['"', '\'']).into(), value)]),
            }
        }
        object
    }

    fn call(&mut self, module: &Module, node: NodeId) -> Option<Value> {
        let callee = module.syntax.named_children(node).next()?;
        let nodes: Vec<_> =
            module.syntax.named_children(module.field(node, "arguments")?).collect();
        let name = module.syntax.text(callee);
        if name == "require" {
            return self.import(module, *nodes.first()?, "default");
        }
        let arguments: Vec<_> =
            nodes.iter().map(|&one| self.value(module, one).unwrap_or_default()).collect();
        let texts: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
        let from_root = |path: String| Some(format!("/{path}").into());
        match (name.rsplit('.').next()?, texts.as_deref()) {
            ("join", Some([first, ..])) if !first.starts_with('/') => Some(texts?.join("/").into()),
            ("join", Some([_, ..])) => from_root(paths::join("", &texts?.join("/"))),
            ("resolve", Some(parts)) => from_root(
                parts
                    .iter()
                    .fold(paths::folder(module.path).to_owned(), |at, part| place(&at, part)),
            ),
            ("URL", Some([path, base])) => from_root(place(paths::folder(&place("", base)), path)),
            ("dirname", Some([path])) => from_root(paths::folder(&place("", path)).to_owned()),
            ("fileURLToPath" | "RegExp", Some([text])) => Some((*text).into()),
            ("mergeConfig" | "merge" | "defineConfig" | "defineProject" | "defineWorkspace", _) => {
                arguments.into_iter().filter(|one| !one.is_boolean()).reduce(merge)
            }
            // A framework's wrapper keeps the settings that it is given, and may add to them.
            _ => Some(merge(arguments.into_iter().find(Value::is_object)?, Value::Null)),
        }
    }
}
