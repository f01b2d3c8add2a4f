//! The webhook's HTTP routes, and who may see the cluster through them.

use std::sync::{Arc, LazyLock, atomic::Ordering};

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{HeaderValue, Version, header},
    response::Response,
    routing::post,
};
use tracing::{Instrument, Level, Span};

use super::{
    dispatch::{self, Rejection},
    record::{Call, Caller, Enforcement, record},
    review::Route,
    state::State,
};

pub fn router(state: Arc<State>) -> Router {
    let enforcement = if state.warn_only { Enforcement::WarnOnly } else { Enforcement::Refuse };
    let routes = [
        ("/mutate", Route::Mutate, Enforcement::WarnOnly),
        ("/validate", Route::Validate, enforcement),
        ("/validate/warn-only", Route::Validate, Enforcement::WarnOnly),
    ];
    routes.into_iter().fold(Router::new(), |router, (path, route, enforcement)| {
        let state = Arc::clone(&state);
        let handler = post(move |request| handle(state, route, enforcement, request));
        // Any first segment is answered, so a wrong token looks like no token.
        router.route(path, handler.clone()).route(&format!("/{{token}}{path}"), handler)
    })
}

async fn handle(state: Arc<State>, route: Route, enforcement: Enforcement, request: Request) -> Response {
    let _in_flight = state.metrics.start_review();
    let is_http1 = request.version() < Version::HTTP_2;
    let call = Call { route, enforcement, caller: caller(&state, request.uri().path()) };
    // Making a span is a fortieth of a small review, so it waits until there is a line to log.
    let span =
        LazyLock::new(|| tracing::info_span!("review", id = state.last_review_id.fetch_add(1, Ordering::Relaxed) + 1));
    let mut response = match decide(&state, call, request.into_body(), &|| span.clone()).await {
        Ok(json) => {
            let mut response = Response::new(Body::from(json));
            response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
            response
        }
        Err(rejection) => span.in_scope(|| dispatch::reject(&state, &rejection)),
    };
    // The API server would otherwise keep using this connection until it breaks.
    if is_http1 && state.is_stopping.load(Ordering::Relaxed) {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn caller(state: &State, path: &str) -> Caller {
    if state.tokens.accept_path(path) {
        Caller::TokenHolder
    } else if state.checks_client_certificates {
        Caller::CertificateHolder
    } else {
        Caller::Stranger
    }
}

async fn decide(
    state: &Arc<State>,
    call: Call,
    body: Body,
    span: &(dyn Fn() -> Span + Sync),
) -> Result<Vec<u8>, Rejection> {
    let view = if call.caller == Caller::Stranger { None } else { state.view.as_ref() };
    let whole_span = if tracing::enabled!(Level::DEBUG) { span() } else { Span::none() };
    let mut judged = dispatch::judge(state, view, call.route, body).instrument(whole_span.clone()).await?;
    let _entered = if judged.answer.report.has_errors() { span() } else { whole_span }.entered();
    // Recorded first, so that a gradual rollout shows what enforcement would refuse.
    record(state, call, &judged.answer, judged.started);
    if call.enforcement == Enforcement::WarnOnly {
        judged.answer.report.reconsider_errors(|_, circumstances| circumstances.is_warn_only = true);
    }
    Ok(judged.answer.encode())
}
