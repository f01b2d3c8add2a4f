//! Finds and reads manifests.

mod broken;
mod file;
mod ignore_files;
mod locator;
mod objects;
mod other_kinds;
mod rendered;
mod tree;
mod walk;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub use file::{File, Problem, Remarks, Skip};
use foldhash::{HashMap, HashSet};
pub use locator::{Excerpt, Locator, Position};
pub use objects::Written;
pub use rendered::{Patch, PatchTarget, Recipe, Rendered};
pub use tree::{CHART_NAME, Exclusions, KUSTOMIZATION_NAMES, Tree};

use crate::model::finding::Doubt;

pub const STDIN_NAME: &str = "<stdin>";

/// A file to read.
pub enum Input {
    Stdin,
    /// Named on the command line, so it must be readable.
    Named(PathBuf),
    /// Found in a tree, where templates are expected.
    Found(PathBuf),
    Skipped(PathBuf, Skip),
    Unreachable(PathBuf, String),
    Rendered(Arc<Rendered>),
}

/// An input, and the way in which it is to be read.
pub struct Planned {
    pub input: Input,
    pub reading: Reading,
    pub completion: Option<Completion>,
}

/// What may yet supply the values that a file's objects lack.
#[derive(Clone, Copy)]
pub enum Completion {
    /// It is a chart that was rendered without a dependency, whose defaults its own templates may use.
    MissingDependency,
    /// It stands beside a kustomization that does not list it, as a patch does that is commented out.
    PatchedObject,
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

/// Groups inputs into sets whose objects are deployed together. Each render is a set, whatever the grouping.
pub fn group(inputs: Vec<Planned>, grouping: Grouping) -> Vec<Vec<Planned>> {
    let (mut sets, mut renders) = (HashMap::<_, Vec<Planned>>::default(), Vec::new());
    for mut planned in inputs {
        let key = match &planned.input {
            Input::Rendered(_) => {
                renders.push(vec![planned]);
                continue;
            }
            Input::Stdin | Input::Named(_) => None,
            _ if grouping == Grouping::OneSet => None,
            input => input.path().parent().map(|folder| (folder.to_owned(), planned.reading == Reading::Raw)),
        };
        if key.is_none() && planned.reading == Reading::Loose {
            planned.reading = Reading::Joined;
        }
        sets.entry(key).or_default().push(planned);
    }
    let mut sets = Vec::from_iter(sets);
    sets.sort_unstable_by(|(a, _), (b, _)| a.cmp(b));
    sets.into_iter().map(|(_, set)| without_repeats(set)).chain(renders).collect()
}

fn without_repeats(mut set: Vec<Planned>) -> Vec<Planned> {
    let mut seen = HashSet::with_capacity_and_hasher(set.len(), Default::default());
    set.retain(|planned| seen.insert(planned.input.path().to_owned()));
    set.shrink_to_fit();
    set
}

impl Planned {
    pub fn new(input: Input, reading: Reading) -> Self {
        Self { input, reading, completion: None }
    }
}

impl Completion {
    pub fn doubt(self) -> Doubt {
        Doubt::Unseen(match self {
            Self::MissingDependency => "the default values of the chart's missing dependency",
            Self::PatchedObject => "whether this file, which the kustomization does not list, is a patch",
        })
    }
}

impl Input {
    fn is_json(&self) -> bool {
        !matches!(self, Self::Rendered(_)) && self.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("json"))
    }

    fn path(&self) -> &Path {
        match self {
            Self::Stdin => Path::new(STDIN_NAME),
            Self::Rendered(rendered) => &rendered.label,
            Self::Named(path) | Self::Found(path) | Self::Skipped(path, _) | Self::Unreachable(path, _) => {
                path.strip_prefix(".").unwrap_or(path)
            }
        }
    }
}
