//! What a search counts.

use std::fmt;
use std::str::FromStr;

/// What is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Only the perfect boards, which allows pruning.
    #[default]
    Perfect,
    /// Also the histograms of every board's cycles.
    Spectrum,
}

/// Text that names no [`Mode`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the mode is `perfect` or `spectrum`")]
pub struct UnknownMode;

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(text: &str) -> Result<Self, UnknownMode> {
        match text {
            "perfect" => Ok(Self::Perfect),
            "spectrum" => Ok(Self::Spectrum),
            _ => Err(UnknownMode),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Perfect => "perfect",
            Self::Spectrum => "spectrum",
        })
    }
}
