//! Chooses the faults that get an Event. Every replica chooses the same ones.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use foldhash::HashMap;

use crate::{
    engine::Ruling,
    families::Kind,
    model::{kind::Role, rule::Rule, view::Entry},
    values::Name,
};

/// As many as the rate limit can renew in the default period.
const MAX_FAULTS: usize = 5000;
/// An outage of a metrics API concerns every HPA, and none of their owners can mend it.
const MAX_PER_SHARED_CAUSE: usize = 20;

/// The findings of one rule about one autoscaler, which make one Event.
#[derive(Clone)]
pub struct Fault {
    pub kind: &'static Kind,
    pub entry: Arc<Entry>,
    pub rule: &'static Rule,
    /// Changes with the messages of a relation. The object's own findings change only with `entry`.
    pub digest: u64,
}

#[derive(Default)]
pub struct Faults {
    list: Vec<Fault>,
    shared_causes: HashMap<(&'static str, Name), usize>,
}

impl Faults {
    /// Takes an object's findings that harm scaling. Objects must come sorted by namespace.
    pub fn add<'a>(
        &mut self,
        kind: &'static Kind,
        entry: &Arc<Entry>,
        own: impl Iterator<Item = &'static Rule>,
        related: impl Iterator<Item = &'a Ruling>,
    ) {
        if kind.api.role != Role::Autoscaler || kind.is_auxiliary {
            return;
        }
        let mut digests: Vec<_> = own.map(|rule| (rule, 0)).collect();
        for ruling in related {
            if let Some(cause) = ruling.finding.shared_cause() {
                let concerned = self.shared_causes.entry(cause).or_default();
                *concerned += 1;
                if *concerned > MAX_PER_SHARED_CAUSE {
                    continue;
                }
            }
            let mut hasher = DefaultHasher::new();
            ruling.finding.message.hash(&mut hasher);
            digests.push((ruling.finding.rule, hasher.finish()));
        }
        digests.sort_by_key(|(rule, _)| rule.id);
        for of_one_rule in digests.chunk_by(|(a, _), (b, _)| a.id == b.id) {
            let digest = of_one_rule.iter().fold(0, |sum: u64, (_, digest)| sum.wrapping_add(*digest));
            self.list.push(Fault { kind, entry: Arc::clone(entry), rule: of_one_rule[0].0, digest });
        }
    }

    /// Namespaces take turns, so that one with many faults neither crowds out nor delays the others.
    pub fn chosen(self) -> Vec<Fault> {
        let namespaces = self.list.chunk_by(|a, b| a.entry.namespace == b.entry.namespace);
        let mut by_turn: Vec<_> = namespaces.flat_map(|faults| faults.iter().take(MAX_FAULTS).enumerate()).collect();
        by_turn.sort_by_key(|(turn, _)| *turn);
        by_turn.into_iter().take(MAX_FAULTS).map(|(_, fault)| fault.clone()).collect()
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::{
        document::json,
        engine::{Engine, catalog},
        families,
        model::{finding::Finding, object::Object, view::Origin},
    };

    fn hpa(namespace: &str, name: &str) -> (&'static Kind, Arc<Entry>, Ruling) {
        let kind = families::find_kind("autoscaling", "HorizontalPodAutoscaler").unwrap();
        let text = format!(r#"{{"apiVersion": "autoscaling/v2", "metadata": {{"name": "{name}"}}, "spec": {{}}}}"#);
        let (document, engine) = (json::read_stored(text.as_bytes()).unwrap(), Engine::default());
        let inspection = engine.inspect(kind, &Object::new(document.root(), Some(namespace)), None, Origin::Cluster);
        (kind, inspection.entry, inspection.report.into_rulings().remove(0))
    }

    pub fn fault(namespace: &str, name: &str) -> Fault {
        let (kind, entry, ruling) = hpa(namespace, name);
        Fault { kind, entry, rule: ruling.finding.rule, digest: 0 }
    }

    pub fn ruling(rule: &str, message: &str) -> Ruling {
        let (_, _, mut ruling) = hpa("shop", "web");
        ruling.finding = Finding { rule: catalog::find(rule).unwrap(), message: message.into(), ..ruling.finding };
        ruling
    }

    #[test]
    fn a_shared_cause_makes_few_events_and_hides_no_other_fault() {
        let rulings = [ruling("metrics-api-unavailable", "down"), ruling("missing-requests", "none")];
        let mut faults = Faults::default();
        for number in 0..100 {
            let Fault { kind, entry, .. } = fault(&format!("team-{number}"), "web");
            faults.add(kind, &entry, std::iter::empty(), rulings.iter());
        }
        let chosen = faults.chosen();
        let count = |id| chosen.iter().filter(|fault| fault.rule.id == id).count();
        assert_eq!((count("metrics-api-unavailable"), count("missing-requests")), (MAX_PER_SHARED_CAUSE, 100));
    }

    #[test]
    fn a_crowded_namespace_leaves_room_for_the_others() {
        let mut list = vec![fault("crowded", "web"); 2 * MAX_FAULTS];
        list.push(fault("quiet", "web"));
        let chosen = Faults { list, ..Faults::default() }.chosen();
        assert_eq!((chosen.len(), chosen[1].entry.namespace.as_str()), (MAX_FAULTS, "quiet"));
    }
}
