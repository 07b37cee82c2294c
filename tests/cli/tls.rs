//! Certificates and addresses as other programs make them, and clients other than ours.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair, date_time_ymd};
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use crate::support::port::ReservedPort;
use crate::support::process::Exit;
use crate::support::sandbox::Sandbox;

fn for_hosts(hosts: &[&str]) -> CertificateParams {
    let hosts: Vec<String> = hosts.iter().map(ToString::to_string).collect();
    CertificateParams::new(hosts).unwrap()
}

/// Like the certificate of `openssl req -x509`, which is marked as an authority's.
fn authority(mut parameters: CertificateParams) -> CertifiedIssuer<'static, KeyPair> {
    parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap()
}

/// Runs `status` with `trusted` as its `--ca-cert`, against a coordinator that shows `certificate`.
fn ask(certificate: &str, key: &KeyPair, trusted: &str) -> Exit {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("cert.pem"), certificate).unwrap();
    fs::write(sandbox.path("key.pem"), key.serialize_pem()).unwrap();
    fs::write(sandbox.path("trusted.pem"), trusted).unwrap();
    let coordinator = sandbox.start_coordinator("--tls-cert cert.pem --tls-key key.pem");
    sandbox.run(&format!("status --state elsewhere --ca-cert trusted.pem {}", coordinator.flag))
}

#[test]
fn a_self_signed_authority_vouches_for_itself_within_its_names_and_dates() {
    let trusting_itself = |parameters| {
        let own = authority(parameters);
        ask(&own.pem(), own.key(), &own.pem())
    };
    trusting_itself(for_hosts(&["127.0.0.1"])).expect_success();
    trusting_itself(for_hosts(&[])).expect_success();
    trusting_itself(for_hosts(&["elsewhere.test"])).expect(1, "not valid for name");

    let mut expired = for_hosts(&["127.0.0.1"]);
    expired.not_after = date_time_ymd(2000, 1, 1);
    trusting_itself(expired).expect(1, "expired");
}

#[test]
fn an_authority_vouches_for_no_other_than_those_it_signed_for_this_host() {
    let trusted = authority(for_hosts(&[]));
    let key = KeyPair::generate().unwrap();
    let signed = for_hosts(&["127.0.0.1"]).signed_by(&key, &trusted).unwrap();
    ask(&signed.pem(), &key, &trusted.pem()).expect_success();
    ask(&signed.pem(), &key, "no certificate").expect(2, "holds no PEM certificate");

    let nameless = for_hosts(&[]).signed_by(&key, &trusted).unwrap();
    ask(&nameless.pem(), &key, &trusted.pem()).expect(1, "cannot trust");
    let stranger = authority(for_hosts(&["127.0.0.1"]));
    ask(&stranger.pem(), stranger.key(), &trusted.pem()).expect(1, "cannot trust");
}

#[test]
fn under_tls_the_dashboard_answers_http_1_beside_a_silent_client() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("--tls --http 127.0.0.1:0");
    let url_without_scheme = coordinator.process.word_logged_after("dashboard is at https://");
    let address = url_without_scheme.trim_end_matches('/');
    let _silent = TcpStream::connect(address).unwrap();

    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(sandbox.path("coinperm-state/tls-cert.pem")).unwrap()).unwrap();
    #[allow(deprecated, reason = "ring needs only a C compiler to build")]
    let builder = ClientConfig::builder_with_provider(Arc::new(ring::default_provider()));
    let builder = builder.with_safe_default_protocol_versions().unwrap();
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    // Python's clients name the protocol like this.
    config.alpn_protocols = vec![b"http/1.1".to_vec()];
    let config = Arc::new(config);

    for path in ["/", "/metrics"] {
        let session = ClientConnection::new(Arc::clone(&config), "localhost".try_into().unwrap()).unwrap();
        let mut stream = StreamOwned::new(session, TcpStream::connect(address).unwrap());
        write!(stream, "GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n").unwrap();
        let first_line = BufReader::new(stream).lines().next().unwrap().unwrap();
        assert_eq!(first_line, "HTTP/1.1 200 OK");
    }
}

#[test]
fn an_advertised_port_reaches_the_join_file_and_a_url_is_refused_at_once() {
    let sandbox = Sandbox::new();
    sandbox.run("coordinator --listen 127.0.0.1:0 --advertise https://localhost").expect(2, "write it like");
    assert!(!sandbox.path("coinperm-state").exists());

    // Nothing forwards this port, so the worker names it in its complaint.
    let forwarded = ReservedPort::new();
    let _coordinator = sandbox.start_coordinator(&format!("--tls --advertise {}", forwarded.address()));
    let complaint = format!("cannot reach the coordinator at https://{}", forwarded.address());
    sandbox.run("worker --join coinperm-state/join --patience 1s").expect(1, &complaint);
}

#[test]
fn an_advertised_ipv6_address_works_under_tls() {
    let sandbox = Sandbox::new();
    // Without IPv6, a worker can still show that it has accepted the address.
    if TcpListener::bind("[::1]:0").is_err() {
        let _coordinator = sandbox.start_coordinator("--tls --advertise ::1");
        sandbox.run("worker --patience 1s").expect(1, "cannot reach the coordinator at https://[::1]:");
        return;
    }
    let coordinator = sandbox.spawn("coordinator --tls --listen '[::1]:0' --advertise ::1");
    assert!(coordinator.word_logged_after("listening on ").starts_with("https://[::1]:"));
    sandbox.text("worker --join coinperm-state/join --exit-when-idle");
    sandbox.text("worker --join coinperm-state/join --exit-when-idle --ca-cert coinperm-state/tls-cert.pem");
}
