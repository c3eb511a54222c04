//! Linear timecode as a wave: 80 bits a frame, with an edge before each bit and another in the middle of a 1.

use player_motion::Seconds;

use crate::{FrameRate, Timecode};

pub(crate) const BITS: usize = 80;
/// The last 16 bits of every frame.
pub(crate) const SYNC_WORD: u128 = 0xBFFC;
pub(crate) const DROP_FRAME_BIT: u32 = 10;
/// For the frames, seconds, minutes and hours: the first bit of the units, and how many bits the tens have.
pub(crate) const FIELDS: [(u32, u32); 4] = [(0, 2), (16, 3), (32, 3), (48, 2)];
/// From one level to the other. The standard wants the middle 80% of that to take 40 microseconds.
const EDGE: Seconds = Seconds(50e-6);

/// More than one sample at any rate.
const LONGEST_STEP: f64 = 0.000_2;

/// Its wave depends on nothing but the time, except that after a jump it is silent until a frame starts. A reader
/// would join the two parts into a frame with a wrong label. Real-time safe.
pub struct LtcEncoder {
    /// The frame whose levels these are.
    frame: Option<(i64, FrameRate)>,
    /// For each half of a bit, with the last of the frame before and the first of the next.
    levels: [f32; 2 * BITS + 2],
    last_time: f64,
    /// The frame into which it last jumped.
    broken_frame: Option<i64>,
}

impl Default for LtcEncoder {
    fn default() -> Self {
        Self { frame: None, levels: [0.0; _], last_time: f64::NAN, broken_frame: None }
    }
}

impl LtcEncoder {
    /// The wave at a time from midnight, from -1 to 1.
    pub fn sample(&mut self, time: Seconds, rate: FrameRate) -> f32 {
        let frames = time.0 * rate.per_second();
        let (count, halves) = (frames.floor() as i64, (frames - frames.floor()) * (2 * BITS) as f64);
        if !(0.0..LONGEST_STEP).contains(&(time.0 - std::mem::replace(&mut self.last_time, time.0))) {
            self.broken_frame = (halves > 0.25).then_some(count);
        }
        self.broken_frame.take_if(|broken| *broken != count);
        if self.broken_frame.is_some() && halves < (2 * BITS - 1) as f64 {
            return 0.0;
        }
        if self.frame.replace((count, rate)) != Some((count, rate)) {
            self.lay_out(bits(Timecode::of_count(count, rate), rate));
        }
        let boundary = halves.round() as usize;
        let past = (halves - boundary as f64) / ((2 * BITS) as f64 * rate.per_second());
        let share = (past / EDGE.0 + 0.5).clamp(0.0, 1.0) as f32;
        self.levels[boundary] + share * (self.levels[boundary + 1] - self.levels[boundary])
    }

    fn lay_out(&mut self, bits: u128) {
        self.levels[0] = -1.0;
        for half in 0..=2 * BITS {
            let has_edge = half % 2 == 0 || bits >> (half / 2) & 1 == 1;
            self.levels[half + 1] = if has_edge { -self.levels[half] } else { self.levels[half] };
        }
    }
}

/// Bit 0 is sent first.
fn bits(Timecode { hours, minutes, seconds, frames }: Timecode, rate: FrameRate) -> u128 {
    let field = |(value, (first, _)): (u8, (u32, u32))| {
        u128::from(value % 10) << first | u128::from(value / 10) << (first + 8)
    };
    let bits = [frames, seconds, minutes, hours].into_iter().zip(FIELDS).map(field).sum::<u128>()
        | u128::from(rate == FrameRate::Drop2997) << DROP_FRAME_BIT
        | SYNC_WORD << 64;
    // With an even number of edges, every frame starts on the same level.
    bits | u128::from(bits.count_ones() % 2) << if rate == FrameRate::Ebu { 59 } else { 27 }
}
