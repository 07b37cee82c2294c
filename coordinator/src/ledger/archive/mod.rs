//! An *archive*: one run in one file, which is read as a ledger is. `proto/coinperm/archive/v1/archive.proto` has the
//! format.
//!
//! From the outside in, it is an `envelope` with a hash, a compressed `stream` of records, and the `entries` in those.
//! `reader` checks them all. What goes into an archive is chosen by the crate's `archiving` module.

mod entries;
mod envelope;
mod reader;
mod stream;
mod writer;

pub use envelope::{MOST_HEADER_BYTES, begins_as_archive};
pub use reader::{ArchiveContents, read_archive};
pub use stream::{archive_of_records, records_of_archive};
pub use writer::ArchiveWriter;
