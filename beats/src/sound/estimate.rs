//! Predicts the next beat from those before it.

/// How freely a piece is played. Each is a standard deviation for one beat, as a share of its length.
#[derive(Clone, Copy)]
pub(super) struct TempoLooseness {
    /// Of the tempo, which carries on to later beats.
    drift: f64,
    /// Of one beat's length.
    give: f64,
}

/// A machine, a band, and a soloist who takes liberties.
pub(super) const LOOSENESSES: [TempoLooseness; 3] = [
    TempoLooseness { drift: 0.0002, give: 0.0005 },
    TempoLooseness { drift: 0.004, give: 0.01 },
    TempoLooseness { drift: 0.025, give: 0.05 },
];

/// A Kalman filter of a beat's time and of the period.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub seconds: f64,
    pub period: f64,
    pub time_variance: f64,
    covariance: f64,
    period_variance: f64,
}

impl Estimate {
    /// From a first beat and a guess of the period, each with its standard deviation.
    pub(super) fn new((seconds, time_error): (f64, f64), (period, period_error): (f64, f64)) -> Self {
        Self {
            seconds,
            period,
            time_variance: time_error.powi(2),
            covariance: 0.0,
            period_variance: period_error.powi(2),
        }
    }

    pub(super) fn next(self, looseness: TempoLooseness) -> Self {
        let period_variance = self.period_variance + (looseness.drift * self.period).powi(2);
        let give = (looseness.give * self.period).powi(2);
        Self {
            seconds: self.seconds + self.period,
            period: self.period,
            time_variance: self.time_variance + 2.0 * self.covariance + period_variance + give,
            covariance: self.covariance + period_variance,
            period_variance,
        }
    }

    /// Having heard the beat `error` seconds late, when that had this `variance`.
    pub(super) fn corrected(self, error: f64, variance: f64) -> Self {
        let (time_gain, period_gain) = (self.time_variance / variance, self.covariance / variance);
        Self {
            seconds: self.seconds + time_gain * error,
            period: self.period + period_gain * error,
            time_variance: self.time_variance * (1.0 - time_gain),
            covariance: self.covariance * (1.0 - time_gain),
            period_variance: self.period_variance - period_gain * self.covariance,
        }
    }
}
