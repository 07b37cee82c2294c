//! No two modules import each other, directly or through others, and nor do a parent and its child.

mod claims;
mod cycles;
mod imports;
mod links;
mod source;
mod tokens;

use std::fs;
use std::path::{Path, PathBuf};

use crate::cycles::cycles;
use crate::imports::imports;
use crate::source::read_crate;

fn cycles_of_crate(root_file: &Path) -> Vec<String> {
    cycles(&imports(&read_crate(root_file)))
}

fn crate_roots() -> Vec<PathBuf> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut roots = vec![workspace.join("src/main.rs")];
    for entry in fs::read_dir(workspace).unwrap() {
        let library = entry.unwrap().path().join("src/lib.rs");
        if library.exists() {
            roots.push(library);
        }
    }
    roots
}

#[test]
fn no_crate_has_a_cycle_of_modules() {
    let roots = crate_roots();
    assert!(roots.len() > 1, "no library was found");
    let mut complaints = Vec::new();
    for root in roots {
        for cycle in cycles_of_crate(&root) {
            complaints.push(format!("in the crate of {}:\n{cycle}", root.display()));
        }
    }
    assert!(complaints.is_empty(), "these modules import each other\n{}", complaints.join("\n"));
}

fn cycles_of_source(source: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let root_file = folder.path().join("lib.rs");
    fs::write(&root_file, source).unwrap();
    cycles_of_crate(&root_file)
}

#[test]
fn a_cycle_is_named_with_the_imports_that_make_it() {
    let source = "
        mod a { mod inner { use crate::b::{B, deep::Deep}; } }
        mod b { use super::c::C; }
        mod c { fn f() { println!(\"{}\", crate::a::A); } }
        mod d { use crate::a::A; }
    ";
    let expected = "  crate::a::inner uses crate::b::B\n  crate::b uses crate::c::C\n  crate::c uses crate::a::A\n";
    assert_eq!(cycles_of_source(source), [expected]);
}

#[test]
fn every_kind_of_planted_cycle_is_found() {
    let sources = [
        // Between siblings below the top.
        "mod p { mod a { use super::b::B; } mod b { use crate::p::a::A; } }",
        // Through a re-export, under another name.
        "pub use a::A as Other; mod a { use crate::b::B; } mod b { use crate::Other; }",
        // Through an imported module.
        "mod p { mod a { use crate::{p::{self}}; type A = p::b::B; } mod b { use super::a::A; } }",
        // Between a parent's own code and its child.
        "mod p { struct P(a::A); mod a { use super::P; } }",
        "mod p { pub use a::A; struct P(A); mod a { use super::*; } }",
        // After literals that hold quotes and brackets, and after a lifetime.
        r##"mod a { fn f<'a>() { ('"', '}', '\'', "\"}", r#""}"#, crate::b::B) } } mod b { use crate::a::A; }"##,
        // After some test code.
        "mod a { #[cfg(test)] fn f() {} use crate::b::B; } mod b { use crate::a::A; }",
    ];
    for source in sources {
        assert_eq!(cycles_of_source(source).len(), 1, "{source}");
    }
}

#[test]
fn tests_comments_and_a_parents_re_exports_are_no_cycle() {
    let sources = [
        "mod a { use crate::b::B; } mod b { #[cfg(test)] mod tests { use crate::a::A; } }",
        "mod a { use crate::b::B; } mod b { /** [crate::a::A] */ const B: &str = \"crate::a::A\"; }",
        "mod p { pub(crate) use a::A; pub struct P; mod a { use super::P; } }",
        "mod p { struct P(a::A); mod a { pub(super) struct A; } }",
    ];
    for source in sources {
        assert_eq!(cycles_of_source(source), Vec::<String>::new(), "{source}");
    }
}
