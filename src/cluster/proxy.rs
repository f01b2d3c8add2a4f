//! Which proxy leads to an API server, by the rules of Go's HTTP client and so of kubectl.

use std::net::IpAddr;

use anyhow::Context;
use hyper::Uri;

/// `configured` is the kubeconfig's `proxy-url`, which no variable overrides.
pub fn choose(
    configured: Option<&str>,
    server: &Uri,
    variable: impl Fn(&str) -> Option<String>,
) -> anyhow::Result<Option<Uri>> {
    // No message quotes the value, which may hold a password.
    if let Some(proxy) = configured {
        return parse(proxy).context("its proxy-url is not a URL").map(Some);
    }
    let either_case =
        |name: &str| [name, &name.to_lowercase()].into_iter().filter_map(&variable).find(|value| !value.is_empty());
    let (name, default_port) =
        if server.scheme_str() == Some("http") { ("HTTP_PROXY", 80) } else { ("HTTPS_PROXY", 443) };
    let Some(proxy) = either_case(name) else { return Ok(None) };

    let host = unbracketed(server.host().unwrap_or_default()).to_lowercase();
    let port = server.port_u16().unwrap_or(default_port);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    let exceptions = either_case("NO_PROXY").unwrap_or_default().to_lowercase();
    if is_local || exceptions.split(',').any(|exception| covers(exception.trim(), &host, port)) {
        return Ok(None);
    }
    parse(&proxy).with_context(|| format!("{name} is not a URL")).map(Some)
}

fn parse(proxy: &str) -> Option<Uri> {
    if proxy.contains("://") { proxy.parse().ok() } else { format!("http://{proxy}").parse().ok() }
}

/// Whether one entry of `NO_PROXY` covers a server. One that makes no sense covers none.
fn covers(exception: &str, host: &str, port: u16) -> bool {
    if let Some((network, bits)) = exception.split_once('/') {
        return is_in_network(host, network, bits).unwrap_or_default();
    }
    let name = match exception.rsplit_once(':') {
        Some((name, only_port)) if exception.parse::<IpAddr>().is_err() => {
            if only_port.parse() != Ok(port) {
                return false;
            }
            unbracketed(name)
        }
        _ => exception,
    };
    match (name, host.parse::<IpAddr>()) {
        ("*", _) => true,
        ("", _) => false,
        (_, Ok(address)) => name.parse() == Ok(address),
        _ if name.starts_with('.') || name.starts_with("*.") => host.ends_with(name.trim_start_matches('*')),
        _ => host.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
    }
}

fn is_in_network(host: &str, network: &str, bits: &str) -> Option<bool> {
    let shared_bits = match (host.parse().ok()?, network.parse().ok()?) {
        (IpAddr::V4(host), IpAddr::V4(network)) => (host.to_bits() ^ network.to_bits()).leading_zeros(),
        (IpAddr::V6(host), IpAddr::V6(network)) => (host.to_bits() ^ network.to_bits()).leading_zeros(),
        _ => return None,
    };
    Some(shared_bits >= bits.parse().ok()?)
}

fn unbracketed(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

#[cfg(test)]
mod tests {
    use super::choose;

    fn proxy_for(configured: Option<&str>, server: &str, no_proxy: &str) -> Option<String> {
        let variable = |name: &str| match name {
            "https_proxy" => Some("proxy.test:3128".to_owned()),
            "NO_PROXY" => Some(no_proxy.to_owned()),
            _ => None,
        };
        choose(configured, &server.parse().unwrap(), variable).unwrap().map(|proxy| proxy.to_string())
    }

    #[test]
    fn these_servers_are_reached_directly() {
        for (server, no_proxy) in [
            ("https://api.corp.test", "*"),
            ("https://api.corp.test", "corp.test"),
            ("https://api.corp.test", "other.test,, .CORP.test,"),
            ("https://api.corp.test", "*.corp.test"),
            ("https://api.corp.test", "api.corp.test:443"),
            ("https://192.0.2.7:6443", "192.0.2.0/24"),
            ("https://192.0.2.7:6443", "192.0.2.7:6443"),
            ("https://[2001:db8::7]:6443", "2001:db8::/32"),
            ("https://[2001:db8::7]:6443", "2001:db8::7"),
            ("https://[2001:db8::7]:6443", "[2001:db8::7]:6443"),
            ("https://127.0.0.1:6443", ""),
            ("https://localhost:6443", ""),
            ("http://api.corp.test", ""),
        ] {
            assert_eq!(proxy_for(None, server, no_proxy), None, "{server} with {no_proxy:?}");
        }
    }

    #[test]
    fn these_servers_are_reached_through_the_proxy() {
        for (server, no_proxy) in [
            ("https://api.corp.test", ""),
            ("https://api.corp.test", "orp.test"),
            ("https://corp.test", ".corp.test"),
            ("https://api.corp.test", "api.corp.test:6443"),
            ("https://192.0.2.7", "192.0.2.128/25,2.7,192.0.2.0/x"),
        ] {
            let proxy = proxy_for(None, server, no_proxy);
            assert_eq!(proxy.as_deref(), Some("http://proxy.test:3128/"), "{server} with {no_proxy:?}");
        }
    }

    #[test]
    fn the_kubeconfigs_proxy_has_no_exceptions() {
        let proxy = proxy_for(Some("socks5://tunnel.test:1080"), "https://localhost", "*");
        assert_eq!(proxy.as_deref(), Some("socks5://tunnel.test:1080/"));
    }
}
