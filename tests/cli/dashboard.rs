//! The dashboard over plain HTTP. `tests/engines/browser.py` tries it in a real browser.

use std::io::{Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::support::sandbox::{Coordinator, Sandbox, TOKEN};
use crate::support::wait::wait_for;

/// A dashboard of two runs: `job` is complete and has histograms, and `vast` has just begun.
struct Dashboard {
    coordinator: Coordinator,
    address: String,
}

struct Response {
    status: u16,
    body: String,
}

impl Dashboard {
    fn start(sandbox: &Sandbox) -> Self {
        sandbox.text("search --size 3 --mode spectrum --spectra --name job");
        sandbox.text("search --size 7 --stop-after 1 --name vast");
        let coordinator = sandbox.start_coordinator("--http 127.0.0.1:0");
        let url_without_scheme = coordinator.process.word_logged_after("dashboard is at http://");
        let address = url_without_scheme.trim_end_matches('/').to_owned();
        Self { coordinator, address }
    }

    fn send(&self, method: &str, path: &str, headers: &[&str]) -> Response {
        let request = format!("{method} {path} HTTP/1.0\r\n{}\r\n\r\n", headers.join("\r\n"));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();

        // The head begins like "HTTP/1.0 200 OK".
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap();
        Response { status: status.parse().unwrap(), body: body.to_owned() }
    }

    /// Asks as a browser on this machine would.
    fn send_locally(&self, method: &str, path: &str) -> Response {
        self.send(method, path, &[&format!("Host: {}", self.address)])
    }

    fn get(&self, path: &str) -> Response {
        self.send_locally("GET", path)
    }

    /// Asks under a name that is not this machine's.
    fn log_in(&self, password: &str) -> Response {
        let login = BASE64_STANDARD.encode(format!("anyone:{password}"));
        self.send("GET", "/metrics", &["Host: elsewhere.test", &format!("Authorization: Basic {login}")])
    }
}

#[test]
fn pages_downloads_and_metrics_agree_with_the_commands() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    assert!(dashboard.get("/").body.contains("10,944 boards, in 76 classes"));
    assert!(dashboard.get("/runs/job").body.contains("Boards by longest cycle"));
    let without_line_breaks = dashboard.get("/runs/vast").body.replace("<wbr>", "");
    assert!(without_line_breaks.contains("316,912,650,057,057,350,374,175,801,344"));

    assert_eq!(dashboard.get("/runs/job/boards.wl").body, sandbox.text("export job --format wolfram"));
    assert_eq!(dashboard.get("/runs/job/histograms.csv").body, sandbox.text("export job --histograms --format csv"));
    assert_eq!(dashboard.get("/runs/job/spectra.json").body, sandbox.text("export job --spectra --format json"));
    assert!(dashboard.get("/metrics").body.contains("coinperm_run_perfect_boards{run=\"job\"} 10944.0\n"));
}

#[test]
fn a_page_says_what_its_histograms_and_boards_stand_for() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --mode spectrum --part 0/2 --name half");
    let dashboard = Dashboard::start(&sandbox);
    assert!(dashboard.get("/runs/half").body.contains("shares have no interval"));
    let complete = dashboard.get("/runs/job").body;
    assert!(!complete.contains("shares have no interval"));
    assert!(complete.contains("76 boards, one of each class found"));
}

#[test]
fn the_card_of_a_part_says_how_much_of_the_part_is_done() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --part 0/2 --name half");
    let page = Dashboard::start(&sandbox).get("/").body;
    assert!(page.contains("50.0% covered (100% of part 0/2)"), "{page}");
    assert_eq!(page.matches("of part").count(), 1, "{page}");
    // A full bar would make the count of half the space look final.
    assert!(page.contains(r#"aria-label="Share covered" value="0.5"#), "{page}");
}

#[test]
fn an_estimate_has_a_plot_of_its_interval_and_no_map_of_shards() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    let remote = &dashboard.coordinator.flag;
    sandbox.text(&format!("submit --size 3 --mode estimate --name guess {remote}"));
    let _worker = sandbox.spawn(&format!("worker {remote} --threads 1"));
    let page = wait_for("a plot of the interval", || {
        let page = dashboard.get("/runs/guess").body;
        if page.contains("Estimate and 95% interval") { Some(page) } else { None }
    });
    assert!(!page.contains("id=\"shards\"") && !page.contains("covered"), "{page}");

    let metrics = dashboard.get("/metrics").body;
    for gauge in ["samples", "boards_met", "estimate_low_boards", "estimate_high_boards", "estimate_trusted"] {
        assert!(metrics.contains(&format!("coinperm_run_{gauge}{{run=\"guess\"}}")), "{gauge}");
    }
}

#[test]
fn absent_pages_and_other_methods_are_refused() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(dashboard.get("/runs/%3Cb%3E").status, 404);
    assert_eq!(dashboard.get("/runs/vast/histograms.csv").status, 404);
    assert_eq!(dashboard.send_locally("POST", "/runs/job").status, 405);
}

#[test]
fn another_host_name_needs_the_token() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    assert_eq!(dashboard.log_in("wrong").status, 401);
    assert_eq!(dashboard.log_in(TOKEN).status, 200);
}

#[test]
fn a_spectrum_runs_page_leads_with_the_witnesses_of_its_extremes() {
    let sandbox = Sandbox::new();
    let dashboard = Dashboard::start(&sandbox);
    let witnesses = sandbox.text("export job --witnesses");
    let most_cycles = witnesses.lines().last().unwrap();
    let (board, _) = most_cycles.split_once(' ').unwrap();
    let section = wait_for("the boards of the extremes", || {
        let page = dashboard.get("/runs/job").body;
        let (before_summary, _) = page.split_once("id=\"summary\"").unwrap();
        if before_summary.matches("<figure>").count() == 3 { Some(before_summary.to_owned()) } else { None }
    });
    assert!(section.contains("81, on 10,944 boards") && section.contains(&format!("The board {board}")), "{section}");
    assert!(!dashboard.get("/runs/vast").body.contains("id=\"extremes\""));
}
