//! Damaged files of every kind.

use super::lists::saved_list;
use super::reading::{read, refusal};
use super::songs::{RandomSong, WRITERS, gzip};
use crate::{Origin, listing, summary};

/// Overwrites, removes or repeats a few runs of bytes.
fn damage(bytes: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const TELLING: &[u8] = b"0123456789.,;:-e\t\n\r \"{}[]<>=/#\0\x7f\x80\xff";
    const EXTREMES: [&str; 7] = ["e308", "e-308", "e-9", "e5", "NaN", "é", "<a>"];
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..12));
        let with = match random.u8(..5) {
            0 => Vec::new(),
            1 => bytes[start..end].repeat(3),
            2 => vec![b'9'; random.usize(..24)],
            3 => EXTREMES[random.usize(..EXTREMES.len())].into(),
            _ => (0..random.usize(1..4)).map(|_| TELLING[random.usize(..TELLING.len())]).collect(),
        };
        bytes.splice(start..end, with);
    }
    bytes
}

#[test]
fn damaged_files_give_a_map_that_reads_back_or_an_error() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(5), 0);
    for round in 0..6000 {
        let whole = match WRITERS.get(round % (WRITERS.len() + 3)) {
            Some(writer) => (writer.write)(&RandomSong::new(&mut random)),
            None => saved_list(&mut random).0,
        };
        let Ok(tempo) = read(&damage(&whole, &mut random), Origin::Downbeat) else { continue };
        let map = tempo.beats.map.to_json().to_canonical();
        assert_eq!(read(&map, Origin::First).unwrap().beats.map, tempo.beats.map);
        assert!(!summary(&tempo).is_empty());
        if round % 16 == 0 {
            assert!(listing(&tempo.beats).ok().is_none_or(|list| list.text.lines().count() >= 2));
        }
        accepted += 1;
    }
    assert!(accepted > 1000, "{accepted}");
}

#[test]
fn a_project_that_is_cut_short_is_refused() {
    let song = RandomSong::new(&mut fastrand::Rng::with_seed(6));
    for whole in [song.reaper(), song.ableton(), gzip(&song.ableton()), song.rekordbox(), song.jams()] {
        for length in 1..whole.trim_ascii_end().len() {
            assert!(read(&whole[..length], Origin::First).is_err(), "{length} of {}", whole.escape_ascii());
        }
    }
}

#[test]
fn a_format_that_is_not_read_is_named_with_the_way_out() {
    for (file, name, way_out) in [
        (&b"FLhd\x06\0\0\0"[..], "an FL Studio project", "MIDI"),
        (b"BZh91AY&SY", "a Sonic Visualiser session", "CSV"),
        (b"PK\x03\x04\0\0xl/workbook.xml", "an Excel workbook", "CSV"),
        (b"PK\x03\x04\0\0song [Easy].osu", "an osu! archive", "unzip"),
        (b"<?xml version=\"1.0\"?>\n<NML VERSION=\"19\"></NML>", "a Traktor collection", "rekordbox XML"),
        (b"<!DOCTYPE html>\n<html><p>", "a web page", "download"),
        (&gzip(b"<?xml version=\"1.0\"?><PremiereData/>"), "a video editor's timeline", "seconds"),
        (b"[Song]\n{\n}\n[SyncTrack]\n{\n0 = B 120000\n}", "a Clone Hero chart", "MIDI"),
        (b"[ti:Beats]\n[00:00.25]\n[00:00.75]", "an LRC file", "take the brackets off"),
        (b"metadata:\n    version:\n        essentia: \"2.1\"\n", "Essentia's YAML", "JSON"),
    ] {
        let message = refusal(file);
        assert!(message.contains(&format!("this is {name}")) && message.contains(way_out), "{message}");
    }
}
