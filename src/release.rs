//! Which build this is. Each result records it, so that after a bug is found, one can tell what to redo.

use coinperm_proto::internal::Release;

/// Such as `0.1.0+9e7a4f3`.
pub fn this_build() -> Release {
    env!("COINPERM_RELEASE").parse().expect("build.rs gives a version, and a commit in hexadecimal")
}
