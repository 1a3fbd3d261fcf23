//! Traces from LCOV files in which each `TN:` names a test file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::trace::{DeedKind, Part, Trace, Traces};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::paths;
use crate::syntax::decode;

/// Tells which file of the repository a path from another tool, or another machine, means.
struct Names<'a> {
    by_name: BTreeMap<&'a str, Vec<&'a str>>,
    /// `lcov` allows only letters, digits and `_` in the name of a test.
    by_word: BTreeMap<String, Vec<&'a str>>,
    tests: &'a BTreeSet<&'a str>,
}

/// `files` are all those of the repository. Every section must be of one of the `tests`.
pub fn read_lcov(
    reports: &[impl AsRef<Path>],
    files: &[String],
    tests: &BTreeSet<&str>,
) -> Result<Traces> {
    let (names, mut parts) = (Names::new(files, tests), BTreeMap::new());
    for report in reports.iter().map(AsRef::as_ref) {
        let bytes = std::fs::read(report).map_err(|cause| {
            Error::caused(ErrorKind::Io, format!("cannot read {}", report.display()), cause)
        })?;
        let text = decode(&bytes).ok_or_else(|| "it is not text".to_owned());
        text.and_then(|text| parse(&text, &names, &mut parts)).map_err(|problem| {
            Error::new(
                ErrorKind::Usage,
                format!("cannot record from {}: {problem}", report.display()),
            )
            .with_hint("give LCOV in which a line `TN:PATH` starts the coverage of each test file")
        })?;
    }
    let mut traces = Traces::default();
    for (test, part) in parts {
        let outcome = match part.seen.is_empty() {
            true => Err("has coverage of no file of this repository".to_owned()),
            false => Ok(Trace { parts: vec![Arc::new(part)], ..Trace::default() }),
        };
        traces.add(test.to_owned(), String::new(), outcome);
    }
    Ok(traces)
}

fn parse<'a>(
    text: &str,
    names: &Names<'a>,
    parts: &mut BTreeMap<&'a str, Part>,
) -> std::result::Result<(), String> {
    let (mut test, mut file, mut is_open, mut has_any) = (None, None, false, false);
    let mut functions = BTreeMap::new();
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        let (tag, value) = line.split_once(':').unwrap_or((line, ""));
        let malformed = || format!("line {number} is malformed");
        let (first, rest) = value.split_once(',').unwrap_or((value, ""));
        let number_in = |text: &str| text.parse::<u32>().map_err(|_| malformed());
        let has_run =
            |count: &str| count.parse::<f64>().map(|it| it != 0.0).map_err(|_| malformed());
        let kind = match tag {
            "TN" => {
                test = Some(names.test(value).map_err(|why| format!("line {number} {why}"))?);
                continue;
            }
            "SF" if test.is_none() => return Err(format!("line {number} comes before any `TN:`")),
            "SF" if is_open => return Err(format!("the section before line {number} has no end")),
            "SF" => {
                (file, is_open, has_any) = (names.file(value), true, true);
                functions.clear();
                test.into_iter().for_each(|test| _ = parts.entry(test).or_default());
                continue;
            }
            "end_of_record" => {
                (file, is_open) = (None, false);
                continue;
            }
            "FN" | "FNL" => {
                let (second, third) = rest.split_once(',').unwrap_or((rest, ""));
                let (name, start) = match tag {
                    "FNL" => (first, second),
                    _ if second.parse::<u32>().is_ok() && !third.is_empty() => (third, first),
                    _ => (rest, first),
                };
                functions.entry(name).or_insert_with(Vec::new).push(number_in(start)?);
                continue;
            }
            "FNDA" | "FNA" => {
                let count = rest.split(',').next().unwrap_or(rest);
                let (name, count) = if tag == "FNA" { (first, count) } else { (rest, first) };
                let kind = if has_run(count)? { DeedKind::Ran } else { DeedKind::Idle };
                functions.get(name).into_iter().flatten().copied().map(kind).collect()
            }
            "DA" => {
                let has_run = has_run(rest.split(',').next().unwrap_or(rest))?;
                vec![DeedKind::Line { line: number_in(first)?, has_run }]
            }
            _ => continue,
        };
        if let Some((part, file)) = test.and_then(|test| parts.get_mut(test)).zip(file) {
            kind.into_iter().for_each(|kind| part.add(kind, file));
            if !part.seen.contains(file) {
                part.seen.insert(file.to_owned());
            }
        }
    }
    match () {
        () if is_open => Err("it breaks off before its `end_of_record`".to_owned()),
        () if !has_any => Err("it has no `SF:` section".to_owned()),
        () => Ok(()),
    }
}

impl<'a> Names<'a> {
    fn new(files: &'a [String], tests: &'a BTreeSet<&'a str>) -> Self {
        let (mut by_name, mut by_word) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        files.iter().for_each(|it| by_name.entry(paths::file_name(it)).or_default().push(&**it));
        for &test in tests {
            let word = test.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            by_word.entry(word).or_default().push(test);
        }
        Self { by_name, by_word, tests }
    }

    /// An absolute path ends with one from the root, and a relative one may start below the root.
    fn file(&self, given: &str) -> Option<&'a str> {
        let given = given.replace('\\', "/");
        let is_absolute = given.starts_with('/') || given.get(1..3) == Some(":/");
        let given = given.trim_start_matches("../").trim_start_matches("./").to_owned();
        let namesakes = self.by_name.get(paths::file_name(&given))?.iter().copied();
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let is_installed = |rest: &str| {
            rest.split('/').any(|it| matches!(it, "node_modules" | "site-packages" | "vendor"))
        };
        let whole = namesakes.clone().filter(|&it| {
            it == given
                || is_absolute
                    && ends_with(&given, it)
                    && !is_installed(&given[..given.len() - it.len()])
        });
        let mut longer = namesakes.filter(|it| !is_absolute && ends_with(it, &given));
        whole
            .max_by_key(|it| it.len())
            .or_else(|| longer.next().filter(|_| longer.next().is_none()))
    }

    /// The error completes "line 1 ...".
    fn test(&self, given: &str) -> std::result::Result<&'a str, String> {
        let by_word = || self.by_word.get(given).filter(|it| it.len() == 1).map(|it| it[0]);
        let test = self.file(given).filter(|path| self.tests.contains(path)).or_else(by_word);
        test.ok_or_else(|| match given {
            "" => "has a `TN:` without a name".to_owned(),
            _ => format!("names `{given}`, which is not one test file of this repository"),
        })
    }
}
