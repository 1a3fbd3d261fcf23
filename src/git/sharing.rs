//! Who may use the files that revgraph keeps for a repository: those whom git would let use its
//! own, and never anyone who cannot read the git directory.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use gix::config::tree::Core;
use gix_fs::SharedPermissions;

use super::{Repository, paths};

const OWNER: u32 = 0o700;
const GROUP: u32 = 0o070;
const OTHERS: u32 = 0o007;

/// The default follows the umask alone. Where files have no modes, nothing here has an effect.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    setting: SharedPermissions,
    /// The classes of users who may have any permission.
    audience: u32,
    /// The git directory's.
    #[cfg_attr(not(unix), allow(dead_code))]
    group: Option<u32>,
}

impl Default for Sharing {
    fn default() -> Self {
        Self { setting: SharedPermissions::Umask, audience: OWNER | GROUP | OTHERS, group: None }
    }
}

impl Repository {
    /// For files in `folder`.
    pub(crate) fn sharing(&self, folder: &Path) -> Sharing {
        let git_dir = self.common_dir();
        let (mode, group) = mode_and_group(git_dir).unzip();
        let audience = mode.map_or(OWNER, |mode| classes_with(0o5, mode));
        let mut sharing = Sharing { setting: self.shared_repository(), audience, group };
        // A closed folder above the repository, such as a home, does not close one elsewhere.
        if sharing.setting == SharedPermissions::Umask {
            let real = folder.ancestors().find_map(|existing| existing.canonicalize().ok());
            let real = real.unwrap_or_default();
            let above = git_dir.ancestors().take_while(|above| !real.starts_with(above));
            for (mode, _) in above.filter_map(mode_and_group) {
                sharing.audience &= classes_with(0o1, mode | (mode & OTHERS) << 3);
            }
        }
        sharing
    }

    /// These files of the working tree and their folders. Any of them can be closed to others.
    pub(crate) fn places_on_the_way_to<'p>(
        &self,
        files: impl Iterator<Item = &'p str>,
    ) -> BTreeSet<PathBuf> {
        let Some(root) = self.work_dir() else { return BTreeSet::new() };
        let mut places = BTreeSet::new();
        for file in files.map(paths::unescape) {
            let Ok(file) = paths::native(&file) else { continue };
            places.extend(file.ancestors().map(|place| root.join(place)).filter(|it| it != root));
        }
        places
    }

    /// A value that git refuses shares nothing.
    fn shared_repository(&self) -> SharedPermissions {
        let repo = self.local();
        let config = repo.config_snapshot();
        let sections = config.plumbing().sections_by_name("core").into_iter().flatten();
        let own = sections.filter(|section| section.header().subsection_name().is_none());
        let value = own.filter_map(|section| section.value_implicit("sharedRepository")).last();
        value.map_or(SharedPermissions::Umask, |value| {
            let setting = Core::SHARED_REPOSITORY.try_into_shared_repository(value);
            setting.unwrap_or(SharedPermissions::Explicit(0o600))
        })
    }
}

impl Sharing {
    /// Without those who cannot read `file`, unless `core.sharedRepository` has named the audience.
    pub(crate) fn limited_to_readers_of(mut self, file: &Path) -> Self {
        if let (SharedPermissions::Umask, Some((mode, _))) = (self.setting, mode_and_group(file)) {
            self.audience &= classes_with(0o4, mode);
        }
        self
    }

    pub(crate) fn is_narrower_than(self, other: Self) -> bool {
        other.audience & !self.audience != 0
    }

    /// Opens a file for reading and writing. One that is new is never more open than it may be.
    pub(crate) fn open(self, path: &Path) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.read(true).write(true);
        match options.open(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {}
            opened => return opened,
        }
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, self.initial_mode(0o666));
        let file = options.create(true).truncate(false).open(path)?;
        self.apply(path);
        Ok(file)
    }

    /// Makes a folder and those above it, as far as they are missing.
    pub(crate) fn create_folder(self, path: &Path) -> io::Result<()> {
        let missing = path.ancestors().take_while(|it| it.parent().is_some() && !it.exists());
        for folder in missing.collect::<Vec<_>>().into_iter().rev() {
            let mut builder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, self.initial_mode(0o777));
            builder.recursive(true).create(folder)?;
            self.apply(folder);
        }
        Ok(())
    }

    #[cfg(unix)]
    fn initial_mode(self, usual: u32) -> u32 {
        let is_exact = matches!(self.setting, SharedPermissions::Explicit(_));
        usual & if is_exact { OWNER } else { self.audience }
    }

    /// Brings a file or a folder in line. Only its owner can, so a failure is none of this user's.
    #[cfg(unix)]
    pub(crate) fn apply(self, path: &Path) {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
        const STICKY: u32 = 0o1000;
        const SET_GROUP: u32 = 0o2000;
        let Ok(old) = path.symlink_metadata() else { return };
        if old.is_symlink() || old.mode() & STICKY != 0 {
            return;
        }
        let mut mode = match self.setting {
            SharedPermissions::Umask => old.mode(),
            SharedPermissions::Group => old.mode() | 0o660,
            SharedPermissions::Everybody => old.mode() | 0o664,
            SharedPermissions::Explicit(exact) => old.mode() & !0o777 | exact,
        } & (!0o777 | self.audience);
        if old.is_dir() && self.setting != SharedPermissions::Umask {
            // Whoever may read it may enter it, and what is made in it gets its group.
            mode |= (mode & 0o444) >> 2 | if mode & GROUP == 0 { 0 } else { SET_GROUP };
        }
        // What only the group may do is meant for the repository's group, and for no other.
        let group_only = mode & GROUP & !((mode & OTHERS) << 3);
        let is_meant = self.setting != SharedPermissions::Umask || self.audience & OTHERS == 0;
        let is_foreign = self.group.is_some_and(|group| group != old.gid());
        if group_only != 0 && is_meant && is_foreign && chown(path, None, self.group).is_err() {
            mode &= !group_only;
        }
        if mode != old.mode() {
            let _ = fs::set_permissions(path, fs::Permissions::from_mode(mode));
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn apply(self, _: &Path) {}
}

/// The owner, and the classes to which `mode` gives all of `permissions`.
fn classes_with(permissions: u32, mode: u32) -> u32 {
    let class = |class, shift: u32| if !(mode >> shift) & permissions == 0 { class } else { 0 };
    OWNER | class(GROUP, 3) | class(OTHERS, 0)
}

#[cfg(unix)]
fn mode_and_group(path: &Path) -> Option<(u32, u32)> {
    use std::os::unix::fs::MetadataExt;
    path.metadata().ok().map(|metadata| (metadata.mode(), metadata.gid()))
}

#[cfg(not(unix))]
fn mode_and_group(_: &Path) -> Option<(u32, u32)> {
    None
}
