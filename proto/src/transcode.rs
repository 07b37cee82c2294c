//! Between a message of today's contract and its namesake in the frozen one.

use prost::Message;

/// Gives a message as its namesake would arrive over the wire: without the fields that the namesake lacks.
///
/// # Panics
/// If the two types are not versions of one message.
pub fn transcode<Target: Message + Default>(message: &impl Message) -> Target {
    Target::decode(&message.encode_to_vec()[..]).expect("the contract only gains fields")
}
