//! Copies the show's state out for the front ends.

use player_animation::Arrangement;
use player_motion::Seconds;
use player_show::{Destination, ResumePoint, Rig};
use player_sync::Timecode;
use player_transport::{Follower, Frame, HostTime, PlayState};

use super::Conductor;
use crate::output::status;
use crate::{Alarm, Armed, LinkState, OutputState, Readiness, RigState, ShowState, StageView};

impl Conductor {
    pub(crate) fn view(&mut self) -> StageView {
        let (rigs, settings, snapshot) =
            (self.rigs.clone(), self.settings.clone(), self.playhead.latest().clone());
        StageView { rigs, revision: self.song.revision, snapshot, settings, numbering: self.numbering }
    }

    /// Where to take the show up after a crash. After a song's end that is the next song.
    pub(crate) fn resume_point(&mut self, now: HostTime) -> Option<ResumePoint> {
        let (heard, next) = (self.heard_song(now)?, self.next_song());
        let moment = self.heard(now)?;
        let is_at_rest = moment.has_ended()
            || (moment.state == PlayState::Stopped && moment.position == moment.song.start);
        let (song, seconds) =
            (next.filter(|_| moment.has_ended()).unwrap_or(heard), (!is_at_rest).then(|| moment.seconds().0));
        Some(ResumePoint {
            song,
            name: self.entries[song].name.clone(),
            seconds,
            volume: self.volume,
            is_blackout: self.settings.is_blackout,
        })
    }

    /// All but what is known only of a live performance: the device and the lost events. `None` before the first sound.
    pub(crate) fn report(
        &mut self,
        links: &[LinkState],
        alarms: Vec<Alarm>,
        now: HostTime,
    ) -> Option<ShowState> {
        let readiness = |number| match self.cache.get(number) {
            Some(_) => Readiness::Ready,
            None if self.cache.has_failed(number) => Readiness::Failed,
            None => Readiness::Loading,
        };
        let (next, peak) =
            (self.next_song().map(|number| (number, readiness(number))), self.playhead.take_peak());
        let go = self.go_action(now);
        let snapshot = self.playhead.latest();
        let moment = Follower::new(Seconds(0.0)).poll(snapshot, now)?;
        let (song, grid, settings) = (moment.song, &moment.song.grid, &self.settings);
        let rig = |(number, Rig { name, registry, .. }): (usize, &Rig)| {
            let track = Arrangement::track(&settings.arrangements, &moment, number)?;
            let poses: Vec<_> = registry.poses.iter().map(|pose| pose.name.clone()).collect();
            let launchable = track.launchable().iter().map(|clip| clip.name.clone()).collect();
            let (held, activity) =
                (settings.holds[number].map(|pose| poses[pose].clone()), track.activity(&moment, number));
            Some(RigState { name: name.to_string(), activity, launchable, poses, held })
        };
        let output = |((it, &lead), link): ((&Destination, &Seconds), &LinkState)| {
            let (name, place, link) = (it.name.clone(), it.to_string(), link.clone());
            OutputState { name, rig: it.rig, place, own_lead: it.lead, lead, link }
        };
        let repeat = snapshot.planned().and_then(|planned| planned.repeat);
        Some(ShowState {
            run: self.run,
            alarms,
            lost_events: 0,
            set: self.entries.clone(),
            song: self.numbering.place_of(song),
            revision: song.revision,
            file_has_changed: false,
            is_reloading: song.revision != self.song.revision,
            log: Vec::new(),
            next,
            play_state: moment.state,
            status: status(&moment, settings.no_audio),
            has_ended: self.has_ended,
            is_panicked: settings.is_panicked,
            length: (song.end != Frame::NEVER).then(|| grid.seconds_at(song.end)),
            beats: grid.pip_at(song.start).beat().0..=grid.pip_at(song.last_frame()).beat().0,
            bars: grid.bars.clone(),
            sections: grid.sections.clone(),
            repeat: repeat.map(|frames| grid.pip_at(frames.start).beat()..grid.pip_at(frames.end).beat()),
            armed: Armed::at(&moment),
            timecode: song
                .timecode
                .as_ref()
                .filter(|it| it.ltc.is_some() || self.sends_mtc)
                .map(|it| Timecode::at(Seconds(it.start.start(it.rate).0 + moment.seconds().0), it.rate)),
            source: self.followed.as_ref().map(|it| it.state(now)),
            pair: None,
            go,
            is_blackout: settings.is_blackout,
            rigs: self.rigs.iter().enumerate().map(rig).collect::<Option<_>>()?,
            outputs: self.destinations.iter().zip(&settings.leads).zip(links).map(output).collect(),
            lead: self.lead,
            volume: self.volume,
            peak,
            device: String::new(),
            xruns: 0,
            lateness: self.sender.lateness.summary(),
        })
    }
}
