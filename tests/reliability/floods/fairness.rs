//! One caller takes all that it can, and another is still served.

use std::io::Write;

use crate::{
    limits::{MAX_BODY, MAX_CONNECTIONS, open_connections, padded},
    rig::{
        caller::{expect_patch, ordinary_review, review_on_new_connection},
        memory,
        stall::{self, STRANGER},
    },
    support::{eventually, webhook::Webhook},
};

#[test]
fn bare_connections_displace_only_those_of_their_own_address() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let webhook = Webhook::start(&[]);
    let (idle, review) = (memory::resident(&webhook), ordinary_review());
    let request = stall::head(review.len()).replacen("Host:", "Connection: close\r\nHost:", 1) + &review;
    let (start, last_byte) = request.as_bytes().split_at(request.len() - 1);
    let (mut kept, mut under_way) = (stall::handshake(&webhook), stall::handshake(&webhook));
    under_way.write_all(start).unwrap();

    let strangers: Vec<_> = (0..4_100).map(|_| stall::connect_from(STRANGER, &webhook)).collect();
    review_on_new_connection(&webhook).unwrap();
    kept.write_all(request.as_bytes()).unwrap();
    under_way.write_all(last_byte).unwrap();
    for connection in [kept, under_way] {
        assert!(stall::read_until_closed(connection).starts_with("HTTP/1.1 200"));
    }
    assert!(open_connections(&webhook) <= MAX_CONNECTIONS);
    let dropped = Some((strangers.len() - MAX_CONNECTIONS) as f64);
    eventually("the rest are counted", || webhook.metric("scalegate_refused_connections_total", &[]) >= dropped);
    memory::assert_growth_within(memory::FLOOD_MIB, &webhook, idle);
}

#[test]
fn stalled_bodies_starve_no_other_address() {
    let webhook = Webhook::start(&[]);
    for (length, enough_to_fill) in [(500 << 10, 40), (MAX_BODY, 3)] {
        let stall = |_| {
            let mut stream = stall::handshake_from(STRANGER, &webhook);
            stream.write_all(stall::head(length).as_bytes()).unwrap();
            stream
        };
        let overloaded = || webhook.metric("scalegate_rejected_requests_total", &[("reason", "overloaded")]);
        let before = overloaded();
        let _stalled: Vec<_> = (0..enough_to_fill).map(stall).collect();
        eventually("the allowance is used up", || overloaded() > before);
        expect_patch(webhook.post("/mutate", padded(ordinary_review(), length)).unwrap()).unwrap();
    }
}
