//! `player loop`.

use std::path::PathBuf;

use anyhow::Result;
use player_authoring::looping::{ClosedLoop, Cut, Jump, Seam};
use player_authoring::{Saved, inputs, outputs};
use player_motion::package::OutputPath;
use player_profiles::Name;
use serde::Serialize;

use crate::{progress, report, values};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A rig motion, a bare recording or a package
    motion: PathBuf,
    /// The loop to write, which starts at pip 0
    output: PathBuf,
    /// The length of the loop
    #[arg(long, value_name = "N")]
    beats: u32,
    /// The motion's beat at which the loop starts [default: the one whose pose comes back most nearly]
    #[arg(long, value_name = "BEAT", allow_negative_numbers = true)]
    start_beat: Option<i32>,
    /// Over how many of its last beats the seam is closed
    #[arg(long, value_name = "BEATS", default_value = "1", value_parser = values::pips_in_beats)]
    blend: usize,
    /// Close the pose alone, and leave the speed and the feet as they come
    #[arg(long)]
    pose_only: bool,
    /// Which of a package's motions
    #[arg(long, value_name = "ID")]
    clip: Option<String>,
    /// The loop's name [default: the motion's, with _loop]
    #[arg(long, value_parser = values::name)]
    name: Option<Name>,
    /// Replace the output if it exists
    #[arg(long)]
    overwrite: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    outputs::keep_apart(&args.output, [&*args.motion])?;
    let chunks = progress::show("loading", |progress| {
        inputs::motion_chunks(&args.motion, args.clip.as_deref(), progress)
    })?;
    let cut = Cut {
        beats: args.beats,
        start_beat: args.start_beat,
        blend_pips: args.blend,
        is_pose_only: args.pose_only,
    };
    let looped = inputs::named(&args.motion, ClosedLoop::new(&chunks, cut))?;
    let output = OutputPath { path: &args.output, overwrite: args.overwrite };
    let saved = progress::show("writing", |progress| looped.save(args.name, output, progress));
    let saved = inputs::named(&args.output, saved)?;

    let (start_beat, Seam { before, after, inside, travel, centimetres }) =
        (looped.start_beat, looped.seam());
    let how = if args.start_beat.is_some() { "" } else { ", the best match" };
    report::note(format_args!("{} beats from beat {start_beat}{how}", args.beats));
    report::note(format_args!("  seam before          {}", before.described(centimetres)));
    report::note(format_args!("  seam after           {}", after.described(centimetres)));
    report::note(format_args!("  largest step inside  {}", inside.described(centimetres)));
    report::note(format_args!("  travel taken out     {:.1} cm", travel * centimetres));
    super::compile::note_chunks(&args.output, &saved);
    Ok(report::json(&LoopAnswer { saved, start_beat, seam_before: before, seam_after: after, travel })?)
}

#[derive(Serialize)]
struct LoopAnswer {
    #[serde(flatten)]
    saved: Saved,
    start_beat: i32,
    seam_before: Jump,
    seam_after: Jump,
    travel: f64,
}
