//! Takes the fingerprint of all that decides the stored bytes, so that a changed extractor or
//! linker never reads the results of another.
//!
//! Everything in `src/` and `queries/` counts unless it is known not to, and so do the enabled
//! features and the versions of the crates that this code names. Comments, layout and unit tests
//! do not count. The result is the same on every platform, so that machines can share a cache.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use toml::{Table, Value};

const FOLDERS: [&str; 2] = ["src", "queries"];

/// The modules that only ask questions of a snapshot, or carry its bytes unchanged.
pub const IGNORED_MODULES: &[&str] = &[
    "base/error",
    "base/threads",
    "cli",
    "fuzzing",
    "git/lines",
    "git/log",
    "git/merge",
    "git/names",
    "git/pathspecs",
    "git/ranges",
    "git/renames",
    "graph",
    "install",
    "lib",
    "link/checks",
    "main",
    "project",
    "query",
    "remote",
    "render",
    "runners",
    "server",
    "snapshot/recordings",
];

/// A module of such a name, at any depth, holds conventions that only queries follow, or the
/// helpers of unit tests.
const IGNORED_NAMES: &[&str] = &["api", "testing"];

const IGNORED_CRATES: &[&str] = &["cpu-time", "libmimalloc-sys", "quick_cache", "rayon", "tracing"];

fn main() -> io::Result<()> {
    println!("cargo::rustc-check-cfg=cfg(fuzzing)");
    let variable = |name| env::var_os(name).unwrap_or_default();
    let root = PathBuf::from(variable("CARGO_MANIFEST_DIR"));
    // Cargo does not say which lockfile it follows. That of a program which depends on this crate
    // usually lies above the output.
    let locks = [&root, Path::new(&variable("OUT_DIR"))].map(nearest_lockfile);
    let locks: Vec<_> = locks.into_iter().flatten().collect();
    for input in FOLDERS.iter().chain(&["Cargo.toml"]).map(Path::new) {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for lock in &locks {
        println!("cargo::rerun-if-changed={}", lock.display());
    }
    let features = variable("CARGO_CFG_FEATURE");
    let fingerprint = fingerprint(&root, &locks, &features.to_string_lossy())?;
    println!("cargo::rustc-env=REVGRAPH_FINGERPRINT={fingerprint}");
    Ok(())
}

fn nearest_lockfile(folder: &Path) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join("Cargo.lock")).find(|path| path.is_file())
}

/// Sixteen hexadecimal digits. `features` are separated by commas.
pub fn fingerprint(root: &Path, locks: &[PathBuf], features: &str) -> io::Result<String> {
    let mut sources = Sources::default();
    for folder in FOLDERS {
        sources.add_folder(root, folder)?;
    }
    let manifest = read_toml(&root.join("Cargo.toml"))?;
    let mut settings = requirements(&manifest, &sources.identifiers);
    let direct: Vec<String> = settings.iter().map(|(name, _)| name.clone()).collect();
    // One that cannot be read is not the one that cargo follows.
    for lock in locks.iter().filter_map(|lock| read_toml(lock).ok()) {
        settings.extend(locked_versions(&lock, &direct));
    }
    let features = features.split(',').filter(|feature| !matches!(*feature, "" | "default"));
    settings.extend(features.map(|feature| ("feature".to_owned(), feature.to_owned())));
    // It decides what a letter is, and so where a word ends.
    settings.insert(("Unicode".to_owned(), format!("{:?}", char::UNICODE_VERSION)));

    let mut hasher = blake3::Hasher::new();
    for (name, text) in sources.texts.into_iter().chain(settings) {
        hasher.update(format!("{name} {}\n", text.len()).as_bytes()).update(text.as_bytes());
    }
    Ok(hasher.finalize().to_hex()[..16].to_owned())
}

#[derive(Default)]
struct Sources {
    /// What counts of each file, by its path.
    texts: BTreeMap<String, String>,
    identifiers: BTreeSet<String>,
    /// Those that are declared under `#[cfg(test)]`, as paths without an extension.
    test_modules: BTreeSet<String>,
}

impl Sources {
    fn add_folder(&mut self, root: &Path, folder: &str) -> io::Result<()> {
        let mut names = Vec::new();
        for entry in fs::read_dir(root.join(folder))? {
            names.push(entry?.file_name().to_string_lossy().into_owned());
        }
        // A module is read before those that it declares.
        names.sort_by_key(|name| (name != "mod.rs", !name.ends_with(".rs")));
        for name in names {
            let path = format!("{folder}/{name}");
            if name.starts_with('.') || self.is_ignored(path.trim_end_matches(".rs")) {
                continue;
            } else if root.join(&path).is_dir() {
                self.add_folder(root, &path)?;
            } else {
                // A checkout with CRLF line endings builds the same program.
                let text = String::from_utf8_lossy(&fs::read(root.join(&path))?).replace('\r', "");
                self.add_file(path, text);
            }
        }
        Ok(())
    }

    fn is_ignored(&self, module: &str) -> bool {
        module.strip_prefix("src/").is_some_and(|inner| {
            IGNORED_MODULES.contains(&inner)
                || inner.rsplit('/').next().is_some_and(|name| IGNORED_NAMES.contains(&name))
                || self.test_modules.contains(module)
        })
    }

    /// A prelude counts as it is, since in some languages comments declare types.
    fn add_file(&mut self, path: String, mut text: String) {
        if path.ends_with(".scm") {
            text = bare_patterns(&text);
        } else if let Some(module) = path.strip_suffix(".rs").filter(|_| path.starts_with("src/"))
            && let Ok(tokens) = text.parse()
        {
            text.clear();
            self.add_tokens(module.trim_end_matches("/mod"), tokens, &mut text);
        }
        self.texts.insert(path, text);
    }

    fn add_tokens(&mut self, module: &str, tokens: TokenStream, text: &mut String) {
        let tokens = Vec::from_iter(tokens);
        let mut rest = &tokens[..];
        while let [token, after @ ..] = rest {
            if let Some(after) = self.skip_inert(module, rest) {
                rest = after;
                continue;
            }
            rest = after;
            match token {
                TokenTree::Group(group) => {
                    text.push_str(&format!("{:?}( ", group.delimiter()));
                    self.add_tokens(module, group.stream(), text);
                    text.push(')');
                }
                TokenTree::Ident(name) => {
                    let name = name.to_string();
                    text.push_str(&name);
                    self.identifiers.insert(name);
                }
                TokenTree::Literal(literal) => text.push_str(&literal.to_string()),
                // A comma ends a list that is laid out over several lines, but also makes `(a,)`.
                TokenTree::Punct(_) if rest.is_empty() && is_mark(token, ',') => {
                    if tokens.iter().filter(|token| is_mark(token, ',')).count() > 1 {
                        continue;
                    }
                    text.push(',');
                }
                TokenTree::Punct(mark) => {
                    text.push(mark.as_char());
                    let ends_item = rest.first().is_some_and(|next| is_mark(next, ','));
                    if mark.spacing() == Spacing::Joint && !ends_item {
                        continue;
                    }
                }
            }
            text.push(' ');
        }
    }

    /// What follows the doc comment, or the item under `#[cfg(test)]`, that the tokens start with.
    fn skip_inert<'t>(&mut self, module: &str, tokens: &'t [TokenTree]) -> Option<&'t [TokenTree]> {
        let (attribute, rest) = match tokens {
            [hash, ..] if !is_mark(hash, '#') => return None,
            [_, TokenTree::Group(group), rest @ ..] => (group.stream().to_string(), rest),
            [_, bang, TokenTree::Group(group), rest @ ..] if is_mark(bang, '!') => {
                return group.stream().to_string().starts_with("doc =").then_some(rest);
            }
            _ => return None,
        };
        if attribute != "cfg (test)" {
            return attribute.starts_with("doc =").then_some(rest);
        }
        let is_word = |token: &TokenTree, word| matches!(token, TokenTree::Ident(it) if it == word);
        let start = rest.iter().position(|it| matches!(it, TokenTree::Ident(it) if it != "pub"))?;
        // Where a field, an arm or a statement ends is harder to tell, so those count.
        if !["fn", "impl", "mod", "use"].into_iter().any(|word| is_word(&rest[start], word)) {
            return None;
        }
        let is_body = |token: &TokenTree| {
            matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
                && !is_word(&rest[start], "use")
        };
        let end = rest.iter().position(|token| is_mark(token, ';') || is_body(token))?;
        if let Some([keyword, name, last]) = rest.get(start..=end)
            && is_word(keyword, "mod")
            && is_mark(last, ';')
        {
            self.test_modules.insert(format!("{module}/{name}"));
        }
        Some(&rest[end + 1..])
    }
}

fn is_mark(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(mark) if mark.as_char() == wanted)
}

/// Without comments and layout, as `syntax::parse_patterns` reads them: strings have no escapes.
fn bare_patterns(mut rest: &str) -> String {
    let mut bare = Vec::new();
    while !rest.is_empty() {
        let (code, tail) = rest.split_at(rest.find([';', '"']).unwrap_or(rest.len()));
        bare.extend(code.split_whitespace());
        let is_string = tail.starts_with('"');
        let end = tail.get(1..).and_then(|inner| inner.find(if is_string { '"' } else { '\n' }));
        let (piece, after) = tail.split_at(end.map_or(tail.len(), |end| end + 2));
        bare.extend(is_string.then_some(piece));
        rest = after;
    }
    bare.join(" ")
}

/// The version and features that the manifest asks of each crate that the code names. It pins the
/// grammars, so their versions are known whichever lockfile is followed.
fn requirements(manifest: &Table, identifiers: &BTreeSet<String>) -> BTreeSet<(String, String)> {
    let dependencies = manifest.get("dependencies").and_then(Value::as_table).into_iter().flatten();
    let named = dependencies.filter(|(name, _)| {
        identifiers.contains(&name.replace('-', "_")) && !IGNORED_CRATES.contains(&name.as_str())
    });
    let describe = |(name, wanted): (&String, &Value)| {
        let features = wanted.get("features").and_then(Value::as_array).into_iter().flatten();
        let words = [wanted.get("version").unwrap_or(wanted)].into_iter().chain(features);
        (name.clone(), Vec::from_iter(words.filter_map(Value::as_str)).join(" "))
    };
    named.map(describe).collect()
}

/// The versions of those crates and of their parts, such as `toml_parser` or `zstd-sys`.
fn locked_versions(lock: &Table, direct: &[String]) -> Vec<(String, String)> {
    fn text<'v>(package: &'v Value, key: &str) -> &'v str {
        package.get(key).and_then(Value::as_str).unwrap_or_default()
    }
    fn family(name: &str) -> Option<&str> {
        name.split(['-', '_']).next()
    }
    let packages = lock.get("package").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let mut pending =
        Vec::from_iter(packages.iter().filter(|package| text(package, "name") == "revgraph"));
    let mut found = Vec::new();
    while let Some(user) = pending.pop() {
        let entries = user.get("dependencies").and_then(Value::as_array).into_iter().flatten();
        for entry in entries.filter_map(Value::as_str) {
            // The version is there only if the lockfile has several.
            let mut words = entry.split(' ');
            let (name, version) = (words.next().unwrap_or_default(), words.next());
            let counts = match text(user, "name") {
                "revgraph" => direct.iter().any(|own| own == name),
                whole => family(whole) == family(name),
            };
            for package in packages.iter().filter(|it| counts && text(it, "name") == name) {
                let exact = [text(package, "version"), text(package, "source")];
                let entry = (name.to_owned(), exact.join(" "));
                if version.is_none_or(|version| version == exact[0]) && !found.contains(&entry) {
                    found.push(entry);
                    pending.push(package);
                }
            }
        }
    }
    found
}

fn read_toml(path: &Path) -> io::Result<Table> {
    fs::read_to_string(path)?.parse().map_err(io::Error::other)
}
