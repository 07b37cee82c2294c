//! Keeps a user's own files from being taken for a state folder's, as they might be under `--state .`.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use crate::error::{Error, FolderFault};

/// No small file of ours is longer.
const MAX_BYTES: u64 = 64 << 20;

/// Fails unless there is nothing at `path`, or a plain file whose content `is_ours`.
pub fn check_replaceable(path: &Path, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<(), Error> {
    let metadata = match fs::symlink_metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
        found => found.map_err(Error::file(path))?,
    };
    if metadata.is_file() && metadata.len() <= MAX_BYTES {
        let mut content = Vec::new();
        let mut file = File::open(path).map_err(Error::file(path))?;
        file.read_to_end(&mut content).map_err(Error::file(path))?;
        if is_ours(&content) {
            return Ok(());
        }
    }
    Err(FolderFault::UsersOwnFile(path.to_owned()).into())
}
