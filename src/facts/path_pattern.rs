//! A path as far as code spells it, and the files that it may lead to.

use super::{HOLE, fits_template};
use crate::base::paths;

/// In a path that is being built, these stand for the file that builds it, the folder of its
/// project, the root of the repository, and a folder that is not in the repository.
pub const OWN_FILE: char = '\u{11}';
pub const OWN_PROJECT: char = '\u{12}';
pub const ROOT: char = '\u{13}';
pub const ELSEWHERE: char = '\u{14}';
/// After [`OWN_PROJECT`] stands the file whose project it is, with this for each slash.
const INNER_SLASH: &str = "\u{15}";

/// The start of a path in the project of that file, which may not be the one that uses the path.
pub fn project_of(file: &str) -> String {
    format!("{OWN_PROJECT}{}/", file.replace('/', INNER_SLASH))
}

/// Segments with slashes between them, and a [`HOLE`] for each part that is not known. It starts
/// with [`ROOT`], with [`OWN_PROJECT`], or else in any folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PathPattern(pub String);

/// How a pattern leads to a file.
pub struct Fit<'p> {
    /// The folder that it starts in.
    pub base: &'p str,
    /// It spells the file, not a folder around it.
    pub is_whole: bool,
}

impl PathPattern {
    /// The paths in a text: itself, or those among its words if it is a command or a message.
    pub fn all_in(text: &str) -> Vec<Self> {
        let starts = [ROOT, OWN_PROJECT, ELSEWHERE];
        let is_gap = |letter: char| letter.is_whitespace() || "='\"".contains(letter);
        let mut found = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let part;
            (rest, part) = rest.split_at(rest.rfind(starts).unwrap_or(0));
            let has_options = part.split(is_gap).any(|word| word.starts_with('-'));
            let is_path = |word: &&str| {
                word.contains('/')
                    || word.starts_with(starts)
                    || (has_options && has_extension(word))
            };
            if part.contains(is_gap) {
                found.extend(part.split(is_gap).filter(is_path).filter_map(Self::new));
            }
            if !part.contains(is_gap) || part.starts_with(starts) || has_extension(part) {
                found.extend(Self::new(part));
            }
        }
        found
    }

    /// `None` for what is not in the repository.
    pub fn new(text: &str) -> Option<Self> {
        let text = text.strip_prefix("classpath:").or(text.strip_prefix("file:")).unwrap_or(text);
        let (start, text) = split_start(text);
        if text.starts_with(ELSEWHERE) || text.contains("://") {
            return None;
        }
        let spelled = with_holes(text);
        let (mut segments, mut is_unsure) = (Vec::<String>::new(), false);
        for segment in spelled.split('/').filter(|segment| !matches!(*segment, "" | ".")) {
            match segment {
                ".." if segments.last().is_some_and(|last| last != "..") => {
                    // What is not known may have been several segments.
                    is_unsure |= segments.pop().is_some_and(|last| last.contains(HOLE));
                }
                ".." if start.starts_with(ROOT) => return None,
                ".." if start.is_empty() => {}
                ".." => segments.push(segment.to_owned()),
                _ if std::mem::take(&mut is_unsure) => segments.push(format!("{HOLE}{segment}")),
                _ => segments.push(segment.to_owned()),
            }
        }
        segments.extend(is_unsure.then(|| HOLE.to_string()));
        let is_unknown = |segment: &&String| start.is_empty() && !segment.contains(|it| it != HOLE);
        let known = &segments[segments.iter().take_while(is_unknown).count()..];
        Some(Self([start, &known.join("/")].concat()))
    }

    /// The same path from the root, given the `project` of a file.
    pub fn in_project(self, project: impl FnOnce(&str) -> &str) -> Option<Self> {
        let (start, rest) = split_start(&self.0);
        match start.strip_prefix(OWN_PROJECT) {
            Some(file) => {
                let file = file.trim_end_matches('/').replace(INNER_SLASH, "/");
                Self::new(&format!("{ROOT}{}/{rest}", project(&file)))
            }
            None => Some(self),
        }
    }

    /// For one that starts at the root, the segments before the first that is not known.
    pub fn fixed_part(&self) -> Option<&str> {
        let path = self.0.strip_prefix(ROOT)?;
        Some(path.find(HOLE).map_or(path, |hole| paths::folder(&path[..hole])))
    }

    pub fn is_exact(&self) -> bool {
        !self.0.contains(HOLE)
    }

    pub fn has_known_ending(&self) -> bool {
        !self.0.ends_with(HOLE)
    }

    /// Whether it says nothing of where it leads.
    pub fn is_unknown(&self) -> bool {
        !self.0.starts_with([ROOT, OWN_PROJECT]) && !self.0.contains(char::is_alphanumeric)
    }

    /// Whether it has neither a start nor one whole name.
    pub fn is_vague(&self) -> bool {
        !self.0.starts_with(ROOT) && self.last_name().is_none()
    }

    fn last_name(&self) -> Option<&str> {
        let mut segments = split_start(&self.0).1.rsplit('/');
        segments.find(|segment| !matches!(*segment, "" | "..") && !segment.contains(HOLE))
    }

    /// What it is listed under. That is among the [`Self::labels_for`] each file that it fits.
    pub fn label(&self) -> String {
        let ending = self.0.rfind('.').filter(|_| has_extension(&self.0)).map(|dot| &self.0[dot..]);
        match self.fixed_part() {
            Some(fixed) => format!("{ROOT}{fixed}"),
            None if self.0.starts_with(OWN_PROJECT) => OWN_PROJECT.into(),
            None => self.last_name().or(ending).unwrap_or_default().to_owned(),
        }
    }

    /// With `is_loose`, also those of the patterns that may start in any folder.
    pub fn labels_for(path: &str, is_loose: bool) -> Vec<String> {
        let fixed = paths::upwards(path).map(|place| format!("{ROOT}{place}"));
        let mut labels: Vec<_> = fixed.chain([OWN_PROJECT.into()]).collect();
        if is_loose {
            let endings = path.split('/').filter_map(|name| Some(&name[name.rfind('.')?..]));
            labels.extend(path.split('/').chain(endings).chain([""]).map(str::to_owned));
        }
        labels.sort_unstable();
        labels.dedup();
        labels
    }

    /// The ways in which it leads to the file or to a folder around it.
    pub fn fits<'p>(&self, path: &'p str) -> Vec<Fit<'p>> {
        let template = self.0.trim_start_matches(ROOT);
        let bases = paths::ancestors(path).filter(|it| it.is_empty() || !self.0.starts_with(ROOT));
        let fit = |base| {
            let rest = paths::relative(path, base);
            let end = paths::upwards(rest).find(|start| fits_template(template, start))?;
            Some(Fit { base, is_whole: end == rest })
        };
        bases.filter_map(fit).collect()
    }
}

fn split_start(text: &str) -> (&str, &str) {
    text.split_at(match text.chars().next() {
        Some(ROOT) => ROOT.len_utf8(),
        Some(OWN_PROJECT) => text.find('/').map_or(text.len(), |slash| slash + 1),
        _ => 0,
    })
}

/// Whether it ends as the name of a file does.
pub fn has_extension(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, ending)| {
        (1..=16).contains(&ending.len())
            && ending.contains(char::is_alphabetic)
            && ending.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
    })
}

/// Puts a hole for each wildcard of a glob, and for each field of a format.
fn with_holes(text: &str) -> String {
    let (mut spelled, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['*', '?', '[', '{', '%', '$', '\\']) {
        spelled.push_str(&rest[..start]);
        let (sign, after) = rest[start..].split_at(1);
        let past = |end: char| after.split_once(end).map_or(after, |(_, tail)| tail);
        spelled.push(if sign == "\\" { '/' } else { HOLE });
        rest = match sign {
            "*" => after.strip_prefix("*/").unwrap_or(after),
            "[" => past(']'),
            "{" => past('}'),
            "%" => after.strip_prefix(char::is_alphabetic).unwrap_or(after),
            "$" => after.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_'),
            _ => after,
        };
    }
    spelled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `^` is the root, and `#` a hole.
    fn leads(text: &str, path: &str) -> bool {
        let text = text.replace('^', &ROOT.to_string()).replace('#', &HOLE.to_string());
        PathPattern::all_in(&text).iter().any(|pattern| {
            let fits = !pattern.is_unknown() && !pattern.fits(path).is_empty();
            assert!(
                !fits || PathPattern::labels_for(path, true).contains(&pattern.label()),
                "{text}"
            );
            fits
        })
    }

    #[test]
    fn a_pattern_leads_to_what_it_spells_and_to_all_inside_that() {
        for text in [
            "^t/a.py/../data",
            "^t/#/../../t/data/#.csv",
            "#/../data/#",
            "../data/**/*.{csv,tsv}",
            "data\\\\%s.csv",
            "#1.csv",
            "tool --in=^t/data/x 1.csv",
            "cat t/data/x* | wc",
            "x 1.csv",
            "^",
        ] {
            assert!(leads(text, "t/data/x 1.csv"), "{text}");
        }
        for text in ["^data", "^t/data/y.csv", "ata", "#.json", "^../t", "http://t/data", "#/#"] {
            assert!(!leads(text, "t/data/x 1.csv"), "{text}");
        }
    }
}
