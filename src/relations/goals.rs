//! A metric's target against the limits of the containers that it measures.

use std::cell::LazyCell;

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        claims::{Slot, Write},
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
        workload::{Amount, ContainerRef, Pod, Side},
    },
    values::{FieldPath, Name, Quantity, text},
};

pub static TARGET_OUT_OF_REACH: Rule = Rule {
    id: "target-out-of-reach",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A cpu or memory target is at or above the container's limit, so usage can never exceed it.",
    why: "A container with a memory limit of 1Gi is killed before it reaches a target of 2Gi, so the metric never \
        adds a replica. At a cpu limit it is throttled, with the same result. A percentage target is first converted \
        using the request. A target for the whole pod is checked only if every container has a limit, and no other \
        autoscaler changes one.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: memory, metricType: AverageValue, metadata: {value: 2Gi}}
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - resources: {limits: {memory: 1Gi}}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: memory, metricType: AverageValue, metadata: {value: 700Mi}}
        ---
        kind: Deployment
        spec:
          template:
            spec:
              containers:
              - resources: {limits: {memory: 1Gi}}
    "},
};

/// What one metric measures.
#[derive(Clone, Copy)]
struct Measured<'a> {
    pod: &'a Pod,
    container: Option<&'a Name>,
    resource: &'a str,
}

pub fn check<'a>(subject: &Subject<'a>, target: &Scaled<'a>, findings: &mut Findings) {
    let Some(pod) = target.pod else { return };
    let moves_a_limit = |write: &Write| matches!(write.slot, Slot::Resource { side: Side::Limit, .. });
    let is_limit_fixed =
        LazyCell::new(|| !subject.peers(target).any(|(_, claims)| claims.writes.iter().any(moves_a_limit)));
    let mut report = |finding: Option<Finding>| findings.extend(finding.filter(|_| *is_limit_fixed));
    // No request is above its limit, so only a percentage from 100 up can be out of reach.
    for read in subject.claims.reads.iter().filter(|read| read.percent >= 100) {
        let measured = Measured { pod, container: read.container.as_ref(), resource: &read.resource };
        let Some(request) = measured.sum(subject, Side::Request).filter(|sum| *sum > Quantity::ZERO) else { continue };
        let goal = request.saturating_mul(read.percent).divided_by(100);
        let wording = format!("{}% of the request is {goal}, which", read.percent);
        report(measured.out_of_reach(subject, goal, &wording, &read.field));
    }
    for goal in &subject.claims.amount_goals {
        let measured = Measured { pod, container: goal.container.as_ref(), resource: &goal.resource };
        report(measured.out_of_reach(subject, goal.amount, &format!("the target {}", goal.amount), &goal.field));
    }
}

impl Measured<'_> {
    fn out_of_reach(self, subject: &Subject, goal: Quantity, wording: &str, field: &FieldPath) -> Option<Finding> {
        // A limit of zero is none.
        let limit = self.sum(subject, Side::Limit).filter(|limit| *limit > Quantity::ZERO && goal >= *limit)?;
        let (resource, holder) =
            (text::plain(self.resource), if self.container.is_some() { "container" } else { "pod" });
        let message =
            format!("{wording} is not below the {holder}'s {resource} limit of {limit}, so it never adds a replica");
        Some(Finding::new(&TARGET_OUT_OF_REACH, field, message, "lower the target, or raise the limit").about(goal))
    }

    /// `None` unless each container has one.
    fn sum(self, subject: &Subject, side: Side) -> Option<Quantity> {
        let amount = |container| subject.admitted_amount(container, side, self.resource).known();
        match (self.container, self.pod.resources.get(side, self.resource)) {
            (Some(name), _) => amount(self.pod.find(&ContainerRef::Named(name.clone()))?),
            (None, Amount::Unset) if subject.neighbourhood.spend(self.pod.containers.len()) => {
                let is_real = |amount: &Quantity| side == Side::Request || *amount > Quantity::ZERO;
                let mut amounts = self.pod.running().map(|container| amount(container).filter(is_real));
                amounts.try_fold(Quantity::ZERO, |sum, amount| Some(sum.saturating_add(amount?)))
            }
            (None, of_pod) => of_pod.known(),
        }
    }
}
