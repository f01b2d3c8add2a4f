//! The autoscaler under judgement, and the objects that it scales.

use std::{
    cell::{Cell, OnceCell},
    sync::Arc,
};

use smallvec::SmallVec;

use crate::{
    model::{
        claims::{Choice, Claims},
        kind::Reference,
        known_kinds::LIMIT_RANGE,
        view::{Content, Coverage, Entry, Neighbourhood, Sight},
        workload::{Amount, Container, Pod, Resources, Side, Workload},
    },
    values::{Factor, Selector},
};

/// A step takes about a tenth of a microsecond, so these are a few milliseconds.
const BASE_STEPS: usize = 50_000;
/// A large autoscaler may take longer, in proportion.
const STEPS_PER_CLAIM: usize = 20;

/// Where the rules about `entry` may search, and for how long.
pub fn neighbourhood_of<'a>(entry: &'a Entry, sight: impl Into<Sight<'a>>) -> Neighbourhood<'a> {
    Neighbourhood::new(sight, &entry.namespace, steps_for(entry))
}

pub(super) fn steps_for(entry: &Entry) -> usize {
    BASE_STEPS + STEPS_PER_CLAIM * entry.claims().map_or(0, Claims::size)
}

/// The view may hold an older copy of it.
pub struct Subject<'a> {
    pub(super) entry: &'a Entry,
    pub(super) claims: &'a Claims,
    pub(super) neighbourhood: &'a Neighbourhood<'a>,
    /// The part of each quota that it may fill, if not all.
    pub(super) quota_share: Option<&'a Factor>,
    /// Some rival got no verdict: a rule found more than it lists, or the view holds only a part of one.
    pub(super) has_unjudged_rivals: Cell<bool>,
    /// What the namespace's LimitRanges give a container, merged.
    container_defaults: OnceCell<Resources>,
}

/// One object that the subject changes.
pub struct Scaled<'a> {
    pub reference: Reference,
    pub entry: Option<&'a Arc<Entry>>,
    pub workload: Option<&'a Workload>,
    /// The workload that holds its pod template: as a rule, the same.
    pub template: Option<&'a Workload>,
    pub pod: Option<&'a Pod>,
}

impl<'a> Scaled<'a> {
    pub fn selector(&self) -> Option<&'a Selector> {
        self.workload?.selector.as_ref().or(self.template?.selector.as_ref())
    }

    /// Whether this workload is the target, or lends it its template.
    pub fn has_pods_of(&self, workload: &Entry) -> bool {
        workload.is(&self.reference)
            || self.entry.and_then(|entry| entry.template_source()).is_some_and(|it| workload.is(it))
    }
}

impl<'a> Subject<'a> {
    /// `None` for an entry without claims.
    pub fn new(
        entry: &'a Entry,
        neighbourhood: &'a Neighbourhood<'a>,
        quota_share: Option<&'a Factor>,
    ) -> Option<Self> {
        Some(Self {
            entry,
            claims: entry.claims()?,
            neighbourhood,
            quota_share,
            has_unjudged_rivals: Cell::default(),
            container_defaults: OnceCell::new(),
        })
    }

    pub(super) fn scaled_objects(&self) -> SmallVec<[Scaled<'a>; 1]> {
        let target = &self.claims.target;
        let own_pod = self.claims.makes.as_ref().and_then(|makes| makes.pod.as_ref());
        let scaled = |reference, entry: Option<&'a Arc<Entry>>| {
            let workload = entry.and_then(|entry| entry.workload());
            let template = entry.and_then(|entry| self.neighbourhood.template_of(entry)?.workload());
            Scaled { reference, entry, workload, template, pod: own_pod.or(template.and_then(|it| it.pod.as_ref())) }
        };
        match &target.choice {
            Choice::Named(name) => {
                let reference = target.named(name);
                let entry = self.neighbourhood.get(&reference);
                [scaled(reference, entry)].into()
            }
            Choice::Labelled(_) => self
                .neighbourhood
                .workloads_of(target)
                .map(|(entry, _)| scaled(entry.reference(), Some(entry)))
                .collect(),
        }
    }

    /// The other objects that have claims on a target. Some may be the subject's own makers or products.
    pub(super) fn peers<'s>(&'s self, target: &'s Scaled<'a>) -> impl Iterator<Item = (&'a Arc<Entry>, &'a Claims)> {
        let all =
            self.neighbourhood.autoscalers_of(&target.reference, target.workload.map(|workload| &workload.labels));
        all.filter(|entry| !entry.is_version_of(self.entry))
            .filter_map(|entry| Some((entry, entry.claims()?)))
            .inspect(|(_, claims)| self.has_unjudged_rivals.update(|so_far| so_far || claims.is_cut))
    }

    /// A container's request or limit once its pod is admitted.
    pub(super) fn admitted_amount(&self, container: &Container, side: Side, resource: &str) -> Amount {
        let is_seen = || self.limit_range_coverage() != Coverage::Unsynced && self.neighbourhood.is_fully_examined();
        (container.resources.effective(side, resource))
            .or_else(|| self.container_defaults().get(side, resource))
            .or_else(|| if is_seen() { Amount::Unset } else { Amount::Unknown })
    }

    pub(super) fn limit_range_coverage(&self) -> Coverage {
        self.neighbourhood.coverage(&LIMIT_RANGE.group_kind())
    }

    fn container_defaults(&self) -> &Resources {
        self.container_defaults.get_or_init(|| {
            let each = self.neighbourhood.all(&LIMIT_RANGE).filter_map(|entry| match &entry.content {
                Content::ContainerRange(range) => Some(range.defaults.amounts()),
                _ => None,
            });
            each.take_while(|amounts| self.neighbourhood.spend(amounts.len())).flatten().cloned().collect()
        })
    }
}
