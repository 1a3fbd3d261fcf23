//! What assignments add once locals are resolved: values for untyped variables, and fields.

use rustc_hash::FxHashMap;

use crate::extract::conventions::AddedMembers;
use crate::extract::declarations::definitions::Draft;
use crate::extract::lowering::Lowering;
use crate::facts::{DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId};
use crate::syntax::NodeId;

/// A store into a name or a member, whose meaning is known once locals are resolved.
pub struct Assignment {
    pub target: ExprId,
    pub node: NodeId,
    pub value: ExprId,
    pub is_annotated: bool,
    /// Whether a store into a member of `this` declares that member.
    pub declares: bool,
}

impl Lowering<'_> {
    /// Gives untyped variables the values that are assigned to them, and declares the fields that
    /// exist only as `self.name = ...`.
    pub fn apply_assignments(&mut self) {
        let mut members: FxHashMap<(DeclId, NameId), DeclId> = FxHashMap::default();
        for index in 1..self.decls.len() {
            let (parent, name) = (self.decls[index].parent, self.decls[index].name);
            let first = *members.entry((parent, name)).or_insert(DeclId::new(index));
            if first.index() != index && self.conventions.locals.are_hoisted() {
                self.merge_reassignment(first, DeclId::new(index));
            }
        }
        // The blocks that give methods to one table stand for it together.
        let mut tables: FxHashMap<NameId, DeclId> = FxHashMap::default();
        for (index, decl) in self.decls.iter().enumerate().skip(1) {
            let block = &self.decls[decl.parent.index()];
            if block.kind == DeclKind::Impl
                && self.conventions.added_members == AddedMembers::Assigned
            {
                members
                    .entry((*tables.entry(block.name).or_insert(decl.parent), decl.name))
                    .or_insert(DeclId::new(index));
            }
        }
        for assignment in std::mem::take(&mut self.assignments) {
            let variable =
                match self.exprs[assignment.target.index()] {
                    Expr::FirstKnown(ref bound) => {
                        let slot = bound[0];
                        if let Expr::Union(values) = &mut self.exprs[slot.index()]
                            && values.len() < 4
                            && assignment.value.is_known()
                        {
                            *values = values.iter().copied().chain([assignment.value]).collect();
                        }
                        continue;
                    }
                    Expr::Name { name, .. } => members.get(&(DeclId::FILE, name)).copied(),
                    Expr::Member { of, name, .. } => {
                        self.class_of_this(of, &tables).and_then(|class| {
                            match members.get(&(class, name)) {
                                None if assignment.declares => {
                                    Some(*members.entry((class, name)).or_insert(
                                        self.declare_assigned(class, name, assignment.node),
                                    ))
                                }
                                existing => existing.copied(),
                            }
                        })
                    }
                    _ => None,
                };
            if let Some(variable) = variable {
                self.add_value(variable, assignment.value, assignment.is_annotated);
            }
        }
    }

    /// Where assigning declares, a variable that is assigned twice is still one symbol.
    fn merge_reassignment(&mut self, first: DeclId, again: DeclId) {
        let is_variable = |id: DeclId| {
            self.decls[id.index()].kind == DeclKind::Variable && self.decls[id.index()].is_symbol()
        };
        if !is_variable(first) || !is_variable(again) {
            return;
        }
        let repeated = &mut self.decls[again.index()];
        let (value, is_annotated) =
            (repeated.annotation.or(repeated.value), repeated.annotation.is_present());
        repeated.flags.remove(DeclFlags::SYMBOL);
        repeated.name = NameId::EMPTY;
        let draft = &mut self.drafts[again.index()];
        draft.stands_for = Some(first);
        let sinks: Vec<_> =
            draft.signature_sinks.drain(..).chain(draft.body_sinks.drain(..)).collect();
        self.drafts[first.index()].body_sinks.extend(sinks);
        self.add_value(first, value, is_annotated);
    }

    fn class_of_this(&self, expr: ExprId, tables: &FxHashMap<NameId, DeclId>) -> Option<DeclId> {
        match self.exprs[expr.index()] {
            Expr::This(class) => match &self.decls[class.index()] {
                block if block.kind == DeclKind::Impl => tables.get(&block.name).copied(),
                decl => (decl.kind == DeclKind::Class).then_some(class),
            },
            Expr::FirstKnown(ref bound)
                if matches!(self.exprs[bound.first()?.index()], Expr::This(_)) =>
            {
                self.class_of_this(bound[0], tables)
            }
            _ => None,
        }
    }

    fn declare_assigned(&mut self, class: DeclId, name: NameId, target: NodeId) -> DeclId {
        let id =
            self.add_decl(class, DeclKind::Variable, name, DeclFlags::SYMBOL | DeclFlags::ASSIGNED);
        let extent = self.tree.range(target);
        self.drafts[id.index()] = Draft {
            name_offset: extent.end.saturating_sub(1),
            signature: extent.clone(),
            extent,
            ..Draft::default()
        };
        id
    }

    fn add_value(&mut self, variable: DeclId, value: ExprId, is_annotated: bool) {
        let decl = &self.decls[variable.index()];
        if decl.kind != DeclKind::Variable || decl.annotation.is_present() {
            return;
        }
        if is_annotated {
            let decl = &mut self.decls[variable.index()];
            (decl.annotation, decl.value) = (value, ExprId::ABSENT);
        } else {
            let earlier = match &self.exprs[decl.value.index()] {
                Expr::Union(values) => values.to_vec(),
                _ => vec![decl.value],
            };
            self.decls[variable.index()].value = self.union_of(earlier.into_iter().chain([value]));
        }
    }
}
