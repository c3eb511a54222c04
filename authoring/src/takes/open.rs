//! Handing a file to the reader of its format.

use std::path::Path;

use player_documents::file::read_at_most;
use player_documents::{Fingerprint, Result, require};
use player_motion::{Capture, OnProgress};
use player_skeleton::Take;

use super::folder::OwnFolder;
use super::format::TakeFormat;
use super::notes::TakeNotes;
use super::options::TakeOptions;
use super::sampled::SampledClip;
use super::to_capture::to_capture;
use super::{fbx, gltf, vmd};
use crate::bvh::{self, Choices, Chosen, FirstFrame, Offsets};
use crate::inputs::named;
use crate::take_limits::{LIKELY_HEIGHTS, MAX_BYTES};

/// The take in the file at `path`, with its joints' roles. An error names the file.
pub fn open(path: &Path, options: &TakeOptions, progress: OnProgress) -> anyhow::Result<(Take, TakeNotes)> {
    named(path, read_at_most(path, MAX_BYTES).and_then(|bytes| read(&bytes, Some(path), options, progress)))
}

/// As [`open`], for the bytes of the file at `path`. Without a path, a glTF may link to no other file.
pub fn read(
    bytes: &[u8],
    path: Option<&Path>,
    options: &TakeOptions,
    progress: OnProgress,
) -> Result<(Take, TakeNotes)> {
    let format = TakeFormat::of(bytes)?;
    if format == TakeFormat::Bvh {
        let (capture, notes) = read_bvh(bytes, options, progress)?;
        return Ok((Take::from_capture(&capture)?, notes));
    }
    require!(
        options.import.offsets.is_none() && options.import.first_frame.is_none(),
        "--offsets and --first-frame are for BVH files; leave them out"
    );
    let mut folder = OwnFolder::of(path);
    let sampled = match format {
        TakeFormat::Fbx => fbx::clip::read(bytes, options, progress)?,
        TakeFormat::Vmd => vmd::clip::read(bytes, options, progress)?,
        _ => gltf::clip::read(bytes, &mut folder, options, progress)?,
    };
    let notes = TakeNotes { linked: folder.linked, ..notes(&sampled, bytes, options) };
    Ok((sampled.take, notes))
}

/// As [`open`], as a capture on the take's own skeleton.
pub fn import(
    path: &Path,
    options: &TakeOptions,
    progress: OnProgress,
) -> anyhow::Result<(Capture, TakeNotes)> {
    let convert = |bytes: Vec<u8>| {
        if TakeFormat::of(&bytes)? == TakeFormat::Bvh {
            return read_bvh(&bytes, options, progress);
        }
        let (take, mut notes) = read(&bytes, Some(path), options, progress)?;
        let provenance = [("producer", "player.import".into())].into_iter().chain(notes.provenance());
        Ok((to_capture(take, provenance.collect(), &mut notes.warnings)?, notes))
    };
    named(path, read_at_most(path, MAX_BYTES).and_then(convert))
}

fn read_bvh(bytes: &[u8], options: &TakeOptions, progress: OnProgress) -> Result<(Capture, TakeNotes)> {
    require!(options.clip.is_none(), "a BVH file has one take and no clips; leave out --clip");
    let bvh::Import { capture, choices, joints, height, warnings } =
        bvh::import(bytes, &options.import, progress)?;
    let notes = TakeNotes {
        choices,
        clips: Vec::new(),
        clip: None,
        warnings,
        linked: Vec::new(),
        is_bvh: true,
        is_clip_given: false,
        joints,
        height: Some(height),
        source: Fingerprint::of_bytes(bytes),
    };
    Ok((capture, notes))
}

fn notes(sampled: &SampledClip, bytes: &[u8], options: &TakeOptions) -> TakeNotes {
    let ((up, scale), height) = (options.space_used(sampled.space), sampled.take.skeleton.stature());
    let fps_reason = if options.import.fps.is_some() { "as given" } else { "the rate of its keys" };
    let odd_size = |height| format!("its body is {height:.3} m tall; if its unit is wrong, give --scale");
    TakeNotes {
        choices: Choices {
            up,
            scale,
            offsets: Chosen { value: Offsets::Replaced, reason: "as its format means it" },
            first_frame: Chosen { value: FirstFrame::Keep, reason: "its rest pose is stored apart" },
            fps: Chosen { value: sampled.fps, reason: fps_reason },
        },
        clips: sampled.clips.clone(),
        clip: sampled.clips.get(sampled.chosen).map(|clip| clip.name.clone()),
        warnings: Vec::from_iter(height.filter(|height| !LIKELY_HEIGHTS.contains(height)).map(odd_size)),
        linked: Vec::new(),
        is_bvh: false,
        is_clip_given: options.clip.is_some(),
        joints: sampled.take.skeleton.joints.len(),
        height,
        source: Fingerprint::of_bytes(bytes),
    }
}
