//! The list of guardrails, of which the first that matches applies.

use serde::Deserialize;

use super::{Guardrail, index::Index, matchers::Candidate, values::ByMeasure};
use crate::{
    model::view::View,
    values::{Labels, text::quoted},
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Option<Vec<Guardrail>>")]
pub struct Guardrails {
    list: Vec<Guardrail>,
    index: Index,
    /// What is within these is within the limits of each.
    pub(super) tightest_limits: ByMeasure,
    pub has_defaults: bool,
    pub read_labels: bool,
    pub read_namespace_labels: bool,
}

pub enum Choice<'a> {
    None,
    Applies(&'a Guardrail),
    /// The namespace's labels are unknown. These could apply, and the first of them depends on the labels.
    Undecided(Vec<&'a Guardrail>),
}

impl TryFrom<Option<Vec<Guardrail>>> for Guardrails {
    type Error = String;

    fn try_from(list: Option<Vec<Guardrail>>) -> Result<Self, String> {
        let (mut all, mut names) = (Self::default(), foldhash::HashSet::default());
        for guardrail in list.unwrap_or_default() {
            if !names.insert(guardrail.name.clone()) {
                return Err(format!("two guardrails are named {}", quoted(&guardrail.name)));
            }
            all.index.push(&guardrail.matchers);
            all.tightest_limits.tighten(&guardrail.limits);
            all.has_defaults |= !guardrail.defaults.is_empty();
            all.read_labels |= !guardrail.matchers.selector.is_empty();
            all.read_namespace_labels |= !guardrail.matchers.namespace_selector.is_empty();
            all.list.push(guardrail);
        }
        Ok(all)
    }
}

impl Guardrails {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// For an autoscaler with these labels in this namespace.
    pub fn choose(&self, namespace: &str, labels: &Labels, view: &View) -> Choice<'_> {
        let candidate = Candidate { namespace, labels, namespace_labels: view.namespace_labels(namespace) };
        let mut undecided = Vec::new();
        for guardrail in self.index.candidates(candidate).into_iter().map(|position| &self.list[position]) {
            match guardrail.matchers.matches(candidate) {
                Some(false) => {}
                Some(true) if undecided.is_empty() => return Choice::Applies(guardrail),
                Some(true) => {
                    undecided.push(guardrail);
                    break;
                }
                None => undecided.push(guardrail),
            }
        }
        if undecided.is_empty() { Choice::None } else { Choice::Undecided(undecided) }
    }

    /// A sentence for each guardrail that can never apply.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.list.iter().enumerate().filter_map(|(position, later)| {
            let earlier = self.list[..position].iter().find(|earlier| earlier.matchers.cover(&later.matchers))?;
            let (later, earlier) = (quoted(&later.name), quoted(&earlier.name));
            Some(format!("guardrail {later} never applies, because {earlier} comes first and matches all that it does"))
        })
    }
}
