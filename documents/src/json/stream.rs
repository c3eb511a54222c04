//! A short cut for large documents as programs write them. Their rows are scanned as they are read, so
//! their text is never in memory: getting that from the system took longer than scanning it.

use std::io::BufRead;

use super::Value;
use super::parse::{parse_around, read_cell};
use super::scan::scan_stream;

/// Several times the largest built-in profile, which is nearly all that comes before the rows.
const LONGEST_HEAD: u64 = 8 << 20;

/// What the plain parser would give, or `None` if the document has a fault or is laid out in another way.
/// `size` is its length in bytes.
pub fn parse_stream(mut source: impl BufRead + Send, size: usize) -> Option<Value> {
    let (mut text, mut head) = (Vec::new(), std::io::Read::take(&mut source, LONGEST_HEAD));
    while !(text.ends_with(b"\"samples\":[") || text.ends_with(b"\"frames\":[")) {
        head.read_until(b'[', &mut text).ok().filter(|&length| length > 0)?;
    }
    let (rows, start) = (scan_stream(&mut source, size, read_cell)?, text.len() - 1);
    text.push(b']');
    source.read_to_end(&mut text).ok()?;
    parse_around(&text, start, rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::parse;

    fn streamed(text: &[u8]) -> Option<Value> {
        parse_stream(text, text.len())
    }

    #[test]
    fn rows_that_two_threads_share_come_in_order_and_a_fault_in_any_is_found() {
        let rows = Vec::from_iter((0..30_000).map(|row| format!("[0.{row:012},{row},0.0]")));
        let document =
            |rows: &[String]| format!(r#"{{"samples":[{}],"z":[[]]}}"#, rows.join(",")).into_bytes();
        assert_eq!(streamed(&document(&rows)), Some(parse(&document(&rows)).unwrap()));
        for (place, fault) in
            [(1, "[0,0]"), (15_000, "[0,0,0,0]"), (20_000, "[0,[0],0]"), (29_999, "[0,0,x]")]
        {
            let mut rows = rows.clone();
            rows[place] = fault.into();
            assert_eq!(streamed(&document(&rows)), None, "{fault}");
        }
    }

    #[test]
    fn it_gives_what_the_plain_parser_does_or_nothing() {
        let sound = br#"{"a":[1],"recording":{"samples":[[0.5,-0.123456789012,1e-05],[0, 1.0 ,2]]},"z":"]"}"#;
        assert_eq!(streamed(sound), Some(parse(sound).unwrap()));
        assert_eq!(streamed(br#"{"provenance":{"samples":[[1]]},"samples":[[2]]}"#), None);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let mut text = sound.to_vec();
            for _ in 0..random.usize(1..4) {
                let place = random.usize(..text.len());
                let new = random.choose_multiple(*b"[],\"{}: 0\\", 1).into_iter().filter(|_| random.bool());
                text.splice(place..place + usize::from(!place.is_multiple_of(3)), new.collect::<Vec<_>>());
            }
            if let Some(value) = streamed(&text) {
                assert_eq!(Some(value), parse(&text).ok(), "{}", text.escape_ascii());
            }
        }
    }
}
