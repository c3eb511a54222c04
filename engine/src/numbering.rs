//! The places of songs in the set list, which a reload may change while an old song is still heard.

use player_transport::Song;

/// Made from the song that a programme starts with.
#[derive(Clone, Copy)]
pub(crate) struct SetNumbering {
    revision: u32,
    first_song: usize,
}

impl SetNumbering {
    pub(crate) fn starting_with(song: &Song) -> Self {
        Self { revision: song.revision, first_song: song.number }
    }

    /// A song from before the reload has the place of the one that replaced it, even if another was chosen since.
    pub(crate) fn place_of(self, song: &Song) -> usize {
        if song.revision == self.revision { song.number } else { self.first_song }
    }
}
