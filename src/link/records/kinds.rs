//! What an edge is, and how firmly it is known.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How two symbols are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EdgeKind {
    /// Calls a function, constructs a class or renders a component.
    Calls,
    /// Uses it in any other way.
    References,
    /// From one file to another.
    Imports,
    /// From a type to its base.
    Extends,
    /// From a type to an interface or trait.
    Implements,
    /// From a method to the one that it overrides or implements.
    Overrides,
    /// From a route to its handler.
    Handles,
    /// From code that sends a request or queues a job, to the route or the handler that serves it.
    Requests,
}

impl fmt::Display for EdgeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What an edge rests on, from the firmest to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The language's scope rules.
    Exact,
    /// Inferred types, or a framework's convention.
    Inferred,
    /// The name alone.
    Guess,
}

/// What became of a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Exact,
    Inferred,
    /// A member of something whose type is unknown.
    Guess,
    /// A member that its type lacks, as far as the type could be told. It is also a guess.
    MissingMember,
    /// A name or a module that the repository does not declare where it would have to.
    Missing,
    /// A string that could be the name of a member, a module or a file. Each symbol lists one once.
    Text,
}

impl Outcome {
    pub fn confidence(self) -> Option<Confidence> {
        match self {
            Self::Exact => Some(Confidence::Exact),
            Self::Inferred => Some(Confidence::Inferred),
            Self::Guess | Self::MissingMember => Some(Confidence::Guess),
            Self::Missing | Self::Text => None,
        }
    }

    pub fn is_resolved(self) -> bool {
        matches!(self, Self::Exact | Self::Inferred)
    }

    pub fn is_guess(self) -> bool {
        self.confidence() == Some(Confidence::Guess)
    }
}
