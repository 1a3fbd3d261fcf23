//! What the tools answer, at which revision and in which repository.

use serde_json::{Value, json};

use super::serve;
use crate::support::samples::cart::{CART, SHOP, shop};
use crate::support::{Repo, assert_holds, column};

/// A call of every tool.
pub fn calls() -> Vec<(&'static str, Value)> {
    vec![
        ("explore", json!({"query": "how does checkout total the cart?"})),
        ("search", json!({"query": "total", "kind": ["function"]})),
        ("show", json!({"symbol": "total"})),
        ("callers", json!({"symbol": "total", "depth": 2})),
        ("callees", json!({"symbol": "checkout"})),
        ("impact", json!({"symbol": "total"})),
        ("path", json!({"from": "test_checkout", "to": "total"})),
        ("diff", json!({})),
        ("affected", json!({})),
        ("history", json!({"symbol": "total"})),
        ("cypher", json!({"query": "MATCH (a)-[:CALLS]->({name: 'total'}) RETURN a"})),
        ("status", json!({})),
    ]
}

#[test]
fn the_list_is_short_and_read_only_and_can_be_narrowed() {
    let repo = shop();
    let tools = serve(&repo, &[]).request("tools/list", json!({}))["result"]["tools"].take();
    assert_eq!(column(&tools, "/name"), calls().iter().map(|call| call.0).collect::<Vec<_>>());
    assert!(tools.to_string().len() < 9000, "{}", tools.to_string().len());
    for tool in tools.as_array().unwrap() {
        let takes = |name| tool["inputSchema"]["properties"].get(name).is_some();
        assert!(tool["annotations"]["readOnlyHint"] == true, "{tool}");
        assert!(takes("repo") && (takes("rev") || takes("range")), "{tool}");
    }

    let mut few = serve(&repo, &["--tools", "callers,show"]);
    assert_eq!(
        column(&few.request("tools/list", json!({}))["result"]["tools"], "/name"),
        ["show", "callers"]
    );
    let instructions = few.greeting["instructions"].as_str().unwrap();
    assert!(instructions.contains("`callers`") && !instructions.contains("`impact`"));
    assert_eq!(few.request("tools/call", json!({"name": "status"}))["error"]["code"], -32602);
    assert_eq!(repo.run(&["mcp", "--tools", "grep"]).status, 2);
}

#[test]
fn a_flow_keeps_its_indentation() {
    let repo = shop();
    let answer = serve(&repo, &[]).call("explore", json!({"query": "`checkout` `total`"})).unwrap();
    assert_holds(&answer, &["\n    checkout  ", "\n      total  "]);
}

#[test]
fn every_answer_names_its_commit_and_says_what_the_command_says() {
    let repo = shop();
    let head = repo.git(&["rev-parse", "--short=10", "HEAD"]);
    repo.write("cart.py", CART.replace("sum", "max"));
    let mut client = serve(&repo, &[]);
    for (tool, arguments) in calls() {
        let answer = client.call(tool, arguments).unwrap();
        assert_holds(answer.lines().next().unwrap(), &[&head]);
        assert!(!answer.contains(['\x1b']) && !answer.contains("--"), "{answer}");
    }
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let impact = client.call("impact", json!({"symbol": "total", "rev": "HEAD"})).unwrap();
    assert_eq!(words(&impact), words(&repo.text(&["impact", "total", "--rev", "HEAD"])));
    let mut ask = |index: usize| client.call(calls()[index].0, calls()[index].1.clone()).unwrap();
    assert_holds(&ask(0), &["2\t    return max(items)"]);
    assert_holds(&ask(10), &["checkout (shop.py:4)"]);
    let mut show = |rev| client.call("show", json!({"symbol": "total", "rev": rev})).unwrap();
    assert_holds(&show(json!("HEAD")), &["2\t    return sum(items)"]);
    assert_holds(&show(Value::Null), &["+worktree", "2\t    return max(items)"]);
}

#[test]
fn diff_and_affected_follow_an_edit() {
    let repo = shop();
    let mut client = serve(&repo, &[]);
    let mut affected = |arguments| client.call("affected", arguments).unwrap();
    assert_holds(&affected(json!({})), &["0 of 1 test file"]);
    assert_holds(
        &affected(json!({"paths": ["cart.py"]})),
        &["1 of 1 test file", "Run: ", "pytest"],
    );
    repo.write("cart.py", CART.replace("total", "subtotal"));
    assert_holds(&affected(json!({})), &["test_shop.py"]);
    assert_holds(&affected(json!({"staged": true})), &["0 of 1 test file"]);
    assert_holds(&client.call("diff", json!({})).unwrap(), &["Broken", "shop.py:5"]);
}

#[test]
fn an_answer_keeps_to_its_budget_and_counts_what_it_cuts() {
    let callers: String = (0..900).map(|n| format!("def caller_{n}():\n    target()\n")).collect();
    let long = format!("def target():\n{}{callers}", "    step = 'one more'\n".repeat(2000));
    let repo = Repo::with(&[("a.py", &long)]);
    let mut client = serve(&repo, &[]);
    for (budget, room) in [(json!(200), 800), (json!("1000"), 4000), (Value::Null, 12_000)] {
        for (tool, total, mark) in [("callers", 900, "  a.py:"), ("show", 2001, "\t")] {
            let answer = client.call(tool, json!({"symbol": "target", "budget": budget})).unwrap();
            assert!((room * 9 / 10..=room).contains(&answer.len()), "{}", answer.len());
            let cut = format!("… and {} more", total - answer.matches(mark).count());
            assert_holds(&answer, &[&cut, "a larger `budget`"]);
        }
    }
    let found =
        client.call("search", json!({"query": "caller", "limit": 500, "budget": 200})).unwrap();
    assert!(found.len() <= 800 && found.contains("Incomplete") && !found.contains("--"), "{found}");
}

#[test]
fn a_mistake_is_a_tool_error_that_says_how_to_ask() {
    let repo = shop();
    let mut client = serve(&repo, &[]);
    for (tool, arguments, advice) in [
        ("callers", json!({}), "`symbol` is missing"),
        ("callers", json!({"symbol": "total", "ref": "main"}), "takes `symbol`, `depth`, `rev`"),
        ("callers", json!({"symbol": "total", "depth": 0}), "a whole number from 1"),
        ("callers", json!({"symbol": 3}), "must be a string"),
        ("callers", json!({"symbol": "totl"}), "the nearest names are total"),
        ("callers", json!({"symbol": "unheard_of"}), "Hint: `search` finds"),
        ("callers", json!({"symbol": "total", "rev": "--output=x"}), "unknown revision"),
        ("search", json!({"query": "total", "kind": "proc"}), "function, method"),
        ("cypher", json!({"query": "MATCH (a:Proc) RETURN a"}), "Proc"),
        ("affected", json!({"paths": ["../cart.py"]}), "not a path inside the repository"),
        ("diff", json!({"range": "main..nope"}), "unknown revision `nope`"),
    ] {
        assert_holds(&client.call(tool, arguments).unwrap_err(), &[advice, "Hint: "]);
    }
}

#[test]
fn a_pinned_server_answers_from_one_commit_wherever_the_branch_goes() {
    let repo = shop();
    let pinned = repo.commit(&[("cart.py", &CART.replace("sum", "max"))]);
    let mut client = serve(&repo, &["--rev", "main"]);
    assert_holds(client.greeting["instructions"].as_str().unwrap(), &[&pinned[..10]]);
    let mut ask_all = || {
        let calls = calls().into_iter().filter(|call| call.0 != "status");
        calls.map(|(tool, arguments)| client.call(tool, arguments).unwrap()).collect::<Vec<_>>()
    };
    let before = ask_all();
    repo.commit(&[("cart.py", "def total(): pass\n")]);
    repo.delete("shop.py");
    assert_eq!(ask_all(), before);

    assert!(client.call("status", json!({"rev": pinned})).is_ok());
    assert_holds(
        &client.call("diff", json!({"range": "main~2"})).unwrap(),
        &[&pinned[..10], "total"],
    );
    for (tool, arguments) in [
        ("status", json!({"rev": "main"})),
        ("diff", json!({"range": "main~2..main"})),
        ("diff", json!({"staged": true})),
    ] {
        assert_holds(&client.call(tool, arguments).unwrap_err(), &["is pinned to"]);
    }
    assert_eq!(repo.run(&["mcp", "--rev", "nope"]).status, 2);
}

#[test]
fn repo_reaches_worktrees_and_named_repositories() {
    let (repo, other) = (shop(), Repo::with(&[("lib.py", "def elsewhere(): pass\n")]));
    let mut client = serve(&repo, &["--repo", &format!("lib={}", other.root().display())]);
    for name in ["../side", "trees/inner"] {
        repo.git(&["worktree", "add", "-q", "--detach", name]);
        repo.write(&format!("{name}/deep/shop.py"), SHOP.replace("checkout", "elsewhere"));
    }
    let paths = [repo.beside("side"), repo.root().join("trees/inner/deep"), other.root()];
    let paths = paths.iter().map(|path| path.to_str().unwrap());
    for name in ["side", "../side", "inner", "lib"].into_iter().chain(paths) {
        client.call("show", json!({"symbol": "elsewhere", "repo": name})).unwrap();
    }
    let home = client.call("show", json!({"symbol": "elsewhere", "repo": repo.root()}));
    assert_holds(&home.unwrap_err(), &["no symbol"]);
}

#[test]
#[cfg(unix)]
fn nothing_else_on_disk_is_read() {
    use std::os::unix::fs::symlink;
    let (repo, other) = (shop(), Repo::with(&[("lib.py", "def private(): return 'classified'\n")]));
    symlink(other.root(), repo.root().join("folder")).unwrap();
    symlink(other.root().join("lib.py"), repo.root().join("link.py")).unwrap();
    repo.commit(&[]);
    repo.git(&["clone", "-q", other.root().to_str().unwrap(), "nested"]);
    repo.git(&["worktree", "add", "-q", "--detach", "../former"]);
    std::fs::remove_dir_all(repo.beside("former")).unwrap();
    symlink(other.root(), repo.beside("former")).unwrap();

    let mut client = serve(&repo, &[]);
    for name in
        [other.root().to_str().unwrap(), "folder", "nested", "former", "../former", "..", "absent"]
    {
        let refusal = client.call("show", json!({"symbol": "private", "repo": name})).unwrap_err();
        assert_holds(&refusal, &["not a repository that this server may read"]);
    }
    let outside = other.root().join("lib.py");
    for symbol in
        ["private", "link.py", "folder/lib.py", "nested/lib.py", outside.to_str().unwrap()]
    {
        for rev in ["", "HEAD"] {
            let refusal = client.call("show", json!({"symbol": symbol, "rev": rev})).unwrap_err();
            assert_holds(&refusal, &["no symbol"]);
        }
    }
}
