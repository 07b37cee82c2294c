//! Cell elimination, one point at a time.
//!
//! A *point* is a cell and the position of the coin that reads it. The half step enters a point, moves the position
//! along the cell's arrow, and leaves by that *exit* for another entry. With the decided cells collapsed, `next` takes
//! each exit of an undecided cell to the entry that follows. Deciding a cell joins its entries to its exits. The
//! spliced points keep their links, so the splice can be undone (Knuth's dancing links).
//!
//! A cell's *rank* counts from the last cell to be decided, so the undecided points are always the lowest.

use crate::{Space, Symbol};

/// Each cell's points start at a multiple of this, so that they are whole blocks of the vector kernels.
pub(crate) fn stride(size: usize) -> usize {
    (size * size).next_multiple_of(16)
}

#[derive(Clone, Debug)]
pub(crate) struct Links {
    /// By exit. The padding after each cell's points leads to point 0.
    pub next: Vec<u16>,
    /// By exit: the half steps from there to the next entry.
    pub length: Vec<u16>,
    /// By entry.
    previous: Vec<u16>,
    stride: usize,
}

/// Where an arrow takes each position.
pub(crate) fn moves(symbol: Symbol, size: usize) -> Vec<u16> {
    (0..size * size).map(|position| symbol.move_from(position, size) as u16).collect()
}

impl Links {
    /// The links with the template's cells decided, and the lengths of the half-step cycles that those close.
    pub fn new(space: &Space) -> (Self, Vec<u16>) {
        let (size, cells) = (space.definition().size, space.fixed.len());
        let fixed: Vec<_> = (0..cells).filter_map(|cell| Some((cell, space.fixed[cell]?))).collect();
        let mut rank = vec![0; cells];
        let by_rank = space.free.iter().rev().copied().chain(fixed.iter().map(|&(cell, _)| cell));
        by_rank.enumerate().for_each(|(place, cell)| rank[cell] = place);

        let stride = stride(size);
        let blank = vec![0; cells * stride];
        let mut links = Self { next: blank.clone(), length: vec![1; blank.len()], previous: blank, stride };
        for (cell, position) in (0..cells).flat_map(|cell| (0..cells).map(move |position| (cell, position))) {
            // The coins swap roles: the cell that was read is now the mover's position.
            let (exit, entry) = (rank[cell] * stride + position, rank[position] * stride + cell);
            (links.next[exit], links.previous[entry]) = (entry as u16, exit as u16);
        }
        let mut closed = Vec::new();
        fixed.iter().for_each(|&(cell, symbol)| links.splice(rank[cell], &moves(symbol, size), &mut closed));
        for points in [&mut links.next, &mut links.length, &mut links.previous] {
            points.truncate(space.free.len() * stride);
        }
        (links, closed)
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.next.copy_from_slice(&other.next);
        self.length.copy_from_slice(&other.length);
        self.previous.copy_from_slice(&other.previous);
    }

    /// Decides a cell, and lists the lengths of the cycles that close.
    #[inline]
    pub fn splice(&mut self, rank: usize, moves: &[u16], closed: &mut Vec<u16>) {
        let first = rank * self.stride;
        let (next, previous, length) = (&mut self.next[..], &mut self.previous[..], &mut self.length[..]);
        for (entry, &moved) in (first..).zip(moves) {
            let (before, exit) = (usize::from(previous[entry]), first + usize::from(moved));
            if before == exit {
                closed.push(length[exit]);
            } else {
                let after = next[exit];
                (next[before], previous[usize::from(after)]) = (after, before as u16);
                length[before] += length[exit];
            }
        }
    }

    /// Undoes the latest [`splice`](Self::splice).
    #[inline]
    pub fn unsplice(&mut self, rank: usize, moves: &[u16]) {
        let first = rank * self.stride;
        let (next, previous, length) = (&mut self.next[..], &mut self.previous[..], &mut self.length[..]);
        for (position, &moved) in moves.iter().enumerate().rev() {
            let (entry, exit) = (first + position, first + usize::from(moved));
            let before = usize::from(previous[entry]);
            if before != exit {
                (next[before], previous[usize::from(next[exit])]) = (entry as u16, exit as u16);
                length[before] -= length[exit];
            }
        }
    }

    /// Whether deciding a cell would close a cycle at a single point. Most nodes die so, and this writes nothing.
    #[inline]
    pub fn closes_at_once(&self, rank: usize, moves: &[u16]) -> bool {
        let first = rank * self.stride;
        let exits = &self.next[first..][..moves.len()];
        exits.len() > 1
            && (first..)
                .zip(moves)
                .fold(false, |closes, (entry, &moved)| closes | (usize::from(exits[usize::from(moved)]) == entry))
    }

    /// Whether deciding the last cell leaves one cycle of the game. A half-step cycle of even length would be two.
    #[inline]
    pub fn is_one_cycle(&self, moves: &[u16]) -> bool {
        let after = |&entry: &u16| Some(self.next[usize::from(moves[usize::from(entry)])]).filter(|&next| next != 0);
        moves.len() % 2 == 1 && std::iter::successors(Some(0), after).count() == moves.len()
    }

    /// Joins entries to exits until a cycle closes, and ignores lengths. Gives the number joined.
    #[inline]
    pub fn join(&mut self, rank: usize, moves: &[u16]) -> usize {
        let first = rank * self.stride;
        let (next, previous) = (&mut self.next[..], &mut self.previous[..]);
        for (position, &moved) in moves.iter().enumerate() {
            let (before, exit) = (previous[first + position], first + usize::from(moved));
            if usize::from(before) == exit {
                return position;
            }
            let after = next[exit];
            (next[usize::from(before)], previous[usize::from(after)]) = (after, before);
        }
        moves.len()
    }

    /// Undoes the latest [`join`](Self::join), given the moves that it made.
    #[inline]
    pub fn unjoin(&mut self, rank: usize, moves: &[u16]) {
        let first = rank * self.stride;
        let (next, previous) = (&mut self.next[..], &mut self.previous[..]);
        for (position, &moved) in moves.iter().enumerate().rev() {
            let (entry, exit) = (first + position, first + usize::from(moved));
            let (before, after) = (previous[entry], next[exit]);
            (next[usize::from(before)], previous[usize::from(after)]) = (entry as u16, exit as u16);
        }
    }
}
