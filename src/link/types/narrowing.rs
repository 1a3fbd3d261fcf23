//! What a value is when several things are known or assumed of it.

use smallvec::SmallVec;

use crate::facts::{DeclFlags, ExprId};
use crate::link::policy::Branches;
use crate::link::{DeclRef, Linker, SourceFile, Ty};

impl<'a> Ty<'a> {
    /// The class of the repository that it is an instance of.
    pub(in crate::link) fn own_class(self) -> Option<DeclRef<'a>> {
        match self {
            Self::Instance(class, _) | Self::Generic(class) => {
                (class.kind().is_class() && !class.file.is_prelude()).then_some(class)
            }
            _ => None,
        }
    }
}

impl<'a> Linker<'a> {
    pub(super) fn narrowed(&mut self, file: &'a SourceFile, of: ExprId, to: ExprId) -> Ty<'a> {
        let (wide, narrow) = (self.type_of(file, of), self.type_of(file, to));
        match narrow {
            Ty::Unknown => wide,
            Ty::Nothing | Ty::External { path: "", .. } if wide.is_known() => wide,
            _ if wide.own_class().is_none() => narrow,
            Ty::Instance(class, _) if self.upcast(wide, class).is_some() => wide,
            // Its class may implement an interface from outside, and keeps its own members.
            Ty::External { .. } => self.union([wide, narrow]),
            _ => narrow,
        }
    }

    /// A member that the class lacks is a guess, as on any value of unknown type.
    pub(super) fn presumed(&mut self, file: &'a SourceFile, value: ExprId) -> Ty<'a> {
        let is_ours = |ty: &&Ty| match **ty {
            Ty::Instance(class, _)
            | Ty::Generic(class)
            | Ty::Class(&(Ty::Instance(class, _) | Ty::Generic(class))) => {
                !class.file.is_prelude() && !class.has(DeclFlags::MIXIN)
            }
            _ => false,
        };
        let mut kept: SmallVec<[Ty; 4]> =
            self.type_of(file, value).alternatives().iter().filter(is_ours).copied().collect();
        kept.push(Ty::Unknown);
        if kept.len() == 1 { Ty::Unknown } else { Ty::Union(self.slice(&kept)) }
    }

    /// The type of a value that comes from one of several branches.
    pub(super) fn joined(&mut self, union: Ty<'a>) -> Ty<'a> {
        let (Ty::Union(items), Branches::Joined) = (union, self.semantics.types.branches) else {
            return union;
        };
        let Some(first) = items[0].own_class() else { return union };
        let bases = self.lineage(first).iter().filter_map(|base| base.ty.own_class());
        for class in [first].into_iter().chain(bases) {
            if items[1..].iter().all(|&item| self.upcast(item, class).is_some()) {
                return Ty::Instance(class, self.upcast(items[0], class).unwrap_or_default());
            }
        }
        union
    }
}
