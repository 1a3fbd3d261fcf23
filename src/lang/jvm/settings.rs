//! Spring's `application.properties` and `application.yml`, whose values stand in paths as `${key}`.

use serde_json::{Map, Value};

use crate::base::paths;
use crate::facts::HOLE;
use crate::lang::{ManifestFormat, formats};
use crate::link::{Reader, SourceFile};

/// The first has the last word.
const FILE_NAMES: [&str; 3] = ["application.properties", "application.yml", "application.yaml"];
const FOLDERS: [&str; 3] = ["src/main/resources/config", "src/main/resources", "."];
/// A value without a slash is kept only if its key has one of these.
const PATH_WORDS: [&str; 4] = ["path", "prefix", "base", "version"];

pub static MANIFESTS: ManifestFormat = ManifestFormat {
    accepts: |name| FILE_NAMES.contains(&name),
    reduce: |name, text| Ok(Some(read(name, text)).filter(|it| !it.is_empty()).map(Value::Object)),
    name_field: None,
    provides: |_| None,
};

/// What may be a part of a path, by its dotted key.
fn read(file_name: &str, text: &str) -> Map<String, Value> {
    let mut settings = Map::new();
    if file_name.ends_with(".properties") {
        let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '!']));
        for (key, value) in lines.filter_map(|line| line.split_once(['=', ':'])) {
            settings.insert(key.trim().to_owned(), value.trim().into());
        }
    } else {
        // A build may fill in parts of the file, which is no YAML until then.
        flatten("", formats::yaml(text).unwrap_or_default(), &mut settings);
    }
    settings.retain(|key, value| {
        let key = key.to_lowercase();
        value.as_str().is_some_and(|value| {
            !value.contains(HOLE)
                && (value.contains('/') || PATH_WORDS.iter().any(|word| key.contains(word)))
        })
    });
    settings
}

fn flatten(key: &str, value: Value, settings: &mut Map<String, Value>) {
    let Value::Object(members) = value else {
        settings.insert(key.trim_start_matches('.').to_owned(), value);
        return;
    };
    for (name, member) in members {
        flatten(&format!("{key}.{name}"), member, settings);
    }
}

/// See [`crate::link::Frameworks::with_settings`].
pub fn fill_in(reader: &mut Reader, file: &SourceFile, text: &str) -> Option<String> {
    // A value may name further settings, or a variable of the environment with a default.
    let filled = fill_once(reader, file, text)?;
    Some(fill_once(reader, file, &filled).unwrap_or(filled))
}

fn fill_once(reader: &mut Reader, file: &SourceFile, mut text: &str) -> Option<String> {
    let mut filled = None::<String>;
    while let Some((before, rest)) = text.split_once("${")
        && let Some(end) = closing_brace(rest)
    {
        let (key, default) = match rest[..end].split_once(':') {
            Some((key, default)) => (key, Some(default)),
            None => (&rest[..end], None),
        };
        let filled = filled.get_or_insert_default();
        // Kotlin escapes the sign.
        filled.push_str(before.trim_end_matches('\\'));
        match value_of(reader, file, key).or(default) {
            Some(value) => filled.push_str(value),
            None => filled.push_str(&format!("{HOLE}{}{HOLE}", key.replace(HOLE, ""))),
        }
        text = &rest[end + 1..];
    }
    Some(filled? + text)
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1_usize;
    text.find(|letter| {
        depth = depth + usize::from(letter == '{') - usize::from(letter == '}');
        depth == 0
    })
}

/// That of the nearest project around the file that has the key.
fn value_of<'a>(reader: &mut Reader<'a>, file: &SourceFile, key: &str) -> Option<&'a str> {
    let folders = paths::ancestors(&file.path)
        .flat_map(|project| FOLDERS.map(|folder| paths::join(project, folder)));
    let mut files = folders.flat_map(|folder| FILE_NAMES.map(|name| paths::join(&folder, name)));
    files.find_map(|path| reader.manifest(&path)?[key].as_str())
}
