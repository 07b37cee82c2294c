//! The colours that all pictures share.

pub const INK: &str = "#1f2430";
pub const FAINT: &str = "#9aa1ad";
/// The coins' colours, as in the notebook. They also differ in lightness.
pub const BLUE: &str = "#1f5fbf";
pub const RED: &str = "#e0523c";
