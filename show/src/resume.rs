//! Where a show was, kept on disk so that it can be taken up again after a crash.

use std::path::Path;

use player_documents::CacheEntry;
use serde::{Deserialize, Serialize};

use crate::Plan;

/// A place in a show.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResumePoint {
    /// The song's place in the set, from 0.
    pub song: usize,
    /// That song's name, in case the set has been changed since.
    pub name: String,
    /// The time in the song. `None` is its start.
    pub seconds: Option<f64>,
    /// The operator's gain.
    pub volume: f32,
    /// Whether the lights were blacked out.
    pub is_blackout: bool,
}

impl ResumePoint {
    /// Where the point of this show file is kept.
    pub fn entry(show: &Path) -> Option<CacheEntry> {
        CacheEntry::new("places", show.canonicalize().ok()?.as_os_str().as_encoded_bytes())
    }

    /// What the last run of this show left, if it was cut off. A song whose name is gone is taken to be the one in its place.
    pub fn find(show: &Path, plan: &Plan) -> Option<Self> {
        let point: Self = Self::entry(show)?.read()?;
        let namesakes = plan.songs.iter().enumerate().filter(|(_, song)| song.name == point.name);
        let song = namesakes.map(|it| it.0).min_by_key(|number| number.abs_diff(point.song));
        let in_its_place = Self { song: point.song.min(plan.songs.len().checked_sub(1)?), ..point.clone() };
        Some(song.map_or(in_its_place, |song| Self { song, ..point }))
    }
}
