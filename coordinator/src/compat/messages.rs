//! Between the frozen messages, in which the released items speak, and our own types.

use coinperm_proto::internal::{transcode, v1};
use coinperm_proto::{Malformed, v1 as frozen};

use crate::report::Report;
use crate::state::submission::Submission;
use crate::state::summary::Steering;

pub fn read_submission(request: &frozen::SubmitRequest) -> Result<Submission, Malformed> {
    Submission::try_from(&transcode::<v1::SubmitRequest>(request))
}

pub fn as_todays_steering(steering: frozen::Steering) -> v1::Steering {
    v1::Steering::try_from(i32::from(steering)).expect("the contract only gains values")
}

pub fn read_steering(steering: frozen::Steering) -> Result<Steering, Malformed> {
    Steering::try_from(as_todays_steering(steering))
}

pub fn write_report(report: &Report) -> frozen::RunReport {
    transcode(&v1::RunReport::from(report))
}
