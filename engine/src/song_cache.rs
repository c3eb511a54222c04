//! Keeps two songs in memory: the current one, and the one that comes next.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use crossbeam::channel::{Receiver, TryRecvError, bounded};
use player_animation::{Arrangement, Track};
use player_motion::Seconds;
use player_show::{Load, PreparedSong};
use player_transport::{HostTime, Song};

use crate::system;

/// A hung sound server can keep hold of an old song. After this long, the next is loaded regardless.
const RELEASE_TIMEOUT: Seconds = Seconds(5.0);
/// How long a song waits for each load of one that is no longer wanted, whose disk may have hung. The wait grows
/// with their number, which bounds the memory that an operator can use by choosing one song after another.
const LOAD_TIMEOUT: Seconds = Seconds(0.25);

type LoadResult = Result<(PreparedSong, Vec<String>)>;

/// It holds a handle to every song that the real-time threads may have, so they never free one.
pub(crate) struct SongCache {
    pub songs: Vec<PreparedSong>,
    /// The song that did not load, and why. It is not tried again until it is asked for.
    pub failed: Option<(usize, String)>,
    /// Those from before a reload, for as long as they are heard.
    retired: Vec<PreparedSong>,
    load: Load,
    /// False in a rehearsal, where loading takes no virtual time.
    loads_in_background: bool,
    /// A load cannot be stopped, so these include songs that are no longer wanted.
    loading: Vec<(usize, Receiver<LoadResult>)>,
    /// Since when the next song's load has waited to begin.
    waiting_since: Option<HostTime>,
}

impl SongCache {
    pub(crate) fn new(first: PreparedSong, load: Load, loads_in_background: bool) -> Self {
        Self {
            songs: vec![first],
            failed: None,
            retired: Vec::new(),
            load,
            loads_in_background,
            loading: Vec::new(),
            waiting_since: None,
        }
    }

    /// The cache of a show that has been reloaded. `adapt` fits an old song to the new rigs.
    pub(crate) fn after(
        old: &mut Self,
        adapt: impl Fn(PreparedSong) -> PreparedSong,
        first: PreparedSong,
        load: Load,
    ) -> Self {
        let retired = old.retired.drain(..).chain(old.songs.drain(..)).map(adapt).collect();
        Self { retired, ..Self::new(first, load, old.loads_in_background) }
    }

    /// The clips of every song that is in memory.
    pub(crate) fn arrangements(&self) -> impl Iterator<Item = &Arc<Arrangement>> + Clone {
        self.songs.iter().chain(&self.retired).map(|it| &it.arrangement)
    }

    pub(crate) fn get(&self, number: usize) -> Option<&PreparedSong> {
        self.songs.iter().find(|it| it.song.number == number)
    }

    pub(crate) fn song(&self, number: usize) -> Option<Arc<Song>> {
        self.get(number).map(|it| Arc::clone(&it.song))
    }

    /// Gives the only song other clips.
    pub(crate) fn rearrange(&mut self, tracks: Vec<Track>) {
        let arrangement = &mut self.songs[0].arrangement;
        *arrangement = Arrangement { tracks, ..**arrangement }.into();
    }

    pub(crate) fn has_failed(&self, number: usize) -> bool {
        self.failed.as_ref().is_some_and(|(failed, _)| *failed == number)
    }

    /// Frees what is no longer used, and works towards having `next`. When that has loaded or failed, this gives
    /// its number and its warnings.
    pub(crate) fn tend(&mut self, next: Option<usize>, now: HostTime) -> Option<(usize, Vec<String>)> {
        self.songs.retain(|it| Some(it.song.number) == next || Arc::strong_count(&it.song) > 1);
        self.retired.retain(|it| Arc::strong_count(&it.song) > 1);
        self.loading.retain(|(number, load)| {
            Some(*number) == next || matches!(load.try_recv(), Err(TryRecvError::Empty))
        });
        let Some(number) = next.filter(|&number| self.get(number).is_none() && !self.has_failed(number))
        else {
            self.waiting_since = None;
            return None;
        };
        if self.loading.iter().all(|(loading, _)| *loading != number) {
            let waited = now - *self.waiting_since.get_or_insert(now);
            let has_room = self.songs.len() < 2 || waited > RELEASE_TIMEOUT;
            if has_room && waited.0 >= LOAD_TIMEOUT.0 * self.loading.len() as f64 {
                self.begin(number);
            }
        }
        let loaded = match self.loading.iter().find(|(loading, _)| *loading == number)?.1.try_recv() {
            Err(TryRecvError::Empty) => return None,
            result => result.unwrap_or_else(|_| Err(anyhow!("the loader has stopped"))),
        };
        self.loading.retain(|(loading, _)| *loading != number);
        self.failed = loaded.as_ref().err().map(|error| (number, format!("{error:#}")));
        let (song, warnings) = loaded.ok().unzip();
        self.songs.extend(song);
        Some((number, warnings.unwrap_or_default()))
    }

    fn begin(&mut self, number: usize) {
        let ((deliver, delivered), load) = (bounded(1), Arc::clone(&self.load));
        let work = move || _ = deliver.send(load(number));
        if self.loads_in_background {
            system::spawn_loader(work)
        } else {
            work()
        }
        self.loading.push((number, delivered));
        self.waiting_since = None;
    }
}
