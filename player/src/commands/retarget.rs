//! `player retarget`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use player_authoring::MovementFile;
use player_authoring::character::{Character, MANNEQUIN};
use player_authoring::inputs::named;
use player_authoring::outputs::{self, RigFile};
use player_authoring::retargeting::{self, RetargetedCapture, RetargetedMotion};
use player_motion::package::OutputPath;
use player_skeleton::{BoneMap, RetargetOptions, RetargetReport};
use serde::Serialize;

use super::take_flags::{TakeFlags, print_notes};
use crate::{progress, report};

#[derive(clap::Args)]
#[command(after_help = "A take or a capture gives a capture, and a motion gives a motion.")]
pub(crate) struct Args {
    /// A BVH, FBX, glTF, GLB, VRMA or VMD file, a capture, a motion or a package
    #[arg(value_name = "TAKE")]
    source: PathBuf,
    /// A GLB, glTF, VRM or FBX file [default: the built-in mannequin]
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// Says which of the character's bones is which part, where the guess is wrong
    #[arg(long, value_name = "FILE", requires = "character")]
    character_map: Option<PathBuf>,
    /// The capture or the motion to write
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// Says which of the take's bones is which part, where the guess is wrong
    #[arg(long, value_name = "FILE")]
    bone_map: Option<PathBuf>,
    /// Take out the travel across the floor
    #[arg(long)]
    in_place: bool,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
    #[command(flatten, next_help_heading = "Reading the take")]
    reading: TakeFlags,
}

#[derive(Serialize)]
struct CaptureAnswer {
    #[serde(flatten)]
    file: RigFile,
    frames: usize,
    seconds: f64,
}

#[derive(Serialize)]
struct RetargetAnswer<T> {
    #[serde(flatten)]
    written: T,
    #[serde(flatten)]
    report: serde_json::Value,
    character_bone_map: serde_json::Value,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (path, reading) = (&*args.source, args.reading.options());
    let others =
        [&args.character, &args.character_map, &args.bone_map].into_iter().filter_map(Option::as_deref);
    outputs::keep_apart(&args.output, others)?;
    outputs::check(&args.output, args.overwrite, path)?;
    let character = Character::open(
        args.character.as_deref().unwrap_or(MANNEQUIN.as_ref()),
        args.character_map.as_deref(),
    )?;
    let bone_map = args.bone_map.as_deref().map(retargeting::bone_map).transpose()?.unwrap_or_default();
    let options = RetargetOptions { bone_map, in_place: args.in_place, ..character.retarget_options() };
    let source = progress::show("reading", |progress| MovementFile::open(path, &reading, progress))?;
    ensure!(
        matches!(source, MovementFile::Take(..)) || !reading.changes_import(),
        "{}: this has been imported already; leave out --up, --scale, --offsets, --first-frame and --fps",
        path.display()
    );

    let retargeted = match &source {
        MovementFile::Take(take, notes) => {
            print_notes(path, notes, &take.times);
            RetargetedCapture::from_take(take, notes, &character.skeleton, &options)
        }
        MovementFile::Capture(capture) => {
            RetargetedCapture::from_capture(capture, &character.skeleton, &options)
        }
        MovementFile::Motion(chunks) => {
            let motion = named(path, RetargetedMotion::new(chunks, &character.skeleton, &options))?;
            let output = OutputPath { path: &args.output, overwrite: args.overwrite };
            let saved = progress::show("writing", |progress| motion.save(chunks, output, progress));
            let saved = named(&args.output, saved)?;
            super::compile::note_chunks(&args.output, &saved);
            return answer(args, &character, &motion.report, &motion.report.warnings(), saved);
        }
    };
    let RetargetedCapture { capture, report, warnings } = named(path, retargeted)?;
    outputs::document(&args.output, args.overwrite, &capture.to_json())?;
    let (file, frames) = (RigFile::new(&args.output, capture.profile()), capture.times().len());
    let seconds = capture.times()[frames - 1].0;
    answer(args, &character, &report, &warnings, CaptureAnswer { file, frames, seconds })
}

fn answer(
    args: &Args,
    character: &Character,
    measured: &RetargetReport,
    warnings: &[String],
    written: impl Serialize,
) -> Result<()> {
    let name = args.character.as_ref().map_or("the mannequin".into(), |path| path.display().to_string());
    report::note(format_args!("{name}: {}", character.summary()));
    let parts = measured.bone_map.bones.iter().filter(|(_, bone)| bone.is_some()).count();
    report::note(format_args!(
        "  {:20} {parts} of the take's bones have a part, as in the result",
        "--bone-map FILE"
    ));
    report::note(measured.summary());
    character.warnings.iter().for_each(|warning| report::warning(format_args!("{name}: {warning}")));
    warnings.iter().for_each(|warning| report::warning(format_args!("{}: {warning}", args.source.display())));
    let measured = serde_json::from_slice(&measured.to_json().to_canonical())?;
    let character_bone_map =
        serde_json::from_slice(&BoneMap::of(&character.skeleton).to_json().to_canonical())?;
    Ok(report::json(&RetargetAnswer { written, report: measured, character_bone_map })?)
}
