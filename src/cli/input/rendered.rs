//! The output of kustomize or Helm, and the files that it was made from.

use std::{path::PathBuf, sync::Arc};

pub struct Rendered {
    /// The overlay, the chart or the values file, as a report names it.
    pub label: PathBuf,
    pub text: String,
    pub recipe: Recipe,
}

/// Its paths are those that a report prints.
pub enum Recipe {
    Kustomization {
        file: PathBuf,
        /// An overlay's come before those of its base, so the first that sets a value is the one that counts.
        patches: Vec<Patch>,
        resources: Vec<PathBuf>,
    },
    Chart {
        folder: PathBuf,
        /// Laid over the chart's own `values.yaml`.
        values: Option<PathBuf>,
    },
}

#[derive(Clone)]
pub struct Patch {
    pub file: PathBuf,
    /// For a patch that stands in a kustomization: its offset there, and its text.
    pub inline: Option<(usize, Arc<str>)>,
    pub target: Option<PatchTarget>,
}

/// An empty part matches every object.
#[derive(Clone)]
pub struct PatchTarget {
    pub kind: String,
    pub name: String,
}
