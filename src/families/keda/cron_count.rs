//! Whether the HPA arrives at the count that a cron trigger asks for.

use indoc::indoc;

use super::scaled_object::ScaledObject;
use crate::{
    families::{bounds::COUNT_ABOVE_MAX, hpa::Tolerance},
    model::{
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
};

pub static CRON_INSIDE_TOLERANCE: Rule = Rule {
    id: "cron-inside-tolerance",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A cron trigger's `desiredReplicas` is at most 10% above `minReplicaCount`.",
    why: "By default the HPA ignores a change of up to 10%. So a workload at its minimum of 40 stays there when the \
        trigger asks for 42.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          minReplicaCount: 40
          maxReplicaCount: 50
          triggers:
          - type: cron
            metricType: AverageValue
            metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "42"}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          minReplicaCount: 40
          maxReplicaCount: 50
          triggers:
          - type: cron
            metricType: AverageValue
            metadata: {timezone: UTC, start: 0 8 * * *, end: 0 18 * * *, desiredReplicas: "45"}
    "#},
};

pub fn check(scaled: &ScaledObject, findings: &mut Findings) {
    // Under a formula the count is only a variable.
    if scaled.modifiers.has_formula() {
        return;
    }
    let has_default_tolerance = scaled.hpa.behavior.scale_up.as_ref().is_none_or(|rules| rules.tolerance.is_absent());
    for window in scaled.triggers.iter().filter_map(|trigger| trigger.cron.as_ref()) {
        let Some(count) = window.replicas else { continue };
        if let Some(max) = scaled.hpa.max.value.filter(|max| count > *max) {
            let message =
                format!("the cron trigger's {count} replicas are above the maximum, so the workload stops at {max}");
            findings.add(Finding::new(
                &COUNT_ABOVE_MAX,
                window.replicas_field,
                message,
                "lower it, or raise maxReplicaCount",
            ));
        } else if let Some(min) = scaled.hpa.min.value
            && has_default_tolerance
            && let least = Tolerance::DEFAULT.least_rise(min)
            && (min + 1..least).contains(&count)
        {
            let message = format!(
                "going from the minimum {min} to {count} is within the HPA's default tolerance of 10%, so the HPA ignores it"
            );
            let help = format!("ask for at least {least}, or lower behavior.scaleUp.tolerance");
            findings.add(Finding::new(&CRON_INSIDE_TOLERANCE, window.replicas_field, message, help));
        }
    }
}
