//! Makes the programme that the engine plays, from a loader and its first song.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use player_motion::OnProgress;
use player_profiles::Profile;
use player_transport::SampleRate;

use super::SongLoader;
use crate::rig_loader::MotionCache;
use crate::timeout::read_with_timeout;
use crate::{
    At, Findings, OutputPlan, PreparedSong, Programme, SetEntry, ShowIdentity, SongPlan, Survey, WrittenIn,
};

impl SongLoader {
    /// Loads the first song, as [`SongLoader::load`] does, and what is needed to know every rig.
    /// The plan must be free of faults. The warnings come with the programme.
    pub fn start(
        self,
        device_format: impl FnOnce() -> (SampleRate, usize) + Send,
        progress: OnProgress,
    ) -> Result<(Programme, Vec<String>)> {
        self.start_at(0, device_format, progress)
    }

    /// As [`SongLoader::start`], with any of the songs.
    pub fn start_at(
        self,
        number: usize,
        device_format: impl FnOnce() -> (SampleRate, usize) + Send,
        progress: OnProgress,
    ) -> Result<(Programme, Vec<String>)> {
        let (mut findings, mut format) = (Findings::new(&self.plan.written_in), (SampleRate(0), 0));
        self.look_for_other_files(number, &mut findings)?;
        let remember_format = || {
            format = device_format();
            format
        };
        let first = self.load(number, remember_format, &mut findings, progress);
        findings.verdict()?;
        for clip in self.plan.songs.iter().flat_map(|song| &song.clips) {
            if self.rig(clip.rig).is_none() {
                self.motion(clip, &mut MotionCache::default(), &mut findings, &mut |_, _| {});
            }
        }
        self.into_programme(first.context("the first song did not load")?, format.1, findings)
    }

    /// Finding a misspelt file of a later song now is cheap, and better than finding it in the encore.
    fn look_for_other_files(&self, number: usize, findings: &mut Findings) -> Result<()> {
        let (others, mut seen) =
            (self.plan.songs.iter().zip(0..).filter(|it| it.1 != number), HashSet::new());
        for (line, path) in others.flat_map(|(song, _)| song.files()) {
            if seen.contains(path) {
                continue;
            }
            let exists =
                |path: &Path, _: OnProgress| path.metadata().with_context(|| path.display().to_string());
            let found = read_with_timeout(path, &mut |_, _| {}, exists);
            // Each other file on a disk that does not answer would be waited for as long.
            let has_hung = found.as_ref().is_err_and(|error| !error.is::<std::io::Error>());
            seen.extend(findings.check(line, found).map(|_| path));
            if has_hung {
                findings.verdict()?;
            }
        }
        Ok(())
    }

    /// For a plan with no songs and one rig, whose one song was made in memory.
    pub fn start_with(self, first: PreparedSong, profile: Arc<Profile>) -> Result<(Programme, Vec<String>)> {
        let mut findings = Findings::new(&self.plan.written_in);
        self.rigs.rig_with(&self.plan, 0, At::unplaced(&profile), &mut findings);
        self.into_programme(first, 2, findings)
    }

    fn into_programme(
        mut self,
        first: PreparedSong,
        channels: usize,
        mut findings: Findings,
    ) -> Result<(Programme, Vec<String>)> {
        let mut destinations =
            Vec::from_iter(self.destinations(&mut findings).into_iter().map(|it| it.value));
        if self.plan.outputs.iter().flat_map(OutputPlan::selections).any(|(_, it)| it.is_auto) {
            let survey = self.survey(&first, channels);
            destinations.iter_mut().for_each(|destination| survey.fit(destination));
        }
        let entry = |song: &SongPlan| SetEntry {
            name: song.name.clone(),
            continues: song.continues,
            timecode: song.timecode.as_ref().map(|it| it.value),
        };
        let mut entries = Vec::from_iter(self.plan.songs.iter().map(entry));
        entries.resize(entries.len().max(1), SetEntry::default());
        // Flags name a song only once its motion has been read.
        entries[first.song.number].name.clone_from(&first.song.name);
        let rate = first.song.grid.rate;
        let file = if let WrittenIn::File(path) = &self.plan.written_in {
            std::path::absolute(path).ok()
        } else {
            None
        };
        let stem = file.as_deref().and_then(Path::file_stem).map(|stem| stem.to_string_lossy().into());
        let name = self.plan.name.clone().or(stem).unwrap_or(first.song.name.clone());
        self.is_playing = true;
        let programme = Programme {
            identity: ShowIdentity {
                name,
                file,
                settings: self.plan.settings.clone(),
                content: self.plan.content,
                files: self.plan.files().map(|(_, path)| path.into()).collect(),
            },
            entries,
            rigs: (0..self.plan.rigs.len()).filter_map(|rig| self.rig(rig).cloned()).collect(),
            destinations,
            first_position: first.song.start,
            first_volume: 1.0,
            starts_dark: false,
            least_outputs: self.plan.least_outputs(),
            go_releases: self.plan.go_releases,
            sync: self.plan.sync.clone(),
            first,
            on_audio_loss: self.plan.on_audio_loss,
            load: Arc::new(move |number| {
                let mut findings = Findings::new(&self.plan.written_in);
                let song = self.load(number, || (rate, channels), &mut findings, &mut |_, _| {});
                let warnings = findings.verdict()?;
                Ok((song.context("it is incomplete")?, warnings))
            }),
        };
        Ok((programme, findings.verdict()?))
    }

    /// Loads every other song. One that fails is left out here, and reported when its turn comes.
    fn survey(&self, first: &PreparedSong, channels: usize) -> Survey {
        let (mut survey, format) = (Survey::default(), (first.song.grid.rate, channels));
        let others = (0..self.plan.songs.len()).filter(|&it| it != first.song.number).filter_map(|number| {
            self.load(number, || format, &mut Findings::new(&self.plan.written_in), &mut |_, _| {})
        });
        [first.clone()]
            .into_iter()
            .chain(others)
            .for_each(|it| survey.add(&self.plan, |rig| self.rig(rig), &it));
        survey
    }
}
