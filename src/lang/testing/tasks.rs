//! The commands for tests in a project's task runner: make, just, tox and their like.

use regex::Regex;
use serde_json::Value;

use super::{Tree, text};
use crate::lang::{parse_toml, paths};
use crate::runners::scripts::{Scripts, Step, is_expanded};

const RECIPE_FILES: &[&str] =
    &["GNUmakefile", "Makefile", "makefile", "justfile", "Justfile", ".justfile"];
/// Files, and the tables in them that map a name to a command.
const TABLES: &[(&str, &[&str])] = &[
    (
        "pyproject.toml",
        &[
            "/tool/poe/tasks",
            "/tool/pdm/scripts",
            "/tool/taskipy/tasks",
            "/tool/hatch/envs/default/scripts",
            "/tool/hatch/envs/test/scripts",
            "/tool/pixi/tasks",
        ],
    ),
    ("Pipfile", &["/scripts"]),
    ("composer.json", &["/scripts"]),
];

/// The steps that `is_runner` knows, each with its task's name, the usual task first. Only its
/// flags and variables are of use: what else a task does, such as installing, is not for revgraph.
pub fn test_steps(
    tree: &dyn Tree,
    folder: &str,
    is_runner: &dyn Fn(&Step) -> bool,
) -> Vec<(String, Step)> {
    let read = |name: &str| tree.read(&paths::join(folder, name));
    let recipes =
        RECIPE_FILES.iter().filter_map(|name| Some(Scripts::of_recipes(read(name)?, folder)));
    let tables = TABLES.iter().filter_map(|(name, tables)| {
        let root = if name.ends_with(".json") {
            text::json(read(name)?)
        } else {
            parse_toml(read(name)?).ok()
        }?;
        let tasks = tables.iter().filter_map(|table| root.pointer(table)?.as_object()).flatten();
        let texts =
            tasks.map(|(name, task)| (name.clone(), without_placeholders(&command_of(task))));
        Some(Scripts { folder: folder.to_owned(), texts: texts.collect() })
    });
    let tox = std::iter::once_with(|| tox(read("tox.ini")?, folder)).flatten();
    let steps_of = |scripts: Scripts| {
        let runs = scripts.of_tests().into_iter().flat_map(|name| {
            scripts.runs(name, is_runner).into_iter().map(move |run| (name.to_owned(), run.step))
        });
        let mut steps: Vec<_> = runs.filter(|(_, step)| !is_expanded(&step.folder)).collect();
        steps
            .iter_mut()
            .for_each(|(_, step)| step.environment.retain(|variable| !is_expanded(variable)));
        steps
    };
    recipes
        .chain(tables)
        .chain(tox)
        .map(steps_of)
        .find(|steps| !steps.is_empty())
        .unwrap_or_default()
}

fn command_of(task: &Value) -> String {
    match task {
        Value::String(text) => text.clone(),
        Value::Array(steps) => steps.iter().map(command_of).collect::<Vec<_>>().join("\n"),
        Value::Object(table) => {
            let variables = table.get("env").and_then(Value::as_object).into_iter().flatten();
            let exports = variables.filter_map(|(name, value)| Some(export(name, value.as_str()?)));
            let words = |value: &Value| match value.as_array() {
                Some(words) => shlex::try_join(words.iter().filter_map(Value::as_str)).ok(),
                None => value.as_str().map(str::to_owned),
            };
            exports.chain(table.get("cmd").or(table.get("shell")).and_then(words)).collect()
        }
        _ => String::new(),
    }
}

fn export(name: &str, value: &str) -> String {
    format!("export {}={}\n", name.trim(), shlex::try_quote(value.trim()).unwrap_or_default())
}

fn tox(text: &str, folder: &str) -> Option<Scripts> {
    let section = &text::ini(text)?["testenv"];
    let value = |names: [&str; 2]| {
        without_placeholders(names.iter().find_map(|name| section[name].as_str()).unwrap_or(""))
    };
    let mut script = String::new();
    for (name, value) in
        value(["setenv", "set_env"]).lines().filter_map(|line| line.split_once('='))
    {
        // A variable with a colon before it is for some of the environments.
        script.extend((!name.contains(':')).then(|| export(name, value)));
    }
    script += &format!("cd ./{}\n", value(["changedir", "change_dir"]));
    script += &value(["commands", "commands"]).replace("\\\n", " ");
    Some(Scripts { folder: folder.to_owned(), texts: vec![("test".to_owned(), script)] })
}

/// `{posargs:tests}` is `tests` when no arguments are given. What is not known becomes a variable.
fn without_placeholders(text: &str) -> String {
    static PLACEHOLDER: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"\{(\w+)(?::((?:[^{}]|\{\w+\})*))?\}").expect("it is a valid pattern")
    });
    let fill = |found: &regex::Captures| match &found[1] {
        "posargs" | "args" => {
            without_placeholders(found.get(2).map_or("", |default| default.as_str()))
        }
        "toxinidir" | "tox_root" | "root" => ".".to_owned(),
        "envpython" | "env_python" => "python".to_owned(),
        _ => "$_".to_owned(),
    };
    PLACEHOLDER.replace_all(text, fill).into_owned()
}
