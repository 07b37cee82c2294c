//! A coordinator, some machines and an unreliable network. Faults occur for a while, then stop, and the run must end.

use std::time::Duration;

use coinperm_coordinator::internal::{Coordinator, Error, Keep, Limits, Report, Steering, Submission};
use coinperm_core::Space;
use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse};
use fastrand::Rng;

use crate::machine::{Flaw, Machine};
use crate::reference::{CASES, Case};
use crate::verdict::judge;

const RUN_NAME: &str = "run";
const STEP: Duration = Duration::from_millis(100);
/// What the slowest machine alone needs for the whole space.
const WORK_SECONDS: u64 = 40;
const FAULTS_END: Duration = Duration::from_secs(30);
/// The longest delay that a dead worker may cause.
const DEAD_WORKER_SECONDS: u64 = 30;
/// After the faults there is time for one slow machine to compute everything twice.
const DEADLINE: Duration = FAULTS_END.saturating_add(Duration::from_secs(2 * WORK_SECONDS + DEAD_WORKER_SECONDS));

// The chance of each fault at its worst: for each packet, or at each step.
const PACKET_IS_REPEATED: f64 = 0.15;
const PACKET_IS_LOST: f64 = 0.15;
const PACKET_IS_LATE: f64 = 0.2;
const WORKER_IS_KILLED: f64 = 0.005;
const WORKER_IS_TERMINATED: f64 = 0.005;
const DEAD_WORKER_STAYS_DEAD: f64 = 0.2;
const WORKER_FREEZES: f64 = 0.004;
const COORDINATOR_DIES: f64 = 0.01;
const RUN_IS_PAUSED: f64 = 0.005;
const RUN_IS_SUBMITTED_AGAIN: f64 = 0.003;

#[derive(Clone)]
enum Payload {
    Request(ExchangeRequest),
    Reply(ExchangeResponse),
}

#[derive(Clone)]
struct Packet {
    machine: usize,
    call: u64,
    payload: Payload,
}

pub struct Cluster {
    random: Rng,
    case: &'static Case,
    submission: Submission,
    /// From 0 to 1. Every fault's chance is multiplied by it.
    severity: f64,
    now: Duration,
    calls_made: u64,
    machines: Vec<Machine>,
    /// Each packet, with the time at which it arrives.
    network: Vec<(Duration, Packet)>,
    coordinator_down_until: Duration,
}

impl Cluster {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let case = &CASES[random.usize(..CASES.len())];
        let keep = random.choice([Keep::new(0), Keep::new(3), Keep::new(9), Keep::ALL]).unwrap();
        let audit_share = random.choice([None, Some(0.0), Some(0.3), Some(1.0), Some(1.0)]).unwrap();
        // Only a full double check is sure to catch a wrong worker.
        let worst_flaw = if audit_share == Some(1.0) { Flaw::Undercounts } else { Flaw::None };
        let second_flaw = random.choice([Flaw::None, Flaw::None, Flaw::Hangs, worst_flaw]).unwrap();
        let flaws = [Flaw::None, second_flaw, Flaw::None, Flaw::None];
        let machine_count = random.usize(1..=flaws.len());
        Self::with(random, case, keep, audit_share, &flaws[..machine_count])
    }

    pub fn with_double_count(seed: u64) -> Self {
        Self::with(Rng::with_seed(seed), &CASES[2], Keep::new(0), Some(0.0), &[Flaw::CountsTwice; 2])
    }

    fn with(mut random: Rng, case: &'static Case, keep: Keep, audit_share: Option<f64>, flaws: &[Flaw]) -> Self {
        let mut definition = case.definition.clone();
        definition.seed = random.u64(..);
        let space = Space::new(definition).unwrap();
        let limits = Limits { audit_share, ..Limits::default() };
        let submission = Submission::new(RUN_NAME.parse().unwrap(), space, keep, limits).unwrap();
        let severity = random.f64();
        let mut cluster = Self {
            random,
            case,
            submission,
            severity,
            now: Duration::ZERO,
            calls_made: 0,
            machines: Vec::new(),
            network: Vec::new(),
            coordinator_down_until: Duration::ZERO,
        };
        for (index, &flaw) in flaws.iter().enumerate() {
            let machine = cluster.boot(index, flaw);
            cluster.machines.push(machine);
        }
        cluster
    }

    fn boot(&mut self, index: usize, flaw: Flaw) -> Machine {
        let shard_count = u32::try_from(self.submission.space().shard_count()).unwrap();
        let slowest_time_per_shard = Duration::from_secs(WORK_SECONDS) / shard_count;
        let process = self.random.u64(..);
        let share_of_slowest = 0.3 + 0.6 * self.random.f64();
        Machine::new(index, process, flaw, slowest_time_per_shard.mul_f64(share_of_slowest))
    }

    /// Whether a fault with this chance occurs.
    fn happens(&mut self, chance: f64) -> bool {
        self.now < FAULTS_END && self.random.f64() < chance * self.severity
    }

    /// A random time within this many seconds, and no later than the end of the faults.
    fn time_within(&mut self, seconds: f64) -> Duration {
        let delay = Duration::from_secs_f64(seconds * self.random.f64());
        FAULTS_END.min(self.now + delay)
    }

    fn send(&mut self, packet: Packet) {
        if self.happens(PACKET_IS_REPEATED) {
            let arrival = self.time_within(20.0);
            self.network.push((arrival, packet.clone()));
        }
        if self.happens(PACKET_IS_LOST) {
            return;
        }
        let arrival = if self.happens(PACKET_IS_LATE) { self.time_within(6.0) } else { self.now };
        self.network.push((arrival, packet));
    }

    /// Gives the final report, or what went wrong.
    pub fn run(mut self) -> Result<Report, String> {
        let mut coordinator = Coordinator::in_memory(self.random.u64(..)).unwrap();
        coordinator.submit(&self.submission, self.now).unwrap();
        coordinator.commit().unwrap();
        while self.now < DEADLINE {
            self.now += STEP;
            for index in 0..self.machines.len() {
                self.drive_machine(index);
            }
            let replies = self.deliver_packets(&mut coordinator)?;
            self.drive_coordinator(&mut coordinator);

            let dies_before_it_commits = self.happens(COORDINATOR_DIES);
            let dies_before_it_replies = self.happens(COORDINATOR_DIES);
            if !dies_before_it_commits {
                coordinator.commit().unwrap();
            }
            if dies_before_it_commits || dies_before_it_replies {
                coordinator = coordinator.restart().map_err(|error| error.to_string())?;
                self.coordinator_down_until = self.time_within(4.0);
                continue;
            }
            if replies.iter().any(|packet| matches!(&packet.payload, Payload::Reply(reply) if reply.idle)) {
                return judge(coordinator.ledger(), &self.submission, self.case, &self.wrong_workers());
            }
            for reply in replies {
                self.send(reply);
            }
        }
        Err("the run did not end after the faults stopped".to_owned())
    }

    /// Delivers what has arrived, in any order. Gives the coordinator's replies, which must wait for its commit.
    fn deliver_packets(&mut self, coordinator: &mut Coordinator) -> Result<Vec<Packet>, String> {
        let now = self.now;
        let mut arrivals: Vec<_> = self.network.extract_if(.., |(arrival, _)| *arrival <= now).collect();
        self.random.shuffle(&mut arrivals);

        let mut replies = Vec::new();
        for (_, Packet { machine, call, payload }) in arrivals {
            let request = match payload {
                Payload::Reply(reply) => {
                    self.machines[machine].receive(call, reply, now);
                    continue;
                }
                Payload::Request(request) => request,
            };
            if now < self.coordinator_down_until {
                continue;
            }
            let is_flawed = self.machines[machine].flaw() != Flaw::None;
            match coordinator.exchange(&request, now) {
                Ok(reply) if reply.refusals.is_empty() => {
                    replies.push(Packet { machine, call, payload: Payload::Reply(reply) });
                }
                Err(Error::ShutOut { .. }) if is_flawed => {}
                outcome => return Err(format!("worker {machine} was refused: {outcome:?}")),
            }
        }
        Ok(replies)
    }

    fn drive_machine(&mut self, index: usize) {
        self.calls_made += 1;
        let is_killed = self.happens(WORKER_IS_KILLED);
        let is_terminated = self.happens(WORKER_IS_TERMINATED);
        let space = self.submission.space();
        let machine = &mut self.machines[index];
        let request = if is_terminated {
            Some(machine.leave(space))
        } else {
            machine.advance(space, self.now, STEP, self.calls_made)
        };
        if let Some(request) = request {
            self.send(Packet { machine: index, call: self.calls_made, payload: Payload::Request(request) });
        }

        if is_killed || is_terminated {
            self.machines[index] = self.boot(index, self.machines[index].flaw());
            // The first machine is always sound, and always comes back.
            let stays_dead = index > 0 && self.happens(DEAD_WORKER_STAYS_DEAD);
            let back_at = if stays_dead { Duration::MAX } else { self.time_within(3.0) };
            self.machines[index].sleep_until(back_at);
        } else if self.happens(WORKER_FREEZES) {
            let back_at = self.time_within(20.0);
            self.machines[index].sleep_until(back_at);
        }
    }

    fn drive_coordinator(&mut self, coordinator: &mut Coordinator) {
        coordinator.tick(self.now).unwrap();
        // A third computation takes five steps on average.
        if self.random.u8(..5) == 0
            && let Some(dispute) = coordinator.dispute().unwrap()
        {
            coordinator.settle(&dispute, &dispute.recompute()).unwrap();
        }
        if self.happens(RUN_IS_PAUSED) {
            coordinator.steer(RUN_NAME, Steering::Pause).unwrap();
        } else if self.happens(RUN_IS_SUBMITTED_AGAIN) {
            coordinator.submit(&self.submission, self.now).unwrap();
        } else if self.random.u8(..20) == 0 || self.now == FAULTS_END {
            coordinator.steer(RUN_NAME, Steering::Resume).unwrap();
        }
    }

    fn wrong_workers(&self) -> Vec<String> {
        let wrong = self.machines.iter().filter(|machine| machine.flaw() == Flaw::Undercounts);
        wrong.map(|machine| machine.id().to_owned()).collect()
    }
}
