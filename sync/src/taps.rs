//! Follows a tempo that the operator taps.

use player_motion::Seconds;

use crate::SourceLine;
use crate::clock_fit::ClockFit;

/// After a longer pause, a tap starts a new run.
const LONGEST_BEAT: f64 = 2.0;
/// Any sooner is a bouncing button.
const SHORTEST_BEAT: f64 = 0.15;
/// A tap this far off the beat of its run, in beats, means another tempo.
const CHANGE: f64 = 0.3;

/// The first tap of a run starts a bar. The line runs on when the tapping stops.
pub struct Taps {
    fit: ClockFit,
    /// From the second tap on.
    pub line: Option<SourceLine>,
}

impl Default for Taps {
    fn default() -> Self {
        Self { fit: ClockFit::new(8, 8), line: None }
    }
}

impl Taps {
    /// Takes the time of one tap.
    pub fn tap(&mut self, at: Seconds) {
        let last = self.fit.last().filter(|(time, _)| at.0 - time.0 <= LONGEST_BEAT);
        if last.is_some_and(|(time, _)| at.0 - time.0 < SHORTEST_BEAT) {
            return;
        }
        let beat = last.map_or(0.0, |(_, beat)| beat + 1.0);
        if last.is_none() || self.fit.line().is_some_and(|line| (line.position_at(at) - beat).abs() > CHANGE)
        {
            self.fit.clear();
            last.into_iter().for_each(|(time, beat)| self.fit.add(time, beat));
        }
        self.fit.add(at, beat);
        // One tap alone moves the bar line, and keeps the tempo.
        self.line = self.fit.line().or(self.line.map(|line| SourceLine { at, position: beat, ..line }));
    }
}
