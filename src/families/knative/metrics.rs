//! The rules that compare the metric and its settings with the class.

use indoc::indoc;

use super::{
    annotations::{self, Annotation, ReadBy},
    class::{Class, HPA_CLASS, KPA_CLASS, Scaler},
    config_map,
    revision::Revision,
};
use crate::{
    families::{
        common_rules::INEFFECTIVE_SETTING,
        hpa::{HpaSpec, IMPLAUSIBLE_TARGET},
        names::check_name,
        reader::{Given, unknown_value},
    },
    model::{
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};

pub static METRIC_NOT_IN_CLASS: Rule = Rule {
    id: "metric-not-in-class",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "Knative's `metric` annotation names a metric that the chosen autoscaler class does not have.",
    why: "The kpa class, which is the default, has only `concurrency` and `rps`, and Knative refuses any other. This \
        is a warning if the Service names no class and scalegate cannot see which default `config-autoscaler` sets. \
        The hpa class takes `concurrency`, `rps` and upper-case `CPU` for custom metrics that nothing supplies, which \
        is also a warning.",
    bad: indoc! {"
        kind: Service
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
                autoscaling.knative.dev/metric: cpu
    "},
    good: indoc! {"
        kind: Service
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: hpa.autoscaling.knative.dev
                autoscaling.knative.dev/metric: cpu
    "},
};

pub static METRIC_WITHOUT_TARGET: Rule = Rule {
    id: "metric-without-target",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A Knative Service of the hpa class has a `metric` other than cpu, and no `target`.",
    why: "Knative then writes an HPA without metrics, which scales on cpu at 80%. Its KEDA extension makes no \
        trigger at all.",
    bad: indoc! {"
        kind: Service
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: hpa.autoscaling.knative.dev
                autoscaling.knative.dev/metric: memory
    "},
    good: indoc! {r#"
        kind: Service
        spec:
          template:
            metadata:
              annotations:
                autoscaling.knative.dev/class: hpa.autoscaling.knative.dev
                autoscaling.knative.dev/metric: memory
                autoscaling.knative.dev/target: "400"
    "#},
};

const KPA_METRICS: [&str; 2] = ["concurrency", "rps"];

pub fn check(revision: &Revision, spec: &HpaSpec, findings: &mut Findings) {
    match revision.class {
        Class::Kpa => check_kpa(revision, findings),
        Class::Hpa => {
            spec.check_metrics(findings);
            check_hpa_metric(revision, findings);
            check_unread_by_hpa(revision, findings);
        }
        Class::Other => {}
    }
}

fn check_kpa(revision: &Revision, findings: &mut Findings) {
    let (written, doubt) = (&revision.annotations, revision.class_doubt());
    if let Some(metric) = revision.metric().filter(|metric| !KPA_METRICS.contains(metric)) {
        let class = if doubt.is_some() { "the default class, kpa," } else { "the kpa class" };
        let message = format!("{class} has no metric {}, so Knative refuses it", quoted(metric));
        let help = format!("use concurrency or rps, or set class to {HPA_CLASS}");
        let finding = Finding::new(&METRIC_NOT_IN_CLASS, written.get(&annotations::METRIC).field, message, help);
        findings.add(finding.meaning_value(findings.suggest(metric, KPA_METRICS)).with_doubt(doubt));
    }
    // Without a class annotation this passes on the Service, and the PodAutoscaler is refused instead.
    let (algorithm, algorithms) = (written.get(&annotations::ALGORITHM), ["linear", "weighted-exponential"]);
    if let Given::Known(text) = algorithm.text.non_empty()
        && !algorithms.contains(&text)
        && text != "weightedExponential"
    {
        findings.add(unknown_value(algorithm.field, text, &algorithms, findings).with_doubt(doubt));
    }
    let target = written.get(&annotations::TARGET);
    if let (Some("concurrency"), Given::Known(value), Some(limit @ 1..)) =
        (revision.metric(), target.number, revision.container_concurrency)
        && value > limit as f64
    {
        let message = format!("the target {value} is cut down to the containerConcurrency of {limit}");
        findings.add(Finding::new(
            &INEFFECTIVE_SETTING,
            target.field,
            message,
            "lower the target, or raise containerConcurrency",
        ));
    }
    if let Some(first) = written.read_only_by(ReadBy::KedaExtension).next() {
        let message = "Knative's KEDA extension reads this annotation, and only under the hpa class";
        findings.add(Finding::new(&INEFFECTIVE_SETTING, first.field, message, format!("set class to {HPA_CLASS}")));
    }
}

fn check_hpa_metric(revision: &Revision, findings: &mut Findings) {
    let written = &revision.annotations;
    let (field, target) = (written.get(&annotations::METRIC).field, written.get(&annotations::TARGET));
    let Some(metric) = revision.metric() else { return };
    if metric.is_empty() {
        let help = "use cpu, memory or a custom metric";
        return findings.add(Finding::new(&METRIC_NOT_IN_CLASS, field, "Knative refuses an empty metric", help));
    }
    if revision.scaler == Scaler::Others || written.has(&annotations::OVERRIDE) {
        return;
    }
    if metric == "cpu" {
        if let Some(value) = target.number.known().filter(|value| *value < 1.0) {
            let message =
                format!("a cpu target is a percentage, so {value} aims at 1% and keeps the workload at its maximum");
            let meant = (value * 100.0).round().to_string();
            findings.add(Finding::new(&IMPLAUSIBLE_TARGET, target.field, message, "").meaning_value(Some(meant)));
        }
    } else if target.text.is_absent() && !written.has(&annotations::EXTRA_TRIGGERS) {
        let effect = if revision.scaler == Scaler::Hpa {
            "the HPA scales on cpu at 80%"
        } else {
            "the KEDA extension makes no trigger"
        };
        let message = format!("without a target the metric {} is ignored, and {effect}", quoted(metric));
        findings.add(Finding::new(&METRIC_WITHOUT_TARGET, field, message, "add the target annotation"));
    } else if revision.scaler == Scaler::Hpa && metric != "memory" && check_name(field, metric, findings) {
        let meant = ["cpu", "memory"].into_iter().find(|known| known.eq_ignore_ascii_case(metric));
        if meant.is_some() || KPA_METRICS.contains(&metric) {
            let message =
                format!("under the hpa class {} is a custom metric, which Knative does not supply", quoted(metric));
            let finding = Finding::new(&METRIC_NOT_IN_CLASS, field, message, format!("set class to {KPA_CLASS}"));
            findings
                .add(finding.meaning_value(meant).with_doubt(Doubt::Unseen("whether a metrics adapter supplies it")));
        }
    }
}

fn check_unread_by_hpa(revision: &Revision, findings: &mut Findings) {
    for annotation in
        revision.annotations.read_only_by(ReadBy::Kpa).filter(|annotation| !is_default(revision, annotation))
    {
        let message = "only the kpa class reads this annotation";
        findings.add(Finding::new(&INEFFECTIVE_SETTING, annotation.field, message, "remove it, or use the kpa class"));
    }
    let min = revision.annotations.get(&annotations::MIN_SCALE);
    if revision.scaler == Scaler::Hpa && min.number == Given::Known(0.0) {
        let message = "the hpa class never scales to zero, so every Revision keeps one pod";
        findings.add(Finding::new(&INEFFECTIVE_SETTING, min.field, message, "write 1, or use the kpa class"));
    }
}

/// Whether an annotation only says what would hold without it.
fn is_default(revision: &Revision, annotation: &Annotation) -> bool {
    let defaults = [
        (&annotations::UTILIZATION, config_map::CONCURRENCY_PERCENTAGE),
        (&annotations::BURST_CAPACITY, config_map::BURST_CAPACITY),
        (&annotations::PANIC_WINDOW, config_map::PANIC_WINDOW),
        (&annotations::PANIC_THRESHOLD, config_map::PANIC_THRESHOLD),
        (&annotations::SCALE_DOWN_DELAY, config_map::SCALE_DOWN_DELAY),
        (&annotations::RETENTION_PERIOD, config_map::RETENTION_PERIOD),
    ];
    match defaults.into_iter().find(|(key, _)| std::ptr::eq(*key, annotation.key)) {
        Some((_, default)) => annotation.number == Given::Known(revision.config_map.get(default)),
        None => annotation.text == Given::Known("linear"),
    }
}
