//! Proxies on loopback, which lead to the API server whatever host they are asked for.

use std::{
    io::{self, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    thread,
};

use super::*;

/// A name that only the proxy resolves, as for a private cluster.
fn private_server() -> Value {
    json!({"server": "https://api.cluster.invalid", "tls-server-name": "localhost"})
}

fn start_proxy(api_server: SocketAddr, handshake: fn(&mut TcpStream) -> io::Result<()>) -> SocketAddr {
    let listener = TcpListener::bind(net::free_address()).unwrap();
    let address = listener.local_addr().unwrap();
    let tunnel = move |mut caller: TcpStream| {
        handshake(&mut caller)?;
        let mut server = TcpStream::connect(api_server)?;
        let (mut from_caller, mut to_server) = (caller.try_clone()?, server.try_clone()?);
        thread::spawn(move || io::copy(&mut from_caller, &mut to_server));
        io::copy(&mut server, &mut caller)
    };
    thread::spawn(move || listener.incoming().flatten().for_each(|caller| drop(thread::spawn(move || tunnel(caller)))));
    address
}

fn take(caller: &mut TcpStream, count: u8) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; count.into()];
    caller.read_exact(&mut bytes).map(|()| bytes)
}

/// Admits the user `me` with the password `hunter2`.
fn http_connect(caller: &mut TcpStream) -> io::Result<()> {
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        head.extend(take(caller, 1)?);
    }
    let is_admitted = String::from_utf8_lossy(&head).contains("Basic bWU6aHVudGVyMg==");
    caller.write_all(if is_admitted { b"HTTP/1.1 200 OK\r\n\r\n" } else { b"HTTP/1.1 407 No\r\n\r\n" })
}

fn socks5(caller: &mut TcpStream) -> io::Result<()> {
    let method_count = take(caller, 2)?[1];
    take(caller, method_count)?;
    caller.write_all(&[5, 0])?;
    let host_length = take(caller, 5)?[4];
    take(caller, host_length + 2)?;
    caller.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
}

#[test]
fn https_proxy_is_used_and_its_password_is_never_shown() {
    let Some(site) = site() else { return };
    let proxy = start_proxy(site.cluster.address, http_connect);
    let private = site.kubeconfig("private", private_server(), administrator());
    let through = |url: String| {
        let mut command = audit_of_shop(&private);
        command.env("HTTPS_PROXY", url).env("NO_PROXY", "other.invalid,");
        command
    };
    assert_reads_shop(&mut through(format!("http://me:hunter2@{proxy}")));
    for scheme in ["http", "ftp"] {
        let named = format!("proxy {scheme}://{proxy}");
        let ran = assert_unreadable(&mut through(format!("{scheme}://me:hunter3@{proxy}")), &[&named]);
        assert!(!ran.stderr.contains("hunter3"), "{ran:?}");
    }
}

#[test]
fn the_kubeconfigs_proxy_is_used_whatever_no_proxy_says() {
    let Some(site) = site() else { return };
    let proxy = format!("socks5://{}", start_proxy(site.cluster.address, socks5));
    let cluster = objects::with(private_server(), json!({"proxy-url": proxy}));
    assert_reads_shop(audit_of_shop(site.kubeconfig("socks", cluster, administrator())).env("NO_PROXY", "*"));
}

#[test]
fn a_local_cluster_needs_no_proxy() {
    let Some(site) = site() else { return };
    assert_reads_shop(audit_of_shop(site.cluster.kubeconfig()).env("HTTPS_PROXY", net::free_address().to_string()));
}
