//! `@at/JOINT` and `@speed/JOINT`: how users name a joint's place in the world, and its speed.

use player_documents::by_likeness;
use player_profiles::Profile;
use player_skeleton::{Joint, Role, Skeleton};
use wildmatch::WildMatch;

use crate::Error;

/// Patterns are cut to this, which is longer than any name, so that matching stays quick.
pub(crate) const LONGEST_PATTERN: usize = 256;
const AXES: [&str; 3] = ["x", "y", "z"];

/// One coordinate of a joint's place, or its speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct JointValue {
    /// Its place in the skeleton.
    pub joint: usize,
    /// `None` for the speed.
    pub axis: Option<usize>,
    /// The role that it was chosen by, or else its place among the profile's bones.
    called: Result<Role, usize>,
}

impl JointValue {
    /// The joint's name as it was chosen, `at` or `speed`, and the axis.
    pub(crate) fn names(self, profile: &Profile) -> [&str; 3] {
        let bone = |bone: usize| profile.bones().map_or("", |bones| &bones[bone].name);
        let name = self.called.map_or_else(bone, |role| role.name());
        self.axis.map_or([name, "speed", ""], |axis| [name, "at", AXES[axis]])
    }
}

/// Some joints, and what is wanted of each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct JointSelector {
    pattern: String,
    axes: Vec<Option<usize>>,
}

impl JointSelector {
    /// Reads what follows the `@`. `None` if that is no place or speed.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (kind, pattern) = text.split_once('/')?;
        let one_axis = pattern.rsplit_once('/').and_then(|(pattern, axis)| {
            Some((pattern, vec![Some(AXES.iter().position(|known| known.eq_ignore_ascii_case(axis))?)]))
        });
        let (pattern, axes) = match kind.to_ascii_lowercase().as_str() {
            "at" => one_axis.unwrap_or((pattern, vec![Some(0), Some(1), Some(2)])),
            "speed" => (pattern, vec![None]),
            _ => return None,
        };
        Some(Self { pattern: pattern.into(), axes })
    }

    /// The joints whose role fits, or else those whose own name does. Never empty.
    pub(crate) fn select(&self, profile: &Profile) -> Result<Vec<JointValue>, Error> {
        let no_body =
            |error: player_documents::Error| Error::NoBody(profile.model().into(), error.to_string());
        let (joints, bones) =
            (Skeleton::from_profile(profile).map_err(no_body)?.joints, profile.bones().map_err(no_body)?);
        // Letter case counts only where it tells two joints apart.
        for pattern in [WildMatch::new(&self.pattern), WildMatch::new_case_insensitive(&self.pattern)] {
            let by_role = |joint: &Joint| joint.role.filter(|role| pattern.matches(role.name())).map(Ok);
            let by_name = |joint: &Joint| {
                pattern
                    .matches(&joint.name)
                    .then(|| bones.iter().position(|it| it.name == joint.name))?
                    .map(Err)
            };
            for values in [self.values(&joints, by_role), self.values(&joints, by_name)] {
                if !values.is_empty() {
                    return Ok(values);
                }
            }
        }
        let roles = joints.iter().filter_map(|joint| -> Option<&str> { joint.role.map(Role::name) });
        let nearest =
            by_likeness(&self.pattern, roles.chain(joints.iter().map(|joint| joint.name.as_str())))[0];
        Err(Error::NoJoint(self.pattern.clone(), nearest.into()))
    }

    fn values(
        &self,
        joints: &[Joint],
        choose: impl Fn(&Joint) -> Option<Result<Role, usize>>,
    ) -> Vec<JointValue> {
        let chosen = joints.iter().zip(0..).filter_map(|(joint, index)| Some((index, choose(joint)?)));
        chosen
            .flat_map(|(joint, called)| self.axes.iter().map(move |&axis| JointValue { joint, axis, called }))
            .collect()
    }
}

/// Each joint that a role or a bone's name chooses, with its name.
pub(crate) fn joints_named(pattern: &str, profile: &Profile) -> Result<Vec<(usize, String)>, Error> {
    let chosen =
        JointSelector { pattern: pattern.trim().chars().take(LONGEST_PATTERN).collect(), axes: vec![None] }
            .select(profile)?;
    Ok(chosen.into_iter().map(|it| (it.joint, it.names(profile)[0].into())).collect())
}

/// The place and the speed of each joint that has a role, or else of every joint. Without a body there is none.
pub(crate) fn all_joints(profile: &Profile) -> Vec<JointValue> {
    let all = JointSelector { pattern: "*".into(), axes: vec![Some(0), Some(1), Some(2), None] };
    all.select(profile).unwrap_or_default()
}
