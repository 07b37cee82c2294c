//! How a coordinator invites workers: it writes its join file, and logs a command that reads it. The token is in the
//! file alone.

use std::path::{Path, PathBuf};

use anyhow::Result;
use coinperm_coordinator::internal::{Folder, write_private};
use tracing::{info, warn};

use crate::cluster::join_file::{self, JoinFile};

/// A join file that this process has written.
pub struct Invitation {
    join: JoinFile,
    /// In the state folder.
    path: PathBuf,
    copy: Option<PathBuf>,
}

impl Invitation {
    pub fn write(join: JoinFile, folder: &Folder, copy: Option<&Path>) -> Result<Self> {
        let text = join_file::text(&join);
        if let Some(copy) = copy {
            write_private(copy, &text)?;
        }
        let path = std::path::absolute(join_file::path_in(folder))?;
        write_private(&path, &text)?;
        Ok(Self { join, path, copy: copy.map(Path::to_owned) })
    }

    pub fn log_address(&self) {
        let url = &self.join.url;
        match &self.join.pin {
            Some(pin) => info!("listening on {url}, with --pin {pin}"),
            None => info!("listening on {url}"),
        }
    }

    pub fn log_command_for_this_machine(&self) {
        let path = quoted_for_shell(&self.path.to_string_lossy());
        info!("to add a worker here (for other machines, listen on 0.0.0.0):\n    coinperm worker --join {path}");
    }

    pub fn log_command_for_other_machines(&self, own_host: &str) {
        // ssh hands its arguments to a second shell, so the path is quoted twice.
        let path = quoted_for_shell(&self.path.to_string_lossy());
        let fetch = format!("ssh {} cat {}", quoted_for_shell(own_host), quoted_for_shell(&path));
        let plaintext = if self.join.pin.is_none() { " --plaintext" } else { "" };
        info!("to add a worker, paste this on its machine:\n    {fetch} | coinperm worker --join -{plaintext}");
    }

    /// Tells the workers that read the file later that no work was left.
    pub fn mark_ended(&self) {
        let text = join_file::text(&JoinFile { has_ended: true, ..self.join.clone() });
        for path in self.copy.iter().chain([&self.path]) {
            // Another coordinator may have written its own address over the copy.
            let is_still_ours = join_file::read(path).is_ok_and(|found| found == self.join);
            if is_still_ours && let Err(cause) = write_private(path, &text) {
                warn!(%cause, "cannot note in the join file that the search has ended");
            }
        }
    }
}

fn quoted_for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "/._-+".contains(character));
    if is_plain {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}
