//! Reads linear timecode from samples, at any of its rates and of either polarity.

use std::f32::consts::TAU;

use player_motion::Seconds;

use crate::ltc_encoder::{BITS, DROP_FRAME_BIT, FIELDS, SYNC_WORD};
use crate::{FrameRate, Timecode, TimecodeReading};

/// Between half a bit and a whole one, at every rate and up to a fifth off speed.
const LONGEST_HALF_BIT: f64 = 340e-6;
const LONGEST_BIT: f64 = 700e-6;
/// Noise is averaged over so long.
const SMOOTHING: f64 = 100e-6;
const HUM_HZ: f32 = 20.0;
/// -60 dBFS.
const QUIETEST: f32 = 0.001;

/// Its times are seconds from its first sample.
pub struct LtcDecoder {
    samples_a_second: f64,
    count: u64,
    recent: Vec<f32>,
    /// The wave's own middle, and its usual distance from that.
    offset: f32,
    swing: f32,
    last: f32,
    is_high: bool,
    /// When the wave last crossed its middle. That is an edge once it has gone on far enough.
    crossed_at: f64,
    edge_at: f64,
    is_in_a_one: bool,
    /// The newest is the highest.
    bits: u128,
    /// When each of the last bits ended.
    ends: [f64; BITS],
    unbroken_bits: usize,
}

impl LtcDecoder {
    /// For samples of this rate.
    pub fn new(samples_a_second: u32) -> Self {
        let samples_a_second = f64::from(samples_a_second);
        Self {
            samples_a_second,
            count: 0,
            recent: vec![0.0; (SMOOTHING * samples_a_second).round().max(1.0) as usize],
            offset: 0.0,
            swing: 0.0,
            last: 0.0,
            is_high: false,
            crossed_at: 0.0,
            edge_at: 0.0,
            is_in_a_one: false,
            bits: 0,
            ends: [0.0; BITS],
            unbroken_bits: 0,
        }
    }

    /// Gives a reading when a frame has ended.
    pub fn push(&mut self, sample: f32) -> Option<TimecodeReading> {
        let (width, follows) = (self.recent.len(), TAU * HUM_HZ / self.samples_a_second as f32);
        // A float input can carry any number, and a huge one would leave the averages deaf for good.
        let sample = if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
        self.recent[(self.count % width as u64) as usize] = sample;
        let value = self.recent.iter().sum::<f32>() / width as f32 - self.offset;
        self.offset += follows * value;
        self.swing += 4.0 * follows * (value.abs() - self.swing);
        if (value > 0.0) != (self.last > 0.0) {
            let ago = f64::from(value / (value - self.last)) + (width - 1) as f64 / 2.0;
            self.crossed_at = (self.count as f64 - ago) / self.samples_a_second;
        }
        (self.last, self.count) = (value, self.count + 1);
        let is_edge = if self.is_high { -value } else { value } > (0.4 * self.swing).max(QUIETEST);
        is_edge.then(|| self.edge())?
    }

    fn edge(&mut self) -> Option<TimecodeReading> {
        let length = self.crossed_at - std::mem::replace(&mut self.edge_at, self.crossed_at);
        let is_half = length < LONGEST_HALF_BIT;
        self.is_high = !self.is_high;
        if length > LONGEST_BIT || (self.is_in_a_one && !is_half) {
            self.unbroken_bits = 0;
        }
        self.is_in_a_one = is_half && !self.is_in_a_one;
        (!self.is_in_a_one).then_some(())?;
        self.bits = self.bits >> 1 | u128::from(is_half) << (BITS - 1);
        self.ends[self.unbroken_bits % BITS] = self.edge_at;
        self.unbroken_bits += 1;
        // The first bit after a break may have been heard only in part, so it is never one of a frame's.
        (self.bits >> 64 == SYNC_WORD && self.unbroken_bits > BITS).then(|| self.reading())?
    }

    fn reading(&self) -> Option<TimecodeReading> {
        let field = |(first, tens): (u32, u32)| {
            let [units, tens] = [self.bits >> first & 0xf, self.bits >> (first + 8) & ((1 << tens) - 1)];
            if units < 10 { (10 * tens + units) as u8 } else { u8::MAX }
        };
        let [frames, seconds, minutes, hours] = FIELDS.map(field);
        let per_second =
            (BITS - 1) as f64 / BITS as f64 / (self.edge_at - self.ends[self.unbroken_bits % BITS]);
        let rate = match per_second {
            _ if self.bits >> DROP_FRAME_BIT & 1 == 1 => FrameRate::Drop2997,
            ..24.5 => FrameRate::Film,
            ..27.5 => FrameRate::Ebu,
            _ => FrameRate::Smpte,
        };
        let label = Some(Timecode { hours, minutes, seconds, frames }).filter(|it| it.exists_at(rate))?;
        // The mean of all its edges is far steadier than any one of them.
        let position =
            Seconds(label.start(rate).0 + (BITS + 1) as f64 / (2 * BITS) as f64 / rate.per_second());
        Some(TimecodeReading { at: Seconds(self.ends.iter().sum::<f64>() / BITS as f64), position, rate })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LtcEncoder;

    #[test]
    fn every_frame_is_read_within_ten_microseconds_off_speed_inverted_and_in_noise() {
        let mut random = fastrand::Rng::with_seed(1);
        for (rate, _) in FrameRate::ALL {
            for samples_a_second in [44_100, 48_000, 96_000] {
                let (start, speed, gain) = (
                    86_000.0 * random.f64(),
                    0.995 + 0.01 * random.f64(),
                    0.5 - f32::from(random.bool()) * 0.52,
                );
                let (mut encoder, mut decoder) = (LtcEncoder::default(), LtcDecoder::new(samples_a_second));
                let hear = |index: u32| {
                    let time = Seconds(start + speed * f64::from(index) / f64::from(samples_a_second));
                    let noise = 0.1 * ((0..12).map(|_| random.f32()).sum::<f32>() - 6.0);
                    decoder.push(gain * (encoder.sample(time, rate) + noise))
                };
                let readings = Vec::from_iter((0..2 * samples_a_second).filter_map(hear));
                assert!(
                    readings.len() as f64 >= 2.0 * speed * rate.per_second() - 2.5,
                    "{rate:?}: {}",
                    readings.len()
                );
                assert!(
                    readings
                        .iter()
                        .all(|it| it.rate == rate && (start + speed * it.at.0 - it.position.0).abs() < 1e-5)
                );
            }
        }
    }

    #[test]
    fn a_frame_whose_first_bit_is_cut_short_is_not_misread() {
        let mut encoder = LtcEncoder::default();
        let time = |index: usize| 1.0 + index as f64 / 48_000.0;
        let wave = Vec::from_iter((0..4 * 1920).map(|it| encoder.sample(Seconds(time(it)), FrameRate::Ebu)));
        // The first bit of one frame is a 0, and that of the next is a 1.
        for cut in (0..48).chain(1920..1968) {
            for (gain, silence) in [(0.5, 0), (-0.5, 0), (0.5, 99), (-0.5, 99)] {
                let mut decoder = LtcDecoder::new(48_000);
                let mut heard = std::iter::repeat_n(&0.0, silence).chain(&wave[cut..]);
                let reading = heard.find_map(|sample| decoder.push(gain * sample)).unwrap();
                let error = time(cut) + reading.at.0 - silence as f64 / 48_000.0 - reading.position.0;
                assert!(error.abs() < 1e-4, "{error} s at {cut}, {gain}, {silence}");
            }
        }
    }

    #[test]
    fn timecode_is_read_soon_after_samples_of_any_size() {
        for glitch in [1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NAN] {
            let (mut encoder, mut decoder) = (LtcEncoder::default(), LtcDecoder::new(48_000));
            assert!((0..100).all(|_| decoder.push(glitch).is_none()));
            let mut sample =
                |index| encoder.sample(Seconds(f64::from(index) / 48_000.0), FrameRate::Ebu) / 4.0;
            assert!((0..7200).any(|index| decoder.push(sample(index)).is_some()), "{glitch}");
        }
    }

    #[test]
    fn noise_is_no_timecode() {
        let (mut random, mut decoder) = (fastrand::Rng::with_seed(1), LtcDecoder::new(48_000));
        let mut sample = || if random.u32(..1000) == 0 { f32::NAN } else { random.f32() - 0.5 };
        assert!((0..500_000).all(|_| decoder.push(sample()).is_none()));
    }
}
