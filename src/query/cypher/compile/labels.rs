//! Labels and relationship types. A node has one kind, so any expression of labels is a set of kinds.

use clap::ValueEnum;
use open_cypher::ast::{self, LabelExpressionKind};

use super::Compiler;
use crate::base::error::Result;
use crate::facts::SymbolKind;
use crate::graph::{EDGE_KINDS, EdgeKinds, label_of, type_of};
use crate::query::cypher::program::{ANY_LABEL, Expr};

impl Compiler<'_> {
    /// `x:Name`, where `x` may be a node or an edge.
    pub(super) fn label_test(
        &self,
        subject: Box<Expr>,
        names: &ast::LabelExpression,
    ) -> Result<Expr> {
        let and_empty = |own: Names, other: Names| -> Names {
            own.into_iter().chain(other.into_iter().map(|(name, _)| (name, 0))).collect()
        };
        let of_nodes = self.set(names, &and_empty(labels(), types()), "label")?;
        let of_edges = self.set(names, &and_empty(types(), labels()), "label")?;
        Ok(Expr::Has(subject, of_nodes, EdgeKinds(of_edges)))
    }

    /// The kinds that a label expression lets through, as bits.
    pub(super) fn set(
        &self,
        expression: &ast::LabelExpression,
        names: &Names,
        noun: &str,
    ) -> Result<u32> {
        let set = |inner| self.set(inner, names, noun);
        match &expression.kind {
            LabelExpressionKind::Name(name) => {
                names.iter().find(|it| it.0 == self.name(name)).map(|it| it.1).ok_or_else(|| {
                    let known: Vec<_> = names.iter().map(|it| it.0.as_str()).collect();
                    let error = self.refuse(name.span, &format!("there is no such {noun}"));
                    error.with_hint(format!("there are {}", known.join(", ")))
                })
            }
            LabelExpressionKind::Not(inner) => Ok(!set(inner)?),
            LabelExpressionKind::And(all) => {
                all.iter().try_fold(!0, |bits, it| Ok(bits & set(it)?))
            }
            LabelExpressionKind::Or(all) => all.iter().try_fold(0, |bits, it| Ok(bits | set(it)?)),
            LabelExpressionKind::Parenthesized(inner) => set(inner),
            _ => Ok(!0),
        }
    }
}

type Names = Vec<(String, u32)>;

pub(super) fn labels() -> Names {
    let kinds = SymbolKind::value_variants().iter().map(|&kind| (label_of(kind), 1 << kind as u32));
    [("Symbol".to_owned(), ANY_LABEL)].into_iter().chain(kinds).collect()
}

pub(super) fn types() -> Names {
    EDGE_KINDS.iter().map(|&kind| (type_of(kind), 1 << kind as u32)).collect()
}
