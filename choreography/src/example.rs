//! Built-in moves as motions of their own, for the example of a band's show.

use anyhow::{Context, Result};
use player_motion::Motion;
use player_profiles::Name;

use crate::dancer::Dancer;
use crate::moves::{self, MoveMaker};
use crate::phrases::{SongPace, cut};

const MOVES: [&str; 4] = ["step touch", "grapevine", "disco point", "high clap"];
const BEATS: usize = 8;
const BPM: f64 = 120.0;

/// Two bars of each, on the mannequin.
pub fn example_moves() -> Result<Vec<Motion>> {
    let (maker, dancer) = (MoveMaker::new()?, Dancer::open(None, None)?);
    let pace = SongPace { usual_bpm: BPM, tempi: BPM..=BPM, is_triple: false };
    let motion = |name: &str| {
        let steps = moves::dances().find(|it| it.name == name).context("there is no such move")?;
        let (take, count) = maker.make(steps, &pace, BEATS, &dancer)?;
        let phrase =
            cut(&take, 0, &[count], &[BEATS], &dancer).into_iter().next().context("it has no phrase")?;
        Ok(phrase.to_motion(Name::new(name.replace(' ', "_"))?, &take, &dancer)?)
    };
    MOVES.into_iter().map(motion).collect()
}
