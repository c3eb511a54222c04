//! Places a song's clips in time.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use player_motion::{Pip, Seconds};
use player_transport::{Clip, Frame, Song, Track};

use super::plan::{ClipPlan, SongPlan};
use crate::inputs::Playable;

pub(super) fn track(song: &SongPlan, motions: &[Playable], rig: usize) -> Track {
    let clips = song.clips.iter().zip(motions).filter(|(clip, _)| clip.rig == rig);
    let placed = clips.clone().filter_map(|(clip, motion)| Some(place(clip, motion, clip.at?)));
    // A name launches the clip that waits under it, or else the first that was placed under it.
    let mut named: Vec<_> = clips.filter(|(clip, _)| clip.name.is_some()).collect();
    named.sort_by_key(|(clip, _)| clip.at.is_some());
    let mut launchable: Vec<Clip> = Vec::new();
    for (clip, motion) in named {
        if launchable.iter().all(|known| Some(&known.name) != clip.name.as_ref()) {
            launchable.push(place(clip, motion, Pip(0)));
        }
    }
    Track::new(placed.collect(), launchable)
}

fn place(plan: &ClipPlan, motion: &Playable, at: Pip) -> Clip {
    let once = Clip::once(Arc::clone(&motion.poses), at);
    // A pickup plays before `at`, unless a fade starts there.
    let start = if plan.fade > 0 { at } else { once.span.start.min(at) };
    let looped = plan.looped.unwrap_or(motion.is_pattern);
    let end = match plan.length {
        Some(length) => Pip(at.0 + length.0),
        None if looped => Pip(i32::MAX),
        None => once.span.end.max(Pip(start.0.saturating_add(1))),
    };
    let file = plan.motion.value.file_name().unwrap_or_default().to_string_lossy();
    let name =
        plan.name.as_deref().or(plan.id.as_deref()).or(file.split('.').next()).unwrap_or_default().into();
    Clip { name, span: start..end, looped, fade: plan.fade, ..once }
}

/// Without audio, a song runs from its first clip if that is before time 0, to its length or its last clip's end.
pub(super) fn silent_extent(song: &Song, length: Option<Pip>) -> Result<(Frame, Frame)> {
    let last_clips = song.tracks.iter().filter_map(|track| track.clips().last());
    let last = length.or(last_clips.map(|clip| clip.span.end).max()).filter(|&end| end < Pip(i32::MAX));
    let last = last.context("a song without audio needs a length; add a line such as beats = 64")?;
    let first =
        song.tracks.iter().filter_map(|track| track.clips().first()).map(|clip| clip.span.start).min();
    let start = first.map_or(Frame(0), |pip| song.frame_of(pip.beat()).min(Frame(0)));
    let end = song.frame_of(last.beat());
    ensure!(start < end, "the song ends before it starts; check its beats and its beat_zero");
    ensure!(song.seconds_at(Frame(end.0 - start.0)) <= Seconds(86_400.0), "a song may last 24 hours");
    Ok((start, end))
}
