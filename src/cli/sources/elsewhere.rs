//! What a folder of loose files may take from the other folders of its tree.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::member::Member;
use crate::{
    cli::input::Reading,
    families::Kind,
    model::{
        kind::{Reference, Role},
        view::Entry,
    },
    values::Name,
};

/// The loose workloads and autoscalers of one set, by name alone.
#[derive(Default)]
pub struct Outline(Box<[Mention]>);

struct Mention {
    /// Its index among the members of its set.
    member: usize,
    kind: &'static Kind,
    namespace: Name,
    name: Name,
    target: Option<Box<Reference>>,
    /// A namespace that is left out says nothing of where two folders go.
    may_meet_rival: bool,
    /// Kept of a workload that its own set does not scale, since another set may well do so.
    entry: Option<Arc<Entry>>,
}

/// A set that takes objects from others.
pub struct Borrower {
    pub set: usize,
    pub loans: Vec<Loan>,
}

pub enum Loan {
    Kept(Arc<Entry>),
    /// Its set has to be read again.
    Dropped {
        set: usize,
        member: usize,
    },
}

/// A mention, and the index of its set.
type Placed<'a> = (usize, &'a Mention);
/// From a namespace and a name, in the order of the tree.
type Index<'a> = HashMap<(&'a str, &'a str), SmallVec<[Placed<'a>; 1]>>;

/// The outlines of all sets, indexed.
pub struct Elsewhere<'a> {
    outlines: &'a [Outline],
    workloads: Index<'a>,
    by_target: Index<'a>,
}

impl Outline {
    pub fn of(members: &[Member]) -> Self {
        let targets: HashSet<_> = members.iter().filter_map(|it| Some(named_target(&it.entry)?.name)).collect();
        let loose = members.iter().enumerate().filter(|(_, member)| member.is_read(Reading::Loose));
        let mentions = loose.filter_map(|(index, member @ Member { kind, entry, .. })| {
            let target = named_target(entry).map(Box::new);
            (target.is_some() || (kind.api.role == Role::Workload && entry.is_named)).then(|| Mention {
                member: index,
                kind,
                namespace: entry.namespace.clone(),
                name: entry.name.clone(),
                entry: (target.is_none() && !targets.contains(&entry.name)).then(|| Arc::clone(entry)),
                target,
                may_meet_rival: member.names_its_namespace && !kind.is_auxiliary,
            })
        });
        Self(mentions.collect())
    }
}

impl<'a> Elsewhere<'a> {
    pub fn new(outlines: &'a [Outline]) -> Self {
        let mut tree = Self { outlines, workloads: Index::default(), by_target: Index::default() };
        for (set, outline) in outlines.iter().enumerate() {
            for mention @ Mention { namespace, name, target, .. } in &outline.0 {
                match target {
                    None => tree.workloads.entry((namespace, name)).or_default().push((set, mention)),
                    Some(target) if mention.may_meet_rival => {
                        tree.by_target.entry((namespace, &target.name)).or_default().push((set, mention))
                    }
                    Some(_) => {}
                }
            }
        }
        tree
    }

    pub fn borrowers(&self) -> Vec<Borrower> {
        let borrower = |(set, outline): (usize, &'a Outline)| {
            let needed = outline.0.iter().filter_map(|mention| self.needed_by(mention)).flatten().flatten();
            let foreign = needed.filter(|(lender, _)| *lender != set);
            let loan = |(set, Mention { entry, member, .. }): Placed| {
                entry.clone().map_or(Loan::Dropped { set, member: *member }, Loan::Kept)
            };
            Borrower { set, loans: foreign.map(loan).collect() }
        };
        self.outlines.iter().enumerate().map(borrower).filter(|it| !it.loans.is_empty()).collect()
    }

    /// An autoscaler's target and its rival, where the tree leaves no doubt about them.
    fn needed_by(&self, own: &'a Mention) -> Option<[Option<Placed<'a>>; 2]> {
        let target = own.target.as_deref()?;
        let namesakes = self.workloads.get(&(own.namespace.as_str(), target.name.as_str())).into_iter().flatten();
        let mut copies = namesakes.copied().filter(|(_, workload)| workload.kind.api.is(&target.kind));
        // Several copies are several ways to deploy it.
        let (workload, None) = (copies.next(), copies.next()) else { return None };
        Some([workload, self.earlier_rival(own, target)])
    }

    /// The only other autoscaler that names the target. One of the same kind or name is rather another stage's version
    /// of this one. Only the later of the two sees the other, so that their conflict is told once.
    fn earlier_rival(&self, own: &'a Mention, target: &'a Reference) -> Option<Placed<'a>> {
        let [(set, earlier), (_, later)] = self.by_target.get(&(own.namespace.as_str(), target.name.as_str()))?[..]
        else {
            return None;
        };
        (std::ptr::eq(later, own) && earlier.kind.api != own.kind.api && earlier.name != own.name)
            .then_some((set, earlier))
    }
}

/// The workload that an autoscaler names, unless it makes that workload itself.
pub fn named_target(entry: &Entry) -> Option<Reference> {
    entry.claims().filter(|claims| claims.makes.is_none())?.target.reference()
}
