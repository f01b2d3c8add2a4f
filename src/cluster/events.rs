//! Tells the owners of stored autoscalers of their faults, in Warning Events.

mod faults;
mod record;
mod schedule;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use k8s_openapi::{
    api::core::v1::{Event, Namespace},
    jiff::Timestamp,
};
use kube::{
    Api, Client,
    api::{ListParams, PostParams},
};
use tokio::sync::watch;

pub use self::faults::{Fault, Faults};
use self::schedule::Schedule;
use super::{
    failure::{Failure, answer, catching_panics},
    listing,
    metrics::WatchMetrics,
};
use crate::{
    engine::Engine,
    model::view::{Origin, SharedView},
};

/// A failure is logged only after this long without one.
const QUIET_PERIOD: Duration = Duration::from_secs(3600);

pub struct EventOptions {
    /// How often the Event of a lasting fault is written again.
    pub renewal: Duration,
    /// A label selector, which the API server evaluates. `None` selects every namespace.
    pub namespaces: Option<String>,
}

pub struct Reporter<'a> {
    pub client: &'a Client,
    pub engine: &'a Arc<Engine>,
    pub view: &'a SharedView,
    pub metrics: &'a WatchMetrics,
    pub options: EventOptions,
}

impl Reporter<'_> {
    /// Reports one fault at a time. The census only replaces `faults`, so it never waits for a write.
    pub async fn keep_reporting(&self, mut faults: watch::Receiver<Vec<Fault>>) {
        let mut schedule = Schedule::new(self.options.renewal, Instant::now());
        let mut last_failure: Option<Instant> = None;
        loop {
            let next = schedule.next().map(|(at, fault)| (at, fault.clone()));
            let due = async {
                let Some((at, fault)) = next else { return std::future::pending().await };
                tokio::time::sleep_until(at.into()).await;
                fault
            };
            let fault = tokio::select! {
                fault = due => fault,
                Ok(()) = faults.changed() => {
                    schedule.replace(&faults.borrow_and_update(), Instant::now());
                    continue;
                }
            };
            match catching_panics(self.report(&fault)).await {
                Ok(()) => schedule.has_reported(&fault, Instant::now()),
                Err(failure) => {
                    schedule.has_failed(&fault, Instant::now());
                    self.metrics.event_failures.inc();
                    if last_failure.replace(Instant::now()).is_none_or(|last| last.elapsed() > QUIET_PERIOD) {
                        tracing::warn!(
                            problem = failure.to_string(),
                            "cannot write Events; further failures are only counted"
                        );
                    }
                }
            }
        }
    }

    async fn report(&self, fault: &Fault) -> Result<(), Failure> {
        if !self.selects(&fault.entry.namespace).await? {
            return Ok(());
        }
        let Some(event) = self.event_of(fault).await? else { return Ok(()) };
        let api = Api::<Event>::namespaced(self.client.clone(), &fault.entry.namespace);
        let name = event.metadata.name.clone().unwrap_or_default();
        let stored = answer(api.get_opt(&name)).await?;
        let params = PostParams::default();
        let write = async {
            let written = match stored.map(|stored| record::renewed(stored, &event, self.options.renewal)) {
                None => api.create(&params, &event).await,
                Some(Some(renewed)) => api.replace(&name, &params, &renewed).await,
                Some(None) => return Ok(()),
            };
            match written {
                Ok(_) => _ = self.metrics.event_writes.inc(),
                // Another replica was quicker.
                Err(kube::Error::Api(status)) if status.code == 409 => {}
                Err(error) => return Err(error),
            }
            Ok(())
        };
        answer(write).await
    }

    async fn selects(&self, namespace: &str) -> Result<bool, Failure> {
        let Some(selector) = &self.options.namespaces else { return Ok(true) };
        let params = ListParams::default().labels(selector).fields(&format!("metadata.name={namespace}"));
        Ok(!answer(Api::<Namespace>::all(self.client.clone()).list_metadata(&params)).await?.items.is_empty())
    }

    /// Judges the live object, since the view holds neither uids nor messages. `None` if the fault is gone.
    async fn event_of(&self, fault: &Fault) -> Result<Option<Event>, Failure> {
        let Fault { kind, rule, .. } = *fault;
        let api = listing::api(self.client.clone(), kind.api, Some(&fault.entry.namespace));
        let Some(stored) = answer(api.get_opt(&fault.entry.name)).await? else { return Ok(None) };
        let (engine, view) = (Arc::clone(self.engine), self.view.clone());
        let judge = move || {
            let (object, settings) = (stored.object(), kind.settings_in(&view.read()));
            let uid = object.metadata.get("uid").text()?;
            let inspection = engine.inspect(kind, &object, settings, Origin::Cluster);
            let related = engine.relate(kind, &inspection.entry, None, &view.read());
            let rulings = inspection.report.rulings().iter().chain(related.rulings());
            let message = record::message(rulings.filter(|ruling| ruling.finding.rule.id == rule.id))?;
            Some(record::event(&inspection.entry, uid, rule, message, Timestamp::now()))
        };
        tokio::task::spawn_blocking(judge).await.map_err(|_| Failure::Panic)
    }
}
