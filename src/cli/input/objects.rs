//! Picks the objects that we know out of a document.

use std::sync::Arc;

use crate::{
    document::{Document, Field, ObjectIndex, parts::Part},
    families::{self, Kind},
    model::kind::Scope,
    values::names::split_api_version,
};

/// An object as its file has it.
pub struct Written {
    pub kind: &'static Kind,
    pub document: Arc<Document>,
    pub index: ObjectIndex,
    /// From which to decode it again. `None` if that would decode other objects too.
    pub part: Option<Part>,
}

impl Written {
    pub fn all_in(mut document: Document, part: Part) -> impl Iterator<Item = Self> {
        let objects = document.split_lists();
        if objects.len() > 1 {
            document.shrink_to_fit();
        }
        let (document, part) = (Arc::new(document), (objects.len() == 1).then_some(part));
        objects.into_iter().filter_map(move |index| {
            Some(Self { kind: kind_of(document.object(index))?, document: Arc::clone(&document), index, part })
        })
    }

    pub fn root(&self) -> Field<'_> {
        self.document.object(self.index)
    }
}

fn kind_of(root: Field) -> Option<&'static Kind> {
    let kind = families::find_meant_kind(split_api_version(root.api_version().text()?).0, root.kind()?)?;
    let Scope::OneObject { namespace, name } = kind.api.scope else { return Some(kind) };
    let metadata = root.get("metadata");
    (metadata.get("name").literal() == name && [namespace, ""].contains(&metadata.get("namespace").literal()))
        .then_some(kind)
}
