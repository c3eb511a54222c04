//! How far apart two poses are, as a user is told.

use serde::Serialize;

/// The largest change of each kind between two poses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Jump {
    /// Of any rotation.
    pub degrees: f64,
    /// Of any location, in the rig's units.
    pub distance: f64,
    /// Of any other float, as a share of its range.
    pub share_of_range: f64,
    /// How many selectors change.
    pub switches: usize,
}

impl Jump {
    /// As in `14.1 degrees, 39.8 cm`. `centimetres` is the length of one of the rig's units.
    pub fn described(self, centimetres: f64) -> String {
        let mut words = format!("{:.1} degrees, {:.1} cm", self.degrees, self.distance * centimetres);
        if self.share_of_range >= 0.01 {
            words += &format!(", a slider or a scale by {:.0}%", 100.0 * self.share_of_range);
        }
        match self.switches {
            0 => words,
            1 => words + ", and a switch flips",
            count => words + &format!(", and {count} switches flip"),
        }
    }

    pub(super) fn largest(self, other: Self) -> Self {
        Self {
            degrees: self.degrees.max(other.degrees),
            distance: self.distance.max(other.distance),
            share_of_range: self.share_of_range.max(other.share_of_range),
            switches: self.switches.max(other.switches),
        }
    }
}
