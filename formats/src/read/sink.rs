//! Where finished boards go.

use coinperm_core::Board;

use super::error::Result;
use super::text::Position;

pub struct Sink<'a> {
    pub max_size: usize,
    pub count: u64,
    pub visit: &'a mut dyn FnMut(Board) -> Result<()>,
}

impl Sink<'_> {
    pub fn deliver(&mut self, board: Board, at: Position) -> Result<()> {
        let (size, max) = (board.size(), self.max_size);
        if size > max {
            return Err(at.error(format!("the board is {size}×{size}, but the limit here is {max}×{max}")));
        }
        self.count += 1;
        (self.visit)(board)
    }
}
