//! Seeded HPAs, each with a surge.

use proptest::{
    sample::select,
    strategy::{Strategy, ValueTree},
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};
use serde_json::{Value, json};

use crate::support::objects::{self, with};

/// How many syncs after the surge are compared.
pub const SYNCS: usize = 9;
/// The real time from one sync to the next.
pub const TICK_SECONDS: i64 = 2;

#[derive(Clone, Debug)]
pub struct Scenario {
    pub from: i64,
    min: i64,
    pub max: i64,
    /// The new load, as a percentage of what `from` replicas meet.
    pub percent: i64,
    pub startup_syncs: usize,
    pub metrics: Vec<Metric>,
    /// For the direction of the surge. Without them the HPA has no `behavior`.
    rules: Option<Rules>,
}

/// A percentage of the request for a utilization, mebibytes for memory, and else a plain amount.
#[derive(Clone, Copy, Debug)]
pub struct Metric {
    pub source: Source,
    pub target: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    CpuUtilization,
    ContainerCpuUtilization,
    MemoryAverage,
    Pods,
    ObjectAverage,
    ObjectValue,
    ExternalAverage,
    ExternalValue,
}

/// Its times are real seconds. They are odd or 0, so none falls on a tick.
#[derive(Clone, Debug)]
struct Rules {
    window: i64,
    select: &'static str,
    /// Type, value and period.
    policies: Vec<(&'static str, i64, i64)>,
    tolerance: Option<&'static str>,
}

const SOURCES: [Source; 8] = [
    Source::CpuUtilization,
    Source::ContainerCpuUtilization,
    Source::MemoryAverage,
    Source::Pods,
    Source::ObjectAverage,
    Source::ObjectValue,
    Source::ExternalAverage,
    Source::ExternalValue,
];

struct Dice(TestRunner);

impl Dice {
    fn pick<T: Clone + std::fmt::Debug + 'static>(&mut self, choices: &[T]) -> T {
        select(choices.to_vec()).new_tree(&mut self.0).unwrap().current()
    }

    fn rules(&mut self) -> Rules {
        let policy = |dice: &mut Self| match dice.pick(&["Pods", "Percent"]) {
            "Pods" => ("Pods", dice.pick(&[1, 2, 3, 5]), dice.pick(&[1, 3, 5])),
            unit => (unit, dice.pick(&[10, 30, 50, 100]), dice.pick(&[1, 3, 5])),
        };
        Rules {
            window: self.pick(&[0, 0, 3, 5]),
            select: self.pick(&["Max", "Max", "Max", "Max", "Min", "Min", "Min", "Disabled"]),
            policies: (0..self.pick(&[1, 2, 2])).map(|_| policy(self)).collect(),
            tolerance: self.pick(&[None, None, None, Some("0.02"), Some("0.3")]),
        }
    }
}

/// Each source comes first equally often.
pub fn generate(seed: u8, count: usize) -> Vec<Scenario> {
    let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let mut dice = Dice(TestRunner::new_with_rng(Config::default(), rng));
    let scenario = |source: Source| {
        let percent = dice.pick(&[0, 20, 45, 70, 92, 108, 125, 150, 230, 300, 500, 800]);
        // These two share a resource, which cannot stand at both of their targets.
        let is_cpu = |source| matches!(source, Source::CpuUtilization | Source::ContainerCpuUtilization);
        let second = dice.pick(&SOURCES);
        let has_second =
            dice.pick(&[true, false, false, false]) && second != source && !(is_cpu(source) && is_cpu(second));
        let sources = [source].into_iter().chain(has_second.then_some(second));
        let mut scenario = Scenario {
            from: 0,
            min: dice.pick(&[1, 1, 2]),
            max: 0,
            percent,
            startup_syncs: dice.pick(&[0, 0, 2, 3]),
            metrics: sources.map(|source| Metric { source, target: dice.pick(&[30, 65, 70, 100]) }).collect(),
            rules: dice.pick(&[true, true, true, false]).then(|| dice.rules()),
        };
        // Pods are slow to create, so the scenarios that need them stay small.
        scenario.max = if scenario.reads_pods() { dice.pick(&[8, 14]) } else { dice.pick(&[25, 90]) };
        let from = if percent < 100 { scenario.max - dice.pick(&[0, 1, 3]) } else { dice.pick(&[1, 2, 3, 5]) };
        scenario.from = from.max(scenario.min);
        scenario
    };
    SOURCES.into_iter().cycle().take(count).map(scenario).collect()
}

impl Scenario {
    pub fn reads_pods(&self) -> bool {
        self.metrics.iter().any(|metric| !matches!(metric.source, Source::ObjectAverage | Source::ExternalAverage))
    }

    pub fn real_hpa(&self, namespace: &str) -> Value {
        let target = json!({"apiVersion": "mock.example.com/v1", "kind": "Fleet"});
        with(self.hpa(namespace, |seconds| seconds), json!({"spec": {"scaleTargetRef": target}}))
    }

    /// The same, with each time stretched so that it spans as many syncs.
    pub fn modelled_hpa(&self) -> Value {
        self.hpa("default", |seconds| seconds * 15 / TICK_SECONDS)
    }

    fn hpa(&self, namespace: &str, stretch: fn(i64) -> i64) -> Value {
        let behavior = self.rules.as_ref().map(|Rules { window, select, policies, tolerance }| {
            let policy =
                |&(unit, value, period)| json!({"type": unit, "value": value, "periodSeconds": stretch(period)});
            json!({if self.percent < 100 { "scaleDown" } else { "scaleUp" }: {
                "stabilizationWindowSeconds": stretch(*window), "selectPolicy": select, "tolerance": tolerance,
                "policies": policies.iter().map(policy).collect::<Vec<_>>(),
            }})
        });
        let metrics: Vec<Value> = self.metrics.iter().map(|metric| metric.spec()).collect();
        let spec = json!({"minReplicas": self.min, "maxReplicas": self.max, "metrics": metrics, "behavior": behavior});
        with(objects::hpa(namespace, "web", "web"), json!({"spec": spec}))
    }
}

impl Metric {
    pub fn name(self) -> String {
        format!("{:?}", self.source).to_lowercase()
    }

    fn spec(self) -> Value {
        let utilization = json!({"type": "Utilization", "averageUtilization": self.target});
        let average = |unit| json!({"type": "AverageValue", "averageValue": format!("{}{unit}", self.target)});
        let value = json!({"type": "Value", "value": self.target.to_string()});
        let named = |target| json!({"metric": {"name": self.name()}, "target": target});
        let object = |target| {
            with(named(target), json!({"describedObject": {"apiVersion": "v1", "kind": "Service", "name": "web"}}))
        };
        match self.source {
            Source::CpuUtilization => json!({"type": "Resource", "resource": {"name": "cpu", "target": utilization}}),
            Source::ContainerCpuUtilization => {
                json!({"type": "ContainerResource", "containerResource": {"name": "cpu", "container": "app", "target": utilization}})
            }
            Source::MemoryAverage => {
                json!({"type": "Resource", "resource": {"name": "memory", "target": average("Mi")}})
            }
            Source::Pods => json!({"type": "Pods", "pods": named(average(""))}),
            Source::ObjectAverage => json!({"type": "Object", "object": object(average(""))}),
            Source::ObjectValue => json!({"type": "Object", "object": object(value)}),
            Source::ExternalAverage => json!({"type": "External", "external": named(average(""))}),
            Source::ExternalValue => json!({"type": "External", "external": named(value)}),
        }
    }
}
