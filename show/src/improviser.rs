//! A dance that is made while it plays.

use std::sync::Arc;

use anyhow::{Error, Result};
use player_animation::Track;
use player_authoring::character::Character;
use player_motion::Pip;
use player_net::{Endpoint, POSE_STREAM};
use player_profiles::Profile;
use player_transport::{BeatGrid, Frame, SampleRate, Song};

use crate::following::steady_tempo;
use crate::{FOLLOWING_BPM, OutputKind, OutputPlan, Plan, PreparedSong, Programme, SongLoader};

/// What the music is doing now.
#[derive(Clone, Copy, Debug)]
pub struct MusicNow {
    /// The furthest that any output has been sent.
    pub pip: Pip,
    /// Beats a minute.
    pub bpm: f64,
    /// From 0 to 1. `None` while there is no beat.
    pub energy: Option<f64>,
}

/// It is asked several times a beat, on a thread of its own.
pub trait Improviser: Send {
    /// A track to take the place of its last, if it has decided more. The two agree about the next beat or so.
    fn advance(&mut self, music: MusicNow) -> Result<Option<Track>>;
}

impl Plan {
    /// One rig with no songs, sent to where the Blender extension listens.
    pub fn of_one_stream() -> Result<Self> {
        let kind = OutputKind::Poses(POSE_STREAM.parse::<Endpoint>().map_err(Error::msg)?.into());
        let output = OutputPlan { line: 0, name: None, rig: 0, lead: Default::default(), rate: None, kind };
        Ok(Self { rigs: vec![Default::default()], outputs: vec![output], ..Self::default() })
    }
}

/// One endless song for a plan that has none, with the start of the improviser's dance.
pub fn improvised(
    plan: Plan,
    improviser: &mut dyn Improviser,
    (character, profile): (Arc<Character>, Arc<Profile>),
    rate: SampleRate,
) -> Result<Programme> {
    let grid = BeatGrid::new(steady_tempo().load(None, &mut |_, _| {})?.0, rate);
    let song = Song { start: Frame(0), end: Frame::NEVER, ..Song::of_stems("live", Vec::new(), grid) };
    let track = improviser.advance(MusicNow { pip: Pip(0), bpm: FOLLOWING_BPM.into(), energy: None })?;
    let (mut programme, _) = SongLoader::new(plan)
        .start_with(PreparedSong::new(song, vec![track.unwrap_or_default()]), profile)?;
    programme.rigs[0].character = Some(character);
    Ok(programme)
}
