//! Reads objects with the whole of their `status`, which a document leaves out.

use anyhow::anyhow;
use kube::{Client, api::Request};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, value::RawValue};

use super::{
    connection::Cluster,
    failure::{Failure, answer},
    listing::{Listing, MAX_PAGE_LENGTH, Stored},
};
use crate::model::kind::ApiKind;

/// A stored object, and what its controller reports.
pub struct Reported {
    pub stored: Stored,
    pub status: Value,
}

pub struct StatusReader<'a> {
    cluster: &'a Cluster,
    client: Client,
}

#[derive(Deserialize)]
struct Page {
    metadata: kube::core::ListMeta,
    items: Vec<Reported>,
}

impl<'a> StatusReader<'a> {
    pub fn new(cluster: &'a Cluster) -> anyhow::Result<Self> {
        Ok(Self { cluster, client: cluster.client()? })
    }

    /// `None` if it is gone, or not ours to read.
    pub async fn get(&self, kind: &ApiKind, namespace: &str, name: &str) -> anyhow::Result<Option<Reported>> {
        let mut listing = Listing::new(self.client.clone(), kind, Some(namespace));
        // A list of one needs no right beyond those that the view took.
        listing.params.field_selector = Some(format!("metadata.name={name}"));
        Ok(self.page(&listing).await?.and_then(|mut page| page.items.pop()))
    }

    /// Holds one page at a time.
    pub async fn for_each(
        &self,
        kind: &ApiKind,
        namespace: Option<&str>,
        mut take: impl FnMut(&[Reported]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut listing = Listing::new(self.client.clone(), kind, namespace);
        while let Some(page) = self.page(&listing).await? {
            take(&page.items)?;
            listing.params.limit = Some(MAX_PAGE_LENGTH);
            listing.params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if listing.params.continue_token.is_none() {
                break;
            }
        }
        Ok(())
    }

    async fn page(&self, listing: &Listing) -> anyhow::Result<Option<Page>> {
        let request = Request::new(listing.api.resource_url()).list(&listing.params)?;
        match answer(self.client.request(request)).await {
            Ok(page) => Ok(Some(page)),
            Err(Failure::NotFound | Failure::Forbidden(_)) => Ok(None),
            Err(cause) => Err(anyhow!("cannot read {}: {cause}", self.cluster)),
        }
    }
}

impl<'de> Deserialize<'de> for Reported {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Report {
            status: Value,
        }
        let raw = Box::<RawValue>::deserialize(deserializer)?;
        // A status that nests too deep is none.
        let Report { status } = serde_json::from_str(raw.get()).unwrap_or_default();
        Ok(Self { stored: serde_json::from_str(raw.get()).map_err(serde::de::Error::custom)?, status })
    }
}
