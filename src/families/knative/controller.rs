//! How Knative's own autoscaler, the kpa class, moves the count.
//!
//! It follows `pkg/autoscaler/scaling/autoscaler.go`, `pkg/autoscaler/aggregation/bucketing.go` and
//! `pkg/reconciler/autoscaling/kpa` of Knative Serving 1.23, which were read and not run.

use std::collections::VecDeque;

use super::{
    annotations, config_map,
    decider::{Decider, TICK_SECONDS},
    revision::Revision,
};
use crate::families::{
    explanation::{decimal, denoised, span},
    hpa::HpaSpec,
    reader::MAX_INT32,
    surge::{Cause, Controller, Decision, Fleet, Hold},
};

/// A Decider with the settings that Knative applies around it.
pub struct Kpa<'a> {
    pub decider: &'a Decider<'a>,
    pub min: i64,
    pub max: i64,
    pub panic_window_seconds: i64,
    /// How long the last pods stay once none is wanted.
    retention_seconds: i64,
    /// How long the activator must have taken the requests before the last pods go.
    grace_seconds: i64,
    weighs_recent_load: bool,
}

/// The autoscaler at work, after the load has changed once. Loads count in pods' worth.
pub struct KpaRun<'k> {
    kpa: &'k Kpa<'k>,
    old_load: f64,
    new_load: f64,
    panic: Option<Panic>,
    /// What recent ticks wanted, by their time. Only those are kept that no later one has matched.
    wishes: VecDeque<(i64, i64)>,
    unwanted_since: Option<i64>,
    /// Since when requests go through the activator.
    proxied_since: Option<i64>,
}

struct Panic {
    last_burst_seconds: i64,
    most_pods: i64,
}

impl<'a> Kpa<'a> {
    pub fn new(decider: &'a Decider<'a>, revision: &Revision, spec: &HpaSpec) -> Option<Self> {
        let panic_percentage = revision.setting(&annotations::PANIC_WINDOW, config_map::PANIC_WINDOW)?;
        let retention = revision.setting(&annotations::RETENTION_PERIOD, config_map::RETENTION_PERIOD)?;
        let retention = if decider.reachable { retention } else { 0.0 };
        let algorithm = revision.annotations.get(&annotations::ALGORITHM).text.or("")?;
        let figures = [decider.total_value, decider.target_value, decider.panic_threshold, panic_percentage];
        figures.iter().all(|figure| figure.is_finite()).then_some(Self {
            decider,
            min: spec.min.value?,
            max: spec.max.value?,
            panic_window_seconds: (decider.stable_window_seconds as f64 * panic_percentage / 100.0).round().max(1.0)
                as i64,
            retention_seconds: retention.ceil() as i64,
            grace_seconds: revision.config_map.get(config_map::GRACE_PERIOD).ceil() as i64,
            weighs_recent_load: algorithm.starts_with("weighted"),
        })
    }

    /// The minimum is tested first, so it wins over a lower maximum.
    pub fn bounded(&self, count: i64) -> i64 {
        if count < self.min { self.min } else { count.min(self.max) }
    }

    /// Until a Revision has been ready once, its initial scale is a minimum too.
    pub fn first_pods(&self) -> i64 {
        self.decider.initial_scale.max(self.min)
    }

    /// The count to reason from, while there is some load.
    pub fn start(&self, replicas: Option<i64>) -> i64 {
        self.bounded(self.activated(1, replicas.unwrap_or(self.first_pods()))).max(1)
    }

    /// Where a steady load, in total, takes the count.
    pub fn heads_for(&self, load: f64) -> i64 {
        let needed = pods_for(load / self.decider.target_value);
        self.bounded(self.activated(needed, needed))
    }

    /// The total load above which so many pods panic. Knative rounds the wanted pods up before it compares, so this
    /// is less than the threshold times the target.
    pub fn panics_above(&self, ready: i64) -> f64 {
        let wanted = pods_for(self.decider.panic_threshold * ready.max(1) as f64);
        (wanted - 1).max(0) as f64 * self.decider.target_value
    }

    pub fn run(&'a self, from: i64, new_load: f64) -> KpaRun<'a> {
        let wishes = [(-TICK_SECONDS, from)].into();
        let old_load = from as f64;
        let proxied_since = self.lacks_burst_capacity(from, old_load).then_some(-self.grace_seconds);
        KpaRun { kpa: self, old_load, new_load, panic: None, wishes, unwanted_since: None, proxied_since }
    }

    /// If so, the activator stays in the path of requests. With the defaults, that holds for up to seven busy pods.
    fn lacks_burst_capacity(&self, ready: i64, pods_worth: f64) -> bool {
        let Decider { target_burst_capacity: burst, total_value, target_value, .. } = *self.decider;
        burst < 0.0 || (burst > 0.0 && ready as f64 * total_value - pods_worth * target_value < burst)
    }

    fn activated(&self, needed: i64, count: i64) -> i64 {
        if needed > 0 { count.max(self.decider.activation_scale) } else { count }
    }

    fn rate_limited(&self, needed: i64, ready: i64) -> i64 {
        let Decider { max_scale_up_rate, max_scale_down_rate, reachable, .. } = *self.decider;
        let ready = ready.max(1) as f64;
        let fewest = if reachable { (ready / max_scale_down_rate) as i64 } else { 0 };
        needed.max(fewest).min(pods_for(ready * max_scale_up_rate))
    }
}

fn pods_for(pods_worth: f64) -> i64 {
    (denoised(pods_worth).ceil() as i64).clamp(0, MAX_INT32)
}

impl KpaRun<'_> {
    fn needed_over(&self, window_seconds: i64, seconds: i64) -> i64 {
        pods_for(self.average_over(window_seconds, seconds))
    }

    /// The window has one sample for each second.
    fn average_over(&self, window_seconds: i64, seconds: i64) -> f64 {
        let (samples, new_samples) = (window_seconds as f64, (seconds + 1).min(window_seconds) as f64);
        let (old_weight, new_weight) = if self.kpa.weighs_recent_load {
            let kept = 0.0001_f64.powf(1.0 / samples).min(0.8);
            (kept.powf(new_samples) - kept.powf(samples), 1.0 - kept.powf(new_samples))
        } else {
            (1.0 - new_samples / samples, new_samples / samples)
        };
        self.old_load * old_weight + self.new_load * new_weight
    }

    /// What keeps the last pods, if no pod is wanted.
    fn keeps_last_pods(&mut self, seconds: i64, ready: i64, wanted: i64) -> Option<String> {
        let kpa = self.kpa;
        let load = self.average_over(kpa.panic_window_seconds, seconds);
        let is_proxied = wanted == 0 || kpa.lacks_burst_capacity(ready, load);
        self.proxied_since = is_proxied.then(|| self.proxied_since.unwrap_or(seconds));
        if wanted > 0 {
            None
        } else if seconds - *self.unwanted_since.get_or_insert(seconds) < kpa.retention_seconds {
            Some(format!("the pod retention period of {}", span(kpa.retention_seconds)))
        } else {
            let is_in_grace = seconds - self.proxied_since? < kpa.grace_seconds;
            is_in_grace.then(|| format!("the scale-to-zero grace period of {}", span(kpa.grace_seconds)))
        }
    }

    /// In a panic the count follows the short window too, and never falls.
    fn with_panic(&mut self, seconds: i64, ready: i64, stable: i64) -> i64 {
        let (kpa, needed) = (self.kpa, self.needed_over(self.kpa.panic_window_seconds, seconds));
        if needed as f64 / ready.max(1) as f64 >= kpa.decider.panic_threshold {
            self.panic.get_or_insert(Panic { last_burst_seconds: seconds, most_pods: 0 }).last_burst_seconds = seconds;
        }
        self.panic.take_if(|panic| seconds - panic.last_burst_seconds > kpa.decider.stable_window_seconds);
        let Some(panic) = &mut self.panic else { return stable };
        panic.most_pods = panic.most_pods.max(stable).max(kpa.activated(needed, kpa.rate_limited(needed, ready)));
        panic.most_pods
    }

    fn delayed(&mut self, seconds: i64, wanted: i64) -> i64 {
        let delay = if self.kpa.decider.reachable { self.kpa.decider.scale_down_delay_seconds } else { 0 };
        while self.wishes.pop_front_if(|(at, _)| seconds - *at > delay).is_some() {}
        while self.wishes.pop_back_if(|(_, wish)| *wish <= wanted).is_some() {}
        self.wishes.push_back((seconds, wanted));
        self.wishes.front().map_or(wanted, |(_, highest)| *highest)
    }
}

impl Controller for KpaRun<'_> {
    fn next_decision(&self, after_seconds: i64) -> i64 {
        after_seconds + TICK_SECONDS
    }

    fn patience_seconds(&self) -> i64 {
        let Decider { stable_window_seconds, scale_down_delay_seconds, .. } = *self.kpa.decider;
        let last_pod_seconds = self.kpa.retention_seconds.max(self.kpa.grace_seconds);
        2 * stable_window_seconds + scale_down_delay_seconds + last_pod_seconds + TICK_SECONDS
    }

    fn decide(&mut self, seconds: i64, fleet: Fleet) -> Decision {
        let (kpa, decider) = (self.kpa, self.kpa.decider);
        let needed = self.needed_over(decider.stable_window_seconds, seconds);
        let limited = kpa.rate_limited(needed, fleet.ready);
        let stable = kpa.activated(needed, limited);
        let wanted = self.with_panic(seconds, fleet.ready, stable);
        let delayed = self.delayed(seconds, wanted);
        let replicas = kpa.bounded(delayed);

        let mut holds = Vec::from_iter(Hold::of_bounds(delayed, replicas));
        let in_the_end = pods_for(self.new_load);
        let mut hold = |cause, text| holds.push(Hold { cause, text });
        if replicas != kpa.bounded(in_the_end) {
            let (window, name) = match self.panic {
                Some(_) => (kpa.panic_window_seconds, "panic"),
                None => (decider.stable_window_seconds, "stable"),
            };
            let averaged = self.needed_over(window, seconds);
            if averaged != in_the_end {
                hold(Cause::Window, format!("averaging over the {name} window of {}", span(window)));
            }
            match kpa.rate_limited(averaged, fleet.ready).cmp(&averaged) {
                std::cmp::Ordering::Less => {
                    hold(Cause::Policy, format!("the max-scale-up-rate of {}", decimal(decider.max_scale_up_rate)))
                }
                std::cmp::Ordering::Greater => {
                    hold(Cause::Policy, format!("the max-scale-down-rate of {}", decimal(decider.max_scale_down_rate)))
                }
                std::cmp::Ordering::Equal => {}
            }
            if stable > limited.max(in_the_end) {
                hold(Cause::Minimum, format!("the activation scale of {stable}"));
            }
            if delayed > wanted {
                hold(Cause::Window, format!("the scale-down delay of {}", span(decider.scale_down_delay_seconds)));
            }
        }
        if let Some(period) = self.keeps_last_pods(seconds, fleet.ready, replicas) {
            hold(Cause::Window, period);
            return Decision { replicas: fleet.replicas, holds };
        }
        Decision { replicas, holds }
    }
}
