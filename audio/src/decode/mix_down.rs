//! From any number of channels to stereo or mono.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

pub(super) struct MixDown {
    /// Each channel's, to the left and to the right.
    gains: Vec<[f32; 2]>,
    is_mono: bool,
}

impl MixDown {
    pub(super) fn new(layout: &Channels, is_mono: bool) -> Self {
        let gains = match layout {
            Channels::Positioned(speakers) => speakers.iter().map(stereo_gains).collect(),
            _ => [[1.0, 0.0], [0.0, 1.0]].into_iter().cycle().take(layout.count()).collect(),
        };
        Self { gains, is_mono }
    }

    pub(super) fn apply(&self, samples: &[f32]) -> Vec<f32> {
        let mut mixed = Vec::new();
        for frame in samples.chunks_exact(self.gains.len()) {
            let [left, right] = [0, 1]
                .map(|side| frame.iter().zip(&self.gains).map(|(it, gain)| it * gain[side]).sum::<f32>());
            if self.is_mono { mixed.push((left + right) / 2.0) } else { mixed.extend([left, right]) }
        }
        mixed
    }
}

fn stereo_gains(speaker: Position) -> [f32; 2] {
    let left =
        Position::REAR_LEFT | Position::SIDE_LEFT | Position::FRONT_LEFT_CENTER | Position::TOP_FRONT_LEFT;
    let right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::TOP_FRONT_RIGHT;
    match speaker {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        _ if left.contains(speaker) => [FRAC_1_SQRT_2, 0.0],
        _ if right.contains(speaker) => [0.0, FRAC_1_SQRT_2],
        // The LFE channel is kept too: in a file of stems it is just the fourth track.
        _ => [FRAC_1_SQRT_2; 2],
    }
}
