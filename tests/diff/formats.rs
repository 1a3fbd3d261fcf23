//! Markdown and SARIF, and that the repository's text stays text in every format.

use serde_json::Value;

use crate::support::{LAST_COMMIT, Repo, Run, change, column, has_programs, skip_without};

const ADDRESS: &str = "https://example.com/team/app";

fn markdown(repo: &Repo) -> String {
    repo.text(&["diff", LAST_COMMIT, "--format", "markdown", "--repo-url", ADDRESS])
}

/// `fee` goes and `rate` changes, and the file at `path` uses both.
fn breaking(path: &str) -> Repo {
    let user =
        "import lib\n\ndef send():\n    return lib.fee()\n\ndef quote():\n    return lib.rate()\n";
    change(
        &[("lib.py", "def fee():\n    return 1\n\ndef rate():\n    return 2\n"), (path, user)],
        &[("lib.py", "def rate():\n    return 3\n")],
    )
}

#[test]
fn markdown_gives_the_verdict_first_and_links_each_place_at_its_commit() {
    let repo = breaking("my app.py");
    let (text, [old, new]) =
        (markdown(&repo), ["HEAD~1", "HEAD"].map(|rev| repo.git(&["rev-parse", rev])));
    assert!(text.starts_with("<!-- revgraph -->\n### revgraph: high risk\n"), "{text}");
    let (open, folded) = text.split_once("<details>").unwrap();
    assert!(
        open.contains(&format!("[`my app.py:4`]({ADDRESS}/blob/{new}/my%20app.py#L4) `fee`")),
        "{text}"
    );
    assert!(
        open.contains("```mermaid\nflowchart LR\n") && open.contains("[\"quote\"] -->"),
        "{text}"
    );
    assert!(
        folded.contains(&format!("**removed** [`lib.py:1`]({ADDRESS}/blob/{old}/lib.py#L1)")),
        "{text}"
    );
}

#[test]
fn links_follow_the_remote_but_not_into_uncommitted_files() {
    let repo = breaking("app.py");
    repo.git(&["remote", "add", "origin", "https://user:secret@example.com/team/app.git"]);
    let text = repo.text(&["diff", "HEAD~1", "--format", "markdown"]);
    assert!(
        text.contains(&format!("[`lib.py:1`]({ADDRESS}/blob/")) && !text.contains("secret"),
        "{text}"
    );
    assert!(text.contains("- `app.py:4` `fee`"), "{text}");
}

#[test]
fn markdown_stays_under_the_limit_of_a_comment() {
    let (name, folder) = ("é".repeat(300), format!("{}/", "é".repeat(50)).repeat(3));
    let each = |line: &dyn Fn(usize) -> String| (0..200).map(line).collect::<String>();
    let library = each(&|n| format!("def {name}{n}():\n    pass\n"));
    let user = each(&|n| format!("def {name}{n}x():\n    {name}{n}()\n"));
    let path = format!("{folder}lib.py");
    let text = markdown(&change(&[(&path, &(library + &user))], &[(&path, &user)]));
    assert!((10_000..=65_536).contains(&text.len()), "{}", text.len());
    assert!(
        text.contains("Broken references: 200")
            && text.contains(" more (")
            && text.ends_with("</details>\n")
    );
}

#[cfg(unix)]
#[test]
fn names_and_paths_stay_text() {
    let odd = "@team `a` <b>[c](d) {0}\u{1b}[31m\n# e\"]";
    let source = |value| format!("function f() {{ return {value}; }}\nf();\n");
    let repo = breaking(&format!("{odd}.py"));
    repo.git(&["reset", "-q", "--soft", "HEAD~1"]);
    repo.write(&format!("{odd}.js"), source(1));
    repo.git(&["add", "*.js"]);
    repo.git(&["commit", "-qm", "script", "--", "*.js"]);
    repo.commit(&[(&format!("{odd}.js"), &source(2))]);
    for format in ["text", "markdown", "sarif", "json"] {
        let text = repo.text(&["diff", LAST_COMMIT, "--format", format]);
        assert!(
            text.contains("team") && !text.contains('\u{1b}') && !text.contains("\n# e"),
            "{text}"
        );
    }
    let text = markdown(&repo);
    assert!(text.contains("[\"#64;team #96;a#96; #60;b#62;"), "{text}");
    for line in text.lines().filter(|line| line.starts_with("- ")) {
        let outside_spans: String = line.split("``").step_by(2).collect();
        assert!(!outside_spans.contains(['@', '<']), "{line}");
    }
}

#[test]
fn sarif_has_a_result_for_each_finding_and_fits_its_schema() {
    let repo = breaking("my app.py");
    let text = repo.text(&["diff", LAST_COMMIT, "--format", "sarif"]);
    let log: Value = serde_json::from_str(&text).unwrap();
    let results = &log["runs"][0]["results"];
    assert_eq!(column(results, "/ruleId")[..2], ["broken-reference", "public-api"]);
    let place = &results[0]["locations"][0]["physicalLocation"];
    assert_eq!(
        (&place["artifactLocation"]["uri"], &place["region"]["startLine"]),
        (&"my%20app.py".into(), &4.into())
    );

    let Some(schema) = std::env::var_os("SARIF_SCHEMA") else {
        skip_without("SARIF_SCHEMA");
        return;
    };
    if has_programs(&["check-jsonschema"]) {
        std::fs::write(repo.beside("report.json"), text).unwrap();
        let mut check = repo.command("check-jsonschema");
        // One pattern of the schema is no valid expression in Unicode mode.
        check
            .args(["--regex-variant", "python", "--schemafile"])
            .arg(schema)
            .arg(repo.beside("report.json"));
        let run = Run::from(check.output().unwrap());
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn two_formats_at_once_are_refused() {
    let run = breaking("app.py").run(&["diff", "--json", "--format", "sarif"]);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
}
