//! From a name to its declarations: scopes, imports and exports.

pub mod includes;
pub mod namespaces;
pub mod stars;

use smallvec::SmallVec;

use super::members::Request;
use super::reads::reader::{Decls, drop_repeats};
use super::trace::{ExprRef, Finding, Note, Question};
use super::types::Found;
use super::{DeclRef, Limit, Linker, Lookup, Resolution, SourceFile, Ty};
use crate::facts::{DEFAULT_EXPORT, DeclFlags, DeclKind, Expr, ExprId, Space, WHOLE_MODULE};
use crate::link::policy::{
    ExtensionFunctions, Externals, Members, Namespaces, Parts, Scope, TopLevel, intrinsic,
};
use namespaces::prefer;

const MAX_FORWARDS: Limit = Limit::new(16, "modules that each hand on the next");

impl<'a> Linker<'a> {
    /// What a name or a member leads to. Any other expression is just a value.
    pub(super) fn lookup(&mut self, file: &'a SourceFile, expr: ExprId) -> Lookup<'a> {
        match *file.facts.expr(expr) {
            Expr::Name { space, .. } | Expr::Member { space, .. } => {
                self.lookup_as(file, expr, space)
            }
            Expr::Decl(id) => {
                let decl = self.reader.decl(file, id);
                let is_overloaded = decl.kind() == DeclKind::Function
                    && decl.decl().is_tracked()
                    && !decl.parent().kind().has_members();
                let decls = if is_overloaded {
                    self.reader.children_named(decl.parent(), decl.name())
                } else {
                    [decl][..].into()
                };
                let is_own = |other: &DeclRef| {
                    *other == decl
                        || other.has(DeclFlags::OVERLOAD)
                        || decl.has(DeclFlags::OVERLOAD)
                };
                self.follow(&decls.into_iter().filter(is_own).collect::<Decls>(), Space::Any)
            }
            Expr::Injected { name, into } => {
                let function = self.reader.decl(file, into);
                self.semantics.modules.fixture(self, function, file.facts.name(name)).inferred()
            }
            Expr::Constructor(class) => {
                let class = self.type_of(file, class);
                self.chained_constructor(class)
            }
            Expr::Either { local, outer } => {
                let value = self.type_of(file, local);
                let is_callable = self.as_function(value).is_some();
                match self.lookup(file, outer) {
                    function @ Lookup::Found(found)
                        if !is_callable && found.decls[0].kind() != DeclKind::Variable =>
                    {
                        function
                    }
                    _ => Lookup::Value(value),
                }
            }
            Expr::Module(index) => self.module(file, index as usize),
            _ => Lookup::Value(self.type_of(file, expr)),
        }
    }

    pub(super) fn lookup_as(
        &mut self,
        file: &'a SourceFile,
        id: ExprId,
        space: Space,
    ) -> Lookup<'a> {
        self.reader.begin_step(|| Question::Lookup(ExprRef::new(file, id), space));
        let expr = file.facts.expr(id);
        let lookup = self.memoized(
            |this| &mut this.lookups,
            ((std::ptr::from_ref(file), id), space),
            Lookup::Missing,
            |this| {
                let (space, arity) = if let Space::Generic(arity) = space {
                    (Space::Type, arity)
                } else {
                    (space, 0)
                };
                let lookup = match *expr {
                    Expr::Name { name, scope, .. } => {
                        let scope = this.reader.decl(file, scope);
                        this.lookup_name(scope, file.facts.name(name), space)
                    }
                    Expr::Member { of, name, scope, .. } => {
                        let owner = this.type_of(file, of);
                        let name = file.facts.name(name);
                        let request = Request { scope, ..Request::new(file, owner, name, space) };
                        this.named_implementation(of, request)
                            .unwrap_or_else(|| this.extended_member(owner, request))
                    }
                    _ => Lookup::Unknown,
                };
                if space == Space::Any {
                    lookup
                } else {
                    this.with_arity(lookup, usize::from(arity))
                }
            },
        );
        self.reader.end_step(|| Finding::Lookup(lookup));
        lookup
    }

    /// Of several types of one name, the one with that many type parameters.
    fn with_arity(&self, lookup: Lookup<'a>, arity: usize) -> Lookup<'a> {
        let Lookup::Found(found @ Found { decls: [first, _, ..], .. }) = lookup else {
            return lookup;
        };
        let wanted = found.decls.iter().position(|decl| decl.decl().generics.len() == arity);
        match (wanted, self.semantics.top_level) {
            (Some(index), TopLevel::Global { .. }) if first.kind().names_a_type() => {
                Lookup::Found(Found { decls: &found.decls[index..=index], ..found })
            }
            _ => lookup,
        }
    }

    fn module(&mut self, file: &'a SourceFile, specifier: usize) -> Lookup<'a> {
        match self.reader.resolution(file, specifier) {
            Resolution::Module { path, decl } => match self.reader.provider(path) {
                Some(target) => Lookup::Value(Ty::Module(self.reader.decl(target, *decl))),
                None => Lookup::Missing,
            },
            Resolution::Package { name, .. } => Lookup::Value(Ty::Package(name)),
            Resolution::External(path) => Lookup::Value(Ty::external(path)),
            Resolution::Missing => Lookup::Missing,
        }
    }

    pub fn lookup_name(
        &mut self,
        mut scope: DeclRef<'a>,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let (file, semantics) = (scope.file, scope.file.semantics);
        let (rules, start) = (semantics.modules, scope.id);
        let (mut is_static, mut is_settled) = (false, false);
        let is_message = semantics.scope.is_message(name);
        let is_global = matches!(semantics.top_level, TopLevel::Global { .. });
        let (mut doubt, mut has_left_class, mut home) = (Lookup::Missing, false, None);
        loop {
            let is_last = match semantics.top_level {
                TopLevel::ModuleTree => scope.kind().is_module(),
                _ => scope.kind() == DeclKind::File,
            };
            if scope.kind().is_module() && is_global && !file.is_prelude() {
                // A member that is defined outside its class also sees what the class does.
                let from_home = |this: &mut Self| {
                    home.filter(|&home| home != scope).map_or(Lookup::Missing, |home| {
                        this.guarded(Lookup::Unknown, |this| this.lookup_name(home, name, space))
                    })
                };
                match self.in_namespaces(scope, name, space).or_else(|| from_home(self)) {
                    Lookup::Missing => break,
                    Lookup::Value(Ty::External { path, .. }) if path == name => break,
                    found => return found,
                }
            } else if scope.kind().is_module() {
                let mut decls = self.reader.children_named(scope, name);
                decls.retain(|decl| {
                    !decl.has(DeclFlags::EXPORT_ONLY)
                        && (!decl.has(DeclFlags::EXTENSION)
                            || matches!(semantics.extension_functions, ExtensionFunctions::None))
                });
                let own = self.follow(&decls, space);
                // An import that leads nowhere still hides what is further out.
                if !own.is_missing()
                    || (!decls.is_empty() && semantics.namespaces == Namespaces::Single)
                {
                    return own;
                }
                if is_last && !file.is_prelude() {
                    let sibling = rules.sibling(self, file, name, space);
                    if !sibling.is_missing() {
                        return sibling;
                    }
                }
            }
            let receiver =
                self.implicit_receiver(scope, space).filter(|_| !(is_message && has_left_class));
            // The nearest method or class says whether a message goes to the class.
            if semantics.scope == Scope::Messages && !is_settled && !scope.name().is_empty() {
                is_static = scope.kind().has_members() || scope.has(DeclFlags::STATIC);
                is_settled = true;
            }
            let mut inherited = Lookup::Missing;
            if let Some(receiver) = receiver {
                has_left_class |= scope.kind().has_members();
                inherited = match self.extended_member(
                    receiver,
                    Request {
                        is_static,
                        scope: start,
                        ..Request::new(file, receiver, name, space)
                    },
                ) {
                    Lookup::Value(Ty::External { carries, .. }) => {
                        Lookup::Value(Ty::External { path: "", carries })
                    }
                    member => member,
                };
                if let (
                    DeclKind::Impl,
                    Ty::Generic(class),
                    Members::Open(Parts::Definitions | Parts::Categories),
                ) = (scope.kind(), receiver, semantics.members)
                {
                    home = Some(self.reader.parent(class));
                }
            }
            let has_stars = match semantics.top_level {
                // There a star only passes names on.
                TopLevel::Exports { .. } => false,
                _ => !scope.kind().has_members() || semantics.scope == Scope::MembersAndImports,
            };
            if has_stars && !inherited.is_found() {
                let starred = self.through_stars(scope, name, space);
                inherited = if starred.is_found() { starred } else { inherited.or_doubt(starred) };
            }
            match inherited {
                Lookup::Found(found) => {
                    let is_unbound = found.is_unbound
                        || (receiver.is_some()
                            && found.decls[0].has(DeclFlags::RECEIVER)
                            && found.decls[0].has(DeclFlags::EXTENSION));
                    return Lookup::Found(Found {
                        is_exact: !scope.has(DeclFlags::EXTENSION),
                        is_unbound,
                        ..found
                    });
                }
                _ if inherited.is_found() => return inherited,
                // An explicit import behind a star is surer than a star of unknown content.
                Lookup::Value(Ty::External { path, .. }) if !path.is_empty() => return inherited,
                _ => doubt = doubt.or_doubt(inherited),
            }
            if is_last {
                break;
            }
            scope = self.reader.parent(scope);
        }
        let ambient = if file.is_prelude() {
            Lookup::Missing
        } else {
            rules.ambient(self, file, name, space)
        };
        let ambient = ambient.or_else(|| self.scope_member(self.prelude.root(), name, space));
        match (ambient, doubt) {
            (Lookup::Missing, _) if self.is_builtin(name) => {
                self.reader.remark(|| Note::Builtin);
                Lookup::Value(Ty::external(name))
            }
            (Lookup::Missing, _) if name == intrinsic::REPOSITORY => {
                Lookup::Value(Ty::Package(name))
            }
            // What a foreign base gives may be of the repository.
            (Lookup::Missing, Lookup::Value(Ty::External { carries: true, .. }))
                if (is_message || space == Space::Callee)
                    && !name.starts_with(char::is_uppercase) =>
            {
                doubt
            }
            (Lookup::Missing, Lookup::Missing) if self.reader.is_open(scope) => {
                Lookup::Value(Ty::external(name))
            }
            (Lookup::Missing, Lookup::Value(_)) => Lookup::Value(Ty::external(name)),
            // No receiver of unknown type has a member that is written like a type.
            (Lookup::Missing, Lookup::Unknown)
                if semantics.namespaces.overlap()
                    && semantics.types.externals != Externals::CapitalisedMembers
                    && name.starts_with(char::is_uppercase) =>
            {
                Lookup::Value(Ty::external(name))
            }
            (Lookup::Missing, _) => doubt,
            _ => ambient,
        }
    }

    pub(super) fn is_builtin(&self, name: &str) -> bool {
        let Some(words) = self.semantics.standard.builtins else { return false };
        let is_gap = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_whitespace);
        words.match_indices(name).any(|(start, _)| {
            is_gap(words.as_bytes()[..start].last())
                && is_gap(words.as_bytes().get(start + name.len()))
        })
    }

    /// What a module or a prelude declares or imports under a name, exported or not.
    pub fn scope_member(&mut self, scope: DeclRef<'a>, name: &str, space: Space) -> Lookup<'a> {
        let decls = self.reader.children_named(scope, name);
        self.follow(&decls, space).or_else(|| self.through_stars(scope, name, space))
    }

    pub(super) fn module_member(
        &mut self,
        module: DeclRef<'a>,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let mut decls = self.reader.children_named(module, name);
        let has_exports = matches!(self.semantics.top_level, TopLevel::Exports { .. });
        if has_exports && module.kind() != DeclKind::Module && !module.file.only_declares() {
            decls.retain(|decl| decl.has(DeclFlags::EXPORTED));
        }
        let own = self.follow(&decls, space);
        if !own.is_missing() {
            return own;
        }
        let starred = if name == DEFAULT_EXPORT && has_exports {
            Lookup::Missing
        } else {
            self.through_stars(module, name, space)
        };
        if starred.is_found() {
            return starred;
        }
        let implicit = self.semantics.modules.implicit_member(self, module, name, space);
        let result =
            implicit.or_else(|| starred).or_else(|| self.member_of_whole(module, name, space));
        let has_catch_all = |this: &mut Self| {
            this.semantics
                .standard
                .catch_all_member
                .is_some_and(|hook| !this.reader.children_named(module, hook).is_empty())
        };
        if result.is_missing() && (self.reader.is_open(module) || has_catch_all(self)) {
            Lookup::Unknown
        } else {
            result
        }
    }

    /// The one value that a CommonJS module exports, or a module's default export.
    pub(super) fn whole_module(&mut self, module: DeclRef<'a>, or_default: bool) -> Lookup<'a> {
        let mut whole = self.own_whole(module, or_default);
        for _ in 0..MAX_FORWARDS.most {
            // `module.exports = require("./other")`
            let Lookup::Value(Ty::Module(other)) = whole else { return whole };
            match self.own_whole(other, or_default) {
                Lookup::Missing => return whole,
                next => whole = next,
            }
        }
        self.reader.cut_short(MAX_FORWARDS);
        Lookup::Unknown
    }

    fn own_whole(&mut self, module: DeclRef<'a>, or_default: bool) -> Lookup<'a> {
        let TopLevel::Exports { .. } = self.semantics.top_level else { return Lookup::Missing };
        let mut decls = self.reader.children_named(module, WHOLE_MODULE);
        if decls.is_empty() && or_default {
            decls = self.reader.children_named(module, DEFAULT_EXPORT);
        }
        self.follow(&decls[decls.len().saturating_sub(1)..], Space::Any)
    }

    fn member_of_whole(&mut self, module: DeclRef<'a>, name: &'a str, space: Space) -> Lookup<'a> {
        let whole = self.own_whole(module, false);
        if whole.is_missing() || name == DEFAULT_EXPORT {
            return whole;
        }
        let owner = self.value_of(whole, Space::Value);
        match self.member(module.file, owner, name, space) {
            // `module.exports = { name }` exports the declaration itself.
            Lookup::Found(found)
                if !found.decls[0].decl().is_symbol()
                    && found.decls[0].kind() == DeclKind::Variable =>
            {
                self.lookup(found.decls[0].file, found.decls[0].decl().value)
            }
            member => member,
        }
    }

    /// Follows aliases, and keeps the declarations that suit the space.
    pub fn follow(&mut self, entries: &[DeclRef<'a>], space: Space) -> Lookup<'a> {
        if let [only] = entries
            && only.kind() == DeclKind::Alias
        {
            return self.follow_alias(*only, space);
        }
        let (mut suited, mut unsuited, mut other) = (Decls::new(), Decls::new(), Lookup::Missing);
        let mut modules: SmallVec<[Ty; 2]> = SmallVec::new();
        for &entry in entries.iter().filter(|entry| !entry.has(DeclFlags::SHADOWED)) {
            let followed = if entry.kind() == DeclKind::Alias {
                self.follow_alias(entry, space)
            } else {
                Lookup::Missing
            };
            let direct = (entry.kind() != DeclKind::Alias).then_some(entry);
            for decl in followed.decls().iter().copied().chain(direct) {
                let list = if suits(decl.kind(), space) { &mut suited } else { &mut unsuited };
                list.push(decl);
            }
            match followed {
                Lookup::Value(module @ (Ty::Module(_) | Ty::Package(_))) => modules.push(module),
                Lookup::Found(_) => {}
                _ => other = other.or_else(|| followed),
            }
        }
        if suited.is_empty() && !modules.is_empty() {
            return Lookup::Value(self.union(modules));
        }
        let takes_another_kind = match self.semantics.namespaces {
            Namespaces::Single => true,
            Namespaces::Separate => false,
            Namespaces::Overlapping(_) => space != Space::Type,
        };
        if suited.is_empty() && other.is_missing() && takes_another_kind {
            suited = unsuited;
        }
        drop_repeats(&mut suited);
        if self.semantics.namespaces.overlap() {
            prefer(&mut suited, space);
            keep_prototypes(&mut suited);
        }
        self.found(&suited).or_else(|| other)
    }

    fn follow_alias(&mut self, alias: DeclRef<'a>, space: Space) -> Lookup<'a> {
        let (file, value) = (alias.file, alias.decl().value);
        let is_strict = self.semantics.namespaces == Namespaces::Separate
            && !matches!(space, Space::Type | Space::Any);
        let target = match file.facts.expr(value) {
            Expr::Name { space: Space::Type, .. } | Expr::Member { space: Space::Type, .. }
                if is_strict =>
            {
                Lookup::Missing
            }
            Expr::Name { space: own, .. } | Expr::Member { space: own, .. }
                if *own != Space::Type =>
            {
                self.lookup_as(file, value, space)
            }
            _ => self.guarded(Lookup::Unknown, |this| this.lookup(file, value)),
        };
        match target {
            Lookup::Value(Ty::Module(_)) if is_strict => Lookup::Missing,
            // `const Thing = require("./thing")` is the class that the file exports.
            Lookup::Value(Ty::Module(module)) if matches!(space, Space::Callee | Space::Type) => {
                match self.whole_module(module, space == Space::Callee) {
                    whole @ Lookup::Found(_) if whole.decls()[0].kind() != DeclKind::Record => {
                        whole
                    }
                    _ => target,
                }
            }
            _ => target,
        }
    }

    /// The prelude's declaration for a member of an external module.
    pub(super) fn standard_member(&mut self, module: &str, name: &str, space: Space) -> Lookup<'a> {
        match self.semantics.modules.prelude_name(module, name).filter(|_| !module.is_empty()) {
            Some(name) => {
                let decls = self.reader.children_named(self.prelude.root(), &name);
                self.follow(&decls, space)
            }
            None => self.dependency_member(module, name, space),
        }
    }
}

/// A prototype knows more than its definition, such as which arguments can be left out.
pub fn keep_prototypes(decls: &mut Decls) {
    if let Some(prototype) = decls.iter().copied().find(|decl| decl.has(DeclFlags::PROTOTYPE)) {
        let is_inline =
            |decl: DeclRef| decl.parent() == prototype.parent() && decl.parent().kind().is_class();
        decls.retain(|&mut decl| decl.has(DeclFlags::PROTOTYPE) || is_inline(decl));
    }
}

pub fn suits(kind: DeclKind, space: Space) -> bool {
    match space {
        Space::Any => true,
        Space::Macro => kind == DeclKind::Macro,
        Space::Type | Space::Generic(_) => kind.names_a_type() || kind.is_module(),
        Space::Value | Space::Callee => {
            !matches!(kind, DeclKind::Macro | DeclKind::Module | DeclKind::Test)
                && !is_only_a_type(kind, space)
        }
    }
}

fn is_only_a_type(kind: DeclKind, space: Space) -> bool {
    space == Space::Callee && matches!(kind, DeclKind::Interface | DeclKind::TypeAlias)
}
