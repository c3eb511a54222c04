//! Standard MIDI files.

use player_motion::Exact;

use super::reading::{anchors, found, metres, read, refusal, sections, times};
use crate::Origin;

/// 96 ticks to a beat.
pub(super) fn midi(format: u8, tracks: &[&[&[u8]]]) -> Vec<u8> {
    let mut bytes = [b"MThd\0\0\0\x06\0", &[format, 0, tracks.len() as u8, 0, 96][..]].concat();
    for track in tracks {
        let events = [&track.concat()[..], b"\0\xff\x2f\0"].concat();
        bytes.extend([b"MTrk", &(events.len() as u32).to_be_bytes(), &events[..]].concat());
    }
    bytes
}

fn tempo(delta: u8, microseconds: u32) -> Vec<u8> {
    [&[delta, 0xff, 0x51, 3], &microseconds.to_be_bytes()[1..]].concat()
}

fn meter(delta: u8, quarters: u8) -> [u8; 8] {
    [delta, 0xff, 0x58, 4, quarters, 2, 24, 8]
}

#[test]
fn midi_keeps_every_tempo_change_of_every_track() {
    let notes_with_running_status: &[u8] = &[0, 0x90, 60, 64, 48, 60, 0, 0, 0xf0, 2, 1, 0xf7];
    let file = midi(
        1,
        &[&[&tempo(0, 1_000_000), &tempo(120, 250_000)], &[notes_with_running_status, &tempo(0, 400_000)]],
    );
    assert_eq!(anchors(&file, Origin::Downbeat), [(0.0, 0.0), (0.5, 0.5), (1.25, 0.8), (2.25, 1.05)]);
    let read = read(&file, Origin::Downbeat).unwrap();
    assert_eq!(
        (read.beats.map.seconds_at(&Exact::ratio(41, 4)), read.warnings.len()),
        (Some(Exact::ratio(305, 100)), 0)
    );
}

#[test]
fn a_short_first_bar_in_midi_is_a_pickup() {
    let file = midi(0, &[&[&tempo(0, 600_000), &meter(0, 1), &meter(96, 4)]]);
    assert_eq!(anchors(&file, Origin::Downbeat)[0], (-1.0, 0.0));
    assert_eq!(anchors(&file, Origin::First)[0], (0.0, 0.0));
}

#[test]
fn midi_without_true_beats_is_refused_and_its_default_tempo_is_never_silent() {
    let mut smpte = midi(0, &[&[]]);
    assert!(read(&smpte, Origin::First).unwrap().warnings[0].contains("120 BPM"));
    smpte[12] = -25i8 as u8;
    assert!(refusal(&smpte).contains("SMPTE"));
    assert!(refusal(midi(2, &[&[], &[]])).contains("format 2"));
    assert!(refusal(midi(0, &[&[&tempo(5, 0)]])).starts_with("track 1, tick 5"));
    let whole = midi(1, &[&[&tempo(0, 400_000)], &[&tempo(9, 300_000)]]);
    (1..whole.len()).for_each(|length| assert!(read(&whole[..length], Origin::First).is_err(), "{length}"));
}

#[test]
fn faults_outside_the_tempo_do_not_hide_it() {
    let conductor: &[&[u8]] = &[&tempo(0, 600_000), &tempo(96, 400_000)];
    let with_notes = |notes: &[u8]| midi(1, &[&[notes], conductor]);
    let whole = with_notes(b"\0\x90\x3c\x40");
    for file in [
        with_notes(b"\0\x90\x3c\x40\0\xff\x01\x01a\x10\x3c\0"),
        with_notes(b"\0\x90\x3c\x40\0\xf0\x02\x01\xf7\x10\x3c\0"),
        with_notes(b"\0\x90\x3c\x80\0\xff\x59\x02\x20\x07"),
        [&whole[..], b"\r\n"].concat(),
        [&whole[..], &[0x1a; 100]].concat(),
        [&[0; 128], &whole[..]].concat(),
        [b"RIFF\0\0\0\0RMIDdata\0\0\0\0", &whole[..]].concat(),
    ] {
        assert_eq!(times(&found(file), [0.0, 1.0, 3.0]), [0.0, 0.6, 1.4]);
    }
}

#[test]
fn markers_become_sections_that_each_have_a_name_of_their_own() {
    let marker = |name: &[u8]| [&[96, 0xff, 6, name.len() as u8], name].concat();
    let markers = [&b"Chorus"[..], b"", b"chorus\0", b"a\x1b\nb"].map(marker).concat();
    let song = found(midi(0, &[&[&meter(0, 1), &meter(96, 3), &markers]]));
    assert_eq!(sections(&song), [("Chorus", 1.0), ("Marker", 2.0), ("chorus 2", 3.0), ("a b", 4.0)]);
    assert_eq!(metres(&song), [(0.0, 3.0)]);
}
