//! Takes the vectors of a table a few at a time.
//!
//! The paths of a *group* of neighbouring vectors are all held in registers. Their chains of instructions then overlap,
//! and share the cost of each loop.

use crate::simd::Simd;

/// Work on one group. It is a trait because a closure cannot be generic.
pub(super) trait GroupTask {
    /// The most vectors that it can hold.
    const MAX_GROUP: usize;

    fn run<const GROUP: usize>(&mut self, first_vector: usize);
}

/// Runs `task` on all the vectors.
#[inline(always)]
pub(super) fn in_groups<S: Simd, Task: GroupTask>(simd: S, vectors: usize, task: &mut Task) {
    let mut first_vector = 0;
    while first_vector < vectors {
        let group = next_group(vectors - first_vector, Task::MAX_GROUP);
        // Each size is compiled apart, so that its vectors can be registers.
        macro_rules! for_sizes {
            ($($size:literal)*) => {
                match group {
                    $($size if const { $size <= Task::MAX_GROUP } => {
                        simd.enable(#[inline(always)] || task.run::<$size>(first_vector));
                    })*
                    _ => unreachable!("no group is larger"),
                }
            };
        }
        for_sizes!(1 2 3 4 5 6 7 8);
        first_vector += group;
    }
}

#[inline(always)]
fn next_group(vectors_left: usize, max_group: usize) -> usize {
    if vectors_left <= max_group {
        vectors_left
    } else {
        // Two halves are better than a full group and a small one.
        max_group.min(vectors_left / 2)
    }
}
