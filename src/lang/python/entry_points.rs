//! The scripts and the entry points that a project file lists.

use serde_json::{Value, json};

use crate::base::paths;
use crate::facts::Space;
use crate::link::{Entry, Linker, SourceFile};

const SCRIPT_GROUPS: [&str; 2] = ["console_scripts", "gui_scripts"];

/// Each is its group, its name and what it runs.
pub fn in_toml(file: &Value) -> Vec<Value> {
    let (project, poetry) = (&file["project"], &file["tool"]["poetry"]);
    let scripts = [&project["scripts"], &project["gui-scripts"], &poetry["scripts"]];
    let groups = [&project["entry-points"], &poetry["plugins"]].into_iter().flat_map(members);
    let tables = scripts.into_iter().map(|table| (SCRIPT_GROUPS[0], table)).chain(groups);
    let listed = tables.flat_map(|(group, table)| members(table).map(move |it| (group, it)));
    listed
        .filter_map(|(group, (name, target))| Some(entry(group, name, target.as_str()?)))
        .collect()
}

pub fn in_ini(sections: &Value) -> Vec<Value> {
    let lines = members(&sections["options.entry_points"]).flat_map(|(group, text)| {
        text.as_str().unwrap_or_default().lines().map(move |line| (group, line.split_once('=')))
    });
    lines
        .filter_map(|(group, line)| line.map(|(name, target)| entry(group, name, target)))
        .collect()
}

fn members(table: &Value) -> impl Iterator<Item = (&str, &Value)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Extras in brackets may follow the target.
fn entry(group: &str, name: &str, target: &str) -> Value {
    let target = target.split('[').next().unwrap_or(target);
    json!([group, name.trim(), target.replace(' ', "")])
}

/// Those whose module the file is.
pub fn of_file<'a>(linker: &mut Linker<'a>, file: &'a SourceFile) -> Vec<Entry<'a>> {
    let module = file.path.trim_end_matches(".py").trim_end_matches("/__init__");
    let mut entries = Vec::new();
    for folder in paths::ancestors(&file.path) {
        for name in ["pyproject.toml", "setup.cfg"] {
            let Some(project) = linker.reader.manifest(&paths::join(folder, name)) else {
                continue;
            };
            for listed in project["entry_points"].as_array().into_iter().flatten() {
                let [group, name, target] = [0, 1, 2].map(|it| listed[it].as_str().unwrap_or(""));
                let Some((named, _)) = target.split_once(':') else { continue };
                let is_own = named.rsplit('.').next() == Some(paths::file_name(module))
                    && format!("/{module}").ends_with(&format!("/{}", named.replace('.', "/")));
                if is_own {
                    entries.extend(served(linker, file, [group, name, target]));
                }
            }
        }
    }
    entries
}

fn served<'a>(
    linker: &mut Linker<'a>,
    file: &'a SourceFile,
    [group, name, target]: [&'a str; 3],
) -> Option<Entry<'a>> {
    let path: Vec<_> = target.split_once(':')?.1.split('.').collect();
    let own = linker.scope_member(file.root(), path[0], Space::Value);
    let found = linker.members_along(file, own, &path[1..]);
    let &handler = found.decls().first().filter(|it| it.is_in_graph())?;
    let (channel, address, symbol) = match SCRIPT_GROUPS.contains(&group) {
        true => ("script", name, format!("script {name}")),
        false => ("entry point", group, format!("entry point {group} {name}")),
    };
    Some(Entry { channel, address: address.to_owned(), symbol: Some(symbol), handler })
}
