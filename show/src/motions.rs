//! Opens a motion for playing, having first made sure that it fits in memory.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use player_animation::PoseTable;
use player_authoring::CachedMotion;
use player_authoring::inputs::{self, Opened, Packs, named};
use player_documents::memory::require_room;
use player_motion::package::{Package, motion_name};
use player_motion::{Clock, Motion, OnProgress, require_playable_size};
use player_profiles::Profile;

/// Reading a document takes at most this many times its size,
const PARSING_FACTOR: u64 = 8;
/// and never more than this many bytes.
const MOST_FOR_PARSING: u64 = 384 << 20;
/// The most that a value of a package's chunk takes while it is read: its text, and two doubles.
const PARSING_BYTES_PER_VALUE: u64 = 40;

/// A motion, ready to be placed in a song.
#[derive(Clone)]
pub(crate) struct LoadedMotion {
    pub name: String,
    pub poses: Arc<PoseTable>,
    pub clock: Clock,
    pub profile: Arc<Profile>,
    pub is_pattern: bool,
}

/// Running out of memory while a document is parsed ends the process. So if a song `is_playing`, the most that
/// parsing could take must be free.
pub(crate) fn open(
    path: &Path,
    clip: Option<&str>,
    packs: &mut Packs,
    is_playing: bool,
    progress: OnProgress,
) -> Result<LoadedMotion> {
    let room_to_parse =
        |bytes: u64| if is_playing { require_room(bytes.min(MOST_FOR_PARSING)) } else { Ok(()) };
    if Package::is_at(path) {
        return named(path, open_package(path, clip, room_to_parse, progress));
    }
    named(path, room_to_parse(path.metadata().map_or(0, |file| file.len().saturating_mul(PARSING_FACTOR))))?;
    if let Some(motion) = open_cached(path, clip) {
        return Ok(motion);
    }
    let Opened { chunks, is_pattern } = inputs::open_beside(packs, path, clip, progress)?;
    let poses = PoseTable::new(chunks[0].profile(), chunks.iter().map(Motion::recording));
    Ok(LoadedMotion { is_pattern, ..described(&chunks[0], poses) })
}

/// The samples are never all in memory, but only the rows that are played.
fn open_cached(path: &Path, clip: Option<&str>) -> Option<LoadedMotion> {
    let mut cached = CachedMotion::open(path, clip)?;
    let (profile, pips) = (Arc::clone(cached.profile()), cached.pips());
    let rows = pips.end.0.abs_diff(pips.start.0) as usize;
    let mut poses = PoseTable::with_room(pips.start, profile.channels().len(), rows);
    cached.read(pips, |row| poses.push(&profile, row))?;
    let (name, clock) = (motion_name(cached.name()).into(), cached.clock().clone());
    Some(LoadedMotion { name, poses: poses.into(), clock, profile, is_pattern: false })
}

/// Only one chunk is in memory at a time, beside the rows that are played.
fn open_package(
    path: &Path,
    clip: Option<&str>,
    room_to_parse: impl Fn(u64) -> player_documents::Result<()>,
    progress: OnProgress,
) -> player_documents::Result<LoadedMotion> {
    let mut package = Package::open(path)?;
    let (profile, clips) =
        (package.profile()?, Vec::from_iter(package.manifest().select(clip)?.into_iter().cloned()));
    let (width, rows) = (profile.channels().len(), clips.iter().map(|clip| clip.rows).sum());
    require_playable_size(rows, width)?;
    require_room((rows * width * size_of::<f32>()) as u64)?;
    let (mut poses, mut first) = (PoseTable::with_room(clips[0].start_pip, width, rows), None);
    for (clip, done) in clips.iter().zip(1..) {
        room_to_parse((clip.rows * width) as u64 * PARSING_BYTES_PER_VALUE)?;
        let chunk = package.load_clip(clip)?;
        poses.append(&profile, chunk.recording());
        first.get_or_insert_with(|| described(&chunk, PoseTable::with_room(clip.start_pip, width, 0)));
        progress(done, clips.len());
    }
    Ok(LoadedMotion { poses: poses.into(), ..first.expect("a motion has a chunk") })
}

fn described(first_chunk: &Motion, poses: PoseTable) -> LoadedMotion {
    let (recording, profile) = (first_chunk.recording(), first_chunk.shared_profile());
    let (name, clock) = (motion_name(recording.name()).into(), recording.clock().clone());
    LoadedMotion { name, poses: poses.into(), clock, profile, is_pattern: false }
}
