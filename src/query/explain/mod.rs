//! `explain`: what each site on a line resolved to and by which steps, or why it did not.
//!
//! The file is linked again with a [`Trace`]. [`causes`] follows the failed steps of a site down to
//! the first thing that was not known, [`steps`] lists what is worth showing, and [`wording`] puts
//! the linker's values into words.

pub mod answers;
mod causes;
mod steps;
mod wording;

use std::cell::RefCell;

use bumpalo::Bump;

use super::{Answer, Symbol};
use crate::base::error::{Error, ErrorKind, Result};
use crate::facts::SiteRole;
use crate::graph::{File, Graph};
use crate::link::trace::{Trace, TracedEdge, TracedSite};
use crate::link::{self, Outcome, Sources};
use crate::snapshot::{Content, Filter};
use answers::{Cause, CauseKind, ExplainedEdge, ExplainedSite, Explanation, SyntaxNode};

/// A line of generated code can hold a whole program.
const MAX_SITES: usize = 100;
const MAX_NODES: usize = 400;
const MAX_NAMESAKES: usize = 5;

pub fn explain(graph: &Graph, path: &str, line: u32) -> Result<Answer<Explanation>> {
    let files = Files::of(graph)?;
    let mut body = Explanation {
        path: files.named(path)?,
        line,
        source: String::new(),
        causes: Vec::new(),
        sites: Vec::new(),
        syntax: Vec::new(),
    };
    body.causes.extend(files.defect(&body.path)?);
    let is_read = graph.index.file(&body.path)?.is_some_and(|entry| entry.source().is_some());
    let Some(file) = graph.file(&body.path)?.filter(|_| is_read) else {
        return Ok(Answer::of(graph, body));
    };
    let source = graph.source(file)?;
    body.source = line_of(&source, line, &body.path)?.to_owned();
    body.syntax = syntax_of(file, &source, line);
    let sites = graph.snapshot.with_sources(&graph.catalog.store, |sources| {
        explain_sites(&files, sources, file, line, &mut body.sites)
    })??;
    if sites == 0 {
        let text = format!(
            "no pattern of {} finds the use of a name on this line, other than a local's",
            file.language.name
        );
        body.causes.push(Cause::new(CauseKind::NoSite, text));
    }
    let (sites, nodes) = (sites - body.sites.len(), body.syntax.len().saturating_sub(MAX_NODES));
    body.syntax.truncate(MAX_NODES);
    Ok(Answer::of(graph, body)
        .omitting(sites, || format!("only the first {MAX_SITES} sites of the line are explained"))
        .omitting(nodes, || format!("only the first {MAX_NODES} nodes of its syntax are listed")))
}

fn line_of<'s>(source: &'s str, line: u32, path: &str) -> Result<&'s str> {
    let text = (line as usize).checked_sub(1).and_then(|index| source.lines().nth(index));
    text.ok_or_else(|| {
        let message = format!("`{path}` has no line {line}");
        let hint = format!("its lines count from 1 to {}", source.lines().count());
        Error::new(ErrorKind::Usage, message).with_hint(hint)
    })
}

fn syntax_of(file: &File, source: &str, line: u32) -> Vec<SyntaxNode> {
    let Ok(tree) = file.language.syntax.parse(source) else { return Vec::new() };
    let nodes = tree.nodes_on_line(line).into_iter().map(|(node, depth)| SyntaxNode {
        depth,
        field: tree.field_name(node).map(str::to_owned),
        kind: tree.kind_name(node).to_owned(),
        text: Some(tree.text(node))
            .filter(|text| tree.named_children(node).next().is_none() && !text.contains('\n'))
            .map(str::to_owned),
    });
    nodes.collect()
}

/// Returns how many sites the line has.
fn explain_sites(
    files: &Files,
    sources: &dyn Sources,
    file: &File,
    line: u32,
    explained: &mut Vec<ExplainedSite>,
) -> Result<usize> {
    let Some(source) = sources.file(&file.path) else { return Ok(0) };
    let (arena, trace) = (Bump::new(), RefCell::default());
    link::trace_line(sources, source, line, &arena, &trace);
    let trace = trace.borrow();
    let explainer = Explainer { files, trace: &trace };
    for site in trace.sites.iter().take(MAX_SITES) {
        let name = source.facts.name(site.site.name);
        explained.push(explainer.site(site, name, file)?);
    }
    Ok(trace.sites.len())
}

struct Explainer<'e, 'a> {
    files: &'e Files<'e>,
    trace: &'e Trace<'a>,
}

impl Explainer<'_, '_> {
    fn site(&self, traced: &TracedSite, name: &str, file: &File) -> Result<ExplainedSite> {
        // A file that is too costly to link keeps none of its edges.
        let edges = traced.edges.iter().filter(|_| file.links_hash.is_some());
        let edges = edges.filter_map(|edge| self.edge(edge).transpose());
        let is_resolved = traced.edges.iter().any(|edge| edge.target.is_some());
        let (mut chain, mut cause, mut namesakes) = (Vec::new(), None, Vec::new());
        if !is_resolved {
            chain = self.failures_below(traced.step);
            cause = Some(self.cause(traced, name, &chain)?);
            let named = self.files.graph.named(name)?.into_iter();
            let named = named.filter(|symbol| symbol.file.language.links_with(file.language));
            namesakes.extend(named.take(MAX_NAMESAKES).map(Symbol::from));
        }
        Ok(ExplainedSite {
            column: traced.site.column,
            name: name.to_owned(),
            role: role_name(traced.site.role),
            edges: edges.collect::<Result<_>>()?,
            cause,
            namesakes,
            limits: self.limits_below(traced.step),
            steps: self.steps_below(traced.step, &chain)?,
        })
    }

    fn edge(&self, edge: &TracedEdge) -> Result<Option<ExplainedEdge>> {
        let Some(confidence) = edge.outcome.confidence() else { return Ok(None) };
        let to = match &edge.target {
            Some((path, key)) => self.files.graph.file(path)?.and_then(|file| file.symbol(key)),
            None => None,
        };
        let misfit = matches!(edge.outcome, Outcome::Misfit { .. });
        Ok(Some(ExplainedEdge { kind: edge.kind, confidence, to: to.map(Symbol::from), misfit }))
    }
}

fn role_name(role: SiteRole) -> &'static str {
    match role {
        SiteRole::Call => "call",
        SiteRole::Reference => "reference",
        SiteRole::Extends | SiteRole::Implements => "base",
        SiteRole::Import => "import",
        SiteRole::ImportedName => "imported name",
        SiteRole::Method => "method",
        SiteRole::Text => "string",
        SiteRole::Handler => "handler",
        SiteRole::Emit => "event",
    }
}

/// Every file of the revision, whether or not the graph has it.
struct Files<'g> {
    graph: &'g Graph<'g>,
    filter: Filter,
    /// Sorted.
    paths: Vec<String>,
}

impl<'g> Files<'g> {
    fn of(graph: &'g Graph) -> Result<Self> {
        let tracked = graph.catalog.changes(None, &graph.state)?.into_iter();
        let tracked = tracked.filter_map(|change| change.blob.and(Some(change.path)));
        let mut paths: Vec<_> = tracked.chain(graph.other_dirty.iter().cloned()).collect();
        paths.sort_unstable();
        Ok(Self { graph, filter: graph.filter()?, paths })
    }

    fn has(&self, path: &str) -> bool {
        self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
    }

    fn named(&self, path: &str) -> Result<String> {
        if let Some(whole) = self.graph.readings_of(path).into_iter().find(|path| self.has(path)) {
            return Ok(whole);
        }
        let file = self.graph.file_named(path, true)?.ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("the revision has no file `{path}`"))
                .with_hint("`revgraph files` lists the indexed ones; git's ignored files are none")
        })?;
        Ok(file.path.clone())
    }

    /// Why the graph lacks all or some of what a file of the revision declares.
    fn defect(&self, path: &str) -> Result<Option<Cause>> {
        let entry = self.graph.index.file(path)?;
        let reason = match (&entry, entry.as_ref().and_then(|entry| entry.skip())) {
            (_, Some(skip)) => skip.to_string(),
            (Some(entry), _) => match &entry.content {
                Content::Source(source) => {
                    let text = |line| format!("{path} is parsed only in part, from line {line} on");
                    let cause = |line| Cause::new(CauseKind::SyntaxError, text(line));
                    return Ok(source.syntax_error.map(cause));
                }
                _ => "it is a project file".to_owned(),
            },
            (None, _) if !self.has(path) => return Ok(None),
            (None, _) => match self.filter.exclusion_of(path) {
                Some(exclusion) => exclusion.to_string(),
                None => "it is in no language that revgraph reads".to_owned(),
            },
        };
        Ok(Some(Cause::new(CauseKind::NotIndexed, format!("{path} has no edges: {reason}"))))
    }
}
