//! The real binary, end to end. Every server binds to loopback, and every process is ended by the test that began it.
//!
//! The tests run side by side, on a machine that may be slow and busy. So a test waits only for a condition that stays
//! true once it is true, and interrupts only a run that cannot end first.

mod access;
mod archives;
mod boards;
mod cluster;
mod conditions;
mod damage;
mod dashboard;
mod deletion;
mod estimates;
mod exit_codes;
mod expected;
mod exports;
mod figures;
mod folder_owner;
mod folder_readers;
mod following;
mod hangups;
mod interruptions;
mod logs;
mod mazes;
mod merge;
mod migration;
mod numberings;
mod older_workers;
mod open_ended;
mod priority;
mod published;
mod random_boards;
mod referee;
mod released_items;
mod reports;
mod run_list;
mod salvage;
mod slow_readers;
mod slow_workers;
mod spectra;
mod stale_log;
mod state;
mod support;
mod system_limits;
mod tables;
mod tls;
mod usage;
mod witnesses;
mod workers;
mod wrong_results;
