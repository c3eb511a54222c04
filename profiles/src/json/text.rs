//! From a file's bytes to UTF-8, and from an offset in that to a place that an editor can find.

use std::borrow::Cow;

use crate::{Error, Result, require};

/// Takes off a byte-order mark and converts UTF-16, but does not check that the rest is UTF-8.
/// Our files start with an ASCII character, so without a mark the zero bytes give the encoding away.
pub fn to_utf8(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Ok(Cow::Borrowed(rest)),
        [0xFF, 0xFE, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        [1..0x80, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
        [0, 1..0x80, ..] => from_utf16(bytes, u16::from_be_bytes),
        _ => Ok(Cow::Borrowed(bytes)),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, [u8]>> {
    let (pairs, odd) = bytes.as_chunks();
    require!(odd.is_empty(), "the file ends in the middle of a UTF-16 character");
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => {
                return Err(Error::malformed("not valid UTF-16").within(place(text.as_bytes(), text.len())));
            }
        }
    }
    Ok(Cow::Owned(text.into_bytes()))
}

pub(super) fn place(text: &[u8], offset: usize) -> String {
    let before = &text[..offset.min(text.len())];
    let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
    let starts_a_character = |byte: &&u8| **byte & 0xC0 != 0x80;
    let column =
        1 + before.iter().rev().take_while(|&&byte| byte != b'\n').filter(starts_a_character).count();
    format!("line {line}, column {column}")
}
