//! A name for this worker that survives its restart, and differs from its neighbours' on the same host.

use std::env;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

const MAX_WORKERS_PER_HOST: u32 = 4096;

/// A worker's id, and the lock that reserves it.
#[derive(Debug)]
pub struct Identity {
    /// The name under which results are credited.
    pub id: String,
    _lock: Option<File>,
}

impl Identity {
    /// The id chosen, or else the host's name and the lowest number that no running worker here holds.
    pub fn new(chosen: Option<String>) -> Self {
        match chosen {
            Some(id) => Self { id, _lock: None },
            None => Self::lowest_free(&env::temp_dir(), File::try_lock),
        }
    }

    /// Each number is reserved by a lock on a file in `folder`.
    fn lowest_free(folder: &Path, try_lock: impl Fn(&File) -> Result<(), TryLockError>) -> Self {
        let host = plain_host_name();
        for number in 0..MAX_WORKERS_PER_HOST {
            let path = folder.join(format!("coinperm-{host}.{number}.lock"));
            let is_new = !path.exists();
            let file = match open_to_lock(&path) {
                Ok(file) => file,
                Err(_) if is_new => break,
                Err(_) => continue,
            };
            match try_lock(&file) {
                Ok(()) => return Self { id: format!("{host}.{number}"), _lock: Some(file) },
                // If a file of our own cannot be locked, none can.
                Err(TryLockError::Error(_)) if is_new => {
                    let _ = fs::remove_file(&path);
                    break;
                }
                Err(_) => {}
            }
        }
        // With nowhere to write, as in a container, the host's name has to do. Sharing an id is safe.
        Self { id: host, _lock: None }
    }
}

/// NFS locks only a file that is open to write. Another user's can be opened only to read, which a local disk accepts.
fn open_to_lock(path: &Path) -> io::Result<File> {
    if let Ok(file) = File::create_new(path) {
        return Ok(file);
    }
    File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
}

/// The host's name, in the characters that an id may have.
pub(crate) fn plain_host_name() -> String {
    let name = gethostname::gethostname();
    let plain = name.to_string_lossy().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    let trimmed = plain.trim_start_matches('-');
    if trimmed.is_empty() { "worker".to_owned() } else { trimmed.to_owned() }
}

#[cfg(test)]
mod tests {
    use coinperm_proto::internal::WorkerId;

    use super::*;

    /// Locks as NFS does. A file's length can be set only if it is open to write.
    fn lock_if_open_to_write(file: &File) -> Result<(), TryLockError> {
        file.set_len(0).map_err(TryLockError::Error)?;
        file.try_lock()
    }

    #[test]
    fn neighbours_differ_and_a_restart_gets_its_id_back() {
        for try_lock in [File::try_lock, lock_if_open_to_write] {
            let folder = tempfile::tempdir().unwrap();
            let first = Identity::lowest_free(folder.path(), try_lock);
            let second = Identity::lowest_free(folder.path(), try_lock);
            assert_ne!(first.id, second.id);

            let id = first.id.clone();
            drop(first);
            assert_eq!(Identity::lowest_free(folder.path(), try_lock).id, id);
            assert!(id.parse::<WorkerId>().is_ok());
        }
    }

    #[test]
    fn a_folder_without_locks_gives_the_host_name_and_is_left_empty() {
        let folder = tempfile::tempdir().unwrap();
        let refuse = |_: &File| Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert_eq!(Identity::lowest_free(folder.path(), refuse).id, plain_host_name());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
