//! The character, with all that is needed to pose it.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use player_authoring::character::{Character, MANNEQUIN};
use player_authoring::inputs::named;
use player_beats::movement::FOLLOWED_PARTS;
use player_profiles::Profile;
use player_skeleton::{BodySolver, Role, Stage};

/// The stage of a dancer whose legs are as long as the mannequin's.
const USUAL_STAGE: Stage = Stage { width: 4.0, depth: 3.0 };
const USUAL_LEG: f64 = 0.835;

pub(crate) struct Dancer {
    pub character: Arc<Character>,
    pub profile: Arc<Profile>,
    pub body: BodySolver,
    /// The joint of each of the [`FOLLOWED_PARTS`].
    pub points: [usize; FOLLOWED_PARTS.len()],
}

impl Dancer {
    /// Without a file it is the mannequin.
    pub(crate) fn open(file: Option<&Path>, bone_map: Option<&Path>) -> Result<Self> {
        let file = file.unwrap_or(Path::new(MANNEQUIN));
        let character = Arc::new(Character::open(file, bone_map)?);
        let profile = Arc::new(named(file, character.skeleton.to_profile())?);
        let body = named(file, BodySolver::new(&profile))?;
        let points = FOLLOWED_PARTS.map(|it| body.joint(it).or(body.joint(Role::Hips)).unwrap_or_default());
        Ok(Self { character, profile, body, points })
    }

    /// A giant gets a larger one. A small body keeps a person's, since that is what a stage is built for.
    pub(crate) fn usual_stage(&self) -> Stage {
        let scale = (self.body.leg_length / USUAL_LEG - 0.25).ceil().max(1.0);
        Stage { width: USUAL_STAGE.width * scale, depth: USUAL_STAGE.depth * scale }
    }
}
