//! The worked example against the real tables, and how sharp the line test is.

use super::line_test::{Direction, Line, LineTest, TieMask};
use super::reduction::LeastRow;
use crate::game::{Board, Rule, Symbols, Symmetry};
use crate::space::board_code::BoardCode;
use crate::space::definition::Definition;

const EXPLANATION: &str = include_str!("mod.rs");
const DEFAULT_SEED: u64 = 5;

/// The code of a 3×3 board on `0123`, or of its first cells.
fn code_of(least_row: &LeastRow, text: &str) -> BoardCode {
    let mut code = BoardCode::default();
    for (cell, digit) in text.chars().filter_map(|character| character.to_digit(4)).enumerate() {
        code += least_row.increment(cell, digit.into());
    }
    code
}

/// The digits of the line of three cells that has this rank.
fn line_with_rank(least_row: &LeastRow, rank: u16) -> String {
    let mut lines = (0..64).map(|code| format!("{}{}{}", code / 16, code / 4 % 4, code % 4));
    lines.find(|line| least_row.row_0_rank(code_of(least_row, line)) == rank).unwrap()
}

/// One row of the tables in the explanation.
fn describe(least_row: &LeastRow, text: &str, line: Line) -> String {
    let cells = text.replace('/', "");
    let (name, digits): (_, String) = match line.direction {
        Direction::Row => ("row", cells.chars().skip(3 * line.index).take(3).collect()),
        Direction::Column => ("column", cells.chars().skip(line.index).step_by(3).collect()),
    };
    let code = code_of(least_row, text);
    let test = least_row.test_of(line);
    let ties = test.apply(code, least_row.row_0_rank(code));
    let result = if ties.is_refused() {
        "refused"
    } else if ties == TieMask::only(line) {
        "ties"
    } else {
        "passes"
    };
    let name = format!("{name} {}", line.index);
    let least_rank = test.least_rank(code);
    let least_image = line_with_rank(least_row, least_rank);
    format!("//! {name:<10}{digits:<8}{least_image:<13}{least_rank:<10}{result}")
}

#[track_caller]
fn assert_explained(text: &str) {
    assert!(EXPLANATION.contains(text), "the explanation should say: {text}");
}

#[test]
fn the_example_has_the_real_ranks_and_results() {
    let least_row = LeastRow::new(&Definition::new(3, Symbols::STRAIGHT));
    let first_ranks: Vec<String> = (0..6).map(|rank| format!("`{}`", line_with_rank(&least_row, rank))).collect();
    assert_explained(&first_ranks.join(", "));

    assert_explained(&describe(&least_row, "011/123/21.", Line { direction: Direction::Column, index: 1 }));
    for direction in [Direction::Row, Direction::Column] {
        for index in 0..3 {
            assert_explained(&describe(&least_row, "011/123/231", Line { direction, index }));
        }
    }
}

#[test]
fn the_example_breaks_its_tie_as_stated() {
    let least_row = LeastRow::new(&Definition::new(3, Symbols::STRAIGHT));
    let board: Board = "011/123/231".parse().unwrap();
    let images = Symmetry::all(3, Rule::Sequential, Symbols::STRAIGHT).map(|map| map.apply(&board).to_string());
    let tied_images: Vec<String> = images.filter(|image| image.starts_with("011")).collect();
    assert_eq!(tied_images.len(), 2);
    assert_explained(&format!("gives the image `{}`", tied_images[1]));

    let code = code_of(&least_row, &tied_images[0]);
    assert_eq!(least_row.stabiliser(code, least_row.test_all_lines(code)), Some(1));
    let other_code = code_of(&least_row, &tied_images[1]);
    assert_eq!(least_row.stabiliser(other_code, least_row.test_all_lines(other_code)), None);
    assert_explained(&format!("all {} symmetries", least_row.group_order()));
}

fn seed() -> u64 {
    match std::env::var("PROPTEST_RNG_SEED") {
        Ok(text) => text.parse().expect("PROPTEST_RNG_SEED is a whole number"),
        Err(_) => DEFAULT_SEED,
    }
}

/// Over random 5×5 boards, how many pass the line test for each one that represents its class.
fn passes_per_class(symbols: Symbols) -> f64 {
    let least_row = LeastRow::new(&Definition::new(5, symbols));
    let increments_of = |cell| (0..symbols.count() as u64).map(|digit| least_row.increment(cell, digit)).collect();
    let increments: Vec<Vec<BoardCode>> = (0..25).map(increments_of).collect();
    let tests: Vec<LineTest> = (0..25).flat_map(|cell| least_row.tests_completed_by(cell)).collect();

    let mut random = fastrand::Rng::with_seed(seed());
    let mut passes = 0;
    let mut classes = 0;
    while classes < 20_000 {
        let mut code = BoardCode::default();
        for by_digit in &increments {
            code += by_digit[random.usize(..by_digit.len())];
        }
        let mut ties = TieMask::default();
        for test in &tests {
            ties |= test.apply(code, least_row.row_0_rank(code));
        }
        passes += u32::from(!ties.is_refused());
        classes += u32::from(least_row.stabiliser(code, ties).is_some());
    }
    f64::from(passes) / f64::from(classes)
}

#[test]
fn few_boards_of_a_class_pass_the_line_test() {
    for symbols in ["012", "0123"] {
        let passes = passes_per_class(symbols.parse().unwrap());
        println!("{symbols}: {passes:.4} boards pass for each class");
        assert!((1.0..=1.4).contains(&passes));
    }
}
