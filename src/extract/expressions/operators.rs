//! Calls that are not written as calls: operators, constructions and stores of functions.

use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part, Role};
use crate::facts::{Expr, ExprId, NameId, SiteRole};
use crate::syntax::NodeId;

/// The sign that stands for `a[i] = value` among a rule's methods.
const INDEX_STORE: &str = "[=";

impl<'a> Lowering<'a> {
    /// Its method has the name that `methods` gives the sign, or else is the sign after `prefix`.
    /// It is worth an instance of the rule's `name`, what `via` finds in its object, or its result.
    pub fn operator(&mut self, found: &Match<'a>) -> ExprId {
        let Some(sign) = found.get(Part::Name) else { return ExprId::UNKNOWN };
        let object = self.lower_part(found, Part::Object, Want::VALUE).or(ExprId::UNKNOWN);
        let items: Vec<_> = found.all(Part::Item).collect();
        let call = self.push(Expr::Unknown);
        let mut operands = vec![object];
        for (index, &item) in items.iter().enumerate() {
            operands.push(self.operand(item, call, index));
        }
        self.lower_rest(found, Want::VALUE);
        if let (Some(&node), &[field, value]) = (items.first(), &operands[..])
            && found.has(Options::STORES)
            && matches!(self.exprs[field.index()], Expr::Member { .. })
        {
            self.note_store(field, node, value);
        }
        let (rule, written) = (found.rule, self.tree.text(sign));
        let listed = |sign| rule.methods.chunks_exact(2).find(|pair| pair[0] == sign);
        let setter = listed(INDEX_STORE).filter(|_| self.is_assigned(found));
        operands.extend(setter.map(|_| ExprId::UNKNOWN));
        let name = match setter.or_else(|| listed(written)) {
            Some(pair) => Some(self.names.intern(pair[1])),
            None if rule.methods.is_empty() => {
                Some(self.names.intern([rule.prefix, written].concat()))
            }
            None => None,
        };
        if let Some(name) = name {
            self.finish_operator(call, name, operands);
            let written = self.names.intern(written);
            self.add_site(SiteRole::Operator, sign, written, call);
        }
        match rule.name {
            _ if !rule.via.is_empty() => self.follow_steps(object, rule.via),
            "" if found.has(Options::LIKE_OBJECT) => {
                self.push(Expr::FirstKnown([call, object].into()))
            }
            "" => call,
            name => self.builtin(name, Box::default()),
        }
    }

    fn is_assigned(&self, found: &Match) -> bool {
        let holder = || self.rules.role_of(&self.tree, self.tree.parent(found.node));
        found.has(Options::WRITES)
            || (self.tree.field_name(found.node) == Some("left")
                && matches!(holder(), Some(Role::Variable | Role::Assign)))
    }

    fn operand(&mut self, node: NodeId, call: ExprId, index: usize) -> ExprId {
        let expected = match self.is_lambda(node) {
            true => self.push(Expr::Argument { call, index: index as u32 }),
            false => ExprId::ABSENT,
        };
        self.lower(node, Want::expecting(expected)).or(ExprId::UNKNOWN)
    }

    fn finish_operator(&mut self, call: ExprId, name: NameId, operands: Vec<ExprId>) {
        let (operands, scope) = (operands.into(), self.scope_of_extensions());
        self.exprs[call.index()] = Expr::Operator { name, operands, scope };
    }

    /// An entry of a collection's initialiser is given to the method of that name.
    pub fn add_entry(&mut self, collection: ExprId, method: &'static str, entry: NodeId) {
        let (call, name) = (self.push(Expr::Unknown), self.names.intern(method));
        let is_list = self.tree.kind(entry) == self.tree.kind(self.tree.parent(entry));
        let nodes = if is_list { self.tree.named_children(entry).collect() } else { vec![entry] };
        let mut operands = vec![collection];
        for (index, node) in nodes.into_iter().enumerate() {
            operands.push(self.operand(node, call, index));
        }
        self.finish_operator(call, name, operands);
        self.add_site(SiteRole::Operator, entry, name, call);
    }

    /// Makes the site that names the type of a variable a call of its constructor.
    pub fn note_construction(&mut self, written: ExprId, first: usize, arguments: Box<[ExprId]>) {
        let callee = self.push(Expr::ClassOf(written));
        let call = self.push(Expr::Call { callee, arguments });
        if let Some(site) = self.site_naming(written, first) {
            (site.role, site.expr) = (SiteRole::Call, call);
        }
    }

    /// Arguments to a member construct it. That is an operator with no name.
    pub fn note_initialisation(&mut self, list: NodeId, member: ExprId, arguments: &[ExprId]) {
        let call = self.push(Expr::Unknown);
        self.finish_operator(call, NameId::EMPTY, [&[member], arguments].concat());
        let sign = self.names.intern("()");
        self.add_site(SiteRole::Operator, list, sign, call);
    }

    /// If `value` is a name, with at most the sign that takes its address.
    pub fn note_store(&mut self, field: ExprId, node: NodeId, value: ExprId) {
        let written = self.tree.text(node).trim_start_matches('&');
        let is_letter = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
        if written.contains(char::is_lowercase) && written.chars().all(is_letter) {
            let name = self.names.intern(written);
            let pair = self.push(Expr::Tuple([field, value].into()));
            self.add_site(SiteRole::Store, node, name, pair);
        }
    }
}
