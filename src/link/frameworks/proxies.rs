//! Calls across a process that are written as members: `client.notes.create.mutate(…)`.
//!
//! A tree of literals serves each of its endpoints by the names that lead to it. A client has no
//! declarations, so a call that leads to none sends the names that it is written with.

use smallvec::SmallVec;

use super::texts::Folded;
use crate::facts::{DeclFlags, DeclKind, Effect, Expr, ExprId, Site};
use crate::link::edges::Writer;
use crate::link::{DeclRef, Limit, Linker, SourceFile};

const MAX_NESTING: Limit = Limit::new(32, "steps from a tree of endpoints to one of them");
/// A call is followed back through this many members and variables.
const MAX_CHAIN: usize = 16;
/// What a chain starts with is followed through this many names.
const MAX_ORIGIN: u32 = 10;

/// The words by which a language's clients are known.
pub struct Proxies {
    /// What a pattern serves on it is a tree, and its address goes before that of each endpoint:
    /// nothing for the tree that clients see, or else the tree's name and a space.
    pub channel: &'static str,
    /// Methods of an endpoint that send the request.
    pub requesting: &'static [&'static str],
    /// The same, but many other objects have them too.
    pub common: &'static [&'static str],
    /// Methods that only name the endpoint, as the key of a cache.
    pub mentioning: &'static [&'static str],
    /// Parts of a name that make it a client's.
    pub sure_words: &'static [&'static str],
    /// Endings of a name that may be a client's.
    pub likely_endings: &'static [&'static str],
    /// Endings that count only together with one of the methods.
    pub weak_endings: &'static [&'static str],
    /// The method of a tree that makes a client of it, and the function that takes a tree to do so.
    pub makers: (&'static str, &'static str),
}

/// How sure it is that a value is a client.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence<'a> {
    None,
    Weak,
    Likely,
    Sure,
    /// It was made of the tree of that name.
    Tree(&'a str),
}

impl Proxies {
    fn evidence(&self, name: &str) -> Evidence<'static> {
        let ends = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
        match () {
            () if self.sure_words.iter().any(|word| name.contains(word)) => Evidence::Sure,
            () if ends(self.likely_endings) => Evidence::Likely,
            () if ends(self.weak_endings) => Evidence::Weak,
            () => Evidence::None,
        }
    }
}

/// The members that a callee is written with, last first, and what they start from.
struct Chain<'a> {
    names: SmallVec<[&'a str; 6]>,
    start: (&'a SourceFile, ExprId),
}

impl<'a> Writer<'a> {
    pub(super) fn serve_tree(&mut self, channel: &'a str, address: &str, tree: ExprId) {
        let mut endpoints = Vec::new();
        self.linker.endpoints(self.file, tree, "", 1, &mut endpoints);
        for (path, endpoint) in endpoints {
            let end = self.end(endpoint);
            self.serve(channel, &[address, &path].concat(), end);
        }
    }

    /// Its look-ups are no steps towards the site's own edges, so a trace leaves them out.
    pub fn proxy_call(&mut self, site: &Site) {
        let Some(proxies) = self.file.semantics.frameworks.proxies else { return };
        let tracer = self.linker.reader.tracer.take();
        self.send_paths(site, proxies);
        self.linker.reader.tracer = tracer;
    }

    /// Sends the path behind each place in the callee at which a client may stand.
    fn send_paths(&mut self, site: &Site, proxies: &'static Proxies) {
        let file = self.file;
        let Expr::Call { mut callee, .. } = *file.facts.expr(site.expr) else { return };
        if let Expr::Applied { of, .. } = *file.facts.expr(callee) {
            callee = of;
        }
        let is_member = matches!(file.facts.expr(callee), Expr::Member { .. });
        if !is_member || self.linker.lookup(file, callee).is_found() {
            return;
        }
        let Chain { names, start } = self.linker.chain(file, callee);
        let Some((last, before)) = names.split_first() else { return };
        // What a path of one name needs, and what a longer one does, at the start of the chain.
        let (path, effect, short, long) = match () {
            () if proxies.requesting.contains(last) => {
                (before, Effect::Requests, Evidence::None, Evidence::None)
            }
            () if proxies.common.contains(last) && !before.is_empty() => {
                (before, Effect::Requests, Evidence::Weak, Evidence::None)
            }
            () if proxies.mentioning.contains(last) && !before.is_empty() => {
                (before, Effect::References, Evidence::Weak, Evidence::None)
            }
            () => (&names[..], Effect::Requests, Evidence::Sure, Evidence::Likely),
        };
        let origin = self.linker.evidence(proxies, start.0, start.1, MAX_ORIGIN);
        // An endpoint may itself be called like one of the methods.
        let whole = (path.len() < names.len()).then_some(&names[..]);
        let readings = [(path, effect, short, long)].into_iter();
        let readings = readings
            .chain(whole.map(|it| (it, Effect::Requests, Evidence::Sure, Evidence::Likely)));
        for (path, effect, short, long) in readings {
            for length in 1..=path.len() {
                let needed = if length == 1 { short } else { long };
                let (evidence, needed) = match path.get(length) {
                    Some(name) => (proxies.evidence(name), needed.max(Evidence::Weak)),
                    None => (origin, needed),
                };
                if evidence < needed {
                    continue;
                }
                let spelled = Vec::from_iter(path[..length].iter().rev().copied()).join(".");
                let address = match evidence {
                    Evidence::Tree(tree) => format!("{tree} {spelled}"),
                    _ => spelled,
                };
                self.send(site, proxies.channel, &Folded::of_address(&address), "", effect);
            }
        }
    }
}

impl<'a> Linker<'a> {
    /// Collects the endpoints in a value, each with its dotted path below `path`.
    fn endpoints(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
        path: &str,
        depth: usize,
        found: &mut Vec<(String, DeclRef<'a>)>,
    ) {
        if !expr.is_known() || !self.reader.allows(MAX_NESTING, depth) {
            return;
        }
        let depth = depth + 1;
        self.guarded((), |this| match *file.facts.expr(expr) {
            // What makes or merges trees takes them as arguments. Anything else may return one.
            Expr::Call { callee, ref arguments } => {
                let before = found.len();
                arguments.iter().for_each(|&it| this.endpoints(file, it, path, depth, found));
                if found.len() == before {
                    this.endpoints(file, callee, path, depth, found);
                }
            }
            Expr::Union(ref items)
            | Expr::FirstKnown(ref items)
            | Expr::Builtin { arguments: ref items, .. } => {
                items.iter().for_each(|&it| this.endpoints(file, it, path, depth, found));
            }
            Expr::Instance { of, .. } | Expr::Applied { of, .. } | Expr::Unwrap { of, .. } => {
                this.endpoints(file, of, path, depth, found);
            }
            _ => {
                if let Some(decl) = this.definition(file, expr) {
                    this.endpoints_of(decl, path, depth, found);
                }
            }
        });
    }

    fn endpoints_of(
        &mut self,
        decl: DeclRef<'a>,
        path: &str,
        depth: usize,
        found: &mut Vec<(String, DeclRef<'a>)>,
    ) {
        if decl.has(DeclFlags::ENDPOINT) {
            return found.extend((!path.is_empty()).then(|| (path.to_owned(), decl)));
        } else if decl.kind() != DeclKind::Record {
            let value = self.reader.value(decl).or(decl.decl().annotation);
            return self.endpoints(decl.file, value, path, depth, found);
        }
        for &spread in &decl.decl().bases {
            self.endpoints(decl.file, spread, path, depth, found);
        }
        let members = decl.file.decls().skip(decl.id.index());
        for member in members.filter(|it| it.is_child_of(decl) && it.kind() == DeclKind::Variable) {
            let member = self.reader.decl(member.file, member.id);
            let dot = if path.is_empty() { "" } else { "." };
            self.endpoints_of(member, &[path, dot, member.name()].concat(), depth, found);
        }
    }

    fn chain(&mut self, mut file: &'a SourceFile, mut expr: ExprId) -> Chain<'a> {
        let mut names = SmallVec::new();
        let index = self.semantics.standard.element_member;
        for _ in 0..MAX_CHAIN {
            expr = match *file.facts.expr(expr) {
                Expr::Member { of, name, .. } => {
                    names.extend(Some(file.facts.name(name)).filter(|&name| Some(name) != index));
                    of
                }
                Expr::Unwrap { of, .. } | Expr::Element { of, .. } => of,
                Expr::FirstKnown(ref items) | Expr::Union(ref items) if items.len() == 1 => {
                    items[0]
                }
                _ if let Some((home, part)) = self.part_behind(file, expr) => {
                    file = home;
                    part
                }
                _ => break,
            };
        }
        Chain { names, start: (file, expr) }
    }

    /// The member that a variable holds or a function returns, which may be a part of a client.
    fn part_behind(
        &mut self,
        file: &'a SourceFile,
        expr: ExprId,
    ) -> Option<(&'a SourceFile, ExprId)> {
        let (named, kind) = match *file.facts.expr(expr) {
            Expr::Name { .. } => (expr, DeclKind::Variable),
            Expr::Call { callee, .. } => (callee, DeclKind::Function),
            _ => return None,
        };
        let &decl = self.lookup(file, named).decls().first()?;
        if decl.kind() != kind || decl.file.is_prelude() {
            return None;
        }
        let facts = &decl.file.facts;
        let mut value = self.reader.value(decl).or(decl.decl().annotation);
        loop {
            value = match *facts.expr(value) {
                Expr::Unwrap { of, .. } => of,
                Expr::Builtin { arguments: ref items, .. } | Expr::FirstKnown(ref items) => {
                    *items.first()?
                }
                // `const { useClient } = make()` takes a result apart, and no client.
                Expr::Member { of, .. }
                    if kind == DeclKind::Function
                        || !matches!(facts.expr(of), Expr::Call { .. }) =>
                {
                    return Some((decl.file, value));
                }
                _ => return None,
            };
        }
    }

    /// What the names on the way to a value say of it.
    fn evidence(
        &mut self,
        proxies: &Proxies,
        file: &'a SourceFile,
        expr: ExprId,
        depth: u32,
    ) -> Evidence<'a> {
        let Some(depth) = depth.checked_sub(1).filter(|_| expr.is_known()) else {
            return Evidence::None;
        };
        let facts = &file.facts;
        self.guarded(Evidence::None, |this| match *facts.expr(expr) {
            Expr::Call { callee, ref arguments } => {
                let tree = match *facts.expr(callee) {
                    Expr::Member { of, name, .. } if facts.name(name) == proxies.makers.0 => {
                        Some(of)
                    }
                    _ if last_name(file, callee) == proxies.makers.1 => arguments.first().copied(),
                    _ => None,
                };
                match tree.and_then(|tree| this.definition(file, tree)) {
                    Some(tree) if tree.decl().is_symbol() => Evidence::Tree(tree.name()),
                    _ => this.evidence(proxies, file, callee, depth),
                }
            }
            Expr::Union(ref items)
            | Expr::FirstKnown(ref items)
            | Expr::Builtin { arguments: ref items, .. } => {
                let all = items.iter().map(|&item| this.evidence(proxies, file, item, depth));
                all.max().unwrap_or(Evidence::None)
            }
            Expr::Instance { of, .. }
            | Expr::Applied { of, .. }
            | Expr::Unwrap { of, .. }
            | Expr::Element { of, .. } => this.evidence(proxies, file, of, depth),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_) => {
                let behind = match this.lookup(file, expr).decls() {
                    &[decl, ..] if !decl.file.is_prelude() && !decl.kind().is_class() => {
                        let value = decl.decl().annotation;
                        let value =
                            if value.is_present() { value } else { this.reader.value(decl) };
                        this.evidence(proxies, decl.file, value, depth)
                    }
                    _ => Evidence::None,
                };
                behind.max(proxies.evidence(last_name(file, expr)))
            }
            _ => Evidence::None,
        })
    }
}

fn last_name(file: &SourceFile, expr: ExprId) -> &str {
    match *file.facts.expr(expr) {
        Expr::Name { name, .. } | Expr::Member { name, .. } => file.facts.name(name),
        Expr::Decl(id) => file.facts.name(file.facts.decl(id).name),
        _ => "",
    }
}
