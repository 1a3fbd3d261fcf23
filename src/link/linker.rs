//! The state of one file's link: what has been worked out so far, and the limits on that work.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::members::inheritance::Ancestor;
use super::names::includes::Includes;
use super::names::stars::StarSource;
use super::types::operators::{Operands, Operation};
use super::types::{Bindings, Found};
use super::{DeclRef, Limit, Lookup, Reader, SourceFile, Sources, Ty};
use crate::base::threads::checkpoint;
use crate::facts::{ExprId, Space};
use crate::link::policy::{Branches, Semantics};

/// A chain of inference longer than this ends in "unknown".
const MAX_DEPTH: Limit = Limit::new(400, "steps of inference inside one another");
/// The steps that one site may take, which stops types that grow without end.
const STEPS_PER_SITE: u32 = 20_000;
const MAX_STEPS: Limit = Limit::new(STEPS_PER_SITE as usize, "steps for one site");
/// The work that one file may take, as the reader counts it.
const WORK_PER_FILE: Limit = Limit::new(40_000_000, "steps for one file");
pub(super) const MAX_ALTERNATIVES: Limit = Limit::new(16, "alternatives of a union");

/// Results, each with the depth at which it is still being worked out, if it is.
pub type Memo<K, V> = FxHashMap<K, (V, Option<u32>)>;

/// An expression with its file, since files with the same text may share their facts.
type ExprKey = (*const SourceFile, ExprId);

pub struct Linker<'a> {
    pub reader: Reader<'a>,
    pub(super) semantics: &'static Semantics,
    /// The file being linked.
    pub file: &'a SourceFile,
    pub prelude: &'a SourceFile,
    pub(super) arena: &'a Bump,
    pub(super) types: Memo<ExprKey, Ty<'a>>,
    pub(super) lookups: Memo<(ExprKey, Space), Lookup<'a>>,
    pub(super) lineages: Memo<DeclRef<'a>, &'a [Ancestor<'a>]>,
    pub(super) record_values: Memo<DeclRef<'a>, Ty<'a>>,
    pub(super) star_sources: Memo<DeclRef<'a>, &'a [StarSource<'a>]>,
    pub(super) operators: Memo<Operands<'a>, Option<Operation<'a>>>,
    pub(super) trait_impls: FxHashMap<&'a str, &'a [DeclRef<'a>]>,
    pub(super) includes: Option<Includes<'a>>,
    depth: u32,
    /// The shallowest unfinished result that the work in hand has run into.
    cycle_head: u32,
    steps_left: u32,
    /// The first limit that some inference has hit.
    given_up_at: Option<Limit>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(sources: &'a dyn Sources, file: &'a SourceFile, arena: &'a Bump) -> Self {
        Self {
            reader: Reader::new(sources, file),
            semantics: file.semantics,
            file,
            prelude: (file.semantics.prelude)(),
            arena,
            types: FxHashMap::default(),
            lookups: FxHashMap::default(),
            lineages: FxHashMap::default(),
            record_values: FxHashMap::default(),
            star_sources: FxHashMap::default(),
            operators: FxHashMap::default(),
            trait_impls: FxHashMap::default(),
            includes: None,
            depth: 0,
            cycle_head: u32::MAX,
            steps_left: STEPS_PER_SITE,
            given_up_at: None,
        }
    }

    /// Returns whether the file has any work left.
    pub(super) fn start_site(&mut self) -> bool {
        self.steps_left = STEPS_PER_SITE;
        !self.is_out_of_work()
    }

    /// Counts work that is no look-up, and returns whether the file can afford it.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        self.reader.work += steps;
        !self.is_out_of_work()
    }

    pub(super) fn is_out_of_work(&self) -> bool {
        !self.reader.allows(WORK_PER_FILE, self.reader.work)
    }

    /// Whether some inference has hit a limit, after which a miss proves nothing.
    pub(super) fn is_exhausted(&self) -> bool {
        self.given_up_at.inspect(|&limit| self.reader.cut_short(limit)).is_some()
    }

    /// Every recursion goes through here, so none can overflow the stack or run for ever.
    pub(super) fn guarded<T>(&mut self, fallback: T, work: impl FnOnce(&mut Self) -> T) -> T {
        checkpoint();
        if self.depth as usize >= MAX_DEPTH.most || self.steps_left == 0 || self.is_out_of_work() {
            self.give_up();
            return fallback;
        }
        (self.depth, self.steps_left) = (self.depth + 1, self.steps_left - 1);
        self.reader.work += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn give_up(&mut self) {
        let limit = match self.steps_left {
            _ if self.is_out_of_work() => WORK_PER_FILE,
            0 => MAX_STEPS,
            _ => MAX_DEPTH,
        };
        self.reader.cut_short(limit);
        self.given_up_at.get_or_insert(limit);
    }

    /// Works a result out once. A cycle meets `fallback`, and what was worked out from that is not
    /// kept, since it would come out better when asked for afresh.
    pub(super) fn memoized<K: Copy + Eq + std::hash::Hash, V: Copy>(
        &mut self,
        memo: fn(&mut Self) -> &mut Memo<K, V>,
        key: K,
        fallback: V,
        work: impl FnOnce(&mut Self) -> V,
    ) -> V {
        if let Some(&(known, unfinished_at)) = memo(self).get(&key) {
            self.cycle_head = self.cycle_head.min(unfinished_at.unwrap_or(u32::MAX));
            return known;
        }
        let (depth, outer_head) = (self.depth, std::mem::replace(&mut self.cycle_head, u32::MAX));
        memo(self).insert(key, (fallback, Some(depth)));
        let result = self.guarded(fallback, work);
        // Once half the steps are spent, a dense cycle must not be walked again and again.
        if self.cycle_head < depth && self.steps_left > STEPS_PER_SITE / 2 {
            memo(self).remove(&key);
            self.cycle_head = self.cycle_head.min(outer_head);
        } else {
            memo(self).insert(key, (result, None));
            self.cycle_head = outer_head;
        }
        result
    }

    pub fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    pub(super) fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        if items.is_empty() { &[] } else { self.arena.alloc_slice_copy(items) }
    }

    /// The declarations as the result of a look-up by scope rules.
    pub fn found(&self, decls: &[DeclRef<'a>]) -> Lookup<'a> {
        if decls.is_empty() {
            return Lookup::Missing;
        }
        Lookup::Found(Found {
            decls: self.slice(decls),
            bindings: &[],
            is_unbound: false,
            is_exact: true,
        })
    }

    pub(super) fn found_member(
        &self,
        decls: &[DeclRef<'a>],
        bindings: &[(DeclRef<'a>, Ty<'a>)],
    ) -> Lookup<'a> {
        Lookup::Found(Found {
            decls: self.slice(decls),
            bindings: self.slice(bindings),
            is_unbound: false,
            is_exact: false,
        })
    }

    pub(super) fn function(&self, decls: &[DeclRef<'a>], bindings: Bindings<'a>) -> Ty<'a> {
        Ty::Function(self.arena.alloc(Found {
            decls: self.slice(decls),
            bindings,
            is_unbound: false,
            is_exact: false,
        }))
    }

    pub(super) fn class(&self, instance: Ty<'a>) -> Ty<'a> {
        match instance {
            Ty::Unknown | Ty::External { .. } => instance,
            // In a class method, the class of `self` is that class.
            Ty::Class(_) if self.semantics.class_name.is_object() => instance,
            _ => Ty::Class(self.arena.alloc(instance)),
        }
    }

    /// The known alternatives, once each.
    pub fn union(&self, items: impl IntoIterator<Item = Ty<'a>>) -> Ty<'a> {
        let mut known: SmallVec<[Ty<'a>; 4]> = SmallVec::new();
        let mut fallback = Ty::Nothing;
        for item in items {
            for &alternative in item.alternatives() {
                if alternative == Ty::Unknown {
                    fallback = Ty::Unknown;
                } else if alternative.is_known()
                    && !known.iter().any(|&seen| is_same(seen, alternative, 3))
                    && self.reader.allows(MAX_ALTERNATIVES, known.len() + 1)
                {
                    known.push(alternative);
                }
            }
        }
        // What is external may be only the default for something unknown, as in `given or {}`.
        let is_foreign = |ty: &Ty| {
            matches!(ty, Ty::External { .. })
                || matches!(ty, Ty::Instance(decl, _) if decl.file.is_prelude())
        };
        if fallback == Ty::Unknown
            && !known.is_empty()
            && self.semantics.types.branches != Branches::Alike
            && known.iter().all(is_foreign)
        {
            known.push(Ty::Unknown);
        }
        match known[..] {
            [] => fallback,
            [only] => only,
            _ => Ty::Union(self.slice(&known)),
        }
    }

    /// An instance of a type in the table of standard names, if the language has it.
    pub(super) fn standard(&mut self, name: Option<&'a str>, arguments: &[Ty<'a>]) -> Ty<'a> {
        name.map_or(Ty::OPAQUE, |name| self.builtin(name, arguments))
    }

    /// An instance of a prelude type, or an external type of that name.
    pub(super) fn builtin(&mut self, name: &'a str, arguments: &[Ty<'a>]) -> Ty<'a> {
        let lookup = self.scope_member(self.prelude.root(), name, Space::Type);
        if lookup.is_missing() {
            return Ty::external(name);
        }
        let arguments: SmallVec<[_; 2]> =
            arguments.iter().map(|&argument| ("", argument)).collect();
        self.instantiate(lookup, &arguments)
    }
}

/// Equality that gives up below some depth, since shared parts can make a type exponentially large.
fn is_same(one: Ty, other: Ty, depth: u32) -> bool {
    let Some(depth) = depth.checked_sub(1) else {
        return std::mem::discriminant(&one) == std::mem::discriminant(&other);
    };
    match (one, other) {
        (Ty::Class(&one), Ty::Class(&other)) => is_same(one, other, depth),
        (Ty::Instance(one, ours), Ty::Instance(other, theirs)) => {
            one == other
                && ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(a, b)| is_same(a.1, b.1, depth))
        }
        (Ty::Function(one), Ty::Function(other)) => one.decls == other.decls,
        (Ty::Tuple(ours), Ty::Tuple(theirs)) | (Ty::Union(ours), Ty::Union(theirs)) => {
            ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(&a, &b)| is_same(a, b, depth))
        }
        _ => one == other,
    }
}
