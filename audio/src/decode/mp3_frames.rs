//! MP3 frames carry no position, and symphonia skips what it cannot read. Only comparing its packets with
//! the file's bytes shows that time was lost.

use std::io;
use std::path::Path;

pub(super) enum Step {
    /// The frame follows the one before.
    Next,
    /// The audio had ended, and the "frame" is a chance pattern in a tag.
    ClosingTag,
    Gap,
}

pub(super) struct Mp3Frames {
    bytes: Vec<u8>,
    /// Where the next frame should be, once the first has been seen.
    next: Option<usize>,
}

impl Mp3Frames {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { bytes: std::fs::read(path)?, next: None })
    }

    pub(super) fn step(&mut self, frame: &[u8]) -> Step {
        let start = self.next.unwrap_or(0);
        let rest = &self.bytes[start..];
        let skipped = if rest.starts_with(frame) {
            Some(0)
        } else if [&b"APETAGEX"[..], b"TAG", b"LYRICSBEGIN"]
            .iter()
            .any(|tag| self.next.is_some() && rest.starts_with(tag))
        {
            return Step::ClosingTag;
        } else if self.next.is_none() || rest.starts_with(b"ID3") {
            rest.windows(frame.len().max(1)).position(|window| window == frame)
        } else {
            None
        };
        let Some(skipped) = skipped else { return Step::Gap };
        self.next = Some(start + skipped + frame.len());
        Step::Next
    }
}
