//! `player dance`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use player_audio::container_in;
use player_authoring::character::MANNEQUIN;
use player_choreography::{DanceRequest, dance, dance_again, is_show, new_folder};
use player_show::{Plan, SHOW_FILE};
use player_skeleton::Stage;

use super::performance::Opening;
use super::tempo_flags::TempoFlags;
use super::{live_dance, show, stage};
use crate::{progress, report, values};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The songs of the set; or a dance's folder, to choose its clips again around those that are pinned [default: drop them on the page]
    #[arg(value_name = "SONG")]
    songs: Vec<PathBuf>,
    /// Takes, or folders of them: BVH, FBX, glTF, VRMA, VMD, captures and motions [default: the built-in moves]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    takes: Vec<PathBuf>,
    /// The body that dances: GLB, glTF, VRM or FBX [default: the mannequin]
    #[arg(long, value_name = "FILE")]
    character: Option<PathBuf>,
    /// A bone map that corrects the character's joints
    #[arg(long, value_name = "FILE", requires = "character")]
    character_map: Option<PathBuf>,
    /// Where to write the show [default: the first song's name, with _dance]
    #[arg(long, value_name = "FOLDER")]
    output: Option<PathBuf>,
    /// Another number gives another dance
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The floor to keep to, in metres [default: 4x3]
    #[arg(long = "stage", value_name = "WIDTHxDEPTH", value_parser = values::stage)]
    floor: Option<Stage>,
    /// Replace the show if there is one
    #[arg(long)]
    overwrite: bool,
    /// Only write the show
    #[arg(long)]
    no_play: bool,
    #[command(flatten)]
    tempo: TempoFlags,
    #[command(flatten)]
    playing: stage::Args,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let Args {
        mut songs,
        mut takes,
        character,
        character_map,
        output,
        seed,
        floor,
        overwrite,
        no_play,
        tempo,
        playing,
    } = args;
    // --takes gathers every word after it, and so a song or a dance's folder that is named last.
    if songs.is_empty() && playing.follow.as_ref().is_none_or(|it| it.is_timecode()) {
        songs.extend(takes.pop_if(|it| container_in(it).is_some() || it.join(SHOW_FILE).is_file()));
    }
    // With no song, nothing would open these until the page is used.
    for path in takes
        .iter()
        .chain(&character)
        .filter(|it| *it != Path::new(MANNEQUIN))
        .chain(&character_map)
        .filter(|_| songs.is_empty())
    {
        path.metadata().with_context(|| path.display().to_string())?;
    }
    ensure!(!no_play || !songs.is_empty(), "--no-play needs a song to write a dance for");
    let request = DanceRequest { takes, character, character_map, output, seed, stage: floor, overwrite };
    if let Some(clock) = playing.follow.as_ref().filter(|_| songs.is_empty()) {
        ensure!(!clock.is_timecode(), "timecode has no beats; give the songs that it stands for");
        ensure!(
            request.output.is_none() && !tempo.any_given(),
            "a dance that follows a tempo has no song, and writes no folder"
        );
        return live_dance::run(&request, playing);
    }
    ensure!(
        playing.follow.as_ref().is_none_or(|it| it.is_timecode())
            || matches!(&songs[..], [folder] if is_show(folder)),
        "a dance that follows a tempo has no song; leave the song out, or --follow"
    );
    if songs.is_empty() {
        ensure!(
            !tempo.any_given(),
            "the tempo flags are for a song; name it, or correct its beats on the page"
        );
        let (folder, page) = (new_folder(request.output.as_deref())?, playing.serve_page()?);
        page.open_in_browser();
        page.wait_for_dance(folder.clone(), request);
        return show::play(
            show::read(&folder.join(SHOW_FILE))?,
            Opening::AT_ONCE,
            playing.or_silent(),
            Some(page),
        );
    }
    let written = progress::show("choreographing", |progress| match &songs[..] {
        [folder] if is_show(folder) => {
            ensure!(
                !tempo.any_given(),
                "{}: a show keeps its tempo; change that in its file",
                folder.display()
            );
            dance_again(folder, &request, progress)
        }
        _ => dance(&songs, &tempo.source(None), &request, progress),
    })?;
    report::line(format_args!("{}\n", written.lines.join("\n")))?;
    written.warnings.iter().for_each(report::warning);
    report::note(format_args!(
        "wrote {}, which `player show` plays and `player export` makes a GLB of",
        written.show.display()
    ));
    if no_play { Ok(()) } else { play_with_page(show::read(&written.show)?, playing) }
}

/// Plays a new dance, and opens its page.
pub(super) fn play_with_page(plan: Plan, playing: stage::Args) -> Result<()> {
    let playing = playing.or_from(&plan.settings);
    let page = playing.open_page()?;
    show::play(plan, Opening::AT_ONCE, playing.or_silent(), page)
}
