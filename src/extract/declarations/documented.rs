//! Types that only a comment gives. How a comment spells them is up to its language.

use crate::extract::lowering::Lowering;
use crate::facts::{Expr, ExprId};
use crate::syntax::NodeId;

/// What a type is wanted for.
#[derive(Clone, Copy)]
pub enum Documented<'a> {
    Variable,
    /// With its name, if it has one.
    Parameter(Option<&'a str>),
    Result,
}

pub struct DocumentedType {
    /// A dotted path, which is rooted if it starts with a dot. `None` for the class of `this`.
    pub class: Option<String>,
    /// The prelude type that holds instances of the class, if it is a collection of them.
    pub collection: Option<&'static str>,
}

impl Lowering<'_> {
    /// The type that the comment above `node` gives.
    pub fn documented_type(&mut self, node: NodeId, subject: Documented) -> ExprId {
        let Some(read) = self.conventions.documented_types else { return ExprId::ABSENT };
        let comment = self.tree.previous_sibling(node).filter(|&it| self.tree.is_comment(it));
        let Some(comment) = comment else { return ExprId::ABSENT };
        let alternatives = read(self.tree.text(comment), subject);
        let alternatives: Vec<_> =
            alternatives.iter().map(|it| self.lower_documented(it)).collect();
        self.union_of(alternatives)
    }

    /// A documented type counts where none is written, or only a built-in one.
    pub fn better_type(&self, written: ExprId, documented: ExprId) -> ExprId {
        match self.exprs[written.index()] {
            Expr::Unknown | Expr::Builtin { .. } => documented.or(written),
            _ => written,
        }
    }

    fn lower_documented(&mut self, documented: &DocumentedType) -> ExprId {
        let instance = match (&documented.class, self.frame.this) {
            (Some(path), _) => {
                let of = self.spelled_path(path);
                self.push(Expr::Instance { of, arguments: Box::default() })
            }
            (None, Some(this)) => self.push(Expr::This(this)),
            (None, None) => return ExprId::ABSENT,
        };
        documented.collection.map_or(instance, |name| self.builtin(name, [instance].into()))
    }
}
