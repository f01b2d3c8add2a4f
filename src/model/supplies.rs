//! Settings that an autoscaler may get from outside its own spec. We know their names, and never their values.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{kind::Reference, workload::ContainerRef};
use crate::values::{FieldPath, List, Name};

/// What an autoscaler's triggers ask of other objects.
#[derive(Clone, Debug, PartialEq)]
pub struct Demands {
    /// The container of the target whose environment they read.
    pub container: ContainerRef,
    pub triggers: List<TriggerDemand>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TriggerDemand {
    pub authentication: Option<(Reference, FieldPath)>,
    pub needs: Box<[Need]>,
}

/// A setting that the trigger's own metadata leaves open. Any one parameter or variable supplies it.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    pub field: FieldPath,
    pub what: Name,
    pub parameters: Box<[&'static str]>,
    pub variables: Box<[Name]>,
    /// An authentication with a pod identity supplies it too.
    pub is_met_by_identity: bool,
}

/// The parameters of an authentication, or the variables of an environment. Only their hashes are kept, since a
/// cluster has millions. A collision can only hide a warning.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Supplied(Option<Box<[u32]>>);

impl Supplied {
    /// Stands among an authentication's parameters for its pod identity.
    pub const IDENTITY: &str = "<podIdentity>";
    /// It has names that we cannot see.
    pub const ANYTHING: Self = Self(None);

    pub fn may_have(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|hashes| hashes.binary_search(&hash(name)).is_ok())
    }
}

/// A name that is `None` is unknown, and so may be any.
impl<'a> FromIterator<Option<&'a str>> for Supplied {
    fn from_iter<I: IntoIterator<Item = Option<&'a str>>>(names: I) -> Self {
        let mut hashes: Option<Box<[u32]>> = names.into_iter().map(|name| name.map(hash)).collect();
        hashes.iter_mut().for_each(|hashes| hashes.sort_unstable());
        Self(hashes)
    }
}

fn hash(name: &str) -> u32 {
    FixedState::default().hash_one(name) as u32
}
