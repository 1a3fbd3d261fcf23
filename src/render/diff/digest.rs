//! What a reviewer is shown of a diff: its sections, gravest first, with the noise folded away.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{files, findings};
use crate::facts::{SymbolKind, short_name};
use crate::link::EdgeKind;
use crate::query::Symbol;
use crate::query::answers::{
    Affected, Change, ChangeKind, Diff, Evidence, Impacted, Problem, no_tests_in,
};
use crate::render::{count, place};

/// A longer chain is shown by its two ends.
const MAX_CHAIN: usize = 4;
/// In a long list, the edits to bodies in one file share a row that names this many.
const NAMED_EDITS: usize = 2;
/// How many rows to show at each distance from the change. What is further away is only counted.
const ROWS_BY_DEPTH: [usize; 3] = [12, 6, 3];

pub struct Section {
    pub title: String,
    pub rows: Vec<Row>,
    /// How many rows are worth showing unasked.
    pub usual_rows: usize,
    /// How many are where the list is folded away. With none, it is left out there.
    pub folded_rows: usize,
    /// It should be seen without unfolding anything.
    pub is_urgent: bool,
}

pub struct Row {
    pub label: String,
    pub tone: Tone,
    pub path: String,
    /// Zero for the file as a whole.
    pub line: u32,
    /// Further places of which the same holds.
    pub others: Vec<(String, u32)>,
    /// The place is in the old revision.
    pub is_old: bool,
    /// This and `detail` hold the repository's text.
    pub name: String,
    pub detail: String,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Good,
    Caution,
    Bad,
    Plain,
}

impl Row {
    pub(super) fn at(path: &str, line: u32, name: &str) -> Self {
        let (label, detail) = Default::default();
        Self {
            label,
            tone: Tone::Plain,
            path: path.into(),
            line,
            others: Vec::new(),
            is_old: false,
            name: name.into(),
            detail,
        }
    }

    /// Empty for a row that has no path.
    pub fn place(&self) -> String {
        if self.line == 0 { self.path.clone() } else { place(&self.path, self.line) }
    }

    fn of(symbol: &Symbol) -> Self {
        match symbol.kind {
            SymbolKind::File => Self::at(&symbol.path, 0, ""),
            _ => Self::at(&symbol.path, symbol.line, &symbol.qualified_name),
        }
    }

    pub(super) fn changed(kinds: &[ChangeKind], symbol: &Symbol) -> Self {
        let tone = match kinds {
            [ChangeKind::Added] => Tone::Good,
            [ChangeKind::Removed] => Tone::Bad,
            _ => Tone::Caution,
        };
        let is_old = kinds == [ChangeKind::Removed];
        Self { label: label(kinds, symbol), tone, is_old, ..Self::of(symbol) }
    }
}

pub fn label(kinds: &[ChangeKind], symbol: &Symbol) -> String {
    let word = |kind: &ChangeKind| match (kind, symbol.kind) {
        (ChangeKind::Signature, SymbolKind::File) => "imports".to_owned(),
        (ChangeKind::Body, SymbolKind::File) => "top level".to_owned(),
        _ => kind.to_string(),
    };
    kinds.iter().map(word).collect::<Vec<_>>().join(", ")
}

/// Where a renamed or moved symbol came from.
pub fn provenance(symbol: &Symbol, before: Option<&Symbol>) -> String {
    let Some(before) = before else { return String::new() };
    match (
        before.qualified_name != symbol.qualified_name && symbol.kind != SymbolKind::File,
        before.path != symbol.path,
    ) {
        (true, true) => format!("was {} in {}", before.qualified_name, before.path),
        (true, false) => format!("was {}", before.qualified_name),
        (false, true) => format!("from {}", before.path),
        (false, false) => String::new(),
    }
}

pub fn summary(diff: &Diff) -> String {
    let files: FxHashSet<_> = diff.changes.iter().map(|change| &change.symbol.path).collect();
    let others = diff.other_files.iter().filter(|file| !files.contains(&file.path)).count();
    let others = (others > 0).then(|| count(others, "other file"));
    if files.is_empty() && diff.impacted.is_empty() {
        return format!(
            "no symbol changed{}",
            others.map_or(String::new(), |it| format!(", and {it} did"))
        );
    }
    let changed = format!(
        "{} changed in {}",
        count(diff.changes.len(), "symbol"),
        count(files.len(), "file")
    );
    let found = [(diff.broken.len(), "broken"), (diff.suspected.len(), "suspected")];
    let found =
        found.into_iter().filter(|it| it.0 > 0).map(|(rows, what)| format!("{rows} {what}"));
    let parts =
        [changed].into_iter().chain(others).chain([format!("{} impacted", diff.impacted.len())]);
    parts.chain(found).collect::<Vec<_>>().join(", ")
}

/// None is empty. With `shows_all`, nothing is folded into another row.
pub fn sections(diff: &Diff, shows_all: bool) -> Vec<Section> {
    let written = diff.changes.iter().filter(|change| shows_all || !change.is_generated);
    let (in_tests, in_code): (Vec<_>, Vec<_>) = written.partition(|change| change.is_test);
    let [incompatible, compatible] = findings::api(diff);
    let cycles = diff.cycles.iter().map(|cycle| {
        let ring: Vec<_> =
            cycle.files.iter().skip(1).chain(cycle.files.first()).map(String::as_str).collect();
        Row::at(&cycle.path, cycle.line, &format!("→ {}", ring.join(" → ")))
    });
    let dependencies = diff
        .dependencies
        .iter()
        .map(|row| Row::at(&row.path, row.line, &format!("{} → {}", row.from, row.to)));
    let mut sections = vec![
        findings::broken(&diff.broken),
        findings::suspected(&diff.suspected),
        findings::violations(&diff.violations, shows_all),
        problems("Not analysed", &diff.unanalysed),
        problems("Changed settings", &diff.settings),
        Section { is_urgent: true, ..section("New import cycles", cycles, 5) },
        incompatible,
        findings::versions(diff),
        files::called_out(diff),
        compatible,
        section("New dependencies between packages", dependencies, 10),
        changes("Changed", &in_code, shows_all, 40),
        changes("Changed in tests", &in_tests, shows_all, 5),
        files::generated(diff),
        files::others(diff),
    ];
    let flows = diff
        .flows
        .iter()
        .map(|entry| Row { label: entry.kind.to_string(), ..Row::of(&entry.symbol) });
    sections.push(section("Routes and flows touched", flows, 8));
    sections.extend(impact(diff, shows_all));
    sections.push(tests(&diff.affected));
    sections.push(section(
        match diff.untested_evidence {
            Evidence::Graph => "Changed, and reached by no test",
            Evidence::Recording => "Changed, and run by no test",
        },
        diff.untested.iter().map(Row::of),
        10,
    ));
    sections.push(Section { is_urgent: false, ..problems("Not fully analysed", &diff.warnings) });
    sections.retain(|section| !section.rows.is_empty());
    sections
}

pub(super) fn section(title: &str, rows: impl Iterator<Item = Row>, usual_rows: usize) -> Section {
    let rows: Vec<_> = rows.collect();
    let (title, folded_rows) = (format!("{title}: {}", rows.len()), (2 * usual_rows).max(10));
    Section { title, rows, usual_rows, folded_rows, is_urgent: false }
}

pub fn problems(title: &str, problems: &[Problem]) -> Section {
    let rows = problems.iter().map(|problem| Row {
        detail: problem.reason.clone(),
        ..Row::at(&problem.path, problem.line.unwrap_or(1), "")
    });
    Section { is_urgent: true, ..section(title, rows, 20) }
}

/// Leaves out the members that only share the fate of their type, the symbols that only came or moved with
/// their file, and edits to imports. The gravest kinds come first, so a cut list keeps them.
fn changes(title: &str, changes: &[&Change], shows_all: bool, usual_rows: usize) -> Section {
    let is_file = |change: &Change| change.symbol.kind == SymbolKind::File;
    let by_name: FxHashMap<_, _> = changes
        .iter()
        .map(|&change| {
            (
                (
                    change.symbol.path.as_str(),
                    if is_file(change) { "" } else { &change.symbol.qualified_name },
                ),
                change,
            )
        })
        .collect();
    let has_more: FxHashSet<_> =
        changes.iter().filter(|it| !is_file(it)).map(|it| &it.symbol.path).collect();
    let is_implied = |change: &Change| {
        let (symbol, kinds) = (&change.symbol, &change.kinds[..]);
        let owner = symbol
            .qualified_name
            .strip_suffix(&symbol.name)
            .unwrap_or_default()
            .trim_end_matches('.');
        let shares = |owner, kind| {
            by_name
                .get(&(symbol.path.as_str(), owner))
                .is_some_and(|outer| outer.kinds.contains(kind))
        };
        match kinds {
            _ if is_file(change) => {
                kinds == [ChangeKind::Signature] && has_more.contains(&symbol.path)
            }
            [kind @ (ChangeKind::Moved | ChangeKind::Added)] => shares(owner, kind),
            [kind @ ChangeKind::Removed] => !owner.is_empty() && shares(owner, kind),
            _ => false,
        }
    };
    let mut shown: Vec<_> =
        changes.iter().filter(|change| shows_all || !is_implied(change)).collect();
    shown.sort_by_key(|change| (change.kinds[0] == ChangeKind::Added, change.kinds[0]));
    let is_long = !shows_all && shown.len() > usual_rows;
    let shares_row = |a: &&&Change, b: &&&Change| {
        is_long
            && a.symbol.path == b.symbol.path
            && [a, b].iter().all(|change| change.kinds == [ChangeKind::Body] && !is_file(change))
    };
    let rows = shown.chunk_by(shares_row).map(|group| {
        let Change { kinds, symbol, before, .. } = group[0];
        let names: Vec<_> = group
            .iter()
            .take(NAMED_EDITS)
            .map(|change| change.symbol.qualified_name.as_str())
            .collect();
        let row = Row::changed(kinds, symbol);
        let detail = match group.len() - names.len() {
            0 if is_file(group[0]) && kinds == &[ChangeKind::Added] => {
                contents(changes, &symbol.path)
            }
            0 => provenance(symbol, before.as_ref()),
            others => format!("and {others} more"),
        };
        let name = if is_file(group[0]) { String::new() } else { names.join(", ") };
        Row { name, detail, ..row }
    });
    let mut title = format!("{title}: {}", shown.len());
    if shown.len() < changes.len() {
        title +=
            &format!(" (and {} in members, new files and imports)", changes.len() - shown.len());
    }
    Section { title, ..section("", rows, usual_rows) }
}

/// The largest symbols of a new file. Changes are in the order of their files.
fn contents(changes: &[&Change], path: &str) -> String {
    let own = changes[changes.partition_point(|it| it.symbol.path.as_str() < path)..].iter();
    let mut symbols: Vec<_> = own.map(|it| &it.symbol).take_while(|it| it.path == path).collect();
    symbols.retain(|it| it.kind != SymbolKind::File && it.name == it.qualified_name);
    symbols.sort_by_key(|it| Reverse(it.end_line - it.line));
    let names = symbols.iter().take(NAMED_EDITS).map(|it| it.name.clone());
    let more =
        (symbols.len() > NAMED_EDITS).then(|| format!("and {} more", symbols.len() - NAMED_EDITS));
    names.chain(more).collect::<Vec<_>>().join(", ")
}

fn impact(diff: &Diff, shows_all: bool) -> Vec<Section> {
    let chains = Chains::new(diff);
    let row =
        |row: &Impacted| Row { line: row.line, detail: chains.of(row), ..Row::of(&row.symbol) };
    let last_depth = if shows_all { usize::MAX } else { ROWS_BY_DEPTH.len() + 1 };
    let levels = diff.impacted.chunk_by(|a, b| a.depth.min(last_depth) == b.depth.min(last_depth));
    let sections = levels.map(|level| {
        let depth = level[0].depth;
        let (tests, code): (Vec<_>, Vec<_>) = level.iter().partition(|row| row.is_test);
        let (exports, mut code): (Vec<_>, Vec<_>) =
            code.into_iter().partition(|row| chains.is_own_export(row));
        // A list that is cut shows a user of each change before a second user of any.
        if !shows_all && ROWS_BY_DEPTH.get(depth - 1).is_some_and(|&rows| code.len() > rows) {
            let mut turns = FxHashMap::<&str, usize>::default();
            code.sort_by_cached_key(|&row| {
                *turns.entry(&row.via).and_modify(|turn| *turn += 1).or_default()
            });
        }
        let distance = if depth == last_depth {
            format!("{depth} or more steps")
        } else {
            count(depth, "step")
        };
        let usual_rows = ROWS_BY_DEPTH.get(depth - 1).map_or(0, |&rows| rows.min(code.len()));
        let rows = code.iter().chain(&exports).chain(&tests).copied().map(row);
        let mut section = section(&format!("Impacted, {distance} away"), rows, usual_rows);
        section.folded_rows = code.len().min(2 * usual_rows);
        if tests.len() == level.len() {
            section.title += " in tests";
        } else if !tests.is_empty() {
            section.title += &format!(", of which {} in tests", tests.len());
        }
        section
    });
    sections.collect()
}

fn tests(affected: &Affected) -> Section {
    let title =
        |which: String| format!("Affected tests: {which} {}", count(affected.total, "file"));
    if affected.all && affected.total > 0 {
        let reason = affected.reason.clone().unwrap_or_default();
        let row = Row { detail: reason, ..Row::at("", 0, "") };
        return Section { title: title("all".into()), ..section("", [row].into_iter(), 1) };
    }
    let not_run: FxHashMap<_, _> =
        affected.not_run.iter().map(|file| (&file.path, &file.reason)).collect();
    // Those that name the change come first, the nearest at the top.
    let mut tests = Vec::from_iter(&affected.tests);
    tests.sort_by_key(|test| {
        (test.because.iter().all(|step| step.name.is_none()), test.because.len())
    });
    let rows = tests.into_iter().map(|test| {
        let detail = match not_run.get(&test.path) {
            Some(reason) => format!("not run: {reason}"),
            None => test.cases.as_ref().map(|cases| count(cases.len(), "case")).unwrap_or_default(),
        };
        let own_step = test.because.iter().find(|step| step.path == test.path && step.line > 1);
        Row { detail, ..Row::at(&test.path, own_step.map_or(0, |step| step.line), "") }
    });
    let unknown = affected.projects_without_tests.iter();
    // The title says so where there are none at all.
    let unknown = unknown.filter(|_| affected.total > 0);
    let rows =
        unknown.map(|folder| Row { detail: no_tests_in(folder), ..Row::at("", 0, "") }).chain(rows);
    // A sample of the whole suite says nothing that the title does not.
    let usual_rows = if affected.tests.len() < affected.total {
        8
    } else {
        affected.projects_without_tests.len()
    };
    Section {
        title: title(format!("{} of", affected.tests.len())),
        folded_rows: 10,
        ..section("", rows, usual_rows)
    }
}

/// Follows the `via` of impacted symbols back to a change.
pub struct Chains<'d> {
    steps: FxHashMap<&'d str, &'d Impacted>,
    changed: FxHashMap<&'d str, &'d Symbol>,
}

impl<'d> Chains<'d> {
    pub fn new(diff: &'d Diff) -> Self {
        Self {
            steps: diff.impacted.iter().map(|row| (row.symbol.id.as_str(), row)).collect(),
            changed: diff
                .changes
                .iter()
                // What has not changed itself still has the old name of what it uses.
                .map(|change| {
                    (change.symbol.id.as_str(), change.before.as_ref().unwrap_or(&change.symbol))
                })
                .collect(),
        }
    }

    pub fn name(&self, id: &'d str) -> &'d str {
        self.symbol(id).map_or(short_name(id), |symbol| &symbol.qualified_name)
    }

    /// A file that only names its own symbol, as in `export default`, is no news.
    pub fn is_own_export(&self, row: &Impacted) -> bool {
        let used = self.symbol(&row.via).filter(|it| it.path == row.symbol.path);
        row.symbol.kind == SymbolKind::File && row.kind == EdgeKind::References && used.is_some()
    }

    fn symbol(&self, id: &str) -> Option<&'d Symbol> {
        self.changed.get(id).copied().or_else(|| Some(&self.steps.get(id)?.symbol))
    }

    fn of(&self, row: &'d Impacted) -> String {
        let steps =
            std::iter::successors(Some(row), |step| self.steps.get(step.via.as_str()).copied());
        let mut names: Vec<_> = steps.take(row.depth).map(|step| self.name(&step.via)).collect();
        if names.len() > MAX_CHAIN {
            names.splice(MAX_CHAIN - 2..names.len() - 1, ["…"]);
        }
        format!("{} {}", row.kind, names.join(" → "))
    }
}
