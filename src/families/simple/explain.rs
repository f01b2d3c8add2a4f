//! What the simplescale kinds will do, and what they are doing now.

use serde_json::{Value, json};

use super::{
    autoscaler::SimpleAutoScaler,
    controller::{self, Outcome},
    factor::{PUBLISHED_AT, ScaleFactor},
    policy::Policy,
};
use crate::{
    document::Field,
    families::{
        explanation::{Cell, Explanation, MAX_LISTED, Question, or_unknown, row},
        family::Autoscaler,
        patch::Patch,
        status::{self, NO_REPORT, Status},
    },
    model::{
        claims::{Choice, Slot},
        view::Content,
    },
    values::{
        Factor, Quantity, names,
        text::{plain, quoted},
    },
};

/// Values are shown for so many of the workloads that a selector matches.
const MAX_WORKLOADS: usize = 20;
const WHAT_IF_FACTORS: [&str; 4] = ["0.5", "0.8", "1.25", "2"];

pub fn autoscaler(model: &SimpleAutoScaler, question: &Question, spec: Value) -> Explanation {
    let surge_obstacle = Some("it follows a scale factor, so use --factor");
    let mut explanation = Explanation { takes_factor: true, surge_obstacle, ..Explanation::default() };
    explanation.detail("spec", spec);
    let target = model.claimed_target();
    let workloads: Vec<_> =
        target.iter().flat_map(|target| question.neighbourhood.workloads_of(target)).take(MAX_WORKLOADS).collect();
    let is_selector = target.as_ref().is_some_and(|target| matches!(target.choice, Choice::Labelled(_)));
    explanation.say(if is_selector {
        format!("Changes each {} that its selector matches.", or_unknown(model.target.kind))
    } else {
        format!("Changes {}.", model.target.label())
    });

    let factors: Vec<Factor> = WHAT_IF_FACTORS.iter().filter_map(|factor| factor.parse().ok()).collect();
    let columns = factors.iter().map(|factor| Cell::number(factor.approximate(), format!("x{factor}")));
    let (mut table, mut changes) =
        (vec![row("policy", std::iter::once(Cell::label("now")).chain(columns))], Vec::new());
    let mut has_unwritable = false;
    for (index, policy) in model.policies.iter().enumerate() {
        let name = policy.effective_name().unwrap_or("?");
        // A hash is a poor name to read.
        let shown_name = if name == names::md5_hex(policy.field.literal()) { index.to_string() } else { name.into() };
        explanation.say(describe(&shown_name, policy));
        let factor = question.scenario.factor.as_ref().or_else(|| published_factor(policy, question));
        let Some(slot) = policy.path.as_ref().map(|path| path.slot(policy.field.literal())) else { continue };
        for (entry, workload) in &workloads {
            let Some(current) = slot.value_in(workload).known() else { continue };
            let label = if is_selector { format!("{shown_name} on {}", entry.name) } else { shown_name.clone() };
            if let Some(factor) = factor
                && let Some(next) = next_value(policy, current, factor)
            {
                let outcome = controller::apply(policy, current, factor);
                explanation
                    .lines
                    .extend(outcome.map(|outcome| describe_change(&label, &slot, current, factor, outcome)));
                let written = outcome.map(|outcome| outcome.value(current));
                let mut change = json!({
                    "policy": name, "current": current, "factor": factor.to_string(), "next": next, "written": written,
                });
                if is_selector {
                    change["target"] = entry.name.as_str().into();
                }
                changes.push(change);
            }
            let outcomes: Vec<_> = factors.iter().map(|factor| controller::apply(policy, current, factor)).collect();
            has_unwritable |= outcomes.iter().any(|outcome| matches!(outcome, Some(Outcome::Unwritable(_))));
            let values = outcomes.iter().map(|outcome| outcome.map(|outcome| outcome.value(current)));
            let cell = |value: Option<Quantity>| match value {
                Some(count) if slot == Slot::Replicas => Cell::number(count.approximate(), count.as_count()),
                _ => Cell::quantity(value),
            };
            table.push(row(label, std::iter::once(Some(current)).chain(values).map(cell)));
        }
    }
    if has_unwritable {
        explanation
            .say("Where the result is not a whole number of replicas, the controller fails and the count stays.");
    }
    explanation.what_if = (table.len() > 1).then_some(table);
    if !changes.is_empty() {
        explanation.detail("changes", changes);
    }
    explanation
}

pub fn factor(model: &ScaleFactor, spec: Value) -> Explanation {
    let mut explanation = Explanation { surge_obstacle: Some("it scales nothing itself"), ..Explanation::default() };
    explanation.detail("spec", spec);
    let query = model.query.unwrap_or("?").split_whitespace().collect::<Vec<_>>().join(" ");
    let (desired, cooldown) = (or_unknown(model.desired_value.text()), or_unknown(model.cooldown.text()));
    explanation
        .say(format!("Divides the result of {} by {desired} and publishes that as {PUBLISHED_AT}.", quoted(&query)));
    let scope = or_unknown(model.min_scope());
    explanation.say(format!(
        "Publishes 1, which changes nothing, if the new factor is within {scope}% of the last one. \
        Waits {cooldown} between changes."
    ));
    explanation
}

pub fn autoscaler_status(status: &Status) -> Vec<String> {
    let mut lines = failed_conditions(status);
    for resource in status::items(&status.fields["resources"]) {
        lines.extend(status::items(&resource["resourceFields"]).iter().filter_map(|field| {
            let [current, desired] =
                ["currentFieldValue", "desiredFieldValue"].map(|key| status::quantity(&field[key]));
            let (path, current, desired) = (plain(field["path"].as_str()?), current?, desired?);
            Some(format!("Has read {current} at {path}, and wants {desired}."))
        }));
    }
    lines.truncate(MAX_LISTED);
    lines
}

pub fn factor_status(status: &Status) -> Vec<String> {
    let published = status.fields["scaleFactor"].as_str().filter(|factor| !factor.is_empty());
    let mut lines = failed_conditions(status);
    lines.extend(published.map(|factor| format!("Publishes the factor {}.", plain(factor))));
    lines
}

fn failed_conditions(status: &Status) -> Vec<String> {
    if status.fields.as_object().is_none_or(|fields| fields.is_empty()) {
        return vec![NO_REPORT.into()];
    }
    let failed = status.conditions().filter(|condition| condition.is("false")).take(MAX_LISTED);
    failed
        .map(|condition| format!("The controller's step {} failed{}.", plain(condition.name()), condition.cause()))
        .collect()
}

fn describe_change(policy: &str, slot: &Slot, current: Quantity, factor: &Factor, outcome: Outcome) -> String {
    let (start, now) = (format!("At the factor {factor}, policy {policy}"), slot.show(current));
    match outcome {
        Outcome::Written(next) if next == current => format!("{start} stays at {now}."),
        Outcome::Written(next) => format!("{start} goes from {now} to {}.", slot.show(next)),
        Outcome::Ignored => format!("{start} stays at {now}: the controller ignores a factor of 0."),
        Outcome::Unwritable(product) => {
            format!("{start} stays at {now}: the controller arrives at {product}, which it cannot write as a count.")
        }
    }
}

/// The spec as the API server will store it.
pub fn defaulted_spec(model: &dyn Autoscaler, spec: Field) -> Value {
    let mut patch = Patch::new(|_| true);
    model.add_defaults(&mut patch);
    patch.apply(json!({"spec": spec.to_json()})).map_or(Value::Null, |mut object| object["spec"].take())
}

fn describe(name: &str, policy: &Policy) -> String {
    let (up, down) = (or_unknown(policy.upscale_window.text()), or_unknown(policy.downscale_window.text()));
    let mode = match policy.mode.text() {
        Some(mode @ ("onlyUpScale" | "onlyDownScale")) => {
            format!(" It goes both ways: the controller never reads the mode {mode}.")
        }
        _ => String::new(),
    };
    let slot = policy.path.as_ref().map(|path| path.slot(policy.field.literal()));
    let show = |bound: Quantity| slot.as_ref().map_or_else(|| bound.to_string(), |slot| slot.show(bound));
    let [min, max] = [policy.min, policy.max].map(|bound| or_unknown(bound.effective().value.map(show)));
    let source = or_unknown(policy.factor_object.and_then(|object| object.reference()));
    format!(
        "Policy {name} multiplies {} by the factor of {source}, within {min} to {max}, up at most every {up} and down every {down}.{mode}",
        policy.field.literal()
    )
}

fn published_factor<'a>(policy: &Policy, question: &Question<'a>) -> Option<&'a Factor> {
    let object = policy.factor_object.filter(|object| object.reads_published)?;
    match &question.neighbourhood.get(&object.reference()?)?.content {
        Content::Factor(factor) => factor.as_ref(),
        _ => None,
    }
}

/// What the policy means: the exact product, rounded down, within its bounds and its mode.
fn next_value(policy: &Policy, current: Quantity, factor: &Factor) -> Option<Quantity> {
    let (min, max) = policy.min.effective().value.zip(policy.max.effective().value)?;
    // Only a product that is too large fails here, and the maximum would cut it anyway.
    let next = factor.scale(current, policy.policy_type?.as_str()).unwrap_or(max).max(min).min(max);
    let is_forbidden = match policy.mode.text()? {
        "onlyUpScale" => next < current,
        "onlyDownScale" => next > current,
        _ => false,
    };
    Some(if is_forbidden { current } else { next })
}
