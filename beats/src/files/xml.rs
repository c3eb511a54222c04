//! Reading XML an element at a time, since a project is large and its tempo is a small part of it.

use std::io::BufRead;

use player_documents::{Error, Result, Within, at_line, quoted, require};
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::tempo_track::finite;

const MAX_BYTES: u64 = 512 << 20;
/// One tag or one run of text, such as the state of a plug-in. It is held in memory.
const MAX_PIECE_BYTES: u64 = 64 << 20;
const MAX_PATH_BYTES: usize = 1 << 16;

/// An opening tag.
pub(super) struct Element<'a> {
    /// From the root to itself, as in `/Ableton/LiveSet`.
    pub(super) path: &'a str,
    pub(super) line: usize,
    tag: &'a BytesStart<'a>,
}

impl Element<'_> {
    pub(super) fn root(&self) -> &str {
        self.path.split('/').nth(1).unwrap_or("")
    }

    /// An attribute, which is empty if it is missing.
    pub(super) fn text(&self, name: &str) -> Result<String> {
        let attribute = self.tag.try_get_attribute(name).map_err(damaged)?;
        Ok(attribute.map(|it| it.unescape_value()).transpose().map_err(damaged)?.unwrap_or_default().into())
    }

    pub(super) fn number(&self, name: &str) -> Result<f64> {
        finite(&self.text(name)?).within(|| name)
    }
}

/// Gives `take` every element, in order. An error gets its line.
pub(super) fn walk(input: impl BufRead, mut take: impl FnMut(&Element) -> Result<()>) -> Result<()> {
    let mut reader = Reader::from_reader(input.take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut path, mut parents, mut line) = (Vec::new(), String::new(), Vec::new(), 1);
    let mut has_root = false;
    loop {
        reader.get_mut().set_limit(MAX_PIECE_BYTES);
        let event = reader.read_event_into(&mut buffer);
        require!(reader.get_ref().limit() > 0 => TooLarge, "one part of its XML is over {} MiB", MAX_PIECE_BYTES >> 20);
        require!(reader.buffer_position() <= MAX_BYTES => TooLarge, "it unpacks to more than {} MiB", MAX_BYTES >> 20);
        match event.map_err(damaged).within(|| format!("line {line}"))? {
            Event::Start(tag) => {
                has_root = true;
                parents.push(path.len());
                path.push('/');
                path.push_str(&String::from_utf8_lossy(tag.name().as_ref()));
                require!(path.len() <= MAX_PATH_BYTES => TooLarge, "its XML is nested too deeply");
                take(&Element { path: &path, line, tag: &tag }).within(|| format!("line {line}"))?;
            }
            Event::End(_) => path.truncate(parents.pop().unwrap_or(0)),
            Event::Eof if has_root && parents.is_empty() => return Ok(()),
            Event::Eof => return Err(at_line(line, "the XML ends too soon; it may have been cut short")),
            _ => {}
        }
        line += buffer.drain(..).filter(|&byte| byte == b'\n').count();
    }
}

fn damaged(error: impl ToString) -> Error {
    Error::malformed(format!(
        "the XML is damaged or cut short ({}); save it again",
        quoted(&error.to_string())
    ))
}
