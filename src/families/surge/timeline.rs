//! The answer to `explain --surge`: how long it takes, what holds it back, and what it costs.

use serde::Serialize;

use super::{Cause, Controller, Course, Delays, Hold, Step, Surge, Unit};
use crate::{
    families::{
        explanation::{amount, decimal, denoised, so_many, span},
        reader::MAX_INT32,
    },
    model::footprint::Footprint,
    values::{Quantity, text::listed},
};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub summary: Vec<String>,
    pub from: i64,
    /// The replicas that meet the new load.
    pub needed: i64,
    pub steps: Vec<Step>,
    /// `None` if it never gets there.
    seconds_to_capacity: Option<i64>,
    held_back_by: Vec<Hold>,
    peak: Peak,
    /// What the figures rest on, as sentences.
    pub assumptions: Vec<String>,
}

/// The most pods that exist at one time, and what they request together.
#[derive(Debug, Serialize)]
struct Peak {
    pods: i64,
    cpu: Option<Quantity>,
    memory: Option<Quantity>,
}

impl Surge {
    /// How many pods the new load would keep exactly at their target.
    pub fn pods_worth(self, from: i64) -> f64 {
        denoised(self.factor * from as f64)
    }

    /// The count to start from. Without the workload's own, the way down starts at the maximum, since there is none
    /// from the minimum.
    pub fn origin(self, replicas: Option<i64>, max: i64) -> Option<i64> {
        replicas.or((self.factor < 1.0 && max < MAX_INT32).then_some(max))
    }

    pub fn play(self, controller: &mut dyn Controller, from: i64, footprint: &Footprint) -> Timeline {
        let (unit, pods_each) = (controller.unit(), footprint.pods_each.unwrap_or(1));
        let room = footprint.room.as_ref().map(|room| room.pods / pods_each);
        let delays = Delays { startup_seconds: self.startup_seconds, room };
        let course = Course::play(controller, from, delays);
        let needed = unit.standing() + self.pods_worth(from - unit.standing()).ceil() as i64;
        let admitted = |step: &Step| delays.admitted(step.replicas, from);
        let seconds_to_capacity = match needed.cmp(&from) {
            std::cmp::Ordering::Equal => Some(0),
            std::cmp::Ordering::Less => course.steps.iter().find(|it| it.replicas <= needed).map(|it| it.seconds),
            std::cmp::Ordering::Greater => {
                course.steps.iter().find(|it| admitted(it) >= needed).map(|it| it.seconds + self.startup_seconds)
            }
        };
        let most = course.steps.iter().map(admitted).fold(from, i64::max);
        let pods = most.saturating_mul(pods_each);
        let total = |each: Option<Quantity>| each.map(|each| each.saturating_mul(pods));

        let mut held_back_by = course.holds.clone();
        if let Some(room) = &footprint.room
            && course.steps.iter().any(|step| step.replicas > most)
        {
            let text = format!("{}, which has room for {}", room.quota, so_many(room.pods, "pod"));
            held_back_by.push(Hold::new(Cause::Quota, text));
        }
        if self.startup_seconds > 0 && most > from {
            let text = format!("the {} that a pod takes to start", span(self.startup_seconds));
            held_back_by.push(Hold::new(Cause::Startup, text));
        }
        let mut timeline = Timeline {
            summary: Vec::new(),
            from,
            needed,
            steps: course.steps.clone(),
            seconds_to_capacity,
            held_back_by,
            peak: Peak { pods, cpu: total(footprint.cpu), memory: total(footprint.memory) },
            assumptions: self.assumptions(from, needed),
        };
        if unit == Unit::Replica {
            timeline.assumptions.extend(describe_start(from, footprint.replicas));
        }
        timeline.summary =
            vec![timeline.outcome(self, &course, delays, unit), timeline.obstacles(), timeline.peak.cost()];
        timeline
    }

    fn assumptions(self, from: i64, needed: i64) -> Vec<String> {
        let mut assumptions = vec!["Times count from the first moment that the autoscaler sees the new load.".into()];
        if self.startup_seconds == 0 && needed > from {
            assumptions.push("New pods count as ready at once; --startup sets how long they take.".into());
        }
        assumptions
    }
}

fn describe_start(from: i64, replicas: Option<i64>) -> Option<String> {
    let start = format!("This starts from {}", so_many(from, "replica"));
    match replicas {
        None => Some(format!("{start}, since the workload's own count is not given.")),
        Some(count) if count != from => Some(format!("{start}, although the workload has {count}.")),
        Some(_) => None,
    }
}

impl Unit {
    fn noun(self) -> &'static str {
        if self == Self::Replica { "replica" } else { "job" }
    }

    fn standing(self) -> i64 {
        if let Self::Job { standing } = self { standing } else { 0 }
    }
}

impl Timeline {
    fn outcome(&self, surge: Surge, course: &Course, delays: Delays, unit: Unit) -> String {
        let &Self { from, needed, .. } = self;
        let (load, start) = (format!("At {} times the load", decimal(surge.factor)), so_many(from, unit.noun()));
        let need = match needed.cmp(&from) {
            _ if from == 0 => return format!("{load}, the workload stays at 0 replicas."),
            std::cmp::Ordering::Equal => format!("{load}, it still needs {start}"),
            std::cmp::Ordering::Less => format!("{load}, {start} could become {needed}"),
            std::cmp::Ordering::Greater => format!("{load}, {start} must become {needed}"),
        };
        let end = delays.admitted(course.end().replicas, from);
        let last_rise = course.steps.iter().rev().take_while(|step| delays.admitted(step.replicas, from) == end).last();
        let startup = if end > from { surge.startup_seconds } else { 0 };
        let when = match last_rise.map_or(0, |step| step.seconds) + startup {
            0 => String::new(),
            seconds => format!(" after {}", span(seconds)),
        };
        let rest = if end == needed { String::new() } else { format!(" It ends at {end}{when}.") };
        match self.seconds_to_capacity {
            _ if !course.has_settled => format!("{need}. After a day it is at {end}, and not yet at rest."),
            Some(_) if needed == from => format!("{need}.{rest}"),
            Some(0) => format!("{need}, and that happens at once.{rest}"),
            Some(seconds) => format!("{need}, and that takes {}.{rest}", span(seconds)),
            None if end == from => format!("{need}, but it stays at {from}."),
            None => format!("{need}, but it stops at {end}{when}."),
        }
    }

    fn obstacles(&self) -> String {
        let texts: Vec<&str> = self.held_back_by.iter().map(|hold| hold.text.as_str()).collect();
        match &texts[..] {
            [] => "Nothing holds it back.".into(),
            [first, rest @ ..] => {
                let rest: Vec<String> = rest.iter().map(|text| format!(", and by {text}")).collect();
                format!("Held back by {first}{}.", rest.concat())
            }
        }
    }
}

impl Peak {
    fn cost(&self) -> String {
        let part = |resource, total: Option<Quantity>| match total {
            None => format!("an unknown amount of {resource}"),
            Some(total) if total == Quantity::ZERO => format!("no {resource}"),
            Some(total) if resource == "cpu" => format!("{} cpu", amount(resource, total.approximate())),
            Some(total) => format!("{} of {resource}", amount(resource, total.approximate())),
        };
        let pods = so_many(self.pods, "pod");
        if self.cpu.is_none() && self.memory.is_none() {
            return format!("The peak is {pods}, whose requests are not known.");
        }
        format!(
            "The peak is {pods}, requesting {}.",
            listed(&[part("cpu", self.cpu), part("memory", self.memory)], "and")
        )
    }
}
