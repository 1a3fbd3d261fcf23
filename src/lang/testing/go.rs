//! `go test`.

use rustc_hash::FxHashMap;

use super::{Code, Conventions, Ecosystem, Tree, Wiring, files};
use crate::facts::SymbolKind;
use crate::lang::paths;
use crate::runners::{Case, Runner, Suite, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["go"],
    open: |tree| Box::new(Go::new(tree)),
    markers: &["go.mod"],
    is_project_file: |name| matches!(name, "go.mod" | "go.sum" | "go.work" | "go.work.sum"),
    directives: &["go:", "+build", "Output:", "Unordered output:", "cgo ", "include "],
    follows_external_calls: true,
    imports_run_code: true,
    initialises_on_load: true,
    has_folder_packages: true,
    is_special_method: |method| {
        let name = method.name();
        STANDARD_METHODS.contains(&name)
            || name.starts_with("Marshal")
            || name.starts_with("Unmarshal")
    },
    is_hook: |name| matches!(name, "init" | "TestMain" | "_"),
    passive_bases: &["Mutex", "RWMutex", "WaitGroup", "Once"],
    reflection: &["MethodByName", "NumMethod"],
    ..Ecosystem::PLAIN
};

/// The methods of the standard library's common interfaces.
const STANDARD_METHODS: &[&str] = &[
    "String",
    "GoString",
    "Format",
    "Error",
    "Unwrap",
    "Is",
    "As",
    "Read",
    "ReadAt",
    "ReadFrom",
    "ReadByte",
    "ReadRune",
    "Write",
    "WriteAt",
    "WriteTo",
    "WriteString",
    "WriteByte",
    "Seek",
    "Close",
    "Flush",
    "Len",
    "Less",
    "Swap",
    "Push",
    "Pop",
    "ServeHTTP",
    "RoundTrip",
    "Header",
    "WriteHeader",
    "Hijack",
    "Scan",
    "Value",
    "Deadline",
    "Done",
    "Err",
    "Open",
    "Stat",
    "ReadDir",
    "Readdir",
    "Accept",
    "Lock",
    "Unlock",
    "LogValue",
    "Enabled",
    "GobEncode",
    "GobDecode",
    "IsZero",
    "Timeout",
    "Set",
    "IsBoolFlag",
    "Equal",
];

struct Go<'t> {
    tree: &'t dyn Tree,
    /// The files of each folder: its tests, or the rest.
    packages: FxHashMap<(&'t str, bool), Vec<&'t str>>,
}

impl<'t> Go<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let mut packages = FxHashMap::<_, Vec<_>>::default();
        for path in tree.paths().iter().filter(|path| path.ends_with(".go")) {
            packages
                .entry((paths::folder(path), is_test_file(path)))
                .or_default()
                .push(path.as_str());
        }
        Self { tree, packages }
    }
}

fn is_test_file(path: &str) -> bool {
    path.ends_with("_test.go")
}

fn is_test_function(name: &str) -> bool {
    let rest = ["Test", "Example", "Fuzz"].iter().find_map(|prefix| name.strip_prefix(prefix));
    name != "TestMain" && rest.is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

impl Conventions for Go<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let is_ignored = files::test_data_owner(code.path).is_some()
            || paths::file_name(code.path).starts_with(['_', '.']);
        if !is_test_file(code.path) || is_ignored {
            return None;
        }
        let tests = || code.symbols().filter(|(_, symbol)| is_test_function(symbol.name()));
        let cases: Vec<_> = tests()
            .filter(|(_, symbol)| symbol.kind == SymbolKind::Function && symbol.parent == 0)
            .map(|(symbol, found)| Case { symbol, name: found.name().to_owned() })
            .collect();
        let is_open_ended = code.facts.decls.is_empty();
        (is_open_ended || !cases.is_empty()).then(|| TestFile {
            cases,
            is_open_ended,
            ..self.whole(code)
        })
    }

    fn whole(&self, code: Code) -> TestFile {
        TestFile::whole(Suite::new(
            Runner::Go,
            self.tree.nearest(code.path, &["go.mod"]).unwrap_or(""),
        ))
    }

    /// A package is initialised as one. Its first file stands for it, to keep the edges few.
    fn wiring(&self, code: Code) -> Wiring {
        let files = |of_tests| {
            self.packages.get(&(paths::folder(code.path), of_tests)).map_or(&[][..], Vec::as_slice)
        };
        let peers = files(is_test_file(code.path));
        let peers =
            if peers.first() == Some(&code.path) { peers } else { &peers[..peers.len().min(1)] };
        let embeds_files = code.specifiers().any(|specifier| specifier == "embed");
        let source = embeds_files.then(|| self.tree.read(code.path)).flatten().unwrap_or("");
        let patterns = source.lines().filter_map(|line| line.trim().strip_prefix("//go:embed "));
        Wiring {
            loads: peers.iter().chain(files(false).first()).map(|&path| path.to_owned()).collect(),
            embeds: patterns
                .flat_map(str::split_whitespace)
                .map(|pattern| {
                    pattern.trim_matches(['"', '`']).trim_start_matches("all:").to_owned()
                })
                .collect(),
            ..Wiring::default()
        }
    }
}
