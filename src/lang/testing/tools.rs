//! The settings of tools that take no part in a test run: linters, formatters, bots and editors,
//! and those for documentation and releases.

use super::packages::{is_listed, rows};
use super::{ECOSYSTEMS, Tree};
use crate::base::paths;

/// Each tool, as code would import or start it, and the names of its files. No code starts a bot.
const FILES: &str = "\
    ruff: ruff.toml .ruff.toml
    flake8: .flake8
    pylint: pylintrc .pylintrc pylintrc.toml .pylintrc.toml
    mypy: mypy.ini .mypy.ini
    pyright: pyrightconfig.json
    ty: ty.toml
    pyrefly: pyrefly.toml
    isort: .isort.cfg
    yapf: .style.yapf .yapfignore
    bandit: .bandit .bandit.yml .bandit.yaml
    pydocstyle: .pydocstyle .pydocstyle.ini
    eslint: .eslintrc* .eslintignore eslint.config.*
    prettier: .prettierrc* .prettierignore prettier.config.*
    stylelint: .stylelintrc* .stylelintignore stylelint.config.*
    biome: biome.json biome.jsonc
    oxlint: .oxlintrc* .oxfmtrc*
    dprint: dprint.json .dprint.json dprint.jsonc
    tslint: tslint.json
    jshint: .jshintrc .jshintignore
    knip: knip.json* .knip.json* knip.config.* knip.ts .ts-prunerc*
    commitlint: .commitlintrc* commitlint.config.* .czrc .cz.toml .gitlint
    lint-staged: .lintstagedrc* lint-staged.config.* .huskyrc* lefthook.y* .lefthook.y*
    clippy: clippy.toml .clippy.toml
    rustfmt: rustfmt.toml .rustfmt.toml
    cargo-deny: deny.toml .deny.toml audit.toml
    taplo: taplo.toml .taplo.toml
    golangci-lint: .golangci.* staticcheck.conf revive.toml .revive.toml
    rubocop: .rubocop.yml .rubocop_todo.yml .standard.yml .reek.yml
    phpstan: phpstan.neon* phpstan-baseline.neon psalm.xml* phpcs.xml* .phpcs.xml*
    php-cs-fixer: .php-cs-fixer.* .php_cs* pint.json .styleci.yml
    clang-format: .clang-format .clang-format-ignore .clang-tidy .clangd CPPLINT.cfg .cmake-format*
    swiftlint: .swiftlint.yml .swiftformat .swift-format
    scalafmt: .scalafmt.conf .scalafix.conf .scala-steward.conf
    stylua: stylua.toml .stylua.toml .luacheckrc selene.toml
    shellcheck: .shellcheckrc
    hadolint: .hadolint.y*
    yamllint: .yamllint* .yamlfmt*
    markdownlint: .markdownlint* .mdformat.toml .remarkrc* .vale.ini .rstcheck.cfg
    typos: typos.toml _typos.toml .typos.toml
    codespell: .codespellrc .codespellignore .codespell-ignore*
    aspell: *.pws *wordlist.txt *_dict.txt
    cspell: cspell.json .cspell.json cspell.config.* cspell.y* .cspell.y* spellcheck.toml spellcheck.dic
    lychee: lychee.toml .lychee.toml .lycheeignore .markdown-link-check.json
    zizmor: zizmor.y* actionlint.y*
    gitleaks: .gitleaks.toml .gitleaksignore .secrets.baseline .trivyignore* .snyk osv-scanner.toml
    pre-commit: .pre-commit-config.y* prek.toml
    codecov: codecov.y* .codecov.y* .coveralls.yml .codeclimate.y* .codacy.y* .deepsource.toml
    : sonar-project.properties .sonarcloud.properties .scrutinizer.yml .lgtm.yml .semgrepignore
    : dependabot.y* renovate.json* .renovaterc* .mergify.yml .kodiak.toml .pyup.yml
    : labeler.y* labels.y* stale.yml auto_assign.yml .coderabbit.y* .all-contributorsrc .asf.yaml
    goreleaser: .goreleaser.y* goreleaser.y*
    : release-drafter.y* release-please-config.json .release-please-manifest.json .releaserc*
    : .release-it.* release.config.* release.toml release-plz.toml .release-plz.toml .versionrc*
    : cliff.toml dist-workspace.toml towncrier.toml .bumpversion.* tbump.toml .zenodo.json
    : readthedocs.y* .readthedocs.y* mkdocs.y* typedoc.json Doxyfile .yardopts asv.conf.json
    : .cursorrules .cursorignore .windsurfrules .clinerules .aider* .gitpod.y* .dir-locals.el
    : *.code-workspace *.sublime-project .ignore .rgignore .gitmessage .gitreview";

/// Folders that hold nothing else.
const FOLDERS: &str = ".husky .githooks .zed .fleet .helix .windsurf .agents .github/codeql \
    .github/PULL_REQUEST_TEMPLATE .github/DISCUSSION_TEMPLATE .github/linters .github/matchers \
    .gitlab/issue_templates .gitlab/merge_request_templates";
/// What GitHub itself reads, directly in its folder.
const OF_GITHUB: &str = "release.y* config.yml settings.yml lock.yml";

/// The tool whose settings these are. Deeper in a project, a file of that name may be its data.
pub fn configured_by(path: &str, tree: &dyn Tree) -> Option<&'static str> {
    let (folder, name) = (paths::folder(path), paths::file_name(path));
    if paths::ancestors(path).any(|above| is_listed(FOLDERS, above))
        || (folder == ".github" && is_listed(OF_GITHUB, name))
    {
        return Some("");
    }
    let tool = rows(FILES).find(|row| is_listed(row.1, name))?.0.trim();
    let mut markers = ECOSYSTEMS.iter().flat_map(|ecosystem| ecosystem.markers);
    let is_at_top = folder.is_empty()
        || is_listed(".* benchmarks", folder)
        || markers.any(|marker| tree.has(&paths::join(folder, marker)));
    is_at_top.then_some(tool)
}

/// Whether a program of that name is such a tool.
pub(super) fn is_tool(program: &str) -> bool {
    rows(FILES).any(|row| row.0.trim() == program)
}
