//! Counts the findings about everything in the view. Two rivals can be stored at once, and only this shows them.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use tokio::sync::watch;

use super::metrics::WatchMetrics;
use crate::{
    engine::{Engine, SeenConflicts},
    families,
    model::{rule::Severity, view::SharedView},
    values::Name,
};

const MIN_PAUSE: Duration = Duration::from_secs(2);
/// Counting takes one part in this many of a core, however fast the cluster changes.
const PAUSE_FACTOR: u32 = 50;
/// But one tenant's costly objects must not keep everyone's counts stale.
const MAX_PAUSE: Duration = Duration::from_secs(10);

type Counts = HashMap<(&'static str, Severity, Name), i64>;

pub async fn keep_counting(
    engine: &Arc<Engine>,
    view: &SharedView,
    metrics: &WatchMetrics,
    mut changes: watch::Receiver<()>,
) {
    let mut published = Counts::default();
    loop {
        let started = Instant::now();
        // On a thread of its own, so that the watches go on meanwhile.
        let counting = tokio::task::spawn_blocking({
            let (engine, view, metrics) = (Arc::clone(engine), view.clone(), metrics.clone());
            move || count(&engine, &view, &metrics)
        });
        let Ok(counts) = counting.await else {
            tracing::error!("counting the stored findings caused a panic, so their metric is out of date");
            tokio::time::sleep(MAX_PAUSE).await;
            continue;
        };
        let labels = |(rule, severity, namespace): &(&str, Severity, Name)| {
            [("rule", rule.to_string()), ("severity", severity.to_string()), ("namespace", namespace.to_string())]
        };
        for key in published.keys().filter(|key| !counts.contains_key(*key)) {
            metrics.findings.remove(&labels(key));
        }
        for (key, count) in &counts {
            metrics.findings.get_or_create(&labels(key)).set(*count);
        }
        published = counts;
        tokio::time::sleep((started.elapsed() * PAUSE_FACTOR).clamp(MIN_PAUSE, MAX_PAUSE)).await;
        if changes.changed().await.is_err() {
            return;
        }
    }
}

fn count(engine: &Engine, view: &SharedView, metrics: &WatchMetrics) -> Counts {
    let mut entries = Vec::new();
    for shard in view.read().shards() {
        metrics.objects.get_or_create(&[("kind", shard.kind.kind)]).set(shard.len() as i64);
        let Some(kind) = families::find_kind(shard.kind.group, shard.kind.kind) else { continue };
        let judged = shard.entries().filter(|entry| entry.claims().is_some() || !entry.own_findings.is_empty());
        entries.extend(judged.map(|entry| (kind, Arc::clone(entry))));
    }
    let (mut counts, mut seen) = (Counts::default(), SeenConflicts::default());
    for (kind, entry) in &entries {
        // The lock is taken for each object, so that a watch waits for one at most.
        let report = engine.relate(kind, entry, None, &view.read());
        let related = report.rulings().iter().filter(|ruling| seen.is_new(entry, ruling));
        for (rule, severity) in
            related.map(|it| (it.finding.rule, it.severity())).chain(entry.own_findings.iter().copied())
        {
            *counts.entry((rule.id, severity, entry.namespace.clone())).or_default() += 1;
        }
    }
    counts
}
