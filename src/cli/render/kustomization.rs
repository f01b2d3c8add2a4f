//! Follows kustomizations through the files that they name, to learn what is safe and worthwhile to render.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{
    Wanted,
    paths::{self, Paths},
    program::{self, Failure},
    signs,
};
use crate::{
    cli::input::{KUSTOMIZATION_NAMES, Patch, PatchTarget, Recipe, Rendered},
    document::{Document, Field, Value, parallel, yaml},
    values::text::shortened,
};

/// Keys that cannot cure a fault of an autoscaler. In lower case, since kustomize takes a key in any case.
const HARMLESS_KEYS: [&str; 10] = [
    "apiversion",
    "kind",
    "metadata",
    "resources",
    "bases",
    "namespace",
    "images",
    "configmapgenerator",
    "secretgenerator",
    "generatoroptions",
];
/// The keys under which a generator's or a transformer's settings name files.
const FILE_KEYS: [&str; 6] = ["path", "paths", "files", "env", "envs", "targetfilepath"];
const MAX_NAME_BYTES: usize = 200;

/// A kustomization that no other includes, with all that it includes.
#[derive(Default)]
pub struct Overlay {
    pub label: PathBuf,
    /// Real paths of whole manifests.
    pub resources: Vec<PathBuf>,
    /// Real paths of patches and settings.
    pub other_files: Vec<PathBuf>,
    pub is_wanted: bool,
    pub changes_objects: bool,
    folder: PathBuf,
    file: PathBuf,
    patches: Vec<Patch>,
    shown_resources: Vec<PathBuf>,
    obstacle: Option<Failure>,
}

/// What one kustomization says itself. Its paths are real.
#[derive(Default)]
struct Kustomization {
    file: PathBuf,
    included: Vec<PathBuf>,
    resources: Vec<PathBuf>,
    other_files: Vec<PathBuf>,
    patches: Vec<Patch>,
    is_component: bool,
    may_hold_autoscaler: bool,
    changes_objects: bool,
    obstacle: Option<Failure>,
}

pub fn overlays(folders: &[PathBuf], wanted: Wanted, paths: &Paths) -> Vec<Overlay> {
    let folders = parallel::map(folders, |folder| paths::real(folder));
    let (mut all, mut pending) = (HashMap::default(), folders.clone());
    while !pending.is_empty() {
        let read = parallel::map(&pending, |folder| Kustomization::read(folder, paths));
        let included: HashSet<PathBuf> = read.iter().flat_map(|it| it.included.iter().cloned()).collect();
        all.extend(pending.drain(..).zip(read));
        pending.extend(included.into_iter().filter(|folder| !all.contains_key(folder)));
    }
    let included: HashSet<_> = all.values().flat_map(|it| &it.included).collect();
    let (tops, others): (Vec<_>, Vec<_>) = folders.iter().partition(|folder| !included.contains(folder));
    // One that no top reaches is part of a circle, which kustomize will name.
    let (mut reached, mut overlays) = (HashSet::default(), Vec::new());
    for folder in tops.into_iter().chain(others) {
        if !reached.contains(folder) {
            let parts = parts_of(folder, &all);
            reached.extend(parts.iter().map(|(folder, _)| *folder));
            overlays.push(Overlay::new(folder, parts.into_iter().map(|(_, part)| part), wanted, paths));
        }
    }
    overlays
}

/// A kustomization and all below it, each before those that it overrides.
fn parts_of<'a>(top: &PathBuf, all: &'a HashMap<PathBuf, Kustomization>) -> Vec<(&'a PathBuf, &'a Kustomization)> {
    let (mut parts, mut seen, mut pending) = (Vec::new(), HashSet::default(), vec![top]);
    while let Some(folder) = pending.pop() {
        if seen.insert(folder)
            && let Some((folder, part)) = all.get_key_value(folder)
        {
            pending.extend(&part.included);
            parts.push((folder, part));
        }
    }
    parts
}

impl Overlay {
    fn new<'a>(folder: &Path, parts: impl Iterator<Item = &'a Kustomization>, wanted: Wanted, paths: &Paths) -> Self {
        let is_wanted = wanted == Wanted::All;
        let mut overlay = Self { label: paths.shown(folder), folder: folder.into(), is_wanted, ..Self::default() };
        for (index, part) in parts.enumerate() {
            if index == 0 {
                overlay.file = paths.shown(&part.file);
                overlay.obstacle = part.is_component.then_some(Failure::UnusedComponent);
            }
            overlay.resources.extend_from_slice(&part.resources);
            overlay.other_files.extend_from_slice(&part.other_files);
            let shown = |patch: &Patch| Patch { file: paths.shown(&patch.file), ..patch.clone() };
            overlay.patches.extend(part.patches.iter().rev().map(shown));
            overlay.is_wanted |= part.may_hold_autoscaler;
            overlay.changes_objects |= part.changes_objects;
            overlay.obstacle = overlay.obstacle.or_else(|| part.obstacle.clone());
        }
        overlay.shown_resources = overlay.resources.iter().map(|file| paths.shown(file)).collect();
        overlay
    }

    pub fn render(&self) -> Result<Rendered, Failure> {
        self.obstacle.clone().map_or(Ok(()), Err)?;
        let build = |program, verb| program::run(program, |command| _ = command.arg(verb).arg(&self.folder));
        let text = match build("kustomize", "build") {
            Err(Failure::NotInstalled(_)) => match build("kubectl", "kustomize") {
                Err(Failure::NotInstalled(_)) => Err(Failure::NotInstalled("kustomize or kubectl")),
                other => other,
            },
            other => other,
        }?;
        let (file, patches, resources) = (self.file.clone(), self.patches.clone(), self.shown_resources.clone());
        let recipe = Recipe::Kustomization { file, patches, resources };
        Ok(Rendered { label: self.label.clone(), text, recipe })
    }
}

impl Kustomization {
    fn read(folder: &Path, paths: &Paths) -> Self {
        let file = KUSTOMIZATION_NAMES.iter().map(|name| folder.join(name)).find(|file| file.is_file());
        let mut this = Self { file: file.unwrap_or_else(|| folder.join(KUSTOMIZATION_NAMES[0])), ..Self::default() };
        let text = signs::text_of(&this.file);
        this.may_hold_autoscaler = signs::may_hold_autoscaler(&text);
        for document in yaml::read_file(&text) {
            match document {
                Ok(document) => document.root().entries().for_each(|(key, value)| this.add(key, value, &document)),
                // What we cannot follow could name anything.
                Err(_) => this.hide_objects(Failure::Unreadable(paths.shown(&this.file).display().to_string())),
            }
        }
        let mut files = this.resources.iter().chain(&this.other_files);
        this.may_hold_autoscaler =
            this.may_hold_autoscaler || files.any(|file| signs::may_hold_autoscaler(&signs::text_of(file)));
        this
    }

    fn add(&mut self, key: &str, value: Field, document: &Document) {
        let key = key.to_lowercase();
        self.changes_objects |= !HARMLESS_KEYS.contains(&key.as_str());
        match key.as_str() {
            "kind" => self.is_component = value.literal() == "Component",
            "resources" | "bases" | "components" => value.items().for_each(|item| self.add_resource(item.literal())),
            "patches" | "patchesstrategicmerge" | "patchesjson6902" => {
                value.items().for_each(|item| self.add_patch(item, document));
            }
            "generators" | "transformers" | "validators" => value.items().for_each(|it| self.add_plugin(it.literal())),
            "helmcharts" | "helmchartinflationgenerator" if value.items().next().is_some() => {
                self.hide_objects(Failure::InflatesChart);
            }
            "crds" | "configurations" => value.items().for_each(|item| _ = self.local(item.literal())),
            "configmapgenerator" | "secretgenerator" | "replacements" | "openapi" => self.refuse_downloads(value),
            _ => {}
        }
    }

    fn add_resource(&mut self, name: &str) {
        match self.local(name) {
            Some(path) if path.is_dir() => self.included.push(path),
            Some(path) => self.resources.push(path),
            None => self.may_hold_autoscaler |= is_remote(name),
        }
    }

    fn add_patch(&mut self, item: Field, document: &Document) {
        let target = target_of(item);
        self.refuse_downloads(item);
        let body = entry(item, "path").filter(|it| it.is_written()).or(entry(item, "patch")).unwrap_or(item);
        if body.key().eq_ignore_ascii_case("patch") || is_inline(body.literal()) {
            let inline = Some((document.source_range(body.node()).start, body.literal().into()));
            self.patches.push(Patch { file: self.file.clone(), inline, target });
        } else {
            self.add_patch_file(body.literal(), target);
        }
    }

    fn add_patch_file(&mut self, name: &str, target: Option<PatchTarget>) {
        if let Some(file) = self.local(name) {
            self.other_files.push(file.clone());
            self.patches.push(Patch { file, inline: None, target });
        }
    }

    /// Only kustomize's built-in generators and transformers may run.
    fn add_plugin(&mut self, item: &str) {
        let text = if is_inline(item) {
            item.to_owned()
        } else {
            let Some(path) = self.local(item) else { return };
            if path.is_dir() {
                // Its settings are themselves built by kustomize, so they cannot be vetted beforehand.
                return self.obstruct(Failure::PluginFolder(quoted(item)));
            }
            self.other_files.push(path.clone());
            signs::text_of(&path)
        };
        for document in yaml::read_file(&text) {
            let Ok(document) = document else { return self.obstruct(Failure::Unreadable(quoted(item))) };
            let root = document.root();
            match root.get("kind").literal() {
                _ if root.is_absent() => {}
                "HelmChartInflationGenerator" => self.hide_objects(Failure::InflatesChart),
                _ if root.get("apiVersion").literal() == "builtin" => self.add_built_in(root),
                kind => self.obstruct(Failure::Plugin(quoted(kind))),
            }
        }
    }

    /// A transformer's patches are no whole manifests.
    fn add_built_in(&mut self, settings: Field) {
        self.refuse_downloads(settings);
        if settings.get("kind").literal().starts_with("Patch") {
            let names = entry(settings, "paths").into_iter().flat_map(Field::items).chain(entry(settings, "path"));
            for name in names.map(Field::literal).filter(|name| !is_inline(name)) {
                self.add_patch_file(name, target_of(settings));
            }
        }
    }

    /// kustomize downloads any file whose name is a URL.
    fn refuse_downloads(&mut self, field: Field) {
        for (key, value) in field.entries() {
            if FILE_KEYS.contains(&key.to_lowercase().as_str()) {
                let mut names = value.items().chain([value]).map(Field::literal);
                if let Some(url) = names.find(|name| has_scheme(name) && !name.contains('\n')) {
                    self.obstruct(Failure::Remote(quoted(url)));
                }
            }
        }
        let children = field.entries().map(|(_, value)| value).chain(field.items());
        children.filter(|it| matches!(it.value(), Value::Map | Value::List)).for_each(|it| self.refuse_downloads(it));
    }

    /// The real path of a name. One that is not on the disk never gets to kustomize, which might try to clone it.
    fn local(&mut self, name: &str) -> Option<PathBuf> {
        if is_remote(name) {
            self.obstruct(Failure::Remote(quoted(name)));
            return None;
        }
        if name.is_empty() {
            return None;
        }
        let path = self.file.with_file_name(name).canonicalize().ok().filter(|it| it.is_file() || it.is_dir());
        if path.is_none() {
            self.obstruct(Failure::Unreadable(quoted(name)));
        }
        path
    }

    fn obstruct(&mut self, failure: Failure) {
        self.obstacle.get_or_insert(failure);
    }

    /// For an obstacle that has objects behind it.
    fn hide_objects(&mut self, failure: Failure) {
        self.may_hold_autoscaler = true;
        self.obstruct(failure);
    }
}

fn entry<'a>(map: Field<'a>, key: &str) -> Option<Field<'a>> {
    map.entries().find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

fn target_of(patch: Field) -> Option<PatchTarget> {
    let target = entry(patch, "target")?;
    Some(PatchTarget { kind: target.get("kind").literal().into(), name: target.get("name").literal().into() })
}

fn is_inline(item: &str) -> bool {
    item.trim().contains('\n') || item.starts_with('{')
}

fn has_scheme(name: &str) -> bool {
    name.contains("://") || ["http:", "https:"].iter().any(|scheme| name.to_lowercase().contains(scheme))
}

/// A URL, or one of the short forms of a repository's address.
fn is_remote(name: &str) -> bool {
    let first = name.split('/').next().unwrap_or_default().to_lowercase();
    let is_scp_style = first.contains('@') && (first.contains(':') || name.contains('/'));
    has_scheme(name) || is_scp_style || ["git::", "gh:", "github.com"].iter().any(|start| first.starts_with(start))
}

/// Without the credentials and the query that an address may hold.
fn quoted(name: &str) -> String {
    let name = name.split('?').next().unwrap_or_default();
    let name = match name.split_once("://") {
        Some((scheme, rest)) => {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            format!("{scheme}://{}{path}", authority.rsplit('@').next().unwrap_or_default())
        }
        None => name.to_owned(),
    };
    format!("\"{}\"", shortened(&name, MAX_NAME_BYTES))
}
