//! Shorthand that the instruction sets share.

#![allow(unused_macros, unused_imports, reason = "some architectures have no instruction set here")]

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

/// Applies an intrinsic to arrays of four registers: `four!(add, a, b)` is `[add(a[0], b[0]), …, add(a[3], b[3])]`.
///
/// It is a macro because a closure passed to `map` may be left out of line, and so lose the target's features.
macro_rules! four {
    ($intrinsic:expr, $($value:expr),*) => {
        [$intrinsic($($value[0]),*), $intrinsic($($value[1]),*), $intrinsic($($value[2]),*), $intrinsic($($value[3]),*)]
    };
}

/// The same for two registers.
macro_rules! two {
    ($intrinsic:expr, $($value:expr),*) => { [$intrinsic($($value[0]),*), $intrinsic($($value[1]),*)] };
}

pub(super) use {four, intrinsics, two};
