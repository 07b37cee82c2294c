//! TLS in front of the dashboard, for clients of HTTP/1.1 as well as HTTP/2.

use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use coinperm_coordinator::internal::{Certificate, web_tls_config};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_stream::{Stream, StreamExt};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct WebTls(TlsAcceptor);

impl WebTls {
    pub fn new(certificate: &Certificate) -> Result<Self> {
        let config = web_tls_config(certificate)?;
        Ok(Self(TlsAcceptor::from(Arc::new(config))))
    }

    /// Those of the connections whose handshakes succeed. Each has its own task, so a silent client holds up no other.
    pub fn secure<Socket: AsyncRead + AsyncWrite + Unpin + Send + 'static>(
        self,
        connections: impl Stream<Item = io::Result<Socket>> + Send + 'static,
    ) -> impl Stream<Item = io::Result<TlsStream<Socket>>> {
        let (sender, receiver) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut connections = pin!(connections);
            while let Some(connection) = connections.next().await {
                match connection {
                    Ok(socket) => {
                        let handshake = timeout(HANDSHAKE_TIMEOUT, self.0.accept(socket));
                        let sender = sender.clone();
                        tokio::spawn(async move {
                            if let Ok(Ok(secured)) = handshake.await {
                                // The server may have stopped.
                                let _ = sender.send(Ok(secured));
                            }
                        });
                    }
                    Err(cause) => {
                        if sender.send(Err(cause)).is_err() {
                            return;
                        }
                    }
                }
            }
        });
        UnboundedReceiverStream::new(receiver)
    }
}
