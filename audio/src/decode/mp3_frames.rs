//! MP3 frames carry no position, and symphonia skips what it cannot read. Only comparing its packets with
//! the file's bytes shows that time was lost.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use symphonia::core::formats::FormatId;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

pub(super) const MPEG_FORMATS: [FormatId; 3] = [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3];
/// A picture in a tag may look like a frame or two, but not like this many.
const FRAMES_OF_A_SONG: usize = 12;

pub(super) enum Step {
    /// The frame follows the one before.
    Next,
    /// The audio had ended, and the "frame" is a chance pattern in a tag.
    ClosingTag,
    Gap,
}

pub(super) struct Mp3Frames {
    /// What has been read past the last frame.
    ahead: VecDeque<u8>,
    rest: BufReader<File>,
    has_started: bool,
}

impl Mp3Frames {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { ahead: VecDeque::new(), rest: BufReader::new(File::open(path)?), has_started: false })
    }

    pub(super) fn step(&mut self, frame: &[u8]) -> Step {
        if self.has_started && !self.comes_next(frame) {
            if [&b"APETAGEX"[..], b"TAG", b"LYRICSBEGIN"].iter().any(|tag| self.comes_next(tag)) {
                return Step::ClosingTag;
            } else if !self.comes_next(b"ID3") {
                return Step::Gap;
            }
        }
        while !self.comes_next(frame) {
            if self.ahead.pop_front().is_none() {
                return Step::Gap;
            }
        }
        self.ahead.drain(..frame.len());
        self.has_started = true;
        Step::Next
    }

    /// Whether another song has been joined on after the last frame that was read.
    pub(super) fn ends_before_more(self) -> bool {
        let rest = MediaSourceStream::new(
            Box::new(ReadOnlySource::new(self.ahead.chain(self.rest))),
            Default::default(),
        );
        let found =
            symphonia::default::get_probe().probe(&Hint::new(), rest, Default::default(), Default::default());
        found.is_ok_and(|mut format| {
            // Frames of one song have the same version, layer and rate.
            let mut kind = || format.next_packet().ok()??.data.first_chunk().map(|&[_, a, b]| (a, b & 0x0c));
            let first = kind();
            first.is_some() && (1..FRAMES_OF_A_SONG).all(|_| kind() == first)
        })
    }

    /// Bytes that cannot be read count as missing.
    fn comes_next(&mut self, bytes: &[u8]) -> bool {
        let missing = bytes.len().saturating_sub(self.ahead.len());
        self.ahead.extend(self.rest.by_ref().bytes().take(missing).map_while(Result::ok));
        self.ahead.iter().take(bytes.len()).eq(bytes)
    }
}
