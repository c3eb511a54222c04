//! Turns a show's plan into songs that can be played.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use player_audio::Notice;
use player_profiles::Profile;
use player_transport::{Frame, Registry, SampleRate, Song, Sound};

use super::findings::{At, Findings};
use super::plan::{ClipPlan, Plan, SongPlan};
use super::tracks::{silent_extent, track};
use super::{registry, routing};
use crate::engine::{Cast, Destination, Entry, Programme};
use crate::inputs::{Packs, Playable};
use crate::{inputs, report, tempo_source};

/// What one song's clips have opened so far.
#[derive(Default)]
struct Cache {
    motions: HashMap<(PathBuf, Option<String>), Playable>,
    packs: Packs,
}

pub(crate) struct Library {
    pub plan: Arc<Plan>,
    rate: SampleRate,
    channels: usize,
    /// Each rig's profile is that of the first of its motions to be loaded, and is kept with that one's line.
    pub profiles: Vec<Option<At<Arc<Profile>>>>,
}

impl Library {
    /// The songs are fitted to a device of this rate and this many channels.
    pub(crate) fn new(plan: Plan, rate: SampleRate, channels: usize) -> Self {
        Self { profiles: vec![None; plan.rigs.len()], plan: Arc::new(plan), rate, channels }
    }

    /// Loads the first song, and what is needed to know every rig. The plan must be free of faults.
    pub(crate) fn into_programme(mut self) -> Result<Programme> {
        let (plan, mut findings) = (Arc::clone(&self.plan), Findings::new(&self.plan.path));
        // Finding a misspelt file now is cheap, and better than finding it in the encore.
        for (line, path) in plan.songs.iter().skip(1).flat_map(SongPlan::files) {
            findings.check(line, path.metadata().with_context(|| path.display().to_string()));
        }
        let first_song = self.load(0, &mut findings);
        findings.verdict()?;
        for clip in plan.songs.iter().flat_map(|song| &song.clips) {
            if self.profiles[clip.rig].is_none() {
                let prepared = self.prepare(clip, &mut Cache::default());
                findings.check(clip.motion.line, prepared);
            }
        }
        let (rigs, destinations) = (self.cast(&mut findings), self.destinations(&mut findings));
        findings.verdict()?.iter().for_each(report::warning);
        let first_song = first_song.context("the first song did not load")?;
        Ok(Programme {
            entries: plan
                .songs
                .iter()
                .map(|song| Entry { name: song.name.clone(), continues: song.continues })
                .collect(),
            rigs,
            destinations: destinations.into_iter().map(|destination| destination.value).collect(),
            first_position: first_song.start,
            first_song,
            on_audio_loss: plan.on_audio_loss,
            load: Box::new(move |number| {
                let mut findings = Findings::new(&self.plan.path);
                let song = self.load(number, &mut findings);
                let warnings = findings.verdict()?;
                Ok((song.context("it is incomplete")?, warnings))
            }),
        })
    }

    /// The rigs of which a motion has been loaded.
    pub(crate) fn cast(&self, findings: &mut Findings) -> Vec<Cast> {
        let mut cast = Vec::new();
        for (rig, (name, profile)) in self.plan.rigs.iter().zip(&self.profiles).enumerate() {
            let Some(At { value: profile, .. }) = profile else { continue };
            let registry = self.plan.registries.iter().find(|plan| plan.rig == rig).and_then(|plan| {
                let poses = inputs::document(&plan.path.value, |document| registry::read(document, profile));
                Some(Registry { poses: findings.check(plan.path.line, poses)?, fade: plan.fade })
            });
            cast.push(Cast::new(name.clone(), Arc::clone(profile), registry.unwrap_or_default()));
        }
        cast
    }

    /// Maps are checked only for the rigs of which a motion has been loaded.
    pub(crate) fn destinations(&self, findings: &mut Findings) -> Vec<At<Destination>> {
        let profiles: Vec<_> =
            self.profiles.iter().map(|known| known.as_ref().map(|it| &*it.value)).collect();
        routing::destinations(&self.plan, &profiles, findings)
    }

    /// Opens every file of a song, so that all of its faults are found. `None` if there is one.
    pub(crate) fn load(&mut self, number: usize, findings: &mut Findings) -> Option<Song> {
        let show = Arc::clone(&self.plan);
        let (plan, mut cache) = (&show.songs[number], Cache::default());
        let motions: Vec<_> = plan
            .clips
            .iter()
            .map(|clip| findings.check(clip.motion.line, self.prepare(clip, &mut cache)))
            .collect();
        let sound = match &plan.audio {
            Some(audio) => self.sound(audio, findings),
            None => Some(Sound::silence(self.rate)),
        };
        let motions: Option<Vec<_>> = motions.into_iter().collect();
        if motions.is_none() && plan.tempo.value.is_nominal() {
            return None;
        }
        let nominal = motions.iter().flatten().next().map(|motion| &motion.clock);
        let (tempo, warnings) = findings.check(plan.tempo.line, plan.tempo.value.load(nominal))?;
        warnings.iter().for_each(|warning| findings.warn(plan.tempo.line, warning));
        if plan.tempo.value.is_nominal() {
            let used = tempo_source::describe(&tempo);
            findings.warn(
                plan.line,
                format_args!(
                    "{} has no bpm or beat_map, so it plays at its first motion's {used}",
                    plan.name
                ),
            );
        }
        let (motions, sound) = (motions?, sound?);
        let mut song = Song {
            number,
            name: plan.name.clone(),
            start: Frame(0),
            end: sound.length(),
            sound,
            tempo,
            beats_per_bar: plan.beats_per_bar,
            click: plan.click,
            sections: plan.sections.iter().map(|section| section.value.clone()).collect(),
            tracks: (0..show.rigs.len()).map(|rig| track(plan, &motions, rig)).collect(),
        };
        if plan.audio.is_none() {
            (song.start, song.end) = findings.check(plan.line, silent_extent(&song, plan.length))?;
        }
        Some(song)
    }

    fn sound(&self, At { line, value: path }: &At<PathBuf>, findings: &mut Findings) -> Option<Sound> {
        let conformed = player_audio::decode(path, self.rate, self.channels);
        let (sound, notices) =
            findings.check(*line, conformed.with_context(|| path.display().to_string()))?;
        for notice in notices {
            let way_out = match notice {
                Notice::UnknownDelay(_) => "check with click = true, and correct with beat_offset_ms",
                Notice::MixedDown { .. } => "--device-channels N opens more of them",
            };
            findings.warn(*line, format_args!("{}: {notice}; {way_out}", path.display()));
        }
        Some(sound)
    }

    fn prepare(&mut self, clip: &ClipPlan, Cache { motions: cache, packs }: &mut Cache) -> Result<Playable> {
        let At { line, value: path } = &clip.motion;
        let key = (path.clone(), clip.id.clone());
        if !cache.contains_key(&key) {
            cache.insert(key.clone(), inputs::playable(packs, path, clip.id.as_deref(), &mut |_, _| {})?);
        }
        let prepared = &cache[&key];
        let known = self.profiles[clip.rig]
            .get_or_insert_with(|| At { line: *line, value: Arc::clone(&prepared.profile) });
        ensure!(
            known.value.fingerprint() == prepared.profile.fingerprint(),
            "{}: its profile ({}, {} channels) is not the one that the rig {} has from line {} ({}, {} channels); \
             a rig keeps one profile through a show, so give this clip another rig",
            path.display(),
            prepared.profile.model(),
            prepared.profile.channels().len(),
            self.plan.rigs[clip.rig],
            known.line,
            known.value.model(),
            known.value.channels().len()
        );
        Ok(prepared.clone())
    }
}
