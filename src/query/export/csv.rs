//! CSV: a file of symbols, one for each kind of edge, and the scripts that load them into databases.
//!
//! Names and paths come from the repository, and a spreadsheet would run one that looks like a
//! formula. Such text gets a `'` before it, which the scripts take off again.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::fs;
use std::path::Path;

use clap::ValueEnum;

use crate::base::error::{Cause, Error, ErrorKind, Result};
use crate::facts::SymbolKind;
use crate::graph::{Cell, EDGE_KINDS, Property, WholeGraph, label_of, type_of};

/// What begins a formula, also in its full-width form.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// A spreadsheet that is set to another separator starts a cell after these, quoted or not.
const CELL_BREAKS: [char; 4] = [';', '\t', '\r', '\n'];
/// Each turns `$`, a text of the files, into the value that it stands for.
const LADYBUG_TEXT: &str = r#"regexp_replace($, "(^|[;\\t\\r\\n])'", "\\1", "g")"#;
const NEO4J_TEXT: &str = r#"substring(reduce(text = ";" + $, sign IN [";", "\t", "\r", "\n"] | replace(text, sign + "'", sign)), 1)"#;

pub fn write(whole: &WholeGraph, folder: &Path) -> Result<()> {
    let failed = |path: &Path, cause: Cause| {
        Error::caused(ErrorKind::Io, format!("cannot write {}", path.display()), cause)
            .with_hint("name a folder that you can write to")
    };
    fs::create_dir_all(folder).map_err(|cause| failed(folder, cause.into()))?;
    let path = folder.join("symbols.csv");
    let symbols = 0..whole.nodes().len() as u32;
    table(&path, Property::OF_SYMBOLS, symbols, |node, key| whole.of_symbol(node, key))
        .map_err(|cause| failed(&path, cause.into()))?;
    for &kind in EDGE_KINDS {
        let path = folder.join(format!("{kind}.csv"));
        let edges = (0..whole.sites().len() as u32).filter(|&edge| whole.site(edge).kind == kind);
        table(&path, Property::OF_EDGES, edges, |edge, key| whole.of_edge(edge, key))
            .map_err(|cause| failed(&path, cause.into()))?;
    }
    for (name, script) in [("ladybug.cypher", ladybug()), ("neo4j.cypher", neo4j())] {
        let path = folder.join(name);
        fs::write(&path, script).map_err(|cause| failed(&path, cause.into()))?;
    }
    Ok(())
}

fn table<'m>(
    path: &Path,
    columns: &[Property],
    rows: impl Iterator<Item = u32>,
    cell: impl Fn(u32, Property) -> Option<Cell<'m>>,
) -> csv::Result<()> {
    let mut writer = csv::Writer::from_path(path)?;
    writer.write_record(columns.iter().map(|column| column.name()))?;
    for row in rows {
        for &column in columns {
            let text = cell(row, column).unwrap_or(Cell::Null).spelled();
            writer.write_field(inert(&text).as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(writer.flush()?)
}

/// Puts a `'` wherever a cell could start with a formula. A `'` there gets one too, so that
/// taking one off each such place gives the text back.
fn inert(text: &str) -> Cow<'_, str> {
    let needs_mark = |piece: &str| {
        let bare = piece.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        piece.starts_with(['\'', '\t', '\r', '\n']) || bare.starts_with(FORMULA_SIGNS)
    };
    let pieces = || text.split_inclusive(CELL_BREAKS);
    if !pieces().any(needs_mark) {
        return text.into();
    }
    pieces().flat_map(|piece| [if needs_mark(piece) { "'" } else { "" }, piece]).collect()
}

/// An edge's ends come first, and are no properties in a database.
fn own_properties() -> &'static [Property] {
    &Property::OF_EDGES[2..]
}

fn each(properties: &[Property], spell: impl Fn(Property) -> String) -> String {
    properties.iter().copied().map(spell).collect::<Vec<_>>().join(", ")
}

fn ladybug() -> String {
    // Its parallel reader refuses a line break inside quotes, and it guesses what it is not told.
    const OPTIONS: &str = r#"(header = true, parallel = false, auto_detect = false, escape = '"')"#;
    let column =
        |key: Property| format!("`{}` {}", key.name(), key.choose("STRING", "INT64", "BOOLEAN"));
    let copy = |table: &str, file: &dyn Display, properties: &[Property]| {
        let value = |key: Property| {
            key.choose(LADYBUG_TEXT, "$", "$").replace('$', &format!("`{}`", key.name()))
        };
        let (columns, values) = (each(properties, column), each(properties, value));
        format!(
            "COPY {table} FROM (LOAD WITH HEADERS ({columns}) FROM '{file}.csv' {OPTIONS} RETURN {values});\n"
        )
    };
    let columns = each(Property::OF_SYMBOLS, column);
    let mut script = format!("CREATE NODE TABLE Symbol({columns}, PRIMARY KEY (id));\n");
    script += &copy("Symbol", &"symbols", Property::OF_SYMBOLS);
    for &kind in EDGE_KINDS {
        let (name, columns) = (type_of(kind), each(own_properties(), column));
        let _ = writeln!(script, "CREATE REL TABLE {name}(FROM Symbol TO Symbol, {columns});");
        script += &copy(&name, &kind, Property::OF_EDGES);
    }
    script
}

fn neo4j() -> String {
    let value = |key: Property| {
        let form = key.choose(NEO4J_TEXT, "toInteger($)", "toBoolean($)");
        form.replace('$', &format!("row.{}", key.name()))
    };
    let entry = |key: Property| format!("{}: {}", key.name(), value(key));
    let load = |file: &dyn Display, action: String| {
        format!(
            "LOAD CSV WITH HEADERS FROM 'file:///{file}.csv' AS row CALL {{ WITH row {action} }} IN TRANSACTIONS;\n"
        )
    };
    let mut script = String::from("CREATE CONSTRAINT FOR (s:Symbol) REQUIRE s.id IS UNIQUE;\n");
    script +=
        &load(&"symbols", format!("CREATE (:Symbol {{{}}})", each(Property::OF_SYMBOLS, entry)));
    for &kind in SymbolKind::value_variants() {
        let _ = writeln!(script, "MATCH (s:Symbol {{kind: '{kind}'}}) SET s:{};", label_of(kind));
    }
    for &kind in EDGE_KINDS {
        let [from, to] = [Property::From, Property::To].map(value);
        let ends = format!("MATCH (a:Symbol {{id: {from}}}), (b:Symbol {{id: {to}}})");
        let edge = format!("[:{} {{{}}}]", type_of(kind), each(own_properties(), entry));
        script += &load(&kind, format!("{ends} CREATE (a)-{edge}->(b)"));
    }
    script
}
