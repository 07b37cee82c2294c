//! What every request's handler is given.

use std::sync::Arc;

use axum::extract::State;
use coinperm_coordinator::{Desk, Tokens};

use super::history::History;

pub struct Dashboard {
    pub desk: Desk,
    pub tokens: Tokens,
    pub is_on_loopback: bool,
    pub history: History,
}

pub type Shared = State<Arc<Dashboard>>;
