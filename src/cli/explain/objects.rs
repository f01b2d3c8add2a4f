//! Arguments such as `deploy/checkout`, and the autoscalers that they choose.

use std::{path::Path, sync::Arc};

use anyhow::{bail, ensure};

use crate::{
    cli::{output::tell, sources::SourceArguments},
    engine::maker_in,
    families::{self, Intake, Kind},
    model::{
        kind::{Reference, Role},
        view::{Coverage, Entry, Neighbourhood, View},
    },
    values::text::{self, quoted},
};

/// What kubectl takes beside a kind's name and its plural.
const SHORT_NAMES: [(&str, &str); 12] = [
    ("deploy", "Deployment"),
    ("sts", "StatefulSet"),
    ("ds", "DaemonSet"),
    ("ro", "Rollout"),
    ("hpa", "HorizontalPodAutoscaler"),
    ("vpa", "VerticalPodAutoscaler"),
    ("so", "ScaledObject"),
    ("sj", "ScaledJob"),
    ("ksvc", "Service"),
    ("kservice", "Service"),
    ("rev", "Revision"),
    ("kpa", "PodAutoscaler"),
];
/// The longest real chain of makers has five hops. The limit ends a circle of owners.
const MAX_HOPS: usize = 8;

/// An object that the command line names.
pub struct Named {
    kind: &'static Kind,
    name: String,
}

impl Named {
    /// Those of the arguments that name an object. A path that exists is a path.
    pub fn among(source: &SourceArguments) -> anyhow::Result<Vec<Self>> {
        let mut named = Vec::new();
        for (path, object) in source.paths().iter().filter_map(|path| Some((path, Self::parse(path)?))) {
            let (shown, api) = (path.display(), object.kind.api);
            match (path.exists(), source.reads_cluster()) {
                (false, true) => named.push(object),
                (false, false) => bail!("there is no file {shown}; for the object of that name, add --cluster"),
                (true, true) => {
                    let spelling = format!("{}.{}/{}", api.plural, api.group, object.name);
                    tell("note", &format!("{shown} is read as a path; for the object, write {spelling}"));
                }
                (true, false) => {}
            }
        }
        Ok(named)
    }

    fn parse(argument: &Path) -> Option<Self> {
        let (resource, name) = argument.to_str()?.split_once('/')?;
        let is_file_name = [".yaml", ".yml", ".json"].iter().any(|extension| name.ends_with(extension));
        if name.is_empty() || name.starts_with('.') || name.contains('/') || is_file_name {
            return None;
        }
        let (word, group) = resource.split_once('.').map_or((resource, None), |(word, group)| (word, Some(group)));
        let word = SHORT_NAMES.iter().find(|(short, _)| *short == word).map_or(word, |(_, kind)| kind);
        let kind = families::kinds().find(|Kind { api, intake, is_auxiliary, .. }| {
            matches!(api.role, Role::Autoscaler | Role::Workload)
                && *intake >= Intake::Watched
                && !is_auxiliary
                && [api.kind, api.plural].iter().any(|known| known.eq_ignore_ascii_case(word))
                && group.is_none_or(|group| group == api.group)
        })?;
        Some(Self { kind, name: name.into() })
    }

    /// The autoscalers to account for: those of a workload, or the named one and the one that it was made for.
    pub fn choose<'a>(&self, view: &'a View, namespace: &'a str) -> anyhow::Result<Vec<&'a Arc<Entry>>> {
        let reference = self.kind.api.named(&self.name);
        let neighbourhood = Neighbourhood::new(view, namespace, usize::MAX);
        let object = self.find(&neighbourhood, namespace, &reference);
        let mut chosen: Vec<&Arc<Entry>> = match (self.kind.api.role, &object) {
            (Role::Autoscaler, Ok(entry)) => vec![entry, topmost(view, entry)],
            (Role::Autoscaler, Err(_)) => Vec::new(),
            (_, workload) => {
                let labels = workload.as_ref().ok().and_then(|entry| Some(&entry.workload()?.labels));
                let autoscalers = neighbourhood.autoscalers_of(&reference, labels);
                let mut makers: Vec<_> = autoscalers.map(|entry| topmost(view, entry)).collect();
                makers.sort_by_key(|entry| (entry.kind.kind, &entry.name));
                makers
            }
        };
        chosen.dedup_by(|later, earlier| Arc::ptr_eq(later, earlier));
        if chosen.is_empty() {
            object?;
            tell("note", &format!("no autoscaler in namespace {namespace} names {reference}"));
        }
        Ok(chosen)
    }

    fn find<'a>(
        &self,
        neighbourhood: &Neighbourhood<'a>,
        namespace: &str,
        object: &Reference,
    ) -> anyhow::Result<&'a Arc<Entry>> {
        if let Some(entry) = neighbourhood.get(object) {
            return Ok(entry);
        }
        let plural = self.kind.api.plural;
        let is_listed = neighbourhood.coverage(&object.kind) != Coverage::Unsynced;
        ensure!(is_listed, "cannot find {object}: the cluster has no {plural}, or you may not list them");
        let advice = match text::nearest(&self.name, neighbourhood.all(self.kind.api).map(|entry| entry.name.as_str()))
        {
            Some(near) => text::did_you_mean(near),
            None => "name another with --namespace".into(),
        };
        bail!("there is no {object} in namespace {}; {advice}", quoted(namespace))
    }
}

/// An autoscaler, the one that it was made for, and so on.
pub fn lineage<'a>(view: &'a View, entry: &'a Arc<Entry>) -> impl Iterator<Item = &'a Arc<Entry>> {
    std::iter::successors(Some(entry), |hop| maker_in(view, hop)).take(MAX_HOPS)
}

fn topmost<'a>(view: &'a View, entry: &'a Arc<Entry>) -> &'a Arc<Entry> {
    lineage(view, entry).last().unwrap_or(entry)
}
