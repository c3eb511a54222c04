//! The meta events of a Standard MIDI file. All others are stepped over unchecked, since a fault in a note
//! does not change the tempo.

use player_documents::{Error, Result, Within, require};

const HEADER: &[u8] = b"MThd";
const TRACK: &[u8] = b"MTrk";
/// RIFF and MacBinary wrappers are shorter than this.
const LONGEST_WRAPPER: usize = 512;
const END_OF_TRACK: u8 = 0x2f;
/// Keeps ticks times microseconds inside 64 bits. At the finest division it is 16 million beats.
const MAX_TICKS: i64 = (1 << 39) - (1 << 16);

/// The MIDI data in a file, if there is any.
pub(super) fn unwrapped(bytes: &[u8]) -> Option<&[u8]> {
    let wrapped = || find(&bytes[..bytes.len().min(LONGEST_WRAPPER)], b"MThd\0\0\0\x06");
    bytes.starts_with(HEADER).then_some(0).or_else(wrapped).map(|start| &bytes[start..])
}

/// Gives `take` the tick, type and data of each meta event. Returns the ticks in a quarter note, and the last tick.
pub(super) fn scan<'a>(
    bytes: &'a [u8],
    mut take: impl FnMut(i64, u8, &'a [u8]) -> Result<()>,
) -> Result<(i64, i64)> {
    let mut rest = ByteCursor(bytes);
    let (_, format, declared, division) = (rest.take(8)?, rest.number(2)?, rest.number(2)?, rest.number(2)?);
    if division >= 0x8000 {
        let cause = "the division is SMPTE frames, so it has clock time and no beats; export it in bars and beats (PPQ)";
        return Err(Error::malformed(cause).within("header"));
    }
    require!(division > 0, "its header gives a beat no ticks; export it again");
    let (mut tracks, mut end) = (0, 0);
    // Whatever lies between or after the tracks is padding, or some program's own chunk.
    while let Some(start) = find(rest.0, TRACK) {
        tracks += 1;
        let mut tick = 0;
        rest.take(start + TRACK.len())?;
        scan_track(&mut rest, &mut tick, &mut take).within(|| format!("track {tracks}, tick {tick}"))?;
        end = end.max(tick);
    }
    require!(
        tracks >= declared.max(1),
        "it has {tracks} of its {declared} tracks; it may have been cut short"
    );
    require!(
        format != 2 || tracks == 1,
        "it is MIDI format 2, and its {tracks} tracks are separate songs; export one as format 0 or 1"
    );
    Ok((division as i64, end))
}

fn scan_track<'a>(
    rest: &mut ByteCursor<'a>,
    tick: &mut i64,
    take: &mut impl FnMut(i64, u8, &'a [u8]) -> Result<()>,
) -> Result<()> {
    let length = rest.number(4)?;
    // Some programs miscount the length. Then only the track's last event says where it ends.
    let is_counted = rest.0.get(length..).is_some_and(|after| after.is_empty() || after.starts_with(TRACK));
    let mut counted;
    let events = if is_counted {
        counted = ByteCursor(rest.take(length)?);
        &mut counted
    } else {
        rest
    };
    // The standard has meta events cancel this, but sequencers write on as if they did not.
    let mut running_status = None;
    while !(is_counted && events.0.is_empty()) {
        *tick += events.variable()? as i64;
        require!(*tick < MAX_TICKS, "far longer than any song; export it again");
        let status = match events.0.first() {
            Some(..0x80) => running_status.ok_or_else(|| damaged("an event has no status"))?,
            _ => events.number(1)?,
        };
        let kind = if status == 0xff { Some(events.number(1)? as u8) } else { None };
        let length = match status {
            0xf0 | 0xf7 | 0xff => events.variable()?,
            0xc0..=0xdf | 0xf1 | 0xf3 => 1,
            ..0xf0 | 0xf2 => 2,
            _ => 0,
        };
        let data = events.take(length)?;
        match kind {
            Some(END_OF_TRACK) => break,
            Some(kind) => take(*tick, kind, data)?,
            None if status < 0xf0 => running_status = Some(status),
            None => {}
        }
    }
    Ok(())
}

/// What is still to be read.
struct ByteCursor<'a>(&'a [u8]);

impl<'a> ByteCursor<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("it ends too soon"))
    }

    fn number(&mut self, bytes: usize) -> Result<usize> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Seven bits to a byte, of which the last has its top bit clear.
    fn variable(&mut self) -> Result<usize> {
        let mut number = 0;
        for _ in 0..4 {
            let byte = self.number(1)?;
            number = number << 7 | byte & 0x7f;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(damaged("a number is too long"))
    }
}

fn find(bytes: &[u8], mark: &[u8]) -> Option<usize> {
    bytes.windows(mark.len()).position(|window| window == mark)
}

pub(super) fn damaged(how: &str) -> Error {
    Error::malformed(format!("the MIDI data is damaged or cut short ({how}); export it again"))
}
