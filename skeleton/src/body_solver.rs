//! Reading and changing where a body stands, in the rows of its profile.

use glam::{DQuat, DVec3};
use player_documents::{Result, require};
use player_profiles::rotation::beside;
use player_profiles::{Channel, Interpolation, Profile, Property};

use crate::geometry::{heading, swing};
use crate::humanoid::Humanoid;
use crate::ik_two_bone::reach;
use crate::retargeting::FootShape;
use crate::role::{FINGERS, LEG, Role, Side};
use crate::solver::PoseSolver;
use crate::transform::Transform;

/// Where a body's hips and ankles are. Each rotation is the turn from standing flat and facing -Y.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    /// The joint where the legs and the spine meet.
    pub hips: Transform,
    /// The left ankle and the right.
    pub feet: [Transform; 2],
}

impl Stance {
    /// After the whole body has been moved.
    #[must_use]
    pub fn moved(self, by: Transform) -> Self {
        Self { hips: by * self.hips, feet: self.feet.map(|foot| by * foot) }
    }

    /// The same stance in a mirror that stands at X = 0.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self { hips: self.hips.mirrored(), feet: [self.feet[1].mirrored(), self.feet[0].mirrored()] }
    }

    /// Radians about Z from facing -Y.
    pub fn heading(&self) -> f64 {
        heading(self.hips.rotation)
    }
}

/// Works on the rows of a humanoid's profile, whose rotations are quaternions. It keeps nothing of a row.
#[derive(Clone, Debug)]
pub struct BodySolver {
    solver: PoseSolver,
    /// The hips, then each part that does not hang from them.
    carried: Vec<usize>,
    legs: [[usize; 3]; 2],
    /// Each knee's axis, in its thigh's space.
    hinges: [DVec3; 2],
    /// From the rotation of the hips, and of each foot, to its turn from standing.
    to_standing: [DQuat; 3],
    pub(crate) feet: [FootShape; 2],
    /// The joints that have a role, but for those of the fingers.
    pub(crate) parts: Vec<usize>,
    /// Those and all above them, parents first.
    trunk_and_limbs: Vec<usize>,
    quaternions: Vec<[usize; 4]>,
    pub(crate) selectors: Vec<usize>,
    ranges: Vec<[f32; 2]>,
    /// From the hip to the ankle, along the bones.
    pub leg_length: f64,
}

impl BodySolver {
    /// Refuses a profile that has no humanoid body, or whose channels cannot move it about.
    pub fn new(profile: &Profile) -> Result<Self> {
        let (solver, channels) = (PoseSolver::new(profile)?, profile.channels());
        let skeleton = solver.skeleton();
        let (body, rest, moving) =
            (Humanoid::new(skeleton)?, skeleton.rest_world(), skeleton.moving_joints());
        let (hips, feet) = (body.required(Role::Hips), FootShape::both(&body, None));
        let is_finger = |role: Role| FINGERS.as_flattened().contains(&role.on(Side::Left));
        let joints = || 0..skeleton.joints.len();
        let parts =
            Vec::from_iter(joints().filter(|&it| skeleton.joints[it].role.is_some_and(|it| !is_finger(it))));
        let is_loose = |&joint: &usize| moving[joint] && !skeleton.hangs_from(joint, hips);
        let mut carried = vec![hips];
        for joint in parts.iter().copied().filter(is_loose) {
            if carried.iter().all(|&above| !skeleton.hangs_from(joint, above)) {
                carried.push(joint);
            }
        }
        let legs = Side::BOTH.map(|side| LEG.map(|role| body.required(role.on(side))));
        let turns = |joint: &usize| !solver.columns[*joint].quaternion.contains(&None);
        let moves = |joint: &usize| !solver.columns[*joint].location.contains(&None);
        // A scene's camera may turn in any way.
        let turns_a_joint_by_angles = |it: &Channel| {
            matches!(it.property, Property::Euler | Property::AxisAngle)
                && skeleton.joints.iter().any(|joint| joint.name == it.bone)
        };
        require!(
            carried.iter().chain(legs.as_flattened()).all(turns)
                && carried.iter().all(moves)
                && !channels.iter().any(turns_a_joint_by_angles) => Unsupported,
            "its hips cannot move, or its rotations are not quaternions"
        );
        let flat = |side: usize| rest[legs[side][2]].rotation.conjugate() * feet[side].rest;
        Ok(Self {
            hinges: Side::BOTH
                .map(|it| rest[legs[it as usize][0]].rotation.conjugate() * body.hinge(LEG, it)),
            to_standing: [rest[hips].rotation.conjugate() * body.hips_facing, flat(0), flat(1)],
            trunk_and_limbs: joints()
                .filter(|&it| parts.iter().any(|&part| skeleton.hangs_from(part, it)))
                .collect(),
            quaternions: profile.quaternions().clone(),
            selectors: (0..channels.len())
                .filter(|&it| channels[it].interpolation == Interpolation::Step)
                .collect(),
            ranges: channels.iter().map(|it| [it.minimum as f32, it.maximum as f32]).collect(),
            leg_length: body.leg_length,
            carried,
            legs,
            feet,
            parts,
            solver,
        })
    }

    /// How many values a row has.
    pub fn width(&self) -> usize {
        self.ranges.len()
    }

    /// The joint that has a role.
    pub fn joint(&self, role: Role) -> Option<usize> {
        self.solver.skeleton().joint(role)
    }

    /// The place on the floor under the hips, turned as they face. Real-time safe.
    pub fn ground(&self, row: &[f32]) -> Transform {
        let Transform { translation, rotation } = self.world_of(self.carried[0], row);
        Transform::on_floor(translation, heading(rotation * self.to_standing[0]))
    }

    /// Moves the whole body. Real-time safe.
    pub fn place(&self, row: &mut [f32], by: Transform) {
        for &joint in &self.carried {
            self.set_world(joint, by * self.world_of(joint, row), row);
        }
    }

    /// Fills `world` with the joints of the trunk and the limbs. What it holds for any other means nothing.
    pub fn solve(&self, row: &[f32], world: &mut Vec<Transform>) -> Stance {
        let joints = &self.solver.skeleton().joints;
        world.resize(joints.len(), Transform::IDENTITY);
        for &joint in &self.trunk_and_limbs {
            let local = self.solver.local(joint, row);
            world[joint] = joints[joint].parent.map_or(local, |parent| world[parent] * local);
        }
        let standing = |joint: usize, part: usize| Transform {
            rotation: world[joint].rotation * self.to_standing[part],
            ..world[joint]
        };
        Stance {
            hips: standing(self.carried[0], 0),
            feet: [0, 1].map(|it| standing(self.legs[it][2], it + 1)),
        }
    }

    /// How far each foot's lowest point is above a floor at 0.
    pub fn clearances(&self, stance: &Stance) -> [f64; 2] {
        [0, 1].map(|it| self.feet[it].clearance(stance.feet[it].translation, stance.feet[it].rotation))
    }

    /// Makes a row a valid pose again after arithmetic: within its ranges, and with unit quaternions.
    pub fn normalise(&self, row: &mut [f32]) {
        for columns in &self.quaternions {
            let norm = columns.iter().map(|&it| row[it] * row[it]).sum::<f32>().sqrt().max(1e-9);
            columns.iter().for_each(|&it| row[it] /= norm);
        }
        row.iter_mut()
            .zip(&self.ranges)
            .for_each(|(value, [least, most])| *value = value.clamp(*least, *most));
    }

    /// Gives each quaternion the one of its two signs that is nearer to `reference`.
    pub fn match_signs(&self, row: &mut [f32], reference: &[f32]) {
        for columns in &self.quaternions {
            if columns.iter().map(|&it| row[it] * reference[it]).sum::<f32>() < 0.0 {
                columns.iter().for_each(|&it| row[it] = -row[it]);
            }
        }
    }

    /// A leg's hip, knee and ankle, in what [`Self::solve`] gave.
    pub(crate) fn leg(&self, side: usize, world: &[Transform]) -> [DVec3; 3] {
        self.legs[side].map(|joint| world[joint].translation)
    }

    /// Moves the body until its hips are at `hips`, as a [`Stance`] has them.
    pub(crate) fn set_hips(&self, row: &mut [f32], hips: Transform) {
        let now = self.world_of(self.carried[0], row);
        self.place(row, hips * Transform { rotation: now.rotation * self.to_standing[0], ..now }.inverse());
    }

    /// Bends a leg until its foot is at `foot`, or as near as it goes. `world` is the row, solved.
    pub(crate) fn set_foot(&self, row: &mut [f32], world: &[Transform], side: usize, foot: Transform) {
        let ([thigh, shin, ankle], [hip, knee, end]) = (self.legs[side], self.leg(side, world));
        let rotation = foot.rotation * self.to_standing[side + 1].conjugate();
        // The knee turns half as far as the toes do, so that neither joint takes all of the twist.
        let (along, turn) =
            ((end - hip).normalize_or(DVec3::NEG_Z), rotation * world[ankle].rotation.conjugate());
        // Taking the sine keeps it from flipping when the toes point backwards.
        let twist = DQuat::from_axis_angle(along, turn.w * turn.xyz().dot(along));
        let bones = [twist * (knee - hip), twist * (end - knee)];
        let [upper, lower] =
            reach(bones, twist * world[thigh].rotation * self.hinges[side], foot.translation - hip);
        let first = swing(bones[0], upper) * twist;
        let second = swing(first * (end - knee), lower) * first;
        self.set_world(thigh, Transform { translation: hip, rotation: first * world[thigh].rotation }, row);
        self.set_world(
            shin,
            Transform { translation: hip + upper, rotation: second * world[shin].rotation },
            row,
        );
        self.set_world(ankle, Transform { translation: hip + upper + lower, rotation }, row);
    }

    fn above(&self, joint: usize, row: &[f32]) -> Transform {
        self.solver.skeleton().joints[joint].parent.map_or(Transform::IDENTITY, |it| self.world_of(it, row))
    }

    fn world_of(&self, joint: usize, row: &[f32]) -> Transform {
        let lineage = self.solver.skeleton().lineage(joint);
        lineage.fold(Transform::IDENTITY, |below, it| self.solver.local(it, row) * below)
    }

    /// A joint with no location channels only turns.
    fn set_world(&self, joint: usize, world: Transform, row: &mut [f32]) {
        let (rest, columns) = (self.solver.skeleton().joints[joint].rest, &self.solver.columns[joint]);
        let change = (self.above(joint, row) * rest).inverse() * world;
        let [w, x, y, z] = columns.quaternion.map(|it| it.map_or(0.0, |it| f64::from(row[it])));
        let DQuat { x, y, z, w } = beside(change.rotation.normalize(), DQuat::from_xyzw(x, y, z, w));
        let values = change.translation.to_array().into_iter().chain([w, x, y, z]);
        for (column, value) in columns.location.iter().chain(&columns.quaternion).zip(values) {
            column
                .iter()
                .for_each(|&it| row[it] = (value as f32).clamp(self.ranges[it][0], self.ranges[it][1]));
        }
    }
}
