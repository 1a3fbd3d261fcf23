//! How a link came to its edges, for `explain`.
//!
//! A [`Trace`] is a graph of [`Step`]s. Each is a [`Question`] that the linker asked itself, with
//! its [`Finding`] and the steps that led there. The file is linked just as an update links it, so
//! what an earlier site worked out is shared, and the trace cannot differ from the stored edges.
//! An ordinary link has no trace, and pays one branch for each step.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{DeclRef, EdgeKind, Limit, Lookup, Outcome, Reader, Resolution, SourceFile, Ty};
use crate::facts::{Expr, ExprId, Site, Space};

/// About 100 MB. Beyond half of it, the steps of earlier lines are dropped.
const MAX_STEPS: usize = 1 << 19;

#[derive(Default)]
pub struct Trace<'a> {
    pub sites: Vec<TracedSite>,
    steps: Vec<Step<'a>>,
    /// The steps that have begun and not ended, outermost first.
    open: Vec<Step<'a>>,
    /// Where each question was last worked out, for when it is answered from a memo.
    answered: FxHashMap<Question<'a>, StepId>,
}

pub struct TracedSite {
    pub site: Site,
    pub step: StepId,
    pub edges: Vec<TracedEdge>,
    /// It calls what certainly does not take its arguments.
    pub is_misfit: bool,
}

pub struct TracedEdge {
    pub kind: EdgeKind,
    pub outcome: Outcome,
    /// The path and the key of the symbol, if the outcome is resolved.
    pub target: Option<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StepId(usize);

pub struct Step<'a> {
    pub question: Question<'a>,
    pub finding: Finding<'a>,
    pub parts: Vec<StepId>,
    pub notes: Vec<Note<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question<'a> {
    /// What a site names.
    Site,
    /// What a name or a member leads to.
    Lookup(ExprRef<'a>, Space),
    Type(ExprRef<'a>),
    /// The type of a variable, or of a function's result.
    Declared(DeclRef<'a>),
    Ancestors(DeclRef<'a>),
    /// What the star imports of a scope bring in.
    Stars(DeclRef<'a>),
    /// Where the specifier with this index leads, from the file of this root.
    Import(DeclRef<'a>, usize),
    /// Which of the functions of this one's name a call means.
    Overload(DeclRef<'a>),
    /// The full names of a route, with the prefixes above it.
    Route(DeclRef<'a>),
}

#[derive(Clone, Default)]
pub enum Finding<'a> {
    #[default]
    None,
    Lookup(Lookup<'a>),
    Type(Ty<'a>),
    Types(Vec<Ty<'a>>),
    Import(&'a Resolution),
    Chosen(Vec<DeclRef<'a>>),
    Ambiguous(Vec<DeclRef<'a>>),
    Names(Vec<String>),
}

#[derive(Clone, PartialEq)]
pub enum Note<'a> {
    /// The name of the question was looked for among what this declares.
    LookedIn(DeclRef<'a>),
    /// There is no source file at this path.
    Tried(String),
    ReadProjectFile(String),
    /// The name is on the language's list of built-in words.
    Builtin,
    CutShort(Limit),
    /// The question came up while it was being answered.
    Cycle,
}

impl Note<'_> {
    pub fn limit(&self) -> Option<Limit> {
        if let Self::CutShort(limit) = *self { Some(limit) } else { None }
    }
}

/// An expression of some file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ExprRef<'a> {
    root: DeclRef<'a>,
    id: ExprId,
}

impl<'a> ExprRef<'a> {
    pub fn new(file: &'a SourceFile, id: ExprId) -> Self {
        Self { root: file.root(), id }
    }

    pub fn file(self) -> &'a SourceFile {
        self.root.file
    }

    pub fn expr(self) -> &'a Expr {
        self.file().facts.expr(self.id)
    }

    pub fn with_id(self, id: ExprId) -> Self {
        Self { id, ..self }
    }

    /// The name that it looks up, if it does.
    pub fn name(self) -> Option<&'a str> {
        match *self.expr() {
            Expr::Name { name, .. } | Expr::Member { name, .. } => {
                Some(self.file().facts.name(name))
            }
            _ => None,
        }
    }
}

impl<'a> Trace<'a> {
    pub fn step(&self, id: StepId) -> &Step<'a> {
        &self.steps[id.0]
    }

    /// Counts an earlier step among those of the innermost open one.
    pub(super) fn recall(&mut self, question: Question<'a>) {
        if let (Some(&earlier), Some(step)) = (self.answered.get(&question), self.open.last_mut()) {
            step.parts.push(earlier);
        }
    }

    pub(super) fn begin(&mut self, question: Question<'a>) {
        if question == Question::Site && self.sites.is_empty() && self.steps.len() > MAX_STEPS / 2 {
            *self = Self::default();
        }
        let (parts, notes) = (Vec::new(), Vec::new());
        self.open.push(Step { question, finding: Finding::None, parts, notes });
    }

    /// Gives the innermost open step its finding.
    pub(super) fn find(&mut self, finding: Finding<'a>) {
        self.open.last_mut().into_iter().for_each(|step| step.finding = finding.clone());
    }

    pub(super) fn end(&mut self) -> Option<StepId> {
        let mut step = self.open.pop()?;
        let (question, is_bare) = (step.question, step.parts.is_empty() && step.notes.is_empty());
        let is_cycle = is_bare && self.open.iter().any(|outer| outer.question == question);
        let is_repeatable = !matches!(question, Question::Site | Question::Overload(_));
        let id = match self.answered.get(&question).filter(|_| is_bare && !is_cycle) {
            Some(&earlier) => earlier,
            None if self.steps.len() >= MAX_STEPS && question != Question::Site => return None,
            None => {
                let id = StepId(self.steps.len());
                if is_cycle {
                    step.notes.push(Note::Cycle);
                } else if is_repeatable {
                    self.answered.insert(question, id);
                }
                self.steps.push(step);
                id
            }
        };
        if let Some(outer) = self.open.last_mut().filter(|outer| outer.parts.last() != Some(&id)) {
            outer.parts.push(id);
        }
        Some(id)
    }

    fn note(&mut self, note: Note<'a>) {
        const MAX_NOTES: usize = 256;
        let Some(Step { notes, .. }) = self.open.last_mut() else { return };
        let has_room = notes.len() < MAX_NOTES || note.limit().is_some();
        if has_room && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub(super) fn looked_in(&mut self, scope: DeclRef<'a>, name: &str) {
        if let Some(Step { question: Question::Lookup(expr, _), .. }) = self.open.last()
            && expr.name() == Some(name)
        {
            self.note(Note::LookedIn(scope));
        }
    }
}

pub(super) type Tracer<'a> = Option<&'a RefCell<Trace<'a>>>;

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn trace(&self, record: impl FnOnce(&mut Trace<'a>)) {
        #[cold]
        #[inline(never)]
        fn apart<'a>(trace: &RefCell<Trace<'a>>, record: impl FnOnce(&mut Trace<'a>)) {
            record(&mut trace.borrow_mut());
        }
        if let Some(trace) = self.tracer {
            apart(trace, record);
        }
    }

    #[inline]
    pub(super) fn begin_step(&self, question: impl FnOnce() -> Question<'a>) {
        self.trace(|trace| trace.begin(question()));
    }

    #[inline]
    pub(super) fn end_step(&self, finding: impl FnOnce() -> Finding<'a>) {
        self.trace(|trace| {
            trace.find(finding());
            trace.end();
        });
    }

    #[inline]
    pub(super) fn remark(&self, note: impl FnOnce() -> Note<'a>) {
        self.trace(|trace| trace.note(note()));
    }

    /// Says that the look-up in hand stops at a limit.
    pub fn cut_short(&self, limit: Limit) {
        self.remark(|| Note::CutShort(limit));
    }

    /// Whether a limit allows this many. If not, the look-up in hand is cut short.
    #[inline]
    pub fn allows(&self, limit: Limit, count: usize) -> bool {
        if count > limit.most {
            self.cut_short(limit);
        }
        count <= limit.most
    }

    /// The first items, as many as a limit allows.
    pub fn first<T>(&self, limit: Limit, items: impl Iterator<Item = T>) -> SmallVec<[T; 8]> {
        let within = items.zip(1..).take_while(|&(_, count)| self.allows(limit, count));
        within.map(|(item, _)| item).collect()
    }
}
