//! `fallback`: the count to hold while a trigger fails.

use indoc::indoc;

use super::{
    modifiers::Modifiers,
    trigger::{self, Trigger},
};
use crate::{
    document::Field,
    families::{
        bounds::{COUNT_ABOVE_MAX, Effective},
        explanation::{or_unknown, so_many},
        hpa::HpaController,
        reader::{MAX_INT32, Reader, record},
    },
    model::{
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
};

pub static UNUSABLE_FALLBACK: Rule = Rule {
    id: "unusable-fallback",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A ScaledObject has a `fallback` that can never take effect.",
    why: "The workload still scales, but has no fallback when a metric fails. There are three causes. All triggers \
        are cpu or memory, whose failures KEDA cannot see. Or the fallback's `behavior` needs a formula, and there is \
        none. Or the formula's `target` is not a whole number. KEDA's webhook, where it is installed, refuses the \
        first since 2.17 and the second since 2.20.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          fallback: {failureThreshold: 3, replicas: 4}
          triggers:
          - {type: cpu}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          fallback: {failureThreshold: 3, replicas: 4}
          triggers:
          - {type: kafka, metricType: AverageValue}
    "},
};

const BEHAVIORS: [&str; 5] =
    ["static", "currentReplicas", "currentReplicasIfHigher", "currentReplicasIfLower", "scalingModifiers"];

pub struct Fallback<'a> {
    field: Field<'a>,
    failure_threshold: Option<i64>,
    pub replicas: Effective<'a, i64>,
    behavior: Effective<'a, &'static str>,
}

impl<'a> Fallback<'a> {
    pub fn read(field: Field<'a>, reader: &mut Reader) -> Option<Self> {
        if !field.is_written() {
            return None;
        }
        record!(reader, field => { threshold: "failureThreshold", replicas: "replicas", behavior: "behavior" });
        let effect = "KEDA's schema refuses the fallback";
        Some(Self {
            field,
            failure_threshold: reader.required_integer(threshold, 0..=MAX_INT32, effect),
            replicas: Effective::written(replicas, reader.required_integer(replicas, 0..=MAX_INT32, effect)),
            behavior: Effective::or_default(behavior, reader.choice(behavior, &BEHAVIORS), "static"),
        })
    }

    /// What KEDA's `pkg/fallback/fallback.go` asks of the HPA. Nothing, for a fallback that never acts.
    pub fn describe(&self, triggers: &[Trigger], modifiers: &Modifiers, hpa: Option<&HpaController>) -> Option<String> {
        let is_usable = match modifiers.has_formula() {
            true => modifiers.non_integer_target().is_none(),
            false => !trigger::are_all_resources(triggers) && self.behavior.value != Some("scalingModifiers"),
        };
        let failures = or_unknown(self.failure_threshold.map(|threshold| so_many(threshold + 1, "time")));
        is_usable.then(|| {
            format!("Once a trigger has failed {failures} in a row, falls back to {}.", self.describe_count(hpa))
        })
    }

    pub fn describe_count(&self, hpa: Option<&HpaController>) -> String {
        let count = self.replicas.value.map(|count| so_many(hpa.map_or(count, |hpa| hpa.bounded(count)), "replica"));
        match (self.behavior.value, or_unknown(count)) {
            (Some("static"), count) => count,
            (Some("currentReplicas"), _) => "the count that it has then".into(),
            (Some("currentReplicasIfHigher"), count) => format!("{count}, or the count that it has if that is higher"),
            (Some("currentReplicasIfLower"), count) => format!("{count}, or the count that it has if that is lower"),
            (Some(_), _) => "what the formula gives without that trigger".into(),
            (None, _) => "a count that is not known".into(),
        }
    }

    pub fn check(&self, triggers: &[Trigger], modifiers: &Modifiers, max: Option<i64>, findings: &mut Findings) {
        if let Some((count, max)) = self.replicas.value.zip(max).filter(|(count, max)| count > max) {
            let message =
                format!("the fallback of {count} replicas is above the maximum, so the workload stops at {max}");
            findings.add(Finding::new(
                &COUNT_ABOVE_MAX,
                self.replicas.field,
                message,
                "lower it, or raise maxReplicaCount",
            ));
        }
        if modifiers.has_formula() {
            if let Some(target) = modifiers.non_integer_target() {
                let message = "KEDA uses the fallback only if the formula's target is written as a whole number";
                findings.add(Finding::new(
                    &UNUSABLE_FALLBACK,
                    target,
                    message,
                    "multiply the formula and its target so that the target is a whole number",
                ));
            }
            return;
        }
        if trigger::are_all_resources(triggers) {
            let message =
                "cpu and memory triggers never fall back, and KEDA's optional webhook refuses this since 2.17";
            findings.add(Finding::new(
                &UNUSABLE_FALLBACK,
                self.field,
                message,
                "remove fallback, or add another kind of trigger",
            ));
        } else if self.behavior.value == Some("scalingModifiers") {
            let message =
                "this behavior needs a formula, so the fallback never acts, and KEDA's optional webhook refuses it";
            let help = "set advanced.scalingModifiers.formula, or choose another behavior";
            findings.add(Finding::new(&UNUSABLE_FALLBACK, self.behavior.field, message, help));
        }
    }
}
