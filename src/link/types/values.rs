//! The type of an expression, and of a declaration.

use smallvec::SmallVec;

use super::Found;
use super::calls::Arguments;
use super::generics::BindingList;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Space};
use crate::link::overloads::takes;
use crate::link::policy::{Construction, Members, Namespaces, Naming, Parts, TopLevel, intrinsic};
use crate::link::reads::reader::Decls;
use crate::link::trace::{ExprRef, Finding, Question};
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

type Types<'a> = SmallVec<[Ty<'a>; 4]>;
/// Type arguments, each with its name if it is given by name.
pub type TypeArguments<'a> = SmallVec<[(&'a str, Ty<'a>); 2]>;

impl<'a> Linker<'a> {
    pub fn type_of(&mut self, file: &'a SourceFile, id: ExprId) -> Ty<'a> {
        if !id.is_known() {
            return Ty::Unknown;
        }
        self.reader.begin_step(|| Question::Type(ExprRef::new(file, id)));
        let ty = self.memoized(
            |this| &mut this.types,
            (std::ptr::from_ref(file), id),
            Ty::Unknown,
            |this| this.evaluate(file, id),
        );
        self.reader.end_step(|| Finding::Type(ty));
        ty
    }

    fn types_of(&mut self, file: &'a SourceFile, ids: &[ExprId]) -> Types<'a> {
        ids.iter().map(|&id| self.type_of(file, id)).collect()
    }

    fn evaluate(&mut self, file: &'a SourceFile, id: ExprId) -> Ty<'a> {
        let text = |name| file.facts.name(name);
        match *file.facts.expr(id) {
            Expr::Unknown
            | Expr::Handler { .. }
            | Expr::HandOver { .. }
            | Expr::NamedEvent { .. }
            | Expr::Text { .. }
            | Expr::Relayed { .. }
            | Expr::Send { .. }
            | Expr::Serve { .. }
            | Expr::Implementation { .. }
            | Expr::Provided { .. }
            | Expr::Named { .. }
            | Expr::TypedEvent(_) => Ty::Unknown,
            Expr::Nothing => Ty::Nothing,
            Expr::Name { name, space, .. } => match self.lookup(file, id) {
                Lookup::Missing if self.semantics.scope.is_message(text(name)) => Ty::Unknown,
                // A name that nothing declares is built in.
                Lookup::Missing => Ty::external(text(name)),
                lookup => self.value_of(lookup, space),
            },
            Expr::Member { space, .. } => {
                let lookup = self.lookup(file, id);
                self.value_of(lookup, space)
            }
            Expr::Decl(_) | Expr::Module(_) | Expr::Constructor(_) => {
                let lookup = self.lookup(file, id);
                self.value_of(lookup, Space::Any)
            }
            Expr::Either { .. } => {
                let lookup = self.lookup(file, id);
                self.value_of(lookup, Space::Callee)
            }
            Expr::Router { of, .. } => self.type_of(file, of),
            Expr::Injected { .. } => self.injected(file, id),
            Expr::Call { callee, ref arguments } => {
                if let Some(function) = self.invoked(file, callee) {
                    let exprs = arguments.get(1..).unwrap_or_default();
                    return self.call(function, Arguments { file, exprs });
                }
                let callee = self.type_of(file, callee);
                self.call(callee, Arguments { file, exprs: arguments })
            }
            Expr::Operator { .. } => match self.operation(file, id) {
                Some(operation) => {
                    self.call(Ty::Function(self.arena.alloc(operation.found)), operation.arguments)
                }
                None => Ty::Unknown,
            },
            Expr::ReadOnly(of) => self.type_of(file, of),
            Expr::Narrowed { of, to } => self.narrowed(file, of, to),
            Expr::Presumed(class) => self.presumed(file, class),
            Expr::Instance { of, ref arguments } => {
                let arguments = self.type_arguments(file, arguments);
                let lookup = match (self.lookup(file, of), file.facts.expr(of)) {
                    (Lookup::Missing, &Expr::Name { name, .. }) => {
                        Lookup::Value(Ty::external(text(name)))
                    }
                    (lookup, _) => lookup,
                };
                self.instantiate(lookup, &arguments)
            }
            Expr::Builtin { name, ref arguments } => {
                let arguments = self.types_of(file, arguments);
                self.written_builtin(file, text(name), &arguments)
            }
            Expr::This(class) => {
                let scope = self.reader.decl(file, class);
                self.this_type(scope)
            }
            Expr::Super(class) => {
                let scope = self.reader.decl(file, class);
                match self.this_type(scope) {
                    Ty::Generic(class) => Ty::Instance(class, self.slice(&[(class, Ty::Nothing)])),
                    Ty::External { .. } => Ty::OPAQUE,
                    _ => Ty::Unknown,
                }
            }
            Expr::ClassOf(instance) => {
                let instance = self.type_of(file, instance);
                self.class(instance)
            }
            Expr::Applied { of, ref arguments } => {
                let (callee, arguments) =
                    (self.type_of(file, of), self.type_arguments(file, arguments));
                self.apply(callee, &arguments)
            }
            Expr::Keyword { value, .. } | Expr::Spread(value) => self.type_of(file, value),
            Expr::Tuple(ref items) => {
                let items = self.types_of(file, items);
                Ty::Tuple(self.slice(&items))
            }
            Expr::Union(ref items) => {
                let items = self.types_of(file, items);
                let union = self.union(items);
                self.joined(union)
            }
            Expr::FirstKnown(ref items) => self.first_known(file, items),
            Expr::Element { of, index } => {
                let whole = self.type_of(file, of);
                self.each(whole, |this, whole| this.element(file, whole, index as usize))
            }
            Expr::Unwrap { of, name } => {
                let whole = self.type_of(file, of);
                self.each(whole, |this, whole| this.unwrap(file, whole, text(name)))
            }
            Expr::Payload { of, variant, field } => self.payload(file, of, variant, text(field)),
            Expr::Without { of, excluded } => {
                let whole = self.type_of(file, of);
                self.without(whole, file, excluded)
            }
            Expr::Argument { call, index } => self.expected_argument(file, call, index as usize),
            Expr::ParameterOf { function, index } => {
                let function = self.type_of(file, function);
                self.parameter_type(function, index as usize)
            }
        }
    }

    /// Applies `step` to each alternative of a union.
    pub(in crate::link) fn each(
        &mut self,
        ty: Ty<'a>,
        mut step: impl FnMut(&mut Self, Ty<'a>) -> Ty<'a>,
    ) -> Ty<'a> {
        let Ty::Union(items) = ty else { return step(self, ty) };
        let results: Types = items.iter().map(|&item| step(self, item)).collect();
        self.union(results)
    }

    /// A language that shares declarations with the linked one may have types that this lacks.
    fn written_builtin(
        &mut self,
        file: &'a SourceFile,
        name: &'a str,
        arguments: &[Ty<'a>],
    ) -> Ty<'a> {
        match arguments {
            [inner] if name == intrinsic::NULLABLE && !self.is_value_type(*inner) => *inner,
            [inner] if name.starts_with("__") && !file.follows(self.semantics) => {
                Some(self.builtin(name, arguments))
                    .filter(|ty| matches!(ty, Ty::Instance(..)))
                    .unwrap_or(*inner)
            }
            _ => self.builtin(name, arguments),
        }
    }

    fn is_value_type(&self, ty: Ty<'a>) -> bool {
        match ty {
            Ty::Instance(class, _) => matches!(class.kind(), DeclKind::Struct | DeclKind::Enum),
            Ty::Generic(generic) => generic.has(DeclFlags::VALUE_TYPE),
            _ => self.semantics.overloads.scalars().iter().any(|names| names.contains(&ty.name())),
        }
    }

    fn first_known(&mut self, file: &'a SourceFile, items: &[ExprId]) -> Ty<'a> {
        let mut fallback = Ty::Unknown;
        for &item in items {
            match self.type_of(file, item) {
                Ty::Unknown => {}
                weak @ (Ty::Nothing | Ty::External { path: "", .. }) => {
                    fallback = if fallback.is_known() { fallback } else { weak }
                }
                known => return known,
            }
        }
        fallback
    }

    fn type_arguments(&mut self, file: &'a SourceFile, ids: &[ExprId]) -> TypeArguments<'a> {
        let name = |id| {
            if let Expr::Keyword { name, .. } = *file.facts.expr(id) {
                file.facts.name(name)
            } else {
                ""
            }
        };
        ids.iter().map(|&id| (name(id), self.type_of(file, id))).collect()
    }

    pub fn value_of(&mut self, lookup: Lookup<'a>, space: Space) -> Ty<'a> {
        let space = if matches!(space, Space::Generic(_)) { Space::Type } else { space };
        match lookup {
            Lookup::Found(found) => {
                self.guarded(Ty::Unknown, |this| this.value_of_decls(found, space))
            }
            Lookup::Several(lookups) => {
                let values: Types =
                    lookups.iter().map(|&lookup| self.value_of(lookup, space)).collect();
                self.union(values)
            }
            Lookup::Value(ty) => ty,
            Lookup::Unknown | Lookup::Missing => Ty::Unknown,
        }
    }

    fn value_of_decls(&mut self, found: Found<'a>, space: Space) -> Ty<'a> {
        // A value and a type may share a name, and a getter and a setter do.
        let is_weak = |decl: &DeclRef| {
            decl.has(DeclFlags::SETTER)
                || matches!(
                    decl.kind(),
                    DeclKind::Interface | DeclKind::TypeAlias | DeclKind::Module
                )
        };
        let decl = found
            .decls
            .iter()
            .find(|decl| space == Space::Type || !is_weak(decl))
            .map_or(found.decls[0], |decl| *decl);
        let declared = match decl.kind() {
            DeclKind::File | DeclKind::Module => {
                let modules = found.decls.iter().filter(|decl| decl.kind().is_module());
                return self.union(modules.map(|&module| Ty::Module(module)));
            }
            DeclKind::Function if decl.has(DeclFlags::PROPERTY) => self.declared_type(decl),
            DeclKind::Function => {
                let functions: Decls = found
                    .decls
                    .iter()
                    .copied()
                    .filter(|decl| decl.kind() == DeclKind::Function)
                    .collect();
                let function = Ty::Function(
                    self.arena.alloc(Found { decls: self.slice(&functions), ..found }),
                );
                let is_call = space == Space::Value
                    && (self.is_called_by_name(&functions) || self.is_foreign_getter(decl));
                return if is_call {
                    self.call(function, Arguments { file: self.prelude, exprs: &[] })
                } else {
                    function
                };
            }
            DeclKind::Record => Ty::Instance(decl, &[]),
            _ if decl.has(DeclFlags::SINGLETON) && space != Space::Type => Ty::Instance(decl, &[]),
            _ if decl.has(DeclFlags::VARIANT) && !decl.has(DeclFlags::HAS_BODY) => {
                Ty::Instance(self.reader.parent(decl), &[])
            }
            // The accessor of a record's component.
            DeclKind::Variable
                if space == Space::Callee
                    && (decl.has(DeclFlags::PROPERTY) || self.is_foreign_property(decl)) =>
            {
                return self.function(&[decl], found.bindings);
            }
            DeclKind::Variable if decl.decl().is_symbol() && self.has_assigned_members(decl) => {
                Ty::Instance(decl, &[])
            }
            DeclKind::Variable => {
                let held = self.variable_type(decl);
                self.through_descriptor(decl, held, found.is_unbound)
            }
            DeclKind::Struct
                if !decl.has(DeclFlags::HAS_BODY)
                    && space != Space::Type
                    && matches!(self.semantics.construction, Construction::Literals) =>
            {
                Ty::Instance(decl, &[])
            }
            DeclKind::TypeAlias => {
                let aliased = self.type_of(decl.file, decl.decl().annotation);
                self.class(aliased)
            }
            DeclKind::Generic => self.class(Ty::Generic(decl)),
            // It may stand for a type of the platform, which others extend by this name.
            DeclKind::Macro
                if self.semantics.members == Members::Open(Parts::Categories)
                    && decl.decl().parameters.is_empty() =>
            {
                Ty::external(decl.name())
            }
            kind if kind.is_class() => {
                let variants = found.decls.iter().filter(|other| {
                    other.kind() == kind
                        && (matches!(self.semantics.top_level, TopLevel::ModuleTree)
                            || kind == DeclKind::Interface)
                });
                let classes = [&decl]
                    .into_iter()
                    .chain(variants)
                    .map(|&class| self.class(Ty::Instance(class, &[])));
                // A namespace of the same name adds static members.
                let namespaces = found.decls.iter().filter(|other| {
                    other.kind() == DeclKind::Module
                        && self.semantics.members == Members::Assigned
                        && space != Space::Type
                });
                return self.union(
                    classes.chain(namespaces.map(|&module| Ty::Module(module))).collect::<Types>(),
                );
            }
            _ => Ty::Unknown,
        };
        self.substitute(declared, found.bindings)
    }

    /// Whether naming one of these functions calls it.
    pub(in crate::link) fn is_called_by_name(&self, functions: &[DeclRef<'a>]) -> bool {
        let none = Arguments { file: self.prelude, exprs: &[] };
        let mut functions = functions.iter().filter(|decl| decl.kind() == DeclKind::Function);
        match self.semantics.calls.naming {
            Naming::Refers => false,
            Naming::CallsNullary => functions.any(|&decl| takes(decl, none)),
            Naming::CallsGetter => {
                functions.any(|&decl| decl.parent().kind().has_members() && takes(decl, none))
            }
            Naming::CallsAlways => functions.next().is_some(),
        }
    }

    /// A method that the linked language reads as a property.
    fn is_foreign_getter(&self, method: DeclRef<'a>) -> bool {
        self.semantics.namespaces.overlap()
            && method.file.semantics.namespaces == Namespaces::Separate
            && method.decl().parameters.is_empty()
    }

    /// A property that the linked language reads with a call.
    fn is_foreign_property(&self, variable: DeclRef<'a>) -> bool {
        self.semantics.namespaces == Namespaces::Separate
            && variable.file.semantics.namespaces.overlap()
    }

    fn variable_type(&mut self, variable: DeclRef<'a>) -> Ty<'a> {
        if variable.parent().kind() == DeclKind::Class
            && !variable.has(DeclFlags::ASSIGNED)
            && !variable.decl().annotation.is_present()
        {
            let class = self.reader.parent(variable);
            if self.derives_from(class, self.semantics.standard.enum_bases) {
                return Ty::Instance(class, &[]);
            }
        }
        let value = self.declared_type(variable);
        self.held_by_class(variable, value)
    }

    pub(in crate::link) fn derives_from(
        &mut self,
        class: DeclRef<'a>,
        external_bases: &[&str],
    ) -> bool {
        let is_listed = |base: Ty| {
            !matches!(base, Ty::Instance(own, _) if !own.file.is_prelude())
                && external_bases.contains(&base.name())
        };
        !external_bases.is_empty()
            && self.lineage(class).iter().any(|ancestor| is_listed(ancestor.ty))
    }

    /// The written type of a variable or a result, or else the inferred one.
    pub(in crate::link) fn declared_type(&mut self, decl: DeclRef<'a>) -> Ty<'a> {
        self.reader.begin_step(|| Question::Declared(decl));
        let ty = self.written_or_inferred(decl);
        self.reader.end_step(|| Finding::Type(ty));
        ty
    }

    fn written_or_inferred(&mut self, decl: DeclRef<'a>) -> Ty<'a> {
        let written = decl.decl().annotation;
        let expr = if written.is_present() { written } else { self.reader.value(decl) };
        if !written.is_present()
            && decl.has(DeclFlags::CONSTRUCTOR)
            && !matches!(self.semantics.construction, Construction::Initialiser(_))
        {
            self.owner_of(decl)
        } else if decl.kind().is_class()
            && !written.is_present()
            && self.semantics.namespaces.overlap()
        {
            self.own_instance(decl)
        } else if expr.is_present() || decl.kind() != DeclKind::Function {
            self.type_of(decl.file, expr)
        } else {
            Ty::Nothing
        }
    }

    /// An instance of the type that a look-up led to.
    pub(in crate::link) fn instantiate(
        &mut self,
        lookup: Lookup<'a>,
        arguments: &[(&'a str, Ty<'a>)],
    ) -> Ty<'a> {
        if let Lookup::Found(found) = lookup {
            let decl = found.decls[0];
            match decl.kind() {
                DeclKind::TypeAlias => {
                    let aliased = self.type_of(decl.file, decl.decl().annotation);
                    let mut bindings = self.bind_arguments(decl, arguments, true);
                    bindings.extend_from_slice(found.bindings);
                    return self.substitute(aliased, self.slice(&bindings));
                }
                DeclKind::Function | DeclKind::Variable if self.has_assigned_members(decl) => {
                    return Ty::Instance(decl, &[]);
                }
                _ if decl.has(DeclFlags::VARIANT) => return Ty::Instance(decl, &[]),
                _ => {}
            }
        }
        let class = self.value_of(lookup, Space::Type);
        self.each(class, |this, class| match class {
            Ty::Class(&Ty::Instance(decl, [])) => {
                let bindings = this.bind_arguments(decl, arguments, true);
                this.settle(Ty::Instance(decl, this.slice(&bindings)))
            }
            Ty::Class(&instance) => instance,
            // A module that is one class stands for that.
            Ty::Module(module)
                if let whole @ Lookup::Found(_) = this.whole_module(module, true) =>
            {
                this.guarded(Ty::Unknown, |this| this.instantiate(whole, arguments))
            }
            // An object is its own type.
            Ty::Instance(object, _) if object.has(DeclFlags::SINGLETON) => class,
            Ty::External { .. } if self.semantics.standard.any_types.contains(&class.name()) => {
                Ty::Unknown
            }
            Ty::External { path, carries } => Ty::External {
                path,
                carries: carries || arguments.iter().any(|argument| this.may_carry(argument.1)),
            },
            Ty::Nothing => Ty::Nothing,
            _ => Ty::Unknown,
        })
    }

    /// The root type says nothing of what an object is, and is kept only to tell overloads apart.
    fn settle(&self, instance: Ty<'a>) -> Ty<'a> {
        let is_root = matches!(instance, Ty::Instance(decl, _) if decl.file.is_prelude() && Some(decl.name()) == self.semantics.standard.root_name());
        if is_root && !self.semantics.overloads.add_up() { Ty::Unknown } else { instance }
    }

    fn apply(&mut self, callee: Ty<'a>, arguments: &[(&'a str, Ty<'a>)]) -> Ty<'a> {
        match callee {
            Ty::Function(found) => {
                let mut bindings = BindingList::new();
                found
                    .decls
                    .iter()
                    .for_each(|&decl| bindings.extend(self.bind_arguments(decl, arguments, false)));
                bindings.extend_from_slice(found.bindings);
                Ty::Function(self.arena.alloc(Found { bindings: self.slice(&bindings), ..*found }))
            }
            _ => {
                let instance = self.instantiate(Lookup::Value(callee), arguments);
                self.class(instance)
            }
        }
    }

    /// Whether a type of the repository may be in it.
    pub(in crate::link) fn may_carry(&self, ty: Ty<'a>) -> bool {
        fn search(ty: Ty, depth: u32) -> bool {
            match ty {
                _ if depth == 0 => true,
                Ty::Nothing => false,
                Ty::External { carries, .. } => carries,
                Ty::Class(&inner) => search(inner, depth - 1),
                Ty::Instance(decl, bindings) if decl.file.is_prelude() => {
                    bindings.iter().any(|binding| search(binding.1, depth - 1))
                }
                Ty::Tuple(items) | Ty::Union(items) => {
                    items.iter().any(|&item| search(item, depth - 1))
                }
                _ => true,
            }
        }
        search(ty, 4)
    }
}
