//! `player export`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use player_authoring::export::{Export, Exported};
use player_authoring::takes::TakeOptions;
use player_authoring::{MovementFile, inputs, outputs};
use player_motion::Seconds;
use player_osc::RigName;
use player_show::{DanceChoice, Plan, export_song};
use player_skeleton::Take;

use super::song_flags::SongFlags;
use super::take_flags::print_notes;
use crate::{progress, report, values};

#[derive(clap::Args)]
#[command(after_help = "Time 0 of the file is second 0 of the song. A capture keeps its own seconds.")]
pub(crate) struct Args {
    /// A capture, a motion, a package, a show file (.toml) or its folder, or any take that `player import` reads
    #[arg(value_name = "DANCE", value_parser = values::show_file())]
    source: PathBuf,
    /// The file to write. It ends in .glb, .vrma or .bvh
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// A GLB, glTF, VRM or FBX file to put the dance on [default: its own body; for a GLB, the mannequin]
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// Says which of the character's bones is which part, where the guess is wrong
    #[arg(long, value_name = "FILE", requires = "character")]
    character_map: Option<PathBuf>,
    /// Which of a package's motions, or of a file's takes
    #[arg(long, value_name = "NAME")]
    clip: Option<String>,
    /// Which of a show's songs [default: 1]
    #[arg(long, value_name = "N")]
    song: Option<NonZeroUsize>,
    /// Which of a show's rigs [default: the song's only one]
    #[arg(long, value_name = "NAME")]
    rig: Option<RigName>,
    /// Frames a second [default: each frame of a capture, and each pip of a song, or 60 in a song's BVH]
    #[arg(long, value_name = "N", value_parser = values::send_rate)]
    fps: Option<f64>,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
    #[command(flatten, next_help_heading = "Putting a motion on a song's beats")]
    timing: SongFlags,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let export = Export::new(&args.output, args.overwrite, args.fps)?;
    let (source, character) = (&*args.source, args.character.as_deref());
    let character_map = args.character_map.as_deref();
    outputs::keep_apart(&args.output, [source].into_iter().chain(character).chain(character_map))?;
    let song = args.song.map_or(0, |number| number.get() - 1);
    let of_plan = |plan: Plan| -> Result<Exported> {
        outputs::keep_apart(&args.output, plan.files().map(|(_, path)| path))?;
        let choice = DanceChoice { song, rig: args.rig.as_ref(), character, character_map };
        progress::show("loading", |progress| export_song(plan, &choice, &export, progress))
    };
    let exported = if source.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
        refuse_if(
            args.timing.any_given() || args.clip.is_some(),
            source,
            "a show names its own clips and tempi",
        )?;
        let (plan, findings) = player_show::read(source)?;
        findings.verdict()?;
        of_plan(plan)?
    } else {
        refuse_if(args.song.is_some() || args.rig.is_some(), source, "--song and --rig are for a show file")?;
        let options = TakeOptions { clip: args.clip.clone(), ..TakeOptions::default() };
        let opened = progress::show("reading", |progress| MovementFile::open(source, &options, progress))?;
        let has_no_beats = args.timing.any_given() && !matches!(opened, MovementFile::Motion(_));
        refuse_if(has_no_beats, source, "it has no beats until `player compile` has made it a motion")?;
        match opened {
            MovementFile::Motion(_) => {
                of_plan(Plan::of_one_song(args.timing.plan(source.into(), args.clip)))?
            }
            MovementFile::Capture(capture) => export.take(
                inputs::named(source, Take::from_capture(&capture))?,
                source,
                character,
                character_map,
            )?,
            MovementFile::Take(take, notes) => {
                print_notes(source, &notes, &take.times);
                export.take(take, source, character, character_map)?
            }
        }
    };
    exported.warnings.iter().for_each(report::warning);
    let (output, length) = (args.output.display(), Seconds(exported.seconds));
    report::note(format_args!("{output}: {} frames, {length} long", exported.frames));
    Ok(report::json(&exported)?)
}

fn refuse_if(has_stray_flags: bool, source: &Path, reason: &str) -> Result<()> {
    ensure!(!has_stray_flags, "{}: {reason}; leave out the flags that do not apply", source.display());
    Ok(())
}
