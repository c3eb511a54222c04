//! One rig's dance through one song, written for other programs.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use player_animation::Poser;
use player_authoring::export::{Export, Exported, Keyframes};
use player_motion::{OnProgress, Pip};
use player_osc::RigName;
use player_skeleton::PoseSolver;
use player_transport::Frame;

use crate::{At, CharacterPlan, Plan, PreparedSong, SongLoader};

/// BVH needs even frames, which a song's pips may not be.
const BVH_FPS: f64 = 60.0;

/// Which dance of a show to export.
#[derive(Default)]
pub struct DanceChoice<'a> {
    /// The song's place in the set list, from 0.
    pub song: usize,
    /// It may be left out if only one rig dances in the song.
    pub rig: Option<&'a RigName>,
    /// A body in place of the rig's own.
    pub character: Option<&'a Path>,
    /// A bone map's file for that body.
    pub character_map: Option<&'a Path>,
}

/// Writes the song as it plays from its start if the operator does nothing, with its second 0 at time 0.
/// The plan must be free of faults.
pub fn export_song(
    mut plan: Plan,
    choice: &DanceChoice,
    export: &Export,
    progress: OnProgress,
) -> Result<Exported> {
    let rig = plan.chosen_rig(choice.song, choice.rig.map(RigName::as_str))?;
    let own = plan.characters.iter().position(|it| it.rig == rig).map(|place| plan.characters.remove(place));
    let flag = |path: &Path| At::unplaced(path.into());
    let given = |path| CharacterPlan { rig, path: flag(path), bone_map: choice.character_map.map(flag) };
    plan.characters.extend(choice.character.map(given).or(own).or(export.default_character().map(given)));
    // No pose is held, and the stored ones may be for another body.
    plan.registries.clear();

    let loader = SongLoader::new(plan);
    let (PreparedSong { song, arrangement }, body, warnings) =
        loader.load_offline(choice.song, rig, progress)?;
    ensure!(song.end != Frame::NEVER, "a motion that loops has no end; give --audio, or leave out --loop");
    let no_body = || format!("the rig {} ({}) cannot be exported", body.name, body.profile.model());
    let mut solver = PoseSolver::new(&body.profile).with_context(no_body)?;

    let (grid, skeleton) = (&song.grid, solver.skeleton().clone());
    let pips = grid.pip_at(song.start).0..=grid.pip_at(song.last_frame()).0;
    Keyframes::check_length(f64::from(*pips.end()) - f64::from(*pips.start()))?;
    let mut times: Vec<_> = pips.clone().map(|pip| grid.tempo.seconds_at(Pip(pip).beat())).collect();
    // The last pose is held to the end, so the file is as long as the song.
    let end = grid.seconds_at(song.end);
    times.extend(times.last().is_none_or(|&last| last < end).then_some(end));
    let mut poser = Poser::new(Arc::clone(&body.mixer), Arc::default(), rig);
    let frames = Keyframes::new(skeleton, times, |frame| {
        let pip = Pip(pips.start().saturating_add(frame as i32).min(*pips.end()));
        solver.solve(poser.written_pose(&arrangement.tracks[rig], pip));
        solver.pose().clone()
    });
    let mut exported = export.write(frames.for_bvh_at(BVH_FPS), loader.character(rig))?;
    exported.warnings.extend(warnings);
    Ok(exported)
}
