//! The `join` file, in which a coordinator tells workers how to reach it. Each line is `NAME=value`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use coinperm_coordinator::internal::{Folder, check_replaceable};

use crate::cluster::environment::{COORDINATOR, PIN, TOKEN};
use crate::cluster::secret_file;
use crate::output::failure::bad_input;

/// A `search` sets this when it ends, for the workers that it could not tell.
const ENDED: &str = "COINPERM_ENDED";

/// What a join file says.
#[derive(Clone, PartialEq, Eq)]
pub struct JoinFile {
    pub url: String,
    pub pin: Option<String>,
    pub token: String,
    /// Whether the coordinator stopped because no work was left.
    pub has_ended: bool,
}

/// Where the coordinator of `folder` writes its join file.
pub fn path_in(folder: &Folder) -> PathBuf {
    folder.path().join("join")
}

/// Fails if the user has a `join` of their own in `folder`.
pub fn check_name_is_free(folder: &Folder) -> Result<()> {
    let start = format!("{COORDINATOR}=");
    Ok(check_replaceable(&path_in(folder), |content| content.starts_with(start.as_bytes()))?)
}

pub fn read(path: &Path) -> Result<JoinFile> {
    let text = secret_file::read(path)?;
    let mut settings = HashMap::new();
    for line in text.lines() {
        if let Some((name, value)) = line.split_once('=') {
            settings.insert(name.trim(), value.trim().to_owned());
        }
    }
    let missing =
        |name| bad_input(format!("{} does not set {name}; use the `join` file of a state folder", path.display()));
    let url = settings.remove(COORDINATOR).ok_or_else(|| missing(COORDINATOR))?;
    let token = settings.remove(TOKEN).ok_or_else(|| missing(TOKEN))?;
    Ok(JoinFile { url, pin: settings.remove(PIN), token, has_ended: settings.contains_key(ENDED) })
}

/// The text that [`read`] reads back.
pub fn text(file: &JoinFile) -> String {
    let mut text = format!("{COORDINATOR}={}\n", file.url);
    if let Some(pin) = &file.pin {
        text += &format!("{PIN}={pin}\n");
    }
    if file.has_ended {
        text += &format!("{ENDED}=1\n");
    }
    text += &format!("{TOKEN}={}\n", file.token);
    text
}
