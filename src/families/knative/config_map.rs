//! The `config-autoscaler` ConfigMap.

use super::{
    class::{HPA_CLASS, KPA_CLASS, unserved_class},
    syntax::{REPLICAS, Syntax, UNLIMITED, WINDOW},
};
use crate::{
    document::Field,
    families::{
        bounds::{Effective, min_above_max},
        reader::{Given, Reader, out_of_range, unknown_field},
    },
    model::{finding::Finding, object::Object, view::Content},
    values::{Duration, Labels, text},
};

const CLASS_KEY: &str = "pod-autoscaler-class";
const FOREVER: Duration = Duration { nanos: i64::MAX };
/// Knative aims at no less load a pod than this.
pub const MIN_TARGET: f64 = 0.01;

pub struct ConfigKey {
    pub name: &'static str,
    default: f64,
    syntax: Syntax,
}

macro_rules! keys {
    ($($constant:ident: $name:literal = $default:literal, $syntax:expr;)+) => {
        $(pub const $constant: ConfigKey = ConfigKey { name: $name, default: $default, syntax: $syntax };)+
        const KEYS: &[ConfigKey] = &[$($constant),+];
    };
}

keys! {
    CONCURRENCY_TARGET: "container-concurrency-target-default" = 100.0, Syntax::Float(-UNLIMITED, UNLIMITED);
    CONCURRENCY_PERCENTAGE: "container-concurrency-target-percentage" = 70.0, Syntax::FloatAbove(0.0, 100.0);
    RPS_TARGET: "requests-per-second-target-default" = 200.0, Syntax::Float(MIN_TARGET, UNLIMITED);
    BURST_CAPACITY: "target-burst-capacity" = 211.0, Syntax::Capacity;
    ACTIVATOR_CAPACITY: "activator-capacity" = 100.0, Syntax::Float(1.0, UNLIMITED);
    STABLE_WINDOW: "stable-window" = 60.0, WINDOW;
    PANIC_WINDOW: "panic-window-percentage" = 10.0, Syntax::Float(1.0, 100.0);
    PANIC_THRESHOLD: "panic-threshold-percentage" = 200.0, Syntax::Float(-UNLIMITED, UNLIMITED);
    MAX_SCALE_UP_RATE: "max-scale-up-rate" = 1000.0, Syntax::FloatAbove(1.0, UNLIMITED);
    MAX_SCALE_DOWN_RATE: "max-scale-down-rate" = 2.0, Syntax::FloatAbove(1.0, UNLIMITED);
    SCALE_TO_ZERO: "enable-scale-to-zero" = 1.0, Syntax::Boolean;
    ALLOW_ZERO_INITIAL_SCALE: "allow-zero-initial-scale" = 0.0, Syntax::Boolean;
    GRACE_PERIOD: "scale-to-zero-grace-period" = 30.0, Syntax::Span(Duration { nanos: 1 }, FOREVER);
    RETENTION_PERIOD: "scale-to-zero-pod-retention-period" = 0.0, Syntax::Span(Duration::ZERO, FOREVER);
    SCALE_DOWN_DELAY: "scale-down-delay" = 0.0, Syntax::WholeSeconds(0, i32::MAX);
    INITIAL_SCALE: "initial-scale" = 1.0, REPLICAS;
    MIN_SCALE: "min-scale" = 0.0, REPLICAS;
    MAX_SCALE: "max-scale" = 0.0, REPLICAS;
    MAX_SCALE_LIMIT: "max-scale-limit" = 0.0, REPLICAS;
}

/// The cluster's settings, or Knative's defaults while the ConfigMap is unseen.
pub struct ConfigMap(pub Option<Labels>);

impl ConfigMap {
    pub fn is_seen(&self) -> bool {
        self.0.is_some()
    }

    pub fn get(&self, key: ConfigKey) -> f64 {
        self.0.as_ref().and_then(|data| data.get(key.name)?.parse().ok()).unwrap_or(key.default)
    }

    pub fn class(&self) -> Option<&str> {
        self.0.as_ref()?.get(CLASS_KEY)
    }

    /// A percentage of 1 or less is already the fraction.
    pub fn concurrency_fraction(&self) -> f64 {
        let percentage = self.get(CONCURRENCY_PERCENTAGE);
        if percentage <= 1.0 { percentage } else { percentage / 100.0 }
    }
}

pub fn key_names() -> impl Iterator<Item = &'static str> {
    KEYS.iter().map(|key| key.name).chain([CLASS_KEY])
}

/// Keeps each value as a plain number. Knative drops the whole map for one bad value, and so do we.
pub fn read(object: &Object, reader: &mut Reader) -> Content {
    let data = reader.map(object.root.get("data"));
    let (mut values, mut is_readable) = (Vec::new(), true);
    for (name, field) in data.entries() {
        let value = match KEYS.iter().find(|key| key.name == name) {
            Some(key) => {
                reader.text(field).then(|text| key.syntax.read(field, text, reader).map(|value| value.to_string()))
            }
            None if name == CLASS_KEY => reader.text(field).map(|text| text.trim().into()),
            None => {
                if text::nearest(name, key_names()).is_some() {
                    reader.add(unknown_field(field, &key_names().collect::<Vec<_>>(), &reader.findings));
                }
                Given::Absent
            }
        };
        is_readable &= value != Given::Unknown;
        values.extend(value.known().map(|value| (name, value)));
    }
    let class = data.get(CLASS_KEY);
    if let Some(name) = class.text().map(str::trim).filter(|name| ![KPA_CLASS, HPA_CLASS].contains(name)) {
        reader.findings.extend(unserved_class(class, name));
    }
    if !is_readable {
        return Content::Opaque;
    }
    let settings: Labels = values.iter().map(|(name, value)| (*name, value.as_str())).collect();
    let contradictions = contradictions(&ConfigMap(Some(settings.clone())), data);
    let content = if contradictions.is_empty() { Content::Settings(settings) } else { Content::Opaque };
    reader.findings.extend(contradictions);
    content
}

fn contradictions(config: &ConfigMap, data: Field) -> Vec<Finding> {
    let mut findings = Vec::new();
    if config.get(CONCURRENCY_TARGET) * config.concurrency_fraction() < MIN_TARGET {
        findings.push(out_of_range(
            data.get(CONCURRENCY_TARGET.name),
            "at least 0.01 once the target percentage is applied",
        ));
    }
    if config.get(INITIAL_SCALE) == 0.0 && config.get(ALLOW_ZERO_INITIAL_SCALE) == 0.0 {
        findings
            .push(out_of_range(data.get(INITIAL_SCALE.name), "at least 1, unless allow-zero-initial-scale is true"));
    }
    let bound = |key: ConfigKey| Effective::written(data.get(key.name), Some(config.get(key)));
    let (max, ceiling) = (config.get(MAX_SCALE), config.get(MAX_SCALE_LIMIT));
    if max != 0.0 {
        findings.extend(min_above_max(bound(MIN_SCALE), bound(MAX_SCALE), data.get(MIN_SCALE.name)));
    }
    if ceiling > 0.0 && (max == 0.0 || max > ceiling) {
        findings.push(out_of_range(data.get(MAX_SCALE.name), &format!("1 to {ceiling}, the max-scale-limit")));
    }
    findings
}
