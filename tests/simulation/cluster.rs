//! A coordinator, some machines and an unreliable network. Faults rage for a while, then stop, and the run must end.

use std::time::Duration;

use coinperm_coordinator::{Activity, Coordinator, Error};
use coinperm_core::{Kernel, ShardRange, Space};
use coinperm_proto::KEEP_ALL;
use coinperm_proto::v1::{ExchangeRequest, ExchangeResponse, Limits, RunReport, Steering, SubmitRequest};
use fastrand::Rng;

use crate::machine::{Flaw, Machine};
use crate::reference::{CASES, Case};

const NAME: &str = "run";
const STEP: Duration = Duration::from_millis(100);
/// What the slowest machine alone needs for the whole space.
const WORK: Duration = Duration::from_secs(40);
const STORM: Duration = Duration::from_secs(30);
/// After the storm: everything computed twice by one slow machine, and the delay that a dead worker may cause.
const DEADLINE: Duration = STORM.saturating_add(WORK).saturating_add(WORK).saturating_add(Duration::from_secs(30));

#[derive(Clone)]
enum Packet {
    Request(ExchangeRequest),
    Reply(ExchangeResponse),
}

/// A packet, with its arrival time, its machine and the number of its call.
type Flight = (Duration, usize, u64, Packet);

pub struct Cluster {
    random: Rng,
    case: &'static Case,
    space: Space,
    submission: SubmitRequest,
    /// How likely each fault is, from none at all up to a hurricane.
    violence: f64,
    now: Duration,
    calls: u64,
    machines: Vec<Machine>,
    network: Vec<Flight>,
    down_until: Duration,
}

impl Cluster {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let case = &CASES[random.usize(..CASES.len())];
        let keep = random.choice([0, 3, 9, KEEP_ALL]).unwrap();
        let audit = random.choice([None, Some(0.0), Some(0.3), Some(1.0), Some(1.0)]).unwrap();
        // Only a full double check is sure to catch a wrong worker. The first machine is always sound.
        let flaws =
            [Flaw::None, Flaw::None, Flaw::Hangs, if audit == Some(1.0) { Flaw::Undercounts } else { Flaw::None }];
        let odd_one = random.choice(flaws).unwrap();
        let flaws = &[Flaw::None, odd_one, Flaw::None, Flaw::None][..random.usize(1..=4)];
        Self::with(random, case, keep, audit, flaws)
    }

    pub fn with_double_count(seed: u64) -> Self {
        Self::with(Rng::with_seed(seed), &CASES[2], 0, Some(0.0), &[Flaw::CountsTwice; 2])
    }

    fn with(mut random: Rng, case: &'static Case, keep: u64, audit: Option<f64>, flaws: &[Flaw]) -> Self {
        let mut definition = case.definition.clone();
        definition.seed = random.u64(..);
        let limits = Some(Limits { audit, ..Limits::default() });
        let submission = SubmitRequest { name: NAME.to_owned(), definition: Some((&definition).into()), keep, limits };
        let (space, violence) = (Space::new(definition).unwrap(), random.f64());
        let (now, machines, network) = Default::default();
        let mut cluster =
            Self { random, case, space, submission, violence, now, calls: 0, machines, network, down_until: now };
        cluster.machines = flaws.iter().enumerate().map(|(id, &flaw)| cluster.boot(id, flaw)).collect();
        cluster
    }

    fn boot(&mut self, id: usize, flaw: Flaw) -> Machine {
        let slowest = WORK / u32::try_from(self.space.shard_count()).unwrap();
        Machine::new(id, self.random.u64(..), flaw, slowest.mul_f64(0.3 + 0.6 * self.random.f64()))
    }

    fn strikes(&mut self, chance: f64) -> bool {
        self.now < STORM && self.random.f64() < chance * self.violence
    }

    /// A time within this many seconds, and within the storm.
    fn later(&mut self, seconds: f64) -> Duration {
        STORM.min(self.now + Duration::from_secs_f64(seconds * self.random.f64()))
    }

    fn send(&mut self, machine: usize, call: u64, packet: Packet) {
        if self.strikes(0.15) {
            let arrival = self.later(20.0);
            self.network.push((arrival, machine, call, packet.clone()));
        }
        if !self.strikes(0.15) {
            let arrival = if self.strikes(0.2) { self.later(6.0) } else { self.now };
            self.network.push((arrival, machine, call, packet));
        }
    }

    pub fn run(mut self) -> Result<RunReport, String> {
        let mut coordinator = Coordinator::in_memory(self.random.u64(..)).unwrap();
        coordinator.submit(&self.submission, self.now).unwrap();
        coordinator.commit().unwrap();
        while self.now < DEADLINE {
            self.now += STEP;
            (0..self.machines.len()).for_each(|index| self.drive_machine(index));
            let now = self.now;
            let mut arrivals: Vec<_> = self.network.extract_if(.., |flight| flight.0 <= now).collect();
            self.random.shuffle(&mut arrivals);
            let mut replies = Vec::new();
            for (_, machine, call, packet) in arrivals {
                match packet {
                    Packet::Reply(reply) => self.machines[machine].hear(call, reply, now),
                    Packet::Request(_) if now < self.down_until => {}
                    Packet::Request(request) => match coordinator.exchange(&request, now) {
                        Ok(reply) if reply.refusals.is_empty() => replies.push((machine, call, reply)),
                        Err(Error::ShutOut { .. }) if self.machines[machine].flaw != Flaw::None => {}
                        outcome => return Err(format!("worker {machine} was refused: {outcome:?}")),
                    },
                }
            }
            self.drive_coordinator(&mut coordinator);

            // The coordinator can die before it commits, or after that but before it replies.
            let (dies_before, dies_after) = (self.strikes(0.01), self.strikes(0.01));
            if !dies_before {
                coordinator.commit().unwrap();
            }
            if dies_before || dies_after {
                coordinator = coordinator.restart().map_err(|error| error.to_string())?;
                self.down_until = self.later(4.0);
            } else if replies.iter().any(|(.., reply)| reply.idle) {
                return self.judge(&coordinator);
            } else {
                replies.into_iter().for_each(|(machine, call, reply)| self.send(machine, call, Packet::Reply(reply)));
            }
        }
        Err("the run did not end after the faults stopped".to_owned())
    }

    fn drive_machine(&mut self, index: usize) {
        self.calls += 1;
        let (is_killed, is_terminated) = (self.strikes(0.005), self.strikes(0.005));
        let machine = &mut self.machines[index];
        let request = if is_terminated {
            Some(machine.leave(&self.space))
        } else {
            machine.advance(&self.space, self.now, STEP, self.calls)
        };
        if let Some(request) = request {
            self.send(index, self.calls, Packet::Request(request));
        }
        if is_killed || is_terminated {
            self.machines[index] = self.boot(index, self.machines[index].flaw);
            // Any machine but the first may stay dead.
            let is_gone = index > 0 && self.strikes(0.2);
            self.machines[index].asleep_until = if is_gone { Duration::MAX } else { self.later(3.0) };
        } else if self.strikes(0.004) {
            self.machines[index].asleep_until = self.later(20.0);
        }
    }

    fn drive_coordinator(&mut self, coordinator: &mut Coordinator) {
        coordinator.tick(self.now).unwrap();
        if self.random.u8(..5) == 0
            && let Some(dispute) = coordinator.dispute().unwrap()
        {
            coordinator.settle(&dispute, &dispute.recompute()).unwrap();
        }
        if self.strikes(0.005) {
            coordinator.steer(NAME, Steering::Pause).unwrap();
        } else if self.strikes(0.003) {
            coordinator.submit(&self.submission, self.now).unwrap();
        } else if self.random.u8(..20) == 0 || self.now == STORM {
            coordinator.steer(NAME, Steering::Resume).unwrap();
        }
    }

    fn judge(&self, coordinator: &Coordinator) -> Result<RunReport, String> {
        let (view, quiet) = (coordinator.ledger().view(NAME).map_err(|error| error.to_string())?, Activity::default());
        let report = view.report(&quiet).map_err(|error| error.to_string())?;
        let demand = |holds: bool, fault: &str| if holds { Ok(()) } else { Err(format!("{fault}: {report:?}")) };
        demand(report.status == "complete" && report.covered == report.space, "the workers were sent home early")?;
        let is_exact = (&report.perfect, &report.histograms) == (&self.case.perfect, &self.case.histograms);
        demand(is_exact, "the totals differ from those of the naive reference")?;

        let mut counted = vec![0; self.space.shard_count().try_into().unwrap()];
        let mark = |range: coinperm_proto::v1::RangeReport| {
            counted[range.start.parse().unwrap()..range.end.parse::<usize>().unwrap()]
                .iter_mut()
                .for_each(|times| *times += 1);
            Ok::<_, Error>(())
        };
        view.ranges(&quiet, mark).unwrap();
        demand(counted.iter().all(|&times| times == 1), "a shard does not count exactly once")?;

        let whole = ShardRange { start: 0_u8.into(), count: counted.len() as u64 };
        let mut clean =
            self.space.boards(&whole.start, self.space.search(&whole, self.submission.keep, Kernel::SCALAR).kept);
        let mut are_same = true;
        let compare = |board| {
            are_same &= clean.next() == Some(board);
            Ok::<_, Error>(())
        };
        view.boards(u64::MAX, compare).map_err(|error| error.to_string())?;
        demand(are_same && clean.next().is_none(), "the kept boards differ from a clean run's")?;
        let is_flawed =
            |(id, machine): (usize, &Machine)| (machine.flaw == Flaw::Undercounts).then(|| format!("worker-{id}"));
        let flawed: Vec<_> = self.machines.iter().enumerate().filter_map(is_flawed).collect();
        demand(report.shut_out.iter().all(|worker| flawed.contains(worker)), "a sound worker was shut out")?;
        Ok(report)
    }
}
