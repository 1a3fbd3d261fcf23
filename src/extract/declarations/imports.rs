//! Imports and exports, which all become aliases.

use crate::extract::locals::scopes::ScopeKind;
use crate::extract::lowering::{Lowering, Mode, Want};
use crate::extract::rules::{ImportRole, Match, Options, Part, Role, Table};
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Detail, Expr, ExprId, NameId, PATH_ALIAS, STAR, SiteRole, Space,
};
use crate::syntax::NodeId;

impl<'a> Lowering<'a> {
    pub fn import(&mut self, found: &Match<'a>, role: ImportRole) -> ExprId {
        match role {
            ImportRole::CurrentModule => {
                return self.push(Expr::Decl(self.enclosing_module(self.frame.decl)));
            }
            ImportRole::ParentModule => return self.parent_module(found),
            ImportRole::PathAlias => return self.path_aliases(found),
            ImportRole::PublicNames => {
                let names: Vec<_> = found.all(Part::Name).map(|node| self.intern(node)).collect();
                self.public_names.get_or_insert_default().extend(names);
                return ExprId::ABSENT;
            }
            _ => {}
        }
        let (outer_source, outer_flags) = (self.import_source, self.modifiers.flags);
        let starts_statement =
            self.modifiers.statement.is_none() && found.get(Part::Value).is_none();
        if starts_statement {
            self.modifiers.statement = Some(found.node);
            for path in found.all(Part::Item).filter(|_| role == ImportRole::Paths) {
                let path = self.intern(path);
                self.frameworks.imports.push(path);
            }
        }
        self.modifiers.flags |= found.rule.flags;
        let declared_before = self.decls.len();
        let value = self.import_statement(found, role);
        if found.has(Options::LOCAL) {
            self.decls[declared_before..]
                .iter_mut()
                .for_each(|alias| alias.flags.remove(DeclFlags::EXPORTED));
        }
        (self.import_source, self.modifiers.flags) = (outer_source, outer_flags);
        if starts_statement {
            self.modifiers.statement = None;
            if self.scopes.kind() == ScopeKind::Module {
                self.claim_import_tokens(found.node);
            }
        }
        value
    }

    /// Each `@name` goes with one `@value`, which is also lowered as the code that it is.
    fn path_aliases(&mut self, found: &Match<'a>) -> ExprId {
        self.lower_rest(found, Want::VALUE);
        for (key, value) in found.all(Part::Name).zip(found.all(Part::Value)) {
            self.lower(value, Want::VALUE);
            let is_quoted = |&node: &NodeId| {
                let rule = self.rules.find(Table::Code, &self.tree, node);
                rule.is_some_and(|rule| rule.has(Options::TEXT))
            };
            // The hole in a template stands for the folder of the file.
            let after_hole = |node| self.name_text(node).rsplit('}').next().unwrap_or_default();
            let pieces: Vec<_> =
                self.tree.descendants(value).filter(is_quoted).map(after_hole).collect();
            if !pieces.is_empty() || self.tree.text(value).contains("dirname") {
                let alias = [self.intern(key), self.names.intern(pieces.join("/"))];
                let name = self.names.intern(PATH_ALIAS);
                let id = self.add_decl(DeclId::FILE, DeclKind::Variable, name, DeclFlags::empty());
                self.details.insert(id, Detail::PathAlias(alias));
            }
        }
        ExprId::UNKNOWN
    }

    /// Whether a word for the current module is an ordinary name here.
    pub fn is_plain_name(&mut self, found: &Match, want: Want) -> bool {
        if found.has(Options::PATH_ONLY) {
            return want.mode != Mode::Path;
        }
        let name = self.intern(found.node);
        self.scopes.has_local(name)
    }

    fn import_statement(&mut self, found: &Match<'a>, role: ImportRole) -> ExprId {
        if let Some(node) =
            found.get(Part::Source).or(found.has(Options::BARE).then_some(found.node))
        {
            let name = self.intern(node);
            let specifier = match found.rule.prefix {
                "" => name,
                prefix => self.names.intern([prefix, self.name_text(node)].concat()),
            };
            self.import_source = self.module(specifier);
            self.add_site(SiteRole::Import, node, name, self.import_source);
            if found.has(Options::REQUIRE) {
                self.add_site(SiteRole::Require, node, name, self.import_source);
            }
            if found.rule.flags.contains(DeclFlags::DEFAULT_EXPORT) {
                // A loader takes the default export, which no code names.
                self.add_site(SiteRole::Channel, node, name, self.import_source);
            }
        } else if found.has(Options::ROOTED) {
            self.import_source = self.module_named("");
            for path in found.all(Part::Path) {
                let path = self.intern(path);
                self.frameworks.imports.push(path);
            }
        }
        if role == ImportRole::From && !found.rule.name.is_empty() {
            // With a source the name is that of a wrapper, as `import()` gives a promise.
            return match found.get(Part::Source) {
                Some(_) => self.builtin(found.rule.name, [self.import_source].into()),
                None => self.module_named(found.rule.name),
            };
        }
        let mut paths: Vec<_> = found.all(Part::Path).collect();
        paths.extend((paths.is_empty() && role == ImportRole::Name).then_some(found.node));
        let last_segment = paths.iter().fold(None, |_, &path| self.follow_import_path(path));
        let path = paths.last().copied();
        let source = self.import_source;
        if path != Some(found.node) && !found.has(Options::BARE) {
            self.lower_rest(found, Want::VALUE);
        }
        let alias = self.name_of(found, Part::Alias);
        match role {
            ImportRole::Name => self.import_name(last_segment, alias),
            ImportRole::Paths => found.all(Part::Item).for_each(|item| self.import_path(item)),
            ImportRole::Modules => found.all(Part::Item).for_each(|item| self.import_module(item)),
            ImportRole::Whole => self.import_whole(found, alias, source),
            ImportRole::All => {
                if let Some((node, name)) = last_segment {
                    self.add_site(SiteRole::ImportedName, node, name, source);
                }
                let star = self.names.intern(if found.rule.name.is_empty() {
                    STAR
                } else {
                    found.rule.name
                });
                let id = self.alias(star, source);
                let excluded: Vec<_> =
                    found.all(Part::Except).map(|name| self.intern(name)).collect();
                if !excluded.is_empty() {
                    self.details.insert(id, Detail::Excluded(excluded));
                }
                // A unit can also be named before one of its members.
                if let Some(name) = found.has(Options::BARE).then(|| self.intern(found.node)) {
                    self.alias(name, source);
                }
                if !self.current().kind.is_module() {
                    self.frame.lookup_scope = self.frame.decl;
                }
            }
            ImportRole::Submodule => self.submodule(found),
            ImportRole::Export => {
                let value = self.declaration_scope(|this| {
                    this.lower_part(found, Part::Value, Want { space: Space::Any, ..Want::VALUE })
                });
                let id = self.add_decl(
                    DeclId::FILE,
                    DeclKind::Alias,
                    alias,
                    DeclFlags::EXPORTED | DeclFlags::EXPORT_ONLY,
                );
                self.decls[id.index()].value = value;
                return value;
            }
            _ => {}
        }
        source
    }

    /// Names the module itself, or with `via` one fixed member of it, such as its default export.
    fn import_whole(&mut self, found: &Match<'a>, alias: NameId, source: ExprId) {
        let value = self.follow_steps(source, found.rule.via);
        if let Some(node) = found.get(Part::Alias).filter(|_| value != source) {
            self.add_site(SiteRole::ImportedName, node, alias, value);
        }
        self.alias(alias, value);
    }

    fn import_name(&mut self, last_segment: Option<(NodeId, NameId)>, alias: NameId) {
        let (Some((node, name)), source) = (last_segment, self.import_source) else { return };
        if !self.is_path_itself(node)
            && let Expr::Member { space, .. } | Expr::Name { space, .. } =
                &mut self.exprs[source.index()]
        {
            *space = Space::Any;
        }
        self.add_site(SiteRole::ImportedName, node, name, source);
        let id = self.alias(if alias == NameId::EMPTY { name } else { alias }, source);
        // `a as a` marks a re-export, as in Python.
        if alias == name {
            self.decls[id.index()].flags.remove(DeclFlags::PLAIN_IMPORT);
        }
    }

    fn import_path(&mut self, item: NodeId) {
        let role = self.rules.find(Table::Code, &self.tree, item).map(|found| found.rule.role);
        if matches!(
            role,
            Some(Role::Import(ImportRole::Paths | ImportRole::Name | ImportRole::All))
        ) {
            self.lower(item, Want::VALUE);
        } else {
            let outer_source = self.import_source;
            let last_segment = self.follow_import_path(item);
            self.import_name(last_segment, NameId::EMPTY);
            self.import_source = outer_source;
        }
    }

    /// `import a.b as c` binds `c` to `a.b`, while `import a.b` binds `a`.
    fn import_module(&mut self, item: NodeId) {
        let found = self.rules.find(Table::Code, &self.tree, item);
        let part = |part| found.as_ref().and_then(|found| found.get(part));
        let (path, alias) = (part(Part::Path).unwrap_or(item), part(Part::Alias));
        let specifier = self.intern(path);
        let module = self.module(specifier);
        self.add_site(SiteRole::Import, path, specifier, module);
        let name = self.intern(alias.or(self.tree.first_child(path)).unwrap_or(path));
        let value = if alias.is_some() { module } else { self.module(name) };
        let id = self.alias(name, value);
        if alias.is_some() && name == specifier {
            self.decls[id.index()].flags.remove(DeclFlags::PLAIN_IMPORT);
        }
    }

    /// Extends the import's source by each segment of `path`, and returns the last one.
    fn follow_import_path(&mut self, path: NodeId) -> Option<(NodeId, NameId)> {
        let mut last = None;
        let is_segment = |this: &Self, node| {
            this.tree.is_named(node)
                && (this.tree.is_leaf(node)
                    || node == path && this.name_text(node) != this.tree.text(node))
        };
        for node in self.tree.descendants(path) {
            if !is_segment(self, node) || self.rules.role_of(&self.tree, node) == Some(Role::Skip) {
                continue;
            }
            let (name, of) = (self.intern(node), self.import_source);
            if !of.is_present() {
                let sites_before = self.sites.len();
                self.import_source = self.lower(node, Want::PATH);
                self.sites.truncate(sites_before);
            } else if last.is_none() && self.is_path_itself(node) {
                // `use a::b::{self}` is `use a::b`.
                let (Expr::Member { name, .. } | Expr::Name { name, .. }) = self.exprs[of.index()]
                else {
                    return None;
                };
                return Some((node, name));
            } else {
                self.import_source = self.push(Expr::member(of, name, Space::Type));
            }
            last = Some((node, name));
            if node == path {
                break;
            }
        }
        last
    }

    /// Whether the segment stands for the path before it.
    fn is_path_itself(&self, segment: NodeId) -> bool {
        let found = self.rules.find(Table::Code, &self.tree, segment);
        found.is_some_and(|found| found.has(Options::PATH_ONLY))
    }

    fn alias(&mut self, name: NameId, value: ExprId) -> DeclId {
        let mut flags = self.modifiers.flags;
        flags.set(DeclFlags::PLAIN_IMPORT, !flags.contains(DeclFlags::EXPORTED));
        let id = self.declare(DeclKind::Alias, name, flags);
        self.decls[id.index()].value = value;
        id
    }

    pub fn export_as(&mut self, name: &'static str, decl: DeclId) {
        let name = self.names.intern(name);
        let id = self.add_decl(
            self.frame.decl,
            DeclKind::Alias,
            name,
            DeclFlags::EXPORTED | DeclFlags::EXPORT_ONLY,
        );
        self.decls[id.index()].value = self.push(Expr::Decl(decl));
    }

    /// `mod name;`. Its specifier is the rule's prefix and its path through the modules around it,
    /// then `=` and the file that an attribute names, if one does.
    fn submodule(&mut self, found: &Match<'a>) {
        let Some(node) = found.get(Part::Name) else { return };
        let mut segments = vec![self.name_text(node).to_owned()];
        let mut module = self.enclosing_module(self.frame.decl);
        while module != DeclId::FILE {
            segments.insert(0, self.names.get(self.decls[module.index()].name).to_owned());
            module = self.enclosing_module(self.decls[module.index()].parent);
        }
        let mut specifier = [found.rule.prefix, &segments.join("/")].concat();
        let attributes = self
            .modifiers
            .decorators
            .iter()
            .filter_map(|&attribute| self.rules.find(Table::Code, &self.tree, attribute));
        if let Some(file) = attributes.filter_map(|attribute| attribute.get(Part::Source)).next() {
            specifier = format!("{specifier}={}", self.name_text(file));
        }
        let (specifier, name) = (self.names.intern(specifier), self.intern(node));
        let value = self.module(specifier);
        self.add_site(SiteRole::Import, node, name, value);
        self.alias(name, value);
    }

    fn enclosing_module(&self, mut decl: DeclId) -> DeclId {
        while !self.decls[decl.index()].kind.is_module() {
            decl = self.decls[decl.index()].parent;
        }
        decl
    }

    fn parent_module(&mut self, found: &Match) -> ExprId {
        match self.enclosing_module(self.frame.decl) {
            DeclId::FILE => self.module_named(found.rule.name),
            inline => {
                self.push(Expr::Decl(self.enclosing_module(self.decls[inline.index()].parent)))
            }
        }
    }

    pub fn module_named(&mut self, specifier: &'static str) -> ExprId {
        let specifier = self.names.intern(specifier);
        self.module(specifier)
    }

    pub fn module(&mut self, specifier: NameId) -> ExprId {
        let count = self.specifiers.len() as u32;
        let index = *self.specifiers.entry(specifier).or_insert(count);
        self.frameworks.imports.extend((index == count).then_some(specifier));
        self.push(Expr::Module(index))
    }
}
