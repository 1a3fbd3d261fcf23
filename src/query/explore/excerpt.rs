//! The lines of one symbol, in the order in which they deserve to be shown.

use std::ops::RangeInclusive;

use super::neighbourhood::{Neighbourhood, Node};
use crate::facts::{DeclFlags, PartKind};
use crate::query::search::{LineScores, lines_with_doc};

const MAX_HEAD_LINES: u32 = 3;
/// The lines with words that are kept of a long doc comment.
const SUMMARY_LINES: usize = 2;
/// The lines on either side of one that matters.
const CONTEXT: u32 = 2;
/// The share of its worth that a line passes on to the next.
const REACH: f32 = 0.7;
/// Against the line that fits the question best: the start of the body, and a call of the best symbol.
const START: f32 = 0.5;
const CALL: f32 = 2.0;
const IN_DOC: f32 = 0.3;

/// A file, cut into lines.
pub struct Source {
    pub text: String,
    starts: Vec<usize>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        let starts = [0].into_iter().chain(ends).filter(|&start| start < text.len()).collect();
        Self { text, starts }
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Counted from 1, and without its end.
    pub fn line(&self, number: u32) -> &str {
        let start = self.starts.get(number as usize - 1).map_or("", |&start| &self.text[start..]);
        start.lines().next().unwrap_or("")
    }

    fn line_at(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset as usize) as u32
    }
}

pub struct Excerpt {
    /// The signature and the start of the documentation, which are always shown.
    pub head: Vec<u32>,
    /// The head and all of the code. For a type or a file, that has only the first line of a member.
    pub whole: Vec<u32>,
    /// Runs of lines around those that matter, best first.
    pub windows: Vec<Vec<u32>>,
}

impl Excerpt {
    pub fn new(
        near: &Neighbourhood,
        node: &Node,
        source: &Source,
        scores: &mut LineScores,
    ) -> Self {
        let (symbol, outline) = (node.symbol, node.symbol.outline());
        let extent = lines_with_doc(symbol, &source.text);
        let (first, last) = (*extent.start(), source.count().min(*extent.end()));
        let doc = match outline.doc.is_empty() {
            true => RangeInclusive::new(1, 0),
            false => source.line_at(outline.doc.start)..=source.line_at(outline.doc.end - 1),
        };
        let mut is_nested = vec![false; (last + 1).saturating_sub(first) as usize];
        if symbol.is_scope() {
            for member in symbol.children().filter(|member| !member.has(DeclFlags::ASSIGNED)) {
                let others = member.outline().parts(PartKind::Declaration).flatten();
                let hidden = lines_with_doc(member, &source.text).chain(others);
                for line in hidden
                    .filter(|&line| line != member.outline().line && (first..=last).contains(&line))
                {
                    is_nested[(line - first) as usize] = true;
                }
            }
        }
        let has_words = |line: &u32| source.line(*line).contains(char::is_alphanumeric);
        let has_members = is_nested.contains(&true);
        let is_own = |&line: &u32| {
            (first..=last).contains(&line)
                && !is_nested[(line - first) as usize]
                && (!has_members || !source.line(line).trim().is_empty())
        };

        let ends_sentence = |line: &u32| source.line(*line).trim_end().ends_with('.');
        let opening = || doc.clone().filter(has_words).take(SUMMARY_LINES);
        let summary_end = opening().find(ends_sentence).or_else(|| opening().last()).unwrap_or(0);
        let is_short = doc.clone().filter(has_words).count() <= SUMMARY_LINES;
        let signature_end = source.line_at(outline.signature.end.saturating_sub(1));
        let signature =
            outline.line..=signature_end.clamp(outline.line, outline.line + MAX_HEAD_LINES - 1);
        let summary = doc.clone().filter(|&line| is_short || line <= summary_end);
        let mut head: Vec<u32> =
            summary.chain(signature).filter(|line| is_own(line) && !symbol.is_file()).collect();
        // A closure cannot be read without the function whose variables it uses.
        let outer = Some(symbol.parent()).filter(|outer| outer.kind().is_callable());
        head.extend(outer.map(|outer| outer.outline().line).filter(|&line| line <= last));
        let code = (first..=last).filter(|line| is_own(line) && !doc.contains(line));
        let others = outline.parts(PartKind::Declaration).flatten();
        let others = others.filter(|&line| !extent.contains(&line) && line <= source.count());
        let whole = head.iter().copied().chain(code).chain(others).collect();

        let mut worth: Vec<f32> = (first..=last)
            .map(|line| if is_own(&line) { scores.score(source.line(line)) } else { 0.0 })
            .collect();
        let best = worth.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        for (line, worth) in (first..).zip(&mut worth) {
            *worth *= if doc.contains(&line) { IN_DOC } else { 1.0 } / best;
        }
        let top = near.nodes.iter().map(|node| node.score).fold(f32::MIN_POSITIVE, f32::max);
        let calls = node
            .successors
            .iter()
            .filter(|next| next.runs)
            .map(|next| (next.line, CALL * near.nodes[next.to].score / top));
        for (line, gain) in calls.chain([(signature_end.max(*doc.end()) + 1, START)]) {
            worth
                .get_mut(line.wrapping_sub(first) as usize)
                .into_iter()
                .for_each(|worth| *worth += gain);
        }
        let worth = spread(&worth);
        let mut centres: Vec<u32> =
            (first..=last).filter(|line| is_own(line) && has_words(line)).collect();
        centres.retain(|line| !head.contains(line));
        centres
            .sort_by(|&a, &b| worth[(b - first) as usize].total_cmp(&worth[(a - first) as usize]));
        let window = |centre: u32| {
            let is_alike = |line: &u32| is_own(line) && doc.contains(line) == doc.contains(&centre);
            (centre.saturating_sub(CONTEXT)..=centre + CONTEXT).filter(is_alike).collect()
        };
        Self { windows: centres.into_iter().map(window).collect(), head, whole }
    }
}

/// Lets each line gain from those around it.
fn spread(worth: &[f32]) -> Vec<f32> {
    let carried =
        |carry: &mut f32, &worth: &f32| Some(std::mem::replace(carry, (*carry + worth) * REACH));
    let from_below: Vec<f32> = worth.iter().rev().scan(0.0, carried).collect();
    let around = worth.iter().scan(0.0, carried).zip(from_below.into_iter().rev());
    around.zip(worth).map(|((above, below), own)| above + own + below).collect()
}
