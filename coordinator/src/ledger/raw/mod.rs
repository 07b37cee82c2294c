//! SQLite's files, read without SQLite, for the two questions that it cannot answer: whose log this is, and what a
//! damaged file still holds. The layout is that of <https://www.sqlite.org/fileformat2.html>.
//!
//! Any byte may be wrong, so what does not fit is `None`, and no number in a file decides how much memory is taken.

mod file;
mod log;
mod page;

pub use file::{PageFile, Tree};
pub use log::{Frame, Log};
pub use page::Page;
