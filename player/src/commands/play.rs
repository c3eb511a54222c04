//! `player --motion`: one motion over one song.

use std::num::NonZeroU16;
use std::path::PathBuf;

use anyhow::{Context, Result};
use player_show::{At, CharacterPlan, ClockChoice, SongPlan, describe_tempo};

use super::playback;
use super::song_flags::SongFlags;
use crate::report;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The rig motion, bare recording, package or pack of patterns to play
    #[arg(long, value_name = "FILE", required = true)]
    motion: Option<PathBuf>,
    /// Which of a package's motions, or of a pack's patterns
    #[arg(long, value_name = "ID")]
    clip: Option<String>,
    /// A GLB, glTF, VRM or FBX file, or `mannequin`, to put a humanoid motion on
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// Says which of the character's bones is which part, where the guess is wrong
    #[arg(long, value_name = "FILE", requires = "character")]
    character_map: Option<PathBuf>,
    #[command(flatten)]
    song: SongFlags,
    /// Count even bars from beat 0, in place of those that are heard or marked. Where no bars are marked [default: 4]
    #[arg(long, value_name = "N")]
    beats_per_bar: Option<NonZeroU16>,
    #[command(flatten)]
    playback: playback::Args,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args { playback, song, beats_per_bar, .. } = args;
    let (tempo_from, motion) = (song.tempo_from(), args.motion.context("--motion is required")?);
    let song = SongPlan { beats_per_bar, click: playback.click, ..song.plan(motion, args.clip) };
    let mut plan = playback.destinations.plan(vec![song])?;
    let [character, bone_map] = [args.character, args.character_map].map(|it| it.map(At::unplaced));
    plan.characters.extend(character.map(|path| CharacterPlan { rig: 0, path, bone_map }));
    let (programme, device) = playback.stage.load(plan, 0)?;
    if playback.stage.follow.as_ref().is_none_or(ClockChoice::is_timecode) {
        report::note(format_args!(
            "tempo: {}, from {tempo_from}",
            describe_tempo(&programme.first.song.grid.tempo)
        ));
    }
    playback.play(programme, device)
}
