//! Finds a jump of the pose where one clip meets another, or meets itself.

use player_animation::{Clip, PoseMixer};
use player_documents::number;
use player_motion::Pip;
use player_profiles::{Profile, Property};

/// A turn of more than this many degrees from one pip to the next shows as a jump.
const JUMP_DEGREES: f32 = 10.0;
/// So does a move of this many units in a location or a scale, or this share of any other channel's range.
const JUMP_SIZE: f32 = 0.1;
/// But not if the motion itself is moving at least a third as fast.
const JUMP_OVER_MOTION: f32 = 3.0;

pub(crate) struct Seams<'a> {
    pub mixer: &'a PoseMixer,
    pub profile: &'a Profile,
}

impl Seams<'_> {
    /// The worst jump from `before` into `after` at a pip, in words.
    pub(crate) fn jump(&self, before: &Clip, after: &Clip, at: Pip) -> Option<String> {
        let pip = |offset: i32| Pip(at.0.saturating_add(offset));
        let poses = [before.pose(pip(-2)), before.pose(pip(-1)), after.pose(pip(0)), after.pose(pip(1))];
        let [leaving, seam, entering] = [0, 1, 2].map(|step| self.changes(poses[step], poses[step + 1]));
        let motion = leaving.iter().zip(&entering).map(|(a, b)| a.share.max(b.share));
        let stands_out =
            |(change, motion): &(&ChannelChange, f32)| change.share > (JUMP_OVER_MOTION * motion).max(1.0);
        let (worst, _) =
            seam.iter().zip(motion).filter(stands_out).max_by(|a, b| a.0.share.total_cmp(&b.0.share))?;
        let (place, size) = (self.profile.place(worst.column), number(worst.size.into()));
        Some(format!("{place} jumps by {size}{}", worst.unit))
    }

    fn changes(&self, a: &[f32], b: &[f32]) -> Vec<ChannelChange> {
        let turns = self.mixer.turns(a, b).map(|(column, radians)| {
            let size = radians.to_degrees();
            ChannelChange { column, size, unit: " degrees", share: size / JUMP_DEGREES }
        });
        let moves = self.mixer.moves(a, b).map(|(column, size)| {
            let channel = &self.profile.channels()[column];
            let is_transform = matches!(channel.property, Property::Location | Property::Scale);
            let scale = if is_transform { 1.0 } else { (channel.maximum - channel.minimum) as f32 };
            ChannelChange { column, size, unit: "", share: size / (JUMP_SIZE * scale) }
        });
        turns.chain(moves).collect()
    }
}

struct ChannelChange {
    column: usize,
    size: f32,
    unit: &'static str,
    /// The size over the least that counts as a jump.
    share: f32,
}
