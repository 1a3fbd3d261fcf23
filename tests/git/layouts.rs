//! Repositories as they are, each built by the real git.

use std::process::Command;

use crate::support::{Repo, Run, column, is_root, json, say_skipped, shell, succeed};

/// Two commits. The second adds the caller `second`, and a test of it.
const HISTORY: &str = r#"
    mkdir -p lib app
    echo 'def target(): ...' > lib/core.py
    call() { printf 'from lib.core import target\ndef %s(): target()\n' "$1"; }
    call first > app/one.py; commit
    call second > app/two.py
    printf 'from app.two import second\ndef test_it(): second()\n' > test_two.py; commit
"#;

fn after(script: &str) -> Repo {
    let repo = Repo::new();
    shell(&repo, &format!("{HISTORY}\n{script}"));
    repo
}

fn at(repo: &Repo, folder: &str, arguments: &[&str]) -> Command {
    let mut command = repo.revgraph();
    command.args(["-C", folder]).args(arguments);
    command
}

#[track_caller]
fn callers(repo: &Repo, folder: &str, options: &[&str]) -> String {
    let answer = json(at(repo, folder, &["callers", "target"]).args(options));
    assert_eq!(answer["complete"], true, "{answer}");
    column(&answer["results"], "/symbol/name").join(" ")
}

/// Each kind of command gives what it gives in a plain clone.
#[track_caller]
fn assert_answers(repo: &Repo, folder: &str) {
    assert_eq!(callers(repo, folder, &[]), "first second");
    assert_eq!(callers(repo, folder, &["--rev", "HEAD~"]), "first");
    let ask = |arguments: &[&str]| json(&mut at(repo, folder, arguments));
    assert!(column(&ask(&["diff", "HEAD~...HEAD"])["changes"], "/symbol/name").contains(&"second"));
    assert_eq!(column(&ask(&["affected", "HEAD~"])["tests"], "/path"), ["test_two.py"]);
    assert_eq!(ask(&["show", "first"])["results"][0]["source"], "def first(): target()");
    assert_eq!(ask(&["status"])["uncommitted"], serde_json::json!([]));
    for command in [&["history", "second"][..], &["merge-check", "HEAD~", "HEAD"], &["verify"]] {
        ask(command);
    }
    assert_eq!(ask(&["gc", "--keep-days", "0"])["complete"], true);
}

#[track_caller]
fn assert_refuses(command: &mut Command, parts: &[&str]) {
    let run = Run::from(command.output().unwrap());
    let has_all = parts.iter().all(|part| run.stderr.contains(part));
    assert!(run.status == 2 && has_all, "{}{}", run.stdout, run.stderr);
}

#[test]
fn every_kind_of_clone_answers() {
    let repo = after("git config uploadpack.allowFilter true");
    for (name, options) in [
        ("bare", "--bare"),
        ("mirror", "--mirror"),
        ("shallow", "--depth 2"),
        ("shared", "--shared"),
        ("apart", "--separate-git-dir ../apart.git"),
        ("blobless", "--filter=blob:none"),
        ("bare-blobless", "--bare --filter=blob:none"),
        ("bare-treeless", "--bare --filter=tree:0"),
        ("sparse-blobless", "--sparse --filter=blob:none"),
    ] {
        shell(&repo, &format!("git clone -q {options} file://$PWD ../{name}"));
        assert_answers(&repo, &format!("../{name}"));
    }
}

#[test]
fn sha256_and_reftable_answer() {
    for format in ["--object-format=sha256", "--ref-format=reftable"] {
        let repo = Repo::new();
        shell(&repo, "rm -rf .git");
        if !repo.command("git").args(["init", "-q", format]).status().unwrap().success() {
            say_skipped(&format!("{format}, which this git lacks"));
            continue;
        }
        shell(&repo, &format!("{HISTORY}\ngit worktree add -q ../linked"));
        assert_answers(&repo, ".");
        assert_answers(&repo, "../linked/app");
        shell(&repo, "sed s/first/third/ app/one.py > app/three.py");
        assert_eq!(callers(&repo, ".", &[]), "first third second");
    }
}

#[test]
fn every_kind_of_index_answers() {
    for script in [
        "git sparse-checkout set --cone --no-sparse-index app",
        "git sparse-checkout set --cone --sparse-index app",
        "git sparse-checkout set --no-cone '*.md'",
        "git update-index --split-index",
        "git update-index --index-version 4 --untracked-cache; git status",
        "git config feature.manyFiles true; rm .git/index; git reset -q",
        "git gc -q; git commit-graph write --reachable; git multi-pack-index write",
    ] {
        assert_answers(&after(script), ".");
    }
}

#[test]
fn each_worktree_has_its_own_answer() {
    let repo = after(
        "git worktree add -q --detach ../linked HEAD~; git worktree add -q nested
         call beside > ../linked/app/new.py; call inside > nested/app/new.py; call top > app/new.py
         git clone -q --bare . ../bare; git -C ../bare worktree add -q ../of-bare main",
    );
    for _ in 0..2 {
        assert_eq!(callers(&repo, ".", &[]), "top first second");
        assert_eq!(callers(&repo, "../linked", &[]), "beside first");
        assert_eq!(callers(&repo, "nested/lib", &[]), "inside first second");
    }
    assert_answers(&repo, "../of-bare");
    // As in a hook of the main worktree that asks about another.
    let mut in_hook = at(&repo, "../linked", &["callers", "target"]);
    in_hook.env("GIT_DIR", repo.root().join(".git")).env("GIT_WORK_TREE", repo.root());
    in_hook.env("GIT_INDEX_FILE", repo.root().join(".git/index"));
    assert_eq!(column(&json(&mut in_hook)["results"], "/symbol/name"), ["beside", "first"]);
}

#[test]
fn a_submodule_is_a_repository_of_its_own() {
    let repo = after(
        "git clone -q . ../inner
         git -c protocol.file.allow=always submodule add -q ../inner inner; commit",
    );
    assert_eq!(callers(&repo, ".", &[]), "first second");
    assert_answers(&repo, "inner");
    shell(&repo, "git submodule deinit -q inner");
    assert_eq!(callers(&repo, ".", &[]), "first second");
}

#[test]
fn a_moved_submodule_or_symlink_widens_affected() {
    let repo = after(
        "git clone -q . ../inner; ln -s app link
         git -c protocol.file.allow=always submodule add -q ../inner inner; commit",
    );
    let tests = |range: &[&str]| {
        json(at(&repo, ".", &["affected"]).args(range))["tests"].as_array().unwrap().len()
    };
    for change in ["git -C inner checkout -q HEAD~", "rm link; ln -s lib link", "rm link"] {
        assert_eq!(tests(&[]), 0, "before {change}");
        shell(&repo, change);
        assert_eq!((tests(&[]), tests(&["--staged"])), (1, 0), "{change}");
        shell(&repo, "git add -A");
        assert_eq!((tests(&[]), tests(&["--staged"])), (1, 1), "{change}");
        shell(&repo, "commit");
        assert_eq!((tests(&["HEAD~"]), tests(&["HEAD~..HEAD"])), (1, 1), "{change}");
    }
}

#[test]
fn a_repository_without_commits_answers() {
    let repo = Repo::new();
    for command in ["index", "status", "diff", "affected", "export", "verify", "gc"] {
        repo.text(&[command]);
    }
    shell(&repo, &HISTORY.replace("; commit", "; git add app"));
    assert_eq!(callers(&repo, ".", &[]), "first second");
    assert!(
        column(&repo.json(&["diff", "--staged"])["changes"], "/symbol/name").contains(&"first")
    );
    assert_eq!(column(&repo.json(&["affected"])["tests"], "/path"), ["test_two.py"]);
}

#[test]
fn a_merge_or_a_rebase_that_has_stopped_answers() {
    for stop in ["git merge side", "git rebase side", "git cherry-pick side"] {
        let repo = after(&format!(
            "git checkout -q -b side; call theirs > app/one.py; call added > app/side.py; commit
             git checkout -q main; call ours > app/one.py; commit; ! {stop}"
        ));
        let names = callers(&repo, ".", &[]);
        let mut names: Vec<_> = names.split(' ').collect();
        names.sort_unstable();
        assert_eq!(names, ["added", "ours", "second", "theirs"], "{stop}");
        for command in [&["diff"][..], &["diff", "--staged"], &["affected"], &["verify"]] {
            repo.json(command);
        }
    }
}

#[test]
fn another_users_checkout_answers_and_runs_nothing_of_theirs() {
    let repo = after(
        "git config filter.spy.clean 'touch ../ran; cat'; git config core.fsmonitor 'touch ../ran'
         echo '*.py filter=spy' > .git/info/attributes; touch app/one.py",
    );
    if !is_root(&repo) {
        return say_skipped("another user's checkout, which only root can make");
    }
    shell(&repo, "chown -R 54321 .");
    assert_answers(&repo, ".");
    let warning = succeed(&mut at(&repo, ".", &["index"])).stderr;
    assert!(warning.contains("safe.directory") && !repo.root().join(".git/revgraph").exists());
    let mut elsewhere = at(&repo, ".", &["index"]);
    assert_eq!(succeed(elsewhere.env("REVGRAPH_STORE", repo.beside("store"))).stderr, "");
    assert!(!repo.beside("ran").exists());

    shell(&repo, "git config --global --add safe.directory $(pwd -P)");
    assert_eq!(succeed(&mut at(&repo, ".", &["status"])).stderr, "");
    assert!(repo.root().join(".git/revgraph").exists() && repo.beside("ran").exists());
}

#[test]
fn missing_history_names_the_cause_and_what_to_fetch() {
    let repo = after(
        "git checkout -q -b side HEAD~; call side > app/side.py; commit; git checkout -q main
         git clone -q --depth 1 --no-single-branch file://$PWD ../shallow",
    );
    let parts = ["shallow clone", "git fetch --unshallow"];
    for range in ["HEAD~", "origin/side...HEAD"] {
        assert_refuses(&mut at(&repo, "../shallow", &["diff", range]), &parts);
    }
    assert_refuses(&mut at(&repo, "../shallow", &["merge-check", "origin/side", "HEAD"]), &parts);
    assert_eq!(callers(&repo, "../shallow", &["--rev", "origin/side"]), "first side");
}

#[test]
fn missing_objects_name_the_cause_and_are_not_remembered() {
    let repo = after(
        "git config uploadpack.allowFilter true
         git clone -q --bare --filter=blob:none file://$PWD ../blobless
         git clone -q --bare --filter=tree:0 file://$PWD ../treeless; mv .git ../away",
    );
    let status = json(&mut at(&repo, "../blobless", &["status"]));
    let reason = status["skipped"][0]["reason"].as_str().unwrap();
    assert!(reason.contains("partial clone") && reason.contains("git fetch origin"), "{reason}");
    assert_eq!(status["complete"], false);
    let parts = ["partial clone", "git fetch origin"];
    assert_refuses(&mut at(&repo, "../treeless", &["status"]), &parts);
    shell(&repo, "mv ../away .git");
    assert_answers(&repo, "../blobless");
    assert_answers(&repo, "../treeless");

    let lose = |name| {
        shell(&repo, &format!("rm -f $(git rev-parse {name} | sed 's|..|.git/objects/&/|')"))
    };
    // The working tree still has the file.
    lose("HEAD:app/one.py");
    assert_eq!(callers(&repo, ".", &[]), "first second");
    lose("HEAD~:app");
    assert_refuses(&mut at(&repo, ".", &["diff", "HEAD~"]), &["is missing", "git fetch"]);
}

#[test]
fn lfs_pointers_are_listed_whether_or_not_git_lfs_is_installed() {
    let repo = after(
        r"printf 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n' > big.py
          echo 'big.py filter=lfs -text' > .gitattributes; commit; touch big.py
          git config filter.lfs.process 'no-such-program filter-process'
          git config filter.lfs.required true",
    );
    let status = repo.json(&["status"]);
    assert!(status["skipped"][0]["reason"].as_str().unwrap().contains("LFS"), "{status}");
    assert_eq!(repo.json(&["callers", "target"])["results"].as_array().unwrap().len(), 2);
}
