//! A frame of a GIF, copied together from pieces of images.

use std::ops::Range;

use gif::{DisposalMethod, Frame};

use super::lzw;

/// Indices into the palette, row by row. Every image starts at the top left of the animation, and is as wide.
pub struct Image {
    pub width: usize,
    pub pixels: Vec<u8>,
}

/// A rectangle of an image. It goes to the same place in a frame.
pub struct Piece<'a> {
    pub image: &'a Image,
    pub across: Range<usize>,
    pub down: Range<usize>,
}

/// What the frames so far have drawn.
pub struct Screen {
    image: Image,
    transparent: u8,
}

impl Screen {
    pub fn new(width: u16, height: u16, transparent: u8) -> Self {
        let pixels = vec![transparent; usize::from(width) * usize::from(height)];
        Self { image: Image { width: width.into(), pixels }, transparent }
    }

    /// Draws `pieces`, and gives the compressed frame that does the same.
    ///
    /// It is the least rectangle around them. A pixel that stays as it was is transparent, which takes the least room.
    pub fn draw(&mut self, pieces: &[Piece], delay_centiseconds: u16) -> Frame<'static> {
        let across = spanning(pieces.iter().map(|piece| piece.across.clone()));
        let down = spanning(pieces.iter().map(|piece| piece.down.clone()));
        let mut changes = vec![self.transparent; across.len() * down.len()];
        for piece in pieces {
            for y in piece.down.clone() {
                let wanted = &piece.image.pixels[y * piece.image.width..][piece.across.clone()];
                let shown = &mut self.image.pixels[y * self.image.width..][piece.across.clone()];
                let start = (y - down.start) * across.len() + piece.across.start - across.start;
                for ((change, &wanted), &shown) in changes[start..].iter_mut().zip(wanted).zip(&*shown) {
                    *change = if wanted == shown { *change } else { wanted };
                }
                shown.copy_from_slice(wanted);
            }
        }
        Frame {
            left: across.start as u16,
            top: down.start as u16,
            width: across.len() as u16,
            height: down.len() as u16,
            buffer: lzw::compress(&changes, self.transparent).into(),
            transparent: Some(self.transparent),
            dispose: DisposalMethod::Keep,
            delay: delay_centiseconds,
            ..Frame::default()
        }
    }
}

fn spanning(ranges: impl Iterator<Item = Range<usize>>) -> Range<usize> {
    ranges.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end)).unwrap_or_default()
}
