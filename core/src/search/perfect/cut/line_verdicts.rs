//! The line tests of one cell, for all its digits at once.

use crate::search::shard::CurrentShard;
use crate::space::{BoardCode, LineField};

const TIES_SHIFT: usize = 4;

/// What the lines that a cell completes say of four of its digits. In each set, bit i is the i-th of those, and the
/// higher bits mean nothing.
pub(super) struct Verdict {
    pub refused: usize,
    pub tied: usize,
}

/// The verdicts of one line, by its code with the first of four digits: the refused digits, and above them the tied.
pub(super) struct LineTable {
    field: LineField,
    verdicts: Vec<u16>,
}

/// The tables of the lines that one cell completes, in the shard in hand. There are at most two.
#[derive(Default)]
pub(super) struct LineVerdicts(Vec<LineTable>);

impl LineVerdicts {
    /// Works them out for the cell at `height`. They depend on the rank of the shard's row 0.
    #[inline(always)]
    pub fn renew(&mut self, height: usize, shard: &CurrentShard) {
        let tests = shard.filter().tests_at(height);
        if self.0.is_empty() {
            self.0.extend(tests.iter().map(|test| LineTable { field: test.field(), verdicts: Vec::new() }));
        }
        let row_0_rank = shard.filter().row_0_rank();
        for (test, table) in tests.iter().zip(&mut self.0) {
            table.verdicts.clear();
            table.verdicts.resize(test.least_ranks().len(), 0);
            for (digit, &increment) in shard.increments(height).iter().take(4).enumerate() {
                let ranks_with_digit = &test.least_ranks()[table.field.of(increment)..];
                let refusal = 1 << digit;
                let tie = refusal << TIES_SHIFT;
                for (verdict, &rank) in table.verdicts.iter_mut().zip(ranks_with_digit) {
                    *verdict |= if rank < row_0_rank { refusal } else { 0 };
                    *verdict |= if rank == row_0_rank { tie } else { 0 };
                }
            }
        }
    }

    #[inline(always)]
    pub fn tables(&self) -> &[LineTable] {
        &self.0
    }
}

impl Verdict {
    /// That of `tables` on the node that has this code, and on those with the next three digits in its latest cell.
    #[inline(always)]
    pub fn below<const LINES: usize>(tables: [&LineTable; LINES], code: &BoardCode) -> Self {
        let mut verdict = 0;
        for table in tables {
            verdict |= usize::from(table.verdicts[table.field.of_stored(code)]);
        }
        Self { refused: verdict, tied: verdict >> TIES_SHIFT }
    }
}
