//! One metric of an HPA, whoever wrote it.

use std::fmt;

use indoc::indoc;
use serde_json::{Value, json};

use crate::{
    document::Field,
    families::{names::MALFORMED_NAME, reader::VALUE_OUT_OF_RANGE},
    model::{
        claims::MetricsApi,
        finding::{Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::{
        Quantity, names,
        text::{one_line, quoted},
    },
};

pub static IMPLAUSIBLE_TARGET: Rule = Rule {
    id: "implausible-target",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A metric's target is valid, but almost certainly in the wrong unit.",
    why: "A memory target of `512m` is half a byte, so the workload always runs at its maximum; any target under 1Mi \
        is reported. A memory target of 1Ti or more keeps it at its minimum, and so does a cpu target of 100 cores or \
        more, such as `500` for `500m`. Knative reads a memory target in Mi and a cpu target in percent, and accepts \
        `NaN` and `Inf`, which are reported too.",
    bad: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: memory, metricType: AverageValue, metadata: {value: 512m}}
    "},
    good: indoc! {"
        kind: ScaledObject
        spec:
          triggers:
          - {type: memory, metricType: AverageValue, metadata: {value: 512Mi}}
    "},
};

const PLAUSIBLE_MEMORY: std::ops::Range<Quantity> = Quantity::mebibytes(1)..Quantity::mebibytes(1 << 20);

/// Few nodes have so many, and targets of 100m and up are the usual ones.
const IMPLAUSIBLE_CORES: Quantity = Quantity::whole(100);

#[derive(Clone, Copy)]
pub struct Metric<'a> {
    pub source: MetricSource<'a>,
    /// `None` if it is faulty or unknown.
    pub goal: Option<Goal>,
    /// Where the user wrote the goal.
    pub field: Field<'a>,
}

#[derive(Clone, Copy)]
pub enum MetricSource<'a> {
    Resource(&'a str),
    Container {
        resource: &'a str,
        name: &'a str,
        /// Where the container's name is written.
        field: Field<'a>,
    },
    Pods(&'a str),
    Object(&'a str),
    External(&'a str),
    Unknown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// A percentage of the request.
    Utilization(i64),
    AverageValue(Quantity),
    Value(Quantity),
}

impl<'a> Metric<'a> {
    /// What the API server gives an HPA without metrics.
    pub fn default_at(field: Field<'a>) -> Self {
        Self { source: MetricSource::Resource("cpu"), goal: Some(Goal::Utilization(80)), field }
    }

    pub fn unknown_at(field: Field<'a>) -> Self {
        Self { source: MetricSource::Unknown, goal: None, field }
    }

    pub fn resource(&self) -> Option<&'a str> {
        if let MetricSource::Resource(resource) | MetricSource::Container { resource, .. } = self.source {
            Some(resource)
        } else {
            None
        }
    }

    pub fn check(&self, findings: &mut Findings) {
        if let MetricSource::Container { name, field, .. } = self.source
            && !names::is_dns_label(name)
        {
            let message = format!("no container can have the name {}, so Kubernetes refuses the HPA", quoted(name));
            findings.add(Finding::new(&MALFORMED_NAME, field, message, "use lower-case letters, digits and dashes"));
        }
        let Some(goal) = self.goal else { return };
        let is_valid = match goal {
            Goal::Utilization(percent) => (1..=i32::MAX.into()).contains(&percent),
            Goal::AverageValue(value) | Goal::Value(value) => value > Quantity::ZERO,
        };
        let written = quoted(self.field.literal());
        if !is_valid {
            let message = format!("{written} gives the HPA a target of {goal}, which Kubernetes refuses");
            findings.add(Finding::new(
                &VALUE_OUT_OF_RANGE,
                self.field,
                message,
                "the HPA's target must be above 0, and a percentage must fit in 32 bits",
            ));
        } else if let (Some("memory"), Goal::AverageValue(value)) = (self.resource(), goal)
            && !PLAUSIBLE_MEMORY.contains(&value)
        {
            let (effect, help) = match value < PLAUSIBLE_MEMORY.start {
                true => (
                    "bytes per pod, which keeps the workload at its maximum",
                    "give it a unit such as Mi; m means a thousandth of a byte",
                ),
                false => ("per pod, which keeps the workload at its minimum", "check the unit; Knative counts in Mi"),
            };
            findings.add(Finding::new(
                &IMPLAUSIBLE_TARGET,
                self.field,
                format!("{written} is a memory target of {value} {effect}"),
                help,
            ));
        } else if let (Some("cpu"), Goal::AverageValue(value)) = (self.resource(), goal)
            && value >= IMPLAUSIBLE_CORES
        {
            let message =
                format!("{written} is a target of {value} cores per pod, which keeps the workload at its minimum");
            findings.add(Finding::new(&IMPLAUSIBLE_TARGET, self.field, message, "for thousandths of a core, add an m"));
        }
    }

    /// The entry of `spec.metrics`, if all of it is known.
    pub fn to_json(self) -> Option<Value> {
        let target = match self.goal? {
            Goal::Utilization(percent) => json!({"type": "Utilization", "averageUtilization": percent}),
            Goal::AverageValue(value) => json!({"type": "AverageValue", "averageValue": value}),
            Goal::Value(value) => json!({"type": "Value", "value": value}),
        };
        Some(match self.source {
            MetricSource::Resource(name) => json!({"type": "Resource", "resource": {"name": name, "target": target}}),
            MetricSource::Container { resource: name, name: container, .. } => {
                json!({"type": "ContainerResource", "containerResource": {"name": name, "container": container, "target": target}})
            }
            MetricSource::Pods(name) => json!({"type": "Pods", "pods": {"metric": {"name": name}, "target": target}}),
            MetricSource::Object(_) | MetricSource::External(_) | MetricSource::Unknown => return None,
        })
    }
}

impl MetricSource<'_> {
    pub fn api(self) -> Option<MetricsApi> {
        match self {
            Self::Resource(_) | Self::Container { .. } => Some(MetricsApi::Resource),
            Self::Pods(_) | Self::Object(_) => Some(MetricsApi::Custom),
            Self::External(_) => Some(MetricsApi::External),
            Self::Unknown => None,
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Utilization(percent) => write!(f, "{percent}%"),
            Self::AverageValue(value) | Self::Value(value) => write!(f, "{value}"),
        }
    }
}

impl fmt::Display for MetricSource<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Resource(name) | Self::Pods(name) | Self::Object(name) | Self::External(name) => {
                f.write_str(&one_line(name))
            }
            Self::Container { resource, name, .. } => write!(f, "{} of container {}", one_line(resource), quoted(name)),
            Self::Unknown => f.write_str("an unknown metric"),
        }
    }
}
