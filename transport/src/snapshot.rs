//! What the playhead publishes after each block.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use player_motion::Seconds;

use crate::clock_filter::ClockLine;
use crate::parameters::Parameters;
use crate::timeline::Timeline;
use crate::units::StreamFrame;
use crate::{Frame, HostTime, LaunchReplica, Moment, PlaceReplica, PlayState};

/// How far past the device's last frame the line is believed. Some back ends report too little latency,
/// so running a little past it does not yet mean that the sound has stopped.
const STARVATION_GRACE: Seconds = Seconds(0.02);

/// When each frame is heard, and what it holds.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(crate) line: Option<ClockLine>,
    /// The first frame that the device has not been given.
    pub(crate) rendered: StreamFrame,
    pub(crate) timeline: Timeline,
    /// While this stays the same, so does what the timeline has planned.
    pub commands_applied: u64,
}

impl Snapshot {
    /// `clone` would move the lists' unused room too, which is most of a callback's work.
    pub(crate) fn copy_from(&mut self, Self { line, rendered, timeline, commands_applied }: &Self) {
        (self.line, self.rendered, self.commands_applied) = (*line, *rendered, *commands_applied);
        self.timeline.copy_from(timeline);
    }

    /// False until the device's clock has settled and a song has been loaded.
    pub fn has_song(&self) -> bool {
        self.timeline.last().is_some()
    }

    /// When the device will have had nothing more to play, unless a newer snapshot says otherwise.
    pub(crate) fn starves_at(&self) -> Option<HostTime> {
        Some(self.line?.time_of(self.rendered) + STARVATION_GRACE)
    }

    /// Where a change of speed would begin: a time, and the position then if the planned moment is run straight
    /// back or on to it. `None` unless that moment is playing.
    pub fn leading_edge(&self) -> Option<(HostTime, Frame)> {
        let planned = self.planned().filter(|it| it.state == PlayState::Playing)?;
        Some((
            self.line?.time_of(self.rendered),
            Frame(planned.position.0 + self.rendered.0 - self.timeline.committed.0),
        ))
    }

    /// The planned moment for another machine, with the time at which it is heard and the speed. It allocates.
    pub fn replica(&self) -> Option<(PlaceReplica, Vec<LaunchReplica>, HostTime, f64)> {
        let (line, Timeline { committed, launches, .. }) = (self.line?, &self.timeline);
        let segment = self.timeline.place_at(*committed)?.segment.continued_at(*committed);
        Some((
            PlaceReplica::of(&segment),
            launches.replicas(segment.epoch),
            line.time_of(*committed),
            line.speed,
        ))
    }

    /// Where the next command will find the playhead. That is one largest lead ahead of what is heard.
    pub fn planned(&self) -> Option<Moment<'_>> {
        Some(Moment::new(&self.timeline, &self.timeline.place_at(self.timeline.committed)?))
    }
}

/// Gives one thread the newest snapshot, without ever waiting. Real-time safe.
pub struct SnapshotReader {
    pub(crate) snapshots: triple_buffer::Output<Snapshot>,
    pub(crate) parameters: Arc<Parameters>,
}

impl SnapshotReader {
    /// How long a sender may sleep while a command is on its way, and still learn of it in time.
    pub(crate) const ALERT_SLEEP: Seconds = Seconds(0.001);
    /// The longest sleep at other times, which misses only corrections of the clock and the steps of an ease.
    /// Above 80 BPM the next pip comes sooner, so this costs no wake-up of its own.
    pub const CALM_SLEEP: Seconds = Seconds(0.012);

    /// Before the first block it is empty.
    pub fn latest(&mut self) -> &Snapshot {
        self.snapshots.read()
    }

    /// What [`SnapshotReader::latest`] last gave.
    pub fn last_read(&self) -> &Snapshot {
        self.snapshots.output_buffer()
    }

    /// How long after [`SnapshotReader::latest`] to read it again at the latest. Whoever sends a command must
    /// also wake the reader.
    pub fn longest_sleep(&self) -> Seconds {
        if self.is_up_to_date() { Self::CALM_SLEEP } else { Self::ALERT_SLEEP }
    }

    pub(crate) fn is_up_to_date(&self) -> bool {
        self.last_read().commands_applied >= self.parameters.commands_sent.load(Relaxed)
    }
}
