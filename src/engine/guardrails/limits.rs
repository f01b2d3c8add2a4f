//! A guardrail's `limits`, judged over the dials of any family.

use indoc::indoc;

use super::{Guardrail, Guardrails, values::ByMeasure};
use crate::{
    engine::Report,
    families::{Control, Dial, Filling},
    model::{
        dial::{DialValue, End, Measure, Source},
        finding::{Doubt, Finding},
        rule::{Reach, Rule, Severity},
        view::Entry,
    },
    values::{
        FieldPath, Step,
        text::{self, quoted},
    },
};

pub static OUTSIDE_GUARDRAIL: Rule = Rule {
    id: "outside-guardrail",
    severity: Severity::Error,
    reach: Reach::Policy,
    what: "A replica count, a cpu or memory bound, or a scaling window is outside the `limits` of a guardrail.",
    why: "Guardrails are your organisation's limits, set in the config file, which can also make \
        this a warning. A field that is left out counts with its default, such as KEDA's maximum of 100. An owner \
        reference, a restore label and `scalegate/ignore` make no exception, since anyone can set them. An update may \
        keep a value that is already outside the limits, or move it closer. The examples assume a guardrail with at \
        most 200 replicas.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 5000}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        spec: {maxReplicas: 200}
    "},
};

pub static GUARDRAIL_UNDECIDED: Rule = Rule {
    id: "guardrail-undecided",
    severity: Severity::Warning,
    reach: Reach::Shared,
    what: "A guardrail selects namespaces by label, and scalegate does not know the labels of this autoscaler's \
        namespace.",
    why: "scalegate cannot tell whether that guardrail matches, so it applies neither that one nor any later one. It \
        reads the labels from the cluster, or from a Namespace object among the files. The examples assume a \
        guardrail with a `namespaceSelector`, for autoscalers with the label `tier: web`.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata: {labels: {tier: web}}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        metadata: {labels: {tier: web}}
        ---
        kind: Namespace
        metadata: {name: default}
    "},
};

impl Guardrails {
    /// The dials that any guardrail could object to, or just the one that is given.
    pub fn suspects(&self, only: Option<&Guardrail>, controls: &[Control]) -> Box<[DialValue]> {
        let limits = only.map_or(&self.tightest_limits, |guardrail| &guardrail.limits);
        let mut suspects = Vec::new();
        for control in controls {
            let mut add = |measure: &Measure, end, dial| suspects.extend(suspect(limits, *measure, end, dial));
            match control {
                Control::Range { measure, min, max } => {
                    add(measure, End::Min, min);
                    add(measure, End::Max, max);
                }
                Control::Bound { measure, end, dial } => add(measure, *end, dial),
                Control::Window { measure, dial } => add(measure, End::Both, dial),
            }
        }
        suspects.into()
    }
}

fn suspect(limits: &ByMeasure, measure: Measure, end: End, dial: &Dial) -> Option<DialValue> {
    let value = dial.value?;
    let passed = limits.of(measure).passed_at(end, value)?;
    let is_defaulted_later = dial.filling == Filling::AfterConversion;
    Some(DialValue { measure, end, value, passed, source: dial.source, field: dial.place.path(), is_defaulted_later })
}

impl Guardrail {
    pub fn judge(&self, dial: &DialValue) -> Option<Finding> {
        let &DialValue { measure, end, value, source, .. } = dial;
        let bound = self.limits.of(measure).passed_at(end, value)?;
        if dial.is_defaulted_later && self.defaults.of(measure).min.is_some() {
            return None;
        }
        let note = match source {
            Source::Written => String::new(),
            Source::DefaultOf(owner) | Source::SettingsOf(owner) => {
                format!(" (the default of {owner}, as it is not set)")
            }
            Source::UnnamedContainers => " for each container that no policy names".into(),
        };
        let (side, bound) = (if value < bound { "at least" } else { "at most" }, measure.show(bound));
        let (what, shown, name) = (measure.name_of(end), measure.show(value), quoted(&self.name));
        let message = format!("{what} is {shown}{note}, and guardrail {name} requires {side} {bound}");
        let help = self.help.clone().unwrap_or_else(|| format!("set it to {side} {bound}"));
        let finding = Finding::new(&OUTSIDE_GUARDRAIL, &dial.field, message, help).about(shown);
        Some(finding.with_doubt((self.level == Severity::Warning).then_some(Doubt::Tolerated)))
    }

    pub fn undecided(&self, entry: &Entry) -> Finding {
        let (namespace, name) = (text::plain(&entry.namespace), quoted(&self.name));
        let message = format!(
            "the labels of namespace {namespace} are unknown, so guardrail {name} and later ones were not applied"
        );
        let field =
            FieldPath::new(["metadata", "namespace"].map(Step::Key), entry.guarded.as_ref().map_or(0, |it| it.node));
        let help = "use --cluster, or add the Namespace object to the files";
        Finding::new(&GUARDRAIL_UNDECIDED, &field, message, help).about(&entry.namespace)
    }
}

/// Marks as old each breach that an update only lessens, so that an object can be brought in line step by step.
/// Both entries hold just their breaches.
pub fn excuse_lesser_breaches(report: &mut Report, old: &Entry, new: &Entry) {
    fn by_field(entry: &Entry) -> foldhash::HashMap<&str, &DialValue> {
        entry.guarded.iter().flat_map(|guarded| &guarded.dials).map(|dial| (dial.field.as_str(), dial)).collect()
    }
    let (old, new) = (by_field(old), by_field(new));
    report.reconsider_errors(|finding, circumstances| {
        let field = finding.field.as_str();
        if let (true, Some(old), Some(new)) = (*finding.rule == OUTSIDE_GUARDRAIL, old.get(field), new.get(field)) {
            let is_too_low = |dial: &DialValue| dial.value < dial.passed;
            let is_lesser = if is_too_low(new) { new.value >= old.value } else { new.value <= old.value };
            circumstances.is_old_fault |= old.measure == new.measure && is_too_low(old) == is_too_low(new) && is_lesser;
        }
    });
}
