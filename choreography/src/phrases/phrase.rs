//! What the search knows of a phrase.

use std::ops::Range;

use glam::Vec3;
use player_beats::movement::{FOLLOWED_PARTS, PATH_RATE};
use player_skeleton::{Footprint, Stance, Transform};

/// One for each of the [`FOLLOWED_PARTS`].
pub(crate) type Points = [Vec3; FOLLOWED_PARTS.len()];

/// Lengths are in leg lengths. Its own space has the middle of its floor at the origin, and faces the audience.
#[derive(Clone)]
pub(crate) struct Phrase {
    /// The index of the take that it is cut from.
    pub take: usize,
    /// The take's frame at each beat, from one before its start to one after its end.
    pub frames: Vec<f64>,
    /// The frames around it that may be shown.
    pub usable: Range<usize>,
    /// From the take's space to its own, before any mirror.
    pub centring: Transform,
    pub is_mirrored: bool,
    pub entry: PhraseEnd,
    pub exit: PhraseEnd,
    pub footprint: Footprint,
    /// How far its points go in a beat, on average.
    pub travel: f64,
    /// How much it rests on its beats: about 1.5 if it clearly does on each.
    pub accent: f64,
    /// 0 if it faces the audience throughout, and 1 if it spins.
    pub turning: f64,
    /// The hardest acceleration near either end, in leg lengths a beat squared.
    pub harshness: f64,
    /// How much its roughest point changes its step from one frame to the next, on average.
    pub tremble: f64,
}

/// The body on a phrase's first beat or its last.
#[derive(Clone, Copy)]
pub(crate) struct PhraseEnd {
    /// In metres, in the phrase's space.
    pub stance: Stance,
    /// As seen from the floor under the hips, facing as they do.
    pub points: Points,
    /// For a beat, in the same axes.
    pub velocities: Points,
    /// 1 for a foot that is on the floor, and 0 for one that is well off it.
    pub feet_down: [f32; 2],
}

impl Phrase {
    pub(crate) fn beats(&self) -> usize {
        self.frames.len() - 3
    }

    /// The take's frames from its first beat to its last.
    pub(crate) fn span(&self) -> Range<f64> {
        self.frames[1]..self.frames[self.frames.len() - 2]
    }

    /// The tempo at which it moves as it was danced.
    pub(crate) fn bpm(&self) -> f64 {
        60.0 * PATH_RATE * self.beats() as f64 / (self.span().end - self.span().start)
    }

    pub(super) fn mirrored(&self) -> Self {
        Self { is_mirrored: true, entry: self.entry.mirrored(), exit: self.exit.mirrored(), ..self.clone() }
    }
}

impl PhraseEnd {
    fn mirrored(self) -> Self {
        // After the hips and the head, each left part comes just before its right.
        let image = |points: Points| {
            std::array::from_fn(|it| points[if it < 2 { it } else { it ^ 1 }] * Vec3::new(-1.0, 1.0, 1.0))
        };
        let [left, right] = self.feet_down;
        Self {
            stance: self.stance.mirrored(),
            points: image(self.points),
            velocities: image(self.velocities),
            feet_down: [right, left],
        }
    }
}
