//! Names for the files that are offered as tempo files and are not read, each with a way out.

use player_documents::{Error, Result, lines, quoted};

use player_audio::container_of;

/// The advice for a file that is none of the kinds.
pub(super) const EXPECTED: &str = "give a list of beat times, a MIDI file or a beat map";

const SONG: &str = "a song, not a tempo file";
const FIND_BEATS: &str = "`player beats`, --find-beats, or find_beats = true in a show, hears its beats";
const AS_MIDI: &str = "export it as a MIDI file, which keeps its tempo";
const AS_CSV: &str = "save the beats as CSV or plain text";
const AS_LABELS: &str = "export the beats as labels or CSV, with times in seconds";
const AS_REKORDBOX: &str = "convert the library to rekordbox XML";
const AS_STEPMANIA: &str = "open it in a step editor and save it as .sm or .ssc";

/// Refuses a file that its first bytes give away.
pub(super) fn check_signature(bytes: &[u8]) -> Result<()> {
    const KINDS: [(usize, &[u8], &str, &str); 16] = [
        (8, b"NUND", "a Cubase or Nuendo project", AS_MIDI),
        (0, b"HIERARCHY", "BVH mocap, which has no beats", EXPECTED),
        (0, b"FLhd", "an FL Studio project", AS_MIDI),
        (0, b"BtWg", "a Bitwig project", AS_MIDI),
        (0, b"\x23\x47\xc0\xcb", "a Logic or GarageBand project", AS_MIDI),
        (1, b"0010111100101011", "a Pro Tools session", AS_MIDI),
        (1, b"FICHIER GUITAR PRO", "a Guitar Pro score", AS_MIDI),
        (0, b"BCFZ", "a Guitar Pro score", AS_MIDI),
        (0, b"SMF2CLIP", "a MIDI 2.0 clip", AS_MIDI),
        (0, b"\x06\x49", "an Ableton analysis file", "give the set itself, which ends in .als"),
        (0, b"PMAI", "a rekordbox analysis file", "export the collection from rekordbox as XML"),
        (0, b"BZh", "a Sonic Visualiser session, or another bzip2 file", AS_LABELS),
        (0, b"SQLite format 3\0", "a database, such as an Audacity project or a DJ's library", AS_LABELS),
        (0, b"\xd0\xcf\x11\xe0", "an Excel workbook, or another Office file", AS_CSV),
        (0, b"%PDF-", "a PDF", AS_CSV),
        (0, b"{\\rtf", "rich text", AS_CSV),
    ];
    if container_of(bytes).is_some() {
        return Err(not_read(SONG, FIND_BEATS));
    } else if bytes.starts_with(b"PK\x03\x04") {
        return Err(of_zip(bytes));
    }
    let found =
        KINDS.iter().find(|(at, mark, ..)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
    found.map_or(Ok(()), |(.., kind, way_out)| Err(not_read(kind, way_out)))
}

/// A ZIP ends with the names of its files.
fn of_zip(bytes: &[u8]) -> Error {
    const KINDS: [(&str, &str, &str); 8] = [
        (".osu", "an osu! archive", "unzip it, and give one of its .osu files"),
        (".ssc", "a ZIP of StepMania charts", "unzip it, and give the .ssc file"),
        ("xl/workbook", "an Excel workbook", AS_CSV),
        (".mscx", "a MuseScore score", AS_MIDI),
        ("score.gpif", "a Guitar Pro score", AS_MIDI),
        ("META-INF/container.xml", "a MusicXML score", AS_MIDI),
        ("Song/song.xml", "a Studio One song", AS_MIDI),
        ("project.xml", "a DAWproject file", AS_MIDI),
    ];
    let names = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(1 << 16)..]);
    match KINDS.iter().find(|(name, ..)| names.contains(name)) {
        Some((_, kind, way_out)) => not_read(kind, way_out),
        None => not_read("a ZIP or a workbook", "unzip it, or save the sheet as CSV"),
    }
}

/// Refuses text that has numbers enough to be mistaken for a beat list.
pub(super) fn check_lines(text: &str) -> Result<()> {
    const KINDS: [(&str, &str, &str); 9] = [
        ("essentia:", "Essentia's YAML", "have it write JSON"),
        ("[SyncTrack]", "a Clone Hero chart", AS_MIDI),
        ("#GAP:", "a DWI or UltraStar chart", AS_STEPMANIA),
        ("#WAV01 ", "a BMS chart", AS_STEPMANIA),
        ("FCM:", "an edit decision list, in timecode", AS_LABELS),
        ("SESSION NAME:", "a Pro Tools session's text", AS_MIDI),
        ("WEBVTT", "a subtitle file", AS_LABELS),
        ("[00:", "an LRC file of lyrics", "if its times are beats, take the brackets off them"),
        ("INDEX 01 ", "a CD cue sheet, which has no beats", EXPECTED),
    ];
    let kind =
        |(_, line): (usize, &str)| KINDS.iter().find(|(start, ..)| line.trim_start().starts_with(start));
    lines(text).take(60).find_map(kind).map_or(Ok(()), |(_, kind, way_out)| Err(not_read(kind, way_out)))
}

/// For XML that is neither Ableton's nor rekordbox's.
pub(super) fn of_xml(root: &str) -> Error {
    match root {
        "NML" => not_read("a Traktor collection", AS_REKORDBOX),
        "VirtualDJ_Database" => not_read("a VirtualDJ database", AS_REKORDBOX),
        "score-partwise" | "score-timewise" => not_read("a MusicXML score", AS_MIDI),
        "museScore" => not_read("a MuseScore score", AS_MIDI),
        "lmms-project" => not_read("an LMMS project", AS_MIDI),
        "Session" => not_read("an Ardour session", AS_MIDI),
        "MasterTrack" | "tracklist" | "tracklist2" => not_read("a Cubase track", AS_MIDI),
        "sv" => not_read("a Sonic Visualiser layer", AS_LABELS),
        "xmeml" | "fcpxml" | "PremiereData" => not_read("a video editor's timeline", AS_LABELS),
        _ if root.eq_ignore_ascii_case("html") => not_read("a web page", "download the file itself"),
        _ => not_read(&format!("XML of a kind that the player does not read, {}", quoted(root)), EXPECTED),
    }
}

fn not_read(kind: &str, way_out: &str) -> Error {
    Error::Unsupported(format!("this is {kind}; {way_out}"))
}
