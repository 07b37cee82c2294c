//! The game as an animation, until a state repeats.
//!
//! A game can have 29,282 frames, which is too many to render one by one. So a few `scenery` images are rendered, and
//! each frame is copied together from pieces of those. It holds only the pieces that may have changed.

mod frame;
mod palette;
mod scenery;

use coinperm_core::{Board, Rule};
use gif::{Encoder, Repeat};

use self::frame::Piece;
use self::scenery::{Scenery, Turn};
use crate::picture::error::PictureError;
use crate::picture::trajectory::{State, trajectory};

/// The width of an animation that is given none.
pub const USUAL_PIXELS_ACROSS: u32 = 600;
/// The time that it takes to make an animation grows with its frames times the square of its width. This is enough for
/// the longest game on 11×11, in the usual width.
const MOST_PIXELS_IN_ALL: u64 = 11_000_000_000;
const FRAME_CENTISECONDS: u16 = 50;
const OPENING_CENTISECONDS: u16 = 150;

/// What one frame shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Moment {
    coins: State,
    /// The step that is being played, from 1.
    step: usize,
    /// Who moves next.
    turn: Turn,
}

/// A game that is ready to be drawn.
pub struct Animation<'a> {
    board: &'a Board,
    rule: Rule,
    /// The state that repeats is left out, so that a cycle loops without a stutter.
    moments: Vec<Moment>,
    step_count: usize,
}

impl<'a> Animation<'a> {
    pub fn new(board: &'a Board, rule: Rule, start: State) -> Self {
        let states = trajectory(board, rule, start);
        let mut moments = Vec::new();
        for (step, pair) in (1..).zip(states.windows(2)) {
            let before = pair[0];
            let after = pair[1];
            if rule == Rule::Sequential {
                let halfway = State { first: after.first, second: before.second };
                moments.push(Moment { coins: before, step, turn: Turn::First });
                moments.push(Moment { coins: halfway, step, turn: Turn::Second });
            } else {
                moments.push(Moment { coins: before, step, turn: Turn::Both });
            }
        }
        Self { board, rule, moments, step_count: states.len() - 1 }
    }

    /// The greatest width in which it can be drawn in a reasonable time.
    pub fn most_pixels_across(&self) -> u32 {
        (MOST_PIXELS_IN_ALL / self.moments.len() as u64).isqrt() as u32
    }

    /// The bytes of a GIF that loops for ever. Its caption gives the step, and whose turn it is.
    pub fn gif(&self, pixels_across: u32, has_caption: bool) -> Result<Vec<u8>, PictureError> {
        let turns: &[Turn] = if self.rule == Rule::Sequential { &[Turn::First, Turn::Second] } else { &[Turn::Both] };
        let step_count = has_caption.then_some(self.step_count);
        let scenery = Scenery::render(self.board, turns, step_count, pixels_across)?;
        let (width, height) = scenery.size();
        let mut encoder = Encoder::new(Vec::new(), width, height, &scenery.palette().bytes())?;
        encoder.set_repeat(Repeat::Infinite)?;

        let mut previous = None;
        for &moment in &self.moments {
            let pieces = pieces(&scenery, previous, moment);
            let delay = if previous.is_none() { OPENING_CENTISECONDS } else { FRAME_CENTISECONDS };
            encoder.write_frame(&frame::of(&pieces, scenery.palette().transparent(), delay))?;
            previous = Some(moment);
        }
        Ok(encoder.into_inner()?)
    }
}

/// What turns the picture of the `previous` moment into that of this one. Later pieces cover earlier ones.
fn pieces(scenery: &Scenery, previous: Option<Moment>, moment: Moment) -> Vec<Piece<'_>> {
    let Moment { coins, step, turn } = moment;
    let mut pieces = Vec::new();
    let mut cells = vec![coins.first, coins.second];
    match previous {
        None => pieces.push(scenery.background()),
        Some(previous) => cells.extend([previous.coins.first, previous.coins.second]),
    }
    pieces.extend(cells.into_iter().map(|cell| scenery.cell(cell, coins, turn)));
    pieces.extend(scenery.step_number(step, previous.map_or(0, |previous| previous.step)));
    if previous.is_none_or(|previous| previous.turn != turn) {
        pieces.extend(scenery.turn_words(turn));
    }
    pieces
}

#[cfg(test)]
mod tests {
    use coinperm_core::notebook;

    use super::*;

    /// The picture after each frame, as indices into the palette.
    fn pictures(gif: &[u8]) -> Vec<Vec<u8>> {
        let decoder = gif::Decoder::new(gif).unwrap();
        let width = usize::from(decoder.width());
        let mut screen = vec![0; width * usize::from(decoder.height())];
        let mut pictures = Vec::new();
        for frame in decoder.into_iter().map(Result::unwrap) {
            for (y, line) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
                for (x, &index) in (usize::from(frame.left)..).zip(line) {
                    if Some(index) != frame.transparent {
                        screen[y * width + x] = index;
                    }
                }
            }
            pictures.push(screen.clone());
        }
        pictures
    }

    #[test]
    fn the_coins_take_turns_and_only_the_one_whose_turn_it_is_moves() {
        let board = notebook::board("Cycle81").unwrap();
        let moments = Animation::new(&board, Rule::Sequential, State::opposite_corners(3)).moments;
        let opening = [(0, 8, 1), (2, 8, 1), (2, 7, 2)];
        for (moment, (first, second, step)) in moments.iter().zip(opening) {
            assert_eq!((moment.coins, moment.step), (State { first, second }, step));
        }
        for pair in moments.windows(2) {
            assert_ne!(pair[0].turn, pair[1].turn);
            assert_eq!(pair[0].coins.first != pair[1].coins.first, pair[0].turn == Turn::First);
            assert_eq!(pair[0].coins.second != pair[1].coins.second, pair[0].turn == Turn::Second);
        }
    }

    #[test]
    fn a_frame_leaves_no_trace_of_those_before_it() {
        let board = notebook::board("Cycle81").unwrap();
        let whole = Animation::new(&board, Rule::Sequential, State::opposite_corners(3));
        let all_pictures = pictures(&whole.gif(131, true).unwrap());
        assert_eq!(all_pictures.len(), 162);
        for index in [1, 18, 161] {
            let alone = Animation { moments: vec![whole.moments[index]], ..whole };
            assert!(pictures(&alone.gif(131, true).unwrap())[0] == all_pictures[index], "frame {index}");
        }
    }

    #[test]
    fn the_caption_differs_in_every_frame() {
        let board = notebook::board("Cycle81").unwrap();
        let animation = Animation::new(&board, Rule::Sequential, State::opposite_corners(3));
        let mut captions = pictures(&animation.gif(200, true).unwrap());
        for picture in &mut captions {
            picture.truncate(picture.len() - 200 * 200);
        }
        captions.sort();
        captions.dedup();
        assert_eq!(captions.len(), 162);
    }
}
