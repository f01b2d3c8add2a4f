//! Fills the view from a live cluster, and asks the cluster before a conflict refuses a write.

mod census;
mod confirm;
mod listing;
mod metrics;
mod snapshot;
mod watches;

use anyhow::Context;
pub use confirm::Confirmer;
pub use metrics::WatchMetrics;
pub use snapshot::Snapshot;
pub use watches::start_watches;

/// Which cluster to reach. The default finds it as kubectl does, or else from inside a pod.
#[derive(Clone, Debug, Default)]
pub struct Access {
    pub kubeconfig: Option<std::path::PathBuf>,
    pub context: Option<String>,
}

/// A cluster with its credentials, loaded once for the whole process.
#[derive(Clone)]
pub struct Cluster {
    config: kube::Config,
}

impl Cluster {
    pub async fn find(_access: &Access) -> anyhow::Result<Self> {
        let config = kube::Config::infer().await.map_err(|error| anyhow::anyhow!("cannot find a cluster: {error}"))?;
        Ok(Self { config })
    }

    /// A client whose connections belong to the runtime that calls this.
    pub fn client(&self) -> anyhow::Result<kube::Client> {
        kube::Client::try_from(self.config.clone()).context("cannot use the cluster's credentials")
    }
}
