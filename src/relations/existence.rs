//! References to objects that do not exist.

use indoc::indoc;

use super::subject::Subject;
use crate::{
    model::{
        claims::Choice,
        finding::{Finding, Findings},
        kind::{Reference, Role},
        rule::{Reach, Rule, Severity},
        view::Coverage,
    },
    values::text,
};

pub static TARGET_NOT_FOUND: Rule = Rule {
    id: "target-not-found",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The cluster has no Deployment, StatefulSet or DaemonSet that the autoscaler names or selects.",
    why: "Nothing is scaled until it arrives. Only a synced watch proves this, so the rule needs `--cluster`.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {name: wbe}
        ---
        kind: Deployment
        metadata: {name: web}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec:
          scaleTargetRef: {name: web}
        ---
        kind: Deployment
        metadata: {name: web}
    "},
};

pub static SCALE_FACTOR_NOT_FOUND: Rule = Rule {
    id: "scale-factor-not-found",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "The cluster lacks the RecommendationScaleFactor that a policy names.",
    why: "The policy changes nothing until it arrives. Only a synced watch proves this, so the rule needs `--cluster`.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - scaleFactorObject: {name: laod}
        ---
        kind: RecommendationScaleFactor
        metadata: {name: load}
    "},
    good: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - scaleFactorObject: {name: load}
        ---
        kind: RecommendationScaleFactor
        metadata: {name: load}
    "},
};

const HELP: &str = "check the name, unless it is about to be created";

pub fn check(subject: &Subject, findings: &mut Findings) {
    findings.extend(missing_target(subject));
    for (factor, field) in
        subject.claims.factors.iter().filter(|(factor, _)| subject.neighbourhood.is_known_to_lack(factor))
    {
        let message = format!("{factor} does not exist, so the policy changes nothing yet");
        findings.add(Finding::new(&SCALE_FACTOR_NOT_FOUND, field, message, HELP).about(factor));
    }
}

fn missing_target(subject: &Subject) -> Option<Finding> {
    let (neighbourhood, target) = (subject.neighbourhood, &subject.claims.target);
    match &target.choice {
        Choice::Named(name) => {
            let reference = Reference { kind: target.kind.clone(), name: name.clone() };
            (subject.claims.makes.is_none() && neighbourhood.is_known_to_lack(&reference)).then(|| {
                let message = format!("{reference} does not exist, so nothing is scaled yet");
                Finding::new(&TARGET_NOT_FOUND, &target.field, message, HELP).about(reference)
            })
        }
        Choice::Labelled(_) => {
            // The view keeps the labels of workloads only.
            let is_missing = neighbourhood.role(&target.kind) == Some(Role::Workload)
                && neighbourhood.coverage(&target.kind) == Coverage::Complete
                && neighbourhood.workloads_of(target).next().is_none()
                && neighbourhood.is_fully_examined();
            is_missing.then(|| {
                let message =
                    format!("no {} matches the selector, so nothing is scaled yet", text::plain(&target.kind.kind));
                let help = "check the labels, unless the workload is about to be created";
                Finding::new(&TARGET_NOT_FOUND, &target.field, message, help)
            })
        }
    }
}
