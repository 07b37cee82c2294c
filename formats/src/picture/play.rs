//! The game as an animation, from opposite corners until a state repeats.
//!
//! The board is rendered four times: bare, and with one coin, the other, or both on every cell. Each frame is then
//! copied together from those, and holds only the cells that changed.

use std::ops::Range;

use coinperm_core::{Board, Rule};
use gif::{Encoder, Frame, Repeat};
use maud::{Markup, html};

use crate::picture::board::{CELL_SIDE, MARGIN, centre, picture_over};
use crate::picture::error::PictureError;
use crate::picture::palette::{Colour, Palette};
use crate::picture::point::Point;
use crate::picture::style::{BLUE, RED};
use crate::picture::trajectory::{State, trajectory};

const FRAME_CENTISECONDS: u16 = 35;
const OPENING_CENTISECONDS: u16 = 120;
const COIN_RADIUS: f64 = 0.42 * CELL_SIDE;
const CELL_PIXELS: usize = CELL_SIDE as usize;
const MARGIN_PIXELS: usize = MARGIN as usize;

/// The bytes of a GIF that loops for ever.
pub fn gif(board: &Board, rule: Rule) -> Result<Vec<u8>, PictureError> {
    let renderings = Renderings::new(board)?;
    let states = frame_states(board, rule);
    let mut encoder = renderings.start_gif()?;
    encoder.write_frame(&renderings.opening_frame(states[0]))?;
    for step in states.windows(2) {
        let changed = changed_cells(step[0], step[1]);
        encoder.write_frame(&renderings.frame(&changed, step[1]))?;
    }
    Ok(encoder.into_inner()?)
}

/// Where the coins are in each frame. The state that repeats is left out, so that a cycle loops without a stutter.
fn frame_states(board: &Board, rule: Rule) -> Vec<State> {
    let mut states = Vec::new();
    for step in trajectory(board, rule).windows(2) {
        let before = step[0];
        let after = step[1];
        states.push(before);
        if rule == Rule::Sequential {
            states.push(State { first: after.first, second: before.second });
        }
    }
    states
}

/// The cells that a coin leaves or enters.
fn changed_cells(before: State, after: State) -> Vec<usize> {
    let mut cells = Vec::new();
    if before.first != after.first {
        cells.extend([before.first, after.first]);
    }
    if before.second != after.second {
        cells.extend([before.second, after.second]);
    }
    cells
}

/// The board's four renderings. Each is a square of indices into the palette, row by row.
struct Renderings {
    board_size: usize,
    side_pixels: usize,
    palette: Palette,
    bare: Vec<u8>,
    with_first_coin: Vec<u8>,
    with_second_coin: Vec<u8>,
    with_both_coins: Vec<u8>,
}

impl Renderings {
    fn new(board: &Board) -> Result<Self, PictureError> {
        let size = board.size();
        let images = [
            render(board, &html! {})?,
            render(board, &coin_on_every_cell(size, BLUE, BLUE))?,
            render(board, &coin_on_every_cell(size, RED, RED))?,
            render(board, &coin_on_every_cell(size, BLUE, RED))?,
        ];
        let palette = Palette::of(&images);
        let [bare, with_first_coin, with_second_coin, with_both_coins] = images.map(|image| palette.index(&image));
        Ok(Self {
            board_size: size,
            side_pixels: bare.len().isqrt(),
            palette,
            bare,
            with_first_coin,
            with_second_coin,
            with_both_coins,
        })
    }

    fn start_gif(&self) -> Result<Encoder<Vec<u8>>, PictureError> {
        let side = self.side_pixels as u16;
        let mut encoder = Encoder::new(Vec::new(), side, side, self.palette.bytes())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(encoder)
    }

    /// The whole picture, with the coins on it.
    fn opening_frame(&self, state: State) -> Frame<'static> {
        let mut pixels = self.bare.clone();
        for cell in [state.first, state.second] {
            let rendering = self.rendering_for(cell, state);
            let row = cell / self.board_size;
            let column = cell % self.board_size;
            for y in first_pixel(row)..first_pixel(row + 1) {
                let strip = self.strip(y, column);
                pixels[strip.clone()].copy_from_slice(&rendering[strip]);
            }
        }
        let side = self.side_pixels as u16;
        Frame { width: side, height: side, buffer: pixels.into(), delay: OPENING_CENTISECONDS, ..Frame::default() }
    }

    /// The smallest block of cells that holds all of `changed`, with the coins on it.
    fn frame(&self, changed: &[usize], state: State) -> Frame<'static> {
        let rows = spanning(changed.iter().map(|cell| cell / self.board_size));
        let columns = spanning(changed.iter().map(|cell| cell % self.board_size));
        let mut pixels = Vec::new();
        for row in rows.clone() {
            for y in first_pixel(row)..first_pixel(row + 1) {
                for column in columns.clone() {
                    let rendering = self.rendering_for(row * self.board_size + column, state);
                    pixels.extend_from_slice(&rendering[self.strip(y, column)]);
                }
            }
        }
        Frame {
            left: first_pixel(columns.start) as u16,
            top: first_pixel(rows.start) as u16,
            width: (columns.len() * CELL_PIXELS) as u16,
            height: (rows.len() * CELL_PIXELS) as u16,
            buffer: pixels.into(),
            delay: FRAME_CENTISECONDS,
            ..Frame::default()
        }
    }

    /// The rendering in which `cell` looks as it does in `state`.
    fn rendering_for(&self, cell: usize, state: State) -> &[u8] {
        match (cell == state.first, cell == state.second) {
            (false, false) => &self.bare,
            (true, false) => &self.with_first_coin,
            (false, true) => &self.with_second_coin,
            (true, true) => &self.with_both_coins,
        }
    }

    /// Where a rendering has the pixels that line `y` shares with a column of cells.
    fn strip(&self, y: usize, column: usize) -> Range<usize> {
        let start = y * self.side_pixels + first_pixel(column);
        start..start + CELL_PIXELS
    }
}

/// Where a row or column of cells begins.
fn first_pixel(row_or_column: usize) -> usize {
    MARGIN_PIXELS + row_or_column * CELL_PIXELS
}

/// The shortest range that holds all of `indices`. A frame cannot be empty, so for none it is `0..1`.
fn spanning(indices: impl Iterator<Item = usize> + Clone) -> Range<usize> {
    let least = indices.clone().min().unwrap_or(0);
    let greatest = indices.max().unwrap_or(0);
    least..greatest + 1
}

fn render(board: &Board, underlay: &Markup) -> Result<Vec<Colour>, PictureError> {
    let pixmap = picture_over(board, underlay).pixels(1.0)?;
    Ok(pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect())
}

/// Each coin is two half discs, so that two coins on one cell can be shown as half of each.
fn coin_on_every_cell(size: usize, left_colour: &str, right_colour: &str) -> Markup {
    html! {
        @for cell in 0..size * size {
            @let top = centre(cell, size) - Point::new(0.0, COIN_RADIUS);
            (half_disc(top, false, left_colour))
            (half_disc(top, true, right_colour))
        }
    }
}

/// The arc from a coin's top to its bottom.
fn half_disc(top: Point, is_clockwise: bool, colour: &str) -> Markup {
    let sweep = u8::from(is_clockwise);
    let diameter = 2.0 * COIN_RADIUS;
    let arc = format!("M{top}a{COIN_RADIUS} {COIN_RADIUS} 0 0 {sweep} 0 {diameter}");
    html! { path d=(arc) fill=(colour) fill-opacity="0.45" stroke=(colour) stroke-width="3" {} }
}

#[cfg(test)]
mod tests {
    use coinperm_core::notebook;

    use super::*;

    #[test]
    fn a_perfect_game_has_two_frames_for_each_state_and_one_coin_moves_in_each() {
        let board = notebook::board("Cycle81").unwrap();
        let states = frame_states(&board, Rule::Sequential);
        let opening = [State { first: 0, second: 8 }, State { first: 2, second: 8 }, State { first: 2, second: 7 }];
        assert_eq!(states[..3], opening);
        for step in states.windows(2) {
            let first_moves = step[0].first != step[1].first;
            let second_moves = step[0].second != step[1].second;
            assert_ne!(first_moves, second_moves);
        }

        let bytes = gif(&board, Rule::Sequential).unwrap();
        let decoder = gif::Decoder::new(&bytes[..]).unwrap();
        let frames: Vec<Frame> = decoder.into_iter().map(Result::unwrap).collect();
        assert_eq!(frames.len(), 162);
    }
}
