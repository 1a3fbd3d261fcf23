//! The sections that ask for action: what is broken, suspected or denied, and the public API.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::digest::{Row, Section, Tone, section};
use crate::facts::SymbolKind;
use crate::query::answers::{ApiChange, Broken, Bump, ChangeKind, Diff, Violation};

pub fn broken(rows: &[Broken]) -> Section {
    by_name("Broken references", rows, Tone::Bad)
}

pub fn suspected(rows: &[Broken]) -> Section {
    by_name("Probably broken", rows, Tone::Caution)
}

fn by_name(title: &str, rows: &[Broken], tone: Tone) -> Section {
    let row = |group: Vec<&Broken>| {
        let first = group[0];
        let holder = match first.symbol.kind {
            _ if group.len() > 1 || first.symbol.line == first.line => String::new(),
            SymbolKind::File => String::new(),
            _ => format!("; used in {}", first.symbol.qualified_name),
        };
        let mut others: Vec<_> = group.iter().map(|row| (row.path.clone(), row.line)).collect();
        others.dedup();
        let (detail, others) = (format!("{}{holder}", first.reason), others.split_off(1));
        Row { detail, tone, others, ..Row::at(&first.path, first.line, &first.name) }
    };
    let groups = grouped(rows, |row| (&row.name, &row.reason)).into_iter().map(row);
    Section {
        title: format!("{title}: {}", rows.len()),
        is_urgent: true,
        ..section("", groups, 30)
    }
}

/// Unless it `shows_all`, a file has one row for each rule that it breaks.
pub fn violations(rows: &[Violation], shows_all: bool) -> Section {
    let key = |row: &Violation| {
        (row.path.clone(), row.reason.clone(), shows_all.then(|| (row.line, row.to.clone())))
    };
    let row = |group: Vec<&Violation>| {
        let Violation { path, line, kind, to, reason, .. } = group[0];
        let mut name =
            format!("{kind} {}", if shows_all { to } else { to.split('#').next().unwrap_or(to) });
        if group.len() > 1 {
            name += &format!(", and {} more", group.len() - 1);
        }
        Row { detail: reason.clone(), tone: Tone::Bad, ..Row::at(path, *line, &name) }
    };
    let groups = grouped(rows, key).into_iter().map(row);
    Section {
        title: format!("Against the rules: {}", rows.len()),
        is_urgent: true,
        ..section("", groups, 30)
    }
}

/// What takes something from the users comes first, and is not folded away.
pub fn api(diff: &Diff) -> [Section; 2] {
    let row = |row: &ApiChange| {
        let detail = match (&row.old_signature, &row.new_signature) {
            (Some(old), Some(new)) if old != new => format!("{old} → {new}"),
            _ if row.symbol.kind == SymbolKind::File => "re-export".into(),
            _ if row
                .kinds
                .iter()
                .any(|it| matches!(it, ChangeKind::Renamed | ChangeKind::Moved)) =>
            {
                format!("now {}", row.symbol.qualified_name)
            }
            _ => String::new(),
        };
        Row { name: row.name.clone(), detail, ..Row::changed(&row.kinds, &row.symbol) }
    };
    let (major, minor): (Vec<_>, Vec<_>) = diff.api.iter().partition(|row| row.bump == Bump::Major);
    [
        Section {
            is_urgent: true,
            ..section("Public API, incompatible", major.into_iter().map(row), 10)
        },
        section("Public API, compatible", minor.into_iter().map(row), 10),
    ]
}

/// A package that asks for no more than a patch has no row.
pub fn versions(diff: &Diff) -> Section {
    let mut versions: Vec<_> = diff.versions.iter().filter(|it| it.bump > Bump::Patch).collect();
    versions.sort_by_key(|it| std::cmp::Reverse(it.bump));
    let is_urgent = versions.first().is_some_and(|it| it.bump == Bump::Major);
    let rows = versions.into_iter().map(|it| Row {
        label: it.bump.to_string(),
        tone: if it.bump == Bump::Major { Tone::Bad } else { Tone::Good },
        detail: Some(it.path.clone())
            .filter(|path| path != "." && *path != it.package)
            .unwrap_or_default(),
        ..Row::at("", 0, &it.package)
    });
    Section { is_urgent, ..section("Next version", rows, 10) }
}

/// In the order of each group's first row.
pub(super) fn grouped<'r, T, K: Eq + Hash>(
    rows: &'r [T],
    key: impl Fn(&'r T) -> K,
) -> Vec<Vec<&'r T>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), FxHashMap::default());
    for row in rows {
        let place = *places.entry(key(row)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(row);
    }
    groups
}
