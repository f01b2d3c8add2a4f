//! Memory for bodies, shared so that no caller starves another.

use std::{cmp::Reverse, net::IpAddr, sync::Arc, time::Instant};

use foldhash::HashMap;
use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::server::listener::STALLED_AFTER;

const ALLOWANCE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Allowance {
    grants: Mutex<Vec<Grant>>,
}

/// One body's part, which returns when this is dropped.
pub struct Share {
    allowance: Arc<Allowance>,
    revocation: Arc<Notify>,
}

struct Grant {
    address: IpAddr,
    bytes: usize,
    /// `None` once the body is whole.
    arriving_since: Option<Instant>,
    revocation: Arc<Notify>,
}

impl Allowance {
    /// Where it is used up, takes from bodies that have stalled, and then from an address that holds more.
    pub fn take(self: &Arc<Self>, address: IpAddr, bytes: usize) -> Option<Share> {
        let mut grants = self.grants.lock();
        while grants.iter().map(|grant| grant.bytes).sum::<usize>() + bytes > ALLOWANCE_BYTES {
            let at = next_to_revoke(&grants, address, bytes)?;
            grants.remove(at).revocation.notify_one();
        }
        let revocation = Arc::<Notify>::default();
        grants.push(Grant {
            address,
            bytes,
            arriving_since: Some(Instant::now()),
            revocation: Arc::clone(&revocation),
        });
        Some(Share { allowance: Arc::clone(self), revocation })
    }
}

fn next_to_revoke(grants: &[Grant], asker: IpAddr, wanted: usize) -> Option<usize> {
    let mut held = HashMap::<IpAddr, usize>::default();
    for grant in grants {
        *held.entry(grant.address).or_default() += grant.bytes;
    }
    let (held_by, now) = (|address| held.get(&address).copied().unwrap_or_default(), Instant::now());
    let has_stalled = |grant: &Grant| {
        grant.arriving_since.is_some_and(|since| now.duration_since(since) > STALLED_AFTER)
            && held_by(grant.address) >= held_by(asker)
    };
    let newest_of_a_larger_holder = || {
        let larger = grants.iter().enumerate().filter(|(_, grant)| held_by(grant.address) > held_by(asker) + wanted);
        larger.min_by_key(|(at, grant)| Reverse((held_by(grant.address), *at))).map(|(at, _)| at)
    };
    grants.iter().position(has_stalled).or_else(newest_of_a_larger_holder)
}

impl Share {
    /// Its holder must then let go of the body.
    pub async fn revoked(&self) {
        self.revocation.notified().await;
    }

    pub fn note_whole_body(&self) {
        if let Some(grant) = self.allowance.grants.lock().iter_mut().find(|grant| self.is(grant)) {
            grant.arriving_since = None;
        }
    }

    fn is(&self, grant: &Grant) -> bool {
        Arc::ptr_eq(&self.revocation, &grant.revocation)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        self.allowance.grants.lock().retain(|grant| !self.is(grant));
    }
}
