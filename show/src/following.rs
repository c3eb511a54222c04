//! Fits a show's songs to a clock that is not its own.

use player_sync::Timecode;

use crate::{
    At, AudioLoss, ClockChoice, Findings, MixPlan, Plan, SongPlan, SongPoint, TempoSource, WrittenIn,
};

/// A song that follows a tempo is laid out at this one, and played faster or slower.
pub const FOLLOWING_BPM: u8 = 120;

impl Plan {
    /// Takes out of the songs what this clock decides for them.
    pub fn follow(&mut self, clock: Option<ClockChoice>, findings: &mut Findings) {
        let Some(clock) = clock else { return };
        let is_one_motion = matches!(self.written_in, WrittenIn::Flags(_));
        let has_timecodes = self.songs.iter().any(|song| song.timecode.is_some());
        for song in &mut self.songs {
            if is_one_motion {
                song.timecode = Some(At::unplaced(Timecode::default()));
            }
            if clock.is_timecode() {
                chase(song, has_timecodes, findings);
            } else {
                keep_tempo(song, is_one_motion, findings);
            }
        }
        if clock == ClockChoice::Link && self.sync.leads_link {
            findings.fault(1, "a show either follows Link or leads it; remove lead_link");
        }
        // The other machine does not wait for our sound card.
        (self.sync.follow, self.on_audio_loss) = (Some(clock), AudioLoss::Freewheel);
    }
}

fn chase(song: &mut SongPlan, others_have_timecodes: bool, findings: &mut Findings) {
    if song.timecode.is_none() {
        let cause =
            format!("no timecode can choose {}; add a line such as timecode = \"01:00:00:00\"", song.name);
        if others_have_timecodes { findings.warn(song.line, cause) } else { findings.fault(song.line, cause) }
    }
    if let Some(first) = std::mem::take(&mut song.vamps).first() {
        findings.warn(first.line, "timecode says where the song is, so its vamps do not repeat");
    }
    song.continues = false;
}

fn keep_tempo(song: &mut SongPlan, is_one_motion: bool, findings: &mut Findings) {
    if song.has_audio() || song.has_click() {
        findings.warn(
            song.line,
            "a song that follows a tempo has no sound of its own, so its audio and click are left out",
        );
    }
    song.tempo.value = steady_tempo();
    let [start, end] = [&mut song.mix.start, &mut song.mix.end]
        .map(|it| it.take().filter(|it| matches!(it.value, SongPoint::Beat(_))));
    (song.audio, song.click, song.mix, song.timecode) =
        (None, false, MixPlan { start, end, ..MixPlan::default() }, None);
    song.clips.iter_mut().filter(|_| is_one_motion).for_each(|clip| clip.looped = Some(true));
}

pub(crate) fn steady_tempo() -> TempoSource {
    TempoSource { bpm: Some(i64::from(FOLLOWING_BPM).into()), ..TempoSource::default() }
}
