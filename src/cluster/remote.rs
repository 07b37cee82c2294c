//! A coordinator as its clients see it.

use anyhow::anyhow;
use coinperm_proto::client::{Connection, explain, is_transient};
use coinperm_proto::v1::{GetRunRequest, RunReport};
use tonic::transport::Uri;
use tonic::{Code, Status};

use crate::output::failure::bad_input;

/// A coordinator, which may or may not be there.
pub struct Remote {
    connection: Connection,
    uri: Uri,
}

impl Remote {
    pub fn new(connection: Connection, uri: Uri) -> Self {
        Self { connection, uri }
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    /// A run's report, as it comes over the wire.
    pub async fn report(&self, name: &str, without_spectra: bool) -> Result<RunReport, Status> {
        let request = GetRunRequest { name: name.to_owned(), without_spectra };
        let reply = self.connection.runs().get_run(request).await?;
        Ok(reply.into_inner())
    }

    /// A failed call, in words that say what to do.
    pub fn failure(&self, status: &Status) -> anyhow::Error {
        let uri = self.uri.to_string();
        let address = uri.trim_end_matches('/');
        let cause = explain(status);
        let code = status.code();
        if matches!(code, Code::InvalidArgument | Code::NotFound | Code::AlreadyExists) {
            bad_input(cause)
        } else if is_transient(status) {
            anyhow!(
                "cannot reach the coordinator at {address} ({cause}); check that `coinperm coordinator` runs there, \
                 that the port is open, and that both sides agree on TLS"
            )
        } else if matches!(code, Code::Unavailable | Code::Unknown) {
            anyhow!("cannot trust {address} ({cause}); give the --pin that it printed")
        } else {
            anyhow!("the coordinator at {address} refused: {cause}")
        }
    }
}
