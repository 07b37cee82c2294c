//! Vector instructions behind one trait. This module knows nothing of the game, and holds all the `unsafe` code.
//!
//! Each vector algorithm is written once, over [`Simd`]. To add an instruction set, implement that trait in a new
//! file here, declare that below, and list it in `instructions.rs`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod instructions;
mod macros;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod operations;

pub(crate) use instructions::{Instructions, VectorTask};
pub(crate) use operations::{BLOCK_BYTES, Block, LANES, LaneSet, Lanes, Simd};
