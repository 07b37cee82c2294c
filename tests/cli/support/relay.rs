//! A link between a client and a coordinator that breaks once a connection has carried too much.

use std::io::{self, Read};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread;

/// The most bytes that one connection carries.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub to_coordinator: u64,
    pub to_client: u64,
}

/// It stands in for a link so slow, or a pause so long, that a deadline passes. That would take a test too long.
pub struct Relay {
    address: SocketAddr,
    connections: Arc<AtomicU32>,
    is_dropped: Arc<AtomicBool>,
}

impl Relay {
    /// `coordinator` is like `http://127.0.0.1:7625`.
    pub fn start(coordinator: &str, capacity: Capacity) -> Self {
        let coordinator: SocketAddr = coordinator.trim_start_matches("http://").parse().unwrap();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = listener.local_addr().unwrap();
        let relay = Self { address, connections: Arc::default(), is_dropped: Arc::default() };

        let connections = Arc::clone(&relay.connections);
        let is_dropped = Arc::clone(&relay.is_dropped);
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                if is_dropped.load(Ordering::SeqCst) {
                    return;
                }
                connections.fetch_add(1, Ordering::SeqCst);
                let server = TcpStream::connect(coordinator).unwrap();
                carry(&client, &server, capacity.to_coordinator);
                carry(&server, &client, capacity.to_client);
            }
        });
        relay
    }

    /// The flag that sends a command through it.
    pub fn flag(&self) -> String {
        format!("--coordinator http://{}", self.address)
    }

    pub fn connections(&self) -> u32 {
        self.connections.load(Ordering::SeqCst)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::SeqCst);
        // This wakes the thread that listens.
        let _ = TcpStream::connect(self.address);
    }
}

fn carry(from: &TcpStream, to: &TcpStream, most_bytes: u64) {
    let from = from.try_clone().unwrap();
    let mut to = to.try_clone().unwrap();
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        // Either end may have gone.
        let _ = io::copy(&mut (&from).take(most_bytes), &mut to);
        let _ = to.shutdown(Shutdown::Write);
        let _ = io::copy(&mut &from, &mut io::sink());
    });
}
