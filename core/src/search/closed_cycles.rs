//! From the cycles of the half step to the cycles of the game.

/// Cycles of the game that all have one length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GameCycles {
    pub length: u16,
    pub count: u16,
}

/// The game visits every other point of a half-step cycle. So one of odd length is one cycle of the game, and one of
/// even length is two of half that length.
#[inline]
pub(super) fn game_cycles(half_steps: u16) -> GameCycles {
    if half_steps % 2 == 1 {
        GameCycles { length: half_steps, count: 1 }
    } else {
        GameCycles { length: half_steps / 2, count: 2 }
    }
}

/// The cycles of the game that the decided cells of a node have closed: how many, and the longest.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClosedCycles {
    count: u16,
    longest: u16,
}

impl ClosedCycles {
    /// These, and some more half-step cycles, given by their lengths.
    #[inline]
    pub fn with(mut self, half_step_cycles: &[u16]) -> Self {
        for &half_steps in half_step_cycles {
            let cycles = game_cycles(half_steps);
            self.count += cycles.count;
            self.longest = self.longest.max(cycles.length);
        }
        self
    }

    #[inline]
    pub fn count(self) -> u16 {
        self.count
    }

    /// Whether a complete board with just these cycles is perfect.
    #[inline]
    pub fn is_perfect(self) -> bool {
        self.count == 1
    }

    #[inline]
    pub fn longest(self) -> u16 {
        self.longest
    }
}
