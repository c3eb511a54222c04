//! MIDI clock and MTC as they are sent, against the sound; and MIDI as a control.

use std::sync::mpsc::{Receiver, sync_channel};

use player_sync::*;

use super::*;
use crate::control::MidiMap;
use crate::midi_sender::MidiSender;

const LEAD: f64 = 0.03;

/// Ten seconds at 120 BPM, from 01:00:00:00.
fn sending(rate: FrameRate) -> (Show, Receiver<(f64, [u8; 10])>) {
    let (mut programme, (queue, sent)) = (programme(&[false], 1280, &[0.0]), sync_channel(10_000));
    let timecode = Some(SongTimecode { start: "01:00:00:00".parse().unwrap(), rate, ltc: None });
    programme.first.song = Song { timecode, ..(*programme.first.song).clone() }.into();
    let plan =
        MidiOutputPlan { port: String::new(), sends_clock: true, sends_mtc: true, lead: Seconds(LEAD) };
    programme.sync.midi_outputs.push(At { line: 1, value: plan.clone() });
    let sink = move |time: HostTime, bytes: &[u8]| {
        queue.try_send((time.0, std::array::from_fn(|it| bytes.get(it).copied().unwrap_or(0)))).unwrap();
    };
    let mut show =
        Show::with_midi(programme, PlayState::Stopped, vec![MidiSender::new(plan, Box::new(sink))]);
    show.rehearsal.conductor.set_midi_aheads(vec![Seconds(LEAD + 0.02)]);
    (show, sent)
}

#[test]
fn a_receiver_that_counts_the_messages_is_where_the_sound_is_through_seeks_loops_and_pauses() {
    for (rate, _) in FrameRate::ALL {
        let (mut show, sent) = sending(rate);
        show.run(0.3)
            .obey(Control::Go)
            .run(1.0)
            .obey(Control::Seek(Seconds(5.03)))
            .run(1.0)
            .obey(Control::Pause)
            .run(0.3);
        show.obey(Control::Play)
            .run(0.5)
            .obey(Control::Loop(Beat(13.0), Beat(15.0)))
            .run(3.0)
            .obey(Control::Stop)
            .run(0.3);
        let frame_heard = |time: f64| {
            let frame = ((time + LEAD - LATENCY) * 48_000.0).round() as usize;
            let [sample, next] = [frame, frame + 1].map(|it| show.sound[it]);
            (next - sample == 1.0).then_some(f64::from(sample) - 1.0)
        };
        let (mut next_clock, mut is_running, mut pieces, mut checked, mut others) =
            (0, false, Vec::new(), [0; 2], Vec::new());
        for (time, bytes) in sent.try_iter() {
            match bytes[0] {
                0xF8 if is_running => {
                    checked[0] += frame_heard(time)
                        .inspect(|&it| assert_eq!(it, f64::from(next_clock) * 1000.0))
                        .iter()
                        .count();
                    next_clock += 1;
                }
                0xF8 => {}
                0xF1 => {
                    assert_eq!(usize::from(bytes[1] >> 4), pieces.len());
                    pieces.push((time, u32::from(bytes[1] & 0xF)));
                }
                0xF0 => pieces.clear(),
                0xF2 if !is_running => next_clock = 6 * (u32::from(bytes[1]) + 128 * u32::from(bytes[2])),
                0xFA..=0xFC => is_running = bytes[0] != 0xFC,
                other => panic!("{other:x}"),
            }
            others.extend((![0xF8, 0xF1].contains(&bytes[0])).then(|| format!("{:X}", bytes[0])));
            if pieces.len() == 8 {
                let [frames, seconds, _, hours] = [0, 2, 4, 6].map(|it| pieces[it].1 + 16 * pieces[it + 1].1);
                let place = f64::from(seconds * rate.per_second().round() as u32 + frames)
                    / rate.per_second()
                    * 48_000.0;
                assert_eq!(hours, 1 + 32 * rate as u32);
                checked[1] +=
                    frame_heard(pieces[0].0).inspect(|it| assert!((it - place).abs() <= 0.5)).iter().count();
                pieces.clear();
            }
        }
        assert!(checked[0] > 230 && checked[1] > 50 && !is_running, "{checked:?}");
        assert!(
            others.join(" ").starts_with("F2 F0 F2 F0 FA FC F2 F0 FB FC F2 F0 F2 F0 FB FC F2 F0 FB"),
            "{others:?}"
        );
    }
}

#[test]
fn notes_controllers_programs_and_show_control_become_commands() {
    let rule = |kind, number, command: &str, to| At {
        line: 1,
        value: MidiRule { kind, number, channel: Some(2), command: command.into(), to },
    };
    let rules = vec![
        rule(MidiKind::Note, Some(36), "go", [0.0, 1.0]),
        rule(MidiKind::Controller, Some(7), "volume {}", [0.0, 2.0]),
        rule(MidiKind::Controller, Some(64), "panic", [0.0, 1.0]),
        rule(MidiKind::Program, None, "song {}", [1.0, 128.0]),
    ];
    let mut map = MidiMap::new(MidiInputPlan { port: String::new(), msc: Some(5), rules });
    let cases: [(&[u8], _); _] = [
        (&[0x91, 36, 1], Some(Control::Go)),
        (&[0x91, 36, 0], None),
        (&[0x90, 36, 100], None),
        (&[0xB1, 7, 127], Some(Control::Volume(2.0))),
        (&[0xB1, 7, 0], Some(Control::Volume(0.0))),
        (&[0xB1, 64, 70], Some(Control::Panic)),
        (&[0xB1, 64, 90], None),
        (&[0xC1, 2], Some(Control::Song(SongChoice::Number(3)))),
        (b"\xF0\x7F\x05\x02\x10\x012.0\x001\xF7", Some(Control::Cue(SongChoice::Number(2), true))),
        (b"\xF0\x7F\x7F\x02\x7F\x08\xF7", Some(Control::Panic)),
        (b"\xF0\x7F\x06\x02\x10\x01\xF7", None),
    ];
    for (bytes, control) in cases {
        assert_eq!(map.read(bytes), Vec::from_iter(control), "{bytes:x?}");
    }
}

#[test]
fn a_cue_that_names_no_song_starts_none() {
    let mut show = Show::new(programme(&[false; 2], 256, &[0.0]), PlayState::Stopped);
    let cue = |number| Control::Cue(SongChoice::Number(number), true);
    assert_eq!(show.run(0.2).obey(cue(9)).run(0.2).status(), (StatusState::Stopped, "song1"));
    assert_eq!(show.obey(cue(2)).run(0.2).status(), (StatusState::Playing, "song2"));
}
