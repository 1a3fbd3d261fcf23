//! `explore`: the code that answers a question, within a budget.
//!
//! The names in the question ([`literals`]) and the [`Fit`] of its words find seeds. Their calls make a
//! [`Neighbourhood`], through which [`ranking`] spreads that fit to the code that does the
//! work. [`trails`] draws the flow through the best of it, and [`packing`] chooses the lines.

pub mod answers;
mod dependents;
mod excerpt;
mod fit;
mod literals;
mod neighbourhood;
mod order;
mod packing;
mod ranking;
mod trails;

use self::answers::{Correction, Exploration};
use self::fit::Fit;
use self::literals::Literals;
use self::neighbourhood::Neighbourhood;
use self::order::Order;
use self::packing::Packer;
use super::Answer;
use super::search::{Question, Scores, text_answer, typos};
use crate::base::error::{Error, ErrorKind, Result};
use crate::graph::Graph;
use crate::query::lookup::find::last_name;
use crate::snapshot::text::TextIndex;
use crate::text::stem;

const CHARACTERS_PER_TOKEN: usize = 4;
/// Room for the summary and the notes, which are always there.
const MIN_BUDGET: usize = 100;
const MAX_CORRECTIONS: usize = 4;

/// `budget` is in tokens, and `size` measures the text of an answer in characters.
pub fn explore(
    graph: &Graph,
    text: &str,
    budget: usize,
    size: impl Fn(&Answer<Exploration>) -> usize,
) -> Result<Answer<Exploration>> {
    if !text.contains(char::is_alphanumeric) {
        return Err(Error::new(ErrorKind::Usage, "there is no question")
            .with_hint("ask in plain words, or give names and paths"));
    } else if budget < MIN_BUDGET {
        return Err(Error::new(ErrorKind::Usage, format!("no answer fits in {budget} tokens"))
            .with_hint(format!("give a budget of at least {MIN_BUDGET}")));
    }
    let room = budget.saturating_mul(CHARACTERS_PER_TOKEN);
    graph.catalog.with_text(&graph.snapshot, |index| {
        let literals = Literals::find(graph, index, text)?;
        let (question, scores, corrections) = read(graph, index, text, &literals)?;
        let fit = Fit::new(index, &question, &scores, &literals.files);
        let mut near = Neighbourhood::around(graph, &fit, &literals)?;
        let mut order = Order::new(&mut near, room);
        let flows = trails::trails(&near, &mut order);
        let dependents = dependents::of_first(graph, &near, &order.nodes[..order.main], &flows)?;
        let packer = Packer::new(graph, &near, &scores, &order);

        let frame = Exploration { flows, dependents, corrections, ..Exploration::default() };
        let mut frame = text_answer(graph, index, frame);
        // The source matters most, so the rest gives way to it in a small budget.
        while size(&frame) > room / 3 && frame.body.shed() {}
        let mut spare = room.saturating_sub(size(&frame));
        loop {
            let answer = packer.fill(frame.clone(), spare);
            let excess = size(&answer).saturating_sub(room);
            if excess == 0 || spare == 0 {
                return Ok(answer);
            }
            spare = spare.saturating_sub(excess.max(room / 100));
        }
    })
}

/// Scores the question. A word that the code lacks is read as the nearest one that it has.
fn read(
    graph: &Graph,
    index: &TextIndex,
    text: &str,
    literals: &Literals,
) -> Result<(Question, Scores, Vec<Correction>)> {
    let question = Question::new(text);
    let scores = Scores::new(index, &question)?;
    let mut corrections = Vec::new();
    for name in literals.unknown.iter().take(MAX_CORRECTIONS) {
        let member = last_name(name);
        let nearest = typos::nearest_names(graph, index, member)?;
        corrections.push(Correction { typed: name.clone(), nearest, is_applied: false });
    }
    let mut mended = text.to_owned();
    let unknown =
        question.words.iter().filter(|word| word.len() > 4 && !scores.occurs(&stem(word)));
    for word in unknown.take(MAX_CORRECTIONS) {
        if let Some(nearest) = typos::nearest_word(index, word)? {
            mended = format!("{mended}, {nearest}");
            let nearest = vec![nearest];
            corrections.push(Correction { typed: word.clone(), nearest, is_applied: true });
        }
    }
    if mended == text {
        return Ok((question, scores, corrections));
    }
    let question = Question::new(&mended);
    let scores = Scores::new(index, &question)?;
    Ok((question, scores, corrections))
}
