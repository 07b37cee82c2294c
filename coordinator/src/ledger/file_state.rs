//! What the system says of a file, to tell later whether it was changed or replaced.

use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileState {
    device: u64,
    inode: u64,
    length: u64,
    modified: Option<SystemTime>,
}

impl FileState {
    /// There is none if there is no such file. This needs no descriptor.
    pub fn of(path: &Path) -> Result<Option<Self>, Error> {
        let metadata = match fs::metadata(path) {
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            found => found.map_err(Error::file(path))?,
        };
        let modified = metadata.modified().ok();
        Ok(Some(Self { device: metadata.dev(), inode: metadata.ino(), length: metadata.len(), modified }))
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    pub fn is_same_file_as(&self, other: &Self) -> bool {
        self.device == other.device && self.inode == other.inode
    }
}
