//! Phrases: whole bars of a take, on the beats of a song.

mod counting;
mod cutting;
mod phrase;
mod rendering;

pub(crate) use counting::{Count, SongPace};
pub(crate) use cutting::{cut, cut_whole};
pub(crate) use phrase::{Phrase, PhraseEnd};
