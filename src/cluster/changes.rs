//! The changes that follow a list.
//!
//! kube's watcher renews a watch that ends or falls silent without a word, and so cannot tell us that we are blind.

use std::time::{Duration, Instant};

use futures::{StreamExt, stream::BoxStream};
use kube::{
    Api, ResourceExt,
    api::{WatchEvent, WatchParams},
};

use super::{
    failure::{Failure, answer},
    listing::{Listing, Stored},
};

/// The API server is asked to end each watch after this long, so even a kind that never changes is heard from.
const WATCH_SECONDS: u32 = 45;
const MAX_SILENCE: Duration = Duration::from_secs(WATCH_SECONDS as u64 + 10);
/// A watch that ends sooner, with no change delivered, was of no use.
const MIN_USEFUL: Duration = Duration::from_secs(2);
const MAX_USELESS_IN_A_ROW: u32 = 3;

pub enum Change {
    Written(Stored),
    Deleted(Stored),
    /// A sign of life.
    Nothing,
}

type Events = BoxStream<'static, kube::Result<WatchEvent<Stored>>>;

pub struct Changes {
    api: Api<Stored>,
    params: WatchParams,
    resource_version: String,
    events: Events,
    opened: Instant,
    useless_in_a_row: u32,
}

impl Changes {
    pub async fn after(listing: Listing) -> Result<Self, Failure> {
        let Listing { api, params, resource_version, .. } = listing;
        let params = WatchParams { field_selector: params.field_selector, ..WatchParams::default() };
        let params = params.timeout(WATCH_SECONDS);
        let events = answer(api.watch(&params, &resource_version)).await?.boxed();
        Ok(Self { api, params, resource_version, events, opened: Instant::now(), useless_in_a_row: 0 })
    }

    pub async fn next(&mut self) -> Result<Change, Failure> {
        let event = tokio::time::timeout(MAX_SILENCE, self.events.next()).await.map_err(|_| Failure::Silent)?;
        Ok(match event.transpose()? {
            Some(WatchEvent::Added(stored) | WatchEvent::Modified(stored)) => Change::Written(self.pass(stored)),
            Some(WatchEvent::Deleted(stored)) => Change::Deleted(self.pass(stored)),
            Some(WatchEvent::Bookmark(bookmark)) => {
                self.resource_version = bookmark.metadata.resource_version;
                Change::Nothing
            }
            Some(WatchEvent::Error(status)) => return Err(status.into()),
            None => {
                self.renew().await?;
                Change::Nothing
            }
        })
    }

    /// Notes that the next watch starts after this object.
    fn pass(&mut self, stored: Stored) -> Stored {
        self.useless_in_a_row = 0;
        if let Some(version) = stored.resource_version() {
            self.resource_version = version;
        }
        stored
    }

    async fn renew(&mut self) -> Result<(), Failure> {
        self.useless_in_a_row = if self.opened.elapsed() < MIN_USEFUL { self.useless_in_a_row + 1 } else { 0 };
        if self.useless_in_a_row >= MAX_USELESS_IN_A_ROW {
            return Err(Failure::Other("each watch ends at once".into()));
        }
        self.events = answer(self.api.watch(&self.params, &self.resource_version)).await?.boxed();
        self.opened = Instant::now();
        Ok(())
    }
}
