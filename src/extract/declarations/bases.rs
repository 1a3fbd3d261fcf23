//! Base types, and generic parameters with their bounds.

use smallvec::SmallVec;

use crate::extract::conventions::BareNames;
use crate::extract::lowering::{Lowering, Want};
use crate::extract::rules::{Match, Options, Part};
use crate::facts::{Decl, DeclFlags, DeclId, DeclKind, Expr, ExprId, NameId, SiteRole, Space};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    pub fn declare_generic(&mut self, name: NodeId, flags: DeclFlags) -> DeclId {
        let name = self.intern(name);
        let id = self.declare(DeclKind::Generic, name, flags);
        if !self.current().kind.is_module() && !flags.contains(DeclFlags::SYMBOL) {
            self.current().generics.push(id);
        }
        id
    }

    pub fn define_generics(&mut self, found: &Match<'a>) -> ExprId {
        let ids: SmallVec<[_; 2]> = found
            .all(Part::Name)
            .map(|name| self.declare_generic(name, found.rule.flags))
            .collect();
        let bounds: Vec<_> = found
            .all(Part::Type)
            .map(|bound| self.lower(bound, Want::TYPE))
            .filter(|bound| bound.is_known())
            .collect();
        let default = self.lower_part(found, Part::Value, Want::TYPE);
        for id in ids {
            (self.decls[id.index()].bases, self.decls[id.index()].value) =
                (bounds.clone(), default);
        }
        ExprId::UNKNOWN
    }

    /// A `where` clause.
    pub fn bound(&mut self, found: &Match<'a>) {
        let name = self.name_of(found, Part::Name);
        let generics = self.current().generics.clone();
        let generic = generics.into_iter().find(|generic| self.decls[generic.index()].name == name);
        let generic = generic.or_else(|| self.inherited_generic(name));
        if let Some(generic) = generic {
            self.decls[generic.index()].flags |= found.rule.flags;
        }
        for node in found.all(Part::Type) {
            let bound = self.lower(node, Want::TYPE);
            if let Some(generic) = generic.filter(|_| bound.is_known()) {
                self.decls[generic.index()].bases.push(bound);
            }
        }
    }

    /// A method may put further bounds on a generic of its `impl`.
    fn inherited_generic(&self, name: NameId) -> Option<DeclId> {
        let parent = &self.decls[self.decls[self.frame.decl.index()].parent.index()];
        parent.generics.iter().copied().find(|generic| {
            parent.kind == DeclKind::Impl && self.decls[generic.index()].name == name
        })
    }

    pub fn base(&mut self, found: &Match<'a>, role: SiteRole) {
        let type_arguments = self.lower_list(found.get(Part::TypeArguments), Want::TYPE);
        for &(part, node) in &found.captures {
            let sites_before = self.sites.len();
            let base = match part {
                Part::Type => self.lower(node, Want::TYPE),
                Part::Value => self.lower(node, Want::VALUE),
                Part::Object => {
                    let of = self.lower(node, Want::VALUE);
                    self.push(Expr::Instance { of, arguments: type_arguments.clone() })
                }
                _ => continue,
            };
            if !base.is_present() {
                continue;
            }
            self.note_base(base, sites_before, role, found.has(Options::FALLBACK));
            if found.rule.flags.contains(DeclFlags::EMBEDDED) {
                self.embedded_field(base);
            }
        }
        self.lower_rest(found, Want::VALUE);
    }

    pub fn add_base(&mut self, node: NodeId, role: SiteRole, is_fallback: bool) {
        let sites_before = self.sites.len();
        let base = self.lower(node, Want::TYPE);
        self.note_base(base, sites_before, role, is_fallback);
    }

    fn note_base(&mut self, base: ExprId, sites_before: usize, role: SiteRole, is_fallback: bool) {
        let (id, kind) = (self.frame.decl, self.current().kind);
        if let Some(site) = self.site_naming(base, sites_before) {
            site.role = role;
            if kind == DeclKind::Impl {
                (site.role, site.owner) = (SiteRole::Implements, id);
            }
        }
        if !matches!(kind, DeclKind::File | DeclKind::Function | DeclKind::Test) {
            let bases = &mut self.current().bases;
            bases.insert(if is_fallback { 0 } else { bases.len() }, base);
        } else if self.conventions.bare_names == BareNames::Messages {
            // What a block or a file includes answers for the names in the rest of it.
            self.add_receiver(base, id);
        }
    }

    pub fn implemented_trait(&mut self, node: NodeId) {
        let (id, sites_before) = (self.frame.decl, self.sites.len());
        let base = self.lower(node, Want::TYPE);
        let is_impl = self.current().kind == DeclKind::Impl;
        if let Some(site) = self.site_naming(base, sites_before) {
            (site.role, site.owner) =
                (if is_impl { SiteRole::Implements } else { SiteRole::Extends }, id);
        }
        self.current().bases.push(base);
        self.drafts[id.index()].implemented.extend(self.tree.text(node).split_whitespace());
    }

    /// Each path in the list of a `derive` stands for an empty `impl` of that trait.
    pub fn derived_traits(&mut self, found: &Match, list: NodeId) {
        let (class, tokens) = (self.frame.decl, self.tree.children(list).collect::<Vec<_>>());
        let paths: Vec<_> = tokens.split(|&token| self.tree.text(token) == ",").collect();
        for path in paths
            .into_iter()
            .filter(|_| self.decls[class.index()].kind.is_class())
            .collect::<Vec<_>>()
        {
            let mut last: Option<(ExprId, NodeId, NameId)> = None;
            for &node in path.iter().filter(|&&token| self.tree.is_named(token)).collect::<Vec<_>>()
            {
                let name = self.intern(node);
                let expr = match last {
                    Some((of, ..)) => self.push(Expr::member(of, name, Space::Type)),
                    None => self.use_name(name, Space::Type),
                };
                last = Some((expr, node, name));
            }
            let Some((of, node, name)) =
                last.filter(|&(.., name)| !found.rule.ignored.contains(&self.names.get(name)))
            else {
                continue;
            };
            self.add_site(SiteRole::Implements, node, name, of);
            // Its macro may declare any other member too.
            self.decls[class.index()].flags |= DeclFlags::DECORATED;
            let Decl { parent, name, .. } = self.decls[class.index()];
            let (id, own) = (
                self.add_decl(parent, DeclKind::Impl, name, DeclFlags::empty()),
                self.push(Expr::Decl(class)),
            );
            let [owner, base] =
                [own, of].map(|of| self.push(Expr::Instance { of, arguments: Box::default() }));
            (self.decls[id.index()].annotation, self.decls[id.index()].bases) = (owner, vec![base]);
        }
    }

    /// An embedded type is also a field by the name of that type.
    fn embedded_field(&mut self, annotation: ExprId) {
        if let Expr::Name { name, .. } | Expr::Member { name, .. } =
            self.exprs[self.named_part(annotation).index()]
        {
            let id = self.declare(DeclKind::Variable, name, DeclFlags::EMBEDDED);
            self.decls[id.index()].annotation = annotation;
        }
    }
}
