//! A name for this worker that survives its restart, and differs from its neighbours' on the same host.

use std::env;
use std::fs::File;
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
            None => Self::lowest_free(&env::temp_dir()),
        }
    }

    /// Each number is reserved by a lock on a file in `folder`.
    fn lowest_free(folder: &Path) -> Self {
        let host = plain_host_name();
        for number in 0..MAX_WORKERS_PER_HOST {
            let path = folder.join(format!("coinperm-{host}.{number}.lock"));
            // Another user's file can still be opened to read, which is enough to lock it.
            let opened = File::create_new(&path).or_else(|_| File::open(&path));
            if let Ok(file) = opened
                && file.try_lock().is_ok()
            {
                return Self { id: format!("{host}.{number}"), _lock: Some(file) };
            }
            if !path.exists() {
                break;
            }
        }
        // With nowhere to write, as in a container, the host's name has to do. Sharing an id is safe.
        Self { id: host, _lock: None }
    }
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

    #[test]
    fn neighbours_differ_and_a_restart_gets_its_id_back() {
        let folder = tempfile::tempdir().unwrap();
        let first = Identity::lowest_free(folder.path());
        let second = Identity::lowest_free(folder.path());
        assert_ne!(first.id, second.id);

        let id = first.id.clone();
        drop(first);
        assert_eq!(Identity::lowest_free(folder.path()).id, id);
        assert!(id.parse::<WorkerId>().is_ok());
    }
}
