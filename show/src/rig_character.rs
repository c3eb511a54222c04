//! A rig's character, on which each of its clips is put as it loads.

use std::path::PathBuf;
use std::sync::Arc;

use player_animation::PoseTable;
use player_authoring::character::Character;
use player_authoring::inputs::named;
use player_authoring::retargeting::physical_rows;
use player_documents::memory::require_room;
use player_documents::{CacheEntry, Result};
use player_motion::{Pip, Seconds, require_playable_size};
use player_profiles::Profile;
use player_skeleton::{PoseSolver, Take, Transform, retarget};
use sha2::{Digest, Sha256};

use crate::motions::LoadedMotion;
use crate::timeout::read_with_timeout;
use crate::{At, CharacterPlan, Findings};

/// Retargeting holds about this many copies of each joint of each pose.
const COPIES_OF_A_POSE: usize = 4;

/// A character, with the profile of every dance on it.
pub(crate) struct RigCharacter {
    pub character: Arc<Character>,
    profile: Arc<Profile>,
}

impl RigCharacter {
    pub(crate) fn load(plan: &CharacterPlan, findings: &mut Findings) -> Option<Self> {
        let (At { line, value: path }, bone_map) =
            (&plan.path, plan.bone_map.as_ref().map(|it| it.value.clone()));
        let opened = read_with_timeout(path, &mut |_, _| {}, move |path, _| {
            Character::open(path, bone_map.as_deref())
        });
        let character = findings.check(*line, opened)?;
        character
            .warnings
            .iter()
            .for_each(|it| findings.warn(*line, format_args!("{}: {it}", path.display())));
        let profile = findings.check(*line, named(path, character.skeleton.to_profile()))?.into();
        Some(Self { character: character.into(), profile })
    }

    /// The motion that was read from `file`, put on this character pip for pip.
    pub(crate) fn fit(
        &self,
        motion: &LoadedMotion,
        file: &At<PathBuf>,
        findings: &mut Findings,
    ) -> Option<LoadedMotion> {
        let has_scene = motion.profile.source().get("scene").is_some_and(|it| it.get("objects").is_some());
        let (motion, mut warnings) =
            findings.check(file.line, named(&file.value, self.recall_or_retarget(motion)))?;
        if has_scene {
            let way_out = "capture them with a `--scene-only` profile, for a rig of their own";
            warnings.push(format!("on a character it loses its cameras, lights and objects; {way_out}"));
        }
        warnings
            .iter()
            .for_each(|it| findings.warn(file.line, format_args!("{}: {it}", file.value.display())));
        Some(motion)
    }

    fn recall_or_retarget(&self, motion: &LoadedMotion) -> Result<(LoadedMotion, Vec<String>)> {
        if motion.profile.fingerprint() == self.profile.fingerprint() {
            return Ok((motion.clone(), Vec::new()));
        }
        let (rows, width) = (motion.poses.rows().len(), self.profile.channels().len());
        require_playable_size(rows, width)?;
        require_room((2 * rows * width * size_of::<f32>()) as u64)?;
        let entry = CacheEntry::new("retargeted", &self.inputs(motion).finalize());
        let (values, warnings) = CacheEntry::recall_or(entry, || self.retarget(motion))?;
        let poses = PoseTable::from_values(motion.poses.pips().start, width, values).into();
        Ok((LoadedMotion { poses, profile: Arc::clone(&self.profile), ..motion.clone() }, warnings))
    }

    /// A hash of everything that [`Self::retarget`] reads. The profiles have the roles, so they cover a bone map.
    fn inputs(&self, LoadedMotion { profile, poses, clock, .. }: &LoadedMotion) -> Sha256 {
        let (profiles, options) =
            ([profile, &self.profile].map(|it| it.fingerprint()), self.character.retarget_options());
        let timing = (poses.pips(), clock.bpm, clock.beat_zero);
        let bytes = |row: &[f32]| Vec::from_iter(row.iter().flat_map(|value| value.to_le_bytes()));
        poses.rows().map(bytes).fold(
            Sha256::new_with_prefix(format!("{profiles:?} {options:?} {timing:?}")),
            Sha256::chain_update,
        )
    }

    /// Physical values, one row after another, and warnings.
    fn retarget(
        &self,
        LoadedMotion { profile, poses, clock, .. }: &LoadedMotion,
    ) -> Result<(Vec<f32>, Vec<String>)> {
        let (mut solver, pips) = (PoseSolver::new(profile)?, poses.pips());
        let joints = solver.world().len() + self.character.skeleton.joints.len();
        require_room((poses.rows().len() * joints * size_of::<Transform>() * COPIES_OF_A_POSE) as u64)?;
        let skeleton = solver.skeleton().clone();
        let pose = |row: &[f32]| {
            solver.solve(row);
            solver.pose().clone()
        };
        // Contacts are found at the motion's own tempo, so one result serves every song.
        let time = |pip| Seconds(clock.beat_zero.0 + Pip(pip).beat().0 * 60.0 / clock.bpm);
        let take = Take {
            skeleton,
            times: (pips.start.0..pips.end.0).map(time).collect(),
            poses: poses.rows().map(pose).collect(),
        };
        let (take, report) = retarget(&take, &self.character.skeleton, &self.character.retarget_options())?;
        let values = physical_rows(take, &self.profile)?.into_iter().map(|value| value as f32).collect();
        Ok((values, report.warnings()))
    }
}
