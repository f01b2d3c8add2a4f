//! Finds a tree's charts with their values files, and renders them.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use foldhash::{HashMap, HashSet};
use ignore::WalkBuilder;

use super::{
    Wanted, dependencies,
    paths::{self, Paths},
    program::{self, Failure},
    signs,
    switched_off::Written,
};
use crate::{
    cli::input::{CHART_NAME, Input, Recipe, Rendered, Tree},
    document::{Document, yaml},
    families,
    model::kind::Role,
    values::text::listed,
};

pub const DEFAULT_VALUES: &str = "values.yaml";
/// Helm writes this above each document, with the path of its template.
pub const SOURCE_MARK: &str = "# Source: ";
/// A schema may refer to others on the web. Helm has this flag since 3.16.
const SKIP_SCHEMA: &str = "--skip-schema-validation";

/// A chart that is no part of another.
pub struct Chart {
    /// One for each render. `None` is the chart's own values alone.
    pub values: Vec<Option<PathBuf>>,
    /// Those of its unpacked subcharts too.
    pub templates: Vec<Template>,
    pub is_wanted: bool,
    pub real: PathBuf,
    shown: PathBuf,
    missing_dependencies: Vec<String>,
}

pub struct Template {
    pub real: PathBuf,
    pub shown: PathBuf,
    pub autoscalers: Written,
}

pub fn charts(tree: &Tree, named_values: &[PathBuf], wanted: Wanted, paths: &Paths) -> Vec<Chart> {
    if tree.charts.is_empty() {
        return Vec::new();
    }
    let folders: HashSet<&Path> = tree.charts.iter().map(PathBuf::as_path).collect();
    let is_subchart = |folder: &Path| {
        folder.parent().is_some_and(|it| it.ends_with("charts") && it.parent().is_some_and(|it| folders.contains(it)))
    };
    let mut files = HashMap::<&Path, Vec<&Path>>::default();
    let found = tree.inputs.iter().filter_map(|input| if let Input::Found(path) = input { Some(path) } else { None });
    for path in found.chain(&tree.templates) {
        if let Some(chart) = path.ancestors().find(|folder| folders.contains(folder) && !is_subchart(folder)) {
            files.entry(chart).or_default().push(path);
        }
    }
    let mut seen = HashSet::default();
    let tops = tree.charts.iter().filter_map(|folder| Some((folder, files.get(folder.as_path())?)));
    let tops = tops.filter(|(folder, _)| seen.insert(paths::real(folder)));
    tops.map(|(folder, files)| Chart::read(folder, files, named_values, wanted, paths)).collect()
}

/// Whether the file is below a chart's `templates` folder.
pub fn is_template(path: &Path) -> bool {
    // Every file of a tree is asked, and splitting a path is slow.
    path.to_string_lossy().contains("templates")
        && path.ancestors().any(|folder| folder.ends_with("templates") && folder.with_file_name(CHART_NAME).is_file())
}

/// The name that the chart in a folder gives itself.
pub fn name_of(folder: &Path) -> Option<String> {
    Some(read_document(&folder.join(CHART_NAME))?.root().get("name").literal().into())
}

impl Chart {
    fn read(folder: &Path, files: &[&Path], named_values: &[PathBuf], wanted: Wanted, paths: &Paths) -> Self {
        let (real, mut templates, mut values) = (paths::real(folder), Vec::new(), vec![None]);
        for (file, inner) in files.iter().filter_map(|file| Some((*file, file.strip_prefix(folder).ok()?))) {
            if is_template(file) {
                templates.push(inner);
            } else if is_further_values(inner) {
                values.push(Some(paths::tidy(file)));
            }
        }
        let template = |(inner, autoscalers)| {
            let file = folder.join(inner);
            Template { real: paths::real(&file), shown: paths::tidy(&file), autoscalers }
        };
        let templates = templates.iter().zip(Written::in_templates(folder, &templates)).map(template).collect();
        if !named_values.is_empty() {
            values = named_values.iter().map(|file| Some(paths::tidy(file))).collect();
        }
        let is_library =
            read_document(&real.join(CHART_NAME)).is_some_and(|it| it.root().get("type").literal() == "library");
        let missing_dependencies = dependencies::missing_in(&real);
        let is_wanted = !is_library
            && (wanted == Wanted::All
                || !missing_dependencies.is_empty()
                || values.iter().flatten().any(|file| signs::may_hold_autoscaler(&signs::text_of(file)))
                || may_hold_autoscaler(&real));
        Self { values, templates, is_wanted, shown: paths.shown(&real), real, missing_dependencies }
    }

    pub fn label(&self, values: Option<&Path>) -> PathBuf {
        match values {
            None => self.shown.clone(),
            Some(file) if self.shown == Path::new(".") || file.starts_with(&self.shown) => file.into(),
            Some(file) => format!("{} with {}", self.shown.display(), file.display()).into(),
        }
    }

    pub fn render(&self, values: Option<&Path>, namespace: Option<&str>) -> Result<Rendered, Failure> {
        let text = match self.lack_of_dependencies() {
            None => run_helm(&self.real, values, namespace)?,
            Some(lack) => {
                let rest = dependencies::chart_without(&self.missing_dependencies, &self.real).ok().flatten();
                rest.and_then(|rest| run_helm(rest.path(), values, namespace).ok()).ok_or(lack)?
            }
        };
        let recipe = Recipe::Chart { folder: self.shown.clone(), values: values.map(Path::to_owned) };
        Ok(Rendered { label: self.label(values), text, recipe })
    }

    pub fn lack_of_dependencies(&self) -> Option<Failure> {
        (!self.missing_dependencies.is_empty())
            .then(|| Failure::MissingDependency(listed(&self.missing_dependencies, "and")))
    }
}

fn run_helm(chart: &Path, values: Option<&Path>, namespace: Option<&str>) -> Result<String, Failure> {
    let open = |path: &Path| fs::File::open(path).map_err(|_| Failure::Unreadable(path.display().to_string()));
    let run = |flags: &[&str]| {
        let values = values.map(open).transpose()?;
        program::run("helm", |command| {
            command.arg("template").arg(chart).arg("--skip-tests").args(flags);
            command.args(api_versions().map(|version| format!("--api-versions={version}")));
            command.args(namespace.map(|name| format!("--namespace={name}")));
            // Helm would split a name at its commas, and download one that looks like a URL.
            if let Some(file) = values {
                command.arg("--values=-").stdin(Stdio::from(file));
            }
        })
    };
    match run(&[SKIP_SCHEMA]) {
        Err(Failure::Failed { complaint, .. }) if complaint.contains(SKIP_SCHEMA) => run(&[]),
        other => other,
    }
}

/// Charts ask whether the cluster serves these, and otherwise leave an object out or fall back on a removed version.
fn api_versions() -> impl Iterator<Item = String> {
    let kinds = families::kinds().map(|kind| kind.api);
    kinds.filter(|api| api.role == Role::Autoscaler || api.group == "policy").flat_map(|api| {
        [format!("{}/{}", api.group, api.version), format!("{}/{}/{}", api.group, api.version, api.kind)]
    })
}

fn is_further_values(inner: &Path) -> bool {
    let is_yaml = inner.extension().is_some_and(|it| it == "yaml" || it == "yml");
    let is_beside = inner.iter().count() == 1 && inner.as_os_str().as_encoded_bytes().starts_with(b"values");
    is_yaml && inner != Path::new(DEFAULT_VALUES) && (is_beside || inner.parent() == Some(Path::new("ci")))
}

/// Looks at all that Helm would load, even what git ignores. A packed subchart could hold anything.
fn may_hold_autoscaler(folder: &Path) -> bool {
    let mut builder = WalkBuilder::new(folder.join("templates"));
    builder.add(folder.join("charts")).add(folder.join(DEFAULT_VALUES)).standard_filters(false).follow_links(true);
    builder.build().flatten().any(|entry| {
        entry.path().extension() == Some(OsStr::new("tgz")) || signs::may_hold_autoscaler(&signs::text_of(entry.path()))
    })
}

pub fn read_document(path: &Path) -> Option<Document> {
    yaml::read_file(&signs::text_of(path)).into_iter().flatten().find(|it| !it.root().is_absent())
}
