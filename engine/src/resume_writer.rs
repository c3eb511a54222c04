//! Keeps the show's place on disk. The disk is only ever waited for on a thread of its own.

use std::path::PathBuf;
use std::thread::{Builder, sleep};
use std::time::Duration;

use crossbeam::channel::{Receiver, Sender, bounded};
use player_motion::Seconds;
use player_show::ResumePoint;
use player_transport::HostTime;

const WRITE_EVERY: Seconds = Seconds(0.25);
const CLEAR_TIMEOUT: Duration = Duration::from_millis(200);

pub(crate) struct ResumeWriter {
    /// `None` clears the place, and is the last message.
    points: Sender<Option<ResumePoint>>,
    /// Closes when the thread ends.
    ended: Receiver<()>,
    last: Option<(ResumePoint, HostTime)>,
    /// Until the show has moved, the place that an earlier run left is not touched.
    is_ours: bool,
}

impl ResumeWriter {
    pub(crate) fn start(show: PathBuf, is_resumed: bool) -> std::io::Result<Self> {
        let ((points, incoming), (alive, ended)) = (bounded::<Option<ResumePoint>>(1), bounded(0));
        Builder::new().name("resume writer".into()).spawn(move || {
            let (_alive, Some(entry)) = (alive, ResumePoint::entry(&show)) else { return };
            for point in incoming {
                let Some(point) = point else { return drop(entry.remove()) };
                // A disk that is full or read-only must not be tried four times a second.
                entry.write(&point).unwrap_or_else(|_| sleep(Duration::from_secs(5)));
            }
        })?;
        Ok(Self { points, ended, last: None, is_ours: is_resumed })
    }

    pub(crate) fn note(&mut self, point: ResumePoint, now: HostTime) {
        let (last, at) = self.last.get_or_insert((point.clone(), HostTime::LONG_AGO));
        if *last != point && now - *at >= WRITE_EVERY && self.points.try_send(Some(point.clone())).is_ok() {
            (self.last, self.is_ours) = (Some((point, now)), true);
        }
    }

    /// For a show that has ended as it was meant to.
    pub(crate) fn clear(self) {
        if self.is_ours && self.points.send_timeout(None, CLEAR_TIMEOUT).is_ok() {
            let _ = self.ended.recv_timeout(CLEAR_TIMEOUT);
        }
    }
}
