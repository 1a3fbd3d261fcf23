//! What git's configuration says about hooks, remotes and the store.

use std::path::{Path, PathBuf};

use super::{Repository, cannot_read};
use crate::base::error::{Error, ErrorKind, Result};

impl Repository {
    /// The folder in which git looks for this worktree's hooks. It may not exist.
    pub(crate) fn hooks_folder(&self) -> Result<PathBuf> {
        let named = self.local().config_snapshot().trusted_path("core.hooksPath");
        let folder = match named.map_err(|cause| cannot_read("core.hooksPath", cause))? {
            Some(named) => self.work_dir().unwrap_or(self.common_dir()).join(named),
            None => self.common_dir().join("hooks"),
        };
        let real = folder.ancestors().find_map(|existing| {
            let rest = folder.strip_prefix(existing).ok()?;
            Some(existing.canonicalize().ok()?.components().chain(rest.components()).collect())
        });
        Ok(real.unwrap_or(folder))
    }

    /// Whether the index has a file at or below `place`, which is absolute.
    pub(crate) fn tracks(&self, place: &Path) -> Result<bool> {
        let Some(relative) = self.work_dir().and_then(|root| place.strip_prefix(root).ok()) else {
            return Ok(false);
        };
        let index = self.read_index()?;
        let mut paths = index
            .entries()
            .iter()
            .filter_map(|entry| super::paths::native(entry.path(&index)).ok());
        Ok(paths.any(|path| path.starts_with(relative)))
    }

    /// A number of bytes, which git lets end in `k`, `m` or `g`.
    pub(crate) fn configured_size(&self, key: &str) -> Result<Option<u64>> {
        let size = self.local().config_snapshot().try_integer(key).ok();
        size.and_then(|size| size.map(u64::try_from).transpose().ok()).ok_or_else(|| {
            Error::new(ErrorKind::Settings, format!("{key} in git's configuration is no size"))
                .with_hint(format!("set it as in `git config {key} 500m`"))
        })
    }

    /// The web address of `origin`, without any credentials, if it is on a host.
    pub(crate) fn web_address(&self) -> Option<String> {
        let url = self.local().config_snapshot().string("remote.origin.url")?;
        web_address(&url.to_string())
    }
}

fn web_address(remote: &str) -> Option<String> {
    let (scheme, rest) = remote.split_once("://").unwrap_or(("", remote));
    let (authority, path) = rest.split_once(if scheme.is_empty() { ':' } else { '/' })?;
    let host = authority.rsplit('@').next()?;
    let (scheme, host) = match scheme {
        "http" | "https" => (scheme, host),
        // The port of ssh is not the web server's.
        _ => ("https", host.split(':').next()?),
    };
    let path = path.trim_matches('/').trim_end_matches(".git");
    (host.contains('.') && !host.contains('/')).then(|| format!("{scheme}://{host}/{path}"))
}

#[cfg(test)]
mod tests {
    use super::web_address;

    #[test]
    fn a_remote_gives_an_address_without_credentials() {
        for remote in [
            "git@example.com:team/app.git",
            "ssh://git@example.com:2222/team/app",
            "https://user:secret@example.com/team/app.git/",
        ] {
            assert_eq!(web_address(remote).as_deref(), Some("https://example.com/team/app"));
        }
        for local in ["/srv/app.git", "file:///srv/app.git", "C:/work/app", "../a.b/c:d"] {
            assert_eq!(web_address(local), None);
        }
    }
}
