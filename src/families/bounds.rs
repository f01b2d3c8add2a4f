//! A minimum and a maximum, after defaults.

use std::fmt::Display;

use indoc::indoc;

use super::reader::Given;
use crate::{
    document::Field,
    model::{
        claims::{Bound, Provenance},
        finding::Finding,
        rule::{Reach, Rule, Severity},
    },
    values::Quantity,
};

pub static MIN_ABOVE_MAX: Rule = Rule {
    id: "min-above-max",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A minimum is above its maximum.",
    why: "No value fits both. Defaults count: a cpu policy with only `minAllowed: 1500m` is above the default maximum \
        of 1, and the message says so. It is a warning in two cases where the autoscaler still runs. Knative's kpa \
        class lets a minimum win over the maximum in its ConfigMap, and a VPA that only recommends lets the maximum \
        win.",
    bad: indoc! {"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {type: cpu, update: {minAllowed: 1500m}}
    "},
    good: indoc! {r#"
        kind: SimpleAutoScaler
        spec:
          policy:
          - {type: cpu, update: {minAllowed: 1500m, maxAllowed: "4"}}
    "#},
};

pub static COUNT_ABOVE_MAX: Rule = Rule {
    id: "count-above-max",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "KEDA's `fallback.replicas` or Knative's `initial-scale` is above the maximum.",
    why: "Both projects accept the number, and then hold the workload at the maximum.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          maxReplicaCount: 10
          fallback: {failureThreshold: 3, replicas: 50}
          triggers:
          - {type: kafka, metricType: AverageValue}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          maxReplicaCount: 10
          fallback: {failureThreshold: 3, replicas: 10}
          triggers:
          - {type: kafka, metricType: AverageValue}
    "},
};

/// The value that counts, with the field where it is or would be written.
#[derive(Clone, Copy, Debug)]
pub struct Effective<'a, T> {
    /// `None` if it is faulty or unknown.
    pub value: Option<T>,
    pub field: Field<'a>,
    pub provenance: Provenance,
}

impl<'a, T> Effective<'a, T> {
    pub fn or_default(field: Field<'a>, given: Given<T>, default: T) -> Self {
        let provenance = if given.is_absent() { Provenance::Default } else { Provenance::Written };
        Self { value: given.or(default), field, provenance }
    }

    /// For a field that has no default.
    pub fn written(field: Field<'a>, value: Option<T>) -> Self {
        Self { value, field, provenance: Provenance::Written }
    }

    pub fn is_written(&self) -> bool {
        self.provenance == Provenance::Written
    }

    pub fn bound(self) -> Option<Bound>
    where
        T: Into<Quantity>,
    {
        Some(Bound { value: self.value?.into(), field: self.field.path(), provenance: self.provenance })
    }
}

impl<'a> Effective<'a, Quantity> {
    /// As a count, which prints as `4000` and not as `4k`.
    pub fn whole(self) -> Effective<'a, i64> {
        Effective { value: self.value.and_then(Quantity::to_whole), field: self.field, provenance: self.provenance }
    }
}

/// The finding, at `at`, if the bounds are in the wrong order.
pub fn min_above_max<T>(min: Effective<T>, max: Effective<T>, at: Field) -> Option<Finding>
where
    T: Copy + PartialOrd + Display,
{
    let (low, high) = min.value.zip(max.value).filter(|(low, high)| low > high)?;
    let (low_note, high_note) = (min.provenance.note(), max.provenance.note());
    let message = format!("the minimum {low}{low_note} is above the maximum {high}{high_note}, so no value fits");
    let help = match (min.is_written(), max.is_written()) {
        (true, false) => format!("set a maximum of at least {low}"),
        (false, true) => format!("set a minimum of at most {high}"),
        _ => "lower the minimum or raise the maximum".into(),
    };
    Some(Finding::new(&MIN_ABOVE_MAX, at, message, help).about(format_args!("{low}>{high}")))
}
