//! Makes credentials: certificates for development, and the certificates and token that replicas keep in Secrets.

mod issue;
mod keeper;
mod keyring;
mod overlap;
mod token;
mod token_keeper;
mod token_ring;
mod upkeep;

use std::{
    fs::{self, OpenOptions},
    io::Write,
    path::Path,
};

use anyhow::{Context, bail};
pub use issue::{Pair, expiry};
pub use keeper::Keeper;
pub use keyring::Lifetimes;
use time::{Duration, OffsetDateTime};
pub use token::Token;
pub use token_keeper::TokenKeeper;
pub use upkeep::Names;

const DEVELOPMENT_LIFETIME: Duration = Duration::days(365);
const LOOPBACK_NAMES: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

/// What becomes of a set that is already there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// Writes `ca.crt`, `tls.crt` and `tls.key`. The CA's key is never stored, so trusting that CA trusts nothing else.
pub fn write_development_set(folder: &Path, more_names: &[String], existing: Existing) -> anyhow::Result<()> {
    let now = OffsetDateTime::now_utc();
    let names: Vec<String> = LOOPBACK_NAMES.map(String::from).into_iter().chain(more_names.iter().cloned()).collect();
    let authority = Pair::authority(now, DEVELOPMENT_LIFETIME)?;
    let leaf = authority.issue(&names, now, DEVELOPMENT_LIFETIME)?;
    let files = [
        ("ca.crt", &authority.certificate, 0o644),
        ("tls.crt", &leaf.certificate, 0o644),
        ("tls.key", &leaf.key, 0o600),
    ];

    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for path in files.map(|(name, ..)| folder.join(name)).iter().filter(|path| path.symlink_metadata().is_ok()) {
        if existing == Existing::Keep {
            bail!("{} exists; pass --force to replace the set", path.display());
        }
        fs::remove_file(path).with_context(|| format!("cannot replace {}", path.display()))?;
    }
    for (name, text, mode) in files {
        let mut options = OpenOptions::new();
        std::os::unix::fs::OpenOptionsExt::mode(options.write(true).create_new(true), mode);
        let path = folder.join(name);
        options
            .open(&path)
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
