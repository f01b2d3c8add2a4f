//! A decoded JSON or YAML document, stored flat.
//!
//! Rules must report a value of the wrong type and go on, and must point at its line. A typed decode stops at the
//! first such value and forgets positions, and a tree of maps allocates for every value. So a document is two
//! buffers, its nodes in source order and their text, and rules read it through a [`Field`].

// The accessors of this module and of the reader are marked `#[inline]`: they run for every value, across
// modules, and are not inlined otherwise.

mod additions;
mod builder;
mod field;
pub mod json;
mod list_items;
pub mod parallel;
pub mod parts;
mod placeholder;
pub mod yaml;
mod yaml_leniency;
mod yaml_scalar;

use std::{borrow::Cow, ops::Range};

pub use additions::Addition;
pub use field::{Field, Value};

/// How deep maps and lists may nest. Real objects stay under 20.
pub const MAX_DEPTH: usize = 128;

#[derive(Clone, Debug, Default)]
pub struct Document {
    nodes: Vec<Node>,
    text: String,
}

/// Why text is no document.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct SyntaxError {
    pub cause: String,
    /// In bytes, from the start of the text.
    pub offset: usize,
}

/// A document of a file that could not be read.
#[derive(Debug)]
pub struct BrokenDocument {
    pub error: SyntaxError,
    /// The bytes of the file that hold it.
    pub source: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    shape: Shape,
    /// Set on the items of a `List`, so that field paths start there.
    is_object_root: bool,
    /// Set on a map entry that a later one overrides, or that no rule reads. An alias may still refer to it.
    is_hidden: bool,
    /// In a map, the key. In a list, `start` is the index.
    key: Span,
    /// A scalar's text.
    text: Span,
    parent: u32,
    /// The first node after this one's descendants.
    end: u32,
    /// What to mark in the source: a scalar itself, or the key of a map or list.
    source: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Null,
    True,
    False,
    Number,
    Text,
    /// Text such as `${MAX}`, which a later step of a pipeline will replace.
    Placeholder,
    List,
    Map,
}

#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    /// Every reader limits its input to far less than 4 GiB.
    fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Identifies one object of a document without borrowing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectIndex(u32);

impl ObjectIndex {
    pub const ROOT: Self = Self(0);
}

impl Document {
    pub fn root(&self) -> Field<'_> {
        Field::new(self, 0)
    }

    pub fn object(&self, index: ObjectIndex) -> Field<'_> {
        Field::new(self, index.0)
    }

    /// The objects that kubectl would see: the document itself, or those of a list or of an OpenShift Template.
    pub fn split_lists(&mut self) -> Vec<ObjectIndex> {
        let (mut objects, mut pending) = (Vec::new(), vec![self.root()]);
        while let Some(field) = pending.pop() {
            let items = field.get("kind").text().and_then(key_of_objects).map(|key| field.get(key));
            if let Some(items) = items.filter(|items| items.value() == Value::List) {
                pending.extend(items.items().collect::<Vec<_>>().into_iter().rev());
            } else if field.value() == Value::Map {
                objects.push(ObjectIndex(field.node()));
            }
        }
        for object in &objects {
            self.nodes[object.0 as usize].is_object_root = true;
        }
        objects
    }

    /// For a document that stays in memory. Its buffers were sized by a guess.
    pub fn shrink_to_fit(&mut self) {
        self.nodes.shrink_to_fit();
        self.text.shrink_to_fit();
    }

    /// The bytes of the source that hold a node.
    pub fn source_range(&self, node: u32) -> Range<usize> {
        self.nodes.get(node as usize).map_or(0..0, |node| node.source.range())
    }

    #[inline]
    fn store(&mut self, text: &str) -> Span {
        let start = self.text.len();
        self.text.push_str(text);
        Span::new(start..self.text.len())
    }

    #[inline]
    fn str(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    #[inline]
    fn has_text(&self, span: Span, text: &str) -> bool {
        span.end.wrapping_sub(span.start) as usize == text.len()
            && self.text.as_bytes().get(span.range()) == Some(text.as_bytes())
    }

    #[inline]
    fn children(&self, parent: u32) -> impl Iterator<Item = (u32, &Node)> {
        let end = self.nodes.get(parent as usize).map_or(0, |node| node.end);
        let mut next = parent + 1;
        let all = std::iter::from_fn(move || {
            let child = (next, self.nodes[..end as usize].get(next as usize)?);
            next = child.1.end;
            Some(child)
        });
        all.filter(|(_, node)| !node.is_hidden)
    }
}

/// Under which key a document of this kind holds other objects, if it does.
pub fn key_of_objects(kind: &str) -> Option<&'static str> {
    match kind {
        "Template" => Some("objects"),
        _ => kind.ends_with("List").then_some("items"),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it holds zero bytes; save it as UTF-8, or as UTF-16 with a byte-order mark")]
pub struct EncodingError;

/// Turns a file's bytes into text. As for kubectl, a byte-order mark chooses the encoding.
pub fn decode<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Result<String, EncodingError> {
    // Plain UTF-8 keeps its buffer, so that a large file is not in memory twice.
    let text = match String::from_utf8(bytes.into().into_owned()) {
        Ok(text) => {
            if let Some(rest) = text.strip_prefix('\u{feff}') {
                rest.into()
            } else {
                text
            }
        }
        Err(other) => encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned(),
    };
    // YAML ends at a zero byte, so the rest of the file would be lost without a word.
    if memchr::memchr(0, text.as_bytes()).is_some() { Err(EncodingError) } else { Ok(text) }
}
