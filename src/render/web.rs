//! The files of the web page, which draws answers in a browser. They are built into the binary.
//! `revgraph ui` serves them, and `diff --format html` puts a part of them into one file.

/// With [`MODULES`], what the report shares with the served page.
pub const STYLE: &str = concat!(include_str!("web/base.css"), include_str!("web/views.css"));
/// Each after those that it imports.
pub const MODULES: &[(&str, &str)] = &[
    ("dom.js", include_str!("web/dom.js")),
    ("screen.js", include_str!("web/screen.js")),
    ("keys.js", include_str!("web/keys.js")),
    ("code.js", include_str!("web/code.js")),
    ("forest.js", include_str!("web/forest.js")),
    ("findings.js", include_str!("web/findings.js")),
    ("diff.js", include_str!("web/diff.js")),
];
pub const REPORT: &str = include_str!("web/report.js");

/// What only the served page has, by the last part of its address.
pub const SERVED: &[(&str, &str)] = &[
    ("", include_str!("web/index.html")),
    ("style.css", STYLE),
    ("app.js", include_str!("web/app.js")),
    ("route.js", include_str!("web/route.js")),
    ("views.js", include_str!("web/views.js")),
    ("map.js", include_str!("web/map.js")),
    ("flows.js", include_str!("web/flows.js")),
    ("symbol.js", include_str!("web/symbol.js")),
];
