//! The library's handles: that they keep to their files, tell of progress, and can be cancelled.

use std::fs;
use std::sync::{Arc, Mutex};

use revgraph::answers::ExportFormat;
use revgraph::{At, Cancellation, Comparison, ErrorKind, Progress, Range, Result, Snapshot, Stage};
use serde::Serialize;
use serde_json::Value;

use crate::support::Repo;

const CART: &str = "def price():\n    return 1\n\ndef total():\n    return price()\n";
const EDITED_CART: &str = "def price():\n    return 22\n\ndef total():\n    return price() * 2\n";
const MAIN: &str = "from cart import total\n\ndef main():\n    total()\n\nmain()\n";

type Question = fn(&Snapshot) -> Result<Value>;

const QUESTIONS: [Question; 16] = [
    |snapshot| snapshot.status().map(|answer| json((answer.revision, answer.body.symbols))),
    |snapshot| snapshot.files(None).map(json),
    |snapshot| snapshot.search("return", &[], 9).map(json),
    |snapshot| snapshot.show("price").map(json),
    |snapshot| snapshot.callers("price", 2).map(json),
    |snapshot| snapshot.callees("total", 1).map(json),
    |snapshot| snapshot.impact("price", None).map(json),
    |snapshot| snapshot.path("total", "price").map(json),
    |snapshot| snapshot.explain("cart.py", 5).map(json),
    |snapshot| snapshot.explore("total", 900).map(json),
    |snapshot| snapshot.flows(&[], 9).map(json),
    |snapshot| snapshot.flow("total", 9).map(json),
    |snapshot| snapshot.map(None).map(json),
    |snapshot| snapshot.history("price", 9).map(|answer| json(answer.body.results)),
    |snapshot| snapshot.cypher("MATCH (n) RETURN n.id", &Default::default()).map(json),
    |snapshot| {
        let mut out = Vec::new();
        snapshot.export(ExportFormat::Scip, &mut out).map(|_| json(out))
    },
];

fn json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

fn answers(snapshot: &Snapshot) -> Vec<Value> {
    QUESTIONS.iter().map(|question| question(snapshot).unwrap()).collect()
}

fn reports(comparison: &Comparison) -> [Value; 2] {
    [json(comparison.diff().unwrap()), json(comparison.affected(&Default::default()).unwrap())]
}

/// With an edited file and an untracked one.
fn dirty_shop() -> Repo {
    let repo = Repo::with(&[("cart.py", CART)]);
    repo.write("cart.py", EDITED_CART);
    repo.write("main.py", MAIN);
    repo
}

#[test]
fn a_snapshot_keeps_to_its_files_across_an_edit_and_a_commit() {
    for (at, ending, text) in [
        (At::WorkingTree, "+worktree", "return 22"),
        (At::Index, "+index", "return 333"),
        (At::Revision("main"), "", "return 1"),
    ] {
        let repo = dirty_shop();
        repo.write("cart.py", CART.replace('1', "333"));
        repo.git(&["add", "cart.py"]);
        repo.write("cart.py", EDITED_CART);
        let (project, head) = (repo.project("store"), repo.git(&["rev-parse", "HEAD"]));
        let unasked = project.snapshot(at).unwrap();
        let expected = answers(&repo.project("other store").snapshot(at).unwrap());
        assert!(expected[3].to_string().contains(text), "{}", expected[3]);

        repo.delete("main.py");
        repo.commit(&[("cart.py", "def gone(): pass\n")]);
        repo.write("cart.py", "def later(): pass\n");
        assert!(project.show("later", None).is_ok());
        assert_eq!(answers(&unasked), expected);
        assert_eq!(unasked.revision(), head + ending);
    }
}

#[test]
fn a_snapshot_outlives_damage_a_collection_and_the_loss_of_the_store() {
    let repo = dirty_shop();
    let (project, store) = (repo.project("store"), repo.beside("store"));
    let snapshot = project.snapshot(At::WorkingTree).unwrap();
    let expected = answers(&snapshot);
    repo.commit(&[("cart.py", "def later(): pass\n")]);
    project.index(&[]).unwrap();

    let collected = repo.project("store").gc(Some(Default::default())).unwrap();
    assert!(collected.body.removed > 0);
    assert_eq!(answers(&snapshot), expected);

    for file in fs::read_dir(&store).unwrap().map(|entry| entry.unwrap().path()) {
        let mut bytes = fs::read(&file).unwrap();
        bytes.iter_mut().skip(4096).for_each(|byte| *byte ^= 0x55);
        fs::write(file, bytes).unwrap();
    }
    assert_eq!(answers(&snapshot), expected);

    fs::remove_dir_all(&store).unwrap();
    drop(project);
    assert_eq!(answers(&snapshot), expected);
}

#[test]
fn a_comparison_keeps_to_the_files_that_are_not_indexed_too() {
    let test = |code: &str| format!("{code}\n\ndef test_it():\n    run()\n");
    let repo = Repo::with(&[
        (".revgraph.toml", "exclude = ['extra']\n"),
        ("pytest.ini", "[pytest]\n"),
        ("cart.py", CART),
        ("extra/glue.py", "def run(): pass\n"),
        ("made/table.py", "def rows(): pass\n"),
        ("report.py", "from made.table import rows\n\ndef report():\n    rows()\n"),
        ("check_glue.py", &test("from extra.glue import run")),
    ]);
    repo.write("pytest.ini", "[pytest]\npython_files = check_*.py\n");
    repo.write("cart.py", EDITED_CART);
    repo.write("extra/glue.py", "from cart import total\n\ndef run(): total()\n");
    repo.delete("made/table.py");
    repo.write("made/.gitignore", "*\n");
    let project = repo.project("store");
    let unasked = project.compare(Range::Uncommitted).unwrap();
    let other = repo.project("other store");
    let diff = other.diff(Range::Uncommitted).unwrap();
    let affected = other.affected(Range::Uncommitted, &Default::default()).unwrap();
    assert!(diff.body.broken.is_empty());
    assert_eq!(affected.body.tests[0].path, "check_glue.py");

    ["pytest.ini", "made/.gitignore", "extra/glue.py"].iter().for_each(|path| repo.delete(path));
    #[cfg(unix)]
    std::os::unix::fs::symlink("cart.py", repo.root().join("link")).unwrap();
    repo.commit(&[("cart.py", CART), ("table.go", "package made\n")]);
    assert_eq!(reports(&unasked), [json(diff), json(affected)]);
    assert!(unasked.before().show("rows").is_ok());
    assert_eq!(unasked.after().show("rows").unwrap_err().kind(), ErrorKind::Symbol);
}

#[test]
fn a_file_that_was_too_large_to_copy_is_refused_once_it_has_changed() {
    let repo = Repo::with(&[(".revgraph.toml", "exclude = ['extra']\n"), ("cart.py", CART)]);
    repo.write("extra/large.py", "# line\n".repeat(200_000));
    let comparison = repo.project("store").compare(Range::Uncommitted).unwrap();
    assert!(comparison.affected(&Default::default()).is_ok());
    repo.write("extra/large.py", MAIN);
    let error = comparison.affected(&Default::default()).unwrap_err();
    assert_eq!(error.to_string(), "extra/large.py has changed, and no copy of it was kept");
}

#[derive(Debug, PartialEq)]
struct Seen {
    stage: Stage,
    total: usize,
    done: usize,
    is_finished: bool,
}

/// Notes each stage, and cancels at the first step.
#[derive(Default)]
struct Observer {
    stages: Mutex<Vec<Seen>>,
    cancellation: Cancellation,
}

impl Progress for Observer {
    fn begin(&self, stage: Stage, total: usize) {
        self.stages.lock().unwrap().push(Seen { stage, total, done: 0, is_finished: false });
    }

    fn advance(&self) {
        self.stages.lock().unwrap().last_mut().unwrap().done += 1;
        self.cancellation.cancel();
    }

    fn finish(&self) {
        self.stages.lock().unwrap().last_mut().unwrap().is_finished = true;
    }
}

impl Observer {
    fn take(&self) -> Vec<Seen> {
        std::mem::take(&mut self.stages.lock().unwrap())
    }
}

#[test]
fn progress_is_told_of_its_own_questions_only() {
    let repo = Repo::with(&[("cart.py", CART), ("main.py", MAIN)]);
    let (project, observer) = (repo.project("store"), Arc::<Observer>::default());
    let whole = |stage| Seen { stage, total: 2, done: 2, is_finished: true };
    let snapshot = project.with_progress(observer.clone()).snapshot(At::WorkingTree).unwrap();
    assert_eq!(observer.take(), []);
    snapshot.build().unwrap();
    assert_eq!(observer.take(), [Stage::Parsing, Stage::Linking].map(whole));
    snapshot.search("return", &[], 9).unwrap();
    assert_eq!(observer.take(), [whole(Stage::IndexingText)]);

    repo.write("cart.py", EDITED_CART);
    assert_eq!(project.diff(Range::Uncommitted).unwrap().body.changes.len(), 2);
    snapshot.show("price").unwrap();
    assert_eq!(observer.take(), []);
}

#[test]
fn a_cancelled_index_keeps_what_it_has_parsed() {
    const FILES: usize = 500;
    let repo = Repo::new();
    (0..FILES).for_each(|n| repo.write(&format!("m{n}.py"), format!("def f{n}(): pass\n")));
    repo.commit(&[]);
    let (project, observer) = (repo.project("store"), Arc::<Observer>::default());
    let observed = project.with_progress(observer.clone());
    let stopped = observed.with_cancellation(&observer.cancellation).index(&[]);
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Cancelled);
    let [Seen { stage: Stage::Parsing, done, is_finished: true, .. }] = observer.take()[..] else {
        panic!("more than the parsing was begun, or that was not finished");
    };
    assert!((1..FILES).contains(&done), "{done}");

    let indexed = repo.project("store").index(&[]).unwrap();
    assert!(indexed.complete);
    assert_eq!((indexed.body.files, indexed.body.parsed), (FILES, FILES - done));
}

#[test]
fn a_cancellation_ends_every_question_of_its_handle_and_of_no_other() {
    let repo = dirty_shop();
    let comparison = repo.project("store").compare(Range::Uncommitted).unwrap();
    let cancellation = Cancellation::new();
    let cancellable = comparison.with_cancellation(&cancellation);
    let expected = (answers(cancellable.after()), reports(&cancellable));

    cancellation.cancel();
    for question in QUESTIONS {
        assert_eq!(question(cancellable.after()).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    assert_eq!(cancellable.diff().unwrap_err().kind(), ErrorKind::Cancelled);
    let elsewhere = std::thread::spawn(move || (answers(comparison.after()), reports(&comparison)));
    assert_eq!(elsewhere.join().unwrap(), expected);
}

#[test]
fn a_query_that_would_not_end_is_stopped_from_another_thread() {
    let repo = Repo::with(&[("cart.py", CART), ("main.py", MAIN)]);
    let cancellation = Cancellation::new();
    let project = repo.project("store").with_cancellation(&cancellation);
    let snapshot = project.snapshot(At::Revision("HEAD")).unwrap();
    snapshot.build().unwrap();
    let mut options = revgraph::answers::CypherOptions::default();
    options.budget = u64::MAX;
    let each = |form: &str| Vec::from_iter((0..24).map(|n| form.replace('#', &n.to_string())));
    let (nodes, lines) = (each("(n#)").join(", "), each("n#.line").join(" + "));
    let query = format!("MATCH {nodes} WHERE {lines} < 0 RETURN n0");
    let asking = std::thread::spawn(move || snapshot.cypher(&query, &options));
    // The outcome is the same if the query has not begun by then.
    std::thread::sleep(std::time::Duration::from_millis(100));
    cancellation.cancel();
    assert_eq!(asking.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
}
