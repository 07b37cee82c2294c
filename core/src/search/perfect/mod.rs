//! The search for perfect boards. A cycle that closes before the last cell rules out every board below that node.
//!
//! Read `search/links.rs` first, for the words and the example. Then:
//!
//! - `scalar` is the whole search, one node at a time. With vector instructions, at sizes 3, 5 and 7, it hands to
//!   `vector` each node that has only a few undecided cells, since nearly all the work lies below those.
//! - `blocks` is the elimination of one cell by byte shuffles, with the bytes of the example drawn out.
//! - `batch` holds many nodes and does that to all of them, and `slots` lists the ones that are not ruled out.
//! - `vector` moves nodes down through the batches, one for each number of undecided cells.

mod batch;
mod blocks;
#[cfg(test)]
mod example;
mod scalar;
mod slots;
mod vector;

pub(super) use scalar::PerfectSearch;
pub(super) use vector::has_vector_search;
