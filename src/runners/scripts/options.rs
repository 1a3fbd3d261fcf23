//! A runner's arguments, as options and the files or folders to run.

use super::shell::is_expanded;
use crate::runners::Line;

/// What must be known of a runner's options. Each is a list of names with spaces between, and a
/// name that ends in `*` is a prefix.
pub struct Syntax {
    /// These take the next word, even if it is a path.
    pub valued: &'static str,
    /// These take every word up to the next option.
    pub lists: &'static str,
    /// These take none. Any other option takes the next word unless that is a path.
    pub switches: &'static str,
    /// These must not be passed on: they watch, rewrite, measure coverage or choose files.
    pub dropped: &'static str,
}

fn has(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|own| match own.strip_suffix('*') {
        Some(prefix) => name.starts_with(prefix),
        None => own == name,
    })
}

#[derive(Default)]
pub struct Options {
    /// Each with its name, its values and the words that it was written in.
    options: Vec<(String, Line, Line)>,
    dropped: &'static str,
    pub targets: Line,
}

impl Options {
    pub fn parse(words: &[String], syntax: &Syntax, is_path: &dyn Fn(&str) -> bool) -> Self {
        let mut parsed = Self { dropped: syntax.dropped, ..Self::default() };
        let mut words = words.iter().filter(|word| *word != "--").peekable();
        while let Some(word) = words.next() {
            if !word.starts_with('-') {
                parsed.targets.push(word.clone());
                continue;
            }
            let (name, inline) =
                word.split_once('=').map_or((&**word, None), |(a, b)| (a, Some(b)));
            let mut following = Line::new();
            if has(syntax.lists, name) && inline.is_none() {
                following.extend(
                    std::iter::from_fn(|| words.next_if(|next| !next.starts_with('-'))).cloned(),
                );
            } else if inline.is_none() && !has(syntax.switches, name) {
                let is_value = |next: &&String| {
                    (has(syntax.valued, name) && !next.starts_with('-'))
                        || !(next.starts_with('-') || next.contains('*') || is_path(next))
                };
                following.extend(words.next_if(is_value).cloned());
            }
            let values = inline.map(str::to_owned).into_iter().chain(following.clone()).collect();
            parsed.options.push((
                name.to_owned(),
                values,
                [vec![word.clone()], following].concat(),
            ));
        }
        parsed
    }

    pub fn has(&self, names: &str) -> bool {
        self.options.iter().any(|option| has(names, &option.0))
    }

    pub fn values<'o>(&'o self, names: &'o str) -> impl Iterator<Item = &'o str> {
        let named = self.options.iter().filter(|option| has(names, &option.0));
        named.flat_map(|option| &option.1).map(String::as_str)
    }

    /// The options to pass on, without those that only a shell could spell out.
    pub fn kept(&self) -> impl Iterator<Item = String> {
        let kept = self.options.iter().filter(|(name, _, words)| {
            !has(self.dropped, name) && !words.iter().any(|word| is_expanded(word))
        });
        kept.flat_map(|option| option.2.clone())
    }

    /// The targets, unless a shell would have to spell them out.
    pub fn plain_targets(&self) -> Option<Line> {
        let is_plain = |word: &String| !is_expanded(word) && !word.contains(['*', '{']);
        self.targets.iter().all(is_plain).then(|| self.targets.clone())
    }
}
