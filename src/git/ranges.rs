//! Reads ranges as git does: each word stands for some revisions, and their number decides.

use std::fmt;

use super::{CommitId, Repository, Revision};
use crate::base::error::{Error, ErrorKind, Result};

/// What `git diff` would compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sides {
    pub(crate) old: Revision,
    /// `None` is the working tree or the index.
    pub(crate) new: Option<Revision>,
}

/// What one word stands for.
enum Word {
    /// `A`, and `A^@` for its parents.
    Tips(Vec<Revision>),
    /// `^A`.
    Excluded(Revision),
    /// `A..B`, `A^-N`, and `A^!`, which excludes every parent.
    Range { excluded: Vec<Revision>, tip: Revision },
    /// `A...B`.
    Symmetric { base: Revision, left: Revision, right: Revision },
}

/// The endings that bring in a commit's parents.
enum Parents {
    /// `^@`
    Only,
    /// `^!`
    Excluded,
    /// `^-N`
    OneExcluded(usize),
}

impl Repository {
    /// The sides that `git diff` takes these words for. Refused are a combined diff, and a range
    /// that comes to a single commit, which git would hold against the working tree.
    pub(crate) fn sides(&self, words: &[&str]) -> Result<Sides> {
        let read = words.iter().map(|word| self.word(word)).collect::<Result<Vec<_>>>()?;
        let between = |old, new| Ok(Sides { old, new: Some(new) });
        let spelled = words.join(" ");
        let refusal = |what: &str, hint: String| {
            Err(Error::new(ErrorKind::Revision, format!("`{spelled}` {what}")).with_hint(hint))
        };
        match read[..] {
            [] => return Ok(Sides { old: self.head()?, new: None }),
            [Word::Tips(ref tips)] if !is_range_word(words[0]) => {
                return Ok(Sides { old: tips[0], new: None });
            }
            [Word::Symmetric { base, right, .. }] => return between(base, right),
            [Word::Range { ref excluded, tip }] if excluded.is_empty() => {
                let nothing = self.empty_revision();
                let hint = format!("to see all of it as added, name {nothing}..{tip}");
                return refusal("is a first commit, with nothing to compare it with", hint);
            }
            [Word::Range { ref excluded, .. }] if excluded.len() > 1 => {
                let merge = spelled.trim_end_matches("^!");
                let hint = format!("name `{merge}^-` for what it brings to its first parent");
                return refusal("is a merge, which has more than two sides", hint);
            }
            _ => {}
        }
        let named: Vec<_> = read.iter().flat_map(Word::revisions).collect();
        match named[..] {
            [(new, _), (old, true)] | [(old, _), (new, false)] => between(old, new),
            _ => refusal("does not name two revisions", "name them as `A..B` or `A B`".into()),
        }
    }

    /// The revisions that the words name, with every commit of a range as `git rev-list` has them,
    /// parents before children. The last is the tip of the last word.
    pub(crate) fn listed_revisions(&self, words: &[&str]) -> Result<Vec<Revision>> {
        let read = words.iter().map(|word| self.word(word)).collect::<Result<Vec<_>>>()?;
        let lone = read.iter().filter(|word| matches!(word, Word::Excluded(_)));
        let lone: Vec<_> = lone.flat_map(Word::revisions).collect();
        let mut listed = Vec::new();
        for word in &read {
            let (excluded, tips): (Vec<_>, Vec<_>) =
                word.revisions().into_iter().chain(lone.clone()).partition(|named| named.1);
            let excluded = excluded.iter().map(|(revision, _)| revision.as_commit());
            let excluded = excluded.collect::<Result<Vec<_>>>()?;
            for (tip, _) in tips {
                if !excluded.is_empty() {
                    listed.extend(self.commits_between(&excluded, tip.as_commit()?)?);
                }
                listed.extend((listed.last() != Some(&tip)).then_some(tip));
            }
        }
        if listed.is_empty() {
            let message = format!("`{}` names no commit", words.join(" "));
            return Err(Error::new(ErrorKind::Revision, message)
                .with_hint("name a revision, or a range such as `A..B`"));
        }
        Ok(listed)
    }

    fn word(&self, word: &str) -> Result<Word> {
        if let Some((old, rest)) = word.split_once("..").filter(|_| word != "..") {
            // The dots may be part of one name, as in `:/fix a..b`.
            return self.dotted(old, rest).or_else(|error| {
                self.resolve(word).map(|tip| Word::Tips(vec![tip])).map_err(|_| error)
            });
        } else if let Some(name) = word.strip_prefix('^').filter(|name| !name.is_empty()) {
            return self.resolve(name).map(Word::Excluded);
        }
        let Some((name, ending)) = split_parents(word) else {
            return Ok(Word::Tips(vec![self.resolve(word)?]));
        };
        let tip = self.resolve(name)?;
        let parent = |number: usize| self.resolve(&format!("{name}^{number}"));
        let commit = tip.as_commit()?;
        let parents = |commit: CommitId| -> Result<Vec<_>> {
            // By name, so that one beyond the edge of a shallow clone is reported as such.
            let count = self.log().commit(commit)?.parents.len();
            (1..=count).map(parent).collect()
        };
        Ok(match ending {
            Parents::Only => Word::Tips(parents(commit)?),
            Parents::Excluded => Word::Range { excluded: parents(commit)?, tip },
            Parents::OneExcluded(number) => Word::Range { excluded: vec![parent(number)?], tip },
        })
    }

    /// `rest` follows the first two dots. A missing end is `HEAD`.
    fn dotted(&self, old: &str, rest: &str) -> Result<Word> {
        let end = |name: &str| self.resolve(if name.is_empty() { "HEAD" } else { name });
        let Some(new) = rest.strip_prefix('.') else {
            return Ok(Word::Range { excluded: vec![end(old)?], tip: end(rest)? });
        };
        let (left, right) = (end(old)?, end(new)?);
        let base = self.merge_base(left.as_commit()?, right.as_commit()?)?;
        Ok(Word::Symmetric { base, left, right })
    }
}

impl Word {
    /// In git's order, each with whether it is excluded.
    fn revisions(&self) -> Vec<(Revision, bool)> {
        match *self {
            Self::Tips(ref tips) => tips.iter().map(|&tip| (tip, false)).collect(),
            Self::Excluded(revision) => vec![(revision, true)],
            Self::Range { ref excluded, tip } => {
                excluded.iter().map(|&revision| (revision, true)).chain([(tip, false)]).collect()
            }
            Self::Symmetric { base, left, right } => {
                vec![(base, true), (left, false), (right, false)]
            }
        }
    }
}

/// As a range of object ids, which reads back as the same sides.
impl fmt::Display for Sides {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}", self.old)?;
        self.new.map_or(Ok(()), |new| write!(formatter, "..{new}"))
    }
}

/// Whether a word is spelled as `^A`, `A^!`, `A^@` or `A^-N`.
pub(crate) fn is_range_word(word: &str) -> bool {
    word.starts_with('^') || split_parents(word).is_some()
}

fn split_parents(word: &str) -> Option<(&str, Parents)> {
    let (name, ending) = word.rsplit_once('^')?;
    let parents = match ending {
        "@" => Parents::Only,
        "!" => Parents::Excluded,
        "-" => Parents::OneExcluded(1),
        _ => Parents::OneExcluded(ending.strip_prefix('-')?.parse().ok().filter(|&n| n > 0)?),
    };
    Some((name, parents))
}

/// The words of a range that is given as one text. Spaces belong to `@{2 days ago}`, and to a
/// search such as `:/fix the cart`. A blank text stays one word, which names nothing.
pub(crate) fn range_words(text: &str) -> Vec<&str> {
    if text.contains(":/") || text.trim().is_empty() {
        return vec![text];
    }
    let mut depth = 0_usize;
    let parts = text.split(|letter: char| {
        depth = (depth + usize::from(letter == '{')).saturating_sub(usize::from(letter == '}'));
        depth == 0 && letter.is_ascii_whitespace()
    });
    parts.filter(|word| !word.is_empty()).collect()
}
