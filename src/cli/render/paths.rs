//! A file's real path, which identifies it, and the path that a report prints.

use std::path::{Path, PathBuf};

/// Each walked folder and then the current one: its real path, and its name on the command line.
pub struct Paths(Vec<(PathBuf, PathBuf)>);

impl Paths {
    pub fn new(roots: &[PathBuf]) -> Self {
        let roots = roots.iter().map(PathBuf::as_path).chain([Path::new(".")]);
        Self(roots.map(|root| (real(root), root.to_owned())).collect())
    }

    pub fn shown(&self, real: &Path) -> PathBuf {
        let below = self.0.iter().find_map(|(root, named)| Some(named.join(real.strip_prefix(root).ok()?)));
        tidy(below.as_deref().unwrap_or(real))
    }
}

/// Absolute, so that no program takes it for an option or an address.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// Without a leading `./` or a trailing slash.
pub fn tidy(path: &Path) -> PathBuf {
    let rest: PathBuf = path.strip_prefix(".").unwrap_or(path).components().collect();
    if rest.as_os_str().is_empty() { ".".into() } else { rest }
}
