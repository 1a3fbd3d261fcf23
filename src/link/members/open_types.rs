//! Types that are declared in several places: parts, extensions, and prototypes with definitions.

use smallvec::SmallVec;

use super::Request;
use crate::facts::{DeclFlags, DeclKind, Detail, ParameterFlags, Space};
use crate::link::names::namespaces::is_named_after;

use crate::link::reads::reader::{Decls, drop_repeats};
use crate::link::types::generics::BindingList;
use crate::link::{DeclRef, Key, Linker, Ty};

/// The steps that one target of a use is worth. They are looked up once, but kept for each use.
const WORK_PER_TARGET: usize = 8;

impl<'a> Linker<'a> {
    pub(in crate::link) fn is_same_type(&mut self, one: DeclRef<'a>, other: DeclRef<'a>) -> bool {
        one == other
            || (one.has(DeclFlags::PARTIAL)
                && other.has(DeclFlags::PARTIAL)
                && one.key().qualified_name() == other.key().qualified_name()
                && one.decl().generics.len() == other.decl().generics.len()
                && self.namespace_of(one) == self.namespace_of(other))
    }

    /// One part stands for its type: the one in the file of that name, or else one with bases.
    pub(in crate::link) fn keep_main_part(&mut self, decls: &mut Decls<'a>) {
        if decls.len() < 2 || !decls.iter().all(|decl| decl.has(DeclFlags::PARTIAL)) {
            return;
        }
        decls.sort_by_key(|&part| {
            (
                !is_named_after(&part.file.path, part.name()),
                part.decl().bases.is_empty(),
                part.file.path.len(),
                &part.file.path,
                part.id,
            )
        });
        let parts = std::mem::take(decls);
        for part in parts {
            if !decls.iter().any(|&kept| self.is_same_type(kept, part)) {
                decls.push(part);
            }
        }
    }

    /// The type that a member is one of.
    pub(in crate::link) fn owner_of(&mut self, member: DeclRef<'a>) -> Ty<'a> {
        let parent = self.reader.parent(member);
        self.own_type(parent)
    }

    /// A type as it is seen from inside it, or from inside an `impl` for it.
    pub(in crate::link) fn own_type(&mut self, scope: DeclRef<'a>) -> Ty<'a> {
        if scope.kind() != DeclKind::Impl {
            return Ty::Generic(scope);
        }
        match self.type_of(scope.file, scope.decl().annotation) {
            Ty::Instance(class, _)
                if scope.file.semantics.members.are_open() && class.kind().is_class() =>
            {
                Ty::Generic(class)
            }
            written => written,
        }
    }

    /// The bases that other parts and extensions give a type.
    pub(in crate::link) fn added_bases(&mut self, class: DeclRef<'a>) -> SmallVec<[Ty<'a>; 2]> {
        let mut bases = SmallVec::new();
        let name = self.semantics.case.fold(class.name());
        for file in self.reader.providers(Key::implementation("", &name)) {
            for block in self.reader.adding_bases(file, class.name()) {
                let is_for_class = match self.own_type(block) {
                    Ty::Generic(owner) => block != class && self.is_same_type(owner, class),
                    _ => false,
                };
                let written = block.decl().bases.iter().filter(|_| is_for_class);
                bases.extend(written.map(|&base| self.type_of(file, base)));
            }
        }
        bases
    }

    /// Puts in the place of each prototype the functions that define it, and in that of a
    /// generated member its source.
    pub(in crate::link) fn definitions(&mut self, decls: &[DeclRef<'a>]) -> Decls<'a> {
        let mut all = Decls::new();
        for &decl in decls {
            if decl.has(DeclFlags::GENERATED)
                && let Some(&Detail::Source(source)) = decl.detail()
            {
                all.push(self.reader.decl(decl.file, source));
            } else if !decl.has(DeclFlags::PROTOTYPE) {
                all.push(decl);
            } else if !self.is_out_of_work() {
                all.extend(self.definitions_of(decl));
            }
        }
        self.spend(WORK_PER_TARGET * all.len());
        drop_repeats(&mut all);
        all
    }

    fn definitions_of(&mut self, prototype: DeclRef<'a>) -> Decls<'a> {
        let mut decls = Decls::new();
        if prototype.parent().kind().has_members() {
            let owner = match self.owner_of(prototype) {
                Ty::Generic(class) => Ty::Instance(class, &[]),
                other => other,
            };
            let request = Request::new(self.file, owner, prototype.name(), Space::Any);
            self.add_extensions(owner, request, false, &mut decls, &mut BindingList::new());
        } else {
            decls = self.reader.children_named(prototype.parent(), prototype.name());
            if !decls.iter().any(|decl| decl.decl().is_symbol()) {
                decls = self.defined_beside(prototype);
            }
        }
        decls.retain(|decl| decl.kind() == DeclKind::Function && decl.decl().is_symbol());
        let count = |decl: DeclRef| decl.decl().parameters.len();
        narrow(&mut decls, |decl| count(decl) == count(prototype));
        narrow(&mut decls, |decl| self.has_same_parameters(decl, prototype, &[]));
        let temporaries = |decl: DeclRef<'a>| {
            decl.decl().parameters.iter().map(|it| it.flags.contains(ParameterFlags::TEMPORARY))
        };
        narrow(&mut decls, |decl| temporaries(decl).eq(temporaries(prototype)));
        for flag in [DeclFlags::STATIC, DeclFlags::CONSTANT] {
            narrow(&mut decls, |decl| decl.has(flag) == prototype.has(flag));
        }
        decls
    }

    /// The object that has the name of a class, and stands beside it.
    pub(in crate::link) fn companion(&mut self, class: DeclRef<'a>) -> Option<DeclRef<'a>> {
        let namesakes = self.reader.children_named(class.parent(), class.name());
        namesakes.into_iter().find(|&other| {
            other.has(DeclFlags::SINGLETON) != class.has(DeclFlags::SINGLETON)
                && other.kind().is_class()
        })
    }
}

/// Keeps those that pass, if there is a choice and any does.
fn narrow<'a>(decls: &mut Decls<'a>, mut test: impl FnMut(DeclRef<'a>) -> bool) {
    let passed: Decls =
        decls.iter().copied().filter(|&decl| decls.len() > 1 && test(decl)).collect();
    if !passed.is_empty() {
        *decls = passed;
    }
}
