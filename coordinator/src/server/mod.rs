//! A coordinator as a running service: the thread that owns it, gRPC in front of that, and its credentials.

mod archive_stream;
mod connections;
mod credentials;
mod grpc;
mod handle;
mod list_limit;
mod message;
mod owner;
mod owner_thread;
mod pieces;
mod pool;
mod runs_in_one_message;
mod streams;

pub use connections::{Callers, connections};
pub use credentials::{Certificate, Role, Tokens, web_tls_config, write_private};
pub use grpc::{serve, server};
pub use handle::{Handle, OwnerThread};
pub use list_limit::ListLimit;
pub use message::Message;
pub use owner::{Owner, Surroundings, ThirdComputation};
