//! Places a song's clips in time.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use player_animation::{Clip, Track};
use player_motion::{Pip, Seconds};
use player_transport::{BeatGrid, Frame};

use crate::motions::LoadedMotion;
use crate::{ClipPlan, SongPlan};

/// Where the song starts and ends if it has no audio to say so.
type Extent = Result<(Frame, Frame)>;

/// A show file's song: a track for each rig. There is a motion for each of its clips.
pub(crate) fn of_clips(
    song: &SongPlan,
    motions: &[LoadedMotion],
    rigs: usize,
    grid: &BeatGrid,
    may_never_end: bool,
) -> (Vec<Track>, Extent) {
    let tracks: Vec<_> = (0..rigs).map(|rig| track(song, motions, rig)).collect();
    let extent = extent(&tracks, song.length, grid, may_never_end);
    (tracks, extent)
}

/// The song that flags give. Unlike a clip of a show file, a motion that loops fills the whole song, and may never end.
pub(crate) fn of_one_motion(song: &SongPlan, motion: &LoadedMotion, grid: &BeatGrid) -> (Vec<Track>, Extent) {
    let (poses, pips, mapped) = (Arc::clone(&motion.poses), motion.poses.pips(), grid.mapped_pips());
    let start = grid.frame_of(pips.start.max(*mapped.start()).beat()).min(Frame(0));
    let (clip, end) = match song.clips[0].looped.unwrap_or(motion.is_pattern) {
        true => (Clip::throughout(poses), Frame::NEVER),
        false => (
            Clip::once(poses, Pip(0)),
            grid.frame_of(pips.end.min(Pip(mapped.end().0.saturating_add(1))).beat()),
        ),
    };
    (vec![Track::new(vec![clip], Vec::new())], Ok((start, end)))
}

fn track(song: &SongPlan, motions: &[LoadedMotion], rig: usize) -> Track {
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

fn place(plan: &ClipPlan, motion: &LoadedMotion, at: Pip) -> Clip {
    let once = Clip::once(Arc::clone(&motion.poses), at);
    // A pickup plays before `at`, unless a fade or a join starts there.
    let start = if plan.fade > 0 || plan.join > 0 { at } else { once.span.start.min(at) };
    let looped = plan.looped.unwrap_or(motion.is_pattern);
    let end = match plan.length {
        Some(length) => Pip(at.0 + length.0),
        None if looped => Pip(i32::MAX),
        None => once.span.end.max(Pip(start.0.saturating_add(1))),
    };
    let file = plan.motion.value.file_name().unwrap_or_default().to_string_lossy();
    let name =
        plan.name.as_deref().or(plan.id.as_deref()).or(file.split('.').next()).unwrap_or_default().into();
    Clip { name, span: start..end, looped, fade: plan.fade, join: plan.join, ..once }
}

/// Without audio, a song runs from its first clip if that is before time 0, to its length or its last clip's end.
fn extent(tracks: &[Track], length: Option<Pip>, grid: &BeatGrid, may_never_end: bool) -> Extent {
    let last_clips = tracks.iter().filter_map(|track| track.clips().last());
    let last = length.or(last_clips.map(|clip| clip.span.end).max()).filter(|&end| end < Pip(i32::MAX));
    if last.is_none() && may_never_end {
        return Ok((Frame(0), Frame::NEVER));
    }
    let last = last.context("a song without audio needs a length; add a line such as beats = 64")?;
    let first = tracks.iter().filter_map(|track| track.clips().first()).map(|clip| clip.span.start).min();
    let start = first.map_or(Frame(0), |pip| grid.frame_of(pip.beat()).min(Frame(0)));
    let end = grid.frame_of(last.beat());
    ensure!(start < end, "the song ends before it starts; check its beats and its beat_zero");
    ensure!(grid.seconds_at(Frame(end.0 - start.0)) <= Seconds(86_400.0), "a song may last 24 hours");
    Ok((start, end))
}
