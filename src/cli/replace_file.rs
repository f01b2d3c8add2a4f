//! Writes a user's file so that no reader, and no crash, meets half of it.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::{MetadataExt, PermissionsExt, fchown},
    path::{self, Path},
};

const STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// A link is followed, and a file that exists keeps its mode.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    let target = match &old {
        // A rename would put a plain file in place of a device or a pipe, or take away the file behind `/dev/stdout`.
        Some(old) if !old.is_file() || STREAMS.iter().any(|stream| path.starts_with(stream)) => {
            return fs::write(path, content);
        }
        Some(_) => fs::canonicalize(path)?,
        None => path::absolute(path)?,
    };
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let mut new = tempfile::Builder::new().permissions(mode).tempfile_in(target.parent().unwrap_or(&target))?;
    new.write_all(content)?;
    if let Some(old) = old {
        // Only root may give a file away, and root in a container is who needs to.
        _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(target)?;
    Ok(())
}
