//! Where on the floor a movement is put: where the one before it ends, as far as a stage allows.

use glam::{DQuat, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

use crate::body_solver::{BodySolver, Stance};
use crate::geometry::{ramp, wound_near};
use crate::transform::Transform;

/// A movement may face this far from the audience on average, in radians.
const MOST_TURN: f64 = 0.35;
/// Each join turns the dancer this far back towards the audience.
const TURN_BACK: f64 = 0.1;
/// Each join brings a dancer who is far out this much nearer to the middle, in leg lengths.
const STEP_BACK: f64 = 0.07;
/// Room for the fingers, and for a foot that a join holds in another place, in leg lengths.
const MARGIN: f64 = 0.3;

/// A rectangle of floor about the origin. The audience is towards -Y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    /// From side to side, in metres.
    pub width: f64,
    /// From front to back, in metres.
    pub depth: f64,
}

/// The floor that a movement covers, and the way that it faces on average.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footprint {
    /// The middle of a rectangle that holds every joint, turned as the movement faces.
    pub centre: Transform,
    /// Half of that rectangle's width and depth.
    pub half_size: DVec2,
}

impl Footprint {
    /// From the body's heading in some of its poses, and the places of its joints in them.
    pub fn new(headings: impl Iterator<Item = f64>, places: impl Iterator<Item = DVec3>) -> Self {
        let heading = headings.map(DVec2::from_angle).sum::<DVec2>().to_angle();
        let places = places.map(|it| DVec2::from_angle(-heading).rotate(it.xy()));
        let (least, most) =
            places.fold((DVec2::MAX, DVec2::MIN), |(least, most), it| (least.min(it), most.max(it)));
        let middle = DVec2::from_angle(heading).rotate(least.midpoint(most));
        Self { centre: Transform::on_floor(middle.extend(0.0), heading), half_size: (most - least) / 2.0 }
    }

    /// How far its middle may be from the stage's, when it is turned by `heading`. It is negative if it does not fit.
    pub fn room(&self, stage: Stage, heading: f64, leg_length: f64) -> DVec2 {
        let turn = DVec2::from_angle(heading).abs();
        let covered = DVec2::new(self.half_size.dot(turn), self.half_size.dot(turn.yx()));
        DVec2::new(stage.width, stage.depth) / 2.0 - covered - MARGIN * leg_length
    }
}

/// Where a movement goes, and what that leaves for the join to make up.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// From the movement's own space to the floor's.
    pub by: Transform,
    /// How far the stage has kept it from where the dancer is, in leg lengths.
    pub missed: f64,
    /// The same for the way that the dancer faces, in radians.
    pub missed_turn: f64,
}

impl Placement {
    /// For a movement that starts at `entry` in its own space, after one that ends at `exit` on the floor.
    pub fn new(
        body: &BodySolver,
        exit: &Stance,
        entry: &Stance,
        footprint: &Footprint,
        stage: Option<Stage>,
    ) -> Self {
        let (leg, wanted_turn) = (body.leg_length, exit.heading() - entry.heading());
        // The foot that is down in both stays where it is. With neither, the hips do.
        let (before, after) = (body.clearances(exit), body.clearances(entry));
        let weights = [0, 1].map(|it| ramp(before[it].max(after[it]) / leg, 0.12, 0.02));
        let anchor = |it: &Stance| {
            let feet = it.feet[0].translation * weights[0] + it.feet[1].translation * weights[1];
            ((feet + it.hips.translation * 0.5) / (weights[0] + weights[1] + 0.5)).with_z(0.0)
        };
        let turned_by = |turn: f64| {
            Transform::on_floor(anchor(exit) - DQuat::from_rotation_z(turn) * anchor(entry), turn)
        };
        let Some(stage) = stage else {
            return Self { by: turned_by(wanted_turn), missed: 0.0, missed_turn: 0.0 };
        };

        let own_heading = crate::geometry::heading(footprint.centre.rotation);
        let wanted_heading = wound_near(own_heading + wanted_turn, 0.0);
        let mut heading =
            (wanted_heading - wanted_heading.clamp(-TURN_BACK, TURN_BACK)).clamp(-MOST_TURN, MOST_TURN);
        if footprint.room(stage, heading, leg).min_element() < 0.0 {
            heading = 0.0;
        }
        let mut by = turned_by(heading - own_heading);
        let (wanted, room) =
            (by.point(footprint.centre.translation).xy(), footprint.room(stage, heading, leg));
        let nearer =
            wanted - wanted.normalize_or_zero() * STEP_BACK * leg * ramp(wanted.length() / leg, 0.3, 1.0);
        let shift = nearer.clamp(-room.max(DVec2::ZERO), room.max(DVec2::ZERO)) - wanted;
        by.translation += shift.extend(0.0);
        Self { by, missed: shift.length() / leg, missed_turn: (heading - wanted_heading).abs() }
    }
}
