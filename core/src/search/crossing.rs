//! The idea behind both vector searches: cut the undecided cells in two, and keep only the paths that cross the cut.
//!
//! This file has no code but the test of the example, here and in `spectrum` and `perfect/cut`.
//!
//! # Words
//!
//! The two *sides* are the *block* and the *far side*: `space/cut.rs` draws them. Many links lead from a side to
//! itself, and matter only to that side. The others *cross* the cut, as many one way as the other.
//!
//! - The links that leave a side are numbered, and are its *labels*. Those that enter it are its *rows*. So one side's
//!   labels are the other's rows.
//! - A *filling* of a side puts an arrow in each of its cells. It may close some cycles by itself. Apart from those,
//!   all that it does is to lead from each row to a label, in so many half steps.
//! - So a board's other cycles are those of two short permutations, one after the other. At 5×5 they have about 40
//!   points in place of 625, and each filling's permutation serves every filling of the other side.
//!
//! # An example
//!
//! In the node `011/123/2..` of `links.rs`, let the block be cell 8 and the far side cell 7. Six links cross each way:
//!
//! ```text
//! number                     0  1  2  3  4  5
//! exit of each label         0  1  3  4  5  7
//! entry of each row          0  1  2  3  4  7
//! ```
//!
//! Put `→` in the block. Row 0 enters at entry 0, and so comes to exit 1, which is label 1. Row 1 comes to exit 2,
//! whose link stays in the block for 3 half steps, to entry 6. That comes to exit 7, which is label 5. In all:
//!
//! ```text
//! row          0    1    2    3    4    5
//! block →      1/0  5/3  0/0  3/0  4/0  2/4      label / half steps
//! block ↓      2/0  3/0  4/0  0/7  5/0  1/0
//! ```
//!
//! The far side leads from the block's labels back to its rows. Its half steps include those of the crossing links:
//!
//! ```text
//! label        0     1    2     3    4    5
//! far ←        1/28  5/4  3/10  2/9  0/8  4/15   row / half steps
//! ```
//!
//! With `←` and `→`, label 0 leads to row 1, and so to label 5. It goes on to 4, 1, 2 and 3, and is back after 81 half
//! steps. That is the perfect board `011/123/231`.

#[cfg(test)]
mod tests {
    use crate::game::Template;
    use crate::search::links::{Links, moves_by_digit};
    use crate::search::shown::assert_shown;
    use crate::space::{Definition, Layout, Numbering};

    const THIS_TEXT: &str = include_str!("crossing.rs");
    const SPECTRUM_TEXT: &str = include_str!("spectrum/mod.rs");
    const PERFECT_TEXT: &str = include_str!("perfect/cut/mod.rs");

    const POINTS: usize = 9;
    const FIRST_FAR_POINT: u16 = 16;
    const BLOCK_ARROWS: [(&str, usize); 2] = [("→", 1), ("↓", 0)];
    const LEFT: usize = 3;

    /// Where it leads, and in how many half steps.
    type Path = (usize, u16);

    struct Example {
        links: Links,
        moves: Vec<Vec<u16>>,
        label_exits: Vec<usize>,
        row_entries: Vec<usize>,
    }

    impl Example {
        fn new() -> Self {
            let template: Template = "011/123/2..".parse().unwrap();
            let definition = Definition::builder(3).template(template).build().unwrap();
            let layout = Layout::new(definition, Numbering::V1).unwrap();
            let (links, _) = Links::of_template(&layout);
            let label_exits = (0..POINTS).filter(|&exit| links.next()[exit] >= FIRST_FAR_POINT).collect();
            let row_entries = (0..POINTS).filter(|&entry| links.previous()[entry] >= FIRST_FAR_POINT).collect();
            Self { links, moves: moves_by_digit(&layout), label_exits, row_entries }
        }

        /// By row.
        fn block_paths(&self, digit: usize) -> Vec<Path> {
            let path_from = |&row_entry: &usize| {
                let mut exit = usize::from(self.moves[digit][row_entry]);
                let mut length = 0;
                while !self.label_exits.contains(&exit) {
                    length += self.links.lengths()[exit];
                    exit = self.moves[digit][usize::from(self.links.next()[exit])].into();
                }
                (self.label_exits.binary_search(&exit).unwrap(), length)
            };
            self.row_entries.iter().map(path_from).collect()
        }

        /// By label.
        fn far_paths(&self, digit: usize) -> Vec<Path> {
            let mut links = self.links.clone();
            assert_eq!(links.eliminate(1, &self.moves[digit], &mut [0; POINTS]), 0);
            let row_after = |exit: usize| self.row_entries.binary_search(&links.next()[exit].into()).unwrap();
            self.label_exits.iter().map(|&exit| (row_after(exit), links.lengths()[exit])).collect()
        }

        /// By label: through the far side, and then through the block.
        fn round_trips(&self, block_digit: usize) -> Vec<Path> {
            let block_paths = self.block_paths(block_digit);
            let join = |(row, length): Path| (block_paths[row].0, length + block_paths[row].1);
            self.far_paths(LEFT).into_iter().map(join).collect()
        }
    }

    fn written(paths: &[Path]) -> impl Iterator<Item = String> {
        paths.iter().map(|(end, length)| format!("{end}/{length}"))
    }

    #[test]
    fn the_cut_is_as_shown() {
        let example = Example::new();
        assert_shown(THIS_TEXT, "exit of each label", &example.label_exits);
        assert_shown(THIS_TEXT, "entry of each row", &example.row_entries);
        assert_shown(THIS_TEXT, "far ←", written(&example.far_paths(LEFT)));
        for (arrow, digit) in BLOCK_ARROWS {
            assert_shown(THIS_TEXT, &format!("block {arrow}"), written(&example.block_paths(digit)));
        }
    }

    #[test]
    fn the_pivots_are_as_shown() {
        let example = Example::new();
        let far_paths = example.far_paths(LEFT);
        assert_shown(SPECTRUM_TEXT, "its link", far_paths.iter().map(|path| path.1));
        assert_shown(SPECTRUM_TEXT, "its row", far_paths.iter().map(|path| path.0));
        for (arrow, digit) in BLOCK_ARROWS {
            let mut paths = example.round_trips(digit);
            assert_shown(SPECTRUM_TEXT, &format!("lane {arrow}"), written(&paths));
            for pivot in 0..paths.len() {
                for earlier in 0..pivot {
                    if paths[pivot].0 == earlier {
                        paths[pivot] = (paths[earlier].0, paths[pivot].1 + paths[earlier].1);
                    }
                }
            }
            assert_shown(SPECTRUM_TEXT, &format!("taken {arrow}"), written(&paths));
        }
    }

    #[test]
    fn the_pairs_are_as_shown() {
        let example = Example::new();
        let far_paths = example.far_paths(LEFT);
        let label_before = |row: usize| far_paths.iter().position(|path| path.0 == row).unwrap();
        assert_shown(PERFECT_TEXT, "far ←", far_paths.iter().map(|path| path.0));
        assert_shown(PERFECT_TEXT, "its inverse", (0..far_paths.len()).map(label_before));
        for (arrow, digit) in BLOCK_ARROWS {
            let labels = example.block_paths(digit).into_iter().map(|path| path.0);
            assert_shown(PERFECT_TEXT, &format!("block {arrow}"), labels);
        }
        assert_shown(PERFECT_TEXT, "composed", example.round_trips(1).iter().map(|path| path.0));
    }
}
