//! Applies the guardrails to an autoscaler: their limits in any judgement, and their defaults to a file.

use super::{
    Engine,
    guardrails::{Choice, Guardrail},
    reading::Reading,
};
use crate::{
    document::Document,
    families::{self, Autoscaler, Extent, Kind},
    model::{
        dial::{Guarded, Source},
        finding::{Doubt, Findings},
        kind::Role,
        object::Object,
        view::{Coverage, Entry, Neighbourhood, Origin, View},
        workload::ContainerRef,
    },
    relations::{self, Maker},
    values::Labels,
};

/// An object from a file, as admission would leave it.
pub struct Defaulted {
    /// The object alone. Its values keep their places in the file.
    pub document: Document,
    /// A sentence for each value that a guardrail gave.
    pub lines: Vec<String>,
    pub details: serde_json::Value,
}

/// What is known of a judgement, beside the view.
#[derive(Clone, Copy, Default)]
pub(super) struct Vantage {
    /// The server watches a cluster that this review may not see. Another review of the same write will.
    pub is_blinkered: bool,
    /// A controller can write what it makes before we have seen its maker.
    pub may_be_controller: bool,
}

impl Engine {
    /// `None` if no guardrail gives this object from a file anything.
    pub fn with_guardrail_defaults(&self, kind: &'static Kind, object: &Object, view: &View) -> Option<Defaulted> {
        let is_exempt = || self.config.exempts_namespace(object.namespace_or_default()) || object.is_being_deleted();
        if !self.config.guardrails.has_defaults || kind.api.role != Role::Autoscaler || is_exempt() {
            return None;
        }
        let Choice::Applies(guardrail) = self.choose_guardrail(object, view) else { return None };
        let model = Reading::of(kind, object, &self.config, kind.settings_in(view), Extent::Whole).model?;
        let controls = if is_made(&*model) { Vec::new() } else { model.controls(Origin::File) };
        let mut fills = guardrail.fills(&controls);
        let additions = fills.additions();
        let (lines, details) = fills.account();
        (!additions.is_empty()).then(|| Defaulted {
            document: Document::with_additions(object.root, &additions),
            lines,
            details,
        })
    }

    /// Whether the view has settings or namespace labels that change how such an object from a file is read.
    pub fn reads_by(&self, kind: &Kind, namespace: &str, view: &View) -> bool {
        let guardrails = &self.config.guardrails;
        let has_defaults =
            guardrails.has_defaults && guardrails.read_namespace_labels && kind.api.role == Role::Autoscaler;
        kind.settings_in(view).is_some() || (has_defaults && view.namespace_labels(namespace).is_some())
    }

    pub(super) fn choose_guardrail(&self, object: &Object, view: &View) -> Choice<'_> {
        self.config.guardrails.choose(object.namespace_or_default(), &self.labels_for_guardrails(object), view)
    }

    /// What the entry must keep for `judge_guardrails`. Given `only`, that is just what this guardrail objects to.
    pub(super) fn guarded(
        &self,
        object: &Object,
        model: &dyn Autoscaler,
        only: Option<&Guardrail>,
    ) -> Option<Box<Guarded>> {
        let guardrails = &self.config.guardrails;
        let controls = if guardrails.is_empty() { Vec::new() } else { model.controls(Origin::Cluster) };
        let dials = guardrails.suspects(only, &controls);
        let may_be_undecided = only.is_none() && guardrails.read_namespace_labels && !controls.is_empty();
        let node = object.metadata.get("namespace").node();
        (!dials.is_empty() || may_be_undecided)
            .then(|| Box::new(Guarded { labels: self.labels_for_guardrails(object), node, dials }))
    }

    pub(super) fn judge_guardrails(
        &self,
        kind: &Kind,
        entry: &Entry,
        view: &View,
        vantage: Vantage,
        findings: &mut Findings,
    ) {
        let Some(guarded) = &entry.guarded else { return };
        let around = relations::neighbourhood_of(entry, view);
        match relations::maker(entry, &around) {
            Maker::Seen => return,
            Maker::Unseen if !names_unserved_maker(entry, &around) => return,
            Maker::Missing | Maker::Unseen if vantage.may_be_controller => return,
            Maker::Missing | Maker::Unseen | Maker::None => {}
        }
        let guardrail = match self.config.guardrails.choose(&entry.namespace, &guarded.labels, view) {
            Choice::Applies(guardrail) => guardrail,
            Choice::Undecided(pending) if !vantage.is_blinkered => {
                return findings.extend(pending.first().map(|it| it.undecided(entry)));
            }
            Choice::Undecided(_) | Choice::None => return,
        };
        let settings = kind.settings.and_then(|settings| view.shard(&settings.group_kind()));
        for dial in &guarded.dials {
            let doubt = match dial.source {
                // The review that sees the cluster knows better.
                Source::SettingsOf(_) | Source::UnnamedContainers if vantage.is_blinkered => continue,
                Source::SettingsOf(_) if settings.is_some_and(|shard| shard.coverage == Coverage::Unsynced) => {
                    Some(Doubt::Unseen("the cluster's own default"))
                }
                Source::UnnamedContainers => match has_unnamed_containers(entry, &around) {
                    Some(false) => continue,
                    Some(true) => None,
                    None => Some(Doubt::Unseen("if there is one")),
                },
                _ => None,
            };
            findings.extend(guardrail.judge(dial).map(|finding| finding.with_doubt(doubt)));
        }
    }

    fn labels_for_guardrails(&self, object: &Object) -> Labels {
        if self.config.guardrails.read_labels { families::read_labels(object.metadata) } else { Labels::default() }
    }
}

/// Whether it says that an autoscaler's controller made it. That controller would undo any patch.
pub(super) fn is_made(model: &dyn Autoscaler) -> bool {
    model.content().claims().is_some_and(|claims| claims.names_a_maker())
}

/// Such a maker cannot exist, and the garbage collector never removes what names it.
fn names_unserved_maker(entry: &Entry, around: &Neighbourhood) -> bool {
    let maker = entry.claims().and_then(|claims| claims.maker.as_ref());
    maker.is_some_and(|it| around.coverage(&it.kind) == Coverage::Unsynced && around.has_scale(&it.kind).is_none())
}

fn has_unnamed_containers<'a>(entry: &'a Entry, around: &Neighbourhood<'a>) -> Option<bool> {
    let claims = entry.claims()?;
    let (workload, _) = around.workloads_of(&claims.target).next()?;
    let pod = around.template_of(workload)?.workload()?.pod.as_ref()?;
    let named: foldhash::HashSet<_> = claims.containers.iter().map(|(container, _)| container).collect();
    Some(pod.main_containers().any(|container| !named.contains(&ContainerRef::Named(container.name.clone()))))
}
