//! The test tasks of a Rakefile, as far as they are written out.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::lang::testing::text::words;
use crate::runners::Line;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Rake,
    Minitest,
    Rspec,
}

pub struct Task {
    pub kind: Kind,
    pub name: String,
    /// The project's usual task runs it, or the project has none.
    pub is_usual: bool,
    statements: Vec<Statement>,
}

/// What a task's block does to one of its attributes.
struct Statement {
    attribute: String,
    replaces: bool,
    value: Value,
}

#[derive(Clone, Default)]
pub struct Value {
    pub texts: Line,
    /// What `exclude` or `-` takes away.
    pub excluded: Line,
    /// It has parts that only Ruby could work out.
    pub is_open: bool,
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("it is a valid pattern")
}

static START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(Rake::TestTask|Rails::TestTask|Minitest::TestTask|RSpec::Core::RakeTask)\.(?:new|create)\b(?:[( ] *(?:[:"']{1,2}([\w:]*\w)|(\w+):\s))?"#,
    )
});
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?s)\b\w+\.(libs|pattern|test_files|test_globs|framework|test_prelude|ruby_opts|options|extra_args|rspec_opts|exclude_pattern)\s*(=|<<|\+=|\.\w+)(.*)",
    )
});
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"'([^']*)'|"((?:[^"\\]|\\.)*)"|%([wWqQ]?)(?:\[([^\]]*)\]|\(([^)]*)\)|\{([^}]*)\})|(\.exclude\b|\s-\s)|([A-Za-z_/]\w*)"#,
    )
});
/// These only make a list of the files that their patterns match.
const LISTING: &[&str] =
    &["FileList", "Rake", "Dir", "glob", "new", "sort", "to_a", "freeze", "uniq", "include"];

impl Value {
    fn of(code: &str) -> Self {
        let (mut value, mut excludes) = (Self::default(), false);
        for found in LITERAL.captures_iter(code) {
            if let Some(word) = found.get(8) {
                value.is_open |= !excludes && !LISTING.contains(&word.as_str());
                continue;
            }
            excludes |= found.get(7).is_some();
            let Some(text) = [1, 2, 4, 5, 6].into_iter().find_map(|group| found.get(group)) else {
                continue;
            };
            let is_list = found.get(3).is_some_and(|kind| kind.as_str().eq_ignore_ascii_case("w"));
            let text = text.as_str().replace("\\\"", "\"");
            let list = if excludes { &mut value.excluded } else { &mut value.texts };
            match () {
                () if text.contains("#{") => value.is_open = true,
                () if is_list => list.extend(text.split_whitespace().map(str::to_owned)),
                () => list.push(text),
            }
        }
        value
    }
}

impl Task {
    /// The attribute's value, where it starts as `default`. `None` if the block leaves it alone.
    pub fn get(&self, attribute: &str, default: &[&str]) -> Option<Value> {
        let mut found = None;
        for statement in self.statements.iter().filter(|one| one.attribute == attribute) {
            let value = found.get_or_insert_with(|| Value {
                texts: crate::runners::line(default),
                ..Value::default()
            });
            // What is replaced by something unknown may still be a part of it.
            if statement.replaces && !statement.value.is_open {
                *value = Value::default();
            }
            value.texts.extend(statement.value.texts.iter().cloned());
            value.excluded.extend(statement.value.excluded.iter().cloned());
            value.is_open |= statement.value.is_open;
        }
        found
    }
}

/// The variables that it sets for every task, as `NAME=value`.
pub fn variables(source: &str) -> Line {
    static SET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?m)^ENV\[['"](\w+)['"]\] *(\|\|)?= *['"]([^#'"\n]*)['"]\s*$"#)
    });
    let set = SET
        .captures_iter(source)
        .filter(|found| found.get(2).is_none() || std::env::var_os(&found[1]).is_none());
    set.map(|found| format!("{}={}", &found[1], &found[3])).collect()
}

/// Its statements without comments, each with its indent.
fn statements(source: &str) -> Vec<(usize, String)> {
    let (mut found, mut depth) = (Vec::<(usize, String)>::new(), 0isize);
    for line in source.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let code = line.split(" # ").next().unwrap_or(line).trim();
        match found.last_mut() {
            Some((_, last))
                if depth > 0
                    || code.starts_with('.')
                    || last.ends_with([',', '+', '-', '=', '.']) =>
            {
                last.extend([" ", code])
            }
            _ if code.is_empty() => {}
            _ => found.push((line.len() - line.trim_start().len(), code.to_owned())),
        }
        depth = 0.max(
            depth + code.matches(['(', '[']).count() as isize
                - code.matches([')', ']']).count() as isize,
        );
    }
    found
}

pub fn tasks(source: &str) -> Vec<Task> {
    let (lines, mut tasks, mut others) = (statements(source), Vec::new(), Vec::new());
    for (index, (indent, head)) in lines.iter().enumerate() {
        let block = || {
            let inside = lines[index + 1..].iter().take_while(|line| line.0 > *indent);
            [head.as_str()].into_iter().chain(inside.map(|line| line.1.as_str()))
        };
        if matches!(words(head).next(), Some("task" | "multitask")) {
            others.push(Vec::from_iter(block().flat_map(words).skip(1)));
        }
        let Some(start) = START.captures(head) else { continue };
        let kind = match &start[1] {
            "Minitest::TestTask" => Kind::Minitest,
            "RSpec::Core::RakeTask" => Kind::Rspec,
            _ => Kind::Rake,
        };
        // A name that is computed may be the usual one.
        let name = start
            .get(2)
            .or(start.get(3))
            .map(|name| name.as_str())
            .filter(|_| !head.contains("#{"));
        let name = name.unwrap_or(if kind == Kind::Rspec { "spec" } else { "test" });
        let statements = block().flat_map(|line| line.split(';')).filter_map(|text| {
            let found = STATEMENT.captures(text)?;
            Some(Statement {
                attribute: found[1].to_owned(),
                replaces: &found[2] == "=",
                value: Value::of(&found[3]),
            })
        });
        // A task can be given what it depends on with its name.
        others.push([name].into_iter().chain(words(&head[start.get_match().end()..])).collect());
        tasks.push(Task {
            kind,
            name: name.to_owned(),
            is_usual: true,
            statements: statements.collect(),
        });
    }
    // Each entry of `others` is the name of a task, and then the words of what it runs.
    let (mut usual, mut pending) = (FxHashSet::default(), vec!["default", "test", "spec"]);
    while let Some(name) = pending.pop() {
        if usual.insert(name) {
            pending.extend(others.iter().filter(|task| task.first() == Some(&name)).flatten());
        }
    }
    let is_usual = |task: &Task| words(&task.name).last().is_some_and(|name| usual.contains(name));
    if tasks.iter().any(is_usual) {
        tasks.iter_mut().for_each(|task| task.is_usual = is_usual(task));
    }
    tasks
}
