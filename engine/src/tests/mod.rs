//! The whole engine on virtual time. An allocation in either real-time call aborts.

mod bodies;
mod controls;
mod disk;
mod following;
mod form;
mod joins;
mod live;
mod midi;
mod outputs;
mod reloading;
mod soak;
mod standby;

use std::sync::Arc;

use player_animation::*;
use player_documents::json::{Table, Value};
use player_motion::*;
use player_osc::{Incoming, RigName, StatusState};
use player_profiles::Name;
use player_show::*;
use player_transport::*;

use super::rehearsal::Rehearsal;
use super::*;

#[global_allocator]
static ALLOCATOR: assert_no_alloc::AllocDisabler = assert_no_alloc::AllocDisabler;

const RATE: SampleRate = SampleRate(48_000);
/// At 120 BPM.
const FRAMES_PER_PIP: usize = 375;
const LATENCY: f64 = 0.01;
/// Each sample is its frame, plus this for each song before its own, plus one.
const SONG_STRIDE: usize = 1_000_000;

fn motion(values: Vec<f64>) -> Motion {
    let clock = Clock::exact(120.0, "test");
    let name = Name::new("level").unwrap();
    let recording = Recording::new(name.clone(), vec![name], clock, Value::object([]), Table::new(1, values));
    Motion::from_bare(recording.unwrap()).unwrap()
}

fn looping(values: Vec<f64>) -> Clip {
    let motion = motion(values);
    Clip::throughout(Arc::new(PoseTable::new(motion.profile(), [motion.recording()])))
}

/// Its pose is a tenth of its number from 1, and the clip `solo` is -1.
fn song(number: usize, pips: usize) -> PreparedSong {
    let samples: Vec<_> =
        (0..pips * FRAMES_PER_PIP).map(|frame| (number * SONG_STRIDE + frame + 1) as f32).collect();
    let map = BeatMap::constant(&120.into(), &0.into(), "test").unwrap();
    let sections = vec![Section { name: "Chorus".into(), beat: Beat(2.0) }];
    let grid = BeatGrid { sections, ..BeatGrid::new(TempoCurve::new(&map, Seconds(0.0)).unwrap(), RATE) };
    let song = Song::new(&format!("song{}", number + 1), Sound::in_memory(RATE, 1, samples), grid);
    let solo = Clip { name: "solo".into(), fade: 16, ..looping(vec![-1.0]) };
    let track = Track::new(vec![looping(vec![(number + 1) as f64 / 10.0])], vec![solo]);
    PreparedSong::new(Song { number, ..song }, vec![track])
}

/// `continues` has an entry for each song.
fn programme(continues: &[bool], pips: usize, leads: &[f64]) -> Programme {
    let entry = |(index, &continues): (usize, &bool)| SetEntry {
        name: format!("song{}", index + 1),
        continues,
        timecode: None,
    };
    let destination = |(index, &lead): (usize, &f64)| Destination {
        name: Some(format!("out{index}")),
        rig: 0,
        output: index,
        route: (9000 + index).to_string().parse::<player_net::Endpoint>().unwrap().into(),
        payload: Payload::Poses,
        lead: Seconds(lead),
        rate: None,
    };
    Programme {
        identity: ShowIdentity::default(),
        entries: continues.iter().enumerate().map(entry).collect(),
        rigs: vec![Rig::new(
            RigName::default(),
            motion(vec![0.0]).profile().clone().into(),
            PoseRegistry::default(),
        )],
        destinations: leads.iter().enumerate().map(destination).collect(),
        first: song(0, pips),
        first_position: Frame(0),
        first_volume: 1.0,
        starts_dark: false,
        least_outputs: 0,
        go_releases: false,
        sync: SyncPlan::default(),
        load: Arc::new(move |number| Ok((song(number, pips), Vec::new()))),
        on_audio_loss: AudioLoss::Hold,
    }
}

#[derive(Clone, Copy, Debug)]
struct Pose {
    time: f64,
    output: usize,
    pip: i32,
    value: f32,
}

struct Show {
    rehearsal: Rehearsal,
    sound: Vec<f32>,
    poses: Vec<Pose>,
    /// The first output's.
    statuses: Vec<(f64, StatusState, String)>,
    props: Vec<Vec<u8>>,
    /// What is not of the pose stream, with its time and its output.
    others: Vec<(f64, usize, Vec<u8>)>,
}

impl Show {
    fn new(programme: Programme, state: PlayState) -> Self {
        Self::with_midi(programme, state, Vec::new())
    }

    fn with_midi(programme: Programme, state: PlayState, midi: Vec<midi_sender::MidiSender>) -> Self {
        Self {
            rehearsal: Rehearsal::new(programme, state, midi),
            sound: Vec::new(),
            poses: Vec::new(),
            statuses: Vec::new(),
            props: Vec::new(),
            others: Vec::new(),
        }
    }

    fn now(&self) -> f64 {
        self.rehearsal.now.0
    }

    fn run(&mut self, seconds: f64) -> &mut Self {
        let end = self.now() + seconds;
        while self.now() < end {
            let receive = |Datagram { time, destination: output, bytes }: Datagram| {
                let Some(incoming) = Incoming::decode(bytes) else {
                    self.others.push((time.0, output, bytes.to_vec()));
                    return Ok(());
                };
                match incoming {
                    Incoming::Pose(_, slice) => {
                        let value = f32::from_be_bytes(*bytes.last_chunk().unwrap());
                        self.poses.push(Pose { time: time.0, output, pip: slice.pip.0, value });
                    }
                    Incoming::Status { song, status } if output == 0 => {
                        self.statuses.push((time.0, status.state, song))
                    }
                    _ if bytes.starts_with(b"/rig/_prop/") => self.props.push(bytes.to_vec()),
                    _ => {}
                }
                Ok(())
            };
            self.rehearsal.step(receive).unwrap();
            self.sound.extend(self.rehearsal.block.iter().step_by(2));
        }
        self
    }

    fn obey(&mut self, control: Control) -> &mut Self {
        self.rehearsal.conductor.obey(control, self.rehearsal.now);
        self
    }

    fn status(&self) -> (StatusState, &str) {
        self.statuses.last().map(|(_, state, song)| (*state, song.as_str())).unwrap()
    }

    fn pose(&self) -> Pose {
        *self.poses.last().unwrap()
    }

    fn change_output(&mut self, has_audio: bool) -> &mut Self {
        self.rehearsal.conductor.change_clock(&mut self.rehearsal.card, has_audio, self.rehearsal.now);
        self
    }

    fn events(&self) -> Vec<String> {
        self.rehearsal.conductor.events.iter().map(Event::to_string).collect()
    }

    fn refusals(&self) -> Vec<String> {
        self.events().iter().filter_map(|event| event.strip_prefix("refused: ").map(Into::into)).collect()
    }

    /// Checks the poses sent since a time against the samples heard one lead later, and counts them.
    fn poses_matching_the_sound(&self, since: f64, leads: &[f64]) -> usize {
        let matches = |pose: &&Pose| {
            let frame = ((pose.time + leads[pose.output] - LATENCY) * 48_000.0 + 0.02) as usize;
            // Only outside silences and crossfades does a sample say which frame it is.
            let Some(&[before, sample, after]) = self.sound.get(frame.max(1) - 1..frame + 2) else {
                return false;
            };
            let is_plain = (sample - before, after - sample) == (1.0, 1.0);
            assert!(
                !is_plain || pose.pip as usize == (sample as usize - 1) % SONG_STRIDE / FRAMES_PER_PIP,
                "{pose:?}: {sample}"
            );
            is_plain
        };
        self.poses.iter().filter(|pose| pose.time >= since).filter(matches).count()
    }
}
