//! The accounts of a cluster's own autoscalers, which lead with what is happening now.
//!
//! The view is read first, and keeps no document. Then each autoscaler is read again with its status, explained, and
//! dropped.

use std::sync::Arc;

use foldhash::HashMap;
use futures::future::try_join_all;
use time::OffsetDateTime;

use super::{
    account::{Account, FindingRow},
    objects::{Named, lineage},
    printer::Printer,
};
use crate::{
    cli::{
        output::tell,
        sources::{SourceArguments, StoredView, Unnamed},
    },
    cluster::{Reported, StatusReader},
    document::parallel,
    engine::{Engine, Inspection, maker_in},
    families::{self, Kind, MADE_KINDS, Scenario, Status},
    model::{
        kind::{ApiKind, Reference, Role},
        view::{Coverage, Entry, Neighbourhood, Origin, View},
    },
};

/// An account tells so many things of what its autoscaler made.
const MAX_NEWS: usize = 16;

struct Explainer<'a> {
    engine: &'a Engine,
    view: &'a View,
    scenario: &'a Scenario,
    clock: OffsetDateTime,
    /// What the made objects are doing, by the address of their maker's entry, until its account is written.
    news: HashMap<usize, Vec<String>>,
}

pub fn explain(
    source: &SourceArguments,
    named: &[Named],
    scenario: &Scenario,
    out: &mut Printer,
) -> anyhow::Result<()> {
    let unnamed = if named.is_empty() { Unnamed::AllNamespaces } else { Unnamed::OwnNamespace };
    let engine = source.engine()?;
    let StoredView { runtime, cluster, view, namespace, gaps } = source.stored_view(&engine, unnamed)?;
    gaps.iter().for_each(|gap| tell("note", gap));
    let clock = OffsetDateTime::now_utc();
    let mut explainer = Explainer { engine: &engine, view: &view, scenario, clock, news: HashMap::default() };
    runtime.block_on(async {
        let reader = StatusReader::new(&cluster)?;
        match namespace.as_deref() {
            Some(namespace) if !named.is_empty() => explainer.explain_named(&reader, namespace, named, out).await,
            namespace => explainer.explain_all(&reader, namespace, out).await,
        }
    })
}

/// The kinds that get an account. What is made comes before its maker, whose account needs its news.
fn kinds_in_order() -> Vec<&'static Kind> {
    let mut kinds: Vec<_> =
        families::kinds().filter(|it| it.api.role == Role::Autoscaler && !it.is_auxiliary).collect();
    kinds.sort_by_key(|kind| MADE_KINDS.iter().position(|made| *made == kind.api).unwrap_or(MADE_KINDS.len()));
    kinds
}

impl<'a> Explainer<'a> {
    async fn explain_all(
        &mut self,
        reader: &StatusReader<'_>,
        namespace: Option<&str>,
        out: &mut Printer,
    ) -> anyhow::Result<()> {
        for kind in kinds_in_order() {
            if self.around(namespace.unwrap_or_default()).coverage(&kind.api.group_kind()) == Coverage::Unsynced {
                continue;
            }
            let print_page = |page: &[Reported]| {
                for (entry, mut account) in parallel::map(page, |it| self.account(kind, it)).into_iter().flatten() {
                    self.pass_news(&entry, &mut account);
                    out.add(&account)?;
                }
                Ok(())
            };
            reader.for_each(kind.api, namespace, print_page).await?;
        }
        Ok(())
    }

    async fn explain_named(
        &mut self,
        reader: &StatusReader<'_>,
        namespace: &'a str,
        named: &[Named],
        out: &mut Printer,
    ) -> anyhow::Result<()> {
        let mut chosen = Vec::new();
        for object in named {
            chosen.extend(object.choose(self.view, namespace)?);
        }
        let place_of = |entry: &Entry| chosen.iter().position(|chosen| chosen.is_version_of(entry));
        let (view, around) = (self.view, self.around(namespace));
        let all = kinds_in_order().into_iter().flat_map(|kind| around.all(kind.api).map(move |entry| (kind, entry)));
        let concerned = all.filter(|(_, entry)| lineage(view, entry).any(|hop| place_of(hop).is_some()));
        let reads = concerned.map(async |(kind, entry)| {
            let own = reader.get(kind.api, namespace, &entry.name);
            let (own, pods) = futures::try_join!(own, self.describe_target(reader, entry))?;
            anyhow::Ok(own.map(|own| (kind, own, pods)))
        });
        let mut accounts = Vec::new();
        for (kind, reported, pods) in try_join_all(reads).await?.into_iter().flatten() {
            let Some((entry, mut account)) = self.account(kind, &reported) else { continue };
            self.pass_news(&entry, &mut account);
            account.now.get_or_insert_default().extend(pods);
            accounts.extend(place_of(&entry).map(|place| (place, account)));
        }
        accounts.sort_by_key(|(place, _)| *place);
        accounts.iter().try_for_each(|(_, account)| out.add(account))
    }

    fn around<'n>(&self, namespace: &'n str) -> Neighbourhood<'n>
    where
        'a: 'n,
    {
        Neighbourhood::new(self.view, namespace, usize::MAX)
    }

    /// An autoscaler can have done its part, and the pods still be missing.
    async fn describe_target(&self, reader: &StatusReader<'_>, autoscaler: &Entry) -> anyhow::Result<Option<String>> {
        let Some((kind, target, replicas)) = self.target_of(autoscaler) else { return Ok(None) };
        let reported = reader.get(kind, &autoscaler.namespace, &target.name).await?;
        Ok(reported
            .and_then(|it| Status { fields: &it.status, clock: self.clock }.of_workload(&target.to_string(), replicas)))
    }

    fn target_of(&self, autoscaler: &Entry) -> Option<(&'static ApiKind, Reference, i64)> {
        let reference = autoscaler.claims()?.target.reference()?;
        let entry = self.around(&autoscaler.namespace).get(&reference)?;
        Some((entry.kind, reference, entry.workload()?.replicas?))
    }

    fn account(&self, kind: &'static Kind, reported: &Reported) -> Option<(Arc<Entry>, Account)> {
        let (engine, view) = (self.engine, self.view);
        let inspection = engine.inspect(kind, &reported.stored.object(), kind.settings_in(view), Origin::Cluster);
        let mut account = Account::new(&inspection.entry, engine.explain(&inspection, view, self.scenario)?);
        let Inspection { entry, mut report, model } = inspection;
        let status = Status { fields: &reported.status, clock: self.clock };
        account.now = Some(model.map(|model| model.describe_status(&status)).unwrap_or_default());
        report.append(engine.relate(kind, &entry, None, view));
        let mut rulings = report.into_rulings();
        rulings.sort_by_key(|ruling| !ruling.is_error());
        account.findings = Some(rulings.iter().map(FindingRow::from).collect());
        Some((entry, account))
    }

    /// Adds the news of what the autoscaler made, and leaves all of it for its own maker.
    fn pass_news(&mut self, entry: &Entry, account: &mut Account) {
        let now = account.now.get_or_insert_default();
        let in_view = self.around(&entry.namespace).get(&entry.reference());
        let news = in_view.and_then(|entry| self.news.remove(&Arc::as_ptr(entry).addr())).unwrap_or_default();
        if let Some(maker) = maker_in(self.view, entry) {
            let own = now.iter().map(|line| format!("{entry}: {line}"));
            let theirs = self.news.entry(Arc::as_ptr(maker).addr()).or_default();
            let room = MAX_NEWS.saturating_sub(theirs.len());
            theirs.extend(own.chain(news.iter().cloned()).take(room));
        }
        now.extend(news);
    }
}
