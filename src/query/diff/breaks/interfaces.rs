//! Types that no longer implement an interface: by their methods, or because they have stopped saying so.

use std::collections::BTreeSet;

use super::{Fault, Verdict};
use crate::base::error::Result;
use crate::facts::{Expr, ExprId, Facts, SymbolKind};
use crate::graph::{Edge, Edges, Graph, SymbolRef, dispatch};
use crate::link::EdgeKind;
use crate::query::answers::{Breakage, ChangeKind};
use crate::query::diff::changes::Differences;

impl<'g> Differences<'g> {
    /// Each such type with the interface, both of the new graph.
    pub(in crate::query::diff) fn lost_implementations(
        &self,
    ) -> Result<Vec<(SymbolRef<'g>, SymbolRef<'g>)>> {
        let mut interfaces = Vec::new();
        for change in
            self.changes.iter().filter(|it| it.symbol().file.language.implements_implicitly())
        {
            let symbol = change.symbol();
            match change.old {
                _ if change.kinds == [ChangeKind::Body] && symbol.kind().is_callable() => {}
                Some(old) if old.kind() == SymbolKind::Interface => interfaces.push(old),
                Some(old) if old.parent().kind() == SymbolKind::Interface => {
                    interfaces.push(old.parent())
                }
                Some(old) => interfaces
                    .extend(dispatch::overridden(self.old, old)?.iter().map(|it| it.parent())),
                None if symbol.parent().kind() == SymbolKind::Interface => {
                    interfaces.extend(self.predecessor(symbol.parent())?)
                }
                None => {}
            }
        }
        let (mut seen, mut lost) = (BTreeSet::new(), Vec::new());
        while let Some(old) = interfaces.pop() {
            let Some(new) = self.successor(old)?.filter(|_| seen.insert(old)) else { continue };
            let kept = implementers(self.new, new)?;
            for class in implementers(self.old, old)? {
                lost.extend(
                    self.successor(class)?.filter(|it| !kept.contains(it)).map(|it| (it, new)),
                );
            }
            let heirs = self.old.incoming_where(old, |kind| kind == EdgeKind::Extends)?;
            interfaces.extend(
                heirs.iter().map(|it| it.other).filter(|it| it.kind() == SymbolKind::Interface),
            );
        }
        lost.sort_unstable();
        Ok(lost)
    }
}

fn implementers<'g>(graph: &'g Graph, interface: SymbolRef<'g>) -> Result<Vec<SymbolRef<'g>>> {
    let edges = graph.incoming_where(interface, |kind| kind == EdgeKind::Implements)?;
    Ok(edges.into_iter().map(|edge| edge.other).collect())
}

/// It is an error only where the type is used as the interface.
pub fn unmet<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let (graph, mut faults) = (differences.new, Vec::new());
    for (class, interface) in differences.lost_implementations()? {
        let uses = |symbol| graph.incoming_where(symbol, dispatch::is_in_code);
        let (of_class, of_interface) = (uses(class)?, uses(interface)?);
        let mut is_certain = false;
        for edge in &of_class {
            let beside = of_interface.iter().find(|other| other.other == edge.other);
            is_certain |= beside.map_or(Ok(false), |other| is_given_as(graph, edge, other))?;
        }
        let mut makers = BTreeSet::from_iter(of_class.iter().map(|edge| edge.other));
        for edge in of_class.iter().filter(|edge| edge.kind == EdgeKind::Calls) {
            makers.extend(uses(edge.other)?.iter().map(|edge| edge.other));
        }
        // It may be handed to a function that takes the interface.
        for edge in of_class.iter().filter(|edge| edge.kind == EdgeKind::Calls) {
            let calls = graph.outgoing_where(edge.other, |kind| kind == EdgeKind::Calls)?;
            makers.extend(calls.iter().map(|call| call.other));
        }
        // Types have a method or two in common with an interface by chance.
        let was_large =
            differences.predecessor(interface)?.is_some_and(|it| it.children().count() > 2);
        if !is_certain
            && !was_large
            && !of_interface.iter().any(|edge| makers.contains(&edge.other))
        {
            continue;
        }
        let own = graph.with_members(class)?;
        let is_unmet = |method: &SymbolRef<'g>| {
            let offer = own.iter().find(|it| it.name() == method.name());
            let is_reshaped =
                |it: SymbolRef<'g>| differences.kinds_of(it).contains(&ChangeKind::Signature);
            offer.is_none_or(|&offer| is_reshaped(offer) != is_reshaped(*method))
        };
        let unmet: Vec<_> = interface.children().filter(is_unmet).map(SymbolRef::name).collect();
        faults.push(Fault {
            owner: class,
            line: class.outline().line,
            column: class.outline().column,
            name: interface.name().to_owned(),
            kind: Breakage::Implementation,
            target: differences.predecessor(interface)?,
            reason: match unmet[..] {
                [only] => format!("asks for {only}, which this type lacks or declares otherwise"),
                _ => "is no longer implemented by this type".to_owned(),
            },
            verdict: if is_certain {
                Verdict::Broken
            } else {
                Verdict::Suspected("nothing may use it as one")
            },
        });
    }
    Ok(faults)
}

/// A type that drops an interface is missed where code names both, or if no other is left to fill in.
pub fn dropped<'g>(differences: &Differences<'g>) -> Result<Vec<Fault<'g>>> {
    let (graph, mut faults) = (differences.new, Vec::new());
    let pairs = differences.changes.iter().filter(|it| it.kinds.contains(&ChangeKind::Signature));
    for (old, class) in
        pairs.filter_map(|it| it.old.zip(it.new)).filter(|it| it.1.kind() == SymbolKind::Class)
    {
        let kept = ancestors(graph, class)?;
        for former in ancestors(differences.old, old)?
            .into_iter()
            .filter(|it| it.kind() == SymbolKind::Interface)
        {
            let Some(interface) = differences.successor(former)?.filter(|it| !kept.contains(it))
            else {
                continue;
            };
            let (is_last, mut is_paired) =
                (graph.incoming_where(interface, is_heir)?.is_empty(), false);
            let (of_class, mut users) =
                (graph.incoming_where(class, dispatch::is_in_code)?, Vec::new());
            for edge in graph.incoming_where(interface, |kind| kind == EdgeKind::References)? {
                if !edge.other.is_file() && differences.had_line(edge.other, edge.line, None)? {
                    is_paired |=
                        of_class.iter().any(|it| (it.path, it.line) == (edge.path, edge.line));
                    users.push(edge.other);
                }
            }
            let doubt = match () {
                () if is_paired => "the code that names both may not join them",
                () if is_last && users.iter().any(|it| !it.is_test_code()) => {
                    "something unseen may stand in for it"
                }
                () => continue,
            };
            faults.push(Fault {
                owner: class,
                line: class.outline().line,
                column: class.outline().column,
                name: interface.name().to_owned(),
                kind: Breakage::Implementation,
                target: Some(former),
                reason: "is no longer implemented by this type".to_owned(),
                verdict: Verdict::Suspected(doubt),
            });
        }
    }
    Ok(faults)
}

fn is_heir(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::Extends | EdgeKind::Implements)
}

pub fn ancestors<'g>(graph: &'g Graph, class: SymbolRef<'g>) -> Result<BTreeSet<SymbolRef<'g>>> {
    let (mut all, mut waiting) = (BTreeSet::new(), vec![class]);
    while let Some(heir) = waiting.pop() {
        let bases = graph.outgoing_where(heir, is_heir)?.into_iter().map(|edge| edge.other);
        waiting.extend(bases.filter(|&base| all.insert(base)));
    }
    Ok(all)
}

/// Whether a symbol makes the type and has the interface as its own, or a line asserts as much.
fn is_given_as(graph: &Graph, class: &Edge, interface: &Edge) -> Result<bool> {
    let user = class.other;
    if !user.kind().is_callable() {
        return Ok(!user.kind().is_type()
            && user.kind() != SymbolKind::Field
            && class.line == interface.line);
    }
    let facts = graph.facts(user.file)?;
    let own = facts.decls.iter().find(|decl| decl.is_symbol() && facts.key(decl) == user.key());
    Ok(class.kind == EdgeKind::Calls
        && own.is_some_and(|decl| is_of_type(&facts, decl.annotation, interface.name)))
}

fn is_of_type(facts: &Facts, written: ExprId, wanted: &str) -> bool {
    match facts.expr(written) {
        Expr::Name { name, .. } | Expr::Member { name, .. } => facts.name(*name) == wanted,
        Expr::Instance { of, .. } => is_of_type(facts, *of, wanted),
        Expr::Tuple(items) => items.iter().any(|&item| is_of_type(facts, item, wanted)),
        _ => false,
    }
}
