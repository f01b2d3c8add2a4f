//! What an autoscaler does to its target, in terms that every family shares.

use std::{fmt, sync::Arc};

use super::{
    kind::{GroupKind, Reference},
    supplies::Demands,
    workload::{Amount, Container, ContainerRef, Pod, Side, Workload},
};
use crate::values::{FieldPath, List, Name, Quantity, Selector, share, text};

#[derive(Clone, Debug, PartialEq)]
pub struct Claims {
    pub target: Target,
    pub writes: List<Write>,
    /// The requests by which it divides usage.
    pub reads: List<Utilization>,
    /// The usage that it aims at, where that is an amount and no percentage.
    pub amount_goals: List<AmountGoal>,
    /// Each API that it asks for metrics, with the first metric that needs it.
    pub metrics_apis: List<(MetricsApi, FieldPath)>,
    /// Its metrics of any kind. While one of them works, a failing one stops only scaling down.
    pub metric_count: usize,
    /// Whether it finds pods through the target's selector.
    pub selects_pods: bool,
    /// Each container that it names.
    pub containers: List<(ContainerRef, FieldPath)>,
    /// Each object from which it reads a scale factor.
    pub factors: List<(Reference, FieldPath)>,
    /// What its triggers ask of other objects.
    pub demands: Option<Box<Demands>>,
    /// The owner whose controller made it, if that is an autoscaler too. Any other owner is no maker.
    pub maker: Option<Arc<Reference>>,
    /// What it says of the objects that its own controller makes.
    pub makes: Option<Box<Makes>>,
    pub hpa: Option<HpaRole>,
    /// How to tell its writes from a deploy's. `None` if we cannot, or if nobody deploys its target.
    pub own_writes: Option<OwnWrites>,
    /// It takes the target to zero replicas while there is no work, and back.
    pub idles_at_zero: bool,
    /// It knows its pods by their topmost owner that can be scaled, and not by a selector alone.
    pub needs_topmost_owner: bool,
    /// It evicts pods to change them, but only while there are at least this many.
    pub evicts_from: Option<Box<Bound>>,
    /// Only the start of each list is here.
    pub is_cut: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnWrites {
    /// They go through the scale subresource, which we never review.
    ThroughScale,
    /// It patches the workload without naming a field manager. It is shipped with a service account of this name.
    Patches { service_account: &'static str },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MetricsApi {
    Resource,
    Custom,
    External,
    /// The external one, which must be served by a program that has this word in its name.
    ExternalOf(&'static &'static str),
}

impl MetricsApi {
    pub const GROUPS: [&str; 3] = [Self::Resource.group(), Self::Custom.group(), Self::External.group()];

    pub const fn group(self) -> &'static str {
        match self {
            Self::Resource => "metrics.k8s.io",
            Self::Custom => "custom.metrics.k8s.io",
            Self::External | Self::ExternalOf(_) => "external.metrics.k8s.io",
        }
    }
}

/// For an autoscaler that creates its own target.
#[derive(Clone, Debug, PartialEq)]
pub struct Makes {
    /// The last autoscaler of the chain that it starts. This joins the chain's ends where its middle is unseen.
    pub autoscaler: Reference,
    /// The pod of the target.
    pub pod: Option<Pod>,
    /// How many of those run for one replica.
    pub pods_each: i64,
}

impl Claims {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            writes: List::default(),
            reads: List::default(),
            amount_goals: List::default(),
            metrics_apis: List::default(),
            metric_count: 0,
            selects_pods: true,
            containers: List::default(),
            factors: List::default(),
            demands: None,
            maker: None,
            makes: None,
            hpa: None,
            own_writes: None,
            idles_at_zero: false,
            needs_topmost_owner: false,
            evicts_from: None,
            is_cut: false,
        }
    }

    /// Its write of the replicas, unless it is paused.
    pub fn replicas(&self) -> Option<&Write> {
        self.writes.iter().find(|write| write.slot == Slot::Replicas && write.mode != UpdateMode::Paused)
    }

    pub fn authentications(&self) -> impl Iterator<Item = &Reference> {
        let triggers = self.demands.iter().flat_map(|demands| &demands.triggers);
        triggers.filter_map(|trigger| Some(&trigger.authentication.as_ref()?.0))
    }

    /// Whether an owner or a label says that another autoscaler's controller made it.
    pub fn names_a_maker(&self) -> bool {
        self.maker.is_some() || matches!(self.hpa, Some(HpaRole::Is { labelled_maker: Some(_), .. }))
    }

    /// A measure of the work that comparing these claims takes.
    pub fn size(&self) -> usize {
        let demands = self.demands.as_ref().map_or(0, |demands| demands.triggers.len());
        1 + demands + self.writes.len() + self.reads.len() + self.amount_goals.len() + self.containers.len()
    }

    /// Drops what it says of metrics, for an autoscaler that reads none.
    pub fn forget_metrics(&mut self) {
        self.reads = List::default();
        self.amount_goals = List::default();
        self.metrics_apis = List::default();
    }

    pub fn cut_to(&mut self, length: usize) {
        let whole_size = self.size() + self.factors.len();
        self.writes.truncate(length);
        self.reads.truncate(length);
        self.amount_goals.truncate(length);
        self.containers.truncate(length);
        self.factors.truncate(length);
        self.demands.iter_mut().for_each(|demands| demands.triggers.truncate(length));
        self.is_cut |= self.size() + self.factors.len() < whole_size;
    }

    pub fn share(&mut self) {
        share(&mut self.target.kind);
        self.writes.share();
        self.reads.share();
        self.amount_goals.share();
        self.metrics_apis.share();
        self.containers.share();
        self.factors.share();
        self.maker.iter_mut().for_each(share);
    }

    /// Where the fields stand that `share` may take from another object. Paths are equal wherever they stand.
    pub fn shared_nodes(&self) -> impl Iterator<Item = u32> {
        let bounds = self.writes.iter().flat_map(|write| [&write.min, &write.max]).flatten().map(|it| &it.field);
        let fields = (self.writes.iter().map(|it| &it.field).chain(bounds))
            .chain(self.reads.iter().map(|it| &it.field))
            .chain(self.amount_goals.iter().map(|it| &it.field))
            .chain(self.metrics_apis.iter().map(|(_, field)| field))
            .chain(self.containers.iter().map(|(_, field)| field))
            .chain(self.factors.iter().map(|(_, field)| field));
        fields.map(|field| field.node)
    }
}

/// What an autoscaler acts on.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub kind: Arc<GroupKind>,
    pub choice: Choice,
    pub field: FieldPath,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Named(Name),
    /// Every object of the kind whose own labels match.
    Labelled(Selector),
}

impl Target {
    /// The object that it names, unless it selects by labels.
    pub fn reference(&self) -> Option<Reference> {
        if let Choice::Named(name) = &self.choice { Some(self.named(name)) } else { None }
    }

    pub fn named(&self, name: &Name) -> Reference {
        Reference { kind: GroupKind::clone(&self.kind), name: name.clone() }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.kind == other.kind && self.choice == other.choice
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Write {
    pub slot: Slot,
    pub mode: UpdateMode,
    pub field: FieldPath,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
}

impl Write {
    pub fn unbounded(slot: Slot, mode: UpdateMode, field: FieldPath) -> Self {
        Self { slot, mode, field, min: None, max: None }
    }
}

/// The part of a target that is written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Replicas,
    Resource {
        containers: Containers,
        side: Side,
        resource: Name,
    },
    /// The right to size the target's pods, which goes to one vertical autoscaler whole.
    PodSize,
    /// Any other field, by its path.
    Other(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Containers {
    One(ContainerRef),
    /// Sorted names.
    AllExcept(Arc<[Name]>),
}

/// How an autoscaler updates a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UpdateMode {
    /// Computes a value and stores it.
    Sets,
    /// Multiplies the value that is there, so there must be one.
    Multiplies,
    /// Changes the pods, and leaves their template alone.
    OverridesInPods,
    /// Writes only where its version and feature gates allow it.
    BehindGate,
    /// Writes nothing until it is resumed.
    Paused,
}

/// The least or the most that an autoscaler writes.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Bound {
    pub value: Quantity,
    pub field: FieldPath,
    pub provenance: Provenance,
}

/// Who chose a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Provenance {
    Written,
    /// It is written and equals our own default, so it may be the user's choice or our patch's.
    EqualsDefault,
    Default,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Utilization {
    pub resource: Name,
    /// `None` covers the whole pod.
    pub container: Option<Name>,
    pub percent: i64,
    pub field: FieldPath,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct AmountGoal {
    pub resource: Name,
    /// `None` covers the whole pod.
    pub container: Option<Name>,
    pub amount: Quantity,
    pub field: FieldPath,
}

/// How an autoscaler takes part in the namespace's HPA names.
#[derive(Clone, Debug, PartialEq)]
pub enum HpaRole {
    /// It is an HPA.
    Is {
        /// The maker that its labels name. A restore keeps these and strips the owner.
        labelled_maker: Option<Name>,
        /// It asks makers of HPAs not to count it as a rival.
        tolerates_makers: bool,
    },
    /// It creates an HPA, or overwrites the one that has the name.
    Makes {
        name: Name,
        field: FieldPath,
        /// It asks to take that HPA over.
        adopts: bool,
        /// How to choose another name, in the family's words.
        rename_help: &'static str,
    },
    /// A setting that we cannot see may tell it to stand back, and leave scaling to whoever makes this HPA.
    MayAwait { name: Name, setting: &'static str },
}

impl Containers {
    /// Those of a pod that are meant.
    pub fn among<'a>(&self, pod: &'a Pod) -> impl Iterator<Item = &'a Container> {
        let (one, except) = match self {
            Self::One(container) => (pod.find(container), None),
            Self::AllExcept(names) => (None, Some(names)),
        };

        let others = except.into_iter().flat_map(move |names| {
            pod.main_containers().filter(|container| names.binary_search(&container.name).is_err())
        });
        one.into_iter().chain(others)
    }
}

impl Provenance {
    /// What follows the value in a message.
    pub fn note(self) -> &'static str {
        match self {
            Self::Written => "",
            Self::EqualsDefault => " (equal to the default)",
            Self::Default => " (the default)",
        }
    }
}

impl Slot {
    /// A value of this slot, for a message.
    pub fn show(&self, value: Quantity) -> String {
        if *self == Self::Replicas { value.as_count() } else { value.to_string() }
    }

    /// What the workload's manifest holds there today.
    pub fn value_in(&self, workload: &Workload) -> Amount {
        match self {
            Self::Replicas => workload.replicas.map_or(Amount::Unknown, |count| Amount::Is(Quantity::whole(count))),
            Self::Resource { containers: Containers::One(container), side, resource } => {
                let container = workload.pod.as_ref().and_then(|pod| pod.find(container));
                container.map_or(Amount::Unknown, |container| container.resources.get(*side, resource))
            }
            _ => Amount::Unknown,
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Replicas => f.write_str("the replicas"),
            Self::PodSize => f.write_str("the pod size"),
            Self::Other(path) => write!(f, "{}", text::quoted(path)),
            Self::Resource { containers, side, resource } => {
                write!(f, "the {} {side} of ", text::plain(resource))?;
                match containers {
                    Containers::One(container) => write!(f, "{container}"),
                    Containers::AllExcept(names) if names.is_empty() => f.write_str("every container"),
                    Containers::AllExcept(_) => f.write_str("every other container"),
                }
            }
        }
    }
}
