//! The named boards of the notebook that defines the game,
//! <https://community.wolfram.com/groups/-/m/t/990814>.

use super::board::Board;

const BOARDS: [(&str, &str); 4] = [
    ("EdsGame", "02332/23260/21245/31123/12332"),
    ("ErrorGame", "13223/32361/30347/20032/03223"),
    ("Cycle81", "013/320/003"),
    ("Cycle625", "20010/33220/30223/03320/10020"),
];

/// The names that [`board`] knows.
pub fn names() -> impl Iterator<Item = &'static str> {
    BOARDS.into_iter().map(|(name, _)| name)
}

/// The board of this name, in any letter case.
pub fn board(name: &str) -> Option<Board> {
    let (_, text) = BOARDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    text.parse().ok()
}
