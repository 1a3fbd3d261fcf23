//! Where a cache is, and how the environment says to reach it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Key};
use object_store::local::LocalFileSystem;
use object_store::prefix::PrefixStore;
use object_store::{ClientConfigKey, ObjectStore, RetryConfig};
use reqwest::Url;

use crate::base::error::{Cause, Error, ErrorKind, Result};

const RETRIES: usize = 3;
/// The client knows many more, which a job may have set for another tool: they can leave the
/// bucket out of the address, name another server, or switch off the check of its certificate.
const VARIABLES: [&str; 13] = [
    "AWS_ENDPOINT_URL_S3",
    "AWS_ENDPOINT_URL",
    "AWS_ACCESS_KEY_ID",
    "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN",
    "AWS_SKIP_SIGNATURE",
    "AWS_REGION",
    "AWS_DEFAULT_REGION",
    "AWS_REQUEST_PAYER",
    "AWS_SERVER_SIDE_ENCRYPTION",
    "AWS_SSE_KMS_KEY_ID",
    "AWS_SSE_BUCKET_KEY_ENABLED",
    "AWS_SSE_CUSTOMER_KEY_BASE64",
];

/// An error says why the cache cannot be used.
type Outcome<T> = std::result::Result<T, Cause>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Address {
    Folder(PathBuf),
    S3 { bucket: String, prefix: String },
}

impl Address {
    /// A relative path is taken from `start`.
    pub(crate) fn parse(url: &str, start: &Path) -> Result<Self> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._-".contains(letter);
        let address = match url.split_once("://") {
            None => (!url.is_empty()).then(|| Self::Folder(start.join(url))),
            Some(("file", _)) => {
                Url::parse(url).ok().and_then(|url| url.to_file_path().ok()).map(Self::Folder)
            }
            Some(("s3", rest)) => {
                let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
                let prefix = object_store::path::Path::parse(prefix).ok();
                prefix
                    .filter(|_| !bucket.is_empty() && bucket.chars().all(is_plain))
                    .map(|prefix| Self::S3 { bucket: bucket.into(), prefix: prefix.into() })
            }
            Some(_) => None,
        };
        // The URL is not repeated, as it may hold a password.
        address.ok_or_else(|| {
            Error::new(ErrorKind::Usage, "the cache's URL names neither a folder nor a bucket")
                .with_hint(
                    "give a path or s3://BUCKET/PREFIX, with the server in AWS_ENDPOINT_URL_S3",
                )
        })
    }

    pub(super) fn connect(&self, for_writing: bool) -> Outcome<Arc<dyn ObjectStore>> {
        match self {
            Self::Folder(folder) => {
                if for_writing {
                    std::fs::create_dir_all(folder)?;
                } else if !folder.exists() {
                    return Err("there is no such folder".into());
                }
                Ok(Arc::new(LocalFileSystem::new_with_prefix(folder)?))
            }
            Self::S3 { bucket, prefix } => {
                let text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
                    Some((name.into_string().ok()?, value.into_string().ok()?))
                };
                let client = s3_client(std::env::vars_os().filter_map(text))?;
                // It fails only if the program around this library has chosen a provider.
                #[allow(deprecated, reason = "the other provider needs a large C library")]
                let _ = rustls::crypto::ring::default_provider().install_default();
                let files = client.with_bucket_name(bucket).build()?;
                Ok(Arc::new(PrefixStore::new(files, object_store::path::Path::from(&prefix[..]))))
            }
        }
    }
}

/// A client that talks only to the server that the variables name. Left to itself it would
/// assume Amazon's, and ask the machine's metadata service for credentials.
fn s3_client(variables: impl Iterator<Item = (String, String)>) -> Outcome<AmazonS3Builder> {
    let mut client = AmazonS3Builder::new();
    // CI gives a secret that a job may not see as an empty string.
    for (name, value) in variables.filter(|(_, value)| !value.trim().is_empty()) {
        if VARIABLES.contains(&name.as_str())
            && let Ok(key) = name.to_ascii_lowercase().parse()
        {
            if value.trim().chars().any(char::is_control) {
                return Err(format!("{name} has a control character in it").into());
            }
            client = client.with_config(key, value.trim());
        }
    }
    let setting = |key| client.get_config_value(&key);
    let endpoint = setting(Key::S3Endpoint).or_else(|| setting(Key::Endpoint));
    let endpoint = endpoint.and_then(|endpoint| Url::parse(&endpoint).ok());
    let endpoint = endpoint.filter(|url| matches!(url.scheme(), "http" | "https")).ok_or(
        "set AWS_ENDPOINT_URL_S3 to its server, such as https://s3.eu-west-1.amazonaws.com",
    )?;
    if setting(Key::AccessKeyId).and(setting(Key::SecretAccessKey)).is_none() {
        if setting(Key::SkipSignature).is_none_or(|skips| skips != "true") {
            return Err("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_SKIP_SIGNATURE=true for a public bucket".into());
        }
        client = client.with_access_key_id("").with_secret_access_key("");
    }
    let retry = RetryConfig {
        max_retries: RETRIES,
        retry_timeout: Duration::from_secs(180),
        ..RetryConfig::default()
    };
    Ok(client
        .with_config(Key::S3Endpoint, endpoint.as_str().trim_end_matches('/'))
        .with_allow_http(endpoint.scheme() == "http")
        .with_retry(retry)
        // `Remote` keeps the time.
        .with_config(Key::Client(ClientConfigKey::Timeout), "1day"))
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(formatter),
            Self::S3 { bucket, prefix } => write!(formatter, "s3://{bucket}/{prefix}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_a_folder_or_a_bucket() {
        let parse = |url| Address::parse(url, Path::new("/work")).ok().map(|url| url.to_string());
        assert_eq!(parse("cache").as_deref(), Some("/work/cache"));
        assert_eq!(parse("file:///mnt/a%20b").as_deref(), Some("/mnt/a b"));
        assert_eq!(parse("s3://team/ci/graphs/").as_deref(), Some("s3://team/ci/graphs"));
        for bad in ["", "s3://", "s3://key:secret@team/ci", "s3://team/../x", "ftp://host/x"] {
            assert_eq!(parse(bad), None, "{bad}");
        }
    }

    /// No client is built here, so nothing can be sent.
    #[test]
    fn a_server_and_credentials_are_never_assumed() {
        let problem = |variables: &[(&str, &str)]| {
            let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
            s3_client(variables).err().map(|cause| cause.to_string())
        };
        let server = ("AWS_ENDPOINT_URL", "http://127.0.0.1:9");
        let (id, secret) = (("AWS_ACCESS_KEY_ID", "id"), ("AWS_SECRET_ACCESS_KEY", "secret\n"));
        assert_eq!(problem(&[server, id, secret]), None);
        assert_eq!(problem(&[server, ("AWS_SKIP_SIGNATURE", "true")]), None);
        assert!(problem(&[id, secret]).unwrap().contains("AWS_ENDPOINT_URL_S3"));
        assert!(problem(&[server]).unwrap().contains("AWS_ACCESS_KEY_ID"));
        assert!(problem(&[server, id, (secret.0, "")]).unwrap().contains(secret.0));
    }
}
