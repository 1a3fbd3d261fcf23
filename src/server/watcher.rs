//! Sleeps until the working tree, the index or `HEAD` may have changed.
//!
//! It never says what changed: whoever wakes scans the tree. So a lost event costs only a scan.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Warn;
use crate::base::error::{Error, ErrorKind, Result};
use crate::git::{Ignores, Repository};

/// A save is several events, which come within this time of each other.
const QUIET: Duration = Duration::from_millis(15);
/// Writes that never pause are reported after this long all the same.
const LONGEST_BURST: Duration = Duration::from_millis(500);
const SCAN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_QUEUED_EVENTS: usize = 16_384;
/// These systems watch a whole tree at the cost of one watch.
const WATCHES_TREES: bool = cfg!(any(target_os = "macos", windows));

type Delivery = notify::Result<Event>;

pub(crate) struct Watcher {
    repository: Repository,
    root: PathBuf,
    git_dir: PathBuf,
    /// `None` once it has fallen back to scanning by the clock.
    system: Option<RecommendedWatcher>,
    events: Receiver<Delivery>,
    /// Holds the channel open when there is no system watcher.
    sender: SyncSender<Delivery>,
    has_overflowed: Arc<AtomicBool>,
    watched: BTreeSet<PathBuf>,
    ignores: Option<Ignores>,
    /// The folders to watch, or the rules that choose them, may have changed.
    is_outdated: bool,
    warn: Warn,
    has_told_of_overflow: bool,
}

impl Watcher {
    /// Watches the working tree around `folder`. No change after this returns is missed.
    pub fn start(folder: &Path, honour_environment: bool, warn: Warn) -> Result<Self> {
        let mut watcher = Self::scanning(folder, honour_environment, warn)?;
        let (sender, has_overflowed) = (watcher.sender.clone(), watcher.has_overflowed.clone());
        let deliver = move |event| {
            if sender.try_send(event).is_err() {
                has_overflowed.store(true, Relaxed);
            }
        };
        // With access events, each scan would cause the next.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        match RecommendedWatcher::new(deliver, config) {
            Ok(system) => watcher.system = Some(system),
            Err(cause) => watcher.fall_back(&cause),
        }
        watcher.update_watches();
        Ok(watcher)
    }

    /// Wakes by the clock, for file systems that send no events.
    pub fn scanning(folder: &Path, honour_environment: bool, warn: Warn) -> Result<Self> {
        let repository = Repository::discover(folder, honour_environment)?;
        let root = repository.work_dir().map(Path::to_owned).ok_or_else(|| {
            Error::new(ErrorKind::Usage, "a bare repository has no files to watch")
                .with_hint("run this in a worktree")
        })?;
        let (sender, events) = mpsc::sync_channel(MAX_QUEUED_EVENTS);
        Ok(Self {
            git_dir: repository.git_dir(),
            repository,
            root,
            system: None,
            events,
            sender,
            has_overflowed: Arc::default(),
            watched: BTreeSet::new(),
            ignores: None,
            is_outdated: false,
            warn,
            has_told_of_overflow: false,
        })
    }

    /// Whether the system reports changes, so that waiting costs nothing.
    pub fn has_events(&self) -> bool {
        self.system.is_some()
    }

    /// Returns when something may have changed since the last call, and the writes have paused.
    pub fn wait(&mut self) {
        if !self.has_events() {
            return std::thread::sleep(SCAN_INTERVAL);
        }
        while self.events.recv().is_ok_and(|event| !self.matters(event)) {}
        let (start, mut last) = (Instant::now(), Instant::now());
        while start.elapsed() < LONGEST_BURST
            && let Some(rest) = QUIET.checked_sub(last.elapsed())
            && let Ok(event) = self.events.recv_timeout(rest)
        {
            if self.matters(event) {
                last = Instant::now();
            }
        }
        if self.is_outdated {
            self.update_watches();
        }
    }

    fn matters(&mut self, event: Delivery) -> bool {
        let event = match event {
            Ok(event) => event,
            Err(cause) if is_about_one_path(&cause) => return false,
            Err(cause) => {
                self.fall_back(&cause);
                return true;
            }
        };
        if event.need_rescan() || self.has_overflowed.swap(false, Relaxed) {
            if !std::mem::replace(&mut self.has_told_of_overflow, true) {
                (self.warn)("too many files changed at once to follow, so the tree is scanned");
            }
            // Any folder may have been replaced unseen.
            self.forget(Path::new(""));
            return true;
        }
        let is_gone = event.kind.is_remove()
            || matches!(event.kind, notify::EventKind::Modify(notify::event::ModifyKind::Name(_)));
        let mut matters = false;
        for path in &event.paths {
            if is_gone && self.watched.contains(path) {
                self.forget(path);
            }
            matters |= self.path_matters(path);
        }
        matters
    }

    fn path_matters(&mut self, path: &Path) -> bool {
        let in_git = path.strip_prefix(&self.git_dir);
        if let Ok(name) = in_git.or_else(|_| path.strip_prefix(self.repository.common_dir())) {
            let is_any = |names: &[&str]| names.iter().any(|known| name.starts_with(known));
            let chooses_files = is_any(&["index", "info"]);
            let matters = path.extension() != Some(OsStr::new("lock"))
                && (chooses_files || is_any(&["HEAD", "packed-refs", "refs", "reftable"]));
            self.is_outdated |= matters && chooses_files;
            return matters;
        }
        let is_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        let matters = !self.is_ignored(path, is_folder);
        let is_new_folder = matters && is_folder && !self.watched.contains(path);
        let is_rule = path.file_name() == Some(OsStr::new(".gitignore"));
        self.is_outdated |= is_new_folder || is_rule;
        matters || is_rule
    }

    fn is_ignored(&mut self, path: &Path, is_folder: bool) -> bool {
        let Ok(path) = path.strip_prefix(&self.root) else { return true };
        path.iter().any(|name| name == ".git")
            || (!path.as_os_str().is_empty()
                && self.ignores.as_mut().is_some_and(|ignores| ignores.covers(path, is_folder)))
    }

    /// Watches the folders that are not ignored, and no others.
    fn update_watches(&mut self) {
        self.is_outdated = false;
        self.ignores = self.repository.ignores().ok();
        let common = self.repository.common_dir();
        let mut wanted = vec![(self.git_dir.clone(), RecursiveMode::NonRecursive)];
        wanted.extend(
            ["info", "refs/heads", "reftable"]
                .map(|name| (common.join(name), RecursiveMode::Recursive)),
        );
        wanted.extend(WATCHES_TREES.then(|| (self.root.clone(), RecursiveMode::Recursive)));
        let mut unwanted = self.watched.clone();
        for (path, mode) in wanted {
            unwanted.remove(&path);
            self.watch(&path, mode);
        }
        let mut folders = if WATCHES_TREES { Vec::new() } else { vec![self.root.clone()] };
        while let Some(folder) = folders.pop().filter(|_| self.has_events()) {
            unwanted.remove(&folder);
            // Watching comes before listing, so that no folder appears unseen in between.
            self.watch(&folder, RecursiveMode::NonRecursive);
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir())
                    && !self.is_ignored(&path, true)
                    && !path.join(".git").exists()
                {
                    folders.push(path);
                }
            }
        }
        unwanted.iter().for_each(|path| self.unwatch(path));
    }

    fn watch(&mut self, path: &Path, mode: RecursiveMode) {
        let Some(system) = self.system.as_mut().filter(|_| !self.watched.contains(path)) else {
            return;
        };
        match system.watch(path, mode) {
            Ok(()) => drop(self.watched.insert(path.to_owned())),
            Err(cause) if is_about_one_path(&cause) => {}
            Err(cause) => self.fall_back(&cause),
        }
    }

    fn unwatch(&mut self, path: &Path) {
        self.watched.remove(path);
        // The system has already dropped the watch of a folder that is gone.
        let _ = self.system.as_mut().map(|system| system.unwatch(path));
    }

    /// Drops the watches at and below `folder`, whose name may by now be another folder's.
    fn forget(&mut self, folder: &Path) {
        let from_folder = self.watched.range(folder.to_owned()..);
        let inside: Vec<_> =
            from_folder.take_while(|path| path.starts_with(folder)).cloned().collect();
        inside.iter().for_each(|path| self.unwatch(path));
        self.is_outdated = true;
    }

    /// Gives back every watch, since other programs are short of them too.
    fn fall_back(&mut self, cause: &notify::Error) {
        self.system = None;
        self.watched.clear();
        while self.events.try_recv().is_ok() {}
        let remedy = match cause.kind {
            notify::ErrorKind::MaxFilesWatch => {
                "; `sysctl fs.inotify.max_user_watches` is the limit"
            }
            _ => "",
        };
        (self.warn)(&format!(
            "cannot watch files, so the tree is scanned instead: {cause}{remedy}"
        ));
    }
}

/// A folder that has just gone, or that may not be read, is no reason to stop watching the others.
fn is_about_one_path(cause: &notify::Error) -> bool {
    use std::io::ErrorKind::{InvalidFilename, NotADirectory, NotFound, PermissionDenied};
    match &cause.kind {
        notify::ErrorKind::PathNotFound | notify::ErrorKind::WatchNotFound => true,
        notify::ErrorKind::Io(cause) => {
            matches!(cause.kind(), InvalidFilename | NotADirectory | NotFound | PermissionDenied)
        }
        _ => false,
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;
    use std::sync::Mutex;

    use super::super::testing::repository;
    use super::*;

    fn start(folder: &Path) -> (Watcher, Arc<Mutex<Vec<String>>>) {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let kept = warnings.clone();
        let warn: Warn = Arc::new(move |warning| kept.lock().unwrap().push(warning.to_owned()));
        (Watcher::start(folder, false, warn).unwrap(), warnings)
    }

    fn folders(watcher: &Watcher) -> String {
        let inside =
            watcher.watched.iter().filter_map(|path| path.strip_prefix(&watcher.root).ok());
        let names = inside.filter(|path| !path.starts_with(".git"));
        names.map(|path| format!("/{}", path.display())).collect::<Vec<_>>().join(" ")
    }

    /// One change can arrive as several bursts. A watcher that misses it never returns.
    fn wait_for(watcher: &mut Watcher, expected: &str) {
        while folders(watcher) != expected {
            watcher.wait();
        }
    }

    #[test]
    fn the_watches_follow_the_folders_that_are_not_ignored() {
        let folder = repository(&[(".gitignore", "out/\n*.log\n"), ("out/a/f", ""), ("src/f", "")]);
        let (mut watcher, warnings) = start(folder.path());
        let root = watcher.root.clone();
        assert_eq!(folders(&watcher), "/ /src");
        for quiet in ["src/a.log", "out/b", ".git/index.lock", ".git/revgraph"] {
            assert!(!watcher.path_matters(&root.join(quiet)), "{quiet}");
        }
        assert!(watcher.path_matters(&root.join(".git/HEAD")));

        fs::create_dir_all(root.join("src/new/deep")).unwrap();
        wait_for(&mut watcher, "/ /src /src/new /src/new/deep");
        fs::rename(root.join("src"), root.join("lib")).unwrap();
        wait_for(&mut watcher, "/ /lib /lib/new /lib/new/deep");
        fs::write(root.join(".gitignore"), "new/\n").unwrap();
        wait_for(&mut watcher, "/ /lib /out /out/a");
        assert_eq!(*warnings.lock().unwrap(), [""; 0]);
    }

    #[test]
    fn an_overflow_is_told_once_and_watching_goes_on() {
        let folder = repository(&[("src/f", "")]);
        let (mut watcher, warnings) = start(folder.path());
        for _ in 0..2 {
            let overflow =
                Event::new(notify::EventKind::Other).set_flag(notify::event::Flag::Rescan);
            watcher.sender.send(Ok(overflow)).unwrap();
            watcher.wait();
        }
        assert_eq!((warnings.lock().unwrap().len(), &*folders(&watcher)), (1, "/ /src"));
    }

    #[test]
    fn running_out_of_watches_is_told_once_and_the_clock_takes_over() {
        let folder = repository(&[("src/f", "")]);
        let (mut watcher, warnings) = start(folder.path());
        for _ in 0..2 {
            watcher.sender.send(Err(notify::Error::new(notify::ErrorKind::MaxFilesWatch))).unwrap();
        }
        watcher.wait();
        watcher.wait();
        assert!(!watcher.has_events());
        assert_eq!(warnings.lock().unwrap().len(), 1);
    }
}
