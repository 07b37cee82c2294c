//! The dashboard over plain HTTP. `tests/engines/browser.py` tries it in a real browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::sandbox::{Sandbox, TOKEN};

/// The status code and the body.
fn request(address: &str, line: &str, headers: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "{line} HTTP/1.0\r\n{headers}\r\n").unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
}

#[test]
fn pages_downloads_and_metrics_agree_with_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --mode spectrum --name job");
    sandbox.text("search --size 7 --stop-after 1 --name vast");
    let (coordinator, _) = sandbox.coordinator("--http 127.0.0.1:0");
    let address = coordinator.logged_after("dashboard is at http://").trim_end_matches('/').to_owned();
    let local = format!("Host: {address}\r\n");
    let get = |path: &str| request(&address, &format!("GET {path}"), &local);

    assert!(get("/").1.contains("10,944 boards, in 76 classes"));
    assert!(get("/runs/job").1.contains("Boards by longest cycle"));
    assert!(get("/runs/vast").1.replace("<wbr>", "").contains("316,912,650,057,057,350,374,175,801,344"));
    assert_eq!(get("/runs/job/boards.wl").1, sandbox.text("export job --format wolfram"));
    assert_eq!(get("/runs/job/histograms.csv").1, sandbox.text("export job --histograms --format csv"));
    assert!(get("/metrics").1.contains("coinperm_run_perfect_boards{run=\"job\"} 10944.0\n"));
    assert_eq!(
        [get("/runs/%3Cb%3E").0, get("/runs/vast/histograms.csv").0, request(&address, "POST /runs/job", &local).0],
        [404, 404, 405]
    );

    let login = |password: &str| {
        let encoded = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, format!("anyone:{password}"));
        request(&address, "GET /metrics", &format!("Host: elsewhere.test\r\nAuthorization: Basic {encoded}\r\n")).0
    };
    assert_eq!([login("wrong"), login(TOKEN)], [401, 200]);
}
