//! What a ScaledObject will do.

use super::{scaled_object::ScaledObject, trigger};
use crate::families::explanation::{Explanation, Question, or_unknown};

pub fn explain(scaled: &ScaledObject, question: &Question) -> Explanation {
    let mut explanation = Explanation::default();
    if let Some(name) = &scaled.hpa_name.name {
        explanation.detail("hpaName", name.as_str());
    }
    if scaled.switches.is_paused {
        let paused_at = scaled.switches.paused_replicas;
        let count = paused_at.map_or("its present replica count".into(), |count| format!("{count} replicas"));
        explanation.say(format!("Is paused: there is no HPA, and {} stays at {count}.", scaled.hpa.target.label()));
        return explanation;
    }

    scaled.hpa.explain(question, &mut explanation);
    for window in scaled.triggers.iter().filter_map(|trigger| trigger.cron.as_ref()) {
        explanation.say(window.describe());
    }
    let has_only_resource_triggers = trigger::are_all_resources(&scaled.triggers);
    if let Some(idle) = scaled.resting_replicas()
        && !has_only_resource_triggers
    {
        let (polling, cooldown) = (or_unknown(scaled.polling_seconds.value), or_unknown(scaled.cooldown_seconds.value));
        explanation.say(format!(
            "Drops to {idle} after {cooldown}s without an active trigger, and looks for one every {polling}s."
        ));
        // A formula has an activation target of its own.
        let own_activations = if scaled.modifiers.has_formula() { &[][..] } else { &scaled.triggers };
        for trigger in own_activations {
            if let Some(activation) = trigger.activation {
                explanation.say(format!("Counts {} as active above {activation}.", trigger.metric.source));
            }
        }
    }
    scaled.hpa.behavior.explain(&mut explanation);
    explanation.say(format!("Works through the HPA {}.", or_unknown(scaled.hpa_name.name.as_ref())));

    if has_only_resource_triggers && let Some(spec) = scaled.hpa.to_json() {
        explanation.detail("hpa", spec);
    }
    explanation
}
