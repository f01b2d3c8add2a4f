//! The little that rules need to know about a Deployment, or any other object that runs pods.

use std::fmt;

use super::{kind::Reference, supplies::Supplied};
use crate::values::{Labels, List, Name, Quantity, Selector, text};

#[derive(Clone, Debug, PartialEq)]
pub struct Workload {
    pub labels: Labels,
    /// `None` if it is missing or holds a placeholder.
    pub selector: Option<Selector>,
    pub pod_labels: Labels,
    pub replicas: Option<i64>,
    /// Its manifest leaves the replicas to the API server, which makes them one.
    pub omits_replicas: bool,
    /// `None` if the containers are missing or not all named yet.
    pub pod: Option<Pod>,
    /// The PersistentVolumeClaims that all of its pods mount.
    pub volume_claims: List<Name>,
    /// For a workload that has no pod template of its own.
    pub template_source: Option<Box<TemplateSource>>,
}

/// The workload whose pod template another one runs.
#[derive(Clone, Debug, PartialEq)]
pub struct TemplateSource {
    pub workload: Reference,
    /// The borrower's controller takes it to zero replicas.
    pub is_scaled_down: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    /// Ordinary containers first, then init containers, each in their order.
    pub containers: Box<[Container]>,
    /// Pod-level resources.
    pub resources: Resources,
    /// Indexes into `containers`, sorted by name.
    by_name: List<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Container {
    pub name: Name,
    pub phase: Phase,
    /// The names of its environment.
    pub variables: Supplied,
    pub resources: Resources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Main,
    /// An init container with `restartPolicy: Always`.
    Sidecar,
    Init,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Request,
    Limit,
}

/// Requests and then limits, each sorted by resource. An amount of `None` is written but unreadable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resources(List<(Name, Side, Option<Quantity>)>);

/// A request or a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Unset,
    Unknown,
    Is(Quantity),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ContainerRef {
    Named(Name),
    Main(usize),
    Init(usize),
}

impl Workload {
    /// What it runs if no autoscaler changes that.
    pub fn starting_replicas(&self) -> Option<i64> {
        self.replicas.or(self.omits_replicas.then_some(1))
    }

    /// How many labels, containers and amounts it has.
    pub fn size(&self) -> usize {
        let containers = self.pod.iter().flat_map(|pod| &pod.containers);
        let pod: usize = containers.map(|container| 1 + container.resources.0.len()).sum();
        let selector = self.selector.as_ref().map_or(0, Selector::size);
        self.labels.len() + self.pod_labels.len() + selector + self.volume_claims.len() + pod
    }

    pub fn share(&mut self) {
        if let Some(selector) = self.selector.as_mut().filter(|selector| selector.labels == self.pod_labels) {
            selector.labels = self.pod_labels.clone();
        }
        if let Some(pod) = &mut self.pod {
            pod.by_name.share();
            pod.containers.iter_mut().for_each(|container| container.resources.0.share());
        }
    }
}

impl Amount {
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Unset { other() } else { self }
    }

    pub fn known(self) -> Option<Quantity> {
        if let Self::Is(quantity) = self { Some(quantity) } else { None }
    }
}

/// Of two amounts for one side of one resource, the first counts.
impl FromIterator<(Name, Side, Option<Quantity>)> for Resources {
    fn from_iter<I: IntoIterator<Item = (Name, Side, Option<Quantity>)>>(amounts: I) -> Self {
        let mut amounts: Vec<_> = amounts.into_iter().collect();
        amounts.sort_by(|(first, first_side, _), (second, second_side, _)| {
            (first_side, first).cmp(&(second_side, second))
        });
        amounts.dedup_by(|(later, later_side, _), (earlier, earlier_side, _)| {
            later == earlier && later_side == earlier_side
        });
        Self(amounts.into())
    }
}

impl Resources {
    pub fn get(&self, side: Side, resource: &str) -> Amount {
        let found = match self.0.len() {
            // As a rule there are three or four.
            ..=8 => self.0.iter().position(|(name, written_side, _)| *written_side == side && name == resource),
            _ => self.0.binary_search_by_key(&(side, resource), |(name, side, _)| (*side, name)).ok(),
        };
        found.map_or(Amount::Unset, |at| self.0[at].2.map_or(Amount::Unknown, Amount::Is))
    }

    pub fn amounts(&self) -> &[(Name, Side, Option<Quantity>)] {
        &self.0
    }

    /// As on a pod: a limit without a request is also the request.
    pub fn effective(&self, side: Side, resource: &str) -> Amount {
        self.get(side, resource).or_else(|| self.get(Side::Limit, resource))
    }
}

impl Pod {
    pub fn new(containers: Box<[Container]>, resources: Resources) -> Self {
        let mut by_name: Vec<u32> = (0..containers.len() as u32).collect();
        by_name.sort_by_key(|index| &containers[*index as usize].name);
        Self { containers, resources, by_name: by_name.into() }
    }

    pub fn find(&self, container: &ContainerRef) -> Option<&Container> {
        let first_init = self.containers.partition_point(|container| container.phase == Phase::Main);
        match container {
            ContainerRef::Named(name) => {
                let at = self.by_name.binary_search_by_key(&name, |index| &self.containers[*index as usize].name);
                self.containers.get(self.by_name[at.ok()?] as usize)
            }
            ContainerRef::Main(index) => self.containers[..first_init].get(*index),
            ContainerRef::Init(index) => self.containers[first_init..].get(*index),
        }
    }

    /// Where a container stands among the ordinary containers, or among the init containers.
    pub fn position_of(&self, container: &Container) -> Option<usize> {
        let same_list = |other: &&Container| (other.phase == Phase::Main) == (container.phase == Phase::Main);
        self.containers.iter().filter(same_list).position(|other| other.name == container.name)
    }

    /// What a quota counts for one pod, given each container's amount. What is not known counts as nothing.
    pub fn total(&self, side: Side, resource: &str, amount_of: impl Fn(&Container) -> Amount) -> Quantity {
        if let Amount::Is(amount) = self.resources.get(side, resource) {
            return amount;
        }
        // An init container runs alone, beside the sidecars that started before it.
        let (mut running, mut sidecars, mut peak_of_init) = (Quantity::ZERO, Quantity::ZERO, Quantity::ZERO);
        for container in &self.containers {
            let amount = amount_of(container).known().unwrap_or(Quantity::ZERO);
            match container.phase {
                Phase::Main => running = running.saturating_add(amount),
                Phase::Sidecar => sidecars = sidecars.saturating_add(amount),
                Phase::Init => peak_of_init = peak_of_init.max(amount.saturating_add(sidecars)),
            }
        }
        let total = running.saturating_add(sidecars).max(peak_of_init);
        match self.resources.effective(side, resource) {
            Amount::Is(pod_limit) if total == Quantity::ZERO => pod_limit,
            _ => total,
        }
    }

    pub fn main_containers(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().take_while(|container| container.phase == Phase::Main)
    }

    /// The containers that run for the pod's whole life.
    pub fn running(&self) -> impl Iterator<Item = &Container> {
        self.containers.iter().filter(|container| container.phase != Phase::Init)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Request { "request" } else { "limit" })
    }
}

impl fmt::Display for ContainerRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "container {}", text::quoted(name)),
            Self::Main(index) => write!(f, "container {index}"),
            Self::Init(index) => write!(f, "init container {index}"),
        }
    }
}
