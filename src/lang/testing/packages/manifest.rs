//! A manifest, sorted by what each field can do to a test.

use std::collections::BTreeSet;

use serde_json::Value;

use super::is_listed;

/// The words in the name of a group of dependencies, or of a task, that tests have no part in.
const ASIDE_WORDS: &str = "doc docs documentation lint linting linter linters fmt formatting style \
    typing types typecheck typechecking mypy pyright flake8 ruff black isort pylint spelling \
    precommit commit release publish changelog";
const TEST_WORDS: &str = "*test* spec e2e integration unit ci all";

#[derive(Default)]
pub struct Manifest {
    /// That of its project.
    pub folder: String,
    pub name: String,
    pub dependencies: BTreeSet<Dependency>,
    /// A lockfile of its project says what the dependencies come to.
    pub is_locked: bool,
    /// Other folders, whose code runs with these dependencies when this project uses it.
    pub borrowed: Vec<String>,
    /// What a program can ask about itself, such as its version.
    pub metadata: Value,
    /// How to start the application, which matters to the tests that visit it.
    pub servers: Value,
    /// All else that is not known to be without effect.
    pub settings: Value,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Dependency {
    /// That of the project which gets it. A workspace declares some for its members.
    pub folder: String,
    pub name: String,
    pub usage: Usage,
    /// All that is asked of it, and where that stands.
    pub wanted: String,
}

/// What the place of its declaration says of a dependency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Usage {
    /// It is for linting, documentation or releases.
    Aside,
    /// Nothing but an import can load it.
    Imported,
    Plain,
    /// The build or the runner loads it.
    Loaded,
}

impl Usage {
    pub fn of_group(name: &str) -> Self {
        let name = name.to_lowercase();
        let has = |list| name.split(|it: char| !it.is_alphanumeric()).any(|it| is_listed(list, it));
        if has(ASIDE_WORDS) && !has(TEST_WORDS) { Self::Aside } else { Self::Plain }
    }
}

impl Manifest {
    pub fn new(folder: &str) -> Self {
        Self { folder: folder.to_owned(), ..Self::default() }
    }

    pub fn add(&mut self, name: &str, usage: Usage, wanted: String) {
        let (folder, name) = (self.folder.clone(), name.to_owned());
        self.dependencies.insert(Dependency { folder, name, usage, wanted });
    }

    pub(super) fn usage_of(&self, name: &str) -> Option<Usage> {
        self.dependencies.iter().filter(|it| it.name == name).map(|it| it.usage).max()
    }
}

/// Those of an object. Any other value has none.
pub fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Takes the listed members out of the object at `path`, and gives them as an object.
pub fn remove(root: &mut Value, path: &[&str], list: &str) -> Value {
    remove_where(root, path, &|key| is_listed(list, key))
}

/// An object that this leaves empty goes too, as if it had never been written.
pub fn remove_where(root: &mut Value, path: &[&str], is_meant: &dyn Fn(&str) -> bool) -> Value {
    let Some(object) = root.as_object_mut() else { return Value::Null };
    let Some((&first, rest)) = path.split_first() else {
        let (removed, kept): (serde_json::Map<_, _>, _) =
            std::mem::take(object).into_iter().partition(|(key, _)| is_meant(key));
        *object = kept;
        return if removed.is_empty() { Value::Null } else { removed.into() };
    };
    let Some(inner) = object.get_mut(first) else { return Value::Null };
    let removed = remove_where(inner, rest, is_meant);
    if !removed.is_null() && members(inner).next().is_none() {
        object.shift_remove(first);
    }
    removed
}
