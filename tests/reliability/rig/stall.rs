//! Connections that stop halfway, which no HTTP client can be told to do.

use std::{
    io::{self, ErrorKind, Read, Write},
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpStream},
    sync::Arc,
    time::Duration,
};

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    pki_types::{CertificateDer, pem::PemObject},
};
use scalegate::server::tls::provider;
use socket2::{Domain, Socket, Type};

use crate::support::webhook::Webhook;

/// Well above the server's 10 s timeouts and well below its idle timeout, so the one cannot pass for the other.
const SOCKET_TIMEOUT: Duration = Duration::from_secs(60);

/// The loopback address of a caller who is not the API server.
pub const STRANGER: IpAddr = IpAddr::V4(Ipv4Addr::new(127, 0, 0, 2));

pub type Tls = StreamOwned<ClientConnection, TcpStream>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    BeforeHandshake,
    BeforeRequest,
    InHeaders,
    InSmallBody,
    /// With 500 KiB sent: the size of a very large object, and enough to exhaust memory if each is kept.
    InLargeBody,
}

impl Stall {
    pub const ALL: [Self; 5] =
        [Self::BeforeHandshake, Self::BeforeRequest, Self::InHeaders, Self::InSmallBody, Self::InLargeBody];

    /// From the stranger's address.
    pub fn open(self, webhook: &Webhook) -> Box<dyn Read + Send> {
        let body_short_of_one = |length: usize| head(length + 1) + &" ".repeat(length);
        let sent = match self {
            Self::BeforeHandshake => return Box::new(connect_from(STRANGER, webhook)),
            Self::BeforeRequest => String::new(),
            Self::InHeaders => "POST /mutate HTTP/1.1\r\nHost: local".to_owned(),
            Self::InSmallBody => body_short_of_one(2_000),
            Self::InLargeBody => body_short_of_one(500 << 10),
        };
        let mut stream = handshake_from(STRANGER, webhook);
        let written = stream.write_all(sent.as_bytes());
        // A server whose budget is spent may hang up on a large body.
        assert!(written.is_ok() || self == Self::InLargeBody, "{self:?}: {written:?}");
        Box::new(stream)
    }
}

pub fn head(content_length: usize) -> String {
    format!("POST /mutate HTTP/1.1\r\nHost: localhost\r\nContent-Length: {content_length}\r\n\r\n")
}

pub fn connect_from(caller: IpAddr, webhook: &Webhook) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::new(caller, 0).into()).unwrap();
    socket.connect(&webhook.address.into()).unwrap();
    let socket = TcpStream::from(socket);
    socket.set_read_timeout(Some(SOCKET_TIMEOUT)).unwrap();
    socket.set_write_timeout(Some(SOCKET_TIMEOUT)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket
}

pub fn client_config(webhook: &Webhook) -> ClientConfig {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(webhook.certificates.join("ca.crt")).unwrap()).unwrap();
    let config = ClientConfig::builder_with_provider(provider().into()).with_safe_default_protocol_versions().unwrap();
    config.with_root_certificates(roots).with_no_client_auth()
}

pub fn handshake(webhook: &Webhook) -> Tls {
    handshake_from(webhook.address.ip(), webhook)
}

pub fn handshake_from(caller: IpAddr, webhook: &Webhook) -> Tls {
    let connection = ClientConnection::new(Arc::new(client_config(webhook)), webhook.address.ip().into()).unwrap();
    let mut stream = StreamOwned::new(connection, connect_from(caller, webhook));
    stream.conn.complete_io(&mut stream.sock).unwrap();
    stream
}

/// All that the server sends until it hangs up, be it politely or not.
#[track_caller]
pub fn read_until_closed(mut stream: impl Read) -> String {
    let mut received = Vec::new();
    let ending = stream.read_to_end(&mut received).as_ref().map_err(io::Error::kind).err();
    assert_ne!(ending, Some(ErrorKind::WouldBlock), "the server kept the connection for {SOCKET_TIMEOUT:?}");
    String::from_utf8_lossy(&received).into_owned()
}
