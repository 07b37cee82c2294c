//! A coordinator's address, as a person writes it.

use std::net::{IpAddr, Ipv6Addr};
use std::str::FromStr;

use tokio_rustls::rustls::pki_types::ServerName;
use tonic::transport::Uri;

pub const DEFAULT_PORT: u16 = 7625;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    Http,
    Https,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Address {
    pub scheme: Option<Scheme>,
    /// An IPv6 address keeps its brackets.
    pub host: String,
    pub port: u16,
}

/// Takes `host`, `host:port`, or either after `http://` or `https://`. A user name or a path is refused.
pub fn parse(url: &str) -> Option<Address> {
    let uri: Uri = url.trim().parse().ok()?;
    let scheme = match uri.scheme_str() {
        None => None,
        Some("http") => Some(Scheme::Http),
        Some("https") => Some(Scheme::Https),
        Some(_) => return None,
    };
    let authority = uri.authority()?;
    let host = authority.host();
    let has_user_name = authority.as_str().contains('@');
    let has_path = !matches!(uri.path(), "" | "/");
    if host.is_empty() || has_user_name || has_path {
        return None;
    }
    let port = if authority.as_str() == host { DEFAULT_PORT } else { authority.port_u16()? };
    Some(Address { scheme, host: host.to_owned(), port })
}

/// How other machines reach this one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advertised {
    /// An IPv6 address is in brackets.
    pub host: String,
    /// Where a router or a tunnel forwards another port to the one that workers call.
    pub port: Option<u16>,
}

impl FromStr for Advertised {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(address) = text.parse::<Ipv6Addr>() {
            return Ok(Self { host: format!("[{address}]"), port: None });
        }
        let advice = || format!("write it like lab-1, 192.0.2.1, ::1 or lab-1:{DEFAULT_PORT}");
        let Address { host, port, .. } = parse(text).ok_or_else(advice)?;
        let suits_tls = ServerName::try_from(host.trim_matches(['[', ']'])).is_ok();
        if text.contains('/') || port == 0 || !suits_tls {
            return Err(advice());
        }
        let port = if text.trim() == host { None } else { Some(port) };
        Ok(Self { host, port })
    }
}

/// Whether `host` can only be this machine.
pub fn is_loopback(host: &str) -> bool {
    match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback(),
        Err(_) => host.eq_ignore_ascii_case("localhost"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_or_refused() {
        assert_eq!(parse("lab-1:80"), Some(Address { scheme: None, host: "lab-1".to_owned(), port: 80 }));
        assert_eq!(
            parse("https://[::1]/"),
            Some(Address { scheme: Some(Scheme::Https), host: "[::1]".to_owned(), port: DEFAULT_PORT })
        );
        for url in ["", "host:port", "host:99999", "ftp://host", "http://user@host:1", "http://host:1/path", "a b"] {
            assert_eq!(parse(url), None, "{url}");
        }
    }

    #[test]
    fn what_is_advertised_is_an_address_or_is_refused() {
        let cases = [
            ("lab-1", "lab-1", None),
            ("::1", "[::1]", None),
            ("[::1]:80", "[::1]", Some(80)),
            ("a:80", "a", Some(80)),
        ];
        for (text, host, port) in cases {
            assert_eq!(text.parse(), Ok(Advertised { host: host.to_owned(), port }));
        }
        for text in ["", "https://lab-1", "lab-1/", "lab-1:", "lab-1:0", "lab-1:http", "a b", "a..b", "me@lab-1"] {
            assert!(text.parse::<Advertised>().is_err(), "{text}");
        }
    }

    #[test]
    fn only_true_loopback_counts() {
        for host in ["localhost", "127.0.0.2", "[::1]"] {
            assert!(is_loopback(host), "{host}");
        }
        for host in ["localhost.example", "127.0.0.1.example", "0.0.0.0"] {
            assert!(!is_loopback(host), "{host}");
        }
    }
}
