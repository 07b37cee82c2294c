//! The user's choice of instructions.

use std::fmt;
use std::str::FromStr;

use crate::simd::Instructions;

/// The instructions that a search uses: a set of vector instructions, or none. Every kernel finds the same.
///
/// Holding a value proves that this CPU has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

/// Text that names no kernel which this CPU can run.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU runs the kernels {}; give one of those, or auto", available_names())]
pub struct UnavailableKernel;

fn available_names() -> String {
    let names: Vec<&str> = Kernel::available().map(Kernel::name).collect();
    names.join(" and ")
}

impl Kernel {
    /// The portable kernel.
    pub const SCALAR: Self = Self(Instructions::Scalar);

    /// The fastest kernel on this CPU.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::SCALAR)
    }

    /// Every kernel that this CPU runs, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Instructions::available().map(Self)
    }

    /// The fastest kernel that does not have this name, or the portable one if it is the only one.
    #[doc(hidden)]
    pub fn other_than(name: &str) -> Self {
        Self::available().find(|kernel| kernel.name() != name).unwrap_or(Self::SCALAR)
    }

    /// `scalar`, `avx2` or `neon`.
    pub fn name(self) -> &'static str {
        self.0.name()
    }

    pub(super) fn instructions(self) -> Instructions {
        self.0
    }
}

impl FromStr for Kernel {
    type Err = UnavailableKernel;

    /// Reads a kernel's name, or `auto` for the fastest.
    fn from_str(text: &str) -> Result<Self, UnavailableKernel> {
        if text == "auto" {
            return Ok(Self::best());
        }
        Self::available().find(|kernel| kernel.name() == text).ok_or(UnavailableKernel)
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}
