//! What a call is, and what makes an instance.

pub struct Calls {
    pub naming: Naming,
    pub callable: Callable,
    pub arity: Arity,
    pub operators: Operators,
    pub conversions: Conversions,
}

impl Calls {
    pub const DEFAULT: Self = Self {
        naming: Naming::Refers,
        callable: Callable::Functions,
        arity: Arity::Unchecked,
        operators: Operators::Methods,
        conversions: Conversions::Builtin,
    };
}

/// What naming a function without arguments does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Refers,
    /// It calls one that needs none.
    CallsNullary,
    /// It calls a method that needs none, which also comes before a field of its name.
    CallsGetter,
    CallsAlways,
}

/// What calling an instance runs.
#[derive(Clone, Copy)]
pub enum Callable {
    /// The function that it is or wraps.
    Functions,
    /// Its member of this name.
    Operator(&'static str),
    /// The same, and calling a variable that holds the instance counts as a use of that member.
    Method(&'static str),
    /// The one abstract method of its interface, for which a lambda can be given.
    SingleMethod,
    /// That for an interface, and the member of this name for any other type.
    SingleMethodOr(&'static str),
}

impl Callable {
    pub fn member(self) -> Option<&'static str> {
        match self {
            Self::Operator(name) | Self::Method(name) | Self::SingleMethodOr(name) => Some(name),
            Self::Functions | Self::SingleMethod => None,
        }
    }
}

/// Where the function of an operator is declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operators {
    /// It is a method of the first operand.
    Methods,
    /// That, or a static method of either operand, which takes both.
    Statics,
    /// One of those, or a function in any namespace. An argument also brings the functions beside
    /// its class into sight.
    Functions,
}

/// What makes an argument one of another type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Conversions {
    Builtin,
    /// Also a constructor of that type.
    Constructors,
}

/// When a call with the wrong number of arguments is surely an error.
#[derive(Clone, Copy)]
pub enum Arity {
    Unchecked,
    /// It is one, but the language has forms of calls that are not told apart.
    Likely,
    Checked,
    /// Unless the callee has a decorator, which may put another function in its place.
    Undecorated,
    /// The same, but only between the files whose paths pass.
    UndecoratedIn(fn(&str) -> bool),
}

/// How an instance is made.
#[derive(Clone, Copy)]
pub enum Construction {
    /// By constructors that are not inherited, and are named like the class or by a keyword.
    Constructors { keyword: Option<&'static str> },
    /// By constructors of this name, which are inherited like any member.
    Inherited(&'static str),
    /// It is made first, and then the method of this name sets it up.
    Initialiser(&'static str),
    /// By a literal. A struct with no fields is its own instance.
    Literals,
    /// By a literal or a constructor with a name of its own. Calling a type converts to it.
    Explicit,
}

impl Construction {
    /// The member that runs, if it is found like any other.
    pub fn member(self) -> Option<&'static str> {
        match self {
            Self::Inherited(name) | Self::Initialiser(name) => Some(name),
            Self::Constructors { .. } | Self::Literals | Self::Explicit => None,
        }
    }
}
