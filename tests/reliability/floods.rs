//! Floods and costly reviews: memory stays bounded, and other callers are served.

mod costly;
mod fairness;

use std::{collections::BTreeMap, thread, time::Duration};

use futures::future::join_all;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::{
    limits::padded,
    rig::{
        Size,
        caller::{ordinary_review, review_on_kept_connection},
        load, memory, stall,
    },
    support::{
        cluster::Cluster,
        eventually,
        objects::{self, with},
        webhook::Webhook,
    },
};

const STREAMS: usize = 100;

in_both_sizes!(http2_streams_of_large_bodies, http2_streams_of_small_bodies, reviews_of_one_stored_rival);

fn http2_streams_of_large_bodies(size: Size) {
    flood_over_http2(size.pick(20, 200), 500_000);
}

fn http2_streams_of_small_bodies(size: Size) {
    flood_over_http2(size.pick(20, 1_000), 15_000);
}

fn flood_over_http2(connections: usize, body_bytes: usize) {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let webhook = Webhook::start(&[]);
    let (idle, url) = (memory::resident(&webhook), webhook.url("/mutate"));
    let body = &*padded(ordinary_review(), body_bytes).leak();
    let client = |_| {
        let builder = reqwest::Client::builder().use_preconfigured_tls(stall::client_config(&webhook));
        builder.no_proxy().http2_prior_knowledge().local_address(stall::STRANGER).build().unwrap()
    };
    let clients: Vec<_> = (0..connections).map(client).collect();
    let outcomes = Mutex::new(BTreeMap::<_, usize>::new());
    let send = async |client: &reqwest::Client| {
        let response = client.post(&url).timeout(Duration::from_secs(60)).body(body).send().await;
        *outcomes.lock().entry(response.ok().map(|response| response.status().as_u16())).or_default() += 1;
    };
    let flood = join_all(clients.iter().map(|client| join_all((0..STREAMS).map(|_| send(client)))));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let ordinary = load::during(&[&|| review_on_kept_connection(&webhook)], || _ = runtime.block_on(flood));

    let outcomes = outcomes.into_inner();
    println!("{connections} connections of {STREAMS} streams of {body_bytes} bytes, by status: {outcomes:?}");
    println!("ordinary reviews: {}", ordinary.none_failed());
    assert!(outcomes.contains_key(&Some(200)), "no review of the flood was answered");
    memory::assert_growth_within(memory::FLOOD_MIB, &webhook, idle);
}

fn reviews_of_one_stored_rival(size: Size) {
    let Some(cluster) = Cluster::start() else { return };
    let webhook = Webhook::options().args(["--cluster"]).kubeconfig(cluster.kubeconfig()).start();
    let (incumbent, newcomer) = (objects::hpa("default", "incumbent", "web"), objects::hpa("default", "new", "web"));
    let is_refused = || webhook.review("/validate", &newcomer, None)["allowed"] == false;
    cluster.create(&incumbent).success();
    eventually("the rival is in the view", is_refused);
    let (idle, senders) = (memory::resident(&webhook), size.pick(20, 200));

    let faulty = with(newcomer.clone(), json!({"spec": {"metrics": vec![json!({"type": "resource"}); 9_999]}}));
    let statuses = send_at_once(&webhook, &faulty, senders, size.pick(1, 3));
    println!("{senders} senders of 9,999 faults with a rival, by status: {statuses:?}");
    assert!(statuses.contains_key(&200) && statuses.keys().all(|status| [200, 429].contains(status)));
    memory::assert_growth_within(memory::FLOOD_MIB, &webhook, idle);

    let reads_before = live_reads(&cluster);
    let statuses = send_at_once(&webhook, &newcomer, senders, 10);
    let reads = live_reads(&cluster) - reads_before;
    println!("{statuses:?} reviews of one rival made {reads} live reads");
    assert!(reads > 0 && reads < statuses[&200], "{reads} reads for {statuses:?}");

    // A read that began before the delete must not answer a review that came after it.
    let keep_reading = || anyhow::Ok(_ = is_refused());
    let background = load::during(&[&keep_reading as load::Request; 8], || {
        for _ in 0..size.pick(5, 50) {
            cluster.delete(&incumbent).success();
            assert!(!is_refused(), "refused for a rival that was deleted");
            cluster.create(&incumbent).success();
            eventually("the rival is back", is_refused);
        }
    });
    println!("beside deletes and creates: {}", background.none_failed());
}

/// Counts the answers by their status.
fn send_at_once(webhook: &Webhook, object: &Value, senders: usize, rounds: usize) -> BTreeMap<u16, usize> {
    let (body, statuses) = (&*objects::review(object, None).to_string().leak(), Mutex::new(BTreeMap::new()));
    let send = |_| {
        // A sender that is turned away while it writes may see only a reset.
        if let Ok(response) = webhook.post("/validate", body) {
            *statuses.lock().entry(response.status().as_u16()).or_default() += 1;
        }
    };
    thread::scope(|scope| (0..senders).for_each(|_| _ = scope.spawn(|| (0..rounds).for_each(send))));
    statuses.into_inner()
}

/// By the API server's own count.
fn live_reads(cluster: &Cluster) -> usize {
    let metrics = cluster.get("/metrics").success().body;
    let parts = ["apiserver_request_total{", r#"resource="horizontalpodautoscalers""#, r#"verb="GET""#];
    let samples = metrics.as_str().unwrap().lines().filter(|line| parts.iter().all(|part| line.contains(part)));
    samples.map(|line| line.rsplit(' ').next().unwrap().parse::<usize>().unwrap()).sum()
}
