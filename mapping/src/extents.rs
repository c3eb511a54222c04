//! How far each channel and joint of a rig really moves.

use player_motion::Seconds;
use player_profiles::Profile;

use crate::joint_selector::{JointValue, all_joints};
use crate::selector::MappedValue;
use crate::{JointState, JointTracker, JointUse};

/// The two ends of a range. The first may be the larger, which turns the movement round.
pub type Span = [f64; 2];

/// The joints are solved for one pose in this many.
const JOINT_STEP: usize = 4;
/// A cut between clips is one very fast step, so a speed's range ends where this share of the time is slower.
const USUAL_SPEEDS: f64 = 0.99;
const SPEED_STEP: f64 = 0.02;
const SPEED_STEPS: usize = 1500;
/// Less than this, in metres, radians or a channel's own unit, is standing still.
const LEAST_TRAVEL: f64 = 1e-3;
const NOTHING: Span = [f64::INFINITY, f64::NEG_INFINITY];

#[derive(Clone)]
struct JointMovement {
    places: [Span; 3],
    /// How often it had each speed.
    speeds: Vec<u32>,
}

/// A value that moves.
pub struct MovingValue {
    /// As a map would choose it.
    pub selector: String,
    /// `None` for a joint.
    pub channel: Option<usize>,
    /// The least and the greatest.
    pub range: Span,
    /// What those count.
    pub unit: String,
}

/// Gathers the extents of the poses that it is shown.
pub struct RigExtents {
    channels: Vec<Span>,
    tracker: Option<JointTracker>,
    joints: Vec<JointMovement>,
    /// Since the last cut: the number of poses, and the time of the last that was solved.
    run: (usize, Seconds),
}

impl RigExtents {
    /// With nothing seen yet.
    pub fn new(profile: &Profile) -> Self {
        let (channels, tracker) =
            (vec![NOTHING; profile.channels().len()], JointTracker::new(profile, JointUse::Speeds));
        Self { channels, tracker, joints: Vec::new(), run: (0, Seconds(0.0)) }
    }

    /// The next pose does not follow on from the last.
    pub fn cut(&mut self) {
        self.run.0 = 0;
    }

    /// Takes the pose of the next pip, and gives its joints if it is one of those that are solved.
    pub fn add(&mut self, pose: &[f32], time: Seconds) -> Option<&[JointState]> {
        self.channels.iter_mut().zip(pose).for_each(|(span, &value)| widen(span, value.into()));
        let (count, solved_at) = self.run;
        self.run.0 += 1;
        let tracker = self.tracker.as_mut().filter(|_| count % JOINT_STEP == 0)?;
        let states = tracker.follow(pose, Seconds(time.0 - solved_at.0));
        self.joints.resize_with(states.len(), || JointMovement {
            places: [NOTHING; 3],
            speeds: vec![0; SPEED_STEPS],
        });
        for (joint, state) in self.joints.iter_mut().zip(states) {
            joint.places.iter_mut().zip(state.place.to_array()).for_each(|(span, value)| widen(span, value));
            joint.speeds[((state.speed / SPEED_STEP).round() as usize).min(SPEED_STEPS - 1)] +=
                u32::from(count > 0);
        }
        self.run.1 = time;
        Some(states)
    }

    /// The joints that have a humanoid role, or else all of them, and then the channels.
    pub fn moving(&self, profile: &Profile) -> Vec<MovingValue> {
        let joints = all_joints(profile).into_iter().map(MappedValue::Joint);
        let describe = |value: MappedValue| {
            let (range, names) = (self.range(value).filter(|_| self.moves(value))?, value.names(profile));
            let (channel, parts, unit) = match value {
                MappedValue::Channel(column) => (
                    Some(column + 1),
                    [names.bone, names.property, &names.axis],
                    &*profile.channels()[column].unit,
                ),
                MappedValue::Joint(JointValue { axis: None, .. }) => {
                    (None, ["@speed", names.bone, ""], "m/s")
                }
                _ => (None, ["@at", names.bone, &names.axis], "m"),
            };
            let selector = if names.bone.is_empty() {
                names.name.into()
            } else {
                parts.join("/").trim_end_matches('/').into()
            };
            Some(MovingValue { selector, channel, range, unit: unit.into() })
        };
        joints.chain((0..self.channels.len()).map(MappedValue::Channel)).filter_map(describe).collect()
    }

    /// The clock always does.
    pub(crate) fn moves(&self, value: MappedValue) -> bool {
        let is_of_the_rig = matches!(value, MappedValue::Channel(_) | MappedValue::Joint(_));
        !is_of_the_rig || self.range(value).is_some_and(|[least, most]| most - least >= LEAST_TRAVEL)
    }

    /// `None` for the clock, and before any pose.
    pub(crate) fn range(&self, value: MappedValue) -> Option<Span> {
        let span = match value {
            MappedValue::Channel(column) => self.channels[column],
            MappedValue::Joint(JointValue { joint, axis: Some(axis), .. }) => {
                self.joints.get(joint)?.places[axis]
            }
            MappedValue::Joint(JointValue { joint, .. }) => {
                let speeds = &self.joints.get(joint)?.speeds;
                let (usual, mut sum) = (USUAL_SPEEDS * f64::from(speeds.iter().sum::<u32>()), 0);
                let reaches = |count: &u32| {
                    sum += count;
                    f64::from(sum) >= usual
                };
                [0.0, speeds.iter().position(reaches)? as f64 * SPEED_STEP]
            }
            _ => NOTHING,
        };
        (span[0] <= span[1]).then_some(span)
    }
}

fn widen(span: &mut Span, value: f64) {
    *span = [span[0].min(value), span[1].max(value)];
}
