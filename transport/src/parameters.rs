//! The values that a playhead shares with its handle. They act at once, while commands are scheduled.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64};

#[derive(Default)]
pub(crate) struct AtomicF32(AtomicU32);

impl AtomicF32 {
    pub(crate) fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    /// Gives the value before.
    pub(crate) fn set(&self, value: f32) -> f32 {
        f32::from_bits(self.0.swap(value.to_bits(), Relaxed))
    }

    /// `size` must not be negative, because only then do floats sort as their bits do.
    pub(crate) fn raise_to(&self, size: f32) {
        self.0.fetch_max(size.to_bits(), Relaxed);
    }
}

impl Parameters {
    /// Takes what the handle has set for an earlier playhead.
    pub(crate) fn copy_settings(&self, old: &Self) {
        let numbers: [fn(&Self) -> &AtomicF32; _] = [
            |it| &it.volume,
            |it| &it.volume_glide,
            |it| &it.extra_speed,
            |it| &it.least_lead,
            |it| &it.greatest_lead,
        ];
        let switches: [fn(&Self) -> &AtomicBool; _] =
            [|it| &it.is_faded, |it| &it.is_muted, |it| &it.has_varispeed];
        numbers.iter().for_each(|field| _ = field(self).set(field(old).get()));
        switches.iter().for_each(|field| field(self).store(field(old).load(Relaxed), Relaxed));
        self.ltc_lead.store(old.ltc_lead.load(Relaxed), Relaxed);
    }
}

/// Each value stands alone, so no order among them is needed.
#[derive(Default)]
pub(crate) struct Parameters {
    pub volume: AtomicF32,
    /// Seconds for the volume to move by 1.
    pub volume_glide: AtomicF32,
    /// From a panic on. It silences all but timecode.
    pub is_faded: AtomicBool,
    pub is_muted: AtomicBool,
    /// In frames.
    pub ltc_lead: AtomicI64,
    /// How much faster than the device the timeline runs, as a share. It counts only with `has_varispeed`.
    pub extra_speed: AtomicF32,
    pub has_varispeed: AtomicBool,
    pub least_lead: AtomicF32,
    pub greatest_lead: AtomicF32,
    /// The largest sample since the handle last asked.
    pub peak: AtomicF32,
    /// Those that were played without their stems, since the handle last asked.
    pub missed_frames: AtomicU64,
    pub commands_sent: AtomicU64,
}
