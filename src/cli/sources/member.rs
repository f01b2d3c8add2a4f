//! What a set keeps of each object. It is seldom the document, which is several times the size of all the rest.

use std::{ops::Range, sync::Arc};

use crate::{
    cli::input::{File, Reading, Written},
    cluster::Inspected,
    document::{Document, ObjectIndex, parts::Part},
    engine::{Defaulted, Engine, Inspection, Report},
    families::Kind,
    model::{
        kind::{Role, Scope},
        object::Object,
        view::{Entry, Origin, View},
    },
    values::FieldPath,
};

/// One object of a set, already judged alone.
pub struct Member {
    pub kind: &'static Kind,
    pub entry: Arc<Entry>,
    pub report: Report,
    /// `None` for an object from the cluster.
    pub file: Option<Arc<File>>,
    /// The earlier member that this one replaces in the view, if they stand in one file.
    pub(super) namesake: Option<usize>,
    /// A later document of its file takes its place, so it never meets the other objects.
    pub is_replaced: bool,
    /// Its name is neither a placeholder nor yet to be generated.
    pub(super) has_known_name: bool,
    pub(super) names_its_namespace: bool,
    /// A workload's `spec.replicas`, if a person wrote it.
    pub(super) pinned_replicas: Option<Box<FieldPath>>,
    /// The places of its own findings, which spare most members with a finding a second parse.
    pub(super) marks: Marks,
    body: Body,
}

/// Some nodes of a document in rising order, each with its bytes in the file.
#[derive(Default)]
pub(super) struct Marks(Box<[(u32, Range<usize>)]>);

/// Where a member's document is to be had.
enum Body {
    InFile(Part),
    Decoded(Arc<Document>, ObjectIndex),
    /// An audit's findings have no place in a text, so it needs none.
    Dropped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check,
    /// Needs each autoscaler's document once more.
    Explain,
}

/// A member's document, for as long as it is needed.
pub struct Decoded<'a> {
    written: Arc<Document>,
    index: ObjectIndex,
    fallback_namespace: Option<&'a str>,
    /// What a guardrail gave it. Its object has those values.
    pub defaulted: Option<Defaulted>,
}

/// Makes members of objects, and decodes them again.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub engine: &'a Engine,
    /// That of the objects in files which name none.
    pub namespace: Option<&'a str>,
    pub purpose: Purpose,
}

impl Member {
    /// Stores once what it has in common with other members. It has no effect once the entry is in a view.
    pub(super) fn compact(&mut self) {
        if let Some(entry) = Arc::get_mut(&mut self.entry) {
            entry.compact_keeping_places();
        }
    }

    pub fn is_read(&self, reading: Reading) -> bool {
        self.file.as_ref().is_some_and(|file| file.reading == reading)
    }
}

impl Marks {
    fn of(document: &Document, report: &Report, pinned_replicas: Option<&FieldPath>) -> Self {
        let fields = report.rulings().iter().map(|ruling| &ruling.finding.field).chain(pinned_replicas);
        let mut marks: Box<[_]> = fields.map(|field| (field.node, document.source_range(field.node))).collect();
        marks.sort_unstable_by_key(|(node, _)| *node);
        Self(marks)
    }

    pub(super) fn get(&self, node: u32) -> Option<Range<usize>> {
        self.0.binary_search_by_key(&node, |(node, _)| *node).ok().map(|at| self.0[at].1.clone())
    }
}

impl From<Inspected> for Member {
    fn from(Inspected { kind, entry, report }: Inspected) -> Self {
        Self {
            kind,
            entry,
            report,
            file: None,
            namesake: None,
            is_replaced: false,
            has_known_name: true,
            names_its_namespace: true,
            pinned_replicas: None,
            marks: Marks::default(),
            body: Body::Dropped,
        }
    }
}

impl Decoded<'_> {
    /// The one that the nodes of the member's findings belong to.
    pub fn document(&self) -> &Document {
        self.defaulted.as_ref().map_or(&self.written, |defaulted| &defaulted.document)
    }

    pub fn object(&self) -> Object<'_> {
        let written = Object::new(self.written.object(self.index), self.fallback_namespace);
        let Some(Defaulted { document, .. }) = &self.defaulted else { return written };
        Object { api_version: written.api_version, ..Object::new(document.root(), written.namespace) }
    }
}

impl<'a> Inspector<'a> {
    /// Judges an object as if its set had no settings and no namespaces, since they may come later.
    pub(super) fn member(&self, file: &Arc<File>, Written { kind, document, index, part }: Written) -> Member {
        let is_needed_again = self.purpose == Purpose::Explain && kind.api.role == Role::Autoscaler;
        let body = match part {
            Some(part) if !is_needed_again => Body::InFile(part),
            // A copy has no spare room.
            Some(_) => Body::Decoded(Arc::new(Document::clone(&document)), index),
            None => Body::Decoded(Arc::clone(&document), index),
        };
        let no_view = View::default();
        let decoded = self.with_defaults(kind, document, index, &no_view);
        let object = decoded.object();
        let Inspection { entry, report, .. } = self.inspect_object(kind, &object, Some(file), &no_view);
        // What has a resourceVersion was exported from a cluster, where every workload has replicas.
        let is_pinned = entry.workload().is_some_and(|workload| workload.replicas.is_some())
            && object.metadata.get("resourceVersion").is_absent();
        let pinned_replicas = is_pinned.then(|| Box::new(object.spec().get("replicas").path()));
        Member {
            kind,
            entry,
            marks: Marks::of(decoded.document(), &report, pinned_replicas.as_deref()),
            report,
            file: Some(Arc::clone(file)),
            namesake: None,
            is_replaced: false,
            has_known_name: object.known_name().is_some(),
            names_its_namespace: object.metadata.get("namespace").text().is_some_and(|name| !name.is_empty()),
            pinned_replicas,
            body,
        }
    }

    /// Judges a member alone once more, by the settings and namespaces in the view.
    pub(super) fn inspect<'d>(&self, member: &Member, decoded: &'d Decoded, view: &View) -> Inspection<'d>
    where
        'a: 'd,
    {
        self.inspect_object(member.kind, &decoded.object(), member.file.as_deref(), view)
    }

    pub(super) fn decode(&self, member: &Member, view: &View) -> Decoded<'a> {
        let (document, index) = match (&member.body, &member.file) {
            (Body::Decoded(document, index), _) => (Arc::clone(document), *index),
            (Body::InFile(part), Some(file)) => {
                let mut document = part.read_again(&file.text);
                let index = document.split_lists().pop().unwrap_or(ObjectIndex::ROOT);
                (Arc::new(document), index)
            }
            (Body::InFile(_), None) | (Body::Dropped, _) => (Arc::default(), ObjectIndex::ROOT),
        };
        match member.file {
            Some(_) => self.with_defaults(member.kind, document, index, view),
            // A stored object has had its patch.
            None => Decoded { written: document, index, fallback_namespace: None, defaulted: None },
        }
    }

    fn with_defaults(
        &self,
        kind: &'static Kind,
        written: Arc<Document>,
        index: ObjectIndex,
        view: &View,
    ) -> Decoded<'a> {
        let fallback_namespace = match kind.api.scope {
            Scope::Cluster => None,
            Scope::Namespaced => self.namespace,
            Scope::OneObject { namespace, .. } => Some(namespace),
        };
        let object = Object::new(written.object(index), fallback_namespace);
        let defaulted = self.engine.with_guardrail_defaults(kind, &object, view);
        Decoded { written, index, fallback_namespace, defaulted }
    }

    fn inspect_object<'d>(
        &self,
        kind: &'static Kind,
        object: &Object<'d>,
        file: Option<&File>,
        view: &View,
    ) -> Inspection<'d>
    where
        'a: 'd,
    {
        let origin = if file.is_some() { Origin::File } else { Origin::Cluster };
        let mut inspection = self.engine.inspect(kind, object, kind.settings_in(view), origin);
        if file.is_some_and(|file| file.reading == Reading::Raw) {
            inspection.report.doubt_what_an_overlay_could_cure();
        } else if let Some(completion) = file.and_then(|file| file.completion) {
            inspection.report.doubt_missing_values(completion.doubt());
        }
        inspection
    }
}
