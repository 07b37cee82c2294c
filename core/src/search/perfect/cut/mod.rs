//! Perfect 5×5 boards, by meeting in the middle across the cut.
//!
//! Read `search/crossing.rs` first, for the words. No length is needed here. A filling that closes a cycle is of no
//! use, and any other is just a permutation, from its side's rows to its labels. Two fillings make a perfect board
//! exactly when their permutations compose to one cycle.
//!
//! ```text
//! for each filling of the outer cells that closes no cycle:                      (the scalar search)
//!     if too many paths cross: make the far side's next cell an outer one
//!     number the paths that cross                                                roots
//!     for each side: list its fillings that close no cycle                       fillings, nodes
//!     for each first filling, from the shorter list, and each second one:        pairs, batches
//!         if some row of the second leads where the first leads back from: skip
//!         otherwise, if the two compose to one cycle: count the board            one_cycle
//! ```
//!
//! In the census on `0123` the lists hold about 20 and 110 fillings, so each filling is made once and used many times.
//! A permutation is two or three vector blocks of 16 bytes, as in `perfect/blocks.rs`, so at most 48 paths may cross.
//!
//! The sides share no line, so each line test is made while a list is built (`line_verdicts`). A perfect pair in which
//! no line ties is a hit, and is only counted. The others are *named*, by their codes, and have their ties broken.
//!
//! # The example
//!
//! In the cut of `crossing.rs`, let the first filling be the far side's `←`. Its inverse gives, for each row of the
//! block, the label that leads to it:
//!
//! ```text
//! far ←          1  5  3  2  0  4
//! its inverse    4  0  3  2  5  1
//! block ↓        2  3  4  0  5  1
//! block →        1  5  0  3  4  2
//! ```
//!
//! `↓` equals the inverse at rows 4 and 5, so each of those closes a *short cycle*, and the pair is *sifted* out. One
//! comparison does that for four rows of 16 pairs, and about three pairs in five end there. `→` equals it nowhere, so
//! that pair is composed, by a shuffle. The result is the one cycle 0, 5, 4, 1, 2, 3:
//!
//! ```text
//! composed       5  2  3  0  1  4
//! ```

mod batches;
mod fillings;
mod line_verdicts;
mod nodes;
mod one_cycle;
mod pairs;
mod roots;
mod search;

pub(super) use search::CutSearch;

const SIZE: usize = 5;
const POINTS_PER_CELL: usize = SIZE * SIZE;
const BLOCKS_PER_CELL: usize = 2;
