//! A process that ends with its test.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::support::wait::wait_for;

/// Dropping a process kills it.
pub struct Process {
    child: Child,
    output_file: PathBuf,
    log_file: PathBuf,
}

/// What a process left when it ended.
#[derive(Debug)]
pub struct Exit {
    /// There is none if a signal killed it.
    pub code: Option<i32>,
    /// Its standard output.
    pub output: String,
    /// Its standard error.
    pub log: String,
}

impl Process {
    /// Starts `command`, which writes to `file_stem` with the extensions `out` and `log`.
    pub fn spawn(mut command: Command, file_stem: &Path) -> Self {
        let output_file = file_stem.with_extension("out");
        let log_file = file_stem.with_extension("log");
        command.stdin(Stdio::null());
        command.stdout(File::create(&output_file).unwrap());
        command.stderr(File::create(&log_file).unwrap());
        let child = command.spawn().unwrap();
        Self { child, output_file, log_file }
    }

    /// Sends the signal of this name, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        let status = Command::new("sh").arg("-c").arg(script).status().unwrap();
        assert!(status.success());
    }

    /// Does what `kill -9` does, and waits until the process is gone.
    pub fn kill(self) {
        drop(self);
    }

    #[cfg(target_os = "linux")]
    pub fn has_open_file_in(&self, folder: &Path) -> bool {
        let Ok(descriptors) = fs::read_dir(format!("/proc/{}/fd", self.child.id())) else {
            return false;
        };
        let mut files = descriptors.flatten().flat_map(|descriptor| fs::read_link(descriptor.path()));
        files.any(|file| file.starts_with(folder))
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log_file).unwrap()
    }

    #[track_caller]
    pub fn wait_for_log(&self, words: &str) {
        self.word_logged_after(words);
    }

    /// Waits for `words` in the log, and gives the word that follows them.
    #[track_caller]
    pub fn word_logged_after(&self, words: &str) -> String {
        wait_for(&format!("{words:?} in the log"), || {
            let log = self.log();
            let (_, rest) = log.split_once(words)?;
            let (word, _) = rest.split_once([' ', ',', '\n'])?;
            Some(word.to_owned())
        })
    }

    #[track_caller]
    pub fn wait(mut self) -> Exit {
        let status = wait_for("a process to end", || self.child.try_wait().unwrap());
        let output = fs::read_to_string(&self.output_file).unwrap();
        Exit { code: status.code(), output, log: self.log() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Exit {
    /// Asserts the exit code, and that `words` are in the log.
    #[track_caller]
    pub fn expect(self, code: i32, words: &str) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(self.log.contains(words), "wanted {words:?} in {self:?}");
        self
    }

    #[track_caller]
    pub fn expect_success(self) -> Self {
        self.expect(0, "")
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.output) {
            Ok(value) => value,
            Err(cause) => panic!("{cause} in {self:?}"),
        }
    }
}
