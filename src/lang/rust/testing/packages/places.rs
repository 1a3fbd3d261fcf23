//! Where the tokens of a file name a crate, or ask for the metadata of their own package.

use crate::lang::rust::RUST;
use crate::lang::testing::packages::{Place, is_listed};
use crate::lang::testing::words;
use crate::syntax::{NodeId, SourceTree};

/// Macros and crates that expand to Cargo's variables.
const METADATA_MACROS: &str = "crate_version crate_authors crate_description setup_panic shadow \
    release_name pkg_version* vergen* shadow_rs";
/// The attributes of argument parsers, which fill in the version and the description.
const PARSER_ATTRIBUTES: &str = "command clap structopt bpaf";

pub fn of_crate(source: &str, name: &str) -> Vec<Place> {
    find(source, &[name, "include"], |tree, node| {
        let text = tree.text(node);
        let next = tree.next_sibling(node).map(|next| tree.text(next));
        match tree.kind_name(node) {
            "doc_comment" => words(text).any(|word| word == name).then_some(Place::Examples),
            "identifier" if text == "include_str" && is_in_attribute(tree, node) => {
                Some(Place::Examples)
            }
            // Generated code may use any dependency.
            "identifier" if is_listed("include include_proto", text) && next == Some("!") => {
                Some(line(tree, node))
            }
            "identifier" if text == name => match tree.kind_name(tree.parent(node)) {
                // Its macros may then be in sight everywhere.
                "extern_crate_declaration" => Some(Place::Project),
                "use_declaration" | "use_as_clause" | "use_list" => Some(line(tree, node)),
                _ => (next == Some("::")).then(|| line(tree, node)),
            },
            // As in `#[serde(with = "hex")]`.
            "string_content" if is_in_attribute(tree, node) => {
                (words(text).next() == Some(name)).then(|| line(tree, node))
            }
            _ => None,
        }
    })
}

pub fn of_metadata(source: &str) -> Vec<Place> {
    let names = [METADATA_MACROS, PARSER_ATTRIBUTES, "CARGO_PKG_"].map(|list| list.split(' '));
    let names = Vec::from_iter(names.into_iter().flatten().map(|name| name.trim_matches('*')));
    find(source, &names, |tree, node| {
        let text = tree.text(node);
        let next = tree.next_sibling(node).map_or("", |next| tree.text(next));
        let reads = match tree.kind_name(node) {
            "string_content" => text.starts_with("CARGO_PKG_") && text != "CARGO_PKG_NAME",
            "identifier" if is_listed(METADATA_MACROS, text) => matches!(next, "!" | "::"),
            "identifier" if text == "command" && next == "!" => true,
            "identifier" if is_listed(PARSER_ATTRIBUTES, text) && is_in_attribute(tree, node) => {
                words(next).any(|word| is_listed("version author about name", word))
            }
            _ => false,
        };
        reads.then(|| line(tree, node))
    })
}

/// A file without any of the `signs` has no such token, and is not parsed.
fn find(
    source: &str,
    signs: &[&str],
    place: impl Fn(&SourceTree, NodeId) -> Option<Place>,
) -> Vec<Place> {
    if !signs.iter().any(|sign| source.contains(sign)) {
        return Vec::new();
    }
    let Ok(tree) = RUST.syntax.parse(source) else { return vec![Place::Project] };
    tree.descendants(NodeId::ROOT).filter_map(|node| place(&tree, node)).collect()
}

fn line(tree: &SourceTree, node: NodeId) -> Place {
    Place::Line(tree.position(tree.range(node).start).0)
}

fn is_in_attribute(tree: &SourceTree, node: NodeId) -> bool {
    let parent = |&node: &NodeId| (node != NodeId::ROOT).then(|| tree.parent(node));
    std::iter::successors(Some(node), parent).any(|above| tree.kind_name(above) == "attribute")
}
