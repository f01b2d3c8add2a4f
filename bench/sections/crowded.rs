//! `--cluster` against a real API server with 10,000 workloads and 10,000 autoscalers in one namespace.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::command::Invocation;
use crate::load::{Load, Transport, compare};
use crate::manifests::{App, Family};
use crate::review;
use crate::servers::{self, LOAD_CORE, ON_SERVER_CORE, Server, Servers};
use crate::support::cluster::Cluster;
use crate::support::webhook::Webhook;
use crate::support::{PATIENCE, process};
use crate::table::{head, mebibytes, micros, millis, number, percentile, row, target, times};
use crate::usage::peak_memory;

const APPS: usize = 10_000;
/// The families that scale a Deployment, in equal parts.
const FAMILIES: [(Family, &str); 4] = [
    (Family::SimpleAutoScaler, "SimpleAutoScaler"),
    (Family::ScaledObject, "ScaledObject"),
    (Family::Hpa, "HorizontalPodAutoscaler"),
    (Family::Vpa, "VerticalPodAutoscaler"),
];
const WRITERS: usize = 8;
const ROUNDS: usize = 5;
const ROUND_LENGTH: Duration = Duration::from_millis(200);
const PACE: usize = 1000;
const MEMORY_TARGET: u64 = 64 << 20;

pub fn run() -> Result<()> {
    let mut cluster = servers::cluster()?;
    let app = App { shared_labels: true, ..App::new("web") };
    cluster.create_namespace("empty");
    review::furnish(&cluster, "alone", &app)?;
    review::furnish(&cluster, "crowded", &app)?;
    // Enough containers for a review of the usual 15 kB.
    let deployed = App { shared_labels: true, containers: 6, ..App::new("deployed") };
    review::furnish(&cluster, "deploys", &deployed)?;
    cluster.create(&review::applied(&deployed.deployment(), "crowded")?).success();
    cluster.create(&review::applied(&deployed.disruption_budget(), "crowded")?).success();
    for namespace in ["deploys", "crowded"] {
        cluster.create(&review::applied(&deployed.autoscaler(Family::Hpa), namespace)?).success();
    }
    populate(&cluster)?;
    audit(&cluster)?;

    let servers = Servers::under(ON_SERVER_CORE)?;
    let start = Instant::now();
    let webhook = servers.scalegate(Some(&cluster));
    let until_ready = start.elapsed();
    let in_view = webhook.metric("scalegate_view_objects", &[]).unwrap_or_default();
    ensure!(in_view >= 2.0 * APPS as f64, "the server is ready with only {in_view} objects");
    let peak_when_ready = peak_memory(webhook.process.pid())?;
    yield_to_the_load(&cluster);

    let load = |family, namespace| {
        let (endpoint, file) =
            (webhook.endpoint("/validate"), review::write(&app.autoscaler(family), namespace, &servers.folder)?);
        let answer = servers.answer(&endpoint, &file)?;
        // Only where the target is missing is there something to warn of.
        let warns = namespace == "empty" && family != Family::KnativeService;
        ensure!(answer["allowed"] == true && answer["warnings"].is_array() == warns, "{namespace}: {answer}");
        Ok(Load::new(endpoint, &file, Transport::Http1))
    };
    let columns = ["Object", "Empty", "Its target alone", "Crowded", "Crowded ÷ empty"];
    head("Server CPU per review, in µs, by what the namespace holds:", &columns);
    let mut worst = 0.0_f64;
    for family in Family::ALL {
        let loads = [load(family, "empty")?, load(family, "alone")?, load(family, "crowded")?];
        let all @ [empty, _, crowded] = &compare(loads, ROUNDS, ROUND_LENGTH)?;
        let cpu = all.each_ref().map(|it| micros(it.cpu_per_review)).join(" | ");
        row![family.label(), cpu, times(crowded.cpu_over(empty))];
        worst = worst.max(crowded.cpu_over(empty));
    }

    let (over_floor, over_alone) = deploys(&servers, &webhook, &deployed)?;

    relist(&mut cluster, &webhook, &load(Family::Hpa, "crowded")?)?;
    let peak = peak_memory(webhook.process.pid())?;
    head("The server:", &["Ready after, ms", "Peak memory by then, MiB", "Peak after reviews and relist, MiB"]);
    row![millis(until_ready), mebibytes(peak_when_ready), mebibytes(peak)];
    println!();
    target("At most 1.5× the CPU of an empty namespace", times(worst), worst <= 1.5);
    target("A Deployment's update within 3× the floor", times(over_floor), over_floor <= 3.0);
    target("Crowded, within 1.2× the same update alone", times(over_alone), over_alone <= 1.2);
    target("Under 64 MiB", format!("{} MiB", mebibytes(peak)), peak < MEMORY_TARGET);
    Ok(())
}

/// Returns the CPU of a Deployment's update in the crowd, over the floor's and over that of one alone with its HPA.
fn deploys(servers: &Servers, webhook: &Webhook, app: &App) -> Result<(f64, f64)> {
    let floor = servers.floor()?;
    let file = |namespace| review::write_deploy(&app.deployment(), namespace, &servers.folder);
    let (alone, crowded) = (file("deploys")?, file("crowded")?);
    for review in [&alone, &crowded] {
        let answer = servers.answer(&webhook.endpoint("/validate"), review)?;
        ensure!(answer["allowed"] == true && answer["warnings"].is_null(), "{answer}");
    }
    let loads = [
        Load::new(floor.endpoint("/validate"), &crowded, Transport::Http1),
        Load::new(webhook.endpoint("/validate"), &alone, Transport::Http1),
        Load::new(webhook.endpoint("/validate"), &crowded, Transport::Http1),
    ];
    let kilobytes = number(std::fs::metadata(&crowded)?.len() as f64 / 1000.0);
    let all @ [floor, alone, crowded] = &compare(loads, ROUNDS, ROUND_LENGTH)?;
    head("Server CPU per update of a Deployment that has an HPA, in µs:", &["kB", "Floor", "Alone", "Crowded"]);
    row![kilobytes, all.each_ref().map(|it| micros(it.cpu_per_review)).join(" | ")];
    Ok((crowded.cpu_over(floor), crowded.cpu_over(alone)))
}

fn populate(cluster: &Cluster) -> Result<()> {
    let create = |number: usize| {
        let app = App { shared_labels: true, ..App::numbered(number) };
        for manifest in [app.deployment(), app.autoscaler(FAMILIES[number % FAMILIES.len()].0)] {
            cluster.create(&review::applied(&manifest, "crowded")?).success();
        }
        Ok(())
    };
    ThreadPoolBuilder::new().num_threads(WRITERS).build()?.install(|| (0..APPS).into_par_iter().try_for_each(create))
}

fn audit(cluster: &Cluster) -> Result<()> {
    let kubeconfig = cluster.kubeconfig();
    let check = Invocation::scalegate(&["check", "--cluster", "--strict"], cluster.folder.path());
    let audit = Invocation { kubeconfig: Some(&kubeconfig), ..check }.measure(3)?;
    head("The audit:", &["Command", "ms", "Peak memory, MiB", "Summary"]);
    row!["`check --cluster`", millis(audit.time), mebibytes(audit.peak_memory), audit.output.success().stdout.trim()];
    Ok(())
}

/// Restarts the API server, which ends every watch, and sends reviews until all is listed again.
fn relist(cluster: &mut Cluster, webhook: &Webhook, load: &Load) -> Result<()> {
    let mut at_rest = Vec::new();
    for _ in 0..5 {
        at_rest.extend(load.paced(PACE)?);
    }
    let kinds = || FAMILIES.iter().map(|(_, kind)| *kind).chain(["Deployment"]);
    let metric = |name, kind| webhook.metric(name, &[("kind", kind)]);
    let lists_before: Vec<_> = kinds().map(|kind| metric("scalegate_watch_lists_total", kind)).collect();
    let listed_again = |(kind, before)| {
        metric("scalegate_watch_lists_total", kind) != before && metric("scalegate_watch_synced", kind) == Some(1.0)
    };

    // Held still meanwhile, so that the relist cannot begin before the load does.
    webhook.process.signal("STOP");
    cluster.restart_api_server();
    yield_to_the_load(cluster);
    webhook.process.signal("CONT");
    let (start, mut relisting) = (Instant::now(), Vec::new());
    while !kinds().zip(lists_before.iter().copied()).all(listed_again) {
        ensure!(start.elapsed() < PATIENCE, "the relist did not end");
        relisting.extend(load.paced(PACE)?);
    }

    head(&format!("Latency at {PACE} reviews/s, in ms:"), &["The view is", "Reviews", "p50", "p99", "Longest"]);
    for (state, latencies) in [("at rest", at_rest), ("being relisted", relisting)] {
        row![state, latencies.len(), [50, 99, 100].map(|percent| millis(percentile(&latencies, percent))).join(" | ")];
    }
    Ok(())
}

/// In production the API server has a machine of its own. Here it gets only what h2load leaves of its core.
fn yield_to_the_load(cluster: &Cluster) {
    let pid = cluster.api_server.pid().to_string();
    process::run(Command::new("taskset").args(["--all-tasks", "--pid", "--cpu-list", LOAD_CORE, &pid]), "").success();
    process::run(Command::new("chrt").args(["--all-tasks", "--idle", "--pid", "0", &pid]), "").success();
}
