//! Turns the kustomizations and charts of a tree into what would be deployed, with the user's own programs.

mod chart;
mod dependencies;
mod gaps;
mod kustomization;
mod paths;
mod program;
mod signs;
mod switched_off;
mod trace;

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use anyhow::{Context, ensure};
use chart::Chart;
use foldhash::{HashMap, HashSet};
pub use gaps::{Gap, Unexamined};
use kustomization::Overlay;
use paths::Paths;
use program::Failure;
use rayon::prelude::*;
use switched_off::Shown;
pub use trace::{Spot, Tracer};

use super::{
    input::{CHART_NAME, Completion, Input, KUSTOMIZATION_NAMES, Planned, Reading, Rendered, Skip, Tree},
    output::show_progress,
};
use crate::document::parallel;

#[derive(clap::Args)]
pub struct RenderArguments {
    /// Do not run kustomize or helm; read their files as they are
    #[arg(long)]
    no_render: bool,
    /// Render each chart with this file, in place of the values files beside it; repeat for one render each
    #[arg(long, value_name = "FILE", conflicts_with = "no_render")]
    values: Vec<PathBuf>,
}

/// Which overlays and charts are worth a render.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    WithAutoscalers,
    /// Any workload may concern an autoscaler that is only in the cluster.
    All,
}

/// What is to be read of a tree, and what will be missing from that.
#[derive(Default)]
pub struct Plan {
    pub inputs: Vec<Planned>,
    pub gaps: Vec<Gap>,
}

/// What becomes of a file that a kustomization or a chart uses. Where several use it, the greatest holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// Nothing that was left unrendered could change it.
    Loose,
    Raw,
    Template,
    Patch,
    /// A rendered set stands for it, or it has nothing to examine.
    Dropped,
}

enum Job<'a> {
    Overlay(&'a Overlay),
    Chart(&'a Chart, Option<&'a Path>),
}

#[derive(Default)]
struct Planner {
    plan: Plan,
    /// By real path.
    fates: HashMap<PathBuf, Fate>,
}

impl RenderArguments {
    pub fn plan(&self, tree: Tree, wanted: Wanted, namespace: Option<&str>) -> anyhow::Result<Plan> {
        for file in &self.values {
            std::fs::File::open(file).with_context(|| format!("cannot read --values {}", file.display()))?;
        }
        ensure!(self.values.is_empty() || !tree.charts.is_empty(), "--values needs a folder that holds a chart");
        let paths = Paths::new(&tree.roots);
        let overlays = kustomization::overlays(&tree.kustomizations, wanted, &paths);
        let charts = chart::charts(&tree, &self.values, wanted, &paths);

        let overlay_jobs = overlays.iter().filter(|it| it.is_wanted).map(Job::Overlay);
        let chart_jobs = charts.iter().filter(|it| it.is_wanted);
        let chart_jobs =
            chart_jobs.flat_map(|chart| chart.values.iter().map(move |it| Job::Chart(chart, it.as_deref())));
        let mut results = self.run_all(&overlay_jobs.chain(chart_jobs).collect::<Vec<_>>(), namespace).into_iter();

        let mut planner = Planner::default();
        planner.plan.gaps.extend(tree.dangling_links.iter().map(|link| Gap::DanglingLink(paths::tidy(link))));
        planner.plan.gaps.extend(tree.inputs.iter().filter_map(named_as_file));
        for overlay in &overlays {
            planner.add_overlay(overlay, overlay.is_wanted.then(|| results.next()).flatten());
        }
        for chart in &charts {
            let count = if chart.is_wanted { chart.values.len() } else { 0 };
            planner.add_chart(chart, results.by_ref().take(count).collect());
        }
        // A chart has read its own templates already.
        let outside_charts = tree.templates.into_iter().filter(|path| !chart::is_template(path));
        let skipped = outside_charts
            .filter(|path| signs::autoscalers_in(&signs::text_of(path)).next().is_some())
            .map(|path| Input::Skipped(path, Skip::Template));
        let kustomizations = tree.kustomizations.iter().map(PathBuf::as_path).collect();
        Ok(planner.finish(tree.inputs.into_iter().chain(skipped).collect(), &kustomizations))
    }

    fn run_all(&self, jobs: &[Job], namespace: Option<&str>) -> Vec<Result<Rendered, Failure>> {
        if self.no_render || jobs.is_empty() {
            return jobs.iter().map(|_| Err(Failure::TurnedOff)).collect();
        }
        let done = AtomicUsize::new(0);
        let show = |done: usize| show_progress(&format!("Rendering overlays and charts ({done} of {})", jobs.len()));
        show(0);
        let run = |job: &Job| {
            let result = match job {
                Job::Overlay(overlay) => overlay.render(),
                Job::Chart(chart, values) => chart.render(*values, namespace),
            };
            show(done.fetch_add(1, Ordering::Relaxed) + 1);
            result
        };
        let results = jobs.par_iter().with_max_len(1).map(run).collect();
        show_progress("");
        results
    }
}

impl Planner {
    fn add_overlay(&mut self, overlay: &Overlay, result: Option<Result<Rendered, Failure>>) {
        let unrendered = if overlay.changes_objects { Fate::Raw } else { Fate::Loose };
        let (resources, patches) = match result {
            None => (Fate::Loose, Fate::Dropped),
            Some(Ok(rendered)) => {
                self.add_rendered(rendered, None);
                (Fate::Dropped, Fate::Dropped)
            }
            Some(Err(failure)) => {
                self.plan.gaps.push(Gap::NotRendered(overlay.label.clone(), failure));
                (unrendered, Fate::Patch)
            }
        };
        self.decide(&overlay.resources, resources);
        self.decide(&overlay.other_files, patches);
    }

    fn add_chart(&mut self, chart: &Chart, results: Vec<Result<Rendered, Failure>>) {
        let is_unrendered = !results.is_empty() && results.iter().all(Result::is_err);
        let (mut shown, mut failures) = (Shown::default(), Vec::new());
        for (values, result) in chart.values.iter().zip(results) {
            match result {
                Ok(rendered) => {
                    shown.add(&rendered.text);
                    self.add_rendered(rendered, chart.lack_of_dependencies().map(|_| Completion::MissingDependency));
                }
                // A cause that all of a chart's renders share is told once.
                Err(failure) if is_unrendered && failures.contains(&failure) => {}
                Err(failure) => {
                    self.plan.gaps.push(Gap::NotRendered(chart.label(values.as_deref()), failure.clone()));
                    failures.push(failure);
                }
            }
        }
        if let Some(lack) = chart.lack_of_dependencies().filter(|_| chart.is_wanted && !is_unrendered) {
            self.plan.gaps.push(Gap::PartlyRendered(chart.label(None), lack));
        }
        for template in &chart.templates {
            if chart.is_wanted
                && !is_unrendered
                && let count @ 1.. = shown.count_missing(&template.autoscalers, &chart.real)
            {
                self.plan.gaps.push(Gap::SwitchedOff(template.shown.clone(), count));
            }
            self.decide([&template.real], if is_unrendered { Fate::Template } else { Fate::Dropped });
        }
    }

    fn add_rendered(&mut self, rendered: Rendered, completion: Option<Completion>) {
        let input = Input::Rendered(Arc::new(rendered));
        self.plan.inputs.push(Planned { input, reading: Reading::Rendered, completion });
    }

    fn decide<'a>(&mut self, files: impl IntoIterator<Item = &'a PathBuf>, fate: Fate) {
        for file in files {
            self.fates.entry(file.clone()).and_modify(|old| *old = fate.max(*old)).or_insert(fate);
        }
    }

    fn finish(mut self, inputs: Vec<Input>, kustomizations: &HashSet<&Path>) -> Plan {
        let fates = parallel::map(&inputs, |input| match input {
            Input::Found(path) if !self.fates.is_empty() => self.fates.get(&paths::real(path)).copied(),
            _ => None,
        });
        for (input, fate) in inputs.into_iter().zip(fates) {
            let Input::Found(path) = &input else {
                self.plan.inputs.push(Planned::new(input, Reading::Loose));
                continue;
            };
            let completion =
                (fate.is_none() && stands_like_a_patch(path, kustomizations)).then_some(Completion::PatchedObject);
            let (input, reading) = match fate.unwrap_or(Fate::Loose) {
                Fate::Dropped => continue,
                Fate::Loose if fate.is_none() && chart::is_template(path) => {
                    (Input::Skipped(path.clone(), Skip::Template), Reading::Loose)
                }
                Fate::Loose => (input, Reading::Loose),
                Fate::Raw => (input, Reading::Raw),
                Fate::Template if is_plain_yaml(path) => (input, Reading::Raw),
                Fate::Template => (Input::Skipped(path.clone(), Skip::Template), Reading::Raw),
                Fate::Patch => (Input::Skipped(path.clone(), Skip::KustomizePatch), Reading::Raw),
            };
            self.plan.inputs.push(Planned { input, reading, completion });
        }
        self.plan
    }
}

/// Beside a kustomization, or in its folder `patches`.
fn stands_like_a_patch(file: &Path, kustomizations: &HashSet<&Path>) -> bool {
    let Some(folder) = file.parent().filter(|_| !kustomizations.is_empty()) else { return false };
    kustomizations.contains(folder)
        || (folder.ends_with("patches") && folder.parent().is_some_and(|above| kustomizations.contains(above)))
}

fn named_as_file(input: &Input) -> Option<Gap> {
    let Input::Named(path) = input else { return None };
    let is_recipe = KUSTOMIZATION_NAMES.iter().chain([&CHART_NAME]).any(|name| path.ends_with(name));
    (is_recipe && path.is_file()).then(|| Gap::NamedAsFile(paths::tidy(path)))
}

/// A template need not be YAML, so one that is not is no unreadable input.
fn is_plain_yaml(template: &Path) -> bool {
    let (_, remarks) = Planned::new(Input::Found(template.into()), Reading::Raw).read(|_, _| ());
    remarks.problems.is_empty() && remarks.skip.is_none()
}
