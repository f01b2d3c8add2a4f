//! An HPA's spec, written or derived. Each value keeps the field that the user wrote, where findings point.

use std::cell::LazyCell;

use serde_json::{Value, json};

use super::{
    behavior::Behavior,
    metric::{Goal, Metric, MetricSource},
};
use crate::{
    families::{bounds::Effective, target::TargetRef},
    model::{
        claims::{AmountGoal, Claims, Slot, UpdateMode, Utilization, Write},
        finding::Findings,
        workload::ContainerRef,
    },
    values::Name,
};

pub struct HpaSpec<'a> {
    pub target: TargetRef<'a>,
    pub min: Effective<'a, i64>,
    pub max: Effective<'a, i64>,
    pub metrics: Vec<Metric<'a>>,
    pub behavior: Behavior,
}

impl HpaSpec<'_> {
    pub fn check_metrics(&self, findings: &mut Findings) {
        self.metrics.iter().for_each(|metric| metric.check(findings));
    }

    pub fn claims(&self) -> Option<Claims> {
        let mut claims = Claims::new(self.target.claim()?);
        let field = claims.target.field.clone();
        claims.writes.push(Write {
            slot: Slot::Replicas,
            mode: UpdateMode::Sets,
            field,
            min: self.min.bound(),
            max: self.max.bound(),
        });
        claims.metric_count = self.metrics.len();
        for metric in &self.metrics {
            let mut container = None;
            if let MetricSource::Container { name, field, .. } = metric.source {
                claims.containers.push((ContainerRef::Named(name.into()), field.path()));
                container = Some(name.into());
            }
            let field = LazyCell::new(|| metric.field.path());
            match (metric.resource().map(Name::from), metric.goal) {
                (Some(resource), Some(Goal::Utilization(percent))) => {
                    claims.reads.push(Utilization { resource, container, percent, field: field.clone() });
                }
                (Some(resource), Some(Goal::AverageValue(amount))) => {
                    claims.amount_goals.push(AmountGoal { resource, container, amount, field: field.clone() });
                }
                _ => {}
            }
            if let Some(api) = metric.source.api()
                && claims.metrics_apis.iter().all(|(known, _)| *known != api)
            {
                claims.metrics_apis.push((api, field.clone()));
            }
        }
        Some(claims)
    }

    /// The `autoscaling/v2` spec, if all of it is known.
    pub fn to_json(&self) -> Option<Value> {
        let metrics: Option<Vec<Value>> = self.metrics.iter().map(|metric| metric.to_json()).collect();
        let mut spec = json!({
            "scaleTargetRef": {"apiVersion": self.target.api_version?, "kind": self.target.kind?, "name": self.target.name?},
            "minReplicas": self.min.value?,
            "maxReplicas": self.max.value?,
            "metrics": metrics?,
        });
        if self.behavior.is_written {
            spec["behavior"] = serde_json::to_value(&self.behavior).ok()?;
        }
        Some(spec)
    }
}
