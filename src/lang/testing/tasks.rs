//! The commands for tests in a project's task runner: make, just, tox and their like.

use std::collections::BTreeSet;

use regex::Regex;
use serde_json::Value;

use super::Tree;
use crate::base::paths;
use crate::lang::formats;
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
    let recipes = RECIPE_FILES
        .iter()
        .filter_map(|name| Some(Scripts::of_recipes(&with_includes(read(name)?, &read), folder)));
    let tables = TABLES.iter().filter_map(|(name, tables)| {
        let parse = if name.ends_with(".json") { formats::json } else { formats::toml };
        let root = parse(read(name)?).ok()?;
        let tasks = tables.iter().filter_map(|table| root.pointer(table)?.as_object()).flatten();
        let texts =
            tasks.map(|(name, task)| (name.clone(), without_placeholders(&command_of(task))));
        Some(Scripts { folder: folder.to_owned(), texts: texts.collect() })
    });
    let tox = std::iter::once_with(|| tox(read("tox.ini")?, folder)).flatten();
    let steps_of = |mut scripts: Scripts| {
        add_shell_scripts(&mut scripts, &read);
        let runs = scripts.of_tests().into_iter().flat_map(|name| {
            scripts.runs(name, is_runner).into_iter().map(move |run| (name.to_owned(), run.step))
        });
        let mut steps: Vec<_> = runs.filter(|(_, step)| !is_expanded(&step.folder)).collect();
        steps.iter_mut().for_each(|(_, step)| {
            step.environment =
                step.environment.iter().filter_map(|variable| known_part(variable)).collect()
        });
        steps
    };
    recipes
        .chain(tables)
        .chain(tox)
        .map(steps_of)
        .find(|steps| !steps.is_empty())
        .unwrap_or_default()
}

fn with_includes<'t>(makefile: &'t str, read: &dyn Fn(&str) -> Option<&'t str>) -> String {
    let text_of = |line: &'t str| {
        line.trim_start_matches('-')
            .strip_prefix("include ")
            .and_then(|name| read(name.trim()))
            .unwrap_or(line)
    };
    makefile.lines().map(text_of).collect::<Vec<_>>().join("\n")
}

/// Takes in the shell scripts that the tasks call, if they only run one command after another.
fn add_shell_scripts<'t>(scripts: &mut Scripts, read: &dyn Fn(&str) -> Option<&'t str>) {
    let words = scripts.texts.iter().flat_map(|script| script.1.split_whitespace());
    let names: BTreeSet<_> = words
        .filter(|word| word.ends_with(".sh") && word.contains("test"))
        .map(str::to_owned)
        .collect();
    for (name, text) in names.into_iter().filter_map(|name| read(&name).map(|text| (name, text))) {
        let lines = || text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
        if !lines().any(|line| {
            line.ends_with('{')
                || ["if ", "for ", "case ", "while "].iter().any(|word| line.starts_with(word))
        }) {
            let text = lines().collect::<Vec<_>>().join("\n").replace("\\\n", " ");
            scripts.texts.push((
                name,
                text.replace("\"$@\"", "")
                    .replace("$@", "")
                    .replace("$PWD", ".")
                    .replace("$(pwd)", "."),
            ));
        }
    }
}

/// `PATHS=src:$PATHS` still says `src`.
fn known_part(variable: &str) -> Option<String> {
    let (name, value) = variable.split_once('=')?;
    let known: Vec<_> = value.split(':').filter(|part| !is_expanded(part)).collect();
    let is_list = name.ends_with("PATH") && name != "PATH" && !known.is_empty();
    (is_list || !is_expanded(value)).then(|| format!("{name}={}", known.join(":")))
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

/// `tox` runs the usual environment, and those of its list that have commands of their own.
fn tox(text: &str, folder: &str) -> Option<Scripts> {
    let root = formats::ini(text).ok()?;
    let listed = root["tox"]["envlist"].as_str().or(root["tox"]["env_list"].as_str()).unwrap_or("");
    let own = listed.split([',', ' ', '\n']).map(|name| format!("testenv:{name}"));
    let names: Vec<_> = ["testenv".to_owned()]
        .into_iter()
        .chain(own)
        .filter(|name| root[name]["commands"].is_string())
        .collect();
    let script = |name: &String| {
        let value = |keys: [&str; 2]| {
            let mut sections = [&root[name], &root["testenv"]].into_iter();
            without_placeholders(
                sections
                    .find_map(|section| keys.iter().find_map(|key| section[key].as_str()))
                    .unwrap_or(""),
            )
        };
        let variables = value(["setenv", "set_env"]);
        // A variable with a colon before it is for some of the environments.
        let variables = variables
            .lines()
            .filter_map(|line| line.split_once('='))
            .filter(|(name, _)| !name.contains(':'));
        let mut script: String = variables.map(|(name, value)| export(name, value)).collect();
        script += &format!("cd ./{}\n", value(["changedir", "change_dir"]));
        (format!("./{name}"), script + &value(["commands"; 2]).replace("\\\n", " "))
    };
    let mut texts: Vec<_> = names.iter().map(script).collect();
    texts.push(("test".to_owned(), texts.iter().map(|script| format!("{}\n", script.0)).collect()));
    Some(Scripts { folder: folder.to_owned(), texts })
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
