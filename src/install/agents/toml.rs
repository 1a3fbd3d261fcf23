//! Edits Codex's `config.toml` in place, keeping its comments and layout.

use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::{Edited, NAME, Program};

const SERVERS: &str = "mcp_servers";

/// An entry that is already there keeps whatever the user has added to it.
pub fn add_server(text: &str, program: &Program) -> Edited {
    let mut document = parse(text)?;
    let was_there = document.get(SERVERS).and_then(|servers| servers.get(NAME)).is_some();
    let mut servers = Table::new();
    servers.set_implicit(true);
    let servers = table_at(document.as_table_mut(), SERVERS, servers)?;
    let entry = table_at(servers, NAME, Table::new())?;
    if entry.contains_key("url") {
        return Ok(text.to_owned());
    }
    let arguments = entry.get("args").and_then(Item::as_array);
    let starts_server =
        arguments.is_some_and(|words| words.iter().any(|word| word.as_str() == Some("mcp")));
    if starts_server && !program.replaces(entry.get("command").and_then(Item::as_str)) {
        return Ok(text.to_owned());
    }
    set(entry, "command", value(&program.command));
    if !starts_server {
        set(entry, "args", value(Array::from_iter(["mcp"])));
    }
    // Comments at the end of the file belong to what is above them, so they stay above a new table.
    let closing = document.trailing().as_str().unwrap_or_default().to_owned();
    if let Some(entry) = document[SERVERS][NAME].as_table_mut().filter(|_| !was_there) {
        entry.set_position(Some(isize::MAX));
        if !closing.is_empty() {
            let ending = if closing.ends_with('\n') { "\n" } else { "\n\n" };
            entry.decor_mut().set_prefix(closing + ending);
            document.set_trailing("");
        }
    }
    Ok(with_endings_of(text, &document))
}

pub fn remove_server(text: &str) -> Edited {
    let mut document = parse(text)?;
    let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(entry) = servers.and_then(|servers| servers.remove(NAME)) else {
        return Ok(text.to_owned());
    };
    // The comments above a table go with it, though they may be about anything.
    let table = entry.as_table();
    let above = table.and_then(|table| table.decor().prefix()?.as_str()).unwrap_or_default();
    if above.contains('#') {
        let comments = format!("{}\n", above.trim_end());
        let position = table.and_then(Table::position);
        let next = tables_after(document.as_table(), position).into_iter().min();
        match next.and_then(|next| table_placed(document.as_table_mut(), next)) {
            Some(next) => {
                let own =
                    next.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default();
                let prefix = comments + own;
                next.decor_mut().set_prefix(prefix);
            }
            None => {
                let closing = comments + document.trailing().as_str().unwrap_or_default();
                document.set_trailing(closing);
            }
        }
    }
    Ok(with_endings_of(text, &document))
}

fn parse(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|cause: toml_edit::TomlError| {
        let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("{} on line {}", cause.message(), before.matches('\n').count() + 1)
    })
}

fn table_at<'t>(
    parent: &'t mut dyn TableLike,
    name: &str,
    otherwise: Table,
) -> Result<&'t mut dyn TableLike, String> {
    if !parent.contains_key(name) {
        parent.insert(name, Item::Table(otherwise));
    }
    parent
        .get_mut(name)
        .and_then(Item::as_table_like_mut)
        .ok_or_else(|| format!("`{name}` is not a table"))
}

/// Keeps the comments around a value that it replaces.
fn set(table: &mut dyn TableLike, name: &str, mut new: Item) {
    let Some(old) = table.get_mut(name) else { return drop(table.insert(name, new)) };
    if let (Some(old), Some(new)) = (old.as_value(), new.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    *old = new;
}

/// The positions of the table headers that come later in the file.
fn tables_after(table: &Table, position: Option<isize>) -> Vec<isize> {
    let own = table.position().filter(|&own| Some(own) > position && !table.is_implicit());
    let inner = table.iter().filter_map(|(_, item)| item.as_table());
    own.into_iter().chain(inner.flat_map(|inner| tables_after(inner, position))).collect()
}

fn table_placed(table: &mut Table, position: isize) -> Option<&mut Table> {
    if table.position() == Some(position) {
        return Some(table);
    }
    table.iter_mut().find_map(|(_, item)| table_placed(item.as_table_mut()?, position))
}

/// toml_edit ends every line with a bare line feed.
fn with_endings_of(old: &str, document: &DocumentMut) -> String {
    let text = document.to_string();
    if old.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}
