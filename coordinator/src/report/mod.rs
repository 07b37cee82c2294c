//! What a reader can learn of a run. It reads a snapshot of the ledger, so no worker ever waits for it.

mod eta;
mod message;
mod model;
mod range_draw;
mod reader;
mod verify;
mod workers;

pub use eta::EtaLimit;
pub use model::{CodeUsed, Estimate, Histograms, RangeReport, RangeState, Report, Shares, Status, StopReason, Subject};
pub use reader::{RunReader, all_reports};
pub use verify::{Accounts, AuditRecord, PlannedRange, RangeCheck, Recompute, check_accounts, check_range, plan_range};
pub use workers::{WorkerReport, worker_reports};
