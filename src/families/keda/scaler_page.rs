//! One scaler's settings, for people.

use super::{
    scaler::{Condition, Guarded, Key, Scaler, Target},
    scaler_table,
};
use crate::values::text::listed;

/// `None` for a type that KEDA does not have.
pub fn describe_trigger_type(trigger_type: &str) -> Option<Vec<String>> {
    let scaler = scaler_table::find(trigger_type)?;
    let label = |key: &Key| key.names().collect::<Vec<_>>().join(", ");
    let width = scaler.keys.iter().map(|key| label(key).len()).max().unwrap_or_default();
    let mut lines = vec![format!("Settings of the {trigger_type} trigger")];
    lines.extend(scaler.keys.iter().map(|key| format!("  {:width$}  {}", label(key), describe_key(key))));
    let notes = notes(scaler);
    if !notes.is_empty() {
        lines.push(String::new());
    }
    lines.extend(notes);
    Some(lines)
}

fn describe_key(key: &Key) -> String {
    let mut facts = vec![if key.words.is_empty() { key.form.describe().into() } else { listed(&key.words, "or") }];
    facts.extend(key.required.map(|_| "required".into()));
    facts.extend(key.default.map(|default| format!("default {default}")));
    facts.extend(key.is_removed.then(|| "KEDA 2.20 refuses it in the metadata".into()));
    if key.places() != ["metadata"] {
        facts.push(format!("from {}", listed(&key.places(), "or")));
    }
    facts.join("; ")
}

fn notes(scaler: &Scaler) -> Vec<String> {
    let name = |id| scaler.key(id).name;
    let mut notes = Vec::new();
    for (index, Guarded { fact, tests, .. }) in scaler.targets.iter().enumerate() {
        let target = match *fact {
            Target::Key(id) => name(id),
            Target::Fixed(number) => number,
        };
        notes.push(format!("{} target is {target}{}.", opening(index), scaler.when(tests)));
    }
    for (index, Guarded { fact, tests, .. }) in scaler.activations.iter().enumerate() {
        notes.push(format!("{} trigger is active above {}{}.", opening(index), name(*fact), scaler.when(tests)));
    }
    for Guarded { fact, tests, .. } in &scaler.conditions {
        let demand = match *fact {
            Condition::NeedsOneOf(ref ids) => format!("It needs {}", scaler.one_of(ids)),
            Condition::Refuses(id) => format!("It refuses {}", name(id)),
            Condition::Bound(id, bound, limit) => format!("{} must be {}", name(id), bound.describe(limit)),
            Condition::Multiple { key, of } => format!("{} must be a multiple of {}", name(key), name(of)),
        };
        notes.push(format!("{demand}{}.", scaler.when(tests)));
    }
    notes.extend(scaler.open_prefix.map(|prefix| format!("It takes any other key that matches {prefix}*.")));
    notes.extend(scaler.ignores_metric_type.then(|| "It ignores metricType.".into()));
    notes
}

fn opening(index: usize) -> &'static str {
    if index == 0 { "The" } else { "Otherwise the" }
}
