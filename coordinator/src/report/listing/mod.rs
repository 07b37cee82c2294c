//! A run's boards or ranges, read a page at a time.
//!
//! Whoever takes such a list may pause for hours, as in `export | less`. A snapshot held for so long would keep SQLite
//! from ever emptying its log. So each page has a snapshot of its own, and the list is still that of one instant:
//!
//! - At that instant it notes its *extent*, which is the shards that are done. A later result lies outside those, and
//!   is passed over.
//! - A result within them is never changed, but it can be withdrawn. The list then does not add up to its extent, and
//!   ends in an error.

mod boards;
mod cursor;
mod extent;
mod ranges;

pub use boards::BoardListing;
pub use extent::Position;
pub use ranges::RangeListing;

use super::reader::RunReader;
use crate::error::Error;
use crate::ledger::Ledger;
use crate::state::live::LiveState;

/// A list that is being read. Between its pages it holds nothing of the ledger.
pub trait Listing: Sized + Send + 'static {
    type Item;

    /// The rest of a list of `reader`'s run. [`Position::first`] gives all of it.
    fn begin(reader: &RunReader, live: &LiveState, position: Position) -> Result<Self, Error>;

    /// The next items, or `None` after the last. A page may be empty.
    fn next_page(&mut self, ledger: &Ledger) -> Result<Option<Vec<Self::Item>>, Error>;
}
