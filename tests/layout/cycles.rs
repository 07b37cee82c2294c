//! Finds the cycles among the children of each module.

use std::collections::{BTreeMap, BTreeSet};

use crate::imports::Import;

/// From each node, to each node that it imports, with one of the imports. A node is a whole child of some parent, or
/// that parent's own code. So an import from `crate::a::x` of `crate::b::y` joins `crate::a` to `crate::b`.
type Graph<'a> = BTreeMap<String, BTreeMap<String, &'a Import>>;

/// Describes some cycles, and at least one if there is any. Each has a line for each of its imports.
pub fn cycles(imports: &[Import]) -> Vec<String> {
    let graph = graph_of(imports);
    let mut walk = Walk { graph: &graph, path: Vec::new(), finished: BTreeSet::new(), cycles: Vec::new() };
    for node in graph.keys() {
        walk.visit(node);
    }
    walk.cycles
}

fn graph_of(imports: &[Import]) -> Graph<'_> {
    let mut graph = Graph::new();
    for import in imports {
        let word_pairs = import.user.iter().zip(&import.definer);
        let parent_length = word_pairs.take_while(|(one, other)| one == other).count();
        let from = node_of(&import.user, parent_length);
        let to = node_of(&import.definer, parent_length);
        graph.entry(from).or_default().entry(to).or_insert(import);
    }
    graph
}

fn node_of(module: &[String], parent_length: usize) -> String {
    if module.len() == parent_length {
        format!("the own code of {}", module.join("::"))
    } else {
        module[..=parent_length].join("::")
    }
}

/// A depth-first search.
struct Walk<'a> {
    graph: &'a Graph<'a>,
    /// Each node on the way here, and the import by which the walk left it.
    path: Vec<(&'a str, &'a Import)>,
    finished: BTreeSet<&'a str>,
    cycles: Vec<String>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a str) {
        if let Some(start) = self.path.iter().position(|&(earlier, _)| earlier == node) {
            let mut cycle = String::new();
            for (_, import) in &self.path[start..] {
                cycle += &format!("  {} uses {}\n", import.user.join("::"), import.item.join("::"));
            }
            self.cycles.push(cycle);
            return;
        }
        if self.finished.contains(node) {
            return;
        }
        let Some(edges) = self.graph.get(node) else { return };
        for (next, import) in edges {
            self.path.push((node, import));
            self.visit(next);
            self.path.pop();
        }
        self.finished.insert(node);
    }
}
