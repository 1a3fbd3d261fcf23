//! How well the text of each symbol and each file fits a question, from 0 to 1.

use super::order::FILES_SHOWN;
use crate::facts::SymbolKind;
use crate::query::search::{Question, Scores, standing};
use crate::snapshot::text::{TextId, TextIndex};

const SEEDS: usize = 50;
/// What a type, a value or a file's top-level code counts for against a function.
const NOT_CODE: f32 = 0.5;

pub struct Fit<'f> {
    pub index: &'f TextIndex<'f>,
    question: &'f Question,
    scores: &'f Scores,
    files: Vec<f32>,
    /// Every symbol that has a word of the question.
    symbols: Vec<(f32, TextId)>,
    best: f32,
}

impl<'f> Fit<'f> {
    /// The `named` files fit far better than any other.
    pub fn new(
        index: &'f TextIndex,
        question: &'f Question,
        scores: &'f Scores,
        named: &[u32],
    ) -> Self {
        let top = |files: &[f32]| files.iter().copied().fold(1e-6, f32::max);
        let (mut files, bonus) = (scores.files.clone(), 3.0 * top(&scores.files));
        for file in named.iter().map(|&file| file as usize) {
            files[file] = scores.files[file] + bonus;
        }
        let top = top(&files);
        files.iter_mut().for_each(|score| *score /= top);
        let mut fit = Self { index, question, scores, files, symbols: Vec::new(), best: 1.0 };
        fit.symbols = scores.symbols.keys().map(|&id| (fit.of(id), id)).collect();
        fit.best = fit.symbols.iter().map(|symbol| symbol.0).fold(f32::MIN_POSITIVE, f32::max);
        fit
    }

    pub fn of(&self, id: TextId) -> f32 {
        let kind = self.index.symbol(id).kind;
        let runs = kind.is_callable() || matches!(kind, SymbolKind::Route | SymbolKind::Test);
        let worth = if runs { 1.0 } else { NOT_CODE };
        worth * self.scores.of(id) * self.of_file(id).sqrt() / self.best
    }

    pub fn of_file(&self, id: TextId) -> f32 {
        self.files[id.file as usize]
    }

    pub fn standing(&self, id: TextId) -> f32 {
        standing(self.question, self.index.symbol(id).role)
    }

    /// The best symbols, and the best of each of the best files.
    pub fn seeds(&self) -> Vec<TextId> {
        let files = (0..).zip(&self.files).map(|(file, &fit)| (fit, TextId { file, symbol: 0 }));
        let of_file = |root: TextId| {
            let own = self.symbols.iter().copied().filter(|(_, id)| id.file == root.file);
            best(own.collect(), 1).next().unwrap_or(root)
        };
        let of_files =
            best(files.filter(|&(fit, _)| fit > 0.0).collect(), FILES_SHOWN).map(of_file);
        best(self.symbols.clone(), SEEDS).chain(of_files).collect()
    }
}

fn best(mut all: Vec<(f32, TextId)>, count: usize) -> impl Iterator<Item = TextId> {
    let by_fit = |a: &(f32, TextId), b: &(f32, TextId)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
    if all.len() > count {
        all.select_nth_unstable_by(count, by_fit);
        all.truncate(count);
    }
    all.sort_unstable_by(by_fit);
    all.into_iter().map(|(_, id)| id)
}
