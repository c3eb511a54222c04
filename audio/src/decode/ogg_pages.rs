//! A reader passes over damaged Ogg pages and takes the length from the last whole one, so a damaged file would look
//! like a shorter song.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use player_transport::{Frame, SampleRate};
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::DecodeError;

const HEADER: usize = 27;
const ENDS_ITS_STREAM: u8 = 4;

/// Refuses a file whose pages do not follow each other whole.
pub(super) fn check(path: &Path, rate: SampleRate) -> Result<(), DecodeError> {
    first_break(path)?.map_or(Ok(()), |frames| {
        let cause = "the file has a hole there, or has been cut short".into();
        Err(DecodeError::Damaged { at: Some(rate.seconds_at(Frame(frames))), cause })
    })
}

/// If the pages break off within a stream, this is how many frames that stream had until then.
fn first_break(path: &Path) -> io::Result<Option<i64>> {
    let (mut file, mut unfinished) = (BufReader::new(File::open(path)?), None);
    while !file.fill_buf()?.is_empty() {
        // A tag may come before the first page or after the last.
        let Some(header) = whole_page(&mut file) else { return Ok(unfinished) };
        let frames = i64::from_le_bytes(std::array::from_fn(|index| header[6 + index]));
        unfinished = (header[5] & ENDS_ITS_STREAM == 0).then_some(frames.max(unfinished.unwrap_or(0)));
    }
    Ok(None)
}

/// Gives its header.
fn whole_page(file: &mut impl Read) -> Option<[u8; HEADER]> {
    let mut read = |count: usize| {
        let mut bytes = vec![0; count];
        file.read_exact(&mut bytes).ok().map(|()| bytes)
    };
    let header: [u8; HEADER] = read(HEADER).filter(|it| it.starts_with(b"OggS"))?.try_into().ok()?;
    let sizes = read(header[HEADER - 1].into())?;
    let (body, mut checksum) = (read(sizes.iter().copied().map(usize::from).sum())?, Crc32::new(0));
    [&header[..22], &[0; 4], &header[26..], &sizes, &body]
        .iter()
        .for_each(|part| checksum.process_buf_bytes(part));
    (checksum.crc().to_le_bytes() == header[22..26]).then_some(header)
}
