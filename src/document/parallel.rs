//! Spreads work on many files or documents over the cores.

use rayon::prelude::*;

/// Below this many tasks, starting threads costs more than it saves.
const MIN_TASKS: usize = 64;

/// Maps in order, on all cores if there is enough to do.
pub fn map<'a, I: Sync, O: Send>(items: &'a [I], task: impl Fn(&'a I) -> O + Sync + Send) -> Vec<O> {
    if items.len() < MIN_TASKS { items.iter().map(task).collect() } else { items.par_iter().map(task).collect() }
}
