//! Spreads work on many files or documents over the cores.

use rayon::prelude::*;

/// Below this many tasks, starting threads costs more than it saves.
const MIN_TASKS: usize = 64;
const BATCH: usize = 4096;

/// Maps in order, on all cores if there is enough to do.
pub fn map<'a, I: Sync, O: Send>(items: &'a [I], task: impl Fn(&'a I) -> O + Sync + Send) -> Vec<O> {
    if items.len() < MIN_TASKS { items.iter().map(task).collect() } else { items.par_iter().map(task).collect() }
}

/// The same, with only one batch of the items and of their results in memory.
pub fn map_in_batches<I: Sync, O: Send>(
    mut items: impl Iterator<Item = I>,
    task: impl Fn(&I) -> O + Sync + Send,
) -> impl Iterator<Item = O> {
    let batches = std::iter::from_fn(move || {
        let batch: Vec<_> = items.by_ref().take(BATCH).collect();
        (!batch.is_empty()).then(|| map(&batch, &task))
    });
    batches.flatten()
}
