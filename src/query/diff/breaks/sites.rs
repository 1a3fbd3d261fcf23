//! Pairs each site of a file with the one that it was, and has them judged.

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::withdrawn::Withdrawn;
use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::graph::{File, SymbolRef};
use crate::link::checks::{self, Place, State, Use, UseRole};
use crate::query::answers::Breakage;
use crate::query::diff::pairing::text_of;

/// A site of the new graph, with what it was.
#[derive(Clone, Copy)]
pub struct Pair<'u, 'a, 'g> {
    pub owner: SymbolRef<'g>,
    pub new: &'u Use<'a>,
    pub old: Option<&'u Use<'a>>,
    pub old_file: Option<&'g File>,
    /// Its line reads as it did.
    pub is_same_line: bool,
    /// So does all of its owner.
    pub is_same_owner: bool,
}

/// The sites of one old file by their spelling.
struct Former<'a, 'g> {
    file: &'g File,
    uses: Vec<Use<'a>>,
    by_spelling: FxHashMap<(&'a str, u64), Vec<usize>>,
}

impl<'g> Judge<'_, 'g> {
    pub(super) fn file(&self, file: &'g File) -> Result<Vec<Fault<'g>>> {
        let (differences, arena) = (self.differences, Bump::new());
        let Some(source) = self.new.file(&file.path) else { return Ok(Vec::new()) };
        let is_withdrawn = |name: &str| !self.withdrawals.named(name).is_empty();
        let mut uses = checks::uses(self.new, source, &arena, &is_withdrawn);
        uses.sort_by_key(|it| !matches!(it.role, UseRole::Module | UseRole::ImportedName));
        let (mut formers, mut faults, mut dead) = (Vec::<Former>::new(), Vec::new(), Vec::new());
        let old_root = differences.predecessor(file.root())?;
        // The imported names that lead nowhere, as those of macros do, though not by this change.
        let (mut unexplained, mut imports) = (Vec::new(), FxHashMap::default());
        for new in &uses {
            let is_excused = new.role == UseRole::Name
                && new.state == State::Missing
                && unexplained.contains(&new.name);
            if is_excused || !self.is_of_interest(new, !dead.is_empty()) {
                continue;
            }
            let owner = file.symbol(new.owner).unwrap_or(file.root());
            let before = differences.predecessor(owner)?;
            let old_file = before.or(old_root).map(|symbol| symbol.file);
            let is_same_owner = before.is_some_and(|before| text_of(before) == text_of(owner));
            let mut pair =
                Pair { owner, new, old: None, old_file, is_same_line: false, is_same_owner };
            if let Some(old_file) = old_file {
                if formers.iter().all(|former| former.file.path != old_file.path) {
                    let source = self.old.file(&old_file.path);
                    let uses = source.map(|it| checks::uses(self.old, it, &arena, &|_| false));
                    formers.push(Former::new(old_file, uses.unwrap_or_default()));
                }
                let former = formers.iter().find(|former| former.file.path == old_file.path);
                (pair.old, pair.is_same_line) = self.former_site(former, pair, before)?;
            }
            let Some(mut fault) = self.site(pair, &dead)? else {
                unexplained.extend((new.role == UseRole::ImportedName).then_some(new.name));
                continue;
            };
            if fault.kind == Breakage::Import {
                dead.extend(fault.target);
                imports.insert(new.name, fault.verdict);
            } else if let (UseRole::Name, Some(&verdict)) = (new.role, imports.get(new.name)) {
                // A use is no surer to fail than its import.
                fault.verdict = fault.verdict.max(verdict);
            }
            faults.extend(self.unless_guarded(fault, new.is_checked)?);
        }
        Ok(faults)
    }

    /// `dead` has what the file's failing imports brought in.
    fn site(&self, pair: Pair<'_, '_, 'g>, dead: &[SymbolRef<'g>]) -> Result<Option<Fault<'g>>> {
        let absence = match pair.new.state {
            State::Missing | State::Open(_) => self.absence(pair)?,
            State::Unknown | State::Foreign => self.guess(pair)?,
            State::Found | State::Elsewhere => None,
        };
        if absence.as_ref().is_some_and(|it| it.verdict == Verdict::Broken) {
            return Ok(absence);
        }
        let is_asked = absence.is_none() || pair.new.role == UseRole::ImportedName;
        let lost = if is_asked { self.lost_import(pair, dead)? } else { None };
        lost.or(absence).map_or_else(|| self.flaw(pair), |fault| Ok(Some(fault)))
    }

    /// The old side is linked only for such a site.
    fn is_of_interest(&self, site: &Use, has_dead_imports: bool) -> bool {
        let is_withdrawn = |name| !self.withdrawals.named(name).is_empty();
        !site.flaws.is_empty()
            || match (site.state, site.role) {
                (State::Found, _) | (_, UseRole::Whole) => false,
                (State::Missing, _) | (_, UseRole::Module | UseRole::Handler | UseRole::Text) => {
                    true
                }
                (State::Open(_), UseRole::Key) => site.name.split("__").any(is_withdrawn),
                (State::Open(_), UseRole::Override) => true,
                _ => has_dead_imports || is_withdrawn(site.name),
            }
    }

    /// Of the sites that were spelt alike: one on an equal line of the same symbol, else one in
    /// that symbol. Also says whether the line is equal.
    fn former_site<'u, 'a>(
        &self,
        former: Option<&'u Former<'a, 'g>>,
        Pair { owner, new, .. }: Pair<'_, 'a, 'g>,
        before: Option<SymbolRef<'g>>,
    ) -> Result<(Option<&'u Use<'a>>, bool)> {
        let Some(former) = former else { return Ok((None, false)) };
        let alike =
            former.by_spelling.get(&(new.name, new.spelling)).map_or(&[][..], Vec::as_slice);
        let is_import = |it: &Use| matches!(it.role, UseRole::Module | UseRole::ImportedName);
        let is_key = |it: &Use| it.role == UseRole::Key;
        let is_alike = |old: &&Use| is_import(old) == is_import(new) && is_key(old) == is_key(new);
        let place = |it: &Use| (it.line, it.column);
        if former.file.blob == owner.file.blob {
            let first = alike.partition_point(|&index| place(&former.uses[index]) < place(new));
            let same = alike[first..].iter().map(|&index| &former.uses[index]);
            return Ok((same.take_while(|old| place(old) == place(new)).find(is_alike), true));
        }
        let texts = &self.differences.texts;
        let (old_text, line) = (texts.of(former.file)?, texts.of(owner.file)?.line(new.line));
        let rank = |old: &Use| {
            let is_own = before.is_some_and(|it| it.key().as_str() == old.owner);
            // Among equals one that failed comes first, as the site may be that one.
            (
                is_own,
                old_text.line(old.line) == line,
                !old.flaws.is_empty() || old.state == new.state,
            )
        };
        let all = alike.iter().map(|&index| &former.uses[index]).filter(is_alike);
        // A site of another symbol only shows that this one was no better.
        let counts = |(rank, old): &((bool, bool, bool), &Use)| {
            rank.0 || (rank.2 && old.state != State::Found) || (rank.1 && rank.2)
        };
        let ranked = all.map(|old| (rank(old), old)).filter(counts);
        let best = ranked.max_by_key(|(rank, old)| (*rank, !old.flaws.is_empty()));
        Ok(best.map_or((None, false), |(rank, old)| (Some(old), rank.1)))
    }

    /// The symbol of the old graph that is at the place or holds it.
    pub(super) fn old_symbol(&self, place: Place) -> Result<Option<SymbolRef<'g>>> {
        Ok(self.differences.old.file(place.path)?.and_then(|file| file.symbol(place.key)))
    }

    pub(super) fn new_symbol(&self, place: Place) -> Result<Option<SymbolRef<'g>>> {
        Ok(self.differences.new.file(place.path)?.and_then(|file| file.symbol(place.key)))
    }

    /// What the site meant, if the change has taken that away.
    pub(super) fn lost_target(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<Withdrawn<'g>>> {
        for &place in pair.old.iter().flat_map(|old| &old.targets) {
            if let Some(gone) =
                self.old_symbol(place)?.and_then(|it| self.withdrawals.at(place, it))
            {
                return Ok(Some(gone));
            }
        }
        Ok(None)
    }

    pub(super) fn first_target(&self, pair: Pair<'_, '_, 'g>) -> Result<Option<SymbolRef<'g>>> {
        let place = pair.old.and_then(|old| old.targets.first());
        place.map_or(Ok(None), |&place| self.old_symbol(place))
    }
}

impl<'a, 'g> Former<'a, 'g> {
    fn new(file: &'g File, mut uses: Vec<Use<'a>>) -> Self {
        uses.sort_by_key(|it| (it.line, it.column));
        let mut by_spelling = FxHashMap::<_, Vec<_>>::default();
        for (index, old) in uses.iter().enumerate() {
            by_spelling.entry((old.name, old.spelling)).or_default().push(index);
        }
        Self { file, uses, by_spelling }
    }
}

impl<'g> Pair<'_, '_, 'g> {
    pub fn fault(
        self,
        kind: Breakage,
        target: Option<SymbolRef<'g>>,
        reason: String,
        verdict: Verdict,
    ) -> Fault<'g> {
        let Use { line, column, name, .. } = *self.new;
        let name = target.filter(|_| name.is_empty()).map_or(name, SymbolRef::name).to_owned();
        Fault { owner: self.owner, line, column, name, kind, target, reason, verdict }
    }

    pub fn was(self, state: State) -> bool {
        self.old.is_some_and(|old| old.state == state)
    }
}
