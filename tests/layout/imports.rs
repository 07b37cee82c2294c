//! Follows each path that a module mentions to the module that defines it.

use crate::source::{Modules, RustPath};

pub struct Import {
    pub user: RustPath,
    pub definer: RustPath,
    /// The definer's path, and then the name in it.
    pub item: RustPath,
}

pub fn imports(modules: &Modules) -> Vec<Import> {
    let mut imports = Vec::new();
    for (user, module) in modules {
        for path in &module.mentions {
            if let Some(import) = import_of(modules, user, path) {
                imports.push(import);
            }
        }
        for path in &module.re_exports {
            // A parent may re-export what is below it.
            if let Some(import) = import_of(modules, user, path)
                && !import.definer.starts_with(user)
            {
                imports.push(import);
            }
        }
    }
    imports
}

/// There is none for a path to another crate, to the user's own item, or to no more than a module.
fn import_of(modules: &Modules, user: &RustPath, path: &[String]) -> Option<Import> {
    let item = resolve(modules, user, path);
    if modules.contains_key(&item) {
        return None;
    }
    let definer = item[..item.len() - 1].to_vec();
    if definer == *user {
        return None;
    }
    Some(Import { user: user.clone(), definer, item })
}

/// Follows `path` from the module `start`, to a module or to an item just inside one. So in `crate::search`,
/// `super::Board::new` gives `crate::game::board::Board`, by way of the root's `pub use`.
fn resolve(modules: &Modules, start: &RustPath, path: &[String]) -> RustPath {
    let mut reached = start.clone();
    for (index, word) in path.iter().enumerate() {
        if !modules.contains_key(&reached) {
            break;
        }
        let is_last = index == path.len() - 1;
        match word.as_str() {
            "crate" => reached.truncate(1),
            "super" => reached.truncate(reached.len() - 1),
            "self" => {}
            _ => reached = look_up(modules, &reached, word, is_last),
        }
    }
    reached
}

fn look_up(modules: &Modules, module: &RustPath, name: &str, ends_path: bool) -> RustPath {
    let mut inside = module.clone();
    inside.push(name.to_owned());
    // After `pub use merge::merge`, the name is a function's at the end of a path, and a module's before that.
    let is_child = modules.contains_key(&inside);
    if is_child && !ends_path {
        return inside;
    }
    let Some(meaning) = modules[module].aliases.get(name) else { return inside };
    // `use anyhow::anyhow` would lead back to itself.
    if !is_child && meaning[0] == name {
        return inside;
    }
    resolve(modules, module, meaning)
}
