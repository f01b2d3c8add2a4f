//! What a ScaledJob will do. Every figure comes from the model of its controller.

use super::{
    controller::{Activation, Signal},
    job_controller::{FirstPoll, JobLimits, JobRule, JobStarter},
    scaled_job::ScaledJob,
    trigger::Trigger,
};
use crate::families::{
    explanation::{Cell, Explanation, Question, Table, decimal, or_unknown, row, so_many, span},
    hpa::{Basis, Gauge, MetricSource},
    surge::Surge,
};

/// The table's queues, in jobs' worth.
const WHAT_IF_JOBS: [f64; 5] = [1.0, 2.0, 5.0, 10.0, 50.0];
/// The table's second case has so many jobs at work.
const WHAT_IF_BUSY: i64 = 5;

pub fn explain(job: &ScaledJob, question: &Question) -> Explanation {
    let mut explanation = Explanation::default();
    if job.is_paused {
        explanation.surge_obstacle = Some("it is paused");
        explanation.say("Is paused: it starts no job, and those that run go on.");
        return explanation;
    }
    let (limits, rule) = (job.limits(), job.strategy.rule());
    let (most, polling) = (or_unknown(limits.map(JobLimits::most)), or_unknown(job.polling_seconds.map(span)));
    explanation.say(match rule {
        // It subtracts only a share of the running jobs, so they can pile up.
        Some(JobRule::Custom { share_of_running, .. }) if share_of_running < 1.0 => {
            format!("Looks for work every {polling}. With its custom strategy, more than its maximum of {most} jobs can run.")
        }
        _ => format!("Runs up to {most} jobs at once, and looks for work every {polling}."),
    });
    if let Some(JobLimits { standing: standing @ 1.., for_load }) = limits {
        let rest = match for_load {
            0 => ", which leaves no room for the load to start one",
            _ => " on top of what the load asks for",
        };
        explanation.say(format!("Keeps {} running{rest}.", so_many(standing, "job")));
    }
    let is_read = |trigger: &&Trigger| !matches!(trigger.trigger_type, Some("cpu" | "memory"));
    let signals: Vec<Signal> = job.triggers.iter().filter(is_read).flat_map(Trigger::signals).collect();
    explanation.say_each(&signals, "trigger", describe);
    let windows: Vec<_> = job.triggers.iter().filter_map(|trigger| trigger.cron.as_ref()).collect();
    explanation.say_each(&windows, "cron trigger", |window| {
        let count = window.replicas.zip(limits).map(|(asked, it)| it.starts(JobRule::Default, asked as f64, 1.0, 0));
        format!("Asks for {} jobs {}.", or_unknown(count), window.times())
    });
    job.strategy.explain(signals.len() + windows.len(), &mut explanation);
    if signals.is_empty() {
        explanation.surge_obstacle = Some("none of its triggers reads a load");
    }
    if let Some((source, starter)) = limits.zip(rule).and_then(|(limits, rule)| first_known(limits, rule, &signals)) {
        explanation.what_if = Some(what_if(source, starter));
        if let Some(surge) = question.scenario.surge {
            play(source, starter, surge, question, &mut explanation);
        }
    }
    explanation
}

fn describe(Signal { metric, activation }: &Signal) -> String {
    let source = metric.source;
    let once = match activation {
        Activation::Above(least) if *least > 0.0 => format!(", once that is above {}", decimal(*least)),
        Activation::AtLeast(least) => format!(", once that reaches {}", decimal(*least)),
        _ => String::new(),
    };
    match Gauge::of(metric) {
        None => format!("Watches {source}, with a target that is not known."),
        // KEDA divides by the average value alone.
        Some(gauge) if gauge.basis == Basis::Whole => {
            format!("Asks for no job for {source}, whose metricType is Value.")
        }
        Some(gauge) => format!("Asks for one job for each {} of the total of {source}{once}.", decimal(gauge.target)),
    }
}

/// The first trigger whose target is known. The others are taken to be quiet.
fn first_known<'a>(limits: JobLimits, rule: JobRule, signals: &[Signal<'a>]) -> Option<(MetricSource<'a>, JobStarter)> {
    signals.iter().find_map(|&Signal { metric, activation }| {
        let gauge = Gauge::of(&metric).filter(|gauge| gauge.basis == Basis::Shared)?;
        Some((metric.source, JobStarter { limits, rule, target: gauge.target, activation }))
    })
}

fn what_if(source: MetricSource, starter: JobStarter) -> Table {
    let queues = WHAT_IF_JOBS.map(|jobs| jobs * starter.target);
    let started = |busy: i64| {
        let counts = queues.map(|queue| Cell::count(starter.starts(queue, busy)));
        row(format!("jobs started, with {} running", starter.limits.standing + busy), counts)
    };
    let heading = row(format!("{source} in total"), queues.map(|it| Cell::number(it, decimal(it))));
    let busy = WHAT_IF_BUSY.min(starter.limits.for_load / 2);
    [heading, started(0)].into_iter().chain((busy > 0).then(|| started(busy))).collect()
}

/// No manifest says how many jobs run, so the load before is that of one.
fn play(source: MetricSource, starter: JobStarter, surge: Surge, question: &Question, explanation: &mut Explanation) {
    if surge.factor < 1.0 {
        explanation.surge_obstacle = Some("KEDA stops no job, so the way down is as fast as they finish");
        return;
    }
    if starter.limits.for_load == 0 {
        explanation.surge_obstacle = Some("its minimum leaves no room for the load to start a job");
        return;
    }
    let queue = surge.pods_worth(1) * starter.target;
    let mut timeline =
        surge.play(&mut FirstPoll { starter, queue }, starter.limits.standing + 1, &(question.footprint)());
    let (before, after) = (decimal(starter.target), decimal(queue));
    timeline.assumptions.extend([
        format!("This starts from one job's worth of load: {source} goes from {before} to {after}."),
        "It shows KEDA's first look at that load. Later ones depend on how fast the jobs finish.".into(),
    ]);
    explanation.surge = Some(timeline);
}
