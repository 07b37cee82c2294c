//! The two rules by which the coins can move.

use std::fmt;
use std::str::FromStr;

/// How the two coins take their turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rule {
    /// The first coin moves, then the second reads the first's new cell. Always a permutation.
    #[default]
    Sequential,
    /// Both coins read, then both move. Two states can lead to the same one, so some may lie on no cycle.
    Simultaneous,
}

/// Text that names no [`Rule`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule is `sequential` or `simultaneous`")]
pub struct UnknownRule;

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(text: &str) -> Result<Self, UnknownRule> {
        match text {
            "sequential" => Ok(Self::Sequential),
            "simultaneous" => Ok(Self::Simultaneous),
            _ => Err(UnknownRule),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Sequential => "sequential",
            Self::Simultaneous => "simultaneous",
        })
    }
}
