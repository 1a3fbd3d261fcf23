//! Pairs the declarations of one name: overloads, or variants for several platforms.

use crate::lang::api::shape::{Fit, Shape};

/// An old declaration and the one that serves its users best, by their places. One may be absent.
pub struct Match {
    pub places: [Option<usize>; 2],
    pub fit: Fit,
}

/// Leaves out those that are the same in both.
pub fn differences(old: &[Shape], new: &[Shape]) -> Vec<Match> {
    let is_kept = |new: &Shape| old.iter().any(|old| old.fit(new) == Fit::Same);
    let mut unmatched: Vec<_> = (0..new.len()).filter(|&place| !is_kept(&new[place])).collect();
    let mut matches = Vec::new();
    for (place, shape) in old.iter().enumerate() {
        let best = (0..new.len()).map(|other| (shape.fit(&new[other]), other)).min();
        let (fit, other) = match best {
            Some((Fit::Same, _)) => continue,
            Some((Fit::Wider, other)) => (Fit::Wider, Some(other)),
            _ => (Fit::Breaking, unmatched.first().copied()),
        };
        unmatched.retain(|&place| Some(place) != other);
        matches.push(Match { places: [Some(place), other], fit });
    }
    let added =
        unmatched.into_iter().map(|place| Match { places: [None, Some(place)], fit: Fit::Wider });
    matches.extend(added);
    matches
}
