//! Works out the joins between a body's clips as their song loads.

use std::ops::Range;

use player_animation::{Clip, PoseTable, Track};
use player_documents::Result;
use player_documents::memory::require_room;
use player_motion::{PIPS_PER_BEAT, Pip, require_playable_size};
use player_skeleton::{BodySolver, Piece, Stage, join};
use player_transport::Song;

/// This many pips are solved beyond each end of the song, so that a join near one has its whole length.
const MARGIN: i32 = 8 * PIPS_PER_BEAT;
/// Joining holds about this many bytes for each pip, beside its row.
const WORKING_BYTES: usize = 1024;

/// The track with each run of joined clips solved into clips that only need to be looked up.
pub(crate) fn solve(track: Track, body: &BodySolver, stage: Option<Stage>, song: &Song) -> Result<Track> {
    let (clips, launchable) = track.into_clips();
    let [first, last] = [song.start, song.last_frame()].map(|it| song.grid.pip_at(it).0);
    let song_pips = first.saturating_sub(MARGIN)..last.saturating_add(MARGIN);
    let (mut solved, mut done) = (Vec::new(), 0);
    for run in clips.chunk_by(|_, next| next.join > 0 && song_pips.contains(&next.at.0)) {
        done += run.len();
        // The last clip plays on under the next one's fade.
        let next = clips.get(done).map_or(i32::MAX, |it| it.span.start.0.saturating_add_unsigned(it.fade));
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let pips = first.span.start.0.max(song_pips.start)..last.span.end.0.min(next).min(song_pips.end);
        if last.join == 0 || pips.is_empty() {
            solved.extend_from_slice(run);
        } else {
            solved.extend(solve_run(run, pips, body, stage, song)?);
        }
    }
    Ok(Track::new(solved, launchable))
}

fn solve_run(
    run: &[Clip],
    pips: Range<i32>,
    body: &BodySolver,
    stage: Option<Stage>,
    song: &Song,
) -> Result<Vec<Clip>> {
    require_playable_size(pips.len(), body.width())?;
    require_room((pips.len() * (2 * body.width() * size_of::<f32>() + WORKING_BYTES)) as u64)?;
    let starts =
        Vec::from_iter([pips.start].into_iter().chain(run[1..].iter().map(|it| it.at.0)).chain([pips.end]));
    let pieces_of = Vec::from_iter(
        run.iter().zip(starts.windows(2)).map(|(clip, ends)| pieces(clip, ends[0]..ends[1], body.width())),
    );
    let times = Vec::from_iter(pips.map(|pip| song.grid.tempo.seconds_at(Pip(pip).beat()).0));
    let mut tables = join(body, &pieces_of.concat(), &times, stage).into_iter();
    let solved = |((clip, pieces), start): ((&Clip, &Vec<Piece>), &i32)| {
        let values = tables.by_ref().take(pieces.len()).reduce(|mut all, more| {
            all.extend(more);
            all
        })?;
        let poses = PoseTable::from_values(Pip(start.saturating_sub(clip.at.0)), body.width(), values).into();
        Some(Clip { poses, looped: false, join: 0, ..clip.clone() })
    };
    Ok(run.iter().zip(&pieces_of).zip(&starts).filter_map(solved).collect())
}

/// One for each time that the clip plays in these pips.
fn pieces(clip: &Clip, pips: Range<i32>, width: usize) -> Vec<Piece<'_>> {
    let (pips, values) = (i64::from(pips.start)..i64::from(pips.end), clip.poses.values());
    let (rows, end) = ((values.len() / width) as i64, i64::from(clip.span.end.0));
    let first = i64::from(clip.at.0) + i64::from(clip.poses.pips().start.0);
    let lap_at = |pip: i64| if clip.looped { (pip.min(end - 1) - first).div_euclid(rows) } else { 0 };
    let (first_lap, last_lap) = (lap_at(pips.start), lap_at(pips.end - 1));
    let piece = |lap: i64| {
        let first = first + lap * rows;
        let span = if lap == first_lap { pips.start } else { first }..if lap == last_lap {
            pips.end
        } else {
            first + rows
        };
        // A clip that ends before the next starts is held at its last pose.
        let kept = if end < span.end { (end - first).clamp(1, rows) } else { rows };
        Piece { rows: &values[..kept as usize * width], first, span, join: clip.join }
    };
    (first_lap..=last_lap).map(piece).filter(|it| !it.span.is_empty()).collect()
}
