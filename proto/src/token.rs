//! The shared secret that opens a coordinator.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

const MAX_BYTES: usize = 512;

/// A secret. It has no `Display`, and its `Debug` hides it, so that it cannot slip into a log.
#[derive(Clone)]
pub struct Token(String);

/// Text that cannot be a token.
#[derive(Debug, thiserror::Error)]
#[error("a token is one word of 1 to {MAX_BYTES} visible ASCII characters")]
pub struct TokenError;

impl Token {
    /// The token that can lease and report, but not steer. It does not reveal this one.
    pub fn for_workers(&self) -> Self {
        let mut hash = Sha256::new();
        hash.update("coinperm worker token ");
        hash.update(&self.0);
        Self(hex::encode(hash.finalize()))
    }

    /// Compares in a time that tells nothing of the secret, not even its length.
    pub fn matches(&self, offered: &[u8]) -> bool {
        let own_digest = Sha256::digest(&self.0);
        let offered_digest = Sha256::digest(offered);
        own_digest.as_slice().ct_eq(offered_digest.as_slice()).into()
    }

    /// The secret itself, for a request header or a private file.
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl FromStr for Token {
    type Err = TokenError;

    /// Ignores the white space and byte-order mark that editors put around a word.
    fn from_str(text: &str) -> Result<Self, TokenError> {
        let word = text.trim_start_matches('\u{feff}').trim();
        let is_visible = word.bytes().all(|byte| byte.is_ascii_graphic());
        if word.is_empty() || word.len() > MAX_BYTES || !is_visible {
            return Err(TokenError);
        }
        Ok(Self(word.to_owned()))
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Token(…)")
    }
}
