//! Bad input gets a message that says what to do.

use std::fs;
use std::net::TcpListener;

use crate::support::port::ReservedPort;
use crate::support::sandbox::Sandbox;

/// Each command, and some words of its refusal.
const BAD_COMMANDS: &[(&str, &str)] = &[
    ("search", "give --size"),
    ("search --size 0", "from 1 to 11"),
    ("search --size 12", "from 1 to 11"),
    ("search --size 3x5", "boards are square"),
    ("construct --size five", "the number of rows"),
    ("search --size 3 --stop-after 1e3", "plain digits"),
    ("search --size 3 --seed 99999999999999999999", "too large"),
    ("search --size 3 --audit 1%", "0.01 for 1%"),
    ("search --size 3 --symbols 018", "'8' is not a symbol"),
    ("search --template 01./../...", "row 2 has 2 cells"),
    ("search --size 5 --template 01./.../...", "leave the size out"),
    ("search --size 3 --name ../x", "letters, digits"),
    ("search --size 3 --spectra", "--mode spectrum"),
    ("search --size 3 --mode spectrum --max-spectra 9", "add --spectra"),
    ("search --size 4 --mode spectrum --spectra --max-spectra 0", "from 1 to 400000"),
    ("search --size 5 --mode spectrum --spectra --max-spectra 200001", "from 1 to 200000"),
    ("search --size 3 --mode spectrum --spectra --max-spectra 9 --numbering 1", "under numbering 1"),
    ("search --size 3 --part 2/2", "from 0 to N−1"),
    ("search --size 3 --part half", "like 0/4"),
    ("search --size 3 --stop-after 2000", "from 1 to --keep"),
    ("search --size 3 --audit NaN", "from 0 to 1"),
    ("search --size 3 --time-limit soon", "like 90s"),
    ("search --size 3 --kernel quantum", "this CPU runs"),
    ("search --size 3 --threads 0", "from 1 to 1024"),
    ("search --size 3 --threads all", "from 1 to 1024"),
    ("search --size 3 --id 'a b'", "--id"),
    ("search --size 3 --listen nowhere", "like 127.0.0.1:7625"),
    ("submit --size 3", "--coordinator"),
    ("status", "not a state folder"),
    ("construct --size 1003", "from 1 to 1001"),
    ("draw Cycle81 --view play --output x.png", ".gif"),
    ("draw Cycle81 --output absent/x.svg", "cannot write absent/x.svg"),
    ("maze 01/23", "odd size"),
    ("check 01/2", "line 1"),
];

#[test]
fn bad_flags_are_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    for (arguments, words) in BAD_COMMANDS {
        let refused = sandbox.run(arguments).expect(2, words);
        assert_eq!(refused.output, "", "{arguments}");
    }
    assert!(!sandbox.path("coinperm-state").exists());
}

#[test]
fn a_state_folder_that_cannot_be_made_is_named() {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("file"), "").unwrap();
    sandbox.run("search --size 3 --state file/state").expect(1, "use another --state");
}

#[test]
fn a_busy_port_is_named() {
    let sandbox = Sandbox::new();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    sandbox.run(&format!("coordinator --listen {address}")).expect(1, "give another --listen");
    sandbox.run(&format!("search --size 3 --http {address}")).expect(1, "give another --http");
}

#[test]
fn an_unknown_run_is_named() {
    let sandbox = Sandbox::new();
    let coordinator = sandbox.start_coordinator("");
    sandbox.run(&format!("status absent {}", coordinator.flag)).expect(2, "no run named");
}

#[test]
fn a_coordinator_that_is_gone_is_named() {
    let sandbox = Sandbox::new();
    let port = ReservedPort::new();
    let coordinator = sandbox.start_coordinator_on(&port);
    coordinator.process.kill();
    for command in ["submit --size 3", "status", "worker --patience 0s"] {
        let exit = sandbox.run(&format!("{command} {}", coordinator.flag));
        exit.expect(1, "check that `coinperm coordinator` runs there");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new();
    sandbox.text("search --size 3 --symbols 01234 --no-symmetry --keep all --name job");
    let exit = sandbox.shell(r#"{ "$COINPERM" export job; echo "exit $?" >&2; } | head -1"#).wait();
    assert_eq!(exit.output.lines().count(), 1);
    assert_eq!(exit.log, "exit 0\n");
}

#[test]
fn no_colour_reaches_a_file() {
    const ESCAPE: char = '\u{1b}';
    let exit = Sandbox::new().run("search --size 3");
    assert!(!exit.log.contains(ESCAPE));
}

#[test]
fn completions_name_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish"] {
        let script = sandbox.text(&format!("completions {shell}"));
        assert!(script.contains("reproduce"), "{shell}");
    }
}
