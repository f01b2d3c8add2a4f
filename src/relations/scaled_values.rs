//! A write of a workload that overwrites what its autoscaler has set.

use std::{cell::LazyCell, sync::Arc};

use indoc::indoc;
use json_patch::jsonptr::{Pointer, PointerBuf};
use serde_json::Value;

use super::{effects::Change, lineage::is_judged_through_maker, subject::Subject};
use crate::{
    document::Field,
    model::{
        claims::{Claims, Containers, OwnWrites, Slot, UpdateMode},
        finding::Finding,
        object::Object,
        rule::{Reach, Rule, Severity},
        view::Entry,
        workload::{Amount, ContainerRef, Phase, Side, Workload},
    },
    values::{Quantity, text},
};

pub static SCALED_VALUE_RESET: Rule = Rule {
    id: "scaled-value-reset",
    severity: Severity::Warning,
    reach: Reach::Relation,
    what: "A deploy overwrites a value that an autoscaler manages: the replicas, or a field that a SimpleAutoScaler \
        scales.",
    why: "If the HPA has scaled to 9 and the manifest says 2, the deploy drops the workload to 2 until the autoscaler \
        catches up. With `keepScaledValues` the webhook keeps the 9. `kubectl \
        scale`, scaling to 0 and starting a stopped workload are not reported, and neither is a paused autoscaler.",
    bad: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec: {replicas: 9}
        --- # and then this is written
        kind: Deployment
        spec: {replicas: 2}
    "},
    good: indoc! {"
        kind: HorizontalPodAutoscaler
        ---
        kind: Deployment
        spec: {replicas: 9}
        --- # and then this is written
        kind: Deployment
        spec: {replicas: 9}
    "},
};

/// Who sent a write.
pub struct Writer<'a> {
    pub user: &'a str,
    /// Every deploy tool does. It is costly to find out, and seldom needed.
    pub names_field_manager: &'a dyn Fn() -> bool,
}

/// One value that an autoscaler sets and a write changes.
pub struct Reset<'a> {
    pub autoscaler: &'a Arc<Entry>,
    pub slot: &'a Slot,
    /// Where the value belongs in the written object.
    pub pointer: PointerBuf,
    pub stored: Value,
    /// `None` if the write removes it.
    written: Option<Value>,
}

impl<'a> Change<'a> {
    /// `old` is the stored workload. It is read only if an autoscaler sets more in it than the replicas.
    pub fn resets<'o>(
        &self,
        writer: &Writer,
        old_replicas: impl Fn() -> Option<i64>,
        old: impl Fn() -> Option<(Object<'o>, &'o Entry)>,
    ) -> Vec<Reset<'a>> {
        let (around, reference) = (self.around(), self.entry.reference());
        let Some(new) = self.entry.workload() else { return Vec::new() };
        // A Rollout's controller scales down the Deployment that it takes over.
        let is_lender = LazyCell::new(|| around.borrowers_of(&reference).next().is_some());
        let old_replicas = LazyCell::new(old_replicas);
        let json = LazyCell::new(|| Some((old()?.0.root.to_json(), self.object.root.to_json())));
        let mut resets: Vec<Reset> = Vec::new();
        let mut seen = foldhash::HashSet::default();
        for autoscaler in around.autoscalers_of(&reference, Some(&new.labels)) {
            let Some(subject) = Subject::new(autoscaler, around, None) else { continue };
            let claims = autoscaler.claims().filter(|claims| claims.maker.is_none() && claims.own_writes.is_some());
            let Some(claims) = claims.filter(|_| !autoscaler.metadata.is_being_deleted) else { continue };
            let is_foreign = LazyCell::new(|| !writer.may_be(claims) && !is_judged_through_maker(&subject));
            let active =
                claims.writes.iter().filter(|write| matches!(write.mode, UpdateMode::Sets | UpdateMode::Multiplies));
            for slot in active
                .map(|write| &write.slot)
                .take_while(|_| around.spend(1 + new.pod.as_ref().map_or(0, |pod| pod.containers.len())))
            {
                let changed = match slot {
                    Slot::Replicas => {
                        old_replicas.and_then(|old| changed_replicas(claims, old, new)).filter(|_| !*is_lender)
                    }
                    Slot::Resource { containers: Containers::One(container), side, resource } => {
                        let stored = old().and_then(|(_, entry)| entry.workload());
                        stored.and_then(|stored| changed_resource(container, *side, resource, stored, new))
                    }
                    Slot::Other(path) => json.as_ref().and_then(|(old, new)| changed_field(path, old, new)),
                    Slot::Resource { .. } | Slot::PodSize => None,
                };
                if let Some((pointer, stored, written)) = changed
                    && *is_foreign
                    && seen.insert(pointer.clone())
                {
                    resets.push(Reset { autoscaler, slot, pointer, stored, written });
                }
            }
        }
        resets
    }
}

impl Writer<'_> {
    /// The name of its service account, if it is one.
    pub fn service_account(&self) -> Option<&str> {
        Some(self.user.strip_prefix("system:serviceaccount:")?.split_once(':')?.1)
    }

    /// In doubt it is, since undoing an autoscaler's own write would stop it for good.
    fn may_be(&self, autoscaler: &Claims) -> bool {
        let Some(OwnWrites::Patches { service_account }) = autoscaler.own_writes else { return false };
        self.service_account() == Some(service_account) || !(self.names_field_manager)()
    }
}

/// The place, the stored value and the written one.
type Changed = (PointerBuf, Value, Option<Value>);

fn changed_replicas(claims: &Claims, old: i64, new: &Workload) -> Option<Changed> {
    // Somebody stops the workload, or starts one that the autoscaler did not stop.
    let is_stop_or_start = new.replicas == Some(0) || (old == 0 && !claims.idles_at_zero);
    (new.replicas != Some(old) && !is_stop_or_start)
        .then(|| (PointerBuf::from_tokens(["spec", "replicas"]), old.into(), new.replicas.map(Into::into)))
}

fn changed_resource(
    container: &ContainerRef,
    side: Side,
    resource: &str,
    stored: &Workload,
    new: &Workload,
) -> Option<Changed> {
    let (pod, old_container) = (new.pod.as_ref()?, stored.pod.as_ref()?.find(container)?);
    // A number may now mean another container, whose value the autoscaler never set.
    let container = pod.find(container).filter(|container| container.name == old_container.name)?;
    let (old, written) =
        (old_container.resources.get(side, resource).known()?, container.resources.get(side, resource));
    (written != Amount::Is(old)).then_some(())?;
    let list = if container.phase == Phase::Main { "containers" } else { "initContainers" };
    let (index, side) = (pod.position_of(container)?.to_string(), format!("{side}s"));
    let pointer = PointerBuf::from_tokens(["spec", "template", "spec", list, &index, "resources", &side, resource]);
    let json = |amount: Quantity| Value::from(amount.to_string());
    Some((pointer, json(old), written.known().map(json)))
}

/// Follows a path of plain names and numbers. One with queries or escapes leads nowhere, and is not judged.
fn changed_field(path: &str, old: &Value, new: &Value) -> Option<Changed> {
    let pointer = PointerBuf::from_tokens(path.split('.'));
    let stored = pointer.resolve(old).ok().filter(|value| value.is_number() || value.is_string())?;
    // If the write removes what held the value, there is no place to keep it.
    let (parent, written) = (pointer.parent()?.resolve(new).ok()?.as_object()?, pointer.resolve(new).ok());
    // A number may now mean another item, such as another variable of an environment.
    let is_same_item = |above: &Pointer| {
        above.resolve(old).ok().map(|it| &it["name"]) == above.resolve(new).ok().map(|it| &it["name"])
    };
    // And a new key may stand in for the one that is gone, as `valueFrom` does for `value`.
    let old_parent = pointer.parent()?.resolve(old).ok()?;
    let is_replaced = written.is_none() && parent.keys().any(|key| old_parent.get(key).is_none());
    let is_same_place =
        std::iter::successors(pointer.parent(), |above| above.parent()).all(is_same_item) && !is_replaced;
    (is_same_place && written != Some(stored)).then(|| (pointer.clone(), stored.clone(), written.cloned()))
}

impl Reset<'_> {
    /// The warning for a write that goes through.
    pub fn finding(&self, object: &Object) -> Finding {
        let (autoscaler, slot, stored) = (self.autoscaler, self.slot, shown(&self.stored));
        let change = match &self.written {
            Some(written) => format!("changes {slot} from {stored} to {}", shown(written)),
            None => format!("removes {slot} (now {stored})"),
        };
        let message = format!("this write {change}, but {autoscaler} manages that value");
        // The API server fills in one replica before we see the write, so the manifest may have just dropped the field.
        let help = if *slot == Slot::Replicas && self.written == Some(1.into()) {
            "this happens once if you have just removed the field; keepScaledValues prevents it"
        } else {
            "leave the field out of the manifest, or turn on keepScaledValues"
        };
        Finding::new(&SCALED_VALUE_RESET, self.field(object), message, help).against(autoscaler)
    }

    /// The note for a write in which the stored value was put back.
    pub fn kept_finding(&self, object: &Object) -> Finding {
        let (autoscaler, slot, stored) = (self.autoscaler, self.slot, shown(&self.stored));
        let instead = self.written.iter().map(|written| format!(" in place of {}", shown(written))).collect::<String>();
        let message = format!("{autoscaler} sets {slot}, so {stored} was kept{instead}");
        let help = "to overrule it, annotate the workload with scalegate/ignore: scaled-value-reset";
        Finding::new(&SCALED_VALUE_RESET, self.field(object), message, help).against(autoscaler)
    }

    fn field<'o>(&self, object: &Object<'o>) -> Field<'o> {
        match self.slot {
            Slot::Replicas => object.spec().get("replicas"),
            Slot::Resource { .. } => object.spec().get("template").get("spec"),
            Slot::PodSize | Slot::Other(_) => object.spec(),
        }
    }
}

fn shown(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text::plain(text).to_string())
}
