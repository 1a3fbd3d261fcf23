//! The linker's values in words.

use super::Explainer;
use crate::base::error::Result;
use crate::facts::{DeclKind, Expr, HOLE};
use crate::link::trace::{ExprRef, Finding, Note, Question, Step};
use crate::link::{DeclRef, Limit, Lookup, Resolution, Ty};

const MAX_LISTED: usize = 8;
const MAX_PLACES: usize = 64;
const MAX_NESTING: u32 = 4;

impl<'a> Explainer<'_, 'a> {
    pub(super) fn question(&self, step: &Step<'a>) -> Result<String> {
        Ok(match step.question {
            Question::Site => "site".into(),
            Question::Lookup(expr, _) => {
                let name = expr.name().unwrap_or_default();
                match (expr.expr(), self.owner(step)) {
                    (Expr::Name { .. }, _) => format!("name `{name}`"),
                    (_, owner) => {
                        let owner = type_name(owner.unwrap_or(Ty::Unknown));
                        format!("member {} of {owner}", member_name(name))
                    }
                }
            }
            Question::Type(expr) => format!("type of `{}`", expression(expr)),
            Question::Declared(decl) if decl.kind() == DeclKind::Function => {
                format!("result of {}", self.declaration(decl)?)
            }
            Question::Declared(decl) => format!("type of {}", self.declaration(decl)?),
            Question::Ancestors(class) => format!("lineage of {}", name_of(class)),
            Question::Stars(scope) => format!("list of star imports in {}", name_of(scope)),
            Question::Import(root, index) => {
                let facts = &root.file.facts;
                format!("import of `{}` in {}", facts.name(facts.specifiers[index]), root.file.path)
            }
            Question::Overload(function) => format!("overload of {}", name_of(function)),
            Question::Route(_) => "full name of the route".into(),
        })
    }

    /// The type in which a member was looked up, unless its expression has none.
    pub(super) fn owner(&self, step: &Step<'a>) -> Option<Ty<'a>> {
        let Question::Lookup(expr, _) = step.question else { return None };
        let Expr::Member { of, .. } = *expr.expr() else { return None };
        let mut parts = step.parts.iter().map(|&part| self.trace.step(part));
        match parts.find(|part| part.question == Question::Type(expr.with_id(of)))?.finding {
            Finding::Type(owner) => Some(owner),
            _ => None,
        }
    }

    pub(super) fn finding(&self, finding: &Finding<'a>) -> Result<String> {
        Ok(match finding {
            Finding::None => "nothing".into(),
            Finding::Lookup(lookup) => self.lookup(*lookup)?,
            Finding::Type(ty) => self.ty(*ty)?,
            Finding::Types(types) => list(types.iter().map(|&ty| type_name(ty))),
            Finding::Import(Resolution::Module { path, .. }) => path.clone(),
            Finding::Import(Resolution::Package { name, .. }) => format!("package {name}"),
            Finding::Import(Resolution::External(_)) => "outside the repository".into(),
            Finding::Import(Resolution::Missing) => "no file".into(),
            Finding::Chosen(decls) => self.declarations(decls)?,
            Finding::Ambiguous(decls) => format!("any of {}", self.declarations(decls)?),
            Finding::Names(names) => list(names.iter().cloned()),
        })
    }

    pub(super) fn notes(&self, step: &Step<'a>) -> Vec<String> {
        let (mut looked_in, mut tried, mut read, mut notes) = (vec![], vec![], vec![], vec![]);
        for note in &step.notes {
            match note {
                Note::LookedIn(scope) => looked_in.push(name_of(*scope)),
                Note::Tried(path) => tried.push(path.clone()),
                Note::ReadProjectFile(path) => read.push(path.clone()),
                Note::CutShort(cap) => notes.push(format!("cut short at {}", limit(*cap))),
                Note::Builtin => notes.push("listed as built in".into()),
                Note::Cycle => notes.push("asked again while it was being answered".into()),
            }
        }
        let lists = [("looked in", looked_in), ("read", read), ("no source file at", tried)];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        lists
            .map(|(verb, items)| format!("{verb} {}", list_of(MAX_PLACES, items.into_iter())))
            .chain(notes)
            .collect()
    }

    fn lookup(&self, lookup: Lookup<'a>) -> Result<String> {
        match lookup {
            Lookup::Found(found) => self.declarations(found.decls),
            Lookup::Several(lookups) => {
                let each = lookups.iter().map(|&lookup| self.lookup(lookup));
                Ok(each.collect::<Result<Vec<_>>>()?.join(" or "))
            }
            Lookup::Value(ty) => self.ty(ty),
            Lookup::Unknown => Ok("unknown".into()),
            Lookup::Missing => Ok("not found".into()),
        }
    }

    /// With the place of its declaration.
    pub(super) fn ty(&self, ty: Ty<'a>) -> Result<String> {
        let place = match ty {
            Ty::Instance(decl, _) | Ty::Class(&Ty::Instance(decl, _)) => self.place(decl)?,
            Ty::Function(found) => self.place(found.decls[0])?,
            _ => return Ok(type_name(ty)),
        };
        Ok(format!("{} ({place})", type_name(ty)))
    }

    fn declarations(&self, decls: &[DeclRef<'a>]) -> Result<String> {
        let each = decls.iter().map(|&decl| self.declaration(decl));
        Ok(list(each.collect::<Result<Vec<_>>>()?.into_iter()))
    }

    fn declaration(&self, decl: DeclRef<'a>) -> Result<String> {
        Ok(format!("{} ({})", name_of(decl), self.place(decl)?))
    }

    /// Only symbols have lines, so anything else is placed at the one around it.
    fn place(&self, decl: DeclRef<'a>) -> Result<String> {
        let path = &decl.file.path;
        let Some(file) = self.files.graph.file(path)? else { return Ok("prelude".into()) };
        let mut outwards = std::iter::successors(Some(decl), |inner| {
            Some(inner.parent()).filter(|outer| outer.kind() != DeclKind::File)
        });
        let symbol = outwards.find(|decl| decl.decl().is_symbol());
        let line = symbol
            .and_then(|symbol| file.symbol(symbol.key().as_str()))
            .map(|it| it.outline().line);
        Ok(match line {
            Some(line) if symbol == Some(decl) => format!("{path}:{line}"),
            Some(line) => format!("inside {path}:{line}"),
            None => path.clone(),
        })
    }
}

pub fn limit(limit: Limit) -> String {
    format!("{} {}", limit.most, limit.of)
}

/// A prelude writes what a loop, an index or an operator does as a member.
pub fn member_name(name: &str) -> String {
    let is_operator = name.starts_with("__") && !name.ends_with("__");
    format!("`{name}`{}", if is_operator { " (for a loop, an index or an operator)" } else { "" })
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    list_of(MAX_LISTED, items)
}

fn list_of(most: usize, items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().saturating_sub(most);
    let listed = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { listed } else { format!("{listed} and {more} more") }
}

fn name_of(decl: DeclRef) -> String {
    match (decl.kind(), decl.name()) {
        (DeclKind::File, _) if decl.file.is_prelude() => "the prelude".into(),
        (DeclKind::File, _) => decl.file.path.clone(),
        (DeclKind::Function, "") => "an anonymous function".into(),
        (_, "") => "a literal".into(),
        _ if decl.decl().is_symbol() => decl.key().as_str().to_owned(),
        (_, name) => name.to_owned(),
    }
}

fn type_name(ty: Ty) -> String {
    fn spell(ty: Ty, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "…".into() };
        let each = |types: &[Ty]| types.iter().map(|&ty| spell(ty, depth)).collect::<Vec<_>>();
        match ty {
            Ty::Unknown => "unknown".into(),
            Ty::Nothing => "nothing".into(),
            Ty::External { path: "", .. } => "something external".into(),
            Ty::External { path, .. } => format!("external {path}"),
            Ty::Module(module) => format!("module {}", name_of(module)),
            Ty::Package("") => "the root package".into(),
            Ty::Package(name) => format!("package {name}"),
            Ty::Class(&instance) => format!("class {}", spell(instance, depth + 1)),
            Ty::Instance(class, bindings) => {
                let own = bindings.iter().filter(|(generic, _)| {
                    generic.kind() == DeclKind::Generic && generic.is_child_of(class)
                });
                match each(&own.map(|binding| binding.1).collect::<Vec<_>>())[..] {
                    [] => name_of(class),
                    ref arguments => format!("{}<{}>", name_of(class), arguments.join(", ")),
                }
            }
            Ty::Function(found) => name_of(found.decls[0]),
            Ty::Generic(generic) => name_of(generic),
            Ty::Tuple(items) => format!("({})", list(each(items).into_iter())),
            Ty::Union(items) => each(items).join(" | "),
        }
    }
    spell(ty, MAX_NESTING)
}

/// A local is spelled as what it was bound to, as locals are gone from the facts.
pub fn expression(expr: ExprRef) -> String {
    fn spell(expr: ExprRef, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "…".into() };
        let (facts, part) = (&expr.file().facts, |id| spell(expr.with_id(id), depth));
        let joined = |ids: &[_], with| {
            ids.iter().take(MAX_NESTING as usize).map(|&id| part(id)).collect::<Vec<_>>().join(with)
        };
        match *expr.expr() {
            Expr::Unknown => "<untyped>".into(),
            Expr::Nothing => "nothing".into(),
            Expr::Name { name, .. } | Expr::Builtin { name, .. } | Expr::Injected { name, .. } => {
                facts.name(name).into()
            }
            Expr::Member { of, name, .. } | Expr::Unwrap { of, name } => {
                format!("{}.{}", part(of), facts.name(name))
            }
            Expr::Call { callee, ref arguments } => {
                format!("{}({})", part(callee), if arguments.is_empty() { "" } else { "…" })
            }
            Expr::Decl(decl) => Some(facts.name(facts.decl(decl).name))
                .filter(|name| !name.is_empty())
                .unwrap_or("{…}")
                .into(),
            Expr::NamedEvent { name, emitter } => {
                format!("the event {} of {}", facts.name(name), part(emitter))
            }
            Expr::Operator { name, ref operands, .. } => {
                format!("{}({})", facts.name(name), joined(operands, ", "))
            }
            Expr::Presumed(class) => format!("presumably {}", part(class)),
            Expr::This(_) => "this".into(),
            Expr::Super(_) => "super".into(),
            Expr::Module(index) => facts.name(facts.specifiers[index as usize]).into(),
            Expr::Tuple(ref items) => format!("({})", joined(items, ", ")),
            Expr::Union(ref items) | Expr::FirstKnown(ref items) => joined(items, " | "),
            Expr::Element { of, index } => format!("{}[{index}]", part(of)),
            Expr::Payload { of, variant, .. } => format!("{} inside {}", part(variant), part(of)),
            Expr::Argument { call, index } => format!("argument {} of {}", index + 1, part(call)),
            Expr::ParameterOf { function, .. } => format!("a parameter of {}", part(function)),
            Expr::Text { template, .. } => {
                format!("\"{}\"", expr.file().facts.name(template).replace(HOLE, "…"))
            }
            Expr::Instance { of, .. }
            | Expr::Relayed { of, .. }
            | Expr::Send { address: of, .. }
            | Expr::Serve { address: of, .. }
            | Expr::Implementation { definition: of, .. }
            | Expr::Provided { of, .. }
            | Expr::Named { text: of, .. }
            | Expr::ClassOf(of)
            | Expr::Applied { of, .. }
            | Expr::Constructor(of)
            | Expr::Keyword { value: of, .. }
            | Expr::Spread(of)
            | Expr::Without { of, .. }
            | Expr::Narrowed { of, .. }
            | Expr::ReadOnly(of)
            | Expr::Either { outer: of, .. }
            | Expr::Handler { of, .. }
            | Expr::HandOver { of, .. }
            | Expr::TypedEvent(of)
            | Expr::Router { of, .. } => spell(expr.with_id(of), depth + 1),
        }
    }
    spell(expr, 2 * MAX_NESTING)
}
