//! Opens the files that a plan names.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::{panic, thread};

use anyhow::{Context, Result};
use player_animation::PoseTable;
use player_audio::Notice;
use player_authoring::character::Character;
use player_motion::OnProgress;
use player_profiles::Profile;
use player_transport::{BeatGrid, Frame, SampleRate, Song, Stem};

use crate::motions::LoadedMotion;
use crate::rig_loader::{MotionCache, RigLoader};
use crate::timeout::read_with_timeout;
use crate::{
    At, ClipPlan, Destination, Findings, OutputPlan, Plan, PreparedSong, Programme, Rig, SetEntry,
    ShowIdentity, SongPlan, StemPlan, Survey, WrittenIn, describe_tempo, form, joins, routing, sounds,
    timecodes, tracks,
};

/// Turns a plan's songs into ones that can be played. Several threads may load at once.
pub struct SongLoader {
    /// What it loads.
    pub plan: Plan,
    rigs: RigLoader,
    /// Whether its programme has been given out.
    is_playing: bool,
    revision: u32,
}

impl SongLoader {
    /// Opens nothing yet.
    pub fn new(plan: Plan) -> Self {
        Self { rigs: RigLoader::new(&plan), plan, is_playing: false, revision: 0 }
    }

    /// For work that must leave room for a show that is playing. Its songs get this revision.
    pub fn beside_a_show(plan: Plan, revision: u32) -> Self {
        Self { is_playing: true, revision, ..Self::new(plan) }
    }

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
        // Finding a misspelt file now is cheap, and better than finding it in the encore.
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

    /// `None` until one of its motions has been loaded.
    pub fn rig(&self, number: usize) -> Option<&Rig> {
        self.rigs.rig(number)
    }

    /// `None` if the rig has no character, and until one of its motions has been loaded.
    pub fn character(&self, rig: usize) -> Option<&Character> {
        self.rigs.character(rig).map(|it| &**it)
    }

    /// Maps are checked only for the rigs of which a motion has been loaded.
    pub fn destinations(&self, findings: &mut Findings) -> Vec<At<Destination>> {
        let profiles: Vec<_> = (0..self.plan.rigs.len()).map(|rig| Some(&*self.rig(rig)?.profile)).collect();
        let characters: Vec<_> = (0..self.plan.rigs.len()).map(|rig| self.character(rig)).collect();
        routing::destinations(&self.plan, &profiles, &characters, findings)
    }

    /// Opens every file of a song, so that all of its faults are found. `None` if there is one.
    ///
    /// The sound is fitted to the rate and the channels that `device_format` gives. That runs, and the
    /// sound is decoded, on another thread while the motions load, so it may take the time to open the device.
    pub fn load(
        &self,
        number: usize,
        device_format: impl FnOnce() -> (SampleRate, usize) + Send,
        findings: &mut Findings,
        progress: OnProgress,
    ) -> Option<PreparedSong> {
        let (plan, mut cache) = (&self.plan.songs[number], MotionCache::default());
        let decode = || {
            let format = device_format();
            (format.0, Vec::from_iter(plan.stems().map(|stem| sounds::stem(plan, &stem, format))))
        };
        let mut open_motions =
            || Vec::from_iter(plan.clips.iter().map(|it| self.motion(it, &mut cache, findings, progress)));
        // Behind a playing song one thing is done at a time, so that what is free in memory is known.
        let (motions, (rate, decoded)) = match self.is_playing {
            true => (open_motions(), decode()),
            false => thread::scope(|scope| {
                let decoding = scope.spawn(decode);
                (open_motions(), decoding.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            }),
        };
        let motions: Option<Vec<_>> = motions.into_iter().collect();
        let (stems, is_heard) =
            (self.report_on_stems(plan, decoded, findings), plan.tempo.value.heard_in.is_some());
        if (motions.is_none() && plan.tempo.value.is_nominal()) || (stems.is_none() && is_heard) {
            return None;
        }
        let first_motion = motions.iter().flatten().next();
        let (mut source, nominal) = (plan.tempo.value.clone(), first_motion.map(|it| it.clock.clone()));
        source.options.on_one_core = self.is_playing;
        let file = source.file().map(Path::to_owned).unwrap_or_default();
        let tempo =
            read_with_timeout(&file, progress, move |_, progress| source.load(nominal.as_ref(), progress));
        let (tempo, beats, warnings) = findings.check(plan.tempo.line, tempo)?;
        warnings.iter().for_each(|warning| findings.warn(plan.tempo.line, warning));
        let is_from_flags = matches!(self.plan.written_in, WrittenIn::Flags(_));
        if plan.tempo.value.is_nominal() && !is_from_flags {
            let (name, used) = (&plan.name, describe_tempo(&tempo));
            let way_out = if plan.audio.is_some() { "; find_beats = true hears its own" } else { "" };
            findings.warn(
                plan.line,
                format_args!(
                    "{name} has no bpm or beat_map, so it plays at its first motion's {used}{way_out}"
                ),
            );
        }
        let name = first_motion.filter(|_| plan.name.is_empty()).map_or(&plan.name, |it| &it.name);
        let (motions, stems) = (motions.as_deref()?, stems?);
        let (bars, sections) = plan.bars_and_sections(beats);
        let grid = BeatGrid { tempo, rate, bars, sections };
        let timecode = timecodes::of(&self.plan, plan);
        let mut song =
            Song { number, revision: self.revision, timecode, ..Song::of_stems(name, stems, grid) };
        let may_never_end = self.plan.sync.follow.as_ref().is_some_and(|it| !it.is_timecode());
        let (tracks, extent) = match is_from_flags {
            true => tracks::of_one_motion(plan, &motions[0], &song.grid),
            false => tracks::of_clips(plan, motions, self.plan.rigs.len(), &song.grid, may_never_end),
        };
        if !plan.has_audio() {
            (song.start, song.end) = findings.check(plan.line, extent)?;
        }
        let song = form::shape(song, plan, findings)?;
        // The joins of any other rig, and of an endless song, are made as it plays.
        let join = |(rig, track)| match self.rig(rig).and_then(|rig| rig.mixer.body()) {
            Some(body) if song.end != Frame::NEVER => joins::solve(track, body, self.plan.stage(rig), &song),
            _ => Ok(track),
        };
        let tracks: Result<_, _> = tracks.into_iter().enumerate().map(join).collect();
        Some(PreparedSong::new(song, findings.check(plan.line, tracks)?))
    }

    /// One motion as a clip of that rig would have it, with its own tempo.
    pub fn clip_poses(&self, clip: &ClipPlan) -> Result<(Arc<PoseTable>, f64)> {
        let mut findings = Findings::new(&self.plan.written_in);
        let motion = self.motion(clip, &mut MotionCache::default(), &mut findings, &mut |_, _| {});
        findings.verdict()?;
        motion.map(|it| (it.poses, it.clock.bpm)).context("it did not load")
    }

    /// `None` if any has failed.
    fn report_on_stems(
        &self,
        plan: &SongPlan,
        decoded: Vec<Result<(Stem, Vec<Notice>)>>,
        findings: &mut Findings,
    ) -> Option<Vec<Stem>> {
        let report = |(StemPlan { audio: At { line, value: path }, .. }, decoded)| {
            let (stem, notices): (_, Vec<_>) = findings.check(line, decoded)?;
            // Beats that are heard in these samples are as late as the samples are.
            let is_heard = plan.tempo.value.heard_in.as_ref() == Some(&path);
            for notice in notices.iter().filter(|it| !(is_heard && matches!(it, Notice::UnknownDelay(_)))) {
                findings.warn(line, format_args!("{}: {notice}; {}", path.display(), self.way_out(notice)));
            }
            Some(stem)
        };
        Vec::from_iter(plan.stems().zip(decoded).map(report)).into_iter().collect()
    }

    fn way_out(&self, notice: &Notice) -> &'static str {
        match (notice, &self.plan.written_in) {
            (Notice::MixedDown { .. }, _) if !self.plan.buses.is_empty() => "give it a bus with more outputs",
            (Notice::MixedDown { .. }, WrittenIn::File(_)) => {
                "give it its outputs under [buses], or set device_channels"
            }
            (Notice::MixedDown { .. }, _) => "--device-channels N opens more of them",
            (Notice::SecondPart(_) | Notice::LacksItsEnd(_), _) => {
                "with ffmpeg installed, all that is there plays"
            }
            (Notice::LooseLength(_), _) => "if the song should be longer, copy it again",
            (Notice::NotCached(_), _) => "PLAYER_CACHE names another folder",
            (_, WrittenIn::File(_)) => "check with click = true, and correct with beat_offset_ms",
            (_, WrittenIn::Flags(_)) => "check with --click, and correct with --beat-offset MS",
        }
    }

    fn motion(
        &self,
        clip: &ClipPlan,
        cache: &mut MotionCache,
        findings: &mut Findings,
        progress: OnProgress,
    ) -> Option<LoadedMotion> {
        self.rigs.motion(&self.plan, clip, self.is_playing, cache, findings, progress)
    }
}
