//! What code writes, calls, loads and looks up by a computed name, with its locals resolved.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Found;
use crate::extract::lowering::Lowering;
use crate::extract::rules::{Part, RunRole};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, HOLE, Mentions, NameId, Note, NoteKind, Site,
    SiteRole, Usage,
};

/// A value is followed through this many members, calls and locals.
const MAX_STEPS: usize = 32;

/// What a chain of members and calls starts at.
#[derive(Clone, Copy, PartialEq)]
enum Root {
    /// An object that the code has made itself.
    Fresh,
    /// One that it was given, as a parameter or a receiver.
    Given,
    /// A name from outside the function, with its members up to the first call, if there is one.
    Named { path: ExprId, is_called: bool },
}

impl Lowering<'_> {
    /// Needs the assignments, so it comes before they are applied.
    pub fn note_assignments(&mut self) {
        if self.runtime.statements.is_empty() {
            return;
        }
        for index in 0..self.assignments.len() {
            let (target, node) = (self.assignments[index].target, self.assignments[index].node);
            let is_local = matches!(self.exprs[target.index()], Expr::FirstKnown(_));
            if let Some(&site) = self.sites[self.sites_in(node)].first().filter(|_| !is_local) {
                // Setting a member changes the object, and not what the member held.
                match self.exprs[target.index()] {
                    Expr::Member { of, .. } if self.root_of(of, site.owner) == Root::Given => {
                        self.note_write(&site, of)
                    }
                    _ => self.note_write(&site, target),
                }
            }
        }
    }

    pub fn settle_notes(&mut self) {
        let found = std::mem::take(&mut self.runtime.found);
        let mut wanted = FxHashMap::<DeclId, Vec<ExprId>>::default();
        for Found { found, site, .. } in found.iter().filter(|it| it.role == RunRole::Prefix) {
            let start = found.get(Part::Path).map_or(ExprId::ABSENT, |it| self.texts.lowered(it));
            let (start, template) = (self.text_of(start), format!("{HOLE}{HOLE}"));
            let (template, holes) = (self.names.intern(template), [start, ExprId::UNKNOWN].into());
            wanted.entry(site.owner).or_default().push(self.push(Expr::Text { template, holes }));
        }
        let listers = found.iter().filter(|it| it.role == RunRole::Enumerate);
        let listers: FxHashSet<_> = listers.map(|it| it.site.owner).collect();
        let copiers = found.iter().filter(|it| it.role == RunRole::SetDoc && !it.site.is_eager);
        let around =
            |&id: &DeclId| Some(self.decls[id.index()].parent).filter(|&it| it != DeclId::FILE);
        let copiers = copiers.flat_map(|it| std::iter::successors(Some(it.site.owner), around));
        let copiers: FxHashSet<_> = copiers.collect();
        for Found { role, found, site } in found {
            let value = |part| found.get(part).map_or(ExprId::ABSENT, |it| self.texts.lowered(it));
            let [object, callee, path] = [Part::Object, Part::Callee, Part::Path].map(value);
            match role {
                RunRole::Write if object.is_present() => self.note_write(&site, object),
                RunRole::Write
                    if !matches!(self.exprs[value(Part::Name).index()], Expr::FirstKnown(_)) =>
                {
                    self.note_write(&site, value(Part::Name))
                }
                RunRole::Discard => self.note_discard(&site, callee),
                RunRole::Decorate => self.note_decorator(&site, callee),
                RunRole::CallValue if site.usage != Usage::Returned => {
                    self.note(NoteKind::CallValue, &site, ExprId::ABSENT, ExprId::ABSENT)
                }
                RunRole::Compute | RunRole::Dispatch => {
                    let is_read = role == RunRole::Compute;
                    let kind = if is_read { NoteKind::Compute } else { NoteKind::Dispatch };
                    // The name is one of those that its function has picked from a list.
                    let name =
                        match wanted.get(&site.owner).filter(|_| listers.contains(&site.owner)) {
                            Some(names) if !self.is_spelled(path) => self.union_of(names.clone()),
                            _ => self.text_of(path),
                        };
                    self.note(kind, &site, object, name)
                }
                RunRole::Enumerate => {
                    let names = self.union_of(wanted.get(&site.owner).cloned().unwrap_or_default());
                    self.note(NoteKind::Enumerate, &site, object, names)
                }
                RunRole::Own => {
                    let file = self.push(Expr::Decl(DeclId::FILE));
                    self.note(NoteKind::Enumerate, &site, file, ExprId::ABSENT)
                }
                RunRole::Folder => self.note(NoteKind::Folder, &site, object, ExprId::ABSENT),
                RunRole::Heirs => self.note(NoteKind::Heirs, &site, object, ExprId::ABSENT),
                RunRole::Doc if copiers.contains(&site.owner) => {}
                RunRole::Doc => self.note(NoteKind::Doc, &site, object, ExprId::ABSENT),
                _ => {}
            }
        }
        (0..self.sites.len()).for_each(|index| self.note_site(index));
        let mut seen = FxHashSet::default();
        let (exprs, notes) = (&self.exprs, &mut self.runtime.made.notes);
        notes.retain(|note| {
            let parts = [note.subject, note.other].map(|part| &exprs[part.index()]);
            seen.insert((
                note.kind,
                note.owner,
                note.is_eager.then_some(note.line),
                note.name,
                parts,
            ))
        });
    }

    fn is_spelled(&mut self, value: ExprId) -> bool {
        let text = self.text_of(value);
        matches!(self.exprs[text.index()], Expr::Text { .. })
    }

    fn note(&mut self, kind: NoteKind, site: &Site, subject: ExprId, other: ExprId) {
        let Site { owner, is_eager, line, .. } = *site;
        self.add_note(Note { kind, owner, is_eager, line, name: NameId::EMPTY, subject, other });
    }

    /// Only what can run on import needs its effects known.
    fn may_run_on_import(&self, site: &Site) -> bool {
        site.usage != Usage::Returned && self.decls[site.owner.index()].kind != DeclKind::Test
    }

    fn note_write(&mut self, site: &Site, target: ExprId) {
        let (kind, subject) = match self.root_of(target, site.owner) {
            _ if !self.may_run_on_import(site) => return,
            Root::Fresh => return,
            Root::Given => {
                let (kind, subject, other) = (NoteKind::Write, ExprId::UNKNOWN, ExprId::ABSENT);
                let (Site { owner, is_eager, line, .. }, name) = (*site, self.first_member(target));
                return self.add_note(Note { kind, owner, is_eager, line, name, subject, other });
            }
            Root::Named { path, is_called: false } => (NoteKind::Write, path),
            Root::Named { path, is_called: true } => (NoteKind::WriteToResult, path),
        };
        self.note(kind, site, subject, ExprId::ABSENT);
    }

    /// Of `a.b.c` and `a.b[c]` it is `b`.
    fn first_member(&self, mut value: ExprId) -> NameId {
        let mut first = NameId::EMPTY;
        for _ in 0..MAX_STEPS {
            value = match self.exprs[value.index()] {
                Expr::Member { of, name, .. } => {
                    first = name;
                    of
                }
                Expr::Call { callee: of, .. } | Expr::Element { of, .. } => of,
                _ => break,
            };
        }
        first
    }

    fn note_discard(&mut self, site: &Site, callee: ExprId) {
        let is_method = matches!(self.exprs[callee.index()], Expr::Member { .. });
        match self.root_of(callee, site.owner) {
            Root::Named { .. } if self.may_run_on_import(site) => {
                self.note(NoteKind::Discard, site, callee, ExprId::ABSENT)
            }
            Root::Given if is_method => self.note_write(site, callee),
            _ => {}
        }
    }

    fn note_decorator(&mut self, site: &Site, callee: ExprId) {
        match self.root_of(callee, site.owner) {
            Root::Named { path, .. } => self.note(NoteKind::Decorate, site, path, ExprId::ABSENT),
            _ => self.note_write(site, callee),
        }
    }

    /// What follows from the name of a site, and from what a call is given.
    fn note_site(&mut self, index: usize) {
        let (site, conventions) = (self.sites[index], self.conventions);
        let (callee, arguments) = match &self.exprs[site.expr.index()] {
            Expr::Call { callee, arguments } if site.role == SiteRole::Call => {
                (*callee, arguments.to_vec())
            }
            _ => (ExprId::ABSENT, Vec::new()),
        };
        let name = self.names.get(site.name);
        let is_type = name.starts_with(char::is_uppercase)
            && matches!(site.role, SiteRole::Reference | SiteRole::Extends);
        let loads = (callee.is_present() || is_type) && conventions.loaders.contains(&name);
        let reflects = callee.is_present() && conventions.reflection.contains(&name);
        if (loads || reflects) && !self.is_given_a_literal(index) {
            let text = arguments.first().map_or(ExprId::UNKNOWN, |&first| self.text_of(first));
            if loads {
                self.note(NoteKind::Load, &site, ExprId::ABSENT, text);
            } else {
                let class = self.enclosing_type(site.owner).map(|it| self.push(Expr::This(it)));
                self.note(NoteKind::Compute, &site, class.unwrap_or(ExprId::UNKNOWN), text);
            }
        }
        if !callee.is_present() || conventions.mentions != Mentions::Methods {
            return;
        }
        if let Expr::FirstKnown(_) = self.exprs[callee.index()] {
            let is_relevant = self.may_run_on_import(&site) && !self.runtime.statements.is_empty();
            if is_relevant && !self.is_declared_here(callee, 0) {
                self.note(NoteKind::CallValue, &site, ExprId::ABSENT, ExprId::ABSENT);
            }
        } else {
            let mut classes = Vec::new();
            arguments.iter().for_each(|&argument| self.add_classes(argument, 0, &mut classes));
            classes.into_iter().for_each(|class| self.note(NoteKind::Give, &site, class, callee));
        }
    }

    /// Whether a local is bound to nothing but functions that have links of their own.
    fn is_declared_here(&self, value: ExprId, steps: usize) -> bool {
        match &self.exprs[value.index()] {
            Expr::Decl(id) => self.decls[id.index()].kind == DeclKind::Function,
            Expr::FirstKnown(items) | Expr::Union(items) if steps < 4 && !items.is_empty() => {
                items.iter().all(|&item| self.is_declared_here(item, steps + 1))
            }
            _ => false,
        }
    }

    /// Whether a plain string follows the site's name at once. The string then names the thing.
    fn is_given_a_literal(&self, index: usize) -> bool {
        let site = &self.sites[index];
        let end = site.column + self.names.get(site.name).len() as u32 + 3;
        let next = self.sites[index + 1..].iter();
        next.take_while(|next| next.line == site.line && next.column <= end).any(|next| {
            let text = self.names.get(next.name);
            next.role == SiteRole::Text && !text.ends_with(['.', '_', '/']) && !text.contains('$')
        })
    }

    fn enclosing_type(&self, mut id: DeclId) -> Option<DeclId> {
        while id != DeclId::FILE && !self.decls[id.index()].kind.has_members() {
            id = self.decls[id.index()].parent;
        }
        (id != DeclId::FILE).then_some(id)
    }

    /// What may be a class, or an instance that is made here, in an argument.
    fn add_classes(&self, value: ExprId, steps: usize, classes: &mut Vec<ExprId>) {
        let inner = match &self.exprs[value.index()] {
            _ if steps > 6 || classes.len() > MAX_STEPS => return,
            Expr::Name { name, .. } | Expr::Member { name, .. } => {
                let name = self.names.get(*name).trim_start_matches('_');
                let is_class =
                    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
                return classes.extend(is_class.then_some(value));
            }
            Expr::Decl(id) => {
                return classes.extend(self.decls[id.index()].kind.is_class().then_some(value));
            }
            Expr::Instance { of, .. } => return classes.push(*of),
            Expr::Keyword { value: of, .. } | Expr::Call { callee: of, .. } | Expr::ClassOf(of) => {
                std::slice::from_ref(of)
            }
            Expr::FirstKnown(items) => items.get(..1).unwrap_or_default(),
            Expr::Union(items) | Expr::Tuple(items) | Expr::Builtin { arguments: items, .. } => {
                &items[..items.len().min(8)]
            }
            _ => return,
        };
        inner.iter().for_each(|&inner| self.add_classes(inner, steps + 1, classes));
    }

    fn root_of(&self, mut value: ExprId, owner: DeclId) -> Root {
        let (mut path, mut is_called) = (value, false);
        for _ in 0..MAX_STEPS {
            let inner = match &self.exprs[value.index()] {
                Expr::Member { of, .. } => {
                    value = *of;
                    continue;
                }
                Expr::Call { callee, .. } => {
                    is_called = true;
                    *callee
                }
                Expr::Element { of, .. }
                | Expr::Unwrap { of, .. }
                | Expr::Applied { of, .. }
                | Expr::Without { of, .. }
                | Expr::Narrowed { of, .. }
                | Expr::Router { of, .. } => *of,
                Expr::FirstKnown(items) | Expr::Union(items) if !items.is_empty() => items[0],
                Expr::Name { .. } | Expr::Module(_) => return Root::Named { path, is_called },
                Expr::Decl(id) => {
                    let decl = &self.decls[id.index()];
                    let is_outer = decl.kind == DeclKind::Alias
                        || (decl.is_symbol() && self.decls[decl.parent.index()].kind.is_class());
                    return if is_outer { Root::Named { path, is_called } } else { Root::Fresh };
                }
                Expr::This(_)
                    if self.decls[owner.index()].flags.contains(DeclFlags::CONSTRUCTOR) =>
                {
                    return Root::Fresh;
                }
                Expr::Builtin { .. } | Expr::Tuple(_) | Expr::Super(_) | Expr::Nothing => {
                    return Root::Fresh;
                }
                _ => return Root::Given,
            };
            (value, path) = (inner, inner);
        }
        Root::Given
    }
}
