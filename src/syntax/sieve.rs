//! Rules most of the patterns for one kind of node out at once.
//!
//! Many patterns ask the same thing, such as how the name of the callee ends, or of what kind the
//! first argument is. Each such [`Question`] is put once, and a table says which patterns can match
//! after that answer.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::pattern::{Check, Relation, Shape, Step};
use super::{NodeId, SourceTree};

/// A bit for each pattern. Those beyond the bits are never ruled out.
type PatternSet = u128;
const CAPACITY: usize = PatternSet::BITS as usize;
/// A text is known by this many bytes of its start or its end.
const AFFIX: usize = 3;
const MAX_TURNS: usize = 3;

pub struct Sieve {
    count: usize,
    all: PatternSet,
    /// Those that concern the most patterns come first.
    meshes: Vec<Mesh>,
}

struct Mesh {
    question: Question,
    concerned: PatternSet,
    by_answer: FxHashMap<u32, PatternSet>,
}

#[derive(Clone, PartialEq)]
struct Question {
    /// Leads from the root of a pattern to the nodes that are asked.
    path: Vec<Turn>,
    feature: Feature,
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Field(u16),
    /// The children up to the first named one.
    Leading,
    Any,
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Kind,
    Start,
    End,
}

/// A pattern matches only where a node gives one of these answers.
type Need = (Question, Vec<u32>);

impl Sieve {
    pub fn new<'p, C: 'p>(kind: u16, roots: impl ExactSizeIterator<Item = &'p Step<C>>) -> Self {
        let mut sieve = Self { count: roots.len(), all: 0, meshes: Vec::new() };
        for (position, root) in roots.take(CAPACITY).enumerate() {
            sieve.all |= 1 << position;
            for (question, answers) in needs(root, &[], kind) {
                sieve.mesh_for(question).add(1 << position, answers);
            }
        }
        sieve.meshes.retain(|mesh| has_several(mesh.concerned));
        sieve.meshes.sort_by_key(|mesh| Reverse(mesh.concerned.count_ones()));
        sieve
    }

    fn mesh_for(&mut self, question: Question) -> &mut Mesh {
        let known = self.meshes.iter().position(|mesh| mesh.question == question);
        let index = known.unwrap_or_else(|| {
            self.meshes.push(Mesh { question, concerned: 0, by_answer: FxHashMap::default() });
            self.meshes.len() - 1
        });
        &mut self.meshes[index]
    }

    /// The positions, in order, of the patterns that may match at the node.
    #[inline]
    pub fn sift(&self, tree: &SourceTree, node: NodeId) -> impl Iterator<Item = usize> + use<> {
        let mut left = self.all;
        for mesh in &self.meshes {
            // To try one pattern costs no more than to ask.
            if has_several(left & mesh.concerned) {
                left &= !mesh.concerned | mesh.passed(&mesh.question.path, tree, node);
            }
        }
        let mut beyond = CAPACITY..self.count;
        std::iter::from_fn(move || {
            if left == 0 {
                return beyond.next();
            }
            let position = left.trailing_zeros() as usize;
            left &= left - 1;
            Some(position)
        })
    }
}

impl Mesh {
    /// Of several needs that a pattern has of one question, the first counts.
    fn add(&mut self, pattern: PatternSet, answers: Vec<u32>) {
        if self.concerned & pattern == 0 {
            self.concerned |= pattern;
            for answer in answers {
                *self.by_answer.entry(answer).or_default() |= pattern;
            }
        }
    }

    #[inline(always)]
    fn passed(&self, path: &[Turn], tree: &SourceTree, node: NodeId) -> PatternSet {
        if let Some((&turn, later_turns)) = path.split_first() {
            return self.passed_below(turn, later_turns, tree, node);
        }
        let answer = match self.question.feature {
            Feature::Kind => u32::from(tree.kind(node)),
            Feature::Start => start_of(tree.text(node)),
            Feature::End => end_of(tree.text(node)),
        };
        self.by_answer.get(&answer).copied().unwrap_or(0)
    }

    fn passed_below(
        &self,
        turn: Turn,
        path: &[Turn],
        tree: &SourceTree,
        node: NodeId,
    ) -> PatternSet {
        let mut passed = 0;
        for child in tree.children(node) {
            if matches!(turn, Turn::Field(field) if field != tree.field(child)) {
                continue;
            }
            passed |= self.passed(path, tree, child);
            if turn == Turn::Leading && tree.is_named(child) {
                break;
            }
        }
        passed
    }
}

/// What it takes for the step at the end of `path` to match, below a node of `root_kind`.
fn needs<C>(step: &Step<C>, path: &[Turn], root_kind: u16) -> Vec<Need> {
    let need = |feature, answers| (Question { path: path.to_vec(), feature }, answers);
    let tests = step.tests.iter().filter(|test| !test.negated);
    let of_texts = tests.filter_map(|test| affixes(&test.check));
    let mut all: Vec<_> = of_texts.map(|(feature, answers)| need(feature, answers)).collect();
    match &step.shape {
        Shape::Anything => {}
        Shape::OneOf(steps) => {
            let possible = steps.iter().filter(|step| !path.is_empty() || step.admits(root_kind));
            let each = possible.map(|step| needs(step, path, root_kind));
            all.extend(each.reduce(either).unwrap_or_default());
        }
        Shape::Node { kind, children, .. } => {
            let kind = kind.filter(|_| !path.is_empty());
            all.extend(kind.map(|kind| need(Feature::Kind, vec![kind.into()])));
            for (index, child) in children.iter().enumerate() {
                let turn = match child.field {
                    _ if child.optional || path.len() == MAX_TURNS => continue,
                    Some(field) => Turn::Field(field),
                    None if index == 0 && child.anchored => Turn::Leading,
                    None => Turn::Any,
                };
                all.extend(needs(child, &[path, &[turn]].concat(), root_kind));
            }
        }
    }
    all
}

/// What two alternatives both need.
fn either(mut first: Vec<Need>, second: Vec<Need>) -> Vec<Need> {
    first.retain_mut(|(question, answers)| {
        let other = second.iter().find(|other| other.0 == *question);
        other.map(|other| answers.extend(&other.1)).is_some()
    });
    first
}

/// The starts or the ends of all the texts that pass a check.
fn affixes(check: &Check) -> Option<(Feature, Vec<u32>)> {
    let Check::Text(relation, texts) = check else { return None };
    let are_long = texts.iter().all(|text| text.len() >= AFFIX);
    let each = |affix: fn(&str) -> u32| texts.iter().copied().map(affix).collect();
    match relation {
        Relation::Equals => Some((Feature::End, each(end_of))),
        Relation::EndsWith | Relation::LastName if are_long => Some((Feature::End, each(end_of))),
        Relation::StartsWith if are_long => Some((Feature::Start, each(start_of))),
        _ => None,
    }
}

fn start_of(text: &str) -> u32 {
    packed(text.as_bytes().first_chunk())
}

fn end_of(text: &str) -> u32 {
    packed(text.as_bytes().last_chunk())
}

fn packed(affix: Option<&[u8; AFFIX]>) -> u32 {
    affix.map_or(0, |&[first, second, third]| u32::from_le_bytes([first, second, third, 0]))
}

fn has_several(patterns: PatternSet) -> bool {
    patterns & patterns.wrapping_sub(1) != 0
}
