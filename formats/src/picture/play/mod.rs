//! The game as an animation, until a state repeats.
//!
//! A game can have 29,282 frames, which is too many to render one by one. So a few `scenery` images are rendered, and
//! each frame is copied together from pieces of those. It holds only the pieces that may have changed.

mod frame;
mod lzw;
mod palette;
mod scenery;

use std::collections::BTreeSet;
use std::num::NonZero;

use coinperm_core::{Board, Rule};
use gif::{Encoder, Repeat};

use self::frame::{Piece, Screen};
use self::scenery::{Scenery, Turn};
use crate::picture::error::PictureError;
use crate::picture::trajectory::{State, trajectory};

/// The width of an animation that is given none. A long one is narrower, which keeps its file smaller.
const USUAL_PIXELS_ACROSS: u32 = 600;
const USUAL_PIXELS_ACROSS_IF_LONG: u32 = 360;
/// Every game on a 5×5 board has fewer.
const MOST_FRAMES_IF_SHORT: usize = 1300;
/// The time that it takes to make an animation grows with its frames times the square of its width. This is enough for
/// the longest game on 11×11, 600 pixels wide.
const MOST_PIXELS_IN_ALL: u64 = 11_000_000_000;
const FRAME_CENTISECONDS: u16 = 50;
const OPENING_CENTISECONDS: u16 = 150;
const CLOSING_CENTISECONDS: u16 = 300;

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
    moments: Vec<Moment>,
    /// Those that the moments have.
    turns: BTreeSet<Turn>,
    /// Of the whole game, even if fewer are drawn.
    step_count: usize,
}

impl<'a> Animation<'a> {
    /// It ends when a state repeats, or after `most_steps` if that is sooner.
    pub fn new(board: &'a Board, rule: Rule, start: State, most_steps: Option<NonZero<usize>>) -> Self {
        let mut states = trajectory(board, rule, start);
        let step_count = states.len() - 1;
        let drawn_steps = most_steps.map_or(step_count, |most| step_count.min(most.get()));
        states.truncate(drawn_steps + 1);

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
        moments.extend(closing_moment(&states));
        let turns = moments.iter().map(|moment| moment.turn).collect();
        Self { board, moments, turns, step_count }
    }

    pub fn frame_count(&self) -> usize {
        self.moments.len()
    }

    pub fn is_long(&self) -> bool {
        self.frame_count() > MOST_FRAMES_IF_SHORT
    }

    pub fn usual_pixels_across(&self) -> u32 {
        if self.is_long() { USUAL_PIXELS_ACROSS_IF_LONG } else { USUAL_PIXELS_ACROSS }
    }

    /// The greatest width in which it can be drawn in a reasonable time.
    pub fn most_pixels_across(&self) -> u32 {
        (MOST_PIXELS_IN_ALL / self.moments.len() as u64).isqrt() as u32
    }

    /// The bytes of a GIF that loops for ever. Its caption gives the step, and whose turn it is.
    pub fn gif(&self, pixels_across: u32, has_caption: bool) -> Result<Vec<u8>, PictureError> {
        let step_count = has_caption.then_some(self.step_count);
        let scenery = Scenery::render(self.board, &self.turns, step_count, pixels_across)?;
        let (width, height) = scenery.size();
        let mut encoder = Encoder::new(Vec::new(), width, height, &scenery.palette().bytes())?;
        encoder.set_repeat(Repeat::Infinite)?;

        let mut screen = Screen::new(width, height, scenery.palette().transparent());
        let mut previous = None;
        for &moment in &self.moments {
            let pieces = pieces(&scenery, previous, moment);
            let delay = match moment.turn {
                Turn::BackAt { .. } | Turn::CutShort => CLOSING_CENTISECONDS,
                _ if previous.is_none() => OPENING_CENTISECONDS,
                _ => FRAME_CENTISECONDS,
            };
            encoder.write_lzw_pre_encoded_frame(&screen.draw(&pieces, delay))?;
            previous = Some(moment);
        }
        Ok(encoder.into_inner()?)
    }
}

/// Where the last move leads. A game that is back at its start needs no such frame, and loops without a stutter.
fn closing_moment(states: &[State]) -> Option<Moment> {
    let (&last, earlier) = states.split_last()?;
    let turn = match earlier.iter().position(|&state| state == last) {
        Some(0) => return None,
        Some(steps_before) => Turn::BackAt { step: steps_before + 1 },
        None => Turn::CutShort,
    };
    Some(Moment { coins: last, step: earlier.len(), turn })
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
        let moments = Animation::new(&board, Rule::Sequential, State::opposite_corners(3), None).moments;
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
        let whole = Animation::new(&board, Rule::Sequential, State::opposite_corners(3), None);
        let all_pictures = pictures(&whole.gif(131, true).unwrap());
        assert_eq!(all_pictures.len(), 162);
        for index in [1, 18, 161] {
            let alone = Animation { moments: vec![whole.moments[index]], turns: whole.turns.clone(), ..whole };
            assert!(pictures(&alone.gif(131, true).unwrap())[0] == all_pictures[index], "frame {index}");
        }
    }

    #[test]
    fn a_game_that_starts_off_its_cycle_shows_its_last_move_and_holds_it() {
        let board = notebook::board("EdsGame").unwrap();
        let animation = Animation::new(&board, Rule::Simultaneous, State::opposite_corners(5), None);
        let last = animation.moments[animation.step_count];
        assert_eq!((last.coins, last.turn), (animation.moments[1].coins, Turn::BackAt { step: 2 }));
        let gif = animation.gif(100, true).unwrap();
        let last_frame = gif::Decoder::new(&gif[..]).unwrap().into_iter().last().unwrap().unwrap();
        assert_eq!(last_frame.delay, CLOSING_CENTISECONDS);

        let on_cycle = Animation::new(&board, Rule::Simultaneous, last.coins, None);
        assert_eq!(on_cycle.frame_count(), animation.step_count - 1);
    }

    #[test]
    fn only_a_game_that_is_cut_short_says_so() {
        let board = notebook::board("Cycle81").unwrap();
        let moments =
            |steps| Animation::new(&board, Rule::Sequential, State::opposite_corners(3), NonZero::new(steps)).moments;
        let whole = moments(81);
        assert_eq!((whole.len(), &whole), (162, &moments(1000)));
        let cut = moments(80);
        assert_eq!(cut[..160], whole[..160]);
        assert_eq!(cut[160..], [Moment { coins: whole[160].coins, step: 80, turn: Turn::CutShort }]);
    }

    #[test]
    fn the_caption_differs_in_every_frame() {
        let board = notebook::board("Cycle81").unwrap();
        let animation = Animation::new(&board, Rule::Sequential, State::opposite_corners(3), None);
        let mut captions = pictures(&animation.gif(200, true).unwrap());
        for picture in &mut captions {
            picture.truncate(picture.len() - 200 * 200);
        }
        captions.sort();
        captions.dedup();
        assert_eq!(captions.len(), 162);
    }
}
