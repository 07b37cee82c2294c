//! Which vector search a space gets.

use super::encoding::{OneWord, TwoWords};
use super::search::CutSearch;
use super::sides::Sides;
use super::vector::VectorSearch;
use crate::search::symmetry_filter::SymmetryFilter;
use crate::simd::{Instructions, Simd, VectorTask};
use crate::space::{Layout, Numbering};

const MAX_VECTOR_SIZE_OF_NUMBERING_1: usize = 7;

/// Whether vectors serve this space, while its table of spectra is wanted or while it is not.
pub(in crate::search) fn has_vector_search(layout: &Layout, wants_spectra: bool) -> bool {
    // Audits and reports tell from the run whether a worker's kernel used vectors, and the worker may be of the first
    // release. So where that has no vectors, its numbering has none.
    let was_scalar = wants_spectra || layout.size() > MAX_VECTOR_SIZE_OF_NUMBERING_1;
    if layout.numbering() == Numbering::V1 && was_scalar {
        return false;
    }
    // Each side needs a cell.
    layout.suffix_cells() >= 2
}

/// The vector search for this space, if it has one with these instructions.
pub(super) fn vector_search(
    layout: &Layout,
    filter: &SymmetryFilter,
    instructions: Instructions,
) -> Option<Box<dyn VectorSearch>> {
    if !has_vector_search(layout, false) {
        return None;
    }
    instructions.run(NewSearch { layout, sides: Sides::new(layout, filter) })
}

struct NewSearch<'a> {
    layout: &'a Layout,
    sides: Sides,
}

impl VectorTask for NewSearch<'_> {
    type Output = Box<dyn VectorSearch>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let gives_spectra = has_vector_search(self.layout, true);
        if self.layout.size().pow(4) <= OneWord::MAX_LENGTH {
            Box::new(CutSearch::<S, OneWord>::new(simd, self.layout, self.sides, gives_spectra))
        } else {
            Box::new(CutSearch::<S, TwoWords>::new(simd, self.layout, self.sides, gives_spectra))
        }
    }
}
