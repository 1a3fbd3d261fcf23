//! CSV: a file of symbols, one for each kind of edge, and the scripts that load them into databases.

use std::fmt::{Display, Write};
use std::fs;
use std::path::Path;

use clap::ValueEnum;

use crate::error::{Error, ErrorKind, Result};
use crate::facts::SymbolKind;
use crate::query::matrix::{Cell, EDGE_KINDS, Matrix, Property, label_of, type_of};

pub fn write(matrix: &Matrix, folder: &Path) -> Result<()> {
    let failed = |path: &Path, cause: &dyn Display| {
        Error::new(ErrorKind::Io, format!("cannot write {}: {cause}", path.display()))
            .with_hint("name a folder that you can write to")
    };
    fs::create_dir_all(folder).map_err(|cause| failed(folder, &cause))?;
    let path = folder.join("symbols.csv");
    let symbols = 0..matrix.nodes().len() as u32;
    table(&path, Property::OF_SYMBOLS, symbols, |node, key| matrix.of_symbol(node, key))
        .map_err(|cause| failed(&path, &cause))?;
    for &kind in EDGE_KINDS {
        let path = folder.join(format!("{kind}.csv"));
        let edges = (0..matrix.sites().len() as u32).filter(|&edge| matrix.site(edge).kind == kind);
        table(&path, Property::OF_EDGES, edges, |edge, key| matrix.of_edge(edge, key))
            .map_err(|cause| failed(&path, &cause))?;
    }
    for (name, script) in [("ladybug.cypher", ladybug()), ("neo4j.cypher", neo4j())] {
        let path = folder.join(name);
        fs::write(&path, script).map_err(|cause| failed(&path, &cause))?;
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
            writer.write_field(cell(row, column).unwrap_or(Cell::Null).spelled().as_bytes())?;
        }
        writer.write_record(None::<&[u8]>)?;
    }
    Ok(writer.flush()?)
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
    let mut script = format!(
        "CREATE NODE TABLE Symbol({}, PRIMARY KEY (id));\nCOPY Symbol FROM 'symbols.csv' {OPTIONS};\n",
        each(Property::OF_SYMBOLS, column),
    );
    for &kind in EDGE_KINDS {
        let (name, columns) = (type_of(kind), each(own_properties(), column));
        let _ = writeln!(script, "CREATE REL TABLE {name}(FROM Symbol TO Symbol, {columns});");
        let _ = writeln!(script, "COPY {name} FROM '{kind}.csv' {OPTIONS};");
    }
    script
}

fn neo4j() -> String {
    let entry = |key: Property| {
        let value = key.choose("_", "toInteger(_)", "toBoolean(_)");
        format!("{}: {}", key.name(), value.replace('_', &format!("row.{}", key.name())))
    };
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
        let ends = "MATCH (a:Symbol {id: row.from}), (b:Symbol {id: row.to})";
        let edge = format!("[:{} {{{}}}]", type_of(kind), each(own_properties(), entry));
        script += &load(&kind, format!("{ends} CREATE (a)-{edge}->(b)"));
    }
    script
}
