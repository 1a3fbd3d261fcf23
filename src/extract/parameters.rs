//! The parameters and results of a function.

use smallvec::SmallVec;

use super::definitions::Draft;
use super::lowering::{Lowering, Want};
use super::rules::{Match, Options, Part, Role, Table};
use super::variables::Binder;
use crate::facts::{
    DeclFlags, DeclKind, Expr, ExprId, NameId, Parameter, ParameterFlags, SiteRole,
};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    pub fn parameters(&mut self, found: &Match<'a>, expected: ExprId) {
        let lists = found.all(Part::Parameters).flat_map(|list| self.tree.children(list));
        let lists = lists.filter(|&node| self.tree.is_named(node) || self.tree.text(node) == "_");
        let nodes: SmallVec<[NodeId; 6]> = lists.chain(found.all(Part::Pattern)).collect();
        let id = self.frame.decl;
        let flags = self.current().flags;
        let mut awaits_receiver = self.conventions.first_parameter_is_receiver
            && self.is_member(id)
            && !flags.contains(DeclFlags::STATIC);
        let mut inherited = ParameterFlags::empty();
        for node in nodes {
            let rule = self.rules.find(Table::Code, &self.tree, node);
            if rule
                .as_ref()
                .is_some_and(|found| matches!(found.rule.role, Role::Skip | Role::Decorator))
            {
                continue;
            }
            let rule = rule.filter(|found| found.rule.role == Role::Parameter);
            let is_receiver =
                rule.as_ref().is_some_and(|found| found.rule.flags.contains(DeclFlags::RECEIVER));
            if std::mem::take(&mut awaits_receiver) || is_receiver {
                self.receiver_parameter(node, rule.as_ref());
            } else if let Some(found) = rule {
                self.parameter(&found, expected, inherited);
                if found.has(Options::ENDS_POSITIONAL) {
                    inherited = ParameterFlags::KEYWORD_ONLY;
                }
            } else if flags.contains(DeclFlags::TYPE_LEVEL) {
                let annotation = self.lower(node, Want::TYPE);
                self.current().parameters.push(Parameter { annotation, ..Parameter::default() });
            } else {
                let (parameter, value) =
                    self.add_parameter(Some(node), ExprId::ABSENT, inherited, expected);
                self.bind(
                    node,
                    value.or(parameter.annotation),
                    &mut Binder::Parameter { is_annotated: false },
                );
            }
        }
    }

    fn receiver_parameter(&mut self, node: NodeId, found: Option<&Match<'a>>) {
        self.current().flags |= DeclFlags::RECEIVER;
        let mut this = self.this(Want::VALUE);
        let pattern = match found {
            Some(found) => {
                // `self: Pin<&mut Self>` has the methods of the pointer too.
                let written = self.lower_part(found, Part::Type, Want::TYPE);
                if found.rule.flags.contains(DeclFlags::RECEIVER) && written.is_known() {
                    this = written;
                    self.current().flags |= DeclFlags::POINTER_RECEIVER;
                }
                found.get(Part::Pattern)
            }
            None => Some(node),
        };
        if let Some(pattern) = pattern {
            self.bind(pattern, this, &mut Binder::Parameter { is_annotated: false });
        }
    }

    fn parameter(&mut self, found: &Match<'a>, expected: ExprId, inherited: ParameterFlags) {
        let in_header = std::mem::replace(&mut self.frame.in_header, false);
        self.declaration_scope(|this| this.lower_rest(found, Want::VALUE));
        let written = self.lower_part(found, Part::Type, Want::TYPE);
        let default = self.lower_part(found, Part::Value, Want::expecting(written));
        self.frame.in_header = in_header;
        let mut flags = found.rule.parameter_flags | inherited;
        flags.set(
            ParameterFlags::OPTIONAL,
            default.is_present() || flags.contains(ParameterFlags::OPTIONAL),
        );
        // A rest parameter is written either as its collection or as one of its items.
        let annotation =
            if written.is_known() { self.follow_steps(written, found.rule.via) } else { written };
        let collected = if found.rule.name.is_empty() {
            written
        } else {
            self.builtin(found.rule.name, [written.or(ExprId::UNKNOWN)].into())
        };
        if let Some(node) = found.get(Part::Type).filter(|_| self.conventions.overloads) {
            let distinction = &mut self.drafts[self.frame.decl.index()].distinction;
            distinction.extend(self.tree.text(node).split_whitespace());
            distinction.push_str(if flags.contains(ParameterFlags::REST) { "...," } else { "," });
        }
        if found.get(Part::Pattern).is_none() && written.is_present() {
            self.add_parameter(None, annotation, flags, expected);
        }
        for pattern in found.all(Part::Pattern) {
            let (parameter, contextual) =
                self.add_parameter(Some(pattern), annotation, flags, expected);
            let guesses =
                [contextual, default].into_iter().filter(|guess| guess.is_known()).collect();
            let value = if collected.is_present() {
                collected
            } else {
                self.push(Expr::FirstKnown(guesses))
            };
            self.bind(pattern, value, &mut Binder::Parameter { is_annotated: written.is_known() });
            if found.has(Options::FIELD) || self.current().kind.is_class() {
                self.field_from_parameter(found.node, pattern, parameter.name, value);
            }
        }
    }

    /// Also returns what the context says of its type.
    fn add_parameter(
        &mut self,
        pattern: Option<NodeId>,
        annotation: ExprId,
        flags: ParameterFlags,
        expected: ExprId,
    ) -> (Parameter, ExprId) {
        let name = pattern
            .filter(|&pattern| self.tree.is_leaf(pattern))
            .map_or(NameId::EMPTY, |pattern| self.intern(pattern));
        let parameter = Parameter { name, flags, annotation };
        let index = self.current().parameters.len() as u32;
        self.current().parameters.push(parameter);
        let contextual = if self.current().flags.contains(DeclFlags::INJECTED) && flags.is_empty() {
            let injected = self.push(Expr::Injected { name, into: self.frame.decl });
            pattern
                .into_iter()
                .for_each(|pattern| self.add_site(SiteRole::Reference, pattern, name, injected));
            injected
        } else if expected.is_known()
            && !annotation.is_present()
            && !flags.contains(ParameterFlags::REST)
        {
            self.push(Expr::ParameterOf { function: expected, index })
        } else {
            ExprId::UNKNOWN
        };
        (parameter, contextual)
    }

    /// `constructor(private item: T)`, or the component of a record class.
    fn field_from_parameter(
        &mut self,
        node: NodeId,
        pattern: NodeId,
        name: NameId,
        annotation: ExprId,
    ) {
        let is_component = self.current().kind.is_class();
        let class = if is_component { self.frame.decl } else { self.current().parent };
        let flags = if is_component {
            DeclFlags::PROPERTY | DeclFlags::EXPORTED
        } else {
            DeclFlags::empty()
        };
        let id = self.add_decl(class, DeclKind::Variable, name, flags | DeclFlags::SYMBOL);
        self.decls[id.index()].annotation = annotation;
        let extent = self.tree.range(node);
        self.drafts[id.index()] = Draft {
            name_offset: self.tree.range(pattern).start,
            signature: extent.clone(),
            extent,
            ..Draft::default()
        };
    }

    /// A list of results, which may have names.
    pub fn results(&mut self, list: NodeId) -> ExprId {
        let mut results = Vec::new();
        for node in self.tree.named_children(list).collect::<Vec<_>>() {
            let Some(found) = self.rules.find(Table::Code, &self.tree, node) else { continue };
            let written = self.lower_part(&found, Part::Type, Want::TYPE);
            results.extend(std::iter::repeat_n(written, found.all(Part::Pattern).count().max(1)));
            found.all(Part::Pattern).for_each(|pattern| {
                self.bind(pattern, written, &mut Binder::Parameter { is_annotated: true })
            });
        }
        if let [only] = results[..] { only } else { self.push(Expr::Tuple(results.into())) }
    }

    /// The fields of a tuple struct, which are also the parameters of its constructor.
    pub fn positional_fields(&mut self, found: &Match<'a>) {
        for (index, node) in found.all(Part::Type).enumerate() {
            let annotation = self.lower(node, Want::TYPE);
            let name = self.names.intern(index.to_string());
            let id = self.declare(DeclKind::Variable, name, DeclFlags::empty());
            self.decls[id.index()].annotation = annotation;
            self.current().parameters.push(Parameter { annotation, ..Parameter::default() });
        }
    }
}
