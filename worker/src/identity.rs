//! A name for this worker that survives its restart, and differs from its neighbours' on the same host.

use std::env;
use std::fs::File;
use std::path::Path;

const MAX_SLOTS: u32 = 4096;

/// A worker's id, and the lock that reserves it.
#[derive(Debug)]
pub struct Identity {
    /// The name under which results are credited.
    pub id: String,
    _slot: Option<File>,
}

impl Identity {
    /// The id chosen, or else the host's name and the lowest number that no running worker here holds.
    pub fn new(chosen: Option<String>) -> Self {
        chosen.map_or_else(|| Self::lowest_free(&env::temp_dir()), |id| Self { id, _slot: None })
    }

    fn lowest_free(folder: &Path) -> Self {
        let host = gethostname::gethostname();
        let plain = host.to_string_lossy().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let host = Some(plain.trim_start_matches('-')).filter(|host| !host.is_empty()).unwrap_or("worker");
        for number in 0..MAX_SLOTS {
            let path = folder.join(format!("coinperm-{host}.{number}.lock"));
            // Another user's file can still be opened to read, which is enough to lock it.
            match File::create_new(&path).or_else(|_| File::open(&path)) {
                Ok(slot) if slot.try_lock().is_ok() => {
                    return Self { id: format!("{host}.{number}"), _slot: Some(slot) };
                }
                Err(_) if !path.exists() => break,
                _ => {}
            }
        }
        // With nowhere to write, as in a container, the host's name has to do. Sharing an id is safe.
        Self { id: host.to_owned(), _slot: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_differ_and_a_restart_gets_its_id_back() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (Identity::lowest_free(folder.path()), Identity::lowest_free(folder.path()));
        assert_ne!(first.id, second.id);
        let id = first.id.clone();
        drop(first);
        assert_eq!(Identity::lowest_free(folder.path()).id, id);
        assert_eq!(coinperm_proto::check_name("id", &id), Ok(()));
    }
}
