//! Where every kernel hands in what it finds: decides which boards count and how much, and adds them up.

use crate::lines::{Lines, Trail};
use crate::{Findings, Histogram, Place, Space, Spectrum, Tally};

/// The number of cycles that have closed on a board so far, and the longest of them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Closed {
    pub count: u16,
    pub longest: u16,
}

/// A half-step cycle of odd length is one cycle of the game, and one of even length is two of half that length.
#[inline]
pub(crate) fn whole_steps(half_steps: u16) -> (u16, u16) {
    if half_steps % 2 == 1 { (half_steps, 1) } else { (half_steps / 2, 2) }
}

impl Closed {
    #[inline]
    pub fn with(self, half_step_cycles: &[u16]) -> Self {
        half_step_cycles.iter().map(|&cycle| whole_steps(cycle)).fold(self, |closed, (length, count)| Self {
            count: closed.count + count,
            longest: closed.longest.max(length),
        })
    }
}

pub(crate) struct Recorder<'a> {
    pub space: &'a Space,
    lines: Option<&'a Lines>,
    /// By rank, the lines that each free cell completes.
    completed: Vec<Vec<(usize, usize)>>,
    symmetries: u64,
    /// The digits of the shard in hand, and the rank of its row 0.
    pub prefix: Vec<u8>,
    floor: u16,
    shard_hits: u64,
    shard_suffixes: Vec<u32>,
    room: u64,
    findings: Findings,
    cycle_count: Vec<u128>,
    longest_cycle: Vec<u128>,
    cycle_length: Vec<u128>,
}

impl<'a> Recorder<'a> {
    pub fn new(space: &'a Space, keep: u64) -> Self {
        let lines = space.lines.as_ref();
        let completed_by = |&cell| lines.map(|lines| lines.completed_by(cell)).unwrap_or_default();
        let counts = vec![0; space.definition().size.pow(4) + 1];
        Self {
            space,
            lines,
            completed: space.free.iter().rev().map(completed_by).collect(),
            symmetries: space.symmetries(),
            prefix: Vec::new(),
            floor: 0,
            shard_hits: 0,
            shard_suffixes: Vec::new(),
            room: keep,
            findings: Findings::default(),
            cycle_count: counts.clone(),
            longest_cycle: counts.clone(),
            cycle_length: counts,
        }
    }

    /// The trail of `self.prefix`, unless its lines already rule it out.
    #[inline]
    pub fn begin_shard(&mut self) -> Option<Trail> {
        let Some(lines) = self.lines else { return Some(Trail::default()) };
        let trail = self.space.trail_of(&self.prefix);
        self.floor = lines.floor(trail);
        (self.space.suffix_cells()..self.completed.len()).rev().all(|rank| self.admits(rank, trail)).then_some(trail)
    }

    pub fn end_shard(&mut self, offset: u64) {
        let hits = u128::from(std::mem::take(&mut self.shard_hits));
        self.findings.tally.hits += hits;
        self.findings.tally.hit_squares += hits * hits;
        // Kernels meet a shard's boards in orders of their own.
        self.shard_suffixes.sort_unstable();
        self.shard_suffixes.truncate(self.room.try_into().unwrap_or(usize::MAX));
        self.room -= self.shard_suffixes.len() as u64;
        self.findings.kept.extend(self.shard_suffixes.drain(..).map(|suffix| Place { offset, suffix }));
    }

    /// What each digit in the cell of this rank adds to a trail.
    #[inline(always)]
    pub fn steps(&self, rank: usize) -> &'a [Trail] {
        &self.space.steps[self.completed.len() - 1 - rank][..self.space.symbols.len()]
    }

    /// Whether setting the cell of this rank completes a line that has to be tested.
    #[inline(always)]
    pub fn tests(&self, rank: usize) -> bool {
        !self.completed[rank].is_empty()
    }

    /// Whether the lines that the cell of this rank has just completed pass the line test.
    #[inline(always)]
    pub fn admits(&self, rank: usize, trail: Trail) -> bool {
        let Some(lines) = self.lines else { return true };
        self.completed[rank].iter().fold(true, |passes, &line| passes & lines.admits(trail, line, self.floor))
    }

    pub fn is_reduced(&self) -> bool {
        self.lines.is_some()
    }

    /// The weight of a board that has no symmetry of its own.
    pub fn full_weight(&self) -> u64 {
        self.symmetries
    }

    /// How many boards a complete board stands for: its orbit, or 0 if another image stands for it.
    #[inline]
    pub fn weight(&self, trail: Trail) -> u64 {
        match self.lines.map_or(Some(1), |lines| lines.stabiliser(trail, self.floor)) {
            Some(1) => self.symmetries,
            Some(stabiliser) => self.symmetries / stabiliser,
            None => 0,
        }
    }

    /// Counts a perfect board whose weight is not 0.
    #[inline]
    pub fn perfect(&mut self, trail: Trail) {
        self.shard_hits += 1;
        if self.room > 0 {
            self.shard_suffixes.push(self.space.suffix_of(trail));
        }
    }

    #[inline]
    pub fn boards(&mut self, closed: Closed, weight: u64) {
        self.boards_by_count(closed.count.into(), weight.into());
        self.boards_by_longest(closed.longest.into(), weight.into());
    }

    pub fn boards_by_count(&mut self, cycles: usize, weight: u128) {
        self.cycle_count[cycles] += weight;
    }

    pub fn boards_by_longest(&mut self, length: usize, weight: u128) {
        self.longest_cycle[length] += weight;
    }

    /// Counts half-step cycles that lie on `weight` boards.
    #[inline]
    pub fn cycles(&mut self, half_step_cycles: &[u16], weight: u128) {
        for (length, count) in half_step_cycles.iter().map(|&cycle| whole_steps(cycle)) {
            self.cycle_length[usize::from(length)] += weight * u128::from(count);
        }
    }

    pub fn wants_spectra(&self) -> bool {
        self.space.definition().spectra && !self.findings.tally.spectra_overflowed
    }

    pub fn spectrum(&mut self, spectrum: &Spectrum, weight: u64) {
        self.findings.tally.add_spectrum(spectrum, weight.into());
    }

    /// Counts everything about one board, from a plain walk.
    pub fn walk(&mut self, trail: Trail, weight: u64) {
        let (space, definition) = (self.space, self.space.definition());
        let mut digits = self.prefix.clone();
        space.spell_suffix(space.suffix_of(trail), &mut digits);
        let spectrum = space.board_of(&digits).spectrum(definition.rule);
        if spectrum.is_perfect(definition.size) {
            self.perfect(trail);
        }
        if definition.mode == crate::Mode::Spectrum {
            self.boards(Closed { count: spectrum.cycle_count() as u16, longest: spectrum.longest() as u16 }, weight);
            for &(length, count) in spectrum.counts() {
                self.cycle_length[length as usize] += u128::from(weight * count);
            }
        }
        if self.wants_spectra() {
            self.spectrum(&spectrum, weight);
        }
    }

    pub fn kept(&self) -> usize {
        self.findings.kept.len()
    }

    pub fn finish(self) -> Findings {
        let sparse = |counts: Vec<u128>| (0..).zip(counts).filter(|&(_, count)| count > 0).collect::<Histogram>();
        let tally = Tally {
            cycle_count: sparse(self.cycle_count),
            longest_cycle: sparse(self.longest_cycle),
            cycle_length: sparse(self.cycle_length),
            ..self.findings.tally
        };
        Findings { tally, kept: self.findings.kept }
    }
}
