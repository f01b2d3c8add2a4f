//! Walks folders for manifests, kustomizations and charts.

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
};

use anyhow::Context;
use ignore::{
    DirEntry, WalkBuilder, WalkState,
    gitignore::{Gitignore, GitignoreBuilder},
};

use super::Input;

pub const KUSTOMIZATION_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
pub const CHART_NAME: &str = "Chart.yaml";

/// A smaller tree is walked sooner than the threads of a parallel walk start and stop.
const MIN_PARALLEL_ENTRIES: usize = 256;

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
#[derive(Clone)]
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
    fn cover(&self, path: &Path, below: Option<&Path>) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let is_folder = path.is_dir();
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
                _ if exclusions.cover(path, None) => {}
                _ => tree.inputs.push(Input::Named(path.clone())),
            }
        }
        tree
    }

    fn walk(&mut self, root: &Path, exclusions: &Exclusions) {
        self.roots.push(root.into());
        let (exclusions, top) = (exclusions.clone(), root.to_owned());
        let mut builder = WalkBuilder::new(root);
        // One person's own ignore lists would give them another result than CI gets.
        builder.hidden(false).git_global(false).git_exclude(false).require_git(is_in_repository(root));
        builder.filter_entry(move |entry| !is_tooling(entry) && !exclusions.cover(entry.path(), Some(&top)));
        let mut entries = entries_of(&builder);
        entries.sort_by(|first, second| place_of(first).cmp(&place_of(second)));
        for entry in entries {
            match entry {
                Ok(entry) => self.add(entry),
                // Any other error is a bad line in an ignore file, which git passes over too.
                Err(error) => self.inputs.extend(error.io_error().map(|cause| {
                    let cause = std::io::Error::from(cause.kind()).to_string();
                    Input::Unreachable(path_of(&error).unwrap_or(root).into(), cause)
                })),
            }
        }
    }

    fn add(&mut self, entry: DirEntry) {
        let path = entry.path();
        // A link to a file is read. A link to a folder is not followed, since it could lead anywhere.
        if !(entry.file_type().is_some_and(|it| it.is_file()) || (entry.path_is_symlink() && path.is_file())) {
            if entry.path_is_symlink() && is_manifest(path) && !path.exists() {
                self.dangling_links.push(entry.into_path());
            }
        } else if is_kustomization(path) {
            self.kustomizations.extend(path.parent().map(Path::to_owned));
        } else if is_manifest(path) {
            if entry.file_name() == CHART_NAME {
                self.charts.extend(path.parent().map(Path::to_owned));
            }
            self.inputs.push(Input::Found(entry.into_path()));
        } else if has_template_suffix(path) {
            self.templates.push(entry.into_path());
        }
    }
}

/// At least those that may matter, in no order.
fn entries_of(builder: &WalkBuilder) -> Vec<Result<DirEntry, ignore::Error>> {
    let first: Vec<_> = builder.build().take(MIN_PARALLEL_ENTRIES).collect();
    if first.len() < MIN_PARALLEL_ENTRIES {
        return first;
    }
    let (sender, found) = mpsc::channel();
    builder.build_parallel().run(|| {
        Box::new(|entry| {
            if entry.as_ref().map_or(true, |entry| may_matter(entry.path())) {
                _ = sender.send(entry);
            }
            WalkState::Continue
        })
    });
    found.try_iter().collect()
}

/// In a repository, ignore files above its top do not count. An unpacked archive has no top, but keeps its own.
fn is_in_repository(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|folder| folder.ancestors().any(|above| above.join(".git").exists()))
}

fn place_of(entry: &Result<DirEntry, ignore::Error>) -> Option<&Path> {
    entry.as_ref().map_or_else(path_of, |entry| Some(entry.path()))
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

/// Folders that hold no manifest of the user's. A mounted ConfigMap keeps second copies under `..`-names.
fn is_tooling(entry: &DirEntry) -> bool {
    entry.file_name().to_str().is_some_and(|name| matches!(name, ".git" | "node_modules") || name.starts_with(".."))
}

fn may_matter(path: &Path) -> bool {
    is_manifest(path) || has_template_suffix(path) || is_kustomization(path)
}

fn is_kustomization(path: &Path) -> bool {
    KUSTOMIZATION_NAMES.iter().any(|name| path.ends_with(name))
}

fn has_template_suffix(path: &Path) -> bool {
    path.extension().is_some_and(|extension| ["tpl", "tmpl", "template", "j2"].iter().any(|known| extension == *known))
}

fn is_manifest(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}
