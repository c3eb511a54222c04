//! Beat lists, however they are saved.

use super::reading::{anchors, read, refusal};
use crate::{FoundTempo, Origin, SuspectKind};

/// A header, and a row in which T is the time, M that in milliseconds, P the position in the bar,
/// Z that from zero, B the bar, N the row's number, W and F a word and a flag for a downbeat.
const LAYOUTS: [(&str, &str); 13] = [
    ("", "T|P"),
    ("", "T|Z"),
    ("", "T|P|B"),
    ("", "T|B~P"),
    ("", "T|T|P"),
    ("", "T|T|W"),
    ("", "N|T|P"),
    ("", "B|P|T"),
    ("time_seconds|type", "T|W"),
    ("Bar|Beat|Time", "B|P|T"),
    ("START|END|LABEL", "T|T|B~P"),
    ("time_ms|beat", "M|P"),
    ("seconds|downbeat", "T|F"),
];

/// The list, as some program or person might save it, and the anchors that it stands for.
pub(super) fn saved_list(random: &mut fastrand::Rng) -> (Vec<u8>, Vec<(f64, f64)>) {
    let (header, layout) = LAYOUTS[random.usize(..LAYOUTS.len())];
    let (meter, mut ms) = (random.usize(3..6), random.u32(0..3000));
    let (pickup, separator) =
        (random.usize(..meter), ["\t", ",", ";", " ", ", ", "\t ", "|"][random.usize(..7)]);
    let mark = if separator.contains(',') || random.bool() { "." } else { "," };
    let quote = if separator.len() == 1 && random.u8(..4) == 0 { "\"" } else { "" };
    let titles = ["", "Opener, take 2\n\n", "# 120 BPM; tapped\n", "120 BPM\n", "01 Opener\n2026-03-01\n"];
    let mut text = format!("{}{}\n", titles[random.usize(..titles.len())], header.replace('|', separator));
    let mut expected = Vec::new();
    for index in 0..random.usize(12..40) {
        ms += random.u32(400..480);
        let (bar, place) = ((index + meter - pickup) / meter, (index + meter - pickup) % meter);
        for letter in format!("\"{layout}\"").chars() {
            text += &match letter {
                'T' => (f64::from(ms) / 1e3).to_string().replace('.', mark),
                'M' => ms.to_string(),
                'P' => (place + 1).to_string(),
                'Z' => place.to_string(),
                'B' => bar.to_string(),
                'N' => (index + 1).to_string(),
                'W' => if place == 0 { "Downbeat" } else { "beat" }.into(),
                'F' => u8::from(place == 0).to_string(),
                '~' => ".".into(),
                '|' => format!("{quote}{separator}{quote}"),
                _ => quote.into(),
            };
        }
        text += ["\n", "\n", "\n\n", "\n# chorus\n", " \n"][random.usize(..5)];
        expected.push((index as f64 - pickup as f64, f64::from(ms) / 1e3));
    }
    let text = text.replace('\n', ["\n", "\r\n", "\r"][random.usize(..3)]);
    let bytes = match random.u8(..4) {
        0 => format!("\u{feff}{text}").into_bytes(),
        1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into_bytes(),
    };
    (bytes, expected)
}

#[test]
fn every_layout_gives_the_same_map_however_it_is_saved() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..3000 {
        let (bytes, expected) = saved_list(&mut random);
        assert_eq!(anchors(&bytes, Origin::Downbeat), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_pickup_is_negative_unless_the_origin_is_the_first_beat() {
    let lists = [
        "0.5\t0.5\tb\n1\t1\tdb,3/4,2\n\\\t100\t200\n1.5\t1.5\tb,,7\n",
        "0.5\t0.5\t\n1\t1\t1\n1.5\t1.5\t\n",
        "0:00.5,Beat 4\n0:01,Beat 1\n0:01.5,Beat 2\n",
        "0.5 s,0,4\n1 s,1,1\n1.5 s,1,2\n",
        "Sample song\n0.5 4\n1 1\n1.5 2\n",
        "Ms Groove\n0.5 4\n1 1\n1.5 2\n",
        "time,bpm,beat\n0.5,120,4\n1,120,1\n1.5,120,2\n",
        "0.5,1.10\n1,2.1\n1.5,2.2\n",
        "\"0,5\",3\n1,1\n\"1,5\",2\n",
        r#"{"beats": [0.5, 1.0, 1.5], "downbeats": [0.1, 1.03], "tempo_bpm": null}"#,
        r#"{"schema": "stemlab.beat-timeline.v1", "source_audio": {"sample_rate": 100}, "origin_beat": 8,
            "beats": [{"beat": 7, "frame": 50}, {"beat": 8, "frame": 100}, {"beat": 9, "frame": 150}]}"#,
    ];
    for list in lists {
        assert_eq!(anchors(list, Origin::Downbeat), [(-1.0, 0.5), (0.0, 1.0), (1.0, 1.5)], "{list}");
        assert_eq!(anchors(list, Origin::First), [(0.0, 0.5), (1.0, 1.0), (2.0, 1.5)], "{list}");
    }
}

#[test]
fn without_marks_beat_zero_is_the_first_beat() {
    for list in [
        "0,5\n1\n1,5",
        "Zeit\n0,5\n1,0\n1,5\n",
        "[0.5, 1, 1.5]",
        "0.5,120\n1,120\n1.5,120",
        "0.5 0\n1 1\n1.5 2",
        "０.５\n1\n1.5",
    ] {
        assert_eq!(anchors(list, Origin::Downbeat), [(0.0, 0.5), (1.0, 1.0), (2.0, 1.5)], "{list}");
    }
    assert_eq!(anchors("1,3\n2,1\n3,2\n", Origin::Downbeat), [(-1.0, 1.0), (0.0, 2.0), (1.0, 3.0)]);
}

#[test]
fn a_word_among_the_counts_does_not_hide_them() {
    let list = "0.5,3\n1,4\n1.5,1\n2,2\n2.5,3\n3,4\n3.5,chorus\n4,2\n4.5,3\n";
    assert_eq!(anchors(list, Origin::Downbeat)[0], (-2.0, 0.5));
}

#[test]
fn a_doubtful_title_and_a_footer_are_left_out_with_a_warning() {
    let FoundTempo { beats, warnings, .. } =
        read(b"about 0.5\n1\n1.5\n2\nend of take\n", Origin::First).unwrap();
    assert_eq!(beats.map.anchors().len(), 3);
    assert!(warnings[0].starts_with("line 1 is taken for a title") && warnings[1].starts_with("line 5"));
}

#[test]
fn what_is_not_beats_is_refused_with_the_line_and_the_cause() {
    for (list, expected) in [
        ("# parts\n0\t10\tintro\n10\t20\tverse\n", "line 2: this label is a region"),
        ("0.5\t0.5\t\n1\t1.2\t\n1.5\t1.5\t\n", "line 2: this label is a region"),
        ("start;end\n0,5;0,9\n1;1,4\n", "line 2: this label is a region"),
        ("0.5\n1\n\n0.75\n", "line 4: time runs backwards"),
        ("0.5\n1\n1.0\n", "line 3: 1 s is the time of line 2 too"),
        ("0.5\n1..0\n1.5\n", "line 2: \"1..0\" is not a time"),
        ("0.5x\n1\n1.5\n", "line 1: \"0.5x\" is not a time"),
        ("time,beat\nNaN,4\n1,1\n1.5,2\n", "line 2: \"NaN\" is not a time"),
        ("time,beat\n,4\n1,1\n1.5,2\n", "line 2: \"\" is not a time"),
        ("0.5\n#N/A\n1.5\n", "line 2: \"#N/A\" is not a time"),
        ("1,1\n2,2\n3,3\n", "line 1: \"1,1\" may be one time or a time and a count"),
        ("22050\n44100\n66150\n", "line 2: these times are typically 22050.000 s apart"),
        ("0\t0\tintro\n31\t31\tverse\n58\t58\tchorus\n", "line 2: these times are typically"),
        ("frame,label\n1,a\n2,b\n", "line 1: the times are in frames"),
        ("time,bpm\n0,120\n4,130\n8,140\n", "line 2: the rows say 130 BPM"),
        ("My three parts\n0.5 0.9 a\n1 1.4 b\n", "line 2: this label is a region"),
        ("dear diary\n", "line 1: there is no column of times"),
        ("0.5\n", "a tempo takes at least two beats"),
    ] {
        assert!(refusal(list).starts_with(expected), "{list}: {}", refusal(list));
    }
}

#[test]
fn a_lost_beat_and_an_extra_one_are_suspected_but_a_change_of_tempo_is_not() {
    let suspects = |times: Vec<f64>| {
        let list: Vec<_> = times.iter().map(f64::to_string).collect();
        let tempo = read(list.join("\n").as_bytes(), Origin::First).unwrap();
        tempo.suspects.iter().map(|it| (it.kind, it.seconds.0)).collect::<Vec<_>>()
    };
    let mut times: Vec<_> = (0..40).map(|beat| f64::from(beat) / 2.0).collect();
    times.remove(10);
    times.insert(25, 12.75);
    assert_eq!(suspects(times), [(SuspectKind::Missing, 4.5), (SuspectKind::Doubled, 12.5)]);
    assert_eq!(
        suspects((0..20).map(|beat| f64::from(beat) / 2.0).chain((10..30).map(f64::from)).collect()),
        []
    );
}

#[test]
fn a_count_never_stands_in_for_times_that_are_missing_or_unreadable() {
    for (list, expected) in [
        ("Beat,Time\n1,\n2,0.5\n3,1.0\n4,1.5\n", "line 2: \"\" is not a time"),
        ("Beat,Time\n1,00:00:00:13\n2,00:00:01:00\n3,00:00:01:12\n", "line 2: \"00:00:00:13\" is timecode"),
        ("Beat,Time\n1,#N/A\n2,1.0\n3,1.5\n4,2.0\n", "line 2: \"#N/A\" is not a time"),
        ("Beat,Time\n1,soon\n2,1.0\n3,1.5\n4,2.0\n", "line 2: \"soon\" is not a time"),
        ("Bar,Beat,Time\n1,1,0.5o\n1,2,1.0\n1,3,1.5\n", "line 2: \"0.5o\" is not a time"),
        ("Beat,Bar\n1,1\n2,1\n3,1\n4,1\n5,2\n", "line 2: these are counts"),
        ("Beat,Time\n0,0.5\n4,2.5\n8,4.5\n", "line 2: the rows are 4 beats apart"),
    ] {
        assert!(refusal(list).starts_with(expected), "{list}: {}", refusal(list));
    }
}

#[test]
fn a_list_that_may_be_of_something_else_gets_a_warning() {
    let warning = |list: &str| read(list.as_bytes(), Origin::Downbeat).unwrap().warnings.concat();
    assert!(warning("1\n2\n3\n4\n").contains("look like a count"));
    assert!(warning("0,120\n4,124\n8,126\n12,128\n").starts_with("15 BPM is unusual"));
    assert_eq!(warning("time\n1\n2\n3\n4\n"), "");
}

#[test]
fn only_marks_of_the_music_move_beat_zero() {
    for (list, first_beat) in [
        ("0.5\t0.5\t\n1\t1\t\n1.5\t1.5\tVerse 1\n2\t2\t\n", 0.0),
        ("Time,Lighting cue\n0.5,\n1,\n1.5,12\n2,\n", 0.0),
        ("Time,Strobe\n0.5,no\n1,yes\n1.5,no\n", 0.0),
        ("0.5,no,4\n1.0,no,1\n1.5,yes,2\n2.0,no,3\n", -1.0),
        ("Time,Downbeat\n0.5,\n1,\n1.5,x\n2,\n", -2.0),
        ("Time,Bar\n0.5,\n1,7\n1.5,\n2,\n", -1.0),
        ("0.5,no\n1.0,yes\n1.5,no\n", -1.0),
    ] {
        assert_eq!(anchors(list, Origin::Downbeat)[0], (first_beat, 0.5), "{list}");
    }
}
