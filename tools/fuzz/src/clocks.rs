//! LTC and MIDI, as they come from a cable.

use std::sync::LazyLock;

use player_motion::Seconds;
use player_sync::{
    ChannelMessage, Chaser, ClockMessage, FrameRate, LtcDecoder, LtcEncoder, MidiClockReader, MtcReader,
    MtcReading, ShowControl, SourceLine, TimecodeReading,
};

use crate::stage::{LoadedShow, look, play};

const FREEWHEEL: Seconds = Seconds(2.0);
const BLOCK: f64 = 256.0 / 48_000.0;
/// Longer would leave no time for other inputs.
const MOST_BLOCKS: usize = 120;

/// Chance would never make a frame out of samples. So after the byte for the rate, each 11 bytes are a frame's speed
/// and its 80 bits, or else an odd byte and samples. Whatever they were, good timecode must be read after them.
pub(crate) fn ltc(bytes: &[u8]) -> bool {
    let Some((choice, parts)) = bytes.split_first() else { return false };
    let rate = [22_050, 44_100, 48_000][usize::from(choice % 3)];
    let (mut decoder, mut chaser) = (LtcDecoder::new(rate), Chaser::new(FREEWHEEL));
    let mut is_read = false;
    let mut hear = |sample| {
        if let Some(reading) = decoder.push(sample) {
            chase(&mut chaser, reading);
            is_read = true;
        }
    };
    let (mut level, mut due) = (0.5_f32, 0.0);
    for [kind, data @ ..] in parts.as_chunks::<11>().0 {
        if kind % 2 == 1 {
            let samples = data.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it));
            samples.flat_map(|it| std::iter::repeat_n(it, usize::from(kind / 2))).for_each(&mut hear);
            continue;
        }
        for half in 0..160 {
            level = if half % 2 == 0 || data[half / 16] >> (half / 2 % 8) & 1 == 1 { -level } else { level };
            due += f64::from(rate) / 160.0 / (20.0 + f64::from(*kind) / 16.0);
            (0..due as usize).for_each(|_| hear(level));
            due = due.fract();
        }
    }
    let mut encoder = LtcEncoder::default();
    let good = |it| encoder.sample(Seconds(3600.0 + f64::from(it) / f64::from(rate)), FrameRate::Ebu) / 4.0;
    let mut readings = (0..rate / 2).map(good).filter_map(|sample| decoder.push(sample));
    assert!(readings.any(|it| (3600.0..3600.5).contains(&it.position.0)), "good timecode is no longer read");
    is_read
}

fn chase(chaser: &mut Chaser, reading: TimecodeReading) {
    assert!(reading.at.0.is_finite() && (0.0..86_401.0).contains(&reading.position.0), "{reading:?}");
    chaser.observe(reading);
    check(chaser.state(reading.at).1, reading.at);
}

fn check(line: Option<SourceLine>, now: Seconds) {
    assert!(line.is_none_or(|it| it.speed >= 0.0 && it.position_at(now).is_finite()), "{line:?}");
}

/// Each is a byte for the wait before it, a byte for its length, and its bytes. A wait is up to 0.65 s.
fn messages(mut bytes: &[u8]) -> impl Iterator<Item = (f64, &[u8])> {
    std::iter::from_fn(move || {
        let ([wait, length], rest) = bytes.split_first_chunk()?;
        let message;
        (message, bytes) = rest.split_at_checked(usize::from(length % 32))?;
        Some((f64::from(*wait).powi(2) * 1e-5, message))
    })
}

/// Every reader of MIDI, with no show behind it.
pub(crate) fn midi(bytes: &[u8]) -> bool {
    let (mut mtc, mut chaser) = (MtcReader::default(), Chaser::new(FREEWHEEL));
    let (mut clock, mut now, mut is_read) = (MidiClockReader::new(FREEWHEEL), Seconds(1000.0), false);
    for (wait, message) in messages(bytes) {
        now.0 += wait;
        match mtc.read(message, now) {
            Some(MtcReading::Running(reading)) => chase(&mut chaser, reading),
            Some(MtcReading::Located(reading)) => chaser.locate(reading),
            None => {}
        }
        if let Some(transport) = ClockMessage::read(message) {
            assert_eq!(*transport.bytes(), *message);
            clock.read(transport, now);
            check(clock.state(now).1, now);
        }
        let pressed = ChannelMessage::read(message);
        assert!(pressed.is_none_or(|it| (1..=16).contains(&it.channel) && it.number.max(it.value) < 128));
        is_read |= pressed.is_some() || ShowControl::read(message, 1).is_some();
    }
    is_read
}

/// The first byte chooses the clock that the show follows.
pub(crate) fn midi_into_a_show(bytes: &[u8]) -> bool {
    static SHOWS: LazyLock<[LoadedShow; 3]> =
        LazyLock::new(|| [None, Some("mtc:desk"), Some("midi-clock:desk")].map(LoadedShow::new));
    let Some((choice, bytes)) = bytes.split_first() else { return false };
    let (mut player, mut now, mut played) = (SHOWS[usize::from(choice % 3)].player(false), 0.0, 0);
    for (wait, message) in messages(bytes) {
        now += wait;
        let due = (now / BLOCK) as usize;
        if due > MOST_BLOCKS {
            break;
        }
        play(&mut player, due - std::mem::replace(&mut played, due));
        player.hear_midi(message, Seconds(now % BLOCK));
    }
    play(&mut player, 4);
    look(&mut player);
    played > 0
}
