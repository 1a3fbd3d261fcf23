//! The sections about files as wholes.

use super::digest::{Row, Section, Tone, section};
use super::findings::grouped;
use crate::query::answers::{Diff, FileRole, FileStatus, OtherFile};
use crate::render::count;

fn row(file: &OtherFile) -> Row {
    let tone = if file.role <= FileRole::Schema { Tone::Caution } else { Tone::Plain };
    let status = Some(file.status).filter(|&it| it != FileStatus::Modified);
    let label = format!("{}{}", file.role, status.map_or(String::new(), |it| format!(", {it}")));
    Row { label, tone, is_old: file.status == FileStatus::Deleted, ..Row::at(&file.path, 0, "") }
}

/// Those that can break a deployment although all code fits.
pub fn called_out(diff: &Diff) -> Section {
    let rows = diff.other_files.iter().filter(|file| file.role <= FileRole::Settings).map(row);
    Section {
        is_urgent: true,
        ..section("Migrations, schemas, dependencies and settings", rows, 12)
    }
}

pub fn others(diff: &Diff) -> Section {
    let is_other =
        |file: &&OtherFile| file.role > FileRole::Settings && file.role != FileRole::Generated;
    section("Other files", diff.other_files.iter().filter(is_other).map(row), 10)
}

/// Only its title is shown unasked.
pub fn generated(diff: &Diff) -> Section {
    let changes: Vec<_> = diff.changes.iter().filter(|change| change.is_generated).collect();
    let indexed = grouped(&changes, |change| &change.symbol.path).into_iter().map(|group| Row {
        detail: count(group.len(), "symbol"),
        ..Row::at(&group[0].symbol.path, 0, "")
    });
    let others = diff.other_files.iter().filter(|file| file.role == FileRole::Generated);
    let section =
        section("", indexed.chain(others.map(|file| Row { label: String::new(), ..row(file) })), 0);
    Section { title: format!("Generated: {}", count(section.rows.len(), "file")), ..section }
}
