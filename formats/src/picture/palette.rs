//! The 256 colours to which a GIF is limited.

use std::cmp::Reverse;
use std::collections::BTreeMap;

const MAX_COLOURS: usize = 256;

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
        for &colour in images.iter().flatten() {
            *pixel_counts.entry(colour).or_default() += 1;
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

    /// The colours, as a GIF stores them.
    pub fn bytes(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    /// One of the images that the palette was made of, with each pixel as an index into it.
    pub fn index(&self, image: &[Colour]) -> Vec<u8> {
        image.iter().map(|colour| self.indices[colour]).collect()
    }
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
