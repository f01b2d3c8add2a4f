//! A cursor into a document that knows its own path.

use smallvec::SmallVec;

use super::{Document, Shape};
use crate::values::{FieldPath, Step};

/// A place in a document. It may name a key that is absent, so that a finding can point there.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    document: &'a Document,
    /// The value, or its nearest ancestor that exists.
    node: u32,
    /// The first two keys that lead on from that ancestor. No finding points deeper into what is absent.
    absent: [Option<&'static str>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// Missing or null, which Kubernetes treats alike.
    Absent,
    /// A placeholder, or something inside a value that is no map. No rule can judge it.
    Unknown,
    Bool(bool),
    /// As JSON would spell it.
    Number(&'a str),
    Text(&'a str),
    List,
    Map,
}

impl<'a> Field<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document, node: u32) -> Self {
        Self { document, node, absent: [None; 2] }
    }

    pub(super) fn document(self) -> &'a Document {
        self.document
    }

    /// The value at the end of these steps.
    pub fn follow<'s>(self, steps: impl IntoIterator<Item = Step<'s>>) -> Option<Self> {
        steps.into_iter().try_fold(self, |field, step| match step {
            Step::Key(key) | Step::Entry(key) => {
                field.entries().find(|(other, _)| *other == key).map(|(_, value)| value)
            }
            Step::Index(index) => field.items().nth(index as usize),
        })
    }

    /// Another value of the same document.
    pub fn at(self, node: u32) -> Self {
        Self::new(self.document, node)
    }

    /// The map or list that holds a value which is there.
    pub fn parent(self) -> Self {
        self.at(self.document.nodes.get(self.node as usize).map_or(0, |node| node.parent))
    }

    pub fn source_range(self) -> std::ops::Range<usize> {
        self.document.source_range(self.node)
    }

    pub fn node(self) -> u32 {
        self.node
    }

    #[inline(always)]
    pub fn value(self) -> Value<'a> {
        match self.shape() {
            Shape::Text => Value::Text(self.literal()),
            Shape::Number => Value::Number(self.literal()),
            Shape::Map => Value::Map,
            Shape::List => Value::List,
            Shape::True => Value::Bool(true),
            Shape::False => Value::Bool(false),
            Shape::Placeholder => Value::Unknown,
            Shape::Null => Value::Absent,
        }
    }

    /// What is absent counts as null, and what is inside a value that is no map as a placeholder.
    #[inline]
    fn shape(self) -> Shape {
        match (self.document.nodes.get(self.node as usize).map(|node| node.shape), self.absent[0]) {
            (Some(shape), None) => shape,
            (None | Some(Shape::Map | Shape::Null), _) => Shape::Null,
            (Some(_), Some(_)) => Shape::Placeholder,
        }
    }

    #[inline]
    pub fn is_absent(self) -> bool {
        self.shape() == Shape::Null
    }

    /// Whether something is written here, be it only a placeholder.
    pub fn is_written(self) -> bool {
        self.absent[0].is_none() && !self.is_absent()
    }

    #[inline]
    pub fn text(self) -> Option<&'a str> {
        (self.shape() == Shape::Text).then(|| self.literal())
    }

    /// A string, number, boolean or placeholder as it was written, else nothing.
    pub fn literal(self) -> &'a str {
        match self.document.nodes.get(self.node as usize) {
            Some(node) if self.absent[0].is_none() => self.document.str(node.text),
            _ => "",
        }
    }

    /// An object's `apiVersion`. The API leaves it out of the items of a typed list, and kubectl takes the list's.
    pub fn api_version(self) -> Self {
        self.typed_list().unwrap_or(self).get("apiVersion")
    }

    /// An object's `kind`, likewise.
    pub fn kind(self) -> Option<&'a str> {
        match self.typed_list() {
            Some(list) => list.get("kind").text()?.strip_suffix("List"),
            None => self.get("kind").text(),
        }
    }

    /// The list from which this item takes its type.
    fn typed_list(self) -> Option<Self> {
        if self.node == 0 || self.get("kind").is_written() {
            return None;
        }
        let parent = |node: u32| self.document.nodes.get(node as usize).map(|node| node.parent);
        Some(Self::new(self.document, parent(parent(self.node)?)?))
    }

    /// How many values it holds at any depth, itself included.
    pub fn value_count(self) -> usize {
        self.document.nodes.get(self.node as usize).map_or(0, |node| (node.end - self.node) as usize)
    }

    /// The first list or map, here or below, with more than `limit` entries, and their count.
    pub fn find_longer_than(self, limit: usize) -> Option<(Self, usize)> {
        if self.value_count() <= limit {
            return None;
        }
        let children = || self.document.children(self.node).map(|(index, _)| Self::new(self.document, index));
        match children().count() {
            count if count > limit => Some((self, count)),
            _ => children().find_map(|child| child.find_longer_than(limit)),
        }
    }

    #[inline]
    pub fn get(self, key: &'static str) -> Self {
        let found = self.children_of(Shape::Map).find(|(_, node)| self.document.has_text(node.key, key));
        found.map_or_else(|| self.missing(key), |(index, _)| Self::new(self.document, index))
    }

    /// Looks up several keys in one pass, and shows every other entry to `on_other`. `record!` is its readable form.
    #[inline]
    pub fn pick<const N: usize>(self, keys: &[&'static str; N], mut on_other: impl FnMut(&'a str, Self)) -> [Self; N] {
        // Node 0 is the root, so it is nobody's child.
        let mut found = [0; N];
        for (index, node) in self.children_of(Shape::Map) {
            match keys.iter().position(|key| self.document.has_text(node.key, key)) {
                Some(position) => found[position] = index,
                None => on_other(self.document.str(node.key), Self::new(self.document, index)),
            }
        }
        std::array::from_fn(
            |at| if found[at] == 0 { self.missing(keys[at]) } else { Self::new(self.document, found[at]) },
        )
    }

    /// A map's entries. Anything else has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.children_of(Shape::Map)
            .map(move |(index, node)| (self.document.str(node.key), Self::new(self.document, index)))
    }

    /// A list's items. Anything else has none.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children_of(Shape::List).map(move |(index, _)| Self::new(self.document, index))
    }

    /// The last key of the path, or nothing for a list item.
    pub fn key(self) -> &'a str {
        match self.absent {
            [_, Some(key)] | [Some(key), None] => key,
            [None, None] => self.document.nodes.get(self.node as usize).map_or("", |node| self.document.str(node.key)),
        }
    }

    pub fn path(self) -> FieldPath {
        FieldPath::new(self.steps(), self.node)
    }

    /// The keys and indexes that lead here from the object's root.
    pub fn steps(self) -> impl Iterator<Item = Step<'a>> {
        let nodes = &self.document.nodes;
        let mut steps = SmallVec::<[Step; 10]>::new();
        let mut at = self.node;
        while let Some(node) = nodes.get(at as usize).filter(|node| at != 0 && !node.is_object_root) {
            let parent = &nodes[node.parent as usize];
            steps.push(match (parent.shape, self.document.str(parent.key)) {
                (Shape::List, _) => Step::Index(node.key.start),
                (_, "annotations" | "labels") => Step::Entry(self.document.str(node.key)),
                _ => Step::Key(self.document.str(node.key)),
            });
            at = node.parent;
        }
        steps.into_iter().rev().chain(self.absent.into_iter().flatten().map(Step::Key))
    }

    /// A copy of the value as a JSON tree, for output.
    pub fn to_json(self) -> serde_json::Value {
        match self.value() {
            Value::Absent => serde_json::Value::Null,
            Value::Bool(value) => value.into(),
            Value::Number(text) => text.parse().map_or_else(|_| text.into(), serde_json::Value::Number),
            Value::Text(_) | Value::Unknown => self.literal().into(),
            Value::List => self.items().map(Self::to_json).collect(),
            Value::Map => self.entries().map(|(key, value)| (key, value.to_json())).collect(),
        }
    }

    #[inline]
    fn children_of(self, shape: Shape) -> impl Iterator<Item = (u32, &'a super::Node)> {
        let nodes = &self.document.nodes;
        let has_shape =
            self.absent[0].is_none() && nodes.get(self.node as usize).is_some_and(|node| node.shape == shape);
        // Past the last node there are no children.
        self.document.children(if has_shape { self.node } else { nodes.len() as u32 })
    }

    #[inline]
    fn missing(self, key: &'static str) -> Self {
        let absent = match self.absent {
            [None, _] => [Some(key), None],
            [first, None] => [first, Some(key)],
            full => full,
        };
        Self { absent, ..self }
    }
}
