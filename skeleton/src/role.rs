//! The parts of a person: VRM 1.0's humanoid bones, and how other formats spell them.

use std::fmt;

use glam::DVec3;

/// The character's own left or right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Towards +X at rest.
    Left,
    /// Towards -X at rest.
    Right,
}

impl Side {
    /// Left first.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// From the middle of a body at rest towards this side.
    pub(crate) fn outwards(self) -> DVec3 {
        if self == Self::Left { DVec3::X } else { DVec3::NEG_X }
    }
}

macro_rules! roles {
    ($($role:ident $parent:expr, $own:literal, $unity:literal;)+) => {
        /// What part of a person a joint is. A joint is at the start of the bone that it is named after.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Role {
            $(#[doc = concat!("`", $own, "` in bone maps, and `", $unity, "` in Unity.")] $role,)+
        }

        impl Role {
            /// Parents come first.
            pub const ALL: [Self; 55] = [$(Self::$role),+];
        }

        const TABLE: [RoleRow; 55] =
            [$(RoleRow { parent: $parent, variant: stringify!($role), own: $own, unity: $unity }),+];
    };
}

struct RoleRow {
    parent: Option<Role>,
    variant: &'static str,
    own: &'static str,
    unity: &'static str,
}

// Each row has VRM 1.0's name, the parent, our own name, and the name in Unity and VRM 0.x.
roles! {
    Hips None, "hips", "Hips";
    Spine Some(Role::Hips), "spine", "Spine";
    Chest Some(Role::Spine), "chest", "Chest";
    UpperChest Some(Role::Chest), "upper_chest", "UpperChest";
    Neck Some(Role::UpperChest), "neck", "Neck";
    Head Some(Role::Neck), "head", "Head";
    Jaw Some(Role::Head), "jaw", "Jaw";
    LeftEye Some(Role::Head), "eye.L", "LeftEye";
    LeftShoulder Some(Role::UpperChest), "shoulder.L", "LeftShoulder";
    LeftUpperArm Some(Role::LeftShoulder), "upper_arm.L", "LeftUpperArm";
    LeftLowerArm Some(Role::LeftUpperArm), "forearm.L", "LeftLowerArm";
    LeftHand Some(Role::LeftLowerArm), "hand.L", "LeftHand";
    LeftUpperLeg Some(Role::Hips), "thigh.L", "LeftUpperLeg";
    LeftLowerLeg Some(Role::LeftUpperLeg), "shin.L", "LeftLowerLeg";
    LeftFoot Some(Role::LeftLowerLeg), "foot.L", "LeftFoot";
    LeftToes Some(Role::LeftFoot), "toe.L", "LeftToes";
    LeftThumbMetacarpal Some(Role::LeftHand), "thumb.01.L", "LeftThumbProximal";
    LeftThumbProximal Some(Role::LeftThumbMetacarpal), "thumb.02.L", "LeftThumbIntermediate";
    LeftThumbDistal Some(Role::LeftThumbProximal), "thumb.03.L", "LeftThumbDistal";
    LeftIndexProximal Some(Role::LeftHand), "index.01.L", "LeftIndexProximal";
    LeftIndexIntermediate Some(Role::LeftIndexProximal), "index.02.L", "LeftIndexIntermediate";
    LeftIndexDistal Some(Role::LeftIndexIntermediate), "index.03.L", "LeftIndexDistal";
    LeftMiddleProximal Some(Role::LeftHand), "middle.01.L", "LeftMiddleProximal";
    LeftMiddleIntermediate Some(Role::LeftMiddleProximal), "middle.02.L", "LeftMiddleIntermediate";
    LeftMiddleDistal Some(Role::LeftMiddleIntermediate), "middle.03.L", "LeftMiddleDistal";
    LeftRingProximal Some(Role::LeftHand), "ring.01.L", "LeftRingProximal";
    LeftRingIntermediate Some(Role::LeftRingProximal), "ring.02.L", "LeftRingIntermediate";
    LeftRingDistal Some(Role::LeftRingIntermediate), "ring.03.L", "LeftRingDistal";
    LeftLittleProximal Some(Role::LeftHand), "pinky.01.L", "LeftLittleProximal";
    LeftLittleIntermediate Some(Role::LeftLittleProximal), "pinky.02.L", "LeftLittleIntermediate";
    LeftLittleDistal Some(Role::LeftLittleIntermediate), "pinky.03.L", "LeftLittleDistal";
    RightEye Some(Role::Head), "eye.R", "RightEye";
    RightShoulder Some(Role::UpperChest), "shoulder.R", "RightShoulder";
    RightUpperArm Some(Role::RightShoulder), "upper_arm.R", "RightUpperArm";
    RightLowerArm Some(Role::RightUpperArm), "forearm.R", "RightLowerArm";
    RightHand Some(Role::RightLowerArm), "hand.R", "RightHand";
    RightUpperLeg Some(Role::Hips), "thigh.R", "RightUpperLeg";
    RightLowerLeg Some(Role::RightUpperLeg), "shin.R", "RightLowerLeg";
    RightFoot Some(Role::RightLowerLeg), "foot.R", "RightFoot";
    RightToes Some(Role::RightFoot), "toe.R", "RightToes";
    RightThumbMetacarpal Some(Role::RightHand), "thumb.01.R", "RightThumbProximal";
    RightThumbProximal Some(Role::RightThumbMetacarpal), "thumb.02.R", "RightThumbIntermediate";
    RightThumbDistal Some(Role::RightThumbProximal), "thumb.03.R", "RightThumbDistal";
    RightIndexProximal Some(Role::RightHand), "index.01.R", "RightIndexProximal";
    RightIndexIntermediate Some(Role::RightIndexProximal), "index.02.R", "RightIndexIntermediate";
    RightIndexDistal Some(Role::RightIndexIntermediate), "index.03.R", "RightIndexDistal";
    RightMiddleProximal Some(Role::RightHand), "middle.01.R", "RightMiddleProximal";
    RightMiddleIntermediate Some(Role::RightMiddleProximal), "middle.02.R", "RightMiddleIntermediate";
    RightMiddleDistal Some(Role::RightMiddleIntermediate), "middle.03.R", "RightMiddleDistal";
    RightRingProximal Some(Role::RightHand), "ring.01.R", "RightRingProximal";
    RightRingIntermediate Some(Role::RightRingProximal), "ring.02.R", "RightRingIntermediate";
    RightRingDistal Some(Role::RightRingIntermediate), "ring.03.R", "RightRingDistal";
    RightLittleProximal Some(Role::RightHand), "pinky.01.R", "RightLittleProximal";
    RightLittleIntermediate Some(Role::RightLittleProximal), "pinky.02.R", "RightLittleIntermediate";
    RightLittleDistal Some(Role::RightLittleIntermediate), "pinky.03.R", "RightLittleDistal";
}

/// How far a right role is from its left one in the table.
const ROLES_ON_A_SIDE: usize = Role::RightEye as usize - Role::LeftEye as usize;

impl Role {
    /// The role that it hangs from in a body that has them all.
    pub fn parent(self) -> Option<Self> {
        TABLE[self as usize].parent
    }

    /// As bone maps and mapping sources spell it: `hips`, `hand.R`, `index.01.L`.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].own
    }

    /// As Unity's `HumanBodyBones` and VMC spell it: `LeftUpperArm`.
    pub fn unity_name(self) -> &'static str {
        TABLE[self as usize].unity
    }

    /// As VRM 1.0 and VRMA spell it: `leftThumbMetacarpal`.
    pub fn vrm1_name(self) -> String {
        let name = TABLE[self as usize].variant;
        name[..1].to_ascii_lowercase() + &name[1..]
    }

    /// The reverse of [`Self::name`].
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }

    /// The reverse of [`Self::vrm1_name`].
    pub fn from_vrm1_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|&role| TABLE[role as usize].variant.eq_ignore_ascii_case(name))
    }

    /// The reverse of [`Self::unity_name`]. VRM 0.x has the same names, but for their letter case.
    pub fn from_vrm0_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.unity_name().eq_ignore_ascii_case(name))
    }

    /// `None` for the trunk and the head.
    pub fn side(self) -> Option<Side> {
        (self >= Self::LeftEye).then_some(if self < Self::RightEye { Side::Left } else { Side::Right })
    }

    /// The same part on the given side: `Role::LeftHand.on(Side::Right)` is `Role::RightHand`.
    #[must_use]
    pub fn on(self, side: Side) -> Self {
        let shift = |side| side as usize * ROLES_ON_A_SIDE;
        self.side().map_or(self, |own| Self::ALL[self as usize - shift(own) + shift(side)])
    }

    /// The same part on the other side. A part of the trunk is its own.
    pub(crate) fn mirrored(self) -> Self {
        self.on(if self.side() == Some(Side::Left) { Side::Right } else { Side::Left })
    }

    /// Whether a body must have it to be retargeted: the hips, and three joints of each limb.
    pub fn is_required(self) -> bool {
        let part = self.on(Side::Left);
        part == Self::Hips || ARM.contains(&part) || LEG.contains(&part)
    }
}

/// The joints of the left arm. [`Role::on`] gives the right one's, as for the tables below.
pub(crate) const ARM: [Role; 3] = [Role::LeftUpperArm, Role::LeftLowerArm, Role::LeftHand];
pub(crate) const LEG: [Role; 3] = [Role::LeftUpperLeg, Role::LeftLowerLeg, Role::LeftFoot];
/// From the thumb to the little finger.
pub(crate) const FINGERS: [[Role; 3]; 5] = [
    [Role::LeftThumbMetacarpal, Role::LeftThumbProximal, Role::LeftThumbDistal],
    [Role::LeftIndexProximal, Role::LeftIndexIntermediate, Role::LeftIndexDistal],
    [Role::LeftMiddleProximal, Role::LeftMiddleIntermediate, Role::LeftMiddleDistal],
    [Role::LeftRingProximal, Role::LeftRingIntermediate, Role::LeftRingDistal],
    [Role::LeftLittleProximal, Role::LeftLittleIntermediate, Role::LeftLittleDistal],
];
pub(crate) const SPINE: [Role; 3] = [Role::Spine, Role::Chest, Role::UpperChest];

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
