//! The changed files that no changed symbol stands for, and those that a reviewer must not miss.

use rustc_hash::FxHashSet;

use super::{Change, FileRole, FileStatus, OtherFile};
use crate::base::error::Result;
use crate::base::paths;
use crate::base::role::{Purpose, Role};
use crate::graph::Graph;
use crate::lang::testing::files;
use crate::query::affected::changed_files;

const SUBMODULES: &str = ".gitmodules";

/// How a path shows a role.
enum Sign {
    Folder(&'static [&'static str]),
    Name(&'static [&'static str]),
    /// The start of its name.
    Start(&'static [&'static str]),
    End(&'static [&'static str]),
    Test(fn(&str) -> bool),
}

/// The first that fits counts.
const SIGNS: &[(FileRole, Sign)] = {
    use FileRole::*;
    use Sign::*;
    &[
        (Generated, End(&["_snapshot.json", "/meta/_journal.json", ".min.js", ".min.css", ".map"])),
        (Fixture, Test(|path| files::is_fixture(path) || files::is_in_test_folder(path))),
        (Fixture, End(&[".snap"])),
        (Migration, Test(is_migration)),
        (Docs, Test(|path| files::is_document(path) && !paths::file_name(path).starts_with('.'))),
        (
            Schema,
            End(&[
                ".proto",
                ".prisma",
                ".graphql",
                ".graphqls",
                ".avsc",
                ".thrift",
                ".xsd",
                ".tsp",
                ".schema.json",
            ]),
        ),
        (
            Schema,
            End(&["db/schema.rb", "db/schema.ts", "/schema.rs", "schema.sql", "structure.sql"]),
        ),
        (
            Schema,
            Test(|path| {
                files::is_settings(path)
                    && ["openapi", "swagger"].iter().any(|it| path.contains(it))
            }),
        ),
        (Ci, Folder(&["workflows", ".circleci", ".buildkite", ".woodpecker", ".ci"])),
        (
            Ci,
            Start(&[
                ".gitlab-ci.",
                ".travis.",
                "azure-pipelines.",
                "Jenkinsfile",
                "action.y",
                "appveyor.",
                ".drone.",
            ]),
        ),
        (
            Dependencies,
            End(&[
                ".lock",
                "-lock.json",
                "-lock.yaml",
                ".lockb",
                ".lockfile",
                ".csproj",
                ".gemspec",
                ".versions.toml",
            ]),
        ),
        (Dependencies, End(&["requirements.txt", "build.gradle", "build.gradle.kts"])),
        (Dependencies, Start(&["requirements-", "requirements_", "constraints.txt"])),
        (
            Dependencies,
            Name(&[
                "package.json",
                "pnpm-workspace.yaml",
                "pyproject.toml",
                "setup.py",
                "Pipfile",
                "Cargo.toml",
                "go.mod",
                "go.sum",
                "go.work",
                "pom.xml",
                "build.sbt",
                "Gemfile",
                "composer.json",
                "pubspec.yaml",
                "Package.swift",
                "Podfile",
                "Directory.Packages.props",
                SUBMODULES,
            ]),
        ),
        (Translation, Folder(&["locale", "locales", "i18n", "translations"])),
        (Translation, End(&[".po", ".pot", ".mo", ".xliff", ".arb"])),
        (Asset, Test(files::is_media)),
        (Asset, End(&[".svg", ".css", ".scss", ".sass", ".less", ".woff", ".woff2", ".ttf"])),
        (Template, Test(files::is_view)),
        (
            Template,
            End(&[
                ".html",
                ".hbs",
                ".ejs",
                ".pug",
                ".mustache",
                ".twig",
                ".haml",
                ".slim",
                ".tmpl",
            ]),
        ),
        (Settings, Start(&["Dockerfile", "Containerfile", "Makefile", "Procfile", "settings.py"])),
        (
            Settings,
            Test(|path| {
                files::is_project_file(path)
                    || (files::is_settings(path) && !files::is_plain_data(path))
            }),
        ),
        (Settings, End(&[".yml", ".yaml", ".tf"])),
    ]
};

fn is_migration(path: &str) -> bool {
    let folders = || paths::folder(path).split('/').map(str::to_ascii_lowercase);
    let is_in = |names: &[&str]| folders().any(|folder| names.contains(&folder.as_str()));
    // The code that runs migrations lies in such folders too, but its names have no number.
    let is_step = files::extension(path) == "sql"
        || paths::file_name(path).contains(|it: char| it.is_ascii_digit());
    let is_numbered = paths::file_name(path).starts_with(|it: char| it.is_ascii_digit());
    (is_in(&["migrations", "migration", "migrate", "alembic", "changelog"])
        && is_step
        && !files::is_document(path))
        || (files::extension(path) == "sql" && is_numbered)
}

fn role_of(path: &str) -> Option<FileRole> {
    let name = paths::file_name(path);
    let fits = |sign: &Sign| match *sign {
        Sign::Folder(folders) => paths::folder(path).split('/').any(|it| folders.contains(&it)),
        Sign::Name(names) => names.contains(&name),
        Sign::Start(starts) => starts.iter().any(|start| name.starts_with(start)),
        Sign::End(ends) => ends.iter().any(|end| path.ends_with(end)),
        Sign::Test(test) => test(path),
    };
    let is_generated = Role::of(path, Purpose::Review) == Role::Generated;
    is_generated
        .then_some(FileRole::Generated)
        .or_else(|| SIGNS.iter().find(|it| fits(&it.1)).map(|it| it.0))
}

/// What is a file in neither tree is that, or a symbolic link.
fn is_submodule(graph: &Graph, path: &str) -> Result<bool> {
    let repository = &graph.catalog.repository;
    let Some(blob) = repository.blob_at(graph.state.tree, SUBMODULES)? else { return Ok(false) };
    let text = repository.reader().read(SUBMODULES, blob)?;
    Ok(String::from_utf8_lossy(&text)
        .lines()
        .any(|line| line.split('=').nth(1).map(str::trim) == Some(path)))
}

/// Sorted by role and path.
pub fn list(
    old: &Graph,
    new: &Graph,
    paths: &[String],
    changes: &[Change],
) -> Result<Vec<OtherFile>> {
    let symbols = changes.iter().flat_map(|change| change.before.iter().chain([&change.symbol]));
    let named: FxHashSet<_> = symbols.map(|symbol| symbol.path.as_str()).collect();
    let (settings, mut rows) = (new.filter()?.settings, Vec::new());
    for (path, was_there, is_there) in changed_files(old, new, paths)? {
        let is_source =
            matches!(settings.kind_of(&path), Some(crate::snapshot::FileKind::Source(_)));
        let role = match role_of(&path) {
            Some(role) if role <= FileRole::Settings => role,
            _ if named.contains(path.as_str()) => continue,
            Some(FileRole::Generated) => FileRole::Generated,
            _ if is_source => FileRole::Source,
            _ if !was_there && !is_there && is_submodule(new, &path)? => FileRole::Dependencies,
            role => role.unwrap_or(FileRole::Other),
        };
        let status = match (was_there, is_there) {
            (false, true) => FileStatus::Added,
            (true, false) => FileStatus::Deleted,
            _ => FileStatus::Modified,
        };
        rows.push(OtherFile { path, status, role });
    }
    rows.sort_by_key(|row| row.role);
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::FileRole::*;
    use super::role_of;

    #[test]
    fn a_path_tells_the_role() {
        for (path, role) in [
            ("shop/migrations/0002_cart.py", Some(Migration)),
            ("db/migrate/20240101_add_cart.rb", Some(Migration)),
            ("packages/db/drizzle/0007_cart.sql", Some(Migration)),
            ("store/migration/runner.go", None),
            ("packages/db/drizzle/meta/0007_snapshot.json", Some(Generated)),
            ("tests/migrations/0001_initial.py", Some(Fixture)),
            ("prisma/schema.prisma", Some(Schema)),
            ("api/openapi.yaml", Some(Schema)),
            (".github/workflows/test.yml", Some(Ci)),
            ("web/pnpm-lock.yaml", Some(Dependencies)),
            ("requirements-dev.txt", Some(Dependencies)),
            ("web/locales/de.json", Some(Translation)),
            ("config/database.yml", Some(Settings)),
            (".env.sample", Some(Settings)),
            ("docs/setup.md", Some(Docs)),
            ("data/cities.csv", None),
        ] {
            assert_eq!(role_of(path), role, "{path}");
        }
    }
}
