//! The shape of an item, whichever of the equal ways to write it is chosen.

use std::collections::BTreeSet;

use super::item::{Item, enclosing};
use crate::facts::{DeclFlags, DeclKind};
use crate::lang::api::alias::Alias;
use crate::lang::api::code::{self, Code, Declared, is_lifetime};
use crate::lang::api::shape::{EXHAUSTIVE, Parameter, Shape};

type Tokens<'t> = &'t [&'t str];

pub fn shape(declared: &Declared) -> Shape {
    let (source, decl) = (declared.code, declared.decl);
    let tokens = source.tokens();
    let name = source.index_at(tokens, declared.name_offset);
    let (item, following) = (Item::at(tokens, name), tokens.get(name + 1..).unwrap_or_default());
    let is_listed = decl.has(DeclFlags::VARIANT)
        || (decl.kind() == DeclKind::Variable && !decl.has(DeclFlags::STATIC));
    let ends: &[&str] = match decl.kind() {
        _ if is_listed => &[",", "{", "="],
        DeclKind::Variable => &[";", "="],
        _ => &[";", "{"],
    };
    let last = || code::outermost(following).last().map_or(0, |last| last + 1);
    let (tail, rest) = following.split_at(code::find(following, ends).unwrap_or_else(last));
    let head = &tokens[item.start.min(name)..name.min(tokens.len())];
    let own = Header::new(tail);
    let outer = enclosing(tokens, name).filter(|_| decl.parent().kind().has_members());
    let outer = outer.map(|open| &tokens[Item::at(tokens, open).start..open]);
    let block = outer.filter(|_| decl.parent().kind() == DeclKind::Impl).map(Block::new);
    let mut speller = Speller { aliases: declared.aliases, ..Speller::default() };
    let owners = [decl.parent().parent(), decl.parent()].into_iter();
    let owners = owners.filter(|owner| owner.kind().has_members() && block.is_none());
    let inherited = owners.flat_map(|owner| &owner.decl().generics);
    speller
        .generics
        .extend(inherited.map(|&id| decl.file.facts.name(decl.file.facts.decl(id).name)));
    speller.generics.extend(block.iter().flat_map(|block| block.header.names()));
    speller.own.extend(own.names());
    speller.this = block.as_ref().map_or(Vec::new(), |block| plain(block.this));

    let written = &tokens[item.start.min(name)..tokens.len() - rest.len()];
    let mut shape = Shape { text: source.one_line(written), ..Shape::default() };
    shape.demands = speller.bounds(&own);
    shape.demands.extend(block.iter().flat_map(|block| speller.bounds(&block.header)));
    shape.demands.extend(head.contains(&"unsafe").then(|| "unsafe".to_owned()));
    if let Some(outer) = outer.filter(|_| block.is_some_and(|it| !it.header.generics.is_empty())) {
        shape.context = source.one_line(outer);
    }
    let keyword =
        if decl.kind() == DeclKind::Function { "fn" } else { head.last().map_or("", |it| it) };
    match decl.kind() {
        DeclKind::Function => function(&mut shape, &speller, head, &own),
        DeclKind::Variable => {
            shape.kind = Some(if is_listed { "field" } else { keyword }.into());
            shape.result = Some(speller.spell(tail));
        }
        DeclKind::Macro => shape.text = format!("macro_rules! {}", decl.name()),
        _ => data(&mut shape, &speller, declared, &item, &own, rest),
    }
    if decl.parent().kind() == DeclKind::Interface {
        shape.is_required = rest.first() == Some(&";");
        // Its implementations have to agree with it, so it cannot ask for less either.
        let demands = std::mem::take(&mut shape.demands);
        shape.kind = shape.kind.map(|kind| format!("{kind} {demands:?}"));
        shape.demands.extend(shape.is_required.then(|| "body".to_owned()));
    }
    shape
}

fn function(shape: &mut Shape, speller: &Speller, head: Tokens, header: &Header) {
    let (list, result) = code::group(header.rest, "(");
    let pace = if head.contains(&"async") { "async " } else { "" };
    shape.kind = Some(format!("{pace}fn of {}", speller.own.len()));
    shape.result =
        Some(if result == ["->", "(", ")"] { String::new() } else { speller.spell(result) });
    shape.offers.extend(head.contains(&"const").then(|| "const".to_owned()));
    let parameters = shape.parameters.insert(Vec::new());
    for written in code::split(list, &[","]) {
        let annotation = match code::cut(written, &[":"]) {
            (["&", rest @ ..], []) => {
                shape.demands.extend(rest.contains(&"mut").then(|| "&mut self".to_owned()));
                "&self".to_owned()
            }
            (_, []) => "self".to_owned(),
            (_, annotation) => speller.spell(annotation),
        };
        parameters.push(Parameter::positional(annotation));
    }
}

/// A struct, an enum, a variant, a trait or an alias. `rest` starts with its body.
fn data(
    shape: &mut Shape,
    speller: &Speller,
    declared: &Declared,
    item: &Item,
    header: &Header,
    rest: Tokens,
) {
    let decl = declared.decl;
    let (lifetimes, generics): (Vec<_>, Vec<_>) =
        header.generics.iter().partition(|generic| is_lifetime(generic[0]));
    shape.kind = Some(format!("{:?} of {}", decl.kind(), lifetimes.len()));
    let parameter = |generic: &Tokens| {
        let default = speller.spell(code::cut(generic, &["="]).1);
        Parameter {
            is_positional: true,
            is_optional: !default.is_empty(),
            default,
            ..Parameter::default()
        }
    };
    let parameters = shape.parameters.insert(generics.into_iter().map(parameter).collect());
    // What gains a parameter with a default asks nothing new of the code that leaves it out.
    for (index, generic) in parameters.iter().enumerate() {
        let name = format!("own {index}:");
        shape.demands.retain(|bound| !generic.is_optional || !bound.starts_with(&name));
    }
    let (positional, named) = (code::group(header.rest, "(").0, code::group(rest, "{").0);
    let field = |mut field: Tokens<'_>| -> Option<String> {
        while let ["#", attributed @ ..] = field {
            field = code::group(attributed, "[").1;
        }
        match field {
            ["pub", "(", "crate" | "super" | "self" | "in", ..] => None,
            ["pub", rest @ ..] => Some(speller.spell(rest)),
            _ => decl.has(DeclFlags::VARIANT).then(|| speller.spell(field)),
        }
    };
    let fields = |list| code::split(list, &[","]).into_iter().map(field).collect::<Vec<_>>();
    match decl.kind() {
        DeclKind::TypeAlias => shape.result = Some(speller.spell(header.rest)),
        DeclKind::Interface => {
            let bases = code::split(code::cut(header.rest, &[":"]).1, &["+"]).into_iter();
            let types = code::outermost(named).filter(|&at| named[at] == "type");
            let types = types.filter_map(|at| named.get(at + 1)).map(|name| format!("type {name}"));
            let all: BTreeSet<_> = bases.map(|base| speller.spell(base)).chain(types).collect();
            shape.result = Some(format!("{all:?}"));
        }
        kind => {
            let (positional, named) = (fields(positional), fields(named));
            let places = positional.iter().enumerate();
            shape
                .offers
                .extend(places.filter_map(|(at, it)| Some(format!("{at}: {}", it.as_ref()?))));
            let is_open =
                kind == DeclKind::Enum || positional.iter().chain(&named).all(Option::is_some);
            if item.has("non_exhaustive") {
                shape.text.insert_str(0, "#[non_exhaustive] ");
            } else if is_open {
                let form = if rest.first() == Some(&"{") { None } else { Some(positional.len()) };
                shape.offers.extend([EXHAUSTIVE.to_owned(), format!("written with {form:?}")]);
            } else if !named.is_empty() {
                shape.text.push_str(" { .. }");
            }
        }
    }
}

/// The traits that the type at an offset derives, or the one that the block there implements.
pub fn implementations(source: &Code, offset: usize) -> Vec<String> {
    let tokens = source.tokens();
    let index = source.index_at(tokens, offset);
    let item = Item::at(tokens, index);
    if tokens[item.start..index].contains(&"impl") {
        let block = Block::new(code::cut(&tokens[item.start..], &["{"]).0);
        let speller = Speller { own: block.header.names().collect(), ..Speller::default() };
        let this = speller.outline(block.this, 0);
        let implemented = speller.outline(block.implemented, 1).replace("Self", &this);
        // Most operators take the type itself unless another is named.
        let implemented = implemented.strip_suffix(&format!("<{this}>")).unwrap_or(&implemented);
        return vec![format!("impl {implemented} for {this}")];
    }
    let lists = item.attributes.iter().flat_map(|attribute| {
        let starts = (0..attribute.len()).filter(|&at| attribute[at] == "derive");
        starts.map(|at| code::group(&attribute[at + 1..], "(").0)
    });
    let traits = lists.flat_map(|list| code::split(list, &[","])).filter_map(|path| path.last());
    let this = tokens.get(index).copied().unwrap_or_default();
    traits.map(|name| format!("impl {name} for {this}")).collect()
}

/// What follows the name of an item, or the word `impl`.
struct Header<'t> {
    generics: Vec<Tokens<'t>>,
    rest: Tokens<'t>,
    conditions: Vec<Tokens<'t>>,
}

impl<'t> Header<'t> {
    fn new(tokens: Tokens<'t>) -> Self {
        let (generics, rest) = code::group(tokens, "<");
        let (rest, conditions) = code::cut(rest, &["where"]);
        Self {
            generics: code::split(generics, &[","]),
            rest,
            conditions: code::split(conditions, &[","]),
        }
    }

    fn names(&self) -> impl Iterator<Item = &'t str> {
        let names = self.generics.iter().filter_map(|it| it.iter().find(|word| **word != "const"));
        names.copied().filter(|name| !is_lifetime(name))
    }
}

/// The head of an `impl`.
struct Block<'t> {
    header: Header<'t>,
    implemented: Tokens<'t>,
    this: Tokens<'t>,
}

impl<'t> Block<'t> {
    fn new(tokens: Tokens<'t>) -> Self {
        let header = Header::new(code::cut(tokens, &["impl"]).1);
        let (implemented, this) = match code::cut(header.rest, &["for"]) {
            (this, []) => (&[][..], this),
            both => both,
        };
        Self { header, implemented, this }
    }
}

/// Spells types without their modules, their lifetimes and the names of generic parameters.
#[derive(Default)]
struct Speller<'t> {
    /// Those of the items around.
    generics: Vec<&'t str>,
    own: Vec<&'t str>,
    /// What `Self` stands for, in its plain form.
    this: Vec<&'t str>,
    aliases: &'t [Alias<'t>],
}

impl<'t> Speller<'t> {
    fn spell(&self, tokens: Tokens<'_>) -> String {
        let expanded = Alias::expand(self.aliases, tokens);
        let plain = plain(&expanded);
        let (mut rest, mut words) = (&plain[..], Vec::<String>::new());
        while let [first, following @ ..] = rest {
            let this = rest.strip_prefix(&self.this[..]).filter(|_| !self.this.is_empty());
            let is_member = words.last().is_some_and(|last| last == "::");
            let place =
                |list: &[&str]| list.iter().position(|it| it == first).filter(|_| !is_member);
            words.push(match (this, place(&self.own), place(&self.generics)) {
                (Some(_), ..) => "Self".to_owned(),
                (_, Some(index), _) => format!("own {index}"),
                (.., Some(index)) => format!("outer {index}"),
                _ => (*first).to_owned(),
            });
            rest = this.unwrap_or(following);
        }
        code::spell(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// For people, with type arguments down to a depth and `_` for generic parameters.
    fn outline(&self, tokens: Tokens<'t>, deepest: usize) -> String {
        let (mut text, mut depth) = (String::new(), 0_usize);
        for token in plain(tokens).into_iter().filter(|token| !is_lifetime(token)) {
            depth += usize::from(token == "<");
            if depth <= deepest {
                text.push_str(if self.own.contains(&token) { "_" } else { token });
                text.extend(matches!(token, "mut" | "const" | "," | ";").then_some(' '));
            }
            depth = depth.saturating_sub(usize::from(token == ">"));
        }
        text
    }

    /// Each bound by itself, whether it is written in place or after `where`.
    fn bounds(&self, header: &Header) -> BTreeSet<String> {
        let mut all = BTreeSet::new();
        for written in header.generics.iter().chain(&header.conditions) {
            let (subject, bounds) = code::cut(code::cut(written, &["="]).0, &[":"]);
            for bound in code::split(bounds, &["+"]) {
                let (subject, bound) = (self.spell(subject), self.spell(bound));
                if !subject.is_empty() && !bound.is_empty() && !bound.starts_with('?') {
                    all.insert(format!("{subject}: {bound}"));
                }
            }
        }
        all
    }
}

/// Without modules, lifetimes and `dyn`.
fn plain<'t>(tokens: Tokens<'t>) -> Vec<&'t str> {
    let mut kept: Vec<&str> = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        let (last, next) = (kept.last().copied(), tokens.get(index + 1).copied());
        let follows_type =
            last.is_some_and(|last| last == ">" || last.starts_with(char::is_uppercase));
        match token {
            _ if next == Some("::")
                && token.starts_with(|first: char| first.is_lowercase() || first == '$') => {}
            "::" if !follows_type => {}
            "dyn" => {}
            _ if is_lifetime(token) && token != "'static" => {
                kept.pop_if(|last| *last == "+");
            }
            "," | "+" if matches!(last, Some("<" | "," | ":")) => {}
            ">" if last == Some("<") => {
                kept.pop();
                kept.pop_if(|last| *last == "for");
            }
            _ => kept.push(token),
        }
    }
    kept
}
