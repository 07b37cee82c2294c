//! The compression of a frame's pixels, which GIF prescribes: LZW.
//!
//! LZW keeps a table of strings of pixels, each with a code. It writes the code of the longest string that matches, and
//! adds that string and the next pixel to the table.
//!
//! The `gif` crate can do this too, but it looks up every pixel, and nearly all of ours are transparent. Here a run of
//! those is looked up at once, by its length.

type Code = u16;

const INDEX_BITS: u8 = 5;
/// Every pixel is an index below this. On its own, it has that index as its code.
pub const INDEX_COUNT: usize = 1 << INDEX_BITS;
/// These two codes follow. The first tells the reader to empty its table.
const CLEAR: Code = INDEX_COUNT as Code;
const END: Code = CLEAR + 1;
const MOST_CODE_BITS: u32 = 12;
const MOST_CODES: usize = 1 << MOST_CODE_BITS;

/// As `gif::Encoder::write_lzw_pre_encoded_frame` takes them.
pub fn compress(mut pixels: &[u8], transparent: u8) -> Vec<u8> {
    let mut table = Table::new(transparent);
    let mut output = Bits { bytes: vec![INDEX_BITS], waiting: 0, waiting_count: 0 };
    output.push(CLEAR, table.code_bits());
    while !pixels.is_empty() {
        if table.longer.len() > MOST_CODES {
            output.push(CLEAR, table.code_bits());
            table = Table::new(transparent);
        }
        let (code, length) = table.longest_match(pixels);
        output.push(code, table.code_bits());
        pixels = &pixels[length..];
        // The reader counts a new string after the last code too, so any pixel will do there.
        table.add(code, pixels.first().copied().unwrap_or(0));
    }
    output.push(END, table.code_bits());
    output.finish()
}

struct Table {
    /// By a string's code and a pixel, the code of the string that has that pixel more. It is 0 if there is none.
    longer: Vec<[Code; INDEX_COUNT]>,
    transparent: u8,
    /// The codes of 1, 2, 3, … transparent pixels.
    transparent_runs: Vec<Code>,
}

impl Table {
    fn new(transparent: u8) -> Self {
        let longer = vec![[0; INDEX_COUNT]; usize::from(END) + 1];
        Self { longer, transparent, transparent_runs: vec![transparent.into()] }
    }

    /// A code is written in as many bits as the greatest needs.
    fn code_bits(&self) -> u32 {
        let greatest_code = self.longer.len() - 1;
        (greatest_code.ilog2() + 1).min(MOST_CODE_BITS)
    }

    /// The code and the length of the longest string with which `pixels` begin.
    fn longest_match(&self, pixels: &[u8]) -> (Code, usize) {
        let longest_run = self.transparent_runs.len().min(pixels.len());
        let (mut code, mut length) = match count_leading(&pixels[..longest_run], self.transparent) {
            0 => (pixels[0].into(), 1),
            run => (self.transparent_runs[run - 1], run),
        };
        for &pixel in &pixels[length..] {
            let longer = self.longer[usize::from(code)][usize::from(pixel)];
            if longer == 0 {
                break;
            }
            code = longer;
            length += 1;
        }
        (code, length)
    }

    fn add(&mut self, code: Code, pixel: u8) {
        let new_code = self.longer.len() as Code;
        self.longer.push([0; INDEX_COUNT]);
        self.longer[usize::from(code)][usize::from(pixel)] = new_code;
        if pixel == self.transparent && self.transparent_runs.last() == Some(&code) {
            self.transparent_runs.push(new_code);
        }
    }
}

/// How many times `index` comes at the start of `pixels`. The processor compares 16 at a time.
fn count_leading(pixels: &[u8], index: u8) -> usize {
    let (blocks, _) = pixels.as_chunks::<16>();
    let in_blocks = 16 * blocks.iter().take_while(|&&block| block == [index; 16]).count();
    in_blocks + pixels[in_blocks..].iter().take_while(|&&pixel| pixel == index).count()
}

/// Codes packed into bytes, lowest bit first.
struct Bits {
    bytes: Vec<u8>,
    /// The bits that do not fill a byte yet.
    waiting: u32,
    waiting_count: u32,
}

impl Bits {
    fn push(&mut self, code: Code, bit_count: u32) {
        self.waiting |= u32::from(code) << self.waiting_count;
        self.waiting_count += bit_count;
        while self.waiting_count >= u8::BITS {
            self.bytes.push(self.waiting as u8);
            self.waiting >>= u8::BITS;
            self.waiting_count -= u8::BITS;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if self.waiting_count > 0 {
            self.bytes.push(self.waiting as u8);
        }
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use gif::{Decoder, Encoder, Frame};
    use proptest::prelude::*;

    use super::*;

    const TRANSPARENT: u8 = 31;

    fn assert_is_read_back(pixels: &[u8]) {
        let width = 100;
        let height = pixels.len() / width;
        let pixels = &pixels[..width * height];
        let buffer = compress(pixels, TRANSPARENT).into();
        let frame = Frame { width: width as u16, height: height as u16, buffer, ..Frame::default() };
        let mut encoder = Encoder::new(Vec::new(), frame.width, frame.height, &[0; 3 * INDEX_COUNT]).unwrap();
        encoder.write_lzw_pre_encoded_frame(&frame).unwrap();
        let gif = encoder.into_inner().unwrap();
        let mut decoder = Decoder::new(&gif[..]).unwrap();
        assert!(*decoder.read_next_frame().unwrap().unwrap().buffer == *pixels);
    }

    /// They hardly repeat, so they take many codes.
    fn varied_pixels(count: u32) -> Vec<u8> {
        let scrambled = |index: u32| (index.wrapping_mul(index).wrapping_mul(2_654_435_761) >> 27) as u8;
        (0..count).map(|index| TRANSPARENT - scrambled(index)).collect()
    }

    /// A reader may stop before the last code, so this compares bytes. On so few pixels, both tables are the same.
    #[test]
    fn the_pixels_may_end_just_where_the_codes_grow_longer() {
        for count in 1..300 {
            let pixels = varied_pixels(count);
            let mut frame = Frame { buffer: pixels[..].into(), ..Frame::default() };
            frame.make_lzw_pre_encoded();
            assert_eq!(compress(&pixels, TRANSPARENT), *frame.buffer);
        }
    }

    #[test]
    fn a_full_table_is_emptied() {
        assert_is_read_back(&varied_pixels(30_000));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(16))]

        #[test]
        fn runs_of_any_length_are_read_back(
            runs in prop::collection::vec((1..300_usize, 0..TRANSPARENT, 0..6_usize), 100..4000),
        ) {
            let mut pixels = Vec::new();
            for (gap, index, length) in runs {
                pixels.resize(pixels.len() + gap, TRANSPARENT);
                pixels.resize(pixels.len() + length, index);
            }
            assert_is_read_back(&pixels);
        }
    }
}
