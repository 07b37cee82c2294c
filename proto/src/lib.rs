//! The proto crate of coinperm.
