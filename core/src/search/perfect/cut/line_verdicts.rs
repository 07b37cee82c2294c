//! The line tests of one cell, for all its digits at once.

use crate::search::shard::CurrentShard;
use crate::space::{BoardCode, LineField};

/// Five symbols make 3,125 codes, and a space on more is not reduced.
const MAX_LINE_CODES: usize = 4096;

/// What some lines say of the four nodes of a quad: the set of those that they refuse, and above it the set of those
/// in which one ties.
pub(super) type Verdict = u8;

pub(super) const TIES_SHIFT: usize = 4;

/// The verdicts of one line.
pub(super) struct LineTable {
    field: LineField,
    /// By its code in the first node of a quad.
    verdicts: Box<[Verdict; MAX_LINE_CODES]>,
}

impl LineTable {
    /// Adds its verdict on each of the quads that have these codes.
    #[inline(always)]
    pub fn judge(&self, codes: &[BoardCode], verdicts: &mut [Verdict]) {
        let field = self.field;
        let table = &*self.verdicts;
        for (verdict, code) in verdicts.iter_mut().zip(codes) {
            // The remainder changes nothing, and saves a bounds check.
            *verdict |= table[field.of_stored(code) % MAX_LINE_CODES];
        }
    }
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
            self.0.extend(tests.iter().map(|test| LineTable { field: test.field(), verdicts: Box::new([0; _]) }));
        }
        let row_0_rank = shard.filter().row_0_rank();
        for (test, table) in tests.iter().zip(&mut self.0) {
            table.verdicts[..test.least_ranks().len()].fill(0);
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
