//! Lists that are written again and again, and so are never emptied.

/// The first `count` of `items`, which grow if need be. They hold whatever was last written there.
#[inline(always)]
pub(super) fn first_of<Item: Clone + Default>(items: &mut Vec<Item>, count: usize) -> &mut [Item] {
    if items.len() < count {
        grow(items, count);
    }
    &mut items[..count]
}

#[cold]
#[inline(never)]
fn grow<Item: Clone + Default>(items: &mut Vec<Item>, count: usize) {
    items.resize(count, Item::default());
}
