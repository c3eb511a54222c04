//! What will play but may not look right: beats that no clip covers, and jumps where clips meet.

use player_animation::Clip;
use player_documents::number;
use player_motion::{Beat, PIPS_PER_BEAT, Pip};
use player_transport::{Frame, Song};

use crate::bus_review::review_buses;
use crate::seams::Seams;
use crate::{Findings, PreparedSong, SongLoader, SongPlan};

/// In seconds.
const LONG_SILENCE: f64 = 20.0;

/// For a song of one motion that is played from `start`: a warning if its beat map or the motion falls short.
pub fn uncovered(PreparedSong { song, arrangement }: &PreparedSong, start: Frame) -> Vec<String> {
    let (tempo, [start, end]) =
        (&song.grid.tempo, [start, song.end].map(|frame| song.grid.seconds_at(frame)));
    let whole = if song.end == Frame::NEVER {
        "an endless loop".into()
    } else {
        format!("a song that ends at {end}")
    };
    let warning = |what: &str, first: Beat, last: Beat, way_out: &str| {
        // Nearly every song has a short silence before its first beat and after its last.
        let falls_short = first.0 > tempo.beat_at(start).0 + 1.0 || last.0 < tempo.beat_at(end).0 - 1.0;
        let (from, to) = (tempo.seconds_at(first), tempo.seconds_at(last));
        falls_short.then(|| {
            format!(
                "{what} covers only {from} to {to} of {whole}; outside that the pose holds still{way_out}"
            )
        })
    };
    let map = tempo.bounds().and_then(|beats| warning("the beat map", *beats.start(), *beats.end(), ""));
    let once = arrangement.tracks[0].clips().iter().filter(|clip| !clip.looped).map(|clip| &clip.span);
    let motion = once.filter_map(|pips| {
        warning("the motion", pips.start.beat(), pips.end.beat(), " (--loop repeats the motion)")
    });
    map.into_iter().chain(motion).collect()
}

/// Adds warnings about a song of a show file.
pub fn review(
    loader: &SongLoader,
    PreparedSong { song, arrangement }: &PreparedSong,
    findings: &mut Findings,
) {
    let (plan, grid) = (&loader.plan.songs[song.number], &song.grid);
    let pips = grid.pip_at(song.start)..Pip(grid.pip_at(song.last_frame()).0.saturating_add(1));
    let end = beat(pips.end);
    review_buses(&loader.plan, song, findings);
    review_lengths(plan, song, findings);
    for section in plan.sections.iter().filter(|section| grid.frame_of(section.value.beat) >= song.end) {
        let name = &section.value.name;
        findings.warn(section.line, format!("the section {name} starts after the song's end, at beat {end}"));
    }
    let last_beat = grid.tempo.beat_at(grid.seconds_at(song.end));
    if let Some(beats) = grid.tempo.bounds().filter(|beats| last_beat.0 > beats.end().0 + 1.0) {
        let last = grid.tempo.seconds_at(*beats.end());
        let warning =
            format!("the beat map ends at {last}, before the song does; every rig holds still from there");
        findings.warn(plan.tempo.line, warning);
    }
    for (index, track) in arrangement.tracks.iter().enumerate() {
        let Some(rig) = loader.rig(index) else { continue };
        let (name, seams) = (&rig.name, Seams { mixer: &rig.mixer, profile: &rig.profile });
        let gap = |before: Option<&Clip>, covered_to, to| {
            let from = beat(if before.is_some() { covered_to } else { pips.start.max(Pip(0)) });
            format!("no clip covers beats {from} to {} of {name}, so it holds still", beat(to))
        };
        // Nearly every song has a short silence before its first beat and after its last.
        let mut covered_to = Pip(pips.start.0.saturating_add(PIPS_PER_BEAT)).max(Pip(0));
        let mut before: Option<&Clip> = None;
        for (position, clip) in track.clips().iter().enumerate() {
            let (line, start) = (line_of(plan, index, clip), clip.span.start);
            if start >= pips.end {
                findings.warn(line, format!("this clip starts after the song's end, at beat {end}"));
                continue;
            }
            if start > covered_to {
                findings.warn(line, gap(before, covered_to, start));
            }
            if let Some(jump) =
                before.filter(|_| clip.fade == 0 && clip.join == 0).and_then(|it| seams.jump(it, clip, start))
            {
                let start = beat(start);
                findings.warn(line, format!("{jump} where this clip starts, at beat {start}; add fade = 1"));
            }
            let next = track.clips().get(position + 1);
            covered_to = next.map_or(clip.span.end, |next| clip.span.end.min(next.span.start));
            let wrap = Pip(clip.at.0.saturating_add(clip.poses.pips().end.0));
            let repeats = clip.looped && clip.join == 0 && wrap < covered_to.min(pips.end);
            if let Some(jump) = seams.jump(clip, clip, wrap).filter(|_| repeats) {
                findings
                    .warn(line, format!("{jump} each time this clip repeats; `player loop` closes the seam"));
            }
            before = Some(clip);
        }
        if pips.end.0.saturating_sub(covered_to.0) > PIPS_PER_BEAT {
            let line = before.map_or(plan.line, |clip| line_of(plan, index, clip));
            findings.warn(line, gap(before, covered_to, pips.end));
        }
    }
}

/// A slip of one digit in a song's `end` or in a vamp would show only on stage.
fn review_lengths(plan: &SongPlan, song: &Song, findings: &mut Findings) {
    let (grid, sound_ends) = (&song.grid, song.stems.iter().map(|it| it.sound.length).max());
    if let Some((end, sound_ends)) = plan.mix.end.as_ref().zip(sound_ends.map(|it| grid.seconds_at(it)))
        && grid.seconds_at(song.end).0 > sound_ends.0 + LONG_SILENCE
    {
        findings.warn(
            end.line,
            format!("the song ends at {}, and its sound at {sound_ends}", grid.seconds_at(song.end)),
        );
    }
    let last = grid.tempo.beat_at(grid.seconds_at(song.end)).0;
    for vamp in plan.vamps.iter().filter(|it| it.value.beats.end.0 > last + 0.01) {
        findings
            .warn(vamp.line, format!("this vamp is cut short by the song's end, at beat {}", number(last)));
    }
}

fn line_of(plan: &SongPlan, rig: usize, clip: &Clip) -> usize {
    plan.clips.iter().find(|it| it.rig == rig && it.at == Some(clip.at)).map_or(plan.line, |it| it.line)
}

fn beat(pip: Pip) -> String {
    number(pip.beat().0)
}
