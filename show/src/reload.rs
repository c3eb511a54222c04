//! Reading a show again while it runs.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use player_transport::SampleRate;

use crate::{ClockChoice, Programme, SetEntry, SongLoader};

/// Where a running show is, and what its new programme must fit.
#[derive(Clone, Debug)]
pub struct Reload {
    /// The show file.
    pub file: PathBuf,
    /// The set list that is running.
    pub set: Vec<SetEntry>,
    /// The current song's place in it.
    pub song: usize,
    /// Whether that song must not be taken away.
    pub is_playing: bool,
    /// The device's rate and channels.
    pub format: (SampleRate, usize),
    /// How many of those channels reach an output.
    pub outputs: usize,
    /// The clock that the show follows.
    pub follow: Option<ClockChoice>,
    /// What the new songs are marked with.
    pub revision: u32,
}

/// A show that has been read again.
pub struct Reloaded {
    /// Its first song is the one that takes the current song's place.
    pub programme: Programme,
    /// False if the current song has left the show, so that this is another.
    pub is_same_song: bool,
    /// As at the start of a show.
    pub warnings: Vec<String>,
}

impl Reload {
    /// It may take seconds. Any fault in the file, or in that one song, is an error.
    pub fn load(&self) -> Result<Reloaded> {
        let (mut plan, mut findings) = crate::read(&self.file)?;
        plan.follow(self.follow.clone(), &mut findings);
        plan.check_buses(self.outputs, &mut findings);
        let mut warnings = findings.verdict()?;
        let found = self.place_among(&Vec::from_iter(plan.songs.iter().map(|it| it.name.as_str())));
        let name = &self.set[self.song].name;
        ensure!(
            found.is_some() || !self.is_playing,
            "{name} is playing, and is no longer in the show; stop it first"
        );
        let number = found.unwrap_or(self.song.min(plan.songs.len() - 1));
        let loader = SongLoader::beside_a_show(plan, self.revision);
        let (programme, more) = loader.start_at(number, || self.format, &mut |_, _| {})?;
        warnings.extend(more);
        Ok(Reloaded { programme, is_same_song: found.is_some(), warnings })
    }

    /// The song with the same name, or else a new name in its place.
    fn place_among(&self, names: &[&str]) -> Option<usize> {
        let name = &self.set[self.song].name;
        let namesakes = Vec::from_iter((0..names.len()).filter(|&it| names[it] == name));
        let earlier = self.set[..self.song].iter().filter(|it| it.name == *name).count();
        let is_renamed =
            names.len() == self.set.len() && self.set.iter().all(|it| it.name != names[self.song]);
        namesakes.get(earlier).or(namesakes.last()).copied().or(is_renamed.then_some(self.song))
    }
}
