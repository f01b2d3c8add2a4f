//! Lists the wanted files below a folder.
//!
//! The `ignore` crate's own walk holds every file against the ignore patterns before it asks whether the file is
//! wanted. In a repository of source code, that takes longer than checking the manifests.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, FileType},
    io,
    path::{Path, PathBuf},
};

use super::ignore_files::IgnoreFiles;
use crate::document::parallel;

pub enum Entry {
    /// Or a link to one.
    File,
    DanglingLink,
    UnreadableFolder(io::ErrorKind),
}

pub struct Walk<'a> {
    pub wants_file_named: fn(&OsStr) -> bool,
    /// Its second argument says whether the path is a folder.
    pub excludes: &'a (dyn Fn(&Path, bool) -> bool + Sync),
}

struct Folder {
    /// Starts with the root as it was named.
    path: PathBuf,
    /// Absolute, so that the ignore files above the root can match it.
    real: PathBuf,
    ignore_files_above: IgnoreFiles,
}

#[derive(Default)]
struct Listing {
    entries: Vec<(PathBuf, Entry)>,
    folders: Vec<Folder>,
}

impl Walk<'_> {
    /// Sorted by path.
    pub fn below(&self, root: &Path) -> Vec<(PathBuf, Entry)> {
        let real = match root.canonicalize() {
            Ok(real) => real,
            Err(error) => return vec![(root.into(), Entry::UnreadableFolder(error.kind()))],
        };
        let mut level = vec![Folder { path: root.into(), ignore_files_above: IgnoreFiles::above(&real), real }];
        let mut entries = Vec::new();
        while !level.is_empty() {
            let listings = parallel::map(&level, |folder| self.list(folder));
            level.clear();
            for listing in listings {
                entries.extend(listing.entries);
                level.extend(listing.folders);
            }
        }
        entries.sort_by(|(first, _), (second, _)| first.cmp(second));
        entries
    }

    fn list(&self, folder: &Folder) -> Listing {
        let mut listing = Listing::default();
        let mut names = match names_in(&folder.path) {
            Ok(names) => names,
            Err(error) => {
                listing.entries.push((folder.path.clone(), Entry::UnreadableFolder(error.kind())));
                return listing;
            }
        };
        let holds = |wanted: &str| names.iter().any(|(name, _)| name == wanted);
        let ignore_files = folder.ignore_files_above.clone().with_those_in(&folder.real, holds);
        names.retain(|(name, file_type)| !is_tooling(name) && (file_type.is_dir() || (self.wants_file_named)(name)));
        names.sort_unstable_by(|(first, _), (second, _)| first.cmp(second));
        for (name, file_type) in names {
            let (path, real) = (folder.path.join(&name), folder.real.join(&name));
            if ignore_files.ignore(&real, file_type.is_dir()) || (self.excludes)(&path, file_type.is_dir()) {
                continue;
            }
            // A link to a folder is not followed, since it could lead anywhere.
            if file_type.is_dir() {
                listing.folders.push(Folder { path, real, ignore_files_above: ignore_files.clone() });
            } else if file_type.is_file() || path.is_file() {
                listing.entries.push((path, Entry::File));
            } else if !path.exists() {
                listing.entries.push((path, Entry::DanglingLink));
            }
        }
        listing
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    fs::read_dir(folder)?.map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?)))).collect()
}

/// Folders that hold no manifest of the user's. A mounted ConfigMap keeps second copies under `..`-names.
fn is_tooling(name: &OsStr) -> bool {
    name == ".git" || name == "node_modules" || name.as_encoded_bytes().starts_with(b"..")
}
