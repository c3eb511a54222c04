//! Tells a song from a tempo file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// By its first bytes. A pipe is never a song, since looking would take those bytes from it.
pub fn is_song(path: &Path) -> bool {
    let mut start = [0; 12];
    let was_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    was_read && starts_a_song(&start)
}

pub(crate) fn starts_a_song(bytes: &[u8]) -> bool {
    const CONTAINERS: [&[u8]; 8] =
        [b"RF64", b"FORM", b"fLaC", b"OggS", b"ID3", b"caff", b"\x1aE\xdf\xa3", b"0&\xb2u"];
    let Some(start) = bytes.first_chunk::<12>() else { return false };
    // An MPEG frame starts with 11 set bits, as does the mark of UTF-16 text.
    let is_mpeg = start[0] == 0xff && matches!(start[1], 0xe0..0xfe);
    let is_text = start.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    is_mpeg
        || &start[8..] == b"WAVE"
        || &start[4..8] == b"ftyp"
        || (!is_text && CONTAINERS.iter().any(|mark| start.starts_with(mark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sound_is_a_song_and_midi_or_text_that_starts_alike_is_not() {
        assert!(
            [b"RIFF\0\0\0\0WAVE", b"ID3\x04\0\0\0\0\0\x23TS", b"\xff\xfb\x90\0\0\0\0\0\0\0\0\0"]
                .into_iter()
                .all(|it| starts_a_song(it))
        );
        assert!(
            ![b"RIFF\0\0\0\0RMID", b"FORMAT: time", b"\xff\xfe0\0.\x005\0\n\x001\0"]
                .into_iter()
                .any(|it| starts_a_song(it))
        );
    }
}
