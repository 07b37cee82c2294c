//! One coordinator, its user and some machines. Faults occur for a while, then stop, and the runs must end.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use coinperm_coordinator::internal::Coordinator;
use fastrand::Rng;
use tonic::Status;

use crate::chance::Chance;
use crate::checker::Checker;
use crate::history::History;
use crate::machine::Machine;
use crate::network::{Network, Packet};
use crate::plan::Plan;
use crate::server::{Answer, Server};
use crate::user::User;

/// After the faults, there is time for one slow machine to do all the work a few times, and to wait for hung ones.
const TIME_TO_END: Duration = Duration::from_secs(400);

pub struct Cluster<'a, 'h> {
    plan: &'a Plan,
    chance: Chance,
    machines: Vec<Machine<'a>>,
    network: Network,
    server: Server,
    user: User<'a>,
    checker: Checker<'a>,
    history: &'h mut History,
    /// Whether the latest reply said that there is no work left, and the user has finished.
    is_idle: bool,
}

impl<'a, 'h> Cluster<'a, 'h> {
    /// Checks what the coordinator holds already.
    pub fn new(plan: &'a Plan, mut coordinator: Coordinator, random: Rng, history: &'h mut History) -> Result<Self> {
        let mut checker = Checker::new(plan);
        checker.check_ledger(&mut coordinator, history)?;
        Ok(Self {
            plan,
            chance: Chance::new(random, plan.faults_end),
            machines: (0..plan.flaws.len()).map(|index| Machine::new(plan, index)).collect(),
            network: Network::default(),
            server: Server::new(coordinator),
            user: User::new(plan),
            checker,
            history,
            is_idle: false,
        })
    }

    /// Gives the coordinator, and what it holds.
    pub fn run(mut self) -> Result<(Coordinator, Checker<'a>)> {
        while self.chance.now() < self.plan.faults_end + TIME_TO_END {
            self.chance.step();
            self.step().with_context(|| format!("at {:?}", self.chance.now()))?;
            if self.is_idle {
                self.checker.check_whole_ledger(self.server.coordinator(), self.history)?;
                self.checker.check_end(self.history)?;
                return Ok((self.server.into_coordinator(), self.checker));
            }
        }
        bail!("the runs did not end after the faults stopped")
    }

    fn step(&mut self) -> Result<()> {
        let now = self.chance.now();
        self.is_idle = false;
        for machine in &mut self.machines {
            if let Some(request) = machine.step(&mut self.chance, self.history)? {
                self.network.send(request, &mut self.chance);
            }
        }
        self.deliver_packets();
        if !self.server.is_up(now) {
            return Ok(());
        }
        self.user.step(&mut self.server, &mut self.checker, &mut self.chance, self.history)?;
        self.serve_one_batch()?;
        while self.server.has_more_to_serve(now) {
            self.serve_one_batch()?;
        }
        self.checker.note_step_served();
        Ok(())
    }

    fn deliver_packets(&mut self) {
        for packet in self.network.arrivals(&mut self.chance) {
            match packet {
                Packet::Reply(call, reply) => self.machines[call.machine].receive(call, reply),
                Packet::Request(call, request) if self.server.is_up(self.chance.now()) => {
                    self.server.call_from_worker(call, request);
                }
                Packet::Request(call, _) => {
                    let refusal = Status::unavailable("connection refused");
                    self.network.send(Packet::Reply(call, Err(refusal)), &mut self.chance);
                }
            }
        }
    }

    fn serve_one_batch(&mut self) -> Result<()> {
        let now = self.chance.now();
        let batch = self.server.serve_one_batch(&mut self.chance, self.history)?;
        if batch.was_last {
            self.checker.note_restart();
        }
        self.checker.check_ledger(self.server.coordinator(), self.history)?;

        self.is_idle = false;
        for answer in batch.answers {
            self.is_idle = false;
            match answer {
                Answer::ToUser(outcome) => self.user.receive(outcome, &mut self.checker, now)?,
                Answer::ToWorker { call, request, outcome } => {
                    self.checker.check_reply(&request, &outcome, self.history)?;
                    // A dispute is settled after the batch's calls, and can make new work.
                    self.is_idle = outcome.as_ref().is_ok_and(|reply| reply.idle)
                        && !self.checker.has_just_shut_out()
                        && self.user.has_finished(&self.checker, &self.chance);
                    self.network.send(Packet::Reply(call, outcome.map_err(Status::from)), &mut self.chance);
                }
            }
        }
        if batch.was_last {
            self.user.note_restart();
        }
        self.checker.check_statuses(now)
    }
}
