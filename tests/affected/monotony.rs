//! Adding a test, a caller or a change never deselects a test.
//!
//! Random projects use the things that selection can only guess at: methods by name, computed
//! names, registries, loaders, fixtures and data files.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use crate::support::Repo;

const MODULES: usize = 5;
const PROJECTS: u64 = 12;

/// How a language writes a project. `#` is the number of a module, `@` that of the one that is
/// used, `$` a number that an edit changes, and `%` the code of a use.
struct Dialect {
    settings: &'static [(&'static str, &'static str)],
    module: (&'static str, &'static str),
    caller: &'static str,
    test: (&'static str, &'static str),
    uses: &'static [&'static str],
}

const PYTHON: Dialect = Dialect {
    settings: &[
        ("pytest.ini", "[pytest]\n"),
        ("shop/__init__.py", ""),
        (
            "shop/hooks.py",
            "ALL = []\n\ndef hook(function):\n    ALL.append(function)\n    return function\n",
        ),
        (
            "conftest.py",
            "import pytest\nfrom shop import m0\n\n@pytest.fixture\ndef till():\n    return m0.Till0()\n",
        ),
    ],
    module: (
        "shop/m#.py",
        "from shop.hooks import hook\n\nRATE = $\n\ndef plain#():\n    return $ + RATE\n\n@hook\ndef hooked#():\n    return $\n\n\
         class Till#:\n    def total(self):\n        return $\n\n    def on_save(self):\n        return $\n\n    \
         def __shop_total__(self):\n        return $\n\n    def emit(self, event):\n        return getattr(self, 'on_' + event)()\n",
    ),
    caller: "\ndef caller#(thing, till):\n    %\n",
    test: ("test_#.py", "def test_one(thing):\n    %\n\ndef test_two(till):\n    %\n"),
    uses: &[
        "from shop.m@ import plain@; plain@()",
        "from shop.m@ import hooked@; hooked@()",
        "from shop.m@ import Till@; Till@()",
        "from shop.m@ import Till@; Till@().total()",
        "from shop.m@ import Till@; Till@().emit('save')",
        "from shop.m@ import Till@; Till@().on_save()",
        "from shop import m@; m@.caller@(1, 2)",
        "from shop import m@; print(m@)",
        "from shop.hooks import ALL; [each() for each in ALL]",
        "import importlib; importlib.import_module(thing).plain@()",
        "import importlib; importlib.import_module('shop.m@')",
        "thing.total()",
        "thing.__shop_total__()",
        "open('data/d@.txt')",
        "open(f'data/{thing}.txt')",
    ],
};

const JAVASCRIPT: Dialect = Dialect {
    settings: &[
        ("package.json", r#"{ "type": "module", "scripts": { "test": "node --test" } }"#),
        (
            "shop/hooks.js",
            "export const all = [];\nexport function hook(run) { all.push(run); return run; }\n",
        ),
    ],
    module: (
        "shop/m#.js",
        "import { hook } from './hooks.js';\nexport const rate = $;\nexport function plain#() { return $ + rate; }\n\
         export const hooked# = hook(() => $);\nexport class Till# {\n  total() { return $; }\n  onSave() { return $; }\n  \
         toJSON() { return $; }\n  emit(event) { return this['on' + event](); }\n}\n",
    ),
    caller: "export async function caller#(thing) { % }\n",
    test: (
        "test/t#.test.js",
        "import test from 'node:test';\ntest('one', async (thing) => { % });\ntest('two', async (thing) => { % });\n",
    ),
    uses: &[
        "const { plain@ } = await import('../shop/m@.js'); plain@();",
        "const { hooked@ } = await import('../shop/m@.js'); hooked@();",
        "const { Till@ } = await import('../shop/m@.js'); new Till@();",
        "const { Till@ } = await import('../shop/m@.js'); new Till@().total();",
        "const { Till@ } = await import('../shop/m@.js'); new Till@().emit('Save');",
        "const { Till@ } = await import('../shop/m@.js'); new Till@().onSave();",
        "const { caller@ } = await import('../shop/m@.js'); caller@(1);",
        "const { all } = await import('../shop/hooks.js'); all.map((each) => each());",
        "require(thing).plain@();",
        "thing.total();",
        "readFileSync('data/d@.txt');",
    ],
};

#[derive(Clone)]
struct Project {
    dialect: &'static Dialect,
    /// The code of each module's caller, if it has one.
    callers: Vec<Option<String>>,
    tests: Vec<[String; 2]>,
    /// Each is a module and the place of a number in it. A place past the last is its data file.
    edits: BTreeSet<(usize, usize)>,
}

impl Project {
    fn random(dialect: &'static Dialect, random: &mut Rng) -> Self {
        let mut project = Self {
            dialect,
            callers: vec![None; MODULES],
            tests: Vec::new(),
            edits: BTreeSet::new(),
        };
        (0..2).for_each(|_| project.add_caller(random));
        (0..6).for_each(|_| project.add_test(random));
        (0..2).for_each(|_| project.add_edit(random));
        project
    }

    /// Mostly of what is edited, since only that can take a test's place.
    fn some_use(&self, random: &mut Rng) -> String {
        let edited = random.choice(&self.edits).filter(|_| random.bool()).map(|edit| edit.0);
        let module = edited.unwrap_or_else(|| random.usize(..MODULES));
        random.choice(self.dialect.uses).unwrap().replace('@', &module.to_string())
    }

    fn add_caller(&mut self, random: &mut Rng) {
        let free: Vec<_> = (0..MODULES).filter(|&module| self.callers[module].is_none()).collect();
        if let Some(module) = random.choice(free) {
            self.callers[module] = Some(self.some_use(random));
        }
    }

    fn add_test(&mut self, random: &mut Rng) {
        let uses = [self.some_use(random), self.some_use(random)];
        self.tests.push(uses);
    }

    fn add_edit(&mut self, random: &mut Rng) {
        let places = self.dialect.module.1.matches('$').count();
        self.edits.insert((random.usize(..MODULES), random.usize(..=places)));
    }

    fn files(&self, is_edited: bool) -> BTreeMap<String, String> {
        let Dialect { settings, module, caller, test, .. } = self.dialect;
        let mut files: BTreeMap<_, _> =
            settings.iter().map(|it| (it.0.to_owned(), it.1.to_owned())).collect();
        for (index, used) in self.callers.iter().enumerate() {
            let value =
                |place| if is_edited && self.edits.contains(&(index, place)) { "2" } else { "1" };
            let pieces: Vec<_> = module.1.split('$').collect();
            let last = pieces.len() - 1;
            let mut code: String =
                (0..last).flat_map(|place| [pieces[place], value(place)]).collect();
            code += pieces[last];
            code.extend(used.iter().map(|used| caller.replace('%', used)));
            let number = index.to_string();
            files.insert(module.0.replace('#', &number), code.replace('#', &number));
            files.insert(format!("data/d{index}.txt"), value(last).to_owned());
        }
        for (index, [one, two]) in self.tests.iter().enumerate() {
            let code = test.1.replacen('%', one, 1).replacen('%', two, 1);
            files.insert(test.0.replace('#', &index.to_string()), code);
        }
        files
    }

    /// Each selected file with each of its selected cases.
    fn selection(&self, repo: &Repo) -> BTreeSet<(String, &'static str)> {
        for is_edited in [false, true] {
            let files = self.files(is_edited);
            repo.commit(&Vec::from_iter(files.iter().map(|it| (it.0.as_str(), it.1.as_str()))));
        }
        let (answer, mut selected) = (repo.json(&["affected", "HEAD~1..HEAD"]), BTreeSet::new());
        for test in answer["tests"].as_array().unwrap() {
            let has = |case: &&str| {
                test["cases"].as_array().is_none_or(|all| all.contains(&(*case).into()))
            };
            let path = test["path"].as_str().unwrap();
            selected.extend(
                ["test_one", "test_two"].into_iter().filter(has).map(|it| (path.to_owned(), it)),
            );
        }
        selected
    }
}

fn check(dialect: &'static Dialect) {
    let (mut selected, mut all) = (0, 0);
    for seed in 0..PROJECTS {
        let (random, repo) = (&mut Rng::with_seed(seed), Repo::new());
        let mut project = Project::random(dialect, random);
        let mut before = project.selection(&repo);
        let additions: [fn(&mut Project, &mut Rng); 3] =
            [Project::add_test, Project::add_caller, Project::add_edit];
        for (step, add) in additions.iter().cycle().take(6).enumerate() {
            add(&mut project, random);
            let after = project.selection(&repo);
            let lost: Vec<_> = before.difference(&after).collect();
            assert!(
                lost.is_empty(),
                "seed {seed}, step {step}: {lost:?} in {:#?}",
                project.files(true)
            );
            (selected, all) = (selected + after.len(), all + 2 * project.tests.len());
            before = after;
        }
    }
    assert!((all / 10..all * 3 / 4).contains(&selected), "{selected} of {all} tells little");
}

#[test]
fn nothing_that_is_added_deselects_a_test_in_python() {
    check(&PYTHON);
}

#[test]
fn nothing_that_is_added_deselects_a_test_in_javascript() {
    check(&JAVASCRIPT);
}
