//! A tool's parameters: one declaration gives both the schema and the checks.

use rmcp::model::JsonObject;
use serde_json::{Value, json};

use super::mistake;
use crate::base::error::Result;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    RequiredText,
    Text,
    Texts,
    Flag,
    Number { least: u64, most: u64 },
}

/// The arguments of one call, each known to have its parameter's shape.
pub struct Arguments(JsonObject);

pub fn schema(parameters: &[Parameter]) -> JsonObject {
    let property = |parameter: &Parameter| {
        let mut property = match parameter.shape {
            Shape::RequiredText | Shape::Text => json!({"type": "string"}),
            Shape::Texts => json!({"type": "array", "items": {"type": "string"}}),
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Number { .. } => json!({"type": "integer"}),
        };
        property["description"] = parameter.about.into();
        (parameter.name.to_owned(), property)
    };
    let required = parameters.iter().filter(|parameter| parameter.shape == Shape::RequiredText);
    let required: Vec<_> = required.map(|parameter| parameter.name).collect();
    let mut schema = JsonObject::new();
    schema.insert("type".into(), "object".into());
    schema.insert("properties".into(), Value::Object(parameters.iter().map(property).collect()));
    schema.extend((!required.is_empty()).then(|| ("required".into(), required.into())));
    schema
}

impl Arguments {
    /// An unknown argument is refused: ignoring a misspelt `rev` would answer for another commit.
    pub fn check(tool: &str, parameters: &[Parameter], mut given: JsonObject) -> Result<Self> {
        let usage = || {
            let names: Vec<_> =
                parameters.iter().map(|known| format!("`{}`", known.name)).collect();
            format!("`{tool}` takes {}", names.join(", "))
        };
        // Some clients fill in every parameter, with null or "" for those that are not meant.
        given.retain(|_, value| {
            !value.is_null() && value.as_str().is_none_or(|text| !text.is_empty())
        });
        for (name, value) in &mut given {
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
                return Err(mistake(format!("there is no argument `{name}`"), usage()));
            };
            *value = parameter.shape.accept(value).ok_or_else(|| {
                mistake(
                    format!("`{name}` must be {}", parameter.shape.in_words()),
                    format!("`{name}`: {}", parameter.about),
                )
            })?;
        }
        let is_missing = |parameter: &&Parameter| {
            parameter.shape == Shape::RequiredText && !given.contains_key(parameter.name)
        };
        match parameters.iter().find(is_missing) {
            Some(Parameter { name, about, .. }) => {
                Err(mistake(format!("`{name}` is missing"), format!("`{name}`: {about}")))
            }
            None => Ok(Self(given)),
        }
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub fn required(&self, name: &str) -> &str {
        self.text(name).unwrap_or_default()
    }

    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.get(name).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.0.get(name)?.as_u64()?.try_into().ok()
    }
}

impl Shape {
    /// The value in this shape, if it has only one reading. Models often put a number in quotes.
    fn accept(self, value: &Value) -> Option<Value> {
        match (self, value) {
            (Self::RequiredText | Self::Text, Value::String(_)) | (Self::Flag, Value::Bool(_)) => {
                Some(value.clone())
            }
            (Self::Texts, Value::String(_)) => Some(json!([value])),
            (Self::Texts, Value::Array(items)) => {
                items.iter().all(Value::is_string).then(|| value.clone())
            }
            (Self::Flag, Value::String(text)) => text.parse::<bool>().ok().map(Value::from),
            (Self::Number { least, most }, _) => {
                let number = value.as_f64().or_else(|| value.as_str()?.parse().ok())?;
                let fits = number.fract() == 0.0 && (least..=most).contains(&(number as u64));
                fits.then(|| (number as u64).into())
            }
            _ => None,
        }
    }

    fn in_words(self) -> String {
        match self {
            Self::RequiredText | Self::Text => "a string".into(),
            Self::Texts => "a list of strings".into(),
            Self::Flag => "true or false".into(),
            Self::Number { least, most } => format!("a whole number from {least} to {most}"),
        }
    }
}
