//! The functions that the use of a macro defines. Their code is that of the macro.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use super::definitions::Draft;
use crate::extract::lowering::Lowering;
use crate::facts::{
    DeclFlags, DeclId, DeclKind, Expr, Parameter, ParameterFlags, Site, SiteRole, Space, Usage,
};

pub struct Expansion {
    pub function: String,
    pub is_private: bool,
    /// Where the name of the macro stands.
    pub name: Range<u32>,
    /// The use, with its arguments.
    pub extent: Range<u32>,
}

impl Lowering<'_> {
    pub fn declare_expansions(&mut self) {
        for expansion in (self.conventions.expand_macros)(self.tree.source) {
            let Expansion { function, is_private, name, extent } = expansion;
            let mut flags = DeclFlags::SYMBOL | DeclFlags::HAS_BODY;
            flags.set(DeclFlags::PRIVATE, is_private);
            let function = self.names.intern(function);
            let owner = self.add_decl(DeclId::FILE, DeclKind::Function, function, flags);
            let any = Parameter { flags: ParameterFlags::REST, ..Parameter::default() };
            self.decls[owner.index()].parameters.push(any);
            let tokens: String = self.tree.slice(extent.clone()).split_whitespace().collect();
            self.drafts[owner.index()] = Draft {
                name_offset: name.start,
                signature: extent.clone(),
                extent,
                fixed_hashes: Some((0, xxh3_64(tokens.as_bytes()))),
                ..Draft::default()
            };
            let (line, column) = self.tree.position(name.start);
            let name = self.names.intern(self.tree.slice(name));
            let expr = self.push(Expr::Name { name, space: Space::Callee, scope: DeclId::FILE });
            let (role, usage) = (SiteRole::Call, Usage::Plain);
            self.sites.push(Site { role, owner, is_eager: false, usage, line, column, name, expr });
        }
    }
}
