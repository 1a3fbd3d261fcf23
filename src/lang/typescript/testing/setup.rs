//! The set-up files and the aliases that any settings in a folder name, under whatever condition.

use regex::Regex;

use super::evaluate::GRAMMAR;
use crate::base::paths;
use crate::lang::formats;
use crate::lang::testing::literals::Written;
use crate::lang::testing::{Tree, files};
use crate::runners::Runner;

pub const EXTENSIONS: &[&str] = &["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts"];
/// The keys whose files the runner loads, or calls into, around every test.
pub const SETUP_KEYS: &[&str] = &[
    "setupFiles",
    "setupFilesAfterEnv",
    "globalSetup",
    "globalTeardown",
    "testEnvironment",
    "environment",
    "snapshotSerializers",
    "snapshotResolver",
    "transform",
    "resolver",
    "preset",
    "runner",
    "require",
    "file",
    "import",
];

/// What the settings files of one folder say.
#[derive(Default)]
pub struct Config {
    /// The settings that are themselves code, and the files that they name for set-up.
    pub setup: Vec<String>,
    /// A pattern for a specifier, and the path from the root that replaces it.
    pub mappers: Vec<(Regex, String)>,
    /// The modules that markup is compiled to call.
    pub markup_sources: Vec<String>,
}

/// The runner that a file of this name configures.
pub fn runner_of(name: &str) -> Option<Runner> {
    let is_config = |tool: &str| {
        name.strip_prefix(tool).is_some_and(|rest| {
            rest.starts_with(['.', '-'])
                && ["config.", "workspace.", "projects.", ".json"]
                    .iter()
                    .any(|part| rest.contains(part))
        })
    };
    match () {
        () if is_config("vitest") || is_config("vite") => Some(Runner::Vitest),
        () if is_config("jest") => Some(Runner::Jest),
        () if is_config("playwright") => Some(Runner::Playwright),
        () if is_config("cypress") && !name.ends_with(".json") => Some(Runner::Cypress),
        () if name.starts_with(".mocharc") => Some(Runner::Mocha),
        () => None,
    }
}

pub fn is_config(name: &str) -> bool {
    name == "package.json"
        || runner_of(name).is_some()
        || (name.starts_with("tsconfig") && name.ends_with(".json"))
}

/// The file that a path means, with or without its extension.
pub fn resolve(tree: &dyn Tree, path: &str) -> Option<String> {
    let stems =
        [path.to_owned(), path.trim_end_matches(".js").to_owned(), paths::join(path, "index")];
    // The paths that start with a stem lie together, so one search does for all extensions.
    stems.iter().find_map(|stem| {
        let rest = &tree.paths()[tree.paths().partition_point(|known| known < stem)..];
        let endings = rest.iter().map_while(|known| known.strip_prefix(stem.as_str()));
        let endings = endings.take_while(|ending| *ending < "/");
        let best =
            endings.filter_map(|ending| EXTENSIONS.iter().position(|it| *it == ending)).min();
        Some([stem, EXTENSIONS[best?]].concat())
    })
}

impl Config {
    pub fn add(&mut self, tree: &dyn Tree, path: &str) {
        let (folder, name) = (paths::folder(path), paths::file_name(path));
        let Some(text) = tree.read(path) else { return };
        let all = match files::extension(name) {
            "json" | "jsonc" => Written::of_data(formats::json(text).unwrap_or_default()),
            "yml" | "yaml" => Written::of_data(formats::yaml(text).unwrap_or_default()),
            _ => Written::of_code(&GRAMMAR, text),
        };
        let values = |wanted: &'static [&str]| {
            all.entries().filter(move |entry| wanted.contains(&entry.0)).map(|entry| entry.1)
        };
        for source in values(&["jsxImportSource", "importSource"]).flat_map(Written::strings) {
            self.markup_sources.push(if source.starts_with('.') {
                paths::join(folder, source)
            } else {
                source.to_owned()
            });
        }
        let sections: Vec<&Written> = match runner_of(name) {
            // Those that drive a browser see their whole project anyway.
            Some(runner) if runner.drives_browser() => Vec::new(),
            Some(_) => {
                self.setup.push(path.to_owned());
                vec![&all]
            }
            None if name == "package.json" => {
                if text.contains("react-scripts") {
                    self.setup.extend(resolve(tree, &paths::join(folder, "src/setupTests")));
                }
                values(&["jest", "mocha"]).collect()
            }
            None => Vec::new(),
        };
        for section in sections {
            self.add_section(tree, folder, section);
        }
    }

    fn add_section(&mut self, tree: &dyn Tree, folder: &str, section: &Written) {
        let root = section.entries().find(|entry| matches!(entry.0, "rootDir" | "root"));
        let root =
            paths::join(folder, root.and_then(|entry| entry.1.strings().next()).unwrap_or(""));
        let place = |written: &str| match written.strip_prefix("<rootDir>") {
            Some(rest) => paths::join(&root, rest),
            None => paths::join(folder, written.rsplit('}').next().unwrap_or(written)),
        };
        // `resolve(__dirname, "a", "b")` is one path, and a list has one for each item.
        let places = |value: &Written| -> Vec<String> {
            let parts: Vec<_> = value.strings().collect();
            match value {
                Written::List(_) | Written::Table(_) => parts.into_iter().map(place).collect(),
                _ => Vec::from_iter((!parts.is_empty()).then(|| place(&parts.join("/")))),
            }
        };
        for (key, written) in section.entries() {
            if SETUP_KEYS.contains(&key) {
                let found: Vec<_> =
                    places(written).iter().filter_map(|path| resolve(tree, path)).collect();
                // A list that is built elsewhere in the file may hold any path that the file names.
                if found.is_empty() && key.starts_with("setupFiles") {
                    self.setup
                        .extend(section.strings().filter_map(|text| resolve(tree, &place(text))));
                }
                self.setup.extend(found);
            } else if key == "moduleNameMapper" {
                for (pattern, targets) in written.entries() {
                    self.add_mapper(&format!("^.*?(?:{pattern}).*$"), places(targets));
                }
            } else if key == "alias" && matches!(written, Written::List(_)) {
                let fields = |item| Written::get(item, "find").zip(item.get("replacement"));
                for (find, replacement) in written.all().filter_map(fields) {
                    let targets = places(replacement);
                    match find {
                        Written::Text(prefix) => self.add_prefix(prefix, targets),
                        Written::Pattern(pattern) => {
                            // `join` drops the slash that the rest of the specifier follows.
                            let slash = if pattern.ends_with('/') { "/" } else { "" };
                            let targets = targets.into_iter().map(|target| target + slash);
                            self.add_mapper(pattern, targets.collect());
                        }
                        _ => {}
                    }
                }
            } else if key == "alias" {
                written
                    .entries()
                    .for_each(|(prefix, target)| self.add_prefix(prefix, places(target)));
            }
        }
    }

    fn add_prefix(&mut self, prefix: &str, targets: Vec<String>) {
        let pattern = format!("^{}(/.*)?$", regex::escape(prefix.trim_end_matches('/')));
        self.add_mapper(&pattern, targets.into_iter().map(|target| target + "$1").collect());
    }

    fn add_mapper(&mut self, pattern: &str, targets: Vec<String>) {
        let Ok(pattern) = Regex::new(&pattern.replace("\\/", "/")) else { return };
        for mut target in targets {
            // The regex crate would read `$1a` as a group of that name.
            for group in 1..=9 {
                target = target.replace(&format!("${group}"), &format!("${{{group}}}"));
            }
            self.mappers.push((pattern.clone(), target));
        }
    }
}
