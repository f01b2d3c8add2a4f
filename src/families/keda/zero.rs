//! The settings for going below the HPA's minimum, which KEDA does itself.

use indoc::indoc;

use super::{
    scaled_object::{DEFAULT_COOLDOWN_SECONDS, DEFAULT_POLLING_SECONDS, ScaledObject},
    trigger,
};
use crate::{
    families::{bounds::Effective, common_rules::INEFFECTIVE_SETTING, reader::Given},
    model::{
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
};

pub fn check(scaled: &ScaledObject, findings: &mut Findings) {
    findings.extend(no_way_back_from_zero(scaled));
    findings.extend(idle_not_below_min(scaled).or_else(|| idle_above_zero(scaled)));
    findings.extend(unused_periods(scaled));
}

pub static NO_WAY_BACK_FROM_ZERO: Rule = Rule {
    id: "no-way-back-from-zero",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A ScaledObject is meant to scale to zero, but has only cpu and memory triggers.",
    why: "With no pods there would be no cpu or memory usage to wake the workload, so KEDA always keeps one pod. A \
        `minReplicaCount` that is left out counts as 0. KEDA's webhook, where it is installed, refuses this for a \
        Deployment or StatefulSet.",
    bad: indoc! {"
        kind: ScaledObject
        spec: {minReplicaCount: 0} # with only a cpu trigger
    "},
    good: indoc! {"
        kind: ScaledObject
        spec: {minReplicaCount: 1}
    "},
};

fn no_way_back_from_zero(scaled: &ScaledObject) -> Option<Finding> {
    if !trigger::are_all_resources(&scaled.triggers) || scaled.min_replica_count.or(0) != Some(0) {
        return None;
    }
    let target = scaled.hpa.target;
    let is_refused = target.api_version == Some("apps/v1") && matches!(target.kind, Some("Deployment" | "StatefulSet"));
    let refusal = if is_refused { ", and KEDA's optional webhook refuses a minimum of 0" } else { "" };
    let message = format!("with only cpu and memory triggers the workload never goes below 1 replica{refusal}");
    let help = "set minReplicaCount to at least 1, or add another kind of trigger";
    Some(Finding::new(&NO_WAY_BACK_FROM_ZERO, scaled.hpa.min.field, message, help).about(""))
}

pub static IDLE_NOT_BELOW_MIN: Rule = Rule {
    id: "idle-not-below-min",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "`idleReplicaCount` is not below `minReplicaCount`.",
    why: "KEDA makes no HPA. For this comparison KEDA takes a missing `minReplicaCount` as 0, and `minReplicaCount: \
        0` as 1.",
    bad: indoc! {"
        kind: ScaledObject
        spec: {idleReplicaCount: 2, minReplicaCount: 2}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec: {idleReplicaCount: 0, minReplicaCount: 2}
    "},
};

fn idle_not_below_min(scaled: &ScaledObject) -> Option<Finding> {
    let idle = scaled.idle_replica_count.known()?;
    let floor = if scaled.min_replica_count.is_absent() { 0 } else { scaled.hpa.min.value? };
    (idle >= floor).then(|| {
        let message = format!("the idle count {idle} is not below the minimum {floor}, so KEDA makes no HPA");
        let help = format!("set minReplicaCount above {idle}, or remove idleReplicaCount");
        Finding::new(&IDLE_NOT_BELOW_MIN, scaled.idle_field, message, help)
    })
}

pub static IDLE_ABOVE_ZERO: Rule = Rule {
    id: "idle-above-zero",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "`idleReplicaCount` is above 0.",
    why: "The HPA stops acting only at 0 replicas. So when KEDA lowers an idle workload to 1, the HPA raises it to \
        the minimum, and KEDA lowers it again.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          idleReplicaCount: 1
          minReplicaCount: 3
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          idleReplicaCount: 0
          minReplicaCount: 3
          triggers:
          - type: prometheus
            name: load
            metadata:
              serverAddress: http://prometheus:9090
              query: 'sum(jobs)'
              threshold: "5"
    "#},
};

fn idle_above_zero(scaled: &ScaledObject) -> Option<Finding> {
    let idle = scaled.idle_replica_count.known().filter(|idle| *idle > 0)?;
    let message =
        format!("while the workload is idle, KEDA sets it to {idle} and the HPA raises it again, over and over");
    let help = "set idleReplicaCount to 0, or remove it and lower minReplicaCount";
    Some(Finding::new(&IDLE_ABOVE_ZERO, scaled.idle_field, message, help))
}

/// Both periods serve the step to and from zero. Writing them in vain is one mistake, so it gets one finding.
fn unused_periods(scaled: &ScaledObject) -> Option<Finding> {
    let never_rests = matches!(scaled.min_replica_count, Given::Known(1..)) && scaled.idle_replica_count.is_absent();
    if !never_rests {
        return None;
    }
    let is_chosen = |period: Effective<i64>, default| period.value.is_some_and(|seconds| seconds != default);
    // The poll also refreshes cached metrics, and counts failures for the fallback.
    let poll_has_other_work = scaled.fallback.is_some() || scaled.triggers.iter().any(|trigger| trigger.uses_cache);
    let has_polling = is_chosen(scaled.polling_seconds, DEFAULT_POLLING_SECONDS) && !poll_has_other_work;
    let slow_down = "to slow scaling down, set behavior.scaleDown.stabilizationWindowSeconds";
    let (period, message, help) = match (is_chosen(scaled.cooldown_seconds, DEFAULT_COOLDOWN_SECONDS), has_polling) {
        (true, true) => (
            scaled.cooldown_seconds,
            "cooldownPeriod and pollingInterval only affect scaling to and from zero, which this workload never does",
            slow_down,
        ),
        (true, false) => (
            scaled.cooldown_seconds,
            "the cooldown only delays scaling to zero, which this workload never does",
            slow_down,
        ),
        (false, true) => (
            scaled.polling_seconds,
            "KEDA's polling only wakes a workload from zero, which this one never reaches",
            "remove it; the HPA polls at its own pace",
        ),
        (false, false) => return None,
    };
    Some(Finding::new(&INEFFECTIVE_SETTING, period.field, message, help))
}
