//! Files that a command writes. One appears only when it is whole, so a failure never costs the file it replaces.

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempPath;

use crate::output::failure::bad_input;

/// Anyone may read and write a new file, as far as the umask allows.
const NEW_FILE_MODE: u32 = 0o666;

/// The extension of `path` in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file being written. It is a draft beside its path until [`finish`](Self::finish) moves it there.
pub struct OutputFile {
    file: File,
    /// Absent for a device or pipe, which must be written in place.
    draft: Option<TempPath>,
    path: PathBuf,
}

impl OutputFile {
    /// Writes a file whose bytes are all at hand.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))?;
        file.finish()
    }

    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|cause| bad_input(format!("cannot write {}: {cause}", path.display())))
    }

    fn open(path: &Path) -> io::Result<Self> {
        // Writing through a link must not replace the link.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        if path.exists() && !path.is_file() {
            let file = File::create(&path)?;
            return Ok(Self { file, draft: None, path });
        }
        let permissions = match path.metadata() {
            Ok(replaced) => replaced.permissions(),
            Err(_) => Permissions::from_mode(NEW_FILE_MODE),
        };
        let folder = path.parent().unwrap_or(&path);
        // Checked here because the draft's own error would name the draft.
        folder.metadata()?;
        let (file, draft) = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?.into_parts();
        Ok(Self { file, draft: Some(draft), path })
    }

    pub fn finish(self) -> Result<()> {
        if let Some(draft) = self.draft {
            draft.persist(&self.path).with_context(|| format!("cannot write {}", self.path.display()))?;
        }
        Ok(())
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
