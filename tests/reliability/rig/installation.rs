//! The chart on a real API server, with processes in place of its pods and a relay in place of its Service.

use std::net::SocketAddr;

use anyhow::{Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};

use super::{
    caller::{ordinary_object, review_trusting},
    load::{self, Tally},
    relay::Relay,
};
use crate::support::{
    chart::{self, NAME, SERVICE_HOST},
    cluster::Cluster,
    eventually, objects,
    webhook::{Options, Webhook},
};

pub const SECRET: &str = "/api/v1/namespaces/scalegate/secrets/scalegate-tls";
pub const REGISTRATIONS: [&str; 2] = [
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/scalegate",
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/scalegate",
];

pub struct Installation {
    pub cluster: Cluster,
    service: Relay,
    service_address: SocketAddr,
    replica: Options,
}

impl Installation {
    /// Runs `helm install` with these `--set` values. `None` is a skip, as for [`Cluster::start`].
    pub fn create(values: &[&str]) -> Option<Self> {
        let cluster = Cluster::start()?;
        install(&cluster, values);
        let replica = chart::replica(&cluster);
        let service_address = cluster.service_address(NAME, NAME);
        Some(Self { service: Relay::start(service_address, &[]), service_address, replica, cluster })
    }

    /// Runs `helm upgrade` with only these values. Replicas that start later have the new arguments.
    pub fn upgrade(&mut self, values: &[&str]) {
        let same_port = format!("service.port={}", self.service_address.port());
        install(&self.cluster, &[values, &[&same_port]].concat());
        self.replica = chart::replica(&self.cluster);
    }

    /// Starts them all at once, and waits until the API server gets through to them.
    pub fn start_replicas<const COUNT: usize>(&self) -> [Webhook; COUNT] {
        let mut replicas = [(); COUNT].map(|()| self.replica.clone().spawn());
        for replica in &mut replicas {
            replica.wait_until_ready();
            self.service.follow(replica);
            eventually("the Service reaches the replica", || self.service.reaches(replica));
        }
        self.wait_until_writes_pass();
        replicas
    }

    #[track_caller]
    pub fn wait_until_writes_pass(&self) {
        eventually("a write passes both webhooks", || self.write().is_ok());
    }

    /// A create that fails unless both webhooks answer.
    fn write(&self) -> Result<()> {
        let object = objects::with(ordinary_object(), json!({"metadata": {"name": "load"}}));
        let reply = self.cluster.dry_run(&object);
        ensure!(reply.succeeded() && is_defaulted(&reply.body), "{reply:?}");
        Ok(())
    }

    /// The API server keeps its connections, which would hide a bad certificate. So half of the load makes a new
    /// one for each review, as an API server that has just started would.
    pub fn under_load(&self, scenario: impl FnOnce()) -> Tally {
        let (write, connect) = (|| self.write(), || self.certificate_at(self.service_address).map(drop));
        load::during(&[&write, &write, &connect, &connect], scenario)
    }

    /// The certificate served with a review, verified against the registered `caBundle`.
    pub fn certificate_at(&self, address: SocketAddr) -> Result<Vec<u8>> {
        review_trusting(self.bundles_of(REGISTRATIONS[0])[0].as_bytes(), SERVICE_HOST, address)
    }

    /// Whether every webhook of both registrations has exactly this `caBundle`.
    pub fn trusts_only(&self, ca: &str) -> bool {
        REGISTRATIONS.iter().flat_map(|path| self.bundles_of(path)).all(|bundle| bundle.trim() == ca.trim())
    }

    fn bundles_of(&self, registration: &str) -> Vec<String> {
        let webhooks = &self.cluster.get(registration).success().body["webhooks"];
        webhooks.as_array().unwrap().iter().map(|webhook| decode(&webhook["clientConfig"]["caBundle"])).collect()
    }

    /// Empty if the Secret has no such entry.
    pub fn secret_entry(&self, key: &str) -> String {
        decode(&self.cluster.get(SECRET).body["data"][key])
    }
}

fn install(cluster: &Cluster, values: &[&str]) {
    chart::install(cluster, &values.iter().flat_map(|value| ["--set", value]).collect::<Vec<_>>()).success();
}

pub fn stop(mut replica: Webhook) {
    replica.process.signal("TERM");
    assert_eq!(replica.process.wait().code(), Some(0), "{}", replica.process.log());
}

pub fn is_defaulted(autoscaler: &Value) -> bool {
    autoscaler["spec"]["policy"][0]["update"]["maxAllowed"].is_string()
}

fn decode(base64: &Value) -> String {
    String::from_utf8(STANDARD.decode(base64.as_str().unwrap_or_default()).unwrap()).unwrap()
}
