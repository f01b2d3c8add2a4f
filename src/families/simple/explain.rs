//! What the simplescale kinds will do.

use serde_json::{Value, json};

use super::{
    autoscaler::SimpleAutoScaler,
    factor::{PUBLISHED_AT, ScaleFactor},
    policy::Policy,
};
use crate::{
    document::Field,
    families::{
        explanation::{Explanation, Question, or_unknown},
        family::Autoscaler,
        patch::Patch,
    },
    model::{claims::Choice, view::Content},
    values::{Factor, Quantity, names, text::quoted},
};

/// Values are shown for so many of the workloads that a selector matches.
const MAX_WORKLOADS: usize = 20;
const WHAT_IF_FACTORS: [&str; 4] = ["0.5", "0.8", "1.25", "2"];

pub fn autoscaler(model: &SimpleAutoScaler, question: &Question, spec: Value) -> Explanation {
    let mut explanation = Explanation::default();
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
    let heading =
        ["policy".to_owned(), "now".to_owned()].into_iter().chain(factors.iter().map(|factor| format!("x{factor}")));
    let (mut table, mut changes) = (vec![heading.collect::<Vec<_>>()], Vec::new());
    for (index, policy) in model.policies.iter().enumerate() {
        let name = policy.effective_name().unwrap_or("?");
        // A hash is a poor name to read.
        let shown_name = if name == names::md5_hex(policy.field.literal()) { index.to_string() } else { name.into() };
        explanation.say(describe(&shown_name, policy));
        let factor = question.factor.or_else(|| published_factor(policy, question));
        let Some(slot) = policy.path.as_ref().map(|path| path.slot(policy.field.literal())) else { continue };
        for (entry, workload) in &workloads {
            let Some(current) = slot.value_in(workload).known() else { continue };
            let label = if is_selector { format!("{shown_name} on {}", entry.name) } else { shown_name.clone() };
            if let Some(factor) = factor
                && let Some(next) = next_value(policy, current, factor)
            {
                explanation
                    .say(format!("At the factor {factor}, policy {label} goes from {current} to an estimated {next}."));
                let mut change =
                    json!({"policy": name, "current": current, "factor": factor.to_string(), "next": next});
                if is_selector {
                    change["target"] = entry.name.as_str().into();
                }
                changes.push(change);
            }
            let values = factors.iter().map(|factor| or_unknown(next_value(policy, current, factor)));
            table.push([label, current.to_string()].into_iter().chain(values).collect());
        }
    }
    explanation.what_if = (table.len() > 1).then_some(table);
    if !changes.is_empty() {
        explanation.detail("changes", changes);
    }
    explanation
}

pub fn factor(model: &ScaleFactor, spec: Value) -> Explanation {
    let mut explanation = Explanation::default();
    explanation.detail("spec", spec);
    let query = model.query.unwrap_or("?").split_whitespace().collect::<Vec<_>>().join(" ");
    let (desired, cooldown) = (or_unknown(model.desired_value.text()), or_unknown(model.cooldown.text()));
    explanation
        .say(format!("Divides the result of {} by {desired} and publishes that as {PUBLISHED_AT}.", quoted(&query)));
    let scope = or_unknown(model.min_scope());
    explanation.say(format!("Ignores a result within {scope}% of that value, and waits {cooldown} between changes."));
    explanation
}

/// The spec as the API server will store it.
pub fn defaulted_spec(model: &dyn Autoscaler, spec: Field) -> Value {
    let mut patch = Patch::new(|_| true);
    model.add_defaults(&mut patch);
    patch.apply(json!({"spec": spec.to_json()})).map_or(Value::Null, |mut object| object["spec"].take())
}

fn describe(name: &str, policy: &Policy) -> String {
    let (up, down) = (or_unknown(policy.upscale_window.text()), or_unknown(policy.downscale_window.text()));
    let pace = match policy.mode.text() {
        Some("onlyUpScale") => format!("only upward, at most every {up}"),
        Some("onlyDownScale") => format!("only downward, at most every {down}"),
        _ => format!("up at most every {up} and down every {down}"),
    };
    let (min, max) = (or_unknown(policy.min.effective().value), or_unknown(policy.max.effective().value));
    let source = or_unknown(policy.factor_object.and_then(|object| object.reference()));
    format!(
        "Policy {name} multiplies {} by the factor of {source}, within {min} to {max}, {pace}.",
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
