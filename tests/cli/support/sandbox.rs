//! A temporary folder in which to run the binary.

use std::cell::Cell;
use std::env;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::port::ReservedPort;
use crate::support::process::{Exit, Process};
use crate::support::report::outcome;
use crate::support::wait::wait_for;

/// Every process has this in its environment.
pub const TOKEN: &str = "the-token-of-this-test";

pub struct Sandbox {
    folder: TempDir,
    processes_started: Cell<u32>,
}

/// A coordinator that is listening.
pub struct Coordinator {
    pub process: Process,
    /// Like `http://127.0.0.1:7625`.
    pub address: String,
    /// The flag that names it, like `--coordinator http://127.0.0.1:7625`.
    pub flag: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), processes_started: Cell::new(0) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Starts a line of shell, in which `$COINPERM` is the binary.
    pub fn shell(&self, script: &str) -> Process {
        let mut command = Command::new("sh");
        command.arg("-c").arg(script);
        command.current_dir(self.folder.path());
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with("COINPERM_") {
                command.env_remove(name);
            }
        }
        command.env("COINPERM", env!("CARGO_BIN_EXE_coinperm"));
        command.env("COINPERM_TOKEN", TOKEN);
        // Workers reserve their ids there.
        command.env("TMPDIR", self.folder.path());

        let number = self.processes_started.get();
        self.processes_started.set(number + 1);
        Process::spawn(command, &self.path(&format!("process-{number}")))
    }

    /// Starts the binary.
    pub fn spawn(&self, arguments: &str) -> Process {
        self.shell(&format!("exec \"$COINPERM\" {arguments}"))
    }

    /// Runs the binary to its end.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Exit {
        self.spawn(arguments).wait()
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        self.run(arguments).expect_success().output
    }

    /// The same, with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).expect_success().json()
    }

    /// Starts a coordinator on a free port.
    #[track_caller]
    pub fn start_coordinator(&self, flags: &str) -> Coordinator {
        self.start_listening(&format!("coordinator --listen 127.0.0.1:0 {flags}"))
    }

    /// Starts a coordinator whose address will be used after it is gone.
    #[track_caller]
    pub fn start_coordinator_on(&self, port: &ReservedPort) -> Coordinator {
        self.start_listening(&format!("coordinator --listen {}", port.address()))
    }

    #[track_caller]
    fn start_listening(&self, arguments: &str) -> Coordinator {
        let process = self.spawn(arguments);
        let address = process.word_logged_after("listening on ");
        let flag = format!("--coordinator {address}");
        Coordinator { process, address, flag }
    }

    /// Starts a search, and waits until it is at work. A `status` before that could hold the lock that it needs.
    #[track_caller]
    pub fn start_search(&self, flags: &str) -> Process {
        let search = self.spawn(&format!("search {flags}"));
        search.wait_for_log("working on");
        search
    }

    /// Repeats a `status` command until `holds` is true of its report.
    #[track_caller]
    pub fn wait_for_status(&self, arguments: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(&format!("a condition on `status {arguments}`"), || {
            let exit = self.run(&format!("status {arguments} --json"));
            // The command fails until the run exists.
            let report = serde_json::from_str(&exit.output).ok()?;
            if holds(&report) { Some(report) } else { None }
        })
    }

    /// Waits until a run has covered something, and more than it has in the `earlier` report.
    #[track_caller]
    pub fn wait_for_progress(&self, name: &str, earlier: &Value) -> Value {
        self.wait_for_status(name, |report| report["covered"] != "0" && report["covered"] != earlier["covered"])
    }

    /// Asserts that `report` has the outcome of an undisturbed search with these flags, in the state folder `clean`.
    #[track_caller]
    pub fn assert_clean_outcome(&self, report: &Value, flags: &str) {
        let clean = self.json(&format!("search {flags} --state clean"));
        assert_eq!(outcome(report), outcome(&clean), "{flags}");
    }

    /// After that, asserts that `export NAME SOURCE` gives the boards of the undisturbed search.
    #[track_caller]
    pub fn assert_clean_export(&self, name: &str, source: &str) {
        let boards = self.text(&format!("export {name} {source}"));
        let clean_boards = self.text(&format!("export {name} --state clean"));
        // The lists are too long for `assert_eq!` to print.
        assert!(boards == clean_boards, "the export of {name} differs from that of a clean search");
    }
}
