//! Which objects are one autoscaler: an object, what made it, and what that made.

use std::sync::Arc;

use smallvec::SmallVec;

use super::subject::Subject;
use crate::model::{
    claims::HpaRole,
    kind::Reference,
    view::{Entry, Neighbourhood},
};

/// The longest real chain has five hops. The limit ends a circle of owners.
const MAX_HOPS: usize = 8;

/// An autoscaler, its makers through all their hops, and what each of them says that it makes.
pub struct Lineage<'a> {
    entry: &'a Entry,
    members: SmallVec<[Reference; 4]>,
}

impl<'a> Lineage<'a> {
    pub fn of(entry: &'a Entry, neighbourhood: &Neighbourhood<'a>) -> Self {
        let mut members = SmallVec::new();
        let hops = std::iter::successors(Some(entry), |hop| maker_of(hop, neighbourhood).map(|maker| &**maker));
        for hop in hops.take(MAX_HOPS) {
            members.extend(hop.is_named.then(|| hop.reference()));
            // A maker counts by its name even if the view does not hold it.
            members.extend(hop.claims().and_then(|claims| claims.maker.as_deref().cloned()));
            members.extend(hop.claims().and_then(|claims| Some(claims.makes.as_ref()?.autoscaler.clone())));
        }
        Self { entry, members }
    }

    pub fn is_one_with(&self, other: &Self) -> bool {
        // The subject is not in the view yet, so no hop finds it as the maker of an HPA that it takes over.
        self.members.iter().any(|member| other.members.contains(member))
            || takes_over(self.entry, other.entry)
            || takes_over(other.entry, self.entry)
    }
}

/// Whether its maker scales the same target, so that each finding about it would only repeat one about the maker.
pub fn is_judged_through_maker(subject: &Subject) -> bool {
    let Some(maker) = maker_of(subject.entry, subject.neighbourhood) else { return false };
    // In a circle of owners somebody must be judged.
    let is_circle = || {
        let hops = std::iter::successors(Some(maker), |hop| maker_of(hop, subject.neighbourhood));
        hops.take(MAX_HOPS).count() == MAX_HOPS
    };
    maker.claims().is_some_and(|claims| !claims.writes.is_empty() && claims.target.is_same_as(&subject.claims.target))
        && !is_circle()
}

/// How far an object's word on its maker can be trusted. Anybody can write an owner reference.
pub enum Maker {
    /// It names none, or one that makes something else.
    None,
    Seen,
    /// It names an owner, and we would not see that if it were there.
    Unseen,
    /// It names an owner that the cluster lacks.
    Missing,
}

pub fn maker<'a>(entry: &Entry, neighbourhood: &Neighbourhood<'a>) -> Maker {
    let makes_it = |maker: &Entry| match maker.claims().and_then(|claims| claims.hpa.as_ref()) {
        Some(HpaRole::Makes { name, .. }) => *name == entry.name,
        _ => true,
    };
    match (maker_of(entry, neighbourhood), entry.claims().and_then(|claims| claims.maker.as_ref())) {
        (Some(maker), _) if makes_it(maker) && !maker.is_version_of(entry) => Maker::Seen,
        (None, Some(owner)) if neighbourhood.is_known_to_lack(owner) => Maker::Missing,
        (None, Some(_)) => Maker::Unseen,
        _ => Maker::None,
    }
}

pub fn maker_of<'a>(entry: &Entry, neighbourhood: &Neighbourhood<'a>) -> Option<&'a Arc<Entry>> {
    let claims = entry.claims()?;
    match (&claims.maker, &claims.hpa) {
        (Some(maker), _) => neighbourhood.get(maker),
        (None, Some(HpaRole::Is { labelled_maker: Some(_), .. })) => {
            neighbourhood.users_of_hpa_name(&entry.name).find(|maker| takes_over(maker, entry))
        }
        _ => None,
    }
}

/// Whether `hpa` is the maker's own though no owner reference says so: it is being adopted, or was restored.
fn takes_over(maker: &Entry, hpa: &Entry) -> bool {
    let Some((ours, theirs)) = maker.claims().zip(hpa.claims()) else { return false };
    let (Some(HpaRole::Makes { name, adopts, .. }), Some(HpaRole::Is { labelled_maker, .. })) =
        (&ours.hpa, &theirs.hpa)
    else {
        return false;
    };
    let was_restored = labelled_maker.as_ref() == Some(&maker.name) && ours.target.is_same_as(&theirs.target);
    *name == hpa.name && (*adopts || was_restored)
}
