//! Starting, waiting, being cancelled and leaving.

use serde_json::json;

use super::{Client, serve};
use crate::support::assert_holds;
use crate::support::samples::cart::shop;

#[test]
#[cfg(unix)]
fn it_talks_while_the_index_is_held_up() {
    let repo = shop();
    // git's filter holds up the reading of the working tree until the gate opens.
    let gate = repo.beside("gate");
    std::fs::write(&gate, "").unwrap();
    let filter = format!("while [ -e '{}' ]; do sleep 0.05; done; cat", gate.display());
    repo.git(&["config", "filter.slow.clean", &filter]);
    repo.write(".gitattributes", "late.py filter=slow\n");
    repo.write("late.py", "def late(): pass\n");

    let mut client = serve(&repo, &[]);
    assert_eq!(client.greeting["serverInfo"]["name"], "revgraph");
    let call = json!({"name": "status", "_meta": {"progressToken": "p"}});
    let id = client.send("tools/call", call);
    let [first, second] = [(); 2].map(|()| client.receive()["params"].take());
    assert_eq!(first["progressToken"], "p");
    assert!(first["progress"].as_f64() < second["progress"].as_f64());
    client.notify("notifications/cancelled", json!({"requestId": id}));
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));

    // An answer to the cancelled request would come first, and fail this call.
    std::fs::remove_file(gate).unwrap();
    assert_holds(&client.call("show", json!({"symbol": "late"})).unwrap(), &["def late"]);
}

#[test]
fn it_exits_with_its_client() {
    let repo = shop();
    let mut client = serve(&repo, &[]);
    let id = client.send("tools/call", json!({"name": "status"}));
    client.server.stdin = None;
    assert_eq!(client.receive()["id"], id);
    assert!(client.server.wait().unwrap().success());
    let unused = repo.run(&["mcp"]);
    assert_eq!((unused.status, &*unused.stdout, &*unused.stderr), (0, "", ""));
}

#[test]
fn outside_a_repository_it_explains_itself_until_there_is_one() {
    let repo = shop();
    let folder = repo.beside("plain");
    std::fs::create_dir(&folder).unwrap();
    let mut command = repo.revgraph();
    command.env("GIT_CEILING_DIRECTORIES", repo.beside("")).stderr(std::process::Stdio::null());
    let mut client = Client::start(command.arg("mcp").current_dir(&folder));
    assert_holds(&client.call("status", json!({})).unwrap_err(), &["cannot open a git repository"]);
    repo.git(&["clone", "-q", ".", "../plain"]);
    assert_holds(&client.call("status", json!({})).unwrap(), &["3 files"]);
}

/// Counts how often the server's threads were put to sleep, which an idle thread never is again.
#[test]
#[cfg(target_os = "linux")]
fn idle_it_never_wakes_even_for_an_ignored_folder() {
    let repo = shop();
    repo.commit(&[(".gitignore", "out/\n"), ("out/log", "")]);
    let mut client = serve(&repo, &[]);
    repo.write("cart.py", "def total(): pass\n");
    client.call("status", json!({})).unwrap();
    let switches = || -> Vec<String> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", client.server.id())).unwrap();
        let status =
            threads.flat_map(|thread| std::fs::read_to_string(thread?.path().join("status")));
        status
            .flat_map(|text| text.split_once("voluntary_ctxt").map(|(_, rest)| rest.into()))
            .collect()
    };
    let is_still = |round: u32| {
        let before = switches();
        repo.write("out/log", round.to_string());
        std::thread::sleep(std::time::Duration::from_millis(1200));
        !before.is_empty() && switches() == before
    };
    assert!((0..20).any(is_still));
}
