//! From a request's body to its answer: read it, judge it on a fitting thread, and confirm its rivals.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::Instant,
};

use axum::{
    body::Body,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};

use super::{
    body::{BodyError, Received},
    listener::Exchange,
    review::{self, Answer, NoReview, Route},
    state::State,
};
use crate::model::view::SharedView;

/// Why a request gets no review answer. The registration's `failurePolicy` then decides.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error(transparent)]
    Body(#[from] BodyError),
    #[error(transparent)]
    NoReview(#[from] NoReview),
    #[error("scalegate failed on this review; its log has the cause")]
    Panic,
}

pub struct Judged {
    pub answer: Answer,
    /// When the body's last byte arrived.
    pub started: Instant,
}

/// Without a `view`, the object is judged alone.
pub async fn judge(
    state: &Arc<State>,
    view: Option<&SharedView>,
    route: Route,
    body: Body,
) -> Result<Judged, Rejection> {
    let exchange = Exchange::current().ok_or(Rejection::Panic)?;
    let body = state.bodies.read(&exchange, body).await?;
    let started = Instant::now();
    let attempt = || review::answer_if_ordinary(&state.engine, view, route, &body.bytes);
    let ordinary = if body.is_large() { None } else { guarded(attempt)?? };
    let mut answer = match ordinary {
        Some(answer) => {
            drop(body);
            answer
        }
        None => Box::pin(answer_aside(state, view, route, &exchange, body)).await?,
    };
    if answer.report.has_errors()
        && let (Some(confirmer), Some(view)) = (&state.confirmer, view)
    {
        // Boxed, since every review would otherwise carry this rare step's large state.
        Box::pin(confirmer.confirm_rivals(&state.engine, view, &mut answer.report)).await;
    }
    Ok(Judged { answer, started })
}

/// Costly reviews take turns from here to their reply, so only one long report exists at a time.
async fn answer_aside(
    state: &State,
    view: Option<&SharedView>,
    route: Route,
    exchange: &Exchange,
    body: Received,
) -> Result<Answer, Rejection> {
    let body = state.bodies.count_as_costly(exchange, body).await?;
    body.wait_for(exchange.step_aside()).await?;
    if body.is_cut() {
        let answer = guarded(|| review::answer_cut(&state.engine, view, route, body.bytes.into()))?;
        return Ok(answer.ok_or(BodyError::TooLarge)?);
    }
    Ok(guarded(|| review::answer(&state.engine, view, route, &body.bytes))??)
}

/// Rules change nothing that outlives the review, so a panic leaves nothing half done.
fn guarded<T>(rules: impl FnOnce() -> T) -> Result<T, Rejection> {
    catch_unwind(AssertUnwindSafe(rules)).map_err(|_| Rejection::Panic)
}

pub fn reject(state: &State, rejection: &Rejection) -> Response {
    let (status, reason) = match rejection {
        Rejection::NoReview(_) | Rejection::Body(BodyError::Broken) => (StatusCode::BAD_REQUEST, "malformed"),
        Rejection::Body(BodyError::TooLarge) => (StatusCode::PAYLOAD_TOO_LARGE, "too-large"),
        Rejection::Body(BodyError::Overloaded) => (StatusCode::TOO_MANY_REQUESTS, "overloaded"),
        Rejection::Body(BodyError::Timeout) => (StatusCode::REQUEST_TIMEOUT, "timeout"),
        Rejection::Panic => (StatusCode::INTERNAL_SERVER_ERROR, "panic"),
    };
    state.metrics.rejected_requests.get_or_create(&[("reason", reason)]).inc();
    // The API server's client tries again after a 429 that says when.
    let retry = (status == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, "1")]);
    (status, retry, format!("{rejection}\n")).into_response()
}
