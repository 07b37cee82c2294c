//! A lease's ticket, in a form that survives a worker of any release.
//!
//! A worker hands a lease back without the fields that it does not know. So the ticket is the keyed hash of the whole
//! lease, followed by a copy of it if it has any field that the first release lacks.

use coinperm_proto::internal::{WorkerId, transcode, v1};
use coinperm_proto::{Malformed, v1 as frozen};
use prost::Message;

use crate::state::ticket::TicketKey;

const HASH_BYTES: usize = 32;

pub fn never_leased() -> Malformed {
    Malformed::new("lease", "this coordinator never gave it to this worker")
}

/// The ticket for a lease that has none yet.
pub fn issue_ticket(lease: &v1::Lease, holder: &WorkerId, key: &TicketKey) -> Vec<u8> {
    issue::<_, frozen::Lease>(lease, holder, key)
}

/// The lease that `returned` was when this key issued it to `holder`, without its ticket.
pub fn lease_as_issued(returned: &v1::Lease, holder: &WorkerId, key: &TicketKey) -> Result<v1::Lease, Malformed> {
    let terms = v1::Lease { ticket: Vec::new(), ..returned.clone() };
    let issued = redeem::<_, frozen::Lease>(&terms, &returned.ticket, holder, key).ok_or_else(never_leased)?;
    // A worker that never saw this field has searched other boards, and its tally may well obey every law.
    if returned.numbering != issued.numbering {
        return Err(Malformed::new("lease", "it has come back without the numbering that it was given"));
    }
    Ok(issued)
}

/// These two take the types of a lease as parameters, so that a test can add a field.
fn issue<Lease: Message + Default + PartialEq, Oldest: Message + Default>(
    terms: &Lease,
    holder: &WorkerId,
    key: &TicketKey,
) -> Vec<u8> {
    let encoded = terms.encode_to_vec();
    let mut ticket = key.ticket(holder, &encoded);
    let has_newer_fields = transcode::<Lease>(&transcode::<Oldest>(terms)) != *terms;
    if has_newer_fields {
        ticket.extend(encoded);
    }
    ticket
}

fn redeem<Lease: Message + Default, Oldest: Message + Default + PartialEq>(
    terms: &Lease,
    ticket: &[u8],
    holder: &WorkerId,
    key: &TicketKey,
) -> Option<Lease> {
    let (hash, copy) = ticket.split_at_checked(HASH_BYTES)?;
    let encoded = if copy.is_empty() { terms.encode_to_vec() } else { copy.to_vec() };
    if !key.has_issued(hash, holder, &encoded) {
        return None;
    }
    let issued = Lease::decode(&encoded[..]).ok()?;
    let is_unchanged = transcode::<Oldest>(&issued) == transcode::<Oldest>(terms);
    if is_unchanged { Some(issued) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, PartialEq, Message)]
    struct LaterLease {
        #[prost(uint64, tag = "1")]
        id: u64,
        #[prost(uint64, tag = "99")]
        later_field: u64,
    }

    #[test]
    fn a_field_that_an_older_worker_drops_comes_back_from_the_ticket() {
        let key = TicketKey::new(b"secret".to_vec());
        let holder = "old".parse().unwrap();
        let issued = LaterLease { id: 7, later_field: 2 };
        let ticket = issue::<_, frozen::Lease>(&issued, &holder, &key);
        let redeemed = |id| redeem::<_, frozen::Lease>(&LaterLease { id, later_field: 0 }, &ticket, &holder, &key);
        assert_eq!(redeemed(7), Some(issued));
        assert_eq!(redeemed(8), None);
    }
}
