//! Puts the timeline's MIDI clock and MTC into a port's queue, each message with the time at which it is to leave.

use player_motion::{Beat, Seconds};
use player_show::MidiOutputPlan;
use player_sync::{
    CLOCKS_PER_BEAT, CLOCKS_PER_STEP, ClockMessage, MidiBytes, Timecode, full_frame, quarter_frame,
};
use player_transport::{Frame, HostTime, PlayState, Snapshot, SongTimecode, Stretch, TimelineWalk};

/// The sender looks at the timeline this often, and queues what is due within the margin as well.
pub(crate) const MIDI_POLL: Seconds = Seconds(0.005);
pub(crate) const MIDI_MARGIN: Seconds = Seconds(0.015);
/// What prepares a receiver goes this long before the clock that it is for. A cable carries six bytes in that time.
const EARLY: Seconds = Seconds(-0.002);
/// No real tempo has as many messages in one stretch.
const MOST_MESSAGES: usize = 512;

/// Real-time safe.
pub(crate) type MidiSink = Box<dyn FnMut(HostTime, &[u8]) + Send>;

/// Real-time safe once built.
pub(crate) struct MidiSender {
    walk: TimelineWalk,
    messages: MidiMessages,
}

struct MidiMessages {
    plan: MidiOutputPlan,
    sink: MidiSink,
    last_time: HostTime,
    /// The song and the frame that carry on from the last stretch, and whether that was playing.
    expected: Option<(usize, Frame, bool)>,
    /// Whether the receiver has been told to run.
    is_running: bool,
    /// Whether the first of a timecode's eight pieces has been sent since the last jump.
    is_sending_quarters: bool,
}

impl MidiSender {
    pub(crate) fn new(plan: MidiOutputPlan, sink: MidiSink) -> Self {
        let messages = MidiMessages {
            plan,
            sink,
            last_time: HostTime::LONG_AGO,
            expected: None,
            is_running: false,
            is_sending_quarters: false,
        };
        Self { walk: TimelineWalk::default(), messages }
    }

    /// For a new playhead, and after a silence in which another player may have started the receiver.
    pub(crate) fn restart(&mut self, was_silent: bool) {
        (self.walk, self.messages.expected) = (TimelineWalk::default(), None);
        self.messages.is_running |= was_silent && self.messages.plan.sends_clock;
    }

    /// Queues what is heard by `ahead` of now.
    pub(crate) fn poll(&mut self, snapshot: &Snapshot, now: HostTime, ahead: Seconds) {
        while let Some(stretch) = self.walk.next(snapshot, now, ahead) {
            self.messages.send(&stretch);
        }
    }

    pub(crate) fn close(&mut self) {
        self.messages.stop(HostTime::LONG_AGO);
    }
}

impl MidiMessages {
    fn send(&mut self, stretch @ Stretch { song, state, frames, .. }: &Stretch) {
        let (grid, is_playing) = (&song.grid, *state == PlayState::Playing);
        let timecode = song.timecode.as_ref().filter(|_| self.plan.sends_mtc);
        let of_clock = |clock: i64| grid.frame_of(Beat(clock as f64 / CLOCKS_PER_BEAT as f64));
        let of_quarter = |SongTimecode { start, rate, .. }: &SongTimecode, quarter: i64| {
            grid.rate.frame_at(Seconds(quarter as f64 / 4.0 / rate.per_second() - start.start(*rate).0))
        };
        let time = grid.seconds_at(frames.start);
        let mut clock =
            first_from(frames.start, grid.tempo.beat_at(time).0 * CLOCKS_PER_BEAT as f64, of_clock);
        let of_day = |it: &SongTimecode| Seconds(it.start.start(it.rate).0 + time.0);
        let mut quarter = timecode.map_or(0, |it| {
            first_from(frames.start, of_day(it).0 * 4.0 * it.rate.per_second(), |quarter| {
                of_quarter(it, quarter)
            })
        });

        if self.expected.replace((song.number, frames.end, is_playing))
            != Some((song.number, frames.start, is_playing))
        {
            let at = stretch.time_of(frames.start);
            self.stop(at + EARLY);
            if self.plan.sends_clock {
                let steps = (clock.max(0) + CLOCKS_PER_STEP - 1) / CLOCKS_PER_STEP;
                self.push(at + EARLY, ClockMessage::SongPosition(steps).bytes());
            }
            self.is_sending_quarters = false;
            timecode
                .into_iter()
                .for_each(|it| self.push(at + EARLY, full_frame(Timecode::at(of_day(it), it.rate), it.rate)));
        }
        for _ in 0..MOST_MESSAGES {
            let next_clock = if self.plan.sends_clock { of_clock(clock) } else { Frame::NEVER };
            let next_quarter = timecode.map_or(Frame::NEVER, |it| of_quarter(it, quarter));
            if next_clock.min(next_quarter) >= frames.end {
                break;
            } else if let Some(timecode) = timecode.filter(|_| next_quarter < next_clock) {
                self.is_sending_quarters |= quarter.rem_euclid(8) == 0;
                if self.is_sending_quarters {
                    self.push(stretch.time_of(next_quarter), quarter_frame(quarter, timecode.rate));
                }
                quarter += 1;
            } else {
                self.clock(stretch.time_of(next_clock), clock);
                clock += 1;
            }
        }
    }

    /// A receiver can start only on a sixteenth note. The clocks before that give it the tempo.
    fn clock(&mut self, at: HostTime, number: i64) {
        if !self.is_running && number >= 0 && number % CLOCKS_PER_STEP == 0 {
            self.push(
                at + EARLY,
                if number == 0 { ClockMessage::Start } else { ClockMessage::Continue }.bytes(),
            );
            self.is_running = true;
        }
        self.push(at, ClockMessage::Clock.bytes());
    }

    fn stop(&mut self, at: HostTime) {
        if std::mem::take(&mut self.is_running) {
            self.push(at, ClockMessage::Stop.bytes());
        }
    }

    fn push(&mut self, heard: HostTime, message: MidiBytes) {
        self.last_time = self.last_time.max(heard + Seconds(-self.plan.lead.0));
        (self.sink)(self.last_time, &message);
    }
}

/// The first tick that is not before a frame, from the count at that frame.
fn first_from(frame: Frame, count: f64, frame_of: impl Fn(i64) -> Frame) -> i64 {
    let near = count.round().clamp(-1e15, 1e15) as i64;
    near + i64::from(frame_of(near) < frame)
}
