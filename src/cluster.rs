//! Fills the view from a live cluster, and asks the cluster before a conflict refuses a write.

mod census;
mod changes;
mod confirm;
mod connection;
mod discovery;
mod events;
mod exec_plugin;
mod failure;
mod health;
mod kubeconfig;
mod listing;
mod metrics;
mod proxy;
mod reported;
mod snapshot;
mod watches;

pub use confirm::Confirmer;
pub use connection::Cluster;
pub use discovery::{Discovery, Presence, ServedKind};
pub use events::EventOptions;
pub use failure::Failure;
pub use kubeconfig::Access;
pub use metrics::WatchMetrics;
pub use reported::{Reported, StatusReader};
pub use snapshot::{Extent, Inspected, Snapshot};
pub use watches::start_watches;
