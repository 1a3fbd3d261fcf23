//! How one of several functions of a name is chosen.

/// The names of the types of literals, in groups that never fit one another. Each lists the narrowest first.
type Scalars = &'static [&'static [&'static str]];

#[derive(Clone, Copy)]
pub enum Overloads {
    /// They are signatures of one function. The first that is plausible gives the result.
    InOrder { scalars: Scalars },
    /// They implement one trait for several types. Those whose types conflict are ruled out.
    ByImplementation,
    /// Those that the arguments do not fit are ruled out, and the cheapest conversion wins.
    ByConversion { primitives: &'static [Primitive] },
    /// Arguments convert unasked, so none is ruled out, and the nearest wins. This also holds for
    /// such functions when another language calls them.
    Ranked { scalars: Scalars, type_arguments: TypeArguments, generics: GenericFit },
}

/// How well an argument fits a parameter whose type is a generic of the function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GenericFit {
    /// Like its bound, so that any base class fits better.
    Widest,
    /// Like its own type, so that only that fits better.
    Exact,
}

/// How many type arguments a call gives, if it gives any.
#[derive(Clone, Copy)]
pub enum TypeArguments {
    /// The first few, or all.
    Leading,
    /// All, so that their number tells overloads apart.
    All,
}

/// A built-in value type.
pub struct Primitive {
    pub name: &'static str,
    /// The prelude class that holds one.
    pub boxed: &'static str,
    /// The primitives that it converts to unasked, nearest first.
    pub widens_to: &'static [&'static str],
}

impl Overloads {
    /// Whether a function is known by its parameters as well as its name. Namesakes then add up
    /// across bases and files instead of hiding each other.
    pub(in crate::link) fn add_up(self) -> bool {
        matches!(self, Self::ByConversion { .. } | Self::Ranked { .. })
    }

    pub(in crate::link) fn scalars(self) -> Scalars {
        match self {
            Self::InOrder { scalars } | Self::Ranked { scalars, .. } => scalars,
            Self::ByImplementation | Self::ByConversion { .. } => &[],
        }
    }

    pub(in crate::link) fn primitives(self) -> &'static [Primitive] {
        if let Self::ByConversion { primitives } = self { primitives } else { &[] }
    }
}
