//! The cache against SeaweedFS on loopback, behind a relay that can cut and corrupt what passes.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::Team;
use crate::store::sample::Sample;
use crate::support::{skip_without, succeed};

const IDENTITIES: &str = r#"{"identities": [{"name": "ci", "actions": ["Admin", "Read", "Write", "List"],
    "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}]}]}"#;
/// More than any request or answer but a pack takes.
const INTO_A_PACK: usize = 6_000;

struct Server {
    process: Child,
    port: u16,
    folder: TempDir,
}

impl Server {
    fn start() -> Option<Self> {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("s3.json"), IDENTITIES).unwrap();
        let mut command = Command::new("weed");
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.current_dir(folder.path()).args([
            "-logtostderr",
            "server",
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.peers=none",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=32",
            "-volume.minFreeSpace=1MiB",
            "-dir=.",
            "-filer.localSocket=filer.sock",
            "-s3",
            "-s3.config=s3.json",
            "-s3.localSocket=s3.sock",
            "-s3.port.iceberg=0",
        ]);
        let listeners = [(); 8].map(|()| listen());
        let ports = listeners.map(|(_, port)| port);
        for (part, ports) in ["s3", "master", "volume", "filer"].iter().zip(ports.chunks(2)) {
            command.arg(format!("-{part}.port={}", ports[0]));
            command.arg(format!("-{part}.port.grpc={}", ports[1]));
        }
        let log = File::create(folder.path().join("log")).unwrap();
        let Ok(process) = command.stdout(Stdio::null()).stderr(log).spawn() else {
            skip_without("SeaweedFS (`weed`)");
            return None;
        };
        Some(Self { process, port: ports[0], folder })
    }

    /// SeaweedFS makes the bucket when an administrator first writes to it.
    fn wait_until_ready(&self) {
        let (team, start) = (team(self.port, "ready"), Instant::now());
        while TcpStream::connect(("127.0.0.1", self.port)).is_err()
            || !succeed(&mut team.command("main", "push", "HEAD")).stderr.is_empty()
        {
            let log = || fs::read_to_string(self.folder.path().join("log")).unwrap();
            assert!(start.elapsed() < Duration::from_secs(120), "no server:\n{}", log());
            std::thread::sleep(Duration::from_millis(250));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn listen() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

fn team(port: u16, prefix: &str) -> Team {
    let variables = vec![
        ("AWS_ENDPOINT_URL_S3", format!("http://127.0.0.1:{port}")),
        ("AWS_ACCESS_KEY_ID", "test-key".into()),
        ("AWS_SECRET_ACCESS_KEY", "test-secret".into()),
    ];
    Team { sample: Sample::new(), url: format!("s3://graphs/{prefix}"), variables }
}

/// How many more connections are to suffer each fault, once a pack is under way.
#[derive(Default)]
struct Faults {
    cuts: AtomicUsize,
    flips: AtomicUsize,
}

fn relay(server: u16) -> (u16, Arc<Faults>) {
    let ((listener, port), faults) = (listen(), Arc::<Faults>::default());
    let shared = faults.clone();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let server = TcpStream::connect(("127.0.0.1", server)).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (from, to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                let faults = shared.clone();
                std::thread::spawn(move || pass_on(from, to, &faults));
            }
        }
    });
    (port, faults)
}

fn pass_on(mut from: TcpStream, mut to: TcpStream, faults: &Faults) {
    let is_due = |left: &AtomicUsize| left.try_update(SeqCst, SeqCst, |n| n.checked_sub(1)).is_ok();
    let (mut buffer, mut passed) = ([0; 512], 0);
    while let Ok(size @ 1..) = from.read(&mut buffer) {
        if (passed..passed + size).contains(&INTO_A_PACK) {
            if is_due(&faults.cuts) {
                break;
            }
            buffer[0] ^= u8::from(is_due(&faults.flips));
        }
        passed += size;
        if to.write_all(&buffer[..size]).is_err() {
            break;
        }
    }
    let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
}

/// One test, as the server takes seconds to start.
#[test]
fn a_real_server_shares_snapshots_through_cuts_and_damage() {
    let Some(server) = Server::start() else { return };
    server.wait_until_ready();
    super::a_fresh_runner_parses_only_its_own_change(&team(server.port, "plain"));
    super::many_runners_push_at_once(&team(server.port, "crowd"));

    let (port, faults) = relay(server.port);
    let flaky = team(port, "flaky");
    faults.cuts.store(usize::MAX, SeqCst);
    let cut_off = succeed(&mut flaky.command("main", "push", "HEAD"));
    assert!(cut_off.stderr.contains("cannot use the cache"), "{}", cut_off.stderr);
    assert!(flaky.transfer("early", "pull", "HEAD")["tree"].is_null());
    for (runner, direction) in [("main", "push"), ("fresh", "pull")] {
        faults.cuts.store(1, SeqCst);
        assert_eq!(flaky.transfer(runner, direction, "HEAD")["packs"], 1);
        assert_eq!(faults.cuts.load(SeqCst), 0);
    }
    assert_eq!(flaky.sample.work("fresh", "HEAD"), (0, 0));
    flaky.assert_sound("fresh");

    faults.flips.store(1, SeqCst);
    super::damage_is_refused_and_mended_by_the_next_push(&flaky);

    let mut stranger = flaky.command("stranger", "pull", "HEAD");
    let refused = succeed(stranger.env("AWS_SECRET_ACCESS_KEY", "wrong")).stderr;
    assert!(refused.contains("403") && !refused.contains("test-key"), "{refused}");
}

#[test]
fn a_server_that_never_answers_costs_a_bounded_wait() {
    let (_listener, port) = listen();
    let team = team(port, "silent");
    for direction in ["pull", "push"] {
        let run = succeed(team.command("runner", direction, "HEAD").args(["--timeout", "1"]));
        assert!(run.stderr.contains("did not answer in time"), "{}", run.stderr);
    }
}

#[test]
fn variables_for_other_tools_change_neither_the_server_nor_the_bucket() {
    let ((listener, port), (_other, other_port)) = (listen(), listen());
    let mut team = team(port, "ci");
    let other = format!("http://127.0.0.1:{other_port}");
    team.variables.extend([
        ("AWS_VIRTUAL_HOSTED_STYLE_REQUEST", "true".into()),
        ("AWS_S3_EXPRESS", "true".into()),
        ("AWS_CHECKSUM_ALGORITHM", "unknown".into()),
        ("AWS_ENDPOINT_URL", other.clone()),
        ("AWS_PROXY_URL", other),
    ]);
    let (sender, requests) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let lines = BufReader::new(&client).lines().map_while(Result::ok);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let _ = sender.send(head.into_iter().next());
            let _ = write!(
                client,
                "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
            );
        }
    });
    assert!(team.transfer("runner", "pull", "HEAD")["tree"].is_null());
    let requests: Vec<_> = requests.try_iter().flatten().collect();
    assert!(!requests.is_empty());
    assert!(requests.iter().all(|line| line.starts_with("GET /graphs/ci/")), "{requests:?}");
}
