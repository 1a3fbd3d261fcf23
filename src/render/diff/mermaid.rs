//! A small picture of a diff: the changes that most code depends on, and some of that code.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::digest::Chains;
use crate::query::answers::Diff;
use crate::render::plain;

const MAX_CHANGES: usize = 4;
const MAX_USERS: usize = 3;
const MAX_LABEL: usize = 40;

/// `None` if nothing but tests uses what changed.
pub fn graph(diff: &Diff) -> Option<String> {
    let chains = Chains::new(diff);
    let mut users = BTreeMap::<&str, Vec<&str>>::new();
    let generated = diff.changes.iter().filter(|change| change.is_generated);
    let generated: FxHashSet<_> = generated.map(|change| &change.symbol.id).collect();
    let direct = diff.impacted.iter().filter(|row| row.depth == 1 && !row.is_test);
    for row in direct.filter(|row| !generated.contains(&row.via) && !chains.is_own_export(row)) {
        users.entry(&row.via).or_default().push(&row.symbol.qualified_name);
    }
    let mut busiest = Vec::from_iter(users);
    busiest.sort_by_key(|(_, users)| Reverse(users.len()));
    let mut text = "flowchart LR\n".to_owned();
    for (change, (id, users)) in busiest.iter().take(MAX_CHANGES).enumerate() {
        let _ = writeln!(text, "  c{change}[\"{}\"]:::changed", label(chains.name(id)));
        for (user, name) in users.iter().take(MAX_USERS).enumerate() {
            let _ = writeln!(text, "  c{change}u{user}[\"{}\"] --> c{change}", label(name));
        }
        if users.len() > MAX_USERS {
            let _ = writeln!(
                text,
                "  c{change}more([\"{} more\"]) --> c{change}",
                users.len() - MAX_USERS
            );
        }
    }
    (!busiest.is_empty()).then(|| text + "  classDef changed stroke:#d29922,stroke-width:3px\n")
}

/// Mermaid reads `#95;` as the character with that code, and as nothing else.
pub fn label(name: &str) -> String {
    let spell = |letter: char| match letter {
        '.' | ' ' => letter.to_string(),
        _ if letter.is_alphanumeric() => letter.to_string(),
        _ => format!("#{};", u32::from(letter)),
    };
    let name = plain(name);
    let ellipsis = name.chars().nth(MAX_LABEL).map(|_| "…".to_owned());
    name.chars().take(MAX_LABEL).map(spell).chain(ellipsis).collect()
}
