//! `/rig/<name>/pose`: a frame of channel values, cut into slices that each stand alone.

use std::ops::Range;

use player_motion::Pip;
use player_profiles::{Channel, Profile};
use rosc::OscType;

use crate::{MAX_DATAGRAM, RigName, Run, encode};

/// Every OSC number is this long.
const WORD: usize = 4;
/// From `sequence` to the first value: `sequence`, `pip`, `channel_count` and `first_channel`.
const COUNTERS: usize = 4 * WORD;

/// Encodes the frames of one rig for one destination.
pub struct PoseEncoder {
    slices: Vec<(Range<usize>, Vec<u8>)>,
    sequence: i32,
}

impl PoseEncoder {
    /// Lays out the datagrams once. Each frame then only writes its numbers into them.
    pub fn new(rig: &RigName, profile: &Profile, run: Run) -> Self {
        let channels = profile.channels();
        let template = |columns: &Range<usize>| {
            let numbers = [run.0, 0, 0, channels.len() as i32, columns.start as i32 + 1].map(OscType::Int);
            let fingerprint = OscType::String(profile.fingerprint().to_string());
            let values = columns.clone().map(|_| OscType::Float(0.0));
            encode(
                format!("/rig/{rig}/pose"),
                [fingerprint].into_iter().chain(numbers).chain(values).collect(),
            )
        };
        // Each value costs a word and a type tag, and the tags are padded to a word.
        let most = (MAX_DATAGRAM - template(&(0..0)).len() - (WORD - 1)) / (WORD + 1);
        let slices =
            cut(channels, most).into_iter().map(|columns| (columns.clone(), template(&columns))).collect();
        Self { slices, sequence: 0 }
    }

    /// Hands each datagram of the next frame to `send`. Real-time safe.
    ///
    /// # Panics
    /// If `pose` has fewer values than the profile has channels.
    pub fn frame(&mut self, pip: Pip, pose: &[f32], mut send: impl FnMut(&[u8])) {
        for (columns, datagram) in &mut self.slices {
            let tail = datagram.len() - columns.len() * WORD - COUNTERS;
            let (counters, values) = datagram[tail..].as_chunks_mut().0.split_at_mut(COUNTERS / WORD);
            (counters[0], counters[1]) = (self.sequence.to_be_bytes(), pip.0.to_be_bytes());
            values
                .iter_mut()
                .zip(&pose[columns.clone()])
                .for_each(|(word, value)| *word = value.to_be_bytes());
            send(datagram);
        }
        self.sequence = self.sequence.wrapping_add(1);
    }

    /// The next frame's.
    pub fn sequence(&self) -> i32 {
        self.sequence
    }

    /// Carries on the stream of another machine, which has counted no further than this. Real-time safe.
    pub fn carry_on(&mut self, run: Run, sequence: i32) {
        for (columns, datagram) in &mut self.slices {
            let counters = datagram.len() - columns.len() * WORD - COUNTERS;
            datagram[counters - WORD..counters].copy_from_slice(&run.0.to_be_bytes());
        }
        self.sequence = self.sequence.wrapping_add(sequence.wrapping_sub(self.sequence).max(0));
    }

    /// Counts on from an encoder that it replaces, since receivers drop frames that seem old.
    pub fn succeed(&mut self, earlier: &Self) {
        self.sequence = earlier.sequence;
    }
}

/// Cuts where the bone changes, else where the property does, so that a lost slice tears as little as it can.
fn cut(channels: &[Channel], most: usize) -> Vec<Range<usize>> {
    let (mut slices, mut start) = (Vec::new(), 0);
    while channels.len() - start > most {
        let last_change = |differ: fn(&Channel, &Channel) -> bool| {
            (start + 1..=start + most).rev().find(|&end| differ(&channels[end - 1], &channels[end]))
        };
        let end = last_change(|a, b| a.bone != b.bone)
            .or_else(|| last_change(|a, b| a.property != b.property))
            .unwrap_or(start + most);
        slices.push(start..end);
        start = end;
    }
    slices.push(start..channels.len());
    slices
}
