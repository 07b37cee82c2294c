//! What the folder's secret key proves and decides.
//!
//! A lease carries a *ticket*, a keyed hash of its terms and its holder. So a result proves that its range was leased,
//! even after the lease has expired or the coordinator has restarted, and leases need never be stored.

use std::fmt;

use coinperm_core::BigUint;
use coinperm_proto::internal::{RunName, WorkerId};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::result::AuditDraw;

/// The secret of one state folder.
pub struct TicketKey(Vec<u8>);

impl TicketKey {
    pub fn new(secret: Vec<u8>) -> Self {
        Self(secret)
    }

    /// The ticket of a lease, given its terms as they are encoded for the wire.
    pub fn ticket(&self, holder: &WorkerId, terms: &[u8]) -> Vec<u8> {
        self.hash_lease(holder, terms).finalize().into_bytes().to_vec()
    }

    /// Whether this key issued `ticket` for these terms and this holder. The comparison takes constant time.
    pub fn has_issued(&self, ticket: &[u8], holder: &WorkerId, terms: &[u8]) -> bool {
        self.hash_lease(holder, terms).verify_slice(ticket).is_ok()
    }

    /// The audit draw of the result that begins at `start`. Without the key, a worker cannot foresee it.
    pub fn audit_draw(&self, run: &RunName, start: &BigUint) -> AuditDraw {
        let hash = self.hash(&[b"lot", run.as_str().as_bytes(), &start.to_bytes_be()]);
        let bytes = hash.finalize().into_bytes();
        AuditDraw::new(u32::from_be_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    fn hash_lease(&self, holder: &WorkerId, terms: &[u8]) -> Hmac<Sha256> {
        self.hash(&[b"ticket", holder.as_str().as_bytes(), terms])
    }

    /// Each field follows its length, so that "ab", "c" and "a", "bc" hash differently.
    fn hash(&self, fields: &[&[u8]]) -> Hmac<Sha256> {
        let mut hash = Hmac::<Sha256>::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        for field in fields {
            hash.update(&(field.len() as u64).to_be_bytes());
            hash.update(field);
        }
        hash
    }
}

impl fmt::Debug for TicketKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("TicketKey(…)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ticket_fits_only_its_own_key_holder_and_terms() {
        let key = TicketKey::new(b"secret".to_vec());
        let holder: WorkerId = "ab".parse().unwrap();
        let ticket = key.ticket(&holder, b"c");
        assert!(key.has_issued(&ticket, &holder, b"c"));

        assert!(!key.has_issued(&ticket, &holder, b"d"));
        assert!(!key.has_issued(&ticket, &"a".parse().unwrap(), b"bc"));
        assert!(!key.has_issued(&[], &holder, b"c"));
        assert!(!TicketKey::new(b"other".to_vec()).has_issued(&ticket, &holder, b"c"));
    }
}
