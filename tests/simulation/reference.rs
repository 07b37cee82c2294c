//! The spaces that are simulated, and the right answer for each of their shards.
//!
//! Those are found once, by the portable kernel, and must add up to what the naive reference finds in the whole space.

use std::ops::Range;
use std::sync::LazyLock;

use coinperm_coordinator::internal::Histograms;
use coinperm_core::{
    BigUint, Board, Definition, Findings, Kernel, Mode, Numbering, Place, Rule, ShardInterval, Space, Tally, naive,
};

pub struct Case {
    space: Space,
    /// With all their perfect boards.
    by_shard: Vec<Findings>,
    /// By shard, and for the end of the space, the perfect boards counted before it.
    hits_before: Vec<u64>,
}

pub static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    // Histograms are slow to store and check, so most cases have none.
    let mut cases = Vec::new();
    cases.extend(solve(".........", "012", Rule::Sequential, &[(Mode::Perfect, 4), (Mode::Spectrum, 1)]));
    cases.extend(solve("01..2...3", "0123", Rule::Sequential, &[(Mode::Perfect, 4)]));
    cases.extend(solve("01.3....3", "0123", Rule::Sequential, &[(Mode::Spectrum, 1)]));
    cases.extend(solve("....", "0123456", Rule::Simultaneous, &[(Mode::Spectrum, 1)]));
    cases
});

/// Every simulated space is small, so its shards' numbers are too.
pub fn small_range(shards: &ShardInterval) -> Range<usize> {
    usize::try_from(shards.start()).unwrap()..usize::try_from(shards.end()).unwrap()
}

impl Case {
    fn new(definition: Definition, numbering: Numbering) -> Self {
        let space = Space::with_numbering(definition, numbering).unwrap();
        let search = |shard| space.search_shards(&ShardInterval::with_count(shard, 1), u64::MAX, Kernel::SCALAR);
        let by_shard: Vec<Findings> = small_range(&space.shards()).map(|shard| search(shard).unwrap()).collect();
        let mut hits_before = vec![0];
        for (shard, findings) in by_shard.iter().enumerate() {
            hits_before.push(hits_before[shard] + findings.tally.hits as u64);
        }
        Self { space, by_shard, hits_before }
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn shard_count(&self) -> usize {
        self.by_shard.len()
    }

    pub fn hits(&self, shards: Range<usize>) -> u64 {
        self.hits_before[shards.end] - self.hits_before[shards.start]
    }

    pub fn tally(&self, shards: Range<usize>) -> Tally {
        self.findings(shards, 0).tally
    }

    /// What a search of `shards` for `keep` boards finds.
    pub fn findings(&self, shards: Range<usize>, keep: u64) -> Findings {
        self.findings_skipping(0, shards, keep)
    }

    /// What it finds if it misses the first few shards.
    pub fn findings_skipping(&self, skipped: usize, shards: Range<usize>, keep: u64) -> Findings {
        let mut findings = Findings::default();
        for (offset, shard) in self.by_shard[shards].iter().enumerate().skip(skipped) {
            findings.tally.add(&shard.tally);
            for place in &shard.kept {
                if (findings.kept.len() as u64) < keep {
                    findings.kept.push(Place { offset: offset as u64, suffix: place.suffix });
                }
            }
        }
        findings
    }

    /// The boards that a run with no fault keeps.
    pub fn earliest_boards(&self, keep: u64) -> Vec<Board> {
        let findings = self.findings(0..self.shard_count(), keep);
        self.space.boards(&BigUint::ZERO, findings.kept).collect()
    }
}

/// `cells` has a dot for each free cell. Each mode comes with its number of seeds, and each seed has a case of each
/// numbering.
fn solve(cells: &str, symbols: &str, rule: Rule, modes: &[(Mode, u64)]) -> Vec<Case> {
    let size = cells.len().isqrt();
    let (perfect, histograms) = walk_naively(every_board(cells, symbols), size, rule);
    let mut cases = Vec::new();
    for &(mode, orders) in modes {
        for seed in 0..orders {
            let mut builder = Definition::builder(size).symbols(symbols.parse().unwrap());
            // A template turns the symmetry reduction off, so a space with no fixed cell gets none.
            if cells.contains(|cell| cell != '.') {
                builder = builder.template(Some(cells.parse().unwrap()));
            }
            let definition = builder.mode(mode).rule(rule).seed(seed).build().unwrap();
            for numbering in [Numbering::V1, Numbering::V2] {
                let case = Case::new(definition.clone(), numbering);
                let total = case.tally(0..case.shard_count());
                assert_eq!(case.space.perfect_boards(&total), perfect, "{cells}");
                if mode == Mode::Spectrum {
                    assert_eq!(Histograms::from(&total), histograms, "{cells}");
                }
                cases.push(case);
            }
        }
    }
    cases
}

/// Gives the number of perfect boards, and the histograms.
fn walk_naively(boards: Vec<Board>, size: usize, rule: Rule) -> (BigUint, Histograms) {
    let mut perfect = BigUint::ZERO;
    let mut histograms = Histograms::default();
    for board in boards {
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
    (perfect, histograms)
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
