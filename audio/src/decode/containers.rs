//! Names the kind of a file that holds sound, by its first bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// As many as [`container_of`] looks at.
const FIRST_BYTES: u64 = 200;

/// The formats that are only a row of frames.
pub(super) const BARE_FRAMES: [&str; 2] = ["MP3", "MPEG audio"];

/// Where a mark stands, the mark, and the format. The first that fits counts.
const MARKS: [(usize, &[u8], &str); 19] = [
    (28, b"OpusHead", "Opus"),
    (0, b"OggS", "Ogg"),
    (0, b"RF64", "RF64"),
    (0, b"BW64", "RF64"),
    (0, b"riff.\x91\xcf\x11", "Wave64"),
    (8, b"WAVE", "WAV"),
    (8, b"AVI ", "AVI"),
    (0, b"FORM", "AIFF"),
    (0, b"fLaC", "FLAC"),
    (0, b"caff", "CAF"),
    (0, b"wvpk", "WavPack"),
    (0, b"MAC ", "Monkey's Audio"),
    (0, b"ID3", "MP3"),
    (4, b"ftyp", "MP4"),
    (0, b"\x1aE\xdf\xa3", "WebM or Matroska"),
    (0, b"0&\xb2u", "Windows Media"),
    (0, b"FLV\x01", "Flash video"),
    (0, b"\0\0\x01\xba", "MPEG video"),
    (0, b"\x0b\x77", "AC-3"),
];

/// The format of a file that starts with these bytes, if it is one that holds sound.
pub fn container_of(bytes: &[u8]) -> Option<&'static str> {
    let start = bytes.first_chunk::<12>()?;
    // A text may well start with one of the words.
    let is_text = start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    let fits = |(at, mark, _): &&(usize, &[u8], &str)| {
        bytes.get(*at..).is_some_and(|it| it.starts_with(mark)) && (*at > 0 || !is_text)
    };
    // An MPEG frame starts with 11 set bits, as does the mark of UTF-16 text.
    let is_mpeg = start[0] == 0xff && matches!(start[1], 0xe0..0xfe);
    let is_transport_stream = !is_text && start[0] == b'G' && bytes.get(188) == Some(&b'G');
    (MARKS.iter().find(fits).map(|it| it.2))
        .or(is_mpeg.then_some("MPEG audio"))
        .or(is_transport_stream.then_some("MPEG video"))
}

/// As [`container_of`]. A pipe has none, since looking would take those bytes from it.
pub fn container_in(path: &Path) -> Option<&'static str> {
    let (file, mut start) = (path.is_file().then(|| File::open(path))?.ok()?, Vec::new());
    file.take(FIRST_BYTES).read_to_end(&mut start).ok()?;
    container_of(&start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_is_named_and_midi_or_text_that_starts_alike_is_not() {
        let sound = [b"RIFF\0\0\0\0WAVE", b"ID3\x04\0\0\0\0\0\x23TS", b"\xff\xfb\x90\0\0\0\0\0\0\0\0\0"];
        assert_eq!(sound.map(|it| container_of(it)), ["WAV", "MP3", "MPEG audio"].map(Some));
        let others = [b"RIFF\0\0\0\0RMID", b"FORMAT: time", b"\xff\xfe0\0.\x005\0\n\x001\0"];
        assert_eq!(others.map(|it| container_of(it)), [None; 3]);
    }
}
