//! The memory that one port's connections may take, and who must leave when it is full.

use std::{
    cmp::Reverse,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use foldhash::HashMap;
use futures::task::AtomicWaker;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use tokio::sync::Notify;

const ROOM_BYTES: usize = 48 << 20;
/// Where newcomers wait while the room is full of requests. They displace one only once they bring their own.
const DOORWAY_BYTES: usize = 4 << 20;
/// Its task, its TLS state and its buffers.
const CONNECTION_BYTES: usize = 32 << 10;
/// The API server has a body ready before it sends the headers, so one that takes this long is not its own.
pub const STALLED_AFTER: Duration = Duration::from_secs(2);

pub struct Room {
    ledger: Mutex<Ledger>,
    /// Connections that were refused or dropped.
    turned_away: Counter,
}

/// One connection's place, which is freed when this is dropped.
pub struct Seat {
    room: Arc<Room>,
    pub address: IpAddr,
    id: u64,
    pub dismissal: Arc<Dismissal>,
}

/// Tells a connection and its requests to end.
#[derive(Default)]
pub struct Dismissal {
    is_given: AtomicBool,
    pub socket: AtomicWaker,
    requests: Notify,
}

/// What a connection holds, or a part of that.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub bytes: usize,
    /// Requests in flight, and replies that are yet to be sent.
    pub exchanges: usize,
    /// The requests among them whose body has arrived.
    pub reviews: usize,
}

#[derive(Default)]
struct Ledger {
    callers: HashMap<IpAddr, Caller>,
    bytes: usize,
    next_id: u64,
}

#[derive(Default)]
struct Caller {
    connections: HashMap<u64, Connection>,
    bytes: usize,
}

struct Connection {
    load: Load,
    /// When it last became idle, or ceased to be.
    since: Instant,
    dismissal: Arc<Dismissal>,
}

impl Room {
    pub fn new(turned_away: Counter) -> Self {
        Self { ledger: Mutex::default(), turned_away }
    }

    pub fn connection_count(&self) -> usize {
        self.ledger.lock().callers.values().map(|caller| caller.connections.len()).sum()
    }

    /// A new connection has asked for nothing yet, so it never displaces a review.
    pub fn admit(self: &Arc<Self>, address: IpAddr) -> Option<Seat> {
        let mut ledger = self.ledger.lock();
        let id = ledger.next_id;
        ledger.next_id += 1;
        let fits = self.clear(&mut ledger, CONNECTION_BYTES, |ledger| ledger.spare_connection(address, id))
            || (ledger.largest_holder() != Some(address)
                && ledger.bytes + CONNECTION_BYTES <= ROOM_BYTES + DOORWAY_BYTES);
        if !fits {
            self.turned_away.inc();
            return None;
        }
        let dismissal = Arc::<Dismissal>::default();
        let connection = Connection { load: Load::default(), since: Instant::now(), dismissal: Arc::clone(&dismissal) };
        ledger.callers.entry(address).or_default().connections.insert(id, connection);
        ledger.add(address, id, Load { bytes: CONNECTION_BYTES, ..Load::default() });
        Some(Seat { room: Arc::clone(self), address, id, dismissal })
    }

    /// Drops the connections that `choose` names until `bytes` fit. False if it runs out of them.
    fn clear(&self, ledger: &mut Ledger, bytes: usize, choose: impl Fn(&Ledger) -> Option<(IpAddr, u64)>) -> bool {
        while ledger.bytes + bytes > ROOM_BYTES {
            let Some((address, id)) = choose(ledger) else { return false };
            self.dismiss(ledger, address, id);
        }
        true
    }

    fn dismiss(&self, ledger: &mut Ledger, address: IpAddr, id: u64) {
        if let Some(Connection { dismissal, .. }) = ledger.remove(address, id) {
            self.turned_away.inc();
            dismissal.is_given.store(true, Ordering::SeqCst);
            dismissal.socket.wake();
            dismissal.requests.notify_waiters();
        }
    }
}

impl Seat {
    /// False if there is no room, and this address holds the most.
    #[must_use]
    pub fn take(&self, load: Load) -> bool {
        let (mut ledger, Self { address, id, .. }) = (self.room.ledger.lock(), self);
        let choose = |ledger: &Ledger| ledger.spare_connection(*address, *id).or_else(|| ledger.busy_rival(*address));
        let fits = !self.dismissal.is_given() && (load.bytes == 0 || self.room.clear(&mut ledger, load.bytes, choose));
        if fits {
            ledger.add(*address, *id, load);
        }
        fits
    }

    pub fn give_back(&self, load: Load) {
        self.room.ledger.lock().subtract(self.address, self.id, load);
    }

    pub fn dismiss(&self) {
        self.room.dismiss(&mut self.room.ledger.lock(), self.address, self.id);
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.room.ledger.lock().remove(self.address, self.id);
    }
}

impl Dismissal {
    pub fn is_given(&self) -> bool {
        self.is_given.load(Ordering::SeqCst)
    }

    pub async fn given(&self) {
        let notice = self.requests.notified();
        if !self.is_given() {
            notice.await;
        }
    }
}

impl Ledger {
    fn add(&mut self, address: IpAddr, id: u64, more: Load) {
        self.change(address, id, more, |held, more| held + more);
    }

    fn subtract(&mut self, address: IpAddr, id: u64, less: Load) {
        self.change(address, id, less, usize::saturating_sub);
    }

    /// A connection that was dismissed is off the books already.
    fn change(&mut self, address: IpAddr, id: u64, by: Load, apply: impl Fn(usize, usize) -> usize) {
        let Some(caller) = self.callers.get_mut(&address) else { return };
        let Some(Connection { load, since, .. }) = caller.connections.get_mut(&id) else { return };
        let was_idle = load.exchanges == 0;
        load.bytes = apply(load.bytes, by.bytes);
        load.exchanges = apply(load.exchanges, by.exchanges);
        load.reviews = apply(load.reviews, by.reviews);
        if was_idle != (load.exchanges == 0) {
            *since = Instant::now();
        }
        caller.bytes = apply(caller.bytes, by.bytes);
        self.bytes = apply(self.bytes, by.bytes);
    }

    fn remove(&mut self, address: IpAddr, id: u64) -> Option<Connection> {
        let caller = self.callers.get_mut(&address)?;
        let connection = caller.connections.remove(&id)?;
        caller.bytes -= connection.load.bytes;
        self.bytes -= connection.load.bytes;
        if caller.connections.is_empty() {
            self.callers.remove(&address);
        }
        Some(connection)
    }

    fn largest_holder(&self) -> Option<IpAddr> {
        self.callers.iter().max_by_key(|(_, caller)| caller.bytes).map(|(address, _)| *address)
    }

    /// The connection that has been idle or stalled for longest, of the largest holder that has one.
    fn spare_connection(&self, asker: IpAddr, askers_id: u64) -> Option<(IpAddr, u64)> {
        let (largest, now) = (self.largest_holder()?, Instant::now());
        let asker_has_half = self.callers.get(&asker).is_some_and(|caller| caller.bytes > ROOM_BYTES / 2);
        // A small holder need not trade its own connections, and nobody grows past half at the cost of others.
        let may_lose = |address: IpAddr| address == largest || (address != asker && !asker_has_half);
        let spare = self.callers.iter().filter(|(address, _)| may_lose(**address)).flat_map(|(address, caller)| {
            let spare = caller.connections.iter().filter(|(id, held)| **id != askers_id && held.is_spare(now));
            spare.map(|(id, held)| (Reverse(caller.bytes), held.since, *address, *id))
        });
        spare.min().map(|(.., address, id)| (address, id))
    }

    /// A connection of an address that holds clearly more than `asker`, if possible one without a whole review.
    fn busy_rival(&self, asker: IpAddr) -> Option<(IpAddr, u64)> {
        let largest = self.largest_holder()?;
        let (rival, own) = (self.callers.get(&largest)?, self.callers.get(&asker)?);
        let (id, _) = rival.connections.iter().min_by_key(|(_, held)| (held.load.reviews > 0, held.since))?;
        (rival.bytes > own.bytes + CONNECTION_BYTES).then_some((largest, *id))
    }
}

impl Connection {
    fn is_spare(&self, now: Instant) -> bool {
        self.load.exchanges == 0 || (self.load.reviews == 0 && now.duration_since(self.since) > STALLED_AFTER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SEATS: usize = ROOM_BYTES / CONNECTION_BYTES;
    const REVIEW: Load = Load { bytes: 0, exchanges: 1, reviews: 1 };

    fn enter(room: &Arc<Room>, host: u8, count: usize) -> Vec<Seat> {
        (0..count).map(|_| room.admit([10, 0, 0, host].into()).unwrap()).collect()
    }

    fn dismissed(seats: &[Seat]) -> usize {
        seats.iter().filter(|seat| seat.dismissal.is_given()).count()
    }

    #[test]
    fn idle_connections_go_before_the_reviews_of_the_largest_holder() {
        let room = Arc::new(Room::new(Counter::default()));
        let (busy, idle) = (enter(&room, 1, SEATS - 10), enter(&room, 2, 10));
        assert!(busy.iter().all(|seat| seat.take(REVIEW)));
        let newcomers = enter(&room, 3, 20);
        assert_eq!([&busy, &idle, &newcomers].map(|seats| dismissed(seats)), [0, 10, 0]);
    }

    #[test]
    fn a_room_full_of_one_callers_requests_yields_to_anothers_request_only() {
        let room = Arc::new(Room::new(Counter::default()));
        let (busy, request) = (enter(&room, 1, SEATS), Load { bytes: CONNECTION_BYTES, ..REVIEW });
        assert!(busy.iter().all(|seat| seat.take(REVIEW)));
        assert!(room.admit(busy[0].address).is_none() && !busy[0].take(request));
        let newcomer = enter(&room, 2, 1);
        assert_eq!(dismissed(&busy), 0);
        assert!(newcomer[0].take(request));
        assert_eq!(dismissed(&busy), 2);
    }
}
