//! The marks that follow from a file's notes.

use super::Spot;
use crate::facts::{DeclKind, Expr, ExprId, HOLE, Note, NoteKind, Space};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Lookup, MarkKind, Ty};

/// How the names start of the functions that find an object, and of an item of a table.
const SHARING: &[&str] = &["get", "current", "instance", "default", "shared", "__"];

/// The types that say nothing of a value.
const ANYTHING: &[&str] = &["", "object", "type", "Any", "Type", "ModuleType"];

/// What a name with its members leads into.
enum Holder<'a> {
    /// The first symbol on the way, and whether that is the end of it.
    Symbol(DeclRef<'a>, bool),
    /// Something that the language itself has.
    Standard,
    Foreign,
}

impl<'a> Writer<'a> {
    pub(super) fn mark_note(&mut self, note: &Note) {
        let (file, spot, subject) = (self.file, Spot::from(note), note.subject);
        match note.kind {
            NoteKind::Word => self.mark(MarkKind::Word, spot, file.facts.name(note.name), None),
            NoteKind::Path | NoteKind::ReadPath | NoteKind::ListPath | NoteKind::HoldPath => {
                self.mark_path(note)
            }
            NoteKind::CallValue => self.mark(MarkKind::CallValue, spot, "", None),
            NoteKind::Write if !subject.is_known() => {
                self.mark(MarkKind::Write, spot, file.facts.name(note.name), None)
            }
            NoteKind::Write | NoteKind::WriteToResult => {
                self.mark_write(spot, subject, note.kind == NoteKind::WriteToResult)
            }
            NoteKind::Discard if !self.is_own_function(subject) => {
                let (path, is_called) = self.named_start(subject);
                let holder = self.holder_of(path);
                if is_called || matches!(holder, Holder::Symbol(..)) {
                    self.mark_write(spot, path, is_called);
                }
                // What a function does to an object that a call has given it is a write.
                let is_result = is_called && !matches!(holder, Holder::Symbol(_, false));
                if !is_result || spot.is_eager {
                    self.mark(MarkKind::Outside, spot, "", None);
                }
            }
            NoteKind::Decorate if !self.is_own_function(subject) => match self.holder_of(subject) {
                Holder::Symbol(_, true) => {}
                Holder::Symbol(place, false) => self.mark(MarkKind::Write, spot, "", Some(place)),
                _ => {
                    let path = self.path_of(subject);
                    self.mark(MarkKind::Decorator, spot, path, None)
                }
            },
            NoteKind::Discard | NoteKind::Decorate => {}
            NoteKind::Compute | NoteKind::Dispatch | NoteKind::Enumerate => {
                self.mark_computed(note)
            }
            NoteKind::Load => {
                for pattern in self.patterns(note.other) {
                    self.mark(MarkKind::Load, spot, pattern, None);
                }
            }
            NoteKind::Folder => {
                let package = match self.linker.type_of(file, subject) {
                    _ if !subject.is_present() => file.root(),
                    Ty::Module(module) if !module.file.is_prelude() => module.file.root(),
                    _ => return,
                };
                self.mark(MarkKind::Load, spot, "", Some(package))
            }
            NoteKind::Heirs => {
                for class in self.receivers(subject) {
                    self.mark(MarkKind::Heirs, spot, "", class);
                }
            }
            NoteKind::Doc => {
                let named = self.linker.lookup(file, subject).decls().first().copied();
                let named = named.filter(|it| it.is_in_graph() && it.kind() != DeclKind::Variable);
                let targets = match named {
                    _ if !subject.is_present() => vec![Some(file.root())],
                    Some(_) => vec![named],
                    None => self.receivers(subject),
                };
                // An instance may be of a subclass, which has documentation of its own.
                for target in targets {
                    let is_sure = named.is_some() || target.is_some_and(|it| it.kind().is_module());
                    self.mark(MarkKind::Doc, spot, "", target.filter(|_| is_sure));
                }
            }
            NoteKind::Give => {
                let is_imported = self.imported_path(self.named_start(note.other).0).is_some();
                // In Go, the call of an item of a table reads like a conversion to a generic type.
                let is_item = matches!(
                    file.facts.expr(note.other),
                    Expr::Applied { .. } | Expr::Member { space: Space::Type, .. }
                );
                match self.linker.lookup(file, note.other) {
                    Lookup::Value(Ty::External { path, .. })
                        if is_imported || !(path.is_empty() || is_item) => {}
                    _ => return,
                }
                let classes = self.linker.lookup(file, subject).decls().iter();
                for &class in classes.filter(|it| it.is_in_graph() && it.kind().is_class()) {
                    let path = self.path_of(note.other);
                    self.mark(MarkKind::Give, spot, path, Some(class));
                }
            }
        }
    }

    fn mark_write(&mut self, spot: Spot, path: ExprId, is_called: bool) {
        match self.holder_of(path) {
            _ if !path.is_known() => self.mark(MarkKind::Write, spot, "", None),
            Holder::Symbol(maker, true) if is_called && maker.kind().is_class() => {}
            Holder::Symbol(maker, true) if is_called && maker.kind() == DeclKind::Function => {
                self.mark(MarkKind::WriteToResult, spot, "", Some(maker))
            }
            Holder::Symbol(place, _) => self.mark(MarkKind::Write, spot, "", Some(place)),
            Holder::Standard if is_called => {}
            Holder::Foreign if is_called && !self.is_getter(path) => {}
            Holder::Standard | Holder::Foreign => self.mark(MarkKind::Outside, spot, "", None),
        }
    }

    /// Whether a dependency's function gives an object that others share, rather than a new one.
    fn is_getter(&self, path: ExprId) -> bool {
        let facts = &*self.file.facts;
        let (Expr::Name { name, .. } | Expr::Member { name, .. }) = *facts.expr(path) else {
            return true;
        };
        SHARING.iter().any(|start| facts.name(name).starts_with(start))
    }

    fn mark_computed(&mut self, note: &Note) {
        let (spot, patterns) = (Spot::from(note), self.patterns(note.other));
        for receiver in self.receivers(note.subject) {
            for &pattern in &patterns {
                // A whole name comes from a string, which counts where it stands.
                let tells_enough = receiver.is_some()
                    || note.kind != NoteKind::Compute
                    || pattern.contains(char::is_alphabetic);
                if tells_enough {
                    self.mark(MarkKind::Computed, spot, pattern, receiver);
                }
            }
        }
    }

    /// Never empty. One that says nothing of a name is a lone hole.
    fn patterns(&mut self, text: ExprId) -> Vec<&'a str> {
        let texts = self.linker.texts(self.file, text).into_iter().map(|text| text.address());
        let pattern = |text: String| match text.contains(char::is_alphabetic) {
            true => self.linker.text(&text),
            false => self.linker.text(&HOLE.to_string()),
        };
        texts.map(pattern).collect()
    }

    /// The classes and files that a value may be of. `None` stands for any.
    fn receivers(&mut self, value: ExprId) -> Vec<Option<DeclRef<'a>>> {
        let ty = self.linker.type_of(self.file, value);
        let receiver = |ty: &Ty<'a>| match *ty {
            Ty::Instance(class, _)
            | Ty::Generic(class)
            | Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class))) => match class.kind() {
                DeclKind::Generic | DeclKind::Interface => Some(None),
                _ if ANYTHING.contains(&class.name()) => Some(None),
                _ => class.is_in_graph().then_some(Some(class)),
            },
            Ty::Module(module) => (!module.file.is_prelude()).then(|| Some(module.file.root())),
            Ty::External { .. } if !ANYTHING.contains(&ty.name()) => None,
            Ty::Tuple(_) | Ty::Package(_) => None,
            _ => Some(None),
        };
        ty.alternatives().iter().filter_map(receiver).collect()
    }

    fn is_own_function(&mut self, callee: ExprId) -> bool {
        let decls = self.linker.lookup(self.file, callee).decls();
        // The signatures of an overloaded function come before it, and are no symbols.
        let own = decls.iter().find(|decl| decl.is_in_graph());
        own.is_some_and(|decl| decl.kind() != DeclKind::Variable)
    }

    /// The name and the members before the first call in a chain, and whether there is a call.
    fn named_start(&self, mut value: ExprId) -> (ExprId, bool) {
        let (facts, mut is_called) = (&*self.file.facts, false);
        loop {
            value = match facts.expr(facts.root_of(value)) {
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
                _ => return (value, is_called),
            };
        }
    }

    fn holder_of(&mut self, path: ExprId) -> Holder<'a> {
        let facts = &*self.file.facts;
        let outwards = std::iter::successors(Some(path), |&part| match *facts.expr(part) {
            Expr::Member { of, .. } => Some(of),
            _ => None,
        });
        for part in Vec::from_iter(outwards).into_iter().rev() {
            let lookup = self.linker.lookup(self.file, part);
            match lookup.decls().first() {
                Some(decl) if decl.kind().is_module() => {}
                Some(&decl) if decl.is_in_graph() => return Holder::Symbol(decl, part == path),
                None if matches!(lookup, Lookup::Value(Ty::Module(_) | Ty::Package(_))) => {}
                _ if part == path && self.imported_path(part).is_none() => return Holder::Standard,
                _ => return Holder::Foreign,
            }
        }
        Holder::Foreign
    }

    /// Where in a dependency a name leads, as the linker or else the file's imports tell.
    fn path_of(&mut self, named: ExprId) -> &'a str {
        let facts = &*self.file.facts;
        match self.linker.lookup(self.file, named) {
            Lookup::Value(Ty::External { path, .. }) if !path.is_empty() => path,
            _ => {
                let named = self.named_start(named).0;
                let path = self.imported_path(named).or_else(|| facts.dotted_path(named));
                self.linker.text(&path.unwrap_or_default())
            }
        }
    }

    fn imported_path(&self, named: ExprId) -> Option<String> {
        let facts = &*self.file.facts;
        let root = facts.root_of(named);
        let (name, alias) = match *facts.expr(root) {
            Expr::Name { name, .. } => {
                (name, self.file.named(facts.name(name)).find(|it| it.kind() == DeclKind::Alias)?)
            }
            Expr::Decl(id) => (facts.decl(id).name, self.file.root().with_id(id)),
            _ => return facts.dotted_path(named),
        };
        let members = facts.dotted_path(named).unwrap_or_default();
        let members = members.strip_prefix(facts.name(name)).unwrap_or_default();
        Some(facts.dotted_path(alias.decl().value)? + members)
    }
}
