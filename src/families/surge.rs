//! Plays a change of load against the model of a controller, one decision at a time.

mod timeline;

use std::collections::VecDeque;

use serde::Serialize;
pub use timeline::Timeline;

/// A count that still moves after a day is left there.
const HORIZON_SECONDS: i64 = 24 * 3600;

/// `explain --surge` with `--startup`.
#[derive(Clone, Copy)]
pub struct Surge {
    /// The new load, as a multiple of what the replicas exactly meet.
    pub factor: f64,
    pub startup_seconds: i64,
}

/// A workload's pods at one moment.
#[derive(Clone, Copy)]
pub struct Fleet {
    /// The count that was asked for.
    pub replicas: i64,
    /// Fewer, if a quota refuses some.
    pub existing: i64,
    pub ready: i64,
}

/// A controller's model, with the load that it sees from second 0 and what it remembers.
pub trait Controller {
    /// When it decides next.
    fn next_decision(&self, after_seconds: i64) -> i64;

    /// If it has left the count alone for so long, it always will.
    fn patience_seconds(&self) -> i64;

    fn decide(&mut self, seconds: i64, fleet: Fleet) -> Decision;

    fn unit(&self) -> Unit {
        Unit::Replica
    }
}

/// What a controller counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Replica,
    /// The standing ones run beside those that the load asks for.
    Job {
        standing: i64,
    },
}

pub struct Decision {
    pub replicas: i64,
    /// Why that is not the count that the load needs.
    pub holds: Vec<Hold>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hold {
    pub cause: Cause,
    /// It completes "held back by ...".
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    Window,
    Policy,
    Tolerance,
    Minimum,
    Maximum,
    Quota,
    Startup,
    Off,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Step {
    pub seconds: i64,
    pub replicas: i64,
}

/// What keeps a pod from serving as soon as it is asked for.
#[derive(Clone, Copy, Default)]
pub struct Delays {
    pub startup_seconds: i64,
    /// The most pods that a quota admits.
    pub room: Option<i64>,
}

/// What a controller did.
pub struct Course {
    pub from: i64,
    /// Each change of the count.
    pub steps: Vec<Step>,
    /// In the order in which they first held.
    pub holds: Vec<Hold>,
    /// Those of the last decision, which keep the count where it ends.
    pub last_holds: Vec<Hold>,
    pub has_settled: bool,
}

/// A controller that does nothing, for this reason.
pub struct Stopped(pub &'static str);

impl Fleet {
    pub fn all_ready(replicas: i64) -> Self {
        Self { replicas, existing: replicas, ready: replicas }
    }
}

impl Hold {
    pub fn new(cause: Cause, text: impl Into<String>) -> Self {
        Self { cause, text: text.into() }
    }

    /// The bound that turned `wanted` into `bounded`, if one did.
    pub fn of_bounds(wanted: i64, bounded: i64) -> Option<Self> {
        let (cause, name) = if bounded < wanted { (Cause::Maximum, "maximum") } else { (Cause::Minimum, "minimum") };
        (bounded != wanted).then(|| Self::new(cause, format!("the {name} of {bounded}")))
    }
}

impl Course {
    pub fn play(controller: &mut dyn Controller, from: i64, delays: Delays) -> Self {
        let mut course =
            Self { from, steps: Vec::new(), holds: Vec::new(), last_holds: Vec::new(), has_settled: false };
        let mut fleet = Fleet::all_ready(from);
        // When the pods up to a count will be ready.
        let mut starting = VecDeque::<Step>::new();
        let patience = controller.patience_seconds() + delays.startup_seconds;
        let mut seconds = 0;
        while seconds <= HORIZON_SECONDS && !course.has_settled {
            while let Some(started) = starting.pop_front_if(|step| step.seconds <= seconds) {
                fleet.ready = started.replicas;
            }
            let Decision { replicas, holds } = controller.decide(seconds, fleet);
            for hold in &holds {
                if !course.holds.contains(hold) {
                    course.holds.push(hold.clone());
                }
            }
            course.last_holds = holds;
            if replicas != fleet.replicas {
                course.steps.push(Step { seconds, replicas });
                let existing = delays.admitted(replicas, from);
                // Pods that are not ready yet are the first to go.
                starting.iter_mut().for_each(|step| step.replicas = step.replicas.min(existing));
                starting.push_back(Step { seconds: seconds + delays.startup_seconds, replicas: existing });
                fleet = Fleet { replicas, existing, ready: fleet.ready.min(existing) };
            }
            // The load stays as it is, so nothing wakes a workload again.
            course.has_settled = replicas == 0 || seconds - course.end().seconds > patience;
            seconds = controller.next_decision(seconds);
        }
        course
    }

    /// The last change, or the start.
    pub fn end(&self) -> Step {
        self.steps.last().copied().unwrap_or(Step { seconds: 0, replicas: self.from })
    }
}

impl Delays {
    /// A quota refuses new pods, and leaves those that ran at the start.
    fn admitted(self, replicas: i64, from: i64) -> i64 {
        self.room.map_or(replicas, |room| replicas.min(room.max(from)))
    }
}

impl Controller for Stopped {
    fn next_decision(&self, after_seconds: i64) -> i64 {
        after_seconds + 1
    }

    fn patience_seconds(&self) -> i64 {
        0
    }

    fn decide(&mut self, _: i64, fleet: Fleet) -> Decision {
        Decision { replicas: fleet.replicas, holds: vec![Hold::new(Cause::Off, self.0)] }
    }
}
