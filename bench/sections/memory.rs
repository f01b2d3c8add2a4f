//! The memory that a large cluster takes: in the server through a relist, and in the commands that read it.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::command::Invocation;
use crate::fleet::{Fleet, KINDS};
use crate::support::webhook::Webhook;
use crate::table::{head, mebibytes, millis, row, target};
use crate::usage::peak_memory;

const APPS: [usize; 2] = [5_000, 50_000];
const LIST_TIMEOUT: Duration = Duration::from_secs(180);

/// Each in bytes.
struct Peaks {
    synced: u64,
    relisted: u64,
    check: u64,
    explain: u64,
}

pub fn run() -> Result<()> {
    let columns = ["Objects", "`serve`", "`serve` after a relist", "`check --cluster`", "`explain --cluster`"];
    head("Peak memory in MiB, with the time in ms in brackets:", &columns);
    let (small, large) = (measure(APPS[0])?, measure(APPS[1])?);
    let added_objects = ((APPS[1] - APPS[0]) * KINDS.len()) as u64;
    let each = |peak: fn(&Peaks) -> u64| peak(&large).saturating_sub(peak(&small)) / added_objects;
    let (watched, check, explain) = (each(|it| it.synced), each(|it| it.check), each(|it| it.explain));
    row!["Bytes for each further one", watched, each(|it| it.relisted), check, explain];
    println!();
    target("750 bytes a watched object", watched.to_string(), watched <= 750);
    target("160 MiB through a relist", mebibytes(large.relisted), large.relisted <= 160 << 20);
    target("1,300 bytes an object in either command", check.max(explain).to_string(), check.max(explain) <= 1300);
    Ok(())
}

fn measure(apps: usize) -> Result<Peaks> {
    let fleet = Fleet::start(apps)?;
    let webhook = Webhook::options().args(["--cluster"]).kubeconfig(&fleet.kubeconfig).start();
    wait_for_lists(&webhook, apps, 1.0)?;
    let synced = peak_memory(webhook.process.pid())?;
    fleet.expire_watches();
    wait_for_lists(&webhook, apps, 2.0)?;
    let relisted = peak_memory(webhook.process.pid())?;
    drop(webhook);

    let run = |args: &[&str]| {
        let command = Invocation::scalegate(args, fleet.folder.path());
        Invocation { kubeconfig: Some(&fleet.kubeconfig), ..command }.measure(1)
    };
    let (check, explain) = (run(&["check", "--cluster", "--strict"])?, run(&["explain", "--cluster"])?);
    let cells = [&check, &explain].map(|it| format!("{} ({})", mebibytes(it.peak_memory), millis(it.time)));
    row![apps * KINDS.len(), mebibytes(synced), mebibytes(relisted), cells.join(" | ")];
    check.output.success();
    explain.output.success();
    Ok(Peaks { synced, relisted, check: check.peak_memory, explain: explain.peak_memory })
}

/// The count of objects appears once the stored findings have been counted too.
fn wait_for_lists(webhook: &Webhook, apps: usize, lists: f64) -> Result<()> {
    let is_listed = |kind: &str| {
        let metric = |name| webhook.metric(name, &[("kind", kind)]);
        metric("scalegate_watch_lists_total") >= Some(lists)
            && metric("scalegate_watch_synced") == Some(1.0)
            && metric("scalegate_view_objects") == Some(apps as f64)
    };
    let start = Instant::now();
    while !KINDS.into_iter().all(is_listed) {
        ensure!(start.elapsed() < LIST_TIMEOUT, "the lists did not end");
        sleep(Duration::from_millis(200));
    }
    Ok(())
}
