//! Finds what a change has broken, for certain or probably.
//!
//! Many sites that the linker cannot resolve are sound: a global, a narrowed type, a generated
//! module. So a site counts only where the change explains it. The files that it may have touched
//! ([`suspects`]) are checked in both revisions, and each site is held against the one that it was
//! ([`sites`]) and the names that are [`withdrawn`]. [`absences`], [`reach`], [`guesses`] and
//! [`flaws`] judge it, [`doubts`] and [`run_time`] say what may be supplied from outside the graph,
//! and [`guards`] whether the code allows for a failure. [`results`], [`requests`], [`interfaces`],
//! [`strings`], [`addresses`] and [`markup`] start from the stored edges instead.

mod absences;
mod addresses;
mod doubts;
mod flaws;
mod guards;
mod guesses;
mod interfaces;
mod markup;
mod orphans;
mod reach;
mod requests;
mod results;
mod run_time;
mod sites;
mod strings;
mod suspects;
mod withdrawn;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::changes::Differences;
use super::{Breakage, Broken, Symbol};
use crate::base::error::Result;
use crate::graph::{File, Graph, SymbolRef};
use crate::link::{Link, Outcome, Sources};
use crate::query::affected::with_left_out;
use doubts::Doubts;
pub(super) use doubts::stem;
use withdrawn::Withdrawals;

/// What the linker has read is dropped after this many files.
const FILES_PER_BATCH: usize = 2_000;

/// A site of the new graph that fails, or may.
pub struct Fault<'g> {
    pub owner: SymbolRef<'g>,
    pub line: u32,
    pub column: u32,
    pub name: String,
    pub kind: Breakage,
    /// What it meant, in the old graph.
    pub target: Option<SymbolRef<'g>>,
    pub reason: String,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Broken,
    /// With the doubt, in words.
    Suspected(&'static str),
}

/// What every judgement rests on.
struct Judge<'c, 'g> {
    differences: &'c Differences<'g>,
    doubts: &'c Doubts<'c, 'g>,
    withdrawals: &'c Withdrawals<'g>,
    old: &'c dyn Sources,
    new: &'c dyn Sources,
}

/// Sorted by place.
pub fn faults<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let doubts = &Doubts::new(differences);
    let (mut faults, mut later) = (requests::unserved(differences)?, Vec::new());
    faults.extend(interfaces::unmet(differences)?);
    faults.extend(interfaces::dropped(differences)?);
    faults.extend(guesses::of_hidden_members(differences)?);
    faults.extend(addresses::still_spelt(differences)?);
    faults.extend(markup::unfit_tags(differences)?);
    let withdrawals = with_sources(differences, |old, new| {
        let withdrawals = Withdrawals::new(differences, old, new)?;
        let judge = Judge { differences, doubts, withdrawals: &withdrawals, old, new };
        later = judge.suspects()?;
        let first = later.split_off(later.len().saturating_sub(FILES_PER_BATCH));
        faults.extend(judge.misused_results()?);
        faults.extend(judge.named_in_strings()?);
        faults.extend(judge.files(&first)?);
        Ok(withdrawals)
    })?;
    for batch in later.chunks(FILES_PER_BATCH) {
        faults.extend(with_sources(differences, |old, new| {
            Judge { differences, doubts, withdrawals: &withdrawals, old, new }.files(batch)
        })?);
    }
    for fault in faults.iter_mut().filter(|it| it.verdict == Verdict::Broken) {
        fault.verdict =
            doubt_of_file(differences, fault)?.map_or(Verdict::Broken, Verdict::Suspected);
    }
    // A framework may have a site of its own where the code has one too.
    faults.sort_by_key(|fault| (fault.kind == Breakage::Route, fault.verdict));
    let (mut places, mut lines) = (FxHashSet::default(), FxHashSet::default());
    faults.retain(|fault| {
        let is_new = lines.insert((fault.owner.path(), fault.line, fault.target));
        (is_new || fault.kind != Breakage::Route) && places.insert(fault.place())
    });
    faults.sort_by_key(Fault::place);
    without_uses_of_left_out(differences.new, faults)
}

fn doubt_of_file(differences: &Differences, fault: &Fault) -> Result<Option<&'static str>> {
    let file = fault.owner.file;
    let is_misread = file.outline.syntax_error.is_some_and(|line| line <= fault.line);
    Ok(match () {
        () if differences.is_generated(file)? => Some("a build may generate this file again"),
        () if is_misread => Some("this file is parsed only in part"),
        () => None,
    })
}

fn with_sources<T>(
    Differences { old, new, .. }: &Differences,
    work: impl FnOnce(&dyn Sources, &dyn Sources) -> Result<T>,
) -> Result<T> {
    let store = &new.catalog.store;
    old.snapshot.with_sources(store, |before| {
        new.snapshot.with_sources(store, |after| work(before, after))
    })??
}

impl<'g> Judge<'_, 'g> {
    fn files(&self, files: &[&'g File]) -> Result<Vec<Fault<'g>>> {
        let all = files.par_iter().map(|&file| self.file(file)).collect::<Result<Vec<_>>>()?;
        Ok(all.into_iter().flatten().collect())
    }
}

/// A site also fails if what it means is there, but in a file that the graph leaves out.
fn without_uses_of_left_out<'g>(
    graph: &'g Graph,
    faults: Vec<Fault<'g>>,
) -> Result<Vec<Fault<'g>>> {
    let is_absence = |fault: &Fault| matches!(fault.kind, Breakage::Missing | Breakage::Import);
    if !faults.iter().any(is_absence) {
        return Ok(faults);
    }
    let Some(wide) = with_left_out(graph)? else { return Ok(faults) };
    let mut kept = Vec::new();
    for fault in faults {
        let is_sound = match (fault.links_in(graph)?, fault.links_in(&wide)?) {
            (Some(own), Some(wider)) if is_absence(&fault) => {
                let fails = |links: &[&Link]| {
                    links
                        .iter()
                        .any(|it| matches!(it.outcome, Outcome::Missing | Outcome::MissingMember))
                };
                // An imported name that resolves has no link, and nor has a call that leads nowhere.
                !fails(&wider)
                    && (fails(&own) || wider.iter().any(|link| link.outcome.is_resolved()))
            }
            _ => false,
        };
        kept.extend((!is_sound).then_some(fault));
    }
    Ok(kept)
}

/// The broken ones, and the suspected.
pub fn describe(faults: &[Fault]) -> (Vec<Broken>, Vec<Broken>) {
    let rows = |is_broken| {
        let own = faults.iter().filter(|fault| (fault.verdict == Verdict::Broken) == is_broken);
        own.map(Fault::describe).collect()
    };
    (rows(true), rows(false))
}

impl<'g> Fault<'g> {
    pub fn place(&self) -> (&'g str, u32, u32) {
        (self.owner.path(), self.line, self.column)
    }

    /// The links of its site, or `None` if that graph has not linked its file.
    fn links_in<'a>(&self, graph: &'a Graph) -> Result<Option<Vec<&'a Link>>> {
        let file = graph.file(self.owner.path())?.filter(|file| file.links_hash.is_some());
        let Some(file) = file else { return Ok(None) };
        let is_own = |link: &&Link| (link.line, link.column) == (self.line, self.column);
        Ok(Some(graph.links(file)?.links.edges.iter().filter(is_own).collect()))
    }

    fn describe(&self) -> Broken {
        Broken {
            symbol: self.owner.into(),
            path: self.owner.path().to_owned(),
            line: self.line,
            column: self.column,
            name: self.name.clone(),
            kind: self.kind,
            reason: match self.verdict {
                Verdict::Broken | Verdict::Suspected("") => self.reason.clone(),
                Verdict::Suspected(doubt) => format!("{}, but {doubt}", self.reason),
            },
            target: self.target.map(Symbol::from),
        }
    }
}
