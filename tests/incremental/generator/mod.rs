//! Small projects in five languages, drawn from so few names that most edits change what some
//! other file means: return types, base classes and fields are declared far from their users.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::support::Repo;

/// In a template `$T` is a type, `$m` a method, `$f` a function, `$v` a field and `$p` a module.
/// A capital letter repeats the last choice of its kind: `$U` is the last `$T`, `$P` the last `$p`.
const CHOICES: &[(char, char, &[&str])] = &[
    ('T', 'U', &["Ash", "Birch", "Cedar"]),
    ('m', 'M', &["Grow", "Fall"]),
    ('f', 'F', &["Make", "Find"]),
    ('v', 'V', &["left", "right"]),
    ('p', 'P', &["one", "two", "three"]),
];

struct Kind {
    paths: &'static [&'static str],
    header: &'static str,
    items: &'static [&'static str],
    /// A project file holds exactly one item.
    is_single: bool,
}

const KINDS: &[Kind] = &[
    Kind {
        paths: &["web/$p.ts", "web/$p.ts", "web/$p/index.ts", "web/$p.js"],
        header: "",
        items: &[
            "import { $T, $f } from '@/$p';",
            "import { $T } from './$p';",
            "import * as $p from './$p';",
            "export * from './$p';",
            "export * from '@/one'; export * from '@/two'; export * from '@/three'; export * from '@/two/index'; export * from 'kit';",
            "export { $T as $T } from '@/$p';",
            "export class $T { $v: $T; $m(): $T { return this.$v; } }",
            "export class $T extends $T { $m() { return super.$m().$v; } }",
            "export interface $T extends $T { $v: $T[]; $m(each: (item: $T) => void): void }",
            "export function $f() { return new $T(); }",
            "export const $f = (): $T => $f().$m();",
            "export default { $m() { return $f(); }, $v: $f() };",
            "import whole from './$p'; whole.$m().$m(); whole.$v.$m();",
            "function use(a: $T) { a.$m().$m(); a.$v.$m(); $f().$v.$m(); $p.$f().$m(); a.$m((b) => b.$m()); }",
        ],
        is_single: false,
    },
    Kind {
        paths: &["tsconfig.json", "web/tsconfig.json"],
        header: "",
        items: &[
            r#"{"compilerOptions":{"paths":{"@/*":["./web/*","./*"]}}}"#,
            r#"{"compilerOptions":{"paths":{"@/*":["./web/$p","./$p"]}}}"#,
            r#"{"extends":"../tsconfig.json"}"#,
            "{ broken",
        ],
        is_single: true,
    },
    Kind {
        paths: &["web/package.json"],
        header: "",
        items: &[r#"{"name":"kit","exports":"./$p.ts"}"#, r#"{"name":"other"}"#],
        is_single: true,
    },
    Kind {
        paths: &[
            "pkg/$p.py",
            "pkg/$p.py",
            "pkg/$p/__init__.py",
            "pkg/__init__.py",
            "src/pkg/$p.py",
            "conftest.py",
        ],
        header: "import pytest",
        items: &[
            "from pkg.$p import $T, $f",
            "from . import $p",
            "from .$p import *",
            "from pkg import $T",
            "__all__ = ['$T', '$f']",
            "class $T:\n    def __init__(self):\n        self.$v = $T()\n    def $m(self):\n        return self.$v",
            "class $T($T, $T):\n    $v: '$T'\n    def $m(self) -> '$T':\n        return super().$m()",
            "def $f():\n    return $T()",
            "@pytest.fixture\ndef $v():\n    yield $f()",
            "def test_it(a: $T, $v):\n    a.$m().$m(); a.$v.$m(); $f().$v.$m(); $p.$f().$m(); $V.$m()",
        ],
        is_single: false,
    },
    Kind {
        paths: &[
            "rs/src/lib.rs",
            "rs/src/lib.rs",
            "rs/src/$p.rs",
            "rs/src/$p.rs",
            "rs/src/$p/mod.rs",
            "rs/src/$p/$p.rs",
        ],
        header: "use crate::*;",
        items: &[
            "pub mod one; pub mod two;",
            "pub mod $p; pub use $P::*;",
            "#[path = \"$p.rs\"] pub mod $p;",
            "pub use crate::$p::{$T, $f};",
            "use super::*;",
            "use kit::$T as $T;",
            "pub struct $T { pub $v: Box<$T> }",
            "pub trait $T { fn $m(&self) -> $T { $f() } }",
            "impl $T { pub fn $m(&self) -> Option<$T> { None } }",
            "impl $T for $T {}",
            "impl $T for $T { fn $m(&self) -> $T { $f() } }",
            "impl<X: $T> $T for X {}",
            "impl Deref for $T { type Target = $T; }",
            "pub fn $f() -> $T { todo!() }",
            "macro_rules! $v { () => {} }",
            "fn run(a: $T) { a.$m()?.$m(); a.$v.$m(); $f().$m().$m(); $p::$f().$m(); $v!($f()); }",
        ],
        is_single: false,
    },
    Kind {
        paths: &["rs/Cargo.toml"],
        header: "[package]\nedition = '2021'",
        items: &["name = 'kit'", "name = 'other'", "name = 'kit'\n[lib]\npath = 'src/$p.rs'"],
        is_single: true,
    },
    Kind {
        paths: &["go/one/$p.go", "go/one/$p.go", "go/two/$p.go", "go/one/$p_test.go"],
        header: "package one\nimport other \"kit/two\"",
        items: &[
            "type $T struct { $v *$T }",
            "type $T struct { other.$T; $T }",
            "type $T interface { $m() $T }",
            "func (a *$T) $m() $T { return a.$v.$m() }",
            "func $f() []$T { return nil }",
            "func run(a $T) { a.$m().$m(); a.$v.$m(); for _, b := range other.$f() { b.$m() }; $f()[0].$m() }",
        ],
        is_single: false,
    },
    Kind {
        paths: &["go/go.mod"],
        header: "",
        items: &["module kit", "module kit", "module other"],
        is_single: true,
    },
    Kind {
        paths: &["java/one/$T.java", "java/two/$T.java", "more/one/$T.java"],
        header: "package $p;\nimport $p.*;",
        items: &[
            "class $T extends $T { $T $v; $T $m(int a) { return $v.$m(1).$m(\"\"); } }",
            "class $T implements $T { $T $m(String a) { return $m(2).$v.$m(this); } }",
            "interface $T extends $T { $T $m($T a); }",
            "class Use { void run($T a) { a.$m(1).$m(a); a.$v.$m(b -> b.$m(1)); new $T().$m(\"\"); } }",
        ],
        is_single: false,
    },
    Kind {
        paths: &[".gitattributes", "pkg/.gitattributes"],
        header: "",
        items: &["**/$p/** linguist-vendored", "$p.* linguist-vendored", "$p.* -linguist-vendored"],
        is_single: true,
    },
    Kind {
        paths: &[".revgraph.toml"],
        header: "",
        items: &["exclude = ['$p.*']", "max_file_size = 200", "", ""],
        is_single: true,
    },
];

#[derive(Clone)]
struct File {
    kind: usize,
    header: String,
    items: Vec<String>,
}

#[derive(Clone)]
pub struct World {
    files: BTreeMap<String, File>,
}

impl World {
    pub fn new(random: &mut Rng) -> Self {
        let mut world = Self { files: BTreeMap::new() };
        for (index, kind) in KINDS.iter().enumerate().take(KINDS.len() - 2) {
            (0..if kind.is_single { 1 } else { 9 }).for_each(|_| world.add_file(index, random));
        }
        world
    }

    pub fn mutate(&mut self, random: &mut Rng) {
        let path = random.choice(self.files.keys()).unwrap().clone();
        let mut file = self.files.remove(&path).unwrap();
        let (kind, position) = (&KINDS[file.kind], random.usize(..file.items.len()));
        let mut new_path = path;
        match random.u8(..12) {
            0 => return,
            1 => new_path = fill(random.choice(kind.paths).unwrap(), random),
            2 | 3 => self.add_file(random.usize(..KINDS.len()), random),
            4 => file.header = format!("\n{}", fill(kind.header, random)),
            5 => random.shuffle(&mut file.items),
            6 if file.items.len() > 1 => drop(file.items.remove(position)),
            7 if !kind.is_single => file.items.insert(position, item(kind, random)),
            8 => file.items[position] = item(kind, random),
            // One name changes, such as a return type, a base class or a field's type.
            _ => {
                let (.., names) = random.choice(CHOICES).unwrap();
                let (old, new) = (random.choice(*names).unwrap(), random.choice(*names).unwrap());
                let text = &mut file.items[position];
                let places: Vec<_> = text.match_indices(old).map(|(offset, _)| offset).collect();
                random
                    .choice(places)
                    .into_iter()
                    .for_each(|offset| text.replace_range(offset..offset + old.len(), new));
            }
        }
        self.files.insert(new_path, file);
    }

    fn add_file(&mut self, index: usize, random: &mut Rng) {
        let kind = &KINDS[index];
        let items = (0..if kind.is_single { 1 } else { random.usize(3..9) })
            .map(|_| item(kind, random))
            .collect();
        let file = File { kind: index, header: fill(kind.header, random), items };
        self.files.insert(fill(random.choice(kind.paths).unwrap(), random), file);
    }

    pub fn write_to(&self, repo: &Repo) {
        repo.git(&["ls-files"])
            .lines()
            .filter(|path| !self.files.contains_key(*path))
            .for_each(|path| repo.delete(path));
        for (path, file) in &self.files {
            repo.write(path, format!("{}\n{}\n", file.header, file.items.join("\n")));
        }
    }
}

fn item(kind: &Kind, random: &mut Rng) -> String {
    fill(random.choice(kind.items).unwrap(), random)
}

fn fill(template: &str, random: &mut Rng) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    let mut last = BTreeMap::new();
    for part in parts {
        let letter = part.chars().next().unwrap();
        let &(fresh, _, names) =
            CHOICES.iter().find(|choice| choice.0 == letter || choice.1 == letter).unwrap();
        if letter == fresh {
            last.insert(fresh, *random.choice(names).unwrap());
        }
        text.extend([last[&fresh], &part[1..]]);
    }
    text
}
