//! Points a moving head at a joint.

use glam::{DQuat, DVec3, EulerRot};

use crate::{JointState, Reading, Span};

/// Within this many metres of the pan axis, the pan may lag rather than whip round.
const NEAR_THE_AXIS: f64 = 0.5;
/// The most by which the beam then misses, in metres.
const LARGEST_MISS: f64 = 0.04;

/// Where a moving head is, and how far it turns.
///
/// At a tilt of 0 the beam points straight away from the base. At a pan of 0, a positive tilt takes it towards the
/// audience. A positive pan turns anticlockwise, for someone who looks into the beam at a tilt of 0.
#[derive(Clone, Debug, PartialEq)]
pub struct MovingHead {
    /// The role or the bone that it aims at.
    pub joint: String,
    /// Where its two axes cross, in the dancer's world and in metres.
    pub place: [f64; 3],
    /// Whether its base is above it.
    pub hangs: bool,
    /// Degrees by which the whole fixture is then turned, about the world's x, y and z in that order.
    pub turn: [f64; 3],
    /// Degrees at level 0, and at full.
    pub pan: Span,
    /// As `pan`.
    pub tilt: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum AimAxis {
    Pan,
    Tilt,
}

/// Real-time safe.
#[derive(Clone, Debug)]
pub(crate) struct Aimer {
    joint: usize,
    place: DVec3,
    /// From the world into a standing fixture's own space.
    into_fixture: DQuat,
    /// The pan's and the tilt's.
    travel: [Span; 2],
    full_level: f64,
    /// The smoothed target, and the pan and the tilt that were aimed at it.
    last: Option<(DVec3, [f64; 2])>,
}

impl Aimer {
    pub(crate) fn new(head: &MovingHead, joint: usize, full_level: f64) -> Self {
        let [x, y, z] = head.turn.map(f64::to_radians);
        let mounting = DQuat::from_rotation_y(if head.hangs { std::f64::consts::PI } else { 0.0 });
        let into_fixture = (DQuat::from_euler(EulerRot::ZYX, z, y, x) * mounting).inverse();
        Self {
            joint,
            place: head.place.into(),
            into_fixture,
            travel: [head.pan, head.tilt],
            full_level,
            last: None,
        }
    }

    pub(crate) fn succeed(&mut self, earlier: &Self) {
        self.last = earlier.last;
    }

    /// `lag` is the share of the target's movement that is still to be followed.
    pub(crate) fn level(&mut self, reading: &Reading, axis: AimAxis, lag: f64, ignores_last: bool) -> f64 {
        let joint = reading.joints[self.joint].place;
        let target = self.last.map_or(joint, |(before, _)| joint.lerp(before, lag));
        let angles = self.angles(target, self.last.filter(|_| !ignores_last).map(|(_, angles)| angles));
        self.last = Some((target, angles));
        let (angle, [start, end]) = (angles[axis as usize], self.travel[axis as usize]);
        (angle - start) / (end - start) * self.full_level
    }

    /// Every direction has several pans and tilts. Of those within the head's travel, this is the nearest to the last.
    fn angles(&self, target: DVec3, last: Option<[f64; 2]>) -> [f64; 2] {
        let to = self.into_fixture * (target - self.place);
        let (bearing, apart) = (to.x.atan2(-to.y).to_degrees(), to.truncate().length());
        let [last_pan, last_tilt] = last.unwrap_or(self.travel.map(|[start, end]| start.midpoint(end)));
        let miss = if last.is_some() { LARGEST_MISS * (1.0 - apart / NEAR_THE_AXIS).max(0.0) } else { 0.0 };
        let slack = (miss / apart.max(1e-9)).min(1.0).asin().to_degrees();
        let within = |angle: f64, [start, end]: Span| angle.clamp(start.min(end), start.max(end));
        let nearest = ((last_pan - bearing) / 180.0).round();
        let solution = |half_turns: i32| {
            let exact = bearing + 180.0 * (nearest + f64::from(half_turns));
            let pan = last_pan.clamp(exact - slack, exact + slack);
            let tilt = (apart * (pan - bearing).to_radians().cos()).atan2(to.z).to_degrees();
            let reached = [within(pan, self.travel[0]), within(tilt, self.travel[1])];
            let shortfall = (pan - reached[0]).abs() + (tilt - reached[1]).abs();
            (shortfall, (pan - last_pan).abs() + (tilt - last_tilt).abs(), reached)
        };
        let best = (-2..=2).map(solution).min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        best.map_or([last_pan, last_tilt], |it| it.2)
    }
}

/// Follows a dance with the heads of one entry, to find where they cannot.
pub struct AimCheck {
    pub(crate) aimers: Vec<Aimer>,
    /// How often one has come to the end of its pan, and swung round.
    pub swings: usize,
    /// Whether the dancer has been where one cannot point.
    pub is_out_of_reach: bool,
}

impl AimCheck {
    /// Takes the joints of the next pose.
    pub fn follow(&mut self, joints: &[JointState]) {
        /// In metres. Further than this in one step is a cut between clips, which no head follows smoothly.
        const LONGEST_STEP: f64 = 0.2;
        for aimer in &mut self.aimers {
            let (target, last) = (joints[aimer.joint].place, aimer.last);
            let angles = aimer.angles(target, last.map(|(_, angles)| angles));
            let has_swung = |(before, [pan, _]): (DVec3, [f64; 2])| {
                (angles[0] - pan).abs() > 135.0 && before.distance(target) < LONGEST_STEP
            };
            self.swings += usize::from(last.is_some_and(has_swung));
            self.is_out_of_reach |= angles.iter().zip(aimer.travel).any(|(angle, ends)| ends.contains(angle));
            aimer.last = Some((target, angles));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aimer(place: [f64; 3]) -> Aimer {
        let (pan, tilt) = ([-270.0, 270.0], [-135.0, 135.0]);
        Aimer::new(
            &MovingHead { joint: String::new(), place, hangs: true, turn: [0.0; 3], pan, tilt },
            0,
            1.0,
        )
    }

    /// How far the beam of a hanging head passes from a point.
    fn miss(aimer: &Aimer, [pan, tilt]: [f64; 2], target: DVec3) -> f64 {
        let [pan, tilt] = [pan, tilt].map(f64::to_radians);
        let beam = DVec3::new(-pan.sin() * tilt.sin(), -pan.cos() * tilt.sin(), -tilt.cos());
        (target - aimer.place).distance(beam * (target - aimer.place).dot(beam).max(0.0))
    }

    #[test]
    fn a_dancer_who_crosses_under_a_head_is_followed_without_a_flip() {
        let (aimer, mut random) = (aimer([0.0, 0.0, 5.0]), fastrand::Rng::with_seed(1));
        for _ in 0..500 {
            let heading = DQuat::from_rotation_z(random.f64() * 6.3);
            let (beside, mut last) = (random.f64().powi(3), None::<[f64; 2]>);
            // A metre a second, at 44 frames a second.
            for step in -100..100 {
                let target = heading * DVec3::new(f64::from(step) / 44.0, beside, 1.6);
                let angles = aimer.angles(target, last);
                assert!(miss(&aimer, angles, target) <= LARGEST_MISS + 1e-9);
                assert!(
                    last.is_none_or(|last| (angles[0] - last[0]).abs() < 60.0),
                    "{beside}: {last:?} {angles:?}"
                );
                last = Some(angles);
            }
        }
    }

    #[test]
    fn at_the_end_of_its_pan_a_head_turns_back_and_is_on_the_dancer_still() {
        let (aimer, mut last, mut swings) = (aimer([0.0, 0.0, 5.0]), None::<[f64; 2]>, 0);
        for degrees in 0..720 {
            let target = DQuat::from_rotation_z(f64::from(degrees).to_radians()) * DVec3::new(0.0, -2.0, 1.6);
            let angles = aimer.angles(target, last);
            assert!(miss(&aimer, angles, target) < 1e-9 && angles[0].abs() <= 270.0);
            swings += usize::from(last.replace(angles).is_some_and(|last| (angles[0] - last[0]).abs() > 2.0));
        }
        assert_eq!(swings, 3);
    }
}
