//! Callers that use a function's result as it was: not yet a promise, or of another count.

use rustc_hash::FxHashMap;

use super::{Fault, Judge, Verdict};
use crate::base::error::Result;
use crate::extract::{Fate, ResultUse, Wanted};
use crate::facts::DeclFlags;
use crate::graph::{Edges, SymbolRef};
use crate::link::EdgeKind;
use crate::link::checks::{Count, Shape, shape_of};
use crate::query::answers::{Breakage, ChangeKind};

/// What is known of a call besides what it does with the result.
#[derive(Clone, Copy)]
struct Caller {
    is_same_line: bool,
    has_same_signature: bool,
    is_same_symbol: bool,
    /// Its own result is known to be no promise.
    is_immediate: bool,
}

impl<'g> Judge<'_, 'g> {
    pub(super) fn misused_results(&self) -> Result<Vec<Fault<'g>>> {
        let (differences, graph) = (self.differences, self.differences.new);
        let (mut faults, mut uses) = (Vec::new(), FxHashMap::default());
        let altered = differences.changes.iter().filter(|change| change.alters_code());
        for (old, new) in
            altered.filter_map(|it| it.old.zip(it.new)).filter(|it| it.1.kind().is_callable())
        {
            faults.extend(self.misread_property(old, new)?);
            let shape = |sources, it: SymbolRef| shape_of(sources, it.path(), it.key().as_str());
            let shapes = shape(self.old, old).zip(shape(self.new, new));
            let Some(shapes) = shapes.filter(|(before, after)| before != after) else { continue };
            let mut paths: Vec<_> = graph
                .incoming_where(new, |it| it == EdgeKind::Calls)?
                .iter()
                .map(|it| it.path)
                .collect();
            paths.dedup();
            for path in paths {
                let Some(file) = graph.file(path)? else { continue };
                let (links, text) = (graph.links(file)?, differences.texts.of(file)?);
                let uses = uses
                    .entry(path)
                    .or_insert_with(|| file.language.syntax.result_uses(&text.source));
                for link in links.end_of(new, path).into_iter().flat_map(|end| links.arriving(end))
                {
                    let (line, column) = (link.line, link.column);
                    let Some((owner, &usage)) =
                        graph.symbol_at(file, link.from)?.zip(uses.get(&(line, column)))
                    else {
                        continue;
                    };
                    let caller = Caller {
                        is_same_line: differences.had_line(
                            owner,
                            line,
                            Some((old.name(), new.name())),
                        )?,
                        is_immediate: usage.fate == Fate::Forwarded
                            && shape(self.new, owner)
                                .is_some_and(|it| it.is_deferred == Some(false)),
                        is_same_symbol: differences.kinds_of(owner).is_empty(),
                        has_same_signature: !differences
                            .kinds_of(owner)
                            .contains(&ChangeKind::Signature),
                    };
                    let found = of_count(shapes, usage.fate, caller)
                        .or_else(|| of_promise(shapes, usage, caller));
                    faults.extend(found.map(|(reason, verdict)| {
                        let name = links.links.names.get(link.name).to_owned();
                        Fault {
                            owner,
                            line,
                            column,
                            name,
                            kind: Breakage::Result,
                            target: Some(old),
                            reason,
                            verdict,
                        }
                    }));
                }
            }
        }
        Ok(faults)
    }

    /// A method that becomes a property is no longer called, and one that stops being one must be.
    fn misread_property(&self, old: SymbolRef<'g>, new: SymbolRef<'g>) -> Result<Vec<Fault<'g>>> {
        let (differences, mut faults) = (self.differences, Vec::new());
        let is_property = new.has(DeclFlags::PROPERTY);
        if old.has(DeclFlags::PROPERTY) == is_property || new.has(DeclFlags::DECORATED) {
            return Ok(faults);
        }
        let (kind, reason) = match is_property {
            true => (EdgeKind::Calls, "is a property now, and is still called"),
            false => (EdgeKind::References, "is a method now, and is still read as a property"),
        };
        for edge in differences.new.incoming_where(new, |own| own == kind)? {
            let (owner, line) = (edge.other, edge.line);
            let text = differences.texts.of(owner.file)?.lines(line, line);
            let Some(start) = text.find(&format!(".{}", edge.name)) else { continue };
            let is_called = text[start + 1 + edge.name.len()..].starts_with('(');
            if is_called == is_property
                && !owner.file.language.is_template()
                && differences.had_line(owner, line, None)?
            {
                faults.push(Fault {
                    owner,
                    line,
                    column: start as u32 + 2,
                    name: edge.name.to_owned(),
                    kind: Breakage::Result,
                    target: Some(old),
                    reason: reason.to_owned(),
                    verdict: Verdict::Suspected(""),
                });
            }
        }
        Ok(faults)
    }
}

fn of_promise(
    (old, new): (Shape, Shape),
    usage: ResultUse,
    caller: Caller,
) -> Option<(String, Verdict)> {
    let is_as_before =
        caller.is_same_line && (usage.fate != Fate::Forwarded || caller.has_same_signature);
    let is_bound = usage.wanted == Wanted::Either && caller.is_immediate;
    let reason = match (
        old.is_deferred,
        new.is_deferred,
        if is_bound { Wanted::Value } else { usage.wanted },
    ) {
        (Some(false) | None, Some(true), Wanted::Value) => {
            "is asynchronous now, and its result is used as before"
        }
        (Some(true), Some(false), Wanted::Promise) => {
            "is no longer asynchronous, and is still waited for"
        }
        _ => return None,
    };
    is_as_before.then(|| (reason.to_owned(), Verdict::Suspected("")))
}

fn of_count((old, new): (Shape, Shape), fate: Fate, caller: Caller) -> Option<(String, Verdict)> {
    let len = |count| match count {
        Count::List(len) | Count::Components(len) | Count::Tuple { len, .. } => Some(len),
        Count::Plain | Count::Unknown => None,
    };
    let count = len(new.count).filter(|&count| Some(count) != len(old.count))?;
    let (taken, verdict) = match (new.count, fate) {
        (Count::Tuple { is_written: false, .. }, Fate::Taken(taken))
            if len(old.count) != Some(taken) =>
        {
            (taken, Verdict::Suspected("that is inferred"))
        }
        // An extension may add a component.
        (Count::Components(_), Fate::Taken(taken)) => (taken.max(count), Verdict::Suspected("")),
        (_, Fate::Taken(taken)) => (taken, Verdict::Broken),
        (Count::List(_), Fate::Used) => (1, Verdict::Broken),
        (Count::List(_), Fate::Returned) if caller.is_same_symbol => {
            (len(old.count)?, Verdict::Broken)
        }
        (Count::List(_), Fate::Forwarded | Fate::Returned)
            if caller.is_same_line && caller.has_same_signature =>
        {
            (len(old.count)?, Verdict::Suspected("what they are handed to may take any"))
        }
        (_, Fate::Used) if caller.is_same_line && old.count == Count::Plain => {
            (1, Verdict::Suspected(""))
        }
        _ => return None,
    };
    let values = if count == 1 { "value" } else { "values" };
    (taken != count)
        .then(|| (format!("now returns {count} {values} where the caller takes {taken}"), verdict))
}
