//! One version of a package: its declarations, and what their text says of them.

use std::cell::RefCell;
use std::rc::Rc;

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use super::expanded::Expanded;
use super::overloads;
use super::packages::{Packages, Release};
use crate::base::error::Result;
use crate::base::paths;
use crate::facts::{DeclFlags, DeclKind, OutlineSymbol, SiteRole};
use crate::graph::{File, Graph};
use crate::lang::api::alias::Alias;
use crate::lang::api::code::{Code, Declared};
use crate::lang::api::shape::{BASE, Shape};
use crate::lang::api::{Api, Package};
use crate::link::api::Resolver;
use crate::link::{DeclRef, SourceFile, Sources};
use crate::query::diff::texts::Texts;

/// A type, and a block that adds members or a trait to it.
pub type Block<'a> = (DeclRef<'a>, DeclRef<'a>);

pub struct Side<'a> {
    /// Zero for the old one.
    pub index: usize,
    pub graph: &'a Graph<'a>,
    pub sources: &'a Expanded<'a>,
    pub api: &'static Api,
    pub package: &'a Package,
    pub is_library: bool,
    /// The changed files in the package's folder and language.
    pub changed: Vec<&'a SourceFile>,
    pub resolver: RefCell<Resolver<'a>>,
    texts: &'a Texts<'a>,
    codes: RefCell<FxHashMap<&'a str, Rc<Code<'a>>>>,
    blocks: RefCell<FxHashMap<&'a str, Rc<[Block<'a>]>>>,
}

impl<'a> Side<'a> {
    pub fn new(
        index: usize,
        packages: &'a Packages<'a>,
        release: &'a Release,
        sources: &'a Expanded<'a>,
        texts: &'a Texts<'a>,
        arena: &'a Bump,
    ) -> Result<Self> {
        let mut side = Self {
            index,
            graph: packages.revisions[index].graph,
            sources,
            api: release.api,
            package: &release.packages[index],
            is_library: packages.is_library(release, index),
            changed: Vec::new(),
            resolver: RefCell::new(Resolver::new(sources, arena)),
            texts,
            codes: RefCell::default(),
            blocks: RefCell::default(),
        };
        for path in packages.changed.iter().filter(|it| paths::is_inside(it, &side.package.folder))
        {
            let own = packages.around(index, side.api, path);
            if (!own.has_manifest() || own.folder == side.package.folder)
                && side.speaks(path)?
                && super::entries::is_published(side.graph, path)?
            {
                side.changed.extend(sources.file(path));
            }
        }
        Ok(side)
    }

    /// Whether the file is code of the package's ecosystem.
    pub fn speaks(&self, path: &str) -> Result<bool> {
        let language = self.graph.index.file(path)?.and_then(|entry| entry.language());
        Ok(language.is_some_and(|it| !it.is_template() && std::ptr::eq(Api::of(it), self.api)))
    }

    pub fn file(&self, decl: DeclRef) -> Result<Option<&'a File>> {
        self.graph.file(&decl.file.path)
    }

    pub fn symbol(&self, decl: DeclRef) -> Result<Option<&'a OutlineSymbol>> {
        let Some(file) = self.file(decl)?.filter(|_| decl.is_in_graph()) else { return Ok(None) };
        Ok(match self.sources.of(&file.path) {
            Some(expansion) => expansion.outline.symbols.iter().find(|it| it.key() == decl.key()),
            None => file.symbol(decl.key().as_str()).map(|symbol| symbol.outline()),
        })
    }

    /// Those of a function that calls have to fit.
    pub fn signatures(&self, decl: DeclRef<'a>) -> Vec<DeclRef<'a>> {
        let mut all = Vec::new();
        if self.api.hides_implementations && decl.kind() == DeclKind::Function {
            all.extend(overloads::of(decl));
        }
        all.extend((all.is_empty() || !decl.has(DeclFlags::HAS_BODY)).then_some(decl));
        all
    }

    /// Each block of a file under the first type of the repository that its head names.
    pub fn blocks_in(&self, file: &'a SourceFile) -> Rc<[Block<'a>]> {
        let find = || {
            let blocks = file.decls().filter(|decl| decl.kind() == DeclKind::Impl);
            let owner = |block: DeclRef<'a>| {
                let namesake =
                    || file.decls().find(|it| it.is_in_graph() && it.name() == block.name());
                Some((self.named_by(block).first().copied().or_else(namesake)?, block))
            };
            blocks.filter_map(owner).collect()
        };
        self.blocks.borrow_mut().entry(&file.path).or_insert_with(find).clone()
    }

    /// What the head of a declaration names: its type, its parameters and its bases.
    pub fn named_by(&self, decl: DeclRef<'a>) -> Vec<DeclRef<'a>> {
        let (head, mut resolver) = (decl.decl(), self.resolver.borrow_mut());
        let parameters = head.parameters.iter().map(|parameter| parameter.annotation);
        let written =
            [head.annotation].into_iter().chain(parameters).chain(head.bases.iter().copied());
        written.flat_map(|expr| resolver.named_in(decl.file, expr)).collect()
    }

    pub fn code(&self, file: &'a File) -> Result<Rc<Code<'a>>> {
        let source = match self.sources.of(&file.path) {
            Some(expansion) => &expansion.source,
            None => &self.texts.of(file)?.source,
        };
        let new = || Rc::new(Code::new(source, self.api.lexicon));
        Ok(self.codes.borrow_mut().entry(&file.path).or_insert_with(new).clone())
    }

    /// Its file's text, and where it is named there. An import or a block stands at its site.
    pub fn locate(&self, decl: DeclRef<'a>) -> Result<Option<(Rc<Code<'a>>, usize)>> {
        let Some(file) = self.file(decl)? else { return Ok(None) };
        let site = || {
            decl.file.facts.sites.iter().find(|site| match site.role {
                SiteRole::Import | SiteRole::ImportedName => site.expr == decl.decl().value,
                SiteRole::Implements => site.owner == decl.id,
                _ => false,
            })
        };
        let named = self.symbol(decl)?.map(|symbol| (symbol.line, symbol.column));
        let Some((line, column)) = named.or_else(|| site().map(|site| (site.line, site.column)))
        else {
            return Ok(None);
        };
        let code = self.code(file)?;
        let offset = code.offset_at(line, column);
        Ok(Some((code, offset)))
    }

    pub fn is_hidden(&self, decl: DeclRef<'a>) -> Result<bool> {
        let place = self.locate(decl)?;
        Ok(place.is_some_and(|(code, offset)| (self.api.is_hidden)(&code, offset)))
    }

    /// An empty one for what is no symbol.
    pub fn shape(&self, decl: DeclRef<'a>) -> Result<Shape> {
        self.shape_with(decl, &[])
    }

    /// With the aliases that it names written out.
    pub fn expanded_shape(&self, decl: DeclRef<'a>) -> Result<Shape> {
        let generics = decl.decl().generics.iter().map(|&id| DeclRef { id, ..decl });
        let mut aliases = Vec::new();
        for named in generics.chain([decl]).flat_map(|it| self.named_by(it)) {
            if named.kind() == DeclKind::TypeAlias
                && let Some((symbol, (code, offset))) = self.symbol(named)?.zip(self.locate(named)?)
            {
                let text = code.source.get(offset..symbol.signature.end as usize);
                aliases.extend(text.and_then(|text| Alias::read(text, self.api.lexicon)));
            }
        }
        self.shape_with(decl, &aliases)
    }

    fn shape_with(&self, decl: DeclRef<'a>, aliases: &[Alias<'a>]) -> Result<Shape> {
        let function = overloads::implementation(decl);
        let symbol = self.symbol(function)?.filter(|_| decl.kind() != DeclKind::File);
        let Some((symbol, (code, name_offset))) = symbol.zip(self.locate(function)?) else {
            return Ok(Shape::default());
        };
        let own = (symbol.signature.start as usize..symbol.signature.end as usize, name_offset);
        let (signature, name_offset) = overloads::place(&code, symbol, decl).unwrap_or(own);
        let mut shape =
            (self.api.shape)(&Declared { code: &code, decl, signature, name_offset, aliases });
        if self.inherits(decl) {
            let ancestors = self.resolver.borrow_mut().ancestors(decl);
            let is_named = |base: &&DeclRef| match base.file.is_prelude() {
                true => !base.name().starts_with('_') && !base.has(DeclFlags::MARKER),
                false => base.has(DeclFlags::EXPORTED),
            };
            let bases = ancestors.declared.iter().filter(is_named).map(|base| base.name());
            shape.offers.extend(bases.chain(ancestors.foreign).map(|name| format!("{BASE}{name}")));
        }
        Ok(shape)
    }

    /// Where traits are implemented apart from a type, it has no bases.
    pub fn inherits(&self, decl: DeclRef) -> bool {
        decl.kind().is_class()
            && self.api.implementations.is_none()
            && !decl.has(DeclFlags::VARIANT)
    }
}
