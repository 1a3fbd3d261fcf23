//! The markup of a Svelte component.

use std::sync::LazyLock;

use super::markup::{self, Component};
use super::{BEHAVIOUR, SEMANTICS};
use crate::extract::Syntax;
use crate::lang::Language;
use crate::syntax::{Grammar, NodeId};

pub static SVELTE: Language = Language::new("svelte", &["svelte"], &SYNTAX, &SEMANTICS, &BEHAVIOUR);

static SYNTAX: Syntax = markup::syntax(|source| Component::translate(&GRAMMAR, source, visit));
static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_svelte_ng::LANGUAGE.into()));

/// Directives whose name is a function or a variable.
const NAMING: &[&str] = &["use:", "transition:", "in:", "out:", "animate:"];

fn visit(component: &mut Component, node: NodeId) {
    let tree = component.tree;
    let texts = |node| {
        tree.children(node)
            .filter(|&child| tree.kind_name(child) == "svelte_raw_text")
            .map(|text| tree.range(text))
            .collect::<Vec<_>>()
    };
    let header = tree.first_child(node).map(texts).unwrap_or_default();
    match (tree.kind_name(node), &header[..]) {
        ("style_element" | "script_element" | "end_tag", _) => return,
        ("tag_name", _) => return component.tag(node),
        ("svelte_raw_text", _) => return component.expression(tree.range(node)),
        ("const_tag", _) => {
            return texts(node).into_iter().for_each(|text| component.copy("const ", text, ";"));
        }
        ("attribute_name", _) => return attribute_name(component, node),
        ("each_statement", [collection, patterns]) => {
            let key = component.split(patterns.clone(), &[" ("]).map(|(patterns, _)| patterns);
            component.open_loop(key.unwrap_or(patterns.clone()), collection.clone());
        }
        ("await_statement", [text])
            if let Some((promise, pattern)) =
                component.split(text.clone(), &[" then ", " catch "]) =>
        {
            component.copy("{const ", pattern, "=await ");
            component.copy("(", promise, ");");
        }
        ("then_block" | "catch_block", [pattern]) => {
            component.copy("{let ", pattern.clone(), "=0;")
        }
        ("snippet_statement", parameters)
            if let Some(name) =
                tree.first_child(node).and_then(|start| component.child(start, "snippet_name")) =>
        {
            component.copy("function ", tree.range(name), "(");
            component.copy("", parameters.first().cloned().unwrap_or_default(), "){");
        }
        _ => return tree.named_children(node).for_each(|child| visit(component, child)),
    }
    tree.named_children(node).skip(1).for_each(|child| visit(component, child));
    component.code.write("}");
}

fn attribute_name(component: &mut Component, node: NodeId) {
    let tree = component.tree;
    let (text, range) = (tree.text(node), tree.range(node));
    if let Some(shorthand) = component.child(node, "svelte_raw_text") {
        component.expression(tree.range(shorthand));
    } else if let Some(prefix) = NAMING.iter().find(|prefix| text.starts_with(**prefix)) {
        let end = text.find('|').map_or(range.end, |offset| range.start + offset as u32);
        component.expression(range.start + prefix.len() as u32..end);
    }
}
