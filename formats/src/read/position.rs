//! A place in the input.

use std::fmt;

/// A line and a column, both counted in characters from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    line: u64,
    column: u64,
}

impl Position {
    pub(super) const START: Self = Self { line: 1, column: 1 };

    pub(super) fn right(self, columns: usize) -> Self {
        Self { line: self.line, column: self.column + columns as u64 }
    }

    pub(super) fn is_line_start(self) -> bool {
        self.column == 1
    }

    pub(super) fn shares_line(self, other: Self) -> bool {
        self.line == other.line
    }

    /// Where `text` ends, if it starts here.
    pub(super) fn after(mut self, text: &str) -> Self {
        for character in text.chars() {
            self = if character == '\n' { Self { line: self.line + 1, column: 1 } } else { self.right(1) };
        }
        self
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}, column {}", self.line, self.column)
    }
}
