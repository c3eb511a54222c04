//! A dance reduced to the paths of a few points.

use glam::DVec3;
use player_documents::{Result, require};
use player_motion::statistics::blurred;
use player_motion::{Capture, Seconds};
use player_skeleton::{Role, Take};

/// The paths have this many places a second.
pub const PATH_RATE: f64 = 60.0;
/// The parts of a person that are followed. The trunk's come first, and then each left part before its right.
pub const FOLLOWED_PARTS: [Role; 12] = [
    Role::Hips,
    Role::Head,
    Role::LeftUpperArm,
    Role::RightUpperArm,
    Role::LeftLowerArm,
    Role::RightLowerArm,
    Role::LeftHand,
    Role::RightHand,
    Role::LeftLowerLeg,
    Role::RightLowerLeg,
    Role::LeftFoot,
    Role::RightFoot,
];
const LONGEST: Seconds = Seconds(7200.0);
/// Of anything but a person, this many of the busiest joints or channels are followed.
const MOST_POINTS: usize = 16;
/// Their paths are scaled to a dancer's usual speed, in leg lengths a second.
const USUAL_SPEED: f64 = 1.2;

/// Where some points of a dancer are at even times. Lengths are in leg lengths.
pub struct Movement {
    /// The take's own time at the first frame.
    pub start: Seconds,
    /// A place in each frame, for each point.
    pub(super) paths: Vec<Vec<DVec3>>,
    /// Whether the points are the [`FOLLOWED_PARTS`].
    pub(super) is_person: bool,
}

impl Movement {
    /// Follows a person's trunk and limbs, or the busiest joints of any other skeleton.
    pub fn of_take(take: &Take) -> Result<Self> {
        let (skeleton, leg) = (&take.skeleton, take.skeleton.measures().ok().map(|it| it.leg_length));
        let part = |role| skeleton.joint(role).or(skeleton.joint(Role::LeftUpperArm));
        let joints = match leg {
            Some(_) => Vec::from_iter(FOLLOWED_PARTS.into_iter().filter_map(part)),
            None => Vec::from_iter(0..skeleton.joints.len()),
        };
        let mut paths = vec![Vec::new(); joints.len()];
        for world in take.poses.iter().map(|pose| skeleton.world(pose)) {
            for (path, &joint) in paths.iter_mut().zip(&joints) {
                path.push(world[joint].translation / leg.unwrap_or(1.0));
            }
        }
        Self::new(&take.times, paths, leg.is_some())
    }

    /// As [`Self::of_take`]. A rig that only Blender can solve is followed by its channels.
    pub fn of_capture(capture: &Capture) -> Result<Self> {
        match Take::from_capture(capture) {
            Ok(take) if take.skeleton.measures().is_ok() => Self::of_take(&take),
            _ => {
                let frames = 0..capture.times().len();
                let path = |column| frames.clone().map(|it| DVec3::Z * capture.frame(it)[column]).collect();
                Self::new(capture.times(), (0..capture.frame(0).len()).map(path).collect(), false)
            }
        }
    }

    pub(super) fn new(times: &[Seconds], mut paths: Vec<Vec<DVec3>>, is_person: bool) -> Result<Self> {
        let (start, length) = (times[0], times[times.len() - 1].0 - times[0].0);
        require!(length <= LONGEST.0 => TooLarge, "beats are found in takes of up to {LONGEST}; cut it");
        let travel = |path: &Vec<DVec3>| path.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
        let mut scale = 1.0;
        if !is_person {
            paths.sort_by_cached_key(|path| std::cmp::Reverse(travel(path).to_bits()));
            paths.truncate(MOST_POINTS);
            scale =
                USUAL_SPEED * length * paths.len() as f64 / paths.iter().map(travel).sum::<f64>().max(1e-9);
        }
        let place = |path: &[DVec3], frame: usize| {
            let time = start.0 + frame as f64 / PATH_RATE;
            let before = times.partition_point(|it| it.0 <= time).max(1) - 1;
            let share = |next: &Seconds| (time - times[before].0) / (next.0 - times[before].0);
            scale
                * times
                    .get(before + 1)
                    .map_or(path[before], |it| path[before].lerp(path[before + 1], share(it)))
        };
        let frames = 0..=(length * PATH_RATE + 0.01) as usize;
        let paths = paths.iter().map(|path| frames.clone().map(|it| place(path, it)).collect()).collect();
        Ok(Self { start, paths, is_person })
    }

    pub(super) fn frames(&self) -> usize {
        self.paths.first().map_or(0, Vec::len)
    }

    /// For each point, in each frame, with the tremble of a capture smoothed away.
    pub(super) fn velocities(&self) -> Vec<Vec<DVec3>> {
        let velocities = |path: &Vec<DVec3>| {
            let (path, last) = (blurred(path, 1.5), path.len() - 1);
            (0..=last).map(|it| (path[last.min(it + 1)] - path[it.max(1) - 1]) * PATH_RATE / 2.0).collect()
        };
        self.paths.iter().map(velocities).collect()
    }

    /// The mean speed of the points in each frame.
    pub(super) fn speeds(&self) -> Vec<f64> {
        let velocities = self.velocities();
        let mean = |frame: usize| velocities.iter().map(|it: &Vec<DVec3>| it[frame].length()).sum::<f64>();
        (0..self.frames()).map(|frame| mean(frame) / velocities.len() as f64).collect()
    }
}
