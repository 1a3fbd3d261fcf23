//! The words of a `@generate` rule, which gives a declaration members that nobody has written.
//!
//! The rule's *source* is each symbol that its node declares, or else the one that the node stands in
//! or decorates. A use of a generated member is an edge to its source. The member belongs to the
//! source if that is a type, and otherwise stands beside it. It yields to a written one of its name,
//! and one that has the name of the source itself only gives the source its type.
//!
//! `members` lists them, with `;` between them. The list is applied once for each `@name`, and for
//! each word of a `@name` that holds several.
//!
//! ```text
//! get{Name}() -> type                      a method, whose result has the type of the source
//! static of(type, _?, ...) -> Self         parameters: typed, optional and of any type, the rest
//! {name}_id -> int                         a field
//! symbol {name} -> List<{name:singular:pascal}>; {name:singular}_ids
//! class {class}Maker -> Base               a type and its base, added to the written one if there is one
//! {class}Maker::{name}(type) -> Self       a member of such a type
//! @type::{class:lower}_set                 a member of the type that the part names, as an `impl` has
//! <{to}>::{class:lower}                    the same, of any type
//! ```
//!
//! Before the name go any [`DeclFlags`] in lower case, and these words:
//! - `symbol`: it is a symbol itself, at its `@name`, and the source of the members after it.
//! - `outer`: it stands beside a source that is a type.
//! - `quiet`: its use is no edge.
//! - `shared`: it does not yield to a generated namesake, so a use is an edge to both sources.
//! - `uses`: it is a symbol that uses what its type names.
//!
//! In a name, `{name}` is the `@name` or else the name of the source, `{class}` that of the type which
//! is or has the source, and `{label}` and `{alias}` are those parts. Any other word is a mark.
//! `{Name}` is `{name:capital}`, `{alias|name}` is the first that has a value, and
//! `{name:singular:pascal}` goes through each [`Change`]. Without a value there is no member.
//!
//! A type is `type`, `Self`, `@type` (an instance of what that part names, also in a string), `@value`
//! (what that part is worth) or a name. A name with braces or `::` is looked up from the source, and
//! any other is the prelude's. After it come `<arguments>` and steps: `.member`, `.method()` and `.*`
//! for the items. `a|b` is the first that is known.
//!
//! `marks "fluent maker={class}Maker -getter"` puts words on the source, gives one a value, or takes
//! one off. A member also has the marks of its type. `when "getter !fluent !static"` asks for marks and
//! for flags of the source, after all marks of the file are set.

use crate::facts::{DeclFlags, DeclKind, ParameterFlags};

/// The properties of a `@generate` rule.
#[derive(Default)]
pub struct Generation {
    pub members: Vec<MemberSpec>,
    /// With no value, the mark is taken off.
    pub marks: Vec<(&'static str, Option<Template>)>,
    /// Each condition, and whether it must hold or fail.
    pub conditions: Vec<(Condition, bool)>,
}

pub enum Condition {
    Flag(DeclFlags),
    Mark(&'static str),
}

pub struct MemberSpec {
    pub kind: DeclKind,
    pub flags: DeclFlags,
    pub is_quiet: bool,
    pub is_shared: bool,
    pub uses_type: bool,
    pub holder: Holder,
    pub name: Template,
    pub parameters: Vec<(TypeSpec, ParameterFlags)>,
    /// Of a field or a result. For a type, its base.
    pub ty: TypeSpec,
}

/// What a generated member belongs to.
pub enum Holder {
    Own,
    Outer,
    Inner(Template),
    /// Another type, which may be declared anywhere.
    Named(TypeSpec),
}

pub enum TypeSpec {
    Unknown,
    OfSource,
    This,
    TypePart,
    ValuePart,
    Named(Template, Vec<TypeSpec>),
    Member(Box<TypeSpec>, Template),
    Call(Box<TypeSpec>, Template),
    Items(Box<TypeSpec>),
    FirstKnown(Vec<TypeSpec>),
}

/// Pieces of plain text, each with the variable that follows it.
pub struct Template(pub Vec<(&'static str, Option<Variable>)>);

pub struct Variable {
    pub names: Vec<&'static str>,
    pub changes: Vec<Change>,
}

/// What `{name:change}` does to a name. Each is written in lower case.
#[derive(Clone, Copy)]
pub enum Change {
    Capital,
    Uncapital,
    Pascal,
    Snake,
    Lower,
    Singular,
    /// The last segment of a path.
    Last,
    /// `after(is)`: without that first word.
    After(&'static str),
    /// `before(Maker)`: without that ending.
    Before(&'static str),
}

impl Generation {
    pub fn set(&mut self, key: &str, value: &'static str) -> Result<(), String> {
        match key {
            "members" => {
                for text in value.split(';').map(str::trim).filter(|text| !text.is_empty()) {
                    self.members.push(member(text).ok_or(format!("cannot read `{text}`"))?);
                }
            }
            "marks" => {
                for word in value.split_whitespace() {
                    self.marks.push(mark(word).ok_or(format!("cannot read `{word}`"))?);
                }
            }
            _ => self.conditions.extend(value.split_whitespace().map(|word| {
                let name = word.trim_start_matches('!');
                (flag(name).map_or(Condition::Mark(name), Condition::Flag), name == word)
            })),
        }
        Ok(())
    }
}

fn flag(word: &str) -> Option<DeclFlags> {
    DeclFlags::from_name(&word.to_ascii_uppercase())
}

fn mark(word: &'static str) -> Option<(&'static str, Option<Template>)> {
    if let Some(name) = word.strip_prefix('-') {
        return Some((name, None));
    }
    let (name, value) = word.split_once('=').unwrap_or((word, ""));
    Some((name, Some(template(value)?)))
}

fn member(text: &'static str) -> Option<MemberSpec> {
    let (head, ty) = text.split_once("->").unwrap_or((text, "_"));
    let (head, parameters) = match split_outside(head.trim(), "(")[..] {
        [head, parameters] => (head, Some(parameters.strip_suffix(')')?)),
        _ => (head, None),
    };
    let mut words = head.split_whitespace();
    let (holder, name) = match split_outside(words.next_back()?, "::")[..] {
        [name] => (Holder::Own, name),
        ["@type", name] => (Holder::Named(TypeSpec::TypePart), name),
        [holder, name] if holder.starts_with('<') => {
            (Holder::Named(type_spec(holder[1..].strip_suffix('>')?)?), name)
        }
        [holder, name] => (Holder::Inner(template(holder)?), name),
        _ => return None,
    };
    let listed = split_outside(parameters.unwrap_or(""), ",").into_iter();
    let mut spec = MemberSpec {
        kind: if parameters.is_some() { DeclKind::Function } else { DeclKind::Variable },
        flags: DeclFlags::empty(),
        is_quiet: false,
        is_shared: false,
        uses_type: false,
        holder,
        name: template(name)?,
        parameters: listed.filter(|it| !it.is_empty()).map(parameter).collect::<Option<_>>()?,
        ty: type_spec(ty)?,
    };
    for word in words {
        match word {
            "class" => spec.kind = DeclKind::Class,
            "outer" => spec.holder = Holder::Outer,
            "shared" => spec.is_shared = true,
            "uses" => spec.uses_type = true,
            "quiet" => spec.is_quiet = true,
            _ => spec.flags |= flag(word)?,
        }
    }
    Some(spec)
}

fn parameter(text: &'static str) -> Option<(TypeSpec, ParameterFlags)> {
    Some(match (text, text.strip_suffix('?')) {
        ("...", _) => (TypeSpec::Unknown, ParameterFlags::REST | ParameterFlags::KEYWORD_REST),
        (_, Some(ty)) => (type_spec(ty)?, ParameterFlags::OPTIONAL),
        _ => (type_spec(text)?, ParameterFlags::empty()),
    })
}

fn type_spec(text: &'static str) -> Option<TypeSpec> {
    let types = |texts: Vec<_>| texts.into_iter().map(type_spec).collect::<Option<Vec<_>>>();
    let alternatives = split_outside(text, "|");
    if alternatives.len() > 1 {
        return types(alternatives).map(TypeSpec::FirstKnown);
    }
    let mut steps = split_outside(text, ".").into_iter();
    let first = match steps.next()? {
        "" => return None,
        "_" => TypeSpec::Unknown,
        "type" => TypeSpec::OfSource,
        "Self" => TypeSpec::This,
        "@type" => TypeSpec::TypePart,
        "@value" => TypeSpec::ValuePart,
        named => match named.split_once('<') {
            Some((name, list)) => TypeSpec::Named(
                template(name)?,
                types(split_outside(list.strip_suffix('>')?, ","))?,
            ),
            None => TypeSpec::Named(template(named)?, Vec::new()),
        },
    };
    steps.try_fold(first, |of, step| {
        Some(match step.strip_suffix("()") {
            _ if step == "*" => TypeSpec::Items(of.into()),
            Some(method) => TypeSpec::Call(of.into(), template(method)?),
            None => TypeSpec::Member(of.into(), template(step)?),
        })
    })
}

fn template(mut text: &'static str) -> Option<Template> {
    let mut pieces = Vec::new();
    while let Some((plain, rest)) = text.split_once('{') {
        let (inside, rest) = rest.split_once('}')?;
        let mut words = inside.split(':');
        let names = words.next()?;
        let capital = (names == "Name").then_some(Some(Change::Capital));
        let changes = words.map(change).chain(capital).collect::<Option<_>>()?;
        let names = if names == "Name" { vec!["name"] } else { names.split('|').collect() };
        pieces.push((plain, Some(Variable { names, changes })));
        text = rest;
    }
    pieces.push((text, None));
    Some(Template(pieces))
}

fn change(word: &'static str) -> Option<Change> {
    Some(match word.trim_end_matches(')').split_once('(').unwrap_or((word, "")) {
        ("capital", "") => Change::Capital,
        ("uncapital", "") => Change::Uncapital,
        ("pascal", "") => Change::Pascal,
        ("snake", "") => Change::Snake,
        ("lower", "") => Change::Lower,
        ("singular", "") => Change::Singular,
        ("last", "") => Change::Last,
        ("after", start) => Change::After(start),
        ("before", end) => Change::Before(end),
        _ => return None,
    })
}

/// Splits at each separator that stands in no braces or angle brackets, and trims the pieces.
fn split_outside(text: &'static str, separator: &str) -> Vec<&'static str> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, sign) in text.char_indices() {
        depth += i32::from("{<".contains(sign)) - i32::from("}>".contains(sign));
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            pieces.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    pieces.push(text[start..].trim());
    pieces
}

#[cfg(test)]
mod tests {
    use super::{DeclKind, Generation};

    #[test]
    fn a_member_that_cannot_be_read_is_an_error() {
        let mut generation = Generation::default();
        generation
            .set("members", "static {a|b:after(is)}::c(Map<_, type>?, ...) -> {d}.e()")
            .unwrap();
        assert_eq!(generation.members[0].kind, DeclKind::Function);
        assert_eq!(generation.members[0].parameters.len(), 2);
        for text in ["get{Name", "{name:shout}", "loud name", "name -> List<int", "name ->"] {
            assert!(generation.set("members", text).unwrap_err().contains(text));
        }
    }
}
