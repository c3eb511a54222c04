//! Opens the motions of a plan's clips, and makes each rig from the first of them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use player_animation::PoseRegistry;
use player_authoring::character::Character;
use player_authoring::inputs::{self, Packs};
use player_motion::OnProgress;
use player_profiles::Profile;

use crate::motions::{self, LoadedMotion};
use crate::props::{Prop, PropFinder};
use crate::rig_character::RigCharacter;
use crate::timeout::read_with_timeout;
use crate::{At, ClipPlan, Findings, Plan, RegistryPlan, Rig, WrittenIn, registry};

/// What one song's clips have opened so far.
#[derive(Default)]
pub(crate) struct MotionCache {
    /// `None` for one that has failed, which is not waited for or reported twice.
    motions: HashMap<(PathBuf, Option<String>), Option<LoadedMotion>>,
    /// The same motions, on the character of each rig that has one.
    on_characters: HashMap<(usize, PathBuf, Option<String>), Option<LoadedMotion>>,
    packs: Arc<Mutex<Packs>>,
}

/// The rigs of one plan. Several threads may use it at once.
pub(crate) struct RigLoader {
    /// Each rig has the profile of the first of its motions to be loaded, and is kept with that one's line.
    rigs: Vec<OnceLock<At<Rig>>>,
    /// For each rig that has one, opened with its first motion. `None` if that failed.
    characters: Vec<OnceLock<Option<RigCharacter>>>,
}

impl RigLoader {
    pub(crate) fn new(plan: &Plan) -> Self {
        let characters = plan.rigs.iter().map(|_| OnceLock::new()).collect();
        Self { rigs: vec![OnceLock::new(); plan.rigs.len()], characters }
    }

    pub(crate) fn rig(&self, number: usize) -> Option<&Rig> {
        self.rigs[number].get().map(|rig| &rig.value)
    }

    pub(crate) fn character(&self, rig: usize) -> Option<&Arc<Character>> {
        Some(&self.characters[rig].get()?.as_ref()?.character)
    }

    /// A clip's motion, fitted to its rig. `is_playing` says that it must leave room for a show.
    pub(crate) fn motion(
        &self,
        plan: &Plan,
        clip: &ClipPlan,
        is_playing: bool,
        cache: &mut MotionCache,
        findings: &mut Findings,
        progress: OnProgress,
    ) -> Option<LoadedMotion> {
        let At { line, value: path } = &clip.motion;
        let MotionCache { motions, on_characters, packs } = cache;
        let open = || {
            // After a read that hung, the packs are still locked, and the next motion does without them.
            let (id, packs) = (clip.id.clone(), Arc::clone(packs));
            let opened = read_with_timeout(path, progress, move |path, progress| {
                motions::open(
                    path,
                    id.as_deref(),
                    packs.try_lock().as_deref_mut().unwrap_or(&mut Packs::new()),
                    is_playing,
                    progress,
                )
            });
            findings.check(*line, opened)
        };
        let mut motion = motions.entry((path.clone(), clip.id.clone())).or_insert_with(open).as_ref();
        if let Some(plan) = plan.characters.iter().find(|it| it.rig == clip.rig) {
            let character = self.characters[clip.rig].get_or_init(|| RigCharacter::load(plan, findings));
            let fit = || character.as_ref()?.fit(motion?, &clip.motion, findings);
            motion =
                on_characters.entry((clip.rig, path.clone(), clip.id.clone())).or_insert_with(fit).as_ref();
        }
        let motion = motion?;
        let known = self.rig_with(plan, clip.rig, At { line: *line, value: &motion.profile }, findings);
        findings
            .check(*line, same_profile(known, &motion.profile).with_context(|| path.display().to_string()))?;
        Some(motion.clone())
    }

    /// The rig, which takes this profile if it has none yet.
    pub(crate) fn rig_with(
        &self,
        plan: &Plan,
        number: usize,
        At { line, value: profile }: At<&Arc<Profile>>,
        findings: &mut Findings,
    ) -> &At<Rig> {
        self.rigs[number].get_or_init(|| {
            let character = self.character(number).cloned();
            let (registry, props) = (plan.registries.iter().find(|it| it.rig == number))
                .and_then(|it| open_registry(it, &plan.written_in, profile, character.clone(), findings))
                .unwrap_or_default();
            let rig = Rig::new(plan.rigs[number].clone(), Arc::clone(profile), registry);
            At { line, value: Rig { character, props: props.into(), ..rig } }
        })
    }
}

/// Also gives the prop of each pose.
fn open_registry(
    RegistryPlan { path: At { line, value: path }, fade, .. }: &RegistryPlan,
    written_in: &WrittenIn,
    profile: &Arc<Profile>,
    character: Option<Arc<Character>>,
    findings: &mut Findings,
) -> Option<(PoseRegistry, Vec<Option<Prop>>)> {
    // The first release stored a prop's name without its folder, so it is looked for beside the show too.
    let show = if let WrittenIn::File(show) = written_in { Some(show) } else { None };
    let mut finder =
        PropFinder::new([path].into_iter().chain(show).map(|it| it.with_file_name("")).collect());
    let profile = Arc::clone(profile);
    let read = move |path: &Path, _: OnProgress| {
        let entries = inputs::document(path, |it| registry::read(it, &profile, character.as_deref()))?;
        let (mut poses, mut props) = (Vec::new(), Vec::new());
        for (pose, grip) in entries {
            props.push(grip.and_then(|it| finder.prop(&pose.name, it)));
            poses.push(pose);
        }
        Ok((poses, props, finder.warnings))
    };
    let (poses, props, warnings) = findings.check(*line, read_with_timeout(path, &mut |_, _| {}, read))?;
    warnings.iter().for_each(|it| findings.warn(*line, format_args!("{}: {it}", path.display())));
    Some((PoseRegistry { poses, fade: *fade }, props))
}

fn same_profile(At { line, value: rig }: &At<Rig>, profile: &Profile) -> Result<()> {
    let describe = |profile: &Profile| format!("{}, {} channels", profile.model(), profile.channels().len());
    ensure!(
        rig.profile.fingerprint() == profile.fingerprint(),
        "its profile ({}) is not the one that the rig {} has from line {line} ({}); \
         a rig keeps one profile through a show, so give this clip another rig, or give the rig a \
         `character` in [[rigs]], on which any humanoid clip is then put",
        describe(profile),
        rig.name,
        describe(&rig.profile)
    );
    Ok(())
}
