//! Keeps what the sites and the named declarations lead to, with equal expressions merged.

use rustc_hash::FxHashMap;

use super::conventions::Arguments;
use super::lowering::Lowering;
use crate::facts::{
    Decl, DeclId, DeclKind, Detail, Expr, ExprId, Facts, IdMut, Literal, NameId, NamesBuilder,
    Note, Runtime, Site, SiteRole, Usage,
};

/// Past this many steps from local to local, a value counts as unknown.
const MAX_DEPTH: u32 = 1_000;
/// The keys of a literal are kept if no more than this many are around it.
const MAX_NESTING: u32 = 3;

pub fn compact(mut raw: Lowering) -> Facts {
    let mut members: FxHashMap<DeclId, Vec<DeclId>> = FxHashMap::default();
    for (index, decl) in raw.decls.iter().enumerate() {
        if decl.name != NameId::EMPTY && raw.decls[decl.parent.index()].kind.has_members() {
            members.entry(decl.parent).or_default().push(DeclId::new(index));
        }
    }
    let mut sites = std::mem::take(&mut raw.sites);
    sites.append(&mut raw.implicit_sites);
    let mut compactor = Compactor {
        moved: vec![None; raw.exprs.len()],
        is_kept: vec![false; raw.decls.len()],
        raw,
        members,
        exprs: vec![Expr::Unknown, Expr::Unknown],
        ids: FxHashMap::default(),
        details: Vec::new(),
        waiting: Vec::new(),
    };
    for index in 0..compactor.raw.decls.len() {
        let decl = &compactor.raw.decls[index];
        if decl.is_tracked() || decl.kind == DeclKind::Impl {
            compactor.keep(DeclId::new(index));
        }
    }
    sites.sort_by_key(|site| (site.line, site.column));
    sites.retain_mut(|site| compactor.move_site(site));
    let mut texts = rustc_hash::FxHashSet::default();
    // Top-level code is told apart by its line.
    let place = |site: &Site| (site.owner, (site.owner == DeclId::FILE).then_some(site.line));
    let usage = |site: &Site| [Usage::Extended, Usage::Inspected].map(|it| site.usage == it);
    let text = |site: &Site| (place(site), site.name, usage(site));
    sites.retain(|site| site.role != SiteRole::Text || texts.insert(text(site)));
    let mut literals = std::mem::take(&mut compactor.raw.literals);
    let mut shapes = rustc_hash::FxHashSet::default();
    // The rows of a table of data are alike, and the first stands for all.
    literals.retain_mut(|literal| {
        compactor.move_literal(literal);
        let names = || Vec::from_iter(literal.keys.iter().map(|key| key.name));
        literal.expected.is_known()
            && (!literal.is_eager || shapes.insert((literal.owner, literal.expected, names())))
    });
    let mut runtime = std::mem::take(&mut compactor.raw.runtime.made);
    runtime.notes.iter_mut().for_each(|note| compactor.move_note(note));
    while let Some(id) = compactor.waiting.pop() {
        compactor.move_decl(id);
    }
    compactor.renumber(sites, literals, runtime)
}

struct Compactor<'a> {
    raw: Lowering<'a>,
    members: FxHashMap<DeclId, Vec<DeclId>>,
    moved: Vec<Option<ExprId>>,
    exprs: Vec<Expr>,
    ids: FxHashMap<Expr, ExprId>,
    details: Vec<(DeclId, Detail)>,
    is_kept: Vec<bool>,
    waiting: Vec<DeclId>,
}

impl Compactor<'_> {
    fn keep(&mut self, id: DeclId) {
        if !std::mem::replace(&mut self.is_kept[id.index()], true) {
            self.waiting.push(id);
        }
    }

    fn move_decl(&mut self, id: DeclId) {
        let mut decl = std::mem::take(&mut self.raw.decls[id.index()]);
        self.keep(decl.parent);
        let members = self.members.remove(&id).unwrap_or_default();
        decl.generics.iter().chain(&members).for_each(|&part| self.keep(part));
        let parameters = decl.parameters.iter_mut().map(|parameter| &mut parameter.annotation);
        for expr in parameters.chain(&mut decl.bases).chain([&mut decl.annotation, &mut decl.value])
        {
            *expr = self.move_expr(*expr, 0);
        }
        self.raw.decls[id.index()] = decl;
        if let Some(mut detail) = self.raw.details.remove(&id) {
            detail.for_each_id(|part| match part {
                IdMut::Expr(expr) => *expr = self.move_expr(*expr, 0),
                IdMut::Decl(decl) => self.keep(*decl),
                IdMut::Name(_) => {}
            });
            self.details.push((id, detail));
        }
    }

    fn move_site(&mut self, site: &mut Site) -> bool {
        site.owner = self.symbol_around(site.owner, site.role);
        self.keep(site.owner);
        if self.is_idle(site) {
            return false;
        }
        site.expr = self.move_call(site.expr);
        match self.exprs[site.expr.index()] {
            Expr::Decl(id) => self.raw.decls[id.index()].is_tracked(),
            _ => site.expr.is_known() || site.role == SiteRole::Text,
        }
    }

    /// Whether an operator or a store is plainly nothing of the repository's.
    fn is_idle(&self, site: &Site) -> bool {
        let value = |mut id: ExprId| {
            for _ in 0..MAX_NESTING {
                match &self.raw.exprs[id.index()] {
                    Expr::FirstKnown(items) if items.len() == 1 => id = items[0],
                    _ => break,
                }
            }
            &self.raw.exprs[id.index()]
        };
        let is_plain = |&id: &ExprId| match value(id) {
            Expr::Builtin { arguments, .. } => arguments.is_empty(),
            other => matches!(other, Expr::Unknown | Expr::Nothing),
        };
        match (site.role, &self.raw.exprs[site.expr.index()]) {
            (SiteRole::Operator, Expr::Operator { operands, .. }) => {
                let is_typed = self.raw.conventions.arguments == Arguments::Typed;
                operands.iter().take(if is_typed { 2 } else { 1 }).all(is_plain)
            }
            (SiteRole::Store, Expr::Tuple(pair)) => {
                let stored = match &self.raw.exprs[pair[1].index()] {
                    Expr::Builtin { arguments, .. } => arguments.first().unwrap_or(&pair[1]),
                    _ => &pair[1],
                };
                let is_name = |it| matches!(it, &Expr::Name { .. } | &Expr::Member { .. });
                !pair[0].is_known() || !is_name(&self.raw.exprs[stored.index()])
            }
            _ => false,
        }
    }

    /// Only the number and the names of a call's arguments matter to its edge.
    fn move_call(&mut self, id: ExprId) -> ExprId {
        let (callee, mut arguments) = match &self.raw.exprs[id.index()] {
            Expr::Call { callee, arguments }
                if self.raw.conventions.arguments != Arguments::Typed =>
            {
                (*callee, arguments.clone())
            }
            &Expr::Operator { name, ref operands, scope }
                if self.raw.conventions.arguments != Arguments::Typed =>
            {
                let (object, mut operands) = (operands[0], vec![ExprId::UNKNOWN; operands.len()]);
                operands[0] = self.move_expr(object, 0);
                self.keep(scope);
                return self.simplify(Expr::Operator { name, operands: operands.into(), scope });
            }
            _ => return self.move_expr(id, 0),
        };
        let may_spread =
            self.raw.conventions.arguments == Arguments::CountedOrSpread && arguments.len() == 1;
        for argument in &mut arguments {
            *argument = match self.raw.exprs[argument.index()] {
                Expr::Keyword { name, .. } => {
                    self.intern(Expr::Keyword { name, value: ExprId::UNKNOWN })
                }
                Expr::Spread(_) => self.intern(Expr::Spread(ExprId::UNKNOWN)),
                Expr::Call { .. } | Expr::Element { .. } if may_spread => {
                    self.intern(Expr::Spread(ExprId::UNKNOWN))
                }
                _ => ExprId::UNKNOWN,
            };
        }
        let callee = self.move_expr(callee, 0);
        self.simplify(Expr::Call { callee, arguments })
    }

    fn move_literal(&mut self, literal: &mut Literal) {
        literal.owner = self.symbol_around(literal.owner, SiteRole::Reference);
        literal.expected = self.move_expected(literal.expected, 0);
    }

    /// What a call expects does not keep its arguments, of which the literal is one.
    fn move_expected(&mut self, id: ExprId, depth: u32) -> ExprId {
        let mut expr = self.raw.exprs[id.index()].clone();
        match &mut expr {
            _ if depth > MAX_NESTING => return ExprId::UNKNOWN,
            Expr::Argument { call, .. } => *call = self.move_call(*call),
            Expr::Member { of, .. } => {
                *of = self.move_expected(*of, depth + 1);
                if !of.is_known() {
                    return ExprId::UNKNOWN;
                }
            }
            Expr::Instance { .. } | Expr::Builtin { .. } | Expr::This(_) | Expr::Decl(_) => {
                return self.move_expr(id, 0);
            }
            _ => return ExprId::UNKNOWN,
        }
        self.simplify(expr)
    }

    fn move_note(&mut self, note: &mut Note) {
        note.owner = self.symbol_around(note.owner, SiteRole::Reference);
        (note.subject, note.other) =
            (self.move_expr(note.subject, 0), self.move_expr(note.other, 0));
    }

    fn symbol_around(&self, mut id: DeclId, role: SiteRole) -> DeclId {
        loop {
            let decl = &self.raw.decls[id.index()];
            if decl.is_symbol() || (decl.kind == DeclKind::Impl && role == SiteRole::Implements) {
                return id;
            }
            id = self.raw.drafts[id.index()].stands_for.unwrap_or(decl.parent);
        }
    }

    fn move_expr(&mut self, id: ExprId, depth: u32) -> ExprId {
        if !id.is_known() {
            return id;
        }
        if let Some(moved) = self.moved[id.index()] {
            return moved;
        }
        if depth > MAX_DEPTH {
            return ExprId::UNKNOWN;
        }
        // A local that is defined through itself meets this mark.
        self.moved[id.index()] = Some(ExprId::UNKNOWN);
        let mut expr = self.raw.exprs[id.index()].clone();
        expr.for_each_part(|part| *part = self.move_expr(*part, depth + 1));
        if let Some(&mut decl) = expr.decl_mut() {
            self.keep(decl);
        }
        let moved = self.simplify(expr);
        self.moved[id.index()] = Some(moved);
        moved
    }

    fn simplify(&mut self, expr: Expr) -> ExprId {
        let is_named = |this: &Self, id: ExprId| {
            matches!(
                this.exprs[id.index()],
                Expr::Name { .. } | Expr::Member { .. } | Expr::Decl(_)
            )
        };
        match expr {
            Expr::Unknown => ExprId::UNKNOWN,
            Expr::Call { callee: of, .. }
            | Expr::Element { of, .. }
            | Expr::Unwrap { of, .. }
            | Expr::Argument { call: of, .. }
            | Expr::ParameterOf { function: of, .. }
            | Expr::Instance { of, .. }
                if !of.is_known() =>
            {
                ExprId::UNKNOWN
            }
            Expr::Union(ref items) | Expr::FirstKnown(ref items)
                if !items.iter().any(|item| item.is_known()) =>
            {
                ExprId::UNKNOWN
            }
            Expr::Operator { ref operands, .. } if !operands.iter().any(|it| it.is_known()) => {
                ExprId::UNKNOWN
            }
            Expr::Narrowed { of, to } if !to.is_known() => of,
            // The wrapper stays on a name, to tell a local from the declaration that it holds.
            Expr::FirstKnown(ref items) if items.len() == 1 && !is_named(self, items[0]) => {
                items[0]
            }
            Expr::Union(ref items)
                if items.iter().all(|&item| item == items[0]) && !is_named(self, items[0]) =>
            {
                items[0]
            }
            expr => self.intern(expr),
        }
    }

    fn intern(&mut self, expr: Expr) -> ExprId {
        let exprs = &mut self.exprs;
        *self.ids.entry(expr).or_insert_with_key(|expr| {
            exprs.push(expr.clone());
            ExprId::new(exprs.len() - 1)
        })
    }

    /// Closes the gaps that dropped declarations and names have left.
    fn renumber(
        self,
        mut sites: Vec<Site>,
        mut literals: Vec<Literal>,
        mut runtime: Runtime,
    ) -> Facts {
        let Self { raw, mut exprs, mut details, is_kept, .. } = self;
        let mut count = 0;
        let next_id = |&kept: &bool| {
            count += usize::from(kept);
            DeclId::new(count - 1)
        };
        let decl_ids: Vec<_> = is_kept.iter().map(next_id).collect();
        let old_names = raw.names.finish();
        let mut names = NamesBuilder::default();
        let mut name_ids = vec![None; old_names.len()];
        let mut rename = |name: &mut NameId| {
            *name =
                *name_ids[name.index()].get_or_insert_with(|| names.intern(old_names.get(*name)))
        };

        let mut decls: Vec<Decl> = raw
            .decls
            .into_iter()
            .zip(&is_kept)
            .filter_map(|(decl, &kept)| kept.then_some(decl))
            .collect();
        for decl in &mut decls {
            decl.generics
                .iter_mut()
                .chain([&mut decl.parent])
                .for_each(|id| *id = decl_ids[id.index()]);
            let parameters = decl.parameters.iter_mut().map(|parameter| &mut parameter.name);
            [&mut decl.name, &mut decl.key.text]
                .into_iter()
                .chain(parameters)
                .for_each(&mut rename);
        }
        details.sort_unstable_by_key(|entry| entry.0);
        for (id, detail) in &mut details {
            *id = decl_ids[id.index()];
            detail.for_each_id(|part| match part {
                IdMut::Name(name) => rename(name),
                IdMut::Decl(decl) => *decl = decl_ids[decl.index()],
                IdMut::Expr(_) => {}
            });
        }
        for expr in &mut exprs {
            expr.name_mut().into_iter().for_each(&mut rename);
            expr.decl_mut().into_iter().for_each(|id| *id = decl_ids[id.index()]);
        }
        for site in &mut sites {
            rename(&mut site.name);
            site.owner = decl_ids[site.owner.index()];
        }
        for literal in &mut literals {
            literal.keys.iter_mut().for_each(|key| rename(&mut key.name));
            literal.owner = decl_ids[literal.owner.index()];
        }
        for note in &mut runtime.notes {
            rename(&mut note.name);
            note.owner = decl_ids[note.owner.index()];
        }
        let mut specifiers = vec![NameId::EMPTY; raw.specifiers.len()];
        raw.specifiers.into_iter().for_each(|(name, index)| specifiers[index as usize] = name);
        let mut package = raw.package;
        specifiers.iter_mut().chain([&mut package]).for_each(rename);
        let (implicit_sites, sites) = sites.into_iter().partition(|site| site.role.is_implicit());
        Facts {
            names: names.finish(),
            package,
            decls,
            details,
            exprs,
            specifiers,
            sites,
            implicit_sites,
            literals,
            runtime,
        }
    }
}
