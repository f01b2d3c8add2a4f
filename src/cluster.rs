//! Fills the view from a live cluster, and asks the cluster before a conflict refuses a write.

mod census;
mod confirm;
mod listing;
mod metrics;
mod snapshot;
mod watches;

use anyhow::Context;
pub use confirm::confirm_rivals;
pub use metrics::WatchMetrics;
pub use snapshot::Snapshot;
pub use watches::start_watches;

/// Finds the cluster as kubectl does, or else from inside a pod.
pub async fn connect() -> anyhow::Result<kube::Client> {
    let config = kube::Config::infer().await.map_err(|error| anyhow::anyhow!("cannot find a cluster: {error}"))?;
    kube::Client::try_from(config).context("cannot use the cluster's credentials")
}
