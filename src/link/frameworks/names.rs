//! The symbol or the module that a string names.

use super::channels::edge_kind;
use super::texts::Folded;
use crate::facts::{DeclId, Effect, ExprId, FILES_CHANNEL, HOLE, NameId, Site, Space};
use crate::link::edges::Writer;
use crate::link::{DeclRef, EdgeKind, Linker, Lookup, Outcome, Resolution, SourceFile, Ty};

/// How a language reads a name in a string.
pub struct NamesInStrings {
    /// What the text leads to, if it is written in that scope. `Missing` says that it should have
    /// led into the repository.
    pub lookup: for<'a> fn(&mut Linker<'a>, scope: DeclRef<'a>, &'a str) -> Lookup<'a>,
    /// The glob for the modules that a text may name, if it has a [`HOLE`] for what is not known.
    pub files: for<'a> fn(&mut Linker<'a>, &'a SourceFile, &str) -> Option<String>,
}

impl NamesInStrings {
    /// The string holds a path as the code around it would write it.
    pub const AS_CODE: Self =
        Self { lookup: |linker, scope, text| linker.path_in(scope, text), files: |_, _, _| None };
}

impl<'a> Writer<'a> {
    pub(super) fn named_site(&mut self, site: &Site, text: ExprId, scope: DeclId, effect: Effect) {
        let (file, rules) = (self.file, &self.file.semantics.frameworks.names_in_strings);
        // It is neither loaded nor called with the file that names it, so it is in no import cycle.
        let is_later = matches!(effect, Effect::Imports | Effect::Calls);
        let site = &Site { is_eager: site.is_eager && !is_later, ..*site };
        for text in self.linker.texts(file, text) {
            for name in self.linker.text(&text.address()).split('|') {
                if !name.contains(HOLE) {
                    let lookup = (rules.lookup)(&mut self.linker, file.root().with_id(scope), name);
                    self.named_edges(site, lookup, effect);
                } else if effect == Effect::Imports
                    && let Some(glob) = (rules.files)(&mut self.linker, file, name)
                {
                    self.send(site, FILES_CHANNEL, &Folded::of_address(&glob), "", effect);
                }
            }
        }
    }

    fn named_edges(&mut self, site: &Site, lookup: Lookup<'a>, effect: Effect) {
        let kind = match effect {
            // Only a module is imported. A symbol that is loaded is referred to.
            Effect::Imports => EdgeKind::References,
            _ => edge_kind(effect),
        };
        let owner = self.file.root().with_id(site.owner);
        let is_other = |decl: &DeclRef| decl.is_in_graph() && *decl != owner;
        match lookup {
            Lookup::Value(Ty::Module(module)) if effect == Effect::Imports => {
                if !std::ptr::eq(module.file, self.file) {
                    let (from, to) = (self.end(self.file.root()), self.end(module.file.root()));
                    self.push_named(site, EdgeKind::Imports, from, to, module.file.path.as_str());
                }
            }
            Lookup::Missing if site.name != NameId::EMPTY && !self.linker.is_exhausted() => {
                self.unresolved(site, kind, Outcome::Missing)
            }
            _ => {
                for target in lookup.decls().iter().copied().filter(is_other) {
                    let (from, to) = (self.end(owner), self.end(target));
                    self.push_named(site, kind, from, to, target.name());
                }
            }
        }
    }

    /// `name` stands in where the site does not spell one out.
    fn push_named(&mut self, site: &Site, kind: EdgeKind, from: u32, to: u32, name: &'a str) {
        let earlier = self.links.edges.len();
        self.push(site, kind, Outcome::Inferred, from, to);
        if let Some(link) = self.links.edges.get_mut(earlier).filter(|_| site.name == NameId::EMPTY)
        {
            link.name = self.names.intern(name);
        }
    }
}

impl<'a> Linker<'a> {
    /// A path with `.`, `::` or `\` between its names. The first may be a word for a module.
    fn path_in(&mut self, scope: DeclRef<'a>, path: &'a str) -> Lookup<'a> {
        let names: Vec<_> = path.split(['.', ':', '\\']).filter(|name| !name.is_empty()).collect();
        let Some((&first, rest)) = names.split_first() else { return Lookup::Unknown };
        let file = scope.file;
        let space = if rest.is_empty() { Space::Any } else { Space::Type };
        let mut start = self.lookup_name(scope, first, space);
        if !start.is_found()
            && !rest.is_empty()
            && let Resolution::Module { path, decl } =
                file.semantics.modules.resolve(&mut self.reader, file, first)
            && let Some(target) = self.reader.file(&path)
        {
            start = Lookup::Value(Ty::Module(self.reader.decl(target, decl)));
        }
        self.members_along(file, start, rest)
    }

    /// Each name as a member of what the one before leads to.
    pub fn members_along(
        &mut self,
        file: &'a SourceFile,
        start: Lookup<'a>,
        names: &[&'a str],
    ) -> Lookup<'a> {
        let mut lookup = start;
        for (index, name) in names.iter().enumerate() {
            if lookup.is_missing() {
                break;
            }
            let owner = self.value_of(lookup, Space::Type);
            let member = |this: &mut Self, space| this.member(file, owner, name, space);
            lookup = match index + 1 == names.len() {
                true => member(self, Space::Callee).or_else(|| member(self, Space::Any)),
                false => member(self, Space::Type),
            };
        }
        lookup
    }
}
