//! When each fault is reported. It reads no clock, so its limits are tested without waiting.

#[cfg(test)]
mod tests;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use super::faults::Fault;

/// Between two reports, each of which is three reads and one write at most.
const SPACING: Duration = Duration::from_millis(200);
/// The spacing doubles with each failure in a row, up to this.
const MAX_SPACING: Duration = Duration::from_secs(60);
/// Between two reports of a fault that keeps changing.
const CHANGE_SPACING: Duration = Duration::from_secs(30);
/// A quota or a deletion can forbid all Events of one namespace, which must not hold up the others.
const NAMESPACE_REST: Duration = Duration::from_secs(120);

pub struct Schedule {
    renewal: Duration,
    /// Of those that are due at once, the first goes first.
    slots: Vec<Slot>,
    spacing: Duration,
    not_before: Instant,
}

struct Slot {
    fault: Fault,
    due: Instant,
    /// How far a change can bring `due` forward.
    earliest: Instant,
}

fn key(fault: &Fault) -> (&str, &str, &str, &str) {
    (&fault.entry.namespace, &fault.entry.name, fault.kind.api.kind, fault.rule.id)
}

impl Schedule {
    pub fn new(renewal: Duration, now: Instant) -> Self {
        Self { renewal, slots: Vec::new(), spacing: SPACING, not_before: now }
    }

    /// Takes the faults that there are now, and forgets the others.
    pub fn replace(&mut self, faults: &[Fault], now: Instant) {
        let known: foldhash::HashMap<_, _> = self.slots.iter().map(|slot| (key(&slot.fault), slot)).collect();
        let slot = |fault: &Fault| {
            let Some(old) = known.get(&key(fault)) else {
                return Slot { fault: fault.clone(), due: now, earliest: now };
            };
            // An object that was deleted and made again has an equal entry, but not the same one.
            let is_same = Arc::ptr_eq(&old.fault.entry, &fault.entry) && old.fault.digest == fault.digest;
            let due = if is_same { old.due } else { old.due.min(old.earliest.max(now)) };
            Slot { fault: fault.clone(), due, earliest: old.earliest }
        };
        self.slots = faults.iter().map(slot).collect();
    }

    /// The fault that has waited longest, and when it may be reported.
    pub fn next(&self) -> Option<(Instant, &Fault)> {
        let slot = self.slots.iter().min_by_key(|slot| slot.due)?;
        Some((slot.due.max(self.not_before), &slot.fault))
    }

    pub fn has_reported(&mut self, fault: &Fault, now: Instant) {
        self.spacing = SPACING;
        self.not_before = now + self.spacing;
        if let Some(slot) = self.slots.iter_mut().find(|slot| key(&slot.fault) == key(fault)) {
            slot.due = now + self.renewal;
            slot.earliest = now + CHANGE_SPACING;
        }
    }

    pub fn has_failed(&mut self, fault: &Fault, now: Instant) {
        self.spacing = (self.spacing * 2).min(MAX_SPACING);
        self.not_before = now + self.spacing;
        for slot in self.slots.iter_mut().filter(|slot| slot.fault.entry.namespace == fault.entry.namespace) {
            slot.earliest = now + NAMESPACE_REST;
            slot.due = slot.due.max(slot.earliest);
        }
        // Behind the rest of its namespace, in case this fault alone cannot be written.
        if let Some(slot) = self.slots.iter_mut().find(|slot| key(&slot.fault) == key(fault)) {
            slot.due += self.spacing;
        }
    }
}
