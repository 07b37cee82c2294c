//! A network that loses, delays, repeats and reorders packets.

use std::time::Duration;

use coinperm_proto::internal::v1::{ExchangeRequest, ExchangeResponse};
use tonic::Status;

use crate::chance::Chance;

// The chance of each fault at its worst, for each packet.
const IS_REPEATED: f64 = 0.15;
const IS_LOST: f64 = 0.15;
const IS_LATE: f64 = 0.2;

/// As in gRPC, a reply reaches only the call that it answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallId {
    pub machine: usize,
    pub process: u64,
    pub number: u64,
}

#[derive(Clone)]
pub enum Packet {
    Request(CallId, ExchangeRequest),
    Reply(CallId, Result<ExchangeResponse, Status>),
}

#[derive(Default)]
pub struct Network {
    /// Each packet, with the time at which it arrives.
    in_flight: Vec<(Duration, Packet)>,
}

impl Network {
    pub fn send(&mut self, packet: Packet, chance: &mut Chance) {
        if chance.happens(IS_REPEATED) {
            self.in_flight.push((chance.time_within(20.0), packet.clone()));
        }
        if chance.happens(IS_LOST) {
            return;
        }
        let arrival = if chance.happens(IS_LATE) { chance.time_within(6.0) } else { chance.now() };
        self.in_flight.push((arrival, packet));
    }

    /// Takes what has arrived, in any order.
    pub fn arrivals(&mut self, chance: &mut Chance) -> Vec<Packet> {
        let now = chance.now();
        let arrived = self.in_flight.extract_if(.., |(arrival, _)| *arrival <= now);
        let mut packets: Vec<Packet> = arrived.map(|(_, packet)| packet).collect();
        chance.random().shuffle(&mut packets);
        packets
    }
}
