//! How this process takes part in a cluster: it reaches a coordinator or a state folder, or listens as a coordinator,
//! and it stops on a signal.

pub mod address;
pub mod connect;
mod deletion;
pub mod environment;
pub mod follow;
pub mod invitation;
pub mod join_file;
pub mod listen;
pub mod open_list;
pub mod remote;
mod remote_list;
pub mod runtime;
pub mod secret_file;
pub mod signals;
pub mod source;
pub mod web_tls;
pub mod work_calls;
