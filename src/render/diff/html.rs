//! The web page's view of a diff, as one file that needs neither a server nor a network.

use serde::Serialize;

use crate::git::Repository;
use crate::graph::Label;
use crate::query::Answer;
use crate::query::answers::Diff;
use crate::query::diff::Patch;
use crate::render::web::{MODULES, REPORT, STYLE};

/// The rows of each list in the text that stands in where scripts may not run.
const TEXT_ROWS: usize = 100;

/// What the view of a diff is drawn from.
#[derive(Serialize)]
pub struct Patched<'d> {
    #[serde(flatten)]
    answer: &'d Answer<Diff>,
    patches: &'d [Patch],
    /// The old one and the new one.
    sides: Vec<Side>,
}

/// What a reader knows a revision by.
#[derive(Serialize)]
struct Side {
    name: Option<String>,
    /// That of the commit's message.
    subject: Option<String>,
}

impl<'d> Patched<'d> {
    pub(crate) fn new(
        answer: &'d Answer<Diff>,
        patches: &'d [Patch],
        repository: &Repository,
    ) -> Self {
        let side = |label: Label| {
            let commit = label.revision.commit.filter(|_| label.overlay.is_none());
            Side {
                name: commit.and_then(|commit| repository.name_of(commit)),
                subject: commit.and_then(|id| Some(repository.log().commit(id).ok()?.subject)),
            }
        };
        let labels = answer.subject.old.into_iter().chain([answer.subject.new]);
        Self { answer, patches, sides: labels.map(side).collect() }
    }
}

pub fn report(patched: &Patched) -> String {
    let answer = patched.answer;
    // Nothing in the data can then close its element or open a comment.
    let data = serde_json::to_string(patched).unwrap_or_default().replace('<', "\\u003c");
    let text = anstream::adapter::strip_str(&crate::render::text(answer, TEXT_ROWS)).to_string();
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    let script: String =
        MODULES.iter().map(|module| module.1).chain([REPORT]).map(without_imports).collect();
    let revision = answer.subject.abbreviated();
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Changes {revision}</title>
<style>{STYLE}</style>
<header><strong class="brand">revgraph</strong><span class="grow"></span><button id="theme" type="button">Theme</button></header>
<main><noscript><pre>{text}</pre></noscript></main>
<script id="diff" type="application/json">{data}</script>
<script type="module">{script}</script>
</html>
"#
    )
}

/// The modules become one, so no two of them may declare the same name.
fn without_imports(module: &str) -> &str {
    let last = module.rsplit_once("\nimport ");
    last.and_then(|(_, rest)| rest.split_once(';')).map_or(module, |(_, code)| code)
}
