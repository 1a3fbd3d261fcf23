//! The template of a Vue component.

use std::sync::LazyLock;

use super::markup::{self, Component};
use super::{BEHAVIOUR, SEMANTICS};
use crate::extract::Syntax;
use crate::lang::Language;
use crate::syntax::{Grammar, NodeId};

pub static VUE: Language = Language::new("vue", &["vue"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = markup::syntax(|source| Component::translate(&GRAMMAR, source, visit));
static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_vue_next::LANGUAGE.into()));

fn visit(component: &mut Component, node: NodeId) {
    let tree = component.tree;
    if tree.kind_name(node) == "interpolation" {
        component
            .child(node, "raw_text")
            .into_iter()
            .for_each(|text| component.expression(tree.range(text)));
        return;
    }
    let tag = component.child(node, "start_tag").or(component.child(node, "self_closing_tag"));
    let mut directives: Vec<_> = tag
        .into_iter()
        .flat_map(|tag| tree.children(tag))
        .filter(|&child| tree.kind_name(child) == "directive_attribute")
        .collect();
    // The variables of a loop are in sight in the other directives of its element.
    directives.sort_by_key(|&directive| !tree.text(directive).starts_with("v-for"));
    tag.and_then(|tag| component.child(tag, "tag_name"))
        .into_iter()
        .for_each(|name| component.tag(name));
    let blocks = directives.into_iter().filter(|&node| directive(component, node)).count();
    tree.named_children(node)
        .filter(|&child| Some(child) != tag)
        .for_each(|child| visit(component, child));
    component.code.write(&"}".repeat(blocks));
}

/// Returns whether it opened a block.
fn directive(component: &mut Component, node: NodeId) -> bool {
    let tree = component.tree;
    let holder = component.child(node, "quoted_attribute_value").unwrap_or(node);
    let Some(value) = component.child(holder, "attribute_value").map(|value| tree.range(value))
    else {
        return false;
    };
    let (name, text) = (tree.text(node), tree.slice(value.clone()));
    if let Some((patterns, collection)) =
        component.split(value.clone(), &[" in ", " of "]).filter(|_| name.starts_with("v-for"))
    {
        let written = tree.slice(patterns.clone());
        let inner = written.find('(').zip(written.rfind(')')).filter(|(open, close)| open < close);
        let patterns = inner.map_or(patterns.clone(), |(open, close)| {
            patterns.start + open as u32 + 1..patterns.start + close as u32
        });
        component.open_loop(patterns, collection);
        return true;
    } else if name.starts_with('#') || name.starts_with("v-slot") {
        component.copy("{let[", value, "]=0;");
        return true;
    } else if text.contains(';') && (name.starts_with('@') || name.starts_with("v-on")) {
        component.copy("{", value, "\n}");
    } else {
        component.expression(value);
    }
    false
}
