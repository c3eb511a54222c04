//! Standing a body on feet that are given, with knees that do not snap straight.

use glam::DVec3;

use crate::body_solver::BodySolver;
use crate::smoothing::{greatest_nearby, softened};
use crate::transform::Transform;

/// Of the length that a bent leg has left, it may use this share before the hips come down.
const FREELY_USED: f64 = 0.5;
/// In leg lengths.
const DEEPEST_DROP: f64 = 0.15;

impl BodySolver {
    /// Moves each row's body by its shift, and bends its legs to reach `feet`. Where they could not, the hips are
    /// lowered smoothly. There is one of each for every time.
    pub fn stand(&self, rows: &mut [&mut [f32]], times: &[f64], shifts: &[DVec3], feet: &[[Transform; 2]]) {
        let mut world = Vec::new();
        let mut drop = |((row, shift), feet): ((&&mut [f32], &DVec3), &[Transform; 2])| {
            self.solve(row, &mut world);
            let lack = |side: usize| {
                let leg = self.leg(side, &world);
                let ([bent, straight], span) = (lengths(leg), leg[0] + shift - feet[side].translation);
                let longest = bent + FREELY_USED * (straight - bent);
                // Only a leg that points down is helped by lower hips.
                let downness = (span.z / span.length()).max(0.0);
                (span.length() - longest) / downness.max(0.5) * (2.0 * downness).min(1.0)
            };
            lack(0).max(lack(1)).clamp(0.0, DEEPEST_DROP * self.leg_length)
        };
        let drops = Vec::from_iter(rows.iter().zip(shifts).zip(feet).map(&mut drop));
        let drops = softened(times, greatest_nearby(times, &drops, 0.13), 0.04);
        for (((row, shift), drop), feet) in rows.iter_mut().zip(shifts).zip(drops).zip(feet) {
            self.place(row, Transform::at(shift - DVec3::Z * drop));
            self.solve(row, &mut world);
            for (side, foot) in feet.iter().enumerate() {
                let leg = self.leg(side, &world);
                let ([bent, straight], span) = (lengths(leg), foot.translation - leg[0]);
                let easy = bent + 0.7 * (straight - bent);
                let (beyond, room) = ((span.length() - easy).max(0.0), (straight - easy).max(1e-9));
                let reached = span.clamp_length_max(easy + room * (beyond / room).tanh());
                self.set_foot(row, &world, side, Transform { translation: leg[0] + reached, ..*foot });
            }
        }
    }
}

/// From the hip to the ankle as the leg is, and if it were straight.
fn lengths([hip, knee, ankle]: [DVec3; 3]) -> [f64; 2] {
    [hip.distance(ankle), hip.distance(knee) + knee.distance(ankle)]
}
