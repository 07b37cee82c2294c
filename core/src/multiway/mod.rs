//! Games in which the player has choices: the explorer of their states, and the maze that is built on it.

mod graph;
mod maze;

pub use maze::{Coins, Maze, NoCentre};
