//! Gives a song its start and end, its click and count-in, and its vamps, once its beats are known.

use player_documents::number;
use player_motion::{Beat, Seconds};
use player_transport::{Click, Frame, SHORTEST_LOOP, Song, Vamp};

use crate::sounds::linear_gain;
use crate::{At, Findings, SongPlan, SongPoint};

/// `None` if there is a fault.
pub(crate) fn shape(mut song: Song, plan: &SongPlan, findings: &mut Findings) -> Option<Song> {
    let (grid, mix, mut is_valid) = (&song.grid, &plan.mix, true);
    let mut fault = |line: usize, cause: String| {
        is_valid = false;
        findings.fault(line, cause);
    };
    let frame_of = |At { line, value }: &At<SongPoint>| match *value {
        SongPoint::Beat(beat) => (*line, grid.frame_of(beat)),
        SongPoint::Time(time) => (*line, grid.rate.frame_at(time)),
    };
    let time = |frame| grid.seconds_at(frame);
    let beat = |frame| number(grid.tempo.beat_at(time(frame)).0);
    let (start, end) = (mix.start.as_ref().map(frame_of), mix.end.as_ref().map(frame_of));
    if let Some((_, start)) = start {
        (song.start, song.sound_from) = (start, start);
    }
    song.end = end.map_or(song.end, |(_, end)| end);
    if let Some((line, _)) = start.or(end).filter(|_| song.start >= song.end) {
        fault(line, format!("the song starts at {} and ends at {}", time(song.start), time(song.end)));
    } else if let Some((line, _)) =
        end.or(start).filter(|_| time(Frame(song.end.0 - song.start.0)) > Seconds(86_400.0))
    {
        fault(line, "a song may last 24 hours".into());
    }
    for At { line, value: vamp } in &plan.vamps {
        let frames = grid.frame_of(vamp.beats.start)..grid.frame_of(vamp.beats.end).min(song.end);
        if frames.start >= song.end || frames.end <= song.start {
            let [first, last] = [song.start, song.end].map(beat);
            fault(*line, format!("this vamp is outside the song, which has beats {first} to {last}"));
        } else if time(Frame(frames.end.0 - frames.start.0)) < SHORTEST_LOOP {
            fault(*line, "a vamp must last 10 ms or more".into());
        }
        song.vamps.push(Vamp { frames, leaves_at_bar: vamp.leaves_at_bar });
    }
    let (gain, usual) = (linear_gain(mix.click_db), Click::default());
    let mut click =
        Click { gain, bus: mix.click_bus.clone().unwrap_or(usual.bus), goes_on: plan.click, ..usual };
    if mix.count_in > 0 {
        // A recording that starts a moment after its first downbeat still starts with that bar.
        let just_before = grid.frame_of(Beat(grid.tempo.beat_at(time(song.start)).0 - 0.5));
        let first_bar = grid.bar_at(just_before).number + 1;
        click.counts_until = grid.frame_of(grid.bars.start_of(first_bar));
        song.start = song.start.min(grid.frame_of(grid.bars.start_of(first_bar - i64::from(mix.count_in))));
    }
    song.click = plan.has_click().then_some(click);
    is_valid.then_some(song)
}
