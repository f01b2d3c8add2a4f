//! Asks a family for its account of an autoscaler, and adds what only the view can tell.

use std::sync::Arc;

use super::{Engine, Inspection};
use crate::{
    families::{Explanation, Question, Scenario},
    model::{
        kind::Role,
        view::{Entry, View},
    },
    relations::{self, OtherAutoscaler, Subject},
    values::text,
};

impl Engine {
    /// `None` for an object that is no autoscaler.
    pub fn explain(&self, inspection: &Inspection, view: &View, scenario: &Scenario) -> Option<Explanation> {
        let entry = &inspection.entry;
        if entry.kind.role != Role::Autoscaler {
            return None;
        }
        let Some(model) = &inspection.model else {
            let lines = vec!["Cannot be explained: it is past the size limits.".into()];
            return Some(Explanation { lines, ..Explanation::default() });
        };
        let neighbourhood = &relations::neighbourhood_of(entry, view);
        // A share of a quota is our own rule, and refuses no pod.
        let subject = Subject::new(entry, neighbourhood, None);
        let footprint = &|| subject.as_ref().map(relations::footprint).unwrap_or_default();
        let mut explanation = model.explain(&Question { neighbourhood, scenario, footprint });
        if scenario.factor.is_some() && !explanation.takes_factor {
            explanation.lines.insert(0, "--factor does not apply: only a SimpleAutoScaler follows a factor.".into());
        }
        if scenario.surge.is_some() && explanation.surge.is_none() {
            let obstacle = explanation.surge_obstacle.unwrap_or("its targets or bounds are faulty or not yet known");
            explanation.lines.insert(0, format!("--surge does not apply: {obstacle}."));
        }

        let others = subject.as_ref().map(relations::other_autoscalers).unwrap_or_default();
        for OtherAutoscaler { kind, name, target, writes } in &others {
            let what = if writes.is_empty() { "nothing".into() } else { text::listed(writes, "and") };
            explanation.say(format!("{kind}/{name} also acts on {target}, and writes {what}."));
        }
        if !others.is_empty() {
            explanation.detail("others", serde_json::to_value(others).unwrap_or_default());
        }
        Some(explanation)
    }
}

/// The autoscaler that this one was made for, if the view holds it.
pub fn maker_in<'a>(view: &'a View, entry: &'a Entry) -> Option<&'a Arc<Entry>> {
    relations::maker_of(entry, &relations::neighbourhood_of(entry, view))
}
