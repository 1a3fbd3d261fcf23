//! The recipes of a Makefile or a justfile, as scripts.

use rustc_hash::FxHashMap;

use super::Scripts;
use super::shell::START;

/// Stands for what only the tool itself could work out.
const UNKNOWN: &str = "$_";
/// Variables may hold each other, and many times over.
const MAX_DEPTH: usize = 4;
const MAX_LENGTH: usize = 4096;

/// Each stands for the folder that the recipes run in.
const HERE: &[&str] =
    &["CURDIR", "PWD", "shell pwd", "justfile_directory", "abspath .", "realpath ."];

#[derive(Default)]
struct Reader<'t> {
    variables: FxHashMap<&'t str, String>,
    exports: Vec<&'t str>,
    exports_all: bool,
    /// For each open conditional: whether this branch is read, and whether one has been.
    branches: Vec<(bool, bool)>,
}

impl<'t> Reader<'t> {
    /// Whether the line is a conditional, or lies in a branch that does not hold.
    fn passes_over(&mut self, line: &str) -> bool {
        let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match (word, self.holds(word, rest)) {
            (_, Some(holds)) => self.branches.push((holds, holds)),
            ("else", _) => {
                let holds = rest.split_once(' ').and_then(|(word, rest)| self.holds(word, rest));
                if let Some((is_read, was_read)) = self.branches.last_mut() {
                    *is_read = !*was_read && holds.unwrap_or(true);
                    *was_read |= *is_read;
                }
            }
            ("endif", _) => drop(self.branches.pop()),
            _ => return self.branches.iter().any(|branch| !branch.0),
        }
        true
    }

    /// As it would with no variable set from outside. `None` if it is no conditional.
    fn holds(&self, word: &str, rest: &str) -> Option<bool> {
        let is_defined = || self.variables.get(rest.trim()).is_some_and(|value| !value.is_empty());
        let are_equal = || {
            let both = expand(rest, &self.variables, 0);
            let (one, other) = both.split_once(',').or(both.split_once(' ')).unwrap_or_default();
            let quotes = ['(', ')', '"', '\'', ' '];
            one.trim_matches(quotes) == other.trim_matches(quotes)
        };
        match word {
            "ifdef" | "ifndef" => Some(is_defined() == (word == "ifdef")),
            "ifeq" | "ifneq" => Some(are_equal() == (word == "ifeq")),
            _ => None,
        }
    }

    fn assign(&mut self, line: &'t str, name: &'t str, value: &str) {
        let is_appended = line.contains("+=");
        if line.contains("?=") && self.variables.contains_key(name) {
            return;
        }
        // It may hold what it was before.
        let before = self.variables.remove(name).unwrap_or_default();
        let value = value.trim_matches('"').replace(&format!("$({name})"), &before);
        let before = if is_appended { before.as_str() } else { "" };
        self.variables.insert(name, format!("{before} {value}").trim().to_owned());
        self.exports.extend(line.starts_with("export ").then_some(name));
    }

    fn exported(&self) -> String {
        let mut names = self.exports.clone();
        names.extend(self.variables.keys().filter(|name| self.exports_all && **name != "MAKE"));
        names.sort_unstable();
        names.dedup();
        names.iter().map(|name| format!("export {name}=\"$({name})\"\n")).collect()
    }
}

/// The name and the value in `export NAME := value` and its like.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (left, value) = line.split_once('=')?;
    let name =
        left.trim_end_matches([':', '?', '+', ' ']).trim_start().trim_start_matches("export ");
    (!name.contains([' ', ':'])).then_some((name, value.trim()))
}

impl Scripts {
    /// A recipe first calls those that it depends on.
    pub fn of_recipes(text: &str, folder: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace("\\\n", " ");
        let mut reader = Reader::default();
        reader.variables.insert("MAKE", "make".into());
        let is_one_shell = text.contains(".ONESHELL") || text.contains("#!/");
        let (mut texts, mut current) = (Vec::<(String, String)>::new(), Vec::<usize>::new());
        for line in text
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        {
            if reader.passes_over(line) {
                continue;
            } else if line.starts_with([' ', '\t']) && !current.is_empty() {
                let command = line.trim_start_matches([' ', '\t', '@', '-', '+']);
                for &recipe in &current {
                    texts[recipe].1 += &format!("{command}\n");
                    // Each line has a shell of its own, unless the recipe is one script.
                    if command.contains("cd ") && !is_one_shell {
                        texts[recipe].1 += &format!("cd {START}\n");
                    }
                }
                continue;
            }
            let line = line.split(" #").next().unwrap_or(line).trim();
            current.clear();
            if let Some((name, value)) = assignment(line) {
                reader.assign(line, name, value);
            } else if let Some((head, needs)) = line.split_once(':') {
                let own = assignment(needs).filter(|_| needs.trim_start().starts_with("export "));
                let calls = needs.split_whitespace().map(|name| format!("make {name}\n"));
                let lines = own.map_or(calls.collect(), |(name, value)| {
                    format!("export {name}=\"{value}\"\n")
                });
                for name in head.split_whitespace() {
                    let known =
                        texts.iter().position(|recipe| recipe.0 == name).unwrap_or(texts.len());
                    texts.extend((known == texts.len()).then(|| (name.to_owned(), String::new())));
                    texts[known].1 += &lines;
                    current.push(known);
                }
            } else if let Some(names) = line.strip_prefix("export") {
                reader.exports_all |= names.is_empty();
                reader.exports.extend(
                    names.split_whitespace().filter(|name| reader.variables.contains_key(name)),
                );
            }
        }
        let exports = reader.exported();
        for (_, recipe) in &mut texts {
            *recipe = expand(
                &format!("{exports}{}", recipe.replace("$$(pwd)", ".").replace("$$PWD", ".")),
                &reader.variables,
                0,
            );
        }
        Self { folder: folder.to_owned(), texts }
    }
}

/// Fills in `$(NAME)`, `${NAME}` and `{{ name }}`. A variable that is not set is empty.
fn expand(mut text: &str, variables: &FxHashMap<&str, String>, depth: usize) -> String {
    let mut expanded = String::new();
    while let Some(start) = ["$(", "${", "{{"].iter().filter_map(|open| text.find(open)).min() {
        let mut open = 0;
        let length = text[start..].find(|letter| {
            open += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
            open == 0 && letter != '$'
        });
        let Some(length) = length else { break };
        let name = text[start..=start + length].trim_matches(['$', '(', ')', '{', '}', ' ']);
        expanded += &text[..start];
        let is_computed = name.contains([' ', ':']) || expanded.ends_with('$');
        match variables.get(name) {
            None if HERE.contains(&name) => expanded += ".",
            _ if is_computed || depth == MAX_DEPTH || expanded.len() > MAX_LENGTH => {
                expanded += UNKNOWN
            }
            Some(value) => expanded += &expand(value, variables, depth + 1),
            None => {}
        }
        text = &text[start + length + 1..];
    }
    expanded + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_filled_in_as_far_as_they_are_known() {
        let text = "GO ?= go\r\nTAGS := a\r\nTAGS += b\r\nALL = $(shell go list ./...)\r\nexport CGO = 0\r\n\
            test: unit ## all\r\nunit:\r\n\t@$(GO) test $(ARGS) \\\r\n\t-tags '${TAGS}' $(ALL)\r\n";
        let runs = Scripts::of_recipes(text, "").runs("test", &|step| step.words[0] == "go");
        assert_eq!(runs[0].step.words, ["go", "test", "-tags", "a b", UNKNOWN]);
        assert_eq!(runs[0].step.environment, ["CGO=0"]);
    }

    #[test]
    fn conditionals_and_exports_are_read_as_make_reads_them() {
        let text = "ifdef SLOW\nARGS = -slow\nelse ifeq ($(MODE),)\n  ARGS = -short\nelse\nARGS = -x\nendif\n\
            export A := $(CURDIR)/src:$(A)\ntest: export B = b\ntest:\n\tgo test $(ARGS)\n";
        let runs = Scripts::of_recipes(text, "").runs("test", &|step| step.words[0] == "go");
        assert_eq!(runs[0].step.words, ["go", "test", "-short"]);
        assert_eq!(runs[0].step.environment, ["A=./src:", "B=b"]);
    }

    #[test]
    fn each_line_starts_in_the_folder_of_the_makefile() {
        let text = "test:\n\tcd a && go test\n\tcd b && go test\n\tgo test\n";
        let runs = Scripts::of_recipes(text, "top").runs("test", &|step| step.words[0] == "go");
        assert_eq!(
            Vec::from_iter(runs.iter().map(|run| &run.step.folder)),
            ["top/a", "top/b", "top"]
        );
    }
}
