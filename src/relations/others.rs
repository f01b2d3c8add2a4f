//! The other autoscalers of a target, for `explain`.

use serde::Serialize;

use super::{rivals::Rivals, subject::Subject};
use crate::model::{
    claims::{Claims, Slot, UpdateMode},
    workload::Side,
};

const MAX_LISTED: usize = 16;

#[derive(Serialize)]
pub struct OtherAutoscaler {
    pub kind: &'static str,
    pub name: String,
    pub target: String,
    pub writes: Vec<String>,
}

pub fn other_autoscalers(subject: &Subject) -> Vec<OtherAutoscaler> {
    let targets = subject.scaled_objects();
    let others = targets.iter().flat_map(|target| {
        // Some of the peers are the subject's own makers and products.
        let mut peers = Rivals::default();
        subject.peers(target).take(2 * MAX_LISTED).for_each(|(peer, claims)| peers.add(peer, claims));
        peers.distinct(subject).into_iter().map(|(peer, claims)| OtherAutoscaler {
            kind: peer.kind.kind,
            name: peer.name.to_string(),
            target: target.reference.to_string(),
            writes: writes(claims),
        })
    });
    others.take(MAX_LISTED).collect()
}

/// Leaves out what only follows from the rest: the hold on the pod size, and limits that move with their requests.
fn writes(claims: &Claims) -> Vec<String> {
    let described = claims.writes.iter().filter_map(|write| match (&write.slot, write.mode) {
        (Slot::PodSize, _) | (Slot::Resource { side: Side::Limit, .. }, UpdateMode::OverridesInPods) => None,
        (slot, UpdateMode::Paused) => Some(format!("{slot} once its pause ends")),
        (slot, _) => Some(slot.to_string()),
    });
    described.collect()
}
