//! The parameters and results of a function.

use smallvec::SmallVec;

use super::definitions::Draft;
use super::documented::Documented;
use super::variables::Binder;
use crate::extract::conventions::{Overridable, Receiver};
use crate::extract::locals::scopes::BindingKind;
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Role, Table};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, Parameter, ParameterFlags, SiteRole, Space,
};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    pub fn parameters(&mut self, found: &Match<'a>, expected: ExprId) {
        let mut nodes = SmallVec::<[_; 6]>::new();
        found
            .all(Part::Parameters)
            .for_each(|list| self.list_parameters(list, ParameterFlags::empty(), &mut nodes));
        nodes.extend(found.all(Part::Pattern).map(|node| (node, ParameterFlags::empty())));
        if nodes.is_empty() && !found.rule.implicit.is_empty() {
            return self.implicit_parameters(found.rule.implicit, expected);
        }
        self.add_parameters(&nodes, expected);
    }

    /// A `@section` in a list gives its flags to the parameters in it, and a `@modifier` to the next.
    fn list_parameters(
        &self,
        list: NodeId,
        shared: ParameterFlags,
        nodes: &mut SmallVec<[(NodeId, ParameterFlags); 6]>,
    ) {
        let mut flags = shared;
        for node in self.tree.children(list) {
            let rule = self.rules.find(Table::Code, &self.tree, node).map(|found| found.rule);
            match rule.map(|rule| (rule.role, rule.parameter_flags)) {
                Some((Role::Section, own)) => self.list_parameters(node, own, nodes),
                Some((Role::Modifier, own)) => flags |= own,
                _ if self.is_loose_type(node) => {}
                role if role.is_some()
                    || self.tree.is_named(node)
                    || self.tree.text(node) == "_" =>
                {
                    nodes.push((node, std::mem::replace(&mut flags, shared)));
                }
                _ => {}
            }
        }
    }

    /// Some grammars put the type of a parameter straight into the list, before its name.
    fn is_loose_type(&self, node: NodeId) -> bool {
        self.tree.field_name(node) == Some("type")
    }

    fn documented_parameter(&mut self, name: Option<&str>) -> ExprId {
        let comment = self.drafts[self.frame.decl.index()].comment;
        self.documented_type(comment, Documented::Parameter(name))
    }

    /// A parameter that is only a pattern.
    fn bare_parameter(&mut self, node: NodeId, flags: ParameterFlags, expected: ExprId) {
        let loose = self.tree.previous_sibling(node).filter(|&it| self.is_loose_type(it));
        let written = loose.map_or(ExprId::ABSENT, |loose| self.lower(loose, Want::TYPE));
        let documented = self.documented_parameter(Some(self.tree.text(node)));
        let mut annotation = written;
        if flags.contains(ParameterFlags::REST) {
            let words = loose.map_or("", |it| self.tree.text(it)).split_whitespace();
            self.drafts[self.frame.decl.index()].parameter_types.extend(words.chain(["..."]));
            annotation = self.follow_steps(written, "*");
        }
        let (parameter, contextual) = self.add_parameter(Some(node), annotation, flags, expected);
        let value = written.or(self.presume_parameter(contextual, parameter.name));
        let value = self.hinted(value, documented);
        self.bind(node, value, &mut Binder::Parameter { is_annotated: false });
    }

    fn implicit_parameters(&mut self, names: &'static str, expected: ExprId) {
        self.current().flags |= DeclFlags::IMPLICIT_PARAMETERS;
        for (index, name) in names.split(' ').enumerate() {
            let name = self.names.intern(name);
            let value = self.push(Expr::ParameterOf { function: expected, index: index as u32 });
            self.bind_parameter(name, value);
        }
    }

    pub fn bind_parameter(&mut self, name: NameId, value: ExprId) {
        let name = self.local_name(name);
        self.scopes.bind(name, BindingKind::Parameter, value.or(ExprId::UNKNOWN), false);
    }

    /// Each further list of parameters is that of a function which the one before returns.
    pub fn curried_parameters(&mut self, found: &Match<'a>) -> SmallVec<[DeclId; 2]> {
        let (id, mut functions) = (self.frame.decl, SmallVec::new());
        for list in found.all(Part::Trailing) {
            self.frame.decl =
                self.add_decl(id, DeclKind::Function, NameId::EMPTY, DeclFlags::empty());
            let mut nodes = SmallVec::new();
            self.list_parameters(list, ParameterFlags::empty(), &mut nodes);
            self.add_parameters(&nodes, ExprId::ABSENT);
            // A list that the compiler fills in is no step of a call.
            if self.rules.role_of(&self.tree, list) != Some(Role::Skip) {
                functions.push(self.frame.decl);
            }
        }
        self.frame.decl = id;
        functions
    }

    pub fn return_curried(&mut self, functions: &[DeclId]) {
        for &function in functions.iter().rev() {
            let result = self.current().annotation.or(self.current().value);
            self.decls[function.index()].annotation = result;
            self.current().annotation = self.push(Expr::Decl(function));
        }
    }

    fn add_parameters(&mut self, nodes: &[(NodeId, ParameterFlags)], expected: ExprId) {
        let id = self.frame.decl;
        let flags = self.current().flags;
        let mut awaits_receiver = self.conventions.receiver == Receiver::First
            && self.is_member(id)
            && !flags.contains(DeclFlags::STATIC);
        let mut inherited = ParameterFlags::empty();
        for &(node, mut own) in nodes {
            // Some grammars put a default value beside its parameter.
            let is_equals = |sibling: Option<NodeId>| {
                sibling.is_some_and(|sibling| self.tree.text(sibling) == "=")
            };
            own.set(
                ParameterFlags::OPTIONAL,
                own.contains(ParameterFlags::OPTIONAL) || is_equals(self.tree.next_sibling(node)),
            );
            if is_equals(self.tree.previous_sibling(node)) {
                let expected =
                    self.current().parameters.last().map_or(ExprId::ABSENT, |last| last.annotation);
                self.lower(node, Want::expecting(expected));
                continue;
            }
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
                self.parameter(&found, expected, inherited | own);
                if found.has(Options::ENDS_POSITIONAL) {
                    inherited = ParameterFlags::KEYWORD_ONLY;
                }
            } else if flags.contains(DeclFlags::TYPE_LEVEL) {
                let annotation = self.lower(node, Want::TYPE);
                self.current().parameters.push(Parameter { annotation, ..Parameter::default() });
            } else {
                self.bare_parameter(node, inherited | own, expected);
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
                    if found.rule.flags.contains(DeclFlags::EXTENSION) {
                        self.current().flags |= DeclFlags::EXTENSION;
                        self.current().bases = vec![written];
                        self.distinguish_by(found, ":");
                    } else {
                        self.current().flags |= DeclFlags::POINTER_RECEIVER;
                    }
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
        let name = found.get(Part::Pattern).map(|pattern| self.tree.text(pattern));
        let written = self.declared(written, found.get(Part::Type), found.get(Part::Pattern));
        let documented = self.documented_parameter(name);
        let written = self.better_type(written, documented);
        self.note_decorated(found.node, written);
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
        let is_collected = flags.intersects(ParameterFlags::REST | ParameterFlags::KEYWORD_REST);
        let collected = if is_collected && !found.rule.name.is_empty() {
            self.builtin(found.rule.name, [written.or(ExprId::UNKNOWN)].into())
        } else {
            written
        };
        self.distinguish_by(found, if flags.contains(ParameterFlags::REST) { "...," } else { "," });
        if found.get(Part::Pattern).is_none() && (written.is_present() || is_collected) {
            self.add_parameter(None, annotation, flags, expected);
        }
        for pattern in found.all(Part::Pattern) {
            let (parameter, contextual) =
                self.add_parameter(Some(pattern), annotation, flags, expected);
            if let Some(label) = found.get(Part::Alias).map(|label| self.intern(label))
                && let Some(last) = self.current().parameters.last_mut()
            {
                last.name = label;
            }
            if found.has(Options::OF_THIS) {
                let of = self.this(Want::TYPE);
                let field = self.push(Expr::member(of, parameter.name, Space::Value));
                self.add_site(SiteRole::Reference, pattern, parameter.name, field);
                self.current()
                    .parameters
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.annotation = field);
                continue;
            }
            let guesses =
                [contextual, default].into_iter().filter(|guess| guess.is_known()).collect();
            let value = if collected.is_present() {
                collected
            } else {
                let guessed = self.push(Expr::FirstKnown(guesses));
                let guessed = self.presume_parameter(guessed, parameter.name);
                self.hinted(guessed, documented)
            };
            self.bind(pattern, value, &mut Binder::Parameter { is_annotated: written.is_known() });
            if found.has(Options::DECLARES_FIELD) {
                self.field_from_parameter(found, pattern, parameter.name, value);
            }
        }
    }

    /// Adds a parameter's label and type to what tells its function from the overloads.
    fn distinguish_by(&mut self, found: &Match, ending: &str) {
        let Some(node) =
            found.get(Part::Type).filter(|_| self.conventions.namesakes.are_overloads())
        else {
            return;
        };
        let label = found
            .get(Part::Alias)
            .or(found.get(Part::Pattern))
            .filter(|_| found.rule.parameter_flags.contains(ParameterFlags::KEYWORD_ONLY));
        let label = label.into_iter().flat_map(|label| [self.tree.text(label), ":"]);
        let words = label.chain(self.tree.text(node).split_whitespace()).chain([ending]);
        self.drafts[self.frame.decl.index()].parameter_types.extend(words);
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
            .map(|pattern| self.inside_declarator(pattern))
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
            let contextual = self.push(Expr::ParameterOf { function: expected, index });
            if self.current().flags.contains(DeclFlags::RETYPED) {
                self.current().parameters[index as usize].annotation = contextual;
            }
            contextual
        } else {
            ExprId::UNKNOWN
        };
        (parameter, contextual)
    }

    /// `constructor(private item: T)`, or the component of a record class.
    fn field_from_parameter(
        &mut self,
        found: &Match,
        pattern: NodeId,
        name: NameId,
        annotation: ExprId,
    ) {
        let is_component = self.current().kind.is_class();
        let class = if is_component { self.frame.decl } else { self.current().parent };
        let id =
            self.add_decl(class, DeclKind::Variable, name, found.rule.flags | DeclFlags::SYMBOL);
        if is_component && !found.rule.flags.contains(DeclFlags::PROPERTY) {
            let field = self.push(Expr::Decl(id));
            self.scopes.bind(name, BindingKind::Declaration(Space::Value), field, false);
            if self.conventions.overridable == Overridable::MethodsAndFields {
                let owner = std::mem::replace(&mut self.frame.owner, id);
                self.add_site(SiteRole::Method, pattern, name, field);
                self.frame.owner = owner;
            }
        }
        self.decls[id.index()].annotation = annotation;
        let extent = self.tree.range(found.node);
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
