//! Which vector search a space gets.

use super::cut::CutSearch;
use super::uncut::Batches;
use super::vector::VectorSearch;
use crate::search::symmetry_filter::SymmetryFilter;
use crate::simd::{Instructions, Simd, VectorTask};
use crate::space::Layout;

/// No board of even size is perfect. From size 9 a cell has so many points that the scalar search is faster.
pub(in crate::search) fn has_vector_search(layout: &Layout) -> bool {
    matches!(layout.size(), 3 | 5 | 7)
}

/// The vector search for this space, if these instructions and its size have one.
pub(super) fn vector_search(
    layout: &Layout,
    filter: &SymmetryFilter,
    instructions: Instructions,
) -> Option<Box<dyn VectorSearch>> {
    instructions.run(NewSearch { layout, filter }).flatten()
}

struct NewSearch<'a> {
    layout: &'a Layout,
    filter: &'a SymmetryFilter<'a>,
}

impl VectorTask for NewSearch<'_> {
    type Output = Option<Box<dyn VectorSearch>>;

    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let Self { layout, filter } = self;
        // Each side needs a cell.
        if let Some(cut) = layout.cut()
            && layout.suffix_cells() >= 2
        {
            return Some(Box::new(CutSearch::new(simd, layout, filter, cut)));
        }
        match layout.size() {
            3 => Some(Box::new(Batches::<S, 1>::new(simd, layout))),
            5 => Some(Box::new(Batches::<S, 2>::new(simd, layout))),
            7 => Some(Box::new(Batches::<S, 4>::new(simd, layout))),
            _ => None,
        }
    }
}
