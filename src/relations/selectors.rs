//! Workloads whose selectors reach each other's pods.

use std::sync::Arc;

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::model::{
    claims::Claims,
    finding::{Finding, Findings},
    rule::{Reach, Rule, Severity},
    view::Entry,
};

pub static OVERLAPPING_SELECTORS: Rule = Rule {
    id: "overlapping-selectors",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The selector of an autoscaled workload also matches the pods of another workload.",
    why: "Autoscalers find pods by that selector, so the extra pods skew the metrics. If both workloads have an HPA, \
        both HPAs stop. In files, the pods of Jobs and CronJobs count too.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec:
          selector: {matchLabels: {app: web}}
        ---
        kind: Deployment
        metadata: {name: canary}
        spec:
          template: {metadata: {labels: {app: web, track: canary}}}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec:
          selector: {matchLabels: {app: web, track: stable}}
        ---
        kind: Deployment
        metadata: {name: canary}
        spec:
          template: {metadata: {labels: {app: web, track: canary}}}
    "},
};

/// So many overlaps are searched for the worst. Any one of them gives the same verdict.
const MAX_OVERLAPS: usize = 16;
const HELP: &str = "give each workload a selector label of its own";

pub fn check<'a>(subject: &Subject<'a>, target: &Scaled<'a>, findings: &mut Findings) {
    let Some(template) = target.template else { return };
    if !subject.claims.selects_pods {
        return;
    }
    let (neighbourhood, field, ours) = (subject.neighbourhood, &subject.claims.target.field, &target.reference);
    let is_other = |other: &&Arc<Entry>| !target.has_pods_of(other);
    let overlapped = target.selector().into_iter().flat_map(|selector| neighbourhood.workloads_with_pods(selector));
    let overlapped = overlapped.filter(is_other).take(MAX_OVERLAPS).map(|other| (other, counterpart(subject, other)));
    // One finding is enough, about the overlap that does the most harm.
    if let Some((other, rival)) = overlapped.min_by_key(|(_, rival)| rival.is_none()) {
        let finding = |effect| {
            let message = format!("the selector of {ours} also matches the pods of {other}, {effect}");
            Finding::new(&OVERLAPPING_SELECTORS, field, message, HELP)
        };
        return findings.add(match rival {
            Some(rival) => finding(format!("so this autoscaler and {rival} can both stop")).against(rival),
            None => finding("which skews the metrics".into()).about(other),
        });
    }
    // Another workload's wide selector harms this autoscaler only if it has one too.
    if counts_pods(subject.claims) {
        let mut wide = neighbourhood.workloads_selecting(&template.pod_labels).filter(is_other);
        if let Some((other, rival)) = wide.find_map(|other| Some((other, counterpart(subject, other)?))) {
            let message = format!(
                "the selector of {other} also matches the pods of {ours}, so this autoscaler and {rival} can both stop"
            );
            findings.add(Finding::new(&OVERLAPPING_SELECTORS, field, message, HELP).against(rival));
        }
    }
}

/// The autoscaler of another workload that would count the same pods as the subject.
fn counterpart<'a>(subject: &Subject<'a>, workload: &Entry) -> Option<&'a Arc<Entry>> {
    if !counts_pods(subject.claims) {
        return None;
    }
    let reference = workload.reference();
    let autoscalers = subject.neighbourhood.autoscalers_of(&reference, None);
    let counting =
        autoscalers.filter(|other| !other.is_version_of(subject.entry) && other.claims().is_some_and(counts_pods));
    // What somebody wrote, in preference to what a controller made of it.
    counting.min_by_key(|other| (other.claims().is_some_and(|claims| claims.maker.is_some()), &other.name))
}

fn counts_pods(claims: &Claims) -> bool {
    claims.selects_pods && claims.replicas().is_some()
}
