//! Between the frozen messages, in which the released items speak, and our own types.

use coinperm_core::Numbering;
use coinperm_proto::internal::{transcode, v1};
use coinperm_proto::{Malformed, v1 as frozen};

use crate::report::Report;
use crate::state::submission::Submission;
use crate::state::summary::Steering;
use crate::wire::submission;

/// A released program's workers know no other, and its tallies must stay as they were.
pub const RELEASED_NUMBERING: Numbering = Numbering::V1;

pub fn read_submission(request: &frozen::SubmitRequest) -> Result<Submission, Malformed> {
    submission::read_submission(&transcode(request), RELEASED_NUMBERING)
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
