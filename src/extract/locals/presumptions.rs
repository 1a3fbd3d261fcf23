//! What a variable is taken for where no type is written: what its own file passes to it, or else
//! the class that it is named after. Neither rules another type out.

use rustc_hash::FxHashMap;

use crate::extract::conventions::Untyped;
use crate::extract::lowering::Lowering;
use crate::extract::pascal_case;
use crate::facts::{DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, Space};

/// A shorter name is an abbreviation.
const MIN_CLASS_NAME: usize = 3;
/// A parameter is known by the first calls.
const MAX_ARGUMENTS: usize = 4;

impl Lowering<'_> {
    /// What the last parameter of the current function is worth, with `known` coming first.
    pub fn presume_parameter(&mut self, known: ExprId, name: NameId) -> ExprId {
        if self.conventions.untyped == Untyped::Unknown {
            return known;
        }
        let (function, slot) = (self.frame.decl, self.push(Expr::Union(Box::default())));
        let position = self.current().parameters.len() - 1;
        self.argument_slots.insert((function, position), slot);
        let passed = self.push(Expr::Presumed(slot));
        let known = self.push(Expr::FirstKnown([known, passed].into()));
        self.presume_by_name(known, name)
    }

    pub fn presume_by_name(&mut self, known: ExprId, name: NameId) -> ExprId {
        let is_plain =
            matches!(self.exprs[known.index()], Expr::Builtin { .. } | Expr::Instance { .. });
        let written = self.names.get(name).trim_start_matches(['@', '_']);
        if self.conventions.untyped == Untyped::Unknown
            || is_plain
            || written.len() < MIN_CLASS_NAME
        {
            return known;
        }
        // An `inner_context` is a context, unless there is a class for it.
        let whole = pascal_case(written);
        let last =
            whole.rfind(char::is_uppercase).filter(|&at| at > 0).map(|at| whole[at..].to_owned());
        let mut guesses = vec![known];
        for class in [whole].into_iter().chain(last) {
            let name = self.names.intern(class);
            let of =
                self.push(Expr::Name { name, space: Space::Type, scope: self.frame.lookup_scope });
            let instance = self.push(Expr::Instance { of, arguments: Box::default() });
            guesses.push(self.push(Expr::Presumed(instance)));
        }
        self.push(Expr::FirstKnown(guesses.into()))
    }

    /// Gives parameters the arguments of the calls that plainly mean their function.
    pub fn pass_arguments(&mut self) {
        if self.argument_slots.is_empty() {
            return;
        }
        // A name that several functions have means none. A class stands for its constructor.
        let mut functions: FxHashMap<NameId, Option<DeclId>> = FxHashMap::default();
        for (index, decl) in
            self.decls.iter().enumerate().filter(|it| it.1.kind == DeclKind::Function)
        {
            let is_constructor = decl.flags.contains(DeclFlags::CONSTRUCTOR);
            let name =
                if is_constructor { self.decls[decl.parent.index()].name } else { decl.name };
            functions.entry(name).and_modify(|it| *it = None).or_insert(Some(DeclId::new(index)));
        }
        for index in 0..self.exprs.len() {
            let Expr::Call { callee, arguments } = &self.exprs[index] else { continue };
            let named = self.own_name(*callee).and_then(|name| *functions.get(&name)?);
            let Some(function) = named else { continue };
            for (position, &argument) in arguments.clone().iter().enumerate() {
                match self.exprs[argument.index()] {
                    Expr::Keyword { .. } | Expr::Spread(_) => break,
                    Expr::Builtin { .. } | Expr::Unknown | Expr::Nothing => continue,
                    _ => {}
                }
                if let Some(slot) = self.argument_slots.get(&(function, position))
                    && let Expr::Union(values) = &mut self.exprs[slot.index()]
                    && values.len() < MAX_ARGUMENTS
                {
                    *values = values.iter().copied().chain([argument]).collect();
                }
            }
        }
    }

    /// The name of what is called with no object, or on `this`.
    fn own_name(&self, callee: ExprId) -> Option<NameId> {
        match self.exprs[self.named_part(callee).index()] {
            Expr::Name { name, .. } => Some(name),
            Expr::Decl(id) | Expr::This(id) => Some(self.decls[id.index()].name),
            Expr::Member { of, name, .. } => {
                matches!(self.exprs[self.named_part(of).index()], Expr::This(_)).then_some(name)
            }
            _ => None,
        }
        .filter(|&name| name != NameId::EMPTY)
    }
}
