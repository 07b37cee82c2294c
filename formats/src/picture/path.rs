//! SVG path data for the marks that pictures are made of. Pieces may be joined, to draw many marks as one path.

use crate::picture::point::Point;

/// How far each barb of an arrowhead ends from the shaft, as a share of the head's length.
const BARB_SPREAD: f64 = 0.62;

pub fn line(from: Point, to: Point) -> String {
    format!("M{from}L{to}")
}

/// Straight lines from each point to the next.
pub fn through(points: &[Point]) -> String {
    let places: Vec<String> = points.iter().map(Point::to_string).collect();
    format!("M{}", places.join("L"))
}

/// The two barbs of an arrow that arrives at `tip`.
pub fn arrowhead(tip: Point, direction: Point, head_length: f64) -> String {
    let base = tip - direction.unit() * head_length;
    let sideways = direction.unit().quarter_turn() * (BARB_SPREAD * head_length);
    format!("M{}L{tip}L{}", base + sideways, base - sideways)
}

/// A straight arrow that stops `clearance` short of `to`, to leave room for a dot there.
pub fn arrow(from: Point, to: Point, clearance: f64, head_length: f64) -> String {
    let direction = to - from;
    let tip = to - direction.unit() * clearance;
    line(from, tip) + &arrowhead(tip, direction, head_length)
}

/// Like [`arrow`], but drawn toward `control` on its way, as a quadratic Bézier curve.
pub fn curved_arrow(from: Point, control: Point, to: Point, clearance: f64, head_length: f64) -> String {
    let tip = to - (to - control).unit() * clearance;
    format!("M{from}Q{control} {tip}") + &arrowhead(tip, tip - control, head_length)
}

/// Lines of almost no length, which a round cap fills out to dots as wide as the stroke.
pub fn dots(centres: &[Point]) -> String {
    centres.iter().map(|centre| format!("M{centre}h0.01")).collect()
}
