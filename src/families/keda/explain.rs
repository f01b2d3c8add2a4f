//! What a ScaledObject will do. Every figure comes from the models of KEDA's operator and of the HPA.

use super::{
    annotations::PAUSED_SCALE_OUT,
    controller::{Activation, KedaRun, Signal, Sleep, WindowOutcome},
    cron::CronWindow,
    scaled_object::ScaledObject,
    trigger::{self, Trigger},
};
use crate::{
    families::{
        explanation::{Explanation, MAX_LISTED, Question, Table, decimal, or_unknown, so_many, span},
        hpa::{
            Direction, Gauge, HpaController, Metric,
            explain::{self as hpa_account, WHAT_IF_FACTORS},
        },
        surge::{Stopped, Surge},
    },
    values::text::{listed, quoted},
};

pub fn explain(scaled: &ScaledObject, question: &Question) -> Explanation {
    let mut explanation = Explanation::default();
    if let Some(name) = &scaled.hpa_name.name {
        explanation.detail("hpaName", name.as_str());
    }
    if scaled.switches.is_paused {
        explain_pause(scaled, question, &mut explanation);
        return explanation;
    }
    let (controller, signals, sleep) = (HpaController::of(&scaled.hpa), scaled.signals(), scaled.sleep());
    let metrics: Vec<Metric> = signals.iter().map(|signal| signal.metric).collect();
    let lowest = if sleep == Sleep::At(0) && scaled.hpa.min.value == Some(1) { Some(0) } else { scaled.hpa.min.value };
    explanation.say(format!("{}.", scaled.hpa.describe_range(lowest)));
    hpa_account::describe_metrics(&metrics, &mut explanation);
    if let Some(formula) = scaled.modifiers.formula.known() {
        explanation
            .say(format!("The formula is {}.", quoted(&formula.split_whitespace().collect::<Vec<_>>().join(" "))));
    }
    let windows: Vec<_> = scaled.triggers.iter().filter_map(|it| Some((it, it.cron.as_ref()?))).collect();
    explanation.say_each(&windows, "cron trigger", |(trigger, window)| {
        describe_window(scaled, controller.as_ref(), trigger, window)
    });
    describe_sleep(scaled, &signals, &mut explanation);
    if let Some(fallback) = &scaled.fallback {
        explanation.lines.extend(fallback.describe(&scaled.triggers, &scaled.modifiers, controller.as_ref()));
    }
    if let Some(controller) = &controller {
        controller.describe(&mut explanation);
        let from = controller.start(scaled.hpa.replicas(question));
        explanation.what_if = what_if(controller, &signals, sleep, from);
        if let Some(surge) = question.scenario.surge {
            play(scaled, controller, surge, question, &mut explanation);
        }
    }
    explanation.say(format!("Works through the HPA {}.", or_unknown(scaled.hpa_name.name.as_ref())));

    if trigger::are_all_resources(&scaled.triggers)
        && let Some(spec) = scaled.hpa.to_json()
    {
        explanation.detail("hpa", spec);
    }
    explanation
}

fn explain_pause(scaled: &ScaledObject, question: &Question, explanation: &mut Explanation) {
    let paused_at = scaled.switches.paused_replicas;
    let count = paused_at.map_or("its present replica count".into(), |count| so_many(count, "replica"));
    explanation.say(format!("Is paused: there is no HPA, and {} stays at {count}.", scaled.hpa.target.label()));
    explanation.surge_obstacle = Some("it is paused");
    if let Some((surge, from)) = question.scenario.surge.zip(paused_at.or(scaled.hpa.replicas(question))) {
        explanation.surge = Some(surge.play(&mut Stopped("the pause"), from, &(question.footprint)()));
    }
}

fn describe_window(
    scaled: &ScaledObject,
    hpa: Option<&HpaController>,
    trigger: &Trigger,
    window: &CronWindow,
) -> String {
    let (times, asked) = (window.times(), or_unknown(window.replicas));
    let reading = scaled.window_reading(trigger, window);
    let outcome = hpa.zip(reading).and_then(|(hpa, reading)| scaled.window_outcome(hpa, trigger, reading));
    let (Some(reading), Some(outcome)) = (reading, outcome) else {
        return match scaled.modifiers.has_formula() {
            true => {
                format!("Gives the formula the value {asked} {times}. The replicas that follow are not worked out.")
            }
            false => format!("Asks for {asked} replicas {times}."),
        };
    };
    let (count, holds) = match outcome {
        WindowOutcome::Climbs(course) => (course.end().replicas, course.last_holds),
        WindowOutcome::Sleeps(count) => (count, Vec::new()),
    };
    let has_others = scaled.triggers.len() > 1;
    let holds: Vec<&str> = holds.iter().map(|hold| hold.text.as_str()).collect();
    let cause = if holds.is_empty() { String::new() } else { format!(", because of {}", listed(&holds, "and")) };
    if scaled.modifiers.has_formula() {
        let (others, result) = (if has_others { " with the other triggers at 0" } else { "" }, decimal(reading));
        return format!("Holds {} {times}{cause}: the formula then gives {result}{others}.", so_many(count, "replica"));
    }
    let is_at_maximum = hpa.is_some_and(|hpa| count == hpa.max);
    let held =
        format!("Holds {}{}", if has_others && !is_at_maximum { "at least " } else { "" }, so_many(count, "replica"));
    match window.replicas == Some(count) {
        true => format!("{held} {times}."),
        false => format!("{held} {times}. That is not the {asked} that it asks for{cause}."),
    }
}

fn describe_sleep(scaled: &ScaledObject, signals: &[Signal], explanation: &mut Explanation) {
    let count = match scaled.sleep() {
        Sleep::Never => return,
        Sleep::Prevented { count, annotation } => {
            return explanation.say(format!("Never drops to {count}, because of the annotation {annotation}."));
        }
        Sleep::At(count) => count,
    };
    let quiet = signals.iter().filter_map(|Signal { metric, activation }| match activation {
        Activation::Above(0.0) => Some(format!("{} is 0", metric.source)),
        Activation::Above(least) => Some(format!("the total of {} is {} or less", metric.source, decimal(*least))),
        Activation::AtLeast(least) => Some(format!("the total of {} is below {}", metric.source, decimal(*least))),
        Activation::Unknown => Some(format!("{} is not active", metric.source)),
        Activation::Never => None,
    });
    let mut quiet: Vec<String> = quiet.collect();
    if !scaled.modifiers.has_formula() && scaled.triggers.iter().any(|trigger| trigger.cron.is_some()) {
        quiet.push("no cron window is open".into());
    }
    let quiet =
        if (1..=MAX_LISTED).contains(&quiet.len()) { listed(&quiet, "and") } else { "no trigger is active".into() };
    let [cooldown, polling] =
        [scaled.cooldown_seconds, scaled.polling_seconds].map(|it| or_unknown(it.value.map(span)));
    explanation.say(format!("Sleeps at {} after {cooldown} in which {quiet}.", so_many(count, "replica")));
    if let Some(seconds) = scaled.initial_cooldown_seconds.filter(|seconds| *seconds > 0) {
        explanation.say(format!("If it was never active, it waits {} from its creation instead.", span(seconds)));
    }
    explanation.say(if count > 0 {
        format!("The HPA does not stand aside at {count}, so the count goes back and forth while it sleeps.")
    } else if scaled.switches.paused_directions.contains(&Direction::Up) {
        format!("Never wakes, because of the annotation {PAUSED_SCALE_OUT}.")
    } else {
        let first = or_unknown(scaled.hpa.min.value.map(|min| so_many(min, "replica")));
        format!("Checks every {polling} whether to wake, and then starts with {first}.")
    });
}

/// For the first metric whose target is known. The others are taken to be quiet.
fn what_if(controller: &HpaController, signals: &[Signal], sleep: Sleep, from: i64) -> Option<Table> {
    let (Signal { metric, activation }, gauge) = signals.iter().find_map(|it| Some((it, Gauge::of(&it.metric)?)))?;
    let asleep = match (sleep, *activation) {
        (Sleep::At(count), Activation::Above(least)) if least >= 0.0 => Some((least, count)),
        (Sleep::At(count), Activation::AtLeast(_)) => Some((0.0, count)),
        _ => None,
    };
    // The loads must get past the activation, or the table would show nothing but sleep.
    let usual = gauge.reading(from as f64, from).max(asleep.map_or(0.0, |(least, _)| 2.0 * least));
    let readings = WHAT_IF_FACTORS.into_iter().map(|factor| factor * usual);
    let awake = readings.filter(|reading| asleep.is_none() || activation.is_active(*reading) == Some(true));
    let awake = awake.map(|reading| (reading, controller.heads_for(gauge, reading, from)));
    Some(hpa_account::table(metric, gauge, from, &asleep.into_iter().chain(awake).collect::<Vec<_>>()))
}

fn play(scaled: &ScaledObject, hpa: &HpaController, surge: Surge, question: &Question, explanation: &mut Explanation) {
    let usual = hpa.start(surge.origin(scaled.hpa.replicas(question), hpa.max));
    let from = hpa.bounded(scaled.awake_from(usual));
    let metrics: Vec<Metric> = scaled.signals().iter().map(|signal| signal.metric).collect();
    let windows = scaled.triggers.iter().filter(|trigger| trigger.cron.is_some()).count();
    if windows > 0 && windows == scaled.triggers.len() {
        explanation.surge_obstacle = Some("it follows the clock, and no load");
        return;
    }
    if scaled.hpa.replicas(question) == Some(0) && scaled.switches.paused_directions.contains(&Direction::Up) {
        explanation.surge = Some(surge.play(&mut Stopped("the pause of scaling up"), 0, &(question.footprint)()));
        return;
    }
    let loads = hpa_account::loads(&metrics, surge.pods_worth(from));
    if loads.is_empty() {
        return;
    }
    let bedtime = if scaled.is_quiet(surge.pods_worth(from), from) { scaled.bedtime() } else { None };
    let mut timeline = surge.play(&mut KedaRun { hpa: hpa.run(from, loads), bedtime }, from, &(question.footprint)());
    if bedtime.is_some() {
        timeline.summary.insert(1, "No trigger is active at that load, so KEDA puts the workload to sleep.".into());
    }
    if from != usual {
        timeline.assumptions.push("Under a lower load no trigger is active, and the workload is asleep.".into());
    }
    hpa_account::add_assumptions(&metrics, &mut timeline);
    if scaled.modifiers.has_formula() {
        timeline.assumptions.push("The load here is the formula's result.".into());
    } else if windows > 0 {
        timeline.assumptions.push("This is outside the cron windows.".into());
    }
    explanation.surge = Some(timeline);
}
