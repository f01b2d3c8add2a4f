//! `scalegate check`.

use std::{process::ExitCode, sync::Arc};

use foldhash::HashSet;

use super::{
    output::{EXIT_UNREADABLE, print},
    places::Places,
    report::{self, Located, ReportFormat, Summary},
    sources::{Member, Purpose, Set, SourceArguments},
};
use crate::{
    document::parallel,
    engine::{Manifest, Report, Ruling, SeenConflicts},
    model::kind::Role,
};

/// Judge the autoscalers in files, or in a cluster
#[derive(clap::Args)]
#[command(after_help = "\
Exits 0, or 1 on errors, or 2 if something could not be read.

Examples:
  scalegate check deploy/
  kubectl kustomize overlays/prod | scalegate check - --strict
  scalegate check --cluster --namespace shop")]
pub struct Arguments {
    #[command(flatten)]
    source: SourceArguments,
    /// Exit 1 on warnings too
    #[arg(long)]
    strict: bool,
    /// The form of the report; github writes workflow annotations
    #[arg(long, default_value = "text")]
    format: ReportFormat,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let outcome = arguments.source.for_each_set(Purpose::Check, |set| check_set(set, arguments.format))?;
    let findings: Vec<&Located> = outcome.results.iter().flat_map(|(findings, _)| findings).collect();
    let mut summary = Summary {
        files: outcome.files,
        unreadable: outcome.problems.len(),
        unexamined: outcome.cluster_gaps.len(),
        ..Summary::default()
    };
    outcome.results.iter().for_each(|(_, part)| summary.add(part));

    outcome.tell_gaps();
    print(|out| report::write(out, arguments.format, &findings, &outcome.problems, &summary))?;
    Ok(match summary {
        Summary { unreadable: 1.., .. } => EXIT_UNREADABLE.into(),
        Summary { errors: 1.., .. } => ExitCode::FAILURE,
        Summary { warnings: 1.., .. } if arguments.strict => ExitCode::FAILURE,

        _ => ExitCode::SUCCESS,
    })
}

fn check_set(set: &Set, format: ReportFormat) -> (Vec<Located>, Summary) {
    let (mut rulings, stored_autoscalers) = rulings_of(set);
    let range = |member: &Member, ruling: &Ruling| member.decoded.document.source_range(ruling.finding.field.node);
    rulings.sort_by_key(|(member, ruling)| member.decoded.file.map(|file| (&file.name, range(member, ruling).start)));
    let errors = rulings.iter().filter(|(_, ruling)| ruling.is_error()).count();
    let summary = Summary {
        autoscalers: set
            .members
            .iter()
            .filter(|member| member.decoded.kind.api.role == Role::Autoscaler && !member.decoded.kind.is_auxiliary)
            .count()
            + stored_autoscalers,
        errors,
        warnings: rulings.len() - errors,
        ..Summary::default()
    };

    let (mut located, mut places) = (Vec::with_capacity(rulings.len()), Places::new(format));
    for (member, ruling) in rulings {
        let location = places.of(&member.decoded, &ruling.finding);
        let shown_by = Vec::new();
        let entry = &member.inspection.entry;
        let (namespace, name) = (entry.namespace.clone(), entry.name.clone());
        located.push(Located { ruling, kind: entry.kind.kind, namespace, name, location, shown_by });
    }
    (located, summary)
}

/// Every ruling about the set, with each conflict once: at the later object, which an apply would bring in second.
/// The number is that of the cluster's own autoscalers that the files concern.
fn rulings_of<'a>(set: &Set<'a>) -> (Vec<(&'a Member<'a>, Ruling)>, usize) {
    let related = parallel::map(set.members, |member| {
        if member.is_replaced {
            return Report::default();
        }
        let namesake = member.namesake.map(|index| &set.members[index].decoded.object);
        let manifest = member.decoded.file.map(|_| Manifest { object: &member.decoded.object, namesake });
        set.engine.relate(member.decoded.kind, &member.inspection.entry, manifest, set.view)
    });
    let (mut seen, mut rulings) = (SeenConflicts::default(), Vec::new());
    for (member, related) in set.members.iter().zip(related).rev() {
        let all = member.inspection.report.rulings().iter().cloned().chain(related.into_rulings());
        let new = all.rev().filter(|ruling| seen.is_new(&member.inspection.entry, ruling));
        rulings.extend(new.map(|ruling| (member, ruling)));
    }
    rulings.reverse();

    let Some(stored) = set.stored else { return (rulings, 0) };
    let (mut autoscalers, mut own, mut joint) = (HashSet::default(), Vec::new(), Vec::new());
    for member in set.members.iter().filter(|member| !member.is_replaced) {
        let (decoded, entry) = (&member.decoded, &member.inspection.entry);
        let effects = set.engine.effects(decoded.kind, &decoded.object, entry, stored, set.view);
        autoscalers.extend(effects.autoscalers.iter().map(Arc::as_ptr));
        own.extend(effects.own.into_rulings().into_iter().map(|ruling| (member, ruling)));
        joint.extend(effects.joint.into_rulings().into_iter().map(|ruling| (member, ruling)));
    }
    // Several objects may have a part in one fault. It is told once, if possible at one without which there is none.
    let mut told = HashSet::default();
    let is_new = |(member, ruling): &(&Member, Ruling)| {
        told.insert((member.inspection.entry.namespace.clone(), ruling.finding.message.clone()))
    };
    rulings.extend(own.into_iter().chain(joint).filter(is_new));
    (rulings, autoscalers.len())
}
