//! A frame of a GIF, copied together from pieces of images.

use std::ops::Range;

use gif::{DisposalMethod, Frame};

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

/// The least rectangle around `pieces`. Between them it is `transparent`, and the frames before it show through.
pub fn of(pieces: &[Piece], transparent: u8, delay_centiseconds: u16) -> Frame<'static> {
    let across = spanning(pieces.iter().map(|piece| piece.across.clone()));
    let down = spanning(pieces.iter().map(|piece| piece.down.clone()));
    let mut pixels = vec![transparent; across.len() * down.len()];
    for piece in pieces {
        for y in piece.down.clone() {
            let line = &piece.image.pixels[y * piece.image.width..][piece.across.clone()];
            let start = (y - down.start) * across.len() + piece.across.start - across.start;
            pixels[start..][..line.len()].copy_from_slice(line);
        }
    }
    Frame {
        left: across.start as u16,
        top: down.start as u16,
        width: across.len() as u16,
        height: down.len() as u16,
        buffer: pixels.into(),
        transparent: Some(transparent),
        dispose: DisposalMethod::Keep,
        delay: delay_centiseconds,
        ..Frame::default()
    }
}

fn spanning(ranges: impl Iterator<Item = Range<usize>>) -> Range<usize> {
    ranges.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end)).unwrap_or_default()
}
