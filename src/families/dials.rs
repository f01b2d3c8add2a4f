//! How a family says where its bounds and windows live. The engine's guardrails do the rest.

use std::ops::RangeInclusive;

use serde_json::json;

use crate::{
    document::{Addition, Field, Value},
    model::dial::{End, Measure, Source, UNLIMITED},
    values::{Duration, FieldPath, Quantity, Step},
};

/// The longest window that the HPA and Knative take.
pub(super) const WINDOW_ROOM: RangeInclusive<Quantity> = Quantity::ZERO..=Quantity::whole(3600);

/// One thing that an autoscaler lets its writer set.
pub enum Control<'a> {
    Range {
        measure: Measure,
        min: Dial<'a>,
        max: Dial<'a>,
    },
    /// One end alone, such as the count at which a workload rests.
    Bound {
        measure: Measure,
        end: End,
        dial: Dial<'a>,
    },
    Window {
        measure: Measure,
        dial: Dial<'a>,
    },
}

pub struct Dial<'a> {
    /// The effective value. `None` if it is faulty or unknown.
    pub value: Option<Quantity>,
    pub source: Source,
    pub place: Place<'a>,
    pub form: Form,
    pub filling: Filling,
    /// What a default may be without contradicting the object's other fields.
    pub room: RangeInclusive<Quantity>,
}

/// How a value is written.
#[derive(Clone, Copy)]
pub enum Form {
    Integer,
    Text,
}

/// How a default gets there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filling {
    Patched,
    /// The family's own patch fills it in any case, and asks for the value.
    ByFamily,
    /// The API server fills it in before a webhook sees the object.
    Never,
    /// This version has no such field. Admission sees one that has.
    AfterConversion,
}

/// Where a value is, or would be written.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// A map that exists, or the value itself if there is no `key`.
    pub base: Field<'a>,
    way: &'static [Turn],
    pub key: Option<Step<'static>>,
}

#[derive(Clone, Copy)]
pub(super) enum Turn {
    Key(&'static str),
    /// A new item at the end of a list, which has this entry beside the rest.
    NewItem(&'static str, &'static str),
}

impl<'a> Control<'a> {
    pub fn dials_mut(&mut self) -> impl Iterator<Item = &mut Dial<'a>> {
        let (first, second) = match self {
            Self::Range { min, max, .. } => (min, Some(max)),
            Self::Bound { dial, .. } | Self::Window { dial, .. } => (dial, None),
        };
        [first].into_iter().chain(second)
    }
}

impl<'a> Dial<'a> {
    /// An integer field with the default of its `owner`.
    pub(super) fn integer(place: Place<'a>, value: Option<i64>, owner: &'static str) -> Self {
        let source = if place.field().is_absent() { Source::DefaultOf(owner) } else { Source::Written };
        let (value, room) = (value.map(Quantity::whole), Quantity::ZERO..=UNLIMITED);
        Self { value, source, place, form: Form::Integer, filling: Filling::Patched, room }
    }

    /// Whether a default belongs here.
    pub fn is_open(&self) -> bool {
        self.source != Source::Written && self.value.is_some()
    }

    pub fn json(&self, measure: Measure, value: Quantity) -> serde_json::Value {
        match self.form {
            Form::Integer => value.to_whole().into(),
            Form::Text if measure.is_window() => Duration::from(value).to_string().into(),
            Form::Text => measure.show(value).into(),
        }
    }
}

impl<'a> Place<'a> {
    pub(super) fn new(base: Field<'a>, way: &'static [Turn], key: &'static str) -> Self {
        // Only annotations have a slash in their keys.
        Self { base, way, key: Some(if key.contains('/') { Step::Entry(key) } else { Step::Key(key) }) }
    }

    pub fn of_annotation(root: Field<'a>, key: &'static str) -> Self {
        Self::new(root, &[Turn::Key("metadata"), Turn::Key("annotations")], key)
    }

    pub(super) fn of_written(field: Field<'a>) -> Self {
        Self { base: field, way: &[], key: None }
    }

    pub fn path(&self) -> FieldPath {
        FieldPath::new(self.steps(), self.field().node())
    }

    /// Whether another version of the object has a value here.
    pub fn is_written_in(&self, other: Field) -> bool {
        other.follow(self.steps()).is_some_and(Field::is_written)
    }

    fn steps(&self) -> impl Iterator<Item = Step<'a>> {
        let (anchor, rest) = self.anchor();
        let steps = rest.iter().enumerate().map(move |(depth, turn)| turn.step((depth == 0).then_some(anchor)));
        anchor.steps().chain(steps).chain(self.key)
    }

    /// Adds a value here to `additions`, with the maps and lists that lead to it. Those of one parent stand together.
    /// False if something on the way has another type.
    pub fn add(&self, value: serde_json::Value, additions: &mut Vec<Addition<'a>>) -> bool {
        let (parent, rest) = self.anchor();
        let Some(last @ (Step::Key(key) | Step::Entry(key))) = self.key else { return false };
        let fits = match rest.first() {
            Some(Turn::NewItem(..)) => parent.value() == Value::List,
            Some(Turn::Key(key)) => parent.value() == Value::Map && parent.get(key).is_absent(),
            None => parent.value() == Value::Map,
        };
        if !fits {
            return false;
        }
        let Some((first, inner)) = rest.split_first() else {
            additions.push(Addition { parent, step: last, value });
            return true;
        };
        let step = first.step(Some(parent));
        let siblings = additions.iter().rev();
        let back = siblings.take(MAX_SIBLINGS).position(|it| it.parent.node() == parent.node() && it.step == step);
        if back.is_none() {
            additions.push(Addition { parent, step, value: first.start() });
        }
        let at = additions.len() - 1 - back.unwrap_or(0);
        let mut tree = &mut additions[at].value;
        for turn in inner {
            tree = match turn {
                Turn::Key(key) => &mut tree[key],
                Turn::NewItem(..) => {
                    if tree.is_null() {
                        *tree = json!([turn.start()]);
                    }
                    &mut tree[0]
                }
            };
        }
        tree[key] = value;
        true
    }

    fn field(&self) -> Field<'a> {
        let (anchor, rest) = self.anchor();
        match (rest.first(), self.key) {
            (Some(Turn::Key(key)), _) => anchor.get(key),
            (None, Some(Step::Key(key) | Step::Entry(key))) => anchor.get(key),
            _ => anchor,
        }
    }

    /// The last map or list on the way that exists, and the turns that lead on from it.
    fn anchor(&self) -> (Field<'a>, &'static [Turn]) {
        let (mut at, mut rest) = (self.base, self.way);
        while let Some((Turn::Key(key), after)) = rest.split_first()
            && matches!(at.get(key).value(), Value::Map | Value::List)
        {
            (at, rest) = (at.get(key), after);
        }
        (at, rest)
    }
}

/// More than the dials that one entry of any list has.
const MAX_SIBLINGS: usize = 8;

impl Turn {
    /// `list` is what the turn starts from, if that exists.
    fn step(self, list: Option<Field>) -> Step<'static> {
        match self {
            Self::Key(key) => Step::Key(key),
            Self::NewItem(..) => Step::Index(list.map_or(0, |list| list.items().count() as u32)),
        }
    }

    fn start(self) -> serde_json::Value {
        match self {
            Self::Key(_) => serde_json::Value::Null,
            Self::NewItem(key, value) => json!({key: value}),
        }
    }
}
