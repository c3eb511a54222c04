//! Keeps the sound that will be needed in memory, and notices a disk that does not keep up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread::Builder;
use std::time::Duration;

use crossbeam::channel::{Receiver, RecvTimeoutError, Sender, bounded};
use player_motion::Seconds;
use player_transport::{HostTime, Sound, SoundNeed};

use crate::DiskTrouble;

/// A read that takes longer than this is an alarm, some seconds before it could be heard.
const SLOW_READ: Seconds = Seconds(1.0);
/// The alarm holds for this long after the last sign of trouble, so that it can be read.
const ALARM_HOLDS: Seconds = Seconds(3.0);
const RETRY_AFTER: Duration = Duration::from_millis(100);

#[derive(Default)]
struct ReadProgress {
    /// Counts the starts and the ends of reads, so it is odd during one.
    steps: AtomicU64,
    error: Mutex<Option<String>>,
}

type Mailbox = (Sender<Vec<SoundNeed>>, Receiver<Vec<SoundNeed>>);

pub(crate) struct SoundReader {
    /// Both ends, so that a list which the thread has not taken yet can be replaced. Without a thread, reading
    /// happens in `want`.
    mailbox: Option<Mailbox>,
    needs: Vec<SoundNeed>,
    progress: Arc<ReadProgress>,
    /// The count of steps, and since when it has been that.
    seen: (u64, HostTime),
    /// With when its last sign was.
    trouble: Option<(DiskTrouble, HostTime)>,
}

impl SoundReader {
    /// In a rehearsal there is no thread, so that reading takes no virtual time.
    pub(crate) fn new(has_thread: bool) -> Self {
        let (progress, (post, posted)) = (Arc::<ReadProgress>::default(), bounded(1));
        let (own_progress, own_end) = (Arc::clone(&progress), posted.clone());
        let thread =
            || Builder::new().name("sound reader".into()).spawn(move || run(&own_end, &own_progress));
        let mailbox = (has_thread && thread().is_ok()).then_some((post, posted));
        Self { mailbox, needs: Vec::new(), progress, seen: (0, HostTime::LONG_AGO), trouble: None }
    }

    pub(crate) fn want(&mut self, needs: Vec<SoundNeed>) {
        match &self.mailbox {
            None => _ = read(&needs, &self.progress, || false),
            Some((post, posted)) if needs != self.needs => {
                let _ = posted.try_recv();
                let _ = post.try_send(needs.clone());
                self.needs = needs;
            }
            Some(_) => {}
        }
    }

    /// Call this every few milliseconds. `has_dropout` is whether sound was missed since the last call.
    pub(crate) fn watch(&mut self, has_dropout: bool, now: HostTime) {
        let steps = self.progress.steps.load(Relaxed);
        if steps != self.seen.0 {
            self.seen = (steps, now);
        }
        let error = self.progress.error.lock().ok().and_then(|it| it.clone());
        if has_dropout || error.is_some() || (steps % 2 == 1 && now - self.seen.1 > SLOW_READ) {
            let DiskTrouble { error: earlier, is_heard } = self.trouble().cloned().unwrap_or_default();
            self.trouble =
                Some((DiskTrouble { error: error.or(earlier), is_heard: is_heard || has_dropout }, now));
        }
        self.trouble.take_if(|(_, at)| now - *at > ALARM_HOLDS);
    }

    pub(crate) fn trouble(&self) -> Option<&DiskTrouble> {
        self.trouble.as_ref().map(|(trouble, _)| trouble)
    }
}

fn run(posted: &Receiver<Vec<SoundNeed>>, progress: &ReadProgress) {
    let (mut needs, mut is_done) = (Vec::new(), true);
    loop {
        match posted.recv_timeout(if is_done { Duration::MAX } else { RETRY_AFTER }) {
            Ok(newer) => needs = newer,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        is_done = read(&needs, progress, || !posted.is_empty());
    }
}

/// Says whether all of it is in memory.
fn read(needs: &[SoundNeed], progress: &ReadProgress, is_out_of_date: impl Fn() -> bool) -> bool {
    let is_needed = |sound: &Arc<Sound>, page: usize| {
        needs
            .iter()
            .any(|it| it.pages.contains(&page) && it.stems.iter().any(|it| Arc::ptr_eq(&it.sound, sound)))
    };
    let pages = needs.iter().flat_map(|need| need.pages.clone().map(move |page| (need, page)));
    let all = pages.flat_map(|(need, page)| need.stems.iter().map(move |stem| (&stem.sound, page)));
    let mut error = None;
    for (sound, page) in all.filter(|(sound, page)| !sound.has(*page)) {
        if is_out_of_date() {
            return false;
        }
        progress.steps.fetch_add(1, Relaxed);
        error = sound.load(page, |kept| is_needed(sound, kept)).err().or(error);
        progress.steps.fetch_add(1, Relaxed);
    }
    let is_done = error.is_none();
    let _ = progress.error.lock().map(|mut last| *last = error.map(|error| error.to_string()));
    is_done
}
