//! Choosing a dance's tempo, and saying how far to trust it.

use std::ops::RangeInclusive;

use player_documents::{Result, require};
use player_motion::statistics::{between, blurred, runs};
use player_motion::{Beat, Seconds};
use player_skeleton::ramp;

use super::paths::{Movement, PATH_RATE};
use super::phase::{drifting, steady};
use super::rhythm::{Rhythm, evened};
use crate::sound::HEARD_TEMPI;
use crate::{FoundTempo, Hearing, SongBeats, TempoOptions, Watching};

/// The tempi that are looked for without a hint, in beats a minute.
const DANCED_TEMPI: RangeInclusive<f64> = 60.0..=192.0;
/// A tempo counts for less, the further it is from this.
const USUAL_TEMPO: f64 = 110.0;
/// A weaker pulse than this is no pulse.
const LEAST_STRENGTH: f64 = 1.0;
/// A drifting grid must make the pulse this many times as strong as a steady one does.
const DRIFT_GAIN: f64 = 1.5;
const SHORTEST_SECONDS: f64 = 3.0;

/// The tempo that a file's name states, as in `salsa_96bpm` or `BPM 120 take 2`.
pub fn tempo_in_name(name: &str) -> Option<f64> {
    let name = name.to_lowercase();
    let (before, after) = name.split_once("bpm")?;
    let (is_gap, is_digit) =
        (|it| matches!(it, ' ' | '_' | '-' | '='), |it: char| it.is_ascii_digit() || it == '.');
    let ahead = before.trim_end_matches(is_gap).rsplit(|it| !is_digit(it)).next();
    let behind = after.trim_start_matches(is_gap).split(|it| !is_digit(it)).next();
    let numbers =
        if after.starts_with(|it: char| it.is_ascii_digit()) { [behind, ahead] } else { [ahead, behind] };
    numbers
        .into_iter()
        .flatten()
        .filter_map(|it| it.trim_matches('.').parse().ok())
        .find(|it| HEARD_TEMPI.contains(it))
}

/// The strongest of the tempi that were tried, and the strength of its rivals as shares of its own.
struct StrongestTempo {
    bpm: f64,
    strength: f64,
    unrelated: f64,
    half: f64,
    double: f64,
}

impl StrongestTempo {
    fn of(rhythm: &Rhythm, hint: Option<f64>) -> Self {
        let (strength, tempi) = (rhythm.strengths(), hint.map_or(DANCED_TEMPI, |it| it / 1.15..=it * 1.15));
        let score =
            |bpm: f64| strength(bpm) * (-0.5 * (bpm / hint.unwrap_or(USUAL_TEMPO)).log2().powi(2)).exp();
        let tried = (0..).map(|it| tempi.start() * 1.001f64.powi(it)).take_while(|it| tempi.contains(it));
        let best = |is_tried: &dyn Fn(f64) -> bool| {
            let scored = tried.clone().filter(|&it| is_tried(it)).map(|it| (it, score(it)));
            scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
        };
        let (bpm, top) = best(&|_| true);
        let is_near = |tempo: f64, rate: f64| (tempo / bpm / rate).ln().abs() < 0.04;
        let share = |is_rival: &dyn Fn(f64) -> bool| best(is_rival).1 / top.max(1e-9);
        Self {
            bpm,
            strength: strength(bpm),
            unrelated: share(&|it| ![0.5, 1.0, 2.0].iter().any(|&rate| is_near(it, rate))),
            half: share(&|it| is_near(it, 0.5)),
            double: share(&|it| is_near(it, 2.0)),
        }
    }

    /// How far it can be trusted, give or take a factor of two.
    fn clarity(&self) -> f64 {
        ramp(self.unrelated, 1.1, 0.54).min(ramp(self.strength, 0.0, 3.0))
    }

    fn confidence(&self) -> f64 {
        self.clarity().min(ramp(self.half.max(self.double), 1.3, 0.53))
    }
}

impl Movement {
    /// How much the body is at rest in each frame, beside the frames around it. A clear rest has about 1.5.
    pub fn rests(&self) -> Vec<f64> {
        evened(&blurred(&self.speeds(), 3.5)).into_iter().map(|it| -it).collect()
    }

    /// The beats, at the take's own times. With a `stated` tempo, only their place is looked for.
    pub fn find_beats(&self, stated: Option<f64>, options: &TempoOptions) -> Result<FoundTempo> {
        // A jolt spoils a phrase, and not the pulse.
        let (_, is_moving) = self.valid_and_moving();
        let moving = runs(is_moving.len(), |it| is_moving[it]);
        let way_out = "if it has a tempo, put that in its name, as in `take_120bpm`";
        let seconds = moving.iter().map(|it| it.len()).sum::<usize>() as f64 / PATH_RATE;
        require!(seconds > 0.0, "no beat here, as nothing in it dances");
        require!(
            stated.is_some() || seconds >= SHORTEST_SECONDS,
            "no beat here, as it dances for only {seconds:.1} s; {way_out}"
        );
        let frames = Vec::from_iter((moving[0].start..moving[moving.len() - 1].end).map(|it| it as f64));
        let rhythm = Rhythm::of(self).only(|it| is_moving[it]).at_frames(&frames);
        let (rests, mut found) = (rhythm.rests(), StrongestTempo::of(&rhythm, options.tempo_hint));
        let period = 60.0 * PATH_RATE / stated.unwrap_or(found.bpm);
        let mut beats = steady(&rests, period, if stated.is_some() { 0.0 } else { 0.006 });
        let mut is_steady = true;
        if stated.is_none() {
            let drift = drifting(&rests, period);
            let evenly =
                (0..(drift.len() as f64 * period) as usize).map(|it| between(&drift, it as f64 / period));
            let evened = StrongestTempo::of(&rhythm.at_frames(&Vec::from_iter(evenly)), options.tempo_hint);
            if evened.strength > DRIFT_GAIN * found.strength.max(2.0 * LEAST_STRENGTH) {
                (beats, is_steady, found) = (drift, false, evened);
            }
            require!(
                found.strength >= LEAST_STRENGTH || options.tempo_hint.is_some(),
                "no beat here, as its movement keeps no pulse; {way_out}"
            );
        }
        require!(beats.len() >= 2, "no beat here, as it dances for under two beats");
        let time = |frame: f64| Seconds(self.start.0 + frame / PATH_RATE);
        let corners = (0..beats.len()).filter(|&it| !is_steady || it == 0 || it + 1 == beats.len());
        let anchors = corners.map(|it| (Beat(it as f64), time(frames[0] + beats[it])));
        let beats =
            SongBeats::from_anchors(anchors, &[], Vec::new(), options.origin, "found in its movement")?;
        let rival = [(0.5, found.half), (2.0, found.double)].into_iter().find(|(_, share)| *share > 0.75);
        let watching = Watching {
            confidence: stated.is_none().then(|| found.confidence()),
            is_clear: stated.is_some() || found.clarity() >= Hearing::UNSURE,
            rival_rate: rival.filter(|_| stated.is_none()).map(|(rate, _)| rate),
            dancing: self
                .dancing()
                .iter()
                .map(|it| time(it.start as f64)..time((it.end - 1) as f64))
                .collect(),
        };
        let tempo = FoundTempo::new(beats, "take", "the first beat of its movement", Vec::new());
        FoundTempo { watching: Some(watching), ..tempo }.corrected(&options.corrections)
    }
}
