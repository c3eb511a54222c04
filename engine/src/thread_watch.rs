//! Notices when a thread that must last as long as the show has ended.

use std::thread::JoinHandle;

use crate::Alarm;

pub(crate) struct ThreadWatch {
    /// One for each thread that has ended.
    pub dead: Vec<Alarm>,
    threads: Vec<JoinHandle<()>>,
}

impl ThreadWatch {
    pub(crate) fn new(threads: impl Iterator<Item = JoinHandle<()>>) -> Self {
        Self { dead: Vec::new(), threads: threads.collect() }
    }

    /// An alarm for each thread that has ended since the last call, of its own and of these `others`.
    pub(crate) fn newly_dead<'a>(
        &'a mut self,
        others: impl Iterator<Item = &'a JoinHandle<()>>,
    ) -> Vec<Alarm> {
        let known = self.dead.len();
        for thread in self.threads.iter().chain(others).filter(|it| it.is_finished()) {
            let alarm = Alarm::ThreadStopped(thread.thread().name().unwrap_or_default().into());
            if !self.dead.contains(&alarm) {
                self.dead.push(alarm);
            }
        }
        self.dead[known..].to_vec()
    }
}
