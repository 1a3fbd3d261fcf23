//! What a file offers to others: the keys that find it, and a hash of its answer to each look-up.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::facts::{Decl, DeclFlags, DeclId, DeclKind, Detail, Expr, ExprId, IdMut, NameId};
use crate::link::frameworks::provide_frameworks;
use crate::link::members::extensions::provide_extensions;
use crate::link::members::generated::provide_generated;
use crate::link::names::namespaces::provide_globals;
use crate::link::{DeclRef, Key, SourceFile};

/// The keys under which the index lists this file, sorted.
pub fn contributions(file: &SourceFile) -> Vec<Key> {
    let mut keys = Vec::new();
    provide(file, &mut |key, _| keys.push(key));
    keys.extend(
        file.decls()
            .skip(1)
            .filter(|decl| decl.decl().is_symbol())
            .map(|decl| Key::symbol(decl.name())),
    );
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn provide(file: &SourceFile, add: &mut dyn FnMut(Key, u64)) {
    file.semantics.modules.provide(file, add);
    let add = &mut |key| add(key, 0);
    provide_extensions(file, add);
    provide_generated(file, add);
    provide_globals(file, add);
    provide_frameworks(file, add);
}

/// Where two versions of a file differ in this map, the readers of the key must be linked again.
/// `with_presence` adds the keys that only an edit can change; a new file is found by its path.
pub fn interface(file: &SourceFile, with_presence: bool) -> FxHashMap<Key, u64> {
    let mut answers = FxHashMap::<Key, u64>::default();
    let mut markers = Vec::new();
    provide(file, &mut |key, detail| markers.push((key, detail)));
    let mut add = |key: Key, hash: u64| {
        let answer = answers.entry(key).or_default();
        *answer = (answer.rotate_left(17) ^ hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    };
    let mut shapes = Shapes::new(file);
    let path = file.path_hash;
    for decl in file.decls() {
        let (name, parent) = (decl.name(), decl.parent());
        if decl.kind() == DeclKind::Impl {
            if decl.decl().bases.is_empty() {
                markers.push((Key::impls(path, name), 0));
            } else {
                add(
                    Key::impls(path, if decl.is_blanket_impl() { "" } else { name }),
                    shapes.of_decl(decl),
                );
            }
        } else if decl.decl().is_tracked() {
            add(Key::name_in(path, name), shapes.of_decl(decl));
            add(Key::value(path, name), shapes.of_value(decl));
            if parent.kind().has_members() {
                add(Key::members(path, parent.name()), shapes.of_key(decl));
            } else if parent.kind().is_module() && with_presence {
                markers.push((Key::name_anywhere(name), 0));
            }
        }
    }
    // How often these occur makes no difference to a reader.
    markers.sort_unstable();
    markers.dedup();
    markers.into_iter().for_each(|(key, detail)| add(key, !detail));
    answers
}

/// Hashes a declaration with everything untracked that it leads to. Positions in the arenas never
/// enter the hash, so an edit elsewhere in the file leaves it alone.
struct Shapes<'a> {
    file: &'a SourceFile,
    members: FxHashMap<DeclId, Vec<DeclId>>,
    bytes: Bytes,
    /// Numbers in the order of first mention, which say where the graph shares a node.
    exprs: FxHashMap<ExprId, usize>,
    decls: FxHashMap<DeclId, usize>,
    waiting: Vec<Node>,
}

enum Node {
    Expr(ExprId),
    Decl(DeclId),
}

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}

impl<'a> Shapes<'a> {
    fn new(file: &'a SourceFile) -> Self {
        let mut members = FxHashMap::<DeclId, Vec<DeclId>>::default();
        for decl in file.decls().filter(|decl| decl.decl().name != NameId::EMPTY) {
            // A named type's tracked members are found by their own keys.
            let parent = decl.parent();
            if parent.kind().is_class() && !(parent.decl().is_tracked() && decl.decl().is_tracked())
            {
                members.entry(parent.id).or_default().push(decl.id);
            }
        }
        Self {
            file,
            members,
            bytes: Bytes::default(),
            exprs: FxHashMap::default(),
            decls: FxHashMap::default(),
            waiting: Vec::new(),
        }
    }

    fn of_key(&mut self, decl: DeclRef) -> u64 {
        decl.key().as_str().hash(&mut self.bytes);
        self.finish()
    }

    fn of_decl(&mut self, decl: DeclRef) -> u64 {
        if decl.id == DeclId::FILE {
            self.write_name(self.file.facts.package);
        }
        self.write_decl(decl.id);
        self.file.facts.runtime.paths_held_by(decl.id).next().is_some().hash(&mut self.bytes);
        self.finish()
    }

    fn of_value(&mut self, decl: DeclRef) -> u64 {
        self.mention_expr(decl.decl().value);
        if let Some(&Detail::Text(text)) = decl.detail() {
            self.mention_expr(text);
        }
        decl.file.facts.runtime.paths_held_by(decl.id).for_each(|path| self.mention_expr(path));
        self.finish()
    }

    fn finish(&mut self) -> u64 {
        while let Some(node) = self.waiting.pop() {
            match node {
                Node::Expr(id) => self.write_expr(id),
                Node::Decl(id) => self.write_decl(id),
            }
        }
        let hash = self.bytes.finish();
        self.bytes.0.clear();
        self.exprs.clear();
        self.decls.clear();
        hash
    }

    fn write_decl(&mut self, id: DeclId) {
        let facts = &*self.file.facts;
        let decl = facts.decl(id);
        (decl.kind, decl.flags, decl.generics.len(), decl.parameters.len(), decl.bases.len())
            .hash(&mut self.bytes);
        self.write_name(decl.name);
        self.write_name(decl.key.text);
        let parent = facts.decl(decl.parent);
        parent.kind.hash(&mut self.bytes);
        self.write_name(parent.name);
        // A lambda around it has no say in what it means.
        let mut scope = decl.parent;
        let is_plain_lambda = |decl: &Decl| {
            decl.kind == DeclKind::Function
                && !decl.is_tracked()
                && !decl.flags.contains(DeclFlags::EXTENSION)
        };
        while is_plain_lambda(facts.decl(scope)) {
            scope = facts.decl(scope).parent;
        }
        self.mention_decl(scope);
        decl.generics.iter().for_each(|&generic| self.mention_decl(generic));
        for parameter in &decl.parameters {
            parameter.flags.hash(&mut self.bytes);
            self.write_name(parameter.name);
            self.mention_expr(parameter.annotation);
        }
        decl.bases.iter().chain([&decl.annotation]).for_each(|&expr| self.mention_expr(expr));
        if !decl.is_tracked() || decl.kind == DeclKind::Alias {
            self.mention_expr(decl.value);
        }
        let is_value = |detail: &&Detail| matches!(detail, Detail::Text(_)) && decl.is_tracked();
        if let Some(mut detail) = facts.detail(id).filter(|detail| !is_value(detail)).cloned() {
            detail.for_each_id(|part| match part {
                IdMut::Name(name) => self.write_name(std::mem::take(name)),
                IdMut::Expr(expr) => self.mention_expr(std::mem::take(expr)),
                IdMut::Decl(decl) => self.mention_decl(std::mem::take(decl)),
            });
            detail.hash(&mut self.bytes);
        }
        for member in self.members.get(&id).cloned().unwrap_or_default() {
            self.mention_decl(member);
        }
        self.bytes.write_u8(0xff);
    }

    fn write_expr(&mut self, id: ExprId) {
        let mut expr = self.file.facts.expr(id).clone();
        expr.for_each_part(|part| self.mention_expr(std::mem::take(part)));
        if let Some(name) = expr.name_mut() {
            self.write_name(std::mem::take(name));
        }
        if let Some(decl) = expr.decl_mut() {
            self.mention_decl(std::mem::take(decl));
        }
        if let Expr::Module(index) = &mut expr {
            self.write_name(self.file.facts.specifiers[std::mem::take(index) as usize]);
        }
        expr.hash(&mut self.bytes);
    }

    fn mention_expr(&mut self, id: ExprId) {
        if !id.is_known() {
            return self.bytes.write_usize(id.index());
        }
        let next = self.exprs.len() + 2;
        let number = *self.exprs.entry(id).or_insert(next);
        self.bytes.write_usize(number);
        self.waiting.extend((number == next).then_some(Node::Expr(id)));
    }

    fn mention_decl(&mut self, id: DeclId) {
        let decl = self.file.facts.decl(id);
        if decl.is_tracked() {
            return self.write_name(decl.key.text);
        }
        let next = self.decls.len();
        let number = *self.decls.entry(id).or_insert(next);
        self.bytes.write_usize(number);
        self.waiting.extend((number == next).then_some(Node::Decl(id)));
    }

    fn write_name(&mut self, name: NameId) {
        self.file.facts.name(name).hash(&mut self.bytes);
    }
}
