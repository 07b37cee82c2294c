//! Holds the worked example in the comments of `links.rs` and `blocks.rs` to the numbers that the code gives.

use super::blocks::{Arrow, ZERO_BLOCK, double, eliminate_block, link_to, on_cycle, one_cycle, pass_through_cell};
use crate::game::Template;
use crate::search::links::{Links, moves_by_digit};
use crate::search::shown::assert_shown;
use crate::simd::{BLOCK_BYTES, Block, Instructions, Simd, VectorTask};
use crate::space::{Definition, Layout, Numbering};

const LINKS_TEXT: &str = include_str!("../links.rs");
const BLOCKS_TEXT: &str = include_str!("blocks.rs");

const POINTS: usize = 9;
const DOWN: usize = 0;
const RIGHT: usize = 1;
const LEFT: usize = 3;
const ALL_FOUR_NODES: usize = 0b1111;

/// The links of the example's node, and the moves of each digit.
fn node() -> (Links, Vec<Vec<u16>>) {
    let template: Template = "011/123/2..".parse().unwrap();
    let definition = Definition::builder(3).template(template).build().unwrap();
    let layout = Layout::new(definition, Numbering::V1).unwrap();
    let (links, closed) = Links::of_template(&layout);
    assert_eq!(closed, []);
    (links, moves_by_digit(&layout))
}

fn of_both_cells(by_point: &[u16]) -> Vec<u16> {
    [&by_point[..POINTS], &by_point[BLOCK_BYTES..][..POINTS]].concat()
}

#[test]
fn the_links_are_as_shown() {
    let (mut links, moves) = node();
    assert_shown(LINKS_TEXT, "next", of_both_cells(links.next()));
    assert_shown(LINKS_TEXT, "length", of_both_cells(links.lengths()));

    let mut closed = [0; POINTS];
    assert!(links.closes_at_once(1, &moves[DOWN]));
    assert_eq!(links.clone().eliminate(1, &moves[DOWN], &mut closed), 1);
    assert_eq!(closed[0], 4);

    assert_shown(LINKS_TEXT, "its exit", moves[LEFT].iter().map(|position| 16 + position));
    assert_eq!(links.eliminate(1, &moves[LEFT], &mut closed), 0);
    assert_shown(LINKS_TEXT, "next", &links.next()[..POINTS]);
    assert_shown(LINKS_TEXT, "length", &links.lengths()[..POINTS]);

    let mut cycle = vec![0];
    for index in 1..POINTS {
        let exit = moves[RIGHT][usize::from(cycle[index - 1])];
        cycle.push(links.next()[usize::from(exit)]);
    }
    assert_shown(LINKS_TEXT, "cycle", cycle);
    assert!(links.is_one_cycle(&moves[RIGHT]));
    assert_eq!(links.eliminate(0, &moves[RIGHT], &mut closed), 1);
    assert_eq!(closed[0], 81);
}

/// Asserts that the comment shows the first `count` bytes of the first block.
#[track_caller]
fn assert_bytes_shown<S: Simd>(simd: S, label: &str, bytes: S::Bytes, count: usize) {
    let mut blocks = [ZERO_BLOCK; 4];
    simd.store_quad(bytes, &mut blocks);
    assert_shown(BLOCKS_TEXT, label, blocks[0][..count].iter().map(|byte| byte.cast_signed()));
}

struct CheckBytes;

impl VectorTask for CheckBytes {
    type Output = ();

    fn run<S: Simd>(self, simd: S) {
        let with_padding = POINTS + 1;
        let (links, moves) = node();
        let arrows: Vec<Arrow<1>> = moves.iter().map(|moves| Arrow::new(moves)).collect();
        let (entries_by_block, _) = links.next().as_chunks::<BLOCK_BYTES>();
        let stored = |block: usize| -> Block { entries_by_block[block].map(|entry| link_to(entry, 2)) };
        let block_0 = simd.repeat(&stored(0));
        let block_1 = simd.repeat(&stored(1));
        assert_bytes_shown(simd, "block 0", block_0, with_padding);
        assert_bytes_shown(simd, "block 1", block_1, with_padding);

        assert_shown(BLOCKS_TEXT, "closing for ↓", &arrows[DOWN].closing_links()[0][..POINTS]);
        assert_shown(BLOCKS_TEXT, "closing for ←", &arrows[LEFT].closing_links()[0][..POINTS]);
        assert_eq!(arrows[DOWN].survivors(simd, [block_1]), 0);
        assert_eq!(arrows[LEFT].survivors(simd, [block_1]), ALL_FOUR_NODES);

        let mut cell = arrows[LEFT].entry_links(simd, [block_1]);
        assert_bytes_shown(simd, "by entry", cell[0], POINTS);

        let after_round_1 = double::<S, false>(simd, cell[0]);
        assert_bytes_shown(simd, "after round 1", after_round_1, POINTS);
        assert_bytes_shown(simd, "after round 2", double::<S, false>(simd, after_round_1), POINTS);
        eliminate_block::<S, 1, false>(simd, &mut cell, 0);
        assert_bytes_shown(simd, "after round 2", cell[0], POINTS);
        assert_eq!(simd.zero_blocks(on_cycle::<S, false>(simd, &cell)), ALL_FOUR_NODES);

        let child = pass_through_cell::<S, 1, false>(simd, block_0, &cell);
        let minus_16 = simd.repeat(&[(-16_i8).cast_unsigned(); BLOCK_BYTES]);
        assert_bytes_shown(simd, "looked up", simd.add_bytes(child, minus_16), with_padding);
        assert_bytes_shown(simd, "child", child, with_padding);

        let last_cell = arrows[RIGHT].entry_links(simd, [child]);
        assert_bytes_shown(simd, "by entry", last_cell[0], POINTS);
        assert_eq!(one_cycle(simd, &last_cell), ALL_FOUR_NODES);
    }
}

#[test]
fn the_bytes_are_as_shown() {
    for instructions in Instructions::available() {
        let has_run = instructions.run(CheckBytes).is_some();
        assert_eq!(has_run, instructions != Instructions::Scalar);
    }
}
