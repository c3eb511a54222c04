//! The real-time thread that sends each pose when it is due.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use player_transport::{Feed, Follower, HostTime};

use super::link::Wire;
use super::outlet::Outlet;
use crate::system;

pub(crate) struct Sender<W> {
    pub feed: Feed,
    pub outlets: Vec<Outlet<W>>,
}

impl<W: Wire> Sender<W> {
    /// Sends whatever is due, and says when to call again. Real-time safe.
    pub(crate) fn poll(&mut self, now: HostTime) -> HostTime {
        let snapshot = self.feed.latest();
        self.outlets.iter_mut().for_each(|outlet| outlet.send_due_pose(snapshot, now));
        let deadlines = self.outlets.iter_mut().map(|outlet| outlet.send_the_rest(snapshot, now));
        deadlines.fold(now + Follower::LONGEST_SLEEP, HostTime::min)
    }

    fn close(&mut self, now: HostTime) {
        let snapshot = self.feed.latest();
        self.outlets.iter_mut().for_each(|outlet| outlet.close(snapshot, now));
    }
}

/// Dropping it sends the closing messages and ends the thread.
pub(crate) struct SenderThread {
    closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    pub is_real_time: bool,
}

impl SenderThread {
    pub(crate) fn start(mut sender: Sender<impl Wire + Send + 'static>) -> std::io::Result<Self> {
        let closing = Arc::new(AtomicBool::new(false));
        let (told_to_close, (promoted, answer)) = (Arc::clone(&closing), mpsc::channel());
        let thread = std::thread::Builder::new().name("sender".into()).spawn(move || {
            let _ = promoted.send(system::promote_thread());
            while !told_to_close.load(Relaxed) {
                player_audio::sleep_until(sender.poll(player_audio::now()));
            }
            sender.close(player_audio::now());
        })?;
        Ok(Self { closing, thread: Some(thread), is_real_time: answer.recv().unwrap_or(false) })
    }
}

impl Drop for SenderThread {
    fn drop(&mut self) {
        self.closing.store(true, Relaxed);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
