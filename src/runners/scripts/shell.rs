//! Shell text as the simple commands that it runs in turn.

use crate::base::paths;
use crate::runners::Line;

/// `cd` to this goes back to where the script started.
pub const START: &str = "$CURDIR";

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// As it is written, with its pipes and redirections.
    pub text: String,
    /// From the root of the repository.
    pub folder: String,
    /// As `NAME=value`.
    pub environment: Line,
    /// The first command of its pipeline.
    pub words: Line,
}

/// Whether only a shell can tell what the word stands for.
pub fn is_expanded(word: &str) -> bool {
    word.contains('`') || word.trim_end_matches('$').contains('$')
}

impl Step {
    /// Whether its words are all there is to it.
    pub fn is_simple(&self) -> bool {
        !self.needs_shell() && shlex::split(&self.text).is_some_and(|words| words == self.words)
    }

    pub fn needs_shell(&self) -> bool {
        self.environment.iter().chain(&self.words).any(|word| is_expanded(word))
    }
}

pub fn steps(text: &str, folder: &str) -> Vec<Step> {
    let start = folder;
    let (mut folder, mut exported, mut steps) = (folder.to_owned(), Line::new(), Vec::new());
    for (text, head) in pipelines(text) {
        let mut words = shlex::split(head).unwrap_or_default();
        let is_export = words.first().is_some_and(|word| word == "export");
        let is_variable = |word: &str| {
            word.split_once('=').is_some_and(|(name, _)| {
                !name.is_empty()
                    && name.chars().all(|one| one.is_ascii_alphanumeric() || one == '_')
            })
        };
        let is_setting = |word: &&String| {
            is_variable(word) || matches!(word.as_str(), "env" | "cross-env" | "export")
        };
        let settings: Line = words.drain(..words.iter().take_while(is_setting).count()).collect();
        let variables = settings.into_iter().filter(|word| is_variable(word));
        match words.as_slice() {
            _ if is_export => exported.extend(variables),
            [] => {}
            [cd, to] if cd == "cd" && to == START => start.clone_into(&mut folder),
            [cd, to] if cd == "cd" => folder = paths::join(&folder, to),
            _ => steps.push(Step {
                text: text.to_owned(),
                folder: folder.clone(),
                environment: exported.iter().cloned().chain(variables).collect(),
                words,
            }),
        }
    }
    steps
}

/// The parts between `&&`, `;` and line ends, each with its text before any pipe or redirection.
fn pipelines(text: &str) -> Vec<(&str, &str)> {
    let (mut found, mut start, mut head_end) = (Vec::new(), 0, None);
    let (mut quote, mut depth, mut is_escaped) = (None, 0usize, false);
    for (offset, letter) in text.char_indices().chain([(text.len(), '\n')]) {
        let rest = &text[offset..];
        match letter {
            _ if offset < start || std::mem::take(&mut is_escaped) => {}
            '\\' if quote != Some('\'') => is_escaped = true,
            '\'' | '"' | '`' if quote.is_none_or(|open| open == letter) => {
                quote = quote.xor(Some(letter))
            }
            _ if quote.is_some() => {}
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            ';' | '\n' | '&' if letter != '&' || rest.starts_with("&&") => {
                let end = head_end.take().unwrap_or(offset);
                found.push((text[start..offset].trim(), &text[start..end]));
                start = offset + if letter == '&' { 2 } else { 1 };
            }
            '|' | '&' | '<' | '>' => {
                let is_numbered = letter == '>' && text[start..offset].ends_with(" 2");
                head_end.get_or_insert(offset - usize::from(is_numbered));
            }
            _ => {}
        }
    }
    found
}
