//! GraphML. Its ids have to be XML tokens, so nodes are numbered and `id` is one of their properties.

use std::io::{Result, Write};

use crate::graph::{Cell, Property, WholeGraph};

pub fn write(whole: &WholeGraph, out: &mut impl Write) -> Result<()> {
    let edge_properties = &Property::OF_EDGES[2..];
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    // Viewers show `label` on a node.
    writeln!(out, r#"<key id="node_label" for="node" attr.name="label" attr.type="string"/>"#)?;
    for (owner, properties) in [("node", Property::OF_SYMBOLS), ("edge", edge_properties)] {
        for key in properties {
            let (name, kind) = (key.name(), key.choose("string", "int", "boolean"));
            writeln!(
                out,
                r#"<key id="{owner}_{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>"#
            )?;
        }
    }
    writeln!(out, r#"<graph edgedefault="directed">"#)?;
    for node in 0..whole.nodes().len() as u32 {
        write!(out, r#"<node id="n{node}">"#)?;
        data(out, "node", "label", whole.of_symbol(node, Property::QualifiedName))?;
        for &key in Property::OF_SYMBOLS {
            data(out, "node", key.name(), whole.of_symbol(node, key))?;
        }
        writeln!(out, "</node>")?;
    }
    for (site, edge) in whole.sites().iter().zip(0..) {
        write!(out, r#"<edge id="e{edge}" source="n{}" target="n{}">"#, site.from, site.to)?;
        for &key in edge_properties {
            data(out, "edge", key.name(), whole.of_edge(edge, key))?;
        }
        writeln!(out, "</edge>")?;
    }
    writeln!(out, "</graph>\n</graphml>")
}

fn data(out: &mut impl Write, owner: &str, name: &str, cell: Option<Cell>) -> Result<()> {
    let Some(cell) = cell.filter(|cell| !matches!(cell, Cell::Null)) else { return Ok(()) };
    let mut element = format!(r#"<data key="{owner}_{name}">"#);
    for letter in cell.spelled().chars() {
        match letter {
            '&' => element.push_str("&amp;"),
            '<' => element.push_str("&lt;"),
            '>' => element.push_str("&gt;"),
            '\r' => element.push_str("&#13;"),
            '\t' | '\n' => element.push(letter),
            // XML 1.0 has no way to write these.
            ..' ' | '\u{fffe}' | '\u{ffff}' => element.push(char::REPLACEMENT_CHARACTER),
            _ => element.push(letter),
        }
    }
    element.push_str("</data>");
    out.write_all(element.as_bytes())
}
