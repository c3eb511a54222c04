//! A click on each beat, higher on the first of a bar.

use std::f32::consts::TAU;

use player_motion::{Beat, PIPS_PER_BEAT, Pip, Seconds};

use crate::{Click, Frame, Song};

const LENGTH: Seconds = Seconds(0.03);
const LEVEL: f32 = 0.4;
const BAR_HZ: f32 = 1760.0;
const BEAT_HZ: f32 = 1175.0;

/// Calls `add` with the index and value of each sounding sample among `count` from `first`. Real-time safe.
pub(crate) fn clicks(
    song: &Song,
    click: &Click,
    first: Frame,
    count: usize,
    mut add: impl FnMut(usize, f32),
) {
    let grid = &song.grid;
    let length = grid.rate.frame_at(LENGTH).0;
    let (mut frame, end) = (first.0, first.0 + count as i64);
    let beat = i64::from(PIPS_PER_BEAT);
    let frame_of = |pip: i64| grid.frame_of(Beat(pip as f64 / beat as f64)).0;
    while frame < end {
        let pip = grid.unbounded_pip_at(Frame(frame));
        let bar = grid.bars.at(pip);
        let start = bar.start + bar.beat_of(pip) * beat;
        let (onset, next_onset) = (frame_of(start), frame_of(bar.end.min(start + beat)).max(frame + 1));
        let is_mapped = i32::try_from(start).is_ok_and(|start| grid.mapped_pips().contains(&Pip(start)));
        if onset < click.counts_until.0 || (click.goes_on && is_mapped && onset < song.end.0) {
            let hz = if start == bar.start { BAR_HZ } else { BEAT_HZ };
            for sounding in frame.max(onset)..next_onset.min(onset + length).min(end) {
                let age = grid.seconds_at(Frame(sounding - onset)).0 as f32;
                let decay = (1.0 - age / LENGTH.0 as f32).powi(3);
                // A cosine is loudest in the very sample of the beat.
                add((sounding - first.0) as usize, LEVEL * decay * (TAU * hz * age).cos());
            }
        }
        frame = next_onset;
    }
}
