//! What a folder of loose files may take from the other folders of its tree.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::set::{Decoded, Member};
use crate::{
    cli::input::Reading,
    engine::Engine,
    model::{
        claims::Choice,
        kind::{Reference, Role},
        view::{Entry, Origin, View},
    },
    values::Name,
};

/// The loose workloads and autoscalers of a tree.
pub struct Elsewhere<'a> {
    engine: &'a Engine,
    /// By namespace and name.
    workloads: HashMap<(&'a str, &'a str), Vec<Decoded<'a>>>,
    /// By the namespace that they name themselves. One that is left out says nothing of where two folders go.
    autoscalers: HashMap<&'a str, Autoscalers<'a>>,
}

/// An index into [`Autoscalers::objects`], and that object's entry.
type Inspected = (usize, Arc<Entry>);

#[derive(Default)]
struct Autoscalers<'a> {
    objects: Vec<Decoded<'a>>,
    /// From a target's name to those that name it. Most trees never need it.
    by_target: OnceLock<HashMap<Name, Vec<Inspected>>>,
    has_several_kinds: bool,
}

impl<'a> Elsewhere<'a> {
    pub fn new(engine: &'a Engine, objects: impl Iterator<Item = Decoded<'a>>) -> Self {
        let mut tree = Self { engine, workloads: HashMap::default(), autoscalers: HashMap::default() };
        for decoded in objects.filter(|decoded| decoded.is_read(Reading::Loose)) {
            match (decoded.kind.api.role, written_namespace(&decoded)) {
                (Role::Workload, _) => {
                    let key = (decoded.object.namespace_or_default(), decoded.object.name);
                    tree.workloads.entry(key).or_default().push(decoded);
                }
                (Role::Autoscaler, Some(namespace)) if !decoded.kind.is_auxiliary => {
                    let known = tree.autoscalers.entry(namespace).or_default();
                    known.has_several_kinds |=
                        known.objects.last().is_some_and(|last| last.kind.api != decoded.kind.api);
                    known.objects.push(decoded);
                }
                _ => {}
            }
        }
        tree
    }

    /// Adds the member's target and its rival to the view of its folder, where the tree leaves no doubt about them.
    pub fn lend(&self, member: &Member, view: &mut View) {
        let entry = &member.inspection.entry;
        let Some(target) = named_target(entry).filter(|_| member.decoded.is_read(Reading::Loose)) else { return };
        let namesakes = self.workloads.get(&(entry.namespace.as_str(), target.name.as_str())).into_iter().flatten();
        let mut copies = namesakes.filter(|decoded| decoded.kind.api.is(&target.kind));
        // Several copies are several ways to deploy it.
        let (workload, None) = (copies.next(), copies.next()) else { return };
        let lacks = |view: &View, wanted: &Reference| {
            view.shard(&wanted.kind).and_then(|shard| shard.get(&entry.namespace, &wanted.name)).is_none()
        };
        if let Some(workload) = workload
            && lacks(view, &target)
        {
            view.insert(self.entry_of(workload));
        }
        if let Some(rival) = self.earlier_rival(member, &target)
            && lacks(view, &rival.reference())
        {
            view.insert(Arc::clone(rival));
        }
    }

    /// The only other autoscaler that names the target. One of the same kind or name is rather another stage's version
    /// of the member. Only the later of the two sees the other, so that their conflict is told once.
    fn earlier_rival(&self, member: &Member, target: &Reference) -> Option<&Arc<Entry>> {
        let known = self.autoscalers.get(written_namespace(&member.decoded)?).filter(|it| it.has_several_kinds)?;
        let by_target = known.by_target.get_or_init(|| {
            let mut by_target = HashMap::<_, Vec<_>>::default();
            for (index, entry) in known.objects.iter().map(|decoded| self.entry_of(decoded)).enumerate() {
                if let Some(target) = named_target(&entry) {
                    by_target.entry(target.name).or_default().push((index, entry));
                }
            }
            by_target
        });
        let [(_, earlier), (later, _)] = &by_target.get(&target.name)?[..] else { return None };
        let own = &member.inspection.entry;
        let is_later = std::ptr::eq(known.objects[*later].file?, member.decoded.file?);
        (is_later && earlier.kind != own.kind && earlier.name != own.name).then_some(earlier)
    }

    fn entry_of(&self, decoded: &Decoded) -> Arc<Entry> {
        self.engine.inspect(decoded.kind, &decoded.object, None, Origin::File).entry
    }
}

fn written_namespace<'a>(decoded: &Decoded<'a>) -> Option<&'a str> {
    decoded.object.metadata.get("namespace").text()
}

/// The workload that an autoscaler names, unless it makes that workload itself.
pub fn named_target(entry: &Entry) -> Option<Reference> {
    let target = &entry.claims().filter(|claims| claims.makes.is_none())?.target;
    let Choice::Named(name) = &target.choice else { return None };
    Some(Reference { kind: target.kind.clone(), name: name.clone() })
}
