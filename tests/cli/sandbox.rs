//! A folder in which to run the binary, and processes that end with the test.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const TOKEN: &str = "the-token-of-this-test";
/// Only a hang takes this long. No test measures speed.
const PATIENCE: Duration = Duration::from_secs(180);

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// Polls until `probe` gives something.
#[track_caller]
pub fn wait_for<Found>(mut probe: impl FnMut() -> Option<Found>) -> Found {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A decimal field of a report.
pub fn count(report: &Value, field: &str) -> num_bigint::BigUint {
    report[field].as_str().unwrap().parse().unwrap()
}

/// The parts of a report that no thread, kernel, worker or interruption may change.
pub fn outcome(report: &Value) -> Value {
    let fields = [
        "status",
        "space",
        "covered",
        "perfect",
        "symmetries",
        "perfect_classes",
        "histograms",
        "spectra",
        "kept",
        "boards",
    ];
    fields.into_iter().map(|field| (field, report[field].clone())).collect()
}

pub struct Sandbox {
    folder: TempDir,
    processes: AtomicU32,
}

pub struct Process {
    child: Child,
    output: PathBuf,
    log: PathBuf,
}

/// How a process ended.
#[derive(Debug)]
pub struct Ending {
    pub code: Option<i32>,
    pub output: String,
    pub log: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), processes: AtomicU32::new(0) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs a line of shell, in which `$COINPERM` is the binary.
    pub fn shell(&self, script: &str) -> Process {
        let number = self.processes.fetch_add(1, Ordering::Relaxed);
        let [output, log] = ["out", "log"].map(|kind| self.path(&format!("{number}.{kind}")));
        let mut command = Command::new("sh");
        std::env::vars()
            .filter(|(name, _)| name.starts_with("COINPERM_"))
            .for_each(|(name, _)| _ = command.env_remove(name));
        command.args(["-c", script]).current_dir(self.folder.path()).stdin(Stdio::null());
        command
            .env("COINPERM", env!("CARGO_BIN_EXE_coinperm"))
            .env("COINPERM_TOKEN", TOKEN)
            .env("TMPDIR", self.folder.path());
        let child = command.stdout(File::create(&output).unwrap()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        Process { child, output, log }
    }

    pub fn spawn(&self, arguments: &str) -> Process {
        self.shell(&format!("exec \"$COINPERM\" {arguments}"))
    }

    pub fn run(&self, arguments: &str) -> Ending {
        self.spawn(arguments).wait()
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        self.run(arguments).expect(0, "").output
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).expect(0, "").json()
    }

    /// Starts a coordinator on a free port, and gives its address.
    pub fn coordinator(&self, arguments: &str) -> (Process, String) {
        let process = self.spawn(&format!("coordinator --listen 127.0.0.1:0 {arguments}"));
        let address = process.logged_after("listening on ");
        (process, address)
    }

    /// Waits until the report of a `status` command satisfies `holds`.
    #[track_caller]
    pub fn status_when(&self, arguments: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(|| serde_json::from_str(&self.run(&format!("status {arguments} --json")).output).ok().filter(&holds))
    }

    /// Waits until a run has covered more than it has in `earlier`.
    #[track_caller]
    pub fn progress_past(&self, arguments: &str, earlier: &Value) -> Value {
        self.status_when(arguments, |report| report["covered"] != "0" && report["covered"] != earlier["covered"])
    }
}

impl Process {
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh").args(["-c", &format!("kill -{name} {}", self.child.id())]).status().unwrap().success()
        );
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Waits for `words` in the log, and gives the word that follows them.
    #[track_caller]
    pub fn logged_after(&self, words: &str) -> String {
        wait_for(|| Some(self.log().split_once(words)?.1.split_once([' ', ',', '\n'])?.0.to_owned()))
    }

    #[track_caller]
    pub fn wait(mut self) -> Ending {
        let code = wait_for(|| self.child.try_wait().unwrap()).code();
        Ending { code, output: fs::read_to_string(&self.output).unwrap(), log: self.log() }
    }
}

/// Dropping a process is `kill -9`.
impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Ending {
    #[track_caller]
    pub fn expect(self, code: i32, words: &str) -> Self {
        assert!(
            self.code == Some(code) && self.log.contains(words),
            "wanted exit {code} and {words:?}, but got {self:?}"
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.output).unwrap_or_else(|cause| panic!("{cause} in {self:?}"))
    }
}
