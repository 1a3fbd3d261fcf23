//! What a file is there for, going by the conventions that projects share.
//!
//! [`Role::of`] is the one place that tells. A name is only evidence, and a mistake costs more in
//! some uses than in others: `shop-test` may be a published library, which a search can list last
//! but a review must not take for tests. So each of the [`CONVENTIONS`] names the [`Purpose`]s that
//! it is good enough for.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

use super::words::words;
use Purpose::{Linking, Ranking, Review, Selection};
use Role::{Example, Generated, Product, Test, Vendored};
use Sign::{AnyCase, AnyPart, AnyWord, Ending, Exactly, LastPart, OuterWord, Suffix};

/// Of several that fit a path, the first here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// The program itself.
    Product,
    Test,
    /// Examples, benchmarks, build scripts and the code of the manual.
    Example,
    Generated,
    Vendored,
}

/// What a role is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// What to show first, and what to show as the program. A hint will do.
    Ranking,
    /// What an answer calls a test, and what nobody builds on. A mistake hides a broken interface.
    Review,
    /// Where runners look for tests.
    Selection,
    /// What the product cannot name, as it is built apart. A mistake loses edges.
    Linking,
}

/// How a name shows one of a convention's words. Its parts lie between punctuation, and its words
/// also end where the case changes.
#[derive(Clone, Copy)]
enum Sign {
    Exactly,
    AnyCase,
    Ending,
    AnyPart,
    /// In any case.
    LastPart,
    /// The last of several parts.
    Suffix,
    AnyWord,
    /// The first or the last.
    OuterWord,
}

type Convention = (Role, Sign, &'static [&'static str], &'static [Purpose]);

struct Conventions {
    folders: &'static [Convention],
    /// For the name of a file without its extension.
    stems: &'static [Convention],
}

/// The first that fits a name counts.
const CONVENTIONS: Conventions = Conventions {
    folders: &[
        (
            Test,
            Exactly,
            &["test", "tests", "__tests__", "spec", "specs"],
            &[Ranking, Review, Selection],
        ),
        (Test, Ending, &["Tests"], &[Ranking, Review, Selection, Linking]),
        (Test, Ending, &["Test", "_test", "_tests"], &[Ranking, Review, Selection]),
        (Test, Exactly, &["testdata"], &[Review]),
        (Test, LastPart, &["test", "tests", "spec", "specs"], &[Linking]),
        (Test, AnyWord, &["test", "tests"], &[Ranking]),
        (Test, AnyCase, &["spec", "specs", "e2e", "fuzz", "testdata"], &[Ranking]),
        (Test, AnyCase, &["fixtures", "__fixtures__", "mocks", "__mocks__"], &[Ranking]),
        (
            Example,
            Exactly,
            &["example", "examples", "benches", "benchmarks", "scripts", "docs"],
            &[Ranking, Review],
        ),
        (Example, LastPart, &["example", "examples", "samples", "benchmarks"], &[Ranking, Linking]),
        (
            Example,
            AnyCase,
            &["sample", "demo", "demos", "doc", "docs", "bench", "benches", "scripts"],
            &[Ranking],
        ),
        (Example, AnyWord, &["benchmark", "benchmarks"], &[Ranking]),
        (Generated, AnyCase, &["generated", "__generated__"], &[Ranking, Review]),
        (Generated, AnyCase, &["dist"], &[Ranking]),
        (Vendored, AnyCase, VENDOR_FOLDERS, &[Ranking]),
        (Vendored, AnyCase, &["pods"], &[Ranking]),
    ],
    stems: &[
        (Test, Suffix, &["spec", "cy"], &[Ranking]),
        (Example, Suffix, &["stories", "bench"], &[Ranking]),
        (Test, AnyPart, &["test", "tests", "spec", "unittest", "conftest"], &[Review, Selection]),
        (Generated, Suffix, &["generated", "pb", "pb2", "freezed"], &[Ranking, Review]),
        (Generated, Suffix, &["gen", "g", "min"], &[Ranking]),
        (Test, Ending, &["Test", "Tests"], &[Ranking, Review, Selection]),
        (Test, OuterWord, &["test", "tests", "conftest"], &[Ranking]),
    ],
};

/// The folders that people make for other people's code.
pub const VENDOR_FOLDERS: &[&str] =
    &["vendor", "vendored", "_vendor", "third_party", "third-party", "thirdparty", "3rdparty"];

/// A generator signs a file within this many lines of its start.
const HEADER_LINES: usize = 20;

impl Role {
    /// A path that ends in `/` is judged by its folders alone.
    pub fn of(path: &str, purpose: Purpose) -> Self {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = name.rsplit_once('.').map(|(stem, _)| stem);
        let (folders, stem) = match purpose {
            // Below `src/main` the folders spell a package, such as `com/example`. A script may
            // have no extension.
            Ranking => (folders.split("src/main/").next().unwrap_or(folders), stem.or(Some(name))),
            Review | Selection | Linking => (folders, stem),
        };
        let of_folders =
            folders.split('/').filter_map(|it| judge(it, CONVENTIONS.folders, purpose));
        let of_stem = stem.and_then(|stem| judge(stem, CONVENTIONS.stems, purpose));
        of_folders.chain(of_stem).min().unwrap_or(Product)
    }

    /// For ranking, when the text is at hand as well.
    pub fn of_source(path: &str, source: &str) -> Self {
        match Self::of(path, Ranking) {
            Product if is_signed_by_generator(source) => Generated,
            role => role,
        }
    }
}

pub fn is_signed_by_generator(source: &str) -> bool {
    source.lines().take(HEADER_LINES).any(|line| {
        let line = line.trim_start();
        let is_comment = line.starts_with(['/', '*', '#', '-', '<', '{', '"']);
        let line = if is_comment { line.to_ascii_lowercase() } else { String::new() };
        ["@generated", "<auto-generated", "autogenerated by", "automatically generated by"]
            .iter()
            .any(|mark| line.contains(mark))
            || (line.contains("generated") && line.contains("do not "))
    })
}

fn judge(name: &str, conventions: &[Convention], purpose: Purpose) -> Option<Role> {
    let words = LazyCell::new(|| words(name));
    let last_part = LazyCell::new(|| name.rsplit(['.', '_', '-', ' ']).next().unwrap_or(name));
    let fits = |&&(_, sign, known, purposes): &&Convention| {
        let is_known = |text: &str| known.contains(&text);
        let is_known_in_any_case =
            |text: &str| known.iter().any(|it| it.eq_ignore_ascii_case(text));
        purposes.contains(&purpose)
            && match sign {
                Exactly => is_known(name),
                AnyCase => is_known_in_any_case(name),
                Ending => known.iter().any(|ending| name.ends_with(ending)),
                AnyPart => name.split(['.', '_', '-']).any(is_known),
                LastPart => is_known_in_any_case(&last_part),
                Suffix => name.rsplit_once(['.', '_']).is_some_and(|(_, last)| is_known(last)),
                AnyWord => words.iter().any(|word| is_known(word)),
                OuterWord => {
                    words.first().into_iter().chain(words.last()).any(|word| is_known(word))
                }
            }
    };
    conventions.iter().find(fits).map(|convention| convention.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_headers_tell_the_role() {
        for (path, role) in [
            ("src/contest/latest.x", Product),
            ("app/src/main/x/com/example/Cart.x", Product),
            ("src/OpenApiSpec.x", Product),
            ("app/src/testFixtures/Cart.x", Test),
            ("src/CartTests.x", Test),
            ("src/cart.spec.x", Test),
            ("src/__tests__/cart.x", Test),
            ("examples/shop/main.x", Example),
            ("examples/shop/tests/cart.x", Test),
            ("api/cart.pb.x", Generated),
            ("src/vendor/left_pad.x", Vendored),
        ] {
            assert_eq!(Role::of(path, Ranking), role, "{path}");
        }
        assert_eq!(
            Role::of_source("a.x", "// Code generated by stringer. DO NOT EDIT."),
            Generated
        );
        assert_eq!(Role::of_source("a.x", "// Ids are generated at random."), Product);
    }

    #[test]
    fn a_purpose_takes_only_the_evidence_that_is_good_enough_for_it() {
        for (path, roles) in [
            ("Shop.Tests/Cart.x", [Test, Test, Test, Test]),
            ("src/cart_test.x", [Test, Test, Test, Product]),
            ("tasks/make_test_data.x", [Product, Test, Test, Product]),
            ("cart/testdata/full.x", [Test, Test, Product, Product]),
            ("shop-test/src/lib.x", [Test, Product, Product, Test]),
            ("src/TestHelper/Cart.x", [Test, Product, Product, Product]),
            ("scripts/release.x", [Example, Example, Product, Product]),
            ("Watch Example/App.x", [Example, Product, Product, Example]),
        ] {
            let purposes = [Ranking, Review, Selection, Linking];
            assert_eq!(purposes.map(|purpose| Role::of(path, purpose)), roles, "{path}");
        }
    }
}
