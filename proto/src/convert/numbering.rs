//! A shard numbering, to and from a field that the first release lacks. An unset field means numbering 1.

use coinperm_core::Numbering;

use crate::malformed::Malformed;

/// Refuses a numbering that this release does not know.
pub fn read_numbering(field: Option<u32>) -> Result<Numbering, Malformed> {
    let Some(version) = field else {
        return Ok(Numbering::V1);
    };
    Numbering::from_version(version).ok_or_else(|| {
        let rule = format!("it is {version}, and this release has the numberings up to {}, from 1", Numbering::NEWEST);
        Malformed::new("numbering", rule)
    })
}

/// Leaves numbering 1 unset, so that such a message has the bytes that the first release gave it.
pub fn write_numbering(numbering: Numbering) -> Option<u32> {
    if numbering == Numbering::V1 { None } else { Some(numbering.version()) }
}
