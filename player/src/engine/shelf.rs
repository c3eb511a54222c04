//! Keeps two songs in memory: the current one, and the one that comes next.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::{Result, anyhow};
use player_motion::Seconds;
use player_transport::{HostTime, Song};

use super::Load;

/// A hung sound server can keep hold of an old song. After this long, the next is loaded regardless.
const RELEASE_PATIENCE: Seconds = Seconds(5.0);

type Loaded = Result<(Song, Vec<String>)>;

pub(super) enum Loader {
    /// Loading takes no virtual time.
    Inline(Load),
    Background(mpsc::Sender<usize>, Receiver<Loaded>),
}

impl Loader {
    pub(super) fn in_background(mut load: Load) -> Self {
        let ((orders, ordered), (deliver, delivered)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || ordered.iter().all(|number| deliver.send(load(number)).is_ok()));
        Self::Background(orders, delivered)
    }

    fn begin(&self, number: usize) {
        if let Self::Background(orders, _) = self {
            let _ = orders.send(number);
        }
    }

    fn result(&mut self, number: usize) -> Option<Loaded> {
        match self {
            Self::Inline(load) => Some(load(number)),
            Self::Background(_, delivered) => match delivered.try_recv() {
                Err(mpsc::TryRecvError::Disconnected) => Some(Err(anyhow!("the loader has stopped"))),
                result => result.ok(),
            },
        }
    }
}

/// It holds a handle to every song that the real-time threads may have, so they never free one.
pub(super) struct Shelf {
    loader: Loader,
    songs: Vec<Arc<Song>>,
    loading: Option<usize>,
    /// Not tried again until it is asked for.
    pub failed: Option<usize>,
    crowded_since: Option<HostTime>,
}

impl Shelf {
    pub(super) fn new(first: Arc<Song>, loader: Loader) -> Self {
        Self { loader, songs: vec![first], loading: None, failed: None, crowded_since: None }
    }

    pub(super) fn get(&self, number: usize) -> Option<&Arc<Song>> {
        self.songs.iter().find(|song| song.number == number)
    }

    /// Frees what is no longer used, and works towards having `next`. A finished load gives its
    /// warnings or its fault.
    pub(super) fn tend(
        &mut self,
        next: Option<usize>,
        now: HostTime,
    ) -> Option<(usize, Result<Vec<String>>)> {
        self.songs.retain(|song| Some(song.number) == next || Arc::strong_count(song) > 1);
        let missing = next.filter(|&number| self.get(number).is_none() && self.failed != Some(number));
        if let Some(number) = missing.filter(|_| self.loading.is_none()) {
            let since = *self.crowded_since.get_or_insert(now);
            if self.songs.len() < 2 || now - since > RELEASE_PATIENCE {
                self.loader.begin(number);
                self.loading = Some(number);
            }
        } else {
            self.crowded_since = None;
        }
        let loaded = self.loader.result(self.loading?)?;
        let number = self.loading.take()?;
        self.failed = loaded.is_err().then_some(number);
        let shelve = |(song, warnings)| {
            self.songs.push(Arc::new(song));
            warnings
        };
        Some((number, loaded.map(shelve)))
    }
}
