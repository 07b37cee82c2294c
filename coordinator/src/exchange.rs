//! A worker's one call: results in, leases renewed, new leases out.
//!
//! A lease carries a *ticket*, a keyed hash of itself and its holder. So a result proves that its range was leased,
//! even after the lease has expired or the coordinator has restarted, and leases need never be stored.

use std::time::Duration;

use coinperm_core::{SHARD_NUMBERING, ShardRange};
use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Lease, LeaseResult, Worker};
use coinperm_proto::{KEEP_ALL, Malformed, PROTOCOL, check_name};
use hmac::{Hmac, KeyInit, Mac};
use prost::Message;
use sha2::Sha256;
use tracing::{debug, info, warn};

use crate::accounts::span_of;
use crate::ledger::{AuditState, StoredResult};
use crate::pace::{LEASE_BUDGET, fair_count, next_count, opening_count};
use crate::schedule::{Applicant, Purpose};
use crate::{Coordinator, Error};

const MAX_RESULTS_PER_CALL: usize = 16;
const MAX_LEASES_PER_PROCESS: usize = 16;
/// A worker cuts a lease short at about this many boards, which bounds every message and row.
const MAX_BOARDS_PER_RESULT: u64 = 50_000;
/// Under `--keep all`, walking every board again would take longer than the search.
const RECHECKS_UNDER_KEEP_ALL: usize = 16;
/// Other workers get this long to turn up, or come back, before a newcomer may audit itself.
const TIME_FOR_COMPANY: Duration = Duration::from_secs(4);

impl Coordinator {
    /// Answers a worker. Commit before sending the reply, even an error: shutting a worker out is a write.
    pub fn exchange(&mut self, request: &ExchangeRequest, now: Duration) -> Result<ExchangeResponse, Error> {
        let worker = self.admit(request)?;
        if self.roster.worker(worker.process).is_none() && !self.audience.is_private {
            info!(kernel = worker.kernel, threads = worker.threads, "worker {} joined", worker.id);
        }
        self.roster.hear(worker, now);
        let mut reply = ExchangeResponse::default();
        for result in &request.results {
            match self.receive(worker, result, now) {
                Err(refusal @ (Error::Malformed(_) | Error::UnknownRun { .. })) => {
                    warn!("refused a result from {}: {refusal}", worker.id);
                    reply.refusals.push(refusal.to_string());
                }
                outcome => outcome?,
            }
        }
        self.runs.iter_mut().filter(|run| self.audience.serves(run)).for_each(|run| run.watch_clock(now));

        // A lease that the worker does not list was finished, or given back, or never reached it.
        let leases = &mut self.roster.hear(worker, now).leases;
        let ended: Vec<_> = leases.extract_if(.., |(id, _)| request.leaving || !request.holding.contains(id)).collect();
        let held = leases.clone();
        self.release(ended);
        let is_needed = |id: u64| {
            let run = held.iter().find(|&&(held, _)| held == id).map(|&(_, index)| &self.runs[index]);
            run.is_some_and(|run| run.stored.is_open() && run.schedule.needs(id, &run.stored.accounts))
        };
        reply.recalled = request.holding.iter().copied().filter(|&id| !is_needed(id)).collect();

        if request.leaving {
            self.roster.dismiss(|other| other.process == worker.process);
        } else if request.wanted > 0 {
            self.roster.note_asking(&worker.id, now);
            self.end_probations()?;
            let wanted = MAX_LEASES_PER_PROCESS.saturating_sub(held.len()).min(request.wanted as usize);
            reply.leases = (0..wanted).map_while(|_| self.lease(worker, now)).collect();
        }
        reply.idle = !self.runs.iter().any(|run| self.audience.serves(run) && run.stored.has_work());
        Ok(reply)
    }

    fn admit<'a>(&self, request: &'a ExchangeRequest) -> Result<&'a Worker, Error> {
        let worker = Malformed::required("worker", request.worker.as_ref())?;
        let versions =
            [("protocol", worker.protocol, PROTOCOL), ("shard numbering", worker.shard_numbering, SHARD_NUMBERING)];
        if let Some((what, worker, coordinator)) = versions.into_iter().find(|(_, theirs, own)| theirs != own) {
            return Err(Error::Version { what, worker, coordinator });
        }
        check_name("worker id", &worker.id)?;
        check_name("kernel", &worker.kernel)?;
        if request.results.len() > MAX_RESULTS_PER_CALL || request.holding.len() > MAX_LEASES_PER_PROCESS {
            let rule = format!("it holds at most {MAX_RESULTS_PER_CALL} results and {MAX_LEASES_PER_PROCESS} leases");
            return Err(Malformed::new("request", rule).into());
        }
        self.check_standing(&worker.id)?;
        Ok(worker)
    }

    fn check_standing(&self, worker: &str) -> Result<(), Error> {
        let reason = self.shut_out.get(worker).cloned();
        reason.map_or(Ok(()), |reason| Err(Error::ShutOut { worker: worker.to_owned(), reason }))
    }

    fn keyed_hash(&self, fields: &[&[u8]]) -> Hmac<Sha256> {
        let hash = Hmac::new_from_slice(&self.secret).expect("HMAC takes a key of any length");
        fields
            .iter()
            .fold(hash, |hash, field| hash.chain_update((field.len() as u64).to_be_bytes()).chain_update(field))
    }

    fn ticket(&self, worker: &Worker, lease: &Lease) -> Hmac<Sha256> {
        let terms = Lease { ticket: Vec::new(), ..lease.clone() }.encode_to_vec();
        self.keyed_hash(&[b"ticket", worker.id.as_bytes(), &terms])
    }

    fn receive(&mut self, worker: &Worker, result: &LeaseResult, now: Duration) -> Result<(), Error> {
        let lease = Malformed::required("lease", result.lease.as_ref())?;
        let never_leased = || Malformed::new("lease", "this coordinator never gave it to this worker");
        self.ticket(worker, lease).verify_slice(&lease.ticket).map_err(|_| never_leased())?;
        let (index, leased) = (self.index_of(&lease.run)?, lease.shards()?);
        let run = &self.runs[index].stored;
        // A copy of a folder has the same key, and may have given the name to another run.
        if lease.definition.as_ref() != Some(&run.record.definition) {
            return Err(never_leased().into());
        }
        if !(if lease.audit { leased.count } else { 1 }..=leased.count).contains(&result.shards) {
            return Err(Malformed::new("result", "its shards are not those of its lease").into());
        }
        check_name("kernel", &result.kernel)?;
        let (range, findings) = (ShardRange { start: leased.start, count: result.shards }, result.findings()?);
        if !lease.audit && run.accounts.overlaps(&span_of(&range)) {
            debug!(run = run.name, %range, "dropped a result for shards that are done");
            return Ok(());
        }
        let is_sampled = lease.audit || (run.record.keep == KEEP_ALL && run.record.limits.stop_after.is_none());
        let rechecks = if is_sampled { RECHECKS_UNDER_KEEP_ALL } else { usize::MAX };
        if let Err(imbalance) = findings.check(&run.space, &range, lease.keep, rechecks) {
            self.shut_out(&worker.id, &format!("in its result for {range} of {}, {imbalance}", lease.run))?;
            return self.check_standing(&worker.id);
        }

        let lot = self.keyed_hash(&[b"lot", lease.run.as_bytes(), &range.start.to_bytes_be()]).finalize().into_bytes();
        let stored = StoredResult {
            range,
            keep: lease.keep,
            findings,
            worker: worker.id.clone(),
            kernel: result.kernel.clone(),
            lot: u32::from_be_bytes([lot[0], lot[1], lot[2], lot[3]]),
            audit: AuditState::Unaudited,
            auditor: String::new(),
            second_digest: Vec::new(),
        };
        let is_counted = if lease.audit {
            self.receive_audit(index, &stored, !lease.avoid_kernel.is_empty())?
        } else {
            self.count(index, stored)?;
            self.note_pace(index, worker, result, leased.count, now);
            true
        };
        let cpu_micros = &mut self.runs[index].stored.record.cpu_micros;
        *cpu_micros = cpu_micros.saturating_add(if is_counted { result.cpu_micros } else { 0 });
        Ok(())
    }

    fn note_pace(&mut self, index: usize, worker: &Worker, result: &LeaseResult, leased: u64, now: Duration) {
        let (run, process) = (&mut self.runs[index], self.roster.hear(worker, now));
        let time = Duration::from_micros(result.wall_micros.max(1));
        run.rate.add(result.shards, now);
        let next = process.next_count.entry(index).or_default();
        // A small lease that only filled a gap must not hold back the next one.
        *next = next_count(leased.max(*next / 8), result.shards, time);
        let boards = result.shards as f64 * run.stored.space.boards_per_shard() as f64;
        process.rate = Some((run.stored.name.clone(), boards / time.as_secs_f64()));
    }

    /// The runs take turns. Leases last about equally long, so they share the workers evenly.
    fn lease(&mut self, worker: &Worker, now: Duration) -> Option<Lease> {
        (0..self.runs.len()).find_map(|_| {
            self.turn = (self.turn + 1) % self.runs.len();
            let mut lease = self.lease_from(self.turn, worker, now)?;
            lease.ticket = self.ticket(worker, &lease).finalize().into_bytes().to_vec();
            Some(lease)
        })
    }

    fn lease_from(&mut self, index: usize, worker: &Worker, now: Duration) -> Option<Lease> {
        let run = Some(&mut self.runs[index]).filter(|run| self.audience.serves(run) && run.stored.is_open())?;
        let (workers, has_company) = (self.roster.live(), self.roster.has_other_asker(now));
        let process = self.roster.hear(worker, now);
        let is_alone = self.audience.is_private || (!has_company && now >= process.joined + TIME_FOR_COMPANY);
        let count = process.next_count.get(&index).copied().unwrap_or(opening_count(worker.threads));
        let count = fair_count(count, run.schedule.shards_ahead(), workers);
        let applicant = Applicant { id: &worker.id, process: worker.process, count, is_alone };
        let id = self.next_lease;
        let granted = run.schedule.lease(id, &applicant, now)?;
        self.next_lease += 1;
        process.leases.push((id, index));
        run.rate.begin(now);

        let record = &run.stored.record;
        let (definition, range) = (Some(record.definition.clone()), Some((&granted.range).into()));
        let mut lease = Lease { id, run: run.stored.name.clone(), definition, range, ..Lease::default() };
        if granted.purpose == Purpose::Audit {
            let audit = &run.schedule.audits[&granted.range.start];
            (lease.audit, lease.keep) = (true, audit.keep);
            lease.avoid_kernel = if audit.worker == worker.id { audit.kernel.clone() } else { String::new() };
        } else {
            let time_left = run.deadline.map_or(LEASE_BUDGET, |deadline| deadline.saturating_sub(now));
            let still_wanted = record.limits.stop_after.map_or(u64::MAX, |boards| boards - run.stored.kept());
            lease.keep = run.stored.accounts.room_at(&granted.range.start, record.keep);
            lease.budget_millis = Some(time_left.min(LEASE_BUDGET).as_millis() as u32 + 1);
            lease.enough_boards = Some(still_wanted.min(MAX_BOARDS_PER_RESULT));
        }
        Some(lease)
    }
}
