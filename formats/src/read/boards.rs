//! The reader's entry.

use std::io::Read;

use coinperm_core::Board;

use crate::read::document;
use crate::read::error::{ReadError, Stop};
use crate::read::sink::Sink;

/// Passes each board in `source` to `visit`, in order. Boards above `max_size` are refused.
///
/// The first error ends the reading, whether it comes from the input or from `visit`.
pub fn read_boards<Error: From<ReadError>>(
    mut source: impl Read,
    max_size: usize,
    mut visit: impl FnMut(Board) -> Result<(), Error>,
) -> Result<(), Error> {
    // The visitor's error is kept here, so that no stage needs to know its type.
    let mut visitor_outcome = Ok(());
    let mut visit_or_stop = |board| {
        visitor_outcome = visit(board);
        if visitor_outcome.is_ok() { Ok(()) } else { Err(Stop::Visitor) }
    };
    let mut sink = Sink::new(max_size, &mut visit_or_stop);
    match document::read(&mut source, &mut sink) {
        Err(Stop::Input(error)) => Err(Error::from(*error)),
        Err(Stop::Visitor) | Ok(()) => visitor_outcome,
    }
}
