//! A user who submits the runs, meddles with them and archives them while the faults last, and then puts them back as planned.

use std::time::Duration;

use anyhow::{Context, Result};
use coinperm_coordinator::internal::{Error, Steering};

use crate::chance::Chance;
use crate::checker::Checker;
use crate::history::{Event, History};
use crate::orders::Order;
use crate::plan::{Plan, draw_limits};
use crate::server::Server;

// The chance of each at its worst, for each step.
const PAUSES: f64 = 0.005;
const CANCELS: f64 = 0.002;
const SUBMITS_AGAIN: f64 = 0.003;
const CHANGES_THE_LIMITS: f64 = 0.005;
const DELETES: f64 = 0.002;
const ARCHIVES: f64 = 0.002;
const RESUMES: f64 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Delivery {
    NotSent,
    Called,
    /// The owner finds it in the ledger at a tick.
    LeftInFolder,
}

/// An order that is repeated until it is acknowledged.
#[derive(Clone, Copy)]
struct OpenOrder {
    run: usize,
    order: Order,
    delivery: Delivery,
}

pub struct User<'a> {
    plan: &'a Plan,
    open_order: Option<OpenOrder>,
}

impl<'a> User<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, open_order: None }
    }

    /// Whether every run is as planned, and will stay so.
    pub fn has_finished(&self, checker: &Checker, chance: &Chance) -> bool {
        let is_as_planned = |run| self.order_to_follow_the_plan(run, checker).is_none();
        chance.have_faults_ended() && self.open_order.is_none() && (0..self.plan.runs.len()).all(is_as_planned)
    }

    /// Lets a step pass while the coordinator is up.
    pub fn step(
        &mut self,
        server: &mut Server,
        checker: &mut Checker,
        chance: &mut Chance,
        history: &mut History,
    ) -> Result<()> {
        let run = chance.random().usize(..self.plan.runs.len());
        if chance.happens(ARCHIVES) && checker.accounts(run).exists() {
            checker.check_whole_ledger(server.coordinator(), history)?;
            checker.accounts(run).archive(server.coordinator().ledger(), history)?;
        }
        if self.open_order.is_none() {
            let order = self.choose_order(run, checker, chance);
            self.open_order = order.map(|order| OpenOrder { run, order, delivery: Delivery::NotSent });
        }
        let Some(open_order) = &mut self.open_order else {
            return Ok(());
        };
        match open_order.delivery {
            Delivery::NotSent => {
                checker.note_order_sent(open_order.run, open_order.order);
                open_order.delivery = send(self.plan, *open_order, server, chance)?;
            }
            Delivery::LeftInFolder if !server.coordinator().ledger().has_requests()? => {
                history.count(Event::SteeredThroughFolder);
                self.receive(Ok(()), checker, chance.now())?;
            }
            Delivery::Called | Delivery::LeftInFolder => {}
        }
        Ok(())
    }

    pub fn receive(&mut self, outcome: Result<(), Error>, checker: &mut Checker, now: Duration) -> Result<()> {
        let OpenOrder { run, order, .. } = self.open_order.take().context("the user got a second reply")?;
        match (order, outcome) {
            // An earlier attempt took effect, and its reply was lost.
            (Order::Delete, Err(Error::UnknownRun { .. })) => {}
            (_, outcome) => outcome.with_context(|| format!("{order:?} was refused"))?,
        }
        checker.note_order_acknowledged(run, order, now);
        Ok(())
    }

    /// The coordinator's process has ended, so a call that it has not answered is made again.
    pub fn note_restart(&mut self) {
        if let Some(open_order) = &mut self.open_order
            && open_order.delivery == Delivery::Called
        {
            open_order.delivery = Delivery::NotSent;
        }
    }

    fn choose_order(&self, run: usize, checker: &Checker, chance: &mut Chance) -> Option<Order> {
        let (Some(orders), false) = (checker.orders(run), chance.have_faults_ended()) else {
            return self.order_to_follow_the_plan(run, checker);
        };
        if !orders.is_active() && chance.happens(RESUMES) {
            Some(Order::Steer(Steering::Resume))
        } else if chance.happens(PAUSES) {
            Some(Order::Steer(Steering::Pause))
        } else if chance.happens(CANCELS) {
            Some(Order::Steer(Steering::Cancel))
        } else if chance.happens(DELETES) {
            Some(Order::Delete)
        } else if chance.happens(SUBMITS_AGAIN) {
            Some(Order::Submit(orders.limits()))
        } else if chance.happens(CHANGES_THE_LIMITS) {
            Some(Order::Submit(draw_limits(self.plan.runs[run].keep, chance.random())))
        } else {
            None
        }
    }

    fn order_to_follow_the_plan(&self, run: usize, checker: &Checker) -> Option<Order> {
        let limits = self.plan.runs[run].limits;
        match checker.orders(run) {
            Some(orders) if orders.limits() == limits && orders.is_active() => None,
            Some(orders) if orders.limits() == limits => Some(Order::Steer(Steering::Resume)),
            _ => Some(Order::Submit(limits)),
        }
    }
}

fn send(plan: &Plan, open_order: OpenOrder, server: &mut Server, chance: &mut Chance) -> Result<Delivery> {
    let run = &plan.runs[open_order.run];
    let name = run.name.clone();
    match open_order.order {
        Order::Submit(limits) => {
            let submission = run.submission(limits);
            server.call_from_user(move |coordinator, now| coordinator.submit(&submission, now));
        }
        Order::Steer(steering) if chance.random().bool() => {
            server.coordinator().ledger().request_steering(&name, steering)?;
            return Ok(Delivery::LeftInFolder);
        }
        Order::Delete => server.call_from_user(move |coordinator, _| coordinator.delete(name.as_str())),
        Order::Steer(steering) => {
            server.call_from_user(move |coordinator, _| coordinator.steer(name.as_str(), steering));
        }
    }
    Ok(Delivery::Called)
}
