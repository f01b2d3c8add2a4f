//! Sockets and connections, with their limits.

mod aside;
mod exchange;
mod room;
mod socket;

use std::{
    future::{Ready, ready},
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;
use axum::Router;
use axum_server::{
    Handle, Server,
    accept::Accept,
    tls_rustls::{RustlsAcceptor, RustlsConfig},
};
use hyper_util::rt::TokioTimer;
use prometheus_client::metrics::counter::Counter;
use socket2::{Domain, Socket, Type};
use tokio::{io::BufReader, net::TcpStream};

use self::{aside::Aside, exchange::Seated, room::Room, socket::Dismissible};
pub(super) use self::{
    exchange::{Exchange, SMALL_BODY_BYTES},
    room::STALLED_AFTER,
};

/// Connections that the kernel holds until we accept them.
const BACKLOG: i32 = 4096;
/// Enough for both ports when they are full, and for a burst that is yet to be admitted or refused.
const OPEN_FILES: u64 = 3 * BACKLOG as u64;
/// For the TLS handshake, and again for the first request's headers.
const SETUP_TIMEOUT: Duration = Duration::from_secs(10);
/// Above the 90 s after which Go closes an idle connection, so that we never close one that it is about to use.
const IDLE_TIMEOUT: Duration = Duration::from_secs(120);
/// On its own, rustls makes a system call for every 4 KiB. More than this costs too much in a flood of connections.
const SOCKET_BUFFER_BYTES: usize = 8 << 10;
/// Left alone, the kernel grows this to megabytes for a fast sender, and charges them to our memory limit.
const KERNEL_BUFFER_BYTES: usize = 64 << 10;
/// What a connection may buffer that no handler has asked for yet.
const HTTP1_BUFFER_BYTES: usize = 16 << 10;
const HTTP2_WINDOW_BYTES: u32 = 128 << 10;
const HTTP2_MAX_STREAMS: u32 = 100;

/// The connections of one port.
#[derive(Clone)]
pub struct Connections {
    handle: Handle<SocketAddr>,
    room: Arc<Room>,
    aside: Arc<Aside>,
}

impl Default for Connections {
    fn default() -> Self {
        Self::new(Counter::default())
    }
}

impl Connections {
    pub fn new(refused: Counter) -> Self {
        Self { handle: Handle::new(), room: Arc::new(Room::new(refused)), aside: Arc::default() }
    }

    pub fn count(&self) -> usize {
        self.room.connection_count()
    }

    /// Stops accepting, and closes each connection after the request that it is serving.
    pub fn drain(&self, timeout: Duration) {
        self.handle.graceful_shutdown(Some(timeout));
    }
}

impl Accept<TcpStream, Router> for Connections {
    type Stream = BufReader<Dismissible>;
    type Service = Seated;
    type Future = Ready<io::Result<(Self::Stream, Self::Service)>>;

    fn accept(&self, stream: TcpStream, router: Router) -> Self::Future {
        ready(stream.set_nodelay(true).and_then(|()| stream.peer_addr()).and_then(|peer| {
            let seat = self.room.admit(peer.ip().to_canonical()).ok_or(io::ErrorKind::ConnectionRefused)?;
            let socket = Dismissible { stream, dismissal: Arc::clone(&seat.dismissal) };
            let service = Seated::new(router, seat, Arc::clone(&self.aside));
            Ok((BufReader::with_capacity(SOCKET_BUFFER_BYTES, socket), service))
        }))
    }
}

/// `[::]` takes both IP families, or IPv4 alone on a host without IPv6.
pub fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    // Some container runtimes start a process with room for only 1,024 files.
    _ = rlimit::increase_nofile_limit(OPEN_FILES);
    let socket = match open(address) {
        Err(error)
            if address.is_ipv6() && address.ip().is_unspecified() && error.kind() != io::ErrorKind::AddrInUse =>
        {
            open((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        result => result,
    };
    socket.with_context(|| format!("cannot listen on {address}"))
}

pub async fn serve(socket: TcpListener, tls: RustlsConfig, connections: Connections, router: Router) -> io::Result<()> {
    let server = limited(socket, &connections)?;
    server
        .acceptor(RustlsAcceptor::new(tls).handshake_timeout(SETUP_TIMEOUT).acceptor(connections))
        .serve(router.into_make_service())
        .await
}

pub async fn serve_plain(socket: TcpListener, router: Router) -> io::Result<()> {
    let connections = Connections::default();
    limited(socket, &connections)?.acceptor(connections).serve(router.into_make_service()).await
}

fn limited(socket: TcpListener, connections: &Connections) -> io::Result<Server<SocketAddr>> {
    let listener = tokio::net::TcpListener::from_std(socket)?;
    let mut server =
        Server::from_listener(listener).handle(connections.handle.clone()).first_request_timeout(SETUP_TIMEOUT);
    // hyper's header timeout also runs while a connection is idle.
    server
        .http_builder()
        .http1()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(HTTP1_BUFFER_BYTES);
    (server.http_builder().http2().timer(TokioTimer::new()).keep_alive_interval(IDLE_TIMEOUT))
        .max_concurrent_streams(HTTP2_MAX_STREAMS)
        .initial_connection_window_size(HTTP2_WINDOW_BYTES)
        .initial_stream_window_size(HTTP2_WINDOW_BYTES / 2);
    Ok(server)
}

fn open(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_recv_buffer_size(KERNEL_BUFFER_BYTES)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}
