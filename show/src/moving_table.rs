//! What moves in a motion, and how far, as CSV.

use std::path::Path;

use anyhow::Result;
use player_authoring::channel_table::text_cell;
use player_authoring::inputs::Packs;
use player_mapping::{MovingValue, RigExtents};
use player_motion::{Pip, Seconds};

use crate::motions;

/// The joints, and then the channels. Speeds are at the motion's own tempo.
pub fn moving_table(path: &Path, clip: Option<&str>) -> Result<Vec<u8>> {
    let motion = motions::open(path, clip, &mut Packs::new(), false, &mut |_, _| {})?;
    let (mut extents, width) = (RigExtents::new(&motion.profile), motion.profile.channels().len());
    for (pose, pip) in motion.poses.values().chunks(width).zip(0..) {
        extents.add(pose, Seconds(Pip(pip).beat().0 * 60.0 / motion.clock.bpm));
    }
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["channel", "number", "least", "greatest", "travel", "unit"])?;
    for MovingValue { selector, channel, range: [least, most], unit } in extents.moving(&motion.profile) {
        let [least, most, travel] = [least, most, most - least].map(|it| format!("{it:.3}"));
        let number = channel.map(|it| it.to_string()).unwrap_or_default();
        // A joint is named by one of our own roles, unless it has none.
        let is_plain = channel.is_none()
            && selector.bytes().all(|it| it.is_ascii_alphanumeric() || b"@/._".contains(&it));
        let selector = if is_plain { selector } else { text_cell(&selector) };
        table.write_record([selector, number, least, most, travel, text_cell(&unit)])?;
    }
    Ok(table.into_inner()?)
}
