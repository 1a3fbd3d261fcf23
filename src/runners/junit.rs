//! The results in a JUnit XML report, as they are written. No two runners fill in the same attributes.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use roxmltree::{Document, Node};

use crate::base::error::{Error, ErrorKind, Result};
use crate::syntax::decode;

/// XML forbids control characters, but some runners pass on the colours of a test's output.
static FORBIDDEN: LazyLock<Regex> = LazyLock::new(|| {
    let colour = r"(?:\x1B|&#27;|&#[xX]0*1[bB];)\[[0-9;]*m";
    let numbered = r"&#(?:[xX]0*(?:[0-8bBcCeEfF]|1[0-9a-fA-F])|0*(?:[0-8]|1[124-9]|2[0-9]|3[01]));";
    Regex::new(&format!(r"{colour}|{numbered}|[\x00-\x08\x0B\x0C\x0E-\x1F\x{{FFFE}}\x{{FFFF}}]"))
        .expect("the pattern is valid")
});

/// One test, or a suite that failed outside its tests. What the report does not say is empty.
#[derive(Debug, Default)]
pub struct TestResult {
    pub name: String,
    pub class: String,
    /// The name of the suite that holds it.
    pub suite: String,
    /// It is the same for all that one outermost suite of a report holds.
    pub group: usize,
    /// Its own, and then those of the suites around it.
    pub files: Vec<String>,
    pub seconds: f64,
    /// The message and the stack, if it failed.
    pub failure: Option<String>,
    /// It failed, and passed when it was run again.
    pub is_flaky: bool,
}

pub fn read_report(path: &Path) -> Result<Vec<TestResult>> {
    let bytes = std::fs::read(path).map_err(|cause| {
        Error::caused(ErrorKind::Io, format!("cannot read {}", path.display()), cause)
    })?;
    let text = decode(&bytes).ok_or_else(|| "it is not text".to_owned());
    text.and_then(|text| parse(&text)).map_err(|problem| {
        Error::new(ErrorKind::Usage, format!("{} is no JUnit report: {problem}", path.display()))
            .with_hint("have the runner write JUnit XML, as `pytest --junitxml=FILE` does")
    })
}

fn parse(text: &str) -> std::result::Result<Vec<TestResult>, String> {
    let text = FORBIDDEN.replace_all(text.trim(), "");
    if text.is_empty() {
        return Err("it is empty".to_owned());
    }
    let document = Document::parse(&text).map_err(|error| error.to_string())?;
    let root = document.root_element();
    if !is_suite(&root) {
        return Err(format!("it starts with <{}>", root.tag_name().name()));
    }
    let is_result = |node: &Node| node.has_tag_name("testcase") || fails_by_itself(node);
    Ok(root.descendants().filter(is_result).map(result_of).collect())
}

fn is_suite(node: &Node) -> bool {
    node.has_tag_name("testsuite") || node.has_tag_name("testsuites")
}

fn is_failure(node: &Node) -> bool {
    node.has_tag_name("failure") || node.has_tag_name("error")
}

fn is_retry(node: &Node) -> bool {
    node.has_tag_name("flakyFailure") || node.has_tag_name("flakyError")
}

fn counts_failures(node: &Node) -> bool {
    let count = |name| node.attribute(name).and_then(|count| count.parse::<u64>().ok());
    is_suite(node) && ["failures", "errors"].into_iter().any(|name| count(name) > Some(0))
}

/// Whether it is a suite with a failure of its own, or one that counts failures and shows none.
fn fails_by_itself(node: &Node) -> bool {
    let explains = |inner: Node| is_failure(&inner) || is_retry(&inner) || counts_failures(&inner);
    is_suite(node)
        && (node.children().any(|child| is_failure(&child))
            || (counts_failures(node) && !node.descendants().skip(1).any(explains)))
}

fn result_of(node: Node) -> TestResult {
    let text = |node: Node, name| node.attribute(name).unwrap_or("").trim().to_owned();
    let suites = || node.ancestors().filter(|above| above.has_tag_name("testsuite"));
    let failures: Vec<_> = node.children().filter(is_failure).collect();
    // Node runs a test that is marked as still to do, and lets it fail.
    let is_excused = (node.children())
        .any(|child| child.has_tag_name("skipped") && child.attribute("type") == Some("todo"));
    let has_failed = is_suite(&node) || (!failures.is_empty() && !is_excused);
    let words = failures.iter().flat_map(|failure| {
        let texts = failure.children().filter_map(|child| child.text());
        failure.attribute("message").into_iter().chain(texts)
    });
    let files =
        node.ancestors().filter_map(|at| at.attribute("file").or_else(|| at.attribute("filepath")));
    let own = |name| if is_suite(&node) { String::new() } else { text(node, name) };
    TestResult {
        name: own("name"),
        class: own("classname"),
        suite: suites().next().map_or(String::new(), |suite| text(suite, "name")),
        group: suites().last().unwrap_or(node).id().get_usize(),
        files: files.map(str::to_owned).collect(),
        seconds: seconds(&own("time")),
        failure: has_failed.then(|| words.collect::<Vec<_>>().join("\n")),
        is_flaky: !has_failed && node.children().any(|child| is_retry(&child)),
    }
}

/// Some write `1,234.5`, and some `0,5`.
fn seconds(text: &str) -> f64 {
    let plain: Cow<str> = match (text.contains(','), text.contains('.')) {
        (false, _) => text.into(),
        (true, true) => text.replace(',', "").into(),
        (true, false) => text.replace(',', ".").into(),
    };
    plain.parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0).unwrap_or(0.0)
}
