//! Small projects, drawn from so few names that most edits change what some other file means:
//! return types, base classes and fields are declared far from their users.
//!
//! Each language lists its [`Kind`]s of file as templates. A [`World`] is one tree of such files.

pub mod applications;
pub mod cpp;
pub mod csharp;
pub mod go;
pub mod java;
pub mod kotlin;
pub mod python;
pub mod ruby;
pub mod rust;
mod settings;
pub mod typescript;

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::support::Repo;

/// In a template `$T` is a type, `$m` and `$l` are methods, `$f` is a function, `$v` a field, `$p` a
/// module and `$n` a namespace. The second letter repeats the last choice: `$U` is the last `$T`.
const CHOICES: &[(char, char, &[&str])] = &[
    ('T', 'U', &["Ash", "Birch", "Cedar"]),
    ('m', 'M', &["Grow", "Fall"]),
    ('l', 'L', &["bloom", "wilt"]),
    ('f', 'F', &["Make", "Find"]),
    ('v', 'V', &["left", "right"]),
    ('p', 'P', &["one", "two", "three"]),
    ('n', 'N', &["North", "South"]),
];

pub struct Kind {
    paths: &'static [&'static str],
    /// A file starts with one of these.
    headers: &'static [&'static str],
    items: &'static [&'static str],
    form: Form,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// There are several from the start, each with several items.
    Source,
    /// There is one from the start. It holds one item.
    Project,
    /// It comes later, if at all, and holds one item.
    Settings,
}

#[derive(Clone)]
struct File {
    kind: &'static Kind,
    header: String,
    items: Vec<String>,
}

#[derive(Clone)]
pub struct World {
    kinds: Vec<&'static Kind>,
    files: BTreeMap<String, File>,
}

impl World {
    pub fn new(languages: &[&'static [Kind]], random: &mut Rng) -> Self {
        let kinds: Vec<_> = languages.iter().copied().flatten().chain(settings::KINDS).collect();
        let mut world = Self { kinds: kinds.clone(), files: BTreeMap::new() };
        for kind in kinds {
            let count = match kind.form {
                Form::Source => 9,
                Form::Project => 1,
                Form::Settings => 0,
            };
            (0..count).for_each(|_| world.add_file(kind, random));
        }
        world
    }

    pub fn mutate(&mut self, random: &mut Rng) {
        if self.files.is_empty() || random.u8(..6) == 0 {
            let kind = *random.choice(&self.kinds).unwrap();
            return self.add_file(kind, random);
        }
        let mut path = random.choice(self.files.keys()).unwrap().clone();
        let mut file = self.files.remove(&path).unwrap();
        let (kind, position) = (file.kind, random.usize(..file.items.len()));
        match random.u8(..12) {
            0 => return,
            1 => path = draw(kind.paths, random),
            2 => file.header = format!("\n{}", draw(kind.headers, random)),
            3 => rename_once(&mut file.header, random),
            4 => random.shuffle(&mut file.items),
            5 if file.items.len() > 1 => drop(file.items.remove(position)),
            6 if kind.form == Form::Source => file.items.insert(position, draw(kind.items, random)),
            7 => file.items[position] = draw(kind.items, random),
            _ => rename_once(&mut file.items[position], random),
        }
        self.files.insert(path, file);
    }

    fn add_file(&mut self, kind: &'static Kind, random: &mut Rng) {
        let count = if kind.form == Form::Source { random.usize(2..9) } else { 1 };
        let items = (0..count).map(|_| draw(kind.items, random)).collect();
        let file = File { kind, header: draw(kind.headers, random), items };
        self.files.insert(draw(kind.paths, random), file);
    }

    pub fn text_of(&self, path: &str) -> Option<String> {
        self.files.get(path).map(|file| format!("{}\n{}\n", file.header, file.items.join("\n")))
    }

    pub fn write_to(&self, repo: &Repo) {
        repo.git(&["ls-files"])
            .lines()
            .filter(|path| !self.files.contains_key(*path))
            .for_each(|path| repo.delete(path));
        self.files.keys().for_each(|path| repo.write(path, self.text_of(path).unwrap()));
    }
}

/// Changes one name, such as a return type, a base class or a field's type.
fn rename_once(text: &mut String, random: &mut Rng) {
    let mut places = Vec::new();
    for &(.., names) in CHOICES {
        let found = names.iter().flat_map(|name| text.match_indices(name));
        places.extend(found.map(|(start, name)| (start..start + name.len(), names)));
    }
    if let Some((place, names)) = random.choice(places) {
        text.replace_range(place, random.choice(names).unwrap());
    }
}

/// One of the templates, filled in.
fn draw(templates: &[&str], random: &mut Rng) -> String {
    let mut parts = random.choice(templates).unwrap().split('$');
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
