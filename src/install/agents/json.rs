//! Edits JSON settings in place, keeping their comments and layout.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::{Edited, NAME, Program};

/// Claude Code's rule for every tool of the server. They only read.
const RULE: &str = "mcp__revgraph__*";

pub const WORKSPACE_FOLDER: &str = "${workspaceFolder}";

#[derive(Clone, Copy)]
pub struct ServerFormat {
    /// The property that holds the servers.
    pub key: &'static str,
    pub has_type: bool,
    pub arguments: &'static [&'static str],
}

/// An entry that is already there keeps whatever the user has added to it.
pub fn add_server(text: &str, format: ServerFormat, program: &Program) -> Edited {
    let root = parse(text)?;
    let entry = object_at(&root, &[format.key, NAME])?;
    let old = entry.to_serde_value().unwrap_or_default();
    if old.get("url").or(old.get("httpUrl")).is_some() {
        return Ok(text.to_owned());
    }
    let set = |name, value| match entry.get(name) {
        Some(property) => property.set_value(value),
        None => drop(entry.append(name, value)),
    };
    let starts_server = old["args"].as_array().is_some_and(|words| words.contains(&"mcp".into()));
    if format.has_type && entry.get("type").is_none() {
        set("type", "stdio".into());
    }
    if !starts_server || program.replaces(old["command"].as_str()) {
        set("command", program.command.as_str().into());
    }
    if !starts_server {
        set(
            "args",
            CstInputValue::Array(format.arguments.iter().map(|&word| word.into()).collect()),
        );
    }
    // An agent that is not given the variable cannot fill it in.
    let words = entry.array_value("args").map(|words| words.elements()).unwrap_or_default();
    let is_variable =
        |pair: &&[CstNode]| is_text(&pair[0], "-C") && is_text(&pair[1], WORKSPACE_FOLDER);
    if let Some(pair) = words.windows(2).find(is_variable)
        && !format.arguments.contains(&WORKSPACE_FOLDER)
    {
        pair.iter().cloned().for_each(CstNode::remove);
    }
    Ok(root.to_string())
}

pub fn remove_server(text: &str, format: ServerFormat) -> Edited {
    let root = parse(text)?;
    let servers = root.object_value().and_then(|settings| settings.object_value(format.key));
    let Some(entry) = servers.and_then(|servers| servers.get(NAME)) else {
        return Ok(text.to_owned());
    };
    entry.remove();
    Ok(without_empty(&root, &[format.key]))
}

pub fn allow_tools(text: &str) -> Edited {
    let root = parse(text)?;
    let rules = object_at(&root, &["permissions"])?.array_value_or_create("allow");
    let rules = rules.ok_or("`allow` is not a list")?;
    if !rules.elements().iter().any(is_rule) {
        rules.append(RULE.into());
    }
    Ok(root.to_string())
}

pub fn disallow_tools(text: &str) -> Edited {
    let root = parse(text)?;
    let rules = || root.object_value()?.object_value("permissions")?.array_value("allow");
    let ours: Vec<_> = rules().iter().flat_map(|rules| rules.elements()).filter(is_rule).collect();
    if ours.is_empty() {
        return Ok(text.to_owned());
    }
    ours.into_iter().for_each(CstNode::remove);
    Ok(without_empty(&root, &["permissions", "allow"]))
}

/// Accepts comments and trailing commas, as the editors do, and nothing else beyond JSON.
pub fn parse(text: &str) -> Result<CstRootNode, String> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options).map_err(|cause| cause.to_string())
}

fn is_rule(element: &CstNode) -> bool {
    is_text(element, RULE)
}

fn is_text(element: &CstNode, text: &str) -> bool {
    element.to_serde_value().as_ref().and_then(Value::as_str) == Some(text)
}

/// Makes the objects that are missing on the way.
fn object_at(root: &CstRootNode, path: &[&str]) -> Result<CstObject, String> {
    let settings = root.object_value_or_create().ok_or("it does not hold an object")?;
    path.iter().try_fold(settings, |object, name| {
        // An agent reads the last of two, and an edit would go to the first.
        let namesakes = object.properties().into_iter();
        if namesakes.filter(|property| property.decoded_name().as_deref() == Some(name)).count() > 1
        {
            return Err(format!("`{name}` is there twice"));
        }
        object.object_value_or_create(name).ok_or_else(|| format!("`{name}` is not an object"))
    })
}

/// The text without the containers along `path` that now hold nothing, not even a comment.
fn without_empty(root: &CstRootNode, path: &[&str]) -> String {
    let is_empty =
        |text: &str| text.chars().all(|mark| mark.is_whitespace() || "{}[],".contains(mark));
    for (depth, name) in path.iter().enumerate().rev() {
        let parent = root.object_value().and_then(|settings| {
            path[..depth].iter().try_fold(settings, |object, name| object.object_value(name))
        });
        if let Some(property) = parent.and_then(|parent| parent.get(name))
            && property.value().is_some_and(|value| is_empty(&value.to_string()))
        {
            property.remove();
        }
    }
    Some(root.to_string()).filter(|text| !is_empty(text)).unwrap_or_default()
}
