//! Saying what a motion is and what it holds, with the keys that the reference prints.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use player_documents::Kind;
use player_documents::json::Value;
use player_motion::package::Package;
use player_motion::{Motion, OnProgress, Pack, Pip};
use player_profiles::{Channel, Profile, ValueType};
use serde::Serialize;

use crate::inputs::{self, Opened};
use crate::motion_cache::{self, CachedMotion};

#[derive(Serialize)]
#[serde(untagged)]
enum Inspection {
    Patterns(Value),
    Motion {
        name: String,
        type_uri: String,
        profile_sha256: String,
        motion_sha256: String,
        model: String,
        profile_version: i64,
        channel_count: usize,
        sample_count: usize,
        start_pip: i32,
        end_pip_exclusive: i32,
        clock: Value,
        provenance: Value,
    },
}

/// Checks a rig motion and describes it, or lists a pack of patterns.
pub fn inspect(path: &Path) -> Result<impl Serialize> {
    if let Some(motion) = motion_cache::recall(path, None) {
        return Ok(describe(&motion));
    }
    inputs::hashed_document(path, |document, content| match Kind::of(&document) {
        Some(Kind::Patterns) => Ok(Inspection::Patterns(Pack::from_json(document)?.contents())),
        _ => inputs::read_and_keep(path, document, content).map(|motion| describe(&motion)),
    })
}

fn describe(motion: &Motion) -> Inspection {
    let (profile, recording) = (motion.profile(), motion.recording());
    Inspection::Motion {
        name: recording.name().to_string(),
        type_uri: profile.type_uri().as_str().into(),
        profile_sha256: profile.fingerprint().to_string(),
        motion_sha256: motion.fingerprint().to_string(),
        model: profile.model().into(),
        profile_version: profile.version(),
        channel_count: profile.channels().len(),
        sample_count: recording.rows().len(),
        start_pip: recording.pips().start.0,
        end_pip_exclusive: recording.pips().end.0,
        clock: recording.clock().to_json(),
        provenance: recording.provenance().clone(),
    }
}

#[derive(Serialize)]
struct SampledPose {
    pip: i32,
    type_uri: String,
    channels: Vec<SampledChannel>,
}

#[derive(Serialize)]
struct SampledChannel {
    number: usize,
    name: String,
    value: Value,
    unit: String,
}

/// The physical values at a pip, of every channel or of the one numbered `only`.
pub fn sample(
    path: &Path,
    clip: Option<&str>,
    pip: Pip,
    only: Option<usize>,
    progress: OnProgress,
) -> Result<impl Serialize + use<>> {
    let (profile, row) =
        cached_row(path, clip, pip).map_or_else(|| read_row(path, clip, pip, progress), Ok)?;
    let (file, count) = (path.display(), profile.channels().len());
    if let Some(only) = only {
        ensure!(
            (1..=count).contains(&only),
            "{file}: there is no channel {only}; the motion has 1 to {count}"
        );
    }
    let numbers = only.map_or(1..=count, |number| number..=number);
    let channels = numbers.map(|number| decode(number, &profile.channels()[number - 1], row[number - 1]));
    Ok(SampledPose { pip: pip.0, type_uri: profile.type_uri().as_str().into(), channels: channels.collect() })
}

fn cached_row(path: &Path, clip: Option<&str>, pip: Pip) -> Option<(Arc<Profile>, Vec<f64>)> {
    let (mut motion, mut row) = (CachedMotion::open(path, clip)?, Vec::new());
    motion.read(pip..Pip(pip.0.checked_add(1)?), |samples| row = samples.to_vec())?;
    Some((Arc::clone(motion.profile()), row))
}

fn read_row(
    path: &Path,
    clip: Option<&str>,
    pip: Pip,
    progress: OnProgress,
) -> Result<(Arc<Profile>, Vec<f64>)> {
    let (motion, pips, is_pattern) = if Package::is_at(path) {
        let (chunk, pips) =
            inputs::named(path, Package::open(path).and_then(|mut it| it.load_at(clip, pip)))?;
        (chunk, pips, false)
    } else {
        let Opened { mut chunks, is_pattern } = match clip {
            Some(_) => inputs::open_motion(path, clip, progress)?,
            None => Opened { chunks: vec![inputs::rig_motion(path)?], is_pattern: false },
        };
        let pips = chunks[0].recording().pips();
        (chunks.remove(0), pips, is_pattern)
    };
    let (file, first, end) = (path.display(), pips.start, pips.end.0);
    let wrapped = if is_pattern { Pip(pip.0.rem_euclid(end)) } else { pip };
    let outside = || format!("{file}: there is no pip {pip}; the motion has pips {first} to {}", end - 1);
    Ok((motion.shared_profile(), motion.recording().row(wrapped).with_context(outside)?.to_vec()))
}

fn decode(number: usize, channel: &Channel, sample: f64) -> SampledChannel {
    let value = match (channel.value_type, channel.decode(sample)) {
        (ValueType::Float, physical) => physical.into(),
        (ValueType::Integer, physical) => Value::whole(physical),
        (ValueType::Boolean, physical) => (physical != 0.0).into(),
    };
    SampledChannel { number, name: channel.name.to_string(), value, unit: channel.unit.clone() }
}
