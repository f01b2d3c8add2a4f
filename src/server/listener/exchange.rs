//! One request on a connection: what it holds of the room, and on which thread it runs.

use std::{
    convert::Infallible,
    future::poll_fn,
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    task::{Context, Poll},
};

use axum::{
    Router,
    body::{Body, Bytes, HttpBody},
    http::{Request, StatusCode, Version, header},
    response::{IntoResponse, Response},
};
use futures::{FutureExt, future::BoxFuture};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use parking_lot::Mutex;
use tower_service::Service;

use super::{
    HTTP2_WINDOW_BYTES,
    aside::{Aside, Turn},
    room::{Load, Seat},
};

/// One TLS record. A body up to this size is paid for with its request, and needs no allowance.
pub const SMALL_BODY_BYTES: usize = 16 << 10;
/// A request's task and parsed headers.
const REQUEST_BYTES: usize = 8 << 10;
/// What a connection's first buffers hold, in either direction.
const UNBUFFERED_BYTES: usize = 4 << 10;
/// By how much those buffers grow for more. They never shrink.
const HTTP1_GROWTH_BYTES: usize = 40 << 10;
const HTTP2_GROWTH_BYTES: usize = HTTP2_WINDOW_BYTES as usize + (96 << 10);
/// A connection's growth covers a reply of this size on every stream.
const SMALL_HTTP2_REPLY_BYTES: usize = 512;

tokio::task_local! {
    static CURRENT: Arc<Exchange>;
}

/// A connection's service.
#[derive(Clone)]
pub struct Seated {
    router: Router,
    connection: Arc<Connection>,
}

struct Connection {
    seat: Seat,
    aside: Arc<Aside>,
    has_grown: AtomicBool,
}

pub struct Exchange {
    held: Held,
    pub version: Version,
    /// Without it, the handler must answer at once and read no body.
    pub has_room: bool,
    /// Set by a handler that wants to go on aside.
    turn: Mutex<Option<Turn>>,
}

/// A request's or a reply's part of the room.
struct Held {
    connection: Arc<Connection>,
    bytes: usize,
    reviews: AtomicUsize,
}

/// Keeps a reply on the books until its last byte is written.
struct Unsent {
    bytes: Bytes,
    _held: Arc<Held>,
}

impl Exchange {
    /// The request whose handler is running. `None` outside a listener.
    pub fn current() -> Option<Arc<Self>> {
        CURRENT.try_with(Arc::clone).ok()
    }

    pub fn address(&self) -> IpAddr {
        self.held.connection.seat.address
    }

    /// Whether the connection had to give up its place, which also breaks off its bodies.
    pub fn is_dismissed(&self) -> bool {
        self.held.connection.seat.dismissal.is_given()
    }

    /// From here on the connection does not count as stalled.
    pub fn note_whole_body(&self) {
        if self.held.connection.seat.take(Load { reviews: 1, ..Load::default() }) {
            self.held.reviews.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Waits for a turn on the thread for costly requests. All that the handler does afterwards runs there, so it also
    /// records, encodes and frees its report there.
    pub async fn step_aside(&self) {
        let turn = self.held.connection.aside.turn(self.address()).await;
        *self.turn.lock() = Some(turn);
        // `run` takes the turn as soon as we yield, and polls us again on the other thread.
        poll_fn(|_| if self.turn.lock().is_some() { Poll::Pending } else { Poll::Ready(()) }).await;
    }

    async fn run(self: Arc<Self>, handler: impl Future<Output = Response> + Send + Unpin + 'static) -> Response {
        let (mut handler, connection) = (handler, &self.held.connection);
        let until_it_steps_aside =
            poll_fn(|context| match CURRENT.sync_scope(Arc::clone(&self), || handler.poll_unpin(context)) {
                Poll::Ready(response) => Poll::Ready(Ok(response)),
                Poll::Pending => self.turn.lock().take().map_or(Poll::Pending, |turn| Poll::Ready(Err(turn))),
            });
        let outcome = tokio::select! {
            biased;
            outcome = until_it_steps_aside => outcome,
            () = connection.seat.dismissal.given() => return no_room(),
        };
        let response = match outcome {
            Ok(response) => response,
            Err(turn) => (Box::pin(connection.aside.finish(turn, handler)).await)
                .unwrap_or_else(|| StatusCode::INTERNAL_SERVER_ERROR.into_response()),
        };
        connection.hold_until_sent(response, self.version)
    }
}

impl Connection {
    fn hold(self: &Arc<Self>, bytes: usize) -> Option<Held> {
        let fits = self.seat.take(Load { bytes, exchanges: 1, reviews: 0 });
        fits.then(|| Held { connection: Arc::clone(self), bytes, reviews: AtomicUsize::new(0) })
    }

    fn admit(self: &Arc<Self>, request: &Request<Incoming>) -> Option<Held> {
        let declared = request.body().size_hint().exact().and_then(|bytes| usize::try_from(bytes).ok());
        let headers: usize = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len()).sum();
        let bytes = headers + declared.unwrap_or(usize::MAX).min(SMALL_BODY_BYTES);
        let is_http2 = request.version() == Version::HTTP_2;
        if (is_http2 || bytes > UNBUFFERED_BYTES) && !self.has_grown.swap(true, Ordering::Relaxed) {
            let bytes = if is_http2 { HTTP2_GROWTH_BYTES } else { HTTP1_GROWTH_BYTES };
            if !self.seat.take(Load { bytes, ..Load::default() }) {
                // Its buffers fill whether or not we serve it.
                self.seat.dismiss();
            }
        }
        self.hold(REQUEST_BYTES + bytes)
    }

    /// A caller that reads nothing would otherwise have us keep any number of replies.
    fn hold_until_sent(self: &Arc<Self>, response: Response, version: Version) -> Response {
        let bytes = usize::try_from(response.body().size_hint().lower()).unwrap_or_default();
        if bytes <= if version == Version::HTTP_2 { SMALL_HTTP2_REPLY_BYTES } else { UNBUFFERED_BYTES } {
            return response;
        }
        let Some(held) = self.hold(bytes).map(Arc::new) else { return no_room() };
        let attach = move |bytes| Bytes::from_owner(Unsent { bytes, _held: Arc::clone(&held) });
        let mut response = response.map(|body| Body::new(body.map_frame(move |frame| frame.map_data(&attach))));
        response.headers_mut().insert(header::CONTENT_LENGTH, bytes.into());
        response
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.connection.seat.give_back(Load { bytes: self.bytes, exchanges: 1, reviews: *self.reviews.get_mut() });
    }
}

impl AsRef<[u8]> for Unsent {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Seated {
    pub(super) fn new(router: Router, seat: Seat, aside: Arc<Aside>) -> Self {
        Self { router, connection: Arc::new(Connection { seat, aside, has_grown: AtomicBool::new(false) }) }
    }
}

impl Service<Request<Incoming>> for Seated {
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Incoming>) -> Self::Future {
        let held = self.connection.admit(&request);
        let has_room = held.is_some();
        let Some(held) = held.or_else(|| self.connection.hold(0)) else { return async { Ok(no_room()) }.boxed() };
        let exchange = Arc::new(Exchange { held, version: request.version(), has_room, turn: Mutex::default() });
        exchange.run(self.router.call(request).map(|Ok(response)| response)).map(Ok).boxed()
    }
}

fn no_room() -> Response {
    (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")], "too many requests are in flight\n").into_response()
}
