//! How each error travels over gRPC.

use tonic::{Code, Status};

use crate::error::{Conflict, Error};

impl From<Error> for Status {
    fn from(error: Error) -> Self {
        let message = match advice(&error) {
            Some(advice) => format!("{error}; {advice}"),
            None => error.to_string(),
        };
        Self::new(code(&error), message)
    }
}

fn code(error: &Error) -> Code {
    match error {
        Error::Malformed(_) => Code::InvalidArgument,
        Error::UnknownRun { .. } => Code::NotFound,
        Error::Conflict(_) | Error::Refused(_) => Code::AlreadyExists,
        Error::Version { .. } | Error::OutdatedWorker { .. } => Code::FailedPrecondition,
        Error::ListOutdated(_) => Code::FailedPrecondition,
        Error::TooManyLists(_) => Code::ResourceExhausted,
        Error::ShutOut { .. } => Code::PermissionDenied,
        Error::Damaged(_) | Error::DamagedRun { .. } | Error::Unbalanced(..) | Error::Unsettled(..) => Code::DataLoss,
        _ => Code::Unavailable,
    }
}

/// What to do, in words that suit any client.
fn advice(error: &Error) -> Option<&'static str> {
    match error {
        Error::Refused(conflict) => match **conflict {
            Conflict::DifferentRun { .. } => Some("give the same settings to resume it, or another name"),
            Conflict::TooManyRuns(_) => Some("start a coordinator on another folder"),
            Conflict::ServesOnly(_) => Some("it is part of one search, so start a coordinator for several runs"),
            _ => None,
        },
        Error::OutdatedWorker { .. } => {
            Some("upgrade coinperm on this machine, or submit the run afresh, under another name, with --numbering 1")
        }
        Error::ListOutdated(_) => Some("ask for it again"),
        Error::TooManyLists(_) => Some("try again when one has ended"),
        Error::ShutOut { .. } => Some("check its hardware, then start it with a new id"),
        Error::Damaged(_) | Error::DamagedRun { .. } => {
            Some("restore a copy of the coordinator's folder, or salvage its sound ranges")
        }
        Error::Unsettled(..) => {
            Some("report this as a bug, and submit it again to a mended release, with an audit share of 1")
        }
        Error::Unbalanced(..) => Some("submit it again with an audit share of 1 to mend it"),
        Error::Storage(_) => Some("see whether the coordinator's disk is full; everything stored so far is kept"),
        _ => None,
    }
}
