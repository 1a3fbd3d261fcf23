//! The services of contracts that a value or a type belongs to, going by the names of its [`Stubs`].

use smallvec::SmallVec;

use super::stubs::{Sort, Stubs};
use crate::facts::{DeclKind, Expr, ExprId, Facts, version_in};
use crate::link::{DeclRef, Limit, Linker, Lookup, SourceFile, Ty};

const MAX_STEPS: Limit = Limit::new(24, "steps back to the stub of a contract");

/// A service, or the operations that share a tag.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Service<'a> {
    pub channel: &'static str,
    /// Empty where a generator makes one type for a whole contract.
    pub name: &'a str,
    pub version: Option<&'a str>,
}

pub(super) type Services<'a> = SmallVec<[Service<'a>; 1]>;

impl Service<'_> {
    pub fn address(&self, method: &str) -> String {
        match self.version {
            Some(version) => format!("{}/{method}@{version}", self.name),
            None => format!("{}/{method}", self.name),
        }
    }
}

/// The services that a name of that sort stands for. `path` is where it is declared.
pub(super) fn services_named<'a>(
    stubs: &Stubs,
    sort: Sort,
    name: &'a str,
    path: &'a str,
) -> Services<'a> {
    let service = |(channel, name)| Service { channel, name, version: version_in(path) };
    stubs.fits(sort, name).map(service).collect()
}

/// The last name of a type or a callee.
pub(super) fn last_name(facts: &Facts, mut id: ExprId) -> &str {
    loop {
        id = match *facts.expr(id) {
            Expr::Name { name, .. } | Expr::Member { name, .. } => return facts.name(name),
            Expr::Instance { of, .. }
            | Expr::Applied { of, .. }
            | Expr::ClassOf(of)
            | Expr::Call { callee: of, .. } => of,
            _ => return "",
        }
    }
}

/// One walk from an expression back to the names that it is made by.
pub(super) struct Search<'l, 'a> {
    linker: &'l mut Linker<'a>,
    stubs: &'static Stubs,
    steps: usize,
    seen: SmallVec<[DeclRef<'a>; 4]>,
    found: Services<'a>,
}

impl<'l, 'a> Search<'l, 'a> {
    pub fn new(linker: &'l mut Linker<'a>, stubs: &'static Stubs) -> Self {
        Self { linker, stubs, steps: 0, seen: SmallVec::new(), found: Services::new() }
    }

    /// Those that the value is a client of.
    pub fn of_client(mut self, file: &'a SourceFile, value: ExprId) -> Services<'a> {
        match self.linker.type_of(file, value) {
            Ty::Instance(class, _) if class.file.is_prelude() => {}
            Ty::Instance(class, _) => self.class(class, Sort::Client),
            ty => {
                if let Ty::External { path, .. } = ty {
                    self.add(Sort::Client, ty.name(), path);
                }
                self.value(file, value, Sort::Client);
            }
        }
        self.found
    }

    /// Those that the class implements by its bases.
    pub fn of_class(mut self, class: DeclRef<'a>) -> Services<'a> {
        self.declaration(class, Sort::Base);
        self.found
    }

    pub fn of_definition(mut self, file: &'a SourceFile, definition: ExprId) -> Services<'a> {
        self.named(file, definition, Sort::Definition);
        self.found
    }

    fn add(&mut self, sort: Sort, name: &'a str, path: &'a str) {
        for service in services_named(self.stubs, sort, name, path) {
            if !self.found.iter().any(|it| (it.channel, it.name) == (service.channel, service.name))
            {
                self.found.push(service);
            }
        }
    }

    fn class(&mut self, class: DeclRef<'a>, sort: Sort) {
        self.add(sort, class.name(), &class.file.path);
        self.declaration(class, sort);
    }

    fn declaration(&mut self, decl: DeclRef<'a>, sort: Sort) {
        if decl.file.is_prelude() || self.seen.contains(&decl) {
            return;
        }
        self.seen.push(decl);
        for &base in &decl.decl().bases {
            self.named(decl.file, base, sort);
        }
        let written = match decl.decl().annotation {
            ExprId::ABSENT if !decl.kind().is_class() => self.linker.reader.value(decl),
            written => written,
        };
        self.value(decl.file, written, sort);
    }

    /// A type or a callee, whose name counts as it is written.
    fn named(&mut self, file: &'a SourceFile, id: ExprId, sort: Sort) {
        if let Expr::Name { name, .. } | Expr::Member { name, .. } = *file.facts.expr(id) {
            let name = file.facts.name(name);
            if self.stubs.has(sort, name) && !self.stubs.has(Sort::Through, name) {
                let path = self.source_of(file, id);
                self.add(sort, name, path);
                if sort == Sort::Definition {
                    return;
                }
            }
        }
        self.follow(file, id, sort, Self::named);
    }

    /// A value, whose own name tells nothing.
    fn value(&mut self, file: &'a SourceFile, id: ExprId, sort: Sort) {
        self.follow(file, id, sort, Self::value);
    }

    /// `same` goes on with what stands for the expression.
    fn follow(
        &mut self,
        file: &'a SourceFile,
        id: ExprId,
        sort: Sort,
        same: fn(&mut Self, &'a SourceFile, ExprId, Sort),
    ) {
        if !id.is_known() || !self.linker.reader.allows(MAX_STEPS, self.steps) {
            return;
        }
        let (facts, stubs) = (&*file.facts, self.stubs);
        let is = |sort, id| stubs.has(sort, last_name(facts, id));
        self.steps += 1;
        match *facts.expr(id) {
            Expr::Call { callee: of, ref arguments }
            | Expr::Instance { of, ref arguments }
            | Expr::Applied { of, ref arguments } => match arguments[..] {
                [first, ..] if is(Sort::Maker, of) => self.named(file, first, Sort::Definition),
                [first, ..] if is(Sort::Wrapper, of) => self.named(file, first, sort),
                [_, second, ..] if is(Sort::Credentials, second) && !is(sort, of) => {
                    self.named(file, of, Sort::Definition)
                }
                _ => self.named(file, of, sort),
            },
            // Several alternatives share the steps, so that shared parts cannot multiply the work.
            Expr::Union(ref items) | Expr::FirstKnown(ref items) => {
                return items.iter().for_each(|&item| same(self, file, item, sort));
            }
            Expr::ClassOf(of)
            | Expr::Unwrap { of, .. }
            | Expr::Element { of, index: 0 }
            | Expr::Without { of, .. }
            | Expr::Narrowed { of, .. }
            | Expr::Keyword { value: of, .. } => same(self, file, of, sort),
            Expr::Member { of, .. } if is(Sort::Through, id) => self.named(file, of, sort),
            Expr::Decl(decl) | Expr::Super(decl) => {
                let decl = self.linker.reader.decl(file, decl);
                self.declaration(decl, sort);
            }
            Expr::Name { .. } | Expr::Member { .. } | Expr::Injected { .. } => {
                match self.linker.lookup(file, id).decls().first() {
                    Some(&class) if class.kind().is_class() => self.class(class, sort),
                    Some(&decl) => self.declaration(decl, sort),
                    None => {
                        if sort == Sort::Client {
                            self.add(Sort::Absent, last_name(facts, id), "");
                        }
                        if let Some(imported) = self.import_of(file, id) {
                            same(self, file, imported, sort);
                        }
                    }
                }
            }
            _ => {}
        }
        self.steps -= 1;
    }

    /// What a name is imported as another name for.
    fn import_of(&mut self, file: &'a SourceFile, id: ExprId) -> Option<ExprId> {
        let Expr::Name { name, .. } = *file.facts.expr(id) else { return None };
        let namesakes = self.linker.reader.named(file, file.facts.name(name));
        namesakes.iter().find(|decl| decl.kind() == DeclKind::Alias).map(|it| it.decl().value)
    }

    /// The path of the file or the module that a name comes from, if that can be told.
    fn source_of(&mut self, file: &'a SourceFile, mut id: ExprId) -> &'a str {
        for _ in 0..MAX_STEPS.most {
            id = match (self.linker.lookup(file, id), file.facts.expr(id)) {
                (Lookup::Found(found), _) => return &found.decls[0].file.path,
                (Lookup::Value(Ty::External { path, .. }), _) if !path.is_empty() => return path,
                (_, &Expr::Module(index)) => {
                    return file.facts.name(file.facts.specifiers[index as usize]);
                }
                (_, &Expr::Member { of, .. }) => of,
                _ if let Some(imported) = self.import_of(file, id) => imported,
                _ => break,
            }
        }
        ""
    }
}
