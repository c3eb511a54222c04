//! MIDI timecode. Eight quarter frames spell one label, which is that of the frame in which the first was sent.

use player_motion::Seconds;

use crate::{FrameRate, MidiBytes, Timecode, TimecodeReading};

const PIECES: usize = 8;
/// The pieces of one label all come within this.
const LONGEST_SEQUENCE: f64 = 0.15;

/// The message for a quarter frame that is counted from midnight.
pub fn quarter_frame(count: i64, rate: FrameRate) -> MidiBytes {
    let piece = count.rem_euclid(PIECES as i64);
    let byte = fields(Timecode::of_count((count - piece) / 4, rate), rate)[3 - piece as usize / 2];
    MidiBytes::new(&[0xF1, (piece as u8) << 4 | if piece % 2 == 0 { byte & 0xF } else { byte >> 4 }])
}

/// The message that puts a receiver at a frame at once.
pub fn full_frame(label: Timecode, rate: FrameRate) -> MidiBytes {
    let [hours, minutes, seconds, frames] = fields(label, rate);
    MidiBytes::new(&[0xF0, 0x7F, 0x7F, 0x01, 0x01, hours, minutes, seconds, frames, 0xF7])
}

fn fields(Timecode { hours, minutes, seconds, frames }: Timecode, rate: FrameRate) -> [u8; 4] {
    [(rate as u8) << 5 | hours, minutes, seconds, frames]
}

fn reading(
    [hours, minutes, seconds, frames]: [u8; 4],
    at: Seconds,
    later_by_frames: f64,
) -> Option<TimecodeReading> {
    let (rate, _) = FrameRate::ALL[usize::from(hours >> 5 & 3)];
    let label =
        Some(Timecode { hours: hours & 0x1F, minutes, seconds, frames }).filter(|it| it.exists_at(rate))?;
    Some(TimecodeReading {
        at,
        position: Seconds(label.start(rate).0 + later_by_frames / rate.per_second()),
        rate,
    })
}

/// What MTC has said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MtcReading {
    /// It runs, and was there then.
    Running(TimecodeReading),
    /// It has gone there.
    Located(TimecodeReading),
}

/// Puts the pieces together.
#[derive(Default)]
pub struct MtcReader {
    /// Each piece of this label so far, with its time.
    pieces: Vec<(u8, Seconds)>,
}

impl MtcReader {
    /// Takes any message.
    pub fn read(&mut self, bytes: &[u8], at: Seconds) -> Option<MtcReading> {
        match *bytes {
            [0xF0, 0x7F, _, 0x01, 0x01, hours, minutes, seconds, frames, 0xF7] => {
                self.pieces.clear();
                reading([hours, minutes, seconds, frames], at, 0.0).map(MtcReading::Located)
            }
            [0xF1, data] => self.add_piece(usize::from(data >> 4), data & 0xF, at).map(MtcReading::Running),
            _ => None,
        }
    }

    fn add_piece(&mut self, piece: usize, nibble: u8, at: Seconds) -> Option<TimecodeReading> {
        if piece != self.pieces.len() {
            self.pieces.clear();
        }
        self.pieces.extend((piece == self.pieces.len()).then_some((nibble, at)));
        let all = (self.pieces.len() == PIECES).then(|| std::mem::take(&mut self.pieces))?;
        let middle = Seconds(all.iter().map(|it| it.1.0).sum::<f64>() / PIECES as f64);
        (at.0 - all[0].1.0 < LONGEST_SEQUENCE).then_some(())?;
        reading([6, 4, 2, 0].map(|low| all[low].0 | all[low + 1].0 << 4), middle, 3.5 / 4.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_sent_is_read_back_and_no_bytes_upset_the_reader() {
        let (mut random, mut reader) = (fastrand::Rng::with_seed(1), MtcReader::default());
        for _ in 0..2000 {
            let ((rate, _), first) =
                (*random.choice(&FrameRate::ALL).unwrap(), 8 * random.i64(..).rem_euclid(1_000_000));
            let time = |count: i64| Seconds(count as f64 / 4.0 / rate.per_second());
            let last = (first..first + 8)
                .filter_map(|count| reader.read(&quarter_frame(count, rate), time(count)))
                .last();
            assert!(
                matches!(last, Some(MtcReading::Running(it)) if (it.at.0 - it.position.0).abs() < 1e-6 && it.rate == rate)
            );
            let located = reader.read(&full_frame(Timecode::at(time(first), rate), rate), time(first));
            assert!(
                matches!(located, Some(MtcReading::Located(it)) if (it.at.0 - it.position.0).abs() < 1e-6)
            );
            (0..8).for_each(|piece| _ = reader.read(&[0xF1, piece << 4 | random.u8(..16)], time(0)));
            reader.read(&[0xF1, random.u8(..)], time(0));
        }
    }
}
