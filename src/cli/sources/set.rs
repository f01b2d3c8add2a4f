//! One set of objects that are deployed together.

use std::{cell::LazyCell, ops::Range, sync::Arc};

use foldhash::HashMap;

use super::{
    elsewhere::named_target,
    member::{Decoded, Inspector, Marks, Member},
};
use crate::{
    cli::input::Reading,
    document::parallel,
    engine::{Engine, Inspection, Manifest, Namesakes, Report, RivalState},
    model::{
        kind::{Reference, Role},
        known_kinds::RESOURCE_QUOTA,
        view::{Entry, Origin, View},
    },
    values::Name,
};

/// The objects of a set, and a view that holds them.
pub struct Set<'a> {
    pub engine: &'a Engine,
    pub members: &'a [Member],
    pub view: &'a View,
    /// The cluster without the set, if the set is files that are laid over one.
    pub stored: Option<&'a View>,
    inspector: Inspector<'a>,
    /// The members of loose files.
    loose: HashMap<InFile<'a>, &'a Arc<Entry>>,
}

/// Names an object within one file.
#[derive(PartialEq, Eq, Hash)]
struct InFile<'a> {
    file: &'a str,
    namespace: &'a str,
    kind: Name,
    name: Name,
}

impl<'a> InFile<'a> {
    fn beside(member: &'a Member, object: Reference) -> Option<Self> {
        let file = member.file.as_ref().filter(|file| file.reading == Reading::Loose)?;
        Some(Self { file: &file.name, namespace: &member.entry.namespace, kind: object.kind.kind, name: object.name })
    }
}

/// What a set is judged with, beside its own objects.
#[derive(Clone, Copy)]
pub enum Surroundings<'a> {
    /// A cluster, as it is without the set.
    Cluster(&'a View),
    /// What the set takes from other folders, unless it has an object of that name.
    Tree(&'a [Arc<Entry>]),
}

impl<'a> Set<'a> {
    /// `view` holds the members already.
    pub(super) fn new(inspector: Inspector<'a>, members: &'a [Member], view: &'a View) -> Self {
        let loose = members.iter().filter_map(|it| Some((InFile::beside(it, it.entry.reference())?, &it.entry)));
        Self { engine: inspector.engine, members, view, stored: None, inspector, loose: loose.collect() }
    }

    /// As a rule this parses the member's text again.
    pub fn decode(&self, member: &Member) -> Decoded<'a> {
        self.inspector.decode(member, self.view)
    }

    /// The bytes of the member's file that hold each of these nodes.
    pub fn source_ranges(&self, member: &Member, nodes: impl Iterator<Item = u32>) -> Vec<Range<usize>> {
        let decoded = LazyCell::new(|| self.decode(member));
        nodes.map(|node| member.marks.get(node).unwrap_or_else(|| decoded.document().source_range(node))).collect()
    }

    /// The member with its model.
    pub fn inspect<'d>(&'d self, member: &Member, decoded: &'d Decoded) -> Inspection<'d> {
        // An object without a name is known in the view by its entry's address.
        Inspection { entry: Arc::clone(&member.entry), ..self.inspector.inspect(member, decoded, self.view) }
    }

    /// Judges a member against the others.
    pub fn relate(&self, member: &Member) -> Report {
        let in_own_file = |object| self.loose.get(&InFile::beside(member, object)?).copied();
        let namesakes = member.namesake.map(|earlier| (self.decode(&self.members[earlier]), self.decode(member)));
        let manifest = member.file.as_ref().map(|_| Manifest {
            namesakes: namesakes
                .as_ref()
                .map(|(earlier, own)| Namesakes { earlier: earlier.object(), own: own.object() }),
            pinned_replicas: member.pinned_replicas.as_deref(),
            own_target: named_target(&member.entry).and_then(in_own_file).filter(|it| it.kind.role == Role::Workload),
        });
        let mut report = self.engine.relate(member.kind, &member.entry, manifest, self.view);
        if member.is_read(Reading::Raw) {
            report.doubt_what_an_overlay_could_cure();
        } else if member.is_read(Reading::Loose) {
            report.reconsider_errors(|finding, circumstances| {
                let rival = finding.rival.as_ref().filter(|rival| rival.origin == Origin::File);
                if rival.is_some_and(|rival| in_own_file(rival.reference()).is_none()) {
                    circumstances.rival = RivalState::IN_ANOTHER_FILE;
                }
            });
        }
        report
    }
}

/// Lays the objects of files over the view for the time of `work`.
pub fn lay_over<T>(
    view: &mut View,
    surroundings: Surroundings,
    inspector: Inspector,
    members: &mut [Member],
    work: &impl Fn(&Set) -> T,
) -> T {
    let stored = if let Surroundings::Cluster(stored) = surroundings { Some(stored) } else { None };
    let mut inserted = Vec::new();
    let mut insert = |view: &mut View, member: &Member| {
        let replaced = view.insert(Arc::clone(&member.entry));
        inserted.extend(stored.map(|_| (Arc::clone(&member.entry), replaced)));
    };
    // Settings and namespaces go in first, because the other objects are read by them.
    let is_setting = |index: &usize| matches!(members[*index].kind.api.role, Role::Settings | Role::Namespace);
    let order = order_for_view(members);
    let (settings, others): (Vec<usize>, Vec<usize>) = order.iter().copied().partition(is_setting);
    mark_namesakes(members, &order);
    settings.into_iter().for_each(|index| insert(view, &members[index]));
    inspect_again(members, inspector, view);
    others.into_iter().for_each(|index| insert(view, &members[index]));
    if let Surroundings::Tree(borrowed) = surroundings {
        for entry in borrowed {
            if view.shard(&entry.kind.group_kind()).and_then(|it| it.get(&entry.namespace, &entry.name)).is_none() {
                view.insert(Arc::clone(entry));
            }
        }
    }
    let result = work(&Set { stored, ..Set::new(inspector, members, view) });
    for (entry, replaced) in inserted.into_iter().rev() {
        view.remove_entry(&entry);
        replaced.map(|replaced| view.insert(replaced));
    }
    result
}

/// A search that is cut short sees what the view got first. In this order, that of the documents cannot matter.
fn order_for_view(members: &[Member]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by_key(|index| {
        let entry = &*members[*index].entry;
        // With its quota in place, each change to a namespace would update its sums.
        (*entry.kind == RESOURCE_QUOTA, &entry.name, &entry.namespace, entry.kind.kind)
    });
    order
}

fn mark_namesakes(members: &mut [Member], order: &[usize]) {
    for &[earlier, later] in order.array_windows() {
        let files = members[earlier].file.as_ref().zip(members[later].file.as_ref());
        if files.is_some_and(|(a, b)| Arc::ptr_eq(a, b)) && members[earlier].entry.is_version_of(&members[later].entry)
        {
            members[later].namesake = Some(earlier);
            members[earlier].is_replaced = members[earlier].has_known_name;
        }
    }
}

/// For the members that read otherwise by the settings and namespaces in the view.
fn inspect_again(members: &mut [Member], inspector: Inspector, view: &View) {
    let depends_on_view = |member: &&mut Member| inspector.engine.reads_by(member.kind, &member.entry.namespace, view);
    let dependent: Vec<_> = members.iter_mut().filter(depends_on_view).collect();
    let inspections = parallel::map(&dependent, |member| {
        let decoded = inspector.decode(member, view);
        let Inspection { entry, report, .. } = inspector.inspect(member, &decoded, view);
        (entry, report)
    });
    for (member, inspection) in dependent.into_iter().zip(inspections) {
        (member.entry, member.report) = inspection;
        member.compact();
        // Other defaults number the nodes otherwise.
        member.marks = Marks::default();
    }
}
