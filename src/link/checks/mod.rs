//! What a report wants to know of each site, and no stored link says.
//!
//! [`uses`] links a file again and gives a [`Use`] for each site: whether its name is there
//! ([`presence`]), and its [`Flaw`]s of [`arguments`], [`access`], [`duties`] and [`literals`]. For a
//! member of an unknown type it has the [`origins`] of the value. Inference is imperfect, so none
//! of this is an error by itself. A report compares the uses of two revisions.

mod access;
mod arguments;
mod duties;
mod literals;
mod origins;
mod presence;
mod results;

use std::hash::BuildHasher;

use bumpalo::Bump;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::edges::Writer;
use super::{DeclRef, Linker, Lookup, Outcome, Resolution, SourceFile, Sources};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, Facts, Site, SiteRole};
pub use origins::inner_names;
pub use results::{Count, Shape, shape_of};

pub struct Use<'a> {
    pub role: UseRole,
    /// The key of the symbol whose code this is.
    pub owner: &'a str,
    pub line: u32,
    pub column: u32,
    pub name: &'a str,
    /// Equal for two sites that name the same thing in the same way.
    pub spelling: u64,
    pub state: State,
    pub targets: SmallVec<[Place<'a>; 1]>,
    /// For a name that is not found: the types and modules in which it was looked for. If those
    /// are not known, the symbols that the value comes from.
    pub holders: Vec<Place<'a>>,
    /// For a member of an unknown type: the names in the chain that gives the value.
    pub chain: Vec<&'a str>,
    pub flaws: Vec<Flaw<'a>>,
    /// Its file is held to the types that are inferred for it.
    pub is_checked: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum UseRole {
    /// The source of an import.
    Module,
    ImportedName,
    Name,
    /// A name that a module or a package holds.
    ModuleMember,
    Member,
    /// One that is asked of the bases of the class around it.
    SuperMember,
    /// A key of a literal, or a keyword that names a field.
    Key,
    /// A method, whose targets are those that it overrides.
    Override,
    Handler,
    /// A string that names a symbol.
    Text,
    /// A type or a literal as a whole, which only has flaws.
    Whole,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// It leads to its targets.
    Found,
    /// It is built in, a local, or imported from a dependency.
    Elsewhere,
    /// Nothing declares it where it would have to.
    Missing,
    /// The same, but something unseen may.
    Open(Supplier),
    /// A member of a value whose type is not known.
    Unknown,
    /// A member of what a dependency made.
    Foreign,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Supplier {
    Base,
    Decorator,
    /// A macro, a star import or code that runs.
    Other,
}

/// A symbol, or something of that name in it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'a> {
    pub path: &'a str,
    pub key: &'a str,
    /// Empty for the symbol itself.
    pub inner: &'a str,
}

pub struct Flaw<'a> {
    pub kind: FlawKind,
    pub certainty: Certainty,
    /// The declaration that the site does not fit.
    pub cause: Place<'a>,
    /// The parameter, the key or the member that is at fault, if one is.
    pub subject: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Doubtful,
    /// It is an error if the same site had no such flaw before.
    IfNew,
    Certain,
}

impl Certainty {
    /// Itself, unless there is a doubt.
    fn unless(self, has_doubt: bool) -> Self {
        if has_doubt { Self::Doubtful } else { self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FlawKind {
    /// A call leaves the subject out.
    LacksArgument,
    /// A call has the subject as a keyword, or else one argument too many.
    ExtraArgument,
    /// No overload takes the arguments.
    Arguments,
    Hidden,
    /// A type lacks the subject, which a base asks for.
    LacksMember,
    /// A literal leaves the subject out.
    LacksKey,
}

impl<'a> Place<'a> {
    pub fn of(decl: DeclRef<'a>) -> Self {
        let outwards = std::iter::successors(Some(decl), |inner| Some(inner.parent()));
        let symbol =
            outwards.take_while(|it| it.id != DeclId::FILE).find(|it| it.decl().is_symbol());
        let symbol = symbol.unwrap_or(decl.file.root());
        let inner = if symbol == decl { "" } else { decl.name() };
        Self { path: &decl.file.path, key: symbol.key().as_str(), inner }
    }

    fn of_file(path: &'a str) -> Self {
        Self { path, key: "", inner: "" }
    }
}

/// Only a name that `is_withdrawn` gets its holders.
pub fn uses<'a>(
    sources: &'a dyn Sources,
    file: &'a SourceFile,
    arena: &'a Bump,
    is_withdrawn: &'a dyn Fn(&str) -> bool,
) -> Vec<Use<'a>> {
    let mut writer = Writer::new(Linker::new(sources, file, arena));
    writer.prepare();
    let mut checker = Checker { writer, is_withdrawn, uses: Vec::new() };
    for site in &file.facts.sites {
        if checker.writer.linker.start_site() {
            checker.site(site);
        }
    }
    for literal in &file.facts.literals {
        if checker.writer.linker.start_site() {
            checker.literal(literal);
        }
    }
    checker.uses
}

struct Checker<'a> {
    writer: Writer<'a>,
    is_withdrawn: &'a dyn Fn(&str) -> bool,
    uses: Vec<Use<'a>>,
}

impl<'a> Checker<'a> {
    fn site(&mut self, site: &Site) {
        let file = self.writer.file;
        if self.writer.dropped_routes.contains(&site.owner) {
            return;
        }
        let name = file.facts.name(site.name);
        let mut found = self.start(site.owner, (site.line, site.column), name);
        match site.role {
            SiteRole::Require | SiteRole::Text | SiteRole::Emit => return,
            SiteRole::Import => self.import(site, &mut found),
            SiteRole::Method => self.overriding(site, &mut found),
            SiteRole::Keyword => self.by_links(site, UseRole::Key, &mut found),
            SiteRole::Handler => self.by_links(site, UseRole::Handler, &mut found),
            SiteRole::Channel if matches!(file.facts.expr(site.expr), Expr::Named { .. }) => {
                self.by_links(site, UseRole::Text, &mut found)
            }
            SiteRole::Channel => return,
            SiteRole::Call => {
                let (callee, lookup, arguments) = self.writer.callee(site);
                self.named(site, callee, lookup, &mut found);
                if let (Lookup::Found(callee), Some(arguments)) = (lookup, arguments)
                    && found.role != UseRole::Whole
                {
                    found.flaws.extend(self.writer.misfit(site, callee, arguments));
                }
            }
            _ => {
                let lookup = self.writer.linker.lookup(file, site.expr);
                self.named(site, site.expr, lookup, &mut found);
                if site.role == SiteRole::ImportedName {
                    found.role = UseRole::ImportedName;
                } else if site.role != SiteRole::Reference {
                    found.flaws.extend(self.writer.linker.neglected_duties(site, lookup));
                }
            }
        }
        found.spelling = spelling(&file.facts, site.expr);
        self.uses.push(found);
    }

    fn start(&self, owner: DeclId, (line, column): (u32, u32), name: &'a str) -> Use<'a> {
        let route = self.writer.route_keys.get(&owner).copied();
        let mut owner = self.writer.file.root().with_id(owner);
        if owner.kind() == DeclKind::Impl {
            let mut namesakes = owner.file.named(owner.name());
            owner = namesakes.find(|it| it.kind().is_class()).unwrap_or(owner);
        }
        let (owner, role) = (route.unwrap_or(Place::of(owner).key), UseRole::Whole);
        let (targets, holders, chain, flaws, spelling) = Default::default();
        let is_checked = (self.writer.file.semantics.checks.hold_in)(&self.writer.file.path);
        Use {
            role,
            owner,
            line,
            column,
            name,
            spelling,
            state: State::Elsewhere,
            targets,
            holders,
            chain,
            flaws,
            is_checked,
        }
    }

    fn import(&mut self, site: &Site, found: &mut Use<'a>) {
        let file = self.writer.file;
        let Expr::Module(index) = *file.facts.expr(site.expr) else { return };
        found.role = UseRole::Module;
        match self.writer.linker.reader.resolution(file, index as usize) {
            Resolution::Module { path, .. } => found.targets.push(Place::of_file(path)),
            Resolution::Package { files, .. } => {
                found.targets.extend(files.iter().map(|path| Place::of_file(path)))
            }
            Resolution::External(_) => {}
            Resolution::Missing => found.state = State::Missing,
        }
        if !found.targets.is_empty() {
            found.state = State::Found;
        }
    }

    /// For a site whose meaning only the code that writes its links knows.
    fn by_links(&mut self, site: &Site, role: UseRole, found: &mut Use<'a>) {
        let writer = &mut self.writer;
        let first = writer.links.edges.len();
        writer.site(site);
        (found.role, found.state) = (role, State::Open(Supplier::Other));
        for link in &writer.links.edges[first..] {
            if let Some((path, key)) = writer.traced(link).target {
                let (path, key) = (writer.linker.text(&path), writer.linker.text(&key));
                found.targets.push(Place { path, key, inner: "" });
                found.state = State::Found;
            } else if link.outcome == Outcome::Missing {
                found.state = State::Missing;
            }
        }
    }
}

/// Of the name and of what stands right before it.
fn spelling(facts: &Facts, expr: ExprId) -> u64 {
    FxBuildHasher.hash_one(chain(facts, expr).take(2).collect::<SmallVec<[_; 2]>>())
}

/// The names in a chain of members and calls, the last one first.
fn chain(facts: &Facts, expr: ExprId) -> impl Iterator<Item = &str> {
    let mut next = Some(expr);
    std::iter::from_fn(move || {
        loop {
            next = Some(match *facts.expr(next.take()?) {
                Expr::Member { of, name, .. } => {
                    next = Some(of);
                    return Some(facts.name(name));
                }
                Expr::Call { callee: of, .. }
                | Expr::Instance { of, .. }
                | Expr::Applied { of, .. }
                | Expr::Unwrap { of, .. }
                | Expr::Argument { call: of, .. }
                | Expr::ClassOf(of) => of,
                Expr::Name { name, .. } => return Some(facts.name(name)),
                Expr::Module(index) => return Some(facts.name(facts.specifiers[index as usize])),
                Expr::This(_) | Expr::Super(_) => return Some("<this>"),
                _ => return Some(""),
            });
        }
    })
}
