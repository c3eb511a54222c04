//! MP3 frames carry no position, and symphonia skips what it cannot read. Only comparing its packets with
//! the file's bytes shows that time was lost.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Bytes, Read};
use std::path::Path;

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
    rest: Bytes<BufReader<File>>,
    has_started: bool,
}

impl Mp3Frames {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            ahead: VecDeque::new(),
            rest: BufReader::new(File::open(path)?).bytes(),
            has_started: false,
        })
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

    /// Bytes that cannot be read count as missing.
    fn comes_next(&mut self, bytes: &[u8]) -> bool {
        let missing = bytes.len().saturating_sub(self.ahead.len());
        self.ahead.extend(self.rest.by_ref().take(missing).map_while(Result::ok));
        self.ahead.iter().take(bytes.len()).eq(bytes)
    }
}
