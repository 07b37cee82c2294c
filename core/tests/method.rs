//! The example of a representative in `docs/method.md`, worked out with no search.

use std::collections::{BTreeSet, HashSet};

use coinperm_core::{Board, Rule, Symbol, Symbols, Symmetry, naive};

const PAGE: &str = include_str!("../../docs/method.md");
const SIZE: usize = 3;

/// The images whose top row is least in dictionary order, least first.
fn passing(images: &BTreeSet<String>) -> Vec<&str> {
    let top_row = &images.first().unwrap()[..SIZE];
    images.iter().map(String::as_str).filter(|image| image.starts_with(top_row)).collect()
}

fn images(board: &Board) -> BTreeSet<String> {
    let symmetries = Symmetry::all(SIZE, Rule::Sequential, Symbols::STRAIGHT);
    symmetries.map(|symmetry| symmetry.apply(board).to_string()).collect()
}

#[test]
fn the_page_lists_the_passing_images_of_cycle81() {
    let images = images(&"013/320/003".parse().unwrap());
    assert!(PAGE.contains(&format!("has {} images", images.len())));
    assert!(PAGE.contains(&format!("\n    {}\n", passing(&images).join("   "))));
}

#[test]
fn the_page_counts_the_passing_boards_and_the_representatives() {
    let mut seen = HashSet::new();
    let mut passing_count = 0;
    let mut class_count = 0;
    let mut perfect_count = 0;
    for number in 0..4_usize.pow(9) {
        let board = Board::from_fn(SIZE, |row, column| Symbol::ALL[(number >> (2 * (row * SIZE + column))) % 4]);
        if seen.contains(&board.to_string()) {
            continue;
        }
        let images = images(&board);
        passing_count += passing(&images).len();
        class_count += 1;
        perfect_count += usize::from(naive::is_perfect(&board, Rule::Sequential));
        seen.extend(images);
    }
    let figures = format!("{passing_count} pass and {class_count} are representatives. {perfect_count} of those");
    assert!(PAGE.replace(',', "").contains(&figures), "{figures}");
}
