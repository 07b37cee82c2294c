//! The search that counts every cycle of every board. Nothing is pruned but by symmetry.
//!
//! Read `search/links.rs` first. Each link carries its length, so a cycle's length is known when it closes. That cycle
//! lies on every board below the node that closed it, and is counted once, with the weight of them all.
//!
//! - `scalar` is the whole search, one node at a time. With vector instructions, up to size 7, it hands to `vector`
//!   each node that has only a few undecided cells.
//! - `lanes` is the elimination of one cell in 64 nodes at once.
//! - `vector` takes those nodes through all their leaves, and adds up their cycles in `counters`.

mod counters;
mod lanes;
mod scalar;
mod vector;

pub(super) use scalar::SpectrumSearch;
pub(super) use vector::has_vector_search;
