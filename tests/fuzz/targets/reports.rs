//! What a client hears from a coordinator, or finds in its `activity` file. What it reads, it must be able to pass on.

use std::fmt::Debug;
use std::time::Duration;

use coinperm_coordinator::Activity;
use coinperm_coordinator::internal::{Error, LiveState, RangeReport, Report, RunReader, WorkerReport, worker_reports};
use coinperm_proto::internal::v1;
use prost::Message;

use super::samples::{RUN, Sample, samples};

#[derive(Message)]
struct Replies {
    #[prost(message, optional, tag = "1")]
    run: Option<v1::RunReport>,
    #[prost(message, optional, tag = "2")]
    range: Option<v1::RangeReport>,
    #[prost(message, optional, tag = "3")]
    worker: Option<v1::WorkerReport>,
    #[prost(message, optional, tag = "4")]
    activity: Option<Activity>,
}

pub fn feed(input: &[u8]) -> Option<()> {
    let Replies { run, range, worker, activity } = Replies::decode(input).ok()?;
    if let Some(activity) = activity {
        let _ = Activity::from(&LiveState::from(&activity));
    }
    let range = range.and_then(read_and_pass_on::<RangeReport, _>);
    let worker = worker.and_then(read_and_pass_on::<WorkerReport, _>);
    let report = run.and_then(read_and_pass_on::<Report, _>)?;
    serde_json::to_string(&report).unwrap();
    range?;
    worker?;
    Some(())
}

fn read_and_pass_on<Value, Wire>(message: Wire) -> Option<Value>
where
    Value: TryFrom<Wire, Error: Debug>,
    Wire: for<'a> From<&'a Value>,
{
    let value = Value::try_from(message).ok()?;
    Some(Value::try_from(Wire::from(&value)).expect("what was read can be written and read again"))
}

pub fn seeds() -> Vec<Vec<u8>> {
    samples().iter().map(|sample| replies_of(sample).unwrap().encode_to_vec()).collect()
}

fn replies_of(sample: &Sample) -> Result<Replies, Error> {
    let live = sample.coordinator.live_state(Duration::from_secs(1));
    let ledger = sample.coordinator.ledger();
    let reader = RunReader::open(ledger, RUN)?;
    let mut range = None;
    reader.for_each_range::<Error>(&live, |report| {
        range.get_or_insert(v1::RangeReport::from(&report));
        Ok(())
    })?;
    Ok(Replies {
        run: Some((&reader.report(&live)?).into()),
        range,
        worker: worker_reports(ledger, &live)?.first().map(v1::WorkerReport::from),
        activity: Some(Activity::from(&live)),
    })
}
