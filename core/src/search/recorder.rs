//! Where every kernel hands in what it finds: decides which boards count and how much, and adds them up.

use crate::lines::{LineTest, Lines, Standing, Trail, set_bits};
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
    completed: Vec<Vec<LineTest<'a>>>,
    symmetries: u64,
    /// The digits of the shard in hand, the rank of its row 0, and what its lines say.
    pub prefix: Vec<u8>,
    floor: u16,
    prefix_standing: Standing,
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
            prefix_standing: Standing::default(),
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
        let ranks = self.space.suffix_cells()..self.completed.len();
        self.prefix_standing = ranks.fold(Standing::default(), |standing, rank| standing | self.judge(rank, trail));
        (!self.prefix_standing.is_refused()).then_some(trail)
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

    /// For each line that the cell of this rank completes, whether a trail passes its test.
    #[inline(always)]
    pub fn line_tests(&self, rank: usize) -> impl Iterator<Item = impl Fn(Trail) -> bool> {
        let floor = self.floor;
        self.completed[rank].iter().map(move |&test| move |trail| !test.judge(trail, floor).is_refused())
    }

    /// What the lines that the cell of this rank has just completed say of a board.
    #[inline(always)]
    pub fn judge(&self, rank: usize, trail: Trail) -> Standing {
        self.completed[rank].iter().fold(Standing::default(), |standing, test| standing | test.judge(trail, self.floor))
    }

    #[inline(always)]
    pub fn admits(&self, rank: usize, trail: Trail) -> bool {
        !self.judge(rank, trail).is_refused()
    }

    /// What all the lines that are complete say, while this many cells are undecided.
    pub fn standing(&self, undecided: usize, trail: Trail) -> Standing {
        let ranks = undecided..self.space.suffix_cells();
        ranks.fold(self.prefix_standing, |standing, rank| standing | self.judge(rank, trail))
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
        self.lines.map_or(1, |_| self.weight_given(trail, self.standing(0, trail)))
    }

    /// As [`weight`](Self::weight), for a caller that has made the line tests.
    #[inline(always)]
    pub fn weight_given(&self, trail: Trail, standing: Standing) -> u64 {
        match self.lines.map_or(Some(1), |lines| lines.stabiliser(trail, standing)) {
            Some(1) => self.symmetries,
            Some(stabiliser) => self.symmetries / stabiliser,
            None => 0,
        }
    }

    /// Counts those of some perfect boards that stand for their classes. Most are settled with no branch.
    #[inline(always)]
    pub fn perfect_candidates(&mut self, trails: &[Trail]) {
        let Some(lines) = self.lines else {
            return trails.iter().for_each(|&trail| self.perfect(trail));
        };
        for trails in trails.chunks(64) {
            let mut standings = [self.prefix_standing; 64];
            for test in self.completed[..self.space.suffix_cells()].iter().flatten() {
                for (standing, &trail) in standings.iter_mut().zip(trails) {
                    *standing = *standing | test.judge(trail, self.floor);
                }
            }
            let (mut counted, mut admitted) = (0, 0);
            for (&standing, &trail) in standings.iter().zip(trails).rev() {
                counted = counted << 1 | u64::from(lines.is_untied(trail, standing));
                admitted = admitted << 1 | u64::from(!standing.is_refused());
            }
            for tied in set_bits(admitted & !counted) {
                counted |= u64::from(lines.stabiliser(trails[tied], standings[tied]).is_some()) << tied;
            }
            set_bits(counted).for_each(|index| self.perfect(trails[index]));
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
