//! The rules that compare the replica counts with each other and with the ConfigMap.

use indoc::indoc;

use super::{
    annotations,
    class::Scaler,
    config_map,
    revision::{CONFIG_UNSEEN, Revision},
};
use crate::{
    families::{
        bounds::{COUNT_ABOVE_MAX, Effective, min_above_max},
        hpa::HpaSpec,
        reader::out_of_range,
    },
    model::{
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
};

pub static FORBIDDEN_BY_CONFIG: Rule = Rule {
    id: "forbidden-by-config",
    severity: Severity::Error,
    reach: Reach::Object,
    what: "A Knative annotation has a value that the cluster's `config-autoscaler` ConfigMap does not allow.",
    why: "Knative refuses `initial-scale: \"0\"` unless `allow-zero-initial-scale` is on. If `max-scale-limit` is \
        set, it refuses a `max-scale` that is 0 or above that limit. The first is a warning if scalegate cannot see \
        the ConfigMap.",
    bad: indoc! {r#"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/initial-scale: "0"}
    "#},
    good: indoc! {r#"
        kind: Service
        spec:
          template:
            metadata:
              annotations: {autoscaling.knative.dev/initial-scale: "1"}
    "#},
};

pub fn check(revision: &Revision, spec: &HpaSpec, findings: &mut Findings) {
    check_bounds(revision, spec, findings);
    check_initial_scale(revision, spec, findings);
}

fn check_bounds(revision: &Revision, spec: &HpaSpec, findings: &mut Findings) {
    let written = |key| {
        let annotation = revision.annotations.get(key);
        Effective::written(annotation.field, annotation.number.known().map(|count| count as i64))
    };
    let (min, mut max) = (written(&annotations::MIN_SCALE), written(&annotations::MAX_SCALE));
    let ceiling = revision.config_map.get(config_map::MAX_SCALE_LIMIT) as i64;
    if let Some(count) = max.value.filter(|count| ceiling > 0 && !(1..=ceiling).contains(count)) {
        let message = format!("Knative refuses {count}, because the cluster's max-scale-limit is {ceiling}");
        findings.add(Finding::new(&FORBIDDEN_BY_CONFIG, max.field, message, format!("it must be 1 to {ceiling}")));
    }
    max.value = max.value.filter(|count| *count != 0);

    if min.value.is_some() && max.value.is_some() {
        findings.extend(min_above_max(min, max, max.field));
    } else if revision.scaler != Scaler::Others {
        // Knative never compares the resolved bounds. The kpa class lets the minimum win, and an HPA is refused.
        let at = if spec.min.is_written() { spec.min.field } else { spec.max.field };
        let doubt = (revision.scaler == Scaler::Kpa).then_some(Doubt::Tolerated);
        findings.extend(min_above_max(spec.min, spec.max, at).map(|finding| finding.with_doubt(doubt)));
    }
    let activation = written(&annotations::ACTIVATION_SCALE);
    let Some(count) = activation.value else { return };
    if let Some(min) = min.value.filter(|min| count < *min) {
        findings.add(out_of_range(activation.field, &format!("at least the min-scale of {min}")));
    } else if let Some(max) = max.value.filter(|max| count > *max) {
        findings.add(out_of_range(activation.field, &format!("at most the max-scale of {max}")));
    }
}

fn check_initial_scale(revision: &Revision, spec: &HpaSpec, findings: &mut Findings) {
    let initial = revision.annotations.get(&annotations::INITIAL_SCALE);
    let Some(count) = initial.number.known().map(|count| count as i64) else { return };
    if count == 0 && revision.config_map.get(config_map::ALLOW_ZERO_INITIAL_SCALE) == 0.0 {
        let message = "Knative refuses 0 unless config-autoscaler sets allow-zero-initial-scale";
        let finding =
            Finding::new(&FORBIDDEN_BY_CONFIG, initial.field, message, "write 1 or more, or turn that setting on");
        findings.add(finding.with_doubt((!revision.config_map.is_seen()).then_some(CONFIG_UNSEEN)));
    } else if let Some(max) = spec.max.value.filter(|max| count > *max)
        && revision.scaler != Scaler::Others
    {
        let message = format!(
            "the initial scale {count} is above the maximum, so the Revision starts with {count} pods and is then cut to {max}"
        );
        findings.add(Finding::new(&COUNT_ABOVE_MAX, initial.field, message, "lower it, or raise max-scale"));
    }
}
