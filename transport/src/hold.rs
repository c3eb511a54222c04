//! Stored poses, which the operator puts over the dance on some of its channels.

use player_motion::Seconds;

use crate::ease::Ease;
use crate::{HostTime, Rig};

#[derive(Clone, Debug, PartialEq)]
pub struct StoredPose {
    pub name: String,
    /// Columns and their values. A rotation's are all there or all absent.
    pub values: Vec<(usize, f32)>,
}

/// A rig's stored poses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Registry {
    pub poses: Vec<StoredPose>,
    /// How long a hold or a release takes.
    pub fade: Seconds,
}

/// Real-time safe once built.
pub(crate) struct Holder {
    held: Option<usize>,
    /// Each pose's share when `held` changed, so that a fade can be interrupted without a jump.
    shares_before: Vec<f32>,
    ease: Ease,
    overlaid: Vec<f32>,
}

impl Holder {
    pub(crate) fn new(registry: &Registry, rig: &Rig) -> Self {
        let (shares_before, overlaid) = (vec![0.0; registry.poses.len()], rig.neutral().to_vec());
        Self { held: None, shares_before, ease: Ease::arrived(registry.fade), overlaid }
    }

    pub(crate) fn hold(&mut self, pose: Option<usize>, now: HostTime) {
        if pose != self.held {
            for index in 0..self.shares_before.len() {
                self.shares_before[index] = self.share(index, now);
            }
            self.held = pose;
            self.ease.restart(now);
        }
    }

    /// Differs whenever what is laid over the dance does.
    pub(crate) fn key(&self, now: HostTime) -> (Option<usize>, u16) {
        (self.held, self.ease.step(now))
    }

    pub(crate) fn is_showing(&self, now: HostTime) -> bool {
        self.held.is_some() || self.ease.weight(now) < 1.0
    }

    /// `shown` must start as a copy of `dance`.
    pub(crate) fn apply(
        &mut self,
        (rig, registry): (&Rig, &Registry),
        dance: &[f32],
        shown: &mut [f32],
        now: HostTime,
    ) {
        let mut blended =
            (1.0 - (0..registry.poses.len()).map(|index| self.share(index, now)).sum::<f32>()).max(0.0);
        for (index, pose) in registry.poses.iter().enumerate() {
            let share = self.share(index, now);
            if share > 0.0 {
                self.overlaid.copy_from_slice(dance);
                pose.values.iter().for_each(|&(column, value)| self.overlaid[column] = value);
                blended += share;
                rig.blend(shown, &self.overlaid, share / blended);
            }
        }
    }

    fn share(&self, index: usize, now: HostTime) -> f32 {
        let progress = self.ease.weight(now);
        self.shares_before[index] * (1.0 - progress) + if self.held == Some(index) { progress } else { 0.0 }
    }
}
