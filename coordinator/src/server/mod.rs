//! A coordinator as a running service: the thread that owns it, gRPC in front of that, and its credentials.

mod credentials;
mod grpc;
mod handle;
mod message;
mod owner;
mod owner_thread;

pub use credentials::{Certificate, Role, Tokens, web_tls_config, write_private};
pub use grpc::{serve, server};
pub use handle::{Handle, OwnerThread};
pub use message::Message;
pub use owner::{Owner, Surroundings, ThirdComputation};
