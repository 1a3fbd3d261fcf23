//! `explain`: what each site on a line resolved to and by which steps, or why it did not.
//!
//! The file is linked again with a [`Trace`]. [`blame`] follows the failed steps of a site down to
//! the first thing that was not known, and [`causes`] says what that was. [`steps`] lists what is
//! worth showing, and [`wording`] puts the linker's values into words.

pub mod answers;
mod blame;
mod causes;
mod files;
mod steps;
mod wording;

use std::cell::RefCell;

use bumpalo::Bump;

use super::{Answer, Symbol};
use crate::base::error::{Error, ErrorKind, Result};
use crate::facts::{Site, SiteRole, SymbolKind, is_contract_channel};
use crate::graph::{Edge, Edges, File, Graph};
use crate::link::trace::{Trace, TracedEdge, TracedSite};
use crate::link::{self, EdgeKind, Sources};
use answers::{Cause, CauseKind, ExplainedEdge, ExplainedSite, Explanation, SyntaxNode};
use files::Files;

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
        other_edges: Vec::new(),
        syntax: Vec::new(),
    };
    body.causes.extend(files.defect(&body.path)?);
    let source_entry = graph.index.file(&body.path)?.and_then(|entry| entry.source().copied());
    let Some((file, source_entry)) = graph.file(&body.path)?.zip(source_entry) else {
        return Ok(Answer::of(graph, body));
    };
    let source = graph.source(file)?;
    body.source = line_of(&source, line, &body.path)?.to_owned();
    body.syntax = syntax_of(file, &source, line);
    let sites = graph.snapshot.with_sources(&graph.catalog.store, |sources| {
        explain_sites(&files, sources, file, line, &mut body.sites)
    })??;
    body.other_edges = other_edges(graph, file, line, &body.sites)?;
    // What comes before a syntax error is read as usual.
    if sites > 0 && source_entry.syntax_error.is_some_and(|first| line < first) {
        body.causes.retain(|cause| cause.kind != CauseKind::SyntaxError);
    }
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
        let hint = format!("lines count from 1, and it has {}", source.lines().count());
        Error::new(ErrorKind::Usage, message).with_hint(hint)
    })
}

fn syntax_of(file: &File, source: &str, line: u32) -> Vec<SyntaxNode> {
    let Ok(tree) = file.language.syntax.parse(source) else { return Vec::new() };
    let nodes = tree.nodes_on_line(line).into_iter().map(|(node, depth)| SyntaxNode {
        depth,
        field: tree.field_name(node).map(str::to_owned),
        kind: tree.kind_name(node).to_owned(),
        named: tree.is_named(node),
        text: Some(tree.text(node))
            .filter(|text| tree.is_named(node) && tree.is_leaf(node) && !text.contains('\n'))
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
    let explainer = Explainer { files, file, trace: &trace };
    // Most keywords, operators and stores name no symbol, and a `require` is shown as its import.
    let is_shown = |it: &&TracedSite| {
        use SiteRole::{Keyword, Operator, Require, Store};
        !matches!(it.site.role, Keyword | Operator | Require | Store) || !it.edges.is_empty()
    };
    let shown = trace.sites.iter().filter(is_shown);
    for site in shown.clone().take(MAX_SITES) {
        let name = source.facts.name(site.site.name);
        explained.push(explainer.site(site, name)?);
    }
    Ok(shown.count())
}

struct Explainer<'e, 'a> {
    files: &'e Files<'e>,
    file: &'e File,
    trace: &'e Trace<'a>,
}

impl Explainer<'_, '_> {
    fn site(&self, traced: &TracedSite, name: &str) -> Result<ExplainedSite> {
        let file = self.file;
        // A file that is too costly to link keeps none of its edges.
        let edges = traced.edges.iter().filter(|_| file.links_hash.is_some());
        let joined = self.joined(&traced.site)?;
        let is_resolved =
            traced.edges.iter().any(|edge| edge.target.is_some()) || !joined.is_empty();
        let named = if is_resolved { Vec::new() } else { self.files.graph.named(name)? };
        // A guess counts only if there is something that it could mean.
        let may_guess = is_resolved || named.iter().any(|symbol| symbol.may_be_guessed());
        let edges = edges
            .filter(|_| may_guess)
            .filter_map(|edge| self.edge(edge, traced.is_misfit).transpose());
        let (mut chain, mut cause) = (Vec::new(), None);
        if !is_resolved {
            chain = match traced.site.role {
                // A part of an address that is not known is no failure.
                SiteRole::Channel => vec![traced.step],
                _ => blame::failures_below(self.trace, traced.step),
            };
            cause = Some(self.cause(traced, name, &chain)?);
        }
        let is_looked_for =
            !matches!(traced.site.role, SiteRole::Method | SiteRole::Text | SiteRole::Channel);
        let namesakes = named
            .iter()
            .copied()
            .filter(|symbol| is_looked_for && symbol.file.language.links_with(file.language));
        Ok(ExplainedSite {
            column: traced.site.column,
            name: self.sent_at(&traced.site)?.unwrap_or(name).to_owned(),
            role: role_name(traced.site.role),
            edges: edges.chain(joined.into_iter().map(Ok)).collect::<Result<_>>()?,
            cause,
            namesakes: namesakes.take(MAX_NAMESAKES).map(Symbol::from).collect(),
            limits: self.limits_below(traced.step),
            steps: self.steps_below(traced.step, &chain)?,
        })
    }

    /// A sender that has no name goes by its address.
    fn sent_at(&self, site: &Site) -> Result<Option<&str>> {
        let links = &self.files.graph.links(self.file)?.links;
        let sent = links.channels.sent_at(site).filter(|_| site.role == SiteRole::Channel);
        Ok(sent.map(|sent| links.names.get(sent.name)))
    }

    /// The edges that a channel makes from the site.
    fn joined(&self, site: &Site) -> Result<Vec<ExplainedEdge>> {
        // A call on the client of a contract has no second site for what it sends.
        let links = &self.files.graph.links(self.file)?.links;
        let channel = links.channels.sent_at(site).map(|sent| links.names.get(sent.channel));
        if site.role != SiteRole::Channel && !channel.is_some_and(is_contract_channel) {
            return Ok(Vec::new());
        }
        let place = (&*self.file.path, site.line, site.column);
        let all = self.files.graph.all_joined()?.into_iter();
        let own = all
            .filter(|it| (it.edge.path, it.edge.line, it.sent.column) == place)
            .map(|it| it.edge);
        let explained = |edge: Edge| ExplainedEdge {
            kind: edge.kind,
            confidence: edge.confidence,
            to: Some(edge.other.into()),
            misfit: false,
        };
        Ok(own.map(explained).collect())
    }

    fn edge(&self, edge: &TracedEdge, misfit: bool) -> Result<Option<ExplainedEdge>> {
        let Some(confidence) = edge.outcome.confidence() else { return Ok(None) };
        let to = match &edge.target {
            Some((path, key)) => self.files.graph.file(path)?.and_then(|file| file.symbol(key)),
            None => None,
        };
        Ok(Some(ExplainedEdge { kind: edge.kind, confidence, to: to.map(Symbol::from), misfit }))
    }
}

/// The edges on the line that its sites do not account for.
fn other_edges(
    graph: &Graph,
    file: &File,
    line: u32,
    sites: &[ExplainedSite],
) -> Result<Vec<ExplainedEdge>> {
    let is_implied =
        |kind| matches!(kind, EdgeKind::Implements | EdgeKind::Overrides | EdgeKind::Handles);
    let mut others = Vec::new();
    for symbol in file
        .symbols()
        .filter(|symbol| symbol.outline().line == line || symbol.kind() == SymbolKind::Route)
    {
        for edge in graph.outgoing_where(symbol, is_implied)? {
            let to = Some(Symbol::from(edge.other));
            let is_told = sites
                .iter()
                .flat_map(|site| &site.edges)
                .any(|told| told.kind == edge.kind && told.to == to);
            if !is_told && (edge.path, edge.line) == (&file.path, line) {
                others.push(ExplainedEdge {
                    kind: edge.kind,
                    confidence: edge.confidence,
                    to,
                    misfit: false,
                });
            }
        }
    }
    Ok(others)
}

fn role_name(role: SiteRole) -> &'static str {
    match role {
        SiteRole::Call => "call",
        SiteRole::Operator => "operator",
        SiteRole::Store => "store",
        SiteRole::Reference => "reference",
        SiteRole::Extends | SiteRole::Implements => "base",
        SiteRole::Import => "import",
        SiteRole::ImportedName => "imported name",
        SiteRole::Method => "method",
        SiteRole::Keyword => "keyword",
        SiteRole::Text => "string",
        SiteRole::Handler => "handler",
        SiteRole::Emit => "event",
        SiteRole::Require => "require",
        SiteRole::Channel => "channel",
    }
}
