//! What makes a use an error although its name is found.

pub struct Checks {
    pub privacy: Privacy,
    pub duties: Duties,
    pub decorators: Decorators,
    pub results: Results,
    /// Whether a function that takes no keywords gets them as one last argument.
    pub gathers_keywords: bool,
    /// The types whose value comes later.
    pub promises: &'static [&'static str],
    /// Those that hold a value unless something has failed.
    pub fallible: &'static [&'static str],
    /// The standard types that ask for only a part of their argument.
    pub partial_types: &'static [&'static str],
    /// Whether the file at a path is held to them. Where it is not, they are only doubts.
    pub hold_in: fn(path: &str) -> bool,
}

impl Checks {
    pub const DEFAULT: Self = Self {
        privacy: Privacy::Unchecked,
        duties: Duties::Unchecked,
        decorators: Decorators::MayDeclare,
        results: Results::One,
        gathers_keywords: false,
        promises: &[],
        fallible: &[],
        partial_types: &[],
        hold_in: |_| true,
    };
}

/// Who may use a private member. [`super::ModuleRules::reaches`] comes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Privacy {
    Unchecked,
    /// The outermost type around it.
    Type,
    /// The same, and a member is private unless it says otherwise.
    TypeByDefault,
    /// Its file, and the parts of its type.
    File,
    /// Whoever names no receiver.
    Receiver,
}

/// What it means that a class lacks a member which its bases leave abstract.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Duties {
    Unchecked,
    /// It may be abstract itself without saying so, or delegate.
    Likely,
    Checked,
}

/// What a decorator does to a type, besides the members that patterns say it generates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Decorators {
    MayDeclare,
    /// It may declare functions, but no fields.
    MayImplement,
    Annotate,
}

/// How a function gives several results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Results {
    One,
    /// As a tuple, which is one value that can be taken apart.
    Tuples,
    /// As a list, which a caller must take whole.
    Lists,
    /// As one of these standard types, each with its length. A caller may take only the first ones.
    Components(&'static [(&'static str, usize)]),
}
