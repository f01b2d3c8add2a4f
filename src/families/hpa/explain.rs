//! What an HPA will do, in words and as a table. Every figure comes from the controller's model.

use super::{
    behavior::{Direction, SelectPolicy},
    controller::{HpaController, LEAST_PLAIN_LIMIT, Load, Pace, SYNC_SECONDS},
    gauge::{Basis, Gauge, Tolerance},
    metric::{Goal, Metric},
    spec::HpaSpec,
};
use crate::{
    families::{
        explanation::{
            Cell, Explanation, MAX_LISTED, Question, Table, amount, decimal, or_unknown, percent, row, so_many, span,
        },
        reader::MAX_INT32,
        surge::{Stopped, Timeline},
    },
    values::text::listed,
};

/// The table's loads, as multiples of what the replicas exactly meet.
pub const WHAT_IF_FACTORS: [f64; 5] = [0.5, 1.0, 1.5, 2.0, 4.0];

impl HpaSpec<'_> {
    /// `Scales Deployment/web between 2 and 10 replicas`.
    pub fn describe_range(&self, min: Option<i64>) -> String {
        let target = self.target.label();
        match self.max.value {
            Some(MAX_INT32) => {
                let fewest = min.map_or("? replicas".into(), |min| so_many(min, "replica"));
                format!("Scales {target} from {fewest} up, without a limit")
            }
            Some(max) if min == Some(max) => format!("Keeps {target} at {}", so_many(max, "replica")),
            max => format!("Scales {target} between {} and {} replicas", or_unknown(min), or_unknown(max)),
        }
    }

    /// The target's count, if it is seen.
    pub fn replicas(&self, question: &Question) -> Option<i64> {
        question.neighbourhood.get(&self.target.reference()?)?.workload()?.replicas
    }

    pub fn explain(&self, question: &Question, explanation: &mut Explanation) {
        let (controller, replicas) = (HpaController::of(self), self.replicas(question));
        let is_off = controller.as_ref().is_some_and(|controller| controller.is_off_at(replicas));
        if is_off {
            let target = self.target.label();
            explanation.say(format!("Does nothing while {target} has 0 replicas. Scale it to 1 to turn scaling on."));
        }
        explanation.say(format!("{}.", self.describe_range(self.min.value)));
        describe_metrics(&self.metrics, explanation);
        let Some(controller) = controller else { return };
        controller.describe(explanation);

        let from = controller.start(replicas);
        if !is_off && let Some((metric, gauge)) = first_known(&self.metrics) {
            let readings = WHAT_IF_FACTORS.map(|factor| gauge.reading(factor * from as f64, from));
            let outcomes = readings.map(|reading| (reading, controller.heads_for(gauge, reading, from)));
            explanation.what_if = Some(table(metric, gauge, from, &outcomes));
        }
        let Some(surge) = question.scenario.surge else { return };
        let from = controller.start(surge.origin(replicas, controller.max));
        let loads = loads(&self.metrics, surge.pods_worth(from));
        if is_off {
            let mut stopped = Stopped("the HPA being off at 0 replicas");
            explanation.surge = Some(surge.play(&mut stopped, 0, &(question.footprint)()));
        } else if !loads.is_empty() {
            let mut timeline = surge.play(&mut controller.run(from, loads), from, &(question.footprint)());
            add_assumptions(&self.metrics, &mut timeline);
            explanation.surge = Some(timeline);
        }
    }
}

pub fn first_known<'m, 'a>(metrics: &'m [Metric<'a>]) -> Option<(&'m Metric<'a>, Gauge)> {
    metrics.iter().find_map(|metric| Some((metric, Gauge::of(metric)?)))
}

/// A surge moves all metrics alike.
pub fn loads(metrics: &[Metric], pods_worth: f64) -> Vec<(Gauge, Load)> {
    metrics.iter().filter_map(Gauge::of).map(|gauge| (gauge, Load::PodsWorth(pods_worth))).collect()
}

pub fn add_assumptions(metrics: &[Metric], timeline: &mut Timeline) {
    if let Some(whole) = metrics.iter().find(|it| Gauge::of(it).is_some_and(|gauge| gauge.basis == Basis::Whole)) {
        timeline.assumptions.push(format!(
            "This assumes that {} halves when the pods double. If pods do not change it, the count runs on to a bound.",
            whole.source
        ));
    }
    if metrics.iter().any(|metric| Gauge::of(metric).is_none()) {
        timeline.assumptions.push("Metrics whose target is not known are left out.".into());
    }
}

pub fn describe_metrics(metrics: &[Metric], explanation: &mut Explanation) {
    explanation.say_each(metrics, "metric", |metric| {
        let (source, Some((gauge, goal))) = (metric.source, Gauge::of(metric).zip(metric.goal)) else {
            return format!("Follows {}, with a target that is not known.", metric.source);
        };
        let target = match goal {
            // `500M` stays as it is written, and `1.1Gi` does not become thousandths of a byte.
            Goal::AverageValue(value) if metric.resource().is_some() && value.to_whole().is_some() => value.to_string(),
            _ => show(metric, gauge.target),
        };
        match (gauge.basis, goal) {
            (_, Goal::Utilization(_)) => format!("Follows {source}, aiming at {target} of the request."),
            (Basis::PerPod, _) => format!("Follows {source}, aiming at {target} per pod."),
            (Basis::Shared, _) => format!("Follows {source}, with one replica for each {target} of its total."),
            (Basis::Whole, _) => format!("Follows {source}, aiming at {target} in total, however many pods run."),
        }
    });
    if metrics.len() > 1 {
        explanation.say("Whichever needs the most replicas wins.");
    }
}

/// A value of the metric, with its unit.
pub fn show(metric: &Metric, reading: f64) -> String {
    match metric.goal {
        Some(Goal::Utilization(_)) => format!("{}%", decimal(reading)),
        _ => amount(metric.resource().unwrap_or_default(), reading),
    }
}

/// Each outcome is a reading and the count that it leads to.
pub fn table(metric: &Metric, gauge: Gauge, from: i64, outcomes: &[(f64, i64)]) -> Table {
    let basis = if gauge.basis == Basis::PerPod { "per pod" } else { "in total" };
    vec![
        row(
            format!("{} {basis}, with {}", metric.source, so_many(from, "replica")),
            outcomes.iter().map(|(reading, _)| Cell::number(*reading, show(metric, *reading))),
        ),
        row("replicas wanted", outcomes.iter().map(|(_, count)| Cell::count(*count))),
    ]
}

impl HpaController {
    pub fn describe(&self, explanation: &mut Explanation) {
        if self.min == self.max {
            return;
        }
        explanation.say(self.describe_pace(&self.up));
        explanation.say(self.describe_pace(&self.down));
        let (down, up) = (percent(self.tolerance.down), percent(self.tolerance.up));
        explanation.say(if self.tolerance == Tolerance::DEFAULT {
            format!("Ignores a metric that is within {up} of its target.")
        } else {
            format!(
                "Ignores a metric that is from {down} below its target to {up} above it. \
                Before Kubernetes 1.35, that needs the HPAConfigurableTolerance gate."
            )
        });
    }

    fn describe_pace(&self, pace: &Pace) -> String {
        let way = pace.way();
        let when = match (pace.window_seconds, pace.direction) {
            (0, _) => "at once".into(),
            (seconds, Direction::Up) => format!("once the load has been higher for {}", span(seconds)),
            (seconds, Direction::Down) => format!("once the load has been lower for {}", span(seconds)),
        };
        let which = if pace.select == SelectPolicy::Min { "less" } else { "more" };
        match &pace.policies[..] {
            _ if pace.select == SelectPolicy::Disabled => format!("Never scales {way}."),
            _ if pace.is_unlimited() => format!("Scales {way} {when}."),
            _ if !self.has_behavior => {
                format!(
                    "Scales {way} {when}, at most doubling (or going to {LEAST_PLAIN_LIMIT}) every {SYNC_SECONDS}s."
                )
            }
            [policy] => format!("Scales {way} {when}, by at most {policy}."),
            many if many.len() > MAX_LISTED => format!("Scales {way} {when}, within {} policies.", many.len()),
            several => format!("Scales {way} {when}, by at most {}, whichever is {which}.", listed(several, "or")),
        }
    }
}
