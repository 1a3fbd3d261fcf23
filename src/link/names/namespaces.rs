//! Top-level names in languages where any file can declare into any namespace.
//!
//! A declaration is listed under its simple name alone, and its namespace is checked afterwards. A
//! namespace itself is never looked up: it is an external path whose members turn out to be ours.

use smallvec::SmallVec;

use super::suits;
use crate::facts::{DeclFlags, DeclKind, ParameterFlags, STAR, Space};
use crate::link::Limit;
use crate::link::policy::{Namespaces, TopLevel, TypeNames};
use crate::link::reads::reader::{Decls, drop_repeats};
use crate::link::{DeclRef, Key, Linker, Lookup, SourceFile, Ty};

/// Of more files that declare one name, the likeliest are read.
const MAX_PROVIDERS: Limit = Limit::new(24, "files that declare one name");
/// More equally near definitions than this are not variants for platforms.
const MAX_VARIANTS: Limit = Limit::new(4, "variants of one declaration");

pub fn provide_globals(file: &SourceFile, add: &mut dyn FnMut(Key)) {
    let semantics = file.semantics;
    let TopLevel::Global { family, .. } = semantics.top_level else { return };
    for decl in file.decls().skip(1) {
        if is_top_level(decl) && semantics.modules.is_shared(decl) {
            add(Key::provided(family, decl.name()));
        }
    }
}

fn is_top_level(decl: DeclRef) -> bool {
    decl.parent().kind().is_module()
        && (decl.decl().is_symbol() || gives_defaults(decl))
        && !matches!(decl.kind(), DeclKind::Module | DeclKind::Test | DeclKind::Route)
}

/// Outside a class, a prototype of a function is kept only for its default arguments.
fn gives_defaults(decl: DeclRef) -> bool {
    decl.has(DeclFlags::PROTOTYPE)
        && decl.decl().parameters.iter().any(|it| it.flags.contains(ParameterFlags::OPTIONAL))
}

/// `a.b`, `a` and the empty name, for `a.b`.
fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |inner| {
        (!inner.is_empty()).then(|| inner.rsplit_once('.').map_or("", |(outer, _)| outer))
    })
}

/// Whether `path`, written inside `outer`, can mean `namespace`.
fn leads_to(path: &str, outer: &str, namespace: &str) -> bool {
    namespace.strip_suffix(path).is_some_and(|head| {
        head.is_empty()
            || head
                .strip_suffix('.')
                .is_some_and(|head| outwards(outer).any(|around| around == head))
    })
}

impl<'a> Linker<'a> {
    /// The namespace that a declaration stands in, or that it is.
    pub fn namespace_of(&mut self, mut decl: DeclRef<'a>) -> &'a str {
        while !decl.kind().is_module() {
            decl = decl.parent();
        }
        if decl.kind() == DeclKind::File { self.reader.package(decl.file) } else { decl.name() }
    }

    /// The files that provide a key. Of very many, those that are named after `name` or are near.
    pub(in crate::link) fn likeliest_providers(
        &mut self,
        key: Key,
        name: &str,
    ) -> SmallVec<[&'a SourceFile; 2]> {
        let mut paths: SmallVec<[&String; 4]> = self.reader.provider_paths(key).iter().collect();
        if !self.reader.allows(MAX_PROVIDERS, paths.len()) {
            let own = &self.file.path;
            let shared = |path: &str| {
                own.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count()
            };
            paths.sort_by_cached_key(|path| {
                (!is_named_after(path, name), std::cmp::Reverse(shared(path)))
            });
            paths.truncate(MAX_PROVIDERS.most);
        }
        paths.into_iter().filter_map(|path| self.reader.provider(path)).collect()
    }

    fn globals(&mut self, from: &'a SourceFile, name: &str, space: Space) -> Decls<'a> {
        let TopLevel::Global { family, .. } = from.semantics.top_level else { return Decls::new() };
        let mut decls = self.reader.named(from, name);
        for file in self.likeliest_providers(Key::provided(family, name), name) {
            if !std::ptr::eq(file, from) {
                let named = self.reader.named(file, name).into_iter();
                decls.extend(named.filter(|&decl| file.semantics.modules.is_shared(decl)));
            }
        }
        let is_suited = |decl: DeclRef| match space {
            Space::Type => {
                suits(decl.kind(), space)
                    || decl.kind() == DeclKind::Macro
                    || from.semantics.namespaces == Namespaces::Overlapping(TypeNames::Values)
            }
            _ => true,
        };
        decls.retain(|&mut decl| is_top_level(decl) && is_suited(decl));
        decls
    }

    /// A name that nothing nearer than `scope`, a file or a namespace, declares.
    pub(in crate::link) fn in_namespaces(
        &mut self,
        scope: DeclRef<'a>,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let file = scope.file;
        let parent = |scope: &DeclRef<'a>| (scope.kind() != DeclKind::File).then(|| scope.parent());
        let scopes: Decls = std::iter::successors(Some(scope), parent).collect();
        let mut aliases = self.reader.named(file, name);
        aliases.retain(|decl| decl.kind() == DeclKind::Alias && scopes.contains(&decl.parent()));
        let aliased = self.follow(&aliases, space);
        // A module can hold a type of its own name, which is then what the name means.
        let module = matches!(aliased, Lookup::Value(Ty::Package(_))).then_some(aliased);
        if !aliased.is_missing() && module.is_none() {
            return aliased;
        }
        let (candidates, own) = (self.globals(file, name, space), self.namespace_of(scope));
        for namespace in outwards(own).filter(|_| !candidates.is_empty()) {
            let found = self.nearest(file, &candidates, space, |other| other == namespace);
            if !found.is_missing() {
                return found;
            }
        }
        if let Some(module) = module {
            return module;
        }
        let mut stars: Decls = self
            .reader
            .named(file, STAR)
            .into_iter()
            .filter(|star| scopes.contains(&star.parent()))
            .collect();
        for other in file.semantics.modules.shared_imports(self, file) {
            let shared = self.reader.named(other, STAR).into_iter();
            stars.extend(shared.filter(|star| star.has(DeclFlags::EXPORTED)));
            let aliases: Decls = self
                .reader
                .named(other, name)
                .into_iter()
                .filter(|decl| decl.kind() == DeclKind::Alias && decl.has(DeclFlags::EXPORTED))
                .collect();
            if !aliases.is_empty() {
                return self.follow(&aliases, space);
            }
        }
        let mut paths = file.semantics.modules.implied_namespaces(&mut self.reader, file);
        for star in stars {
            match self.type_of(star.file, star.decl().value) {
                Ty::External { path, .. } => paths.push(path),
                class @ Ty::Class(_) => match self.member(file, class, name, space) {
                    member if member.decls().iter().any(|decl| !decl.file.is_prelude()) => {
                        return member;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        self.nearest(file, &candidates, space, |other| {
            paths.iter().any(|path| leads_to(path, own, other))
        })
    }

    /// A member of what is written as `path` in `file`, if that is a namespace.
    pub(in crate::link) fn namespace_member(
        &mut self,
        file: &'a SourceFile,
        path: &str,
        name: &str,
        space: Space,
    ) -> Lookup<'a> {
        let candidates = self.globals(file, name, space);
        if candidates.is_empty() {
            return Lookup::Missing;
        }
        // Which of the file's namespaces the path stands in is not looked at.
        self.nearest(file, &candidates, space, |other| other == path).or_else(|| {
            let is_relative =
                |other: &str| other.strip_suffix(path).is_some_and(|head| head.ends_with('.'));
            self.nearest(file, &candidates, space, is_relative)
        })
    }

    /// A member of the root namespace, or of a module that has no namespace of its own.
    pub fn in_root_namespace(
        &mut self,
        file: &'a SourceFile,
        name: &'a str,
        space: Space,
    ) -> Lookup<'a> {
        let candidates = self.globals(file, name, space);
        self.nearest(file, &candidates, space, str::is_empty)
            .or_else(|| self.scope_member(self.prelude.root(), name, space))
            .or_else(|| Lookup::Value(Ty::external(name)))
    }

    /// Whether `file` has the members of that namespace in sight.
    pub fn sees_namespace_of(&mut self, file: &'a SourceFile, decl: DeclRef<'a>) -> bool {
        let namespace = self.namespace_of(decl);
        // A file's namespaces are read as one: it seldom has several.
        let own = file
            .decls()
            .filter(|decl| decl.kind() == DeclKind::Module)
            .last()
            .filter(|_| std::ptr::eq(file, self.file));
        let own = own.map_or_else(|| self.reader.package(file), DeclRef::name);
        let mut files = file.semantics.modules.shared_imports(self, file);
        files.push(file);
        outwards(own).any(|around| around == namespace)
            || file
                .semantics
                .modules
                .implied_namespaces(&mut self.reader, file)
                .contains(&namespace)
            || files.into_iter().any(|other| {
                self.reader.named(other, STAR).into_iter().any(|star| {
                    match self.type_of(other, star.decl().value) {
                        Ty::External { path, .. } => leads_to(path, own, namespace),
                        Ty::Class(&Ty::Instance(class, _)) => class == decl.parent(),
                        _ => false,
                    }
                })
            })
    }

    fn nearest(
        &mut self,
        from: &'a SourceFile,
        candidates: &[DeclRef<'a>],
        space: Space,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Lookup<'a> {
        let mut ranked: SmallVec<[(u32, DeclRef<'a>); 2]> = SmallVec::new();
        let mut prototypes = Decls::new();
        for &decl in candidates {
            if !is_wanted(self.namespace_of(decl)) {
                continue;
            } else if gives_defaults(decl) {
                prototypes.push(decl);
            } else {
                ranked.extend(
                    from.semantics
                        .modules
                        .distance(self, from, decl)
                        .map(|distance| (distance, decl)),
                );
            }
        }
        let mut suited: Decls = ranked.iter().map(|entry| entry.1).collect();
        prefer(&mut suited, space);
        // What is preferred stays in its order.
        let mut suited = suited.into_iter().peekable();
        ranked.retain(|entry| suited.next_if_eq(&entry.1).is_some());
        ranked.sort_by_key(|entry| entry.0);
        let Some(&(least, first)) = ranked.first() else { return Lookup::Missing };
        let mut kept = Decls::new();
        for &(distance, decl) in &ranked {
            let is_new = |other: &DeclRef| match decl.kind() {
                DeclKind::Function => other.key().overload() != decl.key().overload(),
                _ => other.decl().generics.len() != decl.decl().generics.len(),
            };
            let is_variant = distance == least && !decl.kind().is_class();
            let may_be_overload = from.semantics.overloads.add_up()
                && (decl.kind() == first.kind()
                    || decl.kind().is_class() && first.kind().is_class());
            if decl == first
                || is_variant
                || (decl.has(DeclFlags::PARTIAL) && first.has(DeclFlags::PARTIAL))
                || (may_be_overload && self.spend(kept.len()) && kept.iter().all(is_new))
            {
                kept.push(decl);
            }
        }
        self.keep_main_part(&mut kept);
        let variants = kept.iter().filter(|decl| {
            decl.key().overload() == first.key().overload() && !std::ptr::eq(decl.file, first.file)
        });
        if !first.file.semantics.modules.may_have_variants(first)
            && !self.reader.allows(MAX_VARIANTS, 1 + variants.count())
        {
            return Lookup::Unknown;
        }
        for decl in kept.iter_mut().filter(|decl| decl.kind() == DeclKind::Function) {
            let own = prototypes.iter().find(|&&it| self.has_same_parameters(it, *decl, &[]));
            *decl = own.copied().unwrap_or(*decl);
        }
        drop_repeats(&mut kept);
        self.found(&kept)
    }

    /// The functions of that name which the linked file can call, as an operator finds them.
    pub(in crate::link) fn in_any_namespace(&mut self, name: &str) -> Lookup<'a> {
        let file = self.file;
        let mut functions = self.globals(file, name, Space::Callee);
        functions.retain(|&mut decl| file.semantics.modules.distance(self, file, decl).is_some());
        self.found(&functions)
    }

    /// The definitions in the namespace of a prototype that is no member.
    pub(in crate::link) fn defined_beside(&mut self, prototype: DeclRef<'a>) -> Decls<'a> {
        let mut candidates = self.globals(self.file, prototype.name(), Space::Callee);
        candidates.retain(|decl| !decl.has(DeclFlags::PROTOTYPE));
        let namespace = self.namespace_of(prototype);
        self.nearest(self.file, &candidates, Space::Callee, |other| other == namespace)
            .decls()
            .into()
    }
}

/// Whether the file's name is that name, in whatever case and with whatever between its words.
pub fn is_named_after(path: &str, name: &str) -> bool {
    let stem = path.rsplit('/').next().and_then(|file| file.split('.').next()).unwrap_or_default();
    let letters = |text: &str| {
        text.bytes()
            .filter(u8::is_ascii_alphanumeric)
            .map(|letter| letter.to_ascii_lowercase())
            .collect::<SmallVec<[u8; 32]>>()
    };
    letters(stem) == letters(name)
}

/// Of namesakes that can stand in for each other, keeps those of the kind that the space asks for.
pub fn prefer(decls: &mut Decls, space: Space) {
    let rank = |decl: &DeclRef| {
        let is_function = decl.kind() == DeclKind::Function && !decl.has(DeclFlags::PROPERTY);
        let is_type = decl.kind().names_a_type() && !decl.has(DeclFlags::SINGLETON);
        // A class and a protocol may share a name. Only a list of protocols asks for any space.
        let is_protocol = decl.kind() == DeclKind::Interface
            && decl.file.semantics.namespaces == Namespaces::Overlapping(TypeNames::ProtocolsApart);
        let by_kind = match space {
            Space::Type | Space::Generic(_) => {
                u8::from(!is_type) + u8::from(!decl.kind().names_a_type())
            }
            Space::Callee if is_function || decl.kind() == DeclKind::Macro => 0,
            Space::Callee => 1 + u8::from(is_type),
            Space::Value if decl.has(DeclFlags::SINGLETON) => 0,
            Space::Value => u8::from(is_function) + 2 * u8::from(is_type),
            Space::Macro | Space::Any => 0,
        };
        (by_kind, is_protocol != (space == Space::Any))
    };
    let best = decls.iter().map(rank).min();
    decls.retain(|decl| Some(rank(decl)) == best);
}
