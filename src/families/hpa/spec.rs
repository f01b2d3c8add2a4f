//! An HPA's spec, written or derived. Each value keeps the field that the user wrote, where findings point.

use std::cell::LazyCell;

use serde_json::{Value, json};

use super::{
    behavior::Behavior,
    metric::{Goal, Metric, MetricSource},
};
use crate::{
    families::{
        bounds::Effective,
        explanation::{Explanation, Question, or_unknown},
        reader::MAX_INT32,
        target::TargetRef,
    },
    model::{
        claims::{AmountGoal, Claims, Slot, UpdateMode, Utilization, Write},
        finding::Findings,
        workload::ContainerRef,
    },
    values::{Name, text},
};

const WHAT_IF_PERCENTS: [i64; 5] = [50, 100, 150, 200, 400];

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
        claims.writes = vec![Write {
            slot: Slot::Replicas,
            mode: UpdateMode::Sets,
            field,
            min: self.min.bound(),
            max: self.max.bound(),
        }];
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

    /// `between 2 and 10 replicas`.
    pub fn range(&self) -> String {
        match self.max.value {
            Some(MAX_INT32) => format!("from {} replicas up, without a limit", or_unknown(self.min.value)),
            max => format!("between {} and {} replicas", or_unknown(self.min.value), or_unknown(max)),
        }
    }

    pub fn explain(&self, question: &Question, explanation: &mut Explanation) {
        explanation.say(format!("Scales {} {}.", self.target.label(), self.range()));
        let aim = |Metric { source, goal, .. }: &Metric| match goal {
            Some(goal @ Goal::Utilization(_)) => format!("{source}, aiming at {goal} of the request"),
            Some(goal @ Goal::AverageValue(_)) => format!("{source}, aiming at {goal} a pod"),
            Some(goal @ Goal::Value(_)) => format!("{source}, aiming at {goal} in all"),
            None => source.to_string(),
        };
        self.metrics.iter().for_each(|metric| explanation.say(format!("Follows {}.", aim(metric))));
        if self.metrics.len() > 1 {
            explanation.say("Whichever needs the most replicas wins.");
        }

        let first_known = self.metrics.iter().find_map(|metric| Some((metric.source, metric.goal?)));
        let Some(((source, goal), (min, max))) = first_known.zip(self.min.value.zip(self.max.value)) else { return };
        let workload = self.target.reference().and_then(|target| question.neighbourhood.get(&target));
        let bounded = |replicas: i64| replicas.min(max).max(min).max(1);
        let now = bounded(workload.and_then(|entry| entry.workload()?.replicas).unwrap_or(min));
        let loads = WHAT_IF_PERCENTS.map(|percent| goal.at_percent(percent).to_string());
        let replicas = WHAT_IF_PERCENTS.map(|percent| bounded((now * percent + 99) / 100).to_string());
        explanation.what_if = Some(vec![
            std::iter::once(format!("{source} with {}", text::counted(now as usize, "replica"))).chain(loads).collect(),
            std::iter::once("replicas wanted".into()).chain(replicas).collect(),
        ]);
    }
}
