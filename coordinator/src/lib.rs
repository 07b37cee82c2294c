//! The coordinator crate of coinperm.
