//! The grids of DJs and rhythm games: rekordbox, osu! and StepMania.

use super::reading::{found, metres, read, read_track, refusal, sections, times};
use crate::Origin;

const COLLECTION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<DJ_PLAYLISTS Version="1.0.0"><COLLECTION Entries="4">
<TRACK TrackID="11" Name="Rock &amp; Roll" Artist="Us" TotalTime="60" Location="file://localhost/a%20b.mp3">
  <TEMPO Inizio="0.100" Bpm="120.00" Metro="4/4" Battito="3"/></TRACK>
<TRACK TrackID="12" Name="Rock &amp; Roll (Dub)" Artist="Us"><TEMPO Inizio="0.3" Bpm="60" Metro="3/4" Battito="1"/></TRACK>
<TRACK TrackID="13" Name="Horn"/>
<TRACK TrackID="14" Name="Siren"><TEMPO Inizio="0" Bpm="0.00"/></TRACK>
</COLLECTION><PLAYLISTS><NODE><TRACK Key="11"/></NODE></PLAYLISTS></DJ_PLAYLISTS>"#;

#[test]
fn a_track_is_chosen_by_its_title_its_file_its_number_or_a_part_of_its_name() {
    for (track, beat_zero) in
        [("rock & roll", 1.1), ("a b.mp3", 1.1), ("Us - Rock & Roll", 1.1), ("12", 0.3), ("dub", 0.3)]
    {
        assert_eq!(times(&read_track(COLLECTION, track).unwrap(), [0.0]), [beat_zero], "{track}");
    }
}

#[test]
fn a_track_that_is_not_named_or_has_no_grid_is_refused_with_the_choices() {
    assert!(refusal(COLLECTION).starts_with("it holds 4 tracks; choose by name or number with --track"));
    assert!(refusal(COLLECTION).ends_with(r#"13 "Horn", 14 "Siren""#));
    for (track, expected) in [
        ("rock", "2 of its tracks match"),
        ("jazz", "none of its tracks is \"jazz\""),
        ("horn", "the track \"Horn\" has no beat grid"),
        ("siren", "line 7: a tempo of 0.0 BPM"),
    ] {
        let message = read_track(COLLECTION, track).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
    assert!(read_track("0.5\n1\n", "a").unwrap().warnings[0].contains("one set of beats"));
}

fn osu(points: &str) -> String {
    format!(
        "\u{feff}osu file format v14\r\n[Events]\r\n0,0,\"a.jpg\"\r\n[TimingPoints]\r\n{points}\r\n[Colours]\r\n"
    )
}

#[test]
fn a_timing_point_off_the_grid_changes_only_the_beat_before_it() {
    let early = found(osu("-100,500,4,1,0,100,1,0\n2650,250,3,1,0,100,1,0"));
    assert_eq!(times(&early, [0.0, 5.0, 6.0, 7.0]), [-0.1, 2.4, 2.65, 2.9]);
    assert_eq!(metres(&early), [(0.0, 4.0), (6.0, 3.0)]);
    assert_eq!(times(&found(osu("0,500\n2030,500")), [3.0, 4.0, 5.0]), [1.5, 2.03, 2.53]);
}

#[test]
fn slider_speeds_set_no_tempo() {
    assert_eq!(times(&found(osu("0,500,4\n0,-50\n700,NaN,4,1,0,100,0,0")), [4.0]), [2.0]);
    assert!(refusal(osu("0,-100,4,1,0,100,0,0")).contains("no timing point that sets a tempo"));
    assert!(refusal(osu("0,0,4")).starts_with("line 5: a tempo of"));
}

#[test]
fn stepmanias_beat_zero_is_at_minus_its_offset() {
    let chart =
        "// made by hand\n#title:A#1\n#offset:0.25\n#bpms:4=60, // slow\n0=120;\n#LABELS:0=Song Start;";
    let song = read(chart.as_bytes(), Origin::First).unwrap();
    assert_eq!((times(&song, [0.0, 4.0, 5.0]), sections(&song)), ([-0.25, 1.75, 2.75], vec![]));
}

#[test]
fn a_stop_comes_after_its_beat_and_a_delay_before_it() {
    let song = found("#BPMS:0=120;\n#STOPS:2=1;\n#DELAYS:4=0.5;");
    assert_eq!(times(&song, [2.0, 2.5, 3.5, 4.0, 5.0]), [1.0, 2.25, 2.75, 3.5, 4.0]);
    for skipping in ["#BPMS:0=120,4=-120,5=120;", "#BPMS:0=120;#STOPS:4=-1;", "#BPMS:0=120;#WARPS:4=1;"] {
        assert!(refusal(skipping).contains("skips beats"), "{skipping}");
    }
}

#[test]
fn a_charts_own_timing_replaces_the_songs_and_charts_that_differ_need_choosing() {
    let chart =
        |name, timing| format!("#NOTEDATA:;\n#DIFFICULTY:{name};\n{timing}\n#NOTES:\n0000\n,\n0000\n;\n");
    let song = format!("#OFFSET:-1;\n#BPMS:0=120;\n#STOPS:1=9;\n{}", chart("Hard", "#BPMS:0=60;"));
    assert_eq!(times(&found(song.clone() + &chart("Edit", "#BPMS:0.0=60.0;")), [2.0]), [3.0]);
    let song = song + &chart("Easy", "");
    assert!(refusal(&song).starts_with("it holds 2 charts"));
    assert_eq!(["hard", "easy"].map(|it| times(&read_track(&song, it).unwrap(), [2.0])), [[3.0], [11.0]]);
}
