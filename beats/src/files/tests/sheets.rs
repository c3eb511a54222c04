//! Spreadsheets and marker exports, in which the times are one column among several.

use super::reading::{anchors, found, read_track, refusal, times};
use crate::Origin;

const BEATS: u32 = 24;

fn milliseconds(beat: u32) -> u32 {
    400 + 500 * beat + beat * beat % 7 * 3
}

/// A row for each beat, with these filled in: `{t}` its seconds, `{c}` those with a comma, `{clock}` as on a
/// stopwatch, `{ms}`, `{m,s}` in grouped milliseconds, `{gap}` its length, `{end}` the next one's time, `{tc}`
/// timecode, `{n}` its number, `{b}` its bar and `{p}` its place in that. `{first}` is a name on one row only.
fn sheet(header: &str, row: &str, footer: &str) -> String {
    let line = |beat: u32| {
        let (ms, next) = (milliseconds(beat), milliseconds(beat + 1));
        let seconds = |ms: u32| format!("{}.{:03}", ms / 1000, ms % 1000);
        let grouped = |mark| if ms < 1000 { ms.to_string() } else { seconds(ms).replace('.', mark) };
        let fields = [
            ("{t}", seconds(ms)),
            ("{c}", seconds(ms).replace('.', ",")),
            ("{clock}", format!("00:{:0>6}", seconds(ms))),
            ("{ms}", ms.to_string()),
            ("{m,s}", grouped(",")),
            ("{m.s}", grouped(".")),
            ("{m s}", grouped("\u{202f}")),
            ("{m's}", grouped("'")),
            ("{gap}", seconds(next - ms)),
            ("{end}", seconds(next)),
            ("{tc}", format!("01:00:{:02}:{:02}", ms / 1000, ms % 1000 / 40)),
            ("{df}", format!("00;00;{:02};{:02}", ms / 1000, ms % 1000 / 40)),
            ("{n}", (beat + 1).to_string()),
            ("{b}", (beat / 4 + 1).to_string()),
            ("{p}", (beat % 4 + 1).to_string()),
            ("{first}", if beat == 0 { "\"01 song, live.wav\"" } else { "" }.into()),
        ];
        fields.iter().fold(row.to_string(), |row, (name, value)| row.replace(name, value)) + "\n"
    };
    format!("{header}\n{}{footer}", String::from_iter((0..BEATS).map(line)))
}

#[test]
fn the_times_are_found_by_what_their_column_holds() {
    let expected = Vec::from_iter((0..BEATS).map(|it| (f64::from(it), f64::from(milliseconds(it)) / 1e3)));
    let mut misread = Vec::new();
    for (header, row, footer) in [
        ("", "{first},{t},\"{p}\"", ""),
        ("", "{first},{t},\"120.2 bpm\"", ""),
        ("", "{first},{t}", ""),
        ("", "{first},{t},{gap},{p}", ""),
        ("", "{gap},{t}", ""),
        ("", "{n}\t{gap}\t{t}", ""),
        ("Beat,Length (s),Time (s)", "{n},{gap},{t}", ""),
        ("Duration (sec),Position", "{gap},{t}", ""),
        ("Delta time,Elapsed", "{gap},{t}", ""),
        ("Lap,Lap time,Total time", "{n},00:0{gap},{clock}", ""),
        ("Lap;Split;Overall", "Lap {n};0,5;{c}", ""),
        ("Bar,Time sig,Seconds", "{b},4,{t}", ""),
        ("Bar,Beat,Time Signature,BPM,Time", "{b},{p},4/4,120,{t}", ""),
        ("Times played,Start", "{n},{t}", ""),
        ("Fade time,Cue time", "2.5,{t}", ""),
        ("Time of day,Song time", "20:15,{t}", ""),
        ("End,Time", "{end},{t}", ""),
        ("Frame,Timecode,Seconds", "{ms},{tc},{t}", ""),
        ("Time,Seconds", "{tc},{t}", ""),
        ("Start,Seconds", "{b}.{p}.00,{t}", ""),
        ("Position,Time", "{b}.{p},{t}", ""),
        ("Samples,Seconds,ms", "{ms}0,{t},{ms}", ""),
        ("#,Name,Start,End,Length", "M{n},{n},0:{t},,", ""),
        ("#,Name,Start,End,Length", "M{n},,{t},,", ""),
        ("Name\tStart\tDuration\tTime Format\tType", "Marker {n}\t0:{t}\t0:00.000\tdecimal\tCue", ""),
        ("TIME,VALUE,DURATION,LABEL", "{t},{p},{gap},New Point", ""),
        (",time,beat", "{n},{t},{p}", ""),
        ("Cue,ms", "A,\"{m,s}\"", ""),
        ("Cue;Zeit (ms)", "A;{m.s}", ""),
        ("Cue;Millisecondes", "A;{m s}", ""),
        ("Cue\tMilliseconds", "A\t{m's}", ""),
        ("ms", "{m,s}", ""),
        ("ms", "\"{m,s}\"", ""),
        ("Milliseconds", "{m s}", ""),
        ("Cue,Time", "A,\"{m,s} ms\"", ""),
        ("time,note", "{t},\"turn\nthen \"\"clap\"\"\"", ""),
        ("time,note", "{t},\"turn\n\n# 2 times\n3\"", ""),
        ("note,time", "\"turn,\n2, 3\",{t}", ""),
        ("note;time", "\"turn, hop,\nclap\";{c}", ""),
        ("\"Time\n(s)\",note", "{t},12\" single", ""),
        ("time,note", "{t},\"", ""),
        ("Cue,time", "A,{t}", "Total,148.1\n"),
        ("Cue,time", "A,{t}", "Total:,11.9\nAverage,6.1\n"),
        ("Beat,time", "{n},{t}", "Count,24\nMin,0.4\nMax,11.9\n"),
        ("Beat;Zeit", "{n};{c}", ";\nInsgesamt;12,4\n"),
        ("Beat,time,length", "{n},{t},{gap}", "Total,,12.0\n"),
        ("Beat,time", "{n},{t}", "Song length,3:20\n"),
        ("time", "{t}", "147.741\n"),
    ] {
        let list = sheet(header, row, footer);
        let read = std::panic::catch_unwind(|| anchors(&list, Origin::Downbeat));
        misread.extend((read.ok().as_ref() != Some(&expected)).then_some((header, row, footer)));
    }
    assert_eq!(misread, []);
}

#[test]
fn a_sheet_with_no_one_column_of_seconds_is_refused_with_the_cause() {
    let mut wrong = Vec::new();
    for (header, row, cause) in [
        ("#,Name,Start,End,Length", "M{n},{n},{tc},,", "is timecode"),
        ("Marker Name\tIn\tOut", "{n}\t{df}\t{df}", "is timecode"),
        ("Marker Name,In,Out", "{n},{df},{df}", "is timecode"),
        ("", "{n},{tc}", "is timecode"),
        ("", "{tc}", "is timecode"),
        ("Cue,Time,Fade", "{n}.5,{tc},2", "is timecode"),
        ("Name,In", "{b}.{p},{tc}", "is timecode"),
        ("#,Name,Start,End,Length", "M{n},{n},{b}.{p}.00,,", "is a bar and a beat"),
        ("Name,Position", "{n},{b}.{p}.1.0", "is a bar and a beat"),
        ("Name\tLocation", "{n}\t{b}|{p}|000", "is a bar and a beat"),
        ("Name,Start", "{n},{b}.{p}", "is a bar and a beat"),
        ("#,Name,Start,End,Length", "M{n},{n},{ms}0,,", "not beats in seconds"),
        ("Name,Frame", "{n},{ms}", "frames"),
        ("Name,In", "{n},{ms}", "not beats in seconds"),
        ("Lap,Lap time", "{n},{gap}", "lengths"),
        ("Tapped time,Corrected time", "{t},{end}", "2 columns of times"),
        ("Start,End", "{t},{end}", "region"),
    ] {
        let read = super::reading::read(sheet(header, row, "").as_bytes(), Origin::Downbeat);
        let message = read.map_or_else(|error| error.to_string(), |_| "accepted".into());
        wrong.extend((!message.contains(cause)).then_some((header, row, message)));
    }
    assert_eq!(wrong, []);
}

#[test]
fn times_that_run_along_the_rows_are_refused() {
    for list in [
        "0.4,0.9,1.4,1.9",
        "0.4 0.9 1.4 1.9\n2.4 2.9 3.4 3.9\n",
        "0,4;0,9;1,4",
        "Beat,1,2,3,4\nTime,0.4,0.9,1.4,1.9\n",
        "Bar,1,2,3\n1,0.4,0.9,1.4\n2,1.9,2.4,2.9\n3,3.4,,\n",
        "Bar,Beat 1,Beat 2\n1,0.4,0.9\n2,1.4,1.9\n3,2.4,2.9\n",
    ] {
        assert!(refusal(list).ends_with("list one beat to a line"), "{list}: {}", refusal(list));
    }
}

#[test]
fn one_of_two_columns_of_times_can_be_chosen() {
    let list = sheet("Tapped time,Corrected time", "{t},{end}", "");
    assert_eq!(times(&read_track(&list, "corrected").unwrap(), [0.0]), [0.903]);
}

#[test]
fn a_total_is_left_out_with_a_warning() {
    assert!(
        found(sheet("Cue,time", "A,{t}", "Total,148.1")).warnings[0].starts_with("line 26 and any after")
    );
}
