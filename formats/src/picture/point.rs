//! Points of the plane, and the arrows between them.

use std::fmt;
use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A coordinate to a hundredth of a pixel, which keeps files small.
pub fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn polar(radius: f64, angle: f64) -> Self {
        Self::new(angle.cos(), angle.sin()) * radius
    }

    pub fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f64::EPSILON))
    }

    /// A quarter turn.
    pub fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// As in SVG path data.
impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", short(self.x), short(self.y))
    }
}

/// Path data for the two barbs of an arrow that arrives at `tip`.
pub fn barbs(tip: Point, direction: Point, length: f64) -> String {
    let (back, side) = (tip - direction.unit() * length, direction.unit().across() * (0.62 * length));
    format!("M{}L{tip}L{}", back + side, back - side)
}

/// Path data for an arrow between two dots of this radius.
pub fn arrow(from: Point, to: Point, radius: f64, head: f64) -> String {
    let tip = to - (to - from).unit() * radius;
    format!("M{from}L{tip}{}", barbs(tip, to - from, head))
}

/// Path data for a dot, which a round line cap fills out.
pub fn dot(centre: Point) -> String {
    format!("M{centre}h0.01")
}
