//! RSpec and Minitest, also under Rails.

use super::{Code, Conventions, Ecosystem, Tree, Wiring, classes, files};
use crate::lang::paths;
use crate::runners::{Runner, Suite, TestFile, line};

pub static ECOSYSTEM: Ecosystem = Ecosystem {
    languages: &["ruby"],
    by_name: &["ruby"],
    open: |tree| Box::new(Ruby { tree }),
    markers: &["Gemfile"],
    is_project_file: |name| {
        matches!(name, "Gemfile" | "Gemfile.lock" | "Rakefile" | ".rspec" | ".ruby-version")
            || name.ends_with(".gemspec")
    },
    directives: &["frozen_string_literal", "encoding:", "coding:"],
    line_comments: &["# "],
    is_duck_typed: true,
    imports_run_code: true,
    initialises_on_load: true,
    class_bodies_run: true,
    reopens_types: true,
    is_special_method: |method| method.name().starts_with("to_"),
    implicit_methods: &[
        "initialize",
        "initialize_copy",
        "method_missing",
        "respond_to_missing?",
        "const_missing",
        "included",
        "extended",
        "prepended",
        "inherited",
        "inspect",
        "each",
        "hash",
        "eql?",
        "call",
        "coerce",
        "as_json",
        "marshal_dump",
        "marshal_load",
        "deconstruct",
        "deconstruct_keys",
    ],
    subclass_hook: Some("inherited"),
    passive_bases: &["Object", "StandardError", "RuntimeError", "ArgumentError"],
    reflection: &["send", "public_send", "__send__"],
    loaders: &["require", "const_get", "constantize", "safe_constantize"],
    ..Ecosystem::PLAIN
};

const HELPERS: &[&str] = &["spec_helper.rb", "rails_helper.rb", "test_helper.rb", "helper.rb"];
const SUPPORT_FOLDERS: &[&str] = &["support", "factories"];
/// Rails starts here, and finds the rest of an application by its folders.
const APPLICATION: &str = "config/application.rb";
const APPLICATION_FOLDERS: &[&str] = &["config", "db", "app", "lib"];

struct Ruby<'t> {
    tree: &'t dyn Tree,
}

impl Conventions for Ruby<'_> {
    fn tests(&self, code: Code) -> Option<TestFile> {
        let is_test = code.path.ends_with("_spec.rb")
            || code.path.ends_with("_test.rb")
            || (paths::file_name(code.path).starts_with("test_")
                && !classes::holders(code, classes::starts_with_test).is_empty());
        (is_test && files::is_in_test_folder(code.path) && !files::is_fixture(code.path))
            .then(|| self.whole(code))
    }

    fn whole(&self, code: Code) -> TestFile {
        let folder = self.tree.nearest(code.path, ECOSYSTEM.markers).unwrap_or("");
        let has = |name| self.tree.has(&paths::join(folder, name));
        let setup = self.tree.above(code.path, HELPERS);
        let mut tools = self.tree.above(code.path, &[APPLICATION]);
        tools.extend(
            setup
                .iter()
                .flat_map(|helper| self.tree.within(paths::folder(helper), SUPPORT_FOLDERS)),
        );
        let uses_minitest = setup
            .iter()
            .map(String::as_str)
            .chain([code.path])
            .filter_map(|path| self.tree.read(path))
            .any(|source| source.contains("minitest/autorun"));
        let runner = match () {
            () if code.path.ends_with("_spec.rb") && !uses_minitest => Runner::Rspec,
            () if has("bin/rails") && has(APPLICATION) => Runner::Rails,
            () => Runner::Minitest,
        };
        TestFile {
            setup,
            tools,
            ..TestFile::whole(Suite {
                launcher: line(if has("Gemfile") && runner != Runner::Rails {
                    &["bundle", "exec"]
                } else {
                    &[]
                }),
                ..Suite::new(runner, folder)
            })
        }
    }

    fn wiring(&self, code: Code) -> Wiring {
        let Some(root) = code.path.strip_suffix(APPLICATION) else { return Wiring::default() };
        Wiring {
            uses: self.tree.within(root.trim_end_matches('/'), APPLICATION_FOLDERS),
            ..Wiring::default()
        }
    }
}
