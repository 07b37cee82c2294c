//! The list of instruction sets, and the choice among them at run time.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
use super::neon::Neon;
use super::operations::Simd;

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Instructions {
    /// No vectors at all.
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(Neon),
}

/// Work that can be done with any vector instructions. It is a trait because a closure cannot be generic.
pub(crate) trait VectorTask {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

impl Instructions {
    /// Every set that this CPU has, the fastest first. The last is always `Scalar`.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Neon::detect().map(Self::Neon),
            Some(Self::Scalar),
        ];
        detected.into_iter().flatten()
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(_) => "neon",
        }
    }

    /// Runs `task` with these instructions, or gives `None` if they have no vectors.
    pub fn run<Task: VectorTask>(self, task: Task) -> Option<Task::Output> {
        match self {
            Self::Scalar => None,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => Some(task.run(avx2)),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Self::Neon(neon) => Some(task.run(neon)),
        }
    }
}
