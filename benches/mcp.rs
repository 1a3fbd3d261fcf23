//! Times the MCP server as a client sees it, on a scratch clone of a repository of your choice.

#[path = "../tests/server/mcp/client.rs"]
mod client;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use clap::Parser;
use client::Client;
use serde_json::{Value, json};

const PINNED_TARGET: Duration = Duration::from_millis(2);
const SAVE_TARGET: Duration = Duration::from_millis(100);
/// The most that memory may grow over the second half of the requests.
const GROWTH_TARGET: f64 = 1.1;

/// Example: cargo bench --bench mcp -- ../excalidraw updateBoundElements
#[derive(Parser)]
struct Arguments {
    /// A clone, which is only read
    clone: Option<PathBuf>,
    /// The function whose callers are asked for
    #[arg(default_value = "updateBoundElements")]
    symbol: String,
    /// The commit to work at
    #[arg(long, default_value = "HEAD")]
    rev: String,
    /// Files not to check out, such as those that the clone lacks
    #[arg(long, value_name = "GLOB")]
    skip: Option<String>,
    /// How many revisions the memory test visits
    #[arg(long, default_value_t = 200)]
    revisions: usize,
    /// How many requests the memory test makes; the timings take a tenth and a hundredth of it
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(100..))]
    requests: u32,
    /// The binary to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_revgraph"))]
    bin: PathBuf,
    /// cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let Some(clone) = &arguments.clone else {
        println!("skipped: name a clone, as in `cargo bench --bench mcp -- ../excalidraw`");
        return ExitCode::SUCCESS;
    };
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path();
    let commit = git(clone, &["rev-parse", &format!("{}^{{commit}}", arguments.rev)]);
    git(clone, &["clone", "-q", "--shared", "--no-checkout", ".", root.to_str().unwrap()]);
    if let Some(glob) = &arguments.skip {
        git(root, &["sparse-checkout", "set", "--no-cone", "/*", &format!("!{glob}")]);
    }
    git(root, &["checkout", "-q", "--detach", &commit]);

    let bench = Bench { arguments: &arguments, root, commit: &commit };
    let met = [bench.pinned(), bench.save(), bench.memory()];
    if met.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

struct Bench<'a> {
    arguments: &'a Arguments,
    root: &'a Path,
    commit: &'a str,
}

impl Bench<'_> {
    fn pinned(&self) -> bool {
        let start = Instant::now();
        let mut client = self.server();
        println!("handshake: {:.1?}", start.elapsed());
        let question = json!({"symbol": self.arguments.symbol, "rev": self.commit});
        let first = client.call("callers", question.clone()).unwrap();
        println!("first answer, with the index: {:.1?}", start.elapsed());
        println!("  {}", first.lines().next().unwrap());
        let ask =
            |_| timed(|| assert_eq!(client.call("callers", question.clone()).unwrap(), first));
        report(
            "warm callers at a commit",
            (0..self.arguments.requests / 10).map(ask),
            PINNED_TARGET,
        )
    }

    /// Renames a function in the file nearest to 1,000 lines, and asks for it by its new name.
    fn save(&self) -> bool {
        let files = self.json(&["files"])["files"].take();
        let sized = files.as_array().unwrap().iter().filter_map(|file| {
            let path = file["path"].as_str()?;
            Some((fs::read_to_string(self.root.join(path)).ok()?, path))
        });
        let mut sized: Vec<_> = sized.filter(|(text, _)| text.lines().count() >= 1000).collect();
        sized.sort_by_key(|(text, _)| text.lines().count());
        let with_function = sized.iter().find_map(|(text, path)| {
            let shown = self.json(&["show", path]);
            let members = shown["results"][0]["members"].as_array()?;
            let function = members.iter().find(|member| member["kind"] == "function")?;
            Some((text, path, function["name"].as_str()?.to_owned()))
        });
        let (text, path, name) = with_function.expect("no file of 1,000 lines has a function");
        let mut client = self.server();
        client.call("status", json!({})).unwrap();
        let save = |round| {
            let renamed = format!("{name}_{round}");
            let edited = text.replace(&name, &renamed);
            // Lets the watcher finish with the last save, as a person or a model would.
            std::thread::sleep(Duration::from_millis(100));
            timed(|| {
                fs::write(self.root.join(path), edited).unwrap();
                client.call("callers", json!({"symbol": format!("{path}#{renamed}")})).unwrap();
            })
        };
        let title = format!("save to fresh answer ({path}, {} lines)", text.lines().count());
        let is_met = report(&title, (0..self.arguments.requests / 100).map(save), SAVE_TARGET);
        fs::write(self.root.join(path), text).unwrap();
        is_met
    }

    /// The server builds each revision itself, in the first pass over them.
    fn memory(&self) -> bool {
        let Arguments { symbol, revisions, requests, .. } = self.arguments;
        let commits =
            git(self.root, &["rev-list", "--first-parent", &format!("-{revisions}"), "HEAD"]);
        let commits: Vec<_> = commits.lines().collect();
        let mut client = self.server();
        let tools = ["callers", "callees", "show"].into_iter().cycle();
        let (mut samples, mut refused) = (Vec::new(), 0);
        for ((request, rev), tool) in (1..=*requests).zip(commits.iter().cycle()).zip(tools) {
            refused += u32::from(client.call(tool, json!({"symbol": symbol, "rev": rev})).is_err());
            samples.extend((request % (requests / 10) == 0).then(|| resident_megabytes(&client)));
        }
        let peak = |samples: &[u32]| f64::from(*samples.iter().max().unwrap());
        let is_met = peak(&samples[5..]) <= peak(&samples[..5]) * GROWTH_TARGET;
        println!(
            "memory over {requests} requests ({refused} refused) at {} revisions: {samples:?} MB, {}",
            commits.len(),
            if is_met { "flat" } else { "GROWING" }
        );
        is_met
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.arguments.bin);
        command.arg("-C").arg(self.root).env_remove("REVGRAPH_STORE");
        command
    }

    fn server(&self) -> Client {
        Client::start(self.command().arg("mcp"))
    }

    fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&output(self.command().arg("--json").args(arguments))).unwrap()
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn report(title: &str, times: impl Iterator<Item = Duration>, target: Duration) -> bool {
    let mut times: Vec<_> = times.collect();
    times.sort();
    let [median, slow] = [50, 95].map(|percent| times[times.len() * percent / 100]);
    let verdict = if median <= target { "within" } else { "OVER" };
    println!(
        "{title}: median {median:.2?}, 95% {slow:.2?} of {}, {verdict} {target:?}",
        times.len()
    );
    median <= target
}

fn resident_megabytes(client: &Client) -> u32 {
    let id = client.server.id().to_string();
    output(Command::new("ps").args(["-o", "rss=", "-p", &id])).parse::<u32>().unwrap() / 1024
}

fn git(folder: &Path, arguments: &[&str]) -> String {
    output(Command::new("git").arg("-C").arg(folder).args(arguments))
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
