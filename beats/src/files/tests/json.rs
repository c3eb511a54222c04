//! JAMS, and JSON as trackers and their users shape it.

use super::reading::{anchors, found, metres, read_track, refusal, sections, times};
use crate::Origin;

#[test]
fn beats_are_found_under_the_names_that_trackers_give_them() {
    for document in [
        r#"{"tempo": [120.0], "beats": [21, 43, 64], "beat_times": [0.5, 1.0, 1.5]}"#,
        r#"{"sr": 1000, "hop_length": 50, "beat_frames": [10, 20, 30]}"#,
        r#"{"lowlevel": {"hfc": 0.5}, "rhythm": {"beats_count": 3, "beats_position": [0.5, 1, 1.5]}}"#,
        r#"{"rhythm.bpm": 120, "rhythm.beats_position": [0.5, 1, 1.5]}"#,
        r#"{"bpm": 120, "ticks": [0.5, 1, 1.5], "bpmIntervals": [0.5, 0.5]}"#,
        r#"{"result": {"beatTimes": ["0.5", "1", "1.5"]}}"#,
        r#"{"beats_ms": [500, 1000, 1500]}"#,
        r#"{"beats": [[0.5], [1.0], [1.5]]}"#,
        r#"{"beats": {"times": [0.5, 1, 1.5], "count": 3}}"#,
        r#"[{"start": 0.5, "duration": 0.5}, {"start": 1}, {"start": 1.5}]"#,
    ] {
        assert_eq!(anchors(document, Origin::Downbeat), [(0.0, 0.5), (1.0, 1.0), (2.0, 1.5)], "{document}");
    }
}

#[test]
fn downbeats_are_times_counts_or_flags() {
    for document in [
        r#"{"beats": [0.5, 1, 1.5], "beat_positions": [4, 1, 2]}"#,
        r#"[[0.5, 4.0], [1, 1.0], [1.5, 2.0]]"#,
        r#"[{"time": 0.5, "downbeat": false}, {"time": 1, "downbeat": true}, {"time": 1.5}]"#,
        r#"{"beats": [{"start": 0.5}, {"start": 1}, {"start": 1.5}], "bars": [{"start": 1}]}"#,
    ] {
        assert_eq!(anchors(document, Origin::Downbeat)[0], (-1.0, 0.5), "{document}");
    }
    let spotify =
        r#"{"beats": [0.5, 1], "sections": [{"start": 0.5}, {"start": 2.5}], "segments": [{"start": 1}]}"#;
    assert_eq!(sections(&found(spotify)), [("Section 1", 0.0), ("Section 2", 4.0)]);
}

#[test]
fn json_without_beats_in_seconds_is_refused_with_the_cause() {
    for (document, expected) in [
        (r#"{"tempo": 120, "beats": [21, 43, 64]}"#, "beats: these beats are in frames or milliseconds"),
        (r#"{"beats": [0.5, null, 1.5]}"#, "beats, beat 2: "),
        (r#"{"beats": [{"at": 1}]}"#, "beats, beat 1: it has no \"time\""),
        (r#"{"beats": []}"#, "a tempo takes at least two beats"),
        (r#"{"tempo": 120}"#, "this JSON has no list named"),
        (r#"{"a": {"beats": [1, 2]}, "b": {"beats": [1, 3]}}"#, "it holds 2 lists of beats"),
        (r#"{"annotations": [{"namespace": "chord", "data": []}]}"#, "this JAMS file has no beats"),
    ] {
        assert!(refusal(document).starts_with(expected), "{document}: {}", refusal(document));
    }
}

#[test]
fn jams_annotations_that_differ_need_choosing() {
    let jams = r#"{"annotations": [
        {"namespace": "beat", "annotation_metadata": {"data_source": "taps"}, "data": {"time": [0.4, 1]}},
        {"namespace": "beat", "data": [{"time": 0.5, "value": null}, {"time": 1, "value": null}]}]}"#;
    assert!(refusal(jams).ends_with(r#"1 "taps", 2 "beat""#));
    assert_eq!(["taps", "2"].map(|it| times(&read_track(jams, it).unwrap(), [0.0])), [[0.4], [0.5]]);
}

#[test]
fn a_stated_time_signature_says_how_long_a_listed_beat_is() {
    let beat = |index: u32| {
        let value = format!(r#"{{"position": {}, "num_beats": 6, "beat_units": 8}}"#, index % 6 + 1);
        format!(r#"{{"time": {}, "value": {value}}}"#, f64::from(index) / 4.0)
    };
    let beats = Vec::from_iter((0..13).map(beat)).join(",");
    let eighths =
        found(format!(r#"{{"annotations": [{{"namespace": "beat_position", "data": [{beats}]}}]}}"#));
    assert_eq!((times(&eighths, [3.0]), metres(&eighths)), ([1.5], vec![(0.0, 3.0)]));
    let dotted = found("0\t0\tdb,6/8,0\n1\t1\tb\n2\t2\tdb\n3\t3\tb\n4\t4\tdb\n");
    assert_eq!((times(&dotted, [3.0]), metres(&dotted)), ([2.0], vec![(0.0, 3.0)]));
    assert!(dotted.warnings.iter().any(|it| it.contains("a row is 1.5 beats")));
    assert_eq!(times(&found("0\t1\tturn, 1/2\n1\t2\n2\t1\n3\t2\n4\t1\n"), [3.0]), [3.0]);
}
