//! A recording together with the profile that gives its samples a meaning.

use std::sync::Arc;

use player_documents::json::Value;
use player_documents::{Fingerprint, Kind, Result, Within, parallel};
use player_profiles::{Channel, Name, Profile, TypeUri};

use crate::Recording;
use crate::header::{self, check_columns};
use crate::recording::UncheckedRecording;

/// A recording whose every row has been checked to be a pose of its profile.
#[derive(Clone, Debug)]
pub struct Motion {
    profile: Arc<Profile>,
    recording: Recording,
}

impl Motion {
    /// Checks the rows against the profile, which the chunks of a long motion can share.
    pub fn new(profile: impl Into<Arc<Profile>>, recording: Recording) -> Result<Self> {
        let profile = profile.into();
        check_columns(&profile, recording.dimensions()).within(|| "recording, dimensions")?;
        let place = |index: usize| format!("pip {}", i64::from(recording.pips().start.0) + index as i64);
        recording.samples().check_rows(|index, row| profile.check_encoded(row).within(|| place(index)))?;
        Ok(Self { profile, recording })
    }

    /// Reads a rig motion, or a bare recording under a profile made for it.
    pub fn from_json(document: Value) -> Result<Self> {
        if Kind::of(&document) == Some(Kind::Recording) {
            return Self::from_bare(Recording::from_json(document)?);
        }
        let mut fields = Kind::Motion.open(document)?;
        let mut unchecked = fields.read("recording", UncheckedRecording::from_json);
        let round = || unchecked.iter_mut().for_each(UncheckedRecording::round);
        let (profile, unchecked) = (parallel::both(|| header::read(&mut fields), round).0?, unchecked?);
        fields.finish()?;
        let recording = unchecked.check(Some(&profile))?;
        Self::new(profile, recording)
    }

    /// Each dimension becomes a -1..1 property of the bone `root`. The profile depends on the
    /// dimensions alone, so recordings that share them can drive one rig.
    pub fn from_bare(recording: Recording) -> Result<Self> {
        let channel =
            |name: &Name| Channel::linear(name.clone(), "root", (*format!("[\"{name}\"]")).into(), -1, 1.0);
        let channels = recording.dimensions().iter().map(channel).collect();
        let type_uri = TypeUri::new("syn://type/player/recording")?;
        Self::new(Profile::new(type_uri, "recording".into(), 1, Value::object([]), channels)?, recording)
    }

    /// The `rig-motion` document.
    pub fn to_json(&self) -> Value {
        Kind::Motion.document(header::fields(&self.profile).chain([("recording", self.recording.to_json())]))
    }

    /// What each column drives.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The same, to be kept without a copy.
    pub fn shared_profile(&self) -> Arc<Profile> {
        Arc::clone(&self.profile)
    }

    /// The rows and their clock.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// Hashes every sample, so it costs about as much as writing the motion.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.to_json())
    }
}
