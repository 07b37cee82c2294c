//! The runs that are simulated, and their answers by the naive reference.

use std::sync::LazyLock;

use coinperm_coordinator::internal::Histograms;
use coinperm_core::{BigUint, Board, Definition, Mode, Rule, naive};

/// A run, and what it must find.
pub struct Case {
    pub definition: Definition,
    pub perfect: BigUint,
    pub histograms: Option<Histograms>,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    vec![
        solve(".........", "012", Mode::Perfect, Rule::Sequential),
        solve(".........", "012", Mode::Spectrum, Rule::Sequential),
        solve("01..2...3", "0123", Mode::Perfect, Rule::Sequential),
        solve("01.3....3", "0123", Mode::Spectrum, Rule::Sequential),
        solve("....", "0123456", Mode::Spectrum, Rule::Simultaneous),
    ]
});

/// `cells` has a dot for each free cell.
fn solve(cells: &str, symbols: &str, mode: Mode, rule: Rule) -> Case {
    let size = cells.len().isqrt();
    let mut builder = Definition::builder(size).symbols(symbols.parse().unwrap()).mode(mode).rule(rule);
    // A template turns the symmetry reduction off, so a space with no fixed cell gets none.
    if cells.contains(|cell| cell != '.') {
        builder = builder.template(Some(cells.parse().unwrap()));
    }

    let mut perfect = BigUint::ZERO;
    let mut histograms = Histograms::default();
    for board in every_board(cells, symbols) {
        let lengths = naive::cycles(&board, rule);
        if lengths == [size.pow(4) as u64] {
            perfect += 1_u8;
        }
        let longest = *lengths.last().unwrap();
        *histograms.cycle_count.entry(lengths.len() as u32).or_default() += 1;
        *histograms.longest_cycle.entry(longest as u32).or_default() += 1;
        for length in lengths {
            *histograms.cycle_length.entry(length as u32).or_default() += 1;
        }
    }
    let histograms = if mode == Mode::Spectrum { Some(histograms) } else { None };
    Case { definition: builder.build().unwrap(), perfect, histograms }
}

fn every_board(cells: &str, symbols: &str) -> Vec<Board> {
    if !cells.contains('.') {
        return vec![cells.parse().unwrap()];
    }
    let mut boards = Vec::new();
    for symbol in symbols.chars() {
        let one_more_fixed = cells.replacen('.', &symbol.to_string(), 1);
        boards.extend(every_board(&one_more_fixed, symbols));
    }
    boards
}
