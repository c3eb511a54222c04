//! What the user is told of a take that has been read.

use std::path::PathBuf;

use player_documents::json::{Choice, Value};
use player_documents::{Fingerprint, number, quoted};
use player_motion::Seconds;

use super::clips::{Content, ListedClip};
use crate::bvh::{Choices, FirstFrame};

/// How a take's file was read.
#[derive(Clone, Debug)]
pub struct TakeNotes {
    /// What was given, read or guessed.
    pub choices: Choices,
    /// All the file's clips. BVH and VMD have no list.
    pub clips: Vec<ListedClip>,
    /// The name of the one that was read.
    pub clip: Option<String>,
    /// Faults of the file that did not stop it being read.
    pub warnings: Vec<String>,
    /// The files that it links to, as paths from its folder.
    pub linked: Vec<PathBuf>,
    pub(crate) is_bvh: bool,
    pub(crate) is_clip_given: bool,
    pub(crate) joints: usize,
    /// That of a person with this skeleton, if it is one's.
    pub(crate) height: Option<f64>,
    pub(crate) source: Fingerprint,
}

impl TakeNotes {
    /// The size of a take with these `times`, as in `31 joints, 240 frames, 0:02.0 long, about 1.75 m tall`.
    pub fn summary(&self, times: &[Seconds]) -> String {
        let height = self.height.map_or(String::new(), |height| format!(", about {height:.2} m tall"));
        let (joints, frames) = (self.joints, times.len());
        format!("{joints} joints, {frames} frames, {} long{height}", times[frames - 1])
    }

    /// Each setting as the option that would give it, with the reason for it.
    pub fn settings(&self) -> Vec<(String, &'static str)> {
        let Choices { up, scale, offsets, first_frame, fps } = &self.choices;
        let clip_reason = if self.is_clip_given { "as given" } else { "the first clip that moves" };
        let clip = self.clip.as_ref().filter(|_| self.clips.len() > 1);
        let settings = [
            clip.map(|name| (format!("--clip {}", quoted(name)), clip_reason)),
            Some((format!("--up {}", up.value.word()), up.reason)),
            Some((format!("--scale {}", scale.value), scale.reason)),
            self.is_bvh.then(|| (format!("--offsets {}", offsets.value.word()), offsets.reason)),
            self.is_bvh.then(|| (format!("--first-frame {}", first_frame.value.word()), first_frame.reason)),
            Some((format!("--fps {}", number(fps.value)), fps.reason)),
        ];
        settings.into_iter().flatten().collect()
    }

    /// The clips to choose from, if the user has not chosen and there is more than one.
    pub fn clips_on_offer(&self) -> &[ListedClip] {
        if self.is_clip_given || self.clips.len() < 2 { &[] } else { &self.clips }
    }

    /// The names of the clips that can be read.
    pub fn clip_names(&self) -> Vec<&str> {
        self.clips
            .iter()
            .filter(|clip| clip.content != Content::Empty)
            .map(|clip| clip.name.as_str())
            .collect()
    }

    /// Where the take came from, for the provenance of a capture.
    pub(crate) fn provenance(&self) -> Vec<(&'static str, Value)> {
        let fields = [
            ("source_sha256", self.source.to_string().into()),
            ("source_fps", self.choices.fps.value.into()),
            ("source_axis_up", self.choices.up.value.word().into()),
            ("first_frame", usize::from(self.choices.first_frame.value == FirstFrame::Drop).into()),
        ];
        fields.into_iter().chain(self.clip.as_deref().map(|clip| ("source_clip", clip.into()))).collect()
    }
}
