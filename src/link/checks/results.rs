//! What a caller gets from a function.

use bumpalo::Bump;

use crate::facts::{DeclFlags, DeclKind};
use crate::link::policy::Results;
use crate::link::{Linker, Sources, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Shape {
    /// Whether it must be waited for, if that is known.
    pub is_deferred: Option<bool>,
    pub count: Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Unknown,
    /// One value that is no tuple.
    Plain,
    Tuple {
        len: usize,
        is_written: bool,
    },
    /// So many results, of which a caller takes all or none.
    List(usize),
    /// So many, of which a caller may take fewer.
    Components(usize),
}

/// For the function with that key.
pub fn shape_of(sources: &dyn Sources, path: &str, key: &str) -> Option<Shape> {
    let (file, arena) = (sources.file(path)?, Bump::new());
    let function =
        file.decls().find(|it| it.kind() == DeclKind::Function && it.key().as_str() == key)?;
    let (checks, is_written) = (&file.semantics.checks, function.decl().annotation.is_present());
    let result = Linker::new(sources, file, &arena).declared_type(function);
    let is_promise = |ty: &Ty| checks.promises.contains(&ty.name());
    // A generator is not awaited, and a decorator may run a coroutine to its end.
    let is_async = function.has(DeclFlags::ASYNC) && !result.name().ends_with("Generator");
    let is_deferred = match () {
        () if function.has(DeclFlags::PROPERTY) => None,
        () if is_async || result.alternatives().iter().all(is_promise) => Some(true),
        () if result.alternatives().iter().any(is_promise) => None,
        () if is_written && !matches!(result, Ty::Unknown | Ty::Generic(_)) => Some(false),
        // What it hands on may be a promise.
        () if matches!(result, Ty::Unknown | Ty::Generic(_) | Ty::External { .. }) => None,
        () => Some(false),
    };
    // A caller takes apart what a promise or a fallible result holds.
    let mut result = result;
    while let Ty::Instance(wrapper, &[(_, held @ (Ty::Tuple(_) | Ty::Instance(..))), ..]) = result
        && wrapper.file.is_prelude()
        && (is_promise(&result) || checks.fallible.contains(&wrapper.name()))
    {
        result = held;
    }
    let len = |ty: &Ty| if let Ty::Tuple(items) = ty { Some(items.len()) } else { None };
    let first = len(&result.alternatives()[0]);
    let count = match (checks.results, first) {
        (Results::Lists, _) => Count::List(first.unwrap_or(usize::from(is_written))),
        (Results::Components(types), _) => {
            let own = types.iter().find(|it| it.0 == result.name());
            own.map_or(Count::Unknown, |it| Count::Components(it.1))
        }
        (Results::One, _) => Count::Unknown,
        _ if result.alternatives().iter().any(|ty| len(ty) != first) => Count::Unknown,
        (_, Some(len)) => Count::Tuple { len, is_written },
        _ if matches!(result, Ty::Instance(..)) && result.name() != "tuple" => Count::Plain,
        _ => Count::Unknown,
    };
    Some(Shape { is_deferred, count })
}
