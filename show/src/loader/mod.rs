//! Opens the files that a plan names.

mod start;

use std::path::Path;
use std::sync::Arc;
use std::{panic, thread};

use anyhow::{Context, Result};
use player_animation::PoseTable;
use player_authoring::character::Character;
use player_motion::OnProgress;
use player_transport::{BeatGrid, Frame, SampleRate, Song};

use crate::motions::LoadedMotion;
use crate::rig_loader::{MotionCache, RigLoader};
use crate::timeout::read_with_timeout;
use crate::{
    At, ClipPlan, Destination, Findings, Plan, PreparedSong, Rig, WrittenIn, describe_tempo, form, joins,
    routing, sounds, timecodes, tracks,
};

/// The rate and the channels of a rehearsal, and of songs that are loaded with no device at hand.
/// They are fixed, so that a rehearsal is the same on every computer.
pub const DEFAULT_FORMAT: (SampleRate, usize) = (SampleRate(48_000), 2);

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
            (sounds::report(&self.plan, plan, decoded, findings), plan.tempo.value.heard_in.is_some());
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

    /// One song and one of its rigs, with the warnings, for work that plays no sound. Any fault is an error.
    pub fn load_offline(
        &self,
        number: usize,
        rig: usize,
        progress: OnProgress,
    ) -> Result<(PreparedSong, &Rig, Vec<String>)> {
        let mut findings = Findings::new(&self.plan.written_in);
        let loaded = self.load(number, || DEFAULT_FORMAT, &mut findings, progress);
        let warnings = findings.verdict()?;
        let (song, rig) = loaded.zip(self.rig(rig)).context("the song did not load")?;
        Ok((song, rig, warnings))
    }

    /// One motion as a clip of that rig would have it, with its own tempo.
    pub fn clip_poses(&self, clip: &ClipPlan) -> Result<(Arc<PoseTable>, f64)> {
        let mut findings = Findings::new(&self.plan.written_in);
        let motion = self.motion(clip, &mut MotionCache::default(), &mut findings, &mut |_, _| {});
        findings.verdict()?;
        motion.map(|it| (it.poses, it.clock.bpm)).context("it did not load")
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
