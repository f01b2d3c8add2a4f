//! An autoscaler's minimum against the disruption budgets of its pods.

use indoc::indoc;

use super::subject::{Scaled, Subject};
use crate::{
    model::{
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
        view::Disruption,
    },
    values::text::counted,
};

pub static BUDGET_BLOCKS_DRAIN: Rule = Rule {
    id: "budget-blocks-drain",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "When the workload is at its minimum replicas, its PodDisruptionBudget allows no pod to be evicted.",
    why: "With `minReplicas: 2` and `minAvailable: 2`, node drains hang whenever load is low. A percentage is rounded \
        up, as Kubernetes does. A `minAvailable` that also covers other workloads is not checked.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec: {minReplicas: 2}
        ---
        kind: Deployment
        ---
        kind: PodDisruptionBudget
        spec: {minAvailable: 2}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec: {minReplicas: 2}
        ---
        kind: Deployment
        ---
        kind: PodDisruptionBudget
        spec: {maxUnavailable: 1}
    "},
};

pub fn check<'a>(subject: &Subject<'a>, target: &Scaled<'a>, findings: &mut Findings) {
    let Some((min, workload)) = subject.claims.replicas().and_then(|write| write.min.as_ref()).zip(target.template)
    else {
        return;
    };
    // At zero there is no pod to evict, so the smallest size that matters is one.
    let Some(replicas) = min.value.to_whole().map(|count| count.max(1)) else { return };
    let neighbourhood = subject.neighbourhood;
    for (entry, budget) in neighbourhood.disruption_budgets_for(&workload.pod_labels) {
        // A budget over several workloads counts their pods too, and those may leave room.
        let covers_target_alone = || {
            neighbourhood.workloads_with_pods(&budget.selector).all(|other| target.has_pods_of(other))
                && neighbourhood.is_fully_examined()
        };
        let blocks = match budget.disruption {
            Disruption::MinAvailable(count) => count >= replicas && covers_target_alone(),
            Disruption::MinAvailablePercent(percent) => {
                replicas.saturating_mul(percent).saturating_add(99) / 100 >= replicas && covers_target_alone()
            }
            Disruption::NoneUnavailable => true,
        };
        if blocks {
            let minimum = counted(replicas as usize, "replica");
            let message = format!("at the minimum of {minimum}, {entry} allows no eviction, so node drains hang");
            let help = "raise the minimum, or give the budget maxUnavailable: 1";
            findings.add(Finding::new(&BUDGET_BLOCKS_DRAIN, &min.field, message, help).about(entry));
        }
    }
}
