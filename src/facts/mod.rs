//! What one blob says, with no path and nothing resolved.
//!
//! Extraction yields two records. [`Facts`] is the linker's input: declarations ([`Decl`]), the
//! places that use a name ([`Site`]) and the expressions ([`Expr`]) that both refer to. [`Outline`]
//! is what queries show: the symbols, their lines and their token hashes. A [`SymbolKey`] leads
//! from a declaration to its symbol. Routes and the like have a [`Detail`] beside their [`Decl`].

mod clues;
mod condition;
mod contracts;
mod decl;
mod detail;
mod expr;
mod frameworks;
mod items;
mod literal;
mod names;
mod outline;
mod packing;
pub mod path_pattern;
mod runtime;
mod symbol_key;

use serde::{Deserialize, Serialize};

pub use clues::{Clue, ClueKind};
pub use condition::Condition;
pub use contracts::{
    FUNCTIONS_CHANNEL, handler_channel, is_contract_channel, plain_address, version_in,
};
pub use decl::{Decl, DeclFlags, DeclId, DeclKind, KeyId, Parameter, ParameterFlags};
pub use detail::{Detail, IdMut};
pub use expr::{Expr, ExprId, Space};
pub use frameworks::{
    ANY_METHOD, Action, Effect, Evidence, FILES_CHANNEL, FOLDER_MOUNT, FinalSlash, HOLE,
    HTTP_CHANNEL, HTTP_METHODS, Listener, Mount, Placement, ROUTE_NAMES_CHANNEL, Route, Router,
    RouterPrefix, fits_template, http_method, is_of_package, is_route_name, join_path, join_prefix,
    route_name,
};
pub use items::{Block, Examples, Item, ItemKind, Items, Macro, NamedPath};
pub use literal::{Literal, LiteralKey};
pub use names::{Case, NameId, Names, NamesBuilder, identifier_words};
pub use outline::{DetachedPart, Outline, OutlineSymbol, PartKind, SymbolKind};
pub use packing::{DeltaCoder, IndexCoder};
pub use runtime::{Mentions, Note, NoteKind, Runtime, Statement, StatementKind, Usage};
pub use symbol_key::{
    KeyForm, KeyParts, Ordinals, SymbolKey, SymbolKeyBuf, id_of, short_name, without_ordinal,
};

/// The name of an import that brings in every name of its source.
pub const STAR: &str = "*";
/// The name of an import that is called whatever its source calls itself.
pub const UNNAMED_IMPORT: &str = "<import>";
/// The name of the value that stands for a whole module, such as `module.exports`.
pub const WHOLE_MODULE: &str = "<module>";
/// The name of the module that holds declarations for every file, as `declare global` does.
pub const GLOBAL_MODULE: &str = "<global>";
/// The name of an import that pastes its source into the file.
pub const INCLUDE: &str = "<include>";
/// The name of what holds a [`Detail::PathAlias`].
pub const PATH_ALIAS: &str = "<alias>";
/// The name of the type argument that says whose implementation of a trait is meant.
pub const IMPLEMENTOR: &str = "Self";
/// The keyword of a closure that is written after a call's parentheses.
pub const TRAILING: &str = "<trailing>";
/// The names of the declarations of those kinds.
pub const MOUNT: &str = "<mount>";
pub const LISTENER: &str = "<listener>";
/// The index at which [`Expr::ParameterOf`] gives a function's receiver.
pub const RECEIVER_INDEX: u32 = u32::MAX;
/// The name of a module's default export.
pub const DEFAULT_EXPORT: &str = "default";

#[derive(Debug, Default)]
pub struct Facts {
    pub names: Names,
    /// The package that the file declares itself a part of.
    pub package: NameId,
    /// The file itself comes first, and a parent before its children.
    pub decls: Vec<Decl>,
    /// Sorted by their declarations.
    pub details: Vec<(DeclId, Detail)>,
    /// An expression comes after those it is made of.
    pub exprs: Vec<Expr>,
    /// The module specifiers that [`Expr::Module`] counts into.
    pub specifiers: Vec<NameId>,
    /// In the order of the source.
    pub sites: Vec<Site>,
    /// Those that name nothing, and mostly come to nothing, so that only the linker asks for them.
    pub implicit_sites: Vec<Site>,
    pub literals: Vec<Literal>,
    pub runtime: Runtime,
}

impl Facts {
    pub fn name(&self, id: NameId) -> &str {
        self.names.get(id)
    }

    pub fn decl(&self, id: DeclId) -> &Decl {
        &self.decls[id.index()]
    }

    pub fn detail(&self, id: DeclId) -> Option<&Detail> {
        let index = self.details.binary_search_by_key(&id, |entry| entry.0).ok()?;
        Some(&self.details[index].1)
    }

    pub fn key(&self, decl: &Decl) -> SymbolKey<'_> {
        SymbolKey::new(self.name(decl.key.text), decl.key.name_start, self.name(decl.name))
    }

    pub fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }

    /// With the implicit ones, in the order of the source.
    pub fn all_sites(&self) -> impl Iterator<Item = &Site> {
        let (mut named, mut implicit) =
            (self.sites.iter().peekable(), self.implicit_sites.iter().peekable());
        std::iter::from_fn(move || {
            let next = named.peek().map(|site| (site.line, site.column));
            let is_earlier = |site: &&Site| next.is_none_or(|next| (site.line, site.column) < next);
            implicit.next_if(is_earlier).or_else(|| named.next())
        })
    }

    /// What a member is one of.
    pub fn receiver_of(&self, id: ExprId) -> Option<ExprId> {
        if let Expr::Member { of, .. } = *self.expr(id) { Some(of) } else { None }
    }

    /// What a chain of members starts at.
    pub fn root_of(&self, mut id: ExprId) -> ExprId {
        while let Expr::Member { of, .. } = *self.expr(id) {
            id = of;
        }
        id
    }

    /// A module or a name with its members, and dots between them in every language.
    pub fn dotted_path(&self, mut id: ExprId) -> Option<String> {
        let mut parts = Vec::new();
        while let Expr::Member { of, name, .. } = *self.expr(id) {
            parts.push(self.name(name));
            id = of;
        }
        parts.push(self.name(match *self.expr(id) {
            Expr::Module(index) => self.specifiers[index as usize],
            Expr::Name { name, .. } => name,
            Expr::Decl(decl) => self.decl(decl).name,
            _ => return None,
        }));
        parts.retain(|part| !part.is_empty());
        parts.reverse();
        Some(parts.join("."))
    }

    /// The modules that the file imports, and the names.
    pub fn imported_paths(&self) -> impl Iterator<Item = String> {
        let aliases = self.decls.iter().filter(|decl| decl.kind == DeclKind::Alias);
        let imports = aliases.filter(|alias| !alias.flags.contains(DeclFlags::EXPORT_ONLY));
        let specifiers = self.specifiers.iter().map(|&name| self.name(name).to_owned());
        specifiers.chain(imports.filter_map(|alias| self.dotted_path(alias.value)))
    }

    /// Roughly the bytes that it takes in memory.
    pub fn weight(&self) -> usize {
        const NAME_AND_INDEX: usize = 80;
        self.decls.len() * (size_of::<Decl>() + NAME_AND_INDEX)
            + self.exprs.len() * size_of::<Expr>() * 3 / 2
            + (self.sites.len() + self.implicit_sites.len()) * size_of::<Site>()
            + self.literals.len() * 3 * size_of::<Literal>()
            + self.runtime.notes.len() * size_of::<Note>()
    }

    pub fn decl_ids(&self) -> impl Iterator<Item = DeclId> + use<> {
        (0..self.decls.len()).map(DeclId::new)
    }
}

/// A place where a name is used.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub role: SiteRole,
    /// The symbol whose code this is, or the `impl` block for [`SiteRole::Implements`].
    pub owner: DeclId,
    /// It is in no function's body, so it runs when its file is loaded.
    pub is_eager: bool,
    pub usage: Usage,
    pub line: u32,
    pub column: u32,
    /// The name as it is written here.
    pub name: NameId,
    /// The whole call for [`SiteRole::Call`], otherwise the thing that is named.
    pub expr: ExprId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteRole {
    Call,
    Reference,
    Extends,
    Implements,
    /// The source of an import.
    Import,
    /// Beside the [`Self::Import`] of what is loaded with `require`, which may find another file.
    Require,
    /// One name that an import takes from its source.
    ImportedName,
    /// The name of a method, which may override another.
    Method,
    /// The keyword of an argument, which may name a field. Its expression is what is called.
    Keyword,
    /// An [`Expr::Operator`], which is a call only where the repository defines one.
    Operator,
    /// A tuple of a field and what is put there. A function then runs where the field is called.
    Store,
    /// A string that could be the name of a member, a module or a file.
    Text,
    /// Where a route names its [`Expr::Handler`].
    Handler,
    /// Where an [`Expr::NamedEvent`] or an [`Expr::TypedEvent`] is sent.
    Emit,
    /// An [`Expr::Send`] or an [`Expr::Serve`], which may be [`Expr::Provided`], or an [`Expr::Named`].
    Channel,
}

impl SiteRole {
    pub fn is_implicit(self) -> bool {
        matches!(self, Self::Operator | Self::Store)
    }
}
