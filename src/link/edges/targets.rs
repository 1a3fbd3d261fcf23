//! Narrows what a site names to the symbols that get its edges.

use super::Writer;
use crate::facts::{DeclFlags, DeclKind, Site, Space};
use crate::link::overloads::{Lambdas, takes};
use crate::link::policy::{BaseList, Callable, Construction, Overloads};
use crate::link::reads::reader::Decls;
use crate::link::types::Found;
use crate::link::types::calls::Arguments;
use crate::link::{DeclRef, EdgeKind, Lookup, Outcome, Ty};

impl<'a> Writer<'a> {
    pub(in crate::link) fn found(
        &mut self,
        site: &Site,
        mut kind: EdgeKind,
        found: Found<'a>,
        arguments: Option<Arguments<'a>>,
    ) {
        let mut targets = Decls::from_slice(found.decls);
        let semantics = self.file.semantics;
        if let Some(arguments) = arguments.filter(|_| {
            !matches!(semantics.overloads, Overloads::InOrder { .. })
                && targets[0].kind() == DeclKind::Function
        }) {
            let chosen = self.linker.choose_by(found, arguments, Lambdas::Results);
            let is_standard = chosen
                .decls
                .iter()
                .all(|decl| decl.file.is_prelude() && !decl.has(DeclFlags::CONSTRUCTOR));
            let is_elsewhere = is_standard
                || match semantics.overloads {
                    Overloads::ByImplementation => {
                        self.is_conversion_from_elsewhere(found, arguments)
                    }
                    _ => self.is_inherited_from_elsewhere(found, arguments),
                };
            if is_elsewhere {
                return;
            }
            if chosen.is_ambiguous {
                return self.unresolved(site, kind, Outcome::Guess);
            }
            targets = chosen.decls;
        }
        if kind == EdgeKind::Calls && semantics.namespaces.overlap() {
            self.add_constructed(&mut targets, found, arguments);
        }
        targets = self.linker.definitions(&targets);
        if targets.is_empty() {
            return;
        }
        let owner = self.file.facts.decl(site.owner);
        if kind == EdgeKind::Extends
            && semantics.inheritance.bases == BaseList::Mixed
            && targets[0].kind() == DeclKind::Interface
            && owner.kind != DeclKind::Interface
        {
            kind = EdgeKind::Implements;
        }
        // A module, a setter or a type of the same name is not what a use of the value means.
        let is_weak = |decl: &DeclRef| {
            decl.has(DeclFlags::SETTER)
                || (kind == EdgeKind::Calls
                    && matches!(decl.kind(), DeclKind::Module | DeclKind::Interface))
        };
        if !targets.iter().all(is_weak)
            && (kind == EdgeKind::Calls || !targets[0].has(DeclFlags::PROPERTY))
        {
            targets.retain(|decl| !is_weak(decl));
        }
        targets.retain(|decl| decl.is_in_graph() && decl.kind() != DeclKind::File);
        let Some(&first) = targets.first() else {
            if kind == EdgeKind::Calls && found.decls[0].kind() == DeclKind::Variable {
                let value = self.linker.value_of(Lookup::Found(found), Space::Callee);
                self.called_value(site, value, arguments);
            }
            return;
        };
        match arguments {
            Some(arguments) if first.kind() == DeclKind::Variable => {
                let value = self.linker.value_of(Lookup::Found(found), Space::Callee);
                self.call_instance(site, value, arguments);
            }
            Some(_) if first.kind().is_class() => self.destroy(site, first),
            _ => {}
        }
        let is_conversion = matches!(semantics.construction, Construction::Explicit)
            && arguments.is_some()
            && first.kind().names_a_type()
            && !found.decls[0].has(DeclFlags::CONSTRUCTOR);
        if is_conversion {
            kind = EdgeKind::References;
        }
        let outcome = if found.is_exact { Outcome::Exact } else { Outcome::Inferred };
        for target in targets {
            self.edge(site, kind, outcome, target);
        }
    }

    /// What else a construction runs, where a class is not all that its name says.
    fn add_constructed(
        &mut self,
        targets: &mut Decls<'a>,
        found: Found<'a>,
        arguments: Option<Arguments<'a>>,
    ) {
        let (first, semantics) = (targets[0], self.file.semantics);
        let Some(arguments) = arguments else { return };
        if first.has(DeclFlags::CONSTRUCTOR) && first.file.is_prelude() {
            // A constructor that every class inherits stands for the class.
            let receivers = found
                .bindings
                .iter()
                .filter(|binding| binding.0 == first.parent() && found.is_unbound);
            targets.extend(receivers.filter_map(|binding| {
                if let Ty::Instance(class, _) | Ty::Generic(class) = binding.1 {
                    Some(class)
                } else {
                    None
                }
            }));
        } else if first.has(DeclFlags::SINGLETON) {
            if let Some(function) = self.linker.as_function(Ty::Instance(first, &[])) {
                let chosen = self.linker.choose(function, arguments);
                let class = |decl: DeclRef<'a>| {
                    if decl.has(DeclFlags::CONSTRUCTOR) { decl.parent() } else { decl }
                };
                if !chosen.is_ambiguous {
                    *targets = chosen.decls.into_iter().map(class).collect();
                }
            }
        } else if first.kind().is_class()
            && semantics.members.are_open()
            && let Lookup::Found(constructors) = self.linker.constructors(first, &[])
        {
            // A class leads to the constructors in its body, but not to those outside it.
            let chosen = self.linker.choose(constructors, arguments);
            let defined = self.linker.definitions(&chosen.decls);
            let is_sure =
                !chosen.is_ambiguous && chosen.decls.iter().any(|&decl| takes(decl, arguments));
            let is_detached = |decl: &DeclRef| is_sure && decl.parent().kind() == DeclKind::Impl;
            targets.extend(defined.into_iter().filter(is_detached));
        }
    }

    pub(in crate::link) fn is_component(&self, module: DeclRef) -> bool {
        module.kind() == DeclKind::File && module.file.semantics.modules.is_component(module.file)
    }

    /// A call that no overload here takes goes to one in a base class from outside.
    fn is_inherited_from_elsewhere(&mut self, found: Found<'a>, arguments: Arguments<'a>) -> bool {
        let is_foreign = |ty: Ty| !matches!(ty, Ty::Instance(class, _) if !class.file.is_prelude());
        !found.decls.iter().any(|&decl| takes(decl, arguments.for_callee(decl, found.is_unbound)))
            && (found.decls[0].has(DeclFlags::EXTENSION)
                || match self.linker.owner_of(found.decls[0]) {
                    Ty::Generic(class) => {
                        class.file.is_prelude()
                            || self
                                .linker
                                .lineage(class)
                                .iter()
                                .any(|ancestor| is_foreign(ancestor.ty))
                    }
                    _ => true,
                })
    }

    /// `Type::from(x)` and the like also have implementations that the repository does not hold.
    fn is_conversion_from_elsewhere(&mut self, found: Found<'a>, arguments: Arguments<'a>) -> bool {
        let block = found.decls[0].parent();
        if block.kind() != DeclKind::Impl || block.decl().bases.is_empty() {
            return false;
        }
        let is_foreign = |ty: Ty| !matches!(ty.alternatives()[0], Ty::Instance(class, _) if !class.file.is_prelude());
        let (owner, implemented) = (
            self.linker.type_of(block.file, block.decl().annotation),
            self.linker.type_of(block.file, block.decl().bases[0]),
        );
        is_foreign(owner)
            && is_foreign(implemented)
            && !found.decls.iter().any(|&decl| {
                self.linker.rate(decl, found, arguments).is_some_and(|(_, is_sure)| is_sure)
            })
    }

    /// A call of a local or of a field of a literal goes to the function that it holds.
    pub(in crate::link) fn called_value(
        &mut self,
        site: &Site,
        value: Ty<'a>,
        arguments: Option<Arguments<'a>>,
    ) {
        // Calling what may be a lambda is no call of the method that it stands for.
        let takes_lambdas = matches!(
            self.file.semantics.calls.callable,
            Callable::SingleMethod | Callable::SingleMethodOr(_)
        );
        for &value in value.alternatives() {
            let decls = match value {
                Ty::Function(found) => found.decls,
                Ty::Class(Ty::Instance(class, _) | Ty::Generic(class)) => {
                    std::slice::from_ref(class)
                }
                Ty::Module(module) if self.is_component(module) => {
                    self.edge(site, EdgeKind::Calls, Outcome::Exact, module);
                    continue;
                }
                Ty::Module(module) => self.linker.whole_module(module, true).decls(),
                Ty::Instance(..) | Ty::Generic(_) if arguments.is_some() && !takes_lambdas => {
                    self.linker.as_function(value).map_or(&[][..], |found| found.decls)
                }
                _ if let Some(arguments) = arguments => {
                    self.call_instance(site, value, arguments);
                    continue;
                }
                _ => &[],
            };
            for &target in
                decls.iter().filter(|decl| decl.is_in_graph() && !decl.has(DeclFlags::DELEGATE))
            {
                self.edge(site, EdgeKind::Calls, Outcome::Inferred, target);
            }
        }
    }
}
