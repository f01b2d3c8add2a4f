//! `advanced.scalingModifiers`: a formula over several triggers. Its language is left to KEDA.

use indoc::indoc;

use super::trigger::Trigger;
use crate::{
    document::Field,
    families::{
        common_rules::INEFFECTIVE_SETTING,
        hpa::{Goal, Metric, MetricSource},
        reader::{Given, MISSING_FIELD, Reader, missing, out_of_range, record},
    },
    model::{
        finding::{Doubt, Finding, Findings},
        rule::{Reach, Rule, Severity},
    },
    values::text::quoted,
};

pub static DASHED_FORMULA_VARIABLE: Rule = Rule {
    id: "dashed-formula-variable",
    severity: Severity::Warning,
    reach: Reach::Object,
    what: "A scaling formula contains a trigger name that has a dash.",
    why: "The formula's language reads the dash as a minus, and KEDA refuses the unknown variables. scalegate does \
        not parse formulas, so this is a warning.",
    bad: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: queue-lag * 2, target: "10"}
          triggers:
          - {type: kafka, metricType: AverageValue, name: queue-lag}
    "#},
    good: indoc! {r#"
        kind: ScaledObject
        spec:
          advanced:
            scalingModifiers: {formula: queue_lag * 2, target: "10"}
          triggers:
          - {type: kafka, metricType: AverageValue, name: queue_lag}
    "#},
};

pub struct Modifiers<'a> {
    formula_field: Field<'a>,
    formula: Given<&'a str>,
    /// The one metric that a formula gives the HPA.
    composite: Metric<'a>,
}

impl<'a> Modifiers<'a> {
    pub fn read(field: Field<'a>, reader: &mut Reader) -> Self {
        record!(reader, field => {
            formula_field: "formula",
            target_field: "target",
            activation_field: "activationTarget",
            metric_type: "metricType",
        });
        let formula = reader.text(formula_field).non_empty();
        let target = reader.text(target_field).non_empty();
        let activation = reader.text(activation_field).non_empty();
        let is_total = reader.choice(metric_type, &["AverageValue", "Value"]).known() == Some("Value");
        match (formula, target) {
            // KEDA's operator adds an empty map to every object with `advanced`.
            (Given::Absent, Given::Absent) if activation.is_absent() && !metric_type.is_written() => {}
            (Given::Absent, Given::Absent) => {
                let message = "there is no formula, so each trigger keeps its own metric";
                let finding = Finding::new(&MISSING_FIELD, formula_field, message, "set formula and target");
                reader.add(finding.with_doubt(Doubt::OptionalWebhook("KEDA's webhook")));
            }
            (Given::Absent, _) => reader.add(missing(formula_field, "the target has nothing to apply to")),
            (_, Given::Absent) => reader.add(missing(target_field, "KEDA makes no HPA")),
            _ => {}
        }
        if let Some(text) = activation.known() {
            reader.parse_float(activation_field, text);
        }
        let goal = target.known().and_then(|text| {
            if reader.parse_float(target_field, text)? > 0.0 {
                return text.parse().ok().map(if is_total { Goal::Value } else { Goal::AverageValue });
            }
            reader.add(out_of_range(target_field, "above 0"));
            None
        });
        let composite = Metric { source: MetricSource::External("the formula"), goal, field: target_field };
        Self { formula_field, formula, composite }
    }

    pub fn has_formula(&self) -> bool {
        !self.formula.is_absent()
    }

    /// The HPA's metrics, in KEDA's order. A formula replaces all but the pod-wide resource metrics by one.
    pub fn metrics(&self, triggers: &[Trigger<'a>]) -> Vec<Metric<'a>> {
        let mut metrics: Vec<Metric> = triggers.iter().map(|trigger| trigger.metric).collect();
        if self.has_formula() {
            metrics.retain(|metric| matches!(metric.source, MetricSource::Resource(_)));
            metrics.push(self.composite);
        }
        metrics.sort_by_key(|metric| match metric.source {
            MetricSource::Container { .. } => 0,
            MetricSource::Resource(_) => 2,
            _ => 1,
        });
        metrics
    }

    pub fn check(&self, triggers: &[Trigger], findings: &mut Findings) {
        if !self.has_formula() {
            return;
        }
        for trigger in triggers {
            if let MetricSource::Container { field, .. } = trigger.metric.source {
                let message = "beside a formula KEDA leaves a container's metric out of the HPA";
                findings.add(Finding::new(
                    &INEFFECTIVE_SETTING,
                    field,
                    message,
                    "remove containerName, or the formula",
                ));
            }
        }
        let dashed: foldhash::HashSet<&str> =
            triggers.iter().filter_map(|trigger| trigger.name.text()).filter(|name| name.contains('-')).collect();
        let formula = self.formula.known().unwrap_or_default();
        let mut words = formula.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '"' | '\''));
        if let Some(name) = words.find(|word| dashed.contains(word)) {
            let message = format!("the formula reads the trigger name {} as a subtraction", quoted(name));
            let help = "rename the trigger with underscores";
            findings.add(Finding::new(&DASHED_FORMULA_VARIABLE, self.formula_field, message, help));
        }
    }
}
