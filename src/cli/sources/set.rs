//! One set of objects that are deployed together.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::elsewhere::{Elsewhere, named_target};
use crate::{
    cli::input::{File, Reading},
    document::{Document, parallel},
    engine::{Defaulted, Engine, Inspection, Manifest, Report, RivalState},
    families::Kind,
    model::{
        kind::{Reference, Role, Scope},
        known_kinds::RESOURCE_QUOTA,
        object::Object,
        view::{Entry, Origin, View},
    },
    values::Name,
};

/// The objects of a set, and a view that holds them.
pub struct Set<'a> {
    pub engine: &'a Engine,
    pub members: &'a [Member<'a>],
    pub view: &'a View,
    /// The cluster without the set, if the set is files that are laid over one.
    pub stored: Option<&'a View>,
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
        let file = member.decoded.file.filter(|file| file.reading == Reading::Loose)?;
        let namespace = &member.inspection.entry.namespace;
        Some(Self { file: &file.name, namespace, kind: object.kind.kind, name: object.name })
    }
}

/// What a set is judged with, beside its own objects.
#[derive(Clone, Copy)]
pub enum Surroundings<'a> {
    /// A cluster, as it is without the set.
    Cluster(&'a View),
    Tree(&'a Elsewhere<'a>),
    None,
}

/// An object as it was read.
#[derive(Clone, Copy)]
pub struct Decoded<'a> {
    pub kind: &'static Kind,
    pub object: Object<'a>,
    pub document: &'a Document,
    /// `None` for an object from the cluster.
    pub file: Option<&'a File>,
}

impl Set<'_> {
    /// Judges a member against the others.
    pub fn relate(&self, member: &Member) -> Report {
        let Member { decoded, inspection: Inspection { entry, .. }, .. } = member;
        let in_own_file = |object| self.loose.get(&InFile::beside(member, object)?).copied();
        let manifest = decoded.file.map(|_| Manifest {
            object: &decoded.object,
            namesake: member.namesake.map(|index| &self.members[index].decoded.object),
            own_target: named_target(entry).and_then(in_own_file).filter(|it| it.kind.role == Role::Workload),
        });
        let mut report = self.engine.relate(decoded.kind, entry, manifest, self.view);
        if decoded.is_read(Reading::Raw) {
            report.doubt_what_an_overlay_could_cure();
        } else if decoded.is_read(Reading::Loose) {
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

impl Decoded<'_> {
    /// Whether its text is a program's output, which no file holds.
    pub fn is_rendered(&self) -> bool {
        self.is_read(Reading::Rendered)
    }

    pub fn is_read(&self, reading: Reading) -> bool {
        self.file.is_some_and(|file| file.reading == reading)
    }
}

/// One object of a set, already judged alone.
pub struct Member<'a> {
    pub decoded: Decoded<'a>,
    /// What a guardrail gave it. `decoded` has those values.
    pub defaulted: Option<&'a Defaulted>,
    pub inspection: Inspection<'a>,
    /// The earlier member that this one replaces in the view, if they stand in one file.
    pub namesake: Option<usize>,
    /// A later document of its file takes its place, so it never meets the other objects.
    pub is_replaced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check,
    /// Keeps each autoscaler's model, which takes memory.
    Explain,
}

pub fn objects_of<'a>(files: &'a [File], namespace: Option<&'a str>) -> impl Iterator<Item = Decoded<'a>> {
    let documents =
        files.iter().flat_map(|file| file.documents.iter().map(move |(document, objects)| (file, document, objects)));
    documents.flat_map(move |(file, document, objects)| {
        objects.iter().map(move |&(kind, index)| {
            let namespace = match kind.api.scope {
                Scope::Cluster => None,
                Scope::Namespaced => namespace,
                Scope::OneObject { namespace, .. } => Some(namespace),
            };
            Decoded { kind, object: Object::new(document.object(index), namespace), document, file: Some(file) }
        })
    })
}

/// Lays a set over the view for the time of `work`.
pub fn lay_over<'a, T>(
    view: &mut View,
    surroundings: Surroundings,
    engine: &'a Engine,
    objects: impl Iterator<Item = Decoded<'a>>,
    purpose: Purpose,
    work: &impl Fn(&Set) -> T,
) -> T {
    let stored = if let Surroundings::Cluster(stored) = surroundings { Some(stored) } else { None };
    let must_restore = stored.is_some();
    // Settings and namespaces go in first, because the other objects are read by them.
    let (settings, others): (Vec<_>, Vec<_>) =
        objects.partition(|decoded| matches!(decoded.kind.api.role, Role::Settings | Role::Namespace));
    let defaulted: Vec<OnceLock<Defaulted>> = others.iter().map(|_| OnceLock::new()).collect();
    let settings: Vec<_> = settings.into_iter().map(|decoded| (decoded, None)).collect();
    let others: Vec<_> = others.into_iter().zip(defaulted.iter().map(Some)).collect();
    let (mut members, mut inserted) = (Vec::<Member>::new(), Vec::new());
    for group in [settings, others] {
        let start = members.len();
        members.extend(parallel::map(&group, |(decoded, copy)| inspect(engine, *decoded, *copy, view, purpose)));
        // A search that is cut short sees what the view got first. In this order, that of the documents cannot matter.
        let mut order: Vec<usize> = (start..members.len()).collect();
        order.sort_by_key(|index| {
            let entry = &*members[*index].inspection.entry;
            // With its quota in place, each change to a namespace would update its sums.
            (*entry.kind == RESOURCE_QUOTA, &entry.name, &entry.namespace, entry.kind.kind)
        });
        for pair in order.windows(2) {
            let (earlier, later) = (&members[pair[0]], &members[pair[1]]);
            let is_one_file = earlier.decoded.file.zip(later.decoded.file).is_some_and(|(a, b)| std::ptr::eq(a, b));
            if is_one_file && earlier.inspection.entry.is_version_of(&later.inspection.entry) {
                members[pair[1]].namesake = Some(pair[0]);
                members[pair[0]].is_replaced = members[pair[0]].decoded.object.known_name().is_some();
            }
        }
        for entry in order.into_iter().map(|index| &members[index].inspection.entry) {
            let replaced = view.insert(Arc::clone(entry));
            if must_restore {
                inserted.push((Arc::clone(entry), replaced));
            }
        }
    }
    if let Surroundings::Tree(elsewhere) = surroundings {
        members.iter().for_each(|member| elsewhere.lend(member, view));
    }
    let loose = members.iter().filter_map(|member| {
        let entry = &member.inspection.entry;
        Some((InFile::beside(member, entry.reference())?, entry))
    });
    let result = work(&Set { engine, members: &members, view, stored, loose: loose.collect() });
    for (entry, replaced) in inserted.into_iter().rev() {
        view.remove_entry(&entry);
        replaced.map(|replaced| view.insert(replaced));
    }
    result
}

/// `copy` takes the object with a guardrail's defaults, if it gets any. A stored object has had its patch.
fn inspect<'a>(
    engine: &'a Engine,
    mut decoded: Decoded<'a>,
    copy: Option<&'a OnceLock<Defaulted>>,
    view: &View,
    purpose: Purpose,
) -> Member<'a> {
    let defaulted = decoded.file.and_then(|_| engine.with_guardrail_defaults(decoded.kind, &decoded.object, view));
    let defaulted = copy.zip(defaulted).map(|(copy, defaulted)| copy.get_or_init(|| defaulted));
    if let Some(Defaulted { document, .. }) = defaulted {
        let object = Object {
            api_version: decoded.object.api_version,
            ..Object::new(document.root(), decoded.object.namespace)
        };
        decoded = Decoded { object, document, ..decoded };
    }
    let origin = if decoded.file.is_some() { Origin::File } else { Origin::Cluster };
    let mut inspection = engine.inspect(decoded.kind, &decoded.object, decoded.kind.settings_in(view), origin);
    if decoded.is_read(Reading::Raw) {
        inspection.report.doubt_what_an_overlay_could_cure();
    }
    if purpose == Purpose::Check {
        inspection.model = None;
    }
    Member { decoded, defaulted, inspection, namesake: None, is_replaced: false }
}
