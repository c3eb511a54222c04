//! A recognised person at rest. Every direction is measured between joints, so bone rolls play no part.

use glam::{DQuat, DVec3};
use player_documents::{Result, quoted, require};

use crate::geometry::{degrees_between, facing, snapped, square_to};
use crate::recognition::JointTree;
use crate::role::{ARM, LEG, Role, SPINE, Side};
use crate::skeleton::Skeleton;

impl Skeleton {
    /// Refuses a skeleton that lacks a [required](Role::is_required) role, has a limb of no length, or stands
    /// on four legs.
    pub fn require_humanoid(&self) -> Result<()> {
        Humanoid::new(self).map(drop)
    }
}

pub(crate) struct Humanoid<'a> {
    pub(crate) tree: JointTree<'a>,
    roles: [Option<usize>; Role::ALL.len()],
    /// The joints from the hips to the top of the spine.
    pub(crate) spine: Vec<usize>,
    /// The joints of the neck, from below. The head is not among them.
    pub(crate) neck: Vec<usize>,
    /// From the hip to the ankle, along the bones.
    pub(crate) leg_length: f64,
    /// From the shoulder to the wrist, along the bones.
    pub(crate) arm_length: f64,
    /// Whether it rests upright. Some skeletons rest with every bone along one axis.
    pub(crate) stands: bool,
    /// Whether it rests in the middle of some movement, as in FBX files that have no skin.
    pub(crate) is_posed: bool,
    /// How the hips rest, as a turn from facing -Y with Z up.
    pub(crate) hips_facing: DQuat,
    /// The same for the chest.
    pub(crate) chest_facing: DQuat,
}

impl<'a> Humanoid<'a> {
    pub(crate) fn new(skeleton: &'a Skeleton) -> Result<Self> {
        let roles = skeleton.role_joints();
        let missing =
            Role::ALL.into_iter().filter(|&role| role.is_required() && roles[role as usize].is_none());
        let missing: Vec<_> = missing.map(Role::name).collect();
        require!(
            missing.is_empty() => Unsupported,
            "it is not a humanoid: no bone was found for {}",
            missing.join(", ")
        );
        let mut body = Self {
            tree: JointTree::new(skeleton),
            roles,
            spine: Vec::new(),
            neck: Vec::new(),
            leg_length: 0.0,
            arm_length: 0.0,
            stands: true,
            is_posed: false,
            hips_facing: DQuat::IDENTITY,
            chest_facing: DQuat::IDENTITY,
        };
        body.check_spans()?;
        body.spine = body.find_spine();
        body.neck = body.find_neck();
        [body.leg_length, body.arm_length] = [LEG, ARM].map(|limb| {
            Side::BOTH.iter().flat_map(|&side| body.bones(limb, side)).map(DVec3::length).sum::<f64>() / 2.0
        });
        body.find_facing()?;
        Ok(body)
    }

    fn check_spans(&self) -> Result<()> {
        require!(
            self.tree.places.iter().all(|it| it.abs().max_element() < 1e12),
            "a joint rests at no real place"
        );
        for limb in [ARM, LEG] {
            let [left, right] = Side::BOTH.map(|side| limb.map(|role| role.on(side)));
            for pair in left.windows(2).chain(right.windows(2)).chain([&[left[0], right[0]][..]]) {
                let [one, other] = [pair[0], pair[1]].map(|role| self.required(role));
                let name = |joint: usize| quoted(&self.tree.skeleton.joints[joint].name);
                require!(
                    !self.tree.coincide(one, other) => Unsupported,
                    "it is not a humanoid: {} ({}) and {} ({}) are in one place",
                    pair[0], name(one), pair[1], name(other)
                );
            }
        }
        Ok(())
    }

    fn find_spine(&self) -> Vec<usize> {
        let (skeleton, hips) = (self.tree.skeleton, self.required(Role::Hips));
        let mut spine: Vec<_> = SPINE.into_iter().filter_map(|role| self.joint(role)).collect();
        if let Some(&top) = spine.last().filter(|&&top| skeleton.hangs_from(top, hips)) {
            spine = skeleton.lineage(top).take_while(|&joint| joint != hips).collect();
            spine.reverse();
        }
        spine.insert(0, hips);
        spine
    }

    fn find_facing(&mut self) -> Result<()> {
        let [hands, shoulders, pelvis, feet] =
            [Role::LeftHand, Role::LeftUpperArm, Role::LeftUpperLeg, Role::LeftFoot]
                .map(|it| self.between(it));
        let (trunk, legs) = (shoulders - pelvis, pelvis - feet);
        // Legs that rest in opposite directions cancel out, and what is left of them is only rounding.
        let legs_hang = legs.length() > 0.2 * self.leg_length;
        let lean = if legs_hang { degrees_between(trunk, legs) } else { 180.0 };
        let on_all_fours = (55.0..125.0).contains(&lean)
            && degrees_between(shoulders - hands, legs) < 35.0
            && (hands - feet).dot(legs).abs() < 0.3 * legs.length_squared();
        require!(!on_all_fours => Unsupported, "it is not a humanoid: it stands on four legs");

        self.stands = lean < 40.0;
        let places = &self.tree.places;
        let ups = if self.stands {
            [shoulders - feet; 2]
        } else {
            let mut rises = self.spine.iter().map(|&joint| places[joint] - pelvis);
            let first_rise = rises.find(|rise| rise.length() > 0.1 * self.leg_length);
            [first_rise.unwrap_or(trunk), shoulders - places[self.spine[self.spine.len().saturating_sub(2)]]]
        };
        let turn = |up: DVec3, part: Role| {
            facing(snapped(up, 20.0), snapped(self.at(part) - self.at(part.on(Side::Right)), 8.0))
        };
        (self.hips_facing, self.chest_facing) =
            (turn(ups[0], Role::LeftUpperLeg), turn(ups[1], Role::LeftUpperArm));

        let is_lopsided = |limb: [Role; 3], facing: DQuat| {
            let [left, right] =
                Side::BOTH.map(|side| facing.conjugate() * self.bones(limb, side).iter().sum::<DVec3>());
            left.distance(right.with_x(-right.x)) > 0.1 * left.length()
        };
        self.is_posed =
            self.stands && (is_lopsided(ARM, self.chest_facing) || is_lopsided(LEG, self.hips_facing));
        if self.is_posed {
            // The trunk may lean, so it is measured as it is.
            [self.hips_facing, self.chest_facing] = [Role::LeftUpperLeg, Role::LeftUpperArm]
                .map(|part| facing(trunk, self.at(part) - self.at(part.on(Side::Right))));
        }
        Ok(())
    }

    pub(crate) fn joint(&self, role: Role) -> Option<usize> {
        self.roles[role as usize]
    }

    /// The joint of a role that is required, or known to be there.
    pub(crate) fn required(&self, role: Role) -> usize {
        self.joint(role).expect("a humanoid has its required roles")
    }

    pub(crate) fn at(&self, role: Role) -> DVec3 {
        self.tree.places[self.required(role)]
    }

    /// Halfway from a left part to the right one.
    pub(crate) fn between(&self, role: Role) -> DVec3 {
        self.at(role).midpoint(self.at(role.on(Side::Right)))
    }

    /// A limb's upper and lower bone, as vectors.
    pub(crate) fn bones(&self, limb: [Role; 3], side: Side) -> [DVec3; 2] {
        let [upper, middle, end] = limb.map(|role| self.at(role.on(side)));
        [middle - upper, end - middle]
    }

    /// The axis of an elbow or a knee. If it rests straight, elbows bend forwards and knees backwards.
    pub(crate) fn hinge(&self, limb: [Role; 3], side: Side) -> DVec3 {
        let [upper, lower] = self.bones(limb, side);
        let bends = if limb == ARM { self.chest_facing * DVec3::NEG_Y } else { self.hips_facing * DVec3::Y };
        let (usual, seen) = (upper.cross(bends), upper.cross(lower));
        let is_bent = degrees_between(upper, lower) > 12.0 && degrees_between(seen, usual) < 75.0;
        square_to(upper.normalize(), if is_bent { seen } else { usual })
    }

    /// Takes the joints that have no role out of the spine and the neck.
    pub(crate) fn bend_only_at_roles(&mut self) {
        for chain in [&mut self.spine, &mut self.neck] {
            chain.retain(|&joint| self.tree.skeleton.joints[joint].role.is_some());
        }
    }

    fn find_neck(&self) -> Vec<usize> {
        let (skeleton, top) = (self.tree.skeleton, self.spine[self.spine.len() - 1]);
        let Some(head) = self.joint(Role::Head).filter(|&head| skeleton.hangs_from(head, top)) else {
            return self.joint(Role::Neck).into_iter().collect();
        };
        let mut neck: Vec<_> = skeleton.lineage(head).take_while(|&joint| joint != top).skip(1).collect();
        neck.reverse();
        neck
    }
}
