//! Types that only a comment gives. How a comment spells them is up to its language.

use crate::extract::conventions::Comments;
use crate::extract::lowering::Lowering;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Space};
use crate::syntax::NodeId;

/// A longer run of comments is a licence or dead code.
const MAX_LINES: usize = 60;

/// What a type is wanted for.
#[derive(Clone, Copy)]
pub enum Documented<'a> {
    Variable,
    /// With its name, if it has one.
    Parameter(Option<&'a str>),
    Result,
    /// The type parameters of a function, each as a class.
    Generics,
}

#[derive(Default)]
pub struct DocumentedType {
    /// A dotted path, which is rooted if it starts with a dot. `None` for the class of `this`.
    pub class: Option<String>,
    /// The module that the path starts at.
    pub module: Option<String>,
    /// The prelude type that holds instances of the class, if it is a collection of them.
    pub collection: Option<&'static str>,
    /// It is the result of a promise.
    pub is_promised: bool,
    /// The class itself is meant, or its name, and not an instance.
    pub is_class: bool,
}

impl Lowering<'_> {
    /// The comment above a node, or above the statement that it is all of.
    pub fn comment_on(&self, node: NodeId) -> Option<NodeId> {
        self.conventions.documented_types?;
        let parent = self.tree.parent(node);
        let is_statement = self.tree.first_child(parent) == Some(node) && parent != NodeId::ROOT;
        let above = self.tree.previous_sibling(if is_statement { parent } else { node });
        above.filter(|&it| self.tree.is_comment(it))
    }

    fn read_comment(&self, comment: Option<NodeId>, subject: Documented) -> Vec<DocumentedType> {
        let Some((read, last)) = self.conventions.documented_types.zip(comment) else {
            return Vec::new();
        };
        let is_line =
            |&node: &NodeId| self.tree.is_comment(node) && !self.tree.text(node).starts_with("/*");
        let above = |&line: &NodeId| self.tree.previous_sibling(line).filter(is_line);
        let first = std::iter::successors(Some(last).filter(is_line), above).take(MAX_LINES).last();
        let range = self.tree.range(first.unwrap_or(last)).start..self.tree.range(last).end;
        read(self.tree.slice(range), subject, self.tree.source)
    }

    pub fn documented_type(&mut self, comment: Option<NodeId>, subject: Documented) -> ExprId {
        let alternatives = self.read_comment(comment, subject);
        let alternatives: Vec<_> =
            alternatives.iter().map(|it| self.lower_documented(it)).collect();
        self.union_of(alternatives)
    }

    pub fn declare_documented_generics(&mut self) {
        let comment = self.drafts[self.frame.decl.index()].comment;
        let generics = self.read_comment(comment, Documented::Generics);
        for name in generics.into_iter().filter_map(|generic| generic.class) {
            let name = self.names.intern(name);
            let id = self.declare(DeclKind::Generic, name, DeclFlags::empty());
            self.current().generics.push(id);
        }
    }

    /// A documented type counts where none is written, only a built-in one, or a wider one.
    pub fn better_type(&mut self, written: ExprId, documented: ExprId) -> ExprId {
        match self.exprs[written.index()] {
            _ if self.conventions.comments == Comments::Hints => written,
            Expr::Unknown | Expr::Builtin { .. } => documented.or(written),
            _ if documented.is_known() => self.push(Expr::Narrowed { of: written, to: documented }),
            _ => written,
        }
    }

    /// What a value is worth, given the comment on it.
    pub fn hinted(&mut self, value: ExprId, documented: ExprId) -> ExprId {
        if self.conventions.comments == Comments::Hints && documented.is_known() {
            return self.push(Expr::FirstKnown([documented, value.or(ExprId::UNKNOWN)].into()));
        }
        value
    }

    fn lower_documented(&mut self, documented: &DocumentedType) -> ExprId {
        let instance = match (&documented.class, self.frame.this) {
            (Some(path), _) => {
                let of = match &documented.module {
                    Some(module) => self.path_in_module(module, path),
                    None => self.spelled_path(path),
                };
                let instance = self.push(Expr::Instance { of, arguments: Box::default() });
                match self.conventions.comments {
                    Comments::Binding => instance,
                    Comments::Hints => self.push(Expr::Presumed(instance)),
                }
            }
            (None, Some(this)) => self.push(Expr::This(this)),
            (None, None) => return ExprId::ABSENT,
        };
        let item = if documented.is_class { self.push(Expr::ClassOf(instance)) } else { instance };
        let wrappers = [documented.collection, documented.is_promised.then_some("Promise")];
        wrappers.into_iter().flatten().fold(item, |item, name| self.builtin(name, [item].into()))
    }

    fn path_in_module(&mut self, module: &str, path: &str) -> ExprId {
        let specifier = self.names.intern(module.to_owned());
        let module = self.module(specifier);
        path.split('.').fold(module, |of, word| {
            let name = self.names.intern(word.to_owned());
            self.push(Expr::member(of, name, Space::Type))
        })
    }
}
