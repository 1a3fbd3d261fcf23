//! What a call returns, and what it expects of its arguments.

use smallvec::SmallVec;

use super::generics::{BindingList, bound};
use super::{Bindings, Found};
use crate::facts::{
    DeclFlags, DeclKind, Expr, ExprId, Parameter, ParameterFlags, RECEIVER_INDEX, Space, TRAILING,
};
use crate::link::policy::{Callable, EnumValues, Externals, Generics, Members, Scope, intrinsic};
use crate::link::{DeclRef, Linker, Lookup, SourceFile, Ty};

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub file: &'a SourceFile,
    pub exprs: &'a [ExprId],
}

impl<'a> Arguments<'a> {
    /// Without the receiver, if the call passes one.
    pub fn for_callee(self, callee: DeclRef<'a>, is_unbound: bool) -> Self {
        let passes_receiver =
            is_unbound && callee.has(DeclFlags::RECEIVER) && !callee.has(DeclFlags::CLASS_METHOD);
        Self { exprs: self.exprs.get(usize::from(passes_receiver)..).unwrap_or_default(), ..self }
    }

    /// The parameter that the argument at `index` goes to.
    pub fn parameter(self, callee: DeclRef<'a>, index: usize) -> Option<&'a Parameter> {
        let parameters = &callee.decl().parameters;
        let with = |flag| parameters.iter().find(|parameter| parameter.flags.contains(flag));
        if let Expr::Keyword { name, .. } = *self.file.facts.expr(*self.exprs.get(index)?) {
            if self.is_trailing(index) {
                let later = (index + 1..self.exprs.len()).count();
                return parameters.iter().rev().nth(later);
            }
            let named = parameters.iter().find(|parameter| {
                callee.file.facts.name(parameter.name) == self.file.facts.name(name)
            });
            return named.or_else(|| with(ParameterFlags::KEYWORD_REST));
        }
        // Where a label must be written, arguments with and without one can alternate.
        let is_labelled =
            |parameter: &&Parameter| parameter.flags.contains(ParameterFlags::KEYWORD_ONLY);
        let is_keyword =
            |&&argument: &&ExprId| matches!(self.file.facts.expr(argument), Expr::Keyword { .. });
        let labelled = if with(ParameterFlags::KEYWORD_ONLY).is_some() {
            self.exprs[..index].iter().filter(is_keyword).count()
        } else {
            0
        };
        let is_single = |parameter: &&Parameter| {
            !parameter.flags.intersects(ParameterFlags::REST | ParameterFlags::KEYWORD_REST)
        };
        let mut positional =
            parameters.iter().take_while(is_single).filter(|parameter| !is_labelled(parameter));
        positional.nth(index - labelled).or_else(|| with(ParameterFlags::REST))
    }

    fn is_trailing(self, index: usize) -> bool {
        matches!(*self.file.facts.expr(self.exprs[index]), Expr::Keyword { name, .. } if self.file.facts.name(name) == TRAILING)
    }

    pub fn is_lambda(self, index: usize) -> bool {
        let mut expr = self.file.facts.expr(self.exprs[index]);
        if let Expr::Keyword { value, .. } = *expr {
            expr = self.file.facts.expr(value);
        }
        matches!(*expr, Expr::Decl(id) if !self.file.facts.decl(id).is_tracked() && self.file.facts.decl(id).kind == DeclKind::Function)
    }
}

impl<'a> Linker<'a> {
    pub(in crate::link) fn call(&mut self, callee: Ty<'a>, arguments: Arguments<'a>) -> Ty<'a> {
        self.guarded(Ty::Unknown, |this| match callee {
            Ty::Unknown | Ty::Nothing => callee,
            Ty::Union(_) => this.each(callee, |this, callee| this.call(callee, arguments)),
            Ty::Class(&instance) => {
                this.each(instance, |this, instance| this.construct(instance, arguments))
            }
            Ty::External { path, carries } => {
                let externals = this.semantics.types.externals;
                let is_class = externals != Externals::CapitalisedExports
                    && callee.name().starts_with(char::is_uppercase);
                if !is_class && (carries || this.is_untyped(path)) {
                    return Ty::Unknown;
                }
                let carries = carries
                    || arguments.exprs.iter().any(|&argument| {
                        let argument = this.type_of(arguments.file, argument);
                        this.may_carry(argument)
                    });
                match (is_class, carries) {
                    (true, _) => {
                        Ty::External { path, carries: carries && externals == Externals::Modules }
                    }
                    (false, true) => Ty::Unknown,
                    (false, false) => Ty::OPAQUE,
                }
            }
            // A case of an enum is made like an instance.
            Ty::Instance(class, _)
                if class.kind() == DeclKind::Enum
                    && this.semantics.types.enum_values == EnumValues::Cases =>
            {
                callee
            }
            _ => this
                .as_function(callee)
                .map_or(Ty::Unknown, |function| this.result(function, arguments)),
        })
    }

    fn result(&mut self, function: Found<'a>, arguments: Arguments<'a>) -> Ty<'a> {
        let chosen = self.choose(function, arguments);
        let Some(&callee) = chosen.decls.first() else { return Ty::Unknown };
        let declared = self.declared_type(callee);
        // Overloads that cannot be told apart often agree on their result.
        if chosen.is_ambiguous
            && chosen.decls.iter().any(|&other| self.declared_type(other).name() != declared.name())
        {
            return Ty::Unknown;
        }
        if !declared.is_known() && callee.decl().is_symbol() && self.has_assigned_members(callee) {
            return Ty::Instance(callee, &[]);
        }
        if !self.is_generic(declared, 6) {
            return self.substitute(declared, function.bindings);
        }
        let bindings = self.infer(callee, function, arguments, None);
        match (self.substitute(declared, bindings), &chosen.decls[1..]) {
            // The arguments do not have the shape that this signature asks for.
            (Ty::Unknown, later @ [_, ..]) if callee.has(DeclFlags::OVERLOAD) => {
                self.result(Found { decls: self.slice(later), ..function }, arguments)
            }
            (result, _) => result,
        }
    }

    /// The bindings of a call. With `until`, those that hold before that argument is known.
    fn infer(
        &mut self,
        callee: DeclRef<'a>,
        function: Found<'a>,
        arguments: Arguments<'a>,
        until: Option<usize>,
    ) -> Bindings<'a> {
        let mut bindings = BindingList::from_slice(function.bindings);
        let own = arguments.for_callee(callee, function.is_unbound);
        let skipped = arguments.exprs.len() - own.exprs.len();
        if skipped == 1 && callee.parent().kind() == DeclKind::Impl {
            let (pattern, receiver) = (
                self.type_of(callee.file, callee.parent().decl().annotation),
                self.type_of(arguments.file, arguments.exprs[0]),
            );
            self.unify(pattern, receiver, &mut bindings);
        }
        // A lambda may need the generics that the other arguments bind, so lambdas come last.
        for lambdas in [false, true] {
            for index in (0..own.exprs.len()).filter(|&index| own.is_lambda(index) == lambdas) {
                if until.is_some_and(|until| {
                    index + skipped == until || (lambdas && index + skipped > until)
                }) {
                    continue;
                }
                let Some(parameter) = own.parameter(callee, index) else { continue };
                let pattern = self.type_of(callee.file, parameter.annotation);
                if self.is_generic(pattern, 6) {
                    let actual = self.type_of(own.file, own.exprs[index]);
                    self.unify(pattern, actual, &mut bindings);
                }
            }
        }
        let block = Some(callee.parent()).filter(|parent| parent.kind() == DeclKind::Impl);
        for generic in callee.generics().chain(block.into_iter().flat_map(DeclRef::generics)) {
            if bound(&bindings, generic).is_none() {
                self.bind_default(generic, &mut bindings);
            }
        }
        self.slice(&bindings)
    }

    fn construct(&mut self, instance: Ty<'a>, arguments: Arguments<'a>) -> Ty<'a> {
        let Ty::Instance(class, written) = instance else { return instance };
        let owner = if class.has(DeclFlags::VARIANT) { self.reader.parent(class) } else { class };
        let generics = self.generics_of(owner);
        if generics.iter().all(|&generic| bound(written, generic).is_some_and(Ty::is_known)) {
            return Ty::Instance(owner, written);
        }
        let mut inferred = BindingList::from_slice(written);
        if let Lookup::Found(constructors) = self.constructors(class, written)
            && let Some(&constructor) = self.choose(constructors, arguments).decls.first()
        {
            inferred.extend_from_slice(self.infer(constructor, constructors, arguments, None));
        }
        let mut bindings = BindingList::new();
        for generic in generics {
            match bound(&inferred, generic) {
                Some(value) => bindings.push((generic, value)),
                None => self.bind_default(generic, &mut bindings),
            }
        }
        Ty::Instance(owner, self.slice(&bindings))
    }

    /// The functions that run when a value of this type is called.
    pub(in crate::link) fn as_function(&mut self, ty: Ty<'a>) -> Option<Found<'a>> {
        self.guarded(None, |this| match ty {
            Ty::Function(found) => Some(*found),
            Ty::Union(items) => items.iter().find_map(|&item| this.as_function(item)),
            Ty::Generic(generic) => {
                this.bounds(generic).into_iter().find_map(|bound| this.as_function(bound))
            }
            Ty::Class(&Ty::Instance(class, bindings)) => match this.constructors(class, bindings) {
                Lookup::Found(found) => Some(found),
                _ => None,
            },
            Ty::Module(module) => {
                let whole = this.whole_module(module, true);
                let whole = this.value_of(whole, Space::Callee);
                this.as_function(whole)
            }
            Ty::Instance(class, bindings) => this.callable_instance(class, bindings),
            _ => None,
        })
    }

    fn callable_instance(
        &mut self,
        class: DeclRef<'a>,
        bindings: Bindings<'a>,
    ) -> Option<Found<'a>> {
        let instance = Ty::Instance(class, bindings);
        if class.has(DeclFlags::DELEGATE) {
            return Some(Found {
                decls: self.slice(&[class]),
                bindings,
                is_unbound: false,
                is_exact: false,
            });
        }
        let callable = self.semantics.calls.callable;
        match (callable, class.kind()) {
            (Callable::SingleMethod | Callable::SingleMethodOr(_), DeclKind::Interface) => {
                return self.single_method(class, bindings);
            }
            (Callable::SingleMethod, _) => return None,
            _ => {}
        }
        let is_wrapped = |ty| matches!(ty, Ty::Function(_) | Ty::Generic(_));
        if let Some(ancestor) = self.lineage(class).iter().find(|ancestor| is_wrapped(ancestor.ty))
        {
            let underlying = self.substitute(ancestor.ty, bindings);
            return self.as_function(underlying);
        }
        let operator = callable
            .member()
            .map_or(Lookup::Missing, |name| self.member(class.file, instance, name, Space::Callee));
        if class.has(DeclFlags::SINGLETON)
            && !operator.is_found()
            && let Some(companion) = self.companion(class)
        {
            let class = self.class(Ty::Instance(companion, &[]));
            return self.as_function(class);
        }
        if self.semantics.members == Members::Traits {
            return self.deref(instance).and_then(|target| self.as_function(target));
        }
        match operator {
            Lookup::Found(found) if found.decls[0].kind() == DeclKind::Function => Some(found),
            _ => None,
        }
    }

    /// The method of an interface that a lambda stands for.
    fn single_method(
        &mut self,
        interface: DeclRef<'a>,
        bindings: Bindings<'a>,
    ) -> Option<Found<'a>> {
        let is_abstract = |method: DeclRef| !method.has(DeclFlags::HAS_BODY | DeclFlags::STATIC);
        let (method, inherited) =
            self.method_set(interface).into_iter().find(|&(method, _)| is_abstract(method))?;
        match self.substitute(self.function(&[method], inherited), bindings) {
            Ty::Function(found) => Some(*found),
            _ => None,
        }
    }

    pub(in crate::link) fn expected_argument(
        &mut self,
        file: &'a SourceFile,
        call: ExprId,
        index: usize,
    ) -> Ty<'a> {
        let (call, result) = match *file.facts.expr(call) {
            Expr::Narrowed { of, to } => (of, self.type_of(file, to)),
            _ => (call, Ty::Unknown),
        };
        let (callee, arguments) = match file.facts.expr(call) {
            Expr::Call { callee, arguments } => {
                (self.type_of(file, *callee), Arguments { file, exprs: arguments })
            }
            _ => match self.operation(file, call) {
                Some(operation) => {
                    (Ty::Function(self.arena.alloc(operation.found)), operation.arguments)
                }
                None => return Ty::Unknown,
            },
        };
        if let Ty::External { path, .. } = callee {
            // What a library passes to a callback is its own, unless it was given something of ours.
            let others: SmallVec<[_; 4]> = (0..arguments.exprs.len())
                .filter(|&other| other != index && !arguments.is_lambda(other))
                .collect();
            let carries = self.may_carry(callee)
                || self.is_untyped(path)
                || others.into_iter().any(|other| {
                    let other = self.type_of(file, arguments.exprs[other]);
                    self.may_carry(other)
                });
            return if carries { Ty::Unknown } else { Ty::OPAQUE };
        }
        let Some(function) = self.as_function(callee) else {
            // A struct without a constructor takes its fields by name.
            let (Ty::Class(&instance), Some(&Expr::Keyword { name, .. })) =
                (callee, arguments.exprs.get(index).map(|&own| file.facts.expr(own)))
            else {
                return Ty::Unknown;
            };
            let field = self.member(file, instance, file.facts.name(name), Space::Value);
            return self.value_of(field, Space::Value);
        };
        let Some(&callee) = self.choose(function, arguments).decls.first() else {
            return Ty::Unknown;
        };
        let function = self.expecting(callee, function, result);
        let own = arguments.for_callee(callee, function.is_unbound);
        let position = index.checked_sub(arguments.exprs.len() - own.exprs.len());
        let Some(parameter) = position.and_then(|position| own.parameter(callee, position)) else {
            return Ty::Unknown;
        };
        let mut expected = self.type_of(callee.file, parameter.annotation);
        if let Ty::Generic(generic) = expected
            && bound(function.bindings, generic).is_none_or(|known| known == Ty::Unknown)
        {
            let bounds = self.bounds(generic);
            expected = self.union(bounds);
        }
        let bindings = if callee.decl().generics.is_empty() && !self.may_be_inferred(function) {
            function.bindings
        } else {
            self.infer(callee, function, arguments, Some(index))
        };
        self.substitute(expected, bindings)
    }

    /// The function with the generics bound that follow from its having to return `result`.
    fn expecting(&mut self, callee: DeclRef<'a>, function: Found<'a>, result: Ty<'a>) -> Found<'a> {
        if !result.is_known() || !callee.decl().annotation.is_present() {
            return function;
        }
        let (declared, mut bindings) =
            (self.declared_type(callee), BindingList::from_slice(function.bindings));
        self.unify(declared, result, &mut bindings);
        Found { bindings: self.slice(&bindings), ..function }
    }

    /// A function may have generics that it does not list, and a constructor binds its class's.
    fn may_be_inferred(&self, function: Found<'a>) -> bool {
        self.semantics.types.generics == Generics::Mentioned
            || function.is_unbound
            || function.decls[0].has(DeclFlags::CONSTRUCTOR)
    }

    pub(in crate::link) fn parameter_type(&mut self, function: Ty<'a>, index: usize) -> Ty<'a> {
        match function {
            Ty::Instance(block, &[(_, receiver)]) if block.name() == intrinsic::EVALUATED => {
                return receiver;
            }
            // Hardly any block runs with another receiver.
            _ if index == RECEIVER_INDEX as usize && self.semantics.scope == Scope::Messages => {
                return Ty::Nothing;
            }
            Ty::External { carries: false, .. } => return Ty::OPAQUE,
            _ => {}
        }
        let Some(function) = self.as_function(function) else { return Ty::Unknown };
        let callee = function.decls[0];
        if index == RECEIVER_INDEX as usize {
            let Some(receiver) = self.implicit_receiver(callee, Space::Value) else {
                return Ty::Nothing;
            };
            return self.substitute(receiver, function.bindings);
        }
        let parameters = &callee.decl().parameters;
        let rest =
            parameters.last().filter(|parameter| parameter.flags.contains(ParameterFlags::REST));
        let Some(parameter) = parameters.get(index).or(rest) else { return Ty::Unknown };
        let declared = self.type_of(callee.file, parameter.annotation);
        self.substitute(declared, function.bindings)
    }
}
