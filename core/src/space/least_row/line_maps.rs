//! Tables of what the symmetries do to one line.

use crate::game::{Symbol, Turn};

/// How the symmetries with one [`Turn`], and one shift to the left, make a row out of a line.
#[derive(Debug)]
pub(super) struct LineMap {
    /// By the code of the line, the code of the row.
    images: Vec<u16>,
    /// By place in the row, the place in the line that its digit comes from.
    source_places: Vec<usize>,
    takes_lines_backward: bool,
}

/// The line maps that take their lines from one direction: from the rows, or from the columns.
#[derive(Debug)]
pub(super) struct LineMaps {
    /// For the rows, the identity comes first.
    maps: Vec<LineMap>,
    /// By code, the least rank among its images.
    least_ranks: Vec<u16>,
    /// By code, the set of the maps that give it that rank.
    least_maps: Vec<u64>,
}

impl LineMap {
    pub fn new(turn: Turn, shift_left: usize, size: usize, symbols: &[Symbol]) -> Self {
        let base = symbols.len();
        let digit_of = |symbol| symbols.iter().position(|&other| other == symbol).expect("the turn keeps the symbols");
        let turned_digits: Vec<usize> = symbols.iter().map(|&symbol| digit_of(turn.symbol(symbol))).collect();

        // The table starts with the empty line. Each place, most significant first, extends every entry by a digit.
        let mut images = vec![0];
        let mut source_places = vec![0; size];
        for place in 0..size {
            let flipped_place = if turn.flips_columns() { size - 1 - place } else { place };
            let new_place = (flipped_place + size - shift_left) % size;
            source_places[new_place] = place;
            let place_value = base.pow((size - 1 - new_place) as u32);

            let mut longer_images = Vec::with_capacity(images.len() * base);
            for &image in &images {
                longer_images.extend(turned_digits.iter().map(|&digit| image + (digit * place_value) as u16));
            }
            images = longer_images;
        }
        Self { images, source_places, takes_lines_backward: turn.flips_rows() }
    }

    /// The code of the row that it makes of the line with this code.
    #[inline(always)]
    pub fn image(&self, line_code: usize) -> usize {
        usize::from(self.images[line_code])
    }

    /// For a map of the rows that leaves row 0 in its place: the cell from which this cell of the image comes.
    pub fn source_of(&self, cell: usize) -> usize {
        let size = self.source_places.len();
        let row = cell / size;
        let source_row = if self.takes_lines_backward { (size - row) % size } else { row };
        source_row * size + self.source_places[cell % size]
    }

    /// Whether the image's next row comes from the line before, and not from the line after.
    #[inline(always)]
    pub fn takes_lines_backward(&self) -> bool {
        self.takes_lines_backward
    }
}

impl LineMaps {
    /// Takes the rank of each code.
    pub fn new(maps: Vec<LineMap>, ranks: &[u16]) -> Self {
        debug_assert!((1..=64).contains(&maps.len()), "a set of maps fits one word");
        let mut least_ranks = Vec::with_capacity(ranks.len());
        let mut least_maps = Vec::with_capacity(ranks.len());
        for line_code in 0..ranks.len() {
            let image_ranks = maps.iter().map(|map| ranks[map.image(line_code)]);
            let least_rank = image_ranks.clone().min().expect("there is a map");
            let mut maps_to_least = 0;
            for (index, rank) in image_ranks.enumerate() {
                maps_to_least |= u64::from(rank == least_rank) << index;
            }
            least_ranks.push(least_rank);
            least_maps.push(maps_to_least);
        }
        Self { maps, least_ranks, least_maps }
    }

    #[inline(always)]
    pub fn maps(&self) -> &[LineMap] {
        &self.maps
    }

    /// By code, the least rank among its images.
    pub fn least_ranks(&self) -> &[u16] {
        &self.least_ranks
    }

    /// The set of the maps that give this code its least rank: bit i is map i.
    #[inline(always)]
    pub fn least_maps(&self, line_code: usize) -> u64 {
        self.least_maps[line_code]
    }
}

/// The rank of each of the first `line_codes` codes, when they are put in order by `key`, and then by value.
pub(super) fn rank_codes<Key: Ord>(line_codes: usize, key: impl Fn(usize) -> Key) -> Vec<u16> {
    let mut codes_by_rank: Vec<usize> = (0..line_codes).collect();
    // The sort is stable, so equals stay in the order of their codes.
    codes_by_rank.sort_by_cached_key(|&line_code| key(line_code));

    let mut ranks = vec![0; line_codes];
    for (rank, line_code) in codes_by_rank.into_iter().enumerate() {
        ranks[line_code] = rank as u16;
    }
    ranks
}
