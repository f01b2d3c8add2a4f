//! Counts the findings about everything in the view. Two rivals can be stored at once, and only this shows them.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use tokio::sync::watch;

use super::{
    events::{Fault, Faults},
    metrics::{ByFinding, WatchMetrics},
};
use crate::{
    engine::{Engine, SeenConflicts, catalog},
    families,
    model::{rule::Severity, view::SharedView},
    values::Name,
};

const MIN_PAUSE: Duration = Duration::from_secs(2);
/// Counting takes one part in this many of a core, however fast the cluster changes.
const PAUSE_FACTOR: u32 = 50;
/// But one tenant's costly objects must not keep everyone's counts stale.
const MAX_PAUSE: Duration = Duration::from_secs(10);

/// A rule's id, a severity and a namespace.
type Series = (&'static str, Severity, Name);
type Counts = HashMap<Series, i64>;

pub async fn keep_counting(
    engine: &Arc<Engine>,
    view: &SharedView,
    metrics: &WatchMetrics,
    mut changes: watch::Receiver<()>,
    faults: watch::Sender<Vec<Fault>>,
) {
    let mut published = Counts::default();
    loop {
        let started = Instant::now();
        // On a thread of its own, so that the watches go on meanwhile.
        let counting = tokio::task::spawn_blocking({
            let (engine, view, metrics) = (Arc::clone(engine), view.clone(), metrics.clone());
            move || count(&engine, &view, &metrics)
        });
        let Ok((counts, found)) = counting.await else {
            tracing::error!("counting the stored findings caused a panic, so their metric is out of date");
            tokio::time::sleep(MAX_PAUSE).await;
            continue;
        };
        publish(&metrics.findings, &published, &counts, |_| true);
        publish(&metrics.harmful_findings, &published, &counts, |(id, severity, _)| {
            catalog::harms_scaling(id, *severity)
        });
        published = counts;
        faults.send_replace(found);
        tokio::time::sleep((started.elapsed() * PAUSE_FACTOR).clamp(MIN_PAUSE, MAX_PAUSE)).await;
        if changes.changed().await.is_err() {
            return;
        }
    }
}

fn publish(metric: &ByFinding, old: &Counts, new: &Counts, covers: impl Fn(&Series) -> bool) {
    let labels = |(rule, severity, namespace): &Series| {
        [("rule", rule.to_string()), ("severity", severity.to_string()), ("namespace", namespace.to_string())]
    };
    for series in old.keys().filter(|series| !new.contains_key(*series)) {
        metric.remove(&labels(series));
    }
    for (series, count) in new.iter().filter(|(series, _)| covers(series)) {
        metric.get_or_create(&labels(series)).set(*count);
    }
}

fn count(engine: &Engine, view: &SharedView, metrics: &WatchMetrics) -> (Counts, Vec<Fault>) {
    let mut entries = Vec::new();
    for shard in view.read().shards() {
        metrics.objects.get_or_create(&[("kind", shard.kind.kind)]).set(shard.len() as i64);
        let Some(kind) = families::find_kind(shard.kind.group, shard.kind.kind) else { continue };
        let judged = shard.entries().filter(|entry| entry.claims().is_some() || !entry.own_findings.is_empty());
        entries.extend(judged.map(|entry| (kind, Arc::clone(entry))));
    }
    // Every replica then counts a shared fault in the same namespace, and gives Events to the same autoscalers.
    entries.sort_unstable_by(|(_, a), (_, b)| {
        (&a.namespace, &a.name, a.kind.kind).cmp(&(&b.namespace, &b.name, b.kind.kind))
    });
    let mut faults = Faults::default();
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
        let own = entry.own_findings.iter().filter(|(rule, severity)| catalog::harms_scaling(rule.id, *severity));
        let related = report.rulings().iter().filter(|it| catalog::harms_scaling(it.finding.rule.id, it.severity()));
        faults.add(kind, entry, own.map(|(rule, _)| *rule), related);
    }
    (counts, faults.chosen())
}
