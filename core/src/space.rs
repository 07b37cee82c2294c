//! The boards of a run, and how they are cut into shards.
//!
//! The free cells are taken row by row. A shard fixes the first `depth` of them, its *prefix*, and holds every
//! *suffix*. Both are written in digits: digit d is the d-th of the run's symbols.

use num_bigint::BigUint;

use crate::lines::{Lines, Trail};
use crate::order::{Limbs, MAX_LIMB_DIGITS, Order, digits_within};
use crate::{
    Board, Definition, DefinitionError, Kernel, Mode, Numbering, RangeError, Rule, ShardInterval, Symbol, Symmetry,
    Tally, Theorem,
};

/// The version of what a shard number means: the depth, the order, and which image stands for a class.
pub const SHARD_NUMBERING: u32 = 1;

/// A space is cut at least this finely where it can be, so that small runs spread over threads too.
const FEWEST_SHARDS: u64 = 256;
const MAX_SUFFIX_CELLS: usize = 13;

/// The boards that a [`Definition`] describes, cut into numbered shards of equal size.
#[derive(Debug)]
pub struct Space {
    definition: Definition,
    numbering: Numbering,
    depth: usize,
    shard_count: BigUint,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) fixed: Vec<Option<Symbol>>,
    pub(crate) free: Vec<usize>,
    pub(crate) order: Order,
    pub(crate) limb_digits: Vec<[u8; MAX_LIMB_DIGITS]>,
    pub(crate) lines: Option<Lines>,
    /// For each free cell, what each digit adds to a trail.
    pub(crate) steps: Vec<[Trail; 8]>,
}

/// Why the perfect boards of a space cannot be counted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// No search could finish the space.
    #[error("no search can finish a space of {boards} boards; search some of its shards, and estimate the rest")]
    #[non_exhaustive]
    TooLarge {
        /// The number of boards in the space.
        boards: BigUint,
    },
}

/// The most boards in one shard.
///
/// A space that can be finished wants large shards, since neighbours share no work. One that can only be sampled
/// wants small ones, which give more independent hits. No shard takes more than a fraction of a second.
fn shard_limit(definition: &Definition, can_finish: bool) -> u64 {
    let cells = (definition.size * definition.size) as u64;
    match (definition.rule, definition.mode) {
        (Rule::Simultaneous, _) => (1 << 22) / (cells * cells),
        (_, Mode::Spectrum) if can_finish => (1 << 25) / cells,
        (_, Mode::Spectrum) => 1 << 14,
        (_, Mode::Perfect) => match definition.size {
            8.. => 1 << 16,
            _ if !can_finish => 1 << 12,
            6.. => 1 << 20,
            _ if definition.symbols.count() > 4 => 1 << 22,
            _ => 1 << 26,
        },
    }
}

impl Space {
    /// Checks `definition`, and lays out its shards by numbering 1.
    pub fn new(definition: Definition) -> Result<Self, DefinitionError> {
        Self::with_numbering(definition, Numbering::V1)
    }

    /// Checks `definition`, and lays out its shards by `numbering`.
    pub fn with_numbering(definition: Definition, numbering: Numbering) -> Result<Self, DefinitionError> {
        definition.check()?;
        let symbols: Vec<Symbol> = definition.symbols.iter().collect();
        let base = symbols.len();
        let fixed = definition.cells();
        let free: Vec<usize> = (0..fixed.len()).filter(|&cell| fixed[cell].is_none()).collect();
        let can_finish = BigUint::from(base).pow(free.len() as u32) <= BigUint::from(1_u128 << 64);
        let is_reduced = definition.symmetry && definition.template.is_none() && definition.size >= 3 && can_finish;

        let suffix_cells = digits_within(base, shard_limit(&definition, can_finish), MAX_SUFFIX_CELLS);
        let depth = (free.len().saturating_sub(suffix_cells))
            .max(digits_within(base, FEWEST_SHARDS - 1, free.len()) + 1)
            .max(if is_reduced { definition.size } else { 0 })
            .min(free.len().saturating_sub(1));

        let lines = is_reduced.then(|| Lines::new(&definition));
        let step = |index: usize, digit: usize| match &lines {
            _ if digit >= base => Trail::default(),
            Some(lines) => lines.step(free[index], digit as u64),
            None if index < depth => Trail::default(),
            None => Trail([(digit * base.pow((free.len() - 1 - index) as u32)) as u64, 0]),
        };
        let steps = (0..free.len()).map(|index| std::array::from_fn(|digit| step(index, digit))).collect();
        let order = Order::new(base, depth, definition.seed);
        let (shard_count, limb_digits) = (BigUint::from(base).pow(depth as u32), order.digit_table());
        Ok(Self { definition, numbering, depth, shard_count, symbols, fixed, free, order, limb_digits, lines, steps })
    }

    /// What this space was made from.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// What its shard numbers mean.
    pub fn numbering(&self) -> Numbering {
        self.numbering
    }

    /// All its shards.
    pub fn shards(&self) -> ShardInterval {
        ShardInterval::new(BigUint::ZERO, self.shard_count.clone())
    }

    /// Checks that one search can take `shards`.
    pub fn check_range(&self, shards: &ShardInterval) -> Result<(), RangeError> {
        if *shards.end() > self.shard_count {
            return Err(RangeError::PastTheEnd { shards: shards.clone(), shard_count: self.shard_count.clone() });
        }
        if shards.len() > BigUint::from(ShardInterval::MAX_SEARCH_LEN) {
            return Err(RangeError::TooLong { shards: shards.clone() });
        }
        Ok(())
    }

    /// The perfect boards that a tally stands for: its hits, with the symmetry weight applied.
    pub fn perfect_boards(&self, tally: &Tally) -> BigUint {
        BigUint::from(tally.hits) * self.symmetries()
    }

    /// Whether its tallies have histograms.
    pub fn has_histograms(&self) -> bool {
        self.definition.mode == Mode::Spectrum
    }

    /// Counts all its perfect boards, on this thread.
    pub fn count_perfect(&self) -> Result<BigUint, CountError> {
        if self.definition.theorem().is_some() {
            return Ok(BigUint::ZERO);
        }
        let refusal = || CountError::TooLarge { boards: self.board_count() };
        if self.board_count() > BigUint::from(1_u128 << 64) {
            return Err(refusal());
        }
        let findings = self.search_shards(&self.shards(), 0, Kernel::best()).map_err(|_| refusal())?;
        Ok(self.perfect_boards(&findings.tally))
    }

    /// The number of free cells that a shard fixes.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The number of shards. They are numbered from 0.
    pub fn shard_count(&self) -> &BigUint {
        &self.shard_count
    }

    /// The number of boards in each shard.
    pub fn boards_per_shard(&self) -> u64 {
        (self.symbols.len() as u64).pow(self.suffix_cells() as u32)
    }

    /// The number of boards.
    pub fn board_count(&self) -> BigUint {
        &self.shard_count * self.boards_per_shard()
    }

    /// The order of the group by which the search is reduced; 1 where it visits every board.
    pub fn symmetries(&self) -> u64 {
        self.lines.as_ref().map_or(1, Lines::group_order)
    }

    /// The theorem that settles this search without any work, if it is in perfect mode and there is one.
    pub fn settled_by(&self) -> Option<Theorem> {
        self.definition.theorem().filter(|_| self.definition.mode == Mode::Perfect)
    }

    /// The shard that is credited with `board`'s class, or `None` if the board is not in this space.
    pub fn shard_of(&self, board: &Board) -> Option<BigUint> {
        let mut digits = self.digits_of(board)?;
        if self.lines.is_some() {
            digits = Symmetry::all(board.size(), self.definition.rule, self.definition.symbols)
                .filter_map(|symmetry| self.digits_of(&symmetry.apply(board)))
                .find(|digits| self.stands_for_class(digits))?;
        }
        Some(self.order.number_of(&digits[..self.depth]))
    }

    pub(crate) fn suffix_cells(&self) -> usize {
        self.free.len() - self.depth
    }

    /// Replaces `digits` with those of a prefix.
    #[inline]
    pub(crate) fn spell_prefix(&self, prefix: &Limbs, digits: &mut Vec<u8>) {
        digits.clear();
        for (&limb, &width) in prefix.iter().zip(self.order.widths()) {
            digits.extend_from_slice(&self.limb_digits[usize::from(limb)]);
            digits.truncate(digits.len() - MAX_LIMB_DIGITS + width);
        }
    }

    /// Completes the prefix at the start of `digits` with a suffix, whose last cell is its least significant digit.
    pub(crate) fn spell_suffix(&self, mut suffix: u32, digits: &mut Vec<u8>) {
        let base = self.symbols.len() as u32;
        digits.resize(self.free.len(), 0);
        for digit in digits[self.depth..].iter_mut().rev() {
            (*digit, suffix) = ((suffix % base) as u8, suffix / base);
        }
    }

    pub(crate) fn trail_of(&self, digits: &[u8]) -> Trail {
        digits
            .iter()
            .zip(&self.steps)
            .fold(Trail::default(), |trail, (&digit, steps)| trail + steps[usize::from(digit)])
    }

    pub(crate) fn suffix_of(&self, trail: Trail) -> u32 {
        self.lines.as_ref().map_or(trail.0[0], |lines| lines.number(trail) % self.boards_per_shard()) as u32
    }

    pub(crate) fn stands_for_class(&self, digits: &[u8]) -> bool {
        let trail = self.trail_of(digits);
        self.lines.as_ref().is_none_or(|lines| lines.stabiliser(trail, lines.standing(trail)).is_some())
    }

    pub(crate) fn board_of(&self, digits: &[u8]) -> Board {
        let size = self.definition.size;
        let mut free = digits.iter().map(|&digit| self.symbols[usize::from(digit)]);
        Board::from_fn(size, |row, column| {
            self.fixed[row * size + column].or_else(|| free.next()).expect("every free cell has a digit")
        })
    }

    fn digits_of(&self, board: &Board) -> Option<Vec<u8>> {
        let cells: Vec<Symbol> = board.cells().collect();
        let fits = cells.len() == self.fixed.len()
            && cells.iter().zip(&self.fixed).all(|(&cell, fixed)| fixed.is_none_or(|fixed| fixed == cell));
        let digit = |&cell: &usize| self.symbols.iter().position(|&symbol| symbol == cells[cell]).map(|at| at as u8);
        fits.then(|| self.free.iter().map(digit).collect())?
    }
}
