//! Files that a command writes. One appears only when it is whole, so a failure never costs the file it replaces.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use crate::failure::bad_input;

/// The extension of `path` in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub struct OutputFile {
    file: File,
    /// Absent for a device or pipe, which must be written in place.
    draft: Option<TempPath>,
    path: PathBuf,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            // Writing through a link must not replace the link.
            let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            if path.exists() && !path.is_file() {
                return Ok(Self { file: File::create(&path)?, draft: None, path });
            }
            let permissions = path.metadata().map_or(Permissions::from_mode(0o666), |old| old.permissions());
            let folder = path.parent().unwrap_or(&path);
            // Checked here because the draft's own error would name the draft.
            folder.metadata()?;
            let (file, draft) = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?.into_parts();
            Ok(Self { file, draft: Some(draft), path })
        };
        create().map_err(|cause: io::Error| bad_input(format!("cannot write {}: {cause}", path.display())))
    }

    pub fn finish(self) -> Result<()> {
        let moved = self.draft.map_or(Ok(()), |draft| draft.persist(&self.path));
        moved.with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Writes a file whose bytes are all at hand.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))?;
        file.finish()
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
