//! Puts boxes on a page of a fixed width, with none over another.

use crate::picture::point::Point;

/// A rectangle that is still empty.
#[derive(Clone, Copy)]
struct Room {
    corner: Point,
    size: Point,
}

/// The top left corner of each box, or `None` if one is wider than the page.
///
/// The tallest goes first, and each takes the highest room that holds it. So small boxes fill rows beside a large one.
pub fn pack(sizes: &[Point], page_width: f64) -> Option<Vec<Point>> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by(|&one, &other| sizes[other].y().total_cmp(&sizes[one].y()));
    let least_size = sizes.iter().copied().reduce(Point::min)?;

    let mut corners = vec![Point::ORIGIN; sizes.len()];
    let mut rooms = vec![Room { corner: Point::ORIGIN, size: Point::new(page_width, f64::INFINITY) }];
    for index in order {
        let size = sizes[index];
        let position = rooms.iter().position(|room| room.holds(size))?;
        let room = rooms.remove(position);
        corners[index] = room.corner;
        rooms.extend(room.left_by(size).into_iter().filter(|rest| rest.holds(least_size)));
        rooms.sort_by(|one, other| one.corner.y().total_cmp(&other.corner.y()));
    }
    Some(corners)
}

impl Room {
    fn holds(self, size: Point) -> bool {
        size.x() <= self.size.x() && size.y() <= self.size.y()
    }

    /// The rooms to the right of a box in this one's corner, and below it.
    fn left_by(self, size: Point) -> [Self; 2] {
        let across = Point::new(size.x(), 0.0);
        let down = Point::new(0.0, size.y());
        [
            Self { corner: self.corner + across, size: Point::new(self.size.x() - size.x(), size.y()) },
            Self { corner: self.corner + down, size: self.size - down },
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_boxes_fill_the_room_beside_a_large_one() {
        let small = Point::new(1.0, 1.0);
        let corners = pack(&[small, small, small, Point::new(2.0, 2.0)], 3.0).unwrap();
        assert_eq!(corners, [Point::new(2.0, 0.0), Point::new(2.0, 1.0), Point::new(0.0, 2.0), Point::ORIGIN]);
        assert_eq!(pack(&[small], 0.5), None);
    }
}
