//! Decides one review. It knows nothing of HTTP, and never waits.

mod cut;

use std::cell::Cell;

pub use self::cut::answer_cut;
pub use super::request::{Header, NoReview};
use super::request::{Request, names_field_manager};
use crate::{
    document::{Document, Value, json},
    engine::{Engine, Occasion, Report, Write, Writer},
    families::{self, Intake, Kind},
    model::{kind::Role, object::Object, view::SharedView},
};

/// A usual autoscaler has under a hundred values, and one of 200 policies has half of this.
const MAX_ORDINARY_VALUES: usize = 8192;
/// An empty entry of a list is one value, and can still get several findings and defaults.
const MAX_ORDINARY_ENTRIES: usize = 256;
/// A report this long is slow to make, and too large to keep for many reviews while their rivals are read.
const MAX_ORDINARY_FINDINGS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Mutate,
    Validate,
}

#[derive(Debug)]
pub struct Answer {
    pub header: Header,
    /// `None` if the request is none of our business.
    pub kind: Option<&'static str>,
    /// A JSON patch.
    pub patch: Option<Vec<u8>>,
    pub report: Report,
}

pub fn answer(engine: &Engine, view: Option<&SharedView>, route: Route, body: &[u8]) -> Result<Answer, NoReview> {
    answer_request(engine, view, route, Request::decode(body)?, |_| true)
}

/// Gives up with `None` as soon as the review turns out to be costly.
pub fn answer_if_ordinary(
    engine: &Engine,
    view: Option<&SharedView>,
    route: Route,
    body: &[u8],
) -> Result<Option<Answer>, NoReview> {
    let is_ordinary = Cell::new(true);
    let answer = answer_request(engine, view, route, Request::decode(body)?, |document| {
        is_ordinary.update(|so_far| so_far && !is_costly(document));
        is_ordinary.get()
    })?;
    Ok((is_ordinary.get() && answer.report.rulings().len() <= MAX_ORDINARY_FINDINGS).then_some(answer))
}

fn is_costly(document: &Document) -> bool {
    let (root, values) = (document.root(), document.root().value_count());
    values > MAX_ORDINARY_VALUES
        || (values > MAX_ORDINARY_ENTRIES && root.get("spec").find_longer_than(MAX_ORDINARY_ENTRIES).is_some())
}

/// An answer that admits, and what to judge the object as if it is our business.
fn begin(engine: &Engine, header: Header) -> (Answer, Option<(&'static Kind, Occasion)>) {
    let is_exempt = engine.config.exempts_namespace(&header.namespace) || engine.config.exempts_user(&header.user);
    let kind = families::find_kind(&header.group, &header.kind).filter(|kind| kind.intake == Intake::Reviewed);
    let subject = if is_exempt { None } else { kind.zip(header.occasion) };
    let kind = subject.map(|(kind, _)| kind.api.kind);
    (Answer { header, kind, patch: None, report: Report::default() }, subject)
}

/// No rule runs on a document that `may_judge` turns down.
fn answer_request(
    engine: &Engine,
    view: Option<&SharedView>,
    route: Route,
    Request { header, object, old_object }: Request,
    may_judge: impl Fn(&Document) -> bool,
) -> Result<Answer, NoReview> {
    let (mut answer, subject) = begin(engine, header);
    let Some((kind, occasion)) = subject else { return Ok(answer) };
    let header = &answer.header;
    let Some(document) = object.filter(|document| document.root().value() == Value::Map) else {
        return Err(NoReview::Content("request.object is missing, or is not a map".into()));
    };
    if !may_judge(&document) {
        return Ok(answer);
    }
    let object = Object::new(document.root(), (!header.namespace.is_empty()).then_some(&header.namespace));
    let old = || json::read_stored(old_object?).filter(&may_judge);
    let old_replicas = || json::stored_replicas(old_object?).map(i64::from);
    let writer = Writer { user: &header.user, names_field_manager: &|| old_object.is_some_and(names_field_manager) };
    let write = Write { kind, object: &object, occasion, writer, old: &old, old_replicas: &old_replicas };
    (answer.patch, answer.report) = match (kind.api.role, route, view) {
        (Role::Autoscaler, Route::Validate, _) => (None, engine.validate(&write, view)),
        (Role::Autoscaler, Route::Mutate, _) => engine.mutate(&write, view),
        (_, Route::Validate, Some(view)) => (None, engine.validate_write(&write, view)),
        (_, Route::Mutate, Some(view)) => engine.keep_scaled_values(&write, view),
        // Other kinds have no faults of their own.
        (_, _, None) => Default::default(),
    };
    // A generated name is in the object, and not in the request.
    if answer.header.name.is_empty() {
        answer.header.name = object.name.into();
    }
    Ok(answer)
}
