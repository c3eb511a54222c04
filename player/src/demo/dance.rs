//! A stick figure that sways, bounces and swings its arms through two bars.

use std::f64::consts::PI;

use anyhow::Result;
use player_motion::{BpmStatus, Clock, Motion, PIPS_PER_BEAT, PhaseStatus, Pip, Recording, Seconds};
use player_profiles::Name;
use player_profiles::json::{Table, Value};

const BEATS: i32 = 8;

type Curve = fn(f64) -> f64;

const CURVES: [(&str, Curve); 4] = [
    ("sway", |beat| (PI * beat / 2.0).sin()),
    ("bounce", |beat| -(2.0 * PI * beat).cos()),
    ("left_arm", |beat| (PI * beat).sin()),
    ("right_arm", |beat| -(PI * beat).sin()),
];

pub(crate) fn dance() -> Result<Motion> {
    let rows = (0..BEATS * PIPS_PER_BEAT).flat_map(|pip| CURVES.map(|(_, curve)| curve(Pip(pip).beat().0)));
    let dimensions = CURVES.iter().map(|(name, _)| Name::new(*name)).collect::<Result<_, _>>()?;
    let clock = Clock {
        bpm: 100.0,
        bpm_source: "generated".into(),
        bpm_status: BpmStatus::Confirmed,
        beat_zero: Seconds(0.0),
        phase_status: PhaseStatus::Supplied,
        start_pip: Pip(0),
    };
    let samples = Table::new(CURVES.len(), rows.collect());
    Ok(Motion::from_bare(Recording::new(Name::new("demo")?, dimensions, clock, Value::object([]), samples)?)?)
}
