//! Where the songs lie in the timecode.

use std::ops::Range;

use player_motion::Seconds;
use player_sync::Timecode;
use player_transport::{Bus, Fader, Song, SongTimecode};

use crate::sounds::linear_gain;
use crate::{At, Findings, Plan, SongPlan};

const DAY: Seconds = Seconds(86_400.0);

pub(crate) fn of(plan: &Plan, song: &SongPlan) -> Option<SongTimecode> {
    let has_its_own = song.stems().any(|stem| stem.bus.is_some_and(|bus| bus.fader == Fader::Fixed));
    let level = |(bus, decibels): (Bus, f64)| (bus, linear_gain(decibels));
    let ltc = plan.timecode.ltc.clone().filter(|_| !has_its_own).map(level);
    Some(SongTimecode { start: song.timecode.as_ref()?.value, rate: plan.timecode.rate, ltc })
}

/// The timecode that each song takes up, which is known once it has loaded.
#[derive(Default)]
pub struct TimecodeSpans(Vec<(Range<f64>, usize, String)>);

impl TimecodeSpans {
    /// Adds a song, with a fault if it overlaps one of the earlier. Gives its first and last frames.
    pub fn add(&mut self, plan: &Plan, song: &Song, findings: &mut Findings) -> Option<[Timecode; 2]> {
        let written = &plan.songs[song.number];
        let is_sent =
            plan.timecode.ltc.is_some() || plan.sync.midi_outputs.iter().any(|it| it.value.sends_mtc);
        let Some((SongTimecode { start, rate, .. }, At { line, .. })) =
            song.timecode.as_ref().zip(written.timecode.as_ref())
        else {
            let has_its_own = song.stems.iter().any(|stem| stem.bus.fader == Fader::Fixed);
            if is_sent && !has_its_own && plan.sync.follow.is_none() {
                findings.warn(
                    written.line,
                    format_args!("{} has no timecode, so none is sent while it plays", song.name),
                );
            }
            return None;
        };
        (is_sent || *line != written.line).then_some(())?;
        let [from, to] = [song.start, song.end].map(|it| start.start(*rate).0 + song.grid.seconds_at(it).0);
        let label = |time: f64| Timecode::at(Seconds(time), *rate);
        if from < 0.0 || to > DAY.0 {
            findings.warn(
                *line,
                format_args!("{} runs across 00:00:00:00, where many readers lose their place", song.name),
            );
        }
        let overlaps = |it: &&(Range<f64>, _, _)| it.0.start.max(from) + 1e-4 < it.0.end.min(to);
        if let Some((span, other_line, other)) = self.0.iter().find(overlaps) {
            let [own, theirs] =
                [&(from..to), span].map(|it| format!("{} to {}", label(it.start), label(it.end)));
            findings.fault(
                *line,
                format_args!(
                    "timecode: {} ({own}) overlaps {other} of line {other_line} ({theirs})",
                    song.name
                ),
            );
        }
        self.0.push((from..to, *line, song.name.clone()));
        Some([label(from), label(to)])
    }
}
