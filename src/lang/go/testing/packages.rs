//! `go.mod` and `go.sum`. Neither says which module needs which, and nothing loads one but an import.

use serde_json::Value;

use crate::base::paths;
use crate::lang::go::package_names::PACKAGE_NAMES;
use crate::lang::testing::Tree;
use crate::lang::testing::packages::{Imports, Manifest, Packages, Usage, Uses};

pub static PACKAGES: Packages = Packages {
    ecosystem: &super::ECOSYSTEM,
    manifest: read,
    lock: |_, _| None,
    locks: &[],
    loaded: "",
    idle: "github.com/golangci/* honnef.co/go/tools mvdan.cc/gofumpt github.com/goreleaser/*",
    uses: Uses::Imports(Imports {
        names: &PACKAGE_NAMES,
        modules: |module| vec![module.to_owned()],
        needs: NEEDS,
    }),
};

const NEEDS: &str = "\
    github.com/google/uuid github.com/google/go-cmp/* github.com/pkg/errors github.com/spf13/pflag:
    github.com/BurntSushi/toml gopkg.in/yaml.* golang.org/x/sys/* golang.org/x/sync/*:
    golang.org/x/text/* google.golang.org/protobuf/*:
    github.com/stretchr/testify/*: github.com/stretchr/* *go-spew *go-difflib *yaml*
    golang.org/x/*: golang.org/x/*";

fn read(tree: &dyn Tree, path: &str) -> Option<Manifest> {
    let folder = paths::folder(path);
    // The modules of a workspace get the highest version that any of them asks for.
    let mut manifest = Manifest::new(tree.nearest(path, &["go.work"]).unwrap_or(folder));
    match paths::file_name(path) {
        "go.mod" => module(&mut manifest, folder, tree.read(path)?)?,
        "go.sum" | "go.work.sum" => sums(&mut manifest, tree.read(path)?)?,
        _ => return None,
    }
    Some(manifest)
}

fn module(manifest: &mut Manifest, folder: &str, text: &str) -> Option<()> {
    let (mut block, mut settings) = (None, Vec::new());
    for line in text.lines().map(|line| line.split("//").next().unwrap_or(line)) {
        let own = line.split_whitespace().map(|word| word.trim_matches('"'));
        let words: Vec<_> = block.into_iter().chain(own).collect();
        match words[..] {
            [] => {}
            [_] if block.is_some() => {}
            [verb, "("] => block = Some(verb),
            [_, ")"] => block = None,
            ["retract" | "tool", ..] => {}
            ["replace", .., "=>", place] if place.starts_with('.') => {
                manifest.borrowed.push(paths::join(folder, place));
                settings.push(words.join(" "));
            }
            ["require" | "exclude", name, _] | ["replace", name, _, _, ..] => {
                manifest.add(name, Usage::Imported, words.join(" "))
            }
            _ => settings.push(words.join(" ")),
        }
    }
    manifest.settings = Value::from(settings);
    block.is_none().then_some(())
}

/// The sum of a `go.mod` alone is of a module whose code is not built.
fn sums(manifest: &mut Manifest, text: &str) -> Option<()> {
    for line in text.lines() {
        match Vec::from_iter(line.split_whitespace())[..] {
            [] => {}
            [_, version, _] if version.ends_with("/go.mod") => {}
            [name, version, sum] => manifest.add(name, Usage::Imported, format!("{version} {sum}")),
            _ => return None,
        }
    }
    Some(())
}
