//! The few colours of a GIF.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::lzw::INDEX_COUNT;

/// A GIF can have 256. More shades than these add little to its edges, and much to its size.
const MAX_COLOURS: usize = INDEX_COUNT - 1;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// The commonest colours of some images.
///
/// Those include the flat colours, which must stay exact. The rare ones are the edges between them.
pub struct Palette {
    colours: Vec<Colour>,
    /// For each colour of the images, the index of the nearest in `colours`.
    indices: BTreeMap<Colour, u8>,
}

impl Palette {
    pub fn of(images: &[Vec<Colour>]) -> Self {
        let mut pixel_counts = BTreeMap::<Colour, usize>::new();
        for run in images.iter().flat_map(|image| runs(image)) {
            *pixel_counts.entry(run[0]).or_default() += run.len();
        }
        let mut colours: Vec<Colour> = pixel_counts.keys().copied().collect();
        colours.sort_by_key(|colour| Reverse(pixel_counts[colour]));
        colours.truncate(MAX_COLOURS);

        let mut indices = BTreeMap::new();
        for &colour in pixel_counts.keys() {
            indices.insert(colour, index_of_nearest(colour, &colours));
        }
        Self { colours, indices }
    }

    /// The colours, as a GIF stores them. One more stands for [`transparent`](Self::transparent).
    pub fn bytes(&self) -> Vec<u8> {
        [self.colours.as_flattened(), &Colour::default()].concat()
    }

    /// The index that no image has. It marks the pixels that a frame leaves as they were.
    pub fn transparent(&self) -> u8 {
        self.colours.len() as u8
    }

    /// One of the images that the palette was made of, with each pixel as an index into it.
    pub fn index(&self, image: &[Colour]) -> Vec<u8> {
        let mut indices = Vec::with_capacity(image.len());
        for run in runs(image) {
            indices.resize(indices.len() + run.len(), self.indices[&run[0]]);
        }
        indices
    }
}

/// Most pixels are like the one before, so a run of them is looked up once.
fn runs(image: &[Colour]) -> impl Iterator<Item = &[Colour]> {
    image.chunk_by(|one, other| one == other)
}

fn index_of_nearest(colour: Colour, colours: &[Colour]) -> u8 {
    let nearest = (0..colours.len()).min_by_key(|&index| squared_distance(colour, colours[index]));
    nearest.unwrap_or(0) as u8
}

fn squared_distance(one: Colour, other: Colour) -> u32 {
    let mut sum = 0;
    for (part, other_part) in one.into_iter().zip(other) {
        sum += u32::from(part.abs_diff(other_part)).pow(2);
    }
    sum
}
