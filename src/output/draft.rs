//! A file that has no name until it is whole.
//!
//! The system removes a file without a name when its process ends, by any signal, `kill -9` included. So a command
//! needs no clean-up of its own, and cannot leave half a file behind.

use std::fs::{File, Permissions};
use std::io::{self, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Anyone may read and write a new file, as far as the umask allows.
const NEW_FILE_MODE: u32 = 0o666;

pub struct Draft {
    file: File,
    destination: PathBuf,
}

impl Draft {
    /// An empty draft, on the same file system as `destination`, which is an absolute path.
    pub fn create(destination: PathBuf) -> io::Result<Self> {
        let folder = folder_of(&destination);
        // Checked here because the draft's own error could name a temporary file.
        folder.metadata()?;
        let file = tempfile::tempfile_in(folder)?;
        Ok(Self { file, destination })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the draft at its destination, in one step, in place of any file that is there.
    pub fn publish(self) -> io::Result<()> {
        self.file.sync_all()?;
        let named = self.link().or_else(|_| self.copy())?;
        if let Ok(replaced) = self.destination.metadata() {
            std::fs::set_permissions(&named, replaced.permissions())?;
        }
        Ok(named.persist(&self.destination)?)
    }

    /// Gives the draft a temporary name, since a link cannot replace a file as a renaming can.
    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<TempPath> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        let descriptor = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        let link_as = |name: &Path| Ok(linkat(CWD, &descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        let linked = temporary_names().make_in(folder_of(&self.destination), link_as)?;
        Ok(linked.into_temp_path())
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// For where a file without a name cannot be given one, as on NFS.
    fn copy(&self) -> io::Result<TempPath> {
        let mut copy = temporary_names()
            .permissions(Permissions::from_mode(NEW_FILE_MODE))
            .tempfile_in(folder_of(&self.destination))?;
        let mut original = &self.file;
        original.rewind()?;
        io::copy(&mut original, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        Ok(copy.into_temp_path())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A process that is killed while it copies leaves such a file, so its name is not hidden and says what it is.
fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("coinperm-").suffix(".partial");
    builder
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    fn draft_saying(text: &str, destination: &Path) -> Draft {
        let draft = Draft::create(destination.to_owned()).unwrap();
        draft.file().write_all(text.as_bytes()).unwrap();
        draft
    }

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn a_folder_holds_nothing_new_until_the_draft_is_published() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("boards.txt");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();

        let draft = draft_saying("new", &path);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");

        draft.publish().unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
        assert_eq!(mode(&path), 0o640);
    }

    #[test]
    fn a_new_file_is_like_any_other_whether_it_is_linked_or_copied() {
        let folder = tempfile::tempdir().unwrap();
        let ordinary = folder.path().join("ordinary");
        fs::write(&ordinary, "").unwrap();

        let linked = folder.path().join("linked");
        draft_saying("text", &linked).publish().unwrap();

        // This is what a draft is where files cannot begin without a name. Once it has lost one, it cannot be linked.
        let (mut file, name) = tempfile::NamedTempFile::new_in(&folder).unwrap().into_parts();
        name.close().unwrap();
        file.write_all(b"text").unwrap();
        let copied = folder.path().join("copied");
        let draft = Draft { file, destination: copied.clone() };
        assert!(draft.link().is_err());
        draft.publish().unwrap();

        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        for written in [&linked, &copied] {
            assert_eq!(fs::read_to_string(written).unwrap(), "text");
            assert_eq!(mode(written), mode(&ordinary));
        }
    }
}
