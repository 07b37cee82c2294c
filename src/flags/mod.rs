//! The flags that several commands share, and what turns them into values.

pub mod boards;
pub mod compute;
pub mod condition;
pub mod duration;
pub mod figure;
pub mod format;
pub mod listen;
pub mod number;
pub mod remote;
pub mod run;
pub mod source;
pub mod start;
