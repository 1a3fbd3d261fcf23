//! The members that users can name on a type: its own, those of blocks elsewhere, and inherited ones.

use rustc_hash::FxHashSet;

use super::names::{Export, Standing, children};
use super::side::Side;
use crate::base::error::Result;
use crate::facts::{DeclFlags, DeclKind, Expr, ExprId, Site};
use crate::link::{DeclRef, Key, SourceFile, Sources};

#[derive(Default)]
pub struct Members<'a> {
    pub named: Vec<Export<'a>>,
    /// The traits that it implements, each with the block or the type that says so.
    pub implementations: Vec<Export<'a>>,
}

impl<'a> Side<'a> {
    /// The blocks of a type that are in the files `among`, or in its own.
    fn blocks(&self, owner: DeclRef<'a>, among: &[&'a SourceFile]) -> Vec<DeclRef<'a>> {
        let others = among.iter().copied().filter(|file| file.path != owner.file.path);
        let mut blocks = Vec::new();
        for file in [owner.file].into_iter().chain(others) {
            blocks.extend(self.blocks_in(file).iter().filter(|it| it.0 == owner).map(|it| it.1));
        }
        blocks
    }

    /// The other files of the package that name a declaration.
    pub fn users(&self, decl: DeclRef<'a>) -> Result<Vec<&'a SourceFile>> {
        let entries = self.graph.index.readers(Key::name(&decl.file.path, decl.name()))?;
        let paths = entries.iter().map(|entry| &entry.path);
        let paths =
            paths.filter(|path| **path != decl.file.path && super::entries::is_product(path));
        Ok(paths.filter_map(|path| self.sources.file(path)).collect())
    }

    /// Itself, and the types that it has members from.
    pub fn lineage(&self, owner: DeclRef<'a>) -> Vec<DeclRef<'a>> {
        let mut lineage = vec![owner];
        if self.inherits(owner) {
            lineage.extend(self.resolver.borrow_mut().ancestors(owner).declared);
        }
        lineage
    }

    /// Of blocks in other files, only those in the files `among` are seen.
    pub fn members(&self, owner: DeclRef<'a>, among: &[&'a SourceFile]) -> Result<Members<'a>> {
        let mut members = Members::default();
        let Some(file) = self.file(owner)? else { return Ok(members) };
        let mut nearer = FxHashSet::default();
        for class in self.lineage(owner) {
            let mut holders: Vec<_> = [class].into_iter().chain(literal(class)).collect();
            if !class.file.is_prelude() {
                holders.extend(self.blocks(class, among));
            }
            let first = members.named.len();
            for holder in holders {
                let is_of_trait =
                    holder.kind() == DeclKind::Impl && !holder.decl().bases.is_empty();
                if let Some(read) = self.api.implementations
                    && (is_of_trait || holder == class)
                {
                    let names = self.locate(holder)?.map(|(code, offset)| read(&code, offset));
                    let export = |name| Export { name, ..Export::of(holder) };
                    members.implementations.extend(names.into_iter().flatten().map(export));
                    if is_of_trait {
                        continue;
                    }
                }
                let is_inherited = |decl: &DeclRef| {
                    let stays = decl.has(DeclFlags::CONSTRUCTOR)
                        && (class.file.is_prelude()
                            || file.language.always_runs_base_constructor());
                    !stays && !nearer.contains(&(decl.name(), decl.key().overload()))
                };
                let standing =
                    if class.file.is_prelude() { Standing::Reachable } else { Standing::Offered };
                for decl in children(holder).filter(|decl| class == owner || is_inherited(decl)) {
                    if self.is_open_member(decl)? {
                        let standing =
                            if self.may_be_foreign(decl) { Standing::Reachable } else { standing };
                        members.named.push(Export { standing, ..Export::of(decl) });
                    } else if holder.kind() == DeclKind::Record {
                        members
                            .named
                            .push(Export { standing: Standing::Reachable, ..Export::of(decl) });
                    }
                }
            }
            nearer.extend(
                members.named[first..].iter().map(|it| (it.decl.name(), it.decl.key().overload())),
            );
        }
        Ok(members)
    }

    /// Whether a field that only ordinary methods assign may be that of a base from elsewhere.
    fn may_be_foreign(&self, field: DeclRef<'a>) -> bool {
        let facts = &field.file.facts;
        let is_in_constructor = |site: &Site| {
            let owner = DeclRef { id: site.owner, ..field };
            site.name == field.decl().name
                && owner.has(DeclFlags::CONSTRUCTOR)
                && owner.is_child_of(field.parent())
        };
        field.has(DeclFlags::ASSIGNED)
            && self.resolver.borrow_mut().ancestors(field.parent()).is_open
            && !facts.sites.iter().any(is_in_constructor)
    }

    /// Whether those who can name its type can use it.
    pub fn is_open_member(&self, member: DeclRef) -> Result<bool> {
        let (parent, name) = (member.parent(), member.name());
        let is_unmarked = || -> Result<bool> {
            Ok(self
                .file(member)?
                .is_some_and(|file| file.language.behaviour.is_public_unmarked(name)))
        };
        Ok(member.decl().is_symbol()
            && !member.has(DeclFlags::PRIVATE)
            && (member.has(DeclFlags::EXPORTED | DeclFlags::VARIANT)
                || parent.kind() == DeclKind::Interface
                || parent.has(DeclFlags::VARIANT)
                || member.file.is_prelude()
                || (self.api.is_special)(name)
                || is_unmarked()?))
    }
}

/// The one that an alias stands for, or that a variable is given.
pub fn literal(holder: DeclRef<'_>) -> Option<DeclRef<'_>> {
    let (head, facts) = (holder.decl(), &holder.file.facts);
    let written = match holder.kind() {
        DeclKind::TypeAlias => head.annotation,
        DeclKind::Variable => head.value,
        _ => ExprId::ABSENT,
    };
    let literal = match *facts.expr(written) {
        Expr::Instance { of, .. } => facts.expr(of),
        ref other => other,
    };
    let id = if let Expr::Decl(id) = *literal { Some(id) } else { None };
    id.map(|id| DeclRef { id, ..holder }).filter(|it| it.kind() == DeclKind::Record)
}
