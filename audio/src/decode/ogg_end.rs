//! An Ogg file's length is read from its last whole page, so a cut one looks like a shorter song.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

const HEADER: usize = 27;
const LARGEST_PAGE: u64 = HEADER as u64 + 255 + 255 * 255;

pub(super) fn ends_within_a_page(path: &Path) -> io::Result<bool> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LARGEST_PAGE)))?;
    file.read_to_end(&mut tail)?;
    let Some(start) = tail.windows(5).rposition(|window| window == b"OggS\0") else { return Ok(false) };
    let whole_page = || {
        let (header, rest) = tail[start..].split_at_checked(HEADER)?;
        let (sizes, body) = rest.split_at_checked(header[HEADER - 1].into())?;
        body.get(..sizes.iter().copied().map(usize::from).sum())
    };
    Ok(whole_page().is_none())
}
