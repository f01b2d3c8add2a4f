//! Each bound on a caller, one at a time.

use std::{
    io::{Cursor, Write},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use reqwest::blocking::Body;

use crate::{
    rig::{
        Size,
        caller::{expect_patch, ordinary_review},
        stall::{self, Stall},
    },
    support::{eventually, webhook::Webhook},
};

pub const MAX_BODY: usize = 7 << 20;
pub const MAX_CONNECTIONS: usize = 1536;
const TIMEOUT: Duration = Duration::from_secs(10);

in_both_sizes!(stalled_callers_time_out_and_idle_ones_stay);

fn stalled_callers_time_out_and_idle_ones_stay(size: Size) {
    let webhook = &Webhook::start(&[]);
    thread::scope(|scope| {
        for stall in Stall::ALL {
            scope.spawn(move || is_timed_out(webhook, stall, size));
        }
        scope.spawn(|| a_trickle_does_not_extend_the_timeout(webhook));
        // The API server keeps an idle connection for 90 s, and must be the one that closes it.
        is_usable_after_idling(webhook, Duration::from_secs(size.pick(12, 91)));
    });
    assert!(webhook.metric("scalegate_rejected_requests_total", &[("reason", "timeout")]) >= Some(3.0));
    eventually("no connection is left", || open_connections(webhook) == 0);
}

fn is_timed_out(webhook: &Webhook, stall: Stall, size: Size) {
    let start = Instant::now();
    let answer = stall::read_until_closed(stall.open(webhook));
    let held = start.elapsed();
    println!("stalled {stall:?}: closed after {held:.2?}");
    assert!(held >= TIMEOUT, "{stall:?} was closed early");
    size.assert_within(TIMEOUT + Duration::from_secs(1), held);
    if matches!(stall, Stall::InSmallBody | Stall::InLargeBody) {
        assert!(answer.starts_with("HTTP/1.1 408"), "{stall:?}: {answer}");
    }
}

fn a_trickle_does_not_extend_the_timeout(webhook: &Webhook) {
    let length = 200;
    let mut stream = stall::handshake(webhook);
    stream.write_all(stall::head(length).as_bytes()).unwrap();
    let is_cut_off = (0..length).any(|_| {
        sleep(Duration::from_millis(250));
        stream.write_all(b" ").and_then(|()| stream.flush()).is_err()
    });
    assert!(is_cut_off, "a body that took 50 s was read to its end");
}

fn is_usable_after_idling(webhook: &Webhook, idle: Duration) {
    let review = ordinary_review();
    let request = stall::head(review.len()) + &review;
    let mut stream = stall::handshake(webhook);
    stream.write_all(request.as_bytes()).unwrap();
    sleep(idle);
    stream.write_all(request.replacen("Host:", "Connection: close\r\nHost:", 1).as_bytes()).unwrap();
    assert_eq!(stall::read_until_closed(stream).matches("HTTP/1.1 200").count(), 2, "after {idle:?} idle");
    println!("idle for {idle:?}: still answered");
}

#[test]
fn the_body_limit_holds_with_and_without_a_declared_length() {
    let webhook = Webhook::start(&[]);
    let framings: [fn(String) -> Body; 2] = [Body::from, |text| Body::new(Cursor::new(text))];
    for (already_rejected, frame) in framings.into_iter().enumerate() {
        let post = |length| webhook.post("/mutate", frame(padded(ordinary_review(), length)));
        expect_patch(post(MAX_BODY).unwrap()).unwrap();
        assert_eq!(post(MAX_BODY + 1).unwrap().status(), 413);
        let rejected = webhook.metric("scalegate_rejected_requests_total", &[("reason", "too-large")]);
        assert_eq!(rejected, Some(already_rejected as f64 + 1.0));
    }
}

pub fn padded(json: String, length: usize) -> String {
    let padding = " ".repeat(length - json.len());
    json + &padding
}

pub fn open_connections(webhook: &Webhook) -> usize {
    webhook.metric("scalegate_open_connections", &[]).unwrap() as usize
}
