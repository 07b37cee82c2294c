//! The game as an animation, from opposite corners until a state repeats.
//!
//! The board is rendered four times: bare, and with one coin, the other, or both on every cell. Each frame is then
//! copied together from those, and holds only the cells that changed.

use std::collections::BTreeMap;

use coinperm_core::{Board, Rule};
use gif::{Encoder, Frame, Repeat};
use maud::html;

use super::board::{CELL, MARGIN, centre, over};
use super::error::PictureError;
use super::point::Point;
use super::style::{BLUE, RED};
use super::trajectory::trajectory;

const FRAME_CENTISECONDS: u16 = 35;
const OPENING_CENTISECONDS: u16 = 120;
const COIN_RADIUS: f64 = 0.42 * CELL;

type Colour = [u8; 3];

/// The four renderings, as indices into one palette.
struct Sheets {
    side: usize,
    palette: Vec<Colour>,
    /// Indexed by 1 for the first coin plus 2 for the second.
    pixels: Vec<Vec<u8>>,
}

impl Sheets {
    fn new(board: &Board) -> Result<Self, PictureError> {
        let render = |halves: Option<[&str; 2]>| {
            let coins = html! {
                @for cell in 0..board.size() * board.size() {
                    @let top = centre(cell, board.size()) - Point::new(0.0, COIN_RADIUS);
                    @for (sweep, colour) in halves.iter().flatten().enumerate() {
                        path d={"M" (top) "a" (COIN_RADIUS) " " (COIN_RADIUS) " 0 0 " (sweep) " 0 " (2.0 * COIN_RADIUS)}
                            fill=(colour) fill-opacity="0.45" stroke=(colour) stroke-width="3" {}
                    }
                }
            };
            let pixmap = over(board, &coins).pixels(1.0)?;
            Ok(pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect())
        };
        let halves = [None, Some([BLUE, BLUE]), Some([RED, RED]), Some([BLUE, RED])];
        let sheets: Vec<Vec<Colour>> = halves.into_iter().map(render).collect::<Result<_, PictureError>>()?;

        // The commonest colours are the flat ones, which must stay exact. The rest are the edges between them.
        let mut counts = BTreeMap::<Colour, usize>::new();
        sheets.iter().flatten().for_each(|&colour| *counts.entry(colour).or_default() += 1);
        let mut palette: Vec<Colour> = counts.keys().copied().collect();
        palette.sort_by_key(|colour| std::cmp::Reverse(counts[colour]));
        palette.truncate(256);
        let distance = |one: Colour, other: Colour| {
            (0..3).map(|part| u32::from(one[part].abs_diff(other[part])).pow(2)).sum::<u32>()
        };
        let nearest = |colour| {
            (0..=255).zip(&palette).min_by_key(|&(_, &entry)| distance(colour, entry)).map_or(0, |(index, _)| index)
        };
        let indices: BTreeMap<Colour, u8> = counts.keys().map(|&colour| (colour, nearest(colour))).collect();
        let pixels = sheets.iter().map(|sheet| sheet.iter().map(|colour| indices[colour]).collect()).collect();
        Ok(Self { side: sheets[0].len().isqrt(), palette, pixels })
    }

    /// The smallest block of cells that holds all of `changed`, with the coins on it.
    fn patch(&self, size: usize, changed: &[usize], (first, second): (usize, usize)) -> Frame<'static> {
        let extent = |coordinate: &dyn Fn(&usize) -> usize| {
            let coordinates = changed.iter().map(coordinate);
            coordinates.clone().min().unwrap_or(0)..coordinates.max().unwrap_or(0) + 1
        };
        let (rows, columns) = (extent(&|cell| cell / size), extent(&|cell| cell % size));
        let (cell_side, pixel) = (CELL as usize, |line: usize| MARGIN as usize + line * CELL as usize);
        let mut buffer = Vec::new();
        for y in pixel(rows.start)..pixel(rows.end) {
            for column in columns.clone() {
                let cell = (y - pixel(0)) / cell_side * size + column;
                let sheet = &self.pixels[usize::from(cell == first) + 2 * usize::from(cell == second)];
                buffer.extend_from_slice(&sheet[y * self.side + pixel(column)..][..cell_side]);
            }
        }
        let [left, top] = [columns.start, rows.start].map(|line| pixel(line) as u16);
        let [width, height] = [columns.len(), rows.len()].map(|cells| (cells * cell_side) as u16);
        Frame { left, top, width, height, buffer: buffer.into(), delay: FRAME_CENTISECONDS, ..Frame::default() }
    }

    fn whole(&self, size: usize, coins: (usize, usize)) -> Frame<'static> {
        let (cells, mut buffer) = (self.patch(size, &[0, size * size - 1], coins), self.pixels[0].clone());
        for (y, row) in (usize::from(cells.top)..).zip(cells.buffer.chunks(cells.width.into())) {
            buffer[y * self.side + usize::from(cells.left)..][..row.len()].copy_from_slice(row);
        }
        let side = self.side as u16;
        Frame { width: side, height: side, buffer: buffer.into(), delay: OPENING_CENTISECONDS, ..Frame::default() }
    }
}

/// Where the coins are in each frame. The state that repeats is left out, so that a cycle loops without a stutter.
fn positions(board: &Board, rule: Rule) -> Vec<(usize, usize)> {
    let half_step = |step: &[(usize, usize)]| (rule == Rule::Sequential).then_some((step[1].0, step[0].1));
    trajectory(board, rule).windows(2).flat_map(|step| [Some(step[0]), half_step(step)]).flatten().collect()
}

pub fn gif(board: &Board, rule: Rule) -> Result<Vec<u8>, PictureError> {
    let (sheets, positions, size) = (Sheets::new(board)?, positions(board, rule), board.size());
    let mut encoder = Encoder::new(Vec::new(), sheets.side as u16, sheets.side as u16, sheets.palette.as_flattened())?;
    encoder.set_repeat(Repeat::Infinite)?;
    encoder.write_frame(&sheets.whole(size, positions[0]))?;
    for step in positions.windows(2) {
        let moves = [[step[0].0, step[1].0], [step[0].1, step[1].1]];
        let changed: Vec<_> = moves.into_iter().filter(|[from, to]| from != to).flatten().collect();
        encoder.write_frame(&sheets.patch(size, &changed, step[1]))?;
    }
    Ok(encoder.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_perfect_game_has_two_frames_for_each_state_and_one_coin_moves_in_each() {
        let board = coinperm_core::notebook::board("Cycle81").unwrap();
        let positions = positions(&board, Rule::Sequential);
        assert_eq!(positions[..3], [(0, 8), (2, 8), (2, 7)]);
        assert!(positions.windows(2).all(|step| (step[0].0 == step[1].0) != (step[0].1 == step[1].1)));
        let bytes = gif(&board, Rule::Sequential).unwrap();
        assert_eq!(gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).count(), 162);
    }
}
