//! Spells the large lists of a record as small, repeating numbers, which compress well.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{DeclId, Expr, ExprId, Facts, NameId, Site, SiteRole, Usage};

/// The parts of an expression that are this close are coded by their distance.
const NEAR: usize = 16;

/// Codes each number by its distance from the one before.
#[derive(Default)]
pub struct DeltaCoder(u32);

impl DeltaCoder {
    pub fn encode(&mut self, number: u32) -> i32 {
        number.wrapping_sub(std::mem::replace(&mut self.0, number)) as i32
    }

    pub fn decode(&mut self, step: i32) -> u32 {
        self.0 = self.0.wrapping_add_signed(step);
        self.0
    }
}

/// Codes indexes into a table that was filled in the order of first use: a new one by its distance
/// from the highest so far, which is nearly always the same, and an old one as it is.
#[derive(Default)]
pub struct IndexCoder(u32);

impl IndexCoder {
    pub fn encode(&mut self, index: u32) -> u32 {
        if index > self.0 {
            (index - std::mem::replace(&mut self.0, index)) << 1 | 1
        } else {
            index << 1
        }
    }

    pub fn decode(&mut self, code: u32) -> u32 {
        if code & 1 == 0 {
            return code >> 1;
        }
        self.0 = self.0.wrapping_add(code >> 1);
        self.0
    }
}

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (
            &self.names,
            self.package,
            &self.decls,
            &self.details,
            &self.specifiers,
            pack_exprs(&self.exprs),
            &self.literals,
            &self.runtime,
            SiteColumns::of(self),
        )
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Facts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (names, package, decls, details, specifiers, exprs, literals, runtime, columns): (
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            _,
            SiteColumns,
        ) = Deserialize::deserialize(deserializer)?;
        let mut facts = Self {
            names,
            package,
            decls,
            details,
            specifiers,
            exprs: unpack_exprs(exprs),
            sites: Vec::new(),
            implicit_sites: Vec::new(),
            literals,
            runtime,
        };
        let sites = columns
            .sites(&facts)
            .ok_or_else(|| serde::de::Error::custom("columns differ in length"))?;
        (facts.implicit_sites, facts.sites) =
            sites.into_iter().partition(|site| site.role.is_implicit());
        Ok(facts)
    }
}

fn pack_exprs(exprs: &[Expr]) -> Vec<Expr> {
    let (mut exprs, mut names) = (exprs.to_vec(), IndexCoder::default());
    for (position, expr) in exprs.iter_mut().enumerate() {
        expr.for_each_part(|part| {
            let distance = position.wrapping_sub(part.index());
            *part = ExprId::new(if distance < NEAR && part.is_known() {
                distance
            } else {
                part.index() + NEAR
            });
        });
        expr.name_mut()
            .into_iter()
            .for_each(|name| *name = NameId::new(names.encode(name.index() as u32) as usize));
    }
    exprs
}

fn unpack_exprs(mut exprs: Vec<Expr>) -> Vec<Expr> {
    let mut names = IndexCoder::default();
    for (position, expr) in exprs.iter_mut().enumerate() {
        expr.for_each_part(|part| {
            *part = ExprId::new(
                part.index().checked_sub(NEAR).unwrap_or(position.wrapping_sub(part.index())),
            )
        });
        expr.name_mut()
            .into_iter()
            .for_each(|name| *name = NameId::new(names.decode(name.index() as u32) as usize));
    }
    exprs
}

#[derive(Default, Serialize, Deserialize)]
struct SiteColumns {
    roles: Vec<(SiteRole, bool, Usage)>,
    owners: Vec<i32>,
    lines: Vec<i32>,
    columns: Vec<u32>,
    exprs: Vec<u32>,
    /// Zero where the expression has the same name.
    names: Vec<u32>,
}

impl SiteColumns {
    fn of(facts: &Facts) -> Self {
        let mut table = Self::default();
        let (mut owners, mut lines, mut exprs, mut names) =
            <(DeltaCoder, DeltaCoder, IndexCoder, IndexCoder)>::default();
        for site in facts.all_sites() {
            let is_implied = implied_name(facts, site.expr) == Some(site.name);
            table.roles.push((site.role, site.is_eager, site.usage));
            table.owners.push(owners.encode(site.owner.index() as u32));
            table.lines.push(lines.encode(site.line));
            table.columns.push(site.column);
            table.exprs.push(exprs.encode(site.expr.index() as u32));
            table.names.push(if is_implied {
                0
            } else {
                names.encode(site.name.index() as u32) + 1
            });
        }
        table
    }

    fn sites(&self, facts: &Facts) -> Option<Vec<Site>> {
        let (mut owners, mut lines, mut exprs, mut names) =
            <(DeltaCoder, DeltaCoder, IndexCoder, IndexCoder)>::default();
        let sites = self.roles.iter().enumerate().map(|(row, &(role, is_eager, usage))| {
            let expr = ExprId::new(exprs.decode(*self.exprs.get(row)?) as usize);
            let name = match self.names.get(row)?.checked_sub(1) {
                Some(code) => NameId::new(names.decode(code) as usize),
                None => implied_name(facts, expr)?,
            };
            let owner = DeclId::new(owners.decode(*self.owners.get(row)?) as usize);
            Some(Site {
                role,
                is_eager,
                usage,
                owner,
                line: lines.decode(*self.lines.get(row)?),
                column: *self.columns.get(row)?,
                expr,
                name,
            })
        });
        sites.collect()
    }
}

fn implied_name(facts: &Facts, expr: ExprId) -> Option<NameId> {
    let mut expr = facts.exprs.get(expr.index())?;
    if let Expr::Call { callee, .. } = expr {
        expr = facts.exprs.get(callee.index())?;
    }
    match *expr {
        Expr::Name { name, .. } | Expr::Member { name, .. } => Some(name),
        Expr::Decl(id) => Some(facts.decls.get(id.index())?.name),
        _ => None,
    }
}
