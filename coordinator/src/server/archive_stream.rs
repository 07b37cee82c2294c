//! Sends a run's archive to a client. It is packed first, so that no thread or snapshot waits for the client.

use std::io::Read;

use coinperm_proto::internal::v1;
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;

use super::handle::Handle;
use super::streams::MessageStream;
use crate::archiving::pack_run;
use crate::error::Error;

const PIECE_BYTES: u64 = 256 << 10;

/// Packing a long run takes minutes, and must leave threads for the other readers.
static PACKING: Semaphore = Semaphore::const_new(1);

type Piece = Result<v1::ArchivePiece, Status>;

pub fn archive_stream(handle: Handle, name: String) -> Result<MessageStream<v1::ArchivePiece>, Error> {
    let permit = handle.list_limit().admit()?;
    let (sender, receiver) = mpsc::channel(1);
    tokio::spawn(async move {
        let _held_until_the_end = permit;
        if let Err(error) = send_archive(&handle, name, &sender).await {
            // The client may be gone.
            let _ = sender.send(Err(error.into())).await;
        }
    });
    Ok(Box::pin(ReceiverStream::new(receiver)))
}

async fn send_archive(handle: &Handle, name: String, sender: &mpsc::Sender<Piece>) -> Result<(), Error> {
    let permit = PACKING.acquire().await.map_err(|_| Error::Closed)?;
    if sender.is_closed() {
        return Ok(());
    }
    let folder = handle.folder().path();
    let scratch = folder.to_owned();
    let mut archive = handle.read(move |ledger, _| pack_run(ledger, &name, &scratch)).await?;
    drop(permit);

    loop {
        // It is in memory, or in a local file that has just been written, so this does not hold up the network.
        let mut content = Vec::new();
        archive.by_ref().take(PIECE_BYTES).read_to_end(&mut content).map_err(Error::file(folder))?;
        if content.is_empty() {
            return Ok(());
        }
        sender.send(Ok(v1::ArchivePiece { content })).await.map_err(|_| Error::Closed)?;
    }
}
