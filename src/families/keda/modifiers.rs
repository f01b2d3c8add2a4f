//! `advanced.scalingModifiers`: a formula over several triggers.

use super::{formula, trigger::Trigger};
use crate::{
    document::Field,
    families::{
        common_rules::INEFFECTIVE_SETTING,
        hpa::{Goal, Metric, MetricSource},
        reader::{Given, MISSING_FIELD, Reader, missing, out_of_range, record},
    },
    model::finding::{Doubt, Finding, Findings},
};

pub struct Modifiers<'a> {
    formula_field: Field<'a>,
    pub formula: Given<&'a str>,
    /// The formula is active above this result.
    pub activation: Option<f64>,
    /// The one metric that a formula gives the HPA.
    pub composite: Metric<'a>,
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
        let is_total = reader.choice_or_empty(metric_type, &["AverageValue", "Value"], "KEDA").known() == Some("Value");
        match (formula, target) {
            // KEDA's operator adds an empty map to every object with `advanced`.
            (Given::Absent, Given::Absent) if activation.is_absent() && metric_type.literal().is_empty() => {}
            (Given::Absent, Given::Absent) => {
                let message = "there is no formula, so each trigger keeps its own metric";
                let finding = Finding::new(&MISSING_FIELD, formula_field, message, "set formula and target");
                reader.add(finding.with_doubt(Doubt::OptionalWebhook("KEDA's webhook")));
            }
            (Given::Absent, _) => reader.add(missing(formula_field, "the target has nothing to apply to")),
            (_, Given::Absent) => reader.add(missing(target_field, "KEDA makes no HPA")),
            _ => {}
        }
        let activation = activation.then(|text| reader.parse_float(activation_field, text)).or(0.0);
        let goal = target.known().and_then(|text| {
            if reader.parse_float(target_field, text)? > 0.0 {
                return text.parse().ok().map(if is_total { Goal::Value } else { Goal::AverageValue });
            }
            reader.add(out_of_range(target_field, "above 0"));
            None
        });
        let composite = Metric { source: MetricSource::External("the formula"), goal, field: target_field };
        Self { formula_field, formula, activation, composite }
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
                let message = "with a formula, KEDA leaves a trigger that has a containerName out of the HPA";
                findings.add(Finding::new(
                    &INEFFECTIVE_SETTING,
                    field,
                    message,
                    "remove containerName, or the formula",
                ));
            }
        }
        if let Some(text) = self.formula.known() {
            findings.extend(formula::fault(self.formula_field, text, triggers, findings));
        }
    }

    /// The formula's target, if it is sound but not written as an integer.
    pub fn non_integer_target(&self) -> Option<Field<'a>> {
        let field = self.composite.field;
        (self.composite.goal.is_some() && field.text()?.parse::<i64>().is_err()).then_some(field)
    }
}
