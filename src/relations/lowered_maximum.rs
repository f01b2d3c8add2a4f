//! A write of an autoscaler that takes running pods away.

use indoc::indoc;

use super::{lineage::is_judged_through_maker, subject::Subject};
use crate::{
    model::{
        claims::{Bound, Claims, UpdateMode},
        finding::Finding,
        rule::{Reach, Rule, Severity},
        view::Neighbourhood,
    },
    values::text::counted,
};

pub static MAX_BELOW_RUNNING: Rule = Rule {
    id: "max-below-running",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "An update lowers an autoscaler's maximum below the number of replicas that run now.",
    why: "If 30 pods run and the maximum drops to 10, then 20 pods are removed at once, without the usual scale-down \
        window. This rule compares with the stored objects, so it runs in the webhook and in `check FILES --cluster`.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 40}
        ---
        kind: Deployment
        spec: {replicas: 30}
        --- # and then this is written
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 10}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 40}
        ---
        kind: Deployment
        spec: {replicas: 30}
        --- # and then this is written
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 30}
    "},
};

/// `stored` sees the cluster before the write.
pub fn check_lowered_maximum(subject: &Subject, stored: &Neighbourhood) -> Option<Finding> {
    let (max, target) = (maximum(subject.claims)?, &subject.claims.target);
    let old = stored.get(&subject.entry.reference())?.claims()?;
    if !old.target.is_same_as(target) || maximum(old)?.value <= max.value || is_judged_through_maker(subject) {
        return None;
    }
    let (entry, workload) = stored.workloads_of(&old.target).next()?;
    let running = workload.replicas?;
    let surplus = usize::try_from(running.checked_sub(max.value.to_whole()?)?).ok().filter(|surplus| *surplus > 0)?;
    let message = format!(
        "{entry} runs {running} replicas, so a maximum of {} removes {} at once",
        max.value.as_count(),
        counted(surplus, "pod")
    );
    Some(Finding::new(&MAX_BELOW_RUNNING, &max.field, message, "lower it in steps, or when the load is low"))
}

fn maximum(claims: &Claims) -> Option<&Bound> {
    claims.replicas().filter(|write| write.mode == UpdateMode::Sets)?.max.as_ref()
}
