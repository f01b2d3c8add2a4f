//! The webhook's HTTP routes.

use std::sync::{Arc, atomic::Ordering};

use axum::{
    Router,
    body::Body,
    extract::Request,
    http::{HeaderValue, Version, header},
    response::Response,
    routing::post,
};

use super::{
    dispatch::{self, Rejection},
    record::{Enforcement, record},
    review::Route,
    state::State,
};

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
        Err(rejection) => dispatch::reject(&state, &rejection),
    };
    // The API server would otherwise keep using this connection until it breaks.
    if is_http1 && state.is_stopping.load(Ordering::Relaxed) {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

async fn decide(state: &Arc<State>, route: Route, enforcement: Enforcement, body: Body) -> Result<Vec<u8>, Rejection> {
    let mut judged = dispatch::judge(state, state.view.as_ref(), route, body).await?;
    // Recorded first, so that a gradual rollout shows what enforcement would refuse.
    record(state, route, enforcement, &judged.answer, judged.started);
    if enforcement == Enforcement::WarnOnly {
        judged.answer.report.reconsider_errors(|_, circumstances| circumstances.is_warn_only = true);
    }
    Ok(judged.answer.encode())
}
