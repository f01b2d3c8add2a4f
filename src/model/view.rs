//! The objects around the one under judgement, reduced to what rules need and indexed so that none scans.
//!
//! Each kind has its own [`Shard`], which lets a relist be built aside and swapped in. Rules read the view through a
//! [`Neighbourhood`].

mod compact;
mod entry;
mod index;
mod minimums;
mod neighbourhood;
mod shard;
mod store;

pub use entry::{
    ApiService, ContainerRange, Content, CustomKind, Disruption, DisruptionBudget, Entry, Origin, Sharing,
};
pub use minimums::{Minimums, QuotaKey};
pub use neighbourhood::{Neighbourhood, Sight};
pub use shard::{Coverage, Shard};
pub use store::{SharedView, View};
