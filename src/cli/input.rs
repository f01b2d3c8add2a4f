//! Finds and reads manifests.

mod broken;
mod file;
mod locator;
mod tree;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

pub use file::{File, Problem, Skip};
pub use locator::{Excerpt, Locator, Position};

/// A file to read.
pub enum Input {
    Stdin,
    /// Named on the command line, so it must be readable.
    Named(PathBuf),
    /// Found in a tree, where templates are expected.
    Found(PathBuf),
    Skipped(PathBuf, Skip),
    Unreachable(PathBuf, String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// All named files are one set, and so is each folder of a tree.
    ByFolder,
    OneSet,
}

/// How the objects of a file came to be read, which says how much their set proves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Reading {
    /// Plain files, which may or may not be deployed together.
    #[default]
    Loose,
    /// Plain files that are deployed together, since the user named or joined them.
    Joined,
    /// The output of kustomize or Helm: all that is deployed, and no text that a person edits.
    Rendered,
    /// The sources of a kustomization that was not rendered, so an overlay may yet change them.
    Raw,
}

/// Groups inputs into sets whose objects are deployed together.
pub fn find_sets(paths: &[PathBuf], grouping: Grouping) -> Vec<Vec<Input>> {
    let mut sets = BTreeMap::<Option<PathBuf>, Vec<Input>>::new();
    let mut seen = foldhash::HashSet::default();
    for path in paths {
        let inputs = match path {
            _ if path == Path::new("-") => vec![Input::Stdin],
            _ if path.is_dir() => tree::walk(path),
            _ => vec![Input::Named(path.clone())],
        };
        for input in inputs {
            let is_named = matches!(input, Input::Stdin | Input::Named(_));
            let folder =
                if is_named || grouping == Grouping::OneSet { None } else { input.path().parent().map(Path::to_owned) };
            if seen.insert((folder.clone(), input.path().to_owned())) {
                sets.entry(folder).or_default().push(input);
            }
        }
    }
    sets.into_values().collect()
}

impl Input {
    fn is_json(&self) -> bool {
        self.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    fn path(&self) -> &Path {
        match self {
            Self::Stdin => Path::new("<stdin>"),
            Self::Named(path) | Self::Found(path) | Self::Skipped(path, _) | Self::Unreachable(path, _) => {
                path.strip_prefix(".").unwrap_or(path)
            }
        }
    }
}
