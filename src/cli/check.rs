//! `scalegate check`.

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::ensure;
use foldhash::HashSet;

use super::{
    baseline::{Baseline, Examined},
    fix::{self, Repair},
    output::{EXIT_UNREADABLE, print, tell},
    places,
    report::{self, Located, ReportFormat, Summary},
    sources::{Member, Outcome, Purpose, Set, SourceArguments},
};
use crate::{
    document::parallel,
    engine::{Ruling, SeenConflicts},
    model::kind::Role,
    values::text::counted,
};

/// Check the autoscalers in files, or in a cluster
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0, or 1 on errors, or 2 if something could not be read.

Examples:
  scalegate check deploy/
  kubectl kustomize overlays/prod | scalegate check - --strict
  scalegate check deploy/ --baseline scalegate-baseline.json
  scalegate check --cluster --namespace shop")]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Exit 1 on warnings too, and if a part of a tree was not examined
    #[arg(long)]
    strict: bool,
    /// The form of the report
    #[arg(long, default_value = "text")]
    format: ReportFormat,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all of today's findings in this file, for --baseline
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Make the edits that have one right answer, then report what is left
    #[arg(long)]
    fix: bool,
    /// Print the edits of --fix in place of the report, and change nothing
    #[arg(long, conflicts_with_all = ["fix", "format", "write_baseline"])]
    diff: bool,
}

/// What the sets have given.
#[derive(Default)]
struct Checked {
    findings: Vec<Located>,
    summary: Summary,
    repairs: Vec<Repair>,
    examined: Examined,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut baseline = arguments.baseline.as_deref().map(Baseline::read).transpose()?;
    if arguments.fix || arguments.diff {
        let paths = arguments.source.paths();
        let is_stream = |path: &PathBuf| path == "-" || (path.exists() && !path.is_file() && !path.is_dir());
        ensure!(
            !paths.is_empty() && !paths.iter().any(is_stream),
            "--fix and --diff need files or folders; they cannot edit standard input, a pipe or a cluster"
        );
    }
    let (mut checked, mut outcome) = check(arguments)?;
    if arguments.fix && !checked.repairs.is_empty() {
        for repair in &checked.repairs {
            repair.write()?;
            tell("note", &format!("fixed {} in {}", counted(repair.cures.len(), "finding"), repair.file));
        }
        (checked, outcome) = check(arguments)?;
    }
    outcome.tell_gaps();

    if let Some(path) = &arguments.write_baseline {
        let all = baseline.insert(Baseline::of(&checked.findings));
        all.write(path)?;
    }
    if let Some(baseline) = &mut baseline {
        checked.leave_out(baseline);
        // A finding may be missing only because its other object could not be seen.
        if outcome.cluster_gaps.is_empty() {
            for identity in baseline.stale(&checked.examined) {
                tell("note", &format!("a baseline entry no longer applies: {identity}"));
            }
        }
    }
    let Checked { findings, mut summary, repairs, .. } = checked;
    let findings = places::merge_renders(findings);
    let is_left_unfixed = |located: &Located| !located.shown_by.is_empty() && located.ruling.finding.fix.is_some();
    if (arguments.fix || arguments.diff) && findings.iter().any(is_left_unfixed) {
        tell(
            "note",
            "--fix does not edit rendered output; with --no-render it edits whole manifests, but no patch or template",
        );
    }
    summary.errors = findings.iter().filter(|located| located.ruling.is_error()).count();
    summary.warnings = findings.len() - summary.errors;

    if arguments.diff {
        print(|out| repairs.iter().try_for_each(|repair| fix::write_diff(out, repair)))?;
        let cures = repairs.iter().map(|repair| repair.cures.len()).sum();
        tell("note", &format!("{summary} --fix would make {}.", counted(cures, "edit")));
    } else {
        print(|out| report::write(out, arguments.format, &findings, &outcome.problems, &summary))?;
    }
    Ok(match summary {
        Summary { unreadable: 1.., .. } => EXIT_UNREADABLE.into(),
        Summary { errors: 1.., .. } => ExitCode::FAILURE,
        Summary { warnings: 1.., .. } if arguments.strict => ExitCode::FAILURE,
        _ if arguments.strict && !summary.unexamined_in_tree.is_empty() => ExitCode::FAILURE,
        _ => ExitCode::SUCCESS,
    })
}

/// Judges every set. The outcome is left with what could not be read.
fn check(arguments: &Arguments) -> anyhow::Result<(Checked, Outcome<Checked>)> {
    let mut outcome = arguments.source.for_each_set(Purpose::Check, |set| {
        let (findings, summary) = check_set(set, arguments.format);
        let repairs = if arguments.fix || arguments.diff { fix::plan(set) } else { Vec::new() };
        let examined = if arguments.baseline.is_some() { Examined::of(set) } else { Examined::default() };
        Checked { findings, summary, repairs, examined }
    })?;
    let summary = Summary {
        files: outcome.files,
        unreadable: outcome.problems.len(),
        unexamined: outcome.cluster_gaps.len(),
        unexamined_in_tree: outcome.unexamined(),
        ..Summary::default()
    };
    let mut all = Checked { summary, examined: Examined::under(arguments.source.paths()), ..Checked::default() };
    for part in outcome.results.drain(..) {
        all.findings.extend(part.findings);
        all.summary.add(&part.summary);
        all.repairs.extend(part.repairs);
        all.examined.add(part.examined);
    }
    all.examined.leave_out(&outcome.problems);
    fix::keep_one_for_each_file(&mut all.repairs);
    Ok((all, outcome))
}

impl Checked {
    fn leave_out(&mut self, baseline: &mut Baseline) {
        let accepted = self.findings.extract_if(.., |located| baseline.take(located)).collect();
        self.summary.in_baseline = places::merge_renders(accepted).len();
    }
}

fn check_set(set: &Set, format: ReportFormat) -> (Vec<Located>, Summary) {
    let (rulings, stored_autoscalers) = rulings_of(set);
    let is_counted = |member: &&Member| member.kind.api.role == Role::Autoscaler && !member.kind.is_auxiliary;
    let autoscalers = set.members.iter().filter(is_counted).count() + stored_autoscalers;
    (places::locate(set, rulings, format), Summary { autoscalers, ..Summary::default() })
}

/// Every ruling about the set, with each conflict once: at the later object, which an apply would bring in second.
/// The number is that of the cluster's own autoscalers that the files concern.
fn rulings_of<'a>(set: &Set<'a>) -> (Vec<(&'a Member, Ruling)>, usize) {
    let related =
        parallel::map(
            set.members,
            |member| {
                if member.is_replaced { Vec::new() } else { set.relate(member).into_rulings() }
            },
        );
    let (mut seen, mut rulings) = (SeenConflicts::default(), Vec::new());
    for (member, related) in set.members.iter().zip(related).rev() {
        let all = member.report.rulings().iter().cloned().chain(related);
        let new = all.rev().filter(|ruling| seen.is_new(&member.entry, ruling));
        rulings.extend(new.map(|ruling| (member, ruling)));
    }
    rulings.reverse();

    let Some(stored) = set.stored else { return (rulings, 0) };
    let (mut autoscalers, mut own, mut joint) = (HashSet::default(), Vec::new(), Vec::new());
    for member in set.members.iter().filter(|member| !member.is_replaced) {
        let effects = set.engine.effects(member.kind, &set.decode(member).object(), &member.entry, stored, set.view);
        autoscalers.extend(effects.autoscalers.iter().map(Arc::as_ptr));
        own.extend(effects.own.into_rulings().into_iter().map(|ruling| (member, ruling)));
        joint.extend(effects.joint.into_rulings().into_iter().map(|ruling| (member, ruling)));
    }
    // Several objects may have a part in one fault. It is told once, if possible at one without which there is none.
    let mut told = HashSet::default();
    let is_new = |(member, ruling): &(&Member, Ruling)| {
        told.insert((member.entry.namespace.clone(), ruling.finding.message.clone()))
    };
    rulings.extend(own.into_iter().chain(joint).filter(is_new));
    (rulings, autoscalers.len())
}
