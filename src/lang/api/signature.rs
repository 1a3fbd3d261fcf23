//! The shape of a declaration in the many languages that write modifiers, a name and a list of
//! parameters. Facts say what the parameters are, and the text what their types are.

use super::alias::Alias;
use super::code::{self, Code, Declared};
use super::shape::{Parameter, Shape};
use crate::facts::{DeclFlags, DeclKind, ParameterFlags};
use crate::link::DeclRef;

/// The modifiers that limit what users can do.
const DEMANDS: &[&str] = &["abstract", "final", "sealed", "protected", "readonly", "suspend"];
/// Those that let them do more.
const OFFERS: &[&str] = &["open", "virtual"];
/// The words that are no part of a type.
const IDLE: &[&str] = &[
    "async",
    "const",
    "default",
    "extern",
    "func",
    "inline",
    "let",
    "native",
    "new",
    "override",
    "partial",
    "public",
    "static",
    "strictfp",
    "synchronized",
    "transient",
    "unsafe",
    "var",
    "volatile",
];

/// What stands for the generic parameters of a declaration, and for those of its type.
const PLACES: [&str; 2] = ["$0 $1 $2 $3 $4 $5 $6 $7", "$a $b $c $d $e $f $g $h"];

#[derive(Clone, Copy)]
pub struct Style {
    /// Whether a call may name its arguments.
    pub has_keywords: bool,
    /// Whether types follow their names and may be left out.
    pub infers_types: bool,
}

impl Style {
    pub const WRITTEN: Self = Self { has_keywords: false, infers_types: false };
    pub const INFERRED: Self = Self { has_keywords: false, infers_types: true };

    pub const fn with_keywords(self) -> Self {
        Self { has_keywords: true, ..self }
    }
}

pub fn shape(declared: &Declared, style: Style) -> Shape {
    let (tokens, decl, source) = (declared.tokens(), declared.decl, declared.code);
    let (head, named) = tokens.split_at(source.index_at(&tokens, declared.name_offset));
    let tail = Alias::expand(declared.aliases, named.get(1..).unwrap_or_default());
    let (head, tail) = (&numbered(declared, head)[..], &numbered(declared, &tail)[..]);
    let among = |list: &[&str]| {
        head.iter().filter(|word| list.contains(word)).map(|word| (*word).to_owned()).collect()
    };
    let mut shape = Shape {
        text: source.one_line(&tokens),
        demands: among(DEMANDS),
        offers: among(OFFERS),
        is_override: head.contains(&"override") || is_marked_override(declared),
        ..Shape::default()
    };
    let is_described =
        decl.parent().kind() == DeclKind::Interface || decl.parent().has(DeclFlags::TYPE_LEVEL);
    let is_bare = !decl.has(DeclFlags::HAS_BODY | DeclFlags::STATIC) && tail.first() != Some(&"?");
    shape.is_required = head.contains(&"abstract") || (is_described && is_bare);
    shape.is_required &= !decl.kind().is_class();
    shape.demands.retain(|word| !(is_described && word == "abstract"));
    shape.demands.extend(bounded(code::group(tail, "<").0));
    let listed = code::find(tail, &["("]).map(|open| code::group(&tail[open..], "("));
    let (list, after) = listed.unwrap_or_default();
    let place = if decl.has(DeclFlags::STATIC) { "static " } else { "" };
    let after_generics = code::group(tail, "<").1;
    let aliased = after_generics.strip_prefix(&["="]).unwrap_or(after_generics);
    // An alias of a literal is judged by its members, as an interface is.
    let is_literal =
        aliased.first() == Some(&"{") && matches!(code::group(aliased, "{").1, [] | [";"]);
    match decl.kind() {
        DeclKind::Function if !decl.has(DeclFlags::PROPERTY) => {
            shape.kind = Some(format!("{place}function"));
            shape.parameters = Some(parameters(declared, list, style));
            shape.result =
                written_type(head, after, style).filter(|_| !decl.has(DeclFlags::CONSTRUCTOR));
            if shape.result.is_none() && decl.has(DeclFlags::ASYNC) {
                shape.demands.insert("async".into());
            }
        }
        // Users mostly write the values that such a type describes, so it may grow.
        DeclKind::Variable if is_described && style.infers_types => {
            let (mark, annotation) = code::cut(tail, &[":"]);
            let value = Parameter::positional(code::spell(annotation));
            shape.kind = Some("value".into());
            shape.parameters = Some(vec![Parameter { is_optional: mark == ["?"], ..value }]);
        }
        DeclKind::Function | DeclKind::Variable => {
            let tail = if decl.kind() == DeclKind::Function { after } else { tail };
            shape.result = written_type(head, code::cut(tail, &["="]).0, style);
            // A value of unknown type may well be the function or the class that it replaces.
            shape.kind = shape.result.as_ref().map(|_| format!("{place}value"));
        }
        DeclKind::TypeAlias | DeclKind::NewType if !is_literal => {
            let annotation = code::spell(aliased);
            // Like that of a parameter, its type may grow.
            shape.kind = Some("type".into());
            shape.parameters = Some(vec![Parameter::positional(annotation)]);
        }
        kind => {
            let kind = if kind == DeclKind::TypeAlias { DeclKind::Interface } else { kind };
            let generics = decl.decl().generics.iter().map(|&id| decl.file.facts.decl(id));
            let required = generics.filter(|generic| !generic.value.is_present()).count();
            shape.kind = Some(format!("{kind:?} of {required}"));
            if !decl.decl().parameters.is_empty() {
                shape.parameters = Some(parameters(declared, list, style));
            } else if kind == DeclKind::Class && has_only_private_constructors(decl) {
                shape.demands.insert("no instances".into());
                shape.text.push_str(" { private constructor }");
            }
        }
    }
    shape
}

fn has_only_private_constructors(class: DeclRef) -> bool {
    let all =
        class.file.decls().filter(|it| it.has(DeclFlags::CONSTRUCTOR) && it.is_child_of(class));
    all.map(|it| it.has(DeclFlags::PRIVATE)).reduce(|all, one| all && one) == Some(true)
}

/// With generic parameters called after their places, since their names are nothing to users.
pub fn numbered<'s>(declared: &Declared, tokens: &[&'s str]) -> Vec<&'s str> {
    let (decl, facts) = (declared.decl, &declared.decl.file.facts);
    let lists = [decl, decl.parent()].map(|it| &it.decl().generics).into_iter().zip(PLACES);
    let names = lists.flat_map(|(ids, places)| {
        ids.iter().map(|&id| facts.name(facts.decl(id).name)).zip(places.split(' '))
    });
    let names: Vec<_> = names.collect();
    let place = |token: &'s str| names.iter().find(|it| it.0 == token).map_or(token, |it| it.1);
    tokens.iter().copied().map(place).collect()
}

/// The generic parameters in a list that have a bound. One with a default may be new.
pub fn bounded(generics: &[&str]) -> Vec<String> {
    let bounded = code::split(generics, &[","]).into_iter().filter_map(|generic| match generic {
        [_, "any"] | [_, _, "any" | "unknown"] => None,
        [place, _, ..] if place.starts_with('$') && !generic.contains(&"=") => Some(place),
        _ => None,
    });
    bounded.map(|place| format!("{place} is bounded")).collect()
}

fn is_marked_override(declared: &Declared) -> bool {
    let head = declared.code.source.get(declared.signature.start..declared.name_offset);
    head.is_some_and(|head| head.to_ascii_lowercase().contains("@override"))
}

fn written_type(head: &[&str], tail: &[&str], style: Style) -> Option<String> {
    let tail = tail.strip_prefix(&[":"]).unwrap_or(tail);
    let end = tail.iter().rposition(|mark| !matches!(*mark, "=>" | "=" | "{" | ";" | ","));
    let tail = &tail[..end.map_or(0, |last| last + 1)];
    if style.infers_types {
        return (!tail.is_empty()).then(|| code::spell(tail));
    }
    let is_modifier = |word: &&str| [DEMANDS, OFFERS, IDLE].iter().any(|list| list.contains(word));
    let tail = code::cut(tail, &["{", "=>"]).0;
    let head: Vec<_> = head.iter().copied().filter(|word| !is_modifier(word)).collect();
    Some(code::spell(&[&head, tail].concat()))
}

fn parameters(declared: &Declared, list: &[&str], style: Style) -> Vec<Parameter> {
    let (facts, known) = (&declared.decl.file.facts, &declared.decl.decl().parameters);
    let written = code::split(list, &[","]);
    // A receiver is written first and is no parameter.
    let written = written.len().checked_sub(known.len()).map_or(&[][..], |extra| &written[extra..]);
    let parameter = |(index, known): (usize, &crate::facts::Parameter)| {
        let (name, has) = (facts.name(known.name), |flags| known.flags.intersects(flags));
        let tokens = code::without_decorators(written.get(index).copied().unwrap_or_default());
        let (declaration, default) = code::cut(&tokens, &["="]);
        let annotation = match code::cut(declaration, &[":"]) {
            _ if has(ParameterFlags::KEYWORD_ONLY) && !known.annotation.is_present() => Vec::new(),
            (_, []) if !known.annotation.is_present() && style.infers_types => Vec::new(),
            (all, []) => {
                let is_type =
                    |word: &&str| word.trim_start_matches('$') != name.trim_start_matches('$');
                all.iter().copied().filter(is_type).filter(|word| *word != "final").collect()
            }
            (_, annotation) => annotation.to_vec(),
        };
        let is_positional = !has(ParameterFlags::KEYWORD_ONLY | ParameterFlags::KEYWORD_REST);
        let is_rest = has(ParameterFlags::REST | ParameterFlags::KEYWORD_REST);
        Parameter {
            keyword: (!is_rest && (style.has_keywords || !is_positional)).then(|| name.to_owned()),
            is_positional,
            is_rest,
            is_optional: has(ParameterFlags::OPTIONAL),
            annotation: code::spell(&annotation),
            default: code::spell(default),
        }
    };
    known.iter().enumerate().map(parameter).collect()
}

/// Whether the comment that ends on the line above has a tag that keeps it out of the manual.
pub fn is_documented_as_internal(code: &Code, offset: usize) -> bool {
    let above = code.before(offset).rsplit_once('\n').map_or("", |(above, _)| above.trim_end());
    let comment = above.strip_suffix("*/").and_then(|above| above.rsplit_once("/**"));
    comment.is_some_and(|(_, text)| {
        text.split([' ', '\n', '\r', '*']).any(|word| matches!(word, "@internal" | "@private"))
    })
}
