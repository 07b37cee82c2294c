//! What must hold after every batch of calls. It knows only what a reader of the ledger and the callers can see.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use coinperm_coordinator::internal::{Coordinator, Error, Ledger, Status, StopReason};
use coinperm_core::Numbering;
use coinperm_proto::internal::read_numbering;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult};
use rusqlite::{Connection, OptionalExtension};

use crate::accounts::Accounts;
use crate::history::{Event, History};
use crate::orders::{Order, Orders};
use crate::plan::Plan;
use crate::reference::small_range;

/// What is known of one run.
struct Watched<'a> {
    accounts: Accounts<'a>,
    orders: Option<Orders>,
    /// An order that has been sent and not acknowledged. It may or may not be in force.
    order_in_flight: Option<Order>,
    /// Whether the user has ever asked to delete it.
    may_have_been_deleted: bool,
    kept_before_the_batch: u64,
    /// That of its row in the ledger, at the last reading.
    checksum: Option<i64>,
}

impl<'a> Watched<'a> {
    fn new(accounts: Accounts<'a>) -> Self {
        Self {
            accounts,
            orders: None,
            order_in_flight: None,
            may_have_been_deleted: false,
            kept_before_the_batch: 0,
            checksum: None,
        }
    }

    fn orders_in_force(&self) -> Option<&Orders> {
        if self.order_in_flight.is_some() { None } else { self.orders.as_ref() }
    }

    fn is_being_deleted(&self) -> bool {
        matches!(self.order_in_flight, Some(Order::Delete))
    }

    /// Reads the run again. Only its deletion, or shutting a worker out, may take a result away.
    fn read(&mut self, ledger: &Ledger, shut_out: &BTreeSet<String>, history: &mut History) -> Result<()> {
        let was_open = self.accounts.is_open();
        let existed = self.accounts.exists();
        let gone = self.accounts.read(ledger, history)?;
        if existed && !self.accounts.exists() {
            ensure!(self.is_being_deleted(), "a stored run is lost");
            history.count(Event::RunDeleted);
            return Ok(());
        }
        for stored in gone {
            ensure!(shut_out.contains(&stored.worker), "a stored result is lost: {stored:?}");
            history.count(Event::RangeWithdrawn);
        }
        for stored in self.accounts.stored() {
            ensure!(!shut_out.contains(&stored.worker), "a shut-out worker's result still counts: {stored:?}");
        }
        if was_open
            && !self.accounts.is_open()
            && let Some(orders) = &mut self.orders
        {
            orders.stop();
        }
        Ok(())
    }
}

pub struct Checker<'a> {
    plan: &'a Plan,
    runs: Vec<Watched<'a>>,
    shut_out: BTreeSet<String>,
    /// Those of them that the latest batch shut out. Results may have come and gone within it.
    newly_shut_out: BTreeSet<String>,
    /// SQLite's count of changed rows at the last reading. While it stays the same, so does the ledger.
    rows_changed: Option<u64>,
}

/// The ledger.
impl<'a> Checker<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let runs = plan.runs.iter().map(|run| Watched::new(Accounts::new(run, plan.wrong_worker()))).collect();
        Self { plan, runs, shut_out: BTreeSet::new(), newly_shut_out: BTreeSet::new(), rows_changed: None }
    }

    pub fn accounts(&self, run: usize) -> &Accounts<'a> {
        &self.runs[run].accounts
    }

    pub fn shut_out(&self) -> &BTreeSet<String> {
        &self.shut_out
    }

    pub fn has_just_shut_out(&self) -> bool {
        !self.newly_shut_out.is_empty()
    }

    /// The coordinator's process has ended, and what it had not committed is gone.
    pub fn note_restart(&mut self) {
        self.rows_changed = None;
        for orders in self.runs.iter_mut().filter_map(|run| run.orders.as_mut()) {
            orders.stop();
        }
    }

    /// Checks every run, whether or not it seems to have changed.
    pub fn check_whole_ledger(&mut self, coordinator: &mut Coordinator, history: &mut History) -> Result<()> {
        self.rows_changed = None;
        self.check_ledger(coordinator, history)
    }

    /// Checks the ledger, if it has changed.
    pub fn check_ledger(&mut self, coordinator: &mut Coordinator, history: &mut History) -> Result<()> {
        self.newly_shut_out.clear();
        for run in &mut self.runs {
            run.kept_before_the_batch = run.accounts.kept();
        }
        let rows_changed = Some(coordinator.connection().total_changes());
        let rows_changed_before = std::mem::replace(&mut self.rows_changed, rows_changed);
        if rows_changed_before == rows_changed {
            return Ok(());
        }
        history.count(Event::LedgerChecked);
        self.read_shut_out(coordinator.connection(), history)?;

        // Reading is most of the simulation's time, so where the change is plainly to some runs, the others are spared.
        let changed_runs = self.runs_with_new_checksums(coordinator.connection())?;
        let reads_all = changed_runs.is_empty() || rows_changed_before.is_none() || self.has_just_shut_out();
        for (index, run) in self.runs.iter_mut().enumerate() {
            if reads_all || changed_runs.contains(&index) {
                let reading = run.read(coordinator.ledger(), &self.shut_out, history);
                reading.with_context(|| self.plan.runs[index].name.to_string())?;
            }
        }
        Ok(())
    }

    fn runs_with_new_checksums(&mut self, connection: &Connection) -> Result<Vec<usize>> {
        let mut statement = connection.prepare_cached("SELECT checksum FROM runs WHERE name = ?")?;
        let mut changed = Vec::new();
        for (index, run) in self.runs.iter_mut().enumerate() {
            let checksum = statement.query_row([self.plan.runs[index].name.as_str()], |row| row.get(0)).optional()?;
            if std::mem::replace(&mut run.checksum, checksum) != checksum {
                changed.push(index);
            }
        }
        Ok(changed)
    }

    /// A report names them too, but there may be no run left to report on.
    fn read_shut_out(&mut self, connection: &Connection, history: &mut History) -> Result<()> {
        let mut statement = connection.prepare_cached("SELECT worker FROM shut_out")?;
        let shut_out: BTreeSet<String> = statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
        ensure!(shut_out.is_superset(&self.shut_out), "a worker is no longer shut out");
        for worker in shut_out.difference(&self.shut_out) {
            ensure!(self.plan.wrong_worker().as_ref() == Some(worker), "the sound {worker} is shut out");
            history.count(Event::WorkerShutOut);
            self.newly_shut_out.insert(worker.clone());
        }
        self.shut_out = shut_out;
        Ok(())
    }
}

/// Replies to workers. The ledger has been read since their batch.
impl Checker<'_> {
    pub fn check_reply(
        &self,
        request: &ExchangeRequest,
        outcome: &Result<ExchangeResponse, Error>,
        history: &mut History,
    ) -> Result<()> {
        let caller = request.worker.as_ref().unwrap();
        let worker = &caller.id;
        let numbering = read_numbering(caller.newest_numbering)?;
        let reply = match outcome {
            Ok(reply) => reply,
            Err(Error::ShutOut { .. }) => {
                ensure!(
                    self.shut_out.contains(worker),
                    "{worker} was told that it is shut out, but that is not stored"
                );
                return Ok(());
            }
            Err(Error::OutdatedWorker { .. }) => {
                history.count(Event::WorkerOutdated);
                return self.check_turned_away(request, numbering).with_context(|| format!("{worker} was turned away"));
            }
            outcome => bail!("{worker} was refused: {outcome:?}"),
        };
        let was_shut_out = self.shut_out.contains(worker) && !self.newly_shut_out.contains(worker);
        ensure!(!was_shut_out, "{worker} is shut out, but was served");

        if reply.refusals.is_empty() {
            for result in &request.results {
                self.check_acknowledged(result, worker, history)?;
            }
        } else {
            let mut leases = request.results.iter().filter_map(|result| result.lease.as_ref());
            let is_for_a_deleted_run = leases.any(|lease| self.run_of(lease).may_have_been_deleted);
            ensure!(is_for_a_deleted_run, "a result of {worker} was refused: {:?}", reply.refusals);
        }
        for lease in &reply.leases {
            history.note(&lease.ticket);
            let space = self.plan.runs[self.plan.run_named(&lease.run)].case.space();
            ensure!(lease.is_in(space), "a lease does not name the space of its run");
            ensure!(space.numbering() <= numbering, "{worker} has a lease of a numbering that it does not know");
            if numbering < Numbering::NEWEST {
                history.count(Event::OlderWorkerServed);
            }
            let run = self.run_of(lease);
            let kept = if self.has_just_shut_out() { 0 } else { run.kept_before_the_batch };
            if let Some(orders) = run.orders_in_force() {
                orders.check_lease(lease, &run.accounts, kept)?;
            }
        }
        Ok(())
    }

    /// `numbering` is the newest that the caller knows.
    fn check_turned_away(&self, request: &ExchangeRequest, numbering: Numbering) -> Result<()> {
        ensure!(request.results.is_empty() && request.holding.is_empty(), "it had work in hand");
        let is_any_newer = self.plan.runs.iter().any(|run| run.case.space().numbering() > numbering);
        ensure!(is_any_newer, "it knows the numbering of every run");
        Ok(())
    }

    fn run_of(&self, lease: &Lease) -> &Watched<'_> {
        &self.runs[self.plan.run_named(&lease.run)]
    }

    /// A result is stored, unless some of its shards were done already.
    fn check_acknowledged(&self, result: &LeaseResult, worker: &str, history: &mut History) -> Result<()> {
        let lease = result.lease.as_ref().unwrap();
        let run = self.run_of(lease);
        // A lease asks for fewer boards where earlier shards have some. If those are gone, its result falls short.
        let may_have_lost_boards = run.may_have_been_deleted || !self.shut_out.is_empty();
        let may_fall_short = may_have_lost_boards && lease.keep < run.accounts.keep();
        if lease.audit || may_fall_short || self.has_just_shut_out() || run.is_being_deleted() {
            return Ok(());
        }
        let shards = small_range(&lease.interval()?.first(result.shards));
        let accounts = &run.accounts;
        ensure!(accounts.done_among(&shards) > 0, "an acknowledged result is lost: {shards:?} of {}", lease.run);
        let is_stored = accounts.stored().any(|stored| stored.shards == shards && stored.worker == worker);
        history.count(if is_stored { Event::ResultAcknowledged } else { Event::ResultDropped });
        Ok(())
    }
}

/// The user's orders.
impl Checker<'_> {
    pub fn orders(&self, run: usize) -> Option<&Orders> {
        self.runs[run].orders.as_ref()
    }

    pub fn note_order_sent(&mut self, run: usize, order: Order) {
        let run = &mut self.runs[run];
        run.order_in_flight = Some(order);
        run.may_have_been_deleted |= run.is_being_deleted();
    }

    pub fn note_order_acknowledged(&mut self, run: usize, order: Order, now: Duration) {
        let run = &mut self.runs[run];
        run.orders = Orders::after(run.orders, order, now);
        run.order_in_flight = None;
    }

    /// The coordinator has been up for another step.
    pub fn note_step_served(&mut self) {
        for run in self.runs.iter_mut().filter(|run| run.accounts.is_open()) {
            if let Some(orders) = &mut run.orders {
                orders.serve_a_step();
            }
        }
    }

    pub fn check_statuses(&self, now: Duration) -> Result<()> {
        for run in &self.runs {
            if let Some(orders) = run.orders_in_force() {
                ensure!(run.accounts.exists(), "a run that was acknowledged is lost");
                orders.check_status(&run.accounts, now)?;
            } else if run.may_have_been_deleted && run.order_in_flight.is_none() {
                ensure!(!run.accounts.exists(), "a run that was deleted is still there");
            }
        }
        Ok(())
    }

    /// The workers have been told that there is no work left.
    pub fn check_end(&self, history: &mut History) -> Result<()> {
        for report in self.runs.iter().filter_map(|run| run.accounts.report()) {
            history.count(match &report.status {
                Status::Complete { .. } => Event::RunComplete,
                Status::Stopped(StopReason::PartFinished) => Event::PartFinished,
                Status::Stopped(StopReason::EnoughBoards) => Event::EnoughBoards,
                Status::Stopped(StopReason::OutOfTime) => Event::OutOfTime,
                status => bail!("the workers were told to leave while a run is {status:?}"),
            });
        }
        Ok(())
    }
}
