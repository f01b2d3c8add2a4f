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
/// Counting may take one part in this many of a core, however fast the cluster changes.
const PAUSE_FACTOR: u32 = 50;
/// After this many objects the watches get a turn.
const BATCH: usize = 100;

type Counts = HashMap<(&'static str, Severity, Name), i64>;

pub async fn keep_counting(
    engine: &Engine,
    view: &SharedView,
    metrics: &WatchMetrics,
    mut changes: watch::Receiver<()>,
) {
    let mut published = Counts::default();
    loop {
        let (counts, effort) = count(engine, view, metrics).await;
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
        tokio::time::sleep(MIN_PAUSE.max(effort * PAUSE_FACTOR)).await;
        if changes.changed().await.is_err() {
            return;
        }
    }
}

async fn count(engine: &Engine, view: &SharedView, metrics: &WatchMetrics) -> (Counts, Duration) {
    let mut entries = Vec::new();
    for shard in view.read().shards() {
        metrics.objects.get_or_create(&[("kind", shard.kind.kind)]).set(shard.len() as i64);
        let Some(kind) = families::find_kind(shard.kind.group, shard.kind.kind) else { continue };
        let judged = shard.entries().filter(|entry| entry.claims().is_some() || !entry.own_findings.is_empty());
        entries.extend(judged.map(|entry| (kind, Arc::clone(entry))));
    }
    let (mut counts, mut effort) = (Counts::default(), Duration::ZERO);
    let mut seen = SeenConflicts::default();
    for batch in entries.chunks(BATCH) {
        let started = Instant::now();
        for (kind, entry) in batch {
            let report = engine.relate(kind, entry, None, &view.read());
            let related = report.rulings().iter().filter(|ruling| seen.is_new(entry, ruling));
            for (rule, severity) in
                related.map(|it| (it.finding.rule, it.severity())).chain(entry.own_findings.iter().copied())
            {
                *counts.entry((rule.id, severity, entry.namespace.clone())).or_default() += 1;
            }
        }
        effort += started.elapsed();
        tokio::task::yield_now().await;
    }
    (counts, effort)
}
