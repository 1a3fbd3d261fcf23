//! Values and types that are made of others: literals, unions, casts and type arguments.

use smallvec::SmallVec;

use crate::extract::lowering::{Lowering, Mode, Want};
use crate::extract::rules::{Match, Options, Part, Role};
use crate::facts::{DeclId, Expr, ExprId, Space};
use crate::syntax::NodeId;

/// A long literal or union is known by its first items.
const MAX_ITEMS: usize = 8;

impl<'a> Lowering<'a> {
    /// A node that is worth one of its parts: parentheses, a cast, `await`, an index.
    pub fn forward(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let passed = if found.rule.via.is_empty() {
            want
        } else {
            Want { expected: ExprId::ABSENT, ..want }
        };
        let item = self.lower_part(found, Part::Item, passed);
        let written = self.lower_part(found, Part::Type, Want::TYPE);
        // What is assigned to something, or compared with it, has its type.
        let expected = if found.has(Options::LIKE_ITEM) { item } else { passed.expected };
        let literals_before = self.literals.len();
        let value = self.lower_part(found, Part::Value, Want::expecting(written.or(expected)));
        // A cast lets a literal leave keys out.
        let cast = self.literals[literals_before..].iter_mut();
        cast.for_each(|literal| literal.is_open |= written.is_present());
        self.lower_rest(found, Want::VALUE);
        let written = self.declared(written, found.get(Part::Type), None);
        let value = written.or(value).or(item).or(ExprId::UNKNOWN);
        self.follow_steps(value, found.rule.via)
    }

    pub fn follow_steps(&mut self, mut value: ExprId, steps: &'static str) -> ExprId {
        if steps.is_empty() || !value.is_known() {
            return value;
        }
        for step in steps.split('.') {
            let (name, of) = (self.names.intern(step.trim_end_matches(['(', ')', '?'])), value);
            value = match step {
                _ if step.contains('|') => {
                    let alternatives =
                        step.split('|').map(|step| self.follow_steps(of, step)).collect();
                    self.push(Expr::FirstKnown(alternatives))
                }
                "*" => self.follow_steps(value, self.conventions.item),
                "()" => self.call_of(value),
                _ if step.ends_with('?') => self.push(Expr::Unwrap { of, name }),
                _ if step.ends_with(')') => {
                    let method = self.push(Expr::member(of, name, Space::Callee));
                    self.call_of(method)
                }
                _ => self.push(Expr::member(of, name, Space::Value)),
            };
        }
        value
    }

    /// Type arguments on a type or on a function.
    pub fn applied(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        let base = self.lower_part(found, Part::Item, want);
        let mut arguments = self.lower_list(found.get(Part::TypeArguments), Want::TYPE).into_vec();
        arguments.extend(found.all(Part::Type).map(|node| self.lower(node, Want::TYPE)));
        self.note_type_arity(self.named_part(base), arguments.len());
        let arguments = arguments.into();
        match self.exprs[base.index()] {
            Expr::Instance { of, .. } if want.mode == Mode::Type => {
                self.push(Expr::Instance { of, arguments })
            }
            _ if want.mode == Mode::Type => base,
            _ => self.push(Expr::Applied { of: base, arguments }),
        }
    }

    /// An index that is written as a number, which picks one item of a tuple.
    pub fn element(&mut self, found: &Match<'a>) -> ExprId {
        let of = self.lower_part(found, Part::Value, Want::VALUE).or(self.lower_part(
            found,
            Part::Type,
            Want::TYPE,
        ));
        let index = found.get(Part::Name).and_then(|node| self.tree.text(node).parse().ok());
        self.push(Expr::Element { of, index: index.unwrap_or(u32::MAX) })
    }

    pub fn class_literal(&mut self, found: &Match<'a>) -> ExprId {
        let instance = match found.get(Part::Type) {
            Some(node) => self.lower(node, Want::TYPE),
            None if found.get(Part::Value).is_some() => {
                self.lower_part(found, Part::Value, Want::VALUE)
            }
            None => self.this(Want::TYPE),
        };
        self.push(Expr::ClassOf(instance))
    }

    pub fn class_of(&mut self, instance: ExprId) -> ExprId {
        match &self.exprs[instance.index()] {
            Expr::Instance { of, arguments } if arguments.is_empty() => *of,
            _ => self.push(Expr::ClassOf(instance)),
        }
    }

    /// Something made of items: a literal, a tuple, a union or an operator.
    pub fn compound(&mut self, found: &Match<'a>, want: Want) -> ExprId {
        self.lower_rest(found, Want::VALUE);
        let role = found.rule.role;
        let item_want = match role {
            Role::Union => want,
            _ if want.mode == Mode::Type => Want::TYPE,
            _ if found.get(Part::Item).is_none() => Want::VALUE,
            _ => Want::expecting(self.follow_steps(want.expected, "*")),
        };
        let mut items: SmallVec<[ExprId; 4]> = SmallVec::new();
        for &(part, node) in &found.captures {
            let item = match part {
                Part::Item => self.lower(node, item_want),
                Part::Type => self.lower(node, Want::TYPE),
                Part::Value => self.lower(node, Want::VALUE),
                _ => continue,
            };
            let is_counted = want.mode == Mode::Type || found.has(Options::EACH);
            if item.is_present() && (items.len() < MAX_ITEMS || is_counted) {
                items.push(item);
            }
        }
        let name =
            if found.rule.name.is_empty() { self.tree.text(found.node) } else { found.rule.name };
        match role {
            Role::Tuple => self.push(Expr::Tuple(items.as_slice().into())),
            Role::Union => self.union_of(items).or(ExprId::UNKNOWN),
            Role::Intrinsic => self.intrinsic(name, items.as_slice().into()),
            _ if found.has(Options::EACH) || items.is_empty() => {
                self.builtin(name, items.as_slice().into())
            }
            _ => {
                let item = self.union_of(items.into_iter().take(3));
                self.builtin(name, [item].into())
            }
        }
    }

    pub fn builtin(&mut self, name: &'a str, arguments: Box<[ExprId]>) -> ExprId {
        let name = self.names.intern(name);
        self.push(Expr::Builtin { name, arguments })
    }

    /// A call of a prelude function that stands for an operator or a macro.
    pub fn intrinsic(&mut self, name: &'a str, arguments: Box<[ExprId]>) -> ExprId {
        let name = self.names.intern(name);
        let callee = self.push(Expr::Name { name, space: Space::Callee, scope: DeclId::FILE });
        self.push(Expr::Call { callee, arguments })
    }

    pub fn union_of(&mut self, items: impl IntoIterator<Item = ExprId>) -> ExprId {
        let items: SmallVec<[ExprId; 4]> =
            items.into_iter().filter(|item| item.is_present()).take(64).collect();
        match items[..] {
            [] => ExprId::ABSENT,
            [only] => only,
            _ => self.push(Expr::Union(items.as_slice().into())),
        }
    }

    pub fn lower_list(&mut self, list: Option<NodeId>, want: Want) -> Box<[ExprId]> {
        let mut items = Vec::new();
        let mut next = list.and_then(|list| self.tree.first_child(list));
        while let Some(child) = next {
            next = self.tree.next_sibling(child);
            if self.tree.is_named(child) {
                items.extend(Some(self.lower(child, want)).filter(|item| item.is_present()));
            }
        }
        items.into()
    }
}
