//! The scripts of the GitHub action, with a local stand-in for the API.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Repo, Run, change, has_programs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn script(repo: &Repo, name: &str) -> Command {
    let mut command = repo.command(format!("{ROOT}/action/{name}.sh"));
    command.env("GITHUB_REPOSITORY", "team/app").env("GITHUB_SERVER_URL", "https://example.com");
    command.env("RUNNER_TEMP", repo.beside("")).env("GITHUB_ACTION_PATH", ROOT);
    for file in
        ["GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_PATH", "GITHUB_ENV", "GITHUB_EVENT_PATH"]
    {
        command.env(file, repo.beside(file));
    }
    command
}

/// Serves the comments of pull request 7, to an app's token. Only `writer` may change them.
fn serve(comments: Arc<Mutex<Vec<Value>>>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let (status, body) = answer(&stream, &mut comments.lock().unwrap());
            let body = body.to_string();
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status} .\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            )
            .unwrap();
        }
    });
    address
}

fn answer(stream: &TcpStream, comments: &mut Vec<Value>) -> (u16, Value) {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> =
        reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = vec![0; header("Content-Length: ").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let text = serde_json::from_slice::<Value>(&body).unwrap_or_default()["body"].clone();
    let request = head[0].trim_end_matches(" HTTP/1.1").replace("/repos/team/app/issues", "");
    let number =
        |prefix| request.strip_prefix(prefix).map(|number| number.parse::<usize>().unwrap());
    let token = header("Authorization: Bearer ");
    if !matches!(token, Some("reader" | "writer")) {
        (401, json!({ "message": "Bad credentials" }))
    } else if let Some(page) = number("GET /7/comments?per_page=100&page=") {
        (200, comments.iter().skip(100 * (page - 1)).take(100).cloned().collect())
    } else if request == "GET /user" || token != Some("writer") {
        (403, json!({ "message": "Resource not accessible by integration" }))
    } else if let Some(id) = number("PATCH /comments/") {
        comments[id]["body"] = text;
        (200, json!({}))
    } else if request == "POST /7/comments" {
        comments.push(json!({ "id": comments.len(), "user": { "type": "Bot" }, "body": text }));
        (201, json!({}))
    } else {
        (404, json!({ "message": "Not Found" }))
    }
}

#[test]
fn the_comment_is_posted_once_and_then_updated() {
    if !has_programs(&["bash", "curl", "jq"]) {
        return;
    }
    // A full page of other people's comments, all of which quote the marker.
    let others = (0..100)
        .map(|id| json!({ "id": id, "user": { "type": "User" }, "body": "<!-- revgraph -->" }));
    let comments = Arc::new(Mutex::new(others.collect::<Vec<_>>()));
    let (repo, address) = (Repo::new(), serve(comments.clone()));
    let post = |token: &str, text: &str| {
        fs::write(repo.beside("report.md"), text).unwrap();
        let mut command = script(&repo, "comment");
        command.env("GITHUB_API_URL", &address).env("no_proxy", "127.0.0.1").env("TOKEN", token);
        Run::from(
            command
                .env("PULL_REQUEST", "7")
                .env("REPORT", repo.beside("report.md"))
                .output()
                .unwrap(),
        )
    };
    for text in ["<!-- revgraph -->\nfirst\n", "<!-- revgraph -->\n\"second\" `$HOME` → \\n\n"] {
        let run = post("writer", text);
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
        let comments = comments.lock().unwrap();
        assert_eq!((comments.len(), &comments[100]["body"]), (101, &json!(text)));
    }
    let from_fork = post("reader", "third");
    assert!(from_fork.status == 0 && from_fork.stdout.starts_with("::warning::"));
    let refused = post("expired", "third");
    assert!(refused.status == 2 && refused.stdout.contains("Bad credentials"));
}

#[test]
fn the_report_step_gives_the_verdict_and_the_selection_as_outputs() {
    if !has_programs(&["bash", "jq"]) {
        return;
    }
    let test = ("test_lib.py", "import lib\n\ndef test_fee():\n    lib.fee()\n");
    let other = ("test_other.py", "def test_other():\n    pass\n");
    let repo = change(&[("lib.py", "def fee():\n    pass\n"), test, other], &[("lib.py", "")]);
    let [base, head] =
        ["HEAD~1", "HEAD"].map(|rev| json!({ "sha": repo.git(&["rev-parse", rev]) }));
    let event = json!({ "pull_request": { "base": base, "head": head } });
    fs::write(repo.beside("GITHUB_EVENT_PATH"), event.to_string()).unwrap();
    let report = |folder| {
        let mut command = script(&repo, "report");
        command.env("BINARY", env!("CARGO_BIN_EXE_revgraph")).env("FAIL_ON", "broken, cycle");
        Run::from(command.env_remove("RANGE").current_dir(folder).output().unwrap())
    };
    let run = report(repo.root());
    assert_eq!(run.status, 0, "{}", run.stderr);
    let outputs = fs::read_to_string(repo.beside("GITHUB_OUTPUT")).unwrap();
    assert!(
        outputs.starts_with("risk=high\nbroken=1\ntests=[\"test_lib.py\"]\nall-tests=false\n"),
        "{outputs}"
    );
    assert!(outputs.ends_with("status=1\n"), "{outputs}");
    assert!(fs::read_to_string(repo.beside("GITHUB_STEP_SUMMARY")).unwrap().contains("high risk"));

    repo.git(&[
        "clone",
        "-q",
        "--depth",
        "1",
        &format!("file://{}", repo.root().display()),
        "../shallow",
    ]);
    let run = report(repo.beside("shallow"));
    assert!(run.status == 2 && run.stdout.contains("fetch-depth: 0"), "{}", run.stdout);
}

const FEE: (&str, &str) = ("lib.py", "def fee():\n    return 1\n");
const NEW_FEE: (&str, &str) = ("lib.py", "def fee():\n    return 2\n");
const FEE_TEST: &str = "import lib\n\ndef test_fee():\n    lib.fee()\n";
const OTHER: (&str, &str) = ("test_other.py", "def test_other():\n    pass\n");

/// The outputs `tests` and `status` of the report step, run in a folder.
fn selection(repo: &Repo, folder: &str, event: &Value, range: &str) -> String {
    fs::write(repo.beside("GITHUB_EVENT_PATH"), event.to_string()).unwrap();
    fs::write(repo.beside("GITHUB_OUTPUT"), "").unwrap();
    let mut command = script(repo, "report");
    command.env("BINARY", env!("CARGO_BIN_EXE_revgraph")).env("FAIL_ON", "broken");
    let run =
        Run::from(command.env("RANGE", range).current_dir(repo.beside(folder)).output().unwrap());
    assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    let outputs = fs::read_to_string(repo.beside("GITHUB_OUTPUT")).unwrap();
    let value = |name| outputs.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    format!("{} {}", value("tests="), value("status=")).replace('"', "")
}

#[test]
fn the_gate_fails_on_unreadable_code_and_cannot_be_switched_off() {
    if !has_programs(&["bash", "jq"]) {
        return;
    }
    let off = (".revgraph.toml", "exclude = ['*']\n[tests]\nselect_none = ['*']\n");
    for (text, expected) in [("", "[test_fee.py] 1"), ("\0\0\0", "[test_fee.py] 2")] {
        let repo = change(&[FEE, ("test_fee.py", FEE_TEST)], &[("lib.py", text), off]);
        assert_eq!(selection(&repo, "repo", &json!({}), "HEAD~1..HEAD"), expected);
        let summary = fs::read_to_string(repo.beside("GITHUB_STEP_SUMMARY")).unwrap();
        assert!(summary.contains("Changed settings"), "{summary}");
    }
}

/// Since the branch began, main has added one test and renamed another. Their merge is checked
/// out. Returns the ids of the branch's start, of main and of the branch.
fn moved_base(edit: (&str, &str)) -> (Repo, [String; 3]) {
    let repo = Repo::with(&[FEE, ("test_old.py", FEE_TEST), OTHER]);
    let start = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["checkout", "-qb", "topic"]);
    let head = repo.commit(&[edit]);
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["mv", "test_old.py", "test_renamed.py"]);
    let added = "from lib import fee\n\ndef test_positive():\n    assert fee() > 0\n";
    let main = repo.commit(&[("test_added.py", added), (OTHER.0, &OTHER.1.replace("pass", "1"))]);
    repo.git(&["checkout", "-q", "--detach"]);
    repo.git(&["merge", "-q", "--no-ff", "topic", "-m", "merge"]);
    (repo, [start, main, head])
}

#[test]
fn a_pull_request_whose_base_has_moved_selects_for_the_checkout() {
    if !has_programs(&["bash", "jq"]) {
        return;
    }
    let (repo, [start, main, head]) = moved_base(NEW_FEE);
    let event =
        |base| json!({ "pull_request": { "base": { "sha": base }, "head": { "sha": head } } });
    let merged = "[test_added.py,test_renamed.py] 0";
    for base in [&start, &main] {
        assert_eq!(selection(&repo, "repo", &event(base), ""), merged);
    }
    let group = json!({ "merge_group": { "base_sha": main } });
    assert_eq!(selection(&repo, "repo", &group, ""), merged);
    assert_eq!(selection(&repo, "repo", &json!({}), "main HEAD"), merged);
    // The branch itself, and as under `pull_request_target` only its base.
    for checkout in ["topic", "main"] {
        repo.git(&["checkout", "-q", checkout]);
        assert_eq!(selection(&repo, "repo", &event(&main), ""), "[test_old.py] 0");
    }
}

#[test]
fn a_force_push_is_compared_with_what_it_replaced() {
    if !has_programs(&["bash", "jq"]) {
        return;
    }
    let repo = Repo::with(&[FEE, ("test_fee.py", FEE_TEST), OTHER]);
    let before = repo.git(&["rev-parse", "HEAD"]);
    repo.write("lib.py", "");
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.git(&["clone", "-q", &format!("file://{}", repo.root().display()), "../clone"]);
    let push = |branch: &str, before: &str| {
        let event = json!({
            "ref": format!("refs/heads/{branch}"),
            "before": before,
            "after": repo.git(&["-C", "../clone", "rev-parse", "HEAD"]),
            "forced": true,
            "repository": { "default_branch": "main" },
        });
        selection(&repo, "clone", &event, "")
    };
    assert_eq!(push("main", &before), "[test_fee.py] 1");
    assert_eq!(push("main", &"1".repeat(40)), "[test_fee.py,test_other.py] 2");
    assert_eq!(push("main", &"0".repeat(40)), "[test_fee.py,test_other.py] 0");
    repo.write("../clone/test_other.py", OTHER.1.replace("pass", "1"));
    repo.git(&["-C", "../clone", "commit", "-qam", "edit"]);
    assert_eq!(push("topic", &"1".repeat(40)), "[test_other.py] 0");
}

#[test]
fn the_gitlab_recipe_judges_what_is_checked_out() {
    let (_, recipe) = include_str!("../docs/reports.md").split_once("  script:\n").unwrap();
    let steps: Vec<_> = recipe.lines().map_while(|line| line.strip_prefix("    - ")).collect();
    let script = format!("revgraph() {{ \"$BINARY\" \"$@\"; }}\n{}", steps.join("\n"));
    let (repo, [start, main, _]) = moved_base(("lib.py", ""));
    for (checkout, target, is_merged) in [("HEAD", main.as_str(), true), ("topic", "", false)] {
        repo.git(&["checkout", "-q", checkout]);
        let mut job = repo.command("sh");
        job.args(["-ec", &script]).env("BINARY", env!("CARGO_BIN_EXE_revgraph"));
        job.env("CI_MERGE_REQUEST_DIFF_BASE_SHA", &start);
        job.env("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target);
        let run = Run::from(job.env("CI_PROJECT_URL", "https://example.com/app").output().unwrap());
        assert_eq!(run.status, 1, "{}", run.stderr);
        assert_eq!(run.stdout.contains("test_added.py"), is_merged, "{}", run.stdout);
    }
}

#[test]
fn the_cache_key_is_a_hash_of_the_sources() {
    if has_programs(&["bash"]) {
        let repo = Repo::new();
        assert!(script(&repo, "fingerprint").status().unwrap().success());
        let output = fs::read_to_string(repo.beside("GITHUB_OUTPUT")).unwrap();
        assert!(u64::from_str_radix(output.trim().strip_prefix("hash=").unwrap(), 16).is_ok());
    }
}

/// actionlint reads an action only through a workflow that uses it.
#[test]
fn the_action_passes_actionlint() {
    if has_programs(&["actionlint"]) {
        let repo = Repo::with(&[
            ("action.yml", include_str!("../action.yml")),
            (".github/workflows/review.yml", include_str!("../fixtures/action/workflow.yml")),
        ]);
        let run = Run::from(repo.command("actionlint").output().unwrap());
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }
}
