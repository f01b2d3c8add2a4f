//! The defaults that a family fills in.

use std::cell::Cell;

use foldhash::HashMap;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, jsonptr::PointerBuf};
use serde_json::{Map, Value};

use super::dials::Place;
use crate::{
    document::{Addition, Field},
    model::finding::Finding,
    values::Step,
};

thread_local! {
    /// The last map that was added, to be overwritten by the next. Building each anew doubled a patch's cost.
    static SPARE_MAP: Cell<Map<String, Value>> = Cell::default();
}

/// A JSON patch under construction.
///
/// Each operation is written out at once, because holding hundreds of them until the end is slower.
pub struct Patch<'a> {
    json: Vec<u8>,
    /// Kept from one operation to the next, for its buffer.
    path: PointerBuf,
    may_cure: Box<dyn FnMut(Finding) -> bool + 'a>,
    /// What to store in place of a family's own default, by the node of a list's item and a key below it.
    overruled: HashMap<(u32, &'static str), Value>,
}

impl<'a> Patch<'a> {
    /// `may_cure` sees each finding that an operation would cure, and may veto that operation.
    pub fn new(may_cure: impl FnMut(Finding) -> bool + 'a) -> Self {
        Self {
            json: Vec::new(),
            path: PointerBuf::parse(String::with_capacity(64)).unwrap_or_default(),
            may_cure: Box::new(may_cure),
            overruled: HashMap::default(),
        }
    }

    /// Has the family store this value in place of its own default.
    pub fn overrule(&mut self, place: &Place, value: Value) {
        if let Some(Step::Key(key)) = place.key {
            self.overruled.insert((place.base.node(), key), value);
        }
    }

    /// What to store for a key below `item`, where the family would store `own`.
    pub(super) fn default_for(&self, item: Field, key: &str, own: &str) -> Value {
        let overruled: &HashMap<(u32, &str), _> = &self.overruled;
        overruled.get(&(item.node(), key)).map_or_else(|| own.into(), Clone::clone)
    }

    pub fn insert(&mut self, Addition { parent, step, value }: Addition) {
        self.add_at(parent.steps().chain([step]), value);
    }

    /// Sets a field whose parent exists.
    pub fn add(&mut self, field: Field, value: impl Into<Value>) {
        self.add_at(field.steps(), value.into());
    }

    /// Sets a field below `item` to a map of the family's defaults, or of what overrules them.
    pub(super) fn add_default_map(&mut self, item: Field, field: Field, defaults: &[(&str, &str)]) {
        let mut map = SPARE_MAP.take();
        for &(key, own) in defaults {
            match map.get_mut(key) {
                Some(Value::String(text)) if self.overruled.is_empty() => own.clone_into(text),
                Some(value) => *value = self.default_for(item, key, own),
                None => _ = map.insert(key.into(), self.default_for(item, key, own)),
            }
        }
        if map.len() > defaults.len() {
            map.retain(|key, _| defaults.iter().any(|(wanted, _)| wanted == key));
        }
        if let Some(Value::Object(map)) = self.add_at(field.steps(), map.into()) {
            SPARE_MAP.set(map);
        }
    }

    /// Takes out a field that exists.
    pub fn remove(&mut self, field: Field) {
        let path = self.pointer(field.steps());
        self.write(&PatchOperation::Remove(RemoveOperation { path }));
    }

    /// Hands the value back.
    fn add_at<'s>(&mut self, steps: impl Iterator<Item = Step<'s>>, value: Value) -> Option<Value> {
        let operation = PatchOperation::Add(AddOperation { path: self.pointer(steps), value });
        self.write(&operation);
        let PatchOperation::Add(AddOperation { path, value }) = operation else { return None };
        self.path = path;
        Some(value)
    }

    fn pointer<'s>(&mut self, steps: impl Iterator<Item = Step<'s>>) -> PointerBuf {
        let mut path = std::mem::take(&mut self.path);
        path.clear();
        for step in steps {
            match step {
                Step::Key(key) | Step::Entry(key) => path.push_back(key),
                Step::Index(index) => path.push_back(index as usize),
            }
        }
        path
    }

    fn write(&mut self, operation: &PatchOperation) {
        // Room for a whole operation, so that the serializer's small writes do not grow the buffer step by step.
        self.json.reserve(512);
        self.json.push(if self.json.is_empty() { b'[' } else { b',' });
        // A JSON value always serializes.
        _ = serde_json::to_writer(&mut self.json, operation);
    }

    /// Adds a field with a change of which the user should hear. Validation comes too late to see that `finding`.
    pub fn add_curing(&mut self, field: Field, value: impl Into<Value>, finding: Option<Finding>) {
        if finding.is_none_or(&mut self.may_cure) {
            self.add(field, value);
        }
    }

    /// `None` if there is nothing to add.
    pub fn into_json(mut self) -> Option<Vec<u8>> {
        (!self.json.is_empty()).then(|| {
            self.json.push(b']');
            self.json
        })
    }

    /// The object with the patch applied.
    pub fn apply(self, mut object: Value) -> Option<Value> {
        if let Some(json) = self.into_json() {
            json_patch::patch(&mut object, &serde_json::from_slice::<json_patch::Patch>(&json).ok()?).ok()?;
        }
        Some(object)
    }
}
