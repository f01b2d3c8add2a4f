//! Reads objects with the whole of their `status`, which a document leaves out.

use anyhow::anyhow;
use kube::Client;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    connection::Cluster,
    failure::Failure,
    listing::{Listing, Stored},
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

impl<'a> StatusReader<'a> {
    pub fn new(cluster: &'a Cluster) -> anyhow::Result<Self> {
        Ok(Self { cluster, client: cluster.client()? })
    }

    /// `None` if it is gone, or not ours to read.
    pub async fn get(&self, kind: &ApiKind, namespace: &str, name: &str) -> anyhow::Result<Option<Reported>> {
        let mut listing = Listing::new(self.client.clone(), kind, Some(namespace));
        // A list of one needs no right beyond those that the view took.
        listing.params.field_selector = Some(format!("metadata.name={name}"));
        Ok(self.next_page(&mut listing).await?.and_then(|mut page| page.pop()))
    }

    /// Holds one page at a time.
    pub async fn for_each(
        &self,
        kind: &ApiKind,
        namespace: Option<&str>,
        mut take: impl FnMut(&[Reported]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut listing = Listing::new(self.client.clone(), kind, namespace);
        while let Some(page) = self.next_page(&mut listing).await? {
            take(&page)?;
        }
        Ok(())
    }

    async fn next_page(&self, listing: &mut Listing) -> anyhow::Result<Option<Vec<Reported>>> {
        match listing.next_page().await {
            Ok(page) => Ok(page.map(|page| page.iter().map(|raw| Reported::decode(raw)).collect())),
            Err(Failure::NotFound | Failure::Forbidden(_)) => Ok(None),
            Err(cause) => Err(anyhow!("cannot read {}: {cause}", self.cluster)),
        }
    }
}

impl Reported {
    fn decode(raw: &RawValue) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Report {
            status: Value,
        }
        // A status that nests too deep is none.
        let Report { status } = serde_json::from_str(raw.get()).unwrap_or_default();
        Self { stored: Stored::decode(raw), status }
    }
}
