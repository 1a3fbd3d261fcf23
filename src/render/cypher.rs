//! The result of a Cypher query, as a table.

use serde_json::{Map, Value};

use super::lines::{FAINT, Lines, PLAIN, STRONG};
use super::{Render, count};
use crate::query::answers::Table;

impl Render for Table {
    fn render(&self, revision: &str, out: &mut Lines) {
        out.line(STRONG, &format!("{} at {revision}", count(self.rows.len(), "row")));
        if self.rows.is_empty() {
            return;
        }
        out.blank();
        let head = self
            .columns
            .iter()
            .map(|column| (FAINT, column.split_whitespace().collect::<Vec<_>>().join(" ")));
        let rows =
            self.rows.iter().map(|row| row.iter().map(|value| (PLAIN, spell(value))).collect());
        out.table_of(out.max_rows().saturating_add(1), [head.collect()].into_iter().chain(rows));
    }
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => element(entries).unwrap_or_else(|| {
            let entries = entries.iter().map(|(key, value)| format!("{key}: {}", spell(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }),
        other => other.to_string(),
    }
}

/// A node, a relationship or a path, which are told from other maps by their keys.
fn element(entries: &Map<String, Value>) -> Option<String> {
    let get = |key| entries.get(key).map(spell);
    let place = || Some(format!("{}:{}", get("path")?, get("line")?));
    // The keys of a map that a query has made are sorted.
    match entries.keys().take(2).map(String::as_str).collect::<Vec<_>>()[..] {
        ["id", "path"] if entries.contains_key("name") => {
            Some(format!("{} ({})", get("qualified_name")?, place()?))
        }
        ["from", "to"] if entries.contains_key("kind") => {
            Some(format!("{} {} ({})", get("kind")?, get("name")?, place()?))
        }
        ["nodes", "relationships"] => {
            let (nodes, edges) =
                (entries["nodes"].as_array()?, entries["relationships"].as_array()?);
            let mut text = nodes.first()?["qualified_name"].as_str()?.to_owned();
            for (edge, node) in edges.iter().zip(&nodes[1..]) {
                let arrow = if edge["to"] == node["id"] { "→" } else { "←" };
                text += &format!(" {arrow} {}", node["qualified_name"].as_str()?);
            }
            Some(text)
        }
        _ => None,
    }
}
