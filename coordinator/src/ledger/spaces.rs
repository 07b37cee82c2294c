//! The spaces of a folder's runs. A space has tables that take a while to build, and progress is polled often.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use coinperm_core::{Definition, DefinitionError, Numbering, Space};

type SpaceKey = (Definition, Numbering);

/// The spaces built so far. Clones share them.
#[derive(Clone, Default)]
pub struct SpaceCache(Arc<Mutex<HashMap<SpaceKey, Arc<Space>>>>);

impl SpaceCache {
    pub fn get(&self, definition: Definition, numbering: Numbering) -> Result<Arc<Space>, DefinitionError> {
        let mut spaces = self.0.lock().expect("nothing panics while it holds this lock");
        let key = (definition.clone(), numbering);
        if let Some(space) = spaces.get(&key) {
            return Ok(Arc::clone(space));
        }
        let space = Arc::new(Space::with_numbering(definition, numbering)?);
        spaces.insert(key, Arc::clone(&space));
        Ok(space)
    }
}

impl fmt::Debug for SpaceCache {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("SpaceCache")
    }
}
