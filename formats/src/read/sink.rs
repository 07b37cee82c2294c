//! Where finished boards go.

use coinperm_core::Board;

use crate::read::error::{Result, refusal};
use crate::read::fault::Fault;
use crate::read::limits::MAX_SIZE;
use crate::read::position::Position;

/// Counts boards and passes them to a visitor, unless they are too large for it.
pub struct Sink<'a> {
    max_size: usize,
    delivered: u64,
    visit: &'a mut dyn FnMut(Board) -> Result<()>,
}

impl<'a> Sink<'a> {
    pub fn new(max_size: usize, visit: &'a mut dyn FnMut(Board) -> Result<()>) -> Self {
        Self { max_size: max_size.min(MAX_SIZE), delivered: 0, visit }
    }

    /// How many boards have been delivered.
    pub fn delivered(&self) -> u64 {
        self.delivered
    }

    /// Takes the board that is written from `at` on.
    pub fn deliver(&mut self, board: Board, at: Position) -> Result<()> {
        if board.size() > self.max_size {
            return Err(refusal(at, Fault::AboveCallersLimit { size: board.size(), max_size: self.max_size }));
        }
        self.delivered += 1;
        (self.visit)(board)
    }
}
