//! The reader's entry, which joins its stages.

use std::io::Read;

use coinperm_core::{Board, notebook};

use super::error::{ReadError, Stop};
use super::limits::MAX_SIZE;
use super::line;
use super::sink::Sink;
use super::text::Characters;
use super::token::Tokens;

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
    let mut sink = Sink { max_size: max_size.min(MAX_SIZE), count: 0, visit: &mut visit_or_stop };
    match read_into(&mut source, &mut sink) {
        Err(Stop::Input(error)) => Err(Error::from(*error)),
        Err(Stop::Visitor) | Ok(()) => visitor_outcome,
    }
}

fn read_into(source: &mut dyn Read, sink: &mut Sink) -> Result<(), Stop> {
    let mut tokens = Tokens::new(Characters::new(source)?);
    match line::read_all(&mut tokens, sink)? {
        Some(title) if sink.count == 0 => {
            let names = notebook::names().collect::<Vec<_>>().join(", ");
            Err(title.error(format!("there is text but no board; write one like 013/320/003, or name one of {names}")))
        }
        _ => Ok(()),
    }
}
