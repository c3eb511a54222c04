//! How another thread controls a playhead.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::Seconds;
use ringbuf::traits::{Producer, Split};
use ringbuf::{HeapProd, HeapRb};

use crate::parameters::Parameters;
use crate::playhead::Handover;
use crate::read_ahead::SoundNeeds;
use crate::varispeed::SPEEDS;
use crate::{Command, Frame, HostTime, Playhead, SampleRate, Snapshot, SnapshotReader, Song, SoundNeed};

const COMMAND_CAPACITY: usize = 4096;
/// The sound of this many waiting commands is read ahead.
const COMMANDS_READ_FOR: usize = 2;

/// Controls and watches a playhead, without waiting. It allocates, so it is not for a real-time thread.
pub struct PlayheadHandle {
    commands: HeapProd<Command>,
    reader: SnapshotReader,
    /// The commands that the playhead has yet to apply. If it is replaced, its successor gets them.
    unconfirmed: VecDeque<Command>,
    /// How many of the newest of those have found no room in the ring yet.
    backlog: usize,
    /// What the playhead started with, until it has published a timeline of its own.
    handover: Option<Handover>,
}

impl PlayheadHandle {
    /// A playhead, its handle, and a reader for the sender. `channels` is the device's, at least one.
    pub fn new(rate: SampleRate, channels: usize) -> (Playhead, Self, SnapshotReader) {
        let (playhead, handle, reader) = Self::connect(rate, channels, None);
        handle.set_volume(1.0, Seconds(0.02));
        (playhead, handle, reader)
    }

    /// A playhead for another device at the same rate, which takes over from this one. With `pause`, it
    /// waits at the last frame that was heard by `now`; otherwise the song runs on through the change.
    pub fn hand_over(
        &mut self,
        (rate, channels): (SampleRate, usize),
        now: HostTime,
        pause: bool,
    ) -> (Playhead, SnapshotReader) {
        let snapshot = self.latest().clone();
        let handover = self.handover.take().or_else(|| Handover::new(snapshot, now, pause));
        let (playhead, mut successor, reader) = Self::connect(rate, channels, handover);
        successor.reader.parameters.copy_settings(&self.reader.parameters);
        self.unconfirmed.drain(..).for_each(|command| successor.send(command));
        *self = successor;
        (playhead, reader)
    }

    fn connect(
        rate: SampleRate,
        channels: usize,
        handover: Option<Handover>,
    ) -> (Playhead, Self, SnapshotReader) {
        let (commands, queue) = HeapRb::new(COMMAND_CAPACITY).split();
        let parameters = Arc::new(Parameters::default());
        let [(to_sender, for_sender), (to_handle, reader)] = [(); 2].map(|()| {
            let (input, snapshots) = triple_buffer::triple_buffer(&Snapshot::default());
            (input, SnapshotReader { snapshots, parameters: Arc::clone(&parameters) })
        });
        let playhead =
            Playhead::new(rate, channels, queue, parameters, [to_sender, to_handle], handover.clone());
        (playhead, Self { commands, reader, unconfirmed: VecDeque::new(), backlog: 0, handover }, for_sender)
    }

    /// The newest snapshot. Call this or `confirmed` every few milliseconds: it also sends waiting commands.
    pub fn latest(&mut self) -> &Snapshot {
        self.push_backlog();
        let sent = self.reader.parameters.commands_sent.load(Relaxed);
        let snapshot = self.reader.latest();
        let waiting = (sent - snapshot.commands_applied) as usize;
        self.unconfirmed.drain(..self.unconfirmed.len().saturating_sub(waiting));
        self.handover.take_if(|_| snapshot.has_song());
        snapshot
    }

    /// The newest snapshot, if it shows every command that has been sent.
    pub fn confirmed(&mut self) -> Option<&Snapshot> {
        self.latest();
        self.reader.is_up_to_date().then(|| self.reader.last_read())
    }

    /// No command is ever dropped. While [`PlayheadHandle::is_flooded`], send only those that matter.
    pub fn send(&mut self, command: Command) {
        self.reader.parameters.commands_sent.fetch_add(1, Relaxed);
        self.unconfirmed.push_back(command);
        self.backlog += 1;
        self.push_backlog();
    }

    /// Whether commands are coming faster than the playhead can take them.
    pub fn is_flooded(&self) -> bool {
        self.backlog > 0
    }

    fn push_backlog(&mut self) {
        let waiting = self.unconfirmed.range(self.unconfirmed.len() - self.backlog..);
        self.backlog -= self.commands.push_iter(waiting.cloned());
    }

    /// Acts at once, since no pose depends on it. `glide` is how long a change by 1 takes.
    pub fn set_volume(&self, gain: f32, glide: Seconds) {
        self.reader.parameters.volume_glide.set(glide.0 as f32);
        self.reader.parameters.volume.set(gain);
        self.reader.parameters.is_faded.store(false, Relaxed);
    }

    /// Silences the click too, until the volume is set again.
    pub fn fade_out(&self, glide: Seconds) {
        self.reader.parameters.volume_glide.set(glide.0 as f32);
        self.reader.parameters.is_faded.store(true, Relaxed);
    }

    /// Silences every output, timecode too. It leaves the volume as it is.
    pub fn set_muted(&self, is_muted: bool) {
        self.reader.parameters.is_muted.store(is_muted, Relaxed);
    }

    /// Timecode is heard so many frames before its place in the song.
    pub fn set_ltc_lead(&self, lead: Frame) {
        self.reader.parameters.ltc_lead.store(lead.0, Relaxed);
    }

    /// Lets [`PlayheadHandle::set_speed`] act. Call it before the playhead first renders.
    pub fn allow_varispeed(&self) {
        self.reader.parameters.has_varispeed.store(true, Relaxed);
    }

    /// Of the songs against the device, from a twentieth to four times. Their pitch changes with it.
    pub fn set_speed(&self, speed: f64) {
        let extra_speed = (speed.clamp(*SPEEDS.start(), *SPEEDS.end()) - 1.0) as f32;
        self.reader.parameters.extra_speed.set(if extra_speed.is_nan() { 0.0 } else { extra_speed });
    }

    /// What should be in memory now, the most urgent first. `next` is the song that a GO would start.
    pub fn sound_needs(&mut self, current: &Song, next: Option<&Song>) -> Vec<SoundNeed> {
        self.latest();
        let (mut needs, snapshot) = (SoundNeeds::default(), self.reader.last_read());
        // Those before the last command that overtakes them do not wait.
        let overtaken = self.unconfirmed.iter().rposition(Command::overtakes).unwrap_or(0);
        let awaited = self.unconfirmed.range(overtaken..).filter_map(|it| it.destination(&snapshot.timeline));
        awaited.take(COMMANDS_READ_FOR).for_each(|(song, position)| needs.add_cue(song, position));
        needs.add_planned(snapshot);
        next.iter().for_each(|next| needs.add_cue(next, next.start));
        needs.add_form(current);
        needs.0
    }

    /// Whether any sound has been left out since the last call, because it was not in memory.
    pub fn take_dropout(&self) -> bool {
        self.reader.parameters.missed_frames.swap(0, Relaxed) > 0
    }

    /// From the least of the outputs' leads to the greatest.
    pub fn set_leads(&self, leads: RangeInclusive<Seconds>) {
        self.reader.parameters.least_lead.set(leads.start().0 as f32);
        self.reader.parameters.greatest_lead.set(leads.end().0 as f32);
    }

    /// The largest sample since the last call.
    pub fn take_peak(&self) -> f32 {
        self.reader.parameters.peak.set(0.0)
    }
}
