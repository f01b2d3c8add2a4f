//! The webhook's HTTP routes: read the body, decide, confirm, record, reply.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, atomic::Ordering},
    time::Instant,
};

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{HeaderValue, StatusCode, Version, header},
    response::{IntoResponse, Response},
    routing::post,
};

use super::{
    body::{BodyError, Received},
    review::{self, Answer, NoReview, Route},
    state::State,
};
use crate::{
    cluster,
    model::rule::Severity,
    values::text::{one_line, shortened},
};

/// A user name or an object name in the log is cut to this.
const MAX_LOGGED_BYTES: usize = 256;

/// Why a request gets no review answer. The registration's `failurePolicy` then decides.
#[derive(Debug, thiserror::Error)]
enum Rejection {
    #[error(transparent)]
    Body(#[from] BodyError),
    #[error(transparent)]
    NoReview(#[from] NoReview),
    #[error("scalegate failed on this review; its log has the cause")]
    Panic,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Enforcement {
    Refuse,
    WarnOnly,
}

pub fn router(state: Arc<State>) -> Router {
    let handler = |route, enforcement| {
        let state = Arc::clone(&state);
        post(move |request| handle(state, route, enforcement, request))
    };
    let enforcement = if state.warn_only { Enforcement::WarnOnly } else { Enforcement::Refuse };
    Router::new()
        .route("/mutate", handler(Route::Mutate, Enforcement::WarnOnly))
        .route("/validate", handler(Route::Validate, enforcement))
        .route("/validate/warn-only", handler(Route::Validate, Enforcement::WarnOnly))
}

async fn handle(state: Arc<State>, route: Route, enforcement: Enforcement, request: Request) -> Response {
    let is_http1 = request.version() < Version::HTTP_2;
    let mut response = match decide(&state, route, enforcement, request.into_body()).await {
        Ok(json) => {
            let mut response = Response::new(Body::from(json));
            response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            response
        }
        Err(rejection) => reject(&state, &rejection),
    };
    // The API server would otherwise keep using this connection until it breaks.
    if is_http1 && state.is_stopping.load(Ordering::Relaxed) {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

async fn decide(state: &Arc<State>, route: Route, enforcement: Enforcement, body: Body) -> Result<Vec<u8>, Rejection> {
    let body = state.bodies.read(body).await?;
    let started = Instant::now();
    let mut answer =
        if body.is_large() { Box::pin(answer_aside(state, route, body)).await? } else { answer(state, route, body)? };
    if answer.report.has_errors()
        && let (Some(client), Some(view)) = (&state.client, &state.view)
    {
        // Boxed, since every review would otherwise carry this rare step's large state.
        Box::pin(cluster::confirm_rivals(client, &state.engine, view, &mut answer.report)).await;
    }
    // Recorded first, so that a gradual rollout shows what enforcement would refuse.
    record(state, route, enforcement, &answer, started);
    if enforcement == Enforcement::WarnOnly {
        answer.report.reconsider_errors(|_, circumstances| circumstances.is_warn_only = true);
    }
    Ok(answer.encode())
}

fn answer(state: &State, route: Route, body: Received) -> Result<Answer, Rejection> {
    // Rules change nothing that outlives the review, so a panic leaves nothing half done.
    let answer =
        catch_unwind(AssertUnwindSafe(|| review::answer(&state.engine, state.view.as_ref(), route, &body.bytes)));
    Ok(answer.map_err(|_| Rejection::Panic)??)
}

async fn answer_aside(state: &Arc<State>, route: Route, body: Received) -> Result<Answer, Rejection> {
    let (turn, state) = (Arc::clone(&state.bodies.large_turn).acquire_owned().await, Arc::clone(state));
    let work = move || {
        let _turn = turn;
        answer(&state, route, body)
    };
    tokio::task::spawn_blocking(work).await.map_err(|_| Rejection::Panic)?
}

fn record(state: &State, route: Route, enforcement: Enforcement, answer: &Answer, started: Instant) {
    let may_refuse = enforcement == Enforcement::Refuse;
    let route = if route == Route::Mutate { "mutate" } else { "validate" };
    let verdict = match answer.kind {
        None => "skipped",
        Some(_) if may_refuse && answer.report.has_errors() => "refused",
        Some(_) if answer.patch.is_some() => "patched",
        Some(_) => "allowed",
    };
    let (metrics, kind) = (&state.metrics, answer.kind.unwrap_or("other"));
    metrics.reviews.get_or_create(&[("route", route), ("kind", kind), ("verdict", verdict)]).inc();
    metrics.review_duration.get_or_create(&[("route", route)]).observe(started.elapsed().as_secs_f64());
    for ruling in answer.report.rulings() {
        metrics
            .findings
            .get_or_create(&[("rule", ruling.finding.rule.id), ("severity", ruling.severity().as_str())])
            .inc();
    }
    if answer.report.has_errors() {
        let mut rules: Vec<&str> = answer.report.with(Severity::Error).map(|error| error.finding.rule.id).collect();
        rules.sort_unstable();
        rules.dedup();
        let header = &answer.header;
        let [user, namespace, name, uid] = [&*header.user, &header.namespace, &header.name, &header.uid]
            .map(|text| one_line(&shortened(text, MAX_LOGGED_BYTES)).into_owned());
        tracing::info!(
            user,
            kind,
            namespace,
            name,
            rules = rules.join(","),
            uid,
            "{}",
            if may_refuse { "refused" } else { "admitted with errors" }
        );
    }
}

fn reject(state: &State, rejection: &Rejection) -> Response {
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
