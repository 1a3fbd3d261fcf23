//! What the users of a declaration depend on, and whether another version still gives them that.

use std::collections::BTreeSet;

use super::code::{self, Lexicon};

/// Among the offers of a type whose users may list all its fields or variants.
pub const EXHAUSTIVE: &str = "exhaustive";

/// What the offer of a base starts with.
pub const BASE: &str = "is a ";

/// Among the demands of a type that users cannot implement.
pub const SEALED: &str = "sealed";

/// Literals inside literals. Deeper ones have to be the same.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Default)]
pub struct Shape {
    /// As it is written, on one line.
    pub text: String,
    /// The head of the block around it, if that has a say.
    pub context: String,
    /// What sort of thing it is. This and the next two count only if both versions know them.
    pub kind: Option<String>,
    pub result: Option<String>,
    pub parameters: Option<Vec<Parameter>>,
    /// What it asks of its users, such as a bound. More of it breaks them.
    pub demands: BTreeSet<String>,
    /// What it lets them do, such as use it as its base. Less of it breaks them.
    pub offers: BTreeSet<String>,
    /// Whoever implements its type has to provide it.
    pub is_required: bool,
    /// A base has it too, so it is no news when it comes or goes.
    pub is_override: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Parameter {
    /// If a call can give it by name.
    pub keyword: Option<String>,
    pub is_positional: bool,
    pub is_rest: bool,
    pub is_optional: bool,
    /// Empty if none is written, or if nothing checks it.
    pub annotation: String,
    pub default: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Same,
    Wider,
    Breaking,
}

impl Shape {
    /// With its context where that differs from the other version's, and with the bases that the
    /// other lacks where the text does not tell.
    pub fn shown(&self, other: Option<&Self>) -> String {
        let Some(other) = other else { return self.text.clone() };
        let bases = self.offers.difference(&other.offers).filter(|it| it.starts_with(BASE));
        let bases: Vec<_> = bases.map(String::as_str).collect();
        if other.context != self.context && !self.context.is_empty() {
            format!("{} {{ {} }}", self.context, self.text)
        } else if other.text == self.text && !bases.is_empty() {
            format!("{} ({})", self.text, bases.join(", "))
        } else {
            self.text.clone()
        }
    }

    /// Writes its types in the one of their equal spellings that `plain` chooses.
    pub fn respell(mut self, plain: fn(&[&str]) -> String) -> Self {
        let annotations = self.parameters.iter_mut().flatten().map(|it| &mut it.annotation);
        for written in annotations.chain(&mut self.result) {
            *written = plain(&tokens(written));
        }
        self
    }

    /// How `new` suits the code that was written for this one.
    pub fn fit(&self, new: &Self) -> Fit {
        let differ = |old: &Option<String>, new: &Option<String>| {
            old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| old != new)
        };
        let parameters = self.parameters.as_ref().zip(new.parameters.as_ref());
        // A call may give fewer alternatives. A variable is also written to.
        let gives_less = parameters.is_some()
            && self.result.as_ref().zip(new.result.as_ref()).is_some_and(|(old, new)| {
                let [old, new] = [old, new].map(|text| tokens(text));
                let [old, new] = [&old, &new].map(|tokens| code::split(tokens, &["|"]));
                !new.is_empty() && new.iter().all(|alternative| old.contains(alternative))
            });
        if differ(&self.kind, &new.kind)
            || (differ(&self.result, &new.result) && !gives_less)
            || (new.is_required && !self.is_required)
            || !new.demands.is_subset(&self.demands)
            || !self.offers.is_subset(&new.offers)
            || parameters.is_some_and(|(old, new)| !takes_same_calls(old, new))
        {
            Fit::Breaking
        } else if (&self.demands, &self.offers) == (&new.demands, &new.offers)
            && !differ(&self.result, &new.result)
            && parameters.is_none_or(|(old, new)| old == new)
        {
            Fit::Same
        } else {
            Fit::Wider
        }
    }
}

fn takes_same_calls(old: &[Parameter], new: &[Parameter]) -> bool {
    let rest =
        |is_positional| new.iter().position(|it| it.is_rest && it.is_positional == is_positional);
    let mut unfilled: Vec<_> = new.iter().map(|it| !it.is_optional && !it.is_rest).collect();
    for (index, old) in old.iter().enumerate() {
        let named = || new.iter().position(|it| !it.is_rest && it.keyword == old.keyword);
        let by_name = old.keyword.as_ref().map(|_| named().or(rest(false)));
        let in_place = new.get(index).filter(|it| it.is_positional && !it.is_rest).map(|_| index);
        let by_position = old.is_positional.then(|| in_place.or(rest(true)));
        let place = match (by_position, by_name) {
            _ if old.is_rest => rest(old.is_positional),
            (Some(Some(one)), Some(Some(other))) => {
                (one == other || (new[one].is_rest && new[other].is_rest)).then_some(one)
            }
            (Some(place), None) | (None, Some(place)) => place,
            _ => None,
        };
        let Some(place) = place.filter(|&place| old.is_served_by(&new[place])) else {
            return false;
        };
        unfilled[place] = false;
    }
    !unfilled.contains(&true)
}

impl Parameter {
    pub fn positional(annotation: String) -> Self {
        Self { annotation, is_positional: true, ..Self::default() }
    }

    fn is_served_by(&self, new: &Self) -> bool {
        let keeps_default = self.default.is_empty() || new.is_rest || self.default == new.default;
        (!self.is_optional || new.is_optional || new.is_rest)
            && keeps_default
            && (self.annotation.is_empty()
                || new.annotation.is_empty()
                || widens(&tokens(&self.annotation), &tokens(&new.annotation), 0))
    }
}

fn tokens(text: &str) -> Vec<&str> {
    code::tokens(text, Lexicon::Slashes).collect()
}

/// Whether a type only gains alternatives or optional members, also in a literal or a callback.
fn widens(old: &[&str], new: &[&str], depth: usize) -> bool {
    let members = |literal| match code::group(literal, "{") {
        (inside, []) if depth < MAX_DEPTH => Some(members_of(inside)),
        _ => None,
    };
    let serves = |old: &[&str], new: &[&str]| {
        let [(old_key, old), (new_key, new)] = [old, new].map(|it| code::cut(it, &[":"]));
        (old_key == new_key || new_key.strip_suffix(&["?"]) == Some(old_key))
            && widens(old, new, depth + 1)
    };
    let holds = |old, new| {
        if let Some(((old_list, old), (new_list, new))) = callback(old).zip(callback(new)) {
            let is_optional = |parameter: &&[&str]| parameter.get(1) == Some(&"?");
            return new_list
                .strip_prefix(&old_list[..])
                .is_some_and(|it| it.iter().all(is_optional))
                && (old == new || (depth < MAX_DEPTH && widens(old, new, depth + 1)));
        }
        members(old).zip(members(new)).map_or(old == new, |(old, new)| {
            old.iter().all(|old| new.iter().any(|new| serves(old, new)))
                && new
                    .iter()
                    .all(|new| new.get(1) == Some(&"?") || old.iter().any(|old| serves(old, new)))
        })
    };
    let offered = code::split(new, &["|"]);
    matches!(new, ["any" | "unknown"])
        || code::split(old, &["|"]).iter().all(|&old| offered.iter().any(|&new| holds(old, new)))
}

/// The parameters and the result of `(a: A) => B`, which may stand in brackets.
fn callback<'t, 's>(written: &'t [&'s str]) -> Option<(Vec<&'t [&'s str]>, &'t [&'s str])> {
    let bare = if let (inside, []) = code::group(written, "(") { inside } else { written };
    let (list, rest) = code::group(bare, "(");
    Some((code::split(list, &[","]), rest.strip_prefix(&["=>"])?))
}

/// A line break may be all that stands between two, so each is told by how it starts.
fn members_of<'t, 's>(literal: &'t [&'s str]) -> Vec<&'t [&'s str]> {
    let is_start = |&at: &usize| {
        code::is_word(literal[at])
            && !matches!(literal[..at], [.., ":" | "|" | "=>"])
            && matches!(literal.get(at + 1), Some(&(":" | "?" | "(")))
    };
    let mut bounds: Vec<_> = code::outermost(literal).filter(is_start).collect();
    bounds.insert(0, 0);
    bounds.push(literal.len());
    let parts = bounds.windows(2).map(|pair| &literal[pair[0]..pair[1]]);
    parts.flat_map(|part| code::split(part, &[",", ";", "readonly"])).collect()
}
