//! Cuts a node of the scalar search into two, one for each side.

use std::ops::Range;

use super::{BLOCKS_PER_CELL, POINTS_PER_CELL};
use crate::search::links::Links;
use crate::search::perfect::blocks::{MAX_BLOCKS, link_to};
use crate::simd::{BLOCK_BYTES, Block, LANES, LaneSet, Lanes, Simd};

const STRIDE: usize = BLOCKS_PER_CELL * BLOCK_BYTES;
/// By block of a cell, the set of its points that are not padding.
const REAL_POINTS: [LaneSet; BLOCKS_PER_CELL] = [LaneSet::MAX, (1 << (POINTS_PER_CELL - BLOCK_BYTES)) - 1];
const MAX_POINTS: usize = MAX_BLOCKS * BLOCK_BYTES;

/// A list with room for every point, and for a spare vector.
type PointList = [u16; MAX_POINTS + LANES];

/// One side of the cut.
pub(super) struct Side {
    /// The numbers of its cells' points.
    points: Range<usize>,
    /// How many links leave it. As many enter it.
    crossing: usize,
    /// By label, the exit of each of those links, and the entry that it leads to. Stale points follow.
    exits: PointList,
    entries: PointList,
}

impl Side {
    pub const EMPTY: Self = Self { points: 0..0, crossing: 0, exits: [0; _], entries: [0; _] };

    /// Becomes the side whose cells have these heights.
    #[inline(always)]
    pub fn cut<S: Simd>(&mut self, simd: S, heights: Range<usize>, links: &Links) {
        self.points = heights.start * STRIDE..heights.end * STRIDE;
        let first_point = simd.splat(self.points.start as u16);
        let last_point = simd.splat(self.points.end as u16 - 1);
        let mut exits = simd.add(simd.load(&Lanes::COUNTING), first_point);
        let mut crossing = 0;
        for cell in self.entries_by_cell(links) {
            for (&entries, real_points) in cell.iter().zip(REAL_POINTS) {
                let entries = simd.load(&Lanes(entries));
                let is_below = simd.greater_signed(first_point, entries);
                let is_above = simd.greater_signed(entries, last_point);
                let is_outside = simd.or(is_below, is_above);
                let crossing_here = simd.set_lanes(is_outside) & real_points;
                simd.pack(exits, crossing_here, room_at(&mut self.exits, crossing));
                crossing += simd.pack(entries, crossing_here, room_at(&mut self.entries, crossing));
                exits = simd.add(exits, simd.splat(LANES as u16));
            }
        }
        self.crossing = crossing;

        // Spare rows repeat the last real one. So no path through the highest block of rows is longer than a real one.
        let last_entry = self.entries[crossing.saturating_sub(1) % MAX_POINTS];
        self.entries[crossing % MAX_POINTS..][..LANES].fill(last_entry);
        self.entries[(crossing + LANES) % MAX_POINTS..][..LANES].fill(last_entry);
    }

    #[inline(always)]
    fn entries_by_cell<'a>(&self, links: &'a Links) -> &'a [[[u16; BLOCK_BYTES]; BLOCKS_PER_CELL]] {
        let (blocks, _) = links.next()[self.points.clone()].as_chunks();
        blocks.as_chunks().0
    }

    pub fn heights(&self) -> Range<usize> {
        self.points.start / STRIDE..self.points.end / STRIDE
    }

    /// How many links leave it. As many enter it.
    #[inline(always)]
    pub fn crossing(&self) -> usize {
        self.crossing
    }

    /// Writes its node into `room`, and gives the part of `room` that it fills.
    ///
    /// Label i takes the place of point i, and the side's own points follow the labels. Row i is the link that leaves
    /// the other side by its label i. Padding leads to label 0.
    #[inline(always)]
    pub fn write_root<'a>(&self, other: &Self, links: &Links, room: &'a mut [Block; MAX_BLOCKS]) -> &'a [Block] {
        let row_blocks = self.crossing.div_ceil(BLOCK_BYTES).max(2);
        let blocks = row_blocks + self.points.len() / BLOCK_BYTES;
        // What turns the number of one of the side's points into its place in the node, and into a link to it.
        let place_shift = (row_blocks * BLOCK_BYTES).wrapping_sub(self.points.start) as u8;
        let link_shift = link_to(place_shift.into(), blocks);
        let link_to_label_0 = link_to(0, blocks);

        let (rows, cells) = room.split_at_mut(row_blocks);
        for (block, entries) in rows.iter_mut().zip(other.entries.as_chunks().0) {
            *block = links_to(entries, link_shift);
        }
        for ([low, high], [low_entries, high_entries]) in
            cells.as_chunks_mut().0.iter_mut().zip(self.entries_by_cell(links))
        {
            *low = links_to(low_entries, link_shift);
            *high = links_to(high_entries, link_shift);
            high[POINTS_PER_CELL - BLOCK_BYTES..].fill(link_to_label_0);
        }

        let bytes = room.as_flattened_mut();
        let mut link_to_label = link_to_label_0;
        for &exit in &self.exits[..self.crossing] {
            bytes[usize::from((exit as u8).wrapping_add(place_shift))] = link_to_label;
            link_to_label = link_to_label.wrapping_add(1);
        }
        &room[..blocks]
    }
}

#[inline(always)]
fn room_at(list: &mut PointList, place: usize) -> &mut [u16; LANES] {
    // The remainder changes nothing, and saves a bounds check.
    list[place % MAX_POINTS..].first_chunk_mut().expect("there is room for a spare vector")
}

#[inline(always)]
fn links_to(entries: &[u16; BLOCK_BYTES], link_shift: u8) -> Block {
    let mut links = [link_shift; BLOCK_BYTES];
    for (link, &entry) in links.iter_mut().zip(entries) {
        *link = link.wrapping_add(entry as u8);
    }
    links
}
