//! The worker crate of coinperm.
