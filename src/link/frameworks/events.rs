//! The listeners that an emitted event reaches.

use smallvec::SmallVec;

use super::routes::MAX_STEPS;
use crate::facts::{DeclKind, Expr, ExprId, LISTENER};
use crate::link::reads::reader::Decls;
use crate::link::{DeclRef, Key, Linker, SourceFile, Ty};

/// A listener without a named event takes events of the type of its handler's first parameter.
pub(in crate::link) fn event_name(listener: DeclRef<'_>) -> &str {
    let facts = &listener.file.facts;
    let (Expr::Decl(handler), "") = (facts.expr(listener.decl().value), listener.word(0)) else {
        return listener.word(0);
    };
    let mut expr = facts.expr(
        facts.decl(*handler).parameters.first().map_or(ExprId::UNKNOWN, |first| first.annotation),
    );
    if let Expr::Instance { of, .. } = expr {
        expr = facts.expr(*of);
    }
    match *expr {
        Expr::Name { name, .. } | Expr::Member { name, .. } => facts.name(name),
        _ => "",
    }
}

fn top_folder(file: &SourceFile) -> &str {
    file.path.split_once('/').map_or("", |(folder, _)| folder)
}

impl<'a> Linker<'a> {
    /// The handlers of a named event on that emitter, or those that take an event of that type.
    pub(in crate::link) fn listeners(
        &mut self,
        file: &'a SourceFile,
        event: &'a str,
        subject: ExprId,
    ) -> Decls<'a> {
        let mut names: SmallVec<[(&str, Option<DeclRef>); 2]> = [(event, None)][..].into();
        if event.is_empty() {
            let Ty::Instance(class, _) = self.type_of(file, subject) else { return Decls::new() };
            let bases = self.lineage(class).iter().filter_map(|base| {
                if let Ty::Instance(base, _) = base.ty { Some(base) } else { None }
            });
            names = [class]
                .into_iter()
                .chain(bases)
                .filter(|class| !class.file.is_prelude())
                .map(|class| (class.name(), Some(class)))
                .collect();
        }
        let mut handlers = Decls::new();
        for (index, (name, class)) in names.into_iter().enumerate() {
            let mut files = self.reader.providers(Key::provided(LISTENER, name));
            // Whoever takes every event of a base type may belong to another program.
            files.retain(|other| index == 0 || top_folder(other) == top_folder(file));
            let listeners: Decls =
                files.into_iter().flat_map(|other| self.reader.named(other, LISTENER)).collect();
            for listener in listeners {
                let value = self.reader.value(listener);
                let own = if event_name(listener) == name {
                    self.handlers(listener.file, value)
                } else {
                    Decls::new()
                };
                for handler in own {
                    let is_heard = match (class, handler.decl().parameters.first()) {
                        (Some(class), Some(first)) => {
                            matches!(self.type_of(handler.file, first.annotation), Ty::Instance(taken, _) if taken == class)
                        }
                        (Some(_), None) => false,
                        (None, _) => self.is_same_emitter(
                            (file, subject),
                            (listener.file, listener.decl().annotation),
                        ),
                    };
                    handlers.extend((is_heard && !handlers.contains(&handler)).then_some(handler));
                }
            }
        }
        handlers
    }

    /// One variable, or instances of one class of the repository. A decorator listens to any.
    fn is_same_emitter(
        &mut self,
        one: (&'a SourceFile, ExprId),
        other: (&'a SourceFile, ExprId),
    ) -> bool {
        if !other.1.is_present() {
            return true;
        }
        let [ours, theirs] = [one, other].map(|(file, expr)| {
            self.origin(file, expr, MAX_STEPS).filter(|decl| decl.kind() == DeclKind::Variable)
        });
        let is_global =
            |decl: Option<DeclRef>| decl.is_some_and(|decl| decl.parent().kind().is_module());
        if ours.is_some() && (ours == theirs || (is_global(ours) && is_global(theirs))) {
            return ours == theirs;
        }
        let types = [one, other].map(|(file, expr)| match self.type_of(file, expr) {
            Ty::Instance(class, _) | Ty::Generic(class)
                if !class.file.is_prelude() && class.kind().is_class() =>
            {
                Some(class)
            }
            _ => None,
        });
        let [Some(ours), Some(theirs)] = types else { return false };
        self.upcast(Ty::Instance(ours, &[]), theirs).is_some()
            || self.upcast(Ty::Instance(theirs, &[]), ours).is_some()
    }
}
