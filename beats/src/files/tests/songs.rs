//! One random song, written as each tool would write it.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::midi::midi;
use super::reading::{found, sections, times};

/// Some bars of one tempo and metre, which start with a marker.
struct SongPart {
    beat: u32,
    seconds: f64,
    bpm: u32,
    bar: u32,
    bars: u32,
}

pub(super) struct RandomSong(Vec<SongPart>);

pub(super) struct FormatWriter {
    pub(super) write: fn(&RandomSong) -> Vec<u8>,
    has_markers: bool,
}

pub(super) const WRITERS: [FormatWriter; 9] = [
    FormatWriter { write: RandomSong::midi, has_markers: true },
    FormatWriter { write: RandomSong::reaper, has_markers: true },
    FormatWriter { write: RandomSong::ableton, has_markers: true },
    FormatWriter { write: |song| gzip(&song.ableton()), has_markers: true },
    FormatWriter { write: RandomSong::stepmania, has_markers: true },
    FormatWriter { write: RandomSong::jams, has_markers: true },
    FormatWriter { write: RandomSong::rekordbox, has_markers: false },
    FormatWriter { write: RandomSong::osu, has_markers: false },
    FormatWriter { write: RandomSong::spotify, has_markers: false },
];

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl RandomSong {
    pub(super) fn new(random: &mut fastrand::Rng) -> Self {
        let (mut beat, mut seconds) = (0, 0.0);
        let part = |_| {
            let (bpm, bar, bars) = (random.u32(60..200), random.u32(3..6), random.u32(2..5));
            let part = SongPart { beat, seconds, bpm, bar, bars };
            beat += bar * bars;
            seconds += f64::from(bar * bars) * 60.0 / f64::from(bpm);
            part
        };
        Self((0..4).map(part).collect())
    }

    /// Each beat's seconds, and its place in its bar from 1.
    fn beats(&self) -> impl Iterator<Item = (f64, u32)> {
        self.0.iter().flat_map(|it| {
            let seconds = |beat| it.seconds + f64::from(beat) * 60.0 / f64::from(it.bpm);
            (0..it.bar * it.bars).map(move |beat| (seconds(beat), beat % it.bar + 1))
        })
    }

    fn each(&self, between: &str, write: impl Fn(&SongPart) -> String) -> String {
        Vec::from_iter(self.0.iter().map(write)).join(between)
    }

    fn midi(&self) -> Vec<u8> {
        let events = |it: &SongPart| {
            let (name, ticks) = (format!("At {}", it.beat), it.bar * it.bars * 96);
            [
                &[0, 0xff, 0x51, 3][..],
                &(60_000_000 / it.bpm).to_be_bytes()[1..],
                &[0, 0xff, 0x58, 4, it.bar as u8, 2, 24, 8, 0, 0xff, 6, name.len() as u8],
                name.as_bytes(),
                &[0x80 | (ticks >> 7) as u8, ticks as u8 & 0x7f, 0x80, 60, 0],
            ]
            .concat()
        };
        midi(0, &[&[&Vec::from_iter(self.0.iter().flat_map(events))]])
    }

    pub(super) fn reaper(&self) -> Vec<u8> {
        let points =
            self.each("\r\n", |it| format!("PT {:.12} {} 1 {} 0 1", it.seconds, it.bpm, it.bar + 4 * 65536));
        let markers = self.each("\r\n", |it| format!("MARKER 1 {} \"At {}\" 0 0 1", it.seconds, it.beat));
        let speed = "<MASTERPLAYSPEEDENV\r\nPT 0 1 0\r\n>";
        format!("<REAPER_PROJECT 0.1\r\nTEMPO 120 4 4\r\n{speed}\r\n<TEMPOENVEX\r\n{points}\r\n>\r\n{markers}\r\n>\r\n")
            .into()
    }

    pub(super) fn ableton(&self) -> Vec<u8> {
        let tempi = self.each("", |it| {
            let point = |beat| format!(r#"<FloatEvent Time="{beat}" Value="{}"/>"#, it.bpm);
            point(it.beat) + &point(it.beat + it.bar * it.bars)
        });
        let metres =
            self.each("", |it| format!(r#"<EnumEvent Time="{}" Value="{}"/>"#, it.beat, it.bar + 197));
        let envelopes = [(8, tempi), (9, metres)].map(|(id, events)| {
            format!(
                r#"<AutomationEnvelope><EnvelopeTarget><PointeeId Value="{id}"/></EnvelopeTarget>
                <Automation><Events>{events}</Events></Automation></AutomationEnvelope>"#
            )
        });
        let locators = self.each("", |it| {
            format!(r#"<Locator><Time Value="{0}"/><Name Value="At {0}"/></Locator>"#, it.beat)
        });
        format!(
            r#"<?xml version="1.0"?><Ableton><LiveSet><MainTrack>
            <AutomationEnvelopes><Envelopes>{}</Envelopes></AutomationEnvelopes><DeviceChain><Mixer>
            <Tempo><Manual Value="120"/><AutomationTarget Id="8"/></Tempo>
            <TimeSignature><Manual Value="201"/><AutomationTarget Id="9"/></TimeSignature>
            </Mixer></DeviceChain></MainTrack><Locators><Locators>{locators}</Locators></Locators></LiveSet></Ableton>"#,
            envelopes.concat()
        )
        .into()
    }

    pub(super) fn rekordbox(&self) -> Vec<u8> {
        let grid = self.each("\n", |it| {
            format!(
                r#"<TEMPO Inizio="{:.3}" Bpm="{}.00" Metro="{}/4" Battito="1"/>"#,
                it.seconds, it.bpm, it.bar
            )
        });
        format!(r#"<DJ_PLAYLISTS><COLLECTION><TRACK TrackID="1" Name="A">{grid}</TRACK></COLLECTION></DJ_PLAYLISTS>"#)
            .into()
    }

    fn osu(&self) -> Vec<u8> {
        let points = self.each("\n", |it| {
            let (ms, length) = (it.seconds * 1e3, 6e4 / f64::from(it.bpm));
            format!("{ms:.0},{length},{},1,0,100,1,0\n{:.0},-50,4,1,0,100,0,0", it.bar, ms + 700.0)
        });
        format!("osu file format v14\n\n[TimingPoints]\n{points}\n\n[HitObjects]\n256,192,250,1,0\n").into()
    }

    fn stepmania(&self) -> Vec<u8> {
        format!(
            "#TITLE:A;\n#OFFSET:0.000;\n#BPMS:{};\n#STOPS:;\n#TIMESIGNATURES:{};\n#LABELS:{};\n",
            self.each("\n,", |it| format!("{}.000={}.000", it.beat, it.bpm)),
            self.each(",", |it| format!("{}={}=4", it.beat, it.bar)),
            self.each(",", |it| format!("{0}=At {0}", it.beat)),
        )
        .into()
    }

    pub(super) fn jams(&self) -> Vec<u8> {
        let beats = self.beats().map(|(time, place)| format!(r#"{{"time": {time}, "value": {place}}}"#));
        let parts = self.each(",", |it| format!(r#"{{"time": {}, "value": "At {}"}}"#, it.seconds, it.beat));
        format!(
            r#"{{"annotations": [{{"namespace": "segment_open", "data": [{parts}]}},
            {{"namespace": "beat", "data": [{}]}}]}}"#,
            Vec::from_iter(beats).join(",")
        )
        .into()
    }

    fn spotify(&self) -> Vec<u8> {
        let [bars, beats] = [1, u32::MAX].map(|last| {
            let starts = self.beats().filter(|beat| beat.1 <= last);
            Vec::from_iter(starts.map(|(time, _)| format!(r#"{{"start": {time:.5}, "confidence": 1}}"#)))
                .join(",")
        });
        format!(r#"{{"track": {{"tempo": 99}}, "bars": [{bars}], "beats": [{beats}], "tatums": []}}"#).into()
    }
}

#[test]
fn every_format_gives_the_same_beats_bars_and_sections() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let song = RandomSong::new(&mut random);
        for FormatWriter { write, has_markers } in WRITERS {
            let (tempo, shown) = (found(write(&song)), write(&song).escape_ascii().to_string());
            let bars = tempo.beats.bars.as_ref().unwrap();
            for (beat, (seconds, place)) in (0..).zip(song.beats()) {
                let pip = player_motion::Pip(beat * 64);
                assert!((times(&tempo, [beat.into()])[0] - seconds).abs() < 6e-4, "beat {beat} of {shown}");
                assert_eq!(bars.at(pip).beat_of(pip) + 1, i64::from(place), "beat {beat} of {shown}");
            }
            let names = Vec::from_iter(song.0.iter().map(|it| format!("At {}", it.beat)));
            let marked = names.iter().zip(&song.0).map(|(name, it)| (&**name, it.beat.into()));
            assert_eq!(sections(&tempo), Vec::from_iter(marked.filter(|_| has_markers)), "{shown}");
            assert_eq!(tempo.warnings, [""; 0], "{shown}");
        }
    }
}
