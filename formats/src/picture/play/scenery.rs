//! The images from which an animation's frames are copied.
//!
//! One shows the bare board. For each turn, three more show the first coin, the second, or both, on every cell. Ten
//! show the caption with one digit in every place of the step's number.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use coinperm_core::Board;
use maud::{Markup, html};

use super::frame::{Image, Piece};
use super::palette::{Colour, Palette};
use crate::picture::board::{CELL_SIDE, COIN_RADIUS, MARGIN, centre, coin, picture_over, side};
use crate::picture::error::PictureError;
use crate::picture::point::Point;
use crate::picture::still::Picture;
use crate::picture::style::{BLUE, INK, RED};
use crate::picture::trajectory::State;

/// The caption is above the board. Its lengths are in units of which the animation is this many wide.
const UNITS_ACROSS: f64 = 600.0;
const CAPTION_HEIGHT: f64 = 48.0;
const CAPTION_MARGIN: f64 = 16.0;
const BASELINE: f64 = 35.0;
const FONT_SIZE: f64 = 26.0;
const DIGITS_START: f64 = 86.0;
const DIGIT_WIDTH: f64 = 17.0;
const SPACE_WIDTH: f64 = 9.0;
/// The words that say whose turn it is are to the right of this.
const TURN_START: f64 = 306.0;
/// The coin that moves next has a rim this wide, in the units of the board.
const RIM_WIDTH: f64 = 6.0;

/// Which coin moves next, or why none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Turn {
    First,
    Second,
    Both,
    /// The coins stand as they did before this step, which is not the first.
    BackAt {
        step: usize,
    },
    /// The game goes on, but no more of it is drawn.
    CutShort,
}

impl Turn {
    fn words(self) -> String {
        match self {
            Self::First => "Blue to move".to_owned(),
            Self::Second => "Red to move".to_owned(),
            Self::Both => "Both move".to_owned(),
            Self::BackAt { step } => format!("Back at step {step}"),
            Self::CutShort => "The game goes on".to_owned(),
        }
    }

    fn colour(self) -> &'static str {
        match self {
            Self::First => BLUE,
            Self::Second => RED,
            Self::Both | Self::BackAt { .. } | Self::CutShort => INK,
        }
    }
}

/// The coins on a cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Coins {
    First,
    Second,
    Both,
}

/// What one image shows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Bare,
    OnEveryCell(Coins, Turn),
    InEveryPlace { digit: usize },
}

pub struct Scenery {
    layout: Layout,
    palette: Palette,
    images: BTreeMap<Subject, Image>,
}

impl Scenery {
    /// With a `step_count`, there is a caption.
    pub fn render(
        board: &Board,
        turns: &BTreeSet<Turn>,
        step_count: Option<usize>,
        pixels_across: u32,
    ) -> Result<Self, PictureError> {
        let layout = Layout { board_size: board.size(), step_count, pixels_across };
        let mut subjects = vec![Subject::Bare];
        for &turn in turns {
            subjects.extend([Coins::First, Coins::Second, Coins::Both].map(|coins| Subject::OnEveryCell(coins, turn)));
        }
        if step_count.is_some() {
            subjects.extend((0..10).map(|digit| Subject::InEveryPlace { digit }));
        }

        let mut renderings: Vec<Vec<Colour>> = Vec::new();
        for &subject in &subjects {
            let pixmap = layout.draw(board, subject).pixels(pixels_across)?;
            renderings.push(pixmap.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect());
        }
        let palette = Palette::of(&renderings);
        let image = |rendering: &Vec<Colour>| Image { width: pixels_across as usize, pixels: palette.index(rendering) };
        let images = subjects.into_iter().zip(renderings.iter().map(image)).collect();
        Ok(Self { layout, palette, images })
    }

    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The width and the height, in pixels.
    pub fn size(&self) -> (u16, u16) {
        let whole = self.background();
        (whole.across.len() as u16, whole.down.len() as u16)
    }

    /// The whole picture, with no coins.
    pub fn background(&self) -> Piece<'_> {
        let image = &self.images[&Subject::Bare];
        Piece { image, across: 0..image.width, down: 0..image.pixels.len() / image.width }
    }

    /// `cell` as it looks when the coins are in `state`.
    pub fn cell(&self, cell: usize, state: State, turn: Turn) -> Piece<'_> {
        let subject = match (cell == state.first, cell == state.second) {
            (false, false) => Subject::Bare,
            (true, false) => Subject::OnEveryCell(Coins::First, turn),
            (false, true) => Subject::OnEveryCell(Coins::Second, turn),
            (true, true) => Subject::OnEveryCell(Coins::Both, turn),
        };
        let size = self.layout.board_size;
        let across = self.layout.row_or_column(cell % size, 0.0);
        let down = self.layout.row_or_column(cell / size, self.layout.caption_height());
        self.piece(subject, across, down)
    }

    /// The words that say whose turn it is, if there is a caption.
    pub fn turn_words(&self, turn: Turn) -> Option<Piece<'_>> {
        self.layout.step_count?;
        Some(self.piece(Subject::OnEveryCell(Coins::First, turn), TURN_START..UNITS_ACROSS, 0.0..CAPTION_HEIGHT))
    }

    /// The digits that turn the number `shown` into the greater number `step`. From 119 to 120, they are 2 and 0.
    pub fn step_number(&self, mut step: usize, mut shown: usize) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        for place in (0..self.layout.place_count()).rev() {
            if step != shown {
                let across = place_start(place)..place_start(place + 1);
                pieces.push(self.piece(Subject::InEveryPlace { digit: step % 10 }, across, 0.0..CAPTION_HEIGHT));
            }
            step /= 10;
            shown /= 10;
        }
        pieces
    }

    fn piece(&self, subject: Subject, across: Range<f64>, down: Range<f64>) -> Piece<'_> {
        let image = &self.images[&subject];
        let pixel = |units: f64| (units * f64::from(self.layout.pixels_across) / UNITS_ACROSS).round() as usize;
        let height = image.pixels.len() / image.width;
        Piece {
            image,
            across: pixel(across.start)..pixel(across.end),
            down: pixel(down.start)..pixel(down.end).min(height),
        }
    }
}

/// Where things are in every image.
struct Layout {
    board_size: usize,
    step_count: Option<usize>,
    pixels_across: u32,
}

impl Layout {
    fn caption_height(&self) -> f64 {
        if self.step_count.is_some() { CAPTION_HEIGHT } else { 0.0 }
    }

    /// The digits of the last step's number.
    fn place_count(&self) -> usize {
        self.step_count.map_or(0, |count| count.to_string().len())
    }

    fn board_scale(&self) -> f64 {
        UNITS_ACROSS / side(self.board_size)
    }

    /// Where a row or a column of cells lies, if the board begins at `offset`.
    fn row_or_column(&self, index: usize, offset: f64) -> Range<f64> {
        let edge = |index: usize| offset + self.board_scale() * (MARGIN + index as f64 * CELL_SIDE);
        edge(index)..edge(index + 1)
    }

    fn draw(&self, board: &Board, subject: Subject) -> Picture {
        let caption = html! {
            @if let Some(step_count) = self.step_count {
                g font-size=(FONT_SIZE) fill="currentColor" { (self.draw_caption(subject, step_count)) }
            }
        };
        let underlay = match subject {
            Subject::InEveryPlace { .. } => {
                return Picture::new(Point::new(UNITS_ACROSS, CAPTION_HEIGHT), String::new(), caption);
            }
            Subject::Bare => html! {},
            Subject::OnEveryCell(coins, turn) => html! {
                @for cell in 0..self.board_size.pow(2) { (draw_coins(centre(cell, self.board_size), coins, turn)) }
            },
        };
        let body = html! {
            (caption)
            g transform={"translate(0 " (self.caption_height()) ") scale(" (self.board_scale()) ")"} {
                (picture_over(board, &underlay).body())
            }
        };
        Picture::new(Point::new(UNITS_ACROSS, UNITS_ACROSS + self.caption_height()), String::new(), body)
    }

    fn draw_caption(&self, subject: Subject, step_count: usize) -> Markup {
        match subject {
            Subject::Bare => html! {
                text x=(CAPTION_MARGIN) y=(BASELINE) { "Step" }
                text x=(place_start(self.place_count()) + SPACE_WIDTH) y=(BASELINE) { "of " (step_count) }
            },
            Subject::OnEveryCell(_, turn) => html! {
                text x=(UNITS_ACROSS - CAPTION_MARGIN) y=(BASELINE) text-anchor="end" fill=(turn.colour()) {
                    (turn.words())
                }
            },
            Subject::InEveryPlace { digit } => html! {
                @for place in 0..self.place_count() { text x=(place_start(place)) y=(BASELINE) { (digit) } }
            },
        }
    }
}

fn place_start(place: usize) -> f64 {
    DIGITS_START + place as f64 * DIGIT_WIDTH
}

fn draw_coins(centre: Point, coins: Coins, turn: Turn) -> Markup {
    let (left_colour, right_colour) = match coins {
        Coins::First => (BLUE, BLUE),
        Coins::Second => (RED, RED),
        Coins::Both => (BLUE, RED),
    };
    let has_rim = [left_colour, right_colour].contains(&turn.colour());
    html! {
        (coin(centre, left_colour, right_colour))
        @if has_rim {
            circle transform={"translate(" (centre) ")"} r=(COIN_RADIUS) stroke=(turn.colour())
                stroke-width=(RIM_WIDTH) {}
        }
    }
}
