//! A run's histograms, as the writers and the plots take them.

use coinperm_core::{BigUint, Histogram};

/// The three histograms of a run, and how much of its space they count.
#[derive(Clone, Debug)]
pub struct Histograms {
    /// What was searched, for a title: `5×5 on 012`.
    pub subject: String,
    pub covered_boards: BigUint,
    pub total_boards: BigUint,
    /// Whether the run is complete, so that no count will change.
    pub is_final: bool,
    /// When the shape of histograms that are not final misleads.
    pub caveat: Option<&'static str>,
    pub cycle_count: Histogram,
    pub longest_cycle: Histogram,
    pub cycle_length: Histogram,
}

/// One of the three histograms, with the words that go with it.
#[derive(Clone, Copy, Debug)]
pub struct Series<'a> {
    /// Its name in files.
    pub name: &'static str,
    pub title: &'static str,
    /// What a key of `counts` is, and what is counted.
    pub key_label: &'static str,
    pub count_label: &'static str,
    pub counts: &'a Histogram,
}

/// Their names, in the order of [`series`].
pub const NAMES: [&str; 3] = ["cycle_count", "longest_cycle", "cycle_length"];

/// The histograms, in the order in which they are always shown.
pub fn series(histograms: &Histograms) -> [Series<'_>; 3] {
    [
        Series {
            name: NAMES[0],
            title: "Boards by number of cycles",
            key_label: "number of cycles",
            count_label: "boards",
            counts: &histograms.cycle_count,
        },
        Series {
            name: NAMES[1],
            title: "Boards by longest cycle",
            key_label: "length of the longest cycle",
            count_label: "boards",
            counts: &histograms.longest_cycle,
        },
        Series {
            name: NAMES[2],
            title: "Cycles by length",
            key_label: "length of the cycle",
            count_label: "cycles, on all boards",
            counts: &histograms.cycle_length,
        },
    ]
}
