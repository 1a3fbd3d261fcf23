//! Build constraints, as `go/build` reads them from a file's name and its header.

use std::env::consts;
use std::iter::Peekable;

use crate::base::paths;
use crate::facts::Condition;

const UNIXES: &str =
    "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris";
const OTHER_SYSTEMS: &str = "js nacl plan9 wasip1 windows zos";
const ARCHITECTURES: &str = "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 \
    mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 s390x sparc sparc64 wasm";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

fn is_system(name: &str) -> bool {
    is_among(UNIXES, name) || is_among(OTHER_SYSTEMS, name)
}

/// Whether it is for `-tags` to set, and not for the platform or the toolchain.
pub fn is_custom(tag: &str) -> bool {
    !(is_system(tag)
        || is_among(ARCHITECTURES, tag)
        || is_among("unix cgo gc gccgo race msan asan ignore", tag)
        || tag.starts_with("go1."))
}

/// What a run of `go test` builds for.
pub struct Context {
    pub tags: Vec<String>,
    system: String,
    architecture: String,
    has_cgo: Option<bool>,
}

impl Context {
    /// This machine, unless the variables name another.
    pub fn new(tags: Vec<String>, environment: &[String]) -> Self {
        let variable = |name: &str| environment.iter().rev().find_map(|one| one.strip_prefix(name));
        let architecture = match consts::ARCH {
            "x86_64" => "amd64",
            "x86" => "386",
            "aarch64" => "arm64",
            "loongarch64" => "loong64",
            "powerpc64" => "ppc64le",
            other => other,
        };
        Self {
            tags,
            system: variable("GOOS=").unwrap_or(consts::OS).replace("macos", "darwin"),
            architecture: variable("GOARCH=").unwrap_or(architecture).to_owned(),
            has_cgo: variable("CGO_ENABLED=").map(|value| value == "1"),
        }
    }

    /// `None` for what only the toolchain knows.
    pub fn value(&self, tag: &str) -> Option<bool> {
        match tag {
            _ if self.tags.iter().any(|own| own == tag) => Some(true),
            "cgo" => self.has_cgo,
            "unix" => Some(is_among(UNIXES, &self.system)),
            _ if tag.contains('.')
                && (tag.starts_with("go") || tag.starts_with(&self.architecture)) =>
            {
                None
            }
            _ => Some(tag == "gc" || tag == self.system || tag == self.architecture),
        }
    }

    /// With a current toolchain that has a C compiler and no experiment.
    pub fn likely_value(&self, tag: &str) -> Option<bool> {
        self.value(tag).or(Some(tag == "cgo" || tag.starts_with("go1.")))
    }
}

/// `header` has the lines that [`crate::lang::go::header`] has found.
pub fn of_file<'h>(path: &str, header: impl Iterator<Item = &'h str>) -> Condition {
    let stem = paths::file_name(path).split('.').next().unwrap_or("");
    let parts: Vec<_> = stem.strip_suffix("_test").unwrap_or(stem).split('_').skip(1).collect();
    let named = match parts[..] {
        [.., system, last] if is_system(system) && is_among(ARCHITECTURES, last) => {
            vec![system, last]
        }
        [.., last] if is_system(last) || is_among(ARCHITECTURES, last) => vec![last],
        _ => Vec::new(),
    };
    let named = named.into_iter().map(|name| Condition::Name(name.to_owned()));
    Condition::All(named.collect()).and(&Condition::All(header.map(of_line).collect()))
}

fn of_line(line: &str) -> Condition {
    let Some(text) = line.strip_prefix("//go:build") else {
        return of_old_line(line.trim_start_matches("+build"));
    };
    let spaced = ["(", ")", "!", "&&", "||"]
        .iter()
        .fold(text.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
    either(&mut spaced.split_whitespace().peekable(), 0)
}

fn of_old_line(text: &str) -> Condition {
    let term = |word: &str| match word.strip_prefix('!') {
        Some(name) => Condition::Not(Condition::Name(name.to_owned()).into()),
        None => Condition::Name(word.to_owned()),
    };
    let options = text.split_whitespace();
    Condition::Any(options.map(|all| Condition::All(all.split(',').map(term).collect())).collect())
}

type Words<'s> = Peekable<std::str::SplitWhitespace<'s>>;

fn either(words: &mut Words, depth: usize) -> Condition {
    let mut options = Vec::new();
    while options.is_empty() || words.next_if_eq(&"||").is_some() {
        let mut terms = vec![term(words, depth)];
        while words.next_if_eq(&"&&").is_some() {
            terms.push(term(words, depth));
        }
        options.push(Condition::All(terms));
    }
    Condition::Any(options)
}

fn term(words: &mut Words, depth: usize) -> Condition {
    match words.next().filter(|_| depth < Condition::MAX_DEPTH) {
        Some("!") => Condition::Not(term(words, depth + 1).into()),
        Some("(") => {
            let inner = either(words, depth + 1);
            words.next();
            inner
        }
        Some(name) => Condition::Name(name.to_owned()),
        None => Condition::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::go::header;
    use crate::runners::line;

    #[test]
    fn the_name_and_the_header_say_which_tags_a_file_needs() {
        let context = Context::new(Vec::new(), &line(&["GOOS=linux", "GOARCH=amd64"]));
        let deep = format!("//go:build {}a", "(".repeat(100_000));
        for (path, source, needed) in [
            ("windows_test.go", "package a\n//go:build e2e", Some("")),
            ("a_linux_amd64_test.go", "", Some("")),
            ("a_linux_arm64_test.go", "", None),
            ("a_windows_test.go", "//go:build e2e", None),
            ("a_test.go", "/*\n//go:build no\n*/\r\n//go:build (a||b)&&!c&&unix\r\n", Some("a")),
            ("a_test.go", "//go:build windows || slow && db", Some("db slow")),
            ("a_test.go", "//go:build ignore", None),
            ("a_test.go", "// +build a,!b darwin\n// +build c\n\npackage a", Some("a c")),
            ("a_test.go", "// +build a\npackage a", Some("")),
            ("a_test.go", &deep, Some("")),
        ] {
            let condition = of_file(path, header::constraints(source).into_iter().map(|it| it.2));
            let tags = condition.needs(&is_custom, &|tag| context.value(tag));
            assert_eq!(tags.map(|tags| tags.join(" ")).as_deref(), needed, "{path}: {source}");
        }
    }
}
