//! Reads a VPA as a whole.

use super::{
    boost::read_boost,
    container_policy::ContainerPolicy,
    fields::REFUSED,
    update_policy::{VpaMode, read_update_policy, webhook_doubt},
};
use crate::{
    document::Field,
    families::{
        bounds::Effective,
        common_rules::DUPLICATE_ENTRY,
        reader::{Reader, record},
        target::{TargetRef, UNKNOWN_TARGET_KIND},
    },
    model::{
        finding::{Doubt, Finding},
        object::Object,
    },
    values::text::quoted,
};

/// The VPA finds these by their kind alone, whatever the `apiVersion` says.
const WELL_KNOWN_KINDS: [(&str, &str); 7] = [
    ("Deployment", "apps/v1"),
    ("StatefulSet", "apps/v1"),
    ("DaemonSet", "apps/v1"),
    ("ReplicaSet", "apps/v1"),
    ("ReplicationController", "v1"),
    ("Job", "batch/v1"),
    ("CronJob", "batch/v1"),
];

pub struct Vpa<'a> {
    pub root: Field<'a>,
    pub target: TargetRef<'a>,
    pub mode: Option<VpaMode>,
    /// The fewest pods among which it evicts one.
    pub min_replicas: Effective<'a, i64>,
    pub webhook_doubt: Option<Doubt>,
    pub has_boost: bool,
    /// The first policy for each container name.
    pub named: Vec<ContainerPolicy<'a>>,
    /// The last `*` policy, or the default. A named one replaces it whole.
    pub others: ContainerPolicy<'a>,
}

impl<'a> Vpa<'a> {
    pub fn read(object: &Object<'a>, reader: &mut Reader) -> Self {
        record!(reader, object.spec() => {
            target: "targetRef",
            update_policy: "updatePolicy",
            resource_policy: "resourcePolicy",
            recommenders: "recommenders",
            boost: "startupBoost",
        });
        let target = read_target(target, reader);
        let (mode, min_replicas) = read_update_policy(update_policy, reader);
        let webhook_doubt = webhook_doubt(mode);
        for (index, recommender) in reader.list(recommenders).enumerate() {
            record!(reader, recommender => { name: "name" });
            reader.required_text(name, REFUSED);
            if index == 1 {
                let message = "this is a second recommender, and the VPA takes only one";
                reader.add(Finding::new(&DUPLICATE_ENTRY, recommender, message, "keep one").with_doubt(webhook_doubt));
            }
        }

        record!(reader, resource_policy => { policies: "containerPolicies" });
        let (mut named, mut others) = (Vec::new(), ContainerPolicy::default_at(policies));
        let mut seen = foldhash::HashSet::default();
        for item in reader.list(policies) {
            let policy = ContainerPolicy::read(item, webhook_doubt, reader);
            let Some(name) = policy.name.text().filter(|name| !name.is_empty()) else { continue };
            let is_first = seen.insert(name);
            if !is_first {
                let message = format!("{} has two policies, and the VPA uses only one of them", quoted(name));
                reader.add(
                    Finding::new(&DUPLICATE_ENTRY, policy.name, message, "merge them").with_doubt(Doubt::Tolerated),
                );
            }
            if name == "*" {
                others = policy;
            } else if is_first {
                named.push(policy);
            }
        }
        Self {
            root: object.root,
            target,
            mode,
            min_replicas,
            webhook_doubt,
            has_boost: read_boost(boost, reader),
            named,
            others,
        }
    }
}

fn read_target<'a>(field: Field<'a>, reader: &mut Reader) -> TargetRef<'a> {
    let target = TargetRef::read(field, reader);
    let Some((_, _, kind)) = target.built_in() else { return target };
    match WELL_KNOWN_KINDS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(kind)) {
        Some((known, api_version)) if known == kind => TargetRef { api_version: Some(api_version), ..target },
        Some((known, _)) => {
            let message = format!("the VPA's kinds are case-sensitive, so {} matches no workload", quoted(kind));
            reader.add(Finding::new(&UNKNOWN_TARGET_KIND, field.get("kind"), message, "").meaning_value(Some(known)));
            TargetRef { kind: None, ..target }
        }
        None => {
            target.check_spelling(&mut reader.findings);
            target
        }
    }
}
