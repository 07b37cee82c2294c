//! Values for the tests of this crate.

use std::ops::Range;
use std::time::Duration;

use coinperm_core::{Definition, Kernel, ShardInterval, Space};

use super::provenance::Code;
use super::result::Computation;
use super::source::{Author, Source, host_in_id, name_of};

/// All 3×3 boards on four symbols. Its 256 shards hold 10,944 perfect boards.
pub fn small_space() -> Space {
    Space::new(Definition::builder(3).symmetry(false).build().unwrap()).unwrap()
}

/// A worker on the fastest kernel. `a.0` and `a.1` share a host.
pub fn author(id: &str) -> Author {
    let worker = id.parse().unwrap();
    let host = host_in_id(&worker);
    Author { worker, host, code: Code { release: None, kernel: name_of(Kernel::best()) }, date: None }
}

/// What that worker rightly finds.
pub fn searched(space: &Space, shards: Range<u64>, keep: u64, id: &str) -> Computation {
    let shards = ShardInterval::new(shards.start, shards.end);
    let findings = space.search_shards(&shards, keep, Kernel::best()).unwrap();
    Computation { shards, keep, findings, source: Source::Author(author(id)), cpu_time: Duration::ZERO }
}
