//! The worked examples against the real tables, the weights of whole classes, and how sharp the line test is.

use std::collections::BTreeSet;

use super::line_test::{Direction, Line, TieMask};
use super::reduction::{LeastRow, Share, Ties};
use super::sharing::Leaders;
use super::view::View;
use crate::game::{Board, Rule, Symbol, Symbols, Symmetry};
use crate::space::{BoardCode, Definition, Layout, Mode, Numbering, Reduction};

const EXPLANATION: &str = include_str!("mod.rs");
const DEFAULT_SEED: u64 = 5;

fn example_reduction() -> LeastRow {
    let cells: Vec<usize> = (0..9).collect();
    LeastRow::new(&Definition::new(3, Symbols::STRAIGHT), View::AsItStands, &cells, Ties::Broken)
}

/// The code of a 3×3 board on `0123`, or of its first cells.
fn code_of(least_row: &LeastRow, text: &str) -> BoardCode {
    let mut code = BoardCode::default();
    for (cell, digit) in text.chars().filter_map(|character| character.to_digit(4)).enumerate() {
        code += least_row.lines().increment(cell, digit.into());
    }
    code
}

/// The digits of the line of three cells that has this rank.
fn line_with_rank(least_row: &LeastRow, rank: u16) -> String {
    let mut lines = (0..64).map(|code| format!("{}{}{}", code / 16, code / 4 % 4, code % 4));
    lines.find(|line| least_row.lines().row_0_rank(code_of(least_row, line)) == rank).unwrap()
}

/// One row of the tables in the explanation.
fn describe(least_row: &LeastRow, text: &str, line: Line) -> String {
    let cells = text.replace('/', "");
    let (name, digits): (_, String) = match line.direction {
        Direction::Row => ("row", cells.chars().skip(3 * line.index).take(3).collect()),
        Direction::Column => ("column", cells.chars().skip(line.index).step_by(3).collect()),
    };
    let code = code_of(least_row, text);
    let test = least_row.lines().test_of(line);
    let ties = test.apply(code, least_row.lines().row_0_rank(code));
    let result = if ties.is_refused() {
        "refused"
    } else if ties == TieMask::only(line) {
        "ties"
    } else {
        "passes"
    };
    let name = format!("{name} {}", line.index);
    let least_rank = test.least_ranks()[test.field().of(code)];
    let least_image = line_with_rank(least_row, least_rank);
    format!("//! {name:<10}{digits:<8}{least_image:<13}{least_rank:<10}{result}")
}

#[track_caller]
fn assert_explained(text: &str) {
    assert!(EXPLANATION.contains(text), "the explanation should say: {text}");
}

#[test]
fn the_example_has_the_real_ranks_and_results() {
    let least_row = example_reduction();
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
    let least_row = example_reduction();
    let board: Board = "011/123/231".parse().unwrap();
    let images = Symmetry::all(3, Rule::Sequential, Symbols::STRAIGHT).map(|map| map.apply(&board).to_string());
    let tied_images: Vec<String> = images.filter(|image| image.starts_with("011")).collect();
    assert_eq!(tied_images.len(), 2);
    assert_explained(&format!("gives the image `{}`", tied_images[1]));

    let code = code_of(&least_row, &tied_images[0]);
    assert_eq!(least_row.stabiliser(code, least_row.lines().test_all_lines(code)), Some(1));
    let other_code = code_of(&least_row, &tied_images[1]);
    assert_eq!(least_row.stabiliser(other_code, least_row.lines().test_all_lines(other_code)), None);
    assert_explained(&format!("all {} symmetries", least_row.group_order()));
}

fn seed() -> u64 {
    match std::env::var("PROPTEST_RNG_SEED") {
        Ok(text) => text.parse().expect("PROPTEST_RNG_SEED is a whole number"),
        Err(_) => DEFAULT_SEED,
    }
}

fn spectrum_layout(size: usize, symbols: Symbols, numbering: Numbering) -> Layout {
    let definition = Definition::builder(size).symbols(symbols).mode(Mode::Spectrum).build().unwrap();
    Layout::new(definition, numbering).unwrap()
}

fn reduction_of(layout: &Layout) -> &LeastRow {
    match layout.reduction() {
        Reduction::LeastRow(least_row) => least_row,
        Reduction::None => panic!("{:?} is not reduced", layout.definition()),
    }
}

fn code_in(layout: &Layout, board: &Board) -> BoardCode {
    layout.code_of(&layout.digits_of(board).unwrap())
}

#[test]
fn the_mirror_example_is_refused_and_its_image_is_not() {
    let layout = spectrum_layout(5, Symbols::STRAIGHT, Numbering::V2);
    let mut boards = [String::new(), String::new()];
    let drawing = include_str!("mirror.rs").lines().skip_while(|&line| line != "//! ```text");
    for line in drawing.skip(1).take(5) {
        let cells = line["//!".len()..].replace(' ', "").replace('.', "0");
        boards[0] += &cells[..5];
        boards[1] += &cells[5..];
    }
    let [board, image] = boards.map(|text| text.parse::<Board>().unwrap());
    assert_eq!(image, Board::from_fn(5, |row, column| board.get((5 - row) % 5, 4 - column)));
    assert_eq!(reduction_of(&layout).open_symmetries(code_in(&layout, &board)), 0);
    assert_eq!(reduction_of(&layout).open_symmetries(code_in(&layout, &image)), 1);
}

fn ties_of(rows: u32, columns: u32) -> TieMask {
    let mut ties = TieMask::default();
    for (direction, set) in [(Direction::Row, rows), (Direction::Column, columns)] {
        for index in (0..5).filter(|index| (set >> index) & 1 == 1) {
            ties |= TieMask::only(Line { direction, index });
        }
    }
    ties
}

#[test]
fn the_leaders_are_as_explained() {
    assert_eq!(Leaders::among(ties_of(0b00111, 0), 5), Leaders { count: 2, include_row_0: true });
    assert_eq!(Leaders::among(ties_of(0b10011, 0), 5), Leaders { count: 2, include_row_0: false });

    let mut counts = BTreeSet::new();
    for rows in (1..32).step_by(2) {
        counts.extend((0..32).map(|columns| Leaders::among(ties_of(rows, columns), 5).count));
    }
    assert_eq!(counts, BTreeSet::from([1, 2, 4, 5, 10]));
}

/// A board that is likely to have ties, or symmetries of its own.
fn regular_board(size: usize, symbols: &[Symbol], random: &mut fastrand::Rng) -> Board {
    let kinds_of_row = random.usize(1..=size);
    let period = random.usize(1..=2 * size).min(size);
    let arrows: Vec<Symbol> = (0..size * size).map(|_| symbols[random.usize(..symbols.len())]).collect();
    let shifts: Vec<usize> = (0..size).map(|_| random.usize(..size)).collect();
    let is_symmetric = random.u8(..4) == 0;
    Board::from_fn(size, |row, column| {
        if is_symmetric {
            return arrows[row.min(column) * size + row.max(column) % period];
        }
        arrows[row % kinds_of_row * size + (column + shifts[row]) % period]
    })
}

/// Gives whether any image's weight was left to the representative.
fn assert_class_is_counted_once(layout: &Layout, board: &Board) -> bool {
    let least_row = reduction_of(layout);
    let symmetries = Symmetry::all(board.size(), Rule::Sequential, layout.definition().symbols);
    let images: BTreeSet<Board> = symmetries.map(|symmetry| symmetry.apply(board)).collect();
    let mut total_weight = 0;
    let mut representatives = 0;
    let mut is_left_to_representative = false;
    for image in &images {
        let code = code_in(layout, image);
        let ties = least_row.lines().test_all_lines(code);
        let open_symmetries = least_row.open_symmetries(code);
        let stabiliser = least_row.stabiliser(code, ties);
        if stabiliser.is_some() {
            assert!(open_symmetries > 0, "the mirror refuses the representative {image}");
            representatives += 1;
        }
        if board.size() == 5 && layout.cut().is_some() && !ties.is_refused() && open_symmetries > 0 {
            assert_eq!(least_row.represents_class_of_size::<5>(code, open_symmetries), stabiliser.is_some(), "{image}");
        }
        total_weight += match least_row.share(code, ties, open_symmetries) {
            Share::Weight(weight) => weight,
            Share::IfRepresentative => {
                is_left_to_representative = true;
                stabiliser.map_or(0, |stabiliser| least_row.group_order() / stabiliser)
            }
        };
    }
    assert_eq!((representatives, total_weight), (1, images.len() as u64), "{board} in {:?}", layout.definition());
    is_left_to_representative
}

#[test]
fn on_every_set_of_symbols_a_class_has_one_representative_and_its_whole_weight() {
    let mut random = fastrand::Rng::with_seed(seed());
    let mut unshared_classes = 0;
    for mask in 1..=255_u8 {
        let arrows: Vec<Symbol> = Symbol::ALL.into_iter().filter(|symbol| (mask >> symbol.number()) & 1 == 1).collect();
        let text: String = arrows.iter().map(|symbol| symbol.number().to_string()).collect();
        let symbols: Symbols = text.parse().unwrap();
        for size in (3..=8).filter(|&size| Definition::new(size, symbols).can_be_finished()) {
            let first_layout = spectrum_layout(size, symbols, Numbering::V1);
            let second_layout = spectrum_layout(size, symbols, Numbering::V2);
            assert_class_is_counted_once(&first_layout, &regular_board(size, &arrows, &mut random));
            for _ in 0..12 {
                let board = regular_board(size, &arrows, &mut random);
                unshared_classes += u32::from(assert_class_is_counted_once(&second_layout, &board));
            }
        }
    }
    assert!(unshared_classes > 0, "no class tried the rule for shares that are not whole");
}

/// Over random 5×5 boards, how many a search must visit for each one that represents its class.
fn passes_per_class(symbols: Symbols, numbering: Numbering) -> f64 {
    let layout = spectrum_layout(5, symbols, numbering);
    let least_row = reduction_of(&layout);
    let mut random = fastrand::Rng::with_seed(seed());
    let mut passes = 0;
    let mut classes = 0;
    while classes < 20_000 {
        let digits: [u8; 25] = std::array::from_fn(|_| random.u8(..symbols.count() as u8));
        let code = layout.code_of(&digits);
        let ties = least_row.lines().test_all_lines(code);
        if !ties.is_refused() && least_row.open_symmetries(code) > 0 {
            passes += 1;
            classes += u32::from(least_row.stabiliser(code, ties).is_some());
        }
    }
    f64::from(passes) / f64::from(classes)
}

#[test]
fn few_boards_of_a_class_pass_the_line_test() {
    for (numbering, most_passes) in [(Numbering::V1, 1.4), (Numbering::V2, 1.2)] {
        for symbols in ["012", "0123"] {
            let passes = passes_per_class(symbols.parse().unwrap(), numbering);
            println!("{symbols} under numbering {numbering}: {passes:.4} boards pass for each class");
            assert!((1.0..=most_passes).contains(&passes));
        }
    }
}
