//! The labels that one cell of the far side joins to rows.

use crate::search::links::Links;
use crate::search::room::first_of;

/// A link out of the block that still crosses the cut.
#[derive(Clone, Copy, Default)]
pub(super) struct Label {
    /// What stands for it in the lanes.
    pub word: u16,
    pub exit: u16,
}

/// A label whose link leads back into the block. It is the same in every lane.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Pivot {
    pub label_word: u16,
    /// The half steps of that link.
    pub length: u16,
    /// The row by which it enters.
    pub row: u16,
}

/// A table's labels, sorted into those that the latest cell has made pivots, and the others. Both keep their order.
#[derive(Default)]
pub(super) struct Pivots {
    /// Stale items follow those that are counted.
    pivots: Vec<Pivot>,
    other_labels: Vec<Label>,
    pivot_count: usize,
    other_count: usize,
}

impl Pivots {
    /// Sorts `labels`. The block has the points below `block_points`, and `row_by_entry` has a place for every point.
    #[inline(never)]
    pub fn find(&mut self, labels: &[Label], links: &Links, block_points: usize, row_by_entry: &[u16]) {
        let pivots = first_of(&mut self.pivots, labels.len());
        let other_labels = first_of(&mut self.other_labels, labels.len());
        let next = links.next();
        let lengths = &links.lengths()[..next.len()];
        let mut pivot_count = 0;
        for (index, &label) in labels.iter().enumerate() {
            let exit = usize::from(label.exit);
            let entry = usize::from(next[exit]);
            // It is written to both lists, and counted in one. A branch would be mispredicted.
            pivots[pivot_count] = Pivot { label_word: label.word, length: lengths[exit], row: row_by_entry[entry] };
            other_labels[index - pivot_count] = label;
            pivot_count += usize::from(entry < block_points);
        }
        self.pivot_count = pivot_count;
        self.other_count = labels.len() - pivot_count;
    }

    #[inline(always)]
    pub fn all(&self) -> &[Pivot] {
        &self.pivots[..self.pivot_count]
    }

    #[inline(always)]
    pub fn other_labels(&self) -> &[Label] {
        &self.other_labels[..self.other_count]
    }
}
