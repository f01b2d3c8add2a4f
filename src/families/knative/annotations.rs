//! The `autoscaling.knative.dev/` annotations, parsed once for the rules and for what is derived from them.

use super::{
    class::Class,
    config_map::{self, MIN_TARGET},
    syntax::{REPLICAS, Syntax, UNLIMITED},
};
use crate::{
    document::Field,
    families::{
        common_rules::{CONTRADICTORY_FIELDS, UNKNOWN_ANNOTATION},
        reader::{Given, MAX_INT32, Reader},
    },
    model::finding::{Doubt, Finding, Findings},
    values::{
        Duration,
        text::{self, quoted},
    },
};

pub const DOMAIN: &str = "autoscaling.knative.dev";

pub struct AnnotationKey {
    name: &'static str,
    old_spelling: Option<&'static str>,
    /// `None` for free text.
    syntax: Option<Syntax>,
    pub read_by: ReadBy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReadBy {
    BothClasses,
    Kpa,
    KedaExtension,
}

macro_rules! annotation_keys {
    ($($constant:ident: $name:literal $(or $old:literal)? $(as $syntax:expr)?, $read_by:ident;)+) => {
        $(pub static $constant: AnnotationKey = AnnotationKey {
            name: $name,
            old_spelling: annotation_keys!(@optional $($old)?),
            syntax: annotation_keys!(@optional $($syntax)?),
            read_by: ReadBy::$read_by,
        };)+
        static KEYS: &[&AnnotationKey] = &[$(&$constant),+];
    };
    (@optional) => { None };
    (@optional $value:expr) => { Some($value) };
}

annotation_keys! {
    CLASS: "class", BothClasses;
    METRIC: "metric", BothClasses;
    TARGET: "target" as Syntax::Float(MIN_TARGET, UNLIMITED), BothClasses;
    MIN_SCALE: "min-scale" or "minScale" as REPLICAS, BothClasses;
    MAX_SCALE: "max-scale" or "maxScale" as REPLICAS, BothClasses;
    INITIAL_SCALE: "initial-scale" or "initialScale" as Syntax::Count(0, i64::MAX), BothClasses;
    WINDOW: "window" as super::syntax::WINDOW, BothClasses;

    ACTIVATION_SCALE: "activation-scale" as Syntax::Count(2, MAX_INT32), Kpa;
    UTILIZATION: "target-utilization-percentage" or "targetUtilizationPercentage" as Syntax::Float(1.0, 100.0), Kpa;
    BURST_CAPACITY: "target-burst-capacity" or "targetBurstCapacity" as Syntax::Capacity, Kpa;
    PANIC_WINDOW: "panic-window-percentage" or "panicWindowPercentage" as Syntax::Float(1.0, 100.0), Kpa;
    PANIC_THRESHOLD: "panic-threshold-percentage" or "panicThresholdPercentage" as Syntax::Float(110.0, 1000.0), Kpa;
    SCALE_DOWN_DELAY: "scale-down-delay" or "scaleDownDelay" as Syntax::WholeSeconds(0, 3600), Kpa;
    RETENTION_PERIOD: "scale-to-zero-pod-retention-period" or "scaleToZeroPodRetentionPeriod"
        as Syntax::Span(Duration::ZERO, Duration::seconds(3600)), Kpa;
    ALGORITHM: "metric-aggregation-algorithm" or "metricAggregationAlgorithm", Kpa;

    AUTO_CREATE: "scaled-object-auto-create", KedaExtension;
    OVERRIDE: "scaled-object-override", KedaExtension;
    PROMETHEUS_ADDRESS: "prometheus-address", KedaExtension;
    PROMETHEUS_QUERY: "prometheus-query", KedaExtension;
    METRIC_TYPE: "metric-type", KedaExtension;
    TRIGGER_NAME: "trigger-prometheus-name", KedaExtension;
    AUTHENTICATION_NAME: "trigger-prometheus-auth-name", KedaExtension;
    AUTHENTICATION_KIND: "trigger-prometheus-auth-kind", KedaExtension;
    AUTHENTICATION_MODES: "trigger-prometheus-auth-modes", KedaExtension;
    EXTRA_TRIGGERS: "extra-prometheus-triggers", KedaExtension;
    SCALING_MODIFIERS: "scaling-modifiers", KedaExtension;
    SCALE_UP_RULES: "hpa-scale-up-rules", KedaExtension;
    SCALE_DOWN_RULES: "hpa-scale-down-rules", KedaExtension;
}

/// Slips that are too far from the right name for a distance to find.
const KNOWN_SLIPS: [(&str, &str); 8] = [
    ("scalemin", "min-scale"),
    ("scalemax", "max-scale"),
    ("scaleinit", "initial-scale"),
    ("scaletarget", "target"),
    ("minreplicas", "min-scale"),
    ("maxreplicas", "max-scale"),
    ("stablewindow", "window"),
    ("podautoscalerclass", "class"),
];

#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    pub key: &'static AnnotationKey,
    /// The annotation or, if it is absent, the map where it would stand.
    pub field: Field<'a>,
    pub text: Given<&'a str>,
    pub number: Given<f64>,
}

pub struct Annotations<'a> {
    map: Field<'a>,
    written: Vec<Annotation<'a>>,
    /// The keys under our domain that Knative does not read.
    strangers: Vec<(&'a str, Field<'a>)>,
}

impl<'a> Annotations<'a> {
    pub fn read(map: Field<'a>, reader: &mut Reader) -> Self {
        let mut annotations = Self { map, written: Vec::new(), strangers: Vec::new() };
        let mut old_spellings = Vec::new();
        for (full_key, field) in reader.map(map).entries().filter(|(_, field)| field.is_written()) {
            let Some(name) = full_key.strip_prefix(DOMAIN).and_then(|rest| rest.strip_prefix('/')) else {
                reader.findings.extend(foreign_domain(full_key, field));
                continue;
            };
            let text = reader.text(field);
            match find_key(name) {
                Some(key) if key.name == name => annotations.add(key, field, text, reader),
                Some(key) => old_spellings.push((key, field, text)),
                None => annotations.strangers.push((name, field)),
            }
        }
        // Beside the current spelling, Knative neither reads nor validates the old one.
        for (key, field, text) in old_spellings {
            match (annotations.get(key).text, text) {
                (Given::Absent, _) => annotations.add(key, field, text, reader),
                (Given::Known(wins), Given::Known(loses)) if wins != loses => {
                    let message =
                        format!("{} is ignored, because {} is also set, to {}", quoted(loses), key.name, quoted(wins));
                    reader.add(
                        Finding::new(&CONTRADICTORY_FIELDS, field, message, "keep one spelling")
                            .with_doubt(Doubt::Tolerated),
                    );
                }
                _ => {}
            }
        }
        annotations
    }

    fn add(&mut self, key: &'static AnnotationKey, field: Field<'a>, text: Given<&'a str>, reader: &mut Reader) {
        let number = text.then(|text| key.syntax?.read(field, text, reader));
        self.written.push(Annotation { key, field, text, number });
    }

    pub fn get(&self, key: &'static AnnotationKey) -> Annotation<'a> {
        let written = self.written.iter().find(|annotation| std::ptr::eq(annotation.key, key));
        written.copied().unwrap_or(Annotation { key, field: self.map, text: Given::Absent, number: Given::Absent })
    }

    pub fn number(&self, key: &'static AnnotationKey) -> Given<f64> {
        self.get(key).number
    }

    pub fn has(&self, key: &'static AnnotationKey) -> bool {
        !self.get(key).text.is_absent()
    }

    pub fn read_only_by(&self, read_by: ReadBy) -> impl Iterator<Item = &Annotation<'a>> {
        self.written.iter().filter(move |annotation| annotation.key.read_by == read_by)
    }

    pub fn check_strangers(&self, class: Class, findings: &mut Findings) {
        for &(name, field) in &self.strangers {
            let is_config_key = config_map::key_names().any(|key| key == name);
            let meant = known_slip(name).or_else(|| match class {
                _ if is_config_key => None,
                Class::Other => text::nearest(name, KEYS.iter().map(|key| key.name)),
                _ => findings.suggest(name, KEYS.iter().map(|key| key.name)),
            });
            // A third party's class may read keys of its own, so under one only near misses are reported.
            if class != Class::Other || meant.is_some() || is_config_key {
                let help = if is_config_key { "set it in the config-autoscaler ConfigMap" } else { "remove it" };
                let finding = Finding::new(
                    &UNKNOWN_ANNOTATION,
                    field,
                    "Knative does not know this annotation, so it has no effect",
                    help,
                );
                findings.add(finding.meaning_key(meant.map(|meant| format!("{DOMAIN}/{meant}"))));
            }
        }
    }
}

/// The finding for one of our names under a domain that is almost ours.
pub fn foreign_domain(full_key: &str, field: Field) -> Option<Finding> {
    let (domain, name) = full_key.split_once('/')?;
    find_key(name)?;
    let is_near =
        domain.contains("knative") || (domain.len() + 4 >= DOMAIN.len() && text::nearest(domain, [DOMAIN]).is_some());
    is_near.then(|| {
        let message = format!("Knative does not read {} with this prefix, so it has no effect", quoted(name));
        Finding::new(&UNKNOWN_ANNOTATION, field, message, "").meaning_key(Some(format!("{DOMAIN}/{name}")))
    })
}

fn find_key(name: &str) -> Option<&'static AnnotationKey> {
    KEYS.iter().copied().find(|key| key.name == name || key.old_spelling == Some(name))
}

fn known_slip(name: &str) -> Option<&'static str> {
    let bare = name.replace('-', "");
    KNOWN_SLIPS.iter().find(|(slip, _)| slip.eq_ignore_ascii_case(&bare)).map(|(_, meant)| *meant)
}
