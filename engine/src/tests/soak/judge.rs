//! Checks all that one player sends against what it plays, and against a rehearsal that nothing disturbed.

use std::collections::HashMap;

use player_show::Programme;
use player_sync::LtcDecoder;

use super::super::{FRAMES_PER_PIP, LATENCY};
use super::material::{FULL_SCALE, PIPS, SONG_STRIDE};
use crate::{Datagram, DuePoses, rehearse};

const OUTPUTS: usize = 5;
const TIMECODE_OUTPUT: usize = 3;
const COUNT_OUTPUT: usize = 4;
/// The frames of sound that are remembered.
const MEMORY: usize = 4096;
/// Decoding costs more than playing, so timecode is read for one second in ten.
const LISTENS_EVERY: usize = 480_000;
const LISTENS_FOR: usize = 48_000;
/// After a jump the dancer differs from the rehearsal for so many pips.
const LIVE_JOIN: i32 = 64;
/// Its place on the floor, which is among its first values, glides for longer.
const LONGEST_GLIDE: i32 = 1024;
const PLACE_BYTES: usize = 64;

/// A song from 0, and a pip.
type Place = (usize, i32);
/// The dancer's values by their place and their first channel.
pub(super) type Rehearsed = HashMap<(Place, i32), Vec<u8>>;

/// How many of each have been checked.
#[derive(Debug, Default)]
pub(super) struct Checked {
    pub probes: u64,
    pub against_the_sound: u64,
    pub dancer_poses: u64,
    pub page_poses: u64,
    pub dmx_frames: u64,
    pub timecode_frames: u64,
    /// The furthest that a pose has left from its first sample, in frames.
    pub worst_lateness: usize,
}

pub(super) struct Judge {
    counts: Vec<usize>,
    frames: usize,
    /// With the frame of its first sample.
    timecode: Option<(LtcDecoder, usize)>,
    place: Option<Place>,
    /// The pip at which the probe last jumped.
    jumped_to: i32,
    /// DMX keeps its own pace, so it may show a new place just before the probe does. With its time.
    early_lights: Option<(Place, f64)>,
}

/// The pip, the first channel and the values of a pose message. rosc would slow the soak.
fn slice<'a>(bytes: &'a [u8], address: &[u8]) -> Option<(i32, i32, &'a [u8])> {
    let tags = bytes.strip_prefix(address)?.split(|&byte| byte == 0).find(|it| !it.is_empty())?;
    let (head, values) = bytes.split_at(bytes.len() - 4 * (tags.len() - ",siiiii".len()));
    let [.., pip, _, first] = head.as_chunks().0 else { return None };
    Some((i32::from_be_bytes(*pip), i32::from_be_bytes(*first), values))
}

/// The packets that end a stream repeat its last levels.
fn live_sacn_slots(bytes: &[u8]) -> Option<&[u8]> {
    (bytes[4..].starts_with(b"ASC-E1.17") && bytes[112] & 0x40 == 0).then(|| &bytes[126..131])
}

fn floats(values: &[u8]) -> [f32; 2] {
    [0, 1].map(|it| f32::from_be_bytes(values.as_chunks().0[it]))
}

fn place_of([song, place]: [f32; 2]) -> Place {
    ((song * 4.0).round() as usize, (place * PIPS as f32).round() as i32)
}

pub(super) fn rehearsed(programme: Programme) -> Rehearsed {
    let (mut all, mut song) = (Rehearsed::new(), 0);
    let receive = |Datagram { bytes, .. }: Datagram| {
        if let Some((.., values)) = slice(bytes, b"/rig/probe/pose") {
            song = place_of(floats(values)).0;
        } else if let Some((pip, first, values)) = slice(bytes, b"/rig/dancer/pose") {
            all.insert(((song, pip), first), values.into());
        }
        Ok(())
    };
    rehearse(programme, |_| {}, receive, drop).unwrap();
    all
}

impl Judge {
    pub(super) fn new() -> Self {
        Self {
            counts: vec![0; MEMORY],
            frames: 0,
            timecode: None,
            place: None,
            jumped_to: 0,
            early_lights: None,
        }
    }

    /// The song and its frame at a frame of the card, if it played straight on for `reach` either side.
    fn played(&self, frame: usize, reach: usize) -> Option<(usize, usize)> {
        let [before, count, after] =
            [frame.checked_sub(reach)?, frame, frame + reach].map(|it| self.counts[it % MEMORY]);
        let is_plain = before > 0 && (before + reach, count + reach) == (count, after);
        is_plain.then(|| ((count - 1) / SONG_STRIDE, (count - 1) % SONG_STRIDE))
    }

    pub(super) fn hear(&mut self, block: &[f32], checked: &mut Checked) {
        let (first, frames) = (self.frames, block.as_chunks::<OUTPUTS>().0);
        for (count, frame) in self.counts[first % MEMORY..].iter_mut().zip(frames) {
            *count = (frame[COUNT_OUTPUT] * FULL_SCALE) as u32 as usize;
        }
        self.frames += frames.len();
        self.timecode.take_if(|_| first % LISTENS_EVERY >= LISTENS_FOR);
        if first % LISTENS_EVERY >= LISTENS_FOR {
            return;
        }
        let (decoder, start) = self.timecode.get_or_insert_with(|| (LtcDecoder::new(48_000), first));
        let reading = frames.iter().filter_map(|it| decoder.push(it[TIMECODE_OUTPUT])).last();
        let Some((reading, at)) = reading.map(|it| (it, *start + (it.at.0 * 48_000.0) as usize)) else {
            return;
        };
        if let Some((song, frame)) = self.played(at, 900) {
            let error = reading.position.0 - 3600.0 * (song + 1) as f64 - frame as f64 / 48_000.0;
            assert!(error.abs() < 1e-3, "{reading:?} at frame {frame} of song {song}");
            checked.timecode_frames += 1;
        }
    }

    /// For poses that are not judged. The next that is counts as a jump.
    pub(super) fn lose_the_place(&mut self) {
        (self.place, self.early_lights) = (None, None);
    }

    pub(super) fn receive(&mut self, datagram: &Datagram, rehearsed: &Rehearsed, checked: &mut Checked) {
        let &Datagram { time, bytes, .. } = datagram;
        if let Some((pip, _, values)) = slice(bytes, b"/rig/probe/pose") {
            self.check_probe(pip, place_of(floats(values)), time.0, checked);
        }
        let Some(place) = self.place else { return };
        if let Some((pip, first, values)) = slice(bytes, b"/rig/dancer/pose") {
            assert_eq!(pip, place.1, "the dancer is not where the probe is");
            let age = pip - self.jumped_to;
            if age > LIVE_JOIN {
                let from = if first == 1 && age <= LONGEST_GLIDE { PLACE_BYTES } else { 0 };
                let is_right = rehearsed[&(place, first)][from..] == values[from..];
                assert!(is_right, "the dancer is wrong at {place:?}, {age} pips after a jump");
                checked.dancer_poses += 1;
            }
        } else if let Some(&[lit, a, b, c, d]) = live_sacn_slots(bytes) {
            let levels = [[a, b], [c, d]].map(|it| f32::from(u16::from_be_bytes(it)) / 65_535.0);
            assert_eq!((lit, self.early_lights), (200, None), "the lights are wrong");
            self.early_lights = Some((place_of(levels), time.0)).filter(|it| it.0 != place);
            checked.dmx_frames += 1;
        }
    }

    fn check_probe(&mut self, pip: i32, place: Place, time: f64, checked: &mut Checked) {
        assert_eq!(place.1, pip, "the probe's values are not those of its pip");
        if let Some((lit, at)) = self.early_lights.take() {
            assert!(
                lit == place && time - at < 1e-3,
                "the lights had {lit:?} {} s before {place:?}",
                time - at
            );
        }
        let before = self.place.replace(place);
        let is_next = before == Some((place.0, pip - 1));
        self.jumped_to = if is_next || before == Some(place) { self.jumped_to } else { pip };
        checked.probes += 1;
        let Some((song, frame)) = self.played(((time - LATENCY) * 48_000.0 + 0.02) as usize, 2) else {
            return;
        };
        assert_eq!((song, (frame / FRAMES_PER_PIP) as i32), place, "the pose is not that of the sound");
        checked.against_the_sound += 1;
        checked.worst_lateness = checked.worst_lateness.max(if is_next { frame % FRAMES_PER_PIP } else { 0 });
    }
}

pub(super) fn check_page(frames: &[DuePoses], checked: &mut Checked) {
    for DuePoses { song, pip, poses, .. } in frames {
        let probe = poses.iter().find_map(|row| <[f32; 2]>::try_from(&row[..]).ok()).unwrap();
        let (its_song, its_pip) = place_of(probe);
        assert!(its_pip == pip.0 && its_song == *song, "a page's pose is wrong: {probe:?}");
        checked.page_poses += 1;
    }
}
