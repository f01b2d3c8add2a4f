//! Whether two claims touch the same part of a workload.

use foldhash::HashMap;

use crate::model::{
    claims::{Containers, Slot, Write},
    workload::{ContainerRef, Pod, Side},
};

/// One autoscaler's writes, arranged so that comparing two long lists takes linear time.
pub struct Writes<'a> {
    pod: Option<&'a Pod>,
    by_slot: HashMap<Slot, &'a Write>,
    by_resource: HashMap<(Side, &'a str), Vec<&'a Write>>,
    /// The few that cover many containers.
    broad: Vec<&'a Write>,
}

impl<'a> Writes<'a> {
    pub fn new(all: &'a [Write], pod: Option<&'a Pod>) -> Self {
        let mut writes = Self { pod, by_slot: HashMap::default(), by_resource: HashMap::default(), broad: Vec::new() };
        for write in all {
            if let Slot::Resource { side, resource, .. } = &write.slot {
                writes.by_resource.entry((*side, resource)).or_default().push(write);
            }
            if is_broad(&write.slot) {
                writes.broad.push(write);
            } else {
                writes.by_slot.entry(by_name(&write.slot, pod)).or_insert(write);
            }
        }
        writes
    }

    /// The first write that touches `slot`.
    pub fn touching(&self, slot: &Slot) -> Option<&'a Write> {
        let touches = |write: &&Write| overlap(&write.slot, slot, self.pod);
        match slot {
            Slot::Resource { side, resource, .. } if is_broad(slot) => {
                self.by_resource.get(&(*side, resource.as_str()))?.iter().copied().find(touches)
            }
            _ => {
                self.by_slot.get(&by_name(slot, self.pod)).copied().or_else(|| self.broad.iter().copied().find(touches))
            }
        }
    }
}

fn is_broad(slot: &Slot) -> bool {
    matches!(slot, Slot::Resource { containers: Containers::AllExcept(_), .. })
}

/// The slot with its container named, where the pod tells which one an index means.
fn by_name(slot: &Slot, pod: Option<&Pod>) -> Slot {
    let mut slot = slot.clone();
    if let Slot::Resource { containers: Containers::One(container), .. } = &mut slot {
        *container = named(container, pod);
    }
    slot
}

fn named(container: &ContainerRef, pod: Option<&Pod>) -> ContainerRef {
    pod.and_then(|pod| pod.find(container))
        .map_or_else(|| container.clone(), |found| ContainerRef::Named(found.name.clone()))
}

/// For a pair of which at least one is broad. What is unknown does not overlap.
fn overlap(first: &Slot, second: &Slot, pod: Option<&Pod>) -> bool {
    let (
        Slot::Resource { containers: ours, side, resource },
        Slot::Resource { containers: theirs, side: their_side, resource: their_resource },
    ) = (first, second)
    else {
        return false;
    };
    let containers_overlap = || match (ours, theirs) {
        (Containers::One(one), Containers::AllExcept(except))
        | (Containers::AllExcept(except), Containers::One(one)) => {
            let exists = pod.is_none_or(|pod| pod.find(one).is_some());
            exists
                && if let ContainerRef::Named(name) = named(one, pod) {
                    except.binary_search(&name).is_err()
                } else {
                    except.is_empty()
                }
        }
        (Containers::AllExcept(ours), Containers::AllExcept(theirs)) => match pod {
            Some(pod) => pod
                .running()
                .any(|container| [ours, theirs].iter().all(|except| except.binary_search(&container.name).is_err())),
            None => ours.is_empty() && theirs.is_empty(),
        },
        (Containers::One(ours), Containers::One(theirs)) => named(ours, pod) == named(theirs, pod),
    };
    side == their_side && resource == their_resource && containers_overlap()
}
