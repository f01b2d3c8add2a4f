//! Finds the manifests, kustomizations and charts in the paths of a command line.

use std::{
    ffi::OsStr,
    io,
    path::{Path, PathBuf},
};

use anyhow::Context;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{
    Input,
    walk::{Entry, Walk},
};

pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
pub const CHART_NAME: &str = "Chart.yaml";

/// What the paths of a command line hold.
#[derive(Default)]
pub struct Tree {
    pub inputs: Vec<Input>,
    /// Files that are named as the template of a manifest, such as `hpa.yaml.j2`.
    pub templates: Vec<PathBuf>,
    /// The folders that were walked, as they were named.
    pub roots: Vec<PathBuf>,
    /// The folders that hold a kustomization.
    pub kustomizations: Vec<PathBuf>,
    /// The folders that hold a chart.
    pub charts: Vec<PathBuf>,
    pub dangling_links: Vec<PathBuf>,
}

/// Patterns in the syntax of `.gitignore`, for paths as a report prints them.
pub struct Exclusions(Gitignore);

impl Exclusions {
    pub fn new(globs: &[String]) -> anyhow::Result<Self> {
        let mut builder = GitignoreBuilder::new(".");
        for glob in globs {
            let pattern = glob.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(glob);
            builder.add_line(None, pattern).with_context(|| format!("--exclude {glob:?} is not a valid pattern"))?;
        }
        Ok(Self(builder.build()?))
    }

    /// Whether a pattern matches the path or a folder above it. With `below`, also as seen from that folder.
    fn cover(&self, path: &Path, is_folder: bool, below: Option<&Path>) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let inner = below.and_then(|root| path.strip_prefix(root).ok());
        [Some(path), inner].into_iter().flatten().any(|path| {
            let path = path.strip_prefix("/").or(path.strip_prefix(".")).unwrap_or(path);
            self.0.matched_path_or_any_parents(path, is_folder).is_ignore()
        })
    }
}

impl Tree {
    pub fn find(paths: &[PathBuf], exclusions: &Exclusions) -> Self {
        let mut tree = Self::default();
        for path in paths {
            match path {
                _ if path == Path::new("-") => tree.inputs.push(Input::Stdin),
                _ if path.is_dir() => tree.walk(path, exclusions),
                _ if exclusions.cover(path, false, None) => {}
                _ => tree.inputs.push(Input::Named(path.clone())),
            }
        }
        tree
    }

    fn walk(&mut self, root: &Path, exclusions: &Exclusions) {
        self.roots.push(root.into());
        let walk = Walk {
            wants_file_named: |name| is_manifest(name) || has_template_suffix(name) || is_kustomization(name),
            excludes: &|path, is_folder| exclusions.cover(path, is_folder, Some(root)),
        };
        for (path, entry) in walk.below(root) {
            let name = path.file_name().unwrap_or_default();
            match entry {
                Entry::UnreadableFolder(cause) => {
                    self.inputs.push(Input::Unreachable(path, io::Error::from(cause).to_string()))
                }
                Entry::DanglingLink if is_manifest(name) => self.dangling_links.push(path),
                Entry::DanglingLink => {}
                Entry::File if is_kustomization(name) => self.kustomizations.extend(path.parent().map(Path::to_owned)),
                Entry::File if is_manifest(name) => {
                    if name == CHART_NAME {
                        self.charts.extend(path.parent().map(Path::to_owned));
                    }
                    self.inputs.push(Input::Found(path));
                }
                Entry::File => self.templates.push(path),
            }
        }
    }
}

fn is_kustomization(name: &OsStr) -> bool {
    KUSTOMIZATION_NAMES.iter().any(|known| name == *known)
}

fn has_template_suffix(name: &OsStr) -> bool {
    has_suffix(
        name,
        &[".tpl", ".tmpl", ".gotmpl", ".template", ".tftpl", ".j2", ".jinja", ".jinja2", ".erb", ".yaml.in", ".yml.in"],
    )
}

fn is_manifest(name: &OsStr) -> bool {
    has_suffix(name, &[".yaml", ".yml", ".json"])
}

fn has_suffix(name: &OsStr, suffixes: &[&str]) -> bool {
    let name = name.as_encoded_bytes();
    suffixes.iter().any(|suffix| {
        name.len() > suffix.len() && name[name.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
    })
}
