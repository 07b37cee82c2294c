//! Names this build, for `src/release.rs`: its version, and the commit that it is built from.

use std::env;
use std::path::Path;
use std::process::Command;

/// For a build from files that are not in a clone, as in a container image.
const COMMIT_VARIABLE: &str = "COINPERM_COMMIT";
/// Everything that goes into the binary.
const SOURCES: [&str; 9] =
    ["Cargo.toml", "Cargo.lock", "build.rs", "coordinator", "core", "formats", "proto", "src", "worker"];
const COMMIT_DIGITS: usize = 12;

fn main() {
    println!("cargo::rerun-if-env-changed={COMMIT_VARIABLE}");
    let version = env::var("CARGO_PKG_VERSION").expect("Cargo sets this");
    match commit_given().or_else(commit_of_the_clone) {
        Some(commit) => println!("cargo::rustc-env=COINPERM_RELEASE={version}+{commit}"),
        None => println!("cargo::rustc-env=COINPERM_RELEASE={version}"),
    }
}

fn commit_given() -> Option<String> {
    let commit = env::var(COMMIT_VARIABLE).ok().filter(|commit| !commit.is_empty())?;
    let is_hexadecimal = commit.chars().all(|digit| digit.is_ascii_hexdigit());
    assert!(is_hexadecimal, "{COMMIT_VARIABLE} must be a commit's hash, as `git rev-parse HEAD` prints it");
    Some(commit.chars().take(COMMIT_DIGITS).collect())
}

fn commit_of_the_clone() -> Option<String> {
    // Without this, git would answer for any repository that holds these files in a subfolder.
    if !Path::new(".git").exists() {
        return None;
    }
    let mut commit = git(&["rev-parse", &format!("--short={COMMIT_DIGITS}"), "HEAD"])?;

    // This log grows whenever HEAD moves.
    let head_log = git(&["rev-parse", "--git-path", "logs/HEAD"])?;
    for path in SOURCES.into_iter().chain([head_log.as_str()]) {
        if Path::new(path).exists() {
            println!("cargo::rerun-if-changed={path}");
        }
    }

    let mut status = vec!["--no-optional-locks", "status", "--porcelain", "--"];
    status.extend(SOURCES);
    if !git(&status)?.is_empty() {
        commit += ".modified";
    }
    Some(commit)
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
