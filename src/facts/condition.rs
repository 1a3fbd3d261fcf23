//! The conditions under which code is compiled: Go's build constraints and Rust's `cfg`.

use serde::{Deserialize, Serialize};

/// Every subset of this many names is tried.
const MAX_CHOICES: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Condition {
    Unknown,
    Name(String),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Default for Condition {
    fn default() -> Self {
        Self::ALWAYS
    }
}

impl Condition {
    /// Deeper conditions are not read, which bounds every recursion here.
    pub const MAX_DEPTH: usize = 32;
    pub const ALWAYS: Self = Self::All(Vec::new());

    pub fn and(&self, other: &Self) -> Self {
        let parts = |one: &Self| match one {
            Self::All(parts) => parts.clone(),
            _ => vec![one.clone()],
        };
        Self::All([parts(self), parts(other)].concat())
    }

    /// `None` if it hangs on something whose value is not known.
    pub fn holds(&self, value: &dyn Fn(&str) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::Unknown => return None,
            Self::Name(name) => return value(name),
            Self::Not(inner) => return inner.holds(value).map(|truth| !truth),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut result = Some(!decisive);
        for part in parts {
            match part.holds(value) {
                Some(truth) if truth == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// The fewest names, of those that can be set, with which it may hold.
    pub fn needs(
        &self,
        can_set: &dyn Fn(&str) -> bool,
        value: &dyn Fn(&str) -> Option<bool>,
    ) -> Option<Vec<&str>> {
        let mut names = Vec::new();
        self.add_names(&mut names);
        names.retain(|name| can_set(name) && value(name) != Some(true));
        names.sort_unstable();
        names.dedup();
        names.truncate(MAX_CHOICES);
        let mut choices = Vec::from_iter(0..1u32 << names.len());
        choices.sort_by_key(|choice| choice.count_ones());
        let chosen = |choice: u32| -> Vec<_> {
            (0..names.len()).filter(|bit| choice >> bit & 1 == 1).map(|bit| names[bit]).collect()
        };
        choices.into_iter().map(chosen).find(|set| {
            self.holds(&|name| if set.contains(&name) { Some(true) } else { value(name) })
                != Some(false)
        })
    }

    fn add_names<'s>(&'s self, names: &mut Vec<&'s str>) {
        match self {
            Self::Unknown => {}
            Self::Name(name) => names.push(name),
            Self::Not(inner) => inner.add_names(names),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.add_names(names))
            }
        }
    }
}
