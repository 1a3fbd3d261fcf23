//! What the users of a declaration depend on, and whether another version still gives them that.

use std::collections::BTreeSet;

use super::code::{self, Lexicon};

/// Among the offers of a type whose users may list all its fields or variants.
pub const EXHAUSTIVE: &str = "exhaustive";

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
    /// With its context where that differs from the other version's.
    pub fn shown(&self, other: Option<&Self>) -> String {
        match other.is_some_and(|other| other.context != self.context) && !self.context.is_empty() {
            true => format!("{} {{ {} }}", self.context, self.text),
            false => self.text.clone(),
        }
    }

    /// How `new` suits the code that was written for this one.
    pub fn fit(&self, new: &Self) -> Fit {
        let differ = |old: &Option<String>, new: &Option<String>| {
            old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| old != new)
        };
        let parameters = self.parameters.as_ref().zip(new.parameters.as_ref());
        if differ(&self.kind, &new.kind)
            || differ(&self.result, &new.result)
            || !new.demands.is_subset(&self.demands)
            || !self.offers.is_subset(&new.offers)
            || parameters.is_some_and(|(old, new)| !takes_same_calls(old, new))
        {
            Fit::Breaking
        } else if (&self.demands, &self.offers) == (&new.demands, &new.offers)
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
                || widens(&self.annotation, &new.annotation))
    }
}

/// Whether a type only gains alternatives, or optional members of a literal.
fn widens(old: &str, new: &str) -> bool {
    let [before, after] =
        [old, new].map(|text| code::tokens(text, Lexicon::Slashes).collect::<Vec<_>>());
    let members = |literal| match code::group(literal, "{") {
        (inside, []) => Some(members_of(inside)),
        _ => None,
    };
    let holds = |old, new| {
        members(old).zip(members(new)).map_or(old == new, |(old, new)| {
            old.iter().all(|member| new.contains(member))
                && new.iter().all(|member| old.contains(member) || member.get(1) == Some(&"?"))
        })
    };
    let offered = code::split(&after, &["|"]);
    code::split(&before, &["|"]).iter().all(|&old| offered.iter().any(|&new| holds(old, new)))
}

/// A line break may be all that stands between two, so each is told by how it starts.
fn members_of<'t, 's>(literal: &'t [&'s str]) -> Vec<&'t [&'s str]> {
    let is_start = |&at: &usize| {
        code::is_word(literal[at]) && matches!(literal.get(at + 1), Some(&(":" | "?" | "(")))
    };
    let mut bounds: Vec<_> = code::outermost(literal).filter(is_start).collect();
    bounds.insert(0, 0);
    bounds.push(literal.len());
    let parts = bounds.windows(2).map(|pair| &literal[pair[0]..pair[1]]);
    parts.flat_map(|part| code::split(part, &[",", ";", "readonly"])).collect()
}
