//! What the tests share.

pub mod fake_worker;
pub mod files;
pub mod fixtures;
pub mod port;
pub mod process;
pub mod relay;
pub mod report;
pub mod sandbox;
pub mod wait;
