//! Decides one review. It knows nothing of HTTP, and never waits.

use super::request::Request;
pub use super::request::{Header, NoReview};
use crate::{
    document::{Value, json},
    engine::{Engine, Report},
    families,
    model::{kind::Role, object::Object, view::SharedView},
};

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
    let Request { header, object, old_object } = Request::decode(body)?;
    let is_exempt = engine.config.exempts_namespace(&header.namespace) || engine.config.exempts_user(&header.user);
    let mut answer = Answer { header, kind: None, patch: None, report: Report::default() };
    let header = &answer.header;
    let kind = families::find_kind(&header.group, &header.kind).filter(|kind| kind.api.role == Role::Autoscaler);
    let (Some(kind), Some(occasion), false) = (kind, header.occasion, is_exempt) else { return Ok(answer) };
    answer.kind = Some(kind.api.kind);

    let Some(document) = object.filter(|document| document.root().value() == Value::Map) else {
        return Err(NoReview::Content("request.object is missing, or is no map".into()));
    };
    let object = Object::new(document.root(), (!header.namespace.is_empty()).then_some(&header.namespace));
    match route {
        Route::Validate => {
            answer.report = engine.validate(kind, &object, occasion, view, || json::read_stored(old_object?))
        }
        Route::Mutate => (answer.patch, answer.report) = engine.mutate(kind, &object, occasion),
    }
    // A generated name is in the object, and not in the request.
    if answer.header.name.is_empty() {
        answer.header.name = object.name.into();
    }
    Ok(answer)
}
