//! Failures of the disk, as SQLite itself reports them to the real ledger.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use rusqlite::Connection;

use crate::chance::Chance;
use crate::history::Event;

// The chance of each fault at its worst, for each batch. A batch that does little may escape it.
const STATEMENT_FAILS: f64 = 0.06;
const COMMIT_FAILS: f64 = 0.04;
/// It then stays full until that has stopped the coordinator.
const FILLS_UP: f64 = 0.005;

/// A batch seldom runs more of SQLite's instructions than two to this power.
const MOST_INSTRUCTIONS_LOG: f64 = 9.0;
const UNLIMITED_PAGES: u32 = 1 << 30;

#[derive(Default)]
pub struct Disk {
    is_full: bool,
    /// The fault that is waiting for this batch to meet it.
    prepared: Option<Event>,
    has_struck: Arc<AtomicBool>,
}

impl Disk {
    pub fn before_batch(&mut self, connection: &mut Connection, chance: &mut Chance) -> Result<()> {
        if self.is_full && chance.have_faults_ended() {
            self.free_space(connection)?;
        } else if !self.is_full && chance.happens(FILLS_UP) {
            // SQLite raises this to the pages that it has already.
            connection.pragma_update(None, "max_page_count", 1)?;
            self.is_full = true;
        }

        if chance.happens(STATEMENT_FAILS) {
            let instruction = (MOST_INSTRUCTIONS_LOG * chance.random().f64()).exp2();
            self.fail_at_instruction(connection, instruction as u32)?;
        } else if chance.happens(COMMIT_FAILS) {
            self.fail_at_commit(connection)?;
        }
        Ok(())
    }

    pub fn free_space(&mut self, connection: &mut Connection) -> Result<()> {
        connection.pragma_update(None, "max_page_count", UNLIMITED_PAGES)?;
        self.is_full = false;
        Ok(())
    }

    /// Whichever statement is running then fails: a read, a write, or a commit that may have taken effect.
    fn fail_at_instruction(&mut self, connection: &mut Connection, instruction: u32) -> Result<()> {
        let has_struck = Arc::clone(&self.has_struck);
        let mut instructions_run = 0;
        let should_fail = move || {
            instructions_run += 1;
            has_struck.fetch_or(instructions_run == instruction, Relaxed);
            instructions_run == instruction
        };
        connection.progress_handler(1, Some(should_fail))?;
        self.prepared = Some(Event::StatementFailed);
        Ok(())
    }

    /// The whole batch is lost, as in a crash just before its commit.
    fn fail_at_commit(&mut self, connection: &mut Connection) -> Result<()> {
        let has_struck = Arc::clone(&self.has_struck);
        let should_fail = move || {
            has_struck.store(true, Relaxed);
            true
        };
        connection.commit_hook(Some(should_fail))?;
        self.prepared = Some(Event::CommitFailed);
        Ok(())
    }

    /// Gives the fault that would explain a failure of the batch.
    pub fn after_batch(&mut self, connection: &mut Connection) -> Result<Option<Event>> {
        if let Some(fault) = self.prepared.take() {
            connection.progress_handler(0, None::<fn() -> bool>)?;
            connection.commit_hook(None::<fn() -> bool>)?;
            if self.has_struck.swap(false, Relaxed) {
                return Ok(Some(fault));
            }
        }
        Ok(if self.is_full { Some(Event::DiskFull) } else { None })
    }
}
