//! The keys that say where things are on the stage: a moving head, a row of fixtures, and PosiStageNet's trackers.

use std::ops::RangeInclusive;

use player_mapping::{FixtureRow, MovingHead, Span, TrackerRule};
use toml::de::DeValue;

use super::cursor::Cursor;
use super::value::{choice, list, number, numbers, text, whole};

const METRES: RangeInclusive<f64> = -1000.0..=1000.0;
const DEGREES: RangeInclusive<f64> = -1080.0..=1080.0;
/// The protocol's: x is to the audience's right, y is up, and z is upstage.
const PSN_AXES: [[f64; 3]; 3] = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 0.0]];

pub(super) fn moving_head(rule: &Cursor) -> Option<MovingHead> {
    let joint = rule.get("aim", text).map(|it| it.trim().trim_start_matches("@at/").to_owned());
    let place = rule.need("place", "[-2, -3, 4]", |value| numbers(value, &METRES, "[-2, -3, 4.5]"));
    let (pan, tilt) = (rule.need("pan", "540", travel), rule.need("tilt", "270", travel));
    let hangs = rule.get("mount", |value| choice(value, &[(true, "hanging"), (false, "standing")]));
    let turn = rule.get("turn", |value| numbers(value, &DEGREES, "[0, 0, 180]")).unwrap_or_default();
    Some(MovingHead {
        joint: joint?,
        place: place?.value,
        hangs: hangs.unwrap_or(true),
        turn,
        pan: pan?.value,
        tilt: tilt?.value,
    })
}

/// The whole of it, as a fixture's manual gives it, or the angles at its two ends.
fn travel(value: &DeValue) -> Result<Span, String> {
    let span = match value {
        DeValue::Array(_) => numbers(value, &DEGREES, "[-270, 270]")?,
        _ => number(value, &DEGREES).map(|all| [-all / 2.0, all / 2.0])?,
    };
    if span[0] == span[1] { Err("a head must have some travel".into()) } else { Ok(span) }
}

pub(super) fn row(rule: &Cursor) -> FixtureRow {
    let [count, step] =
        ["count", "step"].map(|key| rule.get(key, |value| whole(value, 1..=512u16)).map(usize::from));
    let spacing = match rule.has("aim") && rule.has("count") {
        true => rule.need("spacing", "[1.5, 0, 0]", |value| numbers(value, &METRES, "[1.5, 0, 0]")),
        false => None,
    };
    if step.is_some() && !rule.has("count") {
        rule.fault(rule.line, "step is for a row of fixtures; add count, or remove it");
    }
    FixtureRow { count: count.unwrap_or(1), step, spacing: spacing.map(|it| it.value).unwrap_or_default() }
}

/// Its first id is 0 unless one is given.
pub(super) fn trackers(output: &Cursor) -> TrackerRule {
    TrackerRule {
        joints: output.get("trackers", |value| list(value, text)).unwrap_or_else(|| vec!["head".into()]),
        first_id: output.get("first_id", |value| whole(value, 1..=60_000)).unwrap_or(0),
        axes: output.get("axes", axes).unwrap_or(PSN_AXES),
        origin: output.get("origin", |value| numbers(value, &METRES, "[0, 0.8, 2]")).unwrap_or_default(),
    }
}

fn axes(value: &DeValue) -> Result<[[f64; 3]; 3], String> {
    const AXES: [((usize, f64), &str); 6] = [
        ((0, 1.0), "x"),
        ((1, 1.0), "y"),
        ((2, 1.0), "z"),
        ((0, -1.0), "-x"),
        ((1, -1.0), "-y"),
        ((2, -1.0), "-z"),
    ];
    let chosen = <[_; 3]>::try_from(list(value, |it| choice(it, &AXES))?).ok();
    let chosen = chosen.filter(|all| (0..3).all(|axis| all.iter().any(|it| it.0 == axis)));
    let direction = |(axis, sign)| [0, 1, 2].map(|it| if it == axis { sign } else { 0.0 });
    Ok(chosen.ok_or("name each of the three once, as in [\"x\", \"z\", \"-y\"]")?.map(direction))
}
