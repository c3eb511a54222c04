//! REAPER projects and Ableton Live sets.

use super::reading::{found, metres, refusal, sections, times};
use super::songs::gzip;

fn reaper(lines: &str, points: &str) -> String {
    format!("<REAPER_PROJECT 0.1 \"7.0\" 0\n{lines}\n<TEMPOENVEX\nACT 0 -1\n{points}\n>\n>\n")
}

#[test]
fn reapers_header_holds_only_without_points() {
    let steady = found(reaper("TEMPO 90 6 8", ""));
    assert_eq!((times(&steady, [0.0, 300.0]), metres(&steady)), ([0.0, 200.0], vec![(0.0, 3.0)]));
    assert_eq!(times(&found(reaper("TEMPO 120 4 4", "PT 0 80 1")), [8.0]), [6.0]);
}

#[test]
fn a_reaper_ramp_is_straight_in_time_and_a_point_may_fall_between_beats() {
    let ramp = found(reaper("MARKER 1 2 mid 0", "PT 0 60 0\nPT 4 180 1"));
    assert_eq!(times(&ramp, [1.25, 3.0, 8.0, 11.0]), [1.0, 2.0, 4.0, 5.0]);
    assert_eq!(sections(&ramp), [("mid", 3.0)]);
    assert_eq!(times(&found(reaper("", "PT 0 60 1\nPT 1.5 120 1")), [1.0, 2.0]), [1.0, 1.75]);
}

#[test]
fn reapers_markers_and_regions_start_sections() {
    let lines = "TEMPO 120 4 4\n<NOTES 0 2\n|MARKER 9 1 no\n|>\n>\nMARKER 1 2 'The \"drop\"' 1 0 1 R\n\
                 MARKER 1 6 \"\" 1\nMARKER 1 4 \"\" 0\n<TRACK\n<ITEM\nPOSITION 0\nLENGTH 30\n>\n>";
    assert_eq!(sections(&found(reaper(lines, ""))), [("The \"drop\"", 4.0), ("Marker 1", 8.0)]);
}

#[test]
fn what_a_reaper_project_holds_and_is_not_followed_gets_a_warning() {
    let warning = |lines, points| found(reaper(lines, points)).warnings.concat();
    assert!(warning("PLAYRATE 1.1 0 0.25 4", "PT 0 60 1").contains("play rate of 1.1"));
    assert!(warning("", "PT 0 60 5\nPT 4 90 1").contains("curve of tempo at 0 s"));
    assert_eq!(warning("PLAYRATE 1 0 0.25 4", "PT 0 60 0\nPT 4 90 1"), "");
}

#[test]
fn a_faulty_reaper_project_is_refused_at_its_line() {
    for (points, expected) in [
        ("PT 0 0 1", "line 5: a tempo of 0.0 BPM"),
        ("PT 0 fast 1", "line 5: \"fast\" is not a number"),
        ("PT 2 90 1\nPT 1 90 1", "line 6: time runs backwards"),
        ("PT 0 90 1 4", "line 5: 4/0 is not a time signature"),
        ("", "this REAPER project states no tempo"),
    ] {
        assert!(refusal(reaper("", points)).starts_with(expected), "{}", refusal(reaper("", points)));
    }
}

/// As Live 9 keeps it, with the envelope inside the mixer.
fn live_set(points: &[(f64, f64)], signature: u32) -> Vec<u8> {
    let point = |(beat, bpm): &(f64, f64)| format!(r#"<FloatEvent Time="{beat}" Value="{bpm}"/>"#);
    let events = String::from_iter(points.iter().map(point));
    let set = format!(
        r#"<?xml version="1.0"?><Ableton><LiveSet><MasterTrack><DeviceChain><Mixer>
        <Tempo><ArrangerAutomation><Events>{events}</Events></ArrangerAutomation><Manual Value="100"/></Tempo>
        <TimeSignature><Manual Value="{signature}"/></TimeSignature></Mixer></DeviceChain></MasterTrack>
        <Locators><Locators><Locator><Time Value="6"/><Name Value="R&amp;B"/></Locator></Locators></Locators>
        </LiveSet></Ableton>"#
    );
    gzip(set.as_bytes())
}

#[test]
fn a_live_set_without_automation_has_its_mixers_tempo_and_metre() {
    let set = found(live_set(&[], 303));
    assert_eq!((times(&set, [0.0, 10.0]), metres(&set)), ([0.0, 6.0], vec![(0.0, 3.5)]));
    assert_eq!(sections(&set), [("R&B", 6.0)]);
}

#[test]
fn a_ramp_in_live_moves_in_sixteenth_notes() {
    let set = found(live_set(&[(-63_072_000.0, 60.0), (4.0, 60.0), (5.0, 300.0)], 201));
    // At 60, 120, 180 and 240 BPM.
    assert_eq!(times(&set, [4.0, 4.25, 4.5, 5.0, 6.0]), [4.0, 4.25, 4.375, 4.5208, 4.7208]);
}

#[test]
fn an_ableton_file_that_is_no_set_or_has_no_end_is_refused() {
    assert!(refusal("<Ableton><GroupDevicePreset/></Ableton>").contains("give the set"));
    assert!(refusal(live_set(&[(0.0, 60.0), (1e12, 61.0)], 201)).contains("more than a day"));
}
