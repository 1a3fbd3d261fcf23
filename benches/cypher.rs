//! Compares Cypher's answers and times with Ladybug's, on a repository of your choice. Both have the
//! graph loaded, and each time is the best of several runs.

#[path = "../tests/cypher/ladybug/mod.rs"]
mod ladybug;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use revgraph::Project;

const RUNS: usize = 5;

/// Example: cargo bench --bench cypher -- ../kafka toPositive
#[derive(Parser)]
struct Arguments {
    /// A clone; revgraph's store is kept in it, or in REVGRAPH_STORE
    clone: Option<PathBuf>,
    /// The names that the timed patterns start or end at; without any, the answers are compared
    names: Vec<String>,
    /// The commit to work at
    #[arg(long, default_value = "HEAD")]
    rev: String,
    /// A Python that has Ladybug, as .ci/install/graph-readers installs it
    #[arg(long, default_value = "target/ci-tools/graph-readers/bin/python")]
    python: PathBuf,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let Arguments { clone, names, rev, python, .. } = Arguments::parse();
    let Some(clone) = clone else {
        println!(
            "skipped: name a clone, as in `cargo bench --bench cypher -- ../kafka toPositive`"
        );
        return ExitCode::SUCCESS;
    };
    let (project, python) = (Project::open(clone).unwrap(), std::path::absolute(python).unwrap());
    let csv = tempfile::tempdir().unwrap();
    project.export_csv(Some(&rev), csv.path()).unwrap();
    let timed = |query: &str| {
        let start = Instant::now();
        (ladybug::ours(&project, &rev, query), start.elapsed().as_secs_f64())
    };
    let (edges, loading) = timed("MATCH ()-->() RETURN count(*)");
    println!("{} edges loaded and counted in {:.0} ms", edges[0][0], loading * 1e3);
    if names.is_empty() {
        let report = ladybug::compare(&project, &rev, &python, csv.path());
        report.disagreements.iter().for_each(|line| println!("{line}"));
        let agreed = report.queries - report.disagreements.len();
        println!("{agreed} of {} queries agree; {} have rows", report.queries, report.with_rows);
        return ExitCode::from(u8::from(agreed < report.queries));
    }

    let mut queries = Vec::new();
    for name in names {
        for hops in ["-[:CALLS]->()-[:CALLS]->()-[:CALLS]->", "-[:CALLS*1..5]->"] {
            let named = format!("({{name: '{name}'}})");
            for pattern in [format!("{named}{hops}(x)"), format!("(x){hops}{named}")] {
                queries.extend(
                    ["*", "DISTINCT x"].map(|it| format!("MATCH {pattern} RETURN count({it})")),
                );
            }
        }
    }
    // Ladybug is timed on its default, which lets a walk repeat an edge and is its faster way.
    let (theirs, mut slower) = (ladybug::ladybug(&python, csv.path(), &queries, RUNS), 0);
    println!("revgraph ms  Ladybug ms  counts, and query");
    for (query, theirs) in queries.iter().zip(theirs) {
        let (rows, seconds) =
            (0..RUNS).map(|_| timed(query)).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        slower += usize::from(seconds > theirs.seconds);
        let [ours_ms, theirs_ms] = [seconds, theirs.seconds].map(|it| it * 1e3);
        println!("{ours_ms:11.2} {theirs_ms:11.2}  {} {} {query}", rows[0], theirs.rows[0]);
    }
    println!("revgraph is slower on {slower} of {}", queries.len());
    ExitCode::from(u8::from(slower > 0))
}
