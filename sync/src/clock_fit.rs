//! A straight line through the ticks of another clock.

use std::collections::VecDeque;

use player_motion::Seconds;

/// Where another machine is at each time. Its position is seconds of timecode, or beats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourceLine {
    /// A time on our own clock.
    pub at: Seconds,
    /// Where it is then.
    pub position: f64,
    /// How far it goes in a second.
    pub speed: f64,
}

impl SourceLine {
    /// Where it is at any time, before `at` or after.
    pub fn position_at(&self, time: Seconds) -> f64 {
        self.position + self.speed * (time.0 - self.at.0)
    }
}

/// How well another machine's clock is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// Nothing usable has come yet.
    Waiting,
    /// It is arriving.
    Locked,
    /// It has ceased, and is taken to run on.
    Freewheeling,
    /// It has said that it stands still, or has ceased for too long.
    Stopped,
}

/// No ticks are believed to be steadier than this, in seconds.
const LEAST_JITTER: f64 = 20e-6;
/// A longer fit is used if it agrees with each shorter one within so many of that one's standard errors.
const AGREEMENT: f64 = 4.0;

/// Fits as many of the last ticks as lie on one line. So it averages jitter away, and still follows a change of speed.
pub(crate) struct ClockFit {
    /// Each one's time and position, the newest first.
    ticks: VecDeque<(f64, f64)>,
    shortest: usize,
    longest: usize,
}

impl ClockFit {
    pub(crate) fn new(shortest: usize, longest: usize) -> Self {
        Self { ticks: VecDeque::new(), shortest, longest }
    }

    /// The position must be greater than the last.
    pub(crate) fn add(&mut self, time: Seconds, position: f64) {
        self.ticks.push_front((time.0, position));
        self.ticks.truncate(self.longest);
    }

    pub(crate) fn clear(&mut self) {
        self.ticks.clear();
    }

    pub(crate) fn len(&self) -> usize {
        self.ticks.len()
    }

    pub(crate) fn last(&self) -> Option<(Seconds, f64)> {
        self.ticks.front().map(|&(time, position)| (Seconds(time), position))
    }

    /// Through the newest tick's position. It needs two ticks.
    pub(crate) fn line(&self) -> Option<SourceLine> {
        let (jitter, mut fits) = (self.jitter(), Vec::<(SourceLine, f64)>::new());
        let doubled = |&count: &usize| (count < self.len()).then(|| self.len().min(2 * count));
        for count in std::iter::successors(Some(self.shortest.min(self.len())), doubled) {
            let Some(line) = self.fit(count) else { continue };
            if fits.iter().any(|(shorter, error)| (shorter.at.0 - line.at.0).abs() > AGREEMENT * error) {
                break;
            }
            fits.push((line, 2.0 * jitter / (count as f64).sqrt()));
        }
        fits.pop().map(|(line, _)| line)
    }

    /// The times are what is uncertain, so they are fitted to the positions.
    fn fit(&self, count: usize) -> Option<SourceLine> {
        let &(last_time, position) = self.ticks.front()?;
        let ticks = || self.ticks.iter().take(count).map(|it| (it.0 - last_time, it.1 - position));
        let (mean_time, mean) =
            ticks().fold((0.0, 0.0), |sum, it| (sum.0 + it.0 / count as f64, sum.1 + it.1 / count as f64));
        let spread: f64 = ticks().map(|it| (it.1 - mean).powi(2)).sum();
        let period = ticks().map(|it| (it.0 - mean_time) * (it.1 - mean)).sum::<f64>() / spread;
        (period > 0.0).then(|| SourceLine {
            at: Seconds(last_time + mean_time - period * mean),
            position,
            speed: period.recip(),
        })
    }

    /// From how far each tick is from between its neighbours, which a change of speed hardly shows in.
    fn jitter(&self) -> f64 {
        let off_line = |index: usize| {
            let [after, this, before] = [index - 1, index, index + 1].map(|it| self.ticks[it]);
            (this.0 - before.0 - (after.0 - before.0) * (this.1 - before.1) / (after.1 - before.1)).abs()
        };
        let mut errors = Vec::from_iter((1..self.len().saturating_sub(1)).map(off_line));
        errors.sort_by(f64::total_cmp);
        // For normal errors the upper quartile is 1.41 times their deviation.
        errors.get(errors.len() * 3 / 4).map_or(0.0, |it| it / 1.41).max(LEAST_JITTER)
    }
}
