//! Values that an object lacks, as a JSON patch would add them.

use foldhash::HashMap;
use serde_json::Value;

use super::{Document, Field, Node, Shape, Span};
use crate::values::Step;

/// One new entry of a map, or one new last item of a list. It replaces an entry of the same key.
#[derive(Debug)]
pub struct Addition<'a> {
    pub parent: Field<'a>,
    pub step: Step<'static>,
    pub value: Value,
}

impl Document {
    /// A copy of one object with the additions. Each value keeps its place in the source, and a new one has its parent's.
    pub fn with_additions(object: Field, additions: &[Addition]) -> Self {
        let mut by_parent = HashMap::<u32, Vec<&Addition>>::default();
        additions.iter().for_each(|addition| by_parent.entry(addition.parent.node()).or_default().push(addition));
        let mut copy = Self::default();
        copy.copy(object.document(), object.node(), 0, &by_parent);
        copy
    }

    fn copy(&mut self, from: &Self, index: u32, parent: u32, additions: &HashMap<u32, Vec<&Addition>>) {
        let Some(&node) = from.nodes.get(index as usize) else { return };
        let is_item = self.nodes.get(parent as usize).is_none_or(|parent| parent.shape == Shape::List);
        let key = if is_item { node.key } else { self.store(from.str(node.key)) };
        let (at, text) = (self.nodes.len(), self.store(from.str(node.text)));
        self.nodes.push(Node { key, text, parent, ..node });

        let added = additions.get(&index).map_or(&[][..], Vec::as_slice);
        let is_replaced = |child: &Node| {
            added.iter().any(|it| matches!(it.step, Step::Key(key) | Step::Entry(key) if key == from.str(child.key)))
        };
        for (child, _) in from.children(index).filter(|(_, child)| !is_replaced(child)) {
            self.copy(from, child, at as u32, additions);
        }
        added.iter().for_each(|addition| self.add(addition.step, &addition.value, at as u32));
        self.nodes[at].end = self.nodes.len() as u32;
    }

    fn add(&mut self, step: Step, value: &Value, parent: u32) {
        let key = match step {
            Step::Key(key) | Step::Entry(key) => self.store(key),
            Step::Index(index) => Span { start: index, end: index },
        };
        let (shape, text) = match value {
            Value::Null => (Shape::Null, String::new()),
            Value::Bool(true) => (Shape::True, value.to_string()),
            Value::Bool(false) => (Shape::False, value.to_string()),
            Value::Number(number) => (Shape::Number, number.to_string()),
            Value::String(text) => (Shape::Text, text.clone()),
            Value::Array(_) => (Shape::List, String::new()),
            Value::Object(_) => (Shape::Map, String::new()),
        };
        let (at, text, source) = (self.nodes.len(), self.store(&text), self.nodes[parent as usize].source);
        self.nodes.push(Node { shape, is_object_root: false, is_hidden: false, key, text, parent, end: 0, source });
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            self.add(Step::Index(index as u32), item, at as u32);
        }
        for (key, entry) in value.as_object().into_iter().flatten() {
            self.add(Step::Key(key), entry, at as u32);
        }
        self.nodes[at].end = self.nodes.len() as u32;
    }
}
