//! The canonical form of a board: the least of its images, read row by row.
//!
//! It names a class to people. A search visits another image, which it can recognise sooner.

use std::cmp::Ordering;

use super::rule::Rule;
use super::symbol::{Symbol, Symbols};
use super::turn::Turn;

/// The least of the images of a board that have been compared.
pub(super) struct LeastImage {
    size: usize,
    /// The numbers of its symbols, row by row.
    cells: Vec<u8>,
    images_compared: u64,
    /// How many of those equal it.
    images_equal: u64,
}

impl LeastImage {
    /// Compares every image of the square board with these cells.
    pub fn of(cells: &[Symbol], rule: Rule) -> Self {
        let size = cells.len().isqrt();
        let numbers = cells.iter().map(|symbol| symbol.number()).collect();
        let mut least = Self { size, cells: numbers, images_compared: 0, images_equal: 0 };
        let mut doubled_rows = vec![0; 2 * cells.len()];
        for turn in Turn::all(rule, Symbols::ALL) {
            write_doubled_rows(cells, size, turn, &mut doubled_rows);
            for up in 0..size {
                for left in 0..size {
                    least.compare_shifted(&doubled_rows, up, left);
                }
            }
        }
        least
    }

    pub fn get(&self, row: usize, column: usize) -> Symbol {
        Symbol::ALL[usize::from(self.cells[row * self.size + column])]
    }

    /// The number of distinct images. Each occurs equally often among all the images.
    pub fn orbit(&self) -> u64 {
        self.images_compared / self.images_equal
    }

    #[inline]
    fn compare_shifted(&mut self, doubled_rows: &[u8], up: usize, left: usize) {
        let size = self.size;
        self.images_compared += 1;
        // Most images differ in their first cell.
        if doubled_rows[up * 2 * size + left] > self.cells[0] {
            return;
        }

        let shifted_row = |row: usize| &doubled_rows[row * 2 * size + left..][..size];
        let rows = (up..size).chain(0..up).map(shifted_row);
        match rows.clone().cmp(self.cells.chunks_exact(size)) {
            Ordering::Less => {
                self.cells = rows.flatten().copied().collect();
                self.images_equal = 1;
            }
            Ordering::Equal => self.images_equal += 1,
            Ordering::Greater => {}
        }
    }
}

/// Writes each row of the turned board twice over, so that any shift of it is one slice: `013013` holds `130`.
fn write_doubled_rows(cells: &[Symbol], size: usize, turn: Turn, doubled_rows: &mut [u8]) {
    let turned_numbers = Symbol::ALL.map(|symbol| turn.symbol(symbol).number());
    for (row, doubled_row) in doubled_rows.chunks_exact_mut(2 * size).enumerate() {
        for column in 0..size {
            let (source_row, source_column) = turn.source(row, column, size);
            let source = cells[source_row * size + source_column];
            let number = turned_numbers[usize::from(source.number())];
            doubled_row[column] = number;
            doubled_row[column + size] = number;
        }
    }
}
