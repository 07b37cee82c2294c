//! Calls into a real coordinator. Whatever they say, it must only refuse them, and its ledger must stay sound.

use std::time::Duration;

use coinperm_coordinator::internal::{Coordinator, Error, Steering, Submission};
use coinperm_proto::internal::v1;
use prost::Message;

use super::reading::read_reports;
use super::samples::{SECRET, Sample, samples};

const MOST_CALLS: usize = 24;

#[derive(Message)]
struct Calls {
    #[prost(message, repeated, tag = "1")]
    calls: Vec<Call>,
}

#[derive(Message)]
struct Call {
    #[prost(uint32, tag = "1")]
    millis_later: u32,
    #[prost(message, optional, tag = "2")]
    submit: Option<v1::SubmitRequest>,
    /// A fuzzer cannot guess a ticket. So a lease with none stands for one that was given: id 0 for the first, and so on.
    #[prost(message, optional, tag = "3")]
    exchange: Option<v1::ExchangeRequest>,
    #[prost(message, optional, tag = "4")]
    steer: Option<v1::SteerRequest>,
    #[prost(message, optional, tag = "5")]
    delete: Option<v1::DeleteRequest>,
}

struct Session {
    coordinator: Coordinator,
    now: Duration,
    leases_given: Vec<v1::Lease>,
    refusals: usize,
}

pub fn feed(input: &[u8]) -> Option<()> {
    let Calls { calls } = Calls::decode(input).ok()?;
    let coordinator = Coordinator::in_memory(SECRET).unwrap();
    let mut session = Session { coordinator, now: Duration::ZERO, leases_given: Vec::new(), refusals: 0 };
    for call in calls.into_iter().take(MOST_CALLS) {
        if let Err(error) = session.make(call) {
            assert!(error.is_refusal(), "a call has stopped the coordinator: {error}");
            session.refusals += 1;
        }
        session.coordinator.tick(session.now).unwrap();
        session.coordinator.commit().unwrap();
    }

    let live = session.coordinator.live_state(session.now);
    let restarted = session.coordinator.restart().unwrap();
    match read_reports(restarted.ledger(), &live) {
        Ok(()) | Err(Error::Unbalanced(..)) => {}
        Err(error) => panic!("some calls have spoilt the ledger: {error}"),
    }
    (session.refusals == 0).then_some(())
}

impl Session {
    fn make(&mut self, call: Call) -> Result<(), Error> {
        self.now += Duration::from_millis(call.millis_later.into());
        if let Some(request) = call.submit {
            self.coordinator.submit(&Submission::try_from(&request)?, self.now)?;
        }
        if let Some(request) = call.exchange {
            self.exchange(request)?;
        }
        if let Some(request) = call.steer {
            self.coordinator.steer(&request.name, Steering::try_from(request.steering())?)?;
        }
        if let Some(request) = call.delete {
            self.coordinator.delete(&request.name)?;
        }
        Ok(())
    }

    fn exchange(&mut self, mut request: v1::ExchangeRequest) -> Result<(), Error> {
        for lease in request.results.iter_mut().filter_map(|result| result.lease.as_mut()) {
            if lease.ticket.is_empty()
                && let Some(given) = self.leases_given.get(lease.id as usize)
            {
                *lease = given.clone();
            }
        }
        let reply = self.coordinator.exchange(&request, self.now)?;
        self.refusals += reply.refusals.len();
        self.leases_given.extend(reply.leases);
        Ok(())
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    samples().into_iter().map(|sample| calls_of(sample).encode_to_vec()).collect()
}

fn calls_of(sample: Sample) -> Calls {
    let name = sample.submission.name.clone();
    let mut calls = vec![Call { submit: Some(sample.submission.clone()), ..Call::default() }];
    let mut leases_given = Vec::new();
    for (mut request, reply) in sample.exchanges {
        for lease in request.results.iter_mut().filter_map(|result| result.lease.as_mut()) {
            let index = leases_given.iter().position(|given| given == lease).unwrap();
            *lease = v1::Lease { id: index as u64, ..v1::Lease::default() };
        }
        leases_given.extend(reply.leases);
        calls.push(Call { millis_later: 1, exchange: Some(request), ..Call::default() });
    }
    let pause = v1::SteerRequest { name, steering: v1::Steering::Pause.into() };
    calls.push(Call { steer: Some(pause), ..Call::default() });
    calls.push(Call { submit: Some(sample.submission), ..Call::default() });
    Calls { calls }
}
