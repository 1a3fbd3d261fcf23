//! Splits test files into parts that take about as long as one another.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;

use super::answers::AffectedTest;

/// One of several parts, parsed from `I/N` with `I` counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: NonZeroUsize,
    count: NonZeroUsize,
}

impl Shard {
    /// The longest file goes first, each to the part that has the least so far. One that has not
    /// been timed counts as the average.
    pub(super) fn keep_own(self, tests: &mut Vec<AffectedTest>, times: &BTreeMap<String, u32>) {
        let usual =
            times.values().map(|&it| u64::from(it)).sum::<u64>() / times.len().max(1) as u64;
        let time = |test: &AffectedTest| 1 + times.get(&test.path).map_or(usual, |&it| it.into());
        let mut order: Vec<_> = tests.iter().map(time).enumerate().collect();
        order.sort_by_key(|&(_, time)| Reverse(time));
        let mut loads = vec![0; self.count.get().min(tests.len())];
        let mut is_own = vec![false; tests.len()];
        for (position, time) in order {
            let part = (0..loads.len()).min_by_key(|&part| loads[part]).unwrap_or(0);
            loads[part] += time;
            is_own[position] = part == self.index.get() - 1;
        }
        let mut is_own = is_own.into_iter();
        tests.retain(|_| is_own.next() == Some(true));
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.index <= shard.count);
        shard.ok_or("expected I/N with I from 1 to N, such as 2/4")
    }
}
