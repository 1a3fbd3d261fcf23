//! DUnit, DUnitX and FPCUnit. Their tests are compiled into a program, which runs whole.

use crate::base::paths;
use crate::facts::ClueKind;
use crate::lang::testing::{Code, Conventions, Ecosystem, Tree, files};
use crate::runners::{Runner, Suite, Target, TestFile};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["pascal"],
    compares_words: true,
    open: |tree| Box::new(Pascal::new(tree)),
    is_project_file: |name| {
        matches!(files::extension(name), "dproj" | "groupproj" | "dpk" | "lpi" | "lpk")
    },
    directives: &["$"],
    imports_run_code: true,
    initialises_on_load: true,
    ignores_case: true,
    reopens_types: true,
    implicit_methods: &[
        "Destroy",
        "AfterConstruction",
        "BeforeDestruction",
        "GetEnumerator",
        "MoveNext",
        "ToString",
        "Equals",
        "GetHashCode",
    ],
    passive_bases: &["TObject", "TInterfacedObject", "Exception"],
    ..Ecosystem::PLAIN
};

struct Pascal<'t> {
    /// Each program with its text in lower case.
    programs: Vec<(&'t str, String)>,
}

fn is_program(path: &str) -> bool {
    matches!(files::extension(path), "dpr" | "lpr")
}

impl<'t> Pascal<'t> {
    fn new(tree: &'t dyn Tree) -> Self {
        let programs = tree.paths().iter().filter(|path| is_program(path));
        let programs =
            programs.filter_map(|path| Some((path.as_str(), tree.read(path)?.to_lowercase())));
        Self { programs: programs.collect() }
    }
}

impl Conventions for Pascal<'_> {
    fn may_hide_tests(&self, _path: &str) -> bool {
        false
    }

    fn tests(&self, code: Code) -> Option<TestFile> {
        let has_tests = match code.outline.has(ClueKind::Unread) {
            true => files::is_among_tests(code.path),
            false => code.outline.has(ClueKind::Runner) && code.outline.has(ClueKind::Tests),
        };
        (has_tests && !is_program(code.path)).then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let name = paths::file_name(code.path).to_lowercase();
        let unit = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
        let users = self.programs.iter().filter(|(_, source)| source.contains(unit));
        let found = paths::nearest(code.path, users, |program| program.0);
        let program = found.map_or(code.path, |program| program.0);
        TestFile {
            obstacle: found.is_none().then(|| "is a unit that no program uses".to_owned()),
            target: Target::Project(format!("./{}", paths::file_name(program))),
            ..TestFile::whole(Suite::new(Runner::Dunit, paths::folder(program)))
        }
    }
}
