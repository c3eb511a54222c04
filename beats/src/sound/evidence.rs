//! What is kept of a song once it has been listened to: a few kilobytes for each second.

use serde::{Deserialize, Serialize};

use super::spectrum::FRAME_RATE;

/// Frames to a [`Texture`].
pub(super) const TEXTURE_FRAMES: usize = 5;
pub(super) const TEXTURE_RATE: f64 = FRAME_RATE / TEXTURE_FRAMES as f64;

/// How likely a frame is to hold a beat, and to hold a downbeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Activation {
    pub beat: f32,
    pub downbeat: f32,
}

/// How a tenth of a second sounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Texture {
    /// Mean magnitudes, from the bass up.
    pub timbre: [f32; 12],
    pub chroma: [f32; 12],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// In seconds. The lists may go on a little further.
    pub length: f64,
    pub activations: Vec<Activation>,
    pub textures: Vec<Texture>,
    pub onsets: Vec<u8>,
    /// The highest sample of each frame, where 255 is full scale.
    pub envelope: Vec<u8>,
}

impl Evidence {
    pub(super) fn joined(parts: impl Iterator<Item = Self>, length: f64) -> Self {
        let mut whole = Self { length, ..Self::default() };
        for part in parts {
            whole.activations.extend(part.activations);
            whole.textures.extend(part.textures);
            whole.onsets.extend(part.onsets);
            whole.envelope.extend(part.envelope);
        }
        let frames = (length * FRAME_RATE).ceil() as usize;
        whole.activations.truncate(frames);
        whole.envelope.truncate(frames);
        whole
    }

    /// The most that the networks heard within `reach` seconds of a time.
    pub(super) fn near(&self, seconds: f64, reach: f64) -> Activation {
        let frame = |time: f64| ((time * FRAME_RATE).ceil() as usize).min(self.activations.len());
        self.activations[frame(seconds - reach)..frame(seconds + reach)].iter().fold(
            Activation::default(),
            |most, it| Activation { beat: most.beat.max(it.beat), downbeat: most.downbeat.max(it.downbeat) },
        )
    }

    /// A magnitude below which differences of timbre do not matter.
    pub(super) fn quiet_level(&self) -> f32 {
        0.02 * mean_of(&self.textures, |it| &it.timbre).iter().sum::<f32>() / 12.0 + 1e-6
    }

    /// At least one, if the song has any.
    pub(super) fn textures_between(&self, from: f64, to: f64) -> &[Texture] {
        let index = |time: f64| ((time * TEXTURE_RATE).round() as usize).min(self.textures.len());
        let first = index(from).min(self.textures.len().saturating_sub(1));
        &self.textures[first..index(to).max(first + 1).min(self.textures.len())]
    }
}

pub(super) fn mean_of(textures: &[Texture], values: impl Fn(&Texture) -> &[f32; 12]) -> [f32; 12] {
    std::array::from_fn(|index| {
        textures.iter().map(|it| values(it)[index]).sum::<f32>() / textures.len() as f32
    })
}
