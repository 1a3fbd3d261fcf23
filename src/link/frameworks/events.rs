//! The listeners that a sent event reaches, by its name and emitter or by its type.

use crate::facts::{DeclKind, Detail, Expr, ExprId, Facts, LISTENER, Listener};
use crate::link::{DeclRef, Decls, Key, Linker, SourceFile, Ty};

/// A listener is found by the name of its event.
pub fn provide_listeners(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    for (_, detail) in &file.facts.details {
        if let Detail::Listener(listener) = detail {
            add(Key::provided(LISTENER, event_name(&file.facts, listener)));
        }
    }
}

/// That of the event, or of its type.
fn event_name<'a>(facts: &'a Facts, listener: &Listener) -> &'a str {
    if let Some(name) = listener.event {
        return facts.name(name);
    }
    let Expr::Decl(handler) = facts.expr(listener.handler) else { return "" };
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

/// A handler, with the emitter that it listens to and the file where that is written.
struct Subscription<'a> {
    handler: DeclRef<'a>,
    emitter: (&'a SourceFile, ExprId),
}

impl<'a> Linker<'a> {
    pub(super) fn listeners_by_name(
        &mut self,
        file: &'a SourceFile,
        event: &str,
        emitter: ExprId,
    ) -> Decls<'a> {
        let mut handlers = Decls::new();
        for Subscription { handler, emitter: heard } in self.subscriptions(event, |_| true) {
            if self.is_same_emitter((file, emitter), heard) && !handlers.contains(&handler) {
                handlers.push(handler);
            }
        }
        handlers
    }

    /// The handlers that take the class of the event, or one of its bases.
    pub(super) fn listeners_by_type(&mut self, file: &'a SourceFile, event: ExprId) -> Decls<'a> {
        let mut handlers = Decls::new();
        let Ty::Instance(own, _) = self.type_of(file, event) else { return handlers };
        let bases = self.lineage(own).iter().filter_map(|base| match base.ty {
            Ty::Instance(base, _) => Some(base),
            _ => None,
        });
        let classes = [own].into_iter().chain(bases).filter(|class| !class.file.is_prelude());
        for (index, class) in classes.enumerate() {
            // Whoever takes every event of a base type may belong to another program.
            let is_near = |other: &SourceFile| index == 0 || top_folder(other) == top_folder(file);
            for Subscription { handler, .. } in self.subscriptions(class.name(), is_near) {
                let Some(first) = handler.decl().parameters.first() else { continue };
                let taken = self.type_of(handler.file, first.annotation);
                if matches!(taken, Ty::Instance(taken, _) if taken == class)
                    && !handlers.contains(&handler)
                {
                    handlers.push(handler);
                }
            }
        }
        handlers
    }

    fn subscriptions(
        &mut self,
        event: &str,
        is_near: impl Fn(&SourceFile) -> bool,
    ) -> Vec<Subscription<'a>> {
        let mut files = self.reader.providers(Key::provided(LISTENER, event));
        files.retain(|file| is_near(file));
        let mut subscriptions = Vec::new();
        for file in files {
            for decl in self.reader.named(file, LISTENER) {
                if let Some(Detail::Listener(listener)) = decl.detail()
                    && event_name(&file.facts, listener) == event
                {
                    let emitter = (file, listener.emitter);
                    let handlers = self.handlers(file, listener.handler, "").into_iter();
                    subscriptions.extend(handlers.map(|handler| Subscription { handler, emitter }));
                }
            }
        }
        subscriptions
    }

    /// One variable, or one class of the repository and its instances. A decorator listens to any.
    fn is_same_emitter(
        &mut self,
        one: (&'a SourceFile, ExprId),
        other: (&'a SourceFile, ExprId),
    ) -> bool {
        if !other.1.is_present() {
            return true;
        }
        let [ours, theirs] = [one, other].map(|(file, expr)| {
            self.origin(file, expr).filter(|decl| decl.kind() == DeclKind::Variable)
        });
        let is_global =
            |decl: Option<DeclRef>| decl.is_some_and(|decl| decl.parent().kind().is_module());
        if ours.is_some() && (ours == theirs || (is_global(ours) && is_global(theirs))) {
            return ours == theirs;
        }
        let types = [one, other].map(|(file, expr)| match self.type_of(file, expr) {
            Ty::Instance(class, _)
            | Ty::Generic(class)
            | Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class)))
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
