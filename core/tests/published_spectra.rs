//! Checks of the complete histograms in `results/`. None runs a search.

#[allow(dead_code, reason = "its `main` is not called")]
#[path = "../examples/short_cycles.rs"]
mod short_cycles;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use coinperm_core::{Board, Rule, Symbol, naive};
use serde_json::Value;

const RUNS: [&str; 3] = ["4x4-0123-spectrum", "5x5-012-spectrum", "5x5-0123-spectrum"];
const GREATEST_SHORT_LENGTH: usize = 7;
const RANDOM_BOARDS: u32 = 1_000_000;
/// Rarer values are pooled with the next, since the chi-squared test needs many boards in each bin.
const FEWEST_EXPECTED_BOARDS: f64 = 20.0;
/// A true histogram exceeds this for fewer than one seed in 500.
const MOST_DEVIATIONS: f64 = 4.0;

type Histogram = BTreeMap<u64, u128>;

fn read_result(file_name: &str) -> String {
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("../results");
    fs::read_to_string(results.join(file_name)).unwrap()
}

fn read_report(name: &str) -> Value {
    serde_json::from_str(&read_result(&format!("{name}.json"))).unwrap()
}

struct Run {
    size: usize,
    symbols: Vec<usize>,
    report: Value,
}

impl Run {
    fn read(name: &str) -> Self {
        let report = read_report(name);
        let size = report["size"].as_u64().unwrap() as usize;
        let symbols = report["symbols"].as_str().unwrap().bytes().map(|digit| usize::from(digit - b'0')).collect();
        Self { size, symbols, report }
    }

    fn histogram(&self, name: &str) -> Histogram {
        let mut histogram = Histogram::new();
        for (value, count) in self.report["histograms"][name].as_object().unwrap() {
            histogram.insert(value.parse().unwrap(), count.as_str().unwrap().parse().unwrap());
        }
        histogram
    }

    /// The histograms `cycle_count` and `longest_cycle` of random boards, by the naive reference.
    fn walk_random_boards(&self) -> [Histogram; 2] {
        let mut random = fastrand::Rng::with_seed(0);
        let mut cycle_count = Histogram::new();
        let mut longest_cycle = Histogram::new();
        for _ in 0..RANDOM_BOARDS {
            let board = Board::from_fn(self.size, |_, _| Symbol::ALL[self.symbols[random.usize(..self.symbols.len())]]);
            let lengths = naive::cycles(&board, Rule::Sequential);
            *cycle_count.entry(lengths.len() as u64).or_default() += 1;
            *longest_cycle.entry(*lengths.iter().max().unwrap()).or_default() += 1;
        }
        [cycle_count, longest_cycle]
    }
}

/// By how many standard deviations the chi-squared statistic of `sample` lies above its mean.
fn deviations(sample: &Histogram, whole: &Histogram) -> f64 {
    let scale = f64::from(RANDOM_BOARDS) / whole.values().sum::<u128>() as f64;
    // The expected and the observed boards of each pool.
    let mut pools = vec![(0.0, 0.0)];
    let mut expected_beyond = f64::from(RANDOM_BOARDS);
    for (value, &boards) in whole {
        let (expected, observed) = pools.last_mut().unwrap();
        *expected += boards as f64 * scale;
        *observed += sample.get(value).copied().unwrap_or(0) as f64;
        expected_beyond -= boards as f64 * scale;
        if *expected >= FEWEST_EXPECTED_BOARDS && expected_beyond >= FEWEST_EXPECTED_BOARDS {
            pools.push((0.0, 0.0));
        }
    }
    let statistic: f64 = pools.iter().map(|(expected, observed)| (observed - expected).powi(2) / expected).sum();
    let freedom = (pools.len() - 1) as f64;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn every_board_and_every_state_is_counted_once() {
    for name in RUNS {
        let run = Run::read(name);
        let boards = (run.symbols.len() as u128).pow(run.size.pow(2) as u32);
        assert_eq!(run.histogram("cycle_count").values().sum::<u128>(), boards, "{name}");
        assert_eq!(run.histogram("longest_cycle").values().sum::<u128>(), boards, "{name}");
        let cycles = run.histogram("cycle_length");
        let states: u128 = cycles.iter().map(|(&length, count)| u128::from(length) * count).sum();
        assert_eq!(states, boards * run.size.pow(4) as u128, "{name}");
    }
}

#[test]
fn the_histograms_agree_on_the_number_of_cycles_and_on_the_long_ones() {
    for name in RUNS {
        let run = Run::read(name);
        let mut cycles = run.histogram("cycle_length");
        let boards_by_count = run.histogram("cycle_count");
        let cycle_total: u128 = boards_by_count.iter().map(|(&count, boards)| u128::from(count) * boards).sum();
        assert_eq!(cycles.values().sum::<u128>(), cycle_total, "{name}");

        // A cycle of more than half the states is its board's longest.
        let past_half = run.size.pow(4) as u64 / 2 + 1;
        assert_eq!(cycles.split_off(&past_half), run.histogram("longest_cycle").split_off(&past_half), "{name}");
    }
}

#[test]
fn the_boards_with_one_cycle_are_those_of_the_search_in_perfect_mode() {
    for name in RUNS {
        let run = Run::read(name);
        // No board of even size is perfect, so there is no such search.
        let perfect = if run.size.is_multiple_of(2) {
            0
        } else {
            let census = read_report(&name.replace("spectrum", "perfect"));
            census["perfect"].as_str().unwrap().parse().unwrap()
        };
        let states = run.size.pow(4) as u64;
        assert_eq!(run.histogram("cycle_count").get(&1).copied().unwrap_or(0), perfect, "{name}");
        assert_eq!(run.histogram("longest_cycle").get(&states).copied().unwrap_or(0), perfect, "{name}");
    }
}

#[test]
fn the_short_cycles_are_those_of_a_separate_program() {
    for name in RUNS {
        let run = Run::read(name);
        let cycles = run.histogram("cycle_length");
        let counts = short_cycles::count_cycles(run.size, &run.symbols, GREATEST_SHORT_LENGTH);
        for (length, count) in (1..).zip(counts) {
            assert_eq!(cycles.get(&length).copied().unwrap_or(0), count, "length {length} in {name}");
        }
    }
}

#[test]
fn a_million_random_boards_fit_the_histograms_but_not_altered_ones() {
    for name in RUNS {
        let run = Run::read(name);
        for (histogram_name, sample) in ["cycle_count", "longest_cycle"].into_iter().zip(run.walk_random_boards()) {
            let mut whole = run.histogram(histogram_name);
            assert!(sample.keys().all(|value| whole.contains_key(value)), "{histogram_name} of {name} lacks a value");
            let misfit = deviations(&sample, &whole);
            println!("{histogram_name} of {name}: {misfit:.2} standard deviations");
            assert!(misfit < MOST_DEVIATIONS);

            let commonest = whole.values_mut().max().unwrap();
            *commonest += *commonest / 4;
            assert!(deviations(&sample, &whole) > MOST_DEVIATIONS);
        }
    }
}

#[test]
fn the_boards_with_the_most_cycles_at_size_5_are_those_that_the_results_describe() {
    let [down, right, up, left, ..] = Symbol::ALL;
    // A line of five cells is five bits, and its last cell neighbours its first.
    let bit = |line: usize, cell: usize| (line >> (cell % 5)) & 1;
    let changes = |line: usize| (0..5).filter(|&cell| bit(line, cell) != bit(line, cell + 1)).count();
    let lines: Vec<usize> = (0..32).filter(|&line| changes(line) == 4).collect();

    let mut boards_by_cycle_count = Histogram::new();
    for choice in 0..lines.len().pow(5) {
        let line = |place: usize| lines[choice / lines.len().pow(place as u32) % lines.len()];
        let by_columns = Board::from_fn(5, |row, column| [down, up][bit(line(column), row)]);
        let by_rows = Board::from_fn(5, |row, column| [right, left][bit(line(row), column)]);
        for board in [by_columns, by_rows] {
            let cycle_count = naive::cycles(&board, Rule::Sequential).len();
            *boards_by_cycle_count.entry(cycle_count as u64).or_default() += 1;
        }
    }
    let last_bin = Run::read("5x5-0123-spectrum").histogram("cycle_count").pop_last().unwrap();
    assert_eq!(boards_by_cycle_count, Histogram::from([last_bin]));
}

#[test]
fn each_bin_at_size_5_has_one_published_witness_that_lies_in_it() {
    let run = Run::read("5x5-0123-spectrum");
    let mut bins = BTreeSet::new();
    for histogram in ["longest_cycle", "cycle_count"] {
        bins.extend(run.histogram(histogram).keys().map(|value| format!("{histogram} {value}")));
    }
    for line in read_result("5x5-0123-spectrum-witnesses.txt").lines() {
        let (digits, bin) = line.split_once("  # ").unwrap();
        assert!(digits.chars().all(|digit| "0123/".contains(digit)), "{line}");
        let board: Board = digits.parse().unwrap();
        assert_eq!(board.size(), run.size, "{line}");

        let lengths = naive::cycles(&board, Rule::Sequential);
        let longest = lengths.iter().max().unwrap();
        let own_bins = [format!("longest_cycle {longest}"), format!("cycle_count {}", lengths.len())];
        assert!(own_bins.contains(&bin.to_owned()), "{line}");
        assert!(bins.remove(bin), "{line}");
    }
    assert_eq!(bins, BTreeSet::new());
}
