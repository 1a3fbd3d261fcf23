//! The programs that run tests.

use std::fmt;

use serde::Serialize;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
pub const CMAKE_BUILD: &str = "build";

/// A program that runs tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Runner {
    Pytest,
    Unittest,
    Django,
    Jest,
    Vitest,
    Mocha,
    #[value(alias = "node:test")]
    Node,
    Jasmine,
    Bun,
    Deno,
    Playwright,
    Cypress,
    Go,
    Cargo,
    Nextest,
    Maven,
    Gradle,
    Sbt,
    Mill,
    Swift,
    Xcodebuild,
    Ctest,
    Dart,
    Flutter,
    Dotnet,
    Phpunit,
    Pest,
    Rspec,
    Minitest,
    Rails,
    Busted,
    Dunit,
    /// A command of the project's own, which takes no selection and runs whole
    Script,
}

impl Runner {
    /// How it is started where the project does not say.
    pub(crate) fn command(self) -> &'static [&'static str] {
        match self {
            Self::Pytest => &["pytest"],
            Self::Unittest => &[PYTHON, "-m", "unittest"],
            Self::Django => &[PYTHON, "manage.py", "test"],
            Self::Jest => &["jest"],
            Self::Vitest => &["vitest", "run"],
            Self::Mocha => &["mocha"],
            Self::Node => &["node", "--test"],
            Self::Jasmine => &["jasmine"],
            Self::Bun => &["bun", "test"],
            Self::Deno => &["deno", "test"],
            Self::Playwright => &["playwright", "test"],
            Self::Cypress => &["cypress", "run"],
            Self::Go => &["go", "test"],
            Self::Cargo => &["cargo", "test"],
            Self::Nextest => &["cargo", "nextest", "run", "--no-tests=warn"],
            Self::Maven => &["mvn", "test"],
            Self::Gradle => &["gradle"],
            Self::Sbt => &["sbt"],
            Self::Mill => &["mill"],
            Self::Swift => &["swift", "test"],
            Self::Xcodebuild => &["xcodebuild", "test"],
            Self::Ctest => {
                &["ctest", "--test-dir", CMAKE_BUILD, "--output-on-failure", "--no-tests=error"]
            }
            Self::Dart => &["dart", "test"],
            Self::Flutter => &["flutter", "test"],
            Self::Dotnet => &["dotnet", "test"],
            Self::Phpunit => &["./vendor/bin/phpunit"],
            Self::Pest => &["./vendor/bin/pest"],
            Self::Rspec => &["rspec"],
            Self::Minitest => &["ruby", "-Ilib", "-Itest", "-Ispec"],
            Self::Rails => &["./bin/rails", "test"],
            Self::Busted => &["busted"],
            Self::Dunit | Self::Script => &[],
        }
    }

    /// Whether its program lies in `node_modules`, where only a package manager finds it.
    pub(crate) fn is_npm_package(self) -> bool {
        matches!(self, Self::Jest | Self::Vitest | Self::Mocha | Self::Jasmine)
            || self.drives_browser()
    }

    /// Whether it is asked for single cases. The others run a selected file whole.
    pub(crate) fn takes_cases(self) -> bool {
        use Runner::*;
        matches!(self, Pytest | Go | Cargo | Nextest | Maven | Gradle)
    }

    pub(crate) fn drives_browser(self) -> bool {
        matches!(self, Self::Playwright | Self::Cypress)
    }

    /// Whether, given no selection, it also finds the tests of the projects below its folder.
    pub(crate) fn searches_below(self) -> bool {
        matches!(self, Self::Pytest | Self::Bun | Self::Deno | Self::Rspec) || self.is_npm_package()
    }

    /// Whether it takes files in the other's language.
    pub(crate) fn is_akin_to(self, other: Self) -> bool {
        let kin = |runner: Self| match runner {
            Self::Playwright | Self::Cypress => Self::Jest,
            Self::Rspec => Self::Minitest,
            Self::Ctest => Self::Swift,
            other => other,
        };
        self == Self::Script
            || kin(self).stands_in_for(kin(other))
            || (other == Self::Script && kin(self).stands_in_for(Self::Jest))
    }

    /// Whether it can take a file of the other's that is not bound to it.
    pub(crate) fn stands_in_for(self, other: Self) -> bool {
        let family = |runner| match runner {
            Self::Unittest | Self::Django => Self::Pytest,
            Self::Vitest | Self::Mocha | Self::Node | Self::Jasmine => Self::Jest,
            Self::Bun | Self::Deno => Self::Jest,
            Self::Nextest => Self::Cargo,
            Self::Gradle | Self::Sbt | Self::Mill => Self::Maven,
            Self::Xcodebuild => Self::Swift,
            Self::Flutter => Self::Dart,
            Self::Pest => Self::Phpunit,
            Self::Rails => Self::Minitest,
            other => other,
        };
        family(self) == family(other)
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}
