//! The programs that run tests.

use std::fmt;

use serde::Serialize;

/// A program that runs tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Runner {
    Pytest,
    Unittest,
    Jest,
    Vitest,
    Mocha,
    #[value(alias = "node:test")]
    Node,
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
}

impl Runner {
    /// Whether it takes the tests that the other does.
    pub(crate) fn stands_in_for(self, other: Self) -> bool {
        let family = |runner| match runner {
            Self::Unittest => Self::Pytest,
            Self::Vitest | Self::Mocha | Self::Node => Self::Jest,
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
