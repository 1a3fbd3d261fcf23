//! SCIP: a document for each file, with its definitions and the references that it holds.

use std::io::Write;

use protobuf::Message;
use scip::types::descriptor::Suffix;
use scip::types::symbol_information::Kind;
use scip::types::{
    Descriptor, Document, Index, Metadata, Occurrence, PositionEncoding, Relationship, Signature,
    SymbolInformation, SymbolRole, TextEncoding, ToolInfo,
};
use xxhash_rust::xxh3::xxh3_64;

use super::write_each;
use crate::base::error::{Error, Result};
use crate::facts::{DeclFlags, SymbolKind};
use crate::graph::{File, Graph, Site, SymbolRef, WholeGraph};
use crate::link::EdgeKind;
use crate::query::lookup::show::{documentation, signature_text};

struct Indexer<'g> {
    whole: &'g WholeGraph,
    /// For each node.
    names: Vec<String>,
}

/// A file, the number of its own node, and the sites in it.
type Source<'g> = (&'g File, u32, Vec<&'g Site>);

pub fn write(graph: &Graph, whole: &WholeGraph, out: &mut impl Write) -> Result<()> {
    let files = whole.files().zip(whole.sites_by_file());
    let sources: Vec<Source> =
        files.map(|(file, sites)| (file, whole.number(file.root()), sites)).collect();
    let names = whole.files().flat_map(File::symbols).map(name_of).collect();
    let repository = &graph.catalog.repository;
    repository.fetch_missing(&sources.iter().map(|source| source.0.blob).collect::<Vec<_>>());

    let root = std::path::absolute(repository.work_dir().unwrap_or(repository.common_dir())).ok();
    let root = root.and_then(|root| reqwest::Url::from_directory_path(root).ok());
    let (name, version) = ("revgraph".into(), env!("CARGO_PKG_VERSION").into());
    let metadata = Metadata {
        tool_info: Some(ToolInfo { name, version, ..Default::default() }).into(),
        project_root: root.map(String::from).unwrap_or_default(),
        text_document_encoding: TextEncoding::UTF8.into(),
        ..Default::default()
    };
    // Messages that follow each other read as one, so the index is never in memory as a whole.
    let head = encode(&Index { metadata: Some(metadata).into(), ..Default::default() })?;
    out.write_all(&head).map_err(Error::from_output)?;
    let indexer = Indexer { whole, names };
    write_each(out, &sources, |source| {
        let text =
            if source.0.links_hash.is_some() { graph.source(source.0)? } else { String::new() };
        encode(&Index { documents: vec![indexer.document(source, &text)], ..Default::default() })
    })
}

fn encode(index: &Index) -> Result<Vec<u8>> {
    index
        .write_to_bytes()
        .map_err(|cause| Error::bug(format!("cannot encode the index: {cause}")).with_source(cause))
}

impl Indexer<'_> {
    fn document(&self, &(file, first, ref sites): &Source, text: &str) -> Document {
        let lines: Vec<_> = text.lines().collect();
        let occurrence = |range, node: u32, role: SymbolRole| {
            let in_tests = if self.whole.node(first).is_test { SymbolRole::Test as i32 } else { 0 };
            let symbol = self.names[node as usize].clone();
            Occurrence { range, symbol, symbol_roles: role as i32 | in_tests, ..Default::default() }
        };
        let definitions = file.symbols().map(|symbol| {
            let (outline, node) = (symbol.outline(), first + symbol.index());
            let range = match symbol.is_file() {
                true => vec![0, 0, 0],
                false => range_of(&lines, outline.line, outline.column, symbol.name()),
            };
            let [start, end] =
                [*outline.lines().start(), *outline.lines().end()].map(|it| it.saturating_sub(1));
            let width = lines.get(end as usize).map_or(0, |line| line.len() as u32);
            let enclosing_range = [start, 0, end, width].map(|it| it as i32).into();
            Occurrence { enclosing_range, ..occurrence(range, node, SymbolRole::Definition) }
        });
        // An edge that is not written anywhere stands at the name of its source.
        let is_written = |site: &&&Site| {
            let source =
                site.from.checked_sub(first).and_then(|it| file.outline.symbols.get(it as usize));
            !matches!(site.kind, EdgeKind::Overrides | EdgeKind::Implements)
                || source
                    .is_none_or(|source| (source.line, source.column) != (site.line, site.column))
        };
        let references = sites.iter().filter(is_written).map(|site| {
            let role = match site.kind {
                EdgeKind::Imports => SymbolRole::Import,
                _ => SymbolRole::UnspecifiedSymbolRole,
            };
            occurrence(
                range_of(&lines, site.line, site.column, self.whole.written(site)),
                site.to,
                role,
            )
        });
        let mut occurrences: Vec<_> = definitions.chain(references).collect();
        occurrences.sort_by(|a, b| (&a.range, &a.symbol).cmp(&(&b.range, &b.symbol)));
        occurrences.dedup_by(|a, b| (&a.range, &a.symbol) == (&b.range, &b.symbol));
        Document {
            language: file.language.name.to_owned(),
            relative_path: file.path.clone(),
            occurrences,
            symbols: file
                .symbols()
                .map(|it| self.information(it, first + it.index(), text))
                .collect(),
            position_encoding: PositionEncoding::UTF8CodeUnitOffsetFromLineStart.into(),
            ..Default::default()
        }
    }

    fn information(&self, symbol: SymbolRef, node: u32, text: &str) -> SymbolInformation {
        let bases = self.whole.leaving(node).iter().filter(|bundle| {
            matches!(bundle.kind, EdgeKind::Extends | EdgeKind::Implements | EdgeKind::Overrides)
        });
        let relationships = bases.map(|base| Relationship {
            symbol: self.names[base.other as usize].clone(),
            is_implementation: true,
            is_reference: base.kind == EdgeKind::Overrides,
            ..Default::default()
        });
        let signature = Signature {
            language: symbol.file.language.name.to_owned(),
            text: signature_text(symbol, text),
            ..Default::default()
        };
        SymbolInformation {
            symbol: self.names[node as usize].clone(),
            documentation: Some(documentation(symbol, text))
                .into_iter()
                .filter(|it| !it.is_empty())
                .collect(),
            relationships: relationships.collect(),
            kind: kind_of(symbol).0.into(),
            display_name: symbol.name().to_owned(),
            signature_documentation: Some(signature).filter(|it| !it.text.is_empty()).into(),
            ..Default::default()
        }
    }
}

/// Counted from zero. Where the name is not spelled out, as for a default export or a test's title
/// in quotes, it is the string or the word that stands there.
fn range_of(lines: &[&str], line: u32, column: u32, name: &str) -> Vec<i32> {
    let (line, start) = (line.saturating_sub(1) as usize, column.saturating_sub(1) as usize);
    let rest = lines.get(line).and_then(|line| line.get(start..)).unwrap_or_default();
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    let length = match rest.chars().next() {
        _ if !name.is_empty() && rest.starts_with(name) => name.len(),
        Some(quote @ ('"' | '\'' | '`')) => rest[1..].find(quote).map_or(rest.len(), |end| end + 2),
        Some(first) if !is_in_word(first) => first.len_utf8(),
        _ => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
    };
    [line, start, start + length].map(|it| it as i32).into()
}

fn name_of(symbol: SymbolRef) -> String {
    let descriptors = descriptors_of(symbol);
    let symbol =
        scip::types::Symbol { scheme: "revgraph".into(), descriptors, ..Default::default() };
    scip::symbol::format_symbol(symbol)
}

/// The path, the scopes around the symbol, and the symbol with what tells it from its namesakes.
fn descriptors_of(symbol: SymbolRef) -> Vec<Descriptor> {
    let descriptor = |name: &str, suffix: Suffix| {
        let name = if name.is_empty() { "_" } else { name }.to_owned();
        Descriptor { name, suffix: suffix.into(), ..Default::default() }
    };
    if symbol.is_file() {
        return symbol.path().split('/').map(|part| descriptor(part, Suffix::Namespace)).collect();
    }
    let (parent, scope) = (symbol.parent(), symbol.key().owner());
    let mut descriptors;
    if !parent.is_file() && parent.qualified_name() == scope {
        descriptors = descriptors_of(parent);
    } else {
        descriptors = descriptors_of(symbol.file.root());
        descriptors.extend(scope.split_terminator('.').map(|part| descriptor(part, Suffix::Type)));
    }
    let (suffix, distinction) = (kind_of(symbol).1, symbol.key().suffix());
    descriptors.push(match suffix {
        Suffix::Method if !distinction.is_empty() => Descriptor {
            disambiguator: format!("+{:08x}", xxh3_64(distinction.as_bytes()) >> 32),
            ..descriptor(symbol.name(), suffix)
        },
        _ => descriptor(&[symbol.name(), distinction].concat(), suffix),
    });
    descriptors
}

fn kind_of(symbol: SymbolRef) -> (Kind, Suffix) {
    match symbol.kind() {
        _ if symbol.has(DeclFlags::VARIANT) => (Kind::EnumMember, Suffix::Term),
        SymbolKind::Method if symbol.has(DeclFlags::CONSTRUCTOR) => {
            (Kind::Constructor, Suffix::Method)
        }
        SymbolKind::File => (Kind::File, Suffix::Namespace),
        SymbolKind::Module => (Kind::Module, Suffix::Namespace),
        SymbolKind::Class => (Kind::Class, Suffix::Type),
        SymbolKind::Struct => (Kind::Struct, Suffix::Type),
        SymbolKind::Interface => (Kind::Interface, Suffix::Type),
        SymbolKind::Enum => (Kind::Enum, Suffix::Type),
        SymbolKind::Type => (Kind::Type, Suffix::Type),
        SymbolKind::Function => (Kind::Function, Suffix::Method),
        SymbolKind::Method => (Kind::Method, Suffix::Method),
        SymbolKind::Field => (Kind::Field, Suffix::Term),
        SymbolKind::Constant => (Kind::Constant, Suffix::Term),
        SymbolKind::Variable => (Kind::Variable, Suffix::Term),
        SymbolKind::Macro => (Kind::Macro, Suffix::Macro),
        SymbolKind::Route | SymbolKind::Test => (Kind::UnspecifiedKind, Suffix::Meta),
    }
}
