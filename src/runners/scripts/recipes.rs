//! The recipes of a Makefile or a justfile, as scripts.

use rustc_hash::FxHashMap;

use super::Scripts;
use super::shell::START;

/// Stands for what only the tool itself could work out.
const UNKNOWN: &str = "$_";
/// Variables may hold each other, and many times over.
const MAX_DEPTH: usize = 4;
const MAX_LENGTH: usize = 4096;

impl Scripts {
    /// A recipe first calls those that it depends on.
    pub fn of_recipes(text: &str, folder: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace("\\\n", " ");
        let (mut variables, mut exports) =
            (FxHashMap::from_iter([("MAKE", "make".into())]), Vec::new());
        let is_one_shell = text.contains(".ONESHELL") || text.contains("#!/");
        let (mut texts, mut current) = (Vec::<(String, String)>::new(), 0..0);
        for line in text
            .lines()
            .filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
        {
            if line.starts_with([' ', '\t']) {
                let command = line.trim_start_matches([' ', '\t', '@', '-', '+']);
                for (_, recipe) in &mut texts[current.clone()] {
                    *recipe += &format!("{command}\n");
                    // Each line has a shell of its own, unless the recipe is one script.
                    if command.contains("cd ") && !is_one_shell {
                        *recipe += &format!("cd {START}\n");
                    }
                }
                continue;
            }
            let line = line.split(" #").next().unwrap_or(line);
            let assignment = line.split_once('=').map(|(left, value)| {
                (
                    left.trim_end_matches([':', '?', '+', ' ']).trim_start_matches("export "),
                    value.trim(),
                )
            });
            current = texts.len()..texts.len();
            if let Some((name, value)) = assignment.filter(|found| !found.0.contains([' ', ':'])) {
                let known: &mut String = variables.entry(name).or_default();
                let before = if line.contains("+=") { known.as_str() } else { "" };
                *known = format!("{before} {}", value.trim_matches('"')).trim().to_owned();
                exports.extend(line.starts_with("export ").then_some(name));
            } else if let Some((head, needs)) = line.split_once(':') {
                let calls: String =
                    needs.split_whitespace().map(|name| format!("make {name}\n")).collect();
                texts.extend(head.split_whitespace().map(|name| (name.to_owned(), calls.clone())));
                current.end = texts.len();
            }
        }
        let exports: String =
            exports.iter().map(|name| format!("export {name}=\"$({name})\"\n")).collect();
        texts
            .iter_mut()
            .for_each(|recipe| recipe.1 = expand(&format!("{exports}{}", recipe.1), &variables, 0));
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
    fn each_line_starts_in_the_folder_of_the_makefile() {
        let text = "test:\n\tcd a && go test\n\tcd b && go test\n\tgo test\n";
        let runs = Scripts::of_recipes(text, "top").runs("test", &|step| step.words[0] == "go");
        assert_eq!(
            Vec::from_iter(runs.iter().map(|run| &run.step.folder)),
            ["top/a", "top/b", "top"]
        );
    }
}
