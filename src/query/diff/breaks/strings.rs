//! Strings that name a withdrawn member of a class, as the options of a form, a serialiser or a
//! query do.

use super::guesses::inherits;
use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::base::words::words;
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{Edges, SymbolRef};
use crate::link::{Link, Outcome};
use crate::query::answers::Breakage;

impl<'g> Judge<'_, 'g> {
    /// One counts on a line that names the class, or in the body of a class that does. If nothing
    /// else has so particular a name, it counts in all of a function that does.
    pub(super) fn named_in_strings(&self) -> Result<Vec<Fault<'g>>> {
        let (differences, graph, mut faults) = (self.differences, self.differences.new, Vec::new());
        for (name, gone) in self.withdrawals.all().filter(|it| !it.1.is_inner) {
            let class =
                differences.successor(gone.holder())?.filter(|it| it.kind() == SymbolKind::Class);
            let Some(class) = class.filter(|it| it.file.language.behaviour.binds_members_late())
            else {
                continue;
            };
            let has_it = |it: SymbolRef| it.children().any(|member| member.name() == name);
            let is_moved = differences.successor(gone.symbol)?.is_some_and(|it| it.name() == name);
            if gone.symbol.has(DeclFlags::STATIC)
                || has_it(class)
                || inherits(graph, class, name)?
                || is_moved
                || self.doubts.was_override(gone)?
            {
                continue;
            }
            let is_unique = words(name).len() > 1 && graph.named(name)?.is_empty();
            for edge in graph.incoming(class)? {
                let (user, file) = (edge.other, edge.other.file);
                let outermost = user.enclosing().filter(|it| it.kind() == SymbolKind::Class).last();
                let options =
                    outermost.filter(|_| !user.enclosing().any(|it| it.kind().is_callable()));
                let links = &graph.links(file)?.links;
                let is_beside = |link: &&Link| {
                    link.outcome == Outcome::Text
                        && links.names.get(link.name) == name
                        && (link.line == edge.line
                            || is_unique
                                && user.kind().is_callable()
                                && user.outline().lines().contains(&link.line)
                            || link.is_eager
                                && options
                                    .is_some_and(|it| it.outline().lines().contains(&link.line)))
                };
                for link in
                    links.edges.iter().filter(is_beside).filter(|_| !outermost.is_some_and(has_it))
                {
                    let Some(owner) = graph.symbol_at(file, link.from)? else { continue };
                    // The key of a table is data.
                    let after = differences
                        .texts
                        .of(file)?
                        .rest_of_line(link.line, link.column + name.len() as u32 + 2);
                    if !after.starts_with([':', ']'])
                        || after.starts_with(']') && link.line != edge.line
                    {
                        faults.extend(differences.had_line(owner, link.line, None)?.then_some(
                            Fault {
                                owner,
                                line: link.line,
                                column: link.column,
                                name: name.to_owned(),
                                kind: Breakage::Missing,
                                target: Some(gone.symbol),
                                reason: gone.fate(differences)?,
                                verdict: Verdict::Suspected("the string may mean something else"),
                            },
                        ));
                    }
                }
            }
        }
        Ok(faults)
    }
}
