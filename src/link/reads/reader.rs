//! The one way from a link to other files. It records every look-up, failed ones too.

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::Value;
use smallvec::SmallVec;

use super::key::PathHash;
use crate::facts::{DeclFlags, DeclId, DeclKind, ExprId};
use crate::link::policy::Semantics;
use crate::link::trace::{Finding, Note, Question, Tracer};
use crate::link::{DeclRef, Key, Resolution, SourceFile};

pub type Decls<'a> = SmallVec<[DeclRef<'a>; 2]>;

/// Keeps the first mention of each, in a time that does not grow with the square of their number.
pub fn drop_repeats(decls: &mut Decls) {
    if decls.len() > 1 {
        let mut seen = FxHashSet::with_capacity_and_hasher(decls.len(), FxBuildHasher);
        decls.retain(|decl| seen.insert(*decl));
    }
}

/// The files of one tree.
pub trait Sources: Sync {
    fn file(&self, path: &str) -> Option<&SourceFile>;
    /// A project file, reduced to the fields that matter.
    fn manifest(&self, path: &str) -> Option<&Value>;
    /// The sorted paths that provide a key, and perhaps a few others.
    fn providers(&self, key: Key) -> &[String];
}

pub struct Reader<'a> {
    sources: &'a dyn Sources,
    /// The file being linked. It is linked again whenever it changes, so reading it is free.
    own: Option<&'a SourceFile>,
    semantics: &'static Semantics,
    keys: FxHashSet<Key>,
    /// Steps taken and declarations looked at. Only what a key covers may count, or an update
    /// could give up where a fresh build does not.
    pub(in crate::link) work: usize,
    pub(in crate::link) tracer: Tracer<'a>,
}

impl<'a> Reader<'a> {
    pub(in crate::link) fn new(sources: &'a dyn Sources, own: &'a SourceFile) -> Self {
        Self {
            sources,
            own: Some(own),
            semantics: own.semantics,
            keys: FxHashSet::default(),
            work: 0,
            tracer: None,
        }
    }

    pub(in crate::link) fn into_keys(self) -> Vec<Key> {
        let mut keys: Vec<_> = self.keys.into_iter().collect();
        keys.sort_unstable();
        keys
    }

    pub(in crate::link) fn note(&mut self, key: Key) {
        self.keys.insert(key);
    }

    /// Lets the file be found among the users of a package outside the repository.
    pub fn note_package(&mut self, name: &str) {
        self.note(Key::package(name));
    }

    pub(in crate::link) fn note_in(
        &mut self,
        file: &SourceFile,
        key: impl FnOnce(PathHash) -> Key,
    ) {
        self.work += 1;
        if !file.is_prelude() && !self.is_own(file) {
            self.note(key(file.path_hash));
        }
    }

    fn is_own(&self, file: &SourceFile) -> bool {
        self.own.is_some_and(|own| std::ptr::eq(own, file))
    }

    fn counted(&mut self, file: &SourceFile, decls: Decls<'a>) -> Decls<'a> {
        let is_own = self.is_own(file);
        self.work += decls.iter().filter(|decl| is_own || decl.decl().is_tracked()).count();
        decls
    }

    /// A source file that follows the same module rules as the one being linked.
    pub fn file(&mut self, path: &str) -> Option<&'a SourceFile> {
        self.note(Key::path(path, self.semantics.modules.folder_entry()));
        let file = self.provider(path);
        if file.is_none() {
            self.remark(|| Note::Tried(path.into()));
        }
        file
    }

    /// A file whose existence has been recorded in some other way.
    pub fn provider(&self, path: &str) -> Option<&'a SourceFile> {
        self.sources.file(path).filter(|file| file.semantics.links_with(self.semantics))
    }

    pub fn manifest(&mut self, path: &str) -> Option<&'a Value> {
        self.note(Key::manifests(path));
        self.sources.manifest(path).inspect(|_| self.remark(|| Note::ReadProjectFile(path.into())))
    }

    /// Keys are short, so the caller checks that a path really provides what it asked for.
    pub fn provider_paths(&mut self, key: Key) -> &'a [String] {
        self.note(key);
        self.sources.providers(key)
    }

    pub fn providers(&mut self, key: Key) -> SmallVec<[&'a SourceFile; 2]> {
        self.provider_paths(key).iter().filter_map(|path| self.provider(path)).collect()
    }

    /// The declarations of that name anywhere in the file.
    pub fn named(&mut self, file: &'a SourceFile, name: &str) -> Decls<'a> {
        self.note_in(file, |path| Key::name_in(path, name));
        self.counted(file, file.named(name).filter(|decl| decl.kind() != DeclKind::Impl).collect())
    }

    pub fn children_named(&mut self, parent: DeclRef<'a>, name: &str) -> Decls<'a> {
        self.trace(|trace| trace.looked_in(parent, name));
        let mut decls = self.named(parent.file, name);
        decls.retain(|decl| decl.is_child_of(parent));
        decls
    }

    /// Like [`Self::children_named`] for a module, but all misses share one key.
    pub(in crate::link) fn probe(&mut self, module: DeclRef<'a>, name: &str) -> Decls<'a> {
        if module
            .file
            .named(name)
            .any(|decl| decl.parent().kind().is_module() && decl.decl().is_tracked())
        {
            return self.children_named(module, name);
        }
        self.trace(|trace| trace.looked_in(module, name));
        self.note(Key::name_anywhere(name));
        Decls::new()
    }

    /// A declaration that an expression or a child refers to directly.
    pub fn decl(&mut self, file: &'a SourceFile, id: DeclId) -> DeclRef<'a> {
        let decl = DeclRef { file, id };
        if decl.decl().is_tracked() && id != DeclId::FILE {
            self.note_in(file, |path| Key::name_in(path, decl.name()));
        }
        decl
    }

    pub fn parent(&mut self, child: DeclRef<'a>) -> DeclRef<'a> {
        self.decl(child.file, child.decl().parent)
    }

    /// An initialiser or an inferred result. Reading it apart keeps body edits from waking callers.
    pub(in crate::link) fn value(&mut self, decl: DeclRef<'a>) -> ExprId {
        if decl.decl().is_tracked() {
            self.note_in(decl.file, |path| Key::value(path, decl.name()));
        }
        decl.decl().value
    }

    pub fn package(&mut self, file: &'a SourceFile) -> &'a str {
        self.note_in(file, |path| Key::name_in(path, ""));
        file.facts.name(file.facts.package)
    }

    /// Whether macros or unread code may give it members that the facts do not show.
    pub fn is_open(&mut self, scope: DeclRef<'a>) -> bool {
        self.note_in(scope.file, |path| Key::name_in(path, scope.name()));
        scope.has(DeclFlags::OPEN)
    }

    /// The members that one file declares for types of that name, also in `impl` blocks.
    pub fn members(&mut self, file: &'a SourceFile, type_name: &str) -> Vec<DeclRef<'a>> {
        self.note_in(file, |path| Key::members(path, type_name));
        let namesakes: Decls = file.named(type_name).collect();
        self.work += if self.is_own(file) { namesakes.len() } else { 0 };
        let owners = namesakes.iter().filter(|owner| owner.kind().has_members());
        let mut members: Vec<DeclId> =
            owners.flat_map(|owner| file.tracked_children(owner.id)).collect();
        members.sort_unstable();
        members.into_iter().map(|member| self.decl(file, member)).collect()
    }

    /// Whether the file has an `impl` with members for something of that name.
    pub(in crate::link) fn has_impl(&mut self, file: &'a SourceFile, name: &str) -> bool {
        self.note_in(file, |path| Key::impls(path, name));
        file.named(name).any(|decl| decl.kind() == DeclKind::Impl)
    }

    /// The blocks in one file that give bases to types of that name.
    pub(in crate::link) fn adding_bases(&mut self, file: &'a SourceFile, name: &str) -> Decls<'a> {
        let mut blocks = self.trait_impls(file, name);
        blocks
            .extend(self.named(file, name).into_iter().filter(|part| part.has(DeclFlags::PARTIAL)));
        blocks
    }

    /// One file's implementations of traits for types that it calls by that name.
    pub(in crate::link) fn trait_impls(&mut self, file: &'a SourceFile, name: &str) -> Decls<'a> {
        self.note_in(file, |path| Key::impls(path, name));
        let impls = file.named(name).filter(|decl| {
            decl.kind() == DeclKind::Impl
                && !decl.decl().bases.is_empty()
                && !decl.is_blanket_impl()
        });
        self.counted(file, impls.collect())
    }

    /// One file's implementations of a trait for any type.
    pub(in crate::link) fn blanket_impls(&mut self, file: &'a SourceFile) -> Decls<'a> {
        self.note_in(file, |path| Key::impls(path, ""));
        file.decls().filter(|decl| decl.is_blanket_impl()).collect()
    }

    /// Where an import of `file` leads. The look-ups behind that are charged to `file` alone; when
    /// they give another answer, the readers of [`Key::imports`] are woken in turn.
    pub(in crate::link) fn resolution(
        &mut self,
        file: &'a SourceFile,
        specifier: usize,
    ) -> &'a Resolution {
        self.begin_step(|| Question::Import(file.root(), specifier));
        let (resolution, keys) = file.resolutions[specifier].get_or_init(|| {
            let mut reader = Reader {
                sources: self.sources,
                own: None,
                semantics: file.semantics,
                keys: FxHashSet::default(),
                work: 0,
                tracer: self.tracer,
            };
            let text = file.facts.name(file.facts.specifiers[specifier]);
            (file.semantics.modules.resolve(&mut reader, file, text), reader.into_keys().into())
        });
        self.end_step(|| Finding::Import(resolution));
        if self.is_own(file) {
            self.keys.extend(keys);
        } else if !file.is_prelude() {
            self.note(Key::imports(&file.path));
        }
        resolution
    }
}
