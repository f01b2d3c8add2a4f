//! Many huge bodies and stalled connections at once, beside ordinary reviews.

use std::{
    collections::BTreeMap,
    io::Read,
    thread::{self, sleep},
    time::Duration,
};

use parking_lot::Mutex;
use reqwest::{StatusCode, blocking::Client};
use serde_json::{Value, json};

use crate::{
    limits::{MAX_BODY, open_connections, padded},
    rig::{
        Size,
        caller::{ordinary_object, review_on_kept_connection, review_on_new_connection},
        load, memory,
        stall::{self, Stall},
    },
    support::{eventually, objects, webhook::Webhook},
};

/// The connections and both allowances for bodies are full at once, beside a very costly review.
const ALL_AT_ONCE_MIB: f64 = 176.0;

in_both_sizes!(ordinary_reviews_pass_and_memory_stays_under_the_cap);

fn ordinary_reviews_pass_and_memory_stays_under_the_cap(size: Size) {
    let (senders, stalled, waves) = size.pick((20, 200, 1), (200, 2_000, 2));
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let mut webhook = Webhook::start(&[]);
    let (idle, flood) = (memory::resident(&webhook), Flood::new(&webhook));
    let send_huge: Vec<_> = flood.bodies.iter().map(|body| || flood.send(body)).collect();
    let send_huge: Vec<_> = send_huge.iter().cycle().take(senders).map(|send| send as load::Request).collect();
    let (mut most_open, mut most_unread) = (0, 0.0_f64);

    let (kept, new) = (|| review_on_kept_connection(&webhook), || review_on_new_connection(&webhook).map(drop));
    let ordinary = load::during(&[&kept, &new], || {
        let huge = load::during(&send_huge, || {
            for _ in 0..waves {
                let connections = open_stalled(&webhook, stalled);
                for _ in 0..size.pick(2, 20) {
                    most_open = most_open.max(open_connections(&webhook));
                    most_unread = most_unread.max(memory::unread_in_sockets(&webhook));
                    sleep(Duration::from_millis(500));
                }
                if size == Size::Long {
                    connections.into_iter().for_each(|connection| _ = stall::read_until_closed(connection));
                }
            }
        });
        println!("{senders} senders of 7 MiB: {}; {:?}", huge.none_failed(), flood.outcomes.lock());
    });

    println!("{stalled} stalled connections a wave, at most {most_open} open; ordinary reviews: {ordinary}");
    println!("at most {most_unread:.0} MiB unread in sockets");
    size.assert_within(Duration::from_secs(1), ordinary.none_failed().slowest());
    memory::assert_growth_within(ALL_AT_ONCE_MIB, &webhook, idle);
    for body in flood.bodies {
        let is_judged = || webhook.post("/validate", body).is_ok_and(|response| response.status() == 200);
        eventually("a huge review is judged again", is_judged);
    }
    webhook.process.assert_running();
}

/// From several threads, so that the last is open before the first times out.
fn open_stalled(webhook: &Webhook, count: usize) -> Vec<Box<dyn Read + Send>> {
    const THREADS: usize = 20;
    let open_share = || Stall::ALL.iter().cycle().take(count / THREADS).map(|stall| stall.open(webhook)).collect();
    thread::scope(|scope| {
        let openers: [thread::ScopedJoinHandle<Vec<_>>; THREADS] = std::array::from_fn(|_| scope.spawn(open_share));
        openers.into_iter().flat_map(|opener| opener.join().unwrap()).collect()
    })
}

struct Flood {
    client: Client,
    url: String,
    bodies: [&'static str; 3],
    outcomes: Mutex<BTreeMap<&'static str, usize>>,
}

impl Flood {
    fn new(webhook: &Webhook) -> Self {
        let room = MAX_BODY - 2_000;
        let faulty_policy = json!({"field": "spec..replicas", "type": "cpus", "name": "x".repeat(600)});
        // Each is costly in its own way: in bytes, in values, and in findings.
        let changes = [
            json!({"metadata": {"annotations": {"note": "x".repeat(room)}}}),
            json!({"spec": {"numbers": vec![0; room / 2]}}),
            json!({"spec": {"policy": vec![faulty_policy; 9_999]}}),
        ];
        let body = |change: Value| {
            let review = objects::review(&objects::with(ordinary_object(), change), None);
            // Leaked, so that all senders share one copy.
            &*padded(review.to_string(), MAX_BODY).leak()
        };
        let client = webhook.client_builder().http1_only().local_address(stall::STRANGER).build().unwrap();
        Self { client, url: webhook.url("/validate"), bodies: changes.map(body), outcomes: Mutex::default() }
    }

    fn send(&self, body: &'static str) -> anyhow::Result<()> {
        let outcome = match self.client.post(&self.url).body(body).send() {
            Ok(response) => match response.status() {
                StatusCode::OK => "judged",
                StatusCode::TOO_MANY_REQUESTS if response.headers().contains_key("retry-after") => "told to retry",
                StatusCode::REQUEST_TIMEOUT => "timed out",
                _ => anyhow::bail!("{response:?}"),
            },
            Err(error) if error.is_timeout() || error.is_connect() => return Err(error.into()),
            Err(_) => "turned away while sending",
        };
        *self.outcomes.lock().entry(outcome).or_default() += 1;
        Ok(())
    }
}
