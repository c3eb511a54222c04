//! Reads keys from a Unix terminal's bytes.
//!
//! crossterm waits without limit for the rest of an unfinished sequence, and swallows the Escape that comes meanwhile.

use std::io;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

const ESCAPE: u8 = 0x1B;
/// How long the rest of a key may take to arrive.
const TIMEOUT: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

/// Returns when the terminal hangs up, or `press` fails.
pub(crate) fn read(mut press: impl FnMut(KeyEvent) -> io::Result<()>) -> io::Result<()> {
    let (stdin, mut unread, mut chunk) = (io::stdin(), Vec::new(), [0; 1024]);
    loop {
        let (mut watched, limit) = ([PollFd::new(&stdin, PollFlags::IN)], unread.first().and(Some(&TIMEOUT)));
        let has_more = retry_on_intr(|| poll(&mut watched, limit))? > 0;
        if has_more {
            match retry_on_intr(|| rustix::io::read(&stdin, &mut chunk))? {
                0 => return Ok(()),
                length => unread.extend(&chunk[..length]),
            }
        }
        while let Some((key, length)) = first_key(&unread, has_more) {
            unread.drain(..length);
            key.map_or(Ok(()), &mut press)?;
        }
    }
}

/// The first key, if it is one that we use, and its length. `None` if there is none yet.
fn first_key(bytes: &[u8], may_wait: bool) -> Option<(Option<KeyEvent>, usize)> {
    let key = |code: KeyCode, length| Some((Some(code.into()), length));
    match *bytes {
        [] => None,
        [ESCAPE, b'[' | b'O', ref rest @ ..] => {
            let numbers = rest.iter().take_while(|&&byte| byte.is_ascii_digit() || byte == b';').count();
            match rest.get(numbers) {
                None if may_wait => None,
                Some(b'A') => key(KeyCode::Up, numbers + 3),
                Some(b'B') => key(KeyCode::Down, numbers + 3),
                Some(b'C') => key(KeyCode::Right, numbers + 3),
                Some(b'D') => key(KeyCode::Left, numbers + 3),
                // Home, End, the function keys and the like. The Linux console starts some with a second bracket.
                Some(b'E'..=b'Z' | b'~' | b'[' | b'^' | b'$') => Some((None, numbers + 3)),
                _ => key(KeyCode::Esc, numbers + 2),
            }
        }
        // This may be a key with Alt, which must not undo the panic.
        [ESCAPE, b' '..=b'~' | b'\r', ..] => key(KeyCode::Esc, 2),
        [ESCAPE, ..] => key(KeyCode::Esc, 1),
        [b'\r' | b'\n', ..] => key(KeyCode::Enter, 1),
        [0x08 | 0x7F, ..] => key(KeyCode::Backspace, 1),
        [control @ ..b' ', ..] => {
            Some((Some(KeyEvent::new(KeyCode::Char((control | 0x60).into()), KeyModifiers::CONTROL)), 1))
        }
        _ => match (bytes.utf8_chunks().next()?.valid().chars().next(), str::from_utf8(bytes)) {
            (Some(character), _) => key(KeyCode::Char(character), character.len_utf8()),
            (None, Err(error)) if error.error_len().is_none() && may_wait => None,
            (None, _) => Some((None, 1)),
        },
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::{Char, Esc, Left, Up};

    use super::*;

    fn keys(mut bytes: &[u8], may_wait: bool) -> Vec<KeyCode> {
        let mut found = Vec::new();
        while let Some((key, length)) = first_key(bytes, may_wait) {
            found.extend(key.map(|key| key.code));
            bytes = &bytes[length..];
        }
        found
    }

    #[test]
    fn whole_sequences_are_keys_and_no_panic() {
        assert_eq!(keys("\x1b[A\x1bOD\x1b[1;5A\x1b[15~\x1bOPé".as_bytes(), true), [Up, Left, Up, Char('é')]);
    }

    #[test]
    fn a_sequence_that_is_never_finished_is_escape() {
        for bytes in [&b"\x1b["[..], b"\x1b[1", b"\x1bO"] {
            assert_eq!((keys(bytes, true), keys(bytes, false)), (vec![], vec![Esc]));
        }
    }

    #[test]
    fn escape_is_read_at_once_whatever_came_before() {
        let (mut random, some) = (fastrand::Rng::with_seed(1), b"\x1b[O1;A~p \r\x03\xE9\xC3\xF0\x9F");
        for _ in 0..10_000 {
            let mut bytes = Vec::from_iter((0..random.usize(..6)).map(|_| some[random.usize(..some.len())]));
            bytes.push(ESCAPE);
            assert_eq!(keys(&bytes, true).last(), Some(&Esc), "{bytes:?}");
        }
    }
}
