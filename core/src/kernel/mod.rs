//! The vector kernels, and the choice among them at run time.
//!
//! Each algorithm (`perfect`, `spectrum`) is written once, over the `Simd` trait. An instruction set only
//! implements that trait.

/// Defines methods of `Simd` whose bodies are intrinsics on values alone.
macro_rules! intrinsics {
    ($(fn $name:ident($($argument:ident: $kind:ty),*) -> $output:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($argument: $kind),*) -> $output {
            // SAFETY: `self` proves that the CPU has the instructions. No body takes a pointer, and each `transmute`
            // is between plain integers of one size.
            unsafe { $body }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
mod blocks;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod perfect;
mod simd;
mod spectrum;

use std::fmt;
use std::str::FromStr;

use self::perfect::PerfectFinisher;
use self::simd::Simd;
use self::spectrum::SpectrumFinisher;
use crate::lines::Trail;
use crate::search::links::{Links, stride};
use crate::search::recorder::{Closed, Recorder};
use crate::{Mode, Rule, Space};

/// Past this size a cell has so many points that splicing them one by one is faster.
const MAX_VECTOR_SIZE: usize = 7;

/// The instructions that a search uses. Holding a value proves that this CPU has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Backend);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Backend {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(neon::Neon),
}

/// Text that names no kernel which this CPU can run.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU runs the kernels {}; give one of those, or auto", Kernel::available().map(Kernel::name).collect::<Vec<_>>().join(" and "))]
pub struct UnavailableKernel;

impl Kernel {
    /// The portable kernel.
    pub const SCALAR: Self = Self(Backend::Scalar);

    /// The fastest kernel on this CPU.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self(Backend::Avx2(avx2));
        }
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        if let Some(neon) = neon::Neon::detect() {
            return Self(Backend::Neon(neon));
        }
        Self::SCALAR
    }

    /// Every kernel that this CPU runs, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Some(Self::best()).filter(|&best| best != Self::SCALAR).into_iter().chain([Self::SCALAR])
    }

    /// The fastest kernel that does not have this name, or the portable one if it is the only one.
    pub fn other_than(name: &str) -> Self {
        Self::available().find(|kernel| kernel.name() != name).unwrap_or(Self::SCALAR)
    }

    /// `scalar`, `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Backend::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(_) => "avx2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Backend::Neon(_) => "neon",
        }
    }

    pub(crate) fn finisher(self, space: &Space) -> Option<Box<dyn Finisher>> {
        match self.0 {
            Backend::Scalar => None,
            #[cfg(target_arch = "x86_64")]
            Backend::Avx2(avx2) => finisher(avx2, space),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Backend::Neon(neon) => finisher(neon, space),
        }
    }
}

fn finisher<S: Simd>(simd: S, space: &Space) -> Option<Box<dyn Finisher>> {
    let definition = space.definition();
    let size = definition.size;
    if definition.rule == Rule::Simultaneous || space.suffix_cells() == 0 || size > MAX_VECTOR_SIZE {
        return None;
    }
    match (definition.mode, size, stride(size) / 16) {
        (Mode::Spectrum, ..) => Some(Box::new(SpectrumFinisher::new(simd, space))),
        (Mode::Perfect, 3, 1) => Some(Box::new(PerfectFinisher::<S, 1>::new(simd, space))),
        (Mode::Perfect, 5, 2) => Some(Box::new(PerfectFinisher::<S, 2>::new(simd, space))),
        (Mode::Perfect, 7, 4) => Some(Box::new(PerfectFinisher::<S, 4>::new(simd, space))),
        (Mode::Perfect, ..) => None,
    }
}

impl FromStr for Kernel {
    type Err = UnavailableKernel;

    /// Reads a kernel's name, or `auto` for the fastest.
    fn from_str(text: &str) -> Result<Self, UnavailableKernel> {
        Self::available().find(|kernel| text == "auto" || text == kernel.name()).ok_or(UnavailableKernel)
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// Searches the last cells below many nodes at a time.
pub(crate) trait Finisher {
    /// How many cells are undecided in the nodes that it takes.
    fn cells(&self) -> usize;

    /// Takes a node, and perhaps searches it only later. In spectrum mode, gives the weight of the boards below it.
    fn push(&mut self, links: &Links, trail: Trail, closed: Closed, recorder: &mut Recorder) -> u64;

    /// Searches every node taken. A shard's hits are complete only after this.
    fn flush(&mut self, recorder: &mut Recorder);

    /// Passes on any histograms that it holds.
    fn hand_in(&mut self, _recorder: &mut Recorder) {}
}
