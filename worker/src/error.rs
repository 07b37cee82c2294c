//! Why a worker may give up.

use coinperm_proto::Malformed;
use coinperm_proto::client::explain;
use tonic::Status;

use crate::known_answers::WrongAnswer;

/// Why a worker gave up.
#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    /// This machine computes wrongly.
    #[error(transparent)]
    WrongAnswer(#[from] WrongAnswer),
    /// The coordinator refused this worker, or stayed out of reach.
    #[error("{}", explain(.0))]
    Call(Status),
    /// The coordinator sent a lease that makes no sense.
    #[error("the coordinator sent a lease with a {0}")]
    Lease(#[from] Malformed),
    /// The system gave no random number.
    #[error("cannot draw a random number: {0}")]
    Random(getrandom::Error),
}
