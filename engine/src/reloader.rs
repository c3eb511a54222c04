//! Watches the show file, and reads it again when told to. The disk is only ever waited for on other threads.

use std::path::PathBuf;
use std::thread::{Builder, sleep};
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam::channel::{Receiver, TryRecvError, bounded};
use player_documents::Fingerprint;
use player_show::{Reload, Reloaded};
use player_transport::HostTime;

use crate::conductor::Conductor;
use crate::{Alarm, Event, Refusal, system};

const LOOK_EVERY: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(crate) struct Reloader {
    /// Why the last reload failed, until one succeeds.
    pub failure: Option<Alarm>,
    /// Whether the file is not the one that is running.
    pub has_changed: bool,
    /// The device's.
    outputs: usize,
    is_wanted: bool,
    /// With the song that it was started for.
    loading: Option<(usize, Receiver<Result<Reloaded>>)>,
    /// What the file held, each with when the look began.
    looks: Option<Receiver<(HostTime, Option<Fingerprint>)>>,
    /// Looks that began before this say nothing of the programme that is running.
    reloaded_at: Option<HostTime>,
}

impl Reloader {
    pub(crate) fn new(file: Option<PathBuf>, outputs: usize) -> std::io::Result<Self> {
        let Some(file) = file else { return Ok(Self::default()) };
        let (tell, looks) = bounded(1);
        Builder::new().name("watcher".into()).spawn(move || {
            let (mut stamp, mut content) = (None, None);
            loop {
                sleep(LOOK_EVERY);
                let (began, now) = (
                    player_audio::now(),
                    file.metadata().ok().filter(|it| it.is_file()).map(|it| (it.len(), it.modified().ok())),
                );
                if std::mem::replace(&mut stamp, now) != now {
                    content = now.and_then(|_| player_show::content_of(&file));
                }
                if tell.send((began, content)).is_err() {
                    return;
                }
            }
        })?;
        Ok(Self { looks: Some(looks), outputs, ..Self::default() })
    }

    pub(crate) fn request(&mut self, conductor: &mut Conductor) {
        self.is_wanted = self.looks.is_some();
        conductor.events.extend((!self.is_wanted).then_some(Event::Refused(Refusal::NoShowFile)));
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_wanted || self.loading.is_some()
    }

    /// Gives a new programme once it has loaded and the conductor can take it.
    pub(crate) fn tend(&mut self, conductor: &mut Conductor, now: HostTime) -> Option<Reloaded> {
        let look = self
            .looks
            .as_ref()?
            .try_recv()
            .ok()
            .filter(|(began, _)| !self.is_busy() && Some(*began) > self.reloaded_at);
        // A file that cannot be read may be in the middle of being saved.
        if let Some((_, Some(content))) = look {
            let had_changed =
                std::mem::replace(&mut self.has_changed, Some(content) != conductor.identity.content);
            conductor.events.extend(
                (self.has_changed && !had_changed && self.failure.is_none()).then_some(Event::FileChanged),
            );
            self.failure.take_if(|_| !self.has_changed && had_changed);
        }
        if !self.is_busy() || !conductor.can_reload(now) {
            return None;
        }
        let Some((song, loading)) = &self.loading else {
            self.begin(conductor);
            return None;
        };
        let loaded = match loading.try_recv() {
            Err(TryRecvError::Empty) => return None,
            loaded => loaded.unwrap_or_else(|_| Err(anyhow!("its loader has stopped"))),
        };
        let is_taken_away = loaded.as_ref().is_ok_and(|it| !it.is_same_song && conductor.is_playing());
        self.is_wanted |= *song != conductor.current_song().number || is_taken_away;
        self.loading = None;
        // What has been loaded is out of date if it was asked for again meanwhile.
        (!self.is_wanted).then_some(())?;
        self.reloaded_at = Some(now);
        // After a failure the file still differs, and so the very next look can find that it has been put back.
        (self.failure, self.has_changed) = (None, self.has_changed && loaded.is_err());
        loaded.map_err(|error| self.fail(&error, conductor)).ok()
    }

    pub(crate) fn fail(&mut self, error: &anyhow::Error, conductor: &mut Conductor) {
        let alarm = Alarm::ReloadFailed(format!("{error:#}"));
        conductor.events.push(Event::Alarm(self.failure.insert(alarm).clone()));
    }

    fn begin(&mut self, conductor: &Conductor) {
        let (song, (deliver, delivered)) = (conductor.current_song(), bounded(1));
        let reload = Reload {
            file: conductor.identity.file.clone().unwrap_or_default(),
            set: conductor.entries.clone(),
            song: song.number,
            is_playing: conductor.is_playing(),
            format: conductor.format,
            outputs: self.outputs,
            follow: conductor.followed.as_ref().map(|it| it.choice.clone()),
            revision: song.revision + 1,
        };
        system::spawn_loader(move || _ = deliver.send(reload.load()));
        (self.loading, self.is_wanted) = (Some((song.number, delivered)), false);
    }
}
