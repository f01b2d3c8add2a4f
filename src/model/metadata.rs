//! The parts of an object's metadata that tell its circumstances: who writes it, and why.

use std::{hash::BuildHasher, sync::Arc};

use foldhash::quality::FixedState;

use super::{kind::Reference, object::Object, rule::Rule};
use crate::values::{List, Name, share};

/// The annotation that lists rules to silence.
pub const IGNORE_ANNOTATION: &str = "scalegate/ignore";
const RESTORE_LABEL: &str = "velero.io/restore-name";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Metadata {
    pub is_being_deleted: bool,
    /// Velero leaves its label on for good, so this proves a restore only on a create.
    pub has_restore_label: bool,
    pub controller: Option<Arc<Reference>>,
    /// Sorted.
    ignored_rules: List<Name>,
    releases: List<Release>,
}

/// A set of objects that one tool deploys together.
#[derive(Clone, Debug, PartialEq, Hash)]
struct Release {
    tool: DeployTool,
    /// A hash of its namespace and name, which are only ever compared.
    id: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeployTool {
    Helm,
    ArgoCd,
    Flux,
    Kapp,
    ApplySet,
}

impl Metadata {
    pub fn read(object: &Object) -> Self {
        let mut ignored_rules: Vec<Name> = ignored_rule_ids(object).map(Name::from).collect();
        ignored_rules.sort_unstable();
        Self {
            is_being_deleted: object.is_being_deleted(),
            has_restore_label: object.label(RESTORE_LABEL).is_written()
                || object.annotation(RESTORE_LABEL).is_written(),
            controller: object.owner_references().find(|it| it.is_controller).map(|it| Arc::new(it.owner)),
            ignored_rules: ignored_rules.into(),
            releases: releases(object).into(),
        }
    }

    pub fn share(&mut self) {
        self.controller.iter_mut().for_each(share);
        self.ignored_rules.share();
        self.releases.share();
    }

    pub fn ignores(&self, rule: &Rule) -> bool {
        self.ignored_rules.binary_search_by(|id| id.as_str().cmp(rule.id)).is_ok()
    }

    /// The tool that deploys both objects as one unit, if any.
    pub fn shared_release(&self, other: &Self) -> Option<DeployTool> {
        self.releases.iter().find(|release| other.releases.contains(release)).map(|release| release.tool)
    }
}

pub fn ignored_rule_ids<'a>(object: &Object<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    object
        .annotation(IGNORE_ANNOTATION)
        .text()
        .unwrap_or_default()
        .split(',')
        .map(str::trim)
        .filter(|id| !id.is_empty())
}

fn releases(object: &Object) -> Vec<Release> {
    let (annotations, labels) = (object.metadata.get("annotations"), object.metadata.get("labels"));
    let (annotation, label) = (|key| annotations.get(key).literal(), |key| labels.get(key).literal());
    let mut releases = Vec::new();
    // Two teams may each have a release of one name, so its namespace is part of its identity.
    let mut add = |tool, namespace: &str, name: &str| {
        if !name.is_empty() {
            releases.push(Release { tool, id: FixedState::default().hash_one((namespace, name)) });
        }
        !name.is_empty()
    };
    let argo_application = annotation("argocd.argoproj.io/tracking-id").split(':').next().unwrap_or_default();
    let (flux_namespace, flux_name) = ("kustomize.toolkit.fluxcd.io/namespace", "kustomize.toolkit.fluxcd.io/name");
    let is_tracked =
        add(DeployTool::Helm, annotation("meta.helm.sh/release-namespace"), annotation("meta.helm.sh/release-name"))
            | add(DeployTool::ArgoCd, "", argo_application)
            | add(DeployTool::Flux, label(flux_namespace), label(flux_name))
            | add(DeployTool::Flux, annotation(flux_namespace), annotation(flux_name))
            | add(DeployTool::Kapp, "", label("kapp.k14s.io/app"))
            | add(DeployTool::ApplySet, "", label("applyset.kubernetes.io/part-of"));
    // Argo CD before 3.0 tracks by this label. Charts set it too, so any other tool's mark outranks it.
    if !is_tracked {
        add(DeployTool::ArgoCd, "", label("app.kubernetes.io/instance"));
    }
    releases
}

impl DeployTool {
    /// What the tool calls a unit that it deploys.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Helm => "Helm release",
            Self::ArgoCd => "Argo CD application",
            Self::Flux => "Flux Kustomization",
            Self::Kapp => "kapp application",
            Self::ApplySet => "ApplySet",
        }
    }
}
